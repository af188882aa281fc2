// The budget of a frame, cosmetic debris, and who is asked about them.
#include "yard.h"

#include "world/internal.h"

static tephra_world *world_with_budget(double budget)
{
    tephra_world_desc settings = yard_desc(TEPHRA_ROLE_STANDALONE);
    settings.fragment_budget = budget;
    tephra_world *world = tephra_world_create(&settings);
    yard_define(world, partial_desc(world));
    return world;
}

static void break_walls(tephra_world *world, tephra_destructible *walls, int count)
{
    for (int i = 0; i < count; i++)
    {
        walls[i] = place_wall(world, AT(0, 0, 100 + 10 * i), 0);
        hurt(world, walls[i], 10000);
    }
}

static uint64_t queued(tephra_world *world)
{
    return tephra_world_stats(world)->queued_breaks;
}

// A frame is the host's calls and the step after them.
static void ten_walls_break_at_once_and_a_hundred_take_ten_frames_in_order(void **state)
{
    tephra_world *world = *state;
    yard_define(world, wall_desc(world));
    tephra_destructible walls[100];
    break_walls(world, walls, 100);
    assert_int_equal(loose_count(world), 240);
    assert_non_null(tephra_world_raycast(world, AT(0.3, 1.2, 205), AT(0.3, 1.2, 195), 1));
    for (int frame = 1; frame <= 10; frame++)
    {
        assert_ok(tephra_world_step(world, 0)); // which is no frame
        take_steps(world, 1);
        assert_int_equal(loose_count(world), 240 * frame);
        assert_int_equal(queued(world), 100 - 10 * frame);
        for (int i = 0; i < 100; i++)
            assert_int_equal(state_of(world, walls[i]),
                             i < 10 * frame ? TEPHRA_STATE_BROKEN : TEPHRA_STATE_QUEUED);
    }
    break_walls(world, walls, 11);
    assert_int_equal(queued(world), 1);
}

static void the_budget_holds_to_the_fragment_and_infinity_is_none(void **state)
{
    (void)state;
    static const double budgets[] = {0, 23, 47, 48, INFINITY};
    static const int broken[] = {1, 1, 1, 2, 20};
    for (uint32_t i = 0; i < LENGTH(budgets); i++)
    {
        tephra_world *world = world_with_budget(budgets[i]);
        tephra_destructible walls[20];
        break_walls(world, walls, 20);
        assert_int_equal(loose_count(world), BRICKS * broken[i]);
        tephra_world_destroy(world);
    }
}

static void a_large_break_waits_for_an_unspent_frame_and_nothing_passes_it(void **state)
{
    (void)state;
    tephra_world *world = world_with_budget(10);
    tephra_destructible wall = place_wall(world, AT(0, 0, 0), 0), large;
    shoot_brick(world, wall, 0);
    break_walls(world, &large, 1);
    shoot_brick(world, wall, 1);
    assert_false(fragment_of(world, wall, 1).attached); // the record does not wait
    assert_true(is_solid(world, -1.5, 0.5));
    static const int loose[] = {1, 1 + BRICKS, 2 + BRICKS};
    for (int frame = 0; frame < 3; frame++)
    {
        take_steps(world, 1);
        assert_int_equal(loose_count(world), loose[frame]);
    }
    assert_false(is_solid(world, -1.5, 0.5));
    tephra_world_destroy(world);
}

static void a_removed_object_leaves_the_queue_and_an_unloaded_one_stays_broken(void **state)
{
    (void)state;
    tephra_world *world = world_with_budget(BRICKS);
    tephra_destructible walls[4];
    for (int i = 0; i < 4; i++)
    {
        walls[i] = place_wall(world, AT(0, 0, 10 * i), 1 + (uint64_t)i);
        hurt(world, walls[i], 10000);
    }
    assert_ok(tephra_destructible_remove(world, walls[1]));
    assert_ok(tephra_destructible_unload(world, walls[2]));
    assert_int_equal(queued(world), 1);
    assert_int_equal(state_of(world, place_wall(world, AT(0, 0, 20), 3)), TEPHRA_STATE_BROKEN);
    take_steps(world, 2);
    assert_int_equal(state_of(world, walls[3]), TEPHRA_STATE_BROKEN);
    take_steps(world, 2);
    assert_int_equal(loose_count(world), 2 * BRICKS);
    tephra_world_destroy(world);
}

static void a_lifespan_starts_when_the_break_is_seen(void **state)
{
    (void)state;
    tephra_world *world = world_with_budget(BRICKS);
    tephra_destructible walls[2];
    break_walls(world, walls, 2);
    take_steps(world, 600);
    assert_int_equal(state_of(world, walls[0]), TEPHRA_STATE_GONE);
    assert_int_equal(state_of(world, walls[1]), TEPHRA_STATE_BROKEN);
    take_steps(world, 1);
    assert_int_equal(state_of(world, walls[1]), TEPHRA_STATE_GONE);
    tephra_world_destroy(world);
}

static bool makes_debris(tephra_world *world)
{
    tephra_destructible made;
    assert_ok(tephra_world_debris(world, "wall", NULL, &made));
    return made.generation != 0;
}

static void ready_debris(tephra_world *world)
{
    yard_define(world, wall_desc(world));
    assert_ok(tephra_world_preload(world, "wall", NULL, NULL));
    assert_ok(tephra_world_wait_for_assets(world));
}

static void debris_takes_its_turn_is_not_solid_and_frees_itself_after_10_s(void **state)
{
    tephra_world *world = *state;
    ready_debris(world);
    for (int i = 0; i < 11; i++)
        assert_true(makes_debris(world));
    assert_int_equal(loose_count(world), 240);
    assert_int_equal(queued(world), 1);
    assert_false(is_solid(world, 0.3, 1.2));
    take_steps(world, 599);
    assert_int_equal(loose_count(world), 264);
    take_steps(world, 2);
    assert_int_equal(tephra_world_stats(world)->objects + loose_count(world), 0);
    assert_true(makes_debris(world));
}

static void there_is_no_debris_on_a_dedicated_server_or_at_low_detail(void **state)
{
    (void)state;
    for (tephra_role role = 0; role <= TEPHRA_ROLE_CLIENT; role++)
        for (tephra_detail detail = 0; detail <= TEPHRA_DETAIL_LOW; detail++)
        {
            tephra_world_desc settings = yard_desc(role);
            settings.detail = detail;
            tephra_world *world = tephra_world_create(&settings);
            ready_debris(world);
            assert_int_equal(makes_debris(world),
                             role != TEPHRA_ROLE_DEDICATED && detail != TEPHRA_DETAIL_LOW);
            assert_ok(tephra_world_step(world, 10));
            size_t size;
            assert_int_equal(tephra_world_stats(world)->objects, 0);
            assert_null(tephra_world_poll_message(world, &size));
            tephra_world_destroy(world);
        }
}

static void debris_whose_meshes_have_not_loaded_is_skipped_or_waits(void **state)
{
    (void)state;
    for (tephra_debris_loading loading = 0; loading <= TEPHRA_DEBRIS_WAIT; loading++)
    {
        tephra_world_desc settings = tephra_world_desc_default();
        settings.debris_loading = loading;
        tephra_world *world = tephra_world_create(&settings);
        yard_define(world, wall_desc(world));
        assert_int_equal(makes_debris(world), loading == TEPHRA_DEBRIS_WAIT);
        assert_ok(tephra_world_wait_for_assets(world));
        assert_true(makes_debris(world));
        tephra_world_destroy(world);
    }
}

static void a_preload_starts_at_70_percent_or_below(void **state)
{
    tephra_world *world = *state;
    yard_define(world, wall_desc(world));
    static const float fractions[] = {1, 0.7001F, 0.7F};
    for (int i = 0; i < 3; i++)
    {
        bool started;
        assert_ok(tephra_world_preload(world, "wall", &fractions[i], &started));
        assert_ok(tephra_world_wait_for_assets(world));
        assert_int_equal(started, i == 2);
        assert_int_equal(tephra_world_stats(world)->meshes_loaded, i == 2);
    }
}

static void there_is_no_debris_at_15_fps_or_in_a_wave_of_100(void **state)
{
    tephra_world *world = *state;
    ready_debris(world);
    static const double reports[][3] = {{15, 0, 0}, {15.01, 99, 1}, {60, 100, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < LENGTH(reports); i++)
    {
        assert_ok(tephra_world_set_status(world, &reports[i][0], &reports[i][1]));
        take_steps(world, 10);
        assert_int_equal(makes_debris(world), reports[i][2] != 0);
    }
}

static void without_a_report_fps_follows_the_steps_but_not_one_hitch(void **state)
{
    tephra_world *world = *state;
    ready_debris(world);
    assert_ok(tephra_world_step(world, 2));
    assert_near(tephra_world_status(world)->fps, 60, 0);
    run_for(world, 1, 1.0F / 15);
    assert_false(makes_debris(world));
    run_for(world, 1, 1.0 / 16);
    assert_true(makes_debris(world));
}

static double script_rules(void *state, tephra_hook hook, double given,
                           const tephra_question *question, void *kind)
{
    (void)question;
    assert_int_equal(hook, TEPHRA_HOOK_DEBRIS_LIFESPAN);
    assert_ptr_equal(kind, state);
    return given * *(double *)state;
}

typedef struct verdict
{
    tephra_world *world;
    double factor;
} verdict;

static double host_rules(void *user, tephra_hook hook, double so_far,
                         const tephra_question *question)
{
    verdict *self = user;
    assert_int_equal(question->status->fragments, loose_count(self->world));
    assert_int_equal(tephra_world_debris(self->world, "wall", NULL, NULL), TEPHRA_ERROR_INVALID);
    return hook == TEPHRA_HOOK_DEBRIS_LIFESPAN ? so_far * self->factor : so_far;
}

static int debris_seconds(tephra_world *world)
{
    int seconds = 0;
    for (makes_debris(world); loose_count(world) > 0; seconds++)
        assert_ok(tephra_world_step(world, 1));
    return seconds;
}

static void scripts_replace_the_built_in_rule_and_the_host_has_the_last_word(void **state)
{
    tephra_world *world = *state;
    double factor = 0.3;
    tephra_destructible_desc desc = wall_desc(world);
    desc.user = &factor;
    yard_define(world, desc);
    place_wall(world, AT(0, 0, 50), 0);
    assert_ok(tephra_world_wait_for_assets(world));
    assert_ok(tephra_world_set_status(world, &(double){10}, NULL));
    verdict host = {world, 2};
    tephra_world_set_policy(world, host_rules, &host);
    assert_int_equal(debris_seconds(world), 0);
    tp_world_set_script_policy(world, script_rules, &factor, 1U << TEPHRA_HOOK_DEBRIS_LIFESPAN);
    assert_int_equal(debris_seconds(world), 6);

    host.factor = NAN;
    assert_int_equal(debris_seconds(world), 3);
    assert_int_equal(debris_seconds(world), 3);
    assert_contains(tephra_world_poll_log(world, TEPHRA_LOG_ERROR), "debris_lifespan");
    assert_null(tephra_world_poll_log(world, TEPHRA_LOG_ERROR));
}

static void a_packs_scripts_have_at_most_1024_pieces_of_debris(void **state)
{
    tephra_world *world = *state;
    static uint32_t alive;
    ready_debris(world);
    for (int i = 0; i < 1100; i++)
        assert_ok(tp_world_debris_for_script(world, "wall", NULL, &alive));
    assert_int_equal(tephra_world_stats(world)->objects, 1024);
    assert_ok(tephra_world_step(world, 10));
    assert_int_equal(alive, 1014);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        YARD_TEST(ten_walls_break_at_once_and_a_hundred_take_ten_frames_in_order),
        cmocka_unit_test(the_budget_holds_to_the_fragment_and_infinity_is_none),
        cmocka_unit_test(a_large_break_waits_for_an_unspent_frame_and_nothing_passes_it),
        cmocka_unit_test(a_removed_object_leaves_the_queue_and_an_unloaded_one_stays_broken),
        cmocka_unit_test(a_lifespan_starts_when_the_break_is_seen),
        YARD_TEST(debris_takes_its_turn_is_not_solid_and_frees_itself_after_10_s),
        cmocka_unit_test(there_is_no_debris_on_a_dedicated_server_or_at_low_detail),
        cmocka_unit_test(debris_whose_meshes_have_not_loaded_is_skipped_or_waits),
        YARD_TEST(a_preload_starts_at_70_percent_or_below),
        YARD_TEST(there_is_no_debris_at_15_fps_or_in_a_wave_of_100),
        YARD_TEST(without_a_report_fps_follows_the_steps_but_not_one_hitch),
        YARD_TEST(scripts_replace_the_built_in_rule_and_the_host_has_the_last_word),
        YARD_TEST(a_packs_scripts_have_at_most_1024_pieces_of_debris),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
