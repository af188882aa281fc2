// Where sprites land, and what hides them.
#include "fixture.h"

#include <math.h>
#include <string.h>

static const float quarter_turn = 1.57079633F;

// Red at the top left, green at the top right, blue at the bottom left, white at the bottom right.
static tephra_texture quadrants(fixture *f)
{
    const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255};
    return tephra_texture_create(f->world, 2, 2, pixels);
}

static void a_sprite_covers_exactly_its_width_and_height(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){{0.25, -0.5, 0}, {1, 0.5F}, .color = WHITE});
    draw(f);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
        {
            double x = (column + 0.5) * 2 / SIDE - 1;
            double y = (row + 0.5) * 2 / SIDE - 1;
            expect_color(f, x, y, fabs(x - 0.25) < 0.5 && fabs(y + 0.5) < 0.25 ? WHITE : BLACK);
        }
}

static void a_texture_is_upright_and_unmirrored(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){.size = {2, 2}, .color = WHITE, .texture = quadrants(f)});
    draw(f);
    expect_color(f, -0.9, 0.9, RED);
    expect_color(f, 0.9, 0.9, GREEN);
    expect_color(f, -0.9, -0.9, BLUE);
    expect_color(f, 0.9, -0.9, WHITE);
}

static void rotation_is_anticlockwise_and_turns_the_shape_too(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){{0, 0, 0}, {2, 1}, quarter_turn, WHITE, .texture = quadrants(f)});
    draw(f);
    expect_color(f, -0.45, 0.9, GREEN);
    expect_color(f, -0.45, -0.9, RED);
    expect_color(f, 0.45, -0.9, BLUE);
    expect_color(f, 0.9, 0, BLACK);
}

// With a right angle of view, something at distance d appears at 1 / d of its size.
static void look_from(fixture *f, tephra_position eye, tephra_position target)
{
    tephra_view_look_at(&f->view, eye, target, quarter_turn, 1, 0.1F, 100);
}

static void sprites_face_a_perspective_camera_from_any_side(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){.size = {5, 5}, .color = WHITE, .texture = quadrants(f)});
    const tephra_position eyes[] = {{5, 0, 0}, {0, 0, -5}, {0, 4, 3}, {-3, -4, 0}};
    for (size_t i = 0; i < sizeof eyes / sizeof *eyes; i++)
    {
        look_from(f, eyes[i], (tephra_position){0});
        draw(f);
        expect_color(f, -0.47, 0.47, RED);
        expect_color(f, 0.47, -0.47, WHITE);
        expect_color(f, 0.53, 0, BLACK);
        expect_color(f, 0, 0.53, BLACK);
    }
}

static void alpha_sprites_are_drawn_back_to_front_in_each_view(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){{0, 0, 0}, {4, 4}, .color = {0, 1, 0, 0.5F}});
    add_sprite(f, (sprite){{0, 0, 1}, {4, 4}, .color = {1, 0, 0, 0.5F}});
    add_sprite(f, (sprite){{0, 0, -1}, {4, 4}, .color = {0, 0, 1, 0.5F}});
    clear(f);
    for (int half = 0; half < 2; half++)
    {
        gpu->set_viewport(half * SIDE / 2, SIDE / 2);
        look_from(f, (tephra_position){0, 0, half ? -5 : 5}, (tephra_position){0});
        submit(f);
    }
    read_back(f);
    expect_color(f, -0.5, 0, (tephra_color){0.5F, 0.25F, 0.125F, 1});
    expect_color(f, 0.5, 0, (tephra_color){0.125F, 0.25F, 0.5F, 1});
}

// At 100 km, neighbouring floats are 8 mm apart, which here is 5 pixels.
static void a_picture_is_the_same_100_km_from_the_origin(void **state)
{
    fixture *f = *state;
    uint8_t near_origin[sizeof f->pixels];
    sprite look = {.size = {0.02F, 0.02F}, .rotation = 0.3F, WHITE, .texture = quadrants(f)};
    for (int distant = 0; distant < 2; distant++)
    {
        double at = distant * 100000.0;
        look.position = (tephra_position){at + 0.003, at + 0.011, -at};
        tephra_effect effect = add_sprite(f, look);
        tephra_view_look_at(&f->view, (tephra_position){at, at, 0.05 - at},
                            (tephra_position){at, at, -at}, quarter_turn, 1, 0.01F, 100);
        draw(f);
        expect_color(f, 0.003 / 0.05 + 0.18, 0.011 / 0.05 - 0.1, WHITE);
        if (!distant)
            memcpy(near_origin, f->pixels, sizeof near_origin);
        tephra_effect_kill(f->world, effect);
    }
    assert_memory_equal(near_origin, f->pixels, sizeof near_origin);
}

enum
{
    CONVENTIONS = 8,
};

// Each clip depth of the view, plain and reversed, with each clip depth of the context.
static void use_convention(fixture *f, int index)
{
    set_depth_convention(f, index & 1 ? TEPHRA_CLIP_ZERO_TO_ONE : TEPHRA_CLIP_MINUS_ONE_TO_ONE,
                         index & 2);
    gpu->set_clip_depth(index & 4 ? TEPHRA_CLIP_MINUS_ONE_TO_ONE : TEPHRA_CLIP_ZERO_TO_ONE);
}

static float depth_in_target(int x, int y)
{
    float depths[SIDE][SIDE];
    gpu->read_depth((float *)depths);
    return depths[y][x];
}

static void only_opaque_sprites_write_depth_and_they_hide_others(void **state)
{
    fixture *f = *state;
    add_sprite(f, (sprite){{-0.5, 0, 3}, {1, 2}, 0, RED, TEPHRA_BLEND_OPAQUE});
    add_sprite(f, (sprite){{-0.5, 0, 1}, {1, 2}, 0, GREEN, TEPHRA_BLEND_OPAQUE});
    add_sprite(f, (sprite){{0, 0, 2}, {2, 2}, 0, BLUE, TEPHRA_BLEND_ADDITIVE});
    for (int convention = 0; convention < CONVENTIONS; convention++)
    {
        use_convention(f, convention);
        draw(f);
        expect_color(f, -0.5, 0, RED);
        expect_color(f, 0.5, 0, BLUE);
        assert_float_equal(depth_in_target(8, 8), depth_at(f, 3), 1e-5);
        assert_float_equal(depth_in_target(SIDE - 8, 8), depth_at(f, 10 - FAR_PLANE), 1e-5);
    }
}

// The scene is a wall at z = 2.1 in the top left quarter, and at z = 1.9 elsewhere.
static void paint_scene_depth(fixture *f)
{
    float depths[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            depths[y][x] = depth_at(f, x < SIDE / 2 && y >= SIDE / 2 ? 2.1F : 1.9F);
    gpu->write_depth((float *)depths);
}

static void expect_hidden_by_the_scene(fixture *f, uintptr_t scene_depth)
{
    add_sprite(f, (sprite){{0, 0, 2}, {2, 2}, .color = WHITE});
    for (int convention = 0; convention < CONVENTIONS; convention++)
    {
        use_convention(f, convention);
        f->view.scene_depth = scene_depth;
        clear(f);
        paint_scene_depth(f);
        submit(f);
        read_back(f);
        expect_color(f, -0.5, 0.5, BLACK);
        expect_color(f, 0.5, 0.5, WHITE);
        expect_color(f, -0.5, -0.5, WHITE);
    }
}

static void the_hosts_depth_buffer_hides_sprites(void **state)
{
    expect_hidden_by_the_scene(*state, 0);
}

static void scene_depth_hides_sprites_in_a_target_with_no_depth_buffer(void **state)
{
    expect_hidden_by_the_scene(*state, gpu->detach_depth());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(a_sprite_covers_exactly_its_width_and_height),
        IMAGE_TEST(a_texture_is_upright_and_unmirrored),
        IMAGE_TEST(rotation_is_anticlockwise_and_turns_the_shape_too),
        IMAGE_TEST(sprites_face_a_perspective_camera_from_any_side),
        IMAGE_TEST(alpha_sprites_are_drawn_back_to_front_in_each_view),
        IMAGE_TEST(a_picture_is_the_same_100_km_from_the_origin),
        IMAGE_TEST(only_opaque_sprites_write_depth_and_they_hide_others),
        IMAGE_TEST(the_hosts_depth_buffer_hides_sprites),
        IMAGE_TEST(scene_depth_hides_sprites_in_a_target_with_no_depth_buffer),
    };
    return RUN_IMAGE_TESTS(tests, NULL);
}
