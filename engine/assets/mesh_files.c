#include "assets/mesh_files.h"

#include <string.h>

enum
{
    MOST_FILES = 1024,
    MOST_BYTES = 2 * TEPHRA_MAX_MESH_BYTES, // of all of them
    // The observer digests what it is shown, in a step. It watches larger files by their stamps.
    LARGEST_SHOWN = 256 * 1024,
};

bool tp_has_system_files(const tp_context *context)
{
    const tephra_files *system = tephra_system_files();
    return context->files.stat == system->stat && context->files.read == system->read;
}

static size_t room(const tp_mesh_files *files)
{
    return (size_t)TP_MIN(MOST_BYTES - files->bytes, TEPHRA_MAX_MESH_BYTES);
}

// A fault is the file's own, and the reader says what comes of it. Only memory fails here.
static bool settle(tp_mesh_files *files, tp_mesh_file *file, tephra_result result)
{
    file->result = result;
    files->bytes += file->contents.size;
    if (result == TEPHRA_OK || result == TEPHRA_ERROR_MEMORY)
        return result == TEPHRA_OK;
    tp_context *context = files->arena.context;
    if (result == TEPHRA_ERROR_INVALID && room(files) < TEPHRA_MAX_MESH_BYTES)
        tp_fail(context, result, "%s (a mesh's files may be %d MiB in all)", context->last_error,
                MOST_BYTES >> 20);
    file->fault = tp_arena_string(&files->arena, context->last_error);
    return file->fault != NULL;
}

static void note_stat(void *state, const char *path, const tephra_file_info *info)
{
    (void)path;
    tp_mesh_file *file = state;
    file->unobserved = true;
    file->exists = info != NULL;
    file->info = info ? *info : (tephra_file_info){0};
}

static bool read_through(tp_mesh_files *files, tp_mesh_file *file, const tephra_files *source)
{
    tp_context *context = files->arena.context;
    context->files = *source;
    context->file_observer = (tp_file_observer){.state = file, .stat = note_stat};
    tephra_result result = tp_file_read(context, file->place, room(files), &file->contents);
    context->file_observer = (tp_file_observer){0};
    return settle(files, file, result);
}

static bool is_settled(const tp_mesh_file *file)
{
    return file->contents.data || file->fault;
}

static tp_mesh_file *find_or_add(tp_mesh_files *files, const char *path)
{
    tp_mesh_file **link = &files->first;
    while (*link && strcmp((*link)->path, path) != 0)
        link = &(*link)->next;
    if (*link)
        return *link;
    if (files->count == MOST_FILES)
    {
        tp_fail(files->arena.context, TEPHRA_ERROR_INVALID, "a mesh may read at most %d files",
                MOST_FILES);
        return NULL;
    }
    tp_mesh_file *file = tp_arena_array(&files->arena, 1, sizeof *file);
    const char *copy = file ? tp_arena_string(&files->arena, path) : NULL;
    if (!copy)
        return NULL;
    *file = (tp_mesh_file){.path = copy, .place = files->direct ? copy : NULL};
    files->count++;
    return *link = file;
}

const tp_mesh_file *tp_mesh_files_get(tp_mesh_files *files, const char *path)
{
    tp_mesh_file *file = find_or_add(files, path);
    if (!file || is_settled(file))
        return file;
    if (file->place)
        return read_through(files, file, tephra_system_files()) ? file : NULL;
    files->lacking = true;
    return file;
}

static tephra_result copy_bytes(tp_mesh_files *files, tp_mesh_file *file,
                                const tephra_mesh_file *found)
{
    tp_context *context = files->arena.context;
    if (!found->bytes && found->fault && strstr(found->fault, file->path))
        return tp_fail(context, TEPHRA_ERROR_NOT_FOUND, "%s", found->fault);
    if (!found->bytes)
        return tp_fail(context, TEPHRA_ERROR_NOT_FOUND, "%s: %s", file->path,
                       found->fault ? found->fault : "no such file");
    if (tp_file_check_size(context, file->path, found->size, room(files)) != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    char *data = tp_allocate(context, found->size + 1);
    if (!data)
        return TEPHRA_ERROR_MEMORY;
    data[found->size] = '\0';
    file->contents = (tp_file){memcpy(data, found->bytes, found->size), found->size};
    return TEPHRA_OK;
}

static bool fetch(tp_mesh_files *files, tp_mesh_file *file, const tephra_mesh_desc *desc,
                  const tp_context *world)
{
    tephra_mesh_file found = {.path = desc->locate ? NULL : file->path};
    if (desc->locate)
        desc->locate(desc->user, file->path, &found);
    if (!found.path)
        return settle(files, file, copy_bytes(files, file, &found));
    file->place = tp_arena_string(&files->arena, found.path);
    return file->place && (tp_has_system_files(world) || read_through(files, file, &world->files));
}

bool tp_mesh_files_fetch(tp_mesh_files *files, const tephra_mesh_desc *desc, tp_context *world)
{
    files->lacking = false;
    for (tp_mesh_file *file = files->first; file; file = file->next)
        if (!is_settled(file) && !file->place && !fetch(files, file, desc, world))
            return false;
    return true;
}

void tp_mesh_files_drop_large(tp_mesh_files *files)
{
    for (tp_mesh_file *file = files->first; file; file = file->next)
        if (file->contents.size > LARGEST_SHOWN)
            tp_file_release(files->arena.context, &file->contents);
}

void tp_mesh_files_observe(tp_mesh_files *files, tp_context *world)
{
    const tp_file_observer *observer = &world->file_observer;
    for (tp_mesh_file *file = files->first; file; file = file->next)
    {
        if (file->unobserved && observer->stat)
            observer->stat(observer->state, file->place, file->exists ? &file->info : NULL);
        if (file->unobserved && observer->read && file->contents.data &&
            file->contents.size <= LARGEST_SHOWN)
            observer->read(observer->state, file->place, &file->info, file->contents.data);
        file->unobserved = false;
    }
}

void tp_mesh_files_destroy(tp_mesh_files *files)
{
    for (tp_mesh_file *file = files->first; file; file = file->next)
        tp_file_release(files->arena.context, &file->contents);
    tp_arena_destroy(files->arena);
    *files = (tp_mesh_files){.arena.context = files->arena.context};
}
