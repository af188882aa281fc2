#include "crates_trial.h"

#include "geometry/vector.h"

#include <stdlib.h>

enum
{
    TIMED_STEPS = 120,
    ALL_STEPS = 600,
    IDLE_STEPS = 20,
    MOST_TOUCHING = 1 << 16,
};

static const float TOUCHING = 0.001F; // m; a wider gap is no contact

crate_scene crate_hundred(bool collide)
{
    return (crate_scene){crate_pieces(), 100, 10, 1, 3, collide};
}

crate_times crate_time(const crate_engine *engine, void *state, double (*clock)(void))
{
    crate_times times = {0};
    for (int i = 0; i < TIMED_STEPS; i++)
    {
        double start = clock();
        if (i == 0 && engine->shatter)
            engine->shatter(state);
        engine->step(state);
        double ms = (clock() - start) / 1e6;
        times.worst = fmax(times.worst, ms);
        times.mean += ms / TIMED_STEPS;
    }
    return times;
}

/// A piece where it lies.
typedef struct lying
{
    const crate_piece *piece;
    tephra_vec3 centre, corners[CRATE_MOST_CORNERS];
    float radius;
} lying;

static lying lay(const crate_piece *piece, crate_pose pose)
{
    const double *p = pose.position;
    const float *q = pose.rotation;
    lying self = {piece, .centre = {(float)p[0], (float)p[1], (float)p[2]}};
    for (uint32_t i = 0; i < piece->corner_count; i++)
    {
        tephra_vec3 arm =
            tp_rotate((tephra_quat){q[0], q[1], q[2], q[3]}, tp_vec3_of(piece->corners[i]));
        self.corners[i] = tp_add(self.centre, arm);
        self.radius = fmaxf(self.radius, tp_length(arm));
    }
    return self;
}

static float overlap_along(const lying *a, const lying *b, tephra_vec3 axis)
{
    axis = tp_direction(axis, TP_UP);
    float low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int side = 0; side < 2; side++)
        for (uint32_t i = 0; i < (side ? b : a)->piece->corner_count; i++)
        {
            float along = tp_dot(axis, (side ? b : a)->corners[i]);
            low[side] = along < low[side] ? along : low[side];
            high[side] = along > high[side] ? along : high[side];
        }
    return fminf(high[0] - low[1], high[1] - low[0]);
}

// Each edge is in two triangles, once each way round. `once` is true for one of the two.
static tephra_vec3 edge_of(const lying *self, uint32_t index, bool *once)
{
    const uint8_t *triangle = self->piece->triangles[index / 3];
    uint8_t from = triangle[index % 3], to = triangle[(index + 1) % 3];
    *once = from < to;
    return tp_sub(self->corners[to], self->corners[from]);
}

// The shortest push that parts two convex meshes is along a triangle's normal or across two edges.
static float overlap_of(const lying *a, const lying *b)
{
    if (tp_length(tp_sub(a->centre, b->centre)) > a->radius + b->radius + TOUCHING)
        return -INFINITY;
    float overlap = INFINITY;
    bool once;
    for (int side = 0; side < 2; side++)
    {
        const lying *self = side ? b : a;
        for (uint32_t i = 0; i < self->piece->triangle_count && overlap > -TOUCHING; i++)
        {
            tephra_vec3 normal =
                tp_cross(edge_of(self, 3 * i, &once), edge_of(self, 3 * i + 1, &once));
            overlap = fminf(overlap, overlap_along(a, b, normal));
        }
    }
    for (uint32_t i = 0; i < 3 * a->piece->triangle_count && overlap > -TOUCHING; i++)
    {
        bool first;
        tephra_vec3 edge = edge_of(a, i, &first);
        for (uint32_t k = 0; first && k < 3 * b->piece->triangle_count; k++)
        {
            tephra_vec3 other = edge_of(b, k, &once);
            overlap = once ? fminf(overlap, overlap_along(a, b, tp_cross(edge, other))) : overlap;
        }
    }
    return overlap;
}

static void measure_overlaps(const lying *all, uint32_t count, crate_rest *rest)
{
    static double overlaps[MOST_TOUCHING];
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < i && rest->touching < MOST_TOUCHING; k++)
        {
            overlaps[rest->touching] = overlap_of(&all[i], &all[k]);
            rest->touching += overlaps[rest->touching] > -TOUCHING;
        }
    if (rest->touching > 0)
        rest->overlap = bench_quantile(overlaps, (int)rest->touching, 0.99);
}

crate_rest crate_finish(const crate_engine *engine, void *state, const crate_scene *scene)
{
    uint32_t count = scene->crates * CRATE_PIECES;
    crate_rest rest = {.asleep_at = HUGE_VAL};
    for (int taken = TIMED_STEPS; taken < ALL_STEPS; taken++)
    {
        rest.asleep_at = engine->awake(state) ? HUGE_VAL : fmin(rest.asleep_at, taken * CRATE_STEP);
        engine->step(state);
    }
    rest.asleep_share = 1 - (double)engine->awake(state) / count;
    double start = bench_cpu_ns();
    for (int i = 0; i < IDLE_STEPS; i++)
        engine->step(state);
    rest.idle_step = (bench_cpu_ns() - start) / 1e6 / IDLE_STEPS;

    lying *all = bench_allocate(count, sizeof *all);
    for (uint32_t i = 0; i < count; i++)
    {
        uint32_t crate = i / CRATE_PIECES;
        const crate_piece *piece = &scene->pieces[i % CRATE_PIECES];
        all[i] = lay(piece, engine->pose(state, crate, i % CRATE_PIECES));
        // fmax() would pass over a NaN, and a piece that is nowhere would sink into nothing.
        bench_require(isfinite(tp_length(all[i].corners[0])), NULL, "finding every fragment");
        for (uint32_t k = 0; k < piece->corner_count; k++)
            rest.deepest = fmax(rest.deepest, -all[i].corners[k].y);
        rest.travel += hypotf(all[i].centre.x - crate_start(scene, crate, piece->centre, 0),
                              all[i].centre.z - crate_start(scene, crate, piece->centre, 2)) /
                       (float)count;
    }
    if (scene->collide)
        measure_overlaps(all, count, &rest);
    free(all);
    return rest;
}
