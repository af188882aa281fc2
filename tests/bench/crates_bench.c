// The hundred crates, all broken in one frame, beside Jolt and Bullet.
#include "crates_trial.h"

#include <tephra/script.h>

#include <math.h>
#include <stdio.h>

enum
{
    TEPHRA,
    JOLT,
    BULLET,
    BUDGETED,
    ENGINES,
};

typedef struct entrant
{
    const crate_engine *engine; // null if it is missing
    double worst[BENCH_MAX_ROUNDS], mean[BENCH_MAX_ROUNDS];
    crate_rest rest;
} entrant;

// As a game has them: defined in Lua, under a mod's rules and hooks, and with the default budget.
static void *create_budgeted(const crate_scene *scene)
{
    const char *const packs[] = {BENCH_ROOT "/tests/bench/policy/crates.lua",
                                 BENCH_ROOT "/tests/bench/policy/rules.lua",
                                 BENCH_ROOT "/tests/bench/policy/hooks.lua"};
    tephra_world *world = tephra_world_create(NULL);
    bench_require(world && tephra_world_mount(world, packs, 3, NULL) == TEPHRA_OK, world,
                  "a mount");
    return crate_place(world, scene);
}

static void race(const bench *run, entrant *entrants, const crate_scene *scene)
{
    for (int round = 0; round < run->rounds; round++)
        for (entrant *self = entrants + ENGINES; self-- > entrants;)
        {
            if (!self->engine)
                continue;
            void *state = self->engine->create(scene);
            crate_times times = crate_time(self->engine, state, bench_cpu_ns);
            self->worst[round] = times.worst;
            self->mean[round] = times.mean;
            if (self == &entrants[BUDGETED])
                bench_require(tephra_world_stats(((crate_world *)state)->world)->fragments ==
                                  (uint64_t)scene->crates * CRATE_PIECES,
                              NULL, "emptying the queue");
            else if (round == 0) // each round ends the same way
                self->rest = crate_finish(self->engine, state, scene);
            self->engine->destroy(state);
        }
}

// Of each round's `times`, divided by its `peer` unless that is null.
static double median_of(const bench *run, const double *times, const double *peer)
{
    double values[BENCH_MAX_ROUNDS];
    for (int round = 0; round < run->rounds; round++)
        values[round] = times[round] / (peer ? peer[round] : 1);
    return bench_quantile(values, run->rounds, 0.5);
}

// A `share` of 0 is no target.
static void report_time(bench *run, const char *what, const double *ours, const double *jolts,
                        int share)
{
    char target[32] = "";
    if (share)
        (void)snprintf(target, sizeof target, "<= 1/%d of Jolt's", share);
    if (!jolts)
    {
        bench_row(run, what, target, share ? BENCH_SKIPPED : BENCH_NOTE,
                  "%.2f ms; `./dev bench` builds Jolt", median_of(run, ours, NULL));
        return;
    }
    double ratio = median_of(run, ours, jolts);
    bench_row(run, what, target, share ? bench_judge(ratio * share <= 1) : BENCH_NOTE,
              "%.2f ms, Jolt %.2f ms: 1/%.1f", median_of(run, ours, NULL),
              median_of(run, jolts, NULL), 1 / ratio);
}

static void report_peer(bench *run, const entrant *peer)
{
    char what[32];
    (void)snprintf(what, sizeof what, "  %s", peer->engine->name);
    const crate_rest *rest = &peer->rest;
    bench_row(run, what, "", BENCH_NOTE, "worst %.1f ms, mean %.2f ms, travel %.2f m",
              median_of(run, peer->worst, NULL), median_of(run, peer->mean, NULL), rest->travel);
    bench_row(run, "", "", BENCH_NOTE, "%.0f%% asleep at 10 s, %.1f mm in the ground",
              100 * rest->asleep_share, 1000 * rest->deepest);
    if (rest->touching > 0)
        bench_row(run, "", "", BENCH_NOTE, "99%% of %u pairs within %.1f mm", rest->touching,
                  1000 * rest->overlap);
}

static void report(bench *run, const entrant *entrants, bool collide)
{
    const entrant *ours = &entrants[TEPHRA], *jolt = entrants[JOLT].engine ? &entrants[JOLT] : NULL;
    const crate_rest *rest = &ours->rest;
    bench_row(run, collide ? "100 crates, fragments colliding" : "100 crates, not colliding", "",
              BENCH_NOTE, "%s", "");
    report_time(run, "  worst step, with the break", ours->worst, jolt ? jolt->worst : NULL,
                collide ? 4 : 0);
    if (entrants[BUDGETED].engine)
        report_time(run, "  worst frame, budget and Lua hooks", entrants[BUDGETED].worst,
                    jolt ? jolt->worst : NULL, 8);
    report_time(run, "  mean step of the first 2 s", ours->mean, jolt ? jolt->mean : NULL, 2);
    double idle = rest->idle_step / median_of(run, ours->mean, NULL);
    bench_row(run, "  step with all asleep", "< 1% of that mean", bench_judge(idle < 0.01),
              "%.4f ms: %.3f%%", rest->idle_step, 100 * idle);
    bench_row(run, "  all asleep", "within 6 s", bench_judge(rest->asleep_at <= 6), "by %.2f s",
              rest->asleep_at);
    bench_row(run, "  deepest in the ground", "<= 5 mm", bench_judge(rest->deepest <= 0.005),
              "%.2f mm", 1000 * rest->deepest);
    if (collide)
        bench_row(run, "  overlap of touching pairs", "99% under 20 mm",
                  bench_judge(rest->touching > 0 && rest->overlap < 0.02),
                  "99%% of %u within %.2f mm", rest->touching, 1000 * rest->overlap);
    const char *what = "  mean horizontal travel", *target = "within 20% of Jolt's";
    double excess = jolt ? rest->travel / jolt->rest.travel - 1 : 0;
    if (jolt)
        bench_row(run, what, target, bench_judge(fabs(excess) <= 0.2),
                  "%.2f m, Jolt %.2f m: %+.0f%%", rest->travel, jolt->rest.travel, 100 * excess);
    else
        bench_row(run, what, target, BENCH_SKIPPED, "%.2f m", rest->travel);

    for (int i = JOLT; i <= BULLET; i++)
        if (entrants[i].engine)
            report_peer(run, &entrants[i]);
        else
            bench_row(run, i == JOLT ? "  Jolt" : "  Bullet", "", BENCH_SKIPPED,
                      "not in build-peers/");
}

void bench_crates(bench *run)
{
    crate_engine budgeted = crate_tephra;
    budgeted.create = create_budgeted;
    for (int collide = 1; collide >= 0; collide--)
    {
        entrant entrants[ENGINES] = {{.engine = &crate_tephra},
                                     {.engine = crate_load_peer("jolt")},
                                     {.engine = crate_load_peer("bullet")},
                                     {.engine = collide ? &budgeted : NULL}};
        crate_scene scene = crate_hundred(collide);
        race(run, entrants, &scene);
        report(run, entrants, collide);
    }
}
