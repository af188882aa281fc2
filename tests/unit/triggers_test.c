// Triggers that are defined from C, and the memory that they take.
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
    return tephra_world_define(world, &chain.effect);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_chain_allocates_nothing_once_warm),
        cmocka_unit_test(a_trigger_that_memory_does_not_allow_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
