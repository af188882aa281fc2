#include "watch.h"

enum
{
    SHORTEST_PAUSE = 1024, // particles: time for the compiler, whose work a hook interrupts
    LONGEST_PAUSE = 1 << 20,
    SAMPLE = 32,
    STRIKES = 3,
};

static void count_call(lua_State *lua, lua_Debug *callee)
{
    tp_sighting *seen = &tp_runtime_of(lua)->sighting;
    seen->calls++;
    lua_Debug caller;
    if (!lua_getinfo(lua, "S", callee) || callee->what[0] != 'C' ||
        !lua_getstack(lua, 1, &caller) || !lua_getinfo(lua, "Sl", &caller) ||
        caller.source[0] != '@')
        return;
    seen->library_calls++;
    seen->library_chunk = caller.source;
    seen->library_line = caller.currentline;
}

bool tp_watch_begin(tp_runtime *runtime, tp_watch *watch, uint32_t count)
{
    if (watch->reported || watch->unwatched < SHORTEST_PAUSE + watch->pause)
    {
        watch->unwatched += count;
        return false;
    }
    runtime->sighting = watch->seen;
    runtime->sighting.library_chunk = NULL;
    lua_sethook(runtime->thread, count_call, LUA_MASKCALL, 0);
    return true;
}

static int report(lua_State *lua)
{
    const tp_sighting *seen = &tp_runtime_of(lua)->sighting;
    tp_push_entry(lua, "fell_off_jit");
    lua_pushinteger(lua, *(const int *)lua_touserdata(lua, 1));
    // Where all else is compiled, the C function that the trace breaks for is the culprit.
    bool blame_call = seen->library_chunk && seen->library_calls * 2 > seen->calls;
    lua_pushstring(lua, blame_call ? seen->library_chunk + 1 : NULL);
    lua_pushinteger(lua, seen->library_line);
    lua_call(lua, 3, 0);
    return 0;
}

void tp_watch_end(tp_runtime *runtime, tp_watch *watch, int stage, uint32_t count,
                  uint32_t allowance)
{
    lua_sethook(runtime->thread, NULL, 0, 0);
    tp_sighting *seen = &runtime->sighting;
    seen->calls -= TP_MIN(seen->calls - watch->seen.calls, allowance);
    watch->seen = *seen;
    watch->watched += count;
    if (watch->watched < SAMPLE)
        return;

    watch->compiled = seen->calls * 2 < watch->watched;
    watch->strikes = watch->compiled ? 0 : watch->strikes + 1;
    watch->pause = watch->compiled ? TP_MIN(watch->pause * 4 + SHORTEST_PAUSE, LONGEST_PAUSE) : 0;
    watch->unwatched = watch->watched = 0;
    watch->seen = (tp_sighting){0};
    if (watch->strikes >= STRIKES)
        watch->reported = tp_runtime_protect(runtime, report, &stage);
}
