// A game that is scripted in a Lua of its own, of any version from 5.1 on. Tephra's packs run in
// Tephra's LuaJIT, and the two never meet.
//
//   example_own_lua STARTER_PACK
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <tephra/tephra.h>

#include <stdio.h>

static const char game[] = "mount(...)\n"
                           "play('fire')\n"
                           "local particles\n"
                           "for _ = 1, 60 do particles = step(1 / 60) end\n"
                           "print(('%s: %d particles'):format(_VERSION, particles))\n";

static tephra_world *world_of(lua_State *lua)
{
    return lua_touserdata(lua, lua_upvalueindex(1));
}

static int mount(lua_State *lua)
{
    const char *path = luaL_checkstring(lua, 1);
    if (tephra_world_mount(world_of(lua), &path, 1, NULL) != TEPHRA_OK)
        return luaL_error(lua, "%s", tephra_world_last_error(world_of(lua)));
    return 0;
}

static int play(lua_State *lua)
{
    if (!tephra_world_play(world_of(lua), luaL_checkstring(lua, 1), NULL).generation)
        return luaL_error(lua, "%s", tephra_world_last_error(world_of(lua)));
    return 0;
}

static int step(lua_State *lua)
{
    tephra_world *world = world_of(lua);
    tephra_world_step(world, luaL_checknumber(lua, 1));
    const char *error = tephra_world_poll_log(world, TEPHRA_LOG_ERROR);
    if (error)
        return luaL_error(lua, "%s", error);
    lua_pushinteger(lua, (lua_Integer)tephra_world_stats(world)->particles);
    return 1;
}

static void offer(lua_State *lua, const char *name, lua_CFunction function, tephra_world *world)
{
    lua_pushlightuserdata(lua, world);
    lua_pushcclosure(lua, function, 1);
    lua_setglobal(lua, name);
}

int main(int argc, char **argv)
{
    if (argc != 2)
    {
        fputs("usage: example_own_lua STARTER_PACK\n", stderr);
        return 2;
    }
    lua_State *lua = luaL_newstate();
    tephra_world *world = tephra_world_create(NULL);
    if (!lua || !world)
        return 1;
    luaL_openlibs(lua);
    offer(lua, "mount", mount, world);
    offer(lua, "play", play, world);
    offer(lua, "step", step, world);

    int status = luaL_loadbuffer(lua, game, sizeof game - 1, "=game");
    if (status == 0)
    {
        lua_pushstring(lua, argv[1]);
        status = lua_pcall(lua, 1, 0, 0);
    }
    if (status != 0)
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    lua_close(lua);
    tephra_world_destroy(world);
    return status != 0;
}
