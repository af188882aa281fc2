// For where LuaJIT is a shared library. It is opened privately, and this file defines Lua's API,
// hidden, as calls into it.
#define _GNU_SOURCE
#include "load.h"

#include <lauxlib.h>
#include <lua.h>
#include <luajit.h>
#include <lualib.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

// Defines LUAJIT_FUNCTIONS(X), which gives X(type, name, parameters, arguments, `return` or
// nothing).
#include "luajit_functions.h"

// Written once, and the same for every world.
static pthread_once_t once = PTHREAD_ONCE_INIT;
static char failure[512];
static struct
{
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declarator
#define MEMBER(type, name, parameters, arguments, verb) type(*name) parameters;
    LUAJIT_FUNCTIONS(MEMBER)
} api;

#define FORWARD(type, name, parameters, arguments, verb)                                           \
    type name parameters                                                                           \
    {                                                                                              \
        verb api.name arguments;                                                                   \
    }
LUAJIT_FUNCTIONS(FORWARD)

// C cannot pass on the `...` of these two.

const char *lua_pushfstring(lua_State *L, const char *fmt, ...)
{
    va_list arguments;
    va_start(arguments, fmt);
    const char *text = lua_pushvfstring(L, fmt, arguments);
    va_end(arguments);
    return text;
}

int luaL_error(lua_State *L, const char *fmt, ...)
{
    va_list arguments;
    luaL_where(L, 1);
    va_start(arguments, fmt);
    lua_pushvfstring(L, fmt, arguments);
    va_end(arguments);
    lua_concat(L, 2);
    return lua_error(L);
}

// LuaJIT calls its own API by name too, and RTLD_DEEPBIND keeps those calls from the game's Lua.
// A sanitizer in the game would refuse that flag in dlopen(), for fear of two mallocs, but LuaJIT
// hands over no memory of malloc's.
static void *open_privately(const char *file)
{
#ifdef __GLIBC__
    return dlmopen(LM_ID_BASE, file, RTLD_NOW | RTLD_LOCAL | RTLD_DEEPBIND);
#else
    return dlopen(file, RTLD_NOW | RTLD_LOCAL);
#endif
}

static void find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    if (!address)
        (void)snprintf(failure, sizeof failure, "%s has no %s", TP_LUAJIT_NAME, name);
    memcpy(function, &address, sizeof address);
}

static void load(void)
{
    void *library = open_privately(TP_LUAJIT_NAME);
    if (!library)
    {
        (void)snprintf(failure, sizeof failure, "%s", dlerror());
        library = open_privately(TP_LUAJIT_FOLDER "/" TP_LUAJIT_NAME);
    }
    if (!library)
        return;
    failure[0] = '\0';
#define FIND(type, name, parameters, arguments, verb) find(library, #name, &api.name);
    LUAJIT_FUNCTIONS(FIND)
}

const char *tp_luajit_load(void)
{
    pthread_once(&once, load);
    return failure[0] ? failure : NULL;
}
