// The files of a pack's folder that belong in its zip.
#ifndef TEPHRA_CLI_CONTENTS_H
#define TEPHRA_CLI_CONTENTS_H

#include "common/messages.h"

typedef struct tp_content
{
    char *path;       ///< On disk.
    const char *name; ///< The end of `path`: from the pack's folder, with "/" between its parts.
    size_t size;
} tp_content;

typedef struct tp_contents
{
    tp_content *files; ///< In the byte order of their names.
    size_t count;
} tp_contents;

/// Follows links that stay inside `folder`, and fails on any other, or past a zip's limits.
/// `contents` must be destroyed in either case.
bool tp_contents_gather(tp_contents *contents, const char *folder, tp_reason *reason);
void tp_contents_destroy(tp_contents *contents);

#endif
