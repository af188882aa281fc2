// How the bytes of a file, from a folder or from a zip, reach Lua.
#ifndef TEPHRA_LUA_FILES_H
#define TEPHRA_LUA_FILES_H

#include "runtime.h"

#include "base/files.h"

/// Reads the file that a native's arguments name: the path to show, a limit, then any of its own.
/// It raises no Lua error once it has allocated.
typedef tephra_result tp_file_reader(lua_State *lua, const char *path, size_t limit, tp_file *file);

/// The body of a native that returns a file's bytes, or nil and why not.
int tp_return_bytes(lua_State *lua, tp_file_reader *read);

/// The body of a native that returns the two halves of a handle to a texture, which the loading
/// pack holds, or nil and why not.
int tp_return_texture(lua_State *lua, tp_file_reader *read);

#endif
