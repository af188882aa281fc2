// Ring emitters: a store in which a particle is written once, and is a function of its age after
// that.
#ifndef TEPHRA_RING_EMITTER_H
#define TEPHRA_RING_EMITTER_H

#include "particles/look.h"

#include <tephra/ring.h>

tp_store_compiler tp_ring_compile;

/// Readies the emitter's ring for one view, and returns it.
const tephra_ring *tp_ring_show(const tp_emitter *emitter, uint64_t id, const tp_eye *eye);

#endif
