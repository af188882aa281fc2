// The frame round every change to the packs: a mount, an unmount or a reload.
#include "runtime.h"

#include <string.h>

bool tp_change_is_starved(const tp_runtime *runtime)
{
    return runtime->heap.failures != runtime->failures_before ||
           runtime->failure == TEPHRA_ERROR_MEMORY;
}

tephra_result tp_change(tp_runtime *runtime, const char *verb, lua_CFunction body, void *argument)
{
    runtime->failures_before = runtime->heap.failures;
    runtime->failure = TEPHRA_ERROR_INVALID;
    runtime->refusal = TEPHRA_OK;
    runtime->installed = false;
    runtime->loading = true;
    bool done = tp_runtime_protect(runtime, body, argument);
    runtime->loading_chunk = NULL;
    lua_sethook(runtime->thread, NULL, 0, 0);

    char message[TP_MESSAGE_SIZE];
    memcpy(message, runtime->message, sizeof message);
    bool starved = tp_change_is_starved(runtime);
    tp_catalog_drop_drafts(runtime);
    runtime->loading = false;
    if (starved && !runtime->installed)
        return tp_fail(runtime->context, TEPHRA_ERROR_MEMORY, "cannot %s: out of memory", verb);
    if (!done && !starved)
        return tp_fail(runtime->context, TEPHRA_ERROR_INVALID, "%s", message);
    return runtime->refusal ? tp_fail(runtime->context, runtime->refusal, "%s", message)
                            : TEPHRA_OK;
}

void tp_change_return_faults(lua_State *lua, tephra_result result)
{
    int list = lua_gettop(lua), count = (int)lua_objlen(lua, list);
    if (count == 0)
        return;
    lua_rawgeti(lua, list, 1);
    for (int i = 2; i <= count; i++)
    {
        lua_pushliteral(lua, "\n");
        lua_rawgeti(lua, list, i);
        lua_concat(lua, 3);
    }
    tp_runtime_take_error(tp_runtime_of(lua));
    tp_runtime_of(lua)->refusal = result;
}

tephra_result tp_change_check_ready(tephra_world *world, const char *call)
{
    const tp_runtime *runtime = tp_runtime_find(world);
    if (runtime && runtime->loading)
        return tp_fail(runtime->context, TEPHRA_ERROR_INVALID,
                       "%s cannot be called while a pack is loading", call);
    return tp_world_check_idle(world, call);
}

// native.take_result(): the tephra_result of the latest fault that Lua was told of. It forgets
// that, unless it was a lack of memory.
static int take_result(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    lua_pushinteger(lua, runtime->failure);
    if (runtime->failure != TEPHRA_ERROR_MEMORY)
        runtime->failure = TEPHRA_ERROR_INVALID;
    return 1;
}

// native.is_starved(): whether memory has run out during this change.
static int is_starved(lua_State *lua)
{
    lua_pushboolean(lua, tp_change_is_starved(tp_runtime_of(lua)));
    return 1;
}

const luaL_Reg tp_change_natives[] = {
    {"take_result", take_result},
    {"is_starved", is_starved},
    {NULL, NULL},
};
