// Single bodies against the formulas of mechanics, and the clock.
#include "yard.h"

static const tephra_vec3 UNIT = {1, 1, 1}, Z = {0, 0, 1};
static const double RADIANS = 3.14159265358979 / 180;

static void each_sixtieth_is_one_step_even_as_a_float(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    tp_group *body = yard_toss(y, yard_block(y, UNIT, 1), (toss){.velocity = {60, 0, 0}});
    for (int frame = 1; frame <= 20000; frame++)
    {
        yard_step(y, frame <= 10000 ? (double)(1.0F / 60) : FRAME);
        assert_close(yard_body(y, body, 0).position.x, frame, 0.01);
    }
    yard_close(y);
}

static void drawing_is_smooth_and_the_fall_the_same_at_any_frame_rate(void **state)
{
    (void)state;
    const int rates[] = {7, 30, 60, 144, 1000};
    for (size_t i = 0; i < TP_COUNT_OF(rates); i++)
    {
        yard *y = yard_open(GRAVITY, 1);
        tp_group *body = yard_toss(y, yard_block(y, UNIT, 1), (toss){.velocity = {3, 0, 0}});
        for (int frame = 1; frame <= rates[i]; frame++)
        {
            uint64_t revision = tp_group_revision(y->physics, body);
            yard_step(y, 1.0 / rates[i]);
            tephra_position seen = tp_group_seen(y->physics, body, 0).position;
            assert_close(seen.x, 3 * fmax((double)frame / rates[i] - FRAME, 0), 1e-4);
            assert_true(tp_group_revision(y->physics, body) != revision);
            assert_true(tp_group_bounds(y->physics, body).min.x <= seen.x - 0.5);
        }
        assert_close(yard_body(y, body, 0).velocity.y, -GRAVITY, 1e-3);
        assert_close(yard_body(y, body, 0).position.y, -GRAVITY / 2, 0.03);
        yard_close(y);
    }
}

static void a_long_frame_is_followed_for_ten_seconds_at_most(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    tp_group *body = yard_toss(y, yard_block(y, UNIT, 1), (toss){.velocity = {1, 0, 0}});
    yard_step(y, 2);
    assert_close(yard_body(y, body, 0).position.x, 2, 1e-4);
    yard_step(y, 1e30);
    yard_step(y, 0);
    yard_step(y, FRAME);
    assert_close(yard_body(y, body, 0).position.x, 12 + FRAME, 1e-3);
    yard_close(y);
}

static void friction_stops_a_slide_after_v_squared_over_two_mu_g(void **state)
{
    (void)state;
    for (int degrees = 0; degrees < 90; degrees += 25)
    {
        yard *y = yard_open(GRAVITY, 1);
        yard_ground(y, 0);
        tephra_vec3 way = tp_rotate(turned(TP_UP, degrees), Z);
        tp_group *body =
            yard_toss(y, yard_block(y, (tephra_vec3){1, 0.2F, 0.7F}, 1),
                      (toss){{0, 0.1, 0}, .velocity = tp_scale(way, 5), .friction = 0.4F});
        yard_settle(y, 2);
        tephra_position end = yard_body(y, body, 0).position;
        double distance = 25 / (2 * 0.4 * GRAVITY);
        assert_close(end.x, way.x * distance, 0.04);
        assert_close(end.z, way.z * distance, 0.04);
        yard_close(y);
    }
}

static double slide_down(double degrees)
{
    yard *y = yard_open(GRAVITY, 1);
    tephra_quat slope = turned(Z, degrees);
    yard_add(y, (tp_shape){.kind = TP_SHAPE_PLANE}, (tephra_position){0}, slope);
    tephra_position start = tp_widen(tp_rotate(slope, (tephra_vec3){0, 0.1F, 0}));
    tp_group *body = yard_toss(y, yard_block(y, (tephra_vec3){1, 0.2F, 1}, 1),
                               (toss){start, slope, .friction = 0.6F});
    yard_run(y, 3);
    double distance = tp_position_length(tp_position_minus(yard_body(y, body, 0).position, start));
    yard_close(y);
    return distance;
}

static void a_slope_holds_a_block_up_to_the_angle_of_friction(void **state)
{
    (void)state;
    assert_within(slide_down(30), 0, 0.005); // atan(0.6) is 30.96 degrees
    for (int degrees = 32; degrees < 50; degrees += 13)
    {
        double pull = GRAVITY * (sin(degrees * RADIANS) - 0.6 * cos(degrees * RADIANS));
        assert_close(slide_down(degrees) / (pull * 4.5), 1, 0.03);
    }
}

static void a_bounce_rises_to_e_squared_of_the_drop(void **state)
{
    (void)state;
    for (int i = 0; i < 20; i++)
    {
        double e = 0.25 * (i % 5), drop = 2 + 0.013 * i, peak = 0;
        yard *y = yard_open(GRAVITY, 1);
        yard_ground(y, 0);
        tp_group *body =
            yard_toss(y, yard_block(y, UNIT, 1),
                      (toss){{0, 0.5 + drop, 0}, .friction = 0.6F, .restitution = (float)e});
        yard_run(y, 0.7);
        for (int frame = 0; frame < 50; frame++)
        {
            yard_run(y, FRAME);
            peak = fmax(peak, yard_body(y, body, 0).position.y - 0.5);
            assert_within(tp_length(yard_body(y, body, 0).spin), 0, 0.5);
        }
        tephra_position at = yard_body(y, body, 0).position;
        assert_within(hypot(at.x, at.z), 0, e > 0 ? 0.002 : 0.01);
        assert_close(peak, e * e * drop, 0.002 + 0.06 * e * drop);
        yard_close(y);
    }
}

static void a_head_on_hit_keeps_momentum_and_parts_at_e(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    shape cube = yard_block(y, UNIT, 1);
    tp_group *a =
        yard_toss(y, cube, (toss){{-3, 0, 0}, .velocity = {8, 0, 0}, .restitution = 0.5F});
    tp_group *b = yard_toss(y, cube, (toss){.density = 3000, .restitution = 0.5F});
    yard_run(y, 1);
    assert_close(yard_body(y, a, 0).velocity.x, 8 * (1 - 0.5 * 3) / 4, 0.02);
    assert_close(yard_body(y, b, 0).velocity.x, 8 * 1.5 / 4, 0.02);
    yard_close(y);
}

static tephra_vec3 angular_momentum(tp_body_state body, tephra_vec3 size)
{
    tephra_vec3 w = tp_unrotate(body.rotation, body.spin);
    tephra_vec3 s = {size.x * size.x, size.y * size.y, size.z * size.z};
    return tp_rotate(body.rotation, (tephra_vec3){w.x * (s.y + s.z) / 12, w.y * (s.x + s.z) / 12,
                                                  w.z * (s.x + s.y) / 12});
}

static void a_hit_on_a_corner_spins_a_slab_by_its_inertia_and_it_then_tumbles(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    yard_ground(y, 0);
    tephra_vec3 size = {2, 0.4F, 1};
    tephra_quat tilt = turned((tephra_vec3){1, 0, -1}, 50);
    tp_group *slab = yard_toss(y, yard_block(y, tp_scale(size, 0.5F), 1),
                               (toss){{0, 1.1, 0}, tilt, {0, -1.5F, 0}, 2, .restitution = 1});
    assert_close(yard_body(y, slab, 0).mass, 800, 0.01);
    while (yard_body(y, slab, 0).velocity.y < -1.49)
        yard_run(y, FRAME);
    tp_colliders_remove(&y->colliders, y->colliders.planes);

    // For a unit of mass, the angular momentum is the corner's arm times the change of velocity.
    tp_body_state hit = yard_body(y, slab, 0);
    tephra_vec3 arm = tp_rotate(tilt, (tephra_vec3){1, -0.2F, 0.5F});
    tephra_vec3 expected = tp_cross(arm, (tephra_vec3){0, hit.velocity.y + 1.5F, 0});
    assert_within(tp_length(tp_sub(angular_momentum(hit, size), expected)), 0,
                  0.02 * tp_length(expected));
    assert_close(hit.velocity.y * hit.velocity.y + tp_dot(hit.spin, expected), 1.5 * 1.5, 0.05);

    double wobble = 0;
    for (int frame = 0; frame < 120; frame++)
    {
        yard_run(y, FRAME);
        tp_body_state now = yard_body(y, slab, 0);
        wobble = fmax(wobble, tp_length(tp_sub(now.spin, hit.spin)));
        assert_within(tp_length(tp_sub(angular_momentum(now, size), expected)), 0,
                      0.05 * tp_length(expected));
    }
    assert_within(wobble, 0.2 * tp_length(hit.spin), 10);
    yard_close(y);
}

static void a_blast_falls_off_to_the_centre_of_mass_and_ends_at_its_radius(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    shape cube = yard_block(y, UNIT, 1);
    const double distances[] = {0, 1, 3, 4, 4.001};
    for (int i = 0; i < 5; i++)
        yard_toss(y, cube, (toss){{1e5 + distances[i], 0, 0}, .alone = true});
    tp_physics_blast(y->physics, NULL, &(tp_blast){{1e5, 0, 0}, 4, 8, true, true});
    tp_physics_blast(y->physics, NULL, &(tp_blast){{1e5, 0, 0}, 4, 2000, false, false});
    const double speeds[] = {10, 8, 4, 2, 0};
    assert_close(yard_body(y, y->groups[0], 0).velocity.y, speeds[0], 1e-4);
    for (int i = 1; i < 5; i++)
        assert_close(yard_body(y, y->groups[i], 0).velocity.x, speeds[i], 1e-4);
    yard_close(y);
}

static void at_26_m_a_second_no_impulse_is_taken(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    shape cube = yard_block(y, UNIT, 1);
    tp_group *fast = yard_toss(y, cube, (toss){{1, 0, 0}, .velocity = {26, 0, 0}});
    tp_group *slower = yard_toss(y, cube, (toss){{3, 0, 0}, .velocity = {25.99F, 0, 0}});
    tp_physics_blast(y->physics, NULL, &(tp_blast){{0, 0, 0}, 9, 10, false, true});
    tp_group_impulse(y->physics, fast, 0, (tephra_vec3){-5, 0, 0}, true);
    assert_close(yard_body(y, fast, 0).velocity.x, 26, 0);
    assert_close(yard_body(y, slower, 0).velocity.x, 35.99, 1e-4);
    yard_close(y);
}

static void absurd_impulses_masses_and_falls_stay_finite(void **state)
{
    (void)state;
    yard *y = yard_open(GRAVITY, 1);
    yard_box(y, (tephra_vec3){4, 1, 4}, (tephra_position){0, -1, 0}, TP_NO_ROTATION);
    shape crate = yard_block(y, UNIT, 5);
    tp_group *light = yard_toss(y, crate, (toss){.density = 1e-30F});
    yard_toss(y, crate, (toss){{0, 1.5, 0}, .density = 1e30F});
    yard_toss(y, crate, (toss){{1, 0, 1}, .scale = 1e-4F});
    tp_group_impulse(y->physics, light, 0, (tephra_vec3){3e38F, -3e38F, 0}, false);
    for (int i = 0; i < 20; i++)
        yard_step(y, 10);
    for (uint32_t i = 0; i < 15; i++)
    {
        tp_body_state body = yard_body(y, y->groups[i / 5], i % 5);
        assert_within(tp_length(body.velocity), 0, 1000.1);
        assert_within(tp_position_length(body.position), 0, 2.1e5);
        assert_close(tp_length(tp_rotate(body.rotation, Z)), 1, 1e-4);
    }
    yard_close(y);
}

static void a_ray_finds_the_nearest_body_where_it_now_is(void **state)
{
    (void)state;
    yard *y = yard_open(0, 1);
    shape cube = yard_block(y, UNIT, 1);
    yard_toss(y, cube, (toss){.at = {9, 0, 0}});
    yard_toss(y, cube, (toss){{5, -10, 0}, .velocity = {0, 10, 0}, .scale = 2});
    yard_run(y, 1);
    tp_physics_shift_origin(y->physics, (tephra_position){0, 0, 100});
    tp_body_hit hit;
    assert_false(
        tp_physics_cast(y->physics, (tephra_position){0}, (tephra_position){20, 0, 0}, &hit));
    assert_true(tp_physics_cast(y->physics, (tephra_position){0, 0, -100},
                                (tephra_position){20, 0, -100}, &hit));
    assert_ptr_equal(hit.owner, &y->groups[1]);
    assert_close(hit.fraction, 0.2, 1e-5);
    assert_close(hit.normal.x, -1, 1e-5);
    yard_close(y);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_sixtieth_is_one_step_even_as_a_float),
        cmocka_unit_test(drawing_is_smooth_and_the_fall_the_same_at_any_frame_rate),
        cmocka_unit_test(a_long_frame_is_followed_for_ten_seconds_at_most),
        cmocka_unit_test(friction_stops_a_slide_after_v_squared_over_two_mu_g),
        cmocka_unit_test(a_slope_holds_a_block_up_to_the_angle_of_friction),
        cmocka_unit_test(a_bounce_rises_to_e_squared_of_the_drop),
        cmocka_unit_test(a_head_on_hit_keeps_momentum_and_parts_at_e),
        cmocka_unit_test(a_hit_on_a_corner_spins_a_slab_by_its_inertia_and_it_then_tumbles),
        cmocka_unit_test(a_blast_falls_off_to_the_centre_of_mass_and_ends_at_its_radius),
        cmocka_unit_test(at_26_m_a_second_no_impulse_is_taken),
        cmocka_unit_test(absurd_impulses_masses_and_falls_stay_finite),
        cmocka_unit_test(a_ray_finds_the_nearest_body_where_it_now_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
