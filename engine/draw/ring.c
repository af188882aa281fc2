#include "draw/ring.h"

#include "base/context.h"

enum
{
    FRAMES_OF_ROOM = 4, // three that a driver may queue, and the one being written
};

static size_t align_up(size_t bytes)
{
    return (bytes + TP_RING_ALIGNMENT - 1) / TP_RING_ALIGNMENT * TP_RING_ALIGNMENT;
}

void tp_ring_reset(tp_ring *ring, size_t capacity)
{
    *ring = (tp_ring){.capacity = capacity};
}

bool tp_ring_take(tp_ring *ring, uint32_t stride, uint32_t count, tp_ring_span *span)
{
    // An idle ring starts from its beginning, which saves a split and so a draw call.
    size_t head = ring->used == 0 ? 0 : ring->head;
    size_t to_end = ring->capacity - head;
    uint32_t first = (uint32_t)TP_MIN(count, to_end / stride);
    size_t bytes = first == count ? align_up((size_t)count * stride)
                                  : to_end + align_up((size_t)(count - first) * stride);
    if (bytes > ring->capacity - ring->used)
        return false;

    *span = (tp_ring_span){.offset = {head, 0}, .count = {first, count - first}};
    ring->head = bytes < to_end ? head + bytes : bytes - to_end;
    ring->used += bytes;
    ring->unfenced += bytes;
    return true;
}

void tp_ring_fence(tp_ring *ring, uint64_t fence)
{
    if (ring->unfenced == 0)
        return;
    // With no mark to spare the newest one grows, and its bytes just come back later.
    bool spare = ring->mark_count < TP_RING_MARKS;
    ring->mark_count += spare;
    tp_ring_mark *mark = &ring->marks[(ring->first_mark + ring->mark_count - 1) % TP_RING_MARKS];
    *mark = (tp_ring_mark){fence, ring->unfenced + (spare ? 0 : mark->bytes)};
    ring->unfenced = 0;
}

void tp_ring_retire(tp_ring *ring, uint64_t passed)
{
    while (ring->mark_count > 0 && ring->marks[ring->first_mark].fence <= passed)
    {
        ring->used -= ring->marks[ring->first_mark].bytes;
        ring->first_mark = (ring->first_mark + 1) % TP_RING_MARKS;
        ring->mark_count--;
    }
}

size_t tp_ring_next_capacity(const tp_ring *ring, size_t bytes)
{
    size_t room = align_up(bytes);
    size_t doubled = TP_MAX(TP_MIN(ring->capacity * 2, TP_RING_AMPLE), ring->capacity);
    return TP_MAX(TP_MAX(room * FRAMES_OF_ROOM, doubled), TP_RING_SMALLEST);
}
