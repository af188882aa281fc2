// Each allocation fails in turn: an error comes back, the call works when tried again, the result
// is the same, and nothing leaks.
#include "unit/rationed.h"
#include "unit/stage.h"

typedef struct trial
{
    rationed memory;
    tephra_world *world;
    int errors;
} trial;

static bool failed(trial *self, bool ok)
{
    if (ok)
        return false;
    assert_true(rationed_has_failed(&self->memory));
    assert_contains(self->world ? tephra_world_last_error(self->world) : "memory", "memory");
    assert_int_equal(++self->errors, 1);
    return true;
}

static const char *shout(void *user, const tephra_batch *batch)
{
    (void)user;
    for (uint32_t i = 0; i < batch->count; i++)
        batch->emit(batch, i, "born");
    return NULL;
}

static void define(trial *self)
{
    static const tephra_key keys[TEPHRA_MAX_KEYS] = {[TEPHRA_MAX_KEYS - 1] = {1, {1, 1, 1, 1}}};
    static const tephra_param params[] = {{"density", TEPHRA_TYPE_FLOAT, {100}}};
    recipe r;
    recipe_init(&r, "all");
    recipe_burst(&r, 150);
    r.effect.params = params;
    r.effect.param_count = LENGTH(params);
    r.emitter.rate = tephra_parameter("density");
    r.emitter.duration = 0.1;
    r.emitter.lods = &(tephra_lod){10, tephra_number(1), NULL, 0};
    r.emitter.lod_count = 1;
    recipe_add(&r, "lifetime", between(0.1, 0.2));
    recipe_add(&r, "sphere", UNSET);
    recipe_add(&r, "color_over_life", tephra_curve(keys, LENGTH(keys)));
    recipe_add(&r, "size_over_life", tephra_curve(keys, LENGTH(keys)));
    recipe_add_custom(&r, "shout", "float a; vec3 b;", NULL)->spawn = shout;
    do
        r.emitter.texture = tephra_texture_create(self->world, 1, 1, (const uint8_t[4]){0});
    while (failed(self, r.emitter.texture.generation != 0));
    while (failed(self, tephra_world_define_effect(self->world, &r.effect) == TEPHRA_OK))
        continue;
    tephra_texture_release(self->world, r.emitter.texture);
}

static void play_round(trial *self, uint64_t *hash)
{
    tephra_view view = tephra_view_default();
    for (int i = 0; i < 20; i++)
        while (failed(self, tephra_world_play(self->world, "all", NULL).generation != 0))
            continue;
    for (int frame = 0; frame < 30; frame++)
    {
        failed(self, tephra_world_step(self->world, FRAME) == TEPHRA_OK); // it has still stepped
        while (failed(self, tephra_world_draw_list(self->world, &view) != NULL))
            continue;
        while (tephra_world_poll_event(self->world))
            continue;
        *hash += tephra_world_hash(self->world);
    }
    assert_int_equal(tephra_world_stats(self->world)->effects, 0);
}

static void set_up(trial *self)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.allocator = rationed_allocator(&self->memory);
    desc.threads = 2;
    do
        self->world = tephra_world_create(&desc);
    while (failed(self, self->world != NULL));
    define(self);
}

static void test_every_allocation_may_fail(void **state)
{
    (void)state;
    uint64_t expected = 0;
    for (uint64_t fail_at = 0;; fail_at++)
    {
        trial self = {.memory.fail_at = fail_at};
        uint64_t hash = 0;
        set_up(&self);
        play_round(&self, &hash);
        assert_int_equal(tephra_world_stats(self.world)->bytes, self.memory.bytes);
        tephra_world_destroy(self.world);

        expected = fail_at == 0 ? hash : expected;
        assert_int_equal(hash, expected);
        assert_int_equal(self.memory.bytes, 0);
        assert_int_equal(self.errors, rationed_has_failed(&self.memory));
        if (fail_at > self.memory.calls)
        {
            assert_true(fail_at > 50);
            break;
        }
    }
}

static void test_a_warm_world_does_not_allocate(void **state)
{
    (void)state;
    trial self = {0};
    uint64_t hash = 0;
    set_up(&self);
    play_round(&self, &hash);
    uint64_t warm = self.memory.calls, held = self.memory.bytes;
    for (int round = 0; round < 3; round++)
        play_round(&self, &hash);
    assert_int_equal(self.memory.calls, warm);
    tephra_world_trim(self.world);
    assert_true(self.memory.bytes < held - 20 * sizeof(tephra_block[2048 / TEPHRA_LANES]));
    tephra_world_destroy(self.world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_allocation_may_fail),
        cmocka_unit_test(test_a_warm_world_does_not_allocate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
