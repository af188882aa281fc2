// Keeps freed memory for the next request of the same size, so a warm world never allocates.
#ifndef TEPHRA_BASE_POOL_H
#define TEPHRA_BASE_POOL_H

#include "base/context.h"

enum
{
    TP_POOL_BUCKETS = 64,
};

typedef struct tp_room
{
    uint64_t particles, bytes;
} tp_room;

/// What all the effects of untrusted packs may reserve together.
#define TP_QUOTA ((tp_room){(uint64_t)1 << 25, (uint64_t)4 << 30})

/// Start it as `{.context = context}`.
typedef struct tp_pool
{
    tp_context *context;
    struct tp_pool_item *buckets[TP_POOL_BUCKETS];
    uint64_t waiting; // bytes
    tp_room claimed;  // of the quota
} tp_pool;

/// What to ask a pool for.
static inline size_t tp_pool_size(size_t size)
{
    return tp_round_up(TP_MAX(size, 1), TP_CACHE_LINE);
}

/// Uninitialised and aligned to a cache line. `size` is at least a cache line.
void *tp_pool_take(tp_pool *pool, size_t size);
/// Cannot fail. Null is ignored.
void tp_pool_give(tp_pool *pool, void *memory, size_t size);
/// Releases all that is waiting for reuse.
void tp_pool_trim(tp_pool *pool);

#endif
