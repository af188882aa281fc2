// The packs that come with the command.
#ifndef TEPHRA_CLI_CONTENT_H
#define TEPHRA_CLI_CONTENT_H

#include "messages.h"

/// Writes the whole path of a folder of content/, such as "starter", in at most TP_PATH_SIZE bytes.
/// It is found from the program's own place, so an installed copy can be moved.
bool tp_find_content(const char *name, char *path, tp_reason *reason);

#endif
