// Makes each untrusted pack pay for the operations that it runs and the memory that it takes.
//
// Debug hooks do not fire in compiled loops, so tephra.fx.sandbox.instrument has a pack's own code
// count down `left` in one table, the cell. Whoever calls a script loads the cell from that pack's
// account. While no account is loaded the cell is negative: trusted code never looks at it, and
// untrusted code that it calls finds it overdrawn and has its own account loaded. The cell is given
// a slice at a time, so that the backstop can look at the clock in between.
#ifndef TEPHRA_LUA_METER_H
#define TEPHRA_LUA_METER_H

#include "backstop.h"
#include "heap.h"

#include <tephra/module.h>

#include <lauxlib.h>
#include <lua.h>

struct tp_runtime;

/// One version of one untrusted pack: a Lua userdata.
typedef struct tp_account
{
    uint16_t purse; ///< The heap's. It is the account's id too.
    bool stopped, told;
    uint64_t turn;  ///< The world's, for which the next two hold.
    double pool;    ///< Operations that it may spend now.
    double ceiling; ///< Operations that it may yet spend in this turn, whatever it is allowed.
    uint64_t alarm; ///< Bytes, garbage included, at which to see how many are really in use.
    uint64_t bulk;  ///< Bytes that one of its operations could have to go through.
    tp_backstop backstop;
    bool untimed;         ///< The library is at work for it, perhaps decoding an image.
    const char *patch;    ///< While it pays for another pack's code, why. Else null.
    uint32_t patch_depth; ///< That of the call for which `patch` holds.
    char name[TEPHRA_MAX_NAME + 1];
    char message[TP_MESSAGE_SIZE]; ///< Why it was stopped.
} tp_account;

typedef struct tp_meter
{
    tp_account *account; ///< Loaded now, or null.
    double loaded;       ///< What it could spend at the latest count.
    double reserve;      ///< The part of that which the cell was not given.
    bool patched;        ///< As the cell has it: trusted code counts down too.
    /// The cell and the string methods are as an account needs them. Between calls from the engine
    /// no code looks at either, so they are left until the next call shows what it needs.
    bool armed;
    uint32_t depth, calls;            ///< `calls` is as the latest tp_meter_enter() was told.
    uint32_t effects[TP_HEAP_PURSES]; ///< By purse: those alive that its pack has started.
    lua_State
        *shelf;    ///< A thread that never runs. Its stack is quicker to reach than the registry.
    lua_Hook hook; ///< With the next two, the debug hook that the heap's alarm has set aside.
    int hook_mask, hook_count;
} tp_meter;

/// Loads `account`, or none, with an allowance for `calls` callbacks. Returns the one to give to
/// tp_meter_leave(). Neither allocates unless a pack is stopped.
tp_account *tp_meter_enter(struct tp_runtime *runtime, lua_State *lua, tp_account *account,
                           uint32_t calls);

/// `error` is what the call failed with, or null. Returns why the pack that ran was stopped, if it
/// was, and has it disabled.
const char *tp_meter_leave(struct tp_runtime *runtime, lua_State *lua, tp_account *outer,
                           const char *error);

typedef enum tp_outcome
{
    TP_RETURNED,
    TP_FAILED,
    TP_STOPPED, ///< Which has been reported.
} tp_outcome;

/// Calls one callback, for `cost` operations and its own. The stack ends in an error handler, the
/// function and its arguments. All but the handler give way to one value. It raises nothing.
tp_outcome tp_meter_call(struct tp_runtime *runtime, lua_State *lua, tp_account *account,
                         int arguments, double cost);

/// Until the current call ends, the loaded account pays for trusted code too. `note` says why, and
/// must last as long.
void tp_meter_answer_for(struct tp_runtime *runtime, lua_State *lua, const char *note);

/// For a lua_CFunction: what the running pack may yet spend, or a whole budget if none is running.
double tp_meter_left(lua_State *lua);

/// For a lua_CFunction. Raises the stop if that is more than is left.
void tp_meter_charge(lua_State *lua, double operations);

/// For a lua_CFunction that calls a script. Raises an error if such calls are nested too deeply.
void tp_meter_check_depth(lua_State *lua);

/// Finds the innermost frame that is in a pack's file, and fills in its source and line.
bool tp_find_pack_frame(lua_State *lua, lua_Debug *frame);

extern const luaL_Reg tp_meter_natives[], tp_pattern_natives[];

#endif
