#include "physics/state.h"

#include "base/random.h"

#include <string.h>

enum
{
    LEAST_BUFFER = 128 * 1024,
};

tp_physics *tp_physics_create(const tp_physics_desc *desc)
{
    tp_physics *physics = tp_allocate(desc->context, sizeof *physics);
    if (!physics)
        return NULL;
    *physics = (tp_physics){
        .desc = *desc,
        .kernels = &tp_physics_kernels_portable,
        .pool.context = desc->context,
        .tree.context = desc->context,
        .steps = 2, // a new ledger's step, 0, is never the last
        .drop = tp_length(desc->gravity) * TP_STEP * TP_STEP,
    };
#ifdef TP_X86_64
    if (desc->avx2)
        physics->kernels = &tp_physics_kernels_avx2;
#endif
    return physics;
}

void tp_physics_destroy(tp_physics *physics)
{
    if (!physics)
        return;
    tp_context *context = physics->desc.context;
    const tp_buffer buffers[] = {physics->pairs[0], physics->pairs[1], physics->clumps,
                                 physics->shares,   physics->batches,  physics->tallies,
                                 physics->scratch};
    for (size_t i = 0; i < TP_COUNT_OF(buffers); i++)
        tp_release(context, buffers[i].items, buffers[i].size);
    tp_release(context, physics->active, physics->active_capacity * sizeof(void *));
    tp_release(context, physics->pending, physics->pending_capacity * sizeof(void *));
    tp_release(context, physics->movers, physics->mover_capacity * sizeof(tp_mover));
    tp_tree_destroy(&physics->tree);
    tp_pool_trim(&physics->pool);
    tp_release(context, physics, sizeof *physics);
}

bool tp_buffer_fit(tp_context *context, tp_buffer *buffer, size_t size, size_t kept)
{
    if (buffer->items && size <= buffer->size)
        return true;
    // No two breaks are alike, and a later one should find room.
    tp_buffer grown = {.size = 2 * size + LEAST_BUFFER};
    grown.items = tp_allocate_aligned(context, grown.size);
    if (!grown.items)
        return false;
    if (buffer->items)
        memcpy(grown.items, buffer->items, kept);
    tp_release(context, buffer->items, buffer->size);
    *buffer = grown;
    return true;
}

void *tp_physics_poll_settled(tp_physics *physics)
{
    while (physics->settled)
    {
        tp_group *group = physics->settled;
        physics->settled = group->next_settled;
        group->settled = false;
        if (group->awake == 0)
            return group->desc.owner;
    }
    return NULL;
}

tp_physics_counts tp_physics_count(const tp_physics *physics)
{
    return (tp_physics_counts){physics->bodies, physics->bodies - physics->awake};
}

uint64_t tp_physics_hash(const tp_physics *physics, uint64_t hash)
{
    // From `position` to `spin`, with no padding between.
    size_t words = (offsetof(tp_body, spin) + sizeof(tephra_vec3)) / sizeof(uint32_t);
    for (const tp_group *group = physics->groups; group; group = group->next)
        for (const tp_pack *pack = group->packs; pack < group->packs + group->pack_count; pack++)
        {
            if (pack->present)
                hash = tp_hash_words(hash, (uint32_t[]){pack->present, pack->awake}, 2);
            TP_EACH_LANE (lane, pack->present)
                hash = tp_hash_words(hash, &pack->bodies[lane], words);
        }
    return hash;
}

static void shift_pack(tp_pack *pack, tephra_position origin)
{
    pack->anchor = tp_position_minus(pack->anchor, origin);
    pack->bounds = tp_bounds_minus(pack->bounds, origin);
    pack->leaf_bounds = tp_bounds_minus(pack->leaf_bounds, origin);
    TP_EACH_LANE (lane, pack->present)
    {
        tp_body *body = &pack->bodies[lane];
        body->position = tp_position_minus(body->position, origin);
        body->former_position = tp_position_minus(body->former_position, origin);
    }
}

void tp_physics_shift_origin(tp_physics *physics, tephra_position origin)
{
    physics->revision++;
    for (tp_group *group = physics->groups; group; group = group->next)
    {
        group->revision = physics->revision;
        for (uint32_t i = 0; i < group->pack_count; i++)
            shift_pack(&group->packs[i], origin);
    }
    for (uint32_t i = 0; i < physics->mover_count; i++)
    {
        tp_mover *mover = &physics->movers[i];
        mover->from.position = tp_position_minus(mover->from.position, origin);
        mover->last.position = tp_position_minus(mover->last.position, origin);
    }
    tp_tree_shift_origin(&physics->tree, origin);
}
