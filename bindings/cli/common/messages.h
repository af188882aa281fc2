// What the command says on standard error.
#ifndef TEPHRA_CLI_MESSAGES_H
#define TEPHRA_CLI_MESSAGES_H

#include <tephra/base.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define TP_FORMAT(string, first) __attribute__((format(printf, string, first)))
#else
#define TP_FORMAT(string, first)
#endif

/// Why something failed, for a caller that decides who is told.
typedef struct tp_reason
{
    char text[1024];
} tp_reason;

/// Always returns false.
bool tp_because(tp_reason *reason, const char *format, ...) TP_FORMAT(2, 3);

/// Prints a line that starts with "tephra: ".
void tp_complain(const char *format, ...) TP_FORMAT(1, 2);

/// A tephra_logger's `write`. A message keeps its "file:line: " at the front, where editors look.
void tp_print_message(void *user, tephra_log_level level, const char *message);

#endif
