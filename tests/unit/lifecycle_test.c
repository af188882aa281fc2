// Handles, hooks, events and failing modules.
#include "unit/stage.h"

typedef struct witness
{
    tephra_world *world;
    int starts, finishes, releases, others;
} witness;

static void one_shot(recipe *r, witness *seen)
{
    recipe_init(r, "shot");
    recipe_burst(r, 10);
    recipe_add(r, "lifetime", tephra_number(0.1));
    r->effect.user = seen;
}

static int drain(tephra_world *world, tephra_event_type type)
{
    int count = 0;
    for (const tephra_event *event; (event = tephra_world_poll_event(world)) != NULL;)
        count += event->type == type;
    return count;
}

static void test_a_stale_handle_is_harmless_after_its_slot_is_reused(void **state)
{
    recipe r;
    one_shot(&r, NULL);
    tephra_effect old = recipe_play(&r, *state, NULL);
    run_for(*state, 1, FRAME);
    assert_int_equal(drain(*state, TEPHRA_EVENT_FINISHED), 1);
    tephra_effect fresh = tephra_world_play(*state, "shot", NULL);
    assert_int_equal(fresh.index, old.index);

    const tephra_effect stale[] = {old, {0, 0}, {999, 1}};
    for (uint32_t i = 0; i < LENGTH(stale); i++)
    {
        assert_false(tephra_effect_alive(*state, stale[i]));
        assert_int_equal(tephra_effect_kill(*state, stale[i]), TEPHRA_ERROR_STALE);
        assert_int_equal(tephra_effect_restart(*state, stale[i]), TEPHRA_ERROR_STALE);
        assert_int_equal(tephra_effect_emit(*state, stale[i], NULL, NULL), TEPHRA_ERROR_STALE);
        assert_null(tephra_effect_particle(*state, stale[i], NULL, 0));
    }
    assert_true(tephra_effect_alive(*state, fresh));
}

static void count_start(void *user, tephra_effect effect)
{
    (void)effect;
    ((witness *)user)->starts++;
}

static void restart_twice(void *user, const tephra_event *event)
{
    witness *seen = user;
    assert_int_equal(tephra_world_step(seen->world, 1), TEPHRA_ERROR_INVALID);
    if (++seen->finishes < 3)
        assert_ok(tephra_effect_restart(seen->world, event->effect));
}

static void count_release(void *user)
{
    ((witness *)user)->releases++;
}

static void test_a_hook_may_restart_its_effect_and_a_replaced_definition_is_released(void **state)
{
    witness seen = {*state, .starts = 0};
    recipe r;
    one_shot(&r, &seen);
    r.effect.on_start = count_start;
    r.effect.on_event = restart_twice;
    r.effect.on_release = count_release;
    tephra_effect effect = recipe_play(&r, *state, NULL);

    run_for(*state, 1, FRAME);
    assert_false(tephra_effect_alive(*state, effect));
    assert_int_equal(seen.starts, 3);
    assert_int_equal(seen.finishes, 3);
    assert_int_equal(tephra_world_stats(*state)->spawned, 30);

    assert_int_equal(seen.releases, 0);
    one_shot(&r, NULL);
    assert_ok(tephra_world_define_effect(*state, &r.effect));
    assert_int_equal(seen.releases, 1);
}

static void play_another(void *user, tephra_effect effect)
{
    witness *seen = user;
    seen->starts++;
    tephra_world_play(seen->world, "shot", NULL);
    assert_ok(tephra_effect_kill(seen->world, effect));
}

static void test_start_hooks_cannot_recurse_without_end(void **state)
{
    witness seen = {*state, .starts = 0};
    recipe r;
    one_shot(&r, &seen);
    r.effect.on_start = play_another;
    recipe_play(&r, *state, NULL);
    assert_int_equal(seen.starts, 16);
    assert_int_equal(tephra_world_stats(*state)->effects, 0);
}

static const char *shout(void *user, const tephra_batch *batch)
{
    (void)user;
    for (uint32_t i = 0; i < batch->count; i++)
        batch->emit(batch, i, "hello");
    return NULL;
}

static void count_events(void *user, const tephra_event *event)
{
    ((witness *)user)->others += event->type == TEPHRA_EVENT_MODULE;
}

static void test_a_flood_of_unread_events_costs_no_hook_and_no_finish(void **state)
{
    witness seen = {0};
    recipe r;
    one_shot(&r, &seen);
    recipe_burst(&r, 20000);
    r.emitter.max = 20000;
    r.effect.on_event = count_events;
    recipe_add_custom(&r, "shout", NULL, NULL)->update = shout;
    recipe_play(&r, *state, NULL);
    run_for(*state, 1, FRAME);
    assert_int_equal(seen.others, 6 * 20000);
    assert_int_equal(tephra_world_stats(*state)->events_dropped, 6 * 20000 - 65536);
    assert_int_equal(drain(*state, TEPHRA_EVENT_FINISHED), 1);
}

static const char *meddle_then_fail(void *user, const tephra_batch *batch)
{
    witness *seen = user;
    assert_int_equal(tephra_world_play(seen->world, "leak", NULL).generation, 0);
    assert_int_equal(tephra_world_step(seen->world, 1), TEPHRA_ERROR_INVALID);
    return batch->time > 0.505 ? "leak.lua:9: broken" : NULL;
}

static void test_a_failing_module_is_reported_once_and_its_particles_go_on(void **state)
{
    witness seen = {*state, .starts = 0};
    recipe r;
    recipe_init(&r, "leak");
    r.emitter.rate = tephra_number(60);
    recipe_add(&r, "velocity", tephra_vector(1, 0, 0));
    recipe_add_custom(&r, "fragile", NULL, &seen)->update = meddle_then_fail;
    tephra_effect effect = recipe_play(&r, *state, NULL);
    tephra_world_play(*state, "leak", NULL);
    run_for(*state, 2, FRAME);

    assert_contains(tephra_world_poll_log(*state, TEPHRA_LOG_ERROR), "leak.lua:9: broken");
    assert_null(tephra_world_poll_log(*state, TEPHRA_LOG_ERROR));
    assert_int_equal(tephra_world_stats(*state)->particles, 60);
    assert_near(particle_with_id(*state, effect, 0).position.x, 2 - FRAME, 1e-4);
    assert_true(tephra_effect_alive(*state, effect));
}

static void test_a_refused_or_empty_step_changes_nothing(void **state)
{
    recipe r;
    one_shot(&r, NULL);
    recipe_add(&r, "cone", UNSET);
    recipe_play(&r, *state, NULL);
    run_for(*state, FRAME, FRAME);
    uint64_t hash = tephra_world_hash(*state);
    assert_ok(tephra_world_step(*state, 0));
    const double bad[] = {-1e-9, NAN, INFINITY};
    for (uint32_t i = 0; i < LENGTH(bad); i++)
        assert_int_equal(tephra_world_step(*state, bad[i]), TEPHRA_ERROR_INVALID);
    assert_int_equal(tephra_world_hash(*state), hash);
    run_for(*state, FRAME, FRAME);
    assert_int_not_equal(tephra_world_hash(*state), hash);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_a_stale_handle_is_harmless_after_its_slot_is_reused),
        WORLD_TEST(test_a_hook_may_restart_its_effect_and_a_replaced_definition_is_released),
        WORLD_TEST(test_start_hooks_cannot_recurse_without_end),
        WORLD_TEST(test_a_flood_of_unread_events_costs_no_hook_and_no_finish),
        WORLD_TEST(test_a_failing_module_is_reported_once_and_its_particles_go_on),
        WORLD_TEST(test_a_refused_or_empty_step_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
