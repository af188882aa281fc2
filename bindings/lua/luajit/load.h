// How the binding reaches LuaJIT. A game may have a Lua of its own, of any version, whose functions
// have the same names, so the public libraries never leave those names to the system's linker.
#ifndef TEPHRA_LUA_LUAJIT_LOAD_H
#define TEPHRA_LUA_LUAJIT_LOAD_H

/// Comes before a Lua state is made. Returns null, or why there is no LuaJIT. Any thread may call.
const char *tp_luajit_load(void);

#endif
