// Gives a new Lua state the scripts that are built in, and the natives that they call.
#include "runtime.h"

#include "base/embedded.h"

#include <luajit.h>

extern const tp_embedded_file tp_script_files[];

static const tp_embedded_file *embedded(lua_State *lua, const char *path)
{
    const tp_embedded_file *file = tp_embedded_find(tp_script_files, path);
    if (!file)
        luaL_error(lua, "%s is not built in", path);
    return file;
}

// native.chunk(name): a new copy of a library file, which shares no traces with earlier ones.
static int load_chunk(lua_State *lua)
{
    const char *name = luaL_checkstring(lua, 1);
    const char *stem = luaL_gsub(lua, name, ".", "/");
    const tp_embedded_file *file =
        tp_embedded_find(tp_script_files, lua_pushfstring(lua, "scripts/%s/init.lua", stem));
    if (!file)
        file = embedded(lua, lua_pushfstring(lua, "scripts/%s.lua", stem));
    if (luaL_loadbuffer(lua, file->text, file->size, lua_pushfstring(lua, "=[%s]", name)) != LUA_OK)
        lua_error(lua);
    return 1;
}

// What the library requires runs while loading or reporting, where compiling would not pay.
static int find_library(lua_State *lua)
{
    load_chunk(lua);
    luaJIT_setmode(lua, -1, LUAJIT_MODE_ALLFUNC | LUAJIT_MODE_OFF);
    return 1;
}

// Leaves LuaJIT's own preloaded modules and ours, and takes away the loaders that search the disk.
static void replace_loaders(lua_State *lua)
{
    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, "loaders");
    for (int i = (int)lua_objlen(lua, -1); i > 1; i--)
    {
        lua_pushnil(lua);
        lua_rawseti(lua, -2, i);
    }
    lua_pushcfunction(lua, find_library);
    lua_rawseti(lua, -2, 2);
    lua_pop(lua, 2);
}

static void register_natives(lua_State *lua)
{
    const luaL_Reg *const groups[] = {
        tp_source_natives,  tp_pack_natives,         tp_catalog_natives,  tp_lookout_natives,
        tp_reload_natives,  tp_definition_natives,   tp_stage_natives,    tp_effect_natives,
        tp_file_natives,    tp_zip_natives,          tp_settings_natives, tp_sampling_natives,
        tp_meter_natives,   tp_pattern_natives,      tp_hook_natives,     tp_mesh_natives,
        tp_subject_natives, tp_destructible_natives, tp_scene_natives,    tp_change_natives,
        tp_texture_natives, tp_json_natives,         tp_deed_natives};
    lua_getfield(lua, LUA_REGISTRYINDEX, "_LOADED");
    lua_newtable(lua);
    for (size_t i = 0; i < TP_COUNT_OF(groups); i++)
        luaL_register(lua, NULL, groups[i]);
    lua_pushcfunction(lua, load_chunk);
    lua_setfield(lua, -2, "chunk");
    lua_pushstring(lua, embedded(lua, "bindings/lua/frame.h")->text);
    lua_setfield(lua, -2, "frame_header");
    lua_pushliteral(lua, TEPHRA_VERSION);
    lua_setfield(lua, -2, "version");
    uint64_t seed = tp_world_seed(tp_runtime_of(lua)->world);
    lua_pushnumber(lua, (uint32_t)(seed ^ (seed >> 32)));
    lua_setfield(lua, -2, "seed");
    lua_setfield(lua, -2, "tephra.fx.native");
    lua_pop(lua, 1);
}

void tp_open_library(lua_State *lua)
{
    replace_loaders(lua);
    register_natives(lua);
}
