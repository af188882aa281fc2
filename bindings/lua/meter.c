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

    // One operation can scan a whole table, so the larger a pack's objects, the smaller its slices.
    LARGEST_SLICE = 65536, // operations
    SMALLEST_SLICE = 16,
    BULKY = 256 << 10, // bytes
    DIGIT_WEIGHT = 8,  // a string is that much slower to read as a number than a table to scan
    LONGEST_STRING = 16 << 20,
};

static const double bytes_in_a_slice = 0x1p32;

// The meter's shelf: the arguments of native.attach_meter, then a list of the accounts that loaded
// themselves, by depth, which nothing else need be keeping alive, and two keys, which would
// otherwise be hashed for every call of a script.
enum
{
    CELL = 1,
    STRING_METATABLE,
    PLAIN_METHODS,
    METERED_METHODS,
    WOKEN,
    LEFT_KEY,
    INDEX_KEY,
};

static void push_part(const tp_meter *meter, lua_State *lua, int part)
{
    lua_pushvalue(meter->shelf, part);
    lua_xmove(meter->shelf, lua, 1);
}

// These three touch only keys that are there, so they raise nothing on the shelf.
static double read_cell(const tp_meter *meter)
{
    lua_pushvalue(meter->shelf, LEFT_KEY);
    lua_rawget(meter->shelf, CELL);
    double left = lua_tonumber(meter->shelf, -1);
    lua_pop(meter->shelf, 1);
    return left;
}

static void write_cell(const tp_meter *meter, double left)
{
    lua_pushvalue(meter->shelf, LEFT_KEY);
    lua_pushnumber(meter->shelf, left);
    lua_rawset(meter->shelf, CELL);
}

static void choose_string_methods(const tp_meter *meter, int methods)
{
    lua_pushvalue(meter->shelf, INDEX_KEY);
    lua_pushvalue(meter->shelf, methods);
    lua_rawset(meter->shelf, STRING_METATABLE);
}

static double budget_of(const tp_runtime *runtime)
{
    return (double)tp_world_script_limits(runtime->world).budget;
}

static double allowance_of(const tp_runtime *runtime, uint32_t calls)
{
    return calls * TP_MAX(LEAST_ALLOWANCE, budget_of(runtime) * (1.0 / ALLOWANCES_IN_A_BUDGET));
}

static void show_patch(tp_meter *meter, lua_State *lua)
{
    bool patched = meter->account && meter->account->patch;
    if (patched == meter->patched)
        return;
    meter->patched = patched;
    push_part(meter, lua, CELL);
    lua_pushboolean(lua, patched);
    lua_setfield(lua, -2, "patched");
    lua_pop(lua, 1);
}

static void resume_clock(tp_account *account)
{
    if (account && !account->untimed)
        tp_backstop_start(&account->backstop);
}

static void pause_clock(const tp_runtime *runtime, tp_account *account)
{
    if (account)
        tp_backstop_end(&account->backstop, 0, budget_of(runtime));
}

// A module that keeps within its allowance gets all of that at once, and so never leaves its loop.
static void load_slice(tp_runtime *runtime, uint32_t calls)
{
    tp_meter *meter = &runtime->meter;
    tp_account *account = meter->account;
    double slice = (double)(account->bulk + 1) * LARGEST_SLICE <= bytes_in_a_slice
                       ? LARGEST_SLICE
                       : TP_MAX(bytes_in_a_slice / (double)(account->bulk + 1), SMALLEST_SLICE);
    slice += account->bulk < BULKY ? allowance_of(runtime, calls) : 0;
    meter->loaded = account->stopped ? -1 : TP_MIN(account->pool, account->ceiling);
    meter->reserve = TP_MAX(meter->loaded - slice, 0);
    write_cell(meter, meter->loaded - meter->reserve);
    runtime->heap.largest = 0;
    resume_clock(account);
}

static void load_account(tp_runtime *runtime, lua_State *lua, tp_account *account)
{
    tp_meter *meter = &runtime->meter;
    if (!account && !meter->armed)
        return;
    meter->account = account;
    if (account && !meter->armed)
        choose_string_methods(meter, METERED_METHODS);
    if (account)
        load_slice(runtime, meter->calls);
    else if (meter->depth > 0)
    {
        choose_string_methods(meter, PLAIN_METHODS);
        write_cell(meter, -1);
    }
    meter->armed = account || meter->depth == 0;
    show_patch(meter, lua);
    runtime->heap.purse = account ? account->purse : 0;
    runtime->heap.alarm = account ? account->alarm : UINT64_MAX;
}

// An allowance that is not used is lost, so an endless loop never has much more than the budget.
static void fund(const tp_runtime *runtime, tp_account *account, uint32_t calls)
{
    tp_turn turn = tp_world_turn(runtime->world);
    double budget = budget_of(runtime);
    if (account->turn != turn.number)
    {
        account->turn = turn.number;
        account->pool = budget;
        account->ceiling =
            BUDGETS_IN_A_TURN * TP_MAX(budget, TEPHRA_DEFAULT_SCRIPT_BUDGET) * turn.slices;
        account->backstop = (tp_backstop){0};
    }
    account->pool = TP_MIN(account->pool, budget) + allowance_of(runtime, calls);
    account->untimed = false;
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
    write_cell(&runtime->meter, -1);
    if (account->stopped)
        return;
    char place[TP_MESSAGE_SIZE / 2] = "";
    lua_Debug frame;
    if (tp_find_pack_frame(lua, &frame))
        snprintf(place, sizeof place, "%s:%d: ", frame.source + 1, frame.currentline);
    account->stopped = true;
    int length = snprintf(account->message, sizeof account->message,
                          "%s%.200s, so pack \"%s\" is disabled", place, cause, account->name);
    if (account->patch && (size_t)length < sizeof account->message)
        snprintf(account->message + length, sizeof account->message - (size_t)length, ": %s",
                 account->patch);
}

static void save_account(tp_runtime *runtime, lua_State *lua)
{
    tp_meter *meter = &runtime->meter;
    tp_account *account = meter->account;
    if (!account || account->stopped)
        return;
    double left = read_cell(meter) + meter->reserve, spent = meter->loaded - left;
    account->pool -= spent;
    account->ceiling -= spent;
    account->bulk = TP_MAX(account->bulk, runtime->heap.largest);
    if (tp_backstop_end(&account->backstop, spent, budget_of(runtime)))
        stop(runtime, lua,
             "the script ran past its budget of time, in operations that are unusually slow");
}

static int raise_stop(lua_State *lua)
{
    lua_pushstring(lua, tp_runtime_of(lua)->meter.account->message);
    return lua_error(lua);
}

// The cell is negative. Returns only if there is another slice.
static int next_slice(tp_runtime *runtime, lua_State *lua)
{
    const tp_account *account = runtime->meter.account;
    save_account(runtime, lua);
    if (!account->stopped && account->pool >= 0 && account->ceiling >= 0)
    {
        load_slice(runtime, 0);
        return 0;
    }
    char cause[TP_MESSAGE_SIZE / 4] = "the callbacks of one step ran past their budget in all";
    if (account->pool <= account->ceiling)
        snprintf(cause, sizeof cause,
                 "the script ran past its budget of %.0f operations (is there an endless loop?)",
                 budget_of(runtime));
    stop(runtime, lua, cause);
    return raise_stop(lua);
}

double tp_meter_left(lua_State *lua)
{
    const tp_runtime *runtime = tp_runtime_of(lua);
    const tp_meter *meter = &runtime->meter;
    if (!meter->account)
        return budget_of(runtime);
    return meter->account->stopped ? -1 : read_cell(meter) + meter->reserve;
}

void tp_meter_charge(lua_State *lua, double operations)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    if (!runtime->meter.account)
    {
        if (operations > budget_of(runtime))
            luaL_error(lua, "a function from an untrusted pack ran past its budget");
        return;
    }
    double left = read_cell(&runtime->meter) - operations;
    write_cell(&runtime->meter, left);
    if (left < 0)
        next_slice(runtime, lua);
}

void tp_meter_answer_for(tp_runtime *runtime, lua_State *lua, const char *note)
{
    tp_account *account = runtime->meter.account;
    if (!account || account->patch)
        return;
    account->patch = note;
    account->patch_depth = runtime->meter.depth;
    show_patch(&runtime->meter, lua);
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
    pause_clock(runtime, account); // the garbage is every pack's
    if (lua_cpcall(lua, collect, NULL) != LUA_OK)
        lua_pop(lua, 1);
    resume_clock(account);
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
    if (outer)
        save_account(runtime, lua);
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
    save_account(runtime, lua);
    if (account && account->patch_depth == meter->depth)
        account->patch = NULL;
    bool stopped = account && account->stopped;
    if (stopped && !account->told)
    {
        load_account(runtime, lua, NULL);
        account->told = lua_cpcall(lua, disable, account) == LUA_OK;
        if (!account->told)
            lua_pop(lua, 1);
    }
    meter->depth--;
    load_account(runtime, lua, outer);
    return stopped ? account->message : NULL;
}

tp_outcome tp_meter_call(tp_runtime *runtime, lua_State *lua, tp_account *account, int arguments,
                         double cost)
{
    if (account && account->stopped)
    {
        lua_pop(lua, arguments);
        return TP_STOPPED;
    }
    tp_account *outer = tp_meter_enter(runtime, lua, account, 1);
    if (account) // It shows as spent at the next count.
        runtime->meter.reserve -= cost;
    bool done = lua_pcall(lua, arguments, 1, -arguments - 2) == LUA_OK;
    bool has_text = !done && lua_type(lua, -1) == LUA_TSTRING;
    if (tp_meter_leave(runtime, lua, outer, has_text ? lua_tostring(lua, -1) : NULL))
        return TP_STOPPED;
    return done ? TP_RETURNED : TP_FAILED;
}

void tp_meter_check_depth(lua_State *lua)
{
    if (tp_runtime_of(lua)->meter.depth > DEEPEST_CALL)
        luaL_error(lua, "stack overflow");
}

// native.attach_meter(cell, string_metatable, plain_methods, metered_methods)
static int attach(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    lua_settop(lua, METERED_METHODS);
    lua_newtable(lua);
    lua_pushliteral(lua, "left");
    lua_pushliteral(lua, "__index");
    lua_State *shelf = lua_newthread(lua);
    luaL_ref(lua, LUA_REGISTRYINDEX);
    lua_xmove(lua, shelf, INDEX_KEY);
    runtime->meter.shelf = shelf;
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
    tp_meter_check_depth(lua);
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
    if (account && account == runtime->meter.account)
        account->untimed = false;
    if (runtime->meter.account)
        return next_slice(runtime, lua);
    if (!account)
        return 0;
    push_part(&runtime->meter, lua, WOKEN);
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, (int)runtime->meter.depth);
    fund(runtime, account, runtime->meter.calls);
    load_account(runtime, lua, account);
    return account->stopped ? raise_stop(lua) : 0;
}

// native.long_string(bytes): the running pack, if there is one, is making such a string.
static int long_string(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    tp_account *account = runtime->meter.account;
    double bytes = luaL_checknumber(lua, 1);
    if (!account)
        return 0;
    if (bytes > LONGEST_STRING)
        stop(runtime, lua, "a string needs more than the 16 MiB of memory that one may have");
    else
        account->bulk = TP_MAX(account->bulk, (uint64_t)bytes * DIGIT_WEIGHT);
    return next_slice(runtime, lua);
}

// native.answer_for(note): as tp_meter_answer_for().
static int answer_for(lua_State *lua)
{
    tp_meter_answer_for(tp_runtime_of(lua), lua, luaL_checkstring(lua, 1));
    return 0;
}

// native.untimed(): keeps the backstop off for this call, unless the pack's own code is found busy.
static int untimed(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    pause_clock(runtime, runtime->meter.account);
    if (runtime->meter.account)
        runtime->meter.account->untimed = true;
    return 0;
}

// native.compiling(has_started): the JIT's time is not the running pack's.
static int compiling(lua_State *lua)
{
    tp_runtime *runtime = tp_runtime_of(lua);
    pause_clock(runtime, runtime->meter.account);
    if (!lua_toboolean(lua, 1))
        resume_clock(runtime->meter.account);
    return 0;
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
    {"attach_meter", attach},
    {"account", new_account},
    {"metered", call_metered},
    {"overdrawn", overdrawn},
    {"long_string", long_string},
    {"answer_for", answer_for},
    {"untimed", untimed},
    {"compiling", compiling},
    {"verdict", verdict},
    {"steps", steps},
    {"pack_frame", pack_frame},
    {"purse", running_purse},
    {NULL, NULL},
};
