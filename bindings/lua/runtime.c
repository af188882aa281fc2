#include "runtime.h"

#include "luajit/load.h"

#include <lualib.h>
#include <stdio.h>
#include <string.h>

tp_runtime *tp_runtime_of(lua_State *lua)
{
    void *heap;
    lua_getallocf(lua, &heap);
    return heap;
}

void tp_runtime_take_error(tp_runtime *runtime)
{
    lua_State *lua = runtime->thread;
    bool is_text = lua_type(lua, -1) == LUA_TSTRING; // converting anything else would allocate
    const char *text = is_text ? lua_tostring(lua, -1) : "a script raised an error";
    size_t length = TP_MIN(strlen(text), sizeof runtime->message - 1);
    while (length > 0 && ((unsigned char)text[length] & 0xC0) == 0x80) // cut between characters
        length--;
    memcpy(runtime->message, text, length);
    runtime->message[length] = '\0';
    lua_pop(lua, 1);
}

// Raises an error at each instruction, so that no pcall can carry on, until memory is found.
static void stop_script(lua_State *lua, lua_Debug *frame)
{
    (void)frame;
    if (tp_runtime_of(lua)->heap.reserve_used == 0)
    {
        lua_sethook(lua, NULL, 0, 0);
        return;
    }
    lua_pushliteral(lua, "not enough memory");
    lua_error(lua);
}

static void stop_soon(tp_heap *heap)
{
    lua_State *lua = ((tp_runtime *)heap)->state;
    if (lua)
        lua_sethook(lua, stop_script, LUA_MASKCOUNT, 1);
}

bool tp_runtime_prepare(tp_runtime *runtime)
{
    if (tp_heap_prepare(&runtime->heap))
        return true;
    snprintf(runtime->message, sizeof runtime->message, "not enough memory");
    return false;
}

// lua_cpcall() would make a closure each time.
static int call_body(lua_State *lua)
{
    const tp_runtime *runtime = tp_runtime_of(lua);
    lua_CFunction body = runtime->body;
    lua_pushlightuserdata(lua, runtime->argument);
    return body(lua);
}

static bool call_protected(tp_runtime *runtime, lua_CFunction body, void *argument)
{
    if (!runtime->trampoline)
        return lua_cpcall(runtime->thread, body, argument) == LUA_OK;
    runtime->body = body;
    runtime->argument = argument;
    lua_rawgeti(runtime->thread, LUA_REGISTRYINDEX, runtime->trampoline);
    return lua_pcall(runtime->thread, 0, 0, 0) == LUA_OK;
}

bool tp_runtime_protect(tp_runtime *runtime, lua_CFunction body, void *argument)
{
    if (!tp_runtime_prepare(runtime))
        return false;
    lua_State *lua = runtime->thread;
    tp_account *outer = tp_meter_enter(runtime, lua, NULL, 0);
    bool done = call_protected(runtime, body, argument);
    tp_meter_leave(runtime, lua, outer, NULL);
    if (!done)
        tp_runtime_take_error(runtime);
    return done;
}

void tp_push_entry(lua_State *lua, const char *name)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, tp_runtime_of(lua)->entries);
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
}

void tp_report_failure(tp_runtime *runtime, lua_State *lua, const char *entry, bool returned)
{
    tp_account *outer = tp_meter_enter(runtime, lua, NULL, 0);
    tp_push_entry(lua, entry);
    lua_pushvalue(lua, -4);
    lua_pushvalue(lua, -3);
    lua_pushboolean(lua, returned);
    if (lua_pcall(lua, 3, 0, 0) != LUA_OK)
        lua_pop(lua, 1);
    tp_meter_leave(runtime, lua, outer, NULL);
}

int tp_return_failure(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    runtime->failure = runtime->context->last_result;
    lua_pushnil(lua);
    lua_pushstring(lua, runtime->context->last_error);
    return 2;
}

static int reference_field(lua_State *lua, const char *key)
{
    lua_getfield(lua, -1, key);
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void *cdata_field(lua_State *lua, const char *key)
{
    lua_getfield(lua, -1, key);
    void *address = (void *)lua_topointer(lua, -1);
    lua_pop(lua, 1);
    return address;
}

static int boot(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    lua_pushcfunction(lua, call_body);
    runtime->trampoline = luaL_ref(lua, LUA_REGISTRYINDEX);
    luaL_openlibs(lua);
    tp_open_library(lua);
    lua_getglobal(lua, "require");
    lua_pushliteral(lua, "tephra.fx.main");
    lua_call(lua, 1, 1);
    runtime->cursor = cdata_field(lua, "cursor");
    runtime->frame = cdata_field(lua, "frame");
    runtime->drivers = reference_field(lua, "drivers");
    runtime->locate = reference_field(lua, "locate");
    runtime->entries = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 0;
}

static void before_step(void *state, double dt)
{
    tp_reload_before_step(state, dt);
    tp_resume_hooks(state);
}

static uint64_t count_bytes(void *state)
{
    return ((tp_runtime *)state)->heap.bytes;
}

static void destroy(void *state)
{
    tp_runtime *runtime = state;
    tp_catalog_destroy(runtime);
    tp_pack_textures_destroy(&runtime->textures, runtime->context);
    tp_lookout_destroy(&runtime->lookout);
    if (runtime->state)
        lua_close(runtime->state);
    tp_heap_destroy(&runtime->heap);
    tp_release(runtime->context, runtime, sizeof *runtime);
}

tp_runtime *tp_runtime_find(tephra_world *world)
{
    return tp_world_extension(world)->state;
}

tp_runtime *tp_runtime_require(tephra_world *world)
{
    tp_runtime *runtime = tp_runtime_find(world);
    if (runtime)
        return runtime;
    tp_context *context = tp_world_context(world);
    const char *missing = tp_luajit_load();
    if (missing)
    {
        tp_fail(context, TEPHRA_ERROR_SYSTEM, "LuaJIT did not load: %s", missing);
        return NULL;
    }
    runtime = tp_allocate(context, sizeof *runtime);
    if (!runtime)
        return NULL;
    *runtime = (tp_runtime){
        .heap = {.context = context, .on_shortage = stop_soon}, .world = world, .context = context};
    tp_lookout_init(&runtime->lookout, context);
    if (tp_runtime_prepare(runtime))
        runtime->state = runtime->thread = lua_newstate(tp_heap_resize, &runtime->heap);
    if (runtime->state && tp_runtime_protect(runtime, boot, NULL))
    {
        *tp_world_extension(world) = (tp_extension){.state = runtime,
                                                    .before_step = before_step,
                                                    .after_step = tp_reload_after_step,
                                                    .verdict = tp_reload_verdict,
                                                    .shift_origin = tp_shift_hooks,
                                                    .bytes = count_bytes,
                                                    .destroy = destroy};
        return runtime;
    }
    if (runtime->heap.failures > 0)
        tp_fail(context, TEPHRA_ERROR_MEMORY, "out of memory while starting Lua");
    else
        tp_fail(context, TEPHRA_ERROR_SYSTEM, "LuaJIT did not start: %s", runtime->message);
    destroy(runtime);
    return NULL;
}
