// Allocation through a context, which counts it and can refuse it.
#include "base/context.h"

#include "base/platform.h"

#include <string.h>

enum
{
    DEFAULT_ALIGNMENT = 16,
};

tephra_allocator tp_allocator_or_default(tephra_allocator allocator)
{
    if (allocator.allocate)
        return allocator;
    return (tephra_allocator){tp_platform_allocate, tp_platform_release, NULL};
}

bool tp_is_cancelled(tp_context *context)
{
    if (!context->is_cancelled || !context->is_cancelled(context->work))
        return false;
    tp_fail(context, TEPHRA_ERROR_MEMORY, "cancelled");
    return true;
}

static void *allocate(tp_context *context, size_t size, size_t alignment)
{
    if (tp_is_cancelled(context))
        return NULL;
    // A difference, as `bytes` wraps round in a context that frees what another has allocated.
    if (context->past_ceiling && size > context->ceiling - context->bytes)
    {
        tp_fail(context, TEPHRA_ERROR_MEMORY, "%s", context->past_ceiling);
        return NULL;
    }
    context->allocations++;
    void *memory = context->allocator.allocate(context->allocator.user, TP_MAX(size, 1), alignment);
    if (memory)
        context->bytes += size;
    else
        tp_fail(context, TEPHRA_ERROR_MEMORY, "out of memory (%zu bytes were needed)", size);
    return memory;
}

void *tp_allocate(tp_context *context, size_t size)
{
    return allocate(context, size, DEFAULT_ALIGNMENT);
}

void *tp_allocate_zeroed(tp_context *context, size_t size)
{
    void *memory = tp_allocate(context, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *tp_allocate_aligned(tp_context *context, size_t size)
{
    return allocate(context, size, TP_CACHE_LINE);
}

void tp_release(tp_context *context, void *memory, size_t size)
{
    if (!memory)
        return;
    context->bytes -= size;
    context->allocator.release(context->allocator.user, memory, TP_MAX(size, 1));
}

bool tp_reserve(tp_context *context, void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return true;
    size_t grown = TP_MAX(needed + needed / 2, 8);
    void *memory = tp_allocate(context, grown * item_size);
    if (!memory)
        return false;

    void *old;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(memory, old, *capacity * item_size);
    tp_release(context, old, *capacity * item_size);
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
