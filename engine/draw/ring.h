// The cursors of an upload ring: which bytes of a GPU buffer may be written now. No GPU is needed.
//
// Take room, write it, submit the draws that read it, then name the fence that follows them. The
// room comes back when that fence has passed. Nothing here waits: when there is no room, move to a
// new buffer of tp_ring_next_capacity(), and let the driver free the old one in its own time.
#ifndef TEPHRA_DRAW_RING_H
#define TEPHRA_DRAW_RING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum
{
    TP_RING_ALIGNMENT = 64, ///< Of each part's offset: a cache line, and any vertex format's.
    TP_RING_MARKS = 64,
    TP_RING_SMALLEST = 1 << 16,
    TP_RING_AMPLE = 1 << 28, ///< Past this, a GPU that lags is no reason to grow.
};

/// Room that is in flight until `fence` has passed.
typedef struct tp_ring_mark
{
    uint64_t fence;
    size_t amount;
} tp_ring_mark;

/// A queue of marks, oldest first. Zeroed, it is empty.
typedef struct tp_ring_marks
{
    uint32_t first, count;
    tp_ring_mark items[TP_RING_MARKS];
} tp_ring_marks;

/// Fences count upwards.
void tp_ring_marks_add(tp_ring_marks *marks, uint64_t fence, size_t amount);

/// Removes the marks of `passed` and earlier fences, and returns the room that they held.
size_t tp_ring_marks_retire(tp_ring_marks *marks, uint64_t passed);

/// Zeroed, it is a ring with no buffer.
typedef struct tp_ring
{
    size_t capacity;
    size_t head;     ///< Where the next bytes go.
    size_t used;     ///< The bytes before `head`, round the wrap, that must not be written.
    size_t unfenced; ///< The newest of those, which no mark covers yet.
    tp_ring_marks marks;
} tp_ring;

/// Room for whole elements. The second part, if it has any, starts at the buffer's beginning.
typedef struct tp_ring_span
{
    size_t offset[2];
    uint32_t count[2];
} tp_ring_span;

/// Starts again on a new, idle buffer. `capacity` is a multiple of TP_RING_ALIGNMENT.
void tp_ring_reset(tp_ring *ring, size_t capacity);

/// Returns false, and changes nothing, if the elements would overwrite bytes in flight.
bool tp_ring_take(tp_ring *ring, uint32_t stride, uint32_t count, tp_ring_span *span);

/// What was taken since the last call stays in flight until `fence`. Fences count upwards.
void tp_ring_fence(tp_ring *ring, uint64_t fence);

/// Frees what was in flight until `passed` or an earlier fence.
void tp_ring_retire(tp_ring *ring, uint64_t passed);

/// The size of the buffer to move to when `bytes` did not fit.
size_t tp_ring_next_capacity(const tp_ring *ring, size_t bytes);

#endif
