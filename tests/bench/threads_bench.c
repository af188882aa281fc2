// The largest fountain on several threads against one. It needs nothing but this program.
#include "scene.h"

#include <stdio.h>

enum
{
    LIVE = 1048576,
    STEPS = 60, // long enough for the scheduler to spread the threads
};

static timed_scene fountain_on(uint32_t threads)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads = threads;
    timed_scene fountain = scene_fountain(&desc, LIVE);
    fountain.clock = bench_wall_ns;
    fountain.steps = STEPS;
    return fountain;
}

static void measure_threads(bench *run, uint32_t threads, double speed)
{
    char what[64];
    (void)snprintf(what, sizeof what, "The fountain's step on %u threads, 1,048,576 live", threads);
    if (!bench_has_cores(run, what, threads))
        return;
    timed_scene one = fountain_on(1);
    timed_scene many = fountain_on(threads);
    bench_result result =
        bench_compare(run, (bench_side){scene_measure, &many}, (bench_side){scene_measure, &one});
    bench_require(tephra_world_hash(many.world) == tephra_world_hash(one.world), NULL,
                  "giving the same hash as one thread");
    bench_report(run,
                 (bench_figure){what, "ns", result, "One thread", BENCH_SPEED, .target = speed});
    tephra_world_destroy(one.world);
    tephra_world_destroy(many.world);
}

void bench_threads(bench *run)
{
    measure_threads(run, 2, 1.7);
    measure_threads(run, 8, 5);
}
