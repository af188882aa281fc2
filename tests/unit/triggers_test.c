// Triggers and sleep as C sees them, and the memory that they take.
#include "rationed.h"
#include "stage.h"

enum
{
    PARENTS = 300,
};

// Each parent dies after 0.1 s, and leaves two children that do the same but leave none.
static tephra_result define_chain(tephra_world *world)
{
    tephra_trigger_desc trigger = tephra_trigger_desc_default();
    trigger.on = TEPHRA_ON_DEATH;
    trigger.emit = "emitter";
    trigger.count = tephra_number(2);
    trigger.generations = 1;
    recipe chain;
    recipe_init(&chain, "chain");
    recipe_burst(&chain, PARENTS);
    recipe_add(&chain, "lifetime", tephra_number(0.1));
    chain.emitter.name = "emitter";
    chain.emitter.triggers = &trigger;
    chain.emitter.trigger_count = 1;
    return tephra_world_define_effect(world, &chain.effect);
}

static void a_chain_allocates_nothing_once_warm(void **state)
{
    tephra_world *world = *state;
    assert_ok(define_chain(world));
    uint64_t allocations[2];
    for (int round = 0; round < 2; round++)
    {
        tephra_world_play(world, "chain", NULL);
        run_for(world, 0.25, FRAME);
        allocations[round] = tephra_world_stats(world)->allocations;
    }
    assert_int_equal(tephra_world_stats(world)->spawned, 2 * 3 * PARENTS);
    assert_int_equal(allocations[1], allocations[0]);
}

static void a_trigger_that_memory_does_not_allow_is_counted(void **state)
{
    (void)state;
    rationed ration = {0};
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = rationed_allocator(&ration);
    tephra_world *world = tephra_world_create(&desc);
    assert_ok(define_chain(world));
    tephra_effect effect = tephra_world_play(world, "chain", NULL);
    ration.fail_at = ration.calls + 1;
    assert_int_equal(tephra_world_step(world, 0.15), TEPHRA_ERROR_MEMORY);
    assert_int_equal(tephra_world_stats(world)->events_dropped, 1);
    assert_int_equal(count_of(world, effect), 2 * (PARENTS - 1));
    tephra_world_destroy(world);
    assert_int_equal(ration.bytes, 0);
}

// A far camera looks away from the origin.
static void turn_away(tephra_world *world)
{
    assert_ok(tephra_world_set_camera(world, &(tephra_camera){{0, 0, -1000}, {0, 0, -2000}}));
}

static void any_allocation_of_a_sleeping_chain_may_fail(void **state)
{
    (void)state;
    for (uint64_t fail_at = 1, calls = 1; fail_at <= calls; fail_at++)
    {
        rationed ration = {0};
        tephra_world_desc desc = tephra_world_desc_default();
        desc.allocator = rationed_allocator(&ration);
        tephra_world *world = tephra_world_create(&desc);
        uint64_t before = ration.calls;
        ration.fail_at = before + fail_at;
        turn_away(world);
        if (define_chain(world) != TEPHRA_OK)
            assert_ok(define_chain(world));
        tephra_effect effect = tephra_world_play(world, "chain", NULL);
        if (effect.generation == 0)
            effect = tephra_world_play(world, "chain", NULL);
        bool slept = false;
        for (int frame = 0; frame < 20; frame++)
        {
            assert_true(tephra_world_step(world, FRAME) == TEPHRA_OK ||
                        rationed_has_failed(&ration));
            slept |= tephra_effect_asleep(world, effect);
        }
        assert_true(slept);
        const tephra_stats *stats = tephra_world_stats(world);
        assert_int_equal(stats->effects, 0);
        // An event that was lost may also be the effect's finish, which has no children.
        assert_in_range(stats->spawned, 3 * PARENTS - 2 * stats->events_dropped, 3 * PARENTS);
        calls = ration.calls - before;
        tephra_world_destroy(world);
        assert_int_equal(ration.bytes, 0);
    }
}

static void an_effect_that_another_view_draws_stays_awake(void **state)
{
    tephra_world *world = *state;
    recipe stream;
    recipe_init(&stream, "stream");
    stream.emitter.rate = tephra_number(60);
    tephra_effect effect = recipe_play(&stream, world, NULL);
    turn_away(world);
    run_for(world, 1, FRAME);
    assert_true(tephra_effect_asleep(world, effect));

    tephra_view view = tephra_view_default(); // which takes in the origin
    for (int frame = 0; frame < 3; frame++)
    {
        assert_non_null(tephra_world_draw_list(world, &view));
        assert_ok(tephra_world_step(world, FRAME));
        assert_false(tephra_effect_asleep(world, effect));
    }
    assert_int_equal(tephra_world_stats(world)->spawned, 63);
    assert_ok(tephra_world_step(world, FRAME));
    assert_true(tephra_effect_asleep(world, effect));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_chain_allocates_nothing_once_warm),
        cmocka_unit_test(a_trigger_that_memory_does_not_allow_is_counted),
        cmocka_unit_test(any_allocation_of_a_sleeping_chain_may_fail),
        WORLD_TEST(an_effect_that_another_view_draws_stays_awake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
