// Facings, flipbooks, soft edges, bright colours, tint and hue, in pictures.
#include "fixture.h"
#include "unit/stage.h"

typedef struct dressed
{
    recipe base;
    tephra_look_desc look;
    tephra_flipbook_desc flipbook;
    tephra_effect_look_desc shared;
    tephra_ring_desc ring;
} dressed;

// One additive particle with a life of 2, which show() leaves at an age of 1 and with this colour.
static void start(dressed *d, bool ring, double size, tephra_color color, tephra_texture texture)
{
    recipe_init(&d->base, "dressed");
    recipe_burst(&d->base, 1);
    d->look = tephra_look_desc_default();
    d->flipbook = tephra_flipbook_desc_default();
    d->shared = tephra_effect_look_desc_default();
    d->ring = tephra_ring_desc_default();
    d->base.effect.look = &d->shared;
    d->base.emitter.look = &d->look;
    d->base.emitter.blend = TEPHRA_BLEND_ADDITIVE;
    d->base.emitter.texture = texture;
    d->ring.lifetime = d->ring.color_amount = tephra_number(2);
    d->ring.start_size = tephra_number(size);
    d->ring.color = tephra_rgba(color.r, color.g, color.b, color.a);
    if (ring)
    {
        d->base.emitter.ring = &d->ring;
        return;
    }
    recipe_add(&d->base, "lifetime", d->ring.lifetime);
    recipe_add(&d->base, "size", d->ring.start_size);
    recipe_add(&d->base, "color", d->ring.color);
}

static void show_on(fixture *f, const dressed *d, tephra_position at, void (*paint)(fixture *f))
{
    tephra_play_desc play = tephra_play_desc_default();
    play.position = at;
    tephra_effect effect = recipe_play(&d->base, f->world, &play);
    assert_ok(tephra_world_step(f->world, 1));
    paint(f);
    tephra_effect_kill(f->world, effect);
}

static void show(fixture *f, const dressed *d)
{
    show_on(f, d, (tephra_position){0}, draw);
}

#define expect_floats(pixel, r, g, b, tolerance)                                                   \
    (assert_near((pixel)[0], r, tolerance), assert_near((pixel)[1], g, tolerance),                 \
     assert_near((pixel)[2], b, tolerance))

static const float *middle(const fixture *f)
{
    return f->colors[SIDE / 2][SIDE / 2];
}

static tephra_texture white(fixture *f)
{
    return solid_texture(f, 255, 255, 255, 255);
}

// Red at the top left, green at the top right, blue at the bottom left and white.
static tephra_texture quarters(fixture *f)
{
    uint8_t pixels[16][16][4];
    for (int y = 0; y < 16; y++)
        for (int x = 0; x < 16; x++)
            for (int c = 0, quarter = y / 8 * 2 + x / 8; c < 4; c++)
                pixels[y][x][c] = c == 3 || quarter == 3 || quarter == c ? 255 : 0;
    return tephra_texture_create(f->world, 16, 16, pixels[0][0]);
}

static void a_stretched_sprite_trails_behind_its_pivot_with_its_top_ahead(void **state)
{
    fixture *f = *state;
    for (int ring = 0; ring < 2; ring++)
    {
        dressed d;
        start(&d, ring, 0.5, WHITE, quarters(f));
        d.look.facing = TEPHRA_FACING_VELOCITY;
        d.look.stretch = tephra_number(2);
        d.look.pivot = tephra_vector(0, 0.5, 0);
        recipe_add(&d.base, "velocity", tephra_vector(0.5, 0, 0));
        show(f, &d); // from -1 to 0.5 in X
        expect_color(f, 0.47, 0.2, RED);
        expect_color(f, 0.47, -0.2, GREEN);
        expect_color(f, -0.97, 0.2, BLUE);
        expect_color(f, 0.53, 0.2, BLACK);
        expect_color(f, 0, 0.27, BLACK);
    }
}

// The camera looks down at 60 degrees, so what stands is half as tall, and what lies 0.866.
static void locked_and_flat_sprites_are_foreshortened(void **state)
{
    fixture *f = *state;
    const float sine = sqrtf(0.75F);
    f->view.view[5] = f->view.view[10] = 0.5F;
    f->view.view[6] = sine;
    f->view.view[9] = -sine;
    for (int i = 0; i < 4; i++)
    {
        dressed d;
        start(&d, i & 1, 1.5, WHITE, quarters(f));
        d.look.facing = i & 2 ? TEPHRA_FACING_FLAT : TEPHRA_FACING_AXIS;
        show(f, &d);
        double top = 0.75 * (i & 2 ? sine : 0.5);
        expect_color(f, -0.72, top - 0.04, RED);
        expect_color(f, 0.72, top - 0.04, GREEN);
        expect_color(f, -0.72, 0.04 - top, BLUE);
        expect_color(f, -0.5, top + 0.04, BLACK);
        expect_color(f, -0.78, 0.2, BLACK);
    }
}

// A point of the quad, in the picture of a square target.
static const float *seen_at(const fixture *f, const tephra_draw_list *list, const tephra_quad *quad,
                            float across, float up)
{
    const float *matrix = list->view_projection;
    float clip[4] = {matrix[12], matrix[13], matrix[14], matrix[15]};
    for (int c = 0; c < 3; c++)
        for (int row = 0; row < 4; row++)
            clip[row] += matrix[4 * c + row] *
                         (quad->position[c] + quad->right[c] * across + quad->up[c] * up);
    assert_true(fabsf(clip[0]) < clip[3] && fabsf(clip[1]) < clip[3]);
    return f->colors[(int)((clip[1] / clip[3] + 1) / 2 * SIDE)]
                    [(int)((clip[0] / clip[3] + 1) / 2 * SIDE)];
}

// The picture is of one ring particle, with quarters() as its flipbook.
static void expect_quad(fixture *f)
{
    const tephra_draw_list *list = tephra_world_draw_list(f->world, &f->view);
    tephra_quad quad;
    assert_true(tephra_ring_quad(list->items[0].ring, 0, &quad));
    int cell = (int)quad.frame, next = (cell + 1) % 4;
    float share = quad.frame - (float)cell;
    float scale = tephra_half_to_float(quad.color[0]) * tephra_half_to_float(quad.color[3]);
    for (int i = 0; i < 4; i++)
    {
        float across = i & 1 ? 1 : -1, up = i & 2 ? 1 : -1;
        for (int c = 0; c < 3; c++)
            assert_near(seen_at(f, list, &quad, across * 0.35F, up * 0.35F)[c],
                        scale * ((cell == c || cell == 3 ? 1 - share : 0) +
                                 (next == c || next == 3 ? share : 0)),
                        0.005);
        expect_floats(seen_at(f, list, &quad, across * 0.65F, up * 0.3F), 0, 0, 0, 0);
        expect_floats(seen_at(f, list, &quad, across * 0.3F, up * 0.65F), 0, 0, 0, 0);
    }
}

static double red_in_picture(const fixture *f)
{
    double sum = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            sum += f->colors[row][column][0];
    return sum;
}

static void what_is_thinner_than_a_pixel_gives_the_same_light_wherever_it_is(void **state)
{
    enum
    {
        SPRITE,
        QUAD,
        RING,
        RING_QUAD,
        BEAM,
    };
    fixture *f = *state;
    gpu->set_color_format(FLOATS);
    const double pixel = 2.0 / SIDE, width = pixel / 4;
    for (int kind = SPRITE; kind <= BEAM; kind++)
        for (int place = 0; place < 3; place++)
        {
            dressed d;
            start(&d, kind == RING || kind == RING_QUAD, width, WHITE,
                  solid_texture(f, 255, 255, 255, 255));
            if (kind == QUAD || kind == RING_QUAD)
                d.look.facing = TEPHRA_FACING_AXIS;
            tephra_figure_desc beam = tephra_figure_desc_default();
            beam.kind = TEPHRA_FIGURE_BEAM;
            beam.to = tephra_vector(8 * pixel, 0, 0);
            beam.texture = d.base.emitter.texture;
            beam.blend = TEPHRA_BLEND_ADDITIVE;
            d.base.emitter.figure = kind == BEAM ? &beam : NULL;
            double offset = (0.1 + 0.3 * place) * pixel;
            show_on(f, &d, (tephra_position){offset, offset, 0}, draw);
            assert_near(red_in_picture(f), kind == BEAM ? 8 / 4.0 : 1 / 16.0, 0.002);
        }
}

static void the_ring_shader_agrees_with_the_cpus_quads(void **state)
{
    fixture *f = *state;
    gpu->set_color_format(FLOATS);
    tephra_view_look_at(&f->view, (tephra_position){1, 2, 3}, (tephra_position){0}, 1, 1, 0.1F, 9);
    for (tephra_facing facing = TEPHRA_FACING_CAMERA; facing <= TEPHRA_FACING_FLAT; facing++)
        for (int i = 0; i < 4; i++)
        {
            dressed d;
            start(&d, true, 0.8, WHITE, quarters(f));
            d.base.emitter.space = i & 1 ? TEPHRA_SPACE_LOCAL : TEPHRA_SPACE_WORLD;
            d.ring.spin = between(-3, 3);
            d.ring.gravity = tephra_vector(0, -0.4, 0);
            d.ring.end_velocity = d.ring.lifetime_randomness = tephra_number(0.5);
            d.look.facing = facing;
            d.look.stretch = facing == TEPHRA_FACING_VELOCITY ? tephra_number(0.7) : UNSET;
            d.look.pivot = tephra_vector(0.3, -0.2, 0);
            d.look.flipbook = &d.flipbook;
            d.flipbook.columns = d.flipbook.rows = 2;
            d.flipbook.fps = i & 2 ? between(0.5, 3) : tephra_number(1.3);
            d.flipbook.blend = d.flipbook.random_start = true;
            recipe_add(&d.base, "velocity", tephra_vector(0.4, 0.1, -0.1));
            tephra_play_desc play = tephra_play_desc_default();
            play.rotation = (tephra_quat){0.1F, 0.3F, 0, 1};
            tephra_effect effect = recipe_play(&d.base, f->world, &play);
            assert_ok(tephra_world_step(f->world, 1));
            draw(f);
            expect_quad(f);
            tephra_effect_kill(f->world, effect);
        }
}

// `columns` by 2 cells. Cell 1 is green, and all its neighbours are red.
static tephra_texture green_among_red(fixture *f, uint32_t width, uint32_t columns)
{
    static uint8_t pixels[256 * 256][4];
    for (uint32_t y = 0; y < width; y++)
        for (uint32_t x = 0; x < width; x++)
        {
            bool green = (2 * x + 1) * columns / (2 * width) == 1 && 2 * y + 1 < width;
            memcpy(pixels[y * width + x], (uint8_t[]){green ? 0 : 255, green ? 255 : 0, 0, 255}, 4);
        }
    return tephra_texture_create(f->world, width, width, pixels[0]);
}

static void no_cell_bleeds_into_another_at_any_size(void **state)
{
    fixture *f = *state;
    gpu->set_color_format(FLOATS);
    static const uint32_t sheets[][2] = {{4, 4}, {256, 4}, {240, 4}, {250, 3}, {256, 5}, {11, 3}};
    static const double sizes[] = {2, 1.3, 0.7, 0.33, 0.1, 0.04};
    for (uint32_t sheet = 0; sheet < LENGTH(sheets); sheet++)
    {
        tephra_texture texture = green_among_red(f, sheets[sheet][0], sheets[sheet][1]);
        for (uint32_t size = 0; size < LENGTH(sizes); size++)
        {
            dressed d;
            start(&d, size & 1, sizes[size], WHITE, texture);
            d.look.flipbook = &d.flipbook;
            d.flipbook.columns = sheets[sheet][1];
            d.flipbook.rows = 2;
            d.flipbook.fps = tephra_number(1.5);
            show(f, &d);
            assert_near(middle(f)[1], 1, 0.005);
            for (int i = 0; i < SIDE * SIDE; i++)
                assert_near(f->colors[i / SIDE][i % SIDE][0], 0, 0.005);
        }
    }
}

static void frames_count_along_the_rows_and_blend_round_the_loop(void **state)
{
    fixture *f = *state;
    gpu->set_color_format(FLOATS);
    static const float cases[][4] = {
        {0.25F, 0.75F, 0.25F, 0}, {1.5F, 0, 0.5F, 0.5F}, {2.75F, 0.75F, 0, 0.25F}};
    for (uint32_t i = 0; i < 2 * LENGTH(cases); i++)
    {
        const float *expected = cases[i / 2];
        dressed d;
        start(&d, i & 1, 1, WHITE, quarters(f));
        d.look.flipbook = &d.flipbook;
        d.flipbook.columns = d.flipbook.rows = 2;
        d.flipbook.frames = 3;
        d.flipbook.fps = tephra_number(expected[0]);
        d.flipbook.blend = true;
        show(f, &d);
        expect_floats(middle(f), expected[1], expected[2], expected[3], 0.002);
    }
}

// How far a wall is behind the origin, in a column of pixels. The last are as far as can be.
static float wall_gap(int x)
{
    return x < SIDE - 4 ? (float)(x - 8) / 16 + 0.01F : HUGE_VALF;
}

static void draw_before_the_wall(fixture *f)
{
    const float *lens = f->view.projection;
    float depths[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
    {
        double z = -10.0 - wall_gap(i % SIDE);
        double depth = (lens[10] * z + lens[14]) / (lens[11] * z + lens[15]);
        depth = f->view.clip_depth == TEPHRA_CLIP_ZERO_TO_ONE ? depth : (depth + 1) / 2;
        depths[i / SIDE][i % SIDE] = isinf(z) ? !f->view.reversed_z : (float)depth;
    }
    gpu->set_color_format(FLOATS);
    clear(f);
    gpu->write_depth(depths[0]);
    f->view.scene_depth = gpu->detach_depth();
    submit(f);
    read_back(f);
}

static void soft_edges_fade_by_distance_in_every_depth_convention(void **state)
{
    fixture *f = *state;
    for (int i = 0; i < 12; i++)
    {
        start_afresh(f);
        set_depth_convention(f, i & 1 ? TEPHRA_CLIP_ZERO_TO_ONE : TEPHRA_CLIP_MINUS_ONE_TO_ONE,
                             i & 2);
        if (i >= 4)
            tephra_view_look_at(&f->view, (tephra_position){0, 0, 10}, (tephra_position){0}, 0.2F,
                                1, 1, i >= 8 ? INFINITY : 50);
        dressed d;
        start(&d, i % 3 == 1, 3, WHITE, white(f));
        d.base.emitter.blend = (tephra_blend)(i % 3);
        d.look.softness = tephra_number(2);
        show_on(f, &d, (tephra_position){0}, draw_before_the_wall);
        for (int x = 0; x < SIDE; x++)
            assert_near(f->colors[SIDE / 2][x][1], fmin(fmax(wall_gap(x) / 2, 0), 1), 0.002);
    }
}

static void without_scene_depth_a_soft_sprite_is_whole(void **state)
{
    fixture *f = *state;
    dressed d;
    start(&d, false, 1, GREEN, white(f));
    d.look.softness = tephra_number(100);
    show(f, &d);
    expect_color(f, 0, 0, GREEN);
}

static void colours_above_1_reach_a_float_target_in_every_layout(void **state)
{
    fixture *f = *state;
    gpu->set_color_format(HALF_FLOATS);
    for (int i = 0; i < 8; i++)
    {
        dressed d;
        start(&d, i & 1, 1, (tephra_color){40, 3, 0.5F, 1}, white(f));
        d.look.pivot = i & 2 ? tephra_number(0) : UNSET;
        double intensity = i & 4 ? 2.5 : 1;
        d.look.intensity = tephra_number(intensity);
        show(f, &d);
        expect_floats(middle(f), 40 * intensity, 3 * intensity, 0.5 * intensity, 0.07);
    }
}

// Orange has square roots of 1, 0.5 and 0, so a hue of 30 degrees.
static void a_hue_shift_turns_the_textures_colour_times_the_particles(void **state)
{
    fixture *f = *state;
    gpu->set_color_format(FLOATS);
    static const double cases[][4] = {{30, 4, 4, 0},  {120, 0, 4, 1}, {180, 0, 1, 4},
                                      {-30, 4, 0, 0}, {-60, 4, 0, 1}, {720, 4, 1, 0}};
    for (uint32_t i = 0; i < 2 * LENGTH(cases); i++)
    {
        const double *expected = cases[i / 2];
        dressed d;
        start(&d, i & 1, 1, (tephra_color){4, 1, 9, 1}, solid_texture(f, 255, 255, 0, 255));
        d.shared.hue = tephra_number(expected[0] * PI / 180);
        show(f, &d);
        expect_floats(middle(f), expected[1], expected[2], expected[3], 0.002);
    }
}

static void a_hue_shift_leaves_greys_and_a_tint_follows_it(void **state)
{
    fixture *f = *state;
    gpu->set_color_format(FLOATS);
    for (int i = 0; i < 2; i++)
    {
        dressed d;
        start(&d, false, 1, i ? RED : grey(0.5F), white(f));
        d.shared.hue = tephra_number(2 * PI / 3);
        d.shared.tint = tephra_rgba(1, 0.5, 2, 1);
        show(f, &d);
        expect_floats(middle(f), i ? 0 : 0.5, i ? 0.5 : 0.25, i ? 0 : 1, 0.002);
    }
}

static void a_tints_alpha_fades_every_blend(void **state)
{
    fixture *f = *state;
    f->background = BLUE;
    const tephra_color expected[] = {{0.25F, 0, 0.75F}, {0.25F, 0, 1}, {0.25F, 0, 0.75F}, BLUE};
    for (tephra_blend blend = TEPHRA_BLEND_ALPHA; blend <= TEPHRA_BLEND_OPAQUE; blend++)
    {
        dressed d;
        start(&d, false, 1, RED, white(f));
        d.base.emitter.blend = blend;
        d.shared.tint = tephra_rgba(1, 1, 1, 0.25);
        show(f, &d);
        expect_color(f, 0, 0, expected[blend]);
    }
}

// Neither 48 nor the frame's bytes divide the buffer, so the wrap falls in each layout in its turn.
static void quads_and_sprites_share_the_upload_ring_across_its_wrap(void **state)
{
    fixture *f = *state;
    delay_fences(f, 2);
    gpu->set_color_format(FLOATS);
    dressed d;
    start(&d, false, 0.1, (tephra_color){0, 1.0F / 128, 0, 1}, white(f));
    d.base.burst.count = tephra_number(177);
    d.look.pivot = tephra_number(0);
    recipe_play(&d.base, f->world, NULL);
    add_sprites(f, (sprite){{0}, {0.1F, 0.1F}, 0, {1.0F / 128, 0, 0, 1}, TEPHRA_BLEND_ADDITIVE},
                201);
    assert_ok(tephra_world_step(f->world, 1));
    for (int frame = 0; frame < 40; frame++)
    {
        draw(f);
        expect_floats(middle(f), 201.0 / 128, 177.0 / 128, 0, 0.001);
    }
    assert_in_range(tephra_renderer_stats(f->renderer)->ring_splits, 4, 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(a_stretched_sprite_trails_behind_its_pivot_with_its_top_ahead),
        IMAGE_TEST(locked_and_flat_sprites_are_foreshortened),
        IMAGE_TEST(what_is_thinner_than_a_pixel_gives_the_same_light_wherever_it_is),
        IMAGE_TEST(the_ring_shader_agrees_with_the_cpus_quads),
        IMAGE_TEST(no_cell_bleeds_into_another_at_any_size),
        IMAGE_TEST(frames_count_along_the_rows_and_blend_round_the_loop),
        IMAGE_TEST(soft_edges_fade_by_distance_in_every_depth_convention),
        IMAGE_TEST(without_scene_depth_a_soft_sprite_is_whole),
        IMAGE_TEST(colours_above_1_reach_a_float_target_in_every_layout),
        IMAGE_TEST(a_hue_shift_turns_the_textures_colour_times_the_particles),
        IMAGE_TEST(a_hue_shift_leaves_greys_and_a_tint_follows_it),
        IMAGE_TEST(a_tints_alpha_fades_every_blend),
        IMAGE_TEST(quads_and_sprites_share_the_upload_ring_across_its_wrap),
    };
    return RUN_IMAGE_TESTS(tests, NULL);
}
