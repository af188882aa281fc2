// Objects that lose pieces: the sweep, detaching, support, and rebuilding from the record.
#include "yard.h"

static tephra_destructible build(tephra_world *world, tephra_destructible_desc desc)
{
    yard_define(world, desc);
    return place_wall(world, AT(0, 0, 0), 1);
}

static void a_hit_takes_damage_that_falls_off_to_each_contact_of_that_object_alone(void **state)
{
    tephra_world *world = *state;
    tephra_destructible wall = build(world, partial_desc(world));
    tephra_destructible twin = place_wall(world, AT(0, 0, 0), 2);
    assert_int_equal(attached_bricks(world, wall), ALL_BRICKS);
    shoot(world, wall, 10, 0.1, 1.8);
    for (uint32_t i = 0; i < BRICKS; i++)
    {
        tephra_position at = brick_centre(i);
        double d = hypot(fmax(fabs(at.x - 0.1) - 0.5, 0), fmax(fabs(at.y - 1.8) - 0.5, 0));
        assert_near(fragment_of(world, wall, i).health, 20 - 10 * fmax(0, 1 - d / 0.5), 1e-4);
        assert_near(fragment_of(world, twin, i).health, 20, 0);
    }
    assert_near(health_of(world, wall), 9990, 0);
    assert_int_equal(loose_count(world), 0);
}

static void a_fragment_detaches_at_health_0_and_leaves_a_hole(void **state)
{
    tephra_world *world = *state;
    tephra_destructible wall = build(world, partial_desc(world));
    assert_int_equal(
        tephra_world_raycast(world, AT(0.6, 1.3, 5), AT(0.6, 1.3, -5), TEPHRA_RAY_OBJECTS)
            ->fragment,
        BRICK(3, 1));
    shoot(world, wall, 19.5F, 0.5, 1.5);
    assert_int_equal(attached_bricks(world, wall), ALL_BRICKS);
    shoot(world, wall, 0.5F, 0.5, 1.5);
    assert_int_equal(attached_bricks(world, wall), ALL_BRICKS & ~(1U << BRICK(3, 1)));
    assert_int_equal(state_of(world, wall), TEPHRA_STATE_INTACT);
    assert_string_equal(take_events(world), "damaged damaged detached ");
    assert_false(is_solid(world, 0.5, 1.5));
    assert_true(is_solid(world, 1.5, 1.5));

    assert_ok(tephra_destructible_move(world, wall, &AT(1, 0, 0), NULL, NULL));
    assert_false(is_solid(world, 1.5, 1.5));
    assert_true(is_solid(world, 0.5, 1.5));
}

static void either_flag_keeps_a_fragment_attached(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = partial_desc(world);
    desc.fragment = tephra_destructible_desc_default().fragment;
    tephra_fragment_override overrides[] = {
        {"B*", TEPHRA_RULE_ONLY_ON_FULL_DESTRUCTION, {.only_on_full_destruction = false}},
        FIXED_BASE,
        {"Br?ck1?", TEPHRA_RULE_ONLY_ON_FULL_DESTRUCTION, {.only_on_full_destruction = true}}};
    desc.overrides = overrides;
    desc.override_count = LENGTH(overrides);
    tephra_destructible wall = build(world, desc);
    for (uint32_t i = 0; i < BRICKS; i++)
        shoot_brick(world, wall, i);
    assert_int_equal(attached_bricks(world, wall), 0x3F | 0x3FF << 10);
}

static void the_impulse_is_in_proportion_to_the_damage_up_to_its_cap(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = partial_desc(world);
    desc.overrides =
        &(tephra_fragment_override){"Base3", TEPHRA_RULE_MASS_SCALE, {.mass_scale = 4}};
    desc.override_count = 1;
    tephra_destructible wall = build(world, desc);
    static const float amounts[] = {30, 50, 51, 30}, speeds[] = {6, 10, 10, 1.5F};
    for (uint32_t i = 0; i < 4; i++)
    {
        shoot(world, wall, amounts[i], brick_centre(i).x, 0.5);
        assert_at(fragment_of(world, wall, i).velocity, 0, 0, -speeds[i], 1e-4);
    }
    assert_near(fragment_of(world, wall, 3).mass, 40, 1e-3);

    // Its centre is beyond the radius, and the impulse does not fall off.
    shoot(world, wall, 50, -0.25, 2.5);
    double speed = 2 * 50 * (1 - 0.25 / 0.5) / 10, d = hypot(0.75, 0.5);
    assert_at(fragment_of(world, wall, BRICK(3, 2)).velocity, speed * 0.75 / d, 0, speed * -0.5 / d,
              1e-4);
}

static double no_falloff(void *user, tephra_hook hook, double so_far,
                         const tephra_question *question)
{
    (void)user;
    return hook == TEPHRA_HOOK_FRAGMENT_DAMAGE ? question->hit->amount : so_far;
}

static void the_sphere_is_swept_along_the_normal(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = partial_desc(world);
    desc.partial_radius = 0.3F;
    tephra_destructible wall = build(world, desc);
    assert_ok(
        tephra_destructible_damage(world, wall, 5, &AT(0.5, 1.5, 0), &(tephra_vec3){9, 0, 0}));
    assert_near(fragment_of(world, wall, BRICK(4, 1)).health, 20, 0); // never less than no damage
    tephra_world_set_policy(world, no_falloff, NULL);
    assert_ok(
        tephra_destructible_damage(world, wall, 50, &AT(0.5, 1.5, 0), &(tephra_vec3){9, 0, 0}));
    assert_int_equal(attached_bricks(world, wall), ALL_BRICKS & ~(3U << BRICK(3, 1)));
}

static void a_fragments_lifespan_starts_when_it_detaches(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = partial_desc(world);
    desc.lifespan = 1;
    tephra_destructible wall = build(world, desc);
    for (uint32_t i = 0; i < 2; i++)
    {
        take_steps(world, 20);
        shoot_brick(world, wall, i);
    }
    static const int waits[] = {39, 1, 19, 1}, left[] = {2, 1, 1, 0};
    for (int i = 0; i < 4; i++)
    {
        take_steps(world, waits[i]);
        assert_int_equal(loose_count(world), left[i]);
    }
    assert_false(fragment_of(world, wall, 0).exists);
    assert_int_equal(state_of(world, wall), TEPHRA_STATE_INTACT);
}

static void the_rest_breaks_when_the_objects_health_is_gone(void **state)
{
    tephra_world *world = *state;
    tephra_destructible wall = build(world, partial_desc(world));
    shoot_brick(world, wall, BRICK(3, 1));
    shoot(world, wall, 9975, 0.5, 2.5);
    assert_int_equal(state_of(world, wall), TEPHRA_STATE_BROKEN);
    assert_int_equal(loose_count(world), BRICKS);
    assert_at(fragment_of(world, wall, BRICK(3, 1)).velocity, 0, 0, -5, 1e-4);
    assert_string_equal(take_events(world), "damaged detached damaged broken ");
}

static void cut_through(tephra_world *world, tephra_destructible wall, uint32_t row, uint32_t left)
{
    uint32_t above = ALL_BRICKS >> BRICK(0, row + 1) << BRICK(0, row + 1);
    for (uint32_t column = 0; column < COLUMNS; column++)
    {
        assert_int_equal(attached_bricks(world, wall) & above, above);
        shoot_brick(world, wall, BRICK(column, row));
    }
    assert_int_equal(attached_bricks(world, wall), left);
}

static void pieces_fall_when_they_lose_their_last_way_to_an_anchor(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = partial_desc(world);
    desc.support = true;
    desc.overrides = &FIXED_BASE;
    desc.override_count = 1;
    tephra_destructible wall = build(world, desc);
    cut_through(world, wall, 2, 0xFFF);
    assert_at(fragment_of(world, wall, BRICK(2, 3)).velocity, 0, 0, 0, 0);
    assert_int_equal(loose_count(world), 12);
}

static void without_fixed_pieces_the_lowest_are_the_anchors(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = partial_desc(world);
    desc.support = true;
    cut_through(world, build(world, desc), 0, 0);
}

static void without_support_nothing_falls(void **state)
{
    tephra_world *world = *state;
    cut_through(world, build(world, partial_desc(world)), 0, ALL_BRICKS & ~0x3FU);
}

static void a_blast_hits_a_partial_object_at_its_nearest_point(void **state)
{
    tephra_world *world = *state;
    tephra_destructible wall = build(world, partial_desc(world));
    tephra_blast_desc blast = tephra_blast_desc_default();
    blast.origin = AT(2.5, 3.5, 0.75);
    blast.strength = 40;
    assert_ok(tephra_world_radial_damage(world, &blast));
    assert_near(health_of(world, wall), 10000 - 30, 1e-3);
    assert_int_equal(attached_bricks(world, wall), ALL_BRICKS >> 1);
    assert_ok(tephra_world_radial_damage(world, &blast)); // once, though it reaches three pieces
    assert_near(health_of(world, wall), 10000 - 30 - 40 * (1 - hypot(0.5, 0.25)), 1e-2);
}

static void an_object_is_rebuilt_from_its_record_alone(void **state)
{
    tephra_world *world = *state;
    tephra_destructible wall = build(world, partial_desc(world));
    shoot_brick(world, wall, BRICK(3, 1));
    shoot(world, wall, 15, -0.5, 2.5);
    assert_ok(tephra_destructible_unload(world, wall));
    take_steps(world, 1);
    assert_int_equal(tephra_world_stats(world)->meshes_loaded, 0);
    assert_int_equal(tephra_world_stats(world)->objects + loose_count(world), 0);

    wall = place_wall(world, AT(0, 0, 0), 1);
    assert_near(health_of(world, wall), 9960, 0);
    assert_int_equal(attached_bricks(world, wall), ALL_BRICKS & ~(1U << BRICK(3, 1)));
    assert_false(is_solid(world, 0.5, 1.5));
    assert_near(fragment_of(world, wall, BRICK(2, 2)).health, 5, 1e-5);

    hurt(world, wall, 9960);
    assert_int_equal(loose_count(world), BRICKS - 1);
    take_steps(world, 200);
    assert_ok(tephra_destructible_unload(world, wall));
    take_steps(world, 200);
    take_events(world);
    wall = place_wall(world, AT(0, 0, 0), 1);
    take_steps(world, 199);
    assert_int_equal(state_of(world, wall), TEPHRA_STATE_BROKEN);
    assert_int_equal(loose_count(world), 0);
    assert_false(is_solid(world, 1.5, 1.5));
    take_steps(world, 1);
    assert_string_equal(take_events(world), "gone ");
}

static void removing_and_forgetting_each_heal_an_id(void **state)
{
    tephra_world *world = *state;
    tephra_destructible wall = build(world, partial_desc(world));
    hurt(world, wall, 10000);
    assert_ok(tephra_destructible_remove(world, wall));
    wall = place_wall(world, AT(0, 0, 0), 1);
    assert_int_equal(attached_bricks(world, wall), ALL_BRICKS);
    hurt(world, wall, 10000);
    assert_int_equal(tephra_world_forget_damage(world, 1), TEPHRA_ERROR_INVALID);
    assert_ok(tephra_destructible_unload(world, wall));
    assert_ok(tephra_world_forget_damage(world, 1));
    assert_near(health_of(world, place_wall(world, AT(0, 0, 0), 1)), 10000, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        YARD_TEST(a_hit_takes_damage_that_falls_off_to_each_contact_of_that_object_alone),
        YARD_TEST(a_fragment_detaches_at_health_0_and_leaves_a_hole),
        YARD_TEST(either_flag_keeps_a_fragment_attached),
        YARD_TEST(the_impulse_is_in_proportion_to_the_damage_up_to_its_cap),
        YARD_TEST(the_sphere_is_swept_along_the_normal),
        YARD_TEST(a_fragments_lifespan_starts_when_it_detaches),
        YARD_TEST(the_rest_breaks_when_the_objects_health_is_gone),
        YARD_TEST(pieces_fall_when_they_lose_their_last_way_to_an_anchor),
        YARD_TEST(without_fixed_pieces_the_lowest_are_the_anchors),
        YARD_TEST(without_support_nothing_falls),
        YARD_TEST(a_blast_hits_a_partial_object_at_its_nearest_point),
        YARD_TEST(an_object_is_rebuilt_from_its_record_alone),
        YARD_TEST(removing_and_forgetting_each_heal_an_id),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
