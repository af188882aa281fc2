// The fountain's step on one thread, against LÖVE and against only moving its bytes.
#include "love.h"
#include "scene.h"

#include <stdlib.h>
#include <string.h>

enum
{
    // What the fountain's step cannot do without: life, lifetime, drag, rotation and its rate, and
    // three each of position and velocity. The engine may touch more, which counts against it.
    STATE_FLOATS = 11,
};

typedef struct bare_pass
{
    float *floats;
    uint32_t live;
    int steps;
} bare_pass;

#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
__attribute__((target_clones("avx2", "default")))
#endif
static void
read_and_write(float *floats, size_t count)
{
    for (size_t i = 0; i < count; i++)
        floats[i] += 1;
}

static double measure_bare(void *context)
{
    const bare_pass *bare = context;
    double start = bench_cpu_ns();
    for (int step = 0; step < bare->steps; step++)
    {
        read_and_write(bare->floats, (size_t)bare->live * STATE_FLOATS);
        __asm__ volatile("" ::: "memory"); // keeps the passes from being merged
    }
    return (bench_cpu_ns() - start) / bare->steps / bare->live;
}

static bench_result against_bare(const bench *run, scene *fountain, uint32_t live)
{
    size_t bytes = (size_t)live * STATE_FLOATS * sizeof(float);
    bare_pass bare = {aligned_alloc(64, bytes), live, fountain->steps};
    if (!bare.floats)
        abort();
    memset(bare.floats, 0, bytes);
    bench_result result = bench_compare(run, (bench_side){scene_measure, fountain},
                                        (bench_side){measure_bare, &bare});
    free(bare.floats);
    return result;
}

/// `love` is null where it cannot run. With `bare`, coming close to that also meets the target.
static void against_love(bench *run, scene *fountain, love_peer *love, const char *what,
                         double speed, const bench_result *bare)
{
    const double bare_limit = 1.3;
    char target[64];
    (void)snprintf(target, sizeof target, bare ? ">= %gx LOVE, or <= %gx bare" : ">= %gx LOVE",
                   speed, bare_limit);
    bool near_bare = bare && bare->ratio <= bare_limit;
    if (!love)
    {
        bench_row(run, what, target, near_bare ? BENCH_MET : BENCH_SKIPPED,
                  "%.2f ns; `xvfb-run love` does not run here", scene_measure(fountain));
        return;
    }
    bench_result result =
        bench_compare(run, (bench_side){scene_measure, fountain}, (bench_side){love_measure, love});
    bench_row(run, what, target, bench_judge(1 / result.ratio >= speed || near_bare),
              "%.2f ns, LOVE %.1f ns: %.1fx its speed", result.cost, result.peer_cost,
              1 / result.ratio);
}

typedef struct fountain_size
{
    uint32_t live;
    double step_speed, draw_speed; ///< Targets, as multiples of LÖVE's. 0: not measured.
    bool memory_bound;
} fountain_size;

static void measure_size(bench *run, fountain_size size)
{
    scene fountain = scene_fountain(NULL, size.live);
    love_peer peer;
    love_peer *love = love_start(&peer, size.live, fountain.steps) ? &peer : NULL;
    char what[64];

    bench_result bare = against_bare(run, &fountain, size.live);
    (void)snprintf(what, sizeof what, "Fountain step, %u live", size.live);
    against_love(run, &fountain, love, what, size.step_speed, size.memory_bound ? &bare : NULL);
    (void)snprintf(what, sizeof what, "  bare read and write of %zu bytes",
                   STATE_FLOATS * sizeof(float));
    bench_row(run, what, "", BENCH_NOTE, "%.2f ns, bare %.2f ns: %.2fx its cost", bare.cost,
              bare.peer_cost, bare.ratio);

    if (size.draw_speed > 0)
    {
        fountain.draw = true;
        scene_measure(&fountain); // the draw list allocates on its first use
        (void)snprintf(what, sizeof what, "Step and draw list, %u live", size.live);
        against_love(run, &fountain, love, what, size.draw_speed, NULL);
    }
    if (love)
        love_stop(love);
    tephra_world_destroy(fountain.world);
}

void bench_fountain(bench *run)
{
    measure_size(run, (fountain_size){.live = 2048, .step_speed = 4});
    measure_size(run, (fountain_size){
                          .live = 131072, .step_speed = 10, .draw_speed = 6, .memory_bound = true});
    measure_size(run, (fountain_size){.live = 1048576, .step_speed = 10, .memory_bound = true});
}
