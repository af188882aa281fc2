// The largest fountain on several threads against one. It needs nothing but this program.
#include "scene.h"

#include <stdio.h>

enum
{
    LIVE = 1048576,
    STEPS = 60, // long enough for the scheduler to spread the threads
};

static scene fountain_on(uint32_t threads)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads = threads;
    scene fountain = scene_fountain(&desc, LIVE);
    fountain.clock = bench_wall_ns;
    fountain.steps = STEPS;
    return fountain;
}

static void measure_threads(bench *run, uint32_t threads, double speed)
{
    char what[64];
    char target[64];
    (void)snprintf(what, sizeof what, "%u threads, %d live", threads, LIVE);
    (void)snprintf(target, sizeof target, ">= %gx one, same hash", speed);
    if (tephra_cpu_count() < threads)
    {
        bench_row(run, what, target, BENCH_SKIPPED, "this machine has %u processors",
                  tephra_cpu_count());
        return;
    }
    scene one = fountain_on(1);
    scene many = fountain_on(threads);
    bench_result result =
        bench_compare(run, (bench_side){scene_measure, &many}, (bench_side){scene_measure, &one});
    bench_require(tephra_world_hash(many.world) == tephra_world_hash(one.world), NULL,
                  "giving the same hash as one thread");
    bench_row(run, what, target, bench_judge(1 / result.ratio >= speed),
              "%.2f ns, one %.2f ns: %.2fx its speed, same hash", result.cost, result.peer_cost,
              1 / result.ratio);
    tephra_world_destroy(one.world);
    tephra_world_destroy(many.world);
}

void bench_threads(bench *run)
{
    measure_threads(run, 2, 1.7);
    measure_threads(run, 8, 5);
}
