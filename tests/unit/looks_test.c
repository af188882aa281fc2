// Facings, flipbooks and styles, as a host's own renderer reads them from the draw list.
#include "unit/stage.h"

typedef struct dressed
{
    recipe base;
    tephra_look_desc look;
    tephra_flipbook_desc flipbook;
    tephra_effect_look_desc shared;
    tephra_ring_desc ring;
} dressed;

// One additive particle, 2 wide and 4 tall.
static void start(dressed *d, tephra_facing facing)
{
    recipe_init(&d->base, "dressed");
    recipe_burst(&d->base, 1);
    recipe_add(&d->base, "size", tephra_vector(2, 4, 1));
    d->look = tephra_look_desc_default();
    d->look.facing = facing;
    d->flipbook = tephra_flipbook_desc_default();
    d->shared = tephra_effect_look_desc_default();
    d->base.emitter.look = &d->look;
    d->base.emitter.blend = TEPHRA_BLEND_ADDITIVE;
}

static void start_flipbook(dressed *d, double lifetime)
{
    start(d, TEPHRA_FACING_CAMERA);
    recipe_add(&d->base, "lifetime", tephra_number(lifetime));
    d->flipbook.columns = 4;
    d->flipbook.rows = 2;
    d->flipbook.frames = 7;
    d->look.flipbook = &d->flipbook;
}

static void make_ring(dressed *d, double lifetime)
{
    d->ring = tephra_ring_desc_default();
    d->ring.lifetime = tephra_number(lifetime);
    d->base.emitter.ring = &d->ring;
    d->base.emitter.module_count = 0;
}

// With a field of view of a right angle.
static const tephra_draw_list *draw_from(tephra_world *world, tephra_position eye,
                                         tephra_position target)
{
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, eye, target, (float)(PI / 2), 1, 1, 1000);
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    assert_non_null(list);
    return list;
}

static const tephra_draw_list *draw(tephra_world *world)
{
    return draw_from(world, (tephra_position){0, 0, 10}, (tephra_position){0});
}

static tephra_quad quad_of(const tephra_draw_list *list, uint32_t index)
{
    assert_int_equal(list->item_count, 1);
    const tephra_draw_item *item = list->items;
    assert_int_equal(item->layout, item->ring ? TEPHRA_LAYOUT_RING_QUAD : TEPHRA_LAYOUT_QUAD);
    tephra_quad quad;
    if (item->ring)
        assert_true(tephra_ring_quad(item->ring, item->ring->expired + index, &quad));
    else
        memcpy(&quad, (const char *)list->vertices + item->offset + (size_t)index * item->stride,
               sizeof quad);
    return quad;
}

#define assert_vector(v, x, y, z)                                                                  \
    (assert_near((v)[0], x, 1e-4), assert_near((v)[1], y, 1e-4), assert_near((v)[2], z, 1e-4))

// Plays it, and takes a step too short to move anything.
static tephra_effect show(tephra_world *world, const dressed *d, const tephra_play_desc *play)
{
    tephra_effect effect = recipe_play(&d->base, world, play);
    assert_ok(tephra_world_step(world, 1e-7));
    return effect;
}

static void test_a_look_that_needs_no_quads_keeps_ordinary_sprites(void **state)
{
    dressed d;
    start(&d, TEPHRA_FACING_CAMERA);
    show(*state, &d, NULL);
    const tephra_draw_list *list = draw(*state);
    assert_int_equal(list->items[0].layout, TEPHRA_LAYOUT_SPRITE);
    assert_int_equal(list->vertex_bytes, 32);
    assert_null(list->items[0].material->style);
}

static void test_a_sprite_turns_about_its_pivot(void **state)
{
    dressed d;
    start(&d, TEPHRA_FACING_CAMERA);
    d.look.pivot = tephra_vector(0.25, -0.5, 0);
    recipe_add(&d.base, "rotation", tephra_number(PI / 2));
    show(*state, &d, NULL);
    tephra_quad quad = quad_of(draw(*state), 0);
    assert_vector(quad.right, 0, 2, 0);
    assert_vector(quad.up, -4, 0, 0);
    assert_vector(quad.position, -2, -0.5, -10);
}

static void test_a_stretched_sprite_points_along_its_velocity_in_either_space(void **state)
{
    for (tephra_space space = TEPHRA_SPACE_WORLD; space <= TEPHRA_SPACE_LOCAL; space++)
    {
        dressed d;
        start(&d, TEPHRA_FACING_VELOCITY);
        d.look.stretch = tephra_number(0.5);
        d.base.emitter.space = space;
        recipe_add(&d.base, "velocity", tephra_vector(0, 6, 0));
        tephra_play_desc play = tephra_play_desc_default();
        play.position = (tephra_position){1e5, 0, 0};
        play.rotation = (tephra_quat){0, 0, -1, 1}; // +Y to +X
        play.scale = 0.5F;
        tephra_effect effect = show(*state, &d, &play);
        tephra_quad quad =
            quad_of(draw_from(*state, (tephra_position){1e5, 0, 10}, play.position), 0);
        assert_vector(quad.up, (4 + 6 * 0.5) / 2, 0, 0);
        assert_vector(quad.right, 0, -1, 0);
        tephra_effect_kill(*state, effect);
    }
}

static void test_a_spark_at_rest_or_flying_at_the_eye_keeps_its_size(void **state)
{
    for (int speed = 0; speed <= 6; speed += 6)
    {
        dressed d;
        start(&d, TEPHRA_FACING_VELOCITY);
        d.look.stretch = tephra_number(0.5);
        recipe_add(&d.base, "velocity", tephra_vector(0, 0, speed));
        tephra_effect effect = show(*state, &d, NULL);
        tephra_quad quad = quad_of(draw(*state), 0);
        assert_vector(quad.right, 2, 0, 0);
        assert_vector(quad.up, 0, 4, speed * 0.5);
        tephra_effect_kill(*state, effect);
    }
}

static void test_a_locked_sprite_turns_only_about_its_axis(void **state)
{
    dressed d;
    start(&d, TEPHRA_FACING_AXIS);
    d.look.axis = tephra_vector(0, 7, 0);
    show(*state, &d, NULL);
    // It turns to the eye, wherever that looks.
    tephra_quad quad =
        quad_of(draw_from(*state, (tephra_position){6, 20, 8}, (tephra_position){3, 0, 0}), 0);
    assert_vector(quad.up, 0, 4, 0);
    assert_vector(quad.right, 2 * 0.8, 0, 2 * -0.6);
    quad = quad_of(draw_from(*state, (tephra_position){0, 20, 0}, (tephra_position){0}), 0);
    assert_vector(quad.right, 2, 0, 0);
}

static void test_a_left_handed_view_does_not_mirror_a_locked_sprite(void **state)
{
    dressed d;
    start(&d, TEPHRA_FACING_AXIS);
    show(*state, &d, NULL);
    tephra_view view = tephra_view_default(); // along +Z, with +X to the right
    view.origin.z = -0.5;
    assert_vector(quad_of(tephra_world_draw_list(*state, &view), 0).right, 2, 0, 0);
}

static void test_a_flat_sprite_turns_with_the_effect_unless_its_axis_is_the_worlds(void **state)
{
    for (tephra_space space = TEPHRA_SPACE_WORLD; space <= TEPHRA_SPACE_LOCAL; space++)
    {
        dressed d;
        start(&d, TEPHRA_FACING_FLAT);
        d.look.axis_space = space;
        tephra_play_desc play = tephra_play_desc_default();
        play.rotation = (tephra_quat){1, 0, 0, 1}; // +Y to +Z
        tephra_effect effect = show(*state, &d, &play);
        tephra_quad quad = quad_of(draw(*state), 0);
        assert_vector(quad.right, 2, 0, 0);
        assert_vector(quad.up, 0, space == TEPHRA_SPACE_LOCAL ? 4 : 0,
                      space == TEPHRA_SPACE_LOCAL ? 0 : -4);
        tephra_effect_kill(*state, effect);
    }
}

static void expect_corners_inside(const tephra_draw_list *list, const tephra_bounds *bounds)
{
    const double eye[] = {list->eye.x, list->eye.y, list->eye.z};
    const double low[] = {bounds->min.x, bounds->min.y, bounds->min.z};
    const double high[] = {bounds->max.x, bounds->max.y, bounds->max.z};
    for (uint32_t i = 0; i < list->items[0].count; i++)
    {
        tephra_quad quad = quad_of(list, i);
        for (int c = 0; c < 3; c++)
        {
            double reach = (fabsf(quad.right[c]) + fabsf(quad.up[c])) / 2 - 1e-3;
            assert_true(eye[c] + quad.position[c] - reach >= low[c]);
            assert_true(eye[c] + quad.position[c] + reach <= high[c]);
        }
    }
}

static void test_bounds_hold_every_corner_for_each_facing_store_and_space(void **state)
{
    for (int i = 0; i < 16; i++)
    {
        dressed d;
        start(&d, (tephra_facing)(i % 4));
        d.base.burst.count = tephra_number(150);
        d.base.emitter.space = i & 4 ? TEPHRA_SPACE_LOCAL : TEPHRA_SPACE_WORLD;
        d.look.pivot = tephra_vector(-1.5, 2, 0);
        d.look.stretch = d.look.facing == TEPHRA_FACING_VELOCITY ? tephra_number(3) : UNSET;
        recipe_add(&d.base, "rotation", between(0, 7));
        if (i & 8)
        {
            make_ring(&d, 1);
            d.ring.spin = between(0, 70);
            d.ring.end_velocity = tephra_number(3);
        }
        recipe_add(&d.base, "velocity",
                   tephra_range(tephra_vector(-5, -5, -5), tephra_vector(5, 5, 5)));
        tephra_play_desc play = tephra_play_desc_default();
        play.scale = 3;
        tephra_effect effect = recipe_play(&d.base, *state, &play);
        assert_ok(tephra_world_step(*state, 0.1));
        tephra_bounds bounds;
        assert_true(tephra_effect_bounds(*state, effect, &bounds));
        expect_corners_inside(draw(*state), &bounds);
        tephra_effect_kill(*state, effect);
    }
}

static void test_a_streak_is_drawn_while_its_particle_is_out_of_view(void **state)
{
    dressed d;
    start(&d, TEPHRA_FACING_VELOCITY);
    d.look.stretch = tephra_number(1);
    d.look.pivot = tephra_vector(0, 0.5, 0);
    recipe_add(&d.base, "velocity", tephra_vector(30, 0, 0));
    tephra_play_desc play = tephra_play_desc_default();
    play.position.x = 40; // its tail is at 6, and the view ends at 10
    show(*state, &d, &play);
    assert_int_equal(draw(*state)->item_count, 1);
    assert_ok(tephra_world_step(*state, 2));
    assert_int_equal(draw(*state)->item_count, 0);
}

static void test_alpha_quads_and_sprites_are_each_sorted_and_lie_apart(void **state)
{
    for (int i = 0; i < 2; i++)
    {
        dressed d;
        start(&d, i ? TEPHRA_FACING_CAMERA : TEPHRA_FACING_FLAT);
        recipe_rename(&d.base, *state);
        d.base.burst.count = tephra_number(333);
        d.base.emitter.blend = TEPHRA_BLEND_ALPHA;
        recipe_add(&d.base, "sphere", UNSET);
        show(*state, &d, NULL);
    }
    const tephra_draw_list *list = draw(*state);
    assert_int_equal(list->item_count, 2);
    assert_int_equal(list->vertex_bytes, 333 * (32 + 48));
    for (const tephra_draw_item *item = list->items; item < list->items + 2; item++)
    {
        assert_int_equal(item->offset, item->layout == TEPHRA_LAYOUT_QUAD ? 333 * 32 : 0);
        const float *z = (const float *)((const char *)list->vertices + item->offset) + 2;
        for (size_t i = 1, step = item->stride / sizeof *z; i < item->count; i++)
            assert_true(z[i * step] >= z[(i - 1) * step]);
    }
}

// Both stores, at 0.05, 0.25 ... 1.85 seconds of a life of 2.
static void expect_frames(tephra_world *world, dressed *d, double (*expected)(double seconds))
{
    for (int ring = 0; ring < 2; ring++)
    {
        if (ring)
            make_ring(d, 2);
        tephra_effect effect = recipe_play(&d->base, world, NULL);
        for (int i = 0; i < 10; i++)
        {
            assert_ok(tephra_world_step(world, i ? 0.2 : 0.05));
            assert_near(quad_of(draw(world), 0).frame, expected(0.05 + 0.2 * i), 1e-3);
        }
        tephra_effect_kill(world, effect);
    }
}

static double once_through(double seconds)
{
    return floor(seconds / 2 * 7);
}

static double twice_blended(double seconds)
{
    return fmod(fmin(seconds / 2 * 14, 13), 7);
}

static double looping_at_9(double seconds)
{
    return fmod(seconds * 9, 7);
}

static double held_at_9(double seconds)
{
    return fmin(seconds * 9, 6);
}

static void test_frames_follow_the_life_or_the_clock(void **state)
{
    dressed d;
    start_flipbook(&d, 2);
    expect_frames(*state, &d, once_through);

    start_flipbook(&d, 2);
    d.flipbook.blend = true;
    d.flipbook.cycles = tephra_number(2);
    expect_frames(*state, &d, twice_blended);

    for (int i = 0; i < 4; i++)
    {
        start_flipbook(&d, i & 1 ? 0 : 2); // one that never dies goes by the emitter's clock
        d.flipbook.blend = true;
        d.flipbook.fps = tephra_number(9);
        d.flipbook.loop = i & 2;
        expect_frames(*state, &d, i & 2 ? looping_at_9 : held_at_9);
    }
}

static void test_each_particle_draws_its_own_frame_rate_from_a_range(void **state)
{
    enum
    {
        COUNT = 800,
        RING = 2,
    };
    for (int kind = 0; kind <= RING; kind++) // one that never dies, a mortal, and a ring's
    {
        dressed d;
        start_flipbook(&d, kind * 9);
        if (kind == RING)
            make_ring(&d, 9);
        d.base.burst.count = tephra_number(COUNT);
        d.flipbook.fps = between(2, 6);
        tephra_effect effect = recipe_play(&d.base, *state, NULL);
        assert_ok(tephra_world_step(*state, 1));
        int tally[7] = {0};
        const tephra_draw_list *list = draw(*state);
        for (uint32_t i = 0; i < COUNT; i++)
            tally[(int)quad_of(list, i).frame]++;
        for (int frame = 2; frame < 6; frame++)
            assert_near(tally[frame], COUNT / 4.0, 4 * sqrt(COUNT / 4.0));
        tephra_effect_kill(*state, effect);
    }
}

static void test_random_stills_are_even_and_stay_through_a_reload(void **state)
{
    enum
    {
        COUNT = 1400,
    };
    for (int ring = 0; ring < 2; ring++)
    {
        dressed d;
        start_flipbook(&d, 9);
        if (ring)
            make_ring(&d, 9);
        d.base.burst.count = tephra_number(COUNT);
        d.flipbook.fps = tephra_number(0);
        d.flipbook.random_start = true;
        tephra_effect effect = show(*state, &d, NULL);
        float before[COUNT];
        int tally[7] = {0};
        const tephra_draw_list *list = draw(*state);
        for (uint32_t i = 0; i < COUNT; i++)
        {
            before[i] = quad_of(list, i).frame;
            assert_in_range((int)before[i], 0, 6);
            tally[(int)before[i]]++;
        }
        for (int frame = 0; frame < 7; frame++)
            assert_near(tally[frame], COUNT / 7.0, 4 * sqrt(COUNT / 7.0));

        d.look.facing = TEPHRA_FACING_AXIS;
        assert_ok(tephra_world_define_effect(*state, &d.base.effect));
        assert_ok(tephra_world_step(*state, 1));
        list = draw(*state);
        for (uint32_t i = 0; i < COUNT; i++)
            assert_near(quad_of(list, i).frame, before[i], 0);
        tephra_effect_kill(*state, effect);
    }
}

static void test_a_style_gathers_parameters_intensity_and_recoloring(void **state)
{
    dressed d;
    start(&d, TEPHRA_FACING_CAMERA);
    d.base.effect.params = &(tephra_param){"turn", TEPHRA_TYPE_FLOAT, {1}};
    d.base.effect.param_count = 1;
    d.base.effect.look = &d.shared;
    d.shared.hue = tephra_parameter("turn");
    d.shared.tint = tephra_rgba(1, 0.5, 0.25, 0.5);
    d.look.intensity = tephra_number(8);
    d.look.softness = tephra_number(0.25);
    tephra_play_desc play = tephra_play_desc_default();
    play.scale = 2;
    tephra_effect effect = show(*state, &d, &play);
    assert_ok(tephra_effect_set(*state, effect, &(tephra_argument){"turn", 1, {-2}}));
    assert_ok(tephra_effect_recolor(*state, effect, (tephra_color){0, 1, 3, 0.5F}, 0.5F));
    for (int reloads = 0; reloads < 2; reloads++)
    {
        const tephra_style *style = draw(*state)->items[0].material->style;
        assert_vector(((float[]){style->tint.r, style->tint.g, style->tint.b}), 0, 4, 6);
        assert_near(style->tint.a, 0.25, 0);
        assert_near(style->hue, 2 * PI - 1.5, 1e-5);
        assert_near(style->softness, 0.5, 0);
        assert_ok(tephra_world_define_effect(*state, &d.base.effect));
        assert_ok(tephra_world_step(*state, FRAME));
    }
}

static void test_effects_share_an_item_only_while_their_styles_are_equal(void **state)
{
    dressed d;
    start(&d, TEPHRA_FACING_CAMERA);
    const tephra_color white = {1, 1, 1, 1};
    tephra_effect first = show(*state, &d, NULL), second = show(*state, &d, NULL);
    assert_ok(tephra_effect_recolor(*state, first, white, 1));
    assert_int_equal(draw(*state)->item_count, 2);
    assert_ok(tephra_effect_recolor(*state, second, white, 1));
    assert_int_equal(draw(*state)->item_count, 1);

    assert_int_equal(tephra_effect_recolor(*state, first, white, NAN), TEPHRA_ERROR_INVALID);
    assert_int_equal(tephra_effect_recolor(*state, first, (tephra_color){-1, 0, 0, 1}, 0),
                     TEPHRA_ERROR_INVALID);
    tephra_effect_kill(*state, first);
    assert_int_equal(tephra_effect_recolor(*state, first, white, 0), TEPHRA_ERROR_STALE);
}

static void test_a_quad_is_finite_whatever_its_settings(void **state)
{
    for (tephra_facing facing = TEPHRA_FACING_CAMERA; facing <= TEPHRA_FACING_FLAT; facing++)
    {
        dressed d;
        start_flipbook(&d, 1e30);
        d.look.facing = facing;
        d.look.pivot = tephra_number(1e38);
        d.look.stretch = facing == TEPHRA_FACING_VELOCITY ? tephra_number(1e38) : UNSET;
        d.flipbook.fps = tephra_number(1e38);
        recipe_add(&d.base, "size", tephra_number(1e17));
        recipe_add(&d.base, "rotation", tephra_number(1e38));
        recipe_add(&d.base, "velocity", tephra_vector(0, 0, 1e20));
        tephra_effect effect = show(*state, &d, NULL);
        tephra_quad quad = quad_of(draw(*state), 0);
        assert_true(quad.frame >= 0 && quad.frame < 7);
        for (int c = 0; c < 3; c++)
            assert_true(isfinite(quad.position[c] + quad.right[c] + quad.up[c]));
        tephra_effect_kill(*state, effect);
    }
}

static void test_each_pass_has_its_own_blends(void **state)
{
    for (tephra_blend blend = TEPHRA_BLEND_ALPHA; blend <= TEPHRA_BLEND_OPAQUE; blend++)
    {
        dressed d;
        start(&d, TEPHRA_FACING_CAMERA);
        recipe_rename(&d.base, *state);
        d.base.emitter.blend = blend;
        show(*state, &d, NULL);
    }
    tephra_view view = tephra_view_default();
    view.pass = TEPHRA_PASS_SOLID;
    const tephra_draw_list *list = tephra_world_draw_list(*state, &view);
    assert_int_equal(list->item_count, 1);
    assert_int_equal(list->items[0].material->blend, TEPHRA_BLEND_OPAQUE);
    view.pass = TEPHRA_PASS_BLENDED;
    assert_int_equal(tephra_world_draw_list(*state, &view)->item_count, 3);
}

static void expect_refused(tephra_world *world, dressed *d, const char *part)
{
    assert_int_equal(tephra_world_define_effect(world, &d->base.effect), TEPHRA_ERROR_INVALID);
    assert_contains(tephra_world_last_error(world), part);
    start_flipbook(d, 1);
}

static void test_a_look_that_cannot_work_is_refused(void **state)
{
    dressed d;
    start_flipbook(&d, 1);
    d.flipbook.frames = 9;
    expect_refused(*state, &d, "9 \"frames\", but only 8 cells");
    d.flipbook.rows = 0;
    expect_refused(*state, &d, "1 to 256 \"rows\"");
    d.base.emitter.texture = tephra_texture_create(*state, 2, 2, (const uint8_t[16]){0});
    expect_refused(*state, &d, "4 \"columns\", but its texture has only 2");
    d.flipbook.fps = d.flipbook.cycles = tephra_number(1);
    expect_refused(*state, &d, "both");
    d.look.stretch = tephra_number(1);
    expect_refused(*state, &d, "needs the facing \"velocity\"");
    d.look.facing = TEPHRA_FACING_FLAT;
    d.look.axis = tephra_vector(0, 0, 0);
    expect_refused(*state, &d, "not zero");
    d.look.softness = tephra_number(1);
    d.base.emitter.blend = TEPHRA_BLEND_OPAQUE;
    expect_refused(*state, &d, "cannot be opaque");
    d.base.effect.look = &d.shared;
    d.shared.hue = tephra_curve(&(tephra_key){0, {1}}, 1);
    expect_refused(*state, &d, "a duration");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_a_look_that_needs_no_quads_keeps_ordinary_sprites),
        WORLD_TEST(test_a_sprite_turns_about_its_pivot),
        WORLD_TEST(test_a_stretched_sprite_points_along_its_velocity_in_either_space),
        WORLD_TEST(test_a_spark_at_rest_or_flying_at_the_eye_keeps_its_size),
        WORLD_TEST(test_a_locked_sprite_turns_only_about_its_axis),
        WORLD_TEST(test_a_left_handed_view_does_not_mirror_a_locked_sprite),
        WORLD_TEST(test_a_flat_sprite_turns_with_the_effect_unless_its_axis_is_the_worlds),
        WORLD_TEST(test_bounds_hold_every_corner_for_each_facing_store_and_space),
        WORLD_TEST(test_a_streak_is_drawn_while_its_particle_is_out_of_view),
        WORLD_TEST(test_alpha_quads_and_sprites_are_each_sorted_and_lie_apart),
        WORLD_TEST(test_frames_follow_the_life_or_the_clock),
        WORLD_TEST(test_each_particle_draws_its_own_frame_rate_from_a_range),
        WORLD_TEST(test_random_stills_are_even_and_stay_through_a_reload),
        WORLD_TEST(test_a_style_gathers_parameters_intensity_and_recoloring),
        WORLD_TEST(test_effects_share_an_item_only_while_their_styles_are_equal),
        WORLD_TEST(test_a_quad_is_finite_whatever_its_settings),
        WORLD_TEST(test_each_pass_has_its_own_blends),
        WORLD_TEST(test_a_look_that_cannot_work_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
