// Generation-checked slots, so that a handle to something that has gone finds nothing.
#ifndef TEPHRA_BASE_HANDLES_H
#define TEPHRA_BASE_HANDLES_H

#include "base/context.h"

typedef struct tp_handle
{
    uint32_t index, generation;
} tp_handle;

typedef struct tp_slot
{
    void *object; // null while free
    uint32_t generation;
    uint32_t next_free; // an index plus one, or 0
} tp_slot;

/// Starts zeroed.
typedef struct tp_handles
{
    tp_slot *slots;
    size_t capacity;
    uint32_t count;      // slots ever used
    uint32_t first_free; // an index plus one, or 0
} tp_handles;

/// Returns generation 0 if there is no memory.
tp_handle tp_handles_add(tp_handles *handles, tp_context *context, void *object);
void tp_handles_remove(tp_handles *handles, uint32_t index);
void tp_handles_destroy(tp_handles *handles, tp_context *context);

static inline void *tp_handles_get(const tp_handles *handles, uint32_t index, uint32_t generation)
{
    if (index >= handles->count || handles->slots[index].generation != generation)
        return NULL;
    return handles->slots[index].object;
}

#endif
