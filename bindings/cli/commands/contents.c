#include "contents.h"

#include "common/system.h"

#include <tephra/script.h>

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum
{
    DEEPEST = 32,                             // Folders within folders.
    MOST_VISITS = 2 * TEPHRA_MAX_ZIP_ENTRIES, // Folders count too, since links can multiply them.
};

typedef struct walk
{
    tp_contents *contents;
    tp_reason *reason;
    const char *root; ///< Resolved.
    size_t name_offset;
    uint64_t bytes, visits;
    bool failed;
} walk;

typedef struct level
{
    walk *walk;
    const struct level *parent;
    const char *path, *resolved;
    int depth;
} level;

static bool ends_with(const char *name, const char *lower_ending)
{
    size_t length = strlen(name);
    size_t size = strlen(lower_ending);
    for (size_t i = 0; i < size; i++)
        if (size > length || tolower((unsigned char)name[length - size + i]) != lower_ending[i])
            return false;
    return true;
}

// A pack cannot read a zip inside it, so any zip there is an earlier output.
static bool is_left_out(const char *name)
{
    static const char *const names[] = {"__macosx", "thumbs.db", "desktop.ini", "icon\r",
                                        "cvs",      "_darcs",    "_fossil_"};
    static const char *const endings[] = {"~",
                                          ".bak",
                                          ".orig",
                                          ".rej",
                                          ".swo",
                                          ".swp",
                                          ".tmp",
                                          ".zip",
                                          ".code-workspace",
                                          ".sublime-project",
                                          ".sublime-workspace"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strlen(name) == strlen(names[i]) && ends_with(name, names[i]))
            return true;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (ends_with(name, endings[i]))
            return true;
    return name[0] == '.' || (name[0] == '#' && ends_with(name, "#"));
}

static bool is_portable(const char *name)
{
    utf8proc_int32_t code = 0;
    for (utf8proc_ssize_t size = 0; *name; name += size)
    {
        size = utf8proc_iterate((const utf8proc_uint8_t *)name, -1, &code);
        if (size < 0 || code == '\\')
            return false;
    }
    return true;
}

static bool is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool add_file(walk *self, const char *path, uint64_t size)
{
    if (size > TEPHRA_MAX_ZIP_BYTES - self->bytes)
        return tp_because(self->reason, "%s: with this the pack is too large; the limit is %d MiB",
                          path, TEPHRA_MAX_ZIP_BYTES >> 20);
    self->bytes += size;
    char *kept = malloc(strlen(path) + 1);
    if (!kept)
        return tp_because(self->reason, "out of memory");
    memcpy(kept, path, strlen(path) + 1);
    self->contents->files[self->contents->count++] =
        (tp_content){kept, kept + self->name_offset, (size_t)size};
    return true;
}

static tephra_name_visitor visit;

static bool enter(level *folder)
{
    walk *self = folder->walk;
    for (const level *above = folder->parent; above; above = above->parent)
        if (strcmp(above->resolved, folder->resolved) == 0)
            return true; // A link back up adds no file.
    if (folder->depth > DEEPEST)
        return tp_because(self->reason, "%s: is too many folders deep; the limit is %d",
                          folder->path, DEEPEST);
    if (!tephra_system_files()->list(NULL, folder->path, visit, folder) && !self->failed)
        return tp_because(self->reason, "%s: cannot be read", folder->path);
    return !self->failed;
}

static bool add(const level *parent, const char *name)
{
    const tephra_files *files = tephra_system_files();
    walk *self = parent->walk;
    char path[TP_PATH_SIZE];
    char resolved[TP_PATH_SIZE];
    tephra_file_info info;
    if (snprintf(path, sizeof path, "%s/%s", parent->path, name) >= TP_PATH_SIZE)
        return tp_because(self->reason, "%s: a path in this folder is too long", parent->path);
    if (!is_portable(name))
        return tp_because(self->reason, "%s: a name in a zip must be UTF-8, with no backslash",
                          path);
    if (!files->resolve(NULL, path, resolved, sizeof resolved) ||
        !is_within(resolved, self->root) || !files->stat(NULL, path, &info))
        return tp_because(self->reason, "%s: is a link that leads outside the pack, or to nothing",
                          path);
    if (++self->visits > MOST_VISITS ||
        (!info.is_folder && self->contents->count == TEPHRA_MAX_ZIP_ENTRIES))
        return tp_because(self->reason,
                          "%s: with this the pack has too many files; the limit is %d", path,
                          TEPHRA_MAX_ZIP_ENTRIES);
    return info.is_folder ? enter(&(level){self, parent, path, resolved, parent->depth + 1})
                          : add_file(self, path, info.size);
}

static void visit(void *context, const char *name)
{
    const level *parent = context;
    if (!parent->walk->failed && !is_left_out(name) && !add(parent, name))
        parent->walk->failed = true;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const tp_content *)a)->name, ((const tp_content *)b)->name);
}

bool tp_contents_gather(tp_contents *contents, const char *folder, tp_reason *reason)
{
    *contents = (tp_contents){.files = calloc(TEPHRA_MAX_ZIP_ENTRIES, sizeof *contents->files)};
    if (!contents->files)
        return tp_because(reason, "out of memory");
    char root[TP_PATH_SIZE];
    if (!tephra_system_files()->resolve(NULL, folder, root, sizeof root))
        return tp_because(reason, "%s: cannot be read", folder);
    walk self = {
        .contents = contents, .reason = reason, .root = root, .name_offset = strlen(folder) + 1};
    if (!enter(&(level){.walk = &self, .path = folder, .resolved = root}))
        return false;
    qsort(contents->files, contents->count, sizeof *contents->files, compare_names);
    return true;
}

void tp_contents_destroy(tp_contents *contents)
{
    for (size_t i = 0; i < contents->count; i++)
        free(contents->files[i].path);
    free(contents->files);
    *contents = (tp_contents){0};
}
