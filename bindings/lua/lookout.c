#include "runtime.h"

#include "base/files.h"
#include "base/names.h"
#include "base/platform.h"

#include <string.h>

enum
{
    SMALL_FILE = 256 * 1024,
    // What a patrol may spend on files that look unchanged. Opening one counts as a few kilobytes.
    PATROL_BYTES = 64 * 1024,
    OPENING_BYTES = 4 * 1024,
};

static const double coarsest_stamp = 2.5; // seconds: FAT counts in twos

typedef struct tp_watched_file
{
    char *path;
    uint32_t path_hash, same_bucket, revision;
    tephra_file_info info; // zero if it is missing
    uint64_t digest;       // 0 if it could not be read
    double stamped;        // when this stamp was first seen
    bool exists, wanted;
    bool read;    // by a pack; if not, its stamp is all that counts
    bool settled; // its bytes were compared so long after `stamped` that a save must show
} watched;

static watched *find(const tp_lookout *self, const char *path)
{
    uint32_t hash = tp_name_hash(path);
    for (uint32_t link = self->buckets[hash % TP_LOOKOUT_BUCKETS]; link > 0;)
    {
        watched *file = &self->files[link - 1];
        if (file->path_hash == hash && strcmp(file->path, path) == 0)
            return file;
        link = file->same_bucket;
    }
    return NULL;
}

static void enter_in_bucket(tp_lookout *self, size_t index)
{
    uint32_t *bucket = &self->buckets[self->files[index].path_hash % TP_LOOKOUT_BUCKETS];
    self->files[index].same_bucket = *bucket;
    *bucket = (uint32_t)index + 1;
}

static watched *add(tp_lookout *self, const char *path)
{
    size_t size = strlen(path) + 1;
    if (!tp_reserve(self->context, &self->files, &self->capacity, self->count + 1, sizeof(watched)))
        return NULL;
    char *copy = tp_allocate(self->context, size);
    if (!copy)
        return NULL;
    self->files[self->count] = (watched){.path = memcpy(copy, path, size),
                                         .path_hash = tp_name_hash(path),
                                         .revision = ++self->revisions};
    enter_in_bucket(self, self->count);
    return &self->files[self->count++];
}

static bool is_same_kind(const watched *file, const tephra_file_info *info)
{
    return file->exists == (info != NULL) && (!info || info->is_folder == file->info.is_folder);
}

static bool is_same_stamp(const watched *file, const tephra_file_info *info)
{
    return file->info.size == info->size && file->info.stamp == info->stamp;
}

static void set_info(watched *file, const tephra_file_info *info, double now)
{
    file->exists = info != NULL;
    file->info = info ? *info : (tephra_file_info){0};
    file->stamped = now;
    file->settled = false;
}

// Stamp or kind has changed, and there are no bytes to compare.
static void start_afresh(tp_lookout *self, watched *file, const tephra_file_info *info, double now)
{
    set_info(file, info, now);
    file->read = false;
    file->revision = ++self->revisions;
}

static void set_digest(tp_lookout *self, watched *file, uint64_t digest)
{
    if (file->read && file->digest != digest)
        file->revision = ++self->revisions;
    file->digest = digest;
    file->read = true;
}

static void observe_stat(void *state, const char *path, const tephra_file_info *info)
{
    tp_lookout *self = state;
    watched *file = find(self, path);
    file = file || !info ? file : add(self, path);
    if (file && !is_same_kind(file, info))
        start_afresh(self, file, info, tp_platform_seconds());
}

static void observe_read(void *state, const char *path, const tephra_file_info *info,
                         const void *data)
{
    tp_lookout *self = state;
    watched *file = find(self, path);
    if (!file)
        return;
    if (!is_same_stamp(file, info))
        set_info(file, info, tp_platform_seconds());
    set_digest(self, file, data ? tp_digest(data, (size_t)info->size) : 0);
    // Without the buffer, the file is still watched by its stamp.
    if (info->size <= SMALL_FILE)
        tp_reserve(self->context, &self->buffer, &self->buffer_size, (size_t)info->size, 1);
}

static void compare_bytes(tp_lookout *self, watched *file, double now)
{
    const tephra_files *files = &self->context->files;
    size_t size = (size_t)file->info.size;
    bool fits = size <= self->buffer_size && self->buffer;
    char *data = fits ? self->buffer : tp_allocate(self->context, size);
    bool read = data && files->read(files->user, file->path, data, size);
    set_digest(self, file, read ? tp_digest(data, size) : 0);
    file->settled = now - file->stamped > coarsest_stamp;
    if (!fits)
        tp_release(self->context, data, size);
}

// Returns whether the file looks as it did.
static bool compare_stamp(tp_lookout *self, watched *file, double now)
{
    const tephra_files *files = &self->context->files;
    tephra_file_info found = {0};
    const tephra_file_info *info = files->stat(files->user, file->path, &found) ? &found : NULL;
    // A folder's stamp moves with every editor's temporary file.
    if (is_same_kind(file, info) && (!info || info->is_folder || is_same_stamp(file, info)))
        return true;
    if (is_same_kind(file, info) && file->read && found.size == file->info.size)
    {
        set_info(file, info, now);
        compare_bytes(self, file, now);
    }
    else
        start_afresh(self, file, info, now);
    return false;
}

void tp_lookout_patrol(tp_lookout *self, double now, bool thorough)
{
    size_t spent = 0, first = self->turn;
    for (size_t i = 0; i < self->count; i++)
    {
        size_t index = (first + i) % self->count;
        watched *file = &self->files[index];
        if (!compare_stamp(self, file, now) || !file->read)
            continue;
        bool small = file->info.size <= self->buffer_size;
        if (thorough ? small || !file->settled : small && !file->settled && spent < PATROL_BYTES)
        {
            compare_bytes(self, file, now);
            spent += (size_t)file->info.size + OPENING_BYTES;
            self->turn = index + 1;
        }
    }
}

void tp_lookout_init(tp_lookout *self, tp_context *context)
{
    *self = (tp_lookout){.context = context};
    context->file_observer = (tp_file_observer){self, observe_stat, observe_read};
}

static void forget(tp_lookout *self, size_t index)
{
    tp_release(self->context, self->files[index].path, strlen(self->files[index].path) + 1);
    self->files[index] = self->files[--self->count];
}

void tp_lookout_destroy(tp_lookout *self)
{
    self->context->file_observer = (tp_file_observer){0};
    while (self->count > 0)
        forget(self, 0);
    tp_release(self->context, self->files, self->capacity * sizeof(watched));
    tp_release(self->context, self->buffer, self->buffer_size);
}

// native.revision(path): that, and the file's size, unless it is missing.
static int push_revision(lua_State *lua)
{
    tp_lookout *self = &tp_runtime_of(lua)->lookout;
    const char *path = luaL_checkstring(lua, 1);
    tephra_file_info info;
    if (!find(self, path) && !tp_file_stat(self->context, path, &info))
        add(self, path);
    const watched *file = find(self, path);
    if (!file)
    {
        tp_return_failure(lua);
        return lua_error(lua);
    }
    lua_pushnumber(lua, file->revision);
    if (!file->exists)
        return 1;
    lua_pushnumber(lua, (double)file->info.size);
    return 2;
}

// native.keep_files(set): stops watching all other paths.
static int keep_files(lua_State *lua)
{
    tp_lookout *self = &tp_runtime_of(lua)->lookout;
    for (size_t i = 0; i < self->count; i++)
    {
        lua_getfield(lua, 1, self->files[i].path); // may raise an error, so nothing is moved yet
        self->files[i].wanted = lua_toboolean(lua, -1);
        lua_pop(lua, 1);
    }
    for (size_t i = self->count; i-- > 0;)
        if (!self->files[i].wanted)
            forget(self, i);
    memset(self->buckets, 0, sizeof self->buckets);
    for (size_t i = 0; i < self->count; i++)
        enter_in_bucket(self, i);
    return 0;
}

// native.is_being_written(path): false where that cannot be told, as in a host's own archives.
static int is_being_written(lua_State *lua)
{
    bool is_real = tp_runtime_of(lua)->context->files.read == tp_platform_read;
    lua_pushboolean(lua, is_real && tp_platform_is_being_written(luaL_checkstring(lua, 1)));
    return 1;
}

// native.seconds(): real time.
static int push_seconds(lua_State *lua)
{
    lua_pushnumber(lua, tp_platform_seconds());
    return 1;
}

const luaL_Reg tp_lookout_natives[] = {
    {"revision", push_revision},
    {"keep_files", keep_files},
    {"is_being_written", is_being_written},
    {"seconds", push_seconds},
    {NULL, NULL},
};
