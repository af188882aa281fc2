#include "fixture.h"

#include "headless.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

int open_context(void **state)
{
    (void)state;
    tp_reason reason;
    if (tp_headless_open(&headless, &reason))
        return 0;
    print_error("%s\n", reason.text);
    return 1;
}

int close_context(void **state)
{
    (void)state;
    tp_headless_close(&headless);
    return 0;
}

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

static void *allocate(void *user, size_t size, size_t alignment)
{
    memory *counts = user;
    if (++counts->calls == counts->failing_call)
        return NULL;
    counts->bytes += size;
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static void release(void *user, void *block, size_t size)
{
    ((memory *)user)->bytes -= size;
    free(block);
}

bool recreate_renderer(fixture *f, bool encode_srgb)
{
    tephra_renderer_destroy(f->renderer);
    tephra_gl_desc desc = tephra_gl_desc_default();
    desc.loader = load_gl;
    desc.encode_srgb = encode_srgb;
    f->renderer = tephra_renderer_create_gl(f->world, &desc);
    return f->renderer != NULL;
}

void set_color_format(fixture *f, GLint format)
{
    glBindTexture(GL_TEXTURE_2D, f->color);
    glTexImage2D(GL_TEXTURE_2D, 0, format, SIDE, SIDE, 0, GL_RGBA, GL_FLOAT, NULL);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, f->color, 0);
}

float depth_at(const fixture *f, float z)
{
    float depth = (10 - z - NEAR_PLANE) / (FAR_PLANE - NEAR_PLANE);
    return f->view.reversed_z ? 1 - depth : depth;
}

void set_depth_convention(fixture *f, tephra_clip_depth clip_depth, bool reversed_z)
{
    float low = clip_depth == TEPHRA_CLIP_ZERO_TO_ONE ? 0 : -1;
    float at_near = reversed_z ? 1 : low;
    float slope = ((reversed_z ? low : 1) - at_near) / (FAR_PLANE - NEAR_PLANE);
    f->view = (tephra_view){
        .size = sizeof f->view,
        .clip_depth = clip_depth,
        .reversed_z = reversed_z,
        .view = {[0] = 1, [5] = 1, [10] = 1, [14] = -10, [15] = 1},
        .projection = {[0] = 1, [5] = 1, [10] = -slope, [14] = at_near - slope * NEAR_PLANE, 1},
    };
}

static void create_target(fixture *f)
{
    glGenFramebuffers(1, &f->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, f->framebuffer);
    glGenTextures(1, &f->depth);
    glBindTexture(GL_TEXTURE_2D, f->depth);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, SIDE, SIDE, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, f->depth, 0);
    glGenTextures(1, &f->color);
    set_color_format(f, GL_SRGB8_ALPHA8);
    glViewport(0, 0, SIDE, SIDE);
}

int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads = 2;
    desc.allocator = (tephra_allocator){allocate, release, &f->memory};
    f->world = tephra_world_create(&desc);
    f->background = BLACK;
    override_count = 0;
    create_target(f);
    set_depth_convention(f, TEPHRA_CLIP_MINUS_ONE_TO_ONE, false);
    assert_true(recreate_renderer(f, false));
    return 0;
}

int tear_down(void **state)
{
    fixture *f = *state;
    tephra_renderer_destroy(f->renderer);
    tephra_world_destroy(f->world);
    glDeleteFramebuffers(1, &f->framebuffer);
    glDeleteTextures(2, (GLuint[]){f->color, f->depth});
    size_t leaked = f->memory.bytes;
    free(f);
    assert_int_equal(leaked, 0);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    return 0;
}

tephra_texture solid_texture(fixture *f, uint8_t r, uint8_t g, uint8_t b, uint8_t a)
{
    return tephra_texture_create(f->world, 1, 1, (uint8_t[]){r, g, b, a});
}

static void define_sprite(fixture *f, const char *name, const sprite *look, uint32_t max)
{
    const tephra_color *color = &look->color;
    const char *const names[] = {"size", "rotation", "color"};
    const tephra_setting settings[] = {
        {"value", tephra_vector(look->size[0], look->size[1], 0)},
        {"value", tephra_number(look->rotation)},
        {"value", tephra_rgba(color->r, color->g, color->b, color->a)},
    };
    tephra_module_desc modules[3];
    for (int i = 0; i < 3; i++)
        modules[i] = (tephra_module_desc){sizeof modules[i], 1, &settings[i], .name = names[i]};

    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.max = max;
    emitter.modules = modules;
    emitter.module_count = 3;
    emitter.blend = look->blend;
    emitter.texture = look->texture;
    tephra_effect_desc effect = tephra_effect_desc_default();
    effect.name = name;
    effect.emitters = &emitter;
    effect.emitter_count = 1;
    if (tephra_world_define(f->world, &effect) != TEPHRA_OK)
        fail_msg("%s", tephra_world_last_error(f->world));
}

tephra_effect add_sprites(fixture *f, sprite look, uint32_t count)
{
    tephra_texture white = {0};
    if (look.texture.generation == 0 && !look.soft_dot)
        look.texture = white = solid_texture(f, 255, 255, 255, 255);
    char name[32]; // its own, or the definition would replace that of the earlier sprites
    snprintf(name, sizeof name, "test:sprite_%u", (unsigned)tephra_world_stats(f->world)->effects);
    define_sprite(f, name, &look, count);
    tephra_texture_release(f->world, white);

    tephra_play_desc play = tephra_play_desc_default();
    play.position = look.position;
    tephra_effect effect = tephra_world_play(f->world, name, &play);
    tephra_emit_desc emit = tephra_emit_desc_default();
    emit.count = count;
    assert_int_equal(tephra_effect_emit(f->world, effect, NULL, &emit), TEPHRA_OK);
    return effect;
}

tephra_effect add_sprite(fixture *f, sprite look)
{
    return add_sprites(f, look, 1);
}

void clear(fixture *f)
{
    const tephra_color *color = &f->background;
    glEnable(GL_FRAMEBUFFER_SRGB);
    glClearColor(color->r, color->g, color->b, color->a);
    glClearDepth(f->view.reversed_z ? 0 : 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void read_back(fixture *f)
{
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, f->pixels);
}

void draw(fixture *f)
{
    clear(f);
    if (tephra_renderer_draw(f->renderer, &f->view) != TEPHRA_OK)
        fail_msg("%s", tephra_world_last_error(f->world));
    read_back(f);
}

float to_linear(int srgb)
{
    double value = srgb / 255.0;
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

int to_srgb(float linear)
{
    double value = fmin(linear, 1);
    return (int)lround(255 *
                       (value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

tephra_color grey(float linear)
{
    return (tephra_color){linear, linear, linear, 1};
}

const uint8_t *pixel_at(const fixture *f, double x, double y)
{
    return f->pixels[(int)((y + 1) / 2 * SIDE)][(int)((x + 1) / 2 * SIDE)];
}

void expect_color_at(const fixture *f, double x, double y, tephra_color expected, int line)
{
    const uint8_t *got = pixel_at(f, x, y);
    const int want[] = {to_srgb(expected.r), to_srgb(expected.g), to_srgb(expected.b)};
    for (int c = 0; c < 3; c++)
        if (abs(got[c] - want[c]) > 2)
            fail_msg("line %d: (%g, %g) is %d %d %d, not %d %d %d", line, x, y, got[0], got[1],
                     got[2], want[0], want[1], want[2]);
}

void expect_error(const fixture *f, const char *part)
{
    const char *error = tephra_world_last_error(f->world);
    if (!strstr(error, part))
        fail_msg("\"%s\" lacks \"%s\"", error, part);
}
