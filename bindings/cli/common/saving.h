#ifndef TEPHRA_CLI_SAVING_H
#define TEPHRA_CLI_SAVING_H

#include "messages.h"

/// Replaces the file in one step, so a failure leaves the old one, and a watcher never sees half.
bool tp_save(const char *path, const void *bytes, size_t size, tp_reason *reason);

#endif
