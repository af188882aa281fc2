// Disjoint sets, or union-find: each item has the index of a parent, and a root is its own.
#ifndef TEPHRA_BASE_SETS_H
#define TEPHRA_BASE_SETS_H

#include "base/context.h"

/// The root of `item`, where the parents lie `stride` bytes apart. It shortens the path on its way.
static inline uint32_t tp_set_root_strided(uint32_t *first, size_t stride, uint32_t item)
{
    for (;;)
    {
        uint32_t *parent = (uint32_t *)((char *)first + item * stride);
        if (*parent == item)
            return item;
        item = *parent = *(uint32_t *)((char *)first + *parent * stride);
    }
}

/// Among structs that have a `parent`.
#define TP_SET_ROOT(items, item) tp_set_root_strided(&(items)->parent, sizeof *(items), item)

static inline uint32_t tp_set_root(uint32_t *parents, uint32_t item)
{
    return tp_set_root_strided(parents, sizeof *parents, item);
}

/// The lower root is kept. Returns false if the two were in one set already.
static inline bool tp_set_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    a = tp_set_root(parents, a);
    b = tp_set_root(parents, b);
    parents[TP_MAX(a, b)] = TP_MIN(a, b);
    return a != b;
}

#endif
