#include "messages.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool tp_because(tp_reason *reason, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(reason->text, sizeof reason->text, format, arguments);
    va_end(arguments);
    return false;
}

void tp_complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("tephra: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
}

// The length of a leading "file:line: ", or 0.
static int place_length(const char *message)
{
    const char *end = strstr(message, ": ");
    return end && end > message && isdigit((unsigned char)end[-1]) ? (int)(end - message) + 2 : 0;
}

void tp_print_message(void *user, tephra_log_level level, const char *message)
{
    (void)user;
    int place = place_length(message);
    (void)fflush(stdout); // keeps the order when both streams go to one file
    (void)fprintf(stderr, "%.*s%s%s\n", place, message,
                  level == TEPHRA_LOG_WARNING ? "warning: " : "", message + place);
}
