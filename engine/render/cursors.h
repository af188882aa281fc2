// The cursors of a ring emitter's copy on the GPU. No GPU is needed.
//
//     free ........ expired ........ uploaded ........ written
//       in flight          live             new
//
// A particle is uploaded once and drawn until it expires. Its slot is free again when the fence
// after the last draw that read it has passed.
#ifndef TEPHRA_RENDER_CURSORS_H
#define TEPHRA_RENDER_CURSORS_H

#include "draw/ring.h"

/// Zeroed but for `slots`, it describes an idle buffer.
typedef struct tp_cursors
{
    uint32_t slots;
    uint32_t head;              ///< The slot for particle `uploaded`.
    uint32_t in_flight;         ///< The slots before the live ones that are not yet free.
    uint64_t expired, uploaded; ///< Particles, as a tephra_ring counts them.
    uint64_t fence;             ///< Follows the latest draw of the live ones. The owner sets it.
    tp_ring_marks marks;
} tp_cursors;

/// Makes the particles from `expired` up to `written` the live ones, and gives slots to the
/// `*fresh` newest, which the buffer lacks. Returns false if that would overwrite a slot in flight.
bool tp_cursors_follow(tp_cursors *cursors, uint64_t expired, uint64_t written, uint64_t passed,
                       uint32_t *fresh);

/// Lets every particle expire, so that the buffer can go on with another ring's.
void tp_cursors_forget(tp_cursors *cursors);

/// Where the `count` newest particles are, oldest first.
tp_ring_span tp_cursors_newest(const tp_cursors *cursors, uint32_t count, uint32_t stride);

/// The size of a buffer for a ring of `capacity`, in place of one of `outgrown` slots, or of 0.
uint32_t tp_cursors_next_slots(uint32_t capacity, uint32_t outgrown);

#endif
