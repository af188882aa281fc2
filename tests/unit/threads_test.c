// The number of threads, and whose they are, must change nothing.
#include "unit/stage.h"

typedef struct outcome
{
    uint64_t particles, sprites, events;
} outcome;

static uint64_t digest(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 1099511628211U;
    return hash;
}

static const char *kill_some(void *user, const tephra_batch *batch)
{
    (void)user;
    for (uint32_t i = 0; i < batch->count; i++)
        if (tephra_random(batch->random_key, *batch_lanes(batch, i)->id, 0) < 0.01F)
        {
            *batch_lanes(batch, i)->life = 1;
            batch->emit(batch, i, "pop");
        }
    return NULL;
}

static void play_fountains(tephra_world *world, double rate, int copies, tephra_blend blend,
                           bool custom)
{
    recipe r;
    recipe_init(&r, NULL);
    recipe_rename(&r, world);
    r.emitter.rate = tephra_number(rate);
    r.emitter.max = (uint32_t)(rate * 0.2);
    r.emitter.blend = blend;
    recipe_add(&r, "lifetime", between(0.05, 0.3));
    recipe_add(&r, "sphere", UNSET);
    recipe_add(&r, "cone", UNSET);
    recipe_add(&r, "gravity", UNSET);
    if (custom)
        recipe_add_custom(&r, "pop", NULL, NULL)->update = kill_some;
    recipe_add(&r, "drag", between(0.2, 0.4));
    recipe_play(&r, world, NULL);
    while (--copies > 0)
        tephra_world_play(world, r.name, NULL);
}

static outcome run(tephra_world_desc desc)
{
    tephra_world *world = tephra_world_create(&desc);
    play_fountains(world, 150000, 1, TEPHRA_BLEND_ADDITIVE, false);
    play_fountains(world, 100000, 1, TEPHRA_BLEND_PREMULTIPLIED, true);
    play_fountains(world, 1000, 100, TEPHRA_BLEND_ALPHA, false);
    tephra_view view = tephra_view_default();
    tephra_view_look_at(&view, (tephra_position){0, 1, 9}, (tephra_position){0}, 1, 1, 0.1F, 100);

    outcome result = {0};
    for (int frame = 1; frame <= 24; frame++)
    {
        assert_ok(tephra_world_step(world, FRAME));
        for (const tephra_event *event; (event = tephra_world_poll_event(world)) != NULL;)
            result.events = digest(result.events + 1, &event->position, sizeof event->position);
    }
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    assert_true(list->sprite_count > 50000);
    result.sprites = digest(0, list->vertices, list->vertex_bytes);
    result.particles = tephra_world_hash(world);
    tephra_world_destroy(world);
    return result;
}

static void run_backwards(void *user, tephra_task *task, void *context, uint32_t count)
{
    ++*(int *)user;
    while (count-- > 0)
        task(context, count);
}

static void test_threads_change_nothing(void **state)
{
    (void)state;
    tephra_world_desc desc = tephra_world_desc_default();
    outcome alone = run(desc);
    for (desc.threads = 2; desc.threads <= 8; desc.threads += 3)
    {
        outcome shared = run(desc);
        assert_memory_equal(&shared, &alone, sizeof alone);
    }

    int batches = 0;
    desc.jobs = (tephra_jobs){run_backwards, &batches};
    outcome hosted = run(desc);
    assert_memory_equal(&hosted, &alone, sizeof alone);
    assert_true(batches > 24);

    desc.seed = 1;
    assert_int_not_equal(run(desc).particles, alone.particles);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_threads_change_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
