// A playing emitter: its blocks of particles and its clock.
#ifndef TEPHRA_PARTICLES_EMITTER_H
#define TEPHRA_PARTICLES_EMITTER_H

#include "base/events.h"
#include "base/jobs.h"
#include "base/random.h"
#include "base/space.h"
#include "particles/timeline.h"

/// A setting's value for this step: `low`, plus `span` times a random number for a range.
typedef struct tp_uniform
{
    float low[4], span[4];
} tp_uniform;

typedef struct tp_emitter
{
    tp_emitter_def *def;
    struct tp_effect *effect;
    char *blocks;   // live particles are dense from the first lane of the first
    uint64_t *dead; // a bit for each lane of each block, between a survey and the burial
    tp_uniform *uniforms;
    uint64_t enabled; // a bit for each module, by level of detail and failure
    uint32_t count;
    uint32_t slices; // counts them, to key the random numbers of updates
    tp_box extent;   // of the positions, relative to the origin
    float largest;   // the widest stored size: current if it keeps those, else base
    uint32_t lod;
    tp_timeline timeline;
    bool strayed; // a particle was removed because its position was not finite

    uint64_t failed; // a bit for each custom module that did; then it spawns no more
    uint32_t key, next_id;
    tephra_position anchor; // what world-space positions are relative to
    uint32_t anchored_at;   // `slices` when the anchor last moved
    float longest_life;     // among births so far, if a custom module may set it
    double *custom_params;
    uint64_t spawned, dropped;
} tp_emitter;

/// What a step needs from the world.
typedef struct tp_step
{
    const struct tp_kernels *kernels;
    const tp_jobs *jobs;           // null on a worker thread
    const tephra_position *camera; // may be null
    tp_events *events;
} tp_step;

/// A part of a step.
typedef struct tp_slice
{
    const tp_step *step;
    double dt;
    double remaining; // of the step, after this slice
} tp_slice;

static inline uint32_t tp_blocks_for(uint32_t particles)
{
    return (particles + TEPHRA_LANES - 1) / TEPHRA_LANES;
}

/// The columns from particle `index` to the end of its block, with that particle as lane 0.
static inline tephra_block *tp_lanes(const tp_emitter *emitter, uint32_t index)
{
    return (tephra_block *)(emitter->blocks +
                            (size_t)(index / TEPHRA_LANES) * emitter->def->block_size +
                            index % TEPHRA_LANES * sizeof(float));
}

static inline float *tp_column(const tephra_block *lanes, uint32_t column)
{
    return (float *)lanes + (size_t)column * TEPHRA_LANES;
}

static inline bool tp_is_local(const tp_emitter *emitter)
{
    return emitter->def->info.space == TEPHRA_SPACE_LOCAL;
}

static inline uint32_t tp_module_key(const tp_emitter *emitter, const tp_module *module)
{
    return tp_random_key(emitter->key, module->label_hash);
}

/// The size of the one allocation that holds `blocks` and `dead`.
size_t tp_emitter_memory(const tp_emitter_def *def);

/// Chooses the level of detail, and works out the settings that vary (or `all`) at the clock's
/// time.
void tp_emitter_prepare(tp_emitter *emitter, const tp_step *step, bool all);

void tp_emitter_advance(tp_emitter *emitter, const tp_step *step, double dt);

/// Ages, updates and moves the live particles, and removes those that die.
void tp_emitter_update(tp_emitter *emitter, const tp_slice *slice);

/// Appends the births that fit. `emit` is null unless the host asked for them.
void tp_emitter_give_birth(tp_emitter *emitter, const tp_slice *slice, const tp_births *births,
                           const tephra_emit_desc *emit);

/// Takes the particles from `first` on into the bounds, and removes those that died at birth.
void tp_emitter_admit(tp_emitter *emitter, const tp_step *step, uint32_t first);

/// Fills the places of the dead from the end. `deaths` counts them in each of `tasks` equal shares
/// of the blocks from `first_block` on.
void tp_emitter_bury(tp_emitter *emitter, const tp_jobs *jobs, uint32_t first_block,
                     const uint32_t *deaths, uint32_t tasks);

#endif
