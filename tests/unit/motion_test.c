// Particles against closed forms. A step of dt is semi-implicit Euler: forces first, then the move.
#include "unit/stage.h"

static const char *do_nothing(void *user, const tephra_batch *batch)
{
    (void)user;
    (void)batch;
    return NULL;
}

// An emitter stores more current values as its stack needs them. The maths must not change.
enum
{
    STORAGES = 3,
};

static void one_particle(recipe *r, int storage)
{
    recipe_init(r, "one");
    recipe_burst(r, 1);
    if (storage == 1)
        recipe_add(r, "speed_over_life", tephra_number(1));
    if (storage == 2)
        recipe_add_custom(r, "idle", NULL, NULL)->update = do_nothing;
}

static void test_gravity_gives_a_parabola(void **state)
{
    for (int storage = 0; storage < STORAGES; storage++)
    {
        recipe r;
        one_particle(&r, storage);
        recipe_add(&r, "velocity", tephra_vector(2, 5, -1));
        recipe_add(&r, "gravity", tephra_vector(0, -10, 0));
        tephra_effect effect = recipe_play(&r, *state, NULL);
        run_for(*state, 2, FRAME);
        tephra_particle p = particle_at(*state, effect, 0);
        assert_near(p.position.x, 4, 1e-4);
        assert_near(p.position.y, 5 * 2 - 10 * 2 * (2 + FRAME) / 2, 1e-4);
        assert_near(p.position.z, -2, 1e-4);
        assert_near(p.velocity.y, -15, 1e-4);
        assert_near(p.base_velocity.y, -15, 1e-4);
        assert_near(p.position.y - p.old_position.y, -15 * FRAME, 1e-5);
    }
}

static void test_drag_decays_geometrically(void **state)
{
    for (int storage = 0; storage < STORAGES; storage++)
    {
        recipe r;
        one_particle(&r, storage);
        recipe_add(&r, "velocity", tephra_vector(8, 0, 0));
        recipe_add(&r, "drag", tephra_number(1.5));
        tephra_effect effect = recipe_play(&r, *state, NULL);
        run_for(*state, 1, FRAME);
        double left = pow(1 + 1.5 * FRAME, -60);
        assert_near(particle_at(*state, effect, 0).velocity.x, 8 * left, 1e-4);
        assert_near(particle_at(*state, effect, 0).position.x, 8 * (1 - left) / 1.5, 1e-4);
    }
}

static void test_each_particle_keeps_the_force_that_it_drew(void **state)
{
    recipe r;
    recipe_init(&r, "spread");
    recipe_burst(&r, 200);
    recipe_add(&r, "gravity", tephra_range(tephra_vector(1, -8, 0), tephra_vector(3, -2, 0)));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 1, FRAME);
    for (uint32_t i = 0; i < 200; i++)
    {
        tephra_particle p = particle_at(*state, effect, i);
        assert_near(p.velocity.x, 2, 1.0001);
        assert_near(p.velocity.x, *column_of(p.columns, TEPHRA_BASE_COLUMNS), 1e-4);
        assert_near(p.velocity.y, *column_of(p.columns, TEPHRA_BASE_COLUMNS + 1), 1e-4);
    }
}

static void test_over_life_modules_stack_and_never_compound(void **state)
{
    static const tephra_key grow[] = {{0, {1, 1, 1}}, {1, {3, 5, 1}}};
    static const tephra_key fade[] = {{0, {1, 1, 1, 0}}, {0.25, {1, 0, 1, 1}}, {1, {0, 0, 1, 0}}};
    for (int storage = 0; storage < STORAGES; storage++)
    {
        recipe r;
        one_particle(&r, storage);
        recipe_add(&r, "lifetime", tephra_number(2));
        recipe_add(&r, "size", tephra_number(0.5));
        recipe_add(&r, "color", tephra_rgba(0.6, 1, 0.2, 1));
        recipe_add(&r, "size_over_life", tephra_curve(grow, LENGTH(grow)));
        recipe_add(&r, "size_over_life", tephra_number(10));
        recipe_add(&r, "color_over_life", tephra_curve(fade, LENGTH(fade)));
        tephra_effect effect = recipe_play(&r, *state, NULL);
        run_for(*state, 1, FRAME);
        tephra_particle p = particle_at(*state, effect, 0);
        assert_near(p.life, 0.5, 1e-5);
        assert_near(p.size.x, 0.5 * 2 * 10, 1e-3);
        assert_near(p.size.y, 0.5 * 3 * 10, 1e-3);
        assert_near(p.base_size.y, 0.5, 0);
        assert_near(p.color.r, 0.6 * 2 / 3, 1e-4);
        assert_near(p.color.g, 0, 1e-6);
        assert_near(p.color.a, 2.0 / 3, 1e-4);
        assert_near(p.base_color.a, 1, 0);
    }
}

static void test_speed_over_life_scales_the_move_but_not_the_base(void **state)
{
    static const tephra_key slow[] = {{0, {1}}, {1, {0}}};
    recipe r;
    one_particle(&r, 0);
    recipe_add(&r, "lifetime", tephra_number(2));
    recipe_add(&r, "velocity", tephra_vector(4, 0, 0));
    recipe_add(&r, "speed_over_life", tephra_curve(slow, LENGTH(slow)));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 1, FRAME);
    tephra_particle p = particle_at(*state, effect, 0);
    assert_near(p.velocity.x, 2, 1e-4);
    assert_near(p.base_velocity.x, 4, 0);
    assert_near(p.position.x, 4 * (1 - (1 + FRAME) / 4), 1e-4);
}

static void test_a_curve_may_jump(void **state)
{
    static const tephra_key blink[] = {{0.2, {1, 1}}, {0.5, {1, 1}}, {0.5, {7, 7}}, {0.8, {7, 7}}};
    recipe r;
    one_particle(&r, 0);
    recipe_add(&r, "lifetime", tephra_number(1));
    recipe_add(&r, "size_over_life", tephra_curve(blink, LENGTH(blink)));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    for (int eighth = 1; eighth < 8; eighth++)
    {
        assert_ok(tephra_world_step(*state, 0.125));
        assert_near(particle_at(*state, effect, 0).size.x, eighth < 4 ? 1 : 7, 0);
    }
}

static void test_a_particle_dies_in_the_step_that_ends_its_life(void **state)
{
    for (int frames = 7; frames < 200; frames += 13)
    {
        recipe r;
        one_particle(&r, 0);
        recipe_add(&r, "lifetime", tephra_number(frames * FRAME));
        tephra_effect effect = recipe_play(&r, *state, NULL);
        run_for(*state, (frames - 1) * FRAME, FRAME);
        assert_int_equal(count_of(*state, effect), 1);
        run_for(*state, FRAME, FRAME);
        assert_int_equal(count_of(*state, effect), 0);
    }
}

static void test_a_long_life_does_not_drift(void **state)
{
    recipe r;
    one_particle(&r, 0);
    recipe_add(&r, "lifetime", tephra_number(3600));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 3599, 1.0 / 240);
    assert_near(particle_at(*state, effect, 0).life * 3600, 3599, 0.1);
}

static void test_spin_is_as_smooth_after_a_week(void **state)
{
    recipe r;
    one_particle(&r, 0);
    recipe_add(&r, "rotation", tephra_number(1));
    recipe_add(&r, "spin", tephra_number(0.5));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 10, FRAME);
    assert_near(particle_at(*state, effect, 0).rotation, 6, 1e-3);
    assert_ok(tephra_world_step(*state, 7 * 86400));
    for (int frame = 0; frame < 10; frame++)
    {
        float before = particle_at(*state, effect, 0).rotation;
        run_for(*state, FRAME, FRAME);
        assert_near(remainder(particle_at(*state, effect, 0).rotation - before, 2 * PI),
                    0.5 * FRAME, 3e-5);
    }
}

static void test_slow_motion_survives_far_from_the_origin(void **state)
{
    recipe r;
    recipe_init(&r, "drift");
    recipe_add(&r, "velocity", tephra_vector(0.2, 0, 0));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    assert_ok(tephra_effect_emit(*state, effect, NULL, NULL));
    run_for(*state, FRAME, FRAME);

    // The emitter is not empty, so it must move its anchor to the new birth.
    assert_ok(tephra_effect_teleport(*state, effect, &(tephra_position){1e5, 0, -1e5}, NULL));
    assert_ok(tephra_effect_emit(*state, effect, NULL, NULL));
    run_for(*state, 1, FRAME);
    assert_near(particle_with_id(*state, effect, 1).position.x, 1e5 + 0.2, 1e-5);
    assert_near(particle_with_id(*state, effect, 0).position.z, 0, 1e-2);
}

static void test_rotation_and_scale_act_alike_in_both_spaces(void **state)
{
    for (tephra_space space = TEPHRA_SPACE_WORLD; space <= TEPHRA_SPACE_LOCAL; space++)
    {
        recipe r;
        one_particle(&r, 0);
        r.emitter.space = space;
        recipe_add(&r, "box", UNSET);
        recipe_set(&r, "size", tephra_number(0));
        recipe_set(&r, "center", tephra_vector(0, 1, 0));
        recipe_add(&r, "velocity", tephra_vector(3, 0, 0));
        recipe_add(&r, "gravity", tephra_vector(0, -1, 0));
        tephra_play_desc play = tephra_play_desc_default();
        play.position = (tephra_position){10, 20, 30};
        play.rotation = (tephra_quat){0, 0, 1, 1}; // a quarter turn: x to y, and y to -x
        play.scale = 2;
        tephra_effect effect = recipe_play(&r, *state, &play);
        run_for(*state, 1, FRAME);
        tephra_particle p = particle_at(*state, effect, 0);
        assert_near(p.position.x, 10 - 2, 1e-4);
        assert_near(p.position.y, 20 + 2 * (3 - (1 + FRAME) / 2), 1e-4);
        assert_near(p.velocity.y, 2 * (3 - 1), 1e-4);
        assert_near(p.size.x, 2, 0);

        assert_ok(tephra_effect_teleport(*state, effect, &(tephra_position){10, 20, 35}, NULL));
        assert_near(particle_at(*state, effect, 0).position.z,
                    space == TEPHRA_SPACE_LOCAL ? 35 : 30, 1e-4);
    }
}

static const char *freeze_odd(void *user, const tephra_batch *batch)
{
    (void)user;
    for (uint32_t i = 0; i < batch->count; i++)
        *batch_lanes(batch, i)->frozen = *batch_lanes(batch, i)->id % 2;
    return NULL;
}

static void test_a_frozen_particle_only_ages(void **state)
{
    recipe r;
    recipe_init(&r, "ice");
    recipe_burst(&r, 100);
    recipe_add(&r, "lifetime", tephra_number(4));
    recipe_add(&r, "velocity", tephra_vector(1, 0, 0));
    recipe_add(&r, "spin", tephra_number(1));
    recipe_add_custom(&r, "freeze", NULL, NULL)->spawn = freeze_odd;
    recipe_add(&r, "gravity", tephra_vector(0, -1, 0));
    recipe_add(&r, "size_over_life", tephra_number(3));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 1, FRAME);
    for (uint32_t i = 0; i < 100; i++)
    {
        tephra_particle p = particle_at(*state, effect, i);
        double moving = p.id % 2 == 0;
        assert_int_equal(p.frozen, p.id % 2);
        assert_near(p.position.x, moving, 1e-5);
        assert_near(p.rotation, moving, 1e-5);
        assert_near(p.base_velocity.y, -moving, 1e-5);
        assert_near(p.size.x, 1 + 2 * moving, 0);
        assert_near(p.life, 0.25, 1e-5);
    }
}

static const char *push_for_one_step(void *user, const tephra_batch *batch)
{
    for (uint32_t i = 0; i < batch->count; i++)
        *batch_lanes(batch, i)->velocity[0] += *(float *)user;
    return NULL;
}

static void test_custom_and_built_in_modules_run_as_listed(void **state)
{
    float one = 1, ten = 10;
    recipe r;
    recipe_init(&r, "order");
    recipe_burst(&r, 1500);
    recipe_add(&r, "velocity", tephra_vector(1, 0, 0));
    recipe_add(&r, "speed_over_life", tephra_number(2));
    recipe_add_custom(&r, "push", NULL, &one)->update = push_for_one_step;
    recipe_add(&r, "speed_over_life", tephra_number(3));
    recipe_add_custom(&r, "push", NULL, &ten)->update = push_for_one_step;
    recipe_add(&r, "speed_over_life", tephra_number(5));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    for (int frame = 1; frame <= 3; frame++)
    {
        run_for(*state, FRAME, FRAME);
        for (uint32_t i = 0; i < 1500; i += 107)
            assert_near(particle_at(*state, effect, i).position.x,
                        ((1 * 2 + 1) * 3 + 10) * 5 * frame * FRAME, 1e-5);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_gravity_gives_a_parabola),
        WORLD_TEST(test_drag_decays_geometrically),
        WORLD_TEST(test_each_particle_keeps_the_force_that_it_drew),
        WORLD_TEST(test_over_life_modules_stack_and_never_compound),
        WORLD_TEST(test_speed_over_life_scales_the_move_but_not_the_base),
        WORLD_TEST(test_a_curve_may_jump),
        WORLD_TEST(test_a_particle_dies_in_the_step_that_ends_its_life),
        WORLD_TEST(test_a_long_life_does_not_drift),
        WORLD_TEST(test_spin_is_as_smooth_after_a_week),
        WORLD_TEST(test_slow_motion_survives_far_from_the_origin),
        WORLD_TEST(test_rotation_and_scale_act_alike_in_both_spaces),
        WORLD_TEST(test_a_frozen_particle_only_ages),
        WORLD_TEST(test_custom_and_built_in_modules_run_as_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
