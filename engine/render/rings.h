// The GPU's copies of ring emitters: a buffer for each, which gets only the particles that it
// lacks.
#ifndef TEPHRA_RENDER_RINGS_H
#define TEPHRA_RENDER_RINGS_H

#include "render/cursors.h"
#include "render/fences.h"

#include <tephra/render.h>

typedef struct tp_ring_copy
{
    uint64_t id;
    uint32_t capacity; ///< The ring's, which the buffer exceeds by its slack.
    tp_buffer buffer;
    tp_cursors cursors;
    struct tp_ring_copy *next_spare;
} tp_ring_copy;

/// The owner sets the first four members, and zeroes the rest.
typedef struct tp_rings
{
    tp_context *context;
    tp_backend *backend;
    const tp_fences *fences;
    tephra_render_stats *stats;

    tp_ring_copy **copies; ///< In order of id.
    size_t count, capacity;
    tp_ring_copy *spares; ///< Of rings that are gone, for later ones. Newest first.
} tp_rings;

void tp_rings_destroy(tp_rings *rings);

/// Makes spares of the copies whose ring is gone, and frees spares that are many and long unused.
void tp_rings_sweep(tp_rings *rings, bool (*has_ring)(void *user, uint64_t id), void *user);

/// Brings the ring's copy up to date, for draws that the next fence follows. Null on failure.
const tp_ring_copy *tp_rings_upload(tp_rings *rings, const tephra_ring *ring);

tp_ring_block tp_ring_block_of(const tephra_ring *ring, tephra_blend blend);

#endif
