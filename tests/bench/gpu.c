#include "gpu.h"

#include <stdlib.h>
#include <string.h>

gpu gpu_open(bench *run)
{
    gpu self = {0};
    tp_reason reason = {""};
    bench_require(tp_headless_open(&self.headless, &reason), NULL, reason.text);
    const char *name = (const char *)glGetString(GL_RENDERER);
    self.is_software = strstr(name, "llvmpipe") || strstr(name, "softpipe");
    (void)snprintf(run->gpu, sizeof run->gpu, "%s", name);
    printf("  Drawing with %s\n", name);

    GLuint framebuffer = 0;
    GLuint color = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_SRGB8_ALPHA8, GPU_WIDTH, GPU_HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glViewport(0, 0, GPU_WIDTH, GPU_HEIGHT);
    glEnable(GL_FRAMEBUFFER_SRGB);
    return self;
}

void gpu_close(gpu *self)
{
    bench_require(glGetError() == GL_NO_ERROR, NULL, "drawing without an OpenGL error");
    tp_headless_close(&self->headless);
}

bool gpu_skips(const gpu *self, bench *run, const char *what)
{
    if (self->is_software)
        bench_skip(run, what, "a software renderer");
    return self->is_software;
}

uint32_t gpu_lit_pixels(void)
{
    uint32_t *pixels = bench_allocate((size_t)GPU_WIDTH * GPU_HEIGHT, sizeof *pixels);
    glReadPixels(0, 0, GPU_WIDTH, GPU_HEIGHT, GL_RGBA, GL_UNSIGNED_INT_8_8_8_8, pixels);
    uint32_t lit = 0;
    for (int i = 0; i < GPU_WIDTH * GPU_HEIGHT; i++)
        lit += pixels[i] >> 8 != 0;
    free(pixels);
    return lit;
}

gpu_scene gpu_scene_of(const gpu *self, tephra_world *world, tephra_view view)
{
    tephra_gl_desc desc = tephra_gl_desc_default();
    desc.loader = self->headless.loader;
    gpu_scene shown = {world, tephra_renderer_create_gl(world, &desc), view};
    bench_require(shown.renderer != NULL, world, "making a renderer");
    return shown;
}

void gpu_scene_destroy(gpu_scene *shown)
{
    tephra_renderer_destroy(shown->renderer);
    tephra_world_destroy(shown->world);
}

const tephra_render_stats *gpu_scene_frame(const gpu_scene *shown, double dt)
{
    bench_require(tephra_world_step(shown->world, dt) == TEPHRA_OK &&
                      tephra_renderer_draw(shown->renderer, &shown->view) == TEPHRA_OK,
                  shown->world, "a frame");
    return tephra_renderer_stats(shown->renderer);
}
