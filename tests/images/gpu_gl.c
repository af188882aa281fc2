#include "gpu_gl.h"

#include "graphics/headless.h"

#include <string.h>

// Windows has no library that exports these.
#define GL(name) ((__typeof__(gl##name) *)headless.loader("gl" #name))

enum
{
    MAX_OVERRIDES = 8,
};

// A loader has no user pointer.
static tp_headless headless;
static struct
{
    const char *name;
    tephra_gl_function function;
} overrides[MAX_OVERRIDES];
static size_t override_count;
static const char *pretended_version;
static struct
{
    GLsync made[MAX_DELAY];
    int count, delay;
} fences;
static GLuint framebuffer, color, depth;

tephra_gl_function load_gl(const char *name)
{
    for (size_t i = override_count; i-- > 0;)
        if (strcmp(overrides[i].name, name) == 0)
            return overrides[i].function;
    return headless.loader(name);
}

void override_gl(const char *name, tephra_gl_function function)
{
    assert_true(override_count < MAX_OVERRIDES);
    overrides[override_count].name = name;
    overrides[override_count++].function = function;
}

static const char *get_pretended_string(GLenum name)
{
    return name == GL_VERSION ? pretended_version : "GL_pretended";
}

static const char *get_pretended_extension(GLenum name, GLuint index)
{
    (void)index;
    return get_pretended_string(name);
}

void pretend_version(const char *version)
{
    pretended_version = version;
    override_gl("glGetString", (tephra_gl_function)get_pretended_string);
    override_gl("glGetStringi", (tephra_gl_function)get_pretended_extension);
}

static GLsync make_fence(GLenum condition, GLbitfield flags)
{
    return fences.made[fences.count++ % MAX_DELAY] = GL(FenceSync)(condition, flags);
}

static GLenum poll_fence(GLsync sync, GLbitfield flags, GLuint64 timeout)
{
    assert_int_equal(timeout, 0);
    for (int age = 1; age <= fences.delay && age <= fences.count; age++)
        if (fences.made[(fences.count - age) % MAX_DELAY] == sync)
            return GL_TIMEOUT_EXPIRED;
    return GL(ClientWaitSync)(sync, flags, UINT64_MAX);
}

static void delay_fences(int delay)
{
    fences.count = 0;
    fences.delay = delay;
    override_gl("glFenceSync", (tephra_gl_function)make_fence);
    override_gl("glClientWaitSync", (tephra_gl_function)poll_fence);
}

static void open_context(void)
{
    tp_reason reason;
    if (!tp_headless_open(&headless, &reason))
        fail_msg("%s", reason.text);
    print_message("OpenGL on %s\n", GL(GetString)(GL_RENDERER));
}

static void close_context(void)
{
    tp_headless_close(&headless);
}

static tephra_renderer *create_renderer(tephra_world *world, bool encode_srgb)
{
    tephra_gl_desc desc = tephra_gl_desc_default();
    desc.loader = load_gl;
    desc.encode_srgb = encode_srgb;
    return tephra_renderer_create_gl(world, &desc);
}

static void set_color_format(color_format format)
{
    static const GLint formats[] = {GL_SRGB8_ALPHA8, GL_RGBA8, GL_RGBA16F, GL_RGBA32F};
    GL(BindTexture)(GL_TEXTURE_2D, color);
    GL(TexImage2D)(GL_TEXTURE_2D, 0, formats[format], SIDE, SIDE, 0, GL_RGBA, GL_FLOAT, NULL);
    GL(FramebufferTexture)(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
}

static void set_viewport(int x, int width)
{
    GL(Viewport)(x, 0, width, SIDE);
}

static void set_scissor(int x, int width)
{
    (width > 0 ? GL(Enable) : GL(Disable))(GL_SCISSOR_TEST);
    GL(Scissor)(x, 0, width, SIDE);
}

static void set_clip_depth(tephra_clip_depth clip_depth)
{
    GLenum mode = clip_depth == TEPHRA_CLIP_ZERO_TO_ONE ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE;
    GL(ClipControl)(GL_LOWER_LEFT, mode);
}

static uintptr_t detach_depth(void)
{
    GL(FramebufferTexture)(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, 0, 0);
    GL(BindTexture)(GL_TEXTURE_2D, depth); // as a host that also makes shadows may leave it
    GL(TexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return depth;
}

static void clear_target(tephra_color to, float to_depth)
{
    GL(Enable)(GL_FRAMEBUFFER_SRGB);
    GL(ClearColor)(to.r, to.g, to.b, to.a);
    GL(ClearDepth)(to_depth);
    GL(Clear)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    GL(Disable)(GL_FRAMEBUFFER_SRGB);
}

static void write_depth(const float *depths)
{
    GL(BindTexture)(GL_TEXTURE_2D, depth);
    GL(TexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
}

static void read_depth(float *depths)
{
    GL(ReadPixels)(0, 0, SIDE, SIDE, GL_DEPTH_COMPONENT, GL_FLOAT, depths);
}

static void read_color(float *colors)
{
    GL(ReadPixels)(0, 0, SIDE, SIDE, GL_RGBA, GL_FLOAT, colors);
}

static void create_target(void)
{
    override_count = 0;
    GL(GenFramebuffers)(1, &framebuffer);
    GL(BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(GenTextures)(1, &depth);
    GL(BindTexture)(GL_TEXTURE_2D, depth);
    GL(TexImage2D)
    (GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, SIDE, SIDE, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    GL(FramebufferTexture)(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
    GL(GenTextures)(1, &color);
    set_color_format(SRGB_BYTES);
    set_viewport(0, SIDE);
    set_scissor(0, 0);
}

static void destroy_target(void)
{
    GL(DeleteFramebuffers)(1, &framebuffer);
    GL(DeleteTextures)(2, (GLuint[]){color, depth});
    assert_int_equal(GL(GetError)(), GL_NO_ERROR);
}

const gpu_calls gl_gpu = {
    "OpenGL",     open_context,     close_context, create_target, destroy_target, create_renderer,
    delay_fences, set_color_format, set_viewport,  set_scissor,   set_clip_depth, detach_depth,
    clear_target, write_depth,      read_depth,    read_color,
};
