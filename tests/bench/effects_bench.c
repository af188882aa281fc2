// Many small one-shots against one large effect. Each that finishes is played again at once, and
// reading the events and playing count towards the cost.
#include "scene.h"

enum
{
    EFFECTS = 2000,
    BURST = 64,
    CYCLE_STEPS = 150, // the longest lifetime
    STEPS = 60,
};

static void play(tephra_world *world, int number)
{
    int row = number / 50;
    tephra_play_desc desc = tephra_play_desc_default();
    desc.position = (tephra_position){number % 50, 0, row};
    desc.user = (uint64_t)number;
    scene_play(world, "fountain", &desc);
}

/// Returns how many effects started again.
static int step_and_replay(tephra_world *world)
{
    scene_step(world, SCENE_DT);
    int replayed = 0;
    for (const tephra_event *event; (event = tephra_world_poll_event(world)); replayed++)
        play(world, (int)event->user);
    return replayed;
}

static double measure_one_shots(void *context)
{
    tephra_world *world = context;
    double particles = 0;
    int replayed = 0;
    double start = bench_cpu_ns();
    for (int step = 0; step < STEPS; step++)
    {
        replayed += step_and_replay(world);
        particles += (double)tephra_world_stats(world)->particles;
    }
    double cost = (bench_cpu_ns() - start) / particles;
    bench_require(replayed >= STEPS && tephra_world_stats(world)->effects == EFFECTS, NULL,
                  "keeping the one-shots finishing and starting");
    return cost;
}

static tephra_world *one_shots(void)
{
    tephra_world *world = scene_world(NULL);
    tephra_burst burst = {.count = tephra_number(BURST)};
    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.max = BURST;
    emitter.bursts = &burst;
    emitter.burst_count = 1;
    scene_define(world, emitter);

    // Starts are spread over one cycle, so that some effects finish in every step.
    for (int step = 0, started = 0; step < CYCLE_STEPS + SCENE_WARM_STEPS; step++)
    {
        for (; started < EFFECTS && started * CYCLE_STEPS < (step + 1) * EFFECTS; started++)
            play(world, started);
        step_and_replay(world);
    }
    return world;
}

void bench_effects(bench *run)
{
    tephra_world *small = one_shots();
    timed_scene large = scene_fountain(NULL, (uint32_t)tephra_world_stats(small)->particles);
    large.steps = STEPS;
    bench_result result = bench_compare(run, (bench_side){measure_one_shots, small},
                                        (bench_side){scene_measure, &large});
    bench_report(run, (bench_figure){"2,000 one-shots of 64, finishing and starting", "ns", result,
                                     "One large effect", BENCH_COST, .target = 3});
    tephra_world_destroy(small);
    tephra_world_destroy(large.world);
}
