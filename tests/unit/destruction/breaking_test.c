// Objects that break whole: health, the burst, lifespans, the cap, queries and hooks.
#include "yard.h"

#include "world/destructibles/visuals.h"

static void an_object_is_one_mesh_until_its_health_is_gone_and_breaks_once(void **state)
{
    tephra_world *world = *state;
    yard_define(world, wall_desc(world));
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
    hurt(world, wall, 99.5F);
    hurt(world, wall, 0);
    assert_int_equal(state_of(world, wall), TEPHRA_STATE_INTACT);
    assert_near(health_of(world, wall), 0.5, 0);
    assert_int_equal(tephra_destructible_fragment_count(world, wall), 0);
    assert_true(is_solid(world, 0.3, 1.2));

    hurt(world, wall, 0.5F);
    assert_int_equal(state_of(world, wall), TEPHRA_STATE_BROKEN);
    assert_false(is_solid(world, 0.3, 1.2));
    hurt(world, wall, INFINITY);
    assert_near(health_of(world, wall), 0, 0);
    assert_int_equal(loose_count(world), BRICKS);
    assert_string_equal(take_events(world), "damaged damaged broken ");
}

static void hits_that_add_up_to_the_health_break_it_despite_rounding(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = wall_desc(world);
    desc.health = 7;
    yard_define(world, desc);
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
    for (int i = 0; i < 10; i++)
    {
        assert_int_equal(state_of(world, wall), TEPHRA_STATE_INTACT);
        hurt(world, wall, 0.7F);
    }
    assert_int_equal(state_of(world, wall), TEPHRA_STATE_BROKEN);
}

static void the_burst_falls_off_linearly_from_the_centre_of_the_joint_bounds(void **state)
{
    tephra_world *world = *state;
    for (int as_velocity = 0; as_velocity < 2; as_velocity++)
    {
        tephra_destructible_desc desc = wall_desc(world);
        desc.impulse_radius = 2;
        desc.impulse_as_velocity = as_velocity;
        yard_define(world, desc);
        tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
        shoot(world, wall, 100, 2, 3);
        for (uint32_t i = 0; i < BRICKS; i++)
        {
            tephra_position at = brick_centre(i);
            double d = hypot(at.x, at.y - 2);
            double speed = 5 * fmax(0, 1 - d / 2) / (as_velocity ? 1 : 10);
            tephra_fragment brick = fragment_of(world, wall, i);
            assert_at(brick.position, at.x, at.y, 0, 1e-5);
            assert_at(brick.velocity, speed * at.x / d, speed * (at.y - 2) / d, 0, 1e-4);
        }
    }
}

static void rotation_scale_and_velocity_carry_over_100_km_out(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = wall_desc(world);
    desc.impulse_strength = 0;
    yard_define(world, desc);
    tephra_place_desc place = tephra_place_desc_default();
    place.scale = 2;
    tephra_destructible wall = tephra_world_place(world, "wall", &place);
    assert_ok(tephra_destructible_move(world, wall, &AT(1e5, 0, 0), &(tephra_quat){0, 1, 0, 1},
                                       &(tephra_vec3){0, 0, 3}));
    hurt(world, wall, 100);
    tephra_fragment brick = fragment_of(world, wall, BRICK(5, 1));
    assert_string_equal(brick.name, "Brick11");
    assert_at(brick.position, 1e5, 3, -5, 1e-4); // a quarter turn takes x to -z
    assert_at(brick.velocity, 0, 0, 3, 1e-6);
    assert_near(fabsf(brick.rotation.y), sqrt(0.5), 1e-5);
    assert_near(brick.mass, 80, 1e-3);
}

static void fixed_fragments_stay_until_it_is_gone_at_exactly_its_lifespan(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = wall_desc(world);
    desc.overrides = &FIXED_BASE;
    desc.override_count = 1;
    yard_define(world, desc);
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
    take_steps(world, 7);
    hurt(world, wall, 100);
    take_steps(world, 599);
    assert_int_equal(attached_bricks(world, wall), 0x3F);
    assert_int_equal(loose_count(world), BRICKS - COLUMNS);
    assert_true(is_solid(world, 0.3, 0.5));
    assert_string_equal(take_events(world), "damaged broken ");

    take_steps(world, 1);
    assert_int_equal(state_of(world, wall), TEPHRA_STATE_GONE);
    assert_int_equal(loose_count(world), 0);
    assert_int_equal(tephra_destructible_fragment_count(world, wall), 0);
    assert_false(is_solid(world, 0.3, 0.5));
    assert_string_equal(take_events(world), "gone ");
}

static double lifespan_from_user(void *user, tephra_hook hook, double so_far,
                                 const tephra_question *question)
{
    (void)user;
    return hook == TEPHRA_HOOK_FRAGMENT_LIFESPAN ? (double)question->object->user : so_far;
}

static void each_of_many_lifespans_ends_in_its_own_step(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = wall_desc(world);
    tephra_mesh_release(world, desc.fragments);
    desc.fragments = yard_bricks(world, 1, 1);
    yard_define(world, desc);
    tephra_world_set_policy(world, lifespan_from_user, NULL);
    tephra_destructible walls[101];
    for (uint64_t i = 1; i < 101; i++)
    {
        uint64_t seconds = i * 37 % 101;
        walls[seconds] = place_wall(world, AT(0, 0, 0), seconds);
        hurt(world, walls[seconds], 100);
    }
    for (int i = 3; i < 101; i += 3)
        assert_ok(tephra_destructible_remove(world, walls[i]));
    for (uint64_t second = 1; second < 101; second++)
    {
        take_events(world);
        assert_ok(tephra_world_step(world, 1));
        assert_string_equal(take_events(world), second % 3 ? "gone " : "");
        if (second % 3)
            assert_int_equal(state_of(world, walls[second]), TEPHRA_STATE_GONE);
    }
}

static void fragments_shrink_about_their_centres_or_fade_in_their_last_second(void **state)
{
    tephra_world *world = *state;
    for (tephra_ending ending = 0; ending <= TEPHRA_ENDING_FADE; ending++)
    {
        tephra_destructible_desc desc = wall_desc(world);
        desc.impulse_strength = 0;
        desc.lifespan = 3;
        desc.ending = ending;
        yard_define(world, desc);
        tephra_destructible wall = place_wall(world, AT(7, 0, 0), 0);
        take_steps(world, 1);
        tp_sight before, sight;
        assert_true(tp_world_sight(world, wall.index, &before) && before.whole);
        hurt(world, wall, 100);
        take_steps(world, 100);
        assert_true(tp_world_sight(world, wall.index, &before));
        take_steps(world, 10);
        assert_true(tp_world_sight(world, wall.index, &sight) && !sight.whole && !sight.fading);
        assert_int_equal(sight.revision, before.revision); // asleep

        take_steps(world, 55);
        assert_true(tp_world_sight(world, wall.index, &sight));
        assert_int_not_equal(sight.revision, before.revision);
        assert_int_equal(sight.fading, ending == TEPHRA_ENDING_FADE);
        tp_part_pose poses[BRICKS], *pose = &poses[BRICK(5, 1)];
        tp_world_sight_poses(world, wall.index, poses);
        assert_near(pose->scale, sight.fading ? 1 : 0.25, 1e-5);
        assert_near(pose->opacity, sight.fading ? 0.25 : 1, 1e-5);
        assert_near(sight.anchor.x + pose->position[0] + 2.5 * pose->scale, 9.5, 1e-4);
        take_steps(world, 15);
        assert_false(tp_world_sight(world, wall.index, &sight));
    }
}

static uint32_t count_existing(tephra_world *world, tephra_destructible object)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < BRICKS; i++)
        count += fragment_of(world, object, i).exists;
    return count;
}

static void the_cap_takes_the_oldest_sleepers_and_only_then_the_oldest(void **state)
{
    (void)state;
    tephra_world_desc settings = yard_desc(TEPHRA_ROLE_STANDALONE);
    settings.max_fragments = 3 * BRICKS;
    tephra_world *world = tephra_world_create(&settings);
    tephra_destructible_desc desc = wall_desc(world);
    desc.impulse_strength = 0;
    yard_define(world, desc);
    tephra_destructible walls[6];
    for (int i = 0; i < 6; i++)
        walls[i] = place_wall(world, AT(100 * i, 0, 0), 0);
    assert_ok(tephra_destructible_move(world, walls[0], NULL, NULL, &(tephra_vec3){0, 5, 0}));
    for (int i = 0; i < 3; i++)
        hurt(world, walls[i], 100);
    take_steps(world, 120);
    assert_int_equal(tephra_world_stats(world)->fragments_asleep, 2 * BRICKS);

    static const int victims[] = {1, 2, 0};
    for (int i = 0; i < 3; i++)
    {
        assert_int_equal(count_existing(world, walls[victims[i]]), BRICKS);
        hurt(world, walls[3 + i], 100);
        assert_int_equal(count_existing(world, walls[victims[i]]), 0);
        assert_int_equal(loose_count(world), 3 * BRICKS);
    }
    tephra_world_destroy(world);
}

static void a_fragment_at_26_metres_a_second_takes_no_more_impulse(void **state)
{
    tephra_world *world = *state;
    tephra_destructible_desc desc = wall_desc(world);
    desc.impulse_strength = 0;
    yard_define(world, desc);
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
    assert_ok(tephra_destructible_move(world, wall, NULL, NULL, &(tephra_vec3){0, 0, 25}));
    hurt(world, wall, 100);
    for (int i = 0; i < 2; i++)
        assert_ok(tephra_destructible_impulse(world, wall, 0, (tephra_vec3){0, 0, 20}));
    tephra_blast_desc blast = tephra_blast_desc_default();
    blast.origin = AT(-4.5, 0.5, 0);
    blast.radius = 4;
    blast.strength = 80;
    assert_ok(tephra_world_radial_impulse(world, &blast));
    assert_at(fragment_of(world, wall, 0).velocity, 0, 0, 27, 1e-4);
    assert_at(fragment_of(world, wall, 1).velocity, 8 * (1 - 3.0 / 4), 0, 25, 1e-4);
    assert_at(fragment_of(world, wall, 3).velocity, 0, 0, 25, 1e-4);
    assert_int_equal(tephra_destructible_impulse(world, wall, BRICKS, (tephra_vec3){0}),
                     TEPHRA_ERROR_NOT_FOUND);
}

static void queries_find_objects_at_once_and_nearest_first(void **state)
{
    tephra_world *world = *state;
    yard_define(world, wall_desc(world));
    tephra_destructible walls[3];
    for (int i = 2; i >= 0; i--)
        walls[i] = place_wall(world, AT(0, 0, -4 * i), 10 + (uint64_t)i);
    const tephra_ray_hit *hit =
        tephra_world_raycast(world, AT(0.3, 1.2, 3), AT(0.3, 1.2, -20), TEPHRA_RAY_OBJECTS);
    assert_non_null(hit);
    assert_int_equal(hit->user, 10);
    assert_near(hit->distance, 2.5, 1e-5);
    assert_at(hit->normal, 0, 0, 1, 1e-5);

    uint32_t count;
    const tephra_destructible *found = tephra_world_overlap(world, AT(0, 2, 3), 6.51, &count);
    assert_int_equal(count, 2);
    assert_memory_equal(found, walls, 2 * sizeof *walls);
    assert_non_null(tephra_world_overlap(world, AT(0, 2, 3), 6.49, &count));
    assert_int_equal(count, 1);

    hurt(world, walls[0], 100);
    assert_non_null(tephra_world_overlap(world, AT(0, 2, 3), 6.49, &count));
    assert_int_equal(count, 0);
    hit = tephra_world_raycast(world, AT(0.3, 1.2, 3), AT(0.3, 1.2, -20), TEPHRA_RAY_OBJECTS);
    assert_int_equal(hit->user, 11);
    hit = tephra_world_raycast(world, AT(0.3, 1.2, 3), AT(0.3, 1.2, -20), UINT32_MAX);
    assert_int_equal(hit->user, 10);
    assert_int_equal(hit->fragment, BRICK(3, 1));
}

static void radial_damage_goes_by_the_centre_of_mass_and_stops_at_the_radius(void **state)
{
    tephra_world *world = *state;
    yard_define(world, wall_desc(world));
    static const double distances[] = {2, 6, 7.99, 8.01};
    tephra_destructible walls[4];
    for (int i = 0; i < 4; i++)
        walls[i] = place_wall(world, AT(0, -2, distances[i]), 0);
    tephra_blast_desc blast = tephra_blast_desc_default();
    blast.radius = 8;
    blast.strength = 40;
    assert_ok(tephra_world_radial_damage(world, &blast));
    tephra_position point = tephra_world_poll_event(world)->position;
    assert_at(point, 0, 0, 1.5, 1e-5);
    blast.falloff = TEPHRA_FALLOFF_CONSTANT;
    assert_ok(tephra_world_radial_damage(world, &blast));
    for (int i = 0; i < 3; i++)
        assert_near(health_of(world, walls[i]), 60 - 40 * (1 - distances[i] / 8), 1e-4);
    assert_near(health_of(world, walls[3]), 100, 0);
}

static void objects_and_the_queue_follow_a_shift_of_the_origin(void **state)
{
    tephra_world *world = *state;
    yard_define(world, wall_desc(world));
    tephra_destructible wall = place_wall(world, AT(1000, 0, 0), 0);
    for (int i = 0; i < 10; i++)
        hurt(world, place_wall(world, AT(0, 0, 50 + 10 * i), 0), 100);
    hurt(world, wall, 100);
    take_events(world);
    assert_ok(tephra_world_shift_origin(world, AT(1000, 0, 0)));
    assert_true(is_solid(world, 0.3, 1.2));
    take_steps(world, 2);
    tephra_position point = tephra_world_poll_event(world)->position;
    assert_at(point, 0, 0, 0, 1e-9);
    assert_at(fragment_of(world, wall, 0).position, -2.5, 0.5, 0, 1e-4);
}

typedef struct fuse
{
    tephra_world *world;
    int depth, calls[TEPHRA_EVENT_SETTLED + 1];
} fuse;

static void explode(void *user, const tephra_event *event)
{
    fuse *self = user;
    assert_int_equal(++self->depth, 1);
    self->calls[event->type]++;
    assert_int_equal(tephra_world_step(self->world, FRAME), TEPHRA_ERROR_INVALID);
    tephra_blast_desc blast = tephra_blast_desc_default();
    blast.origin = tephra_destructible_read(self->world, event->object)->position;
    blast.radius = 4;
    blast.strength = 100;
    blast.falloff = TEPHRA_FALLOFF_CONSTANT;
    if (event->type == TEPHRA_EVENT_BROKEN)
        assert_ok(tephra_world_radial_damage(self->world, &blast));
    self->depth--;
}

static void define_with_hook(fuse *self, void (*hook)(void *, const tephra_event *))
{
    tephra_destructible_desc desc = wall_desc(self->world);
    desc.impulse_strength = 0;
    desc.on_event = hook;
    desc.user = self;
    yard_define(self->world, desc);
}

static void a_row_of_barrels_goes_off_within_the_budget_and_without_recursion(void **state)
{
    fuse self = {.world = *state};
    define_with_hook(&self, explode);
    tephra_destructible first = place_wall(self.world, AT(0, 0, 0), 0);
    for (int i = 1; i < 25; i++)
        place_wall(self.world, AT(0, 0, 3 * i), 0);
    hurt(self.world, first, 100);
    assert_int_equal(self.calls[TEPHRA_EVENT_BROKEN], 10);
    take_steps(self.world, 2);
    assert_int_equal(self.calls[TEPHRA_EVENT_BROKEN], 20);
    take_steps(self.world, 120);
    assert_int_equal(self.calls[TEPHRA_EVENT_BROKEN], 25);
    assert_int_equal(self.calls[TEPHRA_EVENT_DAMAGED], 25);
    assert_int_equal(self.calls[TEPHRA_EVENT_SETTLED], 25);
}

static void debris_runs_its_hooks_but_they_damage_nothing(void **state)
{
    fuse self = {.world = *state};
    define_with_hook(&self, explode);
    tephra_destructible wall = place_wall(self.world, AT(0, 0, 1), 0);
    assert_ok(tephra_world_wait_for_assets(self.world));
    assert_ok(tephra_world_debris(self.world, "wall", NULL, NULL));
    assert_int_equal(self.calls[TEPHRA_EVENT_BROKEN], 1);
    assert_near(health_of(self.world, wall), 100, 0);
}

static void hurt_again(void *user, const tephra_event *event)
{
    fuse *self = user;
    self->calls[event->type]++;
    hurt(self->world, event->object, 1e-9F);
}

static void an_endless_chain_of_hooks_goes_on_in_the_next_step(void **state)
{
    fuse self = {.world = *state};
    define_with_hook(&self, hurt_again);
    tephra_destructible wall = place_wall(self.world, AT(0, 0, 0), 0);
    hurt(self.world, wall, 1);
    assert_int_equal(self.calls[TEPHRA_EVENT_DAMAGED], 1 + 4096);
    take_steps(self.world, 1);
    assert_in_range(self.calls[TEPHRA_EVENT_DAMAGED], 2 * 4096, 4 * 4096);
}

static void remove_it(void *user, const tephra_event *event)
{
    fuse *self = user;
    self->calls[event->type]++;
    assert_ok(tephra_destructible_remove(self->world, event->object));
}

static void a_hook_may_remove_its_object_whose_handle_is_then_harmless(void **state)
{
    fuse self = {.world = *state};
    tephra_world *world = self.world;
    define_with_hook(&self, remove_it);
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0);
    hurt(world, wall, 100);
    assert_int_equal(self.calls[TEPHRA_EVENT_BROKEN], 0);
    assert_int_equal(loose_count(world), 0);
    place_wall(world, AT(0, 0, 0), 0);
    assert_null(tephra_destructible_read(world, wall));
    assert_int_equal(tephra_destructible_damage(world, wall, 1, NULL, NULL), TEPHRA_ERROR_STALE);
    assert_int_equal(tephra_destructible_remove(world, wall), TEPHRA_ERROR_STALE);
}

static void bad_numbers_are_refused_and_change_nothing(void **state)
{
    tephra_world *world = *state;
    yard_define(world, wall_desc(world));
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 5);
    tephra_place_desc place = tephra_place_desc_default();
    place.identified = true;
    place.id = 5;
    assert_int_equal(tephra_world_place(world, "wall", &place).generation, 0);
    assert_contains(tephra_world_last_error(world), "id 5 is already placed");
    place.id = 6;
    place.scale = 0;
    assert_int_equal(tephra_world_place(world, "wall", &place).generation, 0);
    tephra_blast_desc blast = tephra_blast_desc_default();
    blast.radius = NAN;
    tephra_result results[] = {
        tephra_destructible_damage(world, wall, -1, NULL, NULL),
        tephra_destructible_damage(world, wall, NAN, NULL, NULL),
        tephra_destructible_damage(world, wall, 1, &AT(INFINITY, 0, 0), NULL),
        tephra_destructible_move(world, wall, NULL, &(tephra_quat){0}, NULL),
        tephra_world_radial_damage(world, &blast),
        tephra_world_radial_impulse(world, &blast),
        tephra_world_set_status(world, &(double){NAN}, NULL),
        tephra_world_preload(world, "wall", &(float){NAN}, NULL),
    };
    for (uint32_t i = 0; i < LENGTH(results); i++)
        assert_int_equal(results[i], TEPHRA_ERROR_INVALID);
    assert_near(health_of(world, wall), 100, 0);
    assert_string_equal(take_events(world), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        YARD_TEST(an_object_is_one_mesh_until_its_health_is_gone_and_breaks_once),
        YARD_TEST(hits_that_add_up_to_the_health_break_it_despite_rounding),
        YARD_TEST(the_burst_falls_off_linearly_from_the_centre_of_the_joint_bounds),
        YARD_TEST(rotation_scale_and_velocity_carry_over_100_km_out),
        YARD_TEST(fixed_fragments_stay_until_it_is_gone_at_exactly_its_lifespan),
        YARD_TEST(each_of_many_lifespans_ends_in_its_own_step),
        YARD_TEST(fragments_shrink_about_their_centres_or_fade_in_their_last_second),
        cmocka_unit_test(the_cap_takes_the_oldest_sleepers_and_only_then_the_oldest),
        YARD_TEST(a_fragment_at_26_metres_a_second_takes_no_more_impulse),
        YARD_TEST(queries_find_objects_at_once_and_nearest_first),
        YARD_TEST(radial_damage_goes_by_the_centre_of_mass_and_stops_at_the_radius),
        YARD_TEST(objects_and_the_queue_follow_a_shift_of_the_origin),
        YARD_TEST(a_row_of_barrels_goes_off_within_the_budget_and_without_recursion),
        YARD_TEST(debris_runs_its_hooks_but_they_damage_nothing),
        YARD_TEST(an_endless_chain_of_hooks_goes_on_in_the_next_step),
        YARD_TEST(a_hook_may_remove_its_object_whose_handle_is_then_harmless),
        YARD_TEST(bad_numbers_are_refused_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
