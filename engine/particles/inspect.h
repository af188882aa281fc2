// Reading an emitter from outside: its particles, its bounds and its hash.
#ifndef TEPHRA_PARTICLES_INSPECT_H
#define TEPHRA_PARTICLES_INSPECT_H

#include "particles/kernels/kernels.h"

/// `index` is below the emitter's count.
tephra_particle tp_emitter_particle(const tp_emitter *emitter, const tp_kernels *kernels,
                                    uint32_t index);

/// How far, in the world, a sprite can reach from its particle's position.
float tp_emitter_margin(const tp_emitter *emitter);

/// Widens `bounds` to hold the effect's particles. Returns false if it has none.
bool tp_effect_widen_bounds(const tp_effect *effect, tephra_bounds *bounds);

uint64_t tp_emitter_hash(const tp_emitter *emitter, const tp_kernels *kernels, uint64_t hash);

#endif
