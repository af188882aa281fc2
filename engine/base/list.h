// An array that grows.
#ifndef TEPHRA_BASE_LIST_H
#define TEPHRA_BASE_LIST_H

#include "base/context.h"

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

// NOLINTEND(bugprone-sizeof-expression)

#endif
