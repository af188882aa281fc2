// Natives that follow a pack's lines as it loads, and report on it.
#include "runtime.h"

enum
{
    MOST_LINES_FOLLOWED = 100000, // a hook keeps the JIT out, so a script that computes loses it
    FEW_LINES_FOLLOWED = 1000,
};

static void note_line(lua_State *lua, lua_Debug *frame)
{
    lua_getinfo(lua, "S", frame);
    if (frame->source[0] != '@')
        return;
    tp_runtime *runtime = tp_runtime_of(lua);
    runtime->loading_chunk = frame->source;
    runtime->loading_line = frame->currentline;
    if (++runtime->lines_followed == MOST_LINES_FOLLOWED)
        lua_sethook(lua, NULL, 0, 0);
}

// native.follow(on, briefly): whether to note each line that a pack runs. The stack cannot say
// where `return fx.module {...}` is, since a tail call leaves no frame.
static int follow(lua_State *lua)
{
    lua_sethook(lua, note_line, lua_toboolean(lua, 1) ? LUA_MASKLINE : 0, 0);
    tp_runtime_of(lua)->loading_chunk = NULL;
    tp_runtime_of(lua)->lines_followed =
        lua_toboolean(lua, 2) ? MOST_LINES_FOLLOWED - FEW_LINES_FOLLOWED : 0;
    return 0;
}

// native.unfollowed(fn, ...): as pcall with one result, but without the hook, which makes the
// library's own lines several times slower too.
static int call_unfollowed(lua_State *lua)
{
    bool following = lua_gethook(lua) == note_line;
    if (following)
        lua_sethook(lua, NULL, 0, 0);
    bool done = lua_pcall(lua, lua_gettop(lua) - 1, 1, 0) == LUA_OK;
    if (following && !lua_gethook(lua))
        lua_sethook(lua, note_line, LUA_MASKLINE, 0);
    lua_pushboolean(lua, done);
    lua_insert(lua, -2);
    return 2;
}

// native.position(): the file and line last noted. The caller keeps every chunk's name alive.
static int position(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    if (!runtime->loading_chunk)
        return 0;
    lua_Debug frame;
    if (runtime->lines_followed >= MOST_LINES_FOLLOWED && tp_find_pack_frame(lua, &frame))
    {
        runtime->loading_chunk = frame.source;
        runtime->loading_line = frame.currentline;
        runtime->lines_followed = MOST_LINES_FOLLOWED - FEW_LINES_FOLLOWED;
        lua_sethook(lua, note_line, LUA_MASKLINE, 0);
    }
    lua_pushstring(lua, runtime->loading_chunk + 1);
    lua_pushinteger(lua, runtime->loading_line);
    return 2;
}

// native.report(level, message)
static int report(lua_State *lua)
{
    static const char *const levels[] = {"error", "warning", "info", NULL};
    tephra_log_level level = (tephra_log_level)luaL_checkoption(lua, 1, NULL, levels);
    tp_runtime *runtime = tp_runtime_of(lua);
    if (level != TEPHRA_LOG_INFO || !runtime->rehearsing)
        tp_report(runtime->context, level, "%s", luaL_checkstring(lua, 2));
    return 0;
}

const luaL_Reg tp_source_natives[] = {
    {"follow", follow}, {"unfollowed", call_unfollowed}, {"position", position}, {"report", report},
    {NULL, NULL},
};
