// How partitioning, the streaming update and the cell query grow, and a flight through the starter
// pack's town. The generated scenes are flat, with one actor for each 1,024 square metres (16 in a
// cell), listed in no order.
#include "scene.h"

#include "streaming/rtree.h"

#include <tephra/scene.h>
#include <tephra/script.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
    NAME_SIZE = 16,
    UPDATES = 4000,
    CELLS = 100000,
    QUERIES = 20000,
    SCANS = 100,
    LAPS = 20,
    LAP_STEPS = 2400,
};

static const double SPEED = 50, TURN = 6.283185307179586;

// On a circle about the origin that takes LAP_STEPS at SPEED.
static tephra_position flight_path(int step)
{
    double radius = SPEED * SCENE_DT * LAP_STEPS / TURN,
           angle = TURN * (step % LAP_STEPS) / LAP_STEPS;
    return (tephra_position){radius * cos(angle), 10, radius * sin(angle)};
}

typedef struct plain
{
    tephra_world *world;
    uint32_t count;
    double define_ms;
    double bytes; // for each actor
    tephra_source source;
    int step;
} plain;

// The effect has no emitter, so a step costs the streaming and little else.
static plain make_plain(uint32_t count, bool own_bounds)
{
    plain self = {.world = scene_world(NULL), .count = count};
    tephra_actor_desc *actors = bench_allocate(count, sizeof *actors);
    tephra_bounds *bounds = bench_allocate(count, sizeof *bounds);
    char(*names)[NAME_SIZE] = bench_allocate(count, sizeof *names);
    tephra_effect_desc effect = tephra_effect_desc_default();
    effect.name = "marker";
    bench_require(tephra_world_define_effect(self.world, &effect) == TEPHRA_OK, self.world,
                  "defining");
    double side = 32 * sqrt(count);
    uint64_t random = 1, before = tephra_world_stats(self.world)->bytes;
    for (uint32_t i = 0; i < count; i++)
    {
        (void)snprintf(names[i], NAME_SIZE, "actor_%u", i);
        actors[i] = tephra_actor_desc_default();
        actors[i].name = names[i];
        actors[i].kind = effect.name;
        actors[i].position.x = (bench_random(&random) - 0.5) * side;
        actors[i].position.z = (bench_random(&random) - 0.5) * side;
        bounds[i] = (tephra_bounds){.max = {1, 1 + (double)i / count, 1}};
        actors[i].bounds = own_bounds ? &bounds[i] : NULL;
    }
    tephra_scene_desc desc = tephra_scene_desc_default();
    desc.name = "plain";
    desc.actors = actors;
    desc.actor_count = count;
    double start = bench_cpu_ns();
    bench_require(tephra_world_define_scene(self.world, &desc) == TEPHRA_OK, self.world, "a scene");
    self.define_ms = (bench_cpu_ns() - start) / 1e6;
    bench_require(tephra_world_load_scene(self.world, "plain") == TEPHRA_OK, self.world, "loading");
    self.bytes = (double)(tephra_world_stats(self.world)->bytes - before) / count;
    free(actors);
    free(bounds);
    free((void *)names);
    return self;
}

static double partition(void *context)
{
    const plain *self = context;
    tephra_world_unload_scene(self->world, "plain");
    double start = bench_cpu_ns();
    tephra_result result = tephra_world_load_scene(self->world, "plain");
    double time = (bench_cpu_ns() - start) / 1e6;
    bench_require(result == TEPHRA_OK &&
                      tephra_world_loaded_scene_at(self->world, 0)->actor_count == self->count,
                  self->world, "partitioning");
    return time;
}

static double update(void *context)
{
    plain *self = context;
    if (self->source.generation == 0)
        self->source = tephra_world_add_source(self->world, NULL);
    double start = bench_cpu_ns();
    for (int i = 0; i < UPDATES; i++)
    {
        tephra_source_move(self->world, self->source, flight_path(self->step++));
        tephra_world_step(self->world, SCENE_DT);
        while (tephra_world_poll_event(self->world))
            continue;
    }
    double time = (bench_cpu_ns() - start) / UPDATES / 1e3;
    bench_require(tephra_world_stats(self->world)->effects > 200, self->world, "streaming");
    return time;
}

static void measure_growth(bench *run)
{
    plain large = make_plain(1000000, false), medium = make_plain(100000, false);
    bench_result result =
        bench_compare(run, (bench_side){partition, &large}, (bench_side){partition, &medium});
    bench_report(run, (bench_figure){"Partitioning 1,000,000 actors", "ms", result, "100,000",
                                     BENCH_COST, .target = 13});
    bench_amount(run, "Defining them beforehand", large.define_ms, "ms", 0);
    bench_amount(run, "An unloaded actor, with its definition", large.bytes, "bytes", 160);
    tephra_world_destroy(medium.world);
    medium = make_plain(100000, true);
    bench_amount(run, "One with bounds that no other shares", medium.bytes, "bytes", 0);
    tephra_world_destroy(medium.world);

    plain small = make_plain(10000, false);
    result = bench_compare(run, (bench_side){update, &large}, (bench_side){update, &small});
    bench_report(run, (bench_figure){"An update among 1,000,000 actors", "µs", result, "10,000",
                                     BENCH_COST, .target = 1.5});
    tephra_world_destroy(large.world);
    tephra_world_destroy(small.world);
}

typedef struct field
{
    tephra_bounds *cells;
    tp_rtree tree;
    double side;
    uint64_t sum; // of the cells found, each plus one
} field;

static tephra_position next_centre(const field *self, uint64_t *random)
{
    double x = bench_random(random) * self->side;
    return (tephra_position){x, 10, bench_random(random) * self->side};
}

static void tally(void *context, uint32_t item, double distance)
{
    (void)distance;
    ((field *)context)->sum += item + 1;
}

static double query_cells(field *self, int count, bool scan)
{
    uint64_t random = 2;
    self->sum = 0;
    double start = bench_cpu_ns();
    for (int i = 0; i < count; i++)
    {
        tephra_position centre = next_centre(self, &random);
        if (!scan)
            tp_rtree_query(&self->tree, centre, 256, tally, self);
        for (uint32_t cell = 0; scan && cell < CELLS; cell++)
            if (tp_squared_distance(&self->cells[cell], centre) <= 256 * 256)
                tally(self, cell, 0);
    }
    return (bench_cpu_ns() - start) / count / 1e3;
}

static double query(void *context)
{
    return query_cells(context, QUERIES, false);
}

static double scan(void *context)
{
    return query_cells(context, SCANS, true);
}

static void measure_query(bench *run)
{
    static tp_context context;
    tp_context_init(&context, (tephra_allocator){0}, (tephra_logger){0}, NULL);
    const uint32_t row = 316;
    field self = {.cells = bench_allocate(CELLS, sizeof(tephra_bounds)), .side = 128.0 * row};
    uint32_t *items = bench_allocate(CELLS, sizeof *items);
    uint64_t random = 3;
    for (uint32_t i = 0; i < CELLS; i++)
    {
        double x = 128.0 * (i % row) + 20 * bench_random(&random);
        double z = 128 * floor((double)i / row) + 20 * bench_random(&random);
        self.cells[i] = (tephra_bounds){{x, 0, z}, {x + 110, 8, z + 110}};
        items[i] = i;
    }
    bench_require(tp_rtree_build(&self.tree, &context,
                                 (tp_rtree_boxes){self.cells, sizeof *self.cells}, items, CELLS),
                  NULL, "building the tree");
    bench_result result = bench_compare(run, (bench_side){query, &self}, (bench_side){scan, &self});
    scan(&self);
    uint64_t found = self.sum;
    query_cells(&self, SCANS, false);
    bench_require(found > 0 && found == self.sum, NULL, "finding the same cells");
    bench_report(run, (bench_figure){"A query among 100,000 cells", "µs", result, "A scan",
                                     BENCH_SPEED, .target = 100});
    tp_rtree_destroy(&self.tree, &context);
    free(self.cells);
    free(items);
}

// It sorts `times`.
static void report_slow_step(bench *run, const char *what, double *times, int count, double most)
{
    double slow = bench_quantile(times, count, 0.99), median = bench_quantile(times, count, 0.5);
    bench_report(
        run,
        (bench_figure){
            what, "ms", {slow, median, slow / median}, "The median", BENCH_COST, .target = most});
}

// Every lap does the same work, so a step's median over the laps leaves out the machine's hiccups.
static void report_spread(bench *run, double *times)
{
    double typical[LAP_STEPS], laps[LAPS];
    for (int step = 0; step < LAP_STEPS; step++)
    {
        for (int lap = 0; lap < LAPS; lap++)
            laps[lap] = times[lap * LAP_STEPS + step];
        typical[step] = bench_quantile(laps, LAPS, 0.5);
    }
    report_slow_step(run, "The town at 50 m/s: 99th percentile step", times, LAPS * LAP_STEPS, 2);
    report_slow_step(run, "The same, taking each step's median over 20 laps", typical, LAP_STEPS,
                     0);
}

static void fly(bench *run)
{
    tephra_world *world = scene_world(NULL);
    double *times = bench_allocate(LAPS, sizeof(double[LAP_STEPS]));
    const char *path = "content/starter";
    tephra_source_desc desc = tephra_source_desc_default();
    desc.position = flight_path(0);
    tephra_source source = tephra_world_add_source(world, &desc);
    bench_require(tephra_world_mount(world, &path, 1, NULL) == TEPHRA_OK &&
                      tephra_world_load_scene(world, "town") == TEPHRA_OK &&
                      tephra_world_wait_for_assets(world) == TEPHRA_OK,
                  world, "loading the town");

    tephra_stats second = {0};
    const int steps = LAPS * LAP_STEPS;
    for (int step = 0; step < steps; step++)
    {
        double start = bench_cpu_ns();
        tephra_source_move(world, source, flight_path(step));
        scene_step(world, SCENE_DT);
        times[step] = (bench_cpu_ns() - start) / 1e6;
        if (step + 1 == 2 * LAP_STEPS)
            second = *tephra_world_stats(world);
    }
    const tephra_stats last = *tephra_world_stats(world);
    bench_require(last.effects > 100 && last.objects > 100 &&
                      !tephra_world_poll_log(world, TEPHRA_LOG_ERROR),
                  NULL, "flying without an error");
    report_spread(run, times);
    bench_amount(run, "Effects running in the town", (double)last.effects, "", 0);
    bench_amount(run, "Objects placed in the town", (double)last.objects, "", 0);
    bench_nothing(run, "Memory gained from lap 2 to lap 20",
                  (double)last.bytes - (double)second.bytes, "bytes");
    tephra_world_destroy(world);
    free(times);
}

void bench_streaming(bench *run)
{
    measure_growth(run);
    measure_query(run);
    fly(run);
}
