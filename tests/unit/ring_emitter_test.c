// Ring emitters without a GPU, against the formulas of the settings files that they come from.
#include "unit/stage.h"

#include "world/internal.h"

static void ring_recipe(recipe *r, tephra_ring_desc *ring, double rate, double lifetime)
{
    recipe_init(r, "ring");
    *ring = tephra_ring_desc_default();
    ring->lifetime = tephra_number(lifetime);
    r->emitter.ring = ring;
    r->emitter.rate = tephra_number(rate);
    r->emitter.blend = TEPHRA_BLEND_ADDITIVE;
}

static const tephra_draw_list *draw_from(tephra_world *world, tephra_position eye)
{
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, eye, (tephra_position){eye.x, eye.y, eye.z - 1}, 2, 1, 0.1F, 1e6F);
    return tephra_world_draw_list(world, &view);
}

static void test_both_motions_follow_their_formulas(void **state)
{
    const double lifetime = 2, end = -0.5, tick = 1.0 / TEPHRA_RING_TICKS;
    for (tephra_ring_motion motion = TEPHRA_MOTION_XNA; motion <= TEPHRA_MOTION_COURSE; motion++)
    {
        recipe r;
        tephra_ring_desc ring;
        ring_recipe(&r, &ring, 50, lifetime);
        ring.motion = motion;
        ring.end_velocity = tephra_number(end);
        ring.gravity = tephra_vector(0, -3, 0);
        ring.start_size = between(1, 2);
        ring.end_size = between(10, 20);
        ring.spin = tephra_number(0.5);
        ring.color = tephra_rgba(1, 0.5, 0.25, 0.8);
        ring.color_amount = motion == TEPHRA_MOTION_COURSE ? tephra_number(3) : UNSET;
        recipe_add(&r, "velocity", tephra_vector(4, 0, 0));
        tephra_effect effect = recipe_play(&r, *state, NULL);
        run_for(*state, 3.01, 0.01);
        assert_int_equal(count_of(*state, effect), 100);
        for (uint32_t i = 0; i < 100; i++)
        {
            tephra_particle p = particle_at(*state, effect, i);
            double age = 3.01 - (p.id + 1) / 50.0, n = age / lifetime;
            bool xna = motion == TEPHRA_MOTION_XNA;
            assert_near(p.life, n, tick);
            assert_near(p.position.x,
                        4 * lifetime * (xna ? n + (end - 1) * n * n / 2 : n * (1 + end) / 2), 1e-4);
            assert_near(p.position.y, -3 * age * age / 2, 1e-4);
            assert_near(p.velocity.x, 4 * (xna ? 1 + (end - 1) * n : (1 + end) / 2), 1e-4);
            assert_near(p.size.x, p.base_size.x * (1 + 9 * n), 1e-3);
            assert_near(p.rotation, 0.5 * age, 1e-4);
            assert_near(p.color.g, xna ? 0.5 : 0.5 * n * 3, 1e-4);
            assert_near(p.color.a, xna ? 0.8 * 6.7 * n * (1 - n) * (1 - n) : 0.8 * n * 3, 1e-4);
        }
    }
}

static void test_particles_that_age_fast_are_not_counted_and_all_stay_in_bounds(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 2000, 1);
    ring.lifetime_randomness = tephra_number(1);
    ring.end_velocity = tephra_number(-3);
    ring.gravity = tephra_vector(1, -3, 0);
    ring.start_size = tephra_number(0);
    r.emitter.max = 2100;
    recipe_add(&r, "sphere", UNSET);
    recipe_add(&r, "spray", UNSET);
    recipe_set(&r, "along", between(2, 5));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    for (int frame = 1; frame <= 40; frame++)
    {
        assert_ok(
            tephra_effect_move(*state, effect, &(tephra_position){0, 0, 100.0 * frame}, NULL));
        assert_ok(tephra_world_step(*state, 0.1));
        tephra_bounds b;
        assert_true(tephra_effect_bounds(*state, effect, &b));
        assert_true(b.max.z - b.min.z < 2300);
        uint32_t count = count_of(*state, effect);
        for (uint32_t i = 0; i < count; i++)
        {
            tephra_particle p = particle_at(*state, effect, i);
            assert_true(p.life < 1);
            assert_near(hypotf(p.base_velocity.x, p.base_velocity.z), 1, 1e-5);
            assert_near(p.base_velocity.y, 3.5, 1.50001);
            assert_near(p.position.x, (b.min.x + b.max.x) / 2, (b.max.x - b.min.x) / 2);
            assert_near(p.position.y, (b.min.y + b.max.y) / 2, (b.max.y - b.min.y) / 2);
            assert_near(p.position.z, (b.min.z + b.max.z) / 2, (b.max.z - b.min.z) / 2 + 1e-3);
        }
        assert_null(tephra_effect_particle(*state, effect, NULL, count));
    }
    assert_near(count_of(*state, effect), 2000 * log(2), 50); // the mean of 1 / (1 + r)
}

static void test_a_full_ring_drops_and_its_slots_come_back(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 0, 0.5);
    r.emitter.max = 100;
    tephra_effect effect = recipe_play(&r, *state, NULL);
    tephra_emit_desc emit = tephra_emit_desc_default();
    emit.count = 70;
    for (uint64_t round = 1; round <= 50; round++)
    {
        assert_ok(tephra_effect_emit(*state, effect, NULL, &emit));
        assert_ok(tephra_effect_emit(*state, effect, NULL, &emit));
        run_for(*state, 29 * FRAME, FRAME);
        assert_int_equal(count_of(*state, effect), 100);
        assert_int_equal(tephra_world_stats(*state)->dropped, 40 * round);
        run_for(*state, FRAME, FRAME);
        assert_int_equal(count_of(*state, effect), 0);
    }
}

static void test_a_total_counts_births_of_every_kind_until_a_restart(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 100, 0.5);
    recipe_burst(&r, 50);
    ring.total = 119;
    tephra_play_desc play = tephra_play_desc_default();
    play.keep = true;
    tephra_effect effect = recipe_play(&r, *state, &play);
    for (uint64_t round = 1; round <= 2; round++)
    {
        assert_ok(tephra_effect_emit(*state, effect, NULL, NULL));
        run_for(*state, 10, round == 1 ? FRAME : 10);
        assert_ok(tephra_effect_emit(*state, effect, NULL, NULL));
        assert_int_equal(tephra_world_stats(*state)->spawned, 119 * round);
        assert_false(tephra_effect_alive(*state, effect));
        assert_ok(tephra_effect_restart(*state, effect));
    }
}

static void test_bounds_reach_only_as_far_as_the_oldest_has_come(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 0, 10);
    recipe_burst(&r, 1);
    ring.start_size = tephra_number(0);
    recipe_add(&r, "velocity", tephra_vector(0, 0, -1));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 0.5, FRAME);
    tephra_bounds bounds;
    assert_true(tephra_effect_bounds(*state, effect, &bounds));
    assert_near(bounds.min.z, -0.5, 1e-4);
}

static void test_min_interval_limits_emit(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 0, 10);
    ring.min_interval = 0.05;
    tephra_effect effect = recipe_play(&r, *state, NULL);
    for (int frame = 0; frame < 60; frame++)
    {
        assert_ok(tephra_effect_emit(*state, effect, NULL, NULL));
        assert_ok(tephra_effect_emit(*state, effect, NULL, NULL));
        run_for(*state, FRAME, FRAME);
    }
    assert_int_equal(count_of(*state, effect), 20);
}

static void test_time_and_place_stay_exact_for_a_week_on_the_move(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 0.125, 100);
    recipe_add(&r, "velocity", tephra_vector(0, 0.2, 0));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    const double dt = 0.25, week = 7 * 86400, speed = 10;
    for (long step = 1; step <= lround(week / dt); step++)
    {
        tephra_effect_move(*state, effect, &(tephra_position){speed * dt * (double)step, 0, 0},
                           NULL);
        tephra_world_step(*state, dt);
    }
    assert_ok(tephra_world_shift_origin(*state, (tephra_position){1e6, 0, 0}));
    assert_int_equal(count_of(*state, effect), 13);
    for (uint32_t i = 0; i < 13; i++)
    {
        tephra_particle p = particle_at(*state, effect, i);
        double born = (p.id + 1) * 8.0;
        assert_near(p.position.x, speed * born - 1e6, 1e-4);
        assert_near(p.position.y, 0.2 * (week - born), 1e-5);
    }

    // What a renderer is given leads to the same place.
    tephra_position eye = {speed * week - 1e6, 0, 50};
    const tephra_ring *drawn = draw_from(*state, eye)->items[0].ring;
    const tephra_ring_particle *oldest = &drawn->particles[drawn->expired % drawn->capacity];
    float x = (float)(int16_t)(oldest->cell[0] - drawn->origin_cell[0]) * TEPHRA_RING_CELL +
              oldest->position[0];
    assert_near(x + drawn->offset[0], -speed * 96, 1e-3);
    assert_int_equal(drawn->now - oldest->birth, 96 * TEPHRA_RING_TICKS);
}

static void test_a_long_step_ends_steady(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 1000, 1.5);
    tephra_effect effect = recipe_play(&r, *state, NULL);
    const double steps[] = {600, 16384, 1e7}; // the second is one whole turn of the ticks
    for (uint32_t i = 0; i < LENGTH(steps); i++)
    {
        assert_ok(tephra_world_step(*state, steps[i]));
        assert_in_range(count_of(*state, effect), 1499, 1501);
        assert_int_equal(tephra_world_stats(*state)->dropped, 0);
    }
}

static void test_a_reload_keeps_the_ring_and_changes_only_what_the_shader_applies(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 100, 1);
    r.emitter.max = 130;
    recipe_add(&r, "velocity", tephra_vector(1, 0, 0));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 2, 0.01);
    tephra_ring before = *draw_from(*state, (tephra_position){0, 0, 9})->items[0].ring;

    r.emitter.max = 70;
    r.settings[0][0].value = tephra_vector(0, 0, 1);
    ring.gravity = tephra_vector(0, -2, 0);
    assert_ok(tephra_world_define_effect(*state, &r.effect));
    const tephra_ring *after = draw_from(*state, (tephra_position){0, 0, 9})->items[0].ring;
    assert_int_equal(after->id, before.id);
    assert_int_equal(after->written, before.written);
    assert_int_equal(count_of(*state, effect), 70);
    for (uint32_t i = 0; i < 70; i++)
    {
        double age = (69 - i) / 100.0;
        assert_near(particle_at(*state, effect, i).position.x, age, 1e-5);
        assert_near(particle_at(*state, effect, i).position.y, -age * age, 1e-5);
    }
    assert_true(tp_world_has_ring(*state, before.id));
    assert_ok(tephra_effect_kill(*state, effect));
    tephra_world_play(*state, "ring", NULL);
    assert_false(tp_world_has_ring(*state, before.id));
}

static void test_rings_mix_with_other_emitters_and_finish(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    ring_recipe(&r, &ring, 0, 0.5);
    recipe_burst(&r, 10);
    tephra_module_desc lifetime = tephra_module_desc_default();
    lifetime.name = "lifetime";
    lifetime.settings = &(tephra_setting){"value", tephra_number(0.3)};
    lifetime.setting_count = 1;
    tephra_emitter_desc plain = r.emitter;
    plain.ring = NULL;
    plain.modules = &lifetime;
    plain.module_count = 1;
    r.effect.emitters = (tephra_emitter_desc[]){plain, r.emitter, plain};
    r.effect.emitter_count = 3;
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 0.2, FRAME);
    const tephra_draw_list *list = draw_from(*state, (tephra_position){0, 0, 9});
    assert_int_equal(list->item_count, 2);
    assert_int_equal(list->sprite_count, 20);
    assert_int_equal(list->items[1].kind, TEPHRA_DRAW_RING);
    assert_int_equal(list->items[1].count, 10);
    run_for(*state, 0.4, FRAME);
    assert_false(tephra_effect_alive(*state, effect));
}

static void test_what_a_ring_cannot_do_is_refused(void **state)
{
    recipe r;
    tephra_ring_desc ring;
    const double lifetimes[] = {0, TEPHRA_MAX_RING_LIFETIME + 1};
    for (uint32_t i = 0; i < LENGTH(lifetimes); i++)
    {
        ring_recipe(&r, &ring, 1, lifetimes[i]);
        assert_int_equal(tephra_world_define_effect(*state, &r.effect), TEPHRA_ERROR_INVALID);
        assert_contains(tephra_world_last_error(*state), "above 0 and at most 3600");
    }
    ring.lifetime = between(1, 2);
    assert_int_equal(tephra_world_define_effect(*state, &r.effect), TEPHRA_ERROR_INVALID);
    assert_contains(tephra_world_last_error(*state), "lifetime_randomness");
    recipe_add(&r, "drag", UNSET);
    assert_int_equal(tephra_world_define_effect(*state, &r.effect), TEPHRA_ERROR_INVALID);
    assert_contains(tephra_world_last_error(*state), "cannot have module \"drag\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_both_motions_follow_their_formulas),
        WORLD_TEST(test_particles_that_age_fast_are_not_counted_and_all_stay_in_bounds),
        WORLD_TEST(test_a_full_ring_drops_and_its_slots_come_back),
        WORLD_TEST(test_a_total_counts_births_of_every_kind_until_a_restart),
        WORLD_TEST(test_bounds_reach_only_as_far_as_the_oldest_has_come),
        WORLD_TEST(test_min_interval_limits_emit),
        WORLD_TEST(test_time_and_place_stay_exact_for_a_week_on_the_move),
        WORLD_TEST(test_a_long_step_ends_steady),
        WORLD_TEST(test_a_reload_keeps_the_ring_and_changes_only_what_the_shader_applies),
        WORLD_TEST(test_rings_mix_with_other_emitters_and_finish),
        WORLD_TEST(test_what_a_ring_cannot_do_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
