#include "watch.h"

enum
{
    SHORTEST_PAUSE = 1024, // particles
    LONGEST_PAUSE = 1 << 20,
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

bool tp_watch_is_due(tp_watch *watch, uint32_t count)
{
    bool due = !watch->reported && watch->unwatched >= SHORTEST_PAUSE + watch->pause;
    watch->unwatched += count;
    return due;
}

void tp_watch_begin(tp_runtime *runtime, const tp_watch *watch)
{
    runtime->sighting = watch->seen;
    lua_sethook(runtime->thread, count_call, LUA_MASKCALL, 0);
}

typedef struct suspect
{
    tp_watch *watch;
    int stage;
} suspect;

static int accuse(lua_State *lua)
{
    const suspect *self = lua_touserdata(lua, 1);
    const tp_sighting *seen = &self->watch->seen;
    // Where all else is compiled, the C function that the trace breaks for is the cause.
    bool one_call = self->watch->telling_strikes > 0 && seen->library_calls * 4 > seen->calls * 3;
    tp_push_entry(lua, "fell_off_jit");
    lua_pushinteger(lua, self->stage);
    lua_pushinteger(lua, self->watch->telling_strikes);
    lua_pushstring(lua, one_call ? seen->library_chunk + 1 : NULL);
    lua_pushinteger(lua, seen->library_line);
    lua_call(lua, 4, 1);
    self->watch->reported = lua_toboolean(lua, -1);
    return 0;
}

void tp_watch_end(tp_runtime *runtime, tp_watch *watch, int stage, uint32_t count,
                  uint32_t allowance)
{
    lua_sethook(runtime->thread, NULL, 0, 0);
    runtime->sighting.calls -= TP_MIN(runtime->sighting.calls - watch->seen.calls, allowance);
    watch->seen = runtime->sighting;
    watch->particles += count;
    watch->batches++;
    if (watch->particles < TP_WATCH_SAMPLE)
        return;

    bool compiled = watch->seen.calls * 2 < watch->particles;
    watch->strikes = compiled ? 0 : watch->strikes + 1;
    // Entering and leaving a loop is interpreted, so batches of a few particles prove little.
    watch->telling_strikes = compiled || watch->batches > 2 ? 0 : watch->telling_strikes + 1;
    if (watch->strikes >= STRIKES)
        tp_runtime_protect(runtime, accuse, &(suspect){watch, stage});
    uint64_t pause =
        compiled ? watch->pause * 4 + SHORTEST_PAUSE : watch->telling_strikes / 2 * SHORTEST_PAUSE;
    *watch = (tp_watch){.pause = TP_MIN(pause, LONGEST_PAUSE),
                        .strikes = watch->strikes,
                        .telling_strikes = watch->telling_strikes,
                        .compiled = compiled,
                        .reported = watch->reported};
}
