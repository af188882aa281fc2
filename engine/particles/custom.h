// Calling the modules that a script or the host defines.
#ifndef TEPHRA_PARTICLES_CUSTOM_H
#define TEPHRA_PARTICLES_CUSTOM_H

#include "particles/effect.h"

/// What all of an emitter's callbacks in one slice share.
typedef struct tp_caller
{
    tp_emitter *emitter;
    const tp_step *step;
    double remaining;   // of the step, after the slice
    tephra_batch batch; // the user sets `blocks` and `count`, and for births `ages` and `poses`
} tp_caller;

void tp_caller_init(tp_caller *caller, tp_emitter *emitter, const tp_slice *slice,
                    const tp_frame *frame);

/// Runs module `index`'s spawn if the batch has poses, and otherwise its update. A failure is
/// reported and recorded in the emitter.
void tp_caller_run(tp_caller *caller, uint32_t index);

/// The bits below the lowest set one: all of them if none is set.
static inline uint64_t tp_bits_before(uint64_t bits)
{
    return ~bits & (bits - 1);
}

#endif
