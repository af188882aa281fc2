#include "fixture.h"

#include "likeness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const gpu_calls *gpu;

static int open_gpu(void **state)
{
    (void)state;
    gpu->open();
    return 0;
}

static int close_gpu(void **state)
{
    (void)state;
    gpu->close();
    return 0;
}

int run_image_tests(const struct CMUnitTest *tests, size_t count, const gpu_calls *only)
{
    const gpu_calls *const all[] = {
        &gl_gpu,
#ifdef _WIN32
        &d3d11_gpu,
#endif
    };
    int failed = 0;
    for (size_t i = 0; i < (only ? 1 : sizeof all / sizeof(const gpu_calls *)); i++)
    {
        gpu = only ? only : all[i];
        likeness_begin_run(i == 0);
        failed += _cmocka_run_group_tests(gpu->name, tests, count, open_gpu, close_gpu);
    }
    likeness_forget();
    return failed;
}

bool recreate_renderer(fixture *f, bool encode_srgb)
{
    tephra_renderer_destroy(f->renderer);
    f->renderer = gpu->create_renderer(f->world, encode_srgb);
    return f->renderer != NULL;
}

void delay_fences(fixture *f, int delay)
{
    gpu->delay_fences(delay);
    assert_true(recreate_renderer(f, false));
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
        .lighting = {.sky = WHITE, .ground = WHITE},
    };
}

static void open_fixture(fixture *f)
{
    memset(f, 0, sizeof *f);
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads = 2;
    desc.allocator = rationed_allocator(&f->memory);
    f->world = tephra_world_create(&desc);
    f->background = BLACK;
    gpu->set_up();
    set_depth_convention(f, TEPHRA_CLIP_MINUS_ONE_TO_ONE, false);
    assert_true(recreate_renderer(f, false));
}

static void close_fixture(fixture *f)
{
    tephra_renderer_destroy(f->renderer);
    tephra_world_destroy(f->world);
    gpu->tear_down();
    assert_int_equal(f->memory.bytes, 0);
}

int set_up(void **state)
{
    likeness_begin_test();
    open_fixture(*state = malloc(sizeof(fixture)));
    return 0;
}

int tear_down(void **state)
{
    close_fixture(*state);
    free(*state);
    return 0;
}

void start_afresh(fixture *f)
{
    close_fixture(f);
    open_fixture(f);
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
    if (tephra_world_define_effect(f->world, &effect) != TEPHRA_OK)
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

tephra_destructible place_object(fixture *f, const char *name, tephra_position position)
{
    tephra_place_desc place = tephra_place_desc_default();
    place.position = position;
    tephra_destructible object = tephra_world_place(f->world, name, &place);
    if (object.generation == 0 || tephra_world_wait_for_assets(f->world) != TEPHRA_OK)
        fail_msg("%s", tephra_world_last_error(f->world));
    return object;
}

tephra_destructible add_object(fixture *f, tephra_destructible_desc kind, tephra_position position)
{
    char name[32];
    snprintf(name, sizeof name, "test:object_%u", (unsigned)tephra_world_stats(f->world)->objects);
    kind.name = kind.name ? kind.name : name;
    if (tephra_world_define_destructible(f->world, &kind) != TEPHRA_OK)
        fail_msg("%s", tephra_world_last_error(f->world));
    tephra_mesh_release(f->world, kind.mesh);
    tephra_mesh_release(f->world, kind.fragments);
    return place_object(f, kind.name, position);
}

tephra_destructible add_box(fixture *f, tephra_position position, float side,
                            tephra_mesh_material material)
{
    tephra_destructible_desc kind = tephra_destructible_desc_default();
    kind.fragments = tephra_mesh_box(f->world, (tephra_vec3){side, side, side}, &material);
    return add_object(f, kind, position);
}

void add_one_of_each_blend(fixture *f)
{
    add_box(f, (tephra_position){0, -0.6, 0}, 0.2F, SOLID(GREEN));
    for (tephra_blend blend = 0; blend <= TEPHRA_BLEND_OPAQUE; blend++)
        add_sprites(f, (sprite){{blend * 0.5 - 0.75, 0, 0}, {0.2F, 0.2F}, 0, GREEN, blend}, 100);
}

void expect_one_of_each_blend(fixture *f)
{
    draw(f);
    for (int i = 0; i < 4; i++)
        expect_color(f, i * 0.5 - 0.75, 0, GREEN);
    expect_color(f, 0, -0.6, GREEN);
}

void clear(fixture *f)
{
    gpu->clear(f->background, f->view.reversed_z ? 0 : 1);
}

void submit(fixture *f)
{
    if (tephra_renderer_draw(f->renderer, &f->view) != TEPHRA_OK)
        fail_msg("%s", tephra_world_last_error(f->world));
}

void read_back(fixture *f)
{
    gpu->read_color((float *)f->colors);
    for (int y = 0; y < SIDE; y++)
        for (int i = 0; i < SIDE * 4; i++)
            f->pixels[y][i / 4][i % 4] =
                (uint8_t)lroundf(255 * fminf(f->colors[y][i / 4][i % 4], 1));
    likeness_see((float *)f->colors);
}

void draw(fixture *f)
{
    clear(f);
    submit(f);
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
