// The way into tephra.fx.hooks, for every kind of definition.
#include "runtime.h"

void tp_push_hook(lua_State *lua, const char *entry, const tp_script_definition *definition,
                  const char *hook)
{
    tp_push_entry(lua, entry);
    lua_pushboolean(lua, definition->runtime->hook_depth == 1);
    lua_pushinteger(lua, definition->id);
    lua_pushstring(lua, hook);
}

// Lua reports a hook's own errors. What comes back here is a lack of memory or of stack.
void tp_run_hook(tp_runtime *runtime, const char *hook, lua_CFunction body, void *argument)
{
    runtime->hook_depth++;
    bool done = tp_runtime_protect(runtime, body, argument);
    runtime->hook_depth--;
    if (!done)
        tp_report(runtime->context, TEPHRA_LOG_ERROR, "%s was not run: %s", hook, runtime->message);
}

static int resume(lua_State *lua)
{
    tp_push_entry(lua, "resume");
    lua_call(lua, 0, 0);
    return 0;
}

void tp_resume_hooks(tp_runtime *runtime)
{
    if (!runtime->postponing || runtime->loading)
        return;
    runtime->postponing = false;
    tp_run_hook(runtime, "what hooks asked for", resume, NULL);
}

// native.resume_soon(): asks for tephra.fx.deeds to be resumed at the start of the next step.
static int resume_soon(lua_State *lua)
{
    tp_runtime_of(lua)->postponing = true;
    return 0;
}

const luaL_Reg tp_hook_natives[] = {
    {"resume_soon", resume_soon},
    {NULL, NULL},
};
