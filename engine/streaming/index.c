#include "streaming/index.h"

#include "base/random.h"

static void insert(tp_index *index, tp_index_slot slot)
{
    tp_probe probe = tp_index_probe(index, slot.hash);
    while (tp_probe_next(&probe))
        continue;
    index->slots[probe.slot] = slot;
    index->count++;
}

static bool has_room(const tp_index *index, uint32_t count)
{
    return count + count / 2 < index->capacity;
}

bool tp_index_reserve(tp_index *index, tp_context *context, uint32_t count)
{
    if (has_room(index, count))
        return true;
    tp_index grown = {.capacity = count + count / 2 + 1};
    grown.slots = tp_allocate_zeroed(context, grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < index->capacity; i++)
        if (index->slots[i].item != 0)
            insert(&grown, index->slots[i]);
    tp_index_destroy(index, context);
    *index = grown;
    return true;
}

bool tp_index_add(tp_index *index, tp_context *context, uint32_t hash, uint32_t item)
{
    if (!has_room(index, index->count + 1) &&
        !tp_index_reserve(index, context, 2 * index->count + 8))
        return false;
    insert(index, (tp_index_slot){hash, item + 1});
    return true;
}

void tp_index_destroy(tp_index *index, tp_context *context)
{
    tp_release(context, index->slots, index->capacity * sizeof *index->slots);
    *index = (tp_index){0};
}

uint32_t tp_hash_bytes(uint32_t seed, const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    uint64_t hash = tp_mix64(seed + ((uint64_t)size << 32)), word = 0;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word)
    {
        memcpy(&word, next, sizeof word);
        hash = tp_mix64(hash ^ word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *next++;
    return (uint32_t)tp_mix64(hash ^ word);
}
