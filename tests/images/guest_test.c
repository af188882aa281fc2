// The renderer as a guest: the host's state, the host's memory, and a driver that says no.
#include "fixture.h"

#include <string.h>

static const GLenum switches[] = {
    GL_BLEND,          GL_CULL_FACE,           GL_STENCIL_TEST,
    GL_COLOR_LOGIC_OP, GL_RASTERIZER_DISCARD,  GL_CLIP_DISTANCE0,
    GL_CLIP_DISTANCE7, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE,
};

static const GLenum others[] = {
    GL_DEPTH_TEST,
    GL_DEPTH_FUNC,
    GL_DEPTH_WRITEMASK,
    GL_FRAMEBUFFER_SRGB,
    GL_POLYGON_MODE,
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
    glLogicOp(GL_CLEAR);
    glPolygonMode(GL_FRONT_AND_BACK, GL_POINT);
    glDepthFunc(GL_NEVER);
    glColorMaski(0, 0, 1, 0, 1);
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
    clear(f);
    set_hostile_state();
    snapshot before = take_snapshot();

    assert_true(recreate_renderer(f, false));
    expect_state(&before);
    assert_int_equal(tephra_renderer_draw(f->renderer, &f->view), TEPHRA_OK);
    expect_state(&before);
    tephra_renderer_destroy(f->renderer);
    f->renderer = NULL;
    expect_state(&before);
    read_back(f);
    expect_color(f, 0.2, 0.3, (tephra_color){0.75F, 0, 0.25F, 1});
}

static void the_hosts_scissor_applies_and_its_pending_error_is_left_to_it(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){.size = {2, 2}, .color = WHITE});
    clear(f);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, SIDE / 2, SIDE);
    glEnable(GL_RGBA);
    assert_int_equal(tephra_renderer_draw(f->renderer, &f->view), TEPHRA_OK);
    assert_int_equal(glGetError(), GL_INVALID_ENUM);
    glDisable(GL_SCISSOR_TEST);
    read_back(f);
    expect_color(f, -0.5, 0, WHITE);
    expect_color(f, 0.5, 0, BLACK);
}

static void add_one_of_each_blend(fixture *f)
{
    for (tephra_blend blend = 0; blend <= TEPHRA_BLEND_OPAQUE; blend++)
        add_sprites(f, (sprite){{blend * 0.5 - 0.75, 0, 0}, {0.2F, 0.2F}, 0, GREEN, blend}, 100);
}

static void expect_one_of_each_blend(fixture *f)
{
    draw(f);
    for (int i = 0; i < 4; i++)
        expect_color(f, i * 0.5 - 0.75, 0, GREEN);
}

static void a_warm_draw_allocates_nothing(void **state)
{
    fixture *f = *state;
    add_one_of_each_blend(f);
    draw(f);
    size_t calls = f->memory.calls;
    for (int frame = 0; frame < 20; frame++)
        expect_one_of_each_blend(f);
    assert_int_equal(f->memory.calls, calls);
}

static void each_failed_allocation_is_an_error_that_the_next_try_survives(void **state)
{
    size_t nth = 0;
    for (bool failed = true; failed;)
    {
        tear_down(state);
        set_up(state);
        fixture *f = *state;
        add_one_of_each_blend(f);
        snapshot before = take_snapshot();
        f->memory.failing_call = f->memory.calls + ++nth;
        tephra_result result = recreate_renderer(f, false)
                                   ? tephra_renderer_draw(f->renderer, &f->view)
                                   : TEPHRA_ERROR_MEMORY;
        failed = f->memory.calls >= f->memory.failing_call;
        assert_int_equal(result, failed ? TEPHRA_ERROR_MEMORY : TEPHRA_OK);
        expect_error(f, failed ? "memory" : "");
        expect_state(&before);
        f->memory.failing_call = 0;
        assert_true(f->renderer || recreate_renderer(f, false));
        expect_one_of_each_blend(f);
    }
    assert_true(nth > 6); // the renderer, its back end and four textures, at the least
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
        assert_int_equal(tephra_renderer_draw(f->renderer, &f->view), TEPHRA_ERROR_SYSTEM);
        expect_error(f, "the driver refused");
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

static void a_view_that_is_not_one_is_refused(void **state)
{
    fixture *f = *state;
    assert_int_equal(tephra_renderer_draw(f->renderer, NULL), TEPHRA_ERROR_INVALID);
    assert_int_equal(tephra_renderer_draw(f->renderer, &(tephra_view){0}), TEPHRA_ERROR_INVALID);
    expect_error(f, "tephra_view_default");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(the_hosts_scissor_applies_and_its_pending_error_is_left_to_it),
        IMAGE_TEST(a_warm_draw_allocates_nothing),
        IMAGE_TEST(each_failed_allocation_is_an_error_that_the_next_try_survives),
        IMAGE_TEST(a_driver_that_refuses_memory_is_an_error_that_passes),
        IMAGE_TEST(an_unfit_context_is_refused_with_the_cause),
        IMAGE_TEST(a_view_that_is_not_one_is_refused),
        IMAGE_TEST(the_hosts_state_neither_matters_nor_changes), // last: it leaves that state
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
