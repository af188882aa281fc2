#include "render/rings.h"

#include <string.h>

enum
{
    STRIDE = sizeof(tephra_ring_particle),
    SPARE_BYTES = 16 << 20, // are kept for ever,
    SPARE_FENCES = 1000,    // and more than that for this long
};

static void drop_buffer(tp_rings *rings, tp_ring_copy *copy)
{
    if (copy->buffer.handle)
        rings->backend->calls->destroy_buffer(rings->backend, &copy->buffer);
    rings->stats->emitter_bytes -= copy->buffer.size;
    copy->buffer = (tp_buffer){0};
}

static void destroy_copy(tp_rings *rings, tp_ring_copy *copy)
{
    drop_buffer(rings, copy);
    tp_release(rings->context, copy, sizeof *copy);
}

void tp_rings_destroy(tp_rings *rings)
{
    for (size_t i = 0; i < rings->count; i++)
        destroy_copy(rings, rings->copies[i]);
    for (tp_ring_copy *spare = rings->spares, *next = NULL; spare; spare = next)
    {
        next = spare->next_spare;
        destroy_copy(rings, spare);
    }
    tp_release(rings->context, rings->copies, rings->capacity * sizeof(tp_ring_copy *));
}

static void trim_spares(tp_rings *rings)
{
    size_t bytes = 0;
    for (tp_ring_copy **link = &rings->spares; *link;)
    {
        tp_ring_copy *spare = *link;
        if (bytes + spare->buffer.size > SPARE_BYTES &&
            spare->cursors.fence + SPARE_FENCES < rings->fences->latest)
        {
            *link = spare->next_spare;
            destroy_copy(rings, spare);
            continue;
        }
        bytes += spare->buffer.size;
        link = &spare->next_spare;
    }
}

void tp_rings_sweep(tp_rings *rings, bool (*has_ring)(void *user, uint64_t id), void *user)
{
    size_t kept = 0;
    for (size_t i = 0; i < rings->count; i++)
    {
        tp_ring_copy *copy = rings->copies[i];
        if (has_ring(user, copy->id))
            rings->copies[kept++] = copy;
        else
        {
            tp_cursors_forget(&copy->cursors);
            copy->next_spare = rings->spares;
            rings->spares = copy;
        }
    }
    rings->count = kept;
    trim_spares(rings);
}

// A spare's slots may still be in flight, which its cursors know.
static tp_ring_copy *take_copy(tp_rings *rings, uint32_t capacity)
{
    for (tp_ring_copy **link = &rings->spares; *link; link = &(*link)->next_spare)
        if ((*link)->capacity == capacity)
        {
            tp_ring_copy *spare = *link;
            *link = spare->next_spare;
            return spare;
        }
    return tp_allocate_zeroed(rings->context, sizeof(tp_ring_copy));
}

static tp_ring_copy *copy_of(tp_rings *rings, const tephra_ring *ring)
{
    size_t at = 0;
    for (size_t end = rings->count; at < end;)
    {
        size_t middle = (at + end) / 2;
        if (rings->copies[middle]->id < ring->id)
            at = middle + 1;
        else
            end = middle;
    }
    if (at < rings->count && rings->copies[at]->id == ring->id)
        return rings->copies[at];

    if (!tp_reserve(rings->context, &rings->copies, &rings->capacity, rings->count + 1,
                    sizeof(tp_ring_copy *)))
        return NULL;
    tp_ring_copy *copy = take_copy(rings, ring->capacity);
    if (!copy)
        return NULL;
    memmove(rings->copies + at + 1, rings->copies + at,
            (rings->count++ - at) * sizeof(tp_ring_copy *));
    copy->id = ring->id;
    return rings->copies[at] = copy;
}

static bool move_to_fresh_buffer(tp_rings *rings, tp_ring_copy *copy, uint32_t capacity)
{
    bool outgrown = copy->buffer.handle && copy->capacity == capacity;
    uint32_t slots = tp_cursors_next_slots(capacity, outgrown ? copy->cursors.slots : 0);
    drop_buffer(rings, copy);
    copy->capacity = capacity;
    copy->cursors = (tp_cursors){.slots = slots};
    copy->buffer = rings->backend->calls->create_buffer(rings->backend, (size_t)slots * STRIDE,
                                                        TP_BUFFER_LASTING);
    rings->stats->emitter_bytes += copy->buffer.size;
    rings->stats->emitter_buffers += copy->buffer.handle != 0;
    return copy->buffer.handle != 0;
}

// The CPU's ring wraps at other places than the GPU's.
static bool write_part(tp_backend *backend, tp_buffer *buffer, size_t offset,
                       const tephra_ring *ring, uint64_t first, uint64_t end)
{
    while (first < end)
    {
        uint64_t slot = first % ring->capacity;
        uint64_t count = TP_MIN(end - first, ring->capacity - slot);
        if (!backend->calls->write(backend, buffer, offset, ring->particles + slot, count * STRIDE))
            return false;
        first += count;
        offset += count * STRIDE;
    }
    return true;
}

static bool write_newest(tp_rings *rings, tp_ring_copy *copy, const tephra_ring *ring,
                         uint32_t count)
{
    tp_ring_span span = tp_cursors_newest(&copy->cursors, count, STRIDE);
    uint64_t wrap = ring->written - span.count[1];
    if (!write_part(rings->backend, &copy->buffer, span.offset[0], ring, ring->written - count,
                    wrap) ||
        !write_part(rings->backend, &copy->buffer, span.offset[1], ring, wrap, ring->written))
    {
        drop_buffer(rings, copy); // its cursors count particles that it never got
        return false;
    }
    rings->stats->bytes_uploaded += (uint64_t)count * STRIDE;
    rings->stats->ring_splits += span.count[1] > 0;
    return true;
}

const tp_ring_copy *tp_rings_upload(tp_rings *rings, const tephra_ring *ring)
{
    tp_ring_copy *copy = copy_of(rings, ring);
    if (!copy)
        return NULL;
    uint64_t passed = rings->fences->passed;
    uint32_t fresh = 0;
    if (!copy->buffer.handle || copy->capacity != ring->capacity ||
        !tp_cursors_follow(&copy->cursors, ring->expired, ring->written, passed, &fresh))
    {
        if (!move_to_fresh_buffer(rings, copy, ring->capacity))
            return NULL;
        tp_cursors_follow(&copy->cursors, ring->expired, ring->written, passed, &fresh);
    }
    copy->cursors.fence = rings->fences->latest + 1;
    return fresh == 0 || write_newest(rings, copy, ring, fresh) ? copy : NULL;
}

tp_ring_block tp_ring_block_of(const tephra_ring *ring, tephra_blend blend)
{
    const tephra_quad_rule *rule = &ring->rule;
    tp_ring_block block = {
        .now = ring->now,
        .lifetime = ring->lifetime,
        .lifetime_randomness = ring->lifetime_randomness,
        .sizes = {ring->start_size[0], ring->start_size[1], ring->end_size[0], ring->end_size[1]},
        .spin = {ring->spin[0], ring->spin[1]},
        .travel = {ring->travel[0], ring->travel[1]},
        .color_amount = ring->color_amount,
        .facing = (float)rule->facing,
        .pivot = {rule->pivot[0], rule->pivot[1]},
        .right = rule->right,
        .stretch = rule->stretch,
        .up = rule->up,
        .frames = rule->frames,
        .ahead = rule->ahead,
        .perspective = rule->perspective,
        .per_life = rule->per_life,
        .per_second = rule->per_second,
        .last_frame = rule->last_frame,
        .random_start = rule->random_start,
        .blend = rule->blend,
        .slowing = rule->slowing,
    };
    memcpy(block.color, ring->color, sizeof block.color);
    if (blend == TEPHRA_BLEND_OPAQUE) // so large that it clamps to 1 whatever the fade
        block.color[0][3] = block.color[1][3] = 1e18F;
    for (int axis = 0; axis < 3; axis++)
    {
        memcpy(block.basis[axis], ring->basis[axis], sizeof ring->basis[axis]);
        block.origin_cell[axis] = ring->origin_cell[axis];
        block.offset[axis] = ring->offset[axis];
        block.gravity[axis] = ring->gravity[axis];
    }
    return block;
}
