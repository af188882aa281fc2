#include "base/files.h"

#include "base/platform.h"

#include <string.h>

const tephra_files *tephra_system_files(void)
{
    static const tephra_files files = {
        .size = sizeof files,
        .stat = tp_platform_stat,
        .read = tp_platform_read,
        .list = tp_platform_list,
        .resolve = tp_platform_resolve,
    };
    return &files;
}

bool tp_file_stat(tp_context *context, const char *path, tephra_file_info *info)
{
    *info = (tephra_file_info){0};
    bool exists = context->files.stat(context->files.user, path, info);
    if (context->file_observer.stat)
        context->file_observer.stat(context->file_observer.state, path, exists ? info : NULL);
    return exists;
}

tephra_result tp_file_check_size(tp_context *context, const char *path, uint64_t size, size_t limit)
{
    if (size <= limit)
        return TEPHRA_OK;
    return tp_fail(context, TEPHRA_ERROR_INVALID, "%s: has %llu bytes, and the limit is %zu", path,
                   (unsigned long long)size, limit);
}

tephra_result tp_file_read(tp_context *context, const char *path, size_t limit, tp_file *file)
{
    *file = (tp_file){0};
    tephra_file_info info;
    if (!tp_file_stat(context, path, &info))
        return tp_fail(context, TEPHRA_ERROR_NOT_FOUND, "%s: no such file", path);
    if (info.is_folder)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "%s: is a folder, not a file", path);
    if (tp_file_check_size(context, path, info.size, limit) != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;

    size_t size = (size_t)info.size;
    char *data = tp_allocate(context, size + 1);
    if (!data)
        return TEPHRA_ERROR_MEMORY;
    bool read = context->files.read(context->files.user, path, data, size);
    if (context->file_observer.read)
        context->file_observer.read(context->file_observer.state, path, &info, read ? data : NULL);
    if (!read)
    {
        tp_release(context, data, size + 1);
        return tp_fail(context, TEPHRA_ERROR_SYSTEM, "%s: cannot be read", path);
    }
    data[size] = '\0';
    *file = (tp_file){data, size};
    return TEPHRA_OK;
}

static uint64_t stir(uint64_t digest, uint64_t word)
{
    digest = (digest ^ word) * 0x9E3779B97F4A7C15U;
    digest = (digest ^ digest >> 32) * 0xD6E8FEB86659FD93U;
    return digest ^ digest >> 32;
}

uint64_t tp_digest(const void *data, size_t size)
{
    uint64_t digest = stir(1, size), word = 0;
    size_t done = 0;
    for (; done + sizeof word <= size; done += sizeof word)
    {
        memcpy(&word, (const char *)data + done, sizeof word);
        digest = stir(digest, word);
    }
    word = 0;
    memcpy(&word, (const char *)data + done, size - done);
    return stir(digest, word);
}

void tp_file_release(tp_context *context, tp_file *file)
{
    tp_release(context, file->data, file->size + 1);
    *file = (tp_file){0};
}
