// Natives that reach real files, through the world's tephra_files.
#include "runtime.h"

#include "base/files.h"

#include <stdio.h>

enum
{
    LARGEST_IMAGE_FILE = 5 * TEPHRA_MAX_TEXTURE_SIDE * TEPHRA_MAX_TEXTURE_SIDE,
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

static int push_file(lua_State *lua)
{
    const tp_file *file = *(void **)lua_touserdata(lua, 1);
    lua_pushlstring(lua, file->data, file->size);
    return 1;
}

// native.read(path, limit): the bytes, or nil and why not.
static int read_file(lua_State *lua)
{
    tp_context *context = tp_runtime_of(lua)->context;
    const char *path = luaL_checkstring(lua, 1);
    size_t limit = (size_t)luaL_checkinteger(lua, 2);
    int push = tp_prepare_push(lua, push_file);
    tp_file file;
    if (tp_file_read(context, path, limit, &file) != TEPHRA_OK)
        return tp_return_failure(lua);
    bool pushed = tp_push_protected(lua, push, &file);
    tp_file_release(context, &file);
    return pushed ? 1 : lua_error(lua);
}

// native.texture(path): the two halves of a handle that the loading pack holds, or nil and why not.
static int load_texture(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    const char *path = luaL_checkstring(lua, 1);
    tp_file file;
    if (tp_file_read(runtime->context, path, LARGEST_IMAGE_FILE, &file) != TEPHRA_OK)
        return tp_return_failure(lua);
    tephra_texture texture = tp_pack_decode_texture(runtime, path, file.data, file.size);
    tp_file_release(runtime->context, &file);
    if (!texture.generation)
        return tp_return_failure(lua);
    lua_pushnumber(lua, texture.index);
    lua_pushnumber(lua, texture.generation);
    return 2;
}

const luaL_Reg tp_file_natives[] = {
    {"stat", stat_path},
    {"read", read_file},
    {"texture", load_texture},
    {NULL, NULL},
};
