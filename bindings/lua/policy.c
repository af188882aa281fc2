// Runs the chain of rules for each of the engine's questions. A sound chain allocates nothing.
// tephra.fx.hooks.policy lists the rules, and words their faults.
#include "runtime.h"

#include <float.h>
#include <math.h>

// These follow a rule's slot, and its table starts with them.
enum
{
    FUNCTION = 1,
    HANDLER,
};

// What follows the result so far: views, and these.
enum
{
    END = TP_VIEWS,
    DAMAGE,
    HEALTH_FRACTION,
};

static const struct
{
    bool yes_or_no;
    double most;
    int arguments[4];
} forms[TP_HOOKS] = {
    [TEPHRA_HOOK_DEBRIS_LIFESPAN] = {false, INFINITY, {TP_STATUS, TP_OBJECT, END}},
    [TEPHRA_HOOK_FRAGMENT_BUDGET] = {false, INFINITY, {TP_STATUS, END}},
    [TEPHRA_HOOK_FRAGMENT_LIFESPAN] = {false, INFINITY, {TP_STATUS, TP_OBJECT, END}},
    [TEPHRA_HOOK_FRAGMENT_DAMAGE] = {false, INFINITY, {TP_HIT, TP_FRAGMENT, TP_OBJECT, END}},
    [TEPHRA_HOOK_CAN_DETACH] = {true, 1, {TP_FRAGMENT, TP_OBJECT, END}},
    [TEPHRA_HOOK_DETACH_IMPULSE] = {false, FLT_MAX, {DAMAGE, TP_FRAGMENT, TP_OBJECT, END}},
    [TEPHRA_HOOK_SHOULD_PRELOAD] = {true, 1, {HEALTH_FRACTION, TP_OBJECT, END}},
    [TEPHRA_HOOK_SPAWN_SCALE] = {false, INFINITY, {TP_STATUS, END}},
};

static void read_rule(lua_State *lua, void *item)
{
    tp_rule *rule = item;
    rule->slot = (int)lua_objlen(lua, TP_SCRATCH) + 1;
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, TP_SCRATCH, rule->slot);
    for (int part = FUNCTION; part <= HANDLER; part++)
    {
        lua_rawgeti(lua, -1, part);
        lua_rawseti(lua, TP_SCRATCH, rule->slot + part);
    }
    rule->arity = (int)tp_number_field(lua, "arity", 0);
    rule->idle = tp_boolean_field(lua, "idle");
    lua_getfield(lua, -1, "account");
    rule->account = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
}

void tp_read_chain(lua_State *lua, void *item)
{
    tp_chain *chain = item;
    chain->rules = tp_read_list(lua, "rules", &chain->count, sizeof(tp_rule), read_rule);
}

static int push_arguments(const tp_runtime *runtime, const tp_rule *rule, tephra_hook hook,
                          double so_far)
{
    lua_State *lua = runtime->thread;
    const tephra_question *question = runtime->subjects->question;
    if (forms[hook].yes_or_no)
        lua_pushboolean(lua, so_far != 0);
    else
        lua_pushnumber(lua, so_far);
    int count = 1;
    for (const int *argument = forms[hook].arguments; *argument != END && count < rule->arity;
         argument++, count++)
        if (*argument < TP_VIEWS)
            tp_push_view(runtime, lua, (tp_view)*argument);
        else
            lua_pushnumber(lua, *argument == DAMAGE ? question->damage : question->health_fraction);
    return count;
}

// Takes the value on top of the stack, unless it is nonsense.
static bool accept(lua_State *lua, tephra_hook hook, double *so_far)
{
    if (lua_type(lua, -1) != (forms[hook].yes_or_no ? LUA_TBOOLEAN : LUA_TNUMBER))
        return false;
    double result = forms[hook].yes_or_no ? lua_toboolean(lua, -1) : lua_tonumber(lua, -1);
    if (!(result >= 0 && result <= forms[hook].most))
        return false;
    *so_far = result;
    return true;
}

// The catalog's table is at `catalog` in the stack. This and the next leave their results there.
static void consult(tp_runtime *runtime, int catalog, tp_rule *rule, tephra_hook hook,
                    double *so_far)
{
    lua_State *lua = runtime->thread;
    lua_rawgeti(lua, catalog, rule->slot + HANDLER);
    lua_rawgeti(lua, catalog, rule->slot + FUNCTION);
    int count = push_arguments(runtime, rule, hook, *so_far);
    tp_outcome outcome = tp_meter_call(runtime, lua, rule->account, count, 0);
    bool returned = outcome == TP_RETURNED;
    if (outcome == TP_STOPPED || (returned && accept(lua, hook, so_far)) || rule->reported)
        return;
    rule->reported = true;
    lua_rawgeti(lua, catalog, rule->slot);
    lua_insert(lua, -3);
    tp_report_failure(runtime, lua, "rule_failed", returned);
}

// The built-in rule needs no account, and if it fails the engine's own answers.
static void consult_built_in(const tp_runtime *runtime, int catalog, const tp_rule *rule,
                             tephra_hook hook, double *so_far)
{
    if (rule->idle)
        return;
    lua_State *lua = runtime->thread;
    lua_rawgeti(lua, catalog, rule->slot + FUNCTION);
    int count = push_arguments(runtime, rule, hook, *so_far);
    if (lua_pcall(lua, count, 1, 0) != LUA_OK || !accept(lua, hook, so_far))
        *so_far = NAN;
}

static double decide(void *state, tephra_hook hook, double given, const tephra_question *question,
                     void *kind)
{
    (void)kind;
    tp_runtime *runtime = state;
    if (!tp_runtime_prepare(runtime))
        return NAN;
    // A script that reads an object which it has kept could overwrite the engine's own copy.
    tephra_destructible_info object;
    if (question->object)
        object = *question->object;
    const tp_subjects *outer = runtime->subjects;
    runtime->subjects = &(tp_subjects){.status = question->status,
                                       .hit = question->hit,
                                       .fragment = question->fragment,
                                       .object = question->object ? &object : NULL,
                                       .question = question,
                                       .distance = question->distance};
    runtime->questions++;

    const tp_catalog *catalog = runtime->held.current;
    const tp_chain *chain = &catalog->chains[hook];
    lua_rawgeti(runtime->thread, LUA_REGISTRYINDEX, catalog->anchor);
    int top = lua_gettop(runtime->thread);
    consult_built_in(runtime, top, chain->rules, hook, &given);
    for (tp_rule *rule = chain->rules + 1; rule < chain->rules + chain->count; rule++)
    {
        lua_settop(runtime->thread, top);
        consult(runtime, top, rule, hook, &given);
    }
    lua_settop(runtime->thread, top - 1);
    runtime->subjects = outer;
    return hook == TEPHRA_HOOK_FRAGMENT_DAMAGE && given > FLT_MAX ? FLT_MAX : given;
}

void tp_enact_policy(tephra_world *world)
{
    tp_world_set_script_policy(world, decide, tp_runtime_find(world), (1u << TP_HOOKS) - 1);
}
