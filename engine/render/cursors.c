#include "render/cursors.h"

#include "base/context.h"

enum
{
    LEAST_SLACK = 64,
    MOST_TURNOVERS = 8, // a ring that is wholly new in each frame needs one for each frame of lag
};

static void expire(tp_cursors *cursors, uint64_t expired)
{
    uint32_t count = (uint32_t)(expired - cursors->expired);
    tp_ring_marks_add(&cursors->marks, cursors->fence, count);
    cursors->in_flight += count;
    cursors->expired = expired;
}

void tp_cursors_forget(tp_cursors *cursors)
{
    expire(cursors, cursors->uploaded);
    cursors->expired = cursors->uploaded = 0;
}

bool tp_cursors_follow(tp_cursors *cursors, uint64_t expired, uint64_t written, uint64_t passed,
                       uint32_t *fresh)
{
    // Particles that came and went out of view take no slots.
    if (expired < cursors->expired || expired > cursors->uploaded || written < cursors->uploaded)
    {
        tp_cursors_forget(cursors);
        cursors->expired = cursors->uploaded = expired;
    }
    expire(cursors, expired);
    cursors->in_flight -= (uint32_t)tp_ring_marks_retire(&cursors->marks, passed);
    if (cursors->in_flight + (written - expired) > cursors->slots)
        return false;
    *fresh = (uint32_t)(written - cursors->uploaded);
    cursors->head = (uint32_t)(((uint64_t)cursors->head + *fresh) % cursors->slots);
    cursors->uploaded = written;
    return true;
}

tp_ring_span tp_cursors_newest(const tp_cursors *cursors, uint32_t count, uint32_t stride)
{
    uint32_t head = cursors->head;
    uint32_t start = count <= head ? head - count : cursors->slots - (count - head);
    uint32_t first = TP_MIN(count, cursors->slots - start);
    return (tp_ring_span){.offset = {(size_t)start * stride, 0}, .count = {first, count - first}};
}

uint32_t tp_cursors_next_slots(uint32_t capacity, uint32_t outgrown)
{
    uint64_t least = capacity / 4 + LEAST_SLACK;
    uint64_t slack = outgrown > capacity ? 2 * (uint64_t)(outgrown - capacity) : least;
    return (uint32_t)TP_MIN(capacity + TP_MIN(slack, least * 4 * MOST_TURNOVERS), UINT32_MAX);
}
