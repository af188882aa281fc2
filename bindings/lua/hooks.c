// Calls the hooks of every kind of definition, and has tephra.fx.hooks.deeds do what they ask for.
#include "runtime.h"

// A tephra.fx.Running starts with these.
enum
{
    FUNCTION = 1,
    HANDLER,
    ACCOUNT,
};

enum
{
    HOOK_COST = 100, // operations
};

// Lua reports a hook's own errors. What comes back here is a lack of memory or of stack.
static void protect(tp_runtime *runtime, const char *what, lua_CFunction body, void *argument)
{
    if (!tp_runtime_protect(runtime, body, argument))
        tp_report(runtime->context, TEPHRA_LOG_ERROR, "%s was not run: %s", what, runtime->message);
}

static int call_entry(lua_State *lua)
{
    tp_push_entry(lua, lua_touserdata(lua, 1));
    lua_call(lua, 0, 0);
    return 0;
}

static void do_deeds(tp_runtime *runtime, const char *entry)
{
    runtime->hooks.serving = true;
    protect(runtime, "what hooks asked for", call_entry, (void *)entry);
    runtime->hooks.serving = runtime->hooks.asked = false;
}

static void finish(tp_runtime *runtime)
{
    if (runtime->hooks.asked && !runtime->hooks.serving && runtime->hooks.running == 0)
        do_deeds(runtime, "serve");
}

// Pushes the table of sources, the one with this key, its handler and its function.
static void push_source(const tp_runtime *runtime, lua_State *lua, int key)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, runtime->hooks.sources);
    lua_rawgeti(lua, -1, key);
    lua_rawgeti(lua, -1, HANDLER);
    lua_rawgeti(lua, -2, FUNCTION);
}

// Takes what push_source() pushed, and two arguments. It raises nothing.
static void call_source(tp_runtime *runtime, lua_State *lua, int key)
{
    lua_rawgeti(lua, -5, ACCOUNT);
    tp_account *account = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    int outer = runtime->hooks.running;
    runtime->hooks.running = key;
    tp_outcome outcome = tp_meter_call(runtime, lua, account, 2, HOOK_COST);
    runtime->hooks.running = outer;
    if (outcome == TP_FAILED)
        tp_report_failure(runtime, lua, "hook_failed", false);
    lua_pop(lua, 4);
}

typedef struct wanted_source
{
    const tp_script_definition *definition;
    const char *hook;
    int *key;
} wanted_source;

static int make_source(lua_State *lua)
{
    const wanted_source *wanted = lua_touserdata(lua, 1);
    tp_push_entry(lua, "object_hook");
    lua_pushinteger(lua, wanted->definition->id);
    lua_pushstring(lua, wanted->hook);
    lua_call(lua, 2, 1);
    *wanted->key = (int)lua_tointeger(lua, -1);
    return 0;
}

void tp_run_object_hook(const tp_script_definition *definition, const char *hook, int *key,
                        const tp_subjects *subjects)
{
    tp_runtime *runtime = definition->runtime;
    lua_State *lua = runtime->thread;
    if (*key == 0 || !tp_runtime_prepare(runtime))
    {
        protect(runtime, hook, make_source, &(wanted_source){definition, hook, key});
        if (*key == 0 || !tp_runtime_prepare(runtime))
            return;
    }
    push_source(runtime, lua, *key);
    tp_push_view(runtime, lua, TP_OBJECT);
    if (subjects->hit)
        tp_push_view(runtime, lua, subjects->fragment ? TP_FRAGMENT : TP_HIT);
    else
        lua_pushnil(lua);
    const tp_subjects *outer = runtime->subjects;
    runtime->subjects = subjects;
    call_source(runtime, lua, *key);
    runtime->subjects = outer;
    finish(runtime);
}

void tp_run_hook(tp_runtime *runtime, const char *hook, lua_CFunction body, void *argument)
{
    protect(runtime, hook, body, argument);
    finish(runtime);
}

void tp_resume_hooks(tp_runtime *runtime)
{
    if (!runtime->hooks.postponing || runtime->loading)
        return;
    runtime->hooks.postponing = false;
    do_deeds(runtime, "resume");
}

static int shift_deeds(lua_State *lua)
{
    const tephra_position *origin = lua_touserdata(lua, 1);
    tp_push_entry(lua, "shift_origin");
    lua_pushnumber(lua, origin->x);
    lua_pushnumber(lua, origin->y);
    lua_pushnumber(lua, origin->z);
    lua_call(lua, 3, 0);
    return 0;
}

void tp_shift_hooks(void *state, tephra_position origin)
{
    tp_runtime *runtime = state;
    if (runtime->hooks.postponing)
        protect(runtime, "shift_origin, for what hooks asked for,", shift_deeds, &origin);
}

// native.attach_hooks(sources): the table of each tephra.fx.Running by its key.
static int attach(lua_State *lua)
{
    tp_runtime_of(lua)->hooks.sources = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 0;
}

// native.call_hook(key, first, second)
static int call_hook(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    int key = (int)lua_tointeger(lua, 1);
    tp_meter_check_depth(lua);
    push_source(runtime, lua, key);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, 3);
    call_source(runtime, lua, key);
    return 0;
}

// native.running_hook(): its key, or 0.
static int running_hook(lua_State *lua)
{
    lua_pushinteger(lua, tp_runtime_of(lua)->hooks.running);
    return 1;
}

// native.serve_soon(): asks for tephra.fx.hooks.deeds to be served once no hook is running. Returns
// whether it is the first to ask.
static int serve_soon(lua_State *lua)
{
    tp_hooks *hooks = &tp_runtime_of(lua)->hooks;
    lua_pushboolean(lua, !hooks->asked && !hooks->serving);
    hooks->asked = true;
    return 1;
}

// native.resume_soon(): asks for tephra.fx.hooks.deeds to be resumed at the start of the next step.
static int resume_soon(lua_State *lua)
{
    tp_runtime_of(lua)->hooks.postponing = true;
    return 0;
}

const luaL_Reg tp_hook_natives[] = {
    {"attach_hooks", attach},   {"call_hook", call_hook},     {"running_hook", running_hook},
    {"serve_soon", serve_soon}, {"resume_soon", resume_soon}, {NULL, NULL},
};
