// Lua's memory. Small objects are cut from pages, so short-lived ones never reach the allocator.
//
// LuaJIT can crash or leak when some of its requests are refused. So Lua is entered only with a
// reserve in hand, which meets what the allocator will not until the script can be stopped safely.
#ifndef TEPHRA_LUA_HEAP_H
#define TEPHRA_LUA_HEAP_H

#include "base/context.h"

enum
{
    TP_HEAP_GRAIN = 16,
    TP_HEAP_CLASSES = 32,
    TP_HEAP_PURSES = 2048,
};

/// Start it as `{.context = context, .on_shortage = ...}`.
typedef struct tp_heap
{
    tp_context *context;
    uint64_t bytes;    ///< In Lua's hands now.
    uint64_t failures; ///< Requests that the allocator has refused so far.
    /// Called when half of the reserve has gone. It must not allocate.
    void (*on_shortage)(struct tp_heap *heap);
    size_t reserve_used;

    uint16_t purse; ///< Who pays for what is allocated now: an untrusted pack, or 0.
    uint64_t held[TP_HEAP_PURSES];
    size_t largest; ///< Of the requests since this was last cleared.
    uint64_t alarm;
    /// Called for each request that leaves a pack's purse above `alarm`. It must not allocate.
    void (*on_alarm)(struct tp_heap *heap);

    struct tp_heap_link *reserves; ///< The one in hand, then those that have been drawn on.
    struct tp_heap_link *pages;
    struct tp_heap_link *free[TP_HEAP_CLASSES];
    char *unused, *unused_end;
} tp_heap;

/// Makes sure of a whole reserve. Returns false if the allocator refuses one.
bool tp_heap_prepare(tp_heap *heap);

/// A lua_Alloc, with a tp_heap for its `user`.
void *tp_heap_resize(void *user, void *memory, size_t old_size, size_t size);

void tp_heap_destroy(tp_heap *heap);

#endif
