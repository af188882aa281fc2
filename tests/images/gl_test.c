// The renderer as OpenGL's guest: the host's state, and a driver that says no.
#include "fixture.h"
#include "gpu_gl.h"

#include <string.h>

static const GLenum switches[] = {
    GL_BLEND,
    GL_CULL_FACE,
    GL_STENCIL_TEST,
    GL_COLOR_LOGIC_OP,
    GL_RASTERIZER_DISCARD,
    GL_CLIP_DISTANCE0,
    GL_CLIP_DISTANCE7,
    GL_POLYGON_OFFSET_FILL,
    GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_PRIMITIVE_RESTART,
};

static const GLenum others[] = {
    GL_DEPTH_TEST,
    GL_DEPTH_FUNC,
    GL_DEPTH_WRITEMASK,
    GL_FRAMEBUFFER_SRGB,
    GL_POLYGON_MODE,
    GL_FRONT_FACE,
    GL_CULL_FACE_MODE,
    GL_CURRENT_PROGRAM,
    GL_VERTEX_ARRAY_BINDING,
    GL_ARRAY_BUFFER_BINDING,
    GL_ELEMENT_ARRAY_BUFFER_BINDING,
    GL_UNIFORM_BUFFER_BINDING,
    GL_PIXEL_UNPACK_BUFFER_BINDING,
    GL_ACTIVE_TEXTURE,
    GL_UNPACK_ALIGNMENT,
    GL_UNPACK_ROW_LENGTH,
    GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_SKIP_PIXELS,
    GL_DRAW_FRAMEBUFFER_BINDING,
    GL_READ_FRAMEBUFFER_BINDING,
    GL_VIEWPORT,
    GL_SCISSOR_TEST,
    GL_CLIP_DEPTH_MODE,
};

static const GLenum indexed[] = {
    GL_BLEND,
    GL_BLEND_SRC_RGB,
    GL_BLEND_DST_RGB,
    GL_BLEND_SRC_ALPHA,
    GL_BLEND_DST_ALPHA,
    GL_BLEND_EQUATION_RGB,
    GL_BLEND_EQUATION_ALPHA,
    GL_COLOR_WRITEMASK,
    GL_UNIFORM_BUFFER_BINDING,
    GL_UNIFORM_BUFFER_START,
    GL_UNIFORM_BUFFER_SIZE,
    GL_TEXTURE_BINDING_2D,
    GL_TEXTURE_BINDING_BUFFER,
    GL_SAMPLER_BINDING,
};

enum
{
    SWITCHES = sizeof switches / sizeof *switches,
    OTHERS = sizeof others / sizeof *others,
    INDEXED = sizeof indexed / sizeof *indexed,
    SLOTS = 4,
};

typedef struct snapshot
{
    GLint switches[SWITCHES], others[OTHERS][4], indexed[INDEXED][SLOTS][4];
} snapshot;

static snapshot take_snapshot(void)
{
    snapshot taken = {0};
    for (int i = 0; i < SWITCHES; i++)
        taken.switches[i] = glIsEnabled(switches[i]);
    for (int i = 0; i < OTHERS; i++)
        glGetIntegerv(others[i], taken.others[i]);
    for (int i = 0; i < INDEXED; i++)
        for (GLuint slot = 0; slot < SLOTS; slot++)
            glGetIntegeri_v(indexed[i], slot, taken.indexed[i][slot]);
    return taken;
}

static void expect_state(const snapshot *before)
{
    snapshot now = take_snapshot();
    assert_memory_equal(before, &now, sizeof now);
}

static void bind_hosts_objects(void)
{
    GLuint buffers[4];
    GLuint textures[SLOTS];
    GLuint samplers[SLOTS];
    GLuint vertex_array = 0;
    glCreateBuffers(4, buffers);
    glCreateTextures(GL_TEXTURE_2D, SLOTS, textures);
    glCreateSamplers(SLOTS, samplers);
    glCreateVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glBindTextures(0, SLOTS, textures);
    glCreateTextures(GL_TEXTURE_BUFFER, SLOTS, textures);
    glBindTextures(0, SLOTS, textures);
    glBindSamplers(0, SLOTS, samplers);
    glActiveTexture(GL_TEXTURE3);
    glNamedBufferData(buffers[0], 1024, NULL, GL_STATIC_DRAW);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffers[0], 256, 64);
    glBindBufferBase(GL_UNIFORM_BUFFER, 1, buffers[0]);
    glBindBuffer(GL_UNIFORM_BUFFER, buffers[1]);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[2]);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[2]);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[3]);
    const char *source = "#version 330 core\nvoid main() { gl_Position = vec4(0); }";
    glUseProgram(glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &source));
}

// Nearly any one of these would spoil the picture if the renderer left it in force.
static void set_hostile_state(void)
{
    bind_hosts_objects();
    for (int i = 0; i < SWITCHES; i++)
        glEnable(switches[i]);
    glDisablei(GL_BLEND, 1);
    glCullFace(GL_FRONT_AND_BACK);
    glFrontFace(GL_CW);
    glLogicOp(GL_CLEAR);
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    glDepthFunc(GL_NEVER);
    glColorMaski(0, 0, 1, 0, 1);
    glColorMaski(2, 1, 0, 0, 1);
    glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_DST_ALPHA, GL_ZERO);
    glBlendFunci(1, GL_DST_COLOR, GL_ONE);
    glBlendEquationSeparate(GL_MIN, GL_MAX);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 3);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
}

static void the_hosts_state_neither_matters_nor_changes(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){{0, 0, 0}, {1, 1}, 0, RED, TEPHRA_BLEND_OPAQUE});
    add_sprite(f, (sprite){{0, 0, 1}, {1, 1}, .color = {0, 0, 1, 0.25F}});
    add_box(f, (tephra_position){0.75, 0, 0}, 0.25F, SOLID(GREEN));
    clear(f);
    set_hostile_state();
    snapshot before = take_snapshot();

    assert_true(recreate_renderer(f, false));
    expect_state(&before);
    submit(f);
    expect_state(&before);
    tephra_renderer_destroy(f->renderer);
    f->renderer = NULL;
    expect_state(&before);
    read_back(f);
    expect_color(f, 0.2, 0.3, (tephra_color){0.75F, 0, 0.25F, 1});
    expect_color(f, 0.78, 0.06, GREEN);
}

static void the_hosts_second_target_is_left_alone(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){{0, 0, 0}, {2, 2}, 0, RED, TEPHRA_BLEND_OPAQUE});
    clear(f);
    GLint viewport[4];
    glGetIntegerv(GL_VIEWPORT, viewport);
    const GLubyte green[4] = {0, 128, 0, 255};
    GLuint second = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &second);
    glTextureStorage2D(second, 1, GL_RGBA8, viewport[2], viewport[3]);
    glClearTexImage(second, 0, GL_RGBA, GL_UNSIGNED_BYTE, green);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, second, 0);
    glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    submit(f);

    GLubyte middle[4] = {0};
    glGetTextureSubImage(second, 0, viewport[2] / 2, viewport[3] / 2, 0, 1, 1, 1, GL_RGBA,
                         GL_UNSIGNED_BYTE, sizeof middle, middle);
    glDrawBuffer(GL_COLOR_ATTACHMENT0);
    glDeleteTextures(1, &second);
    assert_memory_equal(middle, green, sizeof green);
    read_back(f);
    expect_color(f, 0, 0, (tephra_color){1, 0, 0, 1});
}

static void the_hosts_pending_error_is_left_to_it(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){.size = {2, 2}, .color = WHITE});
    glEnable(GL_RGBA);
    submit(f);
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
}

static int refusals_left; // an OpenGL function has no user pointer

static void *map_unless_refusing(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    return refusals_left-- > 0 ? NULL : glMapBufferRange(target, offset, size, access);
}

static void a_driver_that_refuses_memory_is_an_error_that_passes(void **state)
{
    fixture *f = *state;
    add_one_of_each_blend(f);
    override_gl("glMapBufferRange", (tephra_gl_function)map_unless_refusing);
    for (int old = 0; old < 2; old++)
    {
        pretend_version(old ? "3.3" : "4.5");
        assert_true(recreate_renderer(f, false));
        refusals_left = 1;
        snapshot before = take_snapshot();
        assert_int_equal(tephra_renderer_draw(f->renderer, &f->view), TEPHRA_ERROR_SYSTEM);
        expect_error(f, "the driver refused");
        expect_state(&before);
        expect_one_of_each_blend(f);
    }
}

static void an_unfit_context_is_refused_with_the_cause(void **state)
{
    fixture *f = *state;
    assert_null(tephra_renderer_create_gl(f->world, NULL));
    expect_error(f, "needs a loader");
    assert_null(tephra_renderer_create_gl(f->world, &(tephra_gl_desc){.loader = load_gl}));
    expect_error(f, "tephra_gl_desc_default");

    const char *const cases[][2] = {
        {"2.1 Old", "needs OpenGL 3.3 or later, and this context has 2.1 Old"},
        {"OpenGL ES 3.2", "this context has OpenGL ES 3.2"},
        {NULL, "no OpenGL context is current"},
    };
    for (int i = 0; i < 3; i++)
    {
        pretend_version(cases[i][0]);
        assert_false(recreate_renderer(f, false));
        expect_error(f, cases[i][1]);
    }
    override_gl("glEnable", NULL);
    assert_false(recreate_renderer(f, false));
    expect_error(f, "cannot find glEnable");
}

static void direct3d_is_refused_on_other_systems(void **state)
{
    fixture *f = *state;
    assert_null(tephra_renderer_create_d3d11(f->world, NULL));
    expect_error(f, "only on Windows");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(the_hosts_second_target_is_left_alone),
        IMAGE_TEST(the_hosts_pending_error_is_left_to_it),
        IMAGE_TEST(a_driver_that_refuses_memory_is_an_error_that_passes),
        IMAGE_TEST(an_unfit_context_is_refused_with_the_cause),
        IMAGE_TEST(direct3d_is_refused_on_other_systems),
        IMAGE_TEST(the_hosts_state_neither_matters_nor_changes), // last: it leaves that state
    };
    return RUN_IMAGE_TESTS(tests, &gl_gpu);
}
