// The store of payload blocks. Live particles are dense from the first lane of the first block.
#ifndef TEPHRA_PARTICLES_BLOCKS_H
#define TEPHRA_PARTICLES_BLOCKS_H

#include "particles/emitter.h"

struct tp_survey;

extern const tp_store tp_block_store;

static inline uint32_t tp_blocks_for(uint32_t particles)
{
    return (particles + TEPHRA_LANES - 1) / TEPHRA_LANES;
}

/// The columns from particle `index` to the end of its block, with that particle as lane 0.
static inline tephra_block *tp_lanes(const tp_emitter *emitter, uint32_t index)
{
    return (tephra_block *)(emitter->memory +
                            (size_t)(index / TEPHRA_LANES) * emitter->def->block_size +
                            index % TEPHRA_LANES * sizeof(float));
}

static inline float *tp_column(const tephra_block *lanes, uint32_t column)
{
    return (float *)lanes + (size_t)column * TEPHRA_LANES;
}

/// After the blocks: a bit for each lane of each, which holds between a survey and the burial.
static inline uint64_t *tp_dead(const tp_emitter *emitter)
{
    return (uint64_t *)tp_lanes(emitter, tp_blocks_for(emitter->def->info.max) * TEPHRA_LANES);
}

// The members of tp_block_store that have files of their own.
void tp_blocks_update(tp_emitter *emitter, const tp_slice *slice);
void tp_blocks_give_birth(tp_emitter *emitter, const tp_slice *slice, const tp_births *births,
                          const tephra_emit_desc *emit);
void tp_blocks_admit(tp_emitter *emitter, const tp_step *step, uint32_t first);
/// The same for all of its particles, which the caller has surveyed as newborn.
void tp_blocks_admit_surveyed(tp_emitter *emitter, const tp_step *step,
                              const struct tp_survey *survey);
void tp_blocks_adopt(tp_emitter *emitter, const tp_emitter *old, const tp_step *step,
                     tephra_block *scratch);

/// Fills the places of the dead from the end. `deaths` counts them in each of `tasks` equal shares
/// of the blocks from `first_block` on.
void tp_blocks_bury(tp_emitter *emitter, const tp_jobs *jobs, uint32_t first_block,
                    const uint32_t *deaths, uint32_t tasks);

#endif
