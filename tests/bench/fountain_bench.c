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

static bench_result against_bare(const bench *run, timed_scene *fountain, uint32_t live)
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

/// `love` is null where it cannot run.
static void against_love(bench *run, timed_scene *fountain, love_peer *love, const char *what,
                         double speed)
{
    if (!love)
    {
        bench_skip(run, what, "`xvfb-run love` does not run");
        return;
    }
    bench_result result =
        bench_compare(run, (bench_side){scene_measure, fountain}, (bench_side){love_measure, love});
    bench_report(run,
                 (bench_figure){what, "ns", result, "LÖVE's step", BENCH_SPEED, .target = speed});
}

typedef struct fountain_size
{
    const char *name;
    uint32_t live;
    double step_speed, draw_speed; ///< Targets, as multiples of LÖVE's. 0: not measured.
    double bare_cost; ///< A step within this many bare passes need not meet `step_speed`.
} fountain_size;

static void measure_size(bench *run, fountain_size size)
{
    timed_scene fountain = scene_fountain(NULL, size.live);
    love_peer peer;
    love_peer *love = love_start(&peer, size.live, fountain.steps) ? &peer : NULL;
    char what[64];

    bench_result bare = against_bare(run, &fountain, size.live);
    bool near_bare = bare.ratio <= size.bare_cost;
    (void)snprintf(what, sizeof what, "Step, %s live", size.name);
    against_love(run, &fountain, love, what, near_bare ? 0 : size.step_speed);
    (void)snprintf(what, sizeof what, "Step against its bytes, %s live", size.name);
    bench_report(run, (bench_figure){what, "ns", bare, "A plain read and write", BENCH_COST,
                                     .target = near_bare ? size.bare_cost : 0});

    if (size.draw_speed > 0)
    {
        fountain.draw = true;
        scene_measure(&fountain); // the draw list allocates on its first use
        (void)snprintf(what, sizeof what, "Step and draw list, %s live", size.name);
        against_love(run, &fountain, love, what, size.draw_speed);
    }
    if (love)
        love_stop(love);
    tephra_world_destroy(fountain.world);
}

void bench_fountain(bench *run)
{
    measure_size(run, (fountain_size){"2,048", 2048, .step_speed = 4});
    measure_size(run, (fountain_size){"131,072", 131072, .step_speed = 10, .draw_speed = 6,
                                      .bare_cost = 1.3});
    measure_size(run, (fountain_size){"1,048,576", 1048576, .step_speed = 10, .bare_cost = 1.3});
}
