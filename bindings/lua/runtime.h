// A world's Lua state, and what the files of this folder share. C moves bytes and calls the world;
// the rules are in scripts/tephra/fx, which reaches the functions here as `tephra.fx.native`.
#ifndef TEPHRA_LUA_RUNTIME_H
#define TEPHRA_LUA_RUNTIME_H

#include "catalog.h"
#include "fields.h"
#include "frame.h"
#include "heap.h"
#include "lookout.h"
#include "meter.h"
#include "subjects.h"
#include "textures.h"
#include "world/internal.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct tp_reloading
{
    double patrolled, noticed;   ///< When the files were last looked at, and a change first seen.
    double holding_until;        ///< When to release the orphans that are held, or 0.
    uint32_t known;              ///< The lookout's `revisions` when Lua last saw them.
    bool settling;               ///< A change is being left for a moment, in case more follows.
    bool again;                  ///< Lua wants a call whether or not anything changes.
    bool starved;                ///< The latest reload ran out of memory.
    bool disabled;               ///< A pack waits to be taken out.
    char fault[TP_MESSAGE_SIZE]; ///< Why a stage last failed.
} tp_reloading;

/// What the interpreter was seen to do while a stage was watched.
typedef struct tp_sighting
{
    uint64_t calls;
    uint64_t library_calls; ///< From a pack's code to a C function.
    int library_line;       ///< Where the last of those was.
    const char *library_chunk;
} tp_sighting;

typedef struct tp_hooks
{
    int sources;     ///< A registry reference to each tephra.fx.Running, by its key.
    int running;     ///< The key of the innermost, or 0.
    bool asked;      ///< A hook has asked for something, to be done when none is running.
    bool serving;    ///< That is being done.
    bool postponing; ///< Hooks have asked for more than their step had room for.
} tp_hooks;

typedef struct tp_runtime
{
    tp_heap heap; ///< First, so that the state's allocator leads back here.
    tephra_world *world;
    tp_context *context;
    lua_State *state;
    lua_State *thread; ///< Where calls into Lua go: the coroutine, if any, that called the world.
    int entries, drivers, locate; ///< Registry references to what tephra.fx.main returns.
    int trampoline;               ///< And to the function that calls `body`.
    tp_cursor *cursor;
    tp_script_frame *frame;
    uint64_t steps;
    lua_CFunction body;
    void *argument;
    tp_meter meter;
    bool rehearsing; ///< Modules are running on made-up particles, so `print` is silent.

    tp_hooks hooks;
    const tp_subjects *subjects;     ///< Of the running hook or rule, or null.
    int views[TP_VIEWS], objects;    ///< Registry references: see subjects.h.
    uint32_t questions;              ///< That the policy has answered so far.
    uint32_t debris[TP_HEAP_PURSES]; ///< By purse: what exists of that which its pack has made.

    tp_holdings held;
    tp_pack_textures textures;
    tp_lookout lookout;
    tp_reloading reloading;

    // These are about the tp_change() that is under way.
    bool loading, installed;
    uint64_t failures_before;  ///< The heap's.
    tephra_result refusal;     ///< What it is to return, with `message`.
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
/// the runtime's `message`. It makes no garbage.
bool tp_runtime_protect(tp_runtime *runtime, lua_CFunction body, void *argument);

/// Pops the error that a protected call left into the runtime's `message`.
void tp_runtime_take_error(tp_runtime *runtime);

/// Pushes a function of tephra.fx.main.
void tp_push_entry(lua_State *lua, const char *name);

/// The stack ends in a table about a script's function, its handler, and what it raised or, if
/// `returned`, its nonsense. Passes the first and last, and `returned`, to `entry`. Raises nothing.
void tp_report_failure(tp_runtime *runtime, lua_State *lua, const char *entry, bool returned);

/// Returns `nil, message` for the world's last error, from a lua_CFunction.
int tp_return_failure(lua_State *lua);

// library.c

void tp_open_library(lua_State *lua);

/// Each file's part of `tephra.fx.native`.
extern const luaL_Reg tp_catalog_natives[], tp_change_natives[], tp_deed_natives[],
    tp_definition_natives[], tp_destructible_natives[], tp_effect_natives[], tp_file_natives[],
    tp_hook_natives[], tp_json_natives[], tp_lookout_natives[], tp_mesh_natives[],
    tp_pack_natives[], tp_reload_natives[], tp_sampling_natives[], tp_scene_natives[],
    tp_settings_natives[], tp_source_natives[], tp_stage_natives[], tp_texture_natives[],
    tp_zip_natives[];

// changes.c

/// Runs `body`, which may change the packs. `verb` is for a message, as in "cannot mount".
tephra_result tp_change(tp_runtime *runtime, const char *verb, lua_CFunction body, void *argument);
/// Has the change fail with the list of messages on top of the stack, unless that is empty.
void tp_change_return_faults(lua_State *lua, tephra_result result);
bool tp_change_is_starved(const tp_runtime *runtime);
/// Fails, naming `call`, inside another change or a module's callback.
tephra_result tp_change_check_ready(tephra_world *world, const char *call);

// reload.c

void tp_reload_before_step(void *state, double dt);
void tp_reload_after_step(void *state);
void tp_reload_verdict(void *state, const char *failed);

// stages.c

/// The `user` of a script module in an emitter: a Lua userdata.
typedef struct tp_script_module
{
    tp_runtime *runtime;
    struct tp_script_stage *spawn, *update;
} tp_script_module;

tephra_module_callback tp_script_spawn, tp_script_update;

// hooks.c

/// Runs a destructible's hook, with no Lua in between. `key` is where to remember how, and starts
/// 0.
void tp_run_object_hook(const tp_script_definition *definition, const char *hook, int *key,
                        const tp_subjects *subjects);
/// As tp_runtime_protect(), for a `body` that runs hooks.
void tp_run_hook(tp_runtime *runtime, const char *hook, lua_CFunction body, void *argument);
/// Does what hooks asked for in earlier steps, which had no room for it.
void tp_resume_hooks(tp_runtime *runtime);
void tp_shift_hooks(void *state, tephra_position origin);

// policy.c

tp_item_reader tp_read_chain;
/// Has the engine ask the current catalog's rules from now on.
void tp_enact_policy(tephra_world *world);

// effects.c

void tp_script_on_start(void *user, tephra_effect effect);
void tp_script_on_event(void *user, const tephra_event *event);

#endif
