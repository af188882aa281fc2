// Whole-file reading through the host's tephra_files.
#ifndef TEPHRA_BASE_FILES_H
#define TEPHRA_BASE_FILES_H

#include "base/context.h"

/// `data` has a zero byte after its `size` bytes.
typedef struct tp_file
{
    char *data;
    size_t size;
} tp_file;

bool tp_file_stat(tp_context *context, const char *path, tephra_file_info *info);

/// Fails, with a message that names `path`, if `size` is over `limit`.
tephra_result tp_file_check_size(tp_context *context, const char *path, uint64_t size,
                                 size_t limit);

/// Refuses a file of more than `limit` bytes without reading it.
tephra_result tp_file_read(tp_context *context, const char *path, size_t limit, tp_file *file);

/// Tells one version of a file from another. It is no defence against a forger.
uint64_t tp_digest(const void *data, size_t size);

void tp_file_release(tp_context *context, tp_file *file);

#endif
