// An array that grows.
#ifndef TEPHRA_BASE_LIST_H
#define TEPHRA_BASE_LIST_H

#include "base/context.h"

#include <string.h>

/// Starts zeroed.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them
#define TP_LIST(type)                                                                              \
    struct                                                                                         \
    {                                                                                              \
        type *items;                                                                               \
        size_t capacity;                                                                           \
        uint32_t count;                                                                            \
    }

// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers

/// Makes room for `needed` in all. Returns false for want of memory.
#define TP_LIST_RESERVE(context, list, needed)                                                     \
    tp_reserve(context, (void *)&(list).items, &(list).capacity, needed, sizeof *(list).items)

/// Makes room for one more.
#define TP_LIST_MAKE_ROOM(context, list) TP_LIST_RESERVE(context, list, (list).count + (size_t)1)

#define TP_LIST_RELEASE(context, list)                                                             \
    tp_release(context, (void *)(list).items, (list).capacity * sizeof *(list).items)

/// Moves the items from `index` on up by one, in a list that has room.
#define TP_LIST_OPEN_GAP(list, index)                                                              \
    memmove((list).items + (index) + 1, (list).items + (index),                                    \
            ((list).count++ - (index)) * sizeof *(list).items)

/// Where the item with `key` is or would go, in a list that is in the order of its items' first
/// member, a uint64_t.
#define TP_LIST_SEEK(list, key) tp_seek((list).items, (list).count, sizeof *(list).items, key)

// NOLINTEND(bugprone-sizeof-expression)

static inline uint32_t tp_seek(const void *items, uint32_t count, size_t stride, uint64_t key)
{
    uint32_t low = 0, high = count;
    while (low < high)
    {
        uint32_t middle = (low + high) / 2;
        if (*(const uint64_t *)((const char *)items + middle * stride) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
