// Why a call failed, and the messages that no call can return.
#include "base/context.h"

#include "base/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tp_cut_text(char *text, size_t size)
{
    size_t end = size - sizeof "...";
    while (end > 0 && ((unsigned char)text[end] & 0xC0) == 0x80)
        end--;
    memcpy(text + end, "...", sizeof "...");
}

// A message is UTF-8 whatever it quotes, so a stray byte becomes "?".
TP_PRINTF(2, 0) static void format_message(char *text, const char *format, va_list arguments)
{
    if (vsnprintf(text, TP_MESSAGE_SIZE, format, arguments) >= TP_MESSAGE_SIZE)
        tp_cut_text(text, TP_MESSAGE_SIZE);
    for (size_t at = 0, size = strlen(text); at < size;)
    {
        size_t length = tp_utf8_length((const uint8_t *)text + at, size - at);
        if (length == 0)
            text[at++] = '?';
        at += length;
    }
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
