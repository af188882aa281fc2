#include "runtime.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum
{
    // What each callback may spend without touching the budget: this, or a share of a large budget.
    LEAST_ALLOWANCE = 512,
    ALLOWANCES_IN_A_BUDGET = 20000,
    BUDGETS_IN_A_TURN = 32, // all that a pack may spend in one, allowances included
    DEEPEST_CALL = 200,     // each takes C stack, which LuaJIT does not check
    FRAMES_SEARCHED = 64,
};

// The slots of the list that native.attach_meter is given. After them come the accounts that
// loaded themselves, by depth, which nothing else need be keeping alive.
enum
{
    CELL = 1,
    STRING_METATABLE,
    PLAIN_METHODS,
    METERED_METHODS,
    FIRST_WOKEN,
};

static void push_part(const tp_meter *meter, lua_State *lua, int part)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, meter->parts);
    lua_rawgeti(lua, -1, part);
    lua_remove(lua, -2);
}

static double read_cell(const tp_meter *meter, lua_State *lua)
{
    push_part(meter, lua, CELL);
    double left = tp_number_field(lua, "left", 0);
    lua_pop(lua, 1);
    return left;
}

static void write_cell(const tp_meter *meter, lua_State *lua, double left)
{
    push_part(meter, lua, CELL);
    lua_pushnumber(lua, left);
    lua_setfield(lua, -2, "left");
    lua_pop(lua, 1);
}

static void choose_string_methods(const tp_meter *meter, lua_State *lua, int methods)
{
    push_part(meter, lua, STRING_METATABLE);
    push_part(meter, lua, methods);
    lua_setfield(lua, -2, "__index");
    lua_pop(lua, 1);
}

static void save_account(tp_meter *meter, lua_State *lua)
{
    tp_account *account = meter->account;
    if (!account || account->stopped)
        return;
    account->pool = read_cell(meter, lua);
    account->ceiling -= meter->loaded - account->pool;
}

static void load_account(tp_runtime *runtime, lua_State *lua, tp_account *account)
{
    tp_meter *meter = &runtime->meter;
    if (!account && !meter->account)
        return;
    if (!account != !meter->account)
        choose_string_methods(meter, lua, account ? METERED_METHODS : PLAIN_METHODS);
    meter->account = account;
    meter->loaded = account && !account->stopped ? fmin(account->pool, account->ceiling) : -1;
    write_cell(meter, lua, meter->loaded);
    runtime->heap.purse = account ? account->purse : 0;
    runtime->heap.alarm = account ? account->alarm : UINT64_MAX;
}

// An allowance that is not used is lost, so an endless loop never has much more than the budget.
static void fund(const tp_runtime *runtime, tp_account *account, uint32_t calls)
{
    tp_turn turn = tp_world_turn(runtime->world);
    double budget = (double)tp_world_script_limits(runtime->world).budget;
    if (account->turn != turn.number)
    {
        account->turn = turn.number;
        account->pool = budget;
        account->ceiling = BUDGETS_IN_A_TURN * fmax(budget, TEPHRA_SCRIPT_BUDGET) * turn.slices;
    }
    account->pool = fmin(account->pool, budget) +
                    calls * fmax(LEAST_ALLOWANCE, budget / ALLOWANCES_IN_A_BUDGET);
}

bool tp_find_pack_frame(lua_State *lua, lua_Debug *frame)
{
    for (int level = 0; level < FRAMES_SEARCHED && lua_getstack(lua, level, frame); level++)
        if (lua_getinfo(lua, "Sl", frame) && frame->source[0] == '@' && frame->currentline > 0)
            return true;
    return false;
}

// It raises nothing: the pack's next check finds the cell overdrawn, and so does each one after.
static void stop(tp_runtime *runtime, lua_State *lua, const char *cause)
{
    tp_account *account = runtime->meter.account;
    write_cell(&runtime->meter, lua, -1);
    if (account->stopped)
        return;
    char place[TP_MESSAGE_SIZE / 2] = "";
    lua_Debug frame;
    if (tp_find_pack_frame(lua, &frame))
        snprintf(place, sizeof place, "%s:%d: ", frame.source + 1, frame.currentline);
    account->stopped = true;
    snprintf(account->message, sizeof account->message, "%s%.200s, so pack \"%s\" is disabled",
             place, cause, account->name);
}

static int raise_stop(lua_State *lua)
{
    lua_pushstring(lua, tp_runtime_of(lua)->meter.account->message);
    return lua_error(lua);
}

static int overdraw(tp_runtime *runtime, lua_State *lua)
{
    const tp_meter *meter = &runtime->meter;
    char cause[TP_MESSAGE_SIZE / 4] = "the callbacks of one step ran past their budget in all";
    if (meter->account->pool <= meter->account->ceiling)
        snprintf(cause, sizeof cause,
                 "the script ran past its budget of %.0f operations (is there an endless loop?)",
                 (double)tp_world_script_limits(runtime->world).budget);
    stop(runtime, lua, cause);
    return raise_stop(lua);
}

double tp_meter_left(lua_State *lua)
{
    const tp_runtime *runtime = tp_runtime_of(lua);
    return runtime->meter.account ? read_cell(&runtime->meter, lua)
                                  : (double)tp_world_script_limits(runtime->world).budget;
}

void tp_meter_charge(lua_State *lua, double operations)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    double left = tp_meter_left(lua) - operations;
    if (left < 0 && !runtime->meter.account)
        luaL_error(lua, "a function from an untrusted pack ran past its budget");
    else if (left < 0)
        overdraw(runtime, lua);
    else if (runtime->meter.account)
        write_cell(&runtime->meter, lua, left);
}

static void notice_overflow(tp_runtime *runtime, lua_State *lua, const char *error)
{
    static const char ending[] = "stack overflow";
    size_t length = error ? strlen(error) : 0, tail = sizeof ending - 1;
    if (runtime->meter.account && length >= tail &&
        memcmp(error + length - tail, ending, tail) == 0)
        stop(runtime, lua, "stack overflow (is there endless recursion?)");
}

static int collect(lua_State *lua)
{
    lua_gc(lua, LUA_GCCOLLECT, 0);
    return 0;
}

static void audit(tp_runtime *runtime, lua_State *lua)
{
    tp_heap *heap = &runtime->heap;
    tp_account *account = runtime->meter.account;
    if (!account || account->stopped || heap->held[account->purse] <= account->alarm)
        return;
    heap->alarm = UINT64_MAX;
    if (lua_cpcall(lua, collect, NULL) != LUA_OK)
        lua_pop(lua, 1);
    uint64_t limit = tp_world_script_limits(runtime->world).memory;
    uint64_t held = heap->held[account->purse];
    // The margin keeps a pack that is near its limit from causing one collection after another.
    heap->alarm = account->alarm = TP_MAX(limit, held + limit / 4);
    if (held <= limit)
        return;
    char cause[TP_MESSAGE_SIZE / 4];
    snprintf(cause, sizeof cause, "the script holds more than its %.4g MiB of memory",
             (double)limit / (1 << 20));
    stop(runtime, lua, cause);
}

static void answer_alarm(lua_State *lua, lua_Debug *frame)
{
    (void)frame;
    tp_runtime *runtime = tp_runtime_of(lua);
    const tp_meter *meter = &runtime->meter;
    lua_sethook(lua, meter->hook, meter->hook_mask, meter->hook_count);
    audit(runtime, lua);
}

// The collector cannot run inside the allocator, so it waits for the interpreter's next
// instruction.
static void sound_alarm(tp_heap *heap)
{
    tp_runtime *runtime = (tp_runtime *)heap;
    tp_meter *meter = &runtime->meter;
    lua_State *lua = runtime->state;
    if (heap->reserve_used > 0 || meter->account->stopped || lua_gethook(lua) == answer_alarm)
        return;
    meter->hook = lua_gethook(lua);
    meter->hook_mask = lua_gethookmask(lua);
    meter->hook_count = lua_gethookcount(lua);
    lua_sethook(lua, answer_alarm, LUA_MASKCOUNT, 1);
}

tp_account *tp_meter_enter(tp_runtime *runtime, lua_State *lua, tp_account *account, uint32_t calls)
{
    tp_meter *meter = &runtime->meter;
    tp_account *outer = meter->account;
    if (meter->depth++ == 0)
        tp_world_begin_turn(runtime->world);
    meter->calls = calls;
    save_account(meter, lua);
    if (account && account != outer) // or a hook could keep itself in funds by emitting
        fund(runtime, account, calls);
    load_account(runtime, lua, account);
    return outer;
}

static int disable(lua_State *lua)
{
    const tp_account *account = lua_touserdata(lua, 1);
    tp_push_entry(lua, "stopped");
    lua_pushinteger(lua, account->purse);
    lua_pushstring(lua, account->message);
    lua_pushboolean(lua, !tp_runtime_of(lua)->loading && !tp_runtime_of(lua)->held.proven);
    lua_call(lua, 3, 0);
    return 0;
}

const char *tp_meter_leave(tp_runtime *runtime, lua_State *lua, tp_account *outer,
                           const char *error)
{
    tp_meter *meter = &runtime->meter;
    tp_account *account = meter->account;
    notice_overflow(runtime, lua, error);
    audit(runtime, lua);
    save_account(meter, lua);
    bool stopped = account && account->stopped;
    if (stopped && !account->told)
    {
        load_account(runtime, lua, NULL);
        account->told = lua_cpcall(lua, disable, account) == LUA_OK;
        if (!account->told)
            lua_pop(lua, 1);
    }
    load_account(runtime, lua, outer);
    meter->depth--;
    return stopped ? account->message : NULL;
}

// native.attach_meter({ cell, string_metatable, plain_methods, metered_methods })
static int attach(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    lua_settop(lua, 1);
    runtime->meter.parts = luaL_ref(lua, LUA_REGISTRYINDEX);
    runtime->heap.on_alarm = sound_alarm;
    return 0;
}

// native.account(purse, name): a new account; false if effects are still counted against that
// purse; nil if the heap has no such purse.
static int new_account(lua_State *lua)
{
    lua_Integer purse = luaL_checkinteger(lua, 1);
    const char *name = luaL_checkstring(lua, 2);
    if (purse < 1 || purse >= TP_HEAP_PURSES)
        return 0;
    lua_pushboolean(lua, false);
    if (tp_runtime_of(lua)->meter.effects[purse] > 0)
        return 1;
    tp_account *account = lua_newuserdata(lua, sizeof *account);
    *account = (tp_account){.purse = (uint16_t)purse,
                            .turn = UINT64_MAX,
                            .alarm = tp_world_script_limits(tp_runtime_of(lua)->world).memory};
    snprintf(account->name, sizeof account->name, "%s", name);
    return 1;
}

// native.metered(account, calls, handler, fn, ...): as xpcall with one result, and then whether a
// pack was stopped. That always fails it, and nothing yields through it. `account` may be nil.
static int call_metered(lua_State *lua)
{
    enum
    {
        HANDLER = 3
    };
    tp_runtime *runtime = tp_runtime_of(lua);
    tp_account *account = lua_touserdata(lua, 1);
    if (runtime->meter.depth > DEEPEST_CALL)
        return luaL_error(lua, "stack overflow");
    tp_account *outer = tp_meter_enter(runtime, lua, account, (uint32_t)lua_tointeger(lua, 2));
    bool done = !(account && account->stopped) &&
                lua_pcall(lua, lua_gettop(lua) - HANDLER - 1, 1,
                          lua_isnil(lua, HANDLER) ? 0 : HANDLER) == LUA_OK;
    bool has_text = !done && lua_type(lua, -1) == LUA_TSTRING;
    const char *stop = tp_meter_leave(runtime, lua, outer, has_text ? lua_tostring(lua, -1) : NULL);
    if (stop)
        lua_pushstring(lua, stop);
    lua_pushboolean(lua, done && !stop);
    lua_insert(lua, -2);
    lua_pushboolean(lua, stop != NULL);
    return 3;
}

// native.overdrawn(account): the cell is negative. `account` is that of the code which found it so,
// and nil for the library's.
static int overdrawn(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    tp_account *account = lua_touserdata(lua, 1);
    if (runtime->meter.account)
        return overdraw(runtime, lua);
    if (!account)
        return 0;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, runtime->meter.parts);
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, FIRST_WOKEN + (int)runtime->meter.depth);
    fund(runtime, account, runtime->meter.calls);
    load_account(runtime, lua, account);
    return account->stopped ? raise_stop(lua) : 0;
}

// native.stop(cause): stops the running pack, if there is one, and does not return then.
static int stop_running(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    if (!runtime->meter.account)
        return 0;
    stop(runtime, lua, luaL_checkstring(lua, 1));
    return raise_stop(lua);
}

// native.verdict(error): why the running pack has been stopped, by this error or before it, or nil.
static int verdict(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    notice_overflow(runtime, lua, lua_type(lua, 1) == LUA_TSTRING ? lua_tostring(lua, 1) : NULL);
    const tp_account *account = runtime->meter.account;
    lua_pushstring(lua, account && account->stopped ? account->message : NULL);
    return 1;
}

// native.purse(): the running pack's, or 0.
static int running_purse(lua_State *lua)
{
    lua_pushinteger(lua, tp_runtime_of(lua)->heap.purse);
    return 1;
}

// native.pack_frame(): the innermost function that is in a pack's file, and its line. It allocates
// nothing.
static int pack_frame(lua_State *lua)
{
    lua_Debug frame;
    if (!tp_find_pack_frame(lua, &frame) || !lua_getinfo(lua, "f", &frame))
        return 0;
    lua_pushinteger(lua, frame.currentline);
    return 2;
}

// native.steps(): the world's count of them.
static int steps(lua_State *lua)
{
    lua_pushnumber(lua, (double)tp_runtime_of(lua)->steps);
    return 1;
}

const luaL_Reg tp_meter_natives[] = {
    {"attach_meter", attach},  {"account", new_account},
    {"metered", call_metered}, {"overdrawn", overdrawn},
    {"stop", stop_running},    {"verdict", verdict},
    {"steps", steps},          {"pack_frame", pack_frame},
    {"purse", running_purse},  {NULL, NULL},
};
