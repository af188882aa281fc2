#include "particles/trail.h"

typedef struct trail_lanes
{
    float age[TEPHRA_LANES]; // up to the oldest sample's
    /// First where the particle was after the latest slice, which `old_position` is not if a module
    /// has placed it. Then a ring of samples. Those from before its birth hold its birthplace.
    float points[][3][TEPHRA_LANES];
} trail_lanes;

/// Where the ring stands.
typedef struct dial
{
    uint32_t samples, newest;
    double interval, lag; // seconds between two samples, and since the newest
} dial;

static trail_lanes *own_lanes(const tp_emitter *emitter, const tephra_block *lanes)
{
    return (trail_lanes *)tp_column(lanes, emitter->def->figure->column);
}

uint32_t tp_trail_columns(const tp_figure *figure)
{
    return 1 + 3 * (figure->segments + 2);
}

static dial dial_of(const tp_emitter *emitter)
{
    const tp_figure *figure = emitter->def->figure;
    double interval = figure->seconds / figure->segments, turns = emitter->figure->clock / interval;
    uint32_t samples = figure->segments + 1;
    return (dial){samples, (uint32_t)fmod(floor(turns), samples), interval,
                  (turns - floor(turns)) * interval};
}

// The index among `points` of the sample that is `back` before the newest.
static uint32_t sample_at(const dial *ring, uint32_t back)
{
    return 1 + (back <= ring->newest ? ring->newest - back : ring->newest + ring->samples - back);
}

static float sample_age(const dial *ring, uint32_t back)
{
    return (float)(ring->lag + back * ring->interval);
}

static uint32_t lanes_from(const tp_emitter *emitter, uint32_t first)
{
    return TP_MIN(emitter->count - first, (uint32_t)TEPHRA_LANES);
}

static void blend(float *restrict out, const float *restrict from, const float *restrict to,
                  float t, uint32_t count)
{
    for (uint32_t lane = 0; lane < count; lane++)
        out[lane] = from[lane] + (to[lane] - from[lane]) * t;
}

void tp_trail_advance(tp_emitter *emitter, double clock_before, double dt)
{
    dial ring = dial_of(emitter);
    double passed =
        floor(emitter->figure->clock / ring.interval) - floor(clock_before / ring.interval);
    uint32_t due = (uint32_t)fmin(passed, ring.samples);
    float oldest = (float)(ring.samples * ring.interval), seconds = (float)fmin(dt, oldest);
    for (uint32_t first = 0; first < emitter->count; first += TEPHRA_LANES)
    {
        const tephra_block *block = tp_lanes(emitter, first);
        trail_lanes *own = own_lanes(emitter, block);
        uint32_t count = lanes_from(emitter, first);
        for (uint32_t back = 0; back < due; back++)
            for (int c = 0; c < 3; c++)
                blend(own->points[sample_at(&ring, back)][c], block->position[c], own->points[0][c],
                      (float)fmin(sample_age(&ring, back) / dt, 1), count);
        memcpy(own->points[0], block->position, sizeof block->position);
        for (uint32_t lane = 0; lane < count; lane++)
            own->age[lane] = TP_MIN(own->age[lane] + seconds, oldest);
    }
}

// Where `path` was `ago` seconds before, or its tail if it does not go back so far.
static tephra_vec3 point_on(const tp_path *path, float ago)
{
    for (uint32_t i = 1; i < path->count; i++)
        if (ago < path->ago[i])
            return tp_add_scaled(path->points[i - 1], tp_sub(path->points[i], path->points[i - 1]),
                                 (ago - path->ago[i - 1]) / (path->ago[i] - path->ago[i - 1]));
    return path->points[path->count - 1];
}

static void put_path(trail_lanes *own, uint32_t lane, const dial *ring, const tp_path *path)
{
    own->age[lane] = path->ago[path->count - 1];
    tp_put_vector(own->points[0][0] + lane, path->points[0]);
    for (uint32_t back = 0; back < ring->samples; back++)
        tp_put_vector(own->points[sample_at(ring, back)][0] + lane,
                      point_on(path, sample_age(ring, back)));
}

void tp_trail_begin(const tp_emitter *emitter, tephra_block *lanes, uint32_t count,
                    const float *ages)
{
    dial ring = dial_of(emitter);
    tp_path path;
    path.count = 2;
    path.ago[0] = 0;
    for (uint32_t lane = 0; lane < count; lane++)
    {
        path.points[0] = tp_vector_in(lanes->position[0] + lane);
        path.points[1] = tp_vector_in(lanes->old_position[0] + lane);
        path.ago[1] = ages[lane];
        put_path(own_lanes(emitter, lanes), lane, &ring, &path);
    }
}

void tp_trail_path(const tp_emitter *emitter, const tephra_block *lanes, tp_path *path)
{
    const trail_lanes *own = own_lanes(emitter, lanes);
    dial ring = dial_of(emitter);
    float span = TP_MIN(*own->age, (float)emitter->def->figure->seconds);
    path->points[0] = tp_vector_in(lanes->position);
    path->ago[0] = 0;
    uint32_t count = 1;
    for (uint32_t back = 0; back < ring.samples && path->ago[count - 1] < span; back++)
    {
        tephra_vec3 last = path->points[count - 1];
        tephra_vec3 point = tp_vector_in(own->points[sample_at(&ring, back)]);
        float ago = TP_MIN(sample_age(&ring, back), *own->age), before = path->ago[count - 1];
        if (ago > span) // so the tail slides, and does not hop from sample to sample
            point = tp_add_scaled(last, tp_sub(point, last), (span - before) / (ago - before));
        path->points[count] = point;
        path->ago[count++] = TP_MIN(ago, span);
    }
    path->count = count;
}

void tp_trail_reanchor(tp_emitter *emitter, const float offset[3])
{
    for (uint32_t first = 0; first < emitter->count; first += TEPHRA_LANES)
    {
        trail_lanes *own = own_lanes(emitter, tp_lanes(emitter, first));
        uint32_t count = lanes_from(emitter, first);
        for (uint32_t point = 0; point < emitter->def->figure->segments + 2; point++)
            for (int c = 0; c < 3; c++)
                for (uint32_t lane = 0; lane < count; lane++)
                    own->points[point][c][lane] -= offset[c];
    }
}

// Into the terms of another emitter's blocks, where the particle is now at `position`.
static void carry_path(tp_path *path, const tp_emitter *old, const tp_emitter *emitter,
                       tephra_vec3 position)
{
    const tp_effect *effect = emitter->effect;
    tp_basis basis = tp_is_local(old) == tp_is_local(emitter) ? tp_basis_make(TP_NO_ROTATION, 1)
                     : tp_is_local(old) ? tp_basis_make(effect->pose.rotation, effect->scale)
                                        : tp_basis_inverse(effect->pose.rotation, effect->scale);
    tephra_vec3 head = path->points[0];
    for (uint32_t i = 0; i < path->count; i++)
        path->points[i] = tp_add(position, tp_basis_apply(&basis, tp_sub(path->points[i], head)));
}

void tp_trail_adopt(const tp_emitter *emitter, tephra_block *block, const tp_emitter *old,
                    const tephra_block *from, uint32_t count)
{
    const tp_figure *figure = emitter->def->figure;
    trail_lanes *own = own_lanes(emitter, block);
    if (old && old->def->figure->seconds == figure->seconds &&
        old->def->figure->segments == figure->segments && tp_is_local(old) == tp_is_local(emitter))
    {
        memcpy(own, own_lanes(old, from), tp_trail_columns(figure) * sizeof own->age);
        return;
    }
    dial ring = dial_of(emitter);
    for (uint32_t lane = 0; lane < count; lane++)
    {
        tephra_vec3 position = tp_vector_in(block->position[0] + lane);
        tp_path path = {1, {position}, {0}};
        if (old)
        {
            tp_trail_path(old, (const tephra_block *)((const float *)from + lane), &path);
            carry_path(&path, old, emitter, position);
        }
        put_path(own, lane, &ring, &path);
    }
}

void tp_trail_widen(const tp_emitter *emitter, tp_box *box)
{
    for (uint32_t first = 0; first < emitter->count; first += TEPHRA_LANES)
    {
        const trail_lanes *own = own_lanes(emitter, tp_lanes(emitter, first));
        uint32_t count = lanes_from(emitter, first);
        for (uint32_t point = 1; point < emitter->def->figure->segments + 2; point++)
            for (uint32_t lane = 0; lane < count; lane++)
                tp_box_include(box, tp_vector_in(own->points[point][0] + lane));
    }
}
