// Finds the items of an array by their hashes. The caller compares the items themselves.
#ifndef TEPHRA_STREAMING_INDEX_H
#define TEPHRA_STREAMING_INDEX_H

#include "base/context.h"

#define TP_NO_ITEM UINT32_MAX

typedef struct tp_index_slot
{
    uint32_t hash;
    uint32_t item; // plus one, or 0 while free
} tp_index_slot;

/// Starts zeroed.
typedef struct tp_index
{
    tp_index_slot *slots;
    uint32_t capacity, count;
} tp_index;

bool tp_index_reserve(tp_index *index, tp_context *context, uint32_t count);
bool tp_index_add(tp_index *index, tp_context *context, uint32_t hash, uint32_t item);
void tp_index_destroy(tp_index *index, tp_context *context);

uint32_t tp_hash_bytes(uint32_t seed, const void *bytes, size_t size);

/// A search for the items with one hash.
typedef struct tp_probe
{
    const tp_index *index;
    uint32_t hash, slot;
    uint32_t item; // the latest found
} tp_probe;

static inline tp_probe tp_index_probe(const tp_index *index, uint32_t hash)
{
    return (tp_probe){index, hash, (uint32_t)((uint64_t)hash * index->capacity >> 32), TP_NO_ITEM};
}

static inline bool tp_probe_next(tp_probe *probe)
{
    const tp_index *index = probe->index;
    while (index->capacity > 0 && index->slots[probe->slot].item != 0)
    {
        tp_index_slot slot = index->slots[probe->slot];
        probe->slot = probe->slot + 1 < index->capacity ? probe->slot + 1 : 0;
        probe->item = slot.item - 1;
        if (slot.hash == probe->hash)
            return true;
    }
    return false;
}

#endif
