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
    TITLE_SIZE = 96,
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
    tephra_world *world = scene_world(NULL);
    bench_require(tephra_world_mount(world, crate_packs, 3, NULL) == TEPHRA_OK, world, "a mount");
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

// `costs` are by engine, or null if the figure has them. Only a reading that is no ratio can do
// without Jolt.
static void report_all(bench *run, const entrant *entrants, bench_figure figure,
                       const double *costs)
{
    bool jolt = entrants[JOLT].engine;
    if (!jolt && figure.reading != BENCH_AMOUNT)
    {
        bench_skip(run, figure.what, "Jolt is not in build-peers/");
        return;
    }
    if (costs)
    {
        figure.result = (bench_result){costs[TEPHRA], costs[JOLT], costs[TEPHRA] / costs[JOLT]};
        figure.other_cost = costs[BULLET];
    }
    figure.peer = jolt ? "Jolt" : NULL;
    figure.other_peer = entrants[BULLET].engine && isfinite(figure.other_cost) ? "Bullet" : NULL;
    bench_report(run, figure);
}

static void report_time(bench *run, const entrant *entrants, const char *what, const double *ours,
                        const double *jolts, const double *bullets, double speed)
{
    bench_figure figure = {what, "ms", bench_medians(ours, jolts, run->rounds),
                           .reading = BENCH_SPEED, .target = speed};
    figure.other_cost = bullets ? bench_medians(bullets, NULL, run->rounds).cost : HUGE_VAL;
    report_all(run, entrants, figure, NULL);
}

static const char *titled(char title[TITLE_SIZE], const char *what, bool collide)
{
    (void)snprintf(title, TITLE_SIZE, "%s%s", what, collide ? "" : ", not colliding");
    return title;
}

static void report_times(bench *run, const entrant *entrants, bool collide)
{
    const entrant *ours = &entrants[TEPHRA], *jolt = &entrants[JOLT], *bullet = &entrants[BULLET];
    char title[TITLE_SIZE];
    report_time(run, entrants, titled(title, "Worst step with no budget", collide), ours->worst,
                jolt->worst, bullet->worst, collide ? 4 : 0);
    if (entrants[BUDGETED].engine)
        report_time(run, entrants, "Worst frame with the default budget and Lua hooks",
                    entrants[BUDGETED].worst, jolt->worst, NULL, 8);
    report_time(run, entrants, titled(title, "Mean step of the first 2 s", collide), ours->mean,
                jolt->mean, bullet->mean, 2);
    bench_amount(run, titled(title, "A step with all asleep, of that mean", collide),
                 100 * ours->rest.idle_step / bench_medians(ours->mean, NULL, run->rounds).cost,
                 "%", 1);
}

static void report_rest(bench *run, const entrant *entrants, bool collide)
{
    double awake[ENGINES], deepest[ENGINES], overlap[ENGINES], travel[ENGINES];
    for (int i = 0; i < ENGINES; i++)
    {
        const crate_rest *rest = &entrants[i].rest;
        awake[i] = 100 * (1 - rest->asleep_share);
        deepest[i] = 1000 * rest->deepest;
        overlap[i] = 1000 * rest->overlap;
        travel[i] = rest->travel;
    }
    char title[TITLE_SIZE];
    bench_amount(run, titled(title, "Time until all are asleep", collide),
                 entrants[TEPHRA].rest.asleep_at, "s", 6);
    report_all(run, entrants,
               (bench_figure){titled(title, "Awake after 10 s", collide), .unit = "%"}, awake);
    report_all(run, entrants,
               (bench_figure){titled(title, "Deepest in the ground", collide), "mm", .target = 5},
               deepest);
    if (collide)
    {
        bench_require(entrants[TEPHRA].rest.touching > 0, NULL, "finding pieces that touch");
        report_all(run, entrants,
                   (bench_figure){"Overlap of 99% of touching pairs", "mm", .target = 20}, overlap);
    }
    report_all(run, entrants,
               (bench_figure){titled(title, "Mean horizontal travel", collide), "m",
                              .reading = BENCH_DIFFERENCE, .target = 20},
               travel);
}

void bench_crates(bench *run)
{
    crate_engine budgeted = crate_tephra;
    budgeted.create = create_budgeted;
    for (int collide = 1; collide >= 0; collide--)
    {
        entrant entrants[ENGINES] = {{.engine = &crate_tephra},
                                     {.engine = bench_load_peer("jolt", "crate_peer")},
                                     {.engine = bench_load_peer("bullet", "crate_peer")},
                                     {.engine = collide ? &budgeted : NULL}};
        crate_scene scene = crate_hundred(collide);
        race(run, entrants, &scene);
        report_times(run, entrants, collide);
        report_rest(run, entrants, collide);
    }
}
