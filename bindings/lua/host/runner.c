// tephra_run_script(): a Lua state for a game-side script, with tephra.host built in.
#include "base/context.h"
#include "base/embedded.h"
#include "luajit/load.h"

#include <tephra/host.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <stdio.h>
#include <string.h>

extern const tp_embedded_file tp_host_modules[];

typedef struct script_run
{
    tephra_run_desc desc;
    tephra_result result;
} script_run;

void tephra_run_desc_init(tephra_run_desc *desc, size_t size)
{
    tephra_run_desc defaults = {0};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static void report(const tephra_logger *logger, const char *message)
{
    if (logger->write)
        logger->write(logger->user, TEPHRA_LOG_ERROR, message);
}

static int refuse_effect_library(lua_State *lua)
{
    luaL_where(lua, 2);
    lua_pushliteral(lua, "require(\"tephra\") is for packs. Open this file with `tephra play`, or "
                         "mount it from a script that uses require(\"tephra.host\")");
    lua_concat(lua, 2);
    return lua_error(lua);
}

/// Into the table on top of the stack. Messages call the module a.b "a/b.lua".
static void preload(lua_State *lua, const char *name, const char *source, size_t size)
{
    const char *chunk_name = lua_pushfstring(lua, "@%s.lua", luaL_gsub(lua, name, ".", "/"));
    if (luaL_loadbufferx(lua, source, size, chunk_name, "t") != 0)
        lua_error(lua);
    lua_setfield(lua, -4, name);
    lua_pop(lua, 2);
}

/// Fills package.preload, so that no file on package.path can stand in for the built-in modules.
static void preload_modules(lua_State *lua, const tephra_run_desc *desc)
{
    lua_getglobal(lua, "package");
    lua_getfield(lua, -1, "preload");
    for (const tp_embedded_file *file = tp_host_modules; file->name; file++)
    {
        lua_pushlstring(lua, file->name, strlen(file->name) - strlen(".lua"));
        const char *name = luaL_gsub(lua, lua_tostring(lua, -1), "/", ".");
        lua_pushvalue(lua, -3);
        preload(lua, name, file->text, file->size);
        lua_pop(lua, 3);
    }
    for (uint32_t i = 0; i < desc->module_count; i++)
    {
        const tephra_run_module *module = desc->modules ? &desc->modules[i] : NULL;
        if (module && module->name && module->source)
            preload(lua, module->name, module->source, strlen(module->source));
        else
            luaL_error(lua, "tephra_run_desc: module %d has no name or no source", (int)i);
    }
    lua_pushcfunction(lua, refuse_effect_library);
    lua_setfield(lua, -2, "tephra");
    lua_pop(lua, 2);
}

/// See scripts/tephra/common/pairs.lua.
static void replace_pairs(lua_State *lua)
{
    lua_getglobal(lua, "require");
    lua_pushliteral(lua, "tephra.common.pairs");
    lua_call(lua, 1, 1);
    lua_setglobal(lua, "pairs");
}

/// Leaves what scripts/tephra/host/native.lua looks for before it tries a shared library.
static void offer_library(lua_State *lua, tephra_run_desc *desc)
{
    const void *functions = NULL;
    lua_newtable(lua);
    lua_pushstring(lua, tephra_ffi_declarations(&functions));
    lua_setfield(lua, -2, "declarations");
    lua_pushlightuserdata(lua, (void *)functions);
    lua_setfield(lua, -2, "functions");
    lua_pushlightuserdata(lua, desc);
    lua_setfield(lua, -2, "desc");
    lua_setfield(lua, LUA_REGISTRYINDEX, "tephra.runner");
}

static void add_folder_to_path(lua_State *lua, const char *path)
{
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] != '/' && path[length - 1] != LUA_DIRSEP[0])
        length--;
    // package.path cannot escape its own punctuation.
    if (strcspn(path, LUA_PATHSEP LUA_PATH_MARK) < length)
        return;
    lua_getglobal(lua, "package");
    lua_pushlstring(lua, path, length);
    lua_getfield(lua, -2, "path");
    const char *folder = lua_tostring(lua, -2);
    lua_pushfstring(lua, "%s?.lua;%s?/init.lua;%s", folder, folder, lua_tostring(lua, -1));
    lua_setfield(lua, -4, "path");
    lua_pop(lua, 3);
}

/// Pushes the arguments, and sets the global `arg`.
static int push_arguments(lua_State *lua, const tephra_run_desc *desc)
{
    int count = (int)TP_MIN(desc->argument_count, (uint32_t)INT32_MAX - 2);
    luaL_checkstack(lua, count + 2, "too many arguments");
    lua_createtable(lua, count, 1);
    lua_pushstring(lua, desc->path);
    lua_rawseti(lua, -2, 0);
    for (int i = 0; i < count; i++)
    {
        lua_pushstring(lua, desc->arguments[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    lua_setglobal(lua, "arg");
    for (int i = 0; i < count; i++)
        lua_pushstring(lua, desc->arguments[i]);
    return count;
}

static int add_traceback(lua_State *lua)
{
    const char *message = lua_tostring(lua, 1);
    if (!message && luaL_callmeta(lua, 1, "__tostring"))
        message = lua_tostring(lua, -1);
    if (!message)
        message = lua_pushfstring(lua, "the script raised a %s", luaL_typename(lua, 1));
    luaL_traceback(lua, lua, message, 1);
    return 1;
}

static int run_protected(lua_State *lua)
{
    script_run *run = lua_touserdata(lua, 1);
    luaL_openlibs(lua);
    preload_modules(lua, &run->desc);
    replace_pairs(lua);
    offer_library(lua, &run->desc);
    add_folder_to_path(lua, run->desc.path);

    lua_pushcfunction(lua, add_traceback);
    int handler = lua_gettop(lua);
    int status = luaL_loadfilex(lua, run->desc.path, "t"); // skips a byte-order mark and a #! line
    if (status == 0)
        status = lua_pcall(lua, push_arguments(lua, &run->desc), 0, handler);
    if (status == 0)
        return 0;
    if (status == LUA_ERRFILE)
        run->result = TEPHRA_ERROR_NOT_FOUND;
    else if (status == LUA_ERRMEM)
        run->result = TEPHRA_ERROR_MEMORY;
    return lua_error(lua);
}

tephra_result tephra_run_script(const tephra_run_desc *desc)
{
    script_run run = {.result = TEPHRA_ERROR_INVALID};
    if (!desc)
        return run.result;
    memcpy(&run.desc, desc, TP_MIN(desc->size, sizeof run.desc));
    if (!run.desc.path || (run.desc.argument_count > 0 && !run.desc.arguments))
    {
        report(&desc->logger, "tephra_run_script needs a descriptor from "
                              "tephra_run_desc_default(), with a path and its arguments");
        return run.result;
    }
    const char *missing = tp_luajit_load();
    if (missing)
    {
        report(&run.desc.logger, missing);
        return TEPHRA_ERROR_SYSTEM;
    }
    lua_State *lua = luaL_newstate();
    if (!lua)
    {
        report(&run.desc.logger, "out of memory");
        return TEPHRA_ERROR_MEMORY;
    }
    int status = lua_cpcall(lua, run_protected, &run);
    (void)fflush(stdout); // what the script printed comes before why it failed
    if (status != 0)
        report(&run.desc.logger, lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "unknown error");
    lua_close(lua);
    return status == 0 ? TEPHRA_OK : run.result;
}
