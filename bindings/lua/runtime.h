// A world's Lua state, and what the files of this folder share. C moves bytes and calls the world;
// the rules are in scripts/tephra/fx, which reaches the functions here as `tephra.fx.native`.
#ifndef TEPHRA_LUA_RUNTIME_H
#define TEPHRA_LUA_RUNTIME_H

#include "frame.h"
#include "heap.h"
#include "meter.h"
#include "world/internal.h"

#include <tephra/ring.h>

#include <lauxlib.h>
#include <lua.h>

typedef struct tp_pack tp_pack;

/// What the interpreter was seen to do while a stage was watched.
typedef struct tp_sighting
{
    uint64_t calls;
    uint64_t library_calls; ///< From a pack's code to a C function.
    int library_line;       ///< Where the last of those was.
    const char *library_chunk;
} tp_sighting;

typedef struct tp_runtime
{
    tp_heap heap; ///< First, so that the state's allocator leads back here.
    tephra_world *world;
    tp_context *context;
    lua_State *state;
    lua_State *thread; ///< Where calls into Lua go: the coroutine, if any, that called the world.
    int entries, drivers, locate; ///< Registry references to what tephra.fx.main returns.
    tp_cursor *cursor;
    tp_script_frame *frame;
    uint64_t steps;
    uint32_t hook_depth;
    tp_meter meter;
    bool rehearsing; ///< Modules are running on made-up particles, so `print` is silent.

    tp_pack *packs;
    tp_pack *loading;
    const char *loading_chunk; ///< With the line, the last place in a pack that loading reached.
    int loading_line;
    uint32_t lines_followed;
    tephra_result failure; ///< The kind of the latest fault that Lua was told of.

    tp_sighting sighting;
    char message[TP_MESSAGE_SIZE]; ///< Why the latest protected call failed.
} tp_runtime;

/// The world's runtime, which the first call makes. Returns null on failure.
tp_runtime *tp_runtime_require(tephra_world *world);

/// Null until something has been mounted.
tp_runtime *tp_runtime_find(tephra_world *world);

tp_runtime *tp_runtime_of(lua_State *lua);

/// Comes before every entry into Lua. If memory is too short, returns false and sets `message`.
bool tp_runtime_prepare(tp_runtime *runtime);

/// Calls `body` with `argument` as a light userdata. If it raises an error, returns false and sets
/// the runtime's `message`.
bool tp_runtime_protect(tp_runtime *runtime, lua_CFunction body, void *argument);

/// Pops the error that a protected call left into the runtime's `message`.
void tp_runtime_take_error(tp_runtime *runtime);

/// Pushes a function of tephra.fx.main.
void tp_push_entry(lua_State *lua, const char *name);

/// Returns `nil, message` for the world's last error, from a lua_CFunction.
int tp_return_failure(lua_State *lua);

// Fields of the table on top of the stack. A string lives as long as the table holds it.
double tp_number_field(lua_State *lua, const char *key, double fallback);
const char *tp_string_field(lua_State *lua, const char *key);
bool tp_boolean_field(lua_State *lua, const char *key);
/// Reads up to four numbers from a list, and returns how many. 0 if the field is absent.
uint32_t tp_numbers_field(lua_State *lua, const char *key, double *numbers);

extern const luaL_Reg tp_source_natives[], tp_pack_natives[], tp_definition_natives[],
    tp_stage_natives[], tp_effect_natives[];

// sources.c

/// Makes all that tp_push_protected() needs before there is anything to leak. `push` finds its
/// data's address in its first argument, a userdata.
int tp_prepare_push(lua_State *lua, lua_CFunction push);
/// Calls `push` on `data`, and returns whether it got through, so the caller can free `data` first.
bool tp_push_protected(lua_State *lua, int push, void *data);

// files.c and zips.c

extern const luaL_Reg tp_file_natives[], tp_zip_natives[];

// packs.c

void tp_packs_destroy(tp_runtime *runtime);
/// Compiles `desc` for the pack that is loading. Returns null on failure.
const tephra_effect_info *tp_pack_compile(tp_runtime *runtime, const tephra_effect_desc *desc);
/// Makes a texture that the loading pack holds. Returns the null handle on failure.
tephra_texture tp_pack_decode_texture(tp_runtime *runtime, const char *name, const void *data,
                                      size_t size);

// definitions.c and rings.c, from the table on top of the stack

void tp_value_field(lua_State *lua, const char *key, tephra_value *value);
void tp_read_ring(lua_State *lua, tephra_ring_desc *ring);

// settings.c

extern const luaL_Reg tp_settings_natives[];

// stages.c

/// The `user` of a script module in an emitter: a Lua userdata.
typedef struct tp_script_module
{
    tp_runtime *runtime;
    struct tp_script_stage *spawn, *update;
} tp_script_module;

tephra_module_callback tp_script_spawn, tp_script_update;

// effects.c

/// The `user` of a script's effect: a Lua userdata.
typedef struct tp_script_effect
{
    tp_runtime *runtime;
    int id;
} tp_script_effect;

void tp_script_on_start(void *user, tephra_effect effect);
void tp_script_on_event(void *user, const tephra_event *event);
void tp_script_on_release(void *user);

#endif
