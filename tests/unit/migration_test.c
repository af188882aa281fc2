// Playing effects under a definition that changes.
#include "unit/rationed.h"
#include "unit/stage.h"

#include "world/internal.h"

// Writes its number plus the id into every column of its payload, and disturbs the particle.
typedef struct marker
{
    uint32_t columns;
    float number;
} marker;

static const char *mark(void *user, const tephra_batch *batch)
{
    const marker *self = user;
    for (uint32_t i = 0; i < batch->count; i++)
    {
        tephra_block *lanes = batch_lanes(batch, i);
        for (uint32_t c = 0; c < self->columns; c++)
            *column_of(lanes, batch->payload_column + c) = self->number + (float)*lanes->id;
        *lanes->position[1] += self->number;
        batch->emit(batch, i, "marked");
    }
    return NULL;
}

static void stream(recipe *r)
{
    recipe_init(r, "stream");
    r->emitter.rate = tephra_number(120);
    recipe_add(r, "velocity", tephra_vector(1, 0, 0));
}

static void test_fields_match_by_label_name_and_type(void **state)
{
    recipe r;
    stream(&r);
    recipe_add_custom(&r, "a", "float gone, kept; vec2 retyped;", &(marker){4, 1000})->spawn = mark;
    recipe_add_custom(&r, "b", "float kept;", &(marker){1, 2000})->spawn = mark;
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 1, FRAME);
    while (tephra_world_poll_event(*state))
        continue;

    stream(&r);
    recipe_add_custom(&r, "b", "float kept;", &(marker){1, 3000})->spawn = mark;
    recipe_add_custom(&r, "a", "vec3 retyped; float kept, fresh;", &(marker){5, 4000})->spawn =
        mark;
    recipe_add_custom(&r, "no_spawn", "float zero;", NULL);
    assert_ok(tephra_world_define_effect(*state, &r.effect));
    assert_ok(tephra_effect_stop(*state, effect));
    run_for(*state, FRAME, FRAME);

    assert_int_equal(count_of(*state, effect), 120);
    assert_null(tephra_world_poll_event(*state));
    for (uint32_t i = 0; i < 120; i++)
    {
        tephra_particle p = particle_at(*state, effect, i);
        const double expected[] = {2000, 4000, 4000, 4000, 1000, 4000, -(double)p.id};
        for (uint32_t c = 0; c < LENGTH(expected); c++)
            assert_near(*column_of(p.columns, TEPHRA_BASE_COLUMNS + c), expected[c] + p.id, 0);
        assert_near(p.position.y, 3000, 0);
        assert_near(p.position.x, 1 + FRAME - (p.id + 1) / 120.0, 1e-5);
    }
}

static void busy(recipe *r, bool custom, tephra_value drag)
{
    static const tephra_key grow[] = {{0, {1, 1, 1}}, {1, {3, 3, 3}}};
    static const tephra_burst bursts[] = {{0, {TEPHRA_VALUE_SINGLE, .a.constant = {7}}},
                                          {0.2, {TEPHRA_VALUE_SINGLE, .a.constant = {5}}}};
    stream(r);
    r->emitter.rate = tephra_number(77);
    r->emitter.bursts = bursts;
    r->emitter.burst_count = LENGTH(bursts);
    r->emitter.duration = 0.5;
    r->emitter.loop = true;
    recipe_add(r, "lifetime", between(0.5, 1));
    recipe_add(r, "sphere", UNSET);
    recipe_add(r, "drag", drag);
    recipe_add(r, "size_over_life", tephra_curve(grow, LENGTH(grow)));
    if (custom)
        recipe_add_custom(r, "idle", NULL, NULL);
}

static void test_redefining_in_every_step_changes_nothing(void **state)
{
    tephra_world *other = tephra_world_create(NULL);
    recipe r;
    busy(&r, false, between(1, 2));
    tephra_effect effect = recipe_play(&r, *state, NULL), twin = recipe_play(&r, other, NULL);
    for (int frame = 0; frame < 120; frame++)
    {
        tephra_position at = {0.1 * frame, 0, 0};
        assert_ok(tephra_effect_move(*state, effect, &at, NULL));
        assert_ok(tephra_effect_move(other, twin, &at, NULL));
        assert_ok(tephra_world_define_effect(*state, &r.effect));
        run_for(*state, FRAME, FRAME);
        run_for(other, FRAME, FRAME);
        assert_int_equal(tephra_world_hash(*state), tephra_world_hash(other));
    }
    assert_int_equal(tephra_world_stats(*state)->spawned, 2 * 77 + 4 * 12);
    tephra_world_destroy(other);
}

static void test_particles_look_the_same_in_any_storage_and_space(void **state)
{
    recipe r;
    busy(&r, false, between(1, 2));
    tephra_play_desc play = tephra_play_desc_default();
    play.rotation = (tephra_quat){1, 2, 3, 4};
    play.scale = 2;
    tephra_effect effect = recipe_play(&r, *state, &play);
    run_for(*state, 1, FRAME);
    assert_ok(tephra_effect_teleport(*state, effect, &(tephra_position){5, 6, 7}, NULL));
    tephra_particle before = particle_at(*state, effect, 66);

    for (int change = 1; change <= 4; change++)
    {
        busy(&r, change % 2, between(1, 2));
        r.emitter.space = change == 2 || change == 3 ? TEPHRA_SPACE_LOCAL : TEPHRA_SPACE_WORLD;
        assert_ok(tephra_world_define_effect(*state, &r.effect));
        tephra_particle p = particle_at(*state, effect, 66);
        assert_near(p.position.x, before.position.x, 1e-4);
        assert_near(p.old_position.z, before.old_position.z, 1e-4);
        assert_near(p.velocity.y, before.velocity.y, 1e-5);
        assert_near(p.size.x, before.size.x, 1e-5);
    }
}

static void test_an_edited_range_reaches_live_particles(void **state)
{
    recipe r;
    busy(&r, false, between(1, 2));
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 0.4, FRAME);
    float drawn = *column_of(particle_at(*state, effect, 3).columns, TEPHRA_BASE_COLUMNS);
    busy(&r, false, between(10, 20));
    assert_ok(tephra_world_define_effect(*state, &r.effect));
    assert_near(*column_of(particle_at(*state, effect, 3).columns, TEPHRA_BASE_COLUMNS), 10 * drawn,
                1e-5);
}

static void test_emitters_and_max_may_change(void **state)
{
    recipe r;
    stream(&r);
    r.emitter.name = "old";
    tephra_effect effect = recipe_play(&r, *state, NULL);
    run_for(*state, 1, FRAME);

    tephra_emitter_desc emitters[] = {r.emitter, r.emitter};
    emitters[0].name = "new";
    emitters[1].max = 70;
    r.effect.emitters = emitters;
    r.effect.emitter_count = 2;
    assert_ok(tephra_world_define_effect(*state, &r.effect));
    run_for(*state, 0.5, FRAME);
    assert_int_equal(tephra_effect_count(*state, effect, "old"), 70);
    assert_int_equal(tephra_effect_count(*state, effect, "new"), 60);

    r.effect.emitter_count = 1;
    assert_ok(tephra_world_define_effect(*state, &r.effect));
    assert_int_equal(count_of(*state, effect), 60);
    assert_int_equal(tephra_world_stats(*state)->spawned, 180);
}

static void test_only_parameters_that_the_game_set_outlast_their_default(void **state)
{
    tephra_param params[] = {{"set", TEPHRA_TYPE_FLOAT, {1}}, {"left", TEPHRA_TYPE_FLOAT, {1}}};
    recipe r;
    stream(&r);
    r.effect.params = params;
    r.effect.param_count = 2;
    tephra_effect effect = recipe_play(&r, *state, NULL);
    assert_ok(tephra_effect_set(*state, effect, &(tephra_argument){"set", 1, {5}}));
    params[0] = (tephra_param){"left", TEPHRA_TYPE_FLOAT, {2}};
    params[1] = (tephra_param){"set", TEPHRA_TYPE_FLOAT, {2}};
    assert_ok(tephra_world_define_effect(*state, &r.effect));
    double value[4];
    assert_ok(tephra_effect_get(*state, effect, "set", value));
    assert_near(value[0], 5, 0);
    assert_ok(tephra_effect_get(*state, effect, "left", value));
    assert_near(value[0], 2, 0);
}

static void test_an_edited_point_default_follows_the_origin(void **state)
{
    tephra_param target = {"target", TEPHRA_TYPE_POINT, {1}};
    recipe r;
    stream(&r);
    r.effect.params = &target;
    r.effect.param_count = 1;
    tephra_effect effect = recipe_play(&r, *state, NULL);
    assert_ok(tephra_world_shift_origin(*state, (tephra_position){100, 0, 0}));
    target.value[0] = 7;
    assert_ok(tephra_world_define_effect(*state, &r.effect));
    double value[4];
    assert_ok(tephra_effect_get(*state, effect, "target", value));
    assert_near(value[0], 7 - 100, 0);
}

typedef struct court
{
    tephra_world *world;
    tp_definition *good, *tried;
    int passes, failures;
} court;

static void verdict(void *state, const char *failed)
{
    court *self = state;
    ++*(failed ? &self->failures : &self->passes);
    if (!failed)
        return;
    tp_world_uninstall(self->world, self->tried);
    tp_world_install(self->world, self->good);
}

static const char *spoil_and_fail(void *user, const tephra_batch *batch)
{
    (void)user;
    *batch->blocks->position[1] = 99;
    batch->emit(batch, 0, "from the bad version");
    return "bad.lua:4: broken";
}

static void open_court(court *self, tephra_world *world, const recipe *good)
{
    *self = (court){.world = world, .good = tp_world_compile(world, &good->effect)};
    *tp_world_extension(world) = (tp_extension){.state = self, .verdict = verdict};
    tp_world_install(world, self->good);
    assert_ok(tp_world_migrate(world, false));
}

static void put_on_trial(court *self, const recipe *r)
{
    tp_world_release_definition(self->world, self->tried);
    self->tried = tp_world_compile(self->world, &r->effect);
    tp_world_install(self->world, self->tried);
    assert_ok(tp_world_migrate(self->world, true));
}

static void close_court(court *self)
{
    tp_world_release_definition(self->world, self->tried);
    tp_world_release_definition(self->world, self->good);
    *tp_world_extension(self->world) = (tp_extension){0};
}

static void meddle(tephra_world *world, tephra_effect effect)
{
    assert_ok(tephra_effect_move(world, effect, &(tephra_position){3, 0, 0}, NULL));
    assert_ok(tephra_effect_emit(world, effect, NULL, NULL));
    assert_ok(tephra_world_shift_origin(world, (tephra_position){0, 10, 0}));
}

static void test_a_version_that_fails_its_first_step_leaves_no_trace(void **state)
{
    tephra_world *other = tephra_world_create(NULL);
    recipe r;
    busy(&r, false, between(1, 2));
    court self;
    open_court(&self, *state, &r);
    tephra_effect effect = tephra_world_play(*state, "stream", NULL),
                  twin = recipe_play(&r, other, NULL);
    run_for(*state, 1, FRAME);
    run_for(other, 1, FRAME);

    for (uint32_t max = 5; max <= 6; max++) // two saves before one step
    {
        stream(&r);
        r.emitter.max = max;
        recipe_add_custom(&r, "bad", "float x;", NULL)->update = spoil_and_fail;
        put_on_trial(&self, &r);
    }
    meddle(*state, effect);
    meddle(other, twin);
    run_for(*state, 3 * FRAME, FRAME);
    run_for(other, 3 * FRAME, FRAME);

    assert_int_equal(self.failures, 1);
    assert_int_equal(tephra_world_hash(*state), tephra_world_hash(other));
    assert_null(tephra_world_poll_event(*state));
    assert_contains(tephra_world_poll_log(*state, TEPHRA_LOG_ERROR), "last good version");
    assert_null(tephra_world_poll_log(*state, TEPHRA_LOG_ERROR));
    close_court(&self);
    tephra_world_destroy(other);
}

static void test_a_spawn_that_the_first_step_does_not_reach_is_tried_too(void **state)
{
    recipe r;
    stream(&r);
    r.emitter.rate = tephra_number(2);
    court self;
    open_court(&self, *state, &r);
    recipe_add_custom(&r, "bad", NULL, NULL)->spawn = spoil_and_fail;
    put_on_trial(&self, &r);
    tephra_effect late = tephra_world_play(*state, "stream", NULL);
    run_for(*state, 2, FRAME);
    assert_int_equal(self.failures, 1);
    assert_int_equal(count_of(*state, late), 4);
    close_court(&self);
}

static void test_a_good_version_revives_an_emitter_that_had_failed(void **state)
{
    recipe r;
    stream(&r);
    recipe_add_custom(&r, "bad", NULL, NULL)->spawn = spoil_and_fail;
    court self;
    open_court(&self, *state, &r);
    tephra_effect effect = tephra_world_play(*state, "stream", NULL);
    run_for(*state, 1, FRAME);
    put_on_trial(&self, &r); // no worse than before, so it must not hold back other edits
    run_for(*state, 1, FRAME);
    assert_int_equal(count_of(*state, effect), 0);
    stream(&r);
    put_on_trial(&self, &r);
    run_for(*state, 1, FRAME);
    assert_int_equal(self.passes, 2);
    assert_int_equal(count_of(*state, effect), 120);
    close_court(&self);
}

static void test_what_is_left_of_a_failed_version_holds_back_no_later_one(void **state)
{
    recipe r;
    stream(&r);
    court self;
    open_court(&self, *state, &r);
    r.effect.name = "added";
    recipe_add_custom(&r, "bad", NULL, NULL)->update = spoil_and_fail;
    put_on_trial(&self, &r);
    tephra_effect left = tephra_world_play(*state, "added", NULL);
    run_for(*state, FRAME, FRAME);
    stream(&r);
    put_on_trial(&self, &r);
    run_for(*state, FRAME, FRAME);
    assert_true(count_of(*state, left) > 0);
    assert_int_equal(self.failures, 1);
    assert_int_equal(self.passes, 1);
    close_court(&self);
}

static void test_an_effect_that_was_removed_runs_out(void **state)
{
    recipe r;
    stream(&r);
    recipe_add(&r, "lifetime", tephra_number(1));
    court self;
    open_court(&self, *state, &r);
    tephra_effect effect = tephra_world_play(*state, "stream", NULL);
    run_for(*state, 1, FRAME);
    tp_world_uninstall(*state, self.good);
    assert_ok(tp_world_migrate(*state, true));
    run_for(*state, 0.5, FRAME);
    assert_in_range(count_of(*state, effect), 59, 60);
    run_for(*state, 0.6, FRAME);
    assert_false(tephra_effect_alive(*state, effect));
    close_court(&self);
}

static void test_a_migration_without_memory_changes_nothing(void **state)
{
    (void)state;
    rationed memory = {0};
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = rationed_allocator(&memory);
    tephra_world *world = tephra_world_create(&desc);
    recipe r;
    busy(&r, false, between(1, 2));
    recipe_play(&r, world, NULL);
    tephra_world_play(world, "stream", NULL);
    run_for(world, 1, FRAME);
    uint64_t hash = tephra_world_hash(world), attempt = 0;

    busy(&r, true, tephra_number(1));
    for (;; attempt++)
    {
        memory.fail_at = memory.calls + attempt + 1;
        if (tephra_world_define_effect(world, &r.effect) == TEPHRA_OK)
            break;
        assert_int_equal(tephra_world_hash(world), hash);
        assert_int_equal(tephra_world_find_effect(world, "stream")->emitters[0]->module_count, 5);
    }
    assert_true(attempt > 5);
    tephra_world_destroy(world);
    assert_int_equal(memory.bytes, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORLD_TEST(test_fields_match_by_label_name_and_type),
        WORLD_TEST(test_redefining_in_every_step_changes_nothing),
        WORLD_TEST(test_particles_look_the_same_in_any_storage_and_space),
        WORLD_TEST(test_an_edited_range_reaches_live_particles),
        WORLD_TEST(test_emitters_and_max_may_change),
        WORLD_TEST(test_only_parameters_that_the_game_set_outlast_their_default),
        WORLD_TEST(test_an_edited_point_default_follows_the_origin),
        WORLD_TEST(test_a_version_that_fails_its_first_step_leaves_no_trace),
        WORLD_TEST(test_a_spawn_that_the_first_step_does_not_reach_is_tried_too),
        WORLD_TEST(test_a_good_version_revives_an_emitter_that_had_failed),
        WORLD_TEST(test_what_is_left_of_a_failed_version_holds_back_no_later_one),
        WORLD_TEST(test_an_effect_that_was_removed_runs_out),
        cmocka_unit_test(test_a_migration_without_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
