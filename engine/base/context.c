#include "base/context.h"

#include "base/platform.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum
{
    DEFAULT_ALIGNMENT = 16,
    LARGEST_DESC = 65536,
};

void tp_context_init(tp_context *context, tephra_allocator allocator, tephra_logger logger,
                     const tephra_files *files)
{
    memset(context, 0, sizeof *context);
    context->allocator = tp_allocator_or_default(allocator);
    context->logger = logger;
    if (!files)
        files = tephra_system_files();
    memcpy(&context->files, files, TP_MIN(files->size, sizeof *files));
}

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

// A message that does not fit is cut between characters, so it stays valid UTF-8.
TP_PRINTF(2, 0) static void format_message(char *text, const char *format, va_list arguments)
{
    if (vsnprintf(text, TP_MESSAGE_SIZE, format, arguments) < TP_MESSAGE_SIZE)
        return;
    size_t end = TP_MESSAGE_SIZE - sizeof "...";
    while (end > 0 && ((unsigned char)text[end] & 0xC0) == 0x80)
        end--;
    memcpy(text + end, "...", sizeof "...");
}

tephra_result tp_fail(tp_context *context, tephra_result result, const char *format, ...)
{
    char text[TP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(text, format, arguments);
    va_end(arguments);
    memcpy(context->last_error, text, strlen(text) + 1);
    context->last_result = result;
    return result;
}

void tp_report(tp_context *context, tephra_log_level level, const char *format, ...)
{
    char text[TP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    format_message(text, format, arguments);
    va_end(arguments);

    if (context->logger.write)
        context->logger.write(context->logger.user, level, text);
    if ((size_t)level >= TP_COUNT_OF(context->messages))
        return;
    tp_message_queue *queue = &context->messages[level];
    if (queue->count == TP_MESSAGES_KEPT)
        queue->lost++;
    else
        memcpy(queue->text[(queue->first + queue->count++) % TP_MESSAGES_KEPT], text,
               strlen(text) + 1);
}

const char *tp_poll_message(tp_context *context, tephra_log_level level)
{
    if ((size_t)level >= TP_COUNT_OF(context->messages))
        return NULL;
    tp_message_queue *queue = &context->messages[level];
    char *text = queue->text[queue->first];
    if (queue->count > 0)
    {
        queue->first = (queue->first + 1) % TP_MESSAGES_KEPT;
        queue->count--;
        return text;
    }
    if (queue->lost == 0)
        return NULL;
    snprintf(text, TP_MESSAGE_SIZE, "%u more messages were not kept", queue->lost);
    queue->lost = 0;
    return text;
}

bool tp_copy_desc(void *ours, size_t our_size, const void *theirs)
{
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    if (size <= sizeof size || size > LARGEST_DESC)
        return false;
    memcpy(ours, theirs, TP_MIN(size, our_size));
    return true;
}

tephra_result tp_read_desc(tp_context *context, void *ours, size_t our_size, const void *theirs,
                           const char *type)
{
    if (!theirs || tp_copy_desc(ours, our_size, theirs))
        return TEPHRA_OK;
    return tp_fail(context, TEPHRA_ERROR_INVALID, "start each %s from %s_default()", type, type);
}

void tp_write_desc(void *theirs, size_t size, const void *defaults, size_t our_size)
{
    uint32_t stated = (uint32_t)size;
    memset(theirs, 0, size);
    memcpy(theirs, defaults, TP_MIN(size, our_size));
    memcpy(theirs, &stated, sizeof stated);
}

const char *tephra_version(void)
{
    return TEPHRA_VERSION;
}

uint32_t tephra_cpu_count(void)
{
    return tp_platform_cpu_count();
}
