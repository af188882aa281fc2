// The draw list as a host's own renderer reads it.
#include "unit/stage.h"

#include "draw/half.h"
#include "draw/sort.h"

#include <stdlib.h>

static tephra_view view_from(double x, double y, double z)
{
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, (tephra_position){x, y, z}, (tephra_position){x, y, z - 1},
                        (float)(PI / 2), 1, 1, 100);
    return view;
}

static const tephra_draw_list *draw(tephra_world *world)
{
    tephra_view view = view_from(0, 0, 0);
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    assert_non_null(list);
    return list;
}

static const tephra_sprite *sprites_of(const tephra_draw_list *list, uint32_t item)
{
    return (const tephra_sprite *)((const char *)list->vertices + list->items[item].offset);
}

static tephra_effect place_dot(tephra_world *world, tephra_blend blend, tephra_texture texture,
                               tephra_position at)
{
    recipe r;
    recipe_init(&r, NULL);
    recipe_rename(&r, world);
    r.emitter.max = 1;
    r.emitter.blend = blend;
    r.emitter.texture = texture;
    tephra_play_desc play = tephra_play_desc_default();
    play.position = at;
    tephra_effect effect = recipe_play(&r, world, &play);
    assert_ok(tephra_effect_emit(world, effect, NULL, NULL));
    return effect;
}

static void dot(tephra_world *world, tephra_blend blend, double x, double z)
{
    place_dot(world, blend, (tephra_texture){0}, (tephra_position){x, 0, z});
}

static void test_sprites_are_the_particles_seen_from_the_eye(void **state)
{
    static const tephra_key fade[] = {{0, {4, 1, 0.5, 1}}, {1, {0, 0.2, 0.5, 0}}};
    for (tephra_space space = TEPHRA_SPACE_WORLD; space <= TEPHRA_SPACE_LOCAL; space++)
    {
        recipe r;
        recipe_init(&r, "cloud");
        recipe_burst(&r, 203);
        r.emitter.space = space;
        r.emitter.blend = TEPHRA_BLEND_ADDITIVE;
        recipe_add(&r, "lifetime", between(1, 2));
        recipe_add(&r, "sphere", UNSET);
        recipe_add(&r, "rotation", between(-3, 3));
        recipe_add(&r, "size_over_life",
                   tephra_range(tephra_vector(1, 1, 1), tephra_vector(2, 3, 4)));
        recipe_add(&r, "color_over_life", tephra_curve(fade, LENGTH(fade)));
        tephra_play_desc play = tephra_play_desc_default();
        play.position = (tephra_position){1e5, 2, -1e5};
        play.rotation = (tephra_quat){1, 2, 3, 4};
        play.scale = 0.5F;
        tephra_effect effect = recipe_play(&r, *state, &play);
        run_for(*state, 0.5, FRAME);

        tephra_view view = view_from(1e5, 0, -1e5 + 8);
        const tephra_draw_list *list = tephra_world_draw_list(*state, &view);
        assert_int_equal(list->item_count, 1);
        assert_int_equal(list->items[0].count, 203);
        for (uint32_t i = 0; i < 203; i++)
        {
            tephra_sprite sprite = sprites_of(list, 0)[i];
            tephra_particle p = particle_at(*state, effect, i);
            assert_near(sprite.position[0], p.position.x - 1e5, 1e-5);
            assert_near(sprite.position[1], p.position.y, 1e-5);
            assert_near(sprite.position[2], p.position.z + 1e5 - 8, 1e-5);
            assert_near(sprite.rotation, p.rotation, 0);
            assert_near(sprite.size[0], p.size.x, 1e-6);
            assert_near(sprite.size[1], p.size.y, 1e-6);
            assert_near(tephra_half_to_float(sprite.color[0]), 4 * (1 - p.life), 2e-3);
            assert_near(tephra_half_to_float(sprite.color[1]), 1 - 0.8 * p.life, 5e-4);
            assert_near(tephra_half_to_float(sprite.color[2]), 0.5, 0);
            assert_near(tephra_half_to_float(sprite.color[3]), 1 - p.life, 5e-4);
        }
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

static void test_only_what_is_out_of_view_is_culled(void **state)
{
    // The frustum is |x| <= -z from 1 to 100, and a dot reaches 0.707 along each axis.
    const struct
    {
        tephra_position at;
        bool seen;
    } cases[] = {{{0, 0, -10}, true},      {{11.3, 0, -10}, true}, {{11.5, 0, -10}, false},
                 {{0, -11.5, -10}, false}, {{0, 0, -100.6}, true}, {{0, 0, -101}, false},
                 {{0, 0, -0.4}, true},     {{0, 0, -0.2}, false},  {{0, 0, 5}, false}};
    for (uint32_t i = 0; i < LENGTH(cases); i++)
    {
        tephra_effect effect =
            place_dot(*state, TEPHRA_BLEND_ALPHA, (tephra_texture){0}, cases[i].at);
        for (int convention = 0; convention < 4; convention++)
        {
            tephra_view view = tephra_view_default();
            view.clip_depth = (tephra_clip_depth)(convention % 2);
            view.reversed_z = convention / 2;
            tephra_view_look_at(&view, (tephra_position){0}, (tephra_position){0, 0, -1},
                                (float)(PI / 2), 1, 1, 100);
            assert_int_equal(tephra_world_draw_list(*state, &view)->sprite_count, cases[i].seen);
        }
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

static void test_particles_stay_in_view_when_their_emitter_leaves(void **state)
{
    tephra_effect effect =
        place_dot(*state, TEPHRA_BLEND_ALPHA, (tephra_texture){0}, (tephra_position){0, 0, -5});
    assert_ok(tephra_effect_teleport(*state, effect, &(tephra_position){0, 0, 900}, NULL));
    run_for(*state, FRAME, FRAME);
    assert_int_equal(draw(*state)->sprite_count, 1);
    tephra_bounds bounds;
    assert_true(tephra_effect_bounds(*state, effect, &bounds));
    assert_near(bounds.min.z, -5 - sqrt(0.5), 1e-4);
    assert_near(bounds.max.x, sqrt(0.5), 1e-4);
}

static void test_a_view_matrix_may_hold_the_translation(void **state)
{
    dot(*state, TEPHRA_BLEND_ALPHA, 30, -5);
    tephra_view view = view_from(0, 0, 0);
    view.view[12] = -30;
    const tephra_draw_list *list = tephra_world_draw_list(*state, &view);
    assert_near(list->eye.x, 30, 1e-5);
    assert_near(sprites_of(list, 0)->position[0], 0, 1e-5);
    assert_near(list->view_projection[12], 0, 0);

    view.view[5] = NAN;
    assert_null(tephra_world_draw_list(*state, &view));
    assert_contains(tephra_world_last_error(*state), "finite");
}

static int compare_ranks(const void *first, const void *second)
{
    const tp_ranked *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index < b->index ? -1 : 1;
}

static void test_the_sort_is_stable_for_any_count_and_spread_of_keys(void **state)
{
    (void)state;
    static tp_ranked items[5000], expected[5000], spare[5000];
    static const uint32_t counts[] = {47, 48, 4095, 5000};
    uint64_t random = 1;
    for (int bits = 0; bits <= 32; bits++)
        for (const uint32_t *count = counts; count < counts + LENGTH(counts); count++)
        {
            uint32_t least = (uint32_t)(next_random(&random) * (0x1p32 - ldexp(1, bits)));
            for (uint32_t i = 0; i < *count; i++)
                items[i] = expected[i] =
                    (tp_ranked){least + (uint32_t)ldexp(next_random(&random), bits), i};
            tp_sort(items, spare, *count);
            qsort(expected, *count, sizeof *expected, compare_ranks);
            assert_memory_equal(items, expected, *count * sizeof *items);
        }
}

static void test_alpha_sprites_of_one_material_sort_together(void **state)
{
    recipe r;
    recipe_init(&r, "smoke");
    recipe_burst(&r, 1000);
    recipe_add(&r, "sphere", UNSET);
    recipe_set(&r, "center", tephra_vector(0, 0, -1.5));
    recipe_set(&r, "radius", tephra_number(3));
    recipe_play(&r, *state, NULL);
    recipe_play(&r, *state, NULL);
    run_for(*state, FRAME, FRAME);
    const tephra_draw_list *list = draw(*state);
    assert_int_equal(list->item_count, 1);
    assert_int_equal(list->items[0].count, 2000);
    for (uint32_t i = 1; i < 2000; i++)
        assert_true(sprites_of(list, 0)[i - 1].position[2] <= sprites_of(list, 0)[i].position[2]);
}

static void test_sprites_at_one_depth_keep_their_birth_order(void **state)
{
    recipe r;
    recipe_init(&r, "flat");
    r.emitter.rate = tephra_number(600);
    recipe_add(&r, "lifetime", between(0.1, 1));
    recipe_add(&r, "velocity", tephra_vector(1, 0, 0)); // so x is the age
    tephra_play_desc play = tephra_play_desc_default();
    play.position.z = -5;
    recipe_play(&r, *state, &play);
    run_for(*state, 2, FRAME);
    const tephra_draw_list *list = draw(*state);
    assert_true(list->sprite_count > 250);
    for (uint32_t i = 1; i < list->sprite_count; i++)
        assert_true(sprites_of(list, 0)[i - 1].position[0] > sprites_of(list, 0)[i].position[0]);
}

static void test_additive_effects_batch_by_material(void **state)
{
    tephra_texture textures[4];
    for (int i = 0; i < 4; i++)
        textures[i] = tephra_texture_create(*state, 1, 1, (const uint8_t[]){255, 255, 255, 255});
    for (int i = 0; i < 400; i++)
        place_dot(*state, TEPHRA_BLEND_ADDITIVE, textures[i % 4],
                  (tephra_position){0, 0, -2 - i * 0.1});
    const tephra_draw_list *list = draw(*state);
    assert_int_equal(list->item_count, 4);
    for (uint32_t i = 0; i < 4; i++)
        assert_int_equal(list->items[i].count, 100);
}

static void test_batching_never_reorders_blends_that_overlap(void **state)
{
    dot(*state, TEPHRA_BLEND_ALPHA, 0, -10);
    dot(*state, TEPHRA_BLEND_ALPHA, 0, -30);
    dot(*state, TEPHRA_BLEND_ADDITIVE, 0, -20);
    dot(*state, TEPHRA_BLEND_OPAQUE, 0, -5);
    dot(*state, TEPHRA_BLEND_ADDITIVE, 6, -8); // clear of the near alpha dot, so it may pass it
    const tephra_draw_list *list = draw(*state);
    const struct
    {
        tephra_blend blend;
        uint32_t count;
        float z;
    } expected[] = {{TEPHRA_BLEND_OPAQUE, 1, -5},
                    {TEPHRA_BLEND_ALPHA, 1, -30},
                    {TEPHRA_BLEND_ADDITIVE, 2, -20},
                    {TEPHRA_BLEND_ALPHA, 1, -10}};
    assert_int_equal(list->item_count, LENGTH(expected));
    for (uint32_t i = 0; i < LENGTH(expected); i++)
    {
        assert_int_equal(list->items[i].material->blend, expected[i].blend);
        assert_int_equal(list->items[i].count, expected[i].count);
        assert_near(sprites_of(list, i)->position[2], expected[i].z, 1e-5);
    }
}

// Particle n has column n % 33 spoiled, with NaN, then infinity, then minus infinity.
static const char *spoil(void *user, const tephra_batch *batch)
{
    (void)user;
    const float values[] = {NAN, INFINITY, -INFINITY};
    for (uint32_t i = 0; i < batch->count; i++)
    {
        tephra_block *lanes = batch_lanes(batch, i);
        float *column = column_of(lanes, *lanes->id % TEPHRA_BASE_COLUMNS);
        if (column != (float *)lanes->id)
            *column = values[*lanes->id / TEPHRA_BASE_COLUMNS % 3];
    }
    return NULL;
}

static void test_nothing_that_is_not_finite_reaches_the_list(void **state)
{
    recipe r;
    recipe_init(&r, "bad");
    r.emitter.rate = tephra_number(6000);
    r.emitter.source = "bad.lua:3";
    recipe_add(&r, "sphere", UNSET);
    recipe_set(&r, "center", tephra_vector(0, 0, -5));
    recipe_add_custom(&r, "spoil", NULL, NULL)->update = spoil;
    recipe_play(&r, *state, NULL);
    run_for(*state, 0.1, FRAME);

    const tephra_draw_list *list = draw(*state);
    assert_true(list->sprite_count > 200);
    for (uint32_t i = 0; i < list->sprite_count; i++)
    {
        tephra_sprite s = sprites_of(list, 0)[i];
        assert_true(isfinite(s.position[0] + s.position[1] + s.position[2] + s.rotation +
                             s.size[0] + s.size[1]));
        for (int c = 0; c < 4; c++)
            assert_in_range(s.color[c], 0, c == 3 ? 0x3C00 : 0x7BFF);
    }
    tephra_bounds bounds;
    assert_true(tephra_world_bounds(*state, &bounds));
    assert_near(bounds.min.z, -6.7, 0.3);
    assert_contains(tephra_world_poll_log(*state, TEPHRA_LOG_WARNING), "bad.lua:3: emitter");
    assert_null(tephra_world_poll_log(*state, TEPHRA_LOG_WARNING));
}

static void test_half_floats_round_to_the_nearest(void **state)
{
    (void)state;
    assert_near(tephra_half_to_float(0x3C00), 1, 0);
    assert_near(tephra_half_to_float(0xC100), -2.5, 0);
    assert_near(tephra_half_to_float(0x0001), 0x1p-24, 0);
    for (uint16_t half = 0; half < 0x7BFF; half++)
    {
        float low = tephra_half_to_float(half), gap = tephra_half_to_float(half + 1) - low;
        assert_int_equal(tp_half(low + 0.49F * gap), half);
        assert_int_equal(tp_half(low + 0.5F * gap), half + half % 2);
        assert_int_equal(tp_half(low + 0.51F * gap), half + 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_sprites_are_the_particles_seen_from_the_eye),
        WORLD_TEST(test_only_what_is_out_of_view_is_culled),
        WORLD_TEST(test_particles_stay_in_view_when_their_emitter_leaves),
        WORLD_TEST(test_a_view_matrix_may_hold_the_translation),
        cmocka_unit_test(test_the_sort_is_stable_for_any_count_and_spread_of_keys),
        WORLD_TEST(test_alpha_sprites_of_one_material_sort_together),
        WORLD_TEST(test_sprites_at_one_depth_keep_their_birth_order),
        WORLD_TEST(test_additive_effects_batch_by_material),
        WORLD_TEST(test_batching_never_reorders_blends_that_overlap),
        WORLD_TEST(test_nothing_that_is_not_finite_reaches_the_list),
        cmocka_unit_test(test_half_floats_round_to_the_nearest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
