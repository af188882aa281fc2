// Sprites that have a facing, a pivot or a flipbook.
#include "particles/quads.h"
#include "particles/kernels/sprites.h"

#include <string.h>

enum
{
    // These key the random first frame and pace apart from the modules' numbers.
    START_DRAW = 0x51A27,
    PACE_DRAW,
};

typedef struct columns
{
    alignas(TP_CACHE_LINE) float position[3][TEPHRA_LANES];
    float right[3][TEPHRA_LANES], up[3][TEPHRA_LANES];
    float frame[TEPHRA_LANES];
} columns;

typedef struct quad_run
{
    const tp_emitter *emitter;
    const tephra_block *lanes;
    size_t count;
    tp_placement placement;
    tephra_quad_rule rule;
} quad_run;

static TP_ALWAYS_INLINE tephra_vec3 vector_at(const float *x, size_t lane)
{
    return (tephra_vec3){x[lane], x[TEPHRA_LANES + lane], x[(size_t)2 * TEPHRA_LANES + lane]};
}

static TP_ALWAYS_INLINE float usable(float value)
{
    return fabsf(value) < TP_HUGE ? value : 0;
}

static TP_ALWAYS_INLINE void put(float (*column)[TEPHRA_LANES], size_t lane, tephra_vec3 v)
{
    column[0][lane] = usable(v.x);
    column[1][lane] = usable(v.y);
    column[2][lane] = usable(v.z);
}

static TP_ALWAYS_INLINE void shape(const quad_run *given, tephra_facing facing,
                                   const float *restrict size, columns *restrict out)
{
    const quad_run run = *given;
    const tephra_block *lanes = run.lanes;
    const float *velocities = run.emitter->def->storage == TP_STORE_BASE
                                  ? (const float *)lanes->base_velocity
                                  : (const float *)lanes->velocity;
    float scale = run.emitter->effect->scale;
    for (size_t lane = 0; lane < run.count; lane++)
    {
        const tp_basis *basis = &run.placement.basis;
        tephra_vec3 position =
            tp_add(tp_basis_apply(basis, vector_at((const float *)lanes->position, lane)),
                   run.placement.offset);
        float width = usable(size[lane] * scale),
              height = usable(size[TEPHRA_LANES + lane] * scale);
        float turns = lanes->rotation[lane] * TURNS_PER_RADIAN;
        turns = fabsf(turns) < 0x1p21F ? turns : 0;
        tp_edges edges =
            facing == TEPHRA_FACING_VELOCITY
                ? tp_edges_stretched(&run.rule, width, height, position,
                                     tp_basis_apply(basis, vector_at(velocities, lane)))
            : facing == TEPHRA_FACING_AXIS
                ? tp_edges_upright(&run.rule, width, height, position)
                : tp_edges_turned(&run.rule, width, height, sine(turns), cosine(turns));
        put(out->position, lane, tp_quad_centre(&run.rule, position, edges));
        put(out->right, lane, edges.right);
        put(out->up, lane, edges.up);
    }
}

// The frames that a particle which never dies has played: it goes by the emitter's clock.
static float played_by_clock(const quad_run *run, float pace)
{
    const tephra_quad_rule *rule = &run->rule;
    double played = run->emitter->timeline.time * rule->per_second * pace;
    return (float)(rule->last_frame < rule->frames ? fmin(played, rule->frames)
                                                   : fmod(played, rule->frames));
}

static void find_frames(const quad_run *given, float *restrict frames)
{
    const quad_run run = *given;
    uint32_t key = run.emitter->key;
    float clock = played_by_clock(&run, 1);
    for (size_t lane = 0; lane < run.count; lane++)
    {
        float lifetime = run.lanes->lifetime[lane];
        float played = run.lanes->life[lane] * (run.rule.per_life + lifetime * run.rule.per_second);
        frames[lane] = lifetime > 0 ? played : clock;
    }
    for (size_t lane = 0; run.rule.slowing > 0 && lane < run.count; lane++)
    {
        float pace = 1 - run.rule.slowing * tp_random(key, run.lanes->id[lane], PACE_DRAW);
        frames[lane] =
            run.lanes->lifetime[lane] > 0 ? frames[lane] * pace : played_by_clock(&run, pace);
    }
    for (size_t lane = 0; lane < run.count; lane++)
        frames[lane] =
            tp_quad_frame(&run.rule, frames[lane], tp_random(key, run.lanes->id[lane], START_DRAW));
}

// A sprite is transposed with few instructions, and has room for all of a quad but its edges.
static void pack(const columns *found, const float *color, size_t count, tephra_quad *quads)
{
    for (size_t first = 0; first < count; first += WIDTH)
    {
        wide position[3], colors[4], no_size[2] = {wide_splat(0), wide_splat(0)};
        for (size_t c = 0; c < 3; c++)
            position[c] = wide_load(found->position[c] + first);
        for (size_t c = 0; c < 4; c++)
            colors[c] = wide_clamp(wide_load(color + c * TEPHRA_LANES + first), 0,
                                   c == 3 ? 1 : TP_LARGEST_HALF);
        tephra_sprite sprites[WIDTH];
        wide_store_sprites(sprites, position, wide_load(found->frame + first), no_size, colors);
        for (size_t i = 0, lane = first; i < WIDTH && lane < count; i++, lane++)
        {
            memcpy(&quads[lane], &sprites[i], offsetof(tephra_quad, right));
            for (size_t c = 0; c < 3; c++)
            {
                quads[lane].right[c] = found->right[c][lane];
                quads[lane].up[c] = found->up[c][lane];
            }
            memcpy(quads[lane].color, sprites[i].color, sizeof sprites[i].color);
        }
    }
}

static void write_run(const quad_run *run, columns *found, tephra_quad *quads)
{
    alignas(TP_CACHE_LINE) tp_looks looks;
    KERNEL(looks)(run->emitter, run->lanes, (uint32_t)run->count, &looks);
    if (run->rule.facing == TEPHRA_FACING_VELOCITY)
        shape(run, TEPHRA_FACING_VELOCITY, looks.size, found);
    else if (run->rule.facing == TEPHRA_FACING_AXIS)
        shape(run, TEPHRA_FACING_AXIS, looks.size, found);
    else
        shape(run, TEPHRA_FACING_FLAT, looks.size, found);
    if (run->rule.frames > 1)
        find_frames(run, found->frame);
    pack(found, looks.color, run->count, quads);
}

void KERNEL(quads)(const tp_emitter *emitter, uint32_t first, uint32_t count,
                   const tp_placement *placement, const tephra_quad_rule *rule, tephra_quad *quads)
{
    quad_run run = {.emitter = emitter, .placement = *placement, .rule = *rule};
    columns found;
    fill(found.frame, 0, TEPHRA_LANES);
    for (uint32_t end = first + count; first < end; first += (uint32_t)run.count)
    {
        run.lanes = tp_lanes(emitter, first);
        run.count = TP_MIN(end - first, TEPHRA_LANES - first % TEPHRA_LANES);
        if (first + run.count < end)
            prefetch_looks(emitter, tp_lanes(emitter, first + (uint32_t)run.count));
        write_run(&run, &found, quads);
        quads += run.count;
    }
}
