// How many particles are born, when and where.
#include "unit/stage.h"

static uint64_t spawned(tephra_world *world)
{
    return tephra_world_stats(world)->spawned;
}

static void run_unevenly(tephra_world *world, double seconds, double longest, uint64_t seed)
{
    while (seconds > 0)
    {
        double dt = fmin(seconds, longest * next_random(&seed));
        assert_ok(tephra_world_step(world, dt));
        seconds -= dt;
    }
}

static void test_the_total_does_not_depend_on_the_slicing(void **state)
{
    // A cycle holds 40 * 0.35 / 2 + 100 * 0.35 = 42 from the rate, and 8 from bursts.
    static const tephra_key rate[] = {{0, {0}}, {0.5, {40}}, {0.5, {100}}, {1, {100}}};
    const tephra_burst bursts[] = {
        {0.7, tephra_number(3)}, {0, tephra_number(1)}, {0.3, tephra_number(4)}};
    const double longest[] = {0.002, FRAME, 0.24, 3, 1000};
    for (uint32_t i = 0; i < LENGTH(longest); i++)
    {
        recipe r;
        recipe_init(&r, "pulse");
        r.emitter.rate = tephra_curve(rate, LENGTH(rate));
        r.emitter.bursts = bursts;
        r.emitter.burst_count = LENGTH(bursts);
        r.emitter.duration = 0.7;
        r.emitter.loop = true;
        recipe_add(&r, "lifetime", tephra_number(0.5));
        uint64_t before = spawned(*state);
        tephra_effect effect = recipe_play(&r, *state, NULL);
        run_unevenly(*state, 20 * 0.7, longest[i], i);
        assert_int_equal(spawned(*state) - before, 20 * 50);
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

static void test_a_rising_rate_gives_births_their_exact_times(void **state)
{
    // By time t, 100 t^2 have flowed. A particle at 1 m/s has moved by its age.
    static const tephra_key rate[] = {{0, {0}}, {1, {200}}};
    recipe r;
    recipe_init(&r, "ramp");
    r.emitter.rate = tephra_curve(rate, LENGTH(rate));
    r.emitter.duration = 1;
    recipe_add(&r, "velocity", tephra_vector(1, 0, 0));
    recipe_add(&r, "rotation", tephra_curve(rate, LENGTH(rate)));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 1.2, 0.2);
    assert_int_equal(count_of(*state, effect), 100);
    for (uint32_t id = 0; id < 100; id++)
    {
        double born = sqrt((id + 1) / 100.0);
        assert_near(particle_with_id(*state, effect, id).position.x, 1.2 - born, 1e-5);
        assert_near(particle_with_id(*state, effect, id).rotation, 200 * born, 1e-3);
    }
}

static void test_a_turning_emitter_leaves_an_even_arc_at_any_frame_rate(void **state)
{
    const double steps[] = {0.001, FRAME, 0.25, 1};
    for (uint32_t i = 0; i < LENGTH(steps); i++)
    {
        recipe r;
        recipe_init(&r, "arc");
        r.emitter.rate = tephra_number(150);
        recipe_add(&r, "disc", UNSET);
        recipe_set(&r, "radius", tephra_number(0));
        recipe_set(&r, "center", tephra_vector(2, 0, 0));
        tephra_effect effect = recipe_play(&r, *state, NULL);
        for (long step = 1; step <= lround(1 / steps[i]); step++)
        {
            // Three radians about z, and 40 m along it. Every other quaternion is negated.
            double t = (double)step * steps[i], sign = step % 2 ? -1 : 1;
            tephra_quat turn = {0, 0, (float)(sign * sin(1.5 * t)), (float)(sign * cos(1.5 * t))};
            assert_ok(tephra_effect_move(*state, effect, &(tephra_position){0, 0, 40 * t}, &turn));
            assert_ok(tephra_world_step(*state, steps[i]));
        }
        assert_int_equal(count_of(*state, effect), 150);
        for (uint32_t index = 0; index < 150; index++)
        {
            tephra_particle p = particle_at(*state, effect, index);
            double t = (p.id + 1) / 150.0;
            assert_near(p.position.x, 2 * cos(3 * t), 1e-4);
            assert_near(p.position.y, 2 * sin(3 * t), 1e-4);
            assert_near(p.position.z, 40 * t, 1e-4);
        }
    }
}

static void test_distance_spawns_evenly_and_a_teleport_spawns_nothing(void **state)
{
    recipe r;
    recipe_init(&r, "trail");
    r.emitter.per_meter = tephra_number(4);
    recipe_add(&r, "inherit_velocity", tephra_number(0.5));
    recipe_add(&r, "speed_over_life", tephra_number(0));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    assert_ok(tephra_effect_move(*state, effect, &(tephra_position){3, 4, 0}, NULL));
    assert_ok(tephra_world_step(*state, 0.1));
    assert_int_equal(count_of(*state, effect), 20);
    for (uint32_t id = 0; id < 20; id++)
    {
        assert_near(particle_with_id(*state, effect, id).position.x, 0.15 * (id + 1), 1e-5);
        assert_near(particle_with_id(*state, effect, id).base_velocity.y, 20, 1e-4);
    }
    run_for(*state, 0.2, 0.1);
    assert_ok(tephra_effect_teleport(*state, effect, &(tephra_position){50, 0, 0}, NULL));
    run_for(*state, 0.2, 0.1);
    assert_int_equal(count_of(*state, effect), 20);
}

static void test_a_looping_burst_reuses_the_room_of_the_last(void **state)
{
    recipe r;
    recipe_init(&r, "beat");
    recipe_burst(&r, 100);
    r.emitter.max = 100;
    r.emitter.duration = 0.5;
    r.emitter.loop = true;
    recipe_add(&r, "lifetime", tephra_number(0.5));
    recipe_play(&r, *state, NULL);
    run_for(*state, 30, FRAME);
    assert_int_equal(spawned(*state), 6000);
    assert_int_equal(tephra_world_stats(*state)->dropped, 0);
}

static void test_a_full_emitter_drops_and_counts(void **state)
{
    recipe r;
    recipe_init(&r, "crowd");
    recipe_burst(&r, 100000);
    r.emitter.max = 70001;
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, FRAME, FRAME);
    assert_int_equal(count_of(*state, effect), 70001);
    assert_int_equal(tephra_world_stats(*state)->dropped, 29999);
    assert_int_equal(particle_at(*state, effect, 70000).id, 70000);
}

static const char *count_batches(void *user, const tephra_batch *batch)
{
    *(uint64_t *)user += batch->count;
    return NULL;
}

static void test_a_long_step_does_bounded_work_and_ends_steady(void **state)
{
    const double seconds[] = {600, 7 * 86400};
    for (uint32_t i = 0; i < LENGTH(seconds); i++)
    {
        uint64_t updates = 0;
        recipe r;
        recipe_init(&r, "rain");
        r.emitter.rate = tephra_number(100);
        recipe_add(&r, "lifetime", tephra_number(3));
        recipe_add(&r, "gravity", tephra_vector(0, -2, 0));
        recipe_add_custom(&r, "count", NULL, &updates)->update = count_batches;
        uint64_t before = spawned(*state);
        tephra_effect effect = recipe_play(&r, *state, NULL);
        assert_ok(tephra_world_step(*state, seconds[i]));
        assert_in_range(count_of(*state, effect), 299, 301);
        assert_int_equal(spawned(*state) - before, 100 * seconds[i]);
        assert_int_equal(tephra_world_stats(*state)->dropped, 0);
        assert_true(updates < (uint64_t)300 * 250);
        for (uint32_t index = 0; index < count_of(*state, effect); index++)
        {
            tephra_particle p = particle_at(*state, effect, index);
            double age = seconds[i] - (p.id + 1) / 100.0;
            assert_near(p.life * 3, age, 1e-4);
            assert_near(p.position.y, -age * age, 3.1 * FRAME);
        }
        assert_ok(tephra_effect_kill(*state, effect));
    }
}

static void test_births_that_die_within_a_step_leave_room_for_the_rest(void **state)
{
    for (int custom = 0; custom < 2; custom++)
        for (int hundredths = 1; hundredths <= 30; hundredths++)
        {
            recipe r;
            recipe_init(&r, "muzzle");
            r.emitter.rate = tephra_number(1000);
            r.emitter.max = 64;
            recipe_add(&r, "lifetime", tephra_number(0.0505));
            if (custom)
                recipe_add_custom(&r, "idle", NULL, NULL);
            tephra_effect effect = recipe_play(&r, *state, NULL);
            run_for(*state, 6 * hundredths * 0.01, hundredths * 0.01);
            assert_int_equal(count_of(*state, effect), 51);
            assert_int_equal(tephra_world_stats(*state)->dropped, 0);
            assert_ok(tephra_effect_kill(*state, effect));
        }
}

static void test_any_finite_step_returns(void **state)
{
    const double steps[] = {1e-300, 1e-12, 1e9, 1e18, 1e300};
    for (int mortal = 0; mortal < 2; mortal++)
    {
        recipe r;
        recipe_init(&r, "flicker");
        recipe_burst(&r, 1);
        r.emitter.rate = tephra_number(1000);
        r.emitter.duration = 0.001;
        r.emitter.loop = true;
        r.emitter.max = 3000;
        recipe_add(&r, "lifetime", tephra_number(mortal));
        tephra_effect effect = recipe_play(&r, *state, NULL);
        for (uint32_t i = 0; i < LENGTH(steps); i++)
        {
            assert_ok(tephra_effect_move(*state, effect, &(tephra_position){i, 0, 0}, NULL));
            assert_ok(tephra_world_step(*state, steps[i]));
        }
        assert_near(count_of(*state, effect), mortal ? 2000 : 3000, 3);
    }
}

static void test_a_level_of_detail_has_its_rate_and_modules(void **state)
{
    const char *const gravity[] = {"gravity"};
    const tephra_lod lods[] = {{100, tephra_number(0), NULL, 0},
                               {10, tephra_number(5), gravity, 1}};
    recipe r;
    recipe_init(&r, "torch");
    r.emitter.rate = tephra_number(50);
    r.emitter.lods = lods;
    r.emitter.lod_count = LENGTH(lods);
    recipe_add(&r, "gravity", tephra_range(tephra_vector(0, -1, 0), tephra_vector(0, -1, 0)));
    tephra_effect effect = recipe_play(&r, *state, NULL);

    assert_ok(tephra_world_set_camera(*state, &(tephra_camera){.position = {0, 0, 10}}));
    run_for(*state, 1, FRAME);
    assert_int_equal(count_of(*state, effect), 5);
    assert_near(particle_at(*state, effect, 0).velocity.y, 0, 0);
    assert_ok(tephra_world_set_camera(*state, &(tephra_camera){.position = {0, 0, 9.99}}));
    run_for(*state, 1, FRAME);
    assert_int_equal(count_of(*state, effect), 55);
    assert_near(particle_at(*state, effect, 0).velocity.y, -1, 1e-5);
    assert_ok(tephra_world_set_camera(*state, &(tephra_camera){.position = {0, 500, 0}}));
    run_for(*state, 1, FRAME);
    assert_int_equal(count_of(*state, effect), 55);
}

enum
{
    SAMPLES = 20000,
};

static void begin_shape(recipe *r, const char *shape)
{
    recipe_init(r, shape);
    recipe_burst(r, SAMPLES);
    r->emitter.max = SAMPLES;
    recipe_add(r, shape, UNSET);
}

static tephra_effect sample_shape(const recipe *r, tephra_world *world)
{
    tephra_effect effect = recipe_play(r, world, NULL);
    run_for(world, FRAME, FRAME);
    return effect;
}

static double length(double x, double y, double z)
{
    return sqrt(x * x + y * y + z * z);
}

// Each share below has a standard deviation of at most 0.0036.
static void test_round_shapes_are_filled_evenly(void **state)
{
    const struct
    {
        const char *shape;
        bool surface;
        double within_half; // the share that lies within half of the radius
    } cases[] = {{"sphere", false, 1.0 / 8}, {"sphere", true, 0}, {"disc", false, 1.0 / 4}};
    for (uint32_t c = 0; c < LENGTH(cases); c++)
    {
        recipe r;
        begin_shape(&r, cases[c].shape);
        recipe_set(&r, "radius", tephra_number(2));
        if (cases[c].surface)
            recipe_set(&r, "surface", tephra_number(1));
        tephra_effect effect = sample_shape(&r, *state);
        double inner = 0, quadrant = 0, cap = 0;
        for (uint32_t i = 0; i < SAMPLES; i++)
        {
            tephra_position p = particle_at(*state, effect, i).position;
            double distance = length(p.x, p.y, p.z);
            assert_near(distance, 2, cases[c].surface ? 1e-5 : 2);
            assert_true(distance <= 2.00001);
            inner += distance < 1;
            quadrant += p.x > 0 && p.z < 0;
            cap += p.y > distance / 2;
        }
        assert_near(inner / SAMPLES, cases[c].within_half, 0.015);
        assert_near(quadrant / SAMPLES, 0.25, 0.015);
        assert_near(cap / SAMPLES, c == 2 ? 0 : 0.25, c == 2 ? 0 : 0.015);
    }
}

static void test_a_cone_is_even_about_any_axis(void **state)
{
    const double axes[][3] = {{0, 1, 0}, {0, 0, 1}, {0, 0, -1}, {2, -3, 6}, {-2, 3, -6}};
    for (uint32_t a = 0; a < LENGTH(axes); a++)
    {
        const double *axis = axes[a];
        double norm = length(axis[0], axis[1], axis[2]), inner = 0, sum_x = 0;
        recipe r;
        begin_shape(&r, "cone");
        recipe_set(&r, "direction", tephra_vector(axis[0], axis[1], axis[2]));
        recipe_set(&r, "angle", tephra_number(0.6));
        recipe_set(&r, "speed", tephra_number(3));
        tephra_effect effect = sample_shape(&r, *state);
        for (uint32_t i = 0; i < SAMPLES; i++)
        {
            tephra_vec3 v = particle_at(*state, effect, i).velocity;
            double cosine = (v.x * axis[0] + v.y * axis[1] + v.z * axis[2]) / (3 * norm);
            assert_near(length(v.x, v.y, v.z), 3, 1e-5);
            assert_true(cosine >= cos(0.6) - 1e-5);
            inner += cosine > cos(0.3);
            sum_x += v.x;
        }
        assert_near(inner / SAMPLES, (1 - cos(0.3)) / (1 - cos(0.6)), 0.015);
        assert_near(sum_x / SAMPLES, 3 * (1 + cos(0.6)) / 2 * axis[0] / norm, 0.03);
    }
}

static void test_a_range_is_drawn_for_each_component_of_a_vector_only(void **state)
{
    recipe r;
    begin_shape(&r, "box");
    recipe_set(&r, "size", tephra_vector(4, 0, 2));
    recipe_add(&r, "size", between(1, 2));
    recipe_add(&r, "color", tephra_range(tephra_rgba(0, 1, 0, 1), tephra_rgba(1, 0, 0, 1)));
    recipe_add(&r, "velocity", tephra_range(tephra_vector(-1, -1, -1), tephra_vector(1, 1, 1)));
    tephra_effect effect = sample_shape(&r, *state);
    double agree = 0, left = 0;
    for (uint32_t i = 0; i < SAMPLES; i++)
    {
        tephra_particle p = particle_at(*state, effect, i);
        assert_near(p.size.x, 1.5, 0.5);
        assert_near(p.size.y, p.size.x, 0);
        assert_near(p.color.r + p.color.g, 1, 1e-6);
        assert_near(p.old_position.z, 0, 1);
        agree += (p.velocity.x > 0) == (p.velocity.y > 0) && (p.size.x > 1.5) == (p.color.r > 0.5);
        left += p.old_position.x < -1;
    }
    assert_near(agree / SAMPLES, 0.25, 0.015);
    assert_near(left / SAMPLES, 0.25, 0.015);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_the_total_does_not_depend_on_the_slicing),
        WORLD_TEST(test_a_rising_rate_gives_births_their_exact_times),
        WORLD_TEST(test_a_turning_emitter_leaves_an_even_arc_at_any_frame_rate),
        WORLD_TEST(test_distance_spawns_evenly_and_a_teleport_spawns_nothing),
        WORLD_TEST(test_a_looping_burst_reuses_the_room_of_the_last),
        WORLD_TEST(test_a_full_emitter_drops_and_counts),
        WORLD_TEST(test_a_long_step_does_bounded_work_and_ends_steady),
        WORLD_TEST(test_births_that_die_within_a_step_leave_room_for_the_rest),
        WORLD_TEST(test_any_finite_step_returns),
        WORLD_TEST(test_a_level_of_detail_has_its_rate_and_modules),
        WORLD_TEST(test_round_shapes_are_filled_evenly),
        WORLD_TEST(test_a_cone_is_even_about_any_axis),
        WORLD_TEST(test_a_range_is_drawn_for_each_component_of_a_vector_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
