// Lua's memory. Small objects are cut from pages, so short-lived ones never reach the allocator.
#ifndef TEPHRA_LUA_HEAP_H
#define TEPHRA_LUA_HEAP_H

#include "base/context.h"

enum
{
    TP_HEAP_GRAIN = 16,
    TP_HEAP_CLASSES = 32,
};

/// Start it as `{.context = context}`.
typedef struct tp_heap
{
    tp_context *context;
    uint64_t bytes;    ///< In Lua's hands now.
    uint64_t failures; ///< Requests refused so far.
    struct tp_heap_link *pages;
    struct tp_heap_link *free[TP_HEAP_CLASSES];
    char *unused, *unused_end;
} tp_heap;

/// A lua_Alloc, with a tp_heap for its `user`.
void *tp_heap_resize(void *user, void *memory, size_t old_size, size_t size);

void tp_heap_destroy(tp_heap *heap);

#endif
