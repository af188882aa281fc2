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

void tp_ring_marks_add(tp_ring_marks *marks, uint64_t fence, size_t amount)
{
    if (amount == 0)
        return;
    // With no mark to spare the newest one grows, and its room just comes back later.
    bool spare = marks->count < TP_RING_MARKS;
    marks->count += spare;
    tp_ring_mark *mark = &marks->items[(marks->first + marks->count - 1) % TP_RING_MARKS];
    *mark = (tp_ring_mark){fence, amount + (spare ? 0 : mark->amount)};
}

size_t tp_ring_marks_retire(tp_ring_marks *marks, uint64_t passed)
{
    size_t amount = 0;
    for (; marks->count > 0 && marks->items[marks->first].fence <= passed; marks->count--)
    {
        amount += marks->items[marks->first].amount;
        marks->first = (marks->first + 1) % TP_RING_MARKS;
    }
    return amount;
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
    tp_ring_marks_add(&ring->marks, fence, ring->unfenced);
    ring->unfenced = 0;
}

void tp_ring_retire(tp_ring *ring, uint64_t passed)
{
    ring->used -= tp_ring_marks_retire(&ring->marks, passed);
}

size_t tp_ring_next_capacity(const tp_ring *ring, size_t bytes)
{
    size_t room = align_up(bytes);
    size_t doubled = TP_MAX(TP_MIN(ring->capacity * 2, TP_RING_AMPLE), ring->capacity);
    return TP_MAX(TP_MAX(room * FRAMES_OF_ROOM, doubled), TP_RING_SMALLEST);
}
