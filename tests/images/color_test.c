// Blends, sRGB and texture filtering, against the formulas of tephra/draw.h.
#include "fixture.h"

#include <math.h>
#include <string.h>

static const tephra_color backdrop = {0.1F, 0.3F, 0.05F, 1};
static const tephra_color tint = {0.9F, 0.4F, 0.7F, 0.8F};
static const uint8_t texel[] = {200, 150, 90, 180};

// Draws `tint` times `texel`, and expects c * source + d * destination.
static void expect_blend(fixture *f, tephra_blend blend, float source, float destination)
{
    f->background = backdrop;
    tephra_texture texture = tephra_texture_create(f->world, 1, 1, texel);
    add_sprite(f, (sprite){.size = {1, 1}, .color = tint, .blend = blend, .texture = texture});
    draw(f);
    expect_color(f, 0, 0,
                 (tephra_color){to_linear(texel[0]) * tint.r * source + backdrop.r * destination,
                                to_linear(texel[1]) * tint.g * source + backdrop.g * destination,
                                to_linear(texel[2]) * tint.b * source + backdrop.b * destination,
                                1});
    expect_color(f, 0.75, 0, backdrop);
}

static float alpha(void)
{
    return tint.a * (float)texel[3] / 255;
}

static void alpha_blends_in_linear_light(void **state)
{
    expect_blend(*state, TEPHRA_BLEND_ALPHA, alpha(), 1 - alpha());
}

static void additive_adds_colour_times_alpha(void **state)
{
    expect_blend(*state, TEPHRA_BLEND_ADDITIVE, alpha(), 1);
}

static void premultiplied_leaves_the_colour_unscaled(void **state)
{
    expect_blend(*state, TEPHRA_BLEND_PREMULTIPLIED, 1, 1 - alpha());
}

static void opaque_is_solid_from_half_alpha(void **state)
{
    fixture *f = *state;
    expect_blend(f, TEPHRA_BLEND_OPAQUE, 1, 0);
    add_sprite(f, (sprite){{0.75, 0, 0}, {0.4F, 0.4F}, 0, {1, 1, 1, 0.49F}, TEPHRA_BLEND_OPAQUE});
    draw(f);
    expect_color(f, 0.75, 0, backdrop);
    add_sprite(f, (sprite){{-0.75, 0, 0}, {0.4F, 0.4F}, 1, {1, 1, 1, 0.5F}, TEPHRA_BLEND_OPAQUE});
    draw(f);
    expect_color(f, -0.75, 0, WHITE);
}

// The scene's depth, though it hides nothing here, takes the renderer to its other shader.
static void each_blend_is_the_same_with_scene_depth(void **state)
{
    fixture *f = *state;
    f->background = backdrop;
    tephra_texture texture = tephra_texture_create(f->world, 1, 1, texel);
    for (tephra_blend blend = 0; blend <= TEPHRA_BLEND_OPAQUE; blend++)
        add_sprite(f, (sprite){{blend * 0.5 - 0.75, 0, 0}, {0.4F, 0.4F}, 0, tint, blend, texture});
    draw(f);
    uint8_t plain[SIDE][4];
    memcpy(plain, f->pixels[SIDE / 2], sizeof plain);
    f->view.scene_depth = gpu->detach_depth();
    draw(f);
    for (int i = 0; i < SIDE * 4; i++)
        assert_in_range(f->pixels[SIDE / 2][i / 4][i % 4] + 1, plain[i / 4][i % 4],
                        plain[i / 4][i % 4] + 2);
}

static void one_texture_serves_straight_and_premultiplied_blends_at_once(void **state)
{
    fixture *f = *state;
    sprite look = {
        {-0.5, 0, 0}, {0.5F, 0.5F}, 0, WHITE, .texture = solid_texture(f, 255, 0, 0, 51)};
    add_sprite(f, look);
    look.position.x = 0.5;
    look.blend = TEPHRA_BLEND_PREMULTIPLIED;
    add_sprite(f, look);
    draw(f);
    expect_color(f, -0.5, 0, (tephra_color){0.2F, 0, 0, 1});
    expect_color(f, 0.5, 0, RED);
}

static void the_default_dot_is_round_in_every_blend(void **state)
{
    fixture *f = *state;
    for (tephra_blend blend = 0; blend <= TEPHRA_BLEND_OPAQUE; blend++)
    {
        tephra_effect dot =
            add_sprite(f, (sprite){.size = {2, 2}, .color = RED, .blend = blend, .soft_dot = true});
        draw(f);
        expect_color(f, 0, 0, RED);
        expect_color(f, 0.9, 0.9, BLACK);
        tephra_effect_kill(f->world, dot);
    }
}

static void a_clear_target_gathers_coverage_but_none_from_additive(void **state)
{
    fixture *f = *state;
    f->background = (tephra_color){0};
    add_sprites(f, (sprite){{-0.5, 0, 0}, {0.5F, 0.5F}, .color = {1, 1, 1, 0.5F}}, 2);
    add_sprite(f, (sprite){{0.5, 0, 0}, {0.5F, 0.5F}, 0, WHITE, TEPHRA_BLEND_ADDITIVE});
    draw(f);
    assert_in_range(pixel_at(f, -0.5, 0)[3], 190, 193); // 1 - 0.5 * 0.5
    assert_int_equal(pixel_at(f, 0.5, 0)[3], 0);
}

static void a_floating_point_target_keeps_linear_colour_above_one(void **state)
{
    fixture *f = *state;
    gpu->set_color_format(HALF_FLOATS);
    add_sprites(f, (sprite){{0, 0, 0}, {2, 2}, 0, {8, 0.5F, 0, 0.5F}, TEPHRA_BLEND_ADDITIVE}, 3);
    draw(f);
    const float *pixel = f->colors[5][5];
    assert_float_equal(pixel[0], 12, 0.02);
    assert_float_equal(pixel[1], 0.75, 0.002);
}

static void encode_srgb_gives_a_plain_target_the_right_colours(void **state)
{
    fixture *f = *state;
    gpu->set_color_format(PLAIN_BYTES);
    assert_true(recreate_renderer(f, true));
    add_sprite(f, (sprite){{-0.5, 0, 0}, {0.5F, 0.5F}, .color = backdrop});
    add_sprite(f, (sprite){{0.5, 0, 0}, {0.5F, 0.5F}, .color = {1, 1, 1, 0.2F}});
    draw(f);
    expect_color(f, -0.5, 0, backdrop);
    expect_color(f, 0.5, 0, grey(to_linear(51)));
}

static void every_srgb_value_of_a_texture_comes_out_as_it_went_in(void **state)
{
    fixture *f = *state;
    uint8_t pixels[SIDE * SIDE * 4];
    for (int i = 0; i < SIDE * SIDE * 4; i++)
        pixels[i] = (uint8_t)(i % 4 == 3 ? 255 : i / 4 + i % 4 * 80);
    add_sprite(f, (sprite){.size = {2, 2},
                           .color = WHITE,
                           .texture = tephra_texture_create(f->world, SIDE, SIDE, pixels)});
    draw(f);
    for (int i = 0; i < SIDE * SIDE * 4; i++)
        assert_in_range(f->pixels[SIDE - 1 - i / 4 / SIDE][i / 4 % SIDE][i % 4] + 1, pixels[i],
                        pixels[i] + 2);
}

// One column in `period` has the first colour, and the rest have the second.
static tephra_texture stripes(fixture *f, uint32_t width, uint32_t period, const uint8_t *colors)
{
    uint8_t *pixels = test_malloc((size_t)width * width * 4);
    for (size_t i = 0; i < (size_t)width * width; i++)
        memcpy(pixels + i * 4, colors + (i % width % period == period - 1 ? 0 : 4), 4);
    tephra_texture texture = tephra_texture_create(f->world, width, width, pixels);
    test_free(pixels);
    return texture;
}

static void a_distant_texture_averages_in_linear_light(void **state)
{
    fixture *f = *state;
    const uint8_t white_on_black[] = {255, 255, 255, 255, 0, 0, 0, 255};
    tephra_texture texture = stripes(f, 256, 8, white_on_black);
    add_sprite(f, (sprite){.size = {0.25F, 0.25F}, .color = WHITE, .texture = texture});
    draw(f);
    expect_color(f, 0, 0, grey(1.0F / 8));
}

static void the_last_column_of_an_odd_texture_counts_in_its_mipmaps(void **state)
{
    fixture *f = *state;
    const uint8_t white_on_black[] = {255, 255, 255, 255, 0, 0, 0, 255};
    const float pixel = 2.0F / SIDE;
    add_sprite(f, (sprite){{pixel / 2, pixel / 2, 0},
                           {pixel, pixel},
                           .color = WHITE,
                           .texture = stripes(f, 7, 7, white_on_black)});
    draw(f);
    expect_color(f, 0, 0, grey(1.0F / 7));
}

// Whatever share of white is drawn over white, the result is white.
static void the_colour_of_clear_pixels_never_shows_near_or_far(void **state)
{
    fixture *f = *state;
    f->background = WHITE;
    const uint8_t white_on_clear_green[] = {255, 255, 255, 255, 0, 128, 0, 0};
    sprite look = {.color = WHITE, .texture = stripes(f, 8, 2, white_on_clear_green)};
    for (int i = 0; i < 8; i++)
    {
        look.blend = i % 2 ? TEPHRA_BLEND_OPAQUE : TEPHRA_BLEND_ALPHA;
        look.size[0] = look.size[1] = 1.9F / (float)(1 << (i / 2 * 2));
        tephra_effect effect = add_sprite(f, look);
        draw(f);
        assert_int_equal(tephra_renderer_stats(f->renderer)->sprites, 1);
        for (int x = 0; x < SIDE; x++)
            expect_color(f, (x + 0.5) * 2 / SIDE - 1, 0, WHITE);
        tephra_effect_kill(f->world, effect);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(alpha_blends_in_linear_light),
        IMAGE_TEST(additive_adds_colour_times_alpha),
        IMAGE_TEST(premultiplied_leaves_the_colour_unscaled),
        IMAGE_TEST(opaque_is_solid_from_half_alpha),
        IMAGE_TEST(each_blend_is_the_same_with_scene_depth),
        IMAGE_TEST(one_texture_serves_straight_and_premultiplied_blends_at_once),
        IMAGE_TEST(the_default_dot_is_round_in_every_blend),
        IMAGE_TEST(a_clear_target_gathers_coverage_but_none_from_additive),
        IMAGE_TEST(a_floating_point_target_keeps_linear_colour_above_one),
        IMAGE_TEST(encode_srgb_gives_a_plain_target_the_right_colours),
        IMAGE_TEST(every_srgb_value_of_a_texture_comes_out_as_it_went_in),
        IMAGE_TEST(a_distant_texture_averages_in_linear_light),
        IMAGE_TEST(the_last_column_of_an_odd_texture_counts_in_its_mipmaps),
        IMAGE_TEST(the_colour_of_clear_pixels_never_shows_near_or_far),
    };
    return RUN_IMAGE_TESTS(tests, NULL);
}
