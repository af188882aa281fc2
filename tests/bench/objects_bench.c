// What objects cost while nothing happens to them, and what a break costs the network.
#include "crates_trial.h"

#include <tephra/replication.h>

enum
{
    OBJECTS = 10000,
    STEPS = 20000,
};

static tephra_world *world_with_crates(uint32_t pieces)
{
    tephra_world_desc settings = tephra_world_desc_default();
    settings.role = TEPHRA_ROLE_SERVER;
    tephra_world *world = scene_world(&settings);
    tephra_destructible_desc kind = crate_kind(world, pieces);
    crate_define(world, &kind);
    return world;
}

static tephra_destructible place(tephra_world *world, uint32_t number)
{
    uint32_t row = number / 100;
    tephra_place_desc desc = tephra_place_desc_default();
    desc.position = (tephra_position){3.0 * (number % 100), 0.5, 3.0 * row};
    desc.identified = true;
    desc.id = number;
    tephra_destructible object = tephra_world_place(world, "crate", &desc);
    bench_require(object.generation != 0, world, "placing");
    return object;
}

static double measure_steps(void *context)
{
    double start = bench_cpu_ns();
    for (int i = 0; i < STEPS; i++)
        scene_step(context, 1.0 / 60);
    return (bench_cpu_ns() - start) / STEPS;
}

static void bench_intact(bench *run)
{
    tephra_world *many = world_with_crates(24), *one = world_with_crates(24);
    place(one, 0);
    for (uint32_t i = 0; i < OBJECTS; i++)
        place(many, i);
    bench_require(!tephra_world_wait_for_assets(many) && !tephra_world_wait_for_assets(one), NULL,
                  "loading the crates");
    bench_result result =
        bench_compare(run, (bench_side){measure_steps, many}, (bench_side){measure_steps, one});
    bench_report(run, (bench_figure){"A step with 10,000 intact objects", "ns", result,
                                     "One object", BENCH_COST, .target = 1.2});
    uint64_t bytes = tephra_world_stats(many)->bytes - tephra_world_stats(one)->bytes;
    bench_amount(run, "Memory for each intact object", (double)bytes / OBJECTS, "bytes", 0);
    tephra_world_destroy(many);
    tephra_world_destroy(one);
}

static size_t bytes_of_a_break(uint32_t pieces)
{
    tephra_world *world = world_with_crates(pieces);
    tephra_destructible_damage(world, place(world, 0), 100, NULL, NULL);
    bench_require(tephra_world_stats(world)->fragments == pieces, world, "breaking");
    size_t total = 0, size;
    while (tephra_world_poll_message(world, &size))
        total += size;
    tephra_world_destroy(world);
    return total;
}

void bench_objects(bench *run)
{
    bench_intact(run);
    size_t few = bytes_of_a_break(24), many = bytes_of_a_break(500);
    bench_require(few > 0 && many == few, NULL, "sending as much for any number of fragments");
    bench_amount(run, "A full break's message, 24 or 500 fragments", (double)many, "bytes", 48);
}
