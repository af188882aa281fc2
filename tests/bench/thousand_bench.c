// A thousand crates against a hundred, on several threads, and one after another. It needs nothing
// but this program.
#include "crates_trial.h"

#include <stdio.h>

enum
{
    CRATES = 1000,
    COLUMNS = 32,
    SAMPLES = 25,
};

typedef struct side
{
    crate_scene scene;
    double (*clock)(void);
    uint64_t hash;
} side;

static double mean_step(void *context)
{
    side *self = context;
    crate_world *state = crate_tephra.create(&self->scene);
    double mean = crate_time(&crate_tephra, state, self->clock).mean;
    self->hash = tephra_world_hash(state->world);
    crate_tephra.destroy(state);
    return mean;
}

static side thousand(uint32_t threads, double (*clock)(void))
{
    side self = {crate_hundred(true), clock, 0};
    self.scene.crates = CRATES;
    self.scene.columns = COLUMNS;
    self.scene.threads = threads;
    return self;
}

static void measure_size(bench *run)
{
    side many = thousand(1, bench_cpu_ns), few = {crate_hundred(true), bench_cpu_ns, 0};
    bench_result result =
        bench_compare(run, (bench_side){mean_step, &many}, (bench_side){mean_step, &few});
    bench_report(run, (bench_figure){"Mean step of 1,000 crates", "ms", result, "100 crates",
                                     BENCH_COST, .target = 12});
}

// A `speed` of 0 is no target.
static void measure_threads(bench *run, uint32_t threads, double speed)
{
    char what[64];
    (void)snprintf(what, sizeof what, "1,000 crates on %u threads", threads);
    if (!bench_has_cores(run, what, threads))
        return;
    side one = thousand(1, bench_wall_ns), many = thousand(threads, bench_wall_ns);
    bench_result result =
        bench_compare(run, (bench_side){mean_step, &many}, (bench_side){mean_step, &one});
    bench_require(many.hash == one.hash, NULL, "giving the same hash as one thread");
    bench_report(run,
                 (bench_figure){what, "ms", result, "One thread", BENCH_SPEED, .target = speed});
}

static void settle(crate_world *state)
{
    for (int steps = 0; crate_tephra.awake(state) > 0; steps++)
    {
        bench_require(steps < 3600, NULL, "settling the fragments within a minute");
        crate_tephra.step(state);
    }
}

typedef struct series
{
    crate_world *state;
    uint32_t next;
} series;

// The damage and the step after it, for a crate that breaks while all before it lie asleep.
static double next_break(series *self)
{
    double start = bench_cpu_ns();
    tephra_destructible_damage(self->state->world, self->state->objects[self->next++], 100, NULL,
                               NULL);
    crate_tephra.step(self->state);
    double cost = (bench_cpu_ns() - start) / 1e6;
    settle(self->state);
    return cost;
}

static void measure_late_breaks(bench *run)
{
    crate_scene scene = thousand(1, NULL).scene;
    scene.spacing = 8; // no crate's pieces reach another's
    series early = {crate_tephra.create(&scene), 0}, late = {crate_tephra.create(&scene), 0};
    while (late.next < CRATES - SAMPLES)
        next_break(&late);
    double firsts[SAMPLES], lasts[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
    {
        firsts[i] = next_break(&early);
        lasts[i] = next_break(&late);
    }
    bench_report(run, (bench_figure){"The last 25 breaks of 1,000", "ms",
                                     bench_medians(lasts, firsts, SAMPLES), "The first 25",
                                     BENCH_EXCESS, .target = 10});
    crate_tephra.destroy(early.state);
    crate_tephra.destroy(late.state);
}

void bench_thousand(bench *run)
{
    measure_size(run);
    measure_threads(run, 2, 0);
    measure_threads(run, 8, 4);
    measure_late_breaks(run);
}
