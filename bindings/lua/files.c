// Natives that reach real files, through the world's tephra_files.
#include "files.h"

#include "assets/text.h"

#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum
{
    LONGEST_PATH = 4096,
};

// native.stat(path): "file" or "folder" and text that changes when it does, or nil.
static int stat_path(lua_State *lua)
{
    tephra_file_info info;
    if (!tp_file_stat(tp_runtime_of(lua)->context, luaL_checkstring(lua, 1), &info))
        return 0;
    char stamp[40];
    snprintf(stamp, sizeof stamp, "%llx %llx", (unsigned long long)info.size,
             (unsigned long long)info.stamp);
    lua_pushstring(lua, info.is_folder ? "folder" : "file");
    lua_pushstring(lua, stamp);
    return 2;
}

// native.missing(path): nil and the message for a file that is not there.
static int report_missing(lua_State *lua)
{
    const char *path = luaL_checkstring(lua, 1);
    tp_fail(tp_runtime_of(lua)->context, TEPHRA_ERROR_NOT_FOUND, "%s: no such file", path);
    return tp_return_failure(lua);
}

static int push_file(lua_State *lua)
{
    const tp_file *file = *(void **)lua_touserdata(lua, 1);
    lua_pushlstring(lua, file->data, file->size);
    return 1;
}

int tp_return_bytes(lua_State *lua, tp_file_reader *read)
{
    const char *path = luaL_checkstring(lua, 1);
    size_t limit = (size_t)luaL_checkinteger(lua, 2);
    int push = tp_prepare_push(lua, push_file);
    tp_file file;
    if (read(lua, path, limit, &file) != TEPHRA_OK)
        return tp_return_failure(lua);
    bool pushed = tp_push_protected(lua, push, &file);
    tp_file_release(tp_runtime_of(lua)->context, &file);
    return pushed ? 1 : lua_error(lua);
}

int tp_return_texture(lua_State *lua, tp_file_reader *read)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    const char *path = luaL_checkstring(lua, 1);
    tp_file file;
    if (read(lua, path, (size_t)luaL_checkinteger(lua, 2), &file) != TEPHRA_OK)
        return tp_return_failure(lua);
    tephra_texture texture = tp_pack_decode_texture(runtime, path, file.data, file.size);
    tp_file_release(runtime->context, &file);
    if (!texture.generation)
        return tp_return_failure(lua);
    lua_pushnumber(lua, texture.index);
    lua_pushnumber(lua, texture.generation);
    return 2;
}

static tephra_result read_real_file(lua_State *lua, const char *path, size_t limit, tp_file *file)
{
    return tp_file_read(tp_runtime_of(lua)->context, path, limit, file);
}

// native.read(path, limit)
static int read_bytes(lua_State *lua)
{
    return tp_return_bytes(lua, read_real_file);
}

// native.texture(path, limit)
static int read_texture(lua_State *lua)
{
    return tp_return_texture(lua, read_real_file);
}

// Names are gathered outside Lua, whose errors must not unwind through the host's `list`.
typedef struct listing
{
    tp_context *context;
    tp_file names;
    size_t capacity;
    bool out_of_memory;
} listing;

static void add_name(void *context, const char *name)
{
    listing *self = context;
    size_t size = strlen(name) + 1;
    self->out_of_memory =
        self->out_of_memory ||
        !tp_reserve(self->context, &self->names.data, &self->capacity, self->names.size + size, 1);
    if (self->out_of_memory)
        return;
    memcpy(self->names.data + self->names.size, name, size);
    self->names.size += size;
}

// native.list(path): a folder's names, each with a zero byte after it. Nil if they cannot be had.
static int list_folder(lua_State *lua)
{
    listing self = {.context = tp_runtime_of(lua)->context};
    const tephra_files *files = &self.context->files;
    const char *path = luaL_checkstring(lua, 1);
    int push = tp_prepare_push(lua, push_file);
    bool listed = files->list && files->list(files->user, path, add_name, &self);
    bool pushed = !listed || tp_push_protected(lua, push, &self.names);
    tp_release(self.context, self.names.data, self.capacity);
    if (self.out_of_memory)
        tp_return_failure(lua);
    return self.out_of_memory || !pushed ? lua_error(lua) : listed;
}

// native.resolve(path): where links lead, or false. True if the host's files have no links.
static int resolve_path(lua_State *lua)
{
    const tephra_files *files = &tp_runtime_of(lua)->context->files;
    const char *path = luaL_checkstring(lua, 1);
    char resolved[LONGEST_PATH];
    if (files->resolve && files->resolve(files->user, path, resolved, sizeof resolved))
        lua_pushstring(lua, resolved);
    else
        lua_pushboolean(lua, !files->resolve);
    return 1;
}

// native.decompose(name, fold_case): with accents apart from their letters, as macOS writes them.
// A name that is not UTF-8, or is far too long for a file's, comes back as it is.
static int decompose_name(lua_State *lua)
{
    size_t size = 0;
    const char *name = luaL_checklstring(lua, 1, &size);
    utf8proc_option_t options = UTF8PROC_DECOMPOSE;
    if (lua_toboolean(lua, 2))
        options |= UTF8PROC_CASEFOLD;
    utf8proc_int32_t buffer[LONGEST_PATH];
    utf8proc_ssize_t length = utf8proc_decompose(
        (const utf8proc_uint8_t *)name, (utf8proc_ssize_t)size, buffer, LONGEST_PATH, options);
    if (length >= 0 && length < LONGEST_PATH)
        lua_pushlstring(lua, (const char *)buffer, (size_t)utf8proc_reencode(buffer, length, 0));
    else
        lua_pushvalue(lua, 1);
    return 1;
}

// native.to_utf8(bytes): see tp_text_convert().
static int to_utf8(lua_State *lua)
{
    size_t size;
    const uint8_t *bytes = (const uint8_t *)luaL_checklstring(lua, 1, &size);
    char *text = lua_newuserdata(lua, tp_text_convert(NULL, bytes, size));
    lua_pushlstring(lua, text, tp_text_convert(text, bytes, size));
    return 1;
}

const luaL_Reg tp_file_natives[] = {
    {"stat", stat_path},           {"missing", report_missing}, {"read", read_bytes},
    {"texture", read_texture},     {"list", list_folder},       {"resolve", resolve_path},
    {"decompose", decompose_name}, {"to_utf8", to_utf8},        {NULL, NULL},
};
