// An effect's hooks, and the natives through which they act on the world.
#include "runtime.h"

#include "base/space.h"

typedef struct hook_call
{
    const tp_script_definition *definition;
    const char *hook;
    tephra_effect effect;
    const tephra_event *event;
} hook_call;

static void push_position(lua_State *lua, tephra_position position)
{
    lua_pushnumber(lua, position.x);
    lua_pushnumber(lua, position.y);
    lua_pushnumber(lua, position.z);
}

static int call_hook(lua_State *lua)
{
    const hook_call *call = lua_touserdata(lua, 1);
    tp_push_entry(lua, "effect_hook");
    lua_pushinteger(lua, call->definition->id);
    lua_pushstring(lua, call->hook);
    lua_pushnumber(lua, call->effect.index);
    lua_pushnumber(lua, call->effect.generation);
    if (call->event)
    {
        lua_pushstring(lua, call->event->name);
        push_position(lua, call->event->position);
        push_position(lua, tp_widen(call->event->velocity));
        push_position(lua, tp_widen(call->event->normal));
        lua_pushnumber(lua, call->event->age);
    }
    lua_call(lua, lua_gettop(lua) - 2, 0);
    return 0;
}

static void run_hook(hook_call call)
{
    tp_run_hook(call.definition->runtime, call.hook, call_hook, &call);
}

void tp_script_on_start(void *user, tephra_effect effect)
{
    run_hook((hook_call){user, "on_start", effect, NULL});
}

void tp_script_on_event(void *user, const tephra_event *event)
{
    bool finished = event->type == TEPHRA_EVENT_FINISHED;
    run_hook((hook_call){user, finished ? "on_finish" : "on_event", event->effect, event});
}

static void retain(void *definition)
{
    tp_world_retain_definition(definition);
}

static void release(tephra_world *world, void *definition)
{
    tp_world_release_definition(world, definition);
}

static void install(tephra_world *world, void *definition)
{
    tp_world_install(world, definition);
}

static void uninstall(tephra_world *world, void *definition)
{
    tp_world_uninstall(world, definition);
}

// The catalog migrates playing effects itself, since that can fail and may be on trial.
const tp_catalog_kind tp_effect_kind = {retain, release, install, uninstall, NULL};

// A request is a table with the fields that its `action` needs, already checked.
typedef struct request
{
    tephra_world *world;
    tephra_effect effect;
    const char *name;
    uint32_t *alive; ///< Null if a trusted pack asks.
    tephra_play_desc play;
    tephra_emit_desc emit;
    const tephra_position *position;
    const tephra_quat *rotation;
    tephra_argument params[TEPHRA_MAX_PARAMS];
} request;

static void read_params(lua_State *lua, request *asked)
{
    lua_getfield(lua, -1, "params");
    size_t count = lua_istable(lua, -1) ? TP_MIN(lua_objlen(lua, -1), TEPHRA_MAX_PARAMS) : 0;
    for (size_t i = 0; i < count; i++)
    {
        lua_rawgeti(lua, -1, (int)i + 1);
        asked->params[i].name = tp_string_field(lua, "name");
        asked->params[i].count = tp_numbers_field(lua, "value", asked->params[i].value);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
    asked->play.params = asked->params;
    asked->play.param_count = (uint32_t)count;
}

static void read_request(lua_State *lua, request *asked)
{
    double v[4] = {0};
    if (tp_numbers_field(lua, "effect", v))
        asked->effect = (tephra_effect){(uint32_t)v[0], (uint32_t)v[1]};
    if (tp_position_field(lua, "position", &asked->play.position))
        asked->position = asked->emit.position = &asked->play.position;
    if (tp_quat_field(lua, "rotation", &asked->play.rotation))
        asked->rotation = &asked->play.rotation;
    tp_vec3_field(lua, "velocity", &asked->emit.velocity);
    asked->name = tp_string_field(lua, "name");
    asked->emit.count = (uint32_t)tp_number_field(lua, "count", 1);
    asked->play.scale = (float)tp_number_field(lua, "scale", 1);
    asked->play.seeded = tp_boolean_field(lua, "seed");
    asked->play.seed = (uint64_t)(int64_t)tp_number_field(lua, "seed", 0);
    read_params(lua, asked);
    lua_getfield(lua, -1, "account");
    const tp_account *account = lua_touserdata(lua, -1);
    asked->alive = account ? &tp_runtime_of(lua)->meter.effects[account->purse] : NULL;
    lua_pop(lua, 1);
}

enum action
{
    PLAY,
    STOP,
    KILL,
    RESTART,
    SET,
    EMIT,
    MOVE,
    TELEPORT,
};

static tephra_effect play(const request *asked)
{
    if (asked->alive)
        return tp_world_play_for_script(asked->world, asked->name, &asked->play, asked->alive);
    return tephra_world_play(asked->world, asked->name, &asked->play);
}

static tephra_result perform(enum action action, const request *asked)
{
    tephra_world *world = asked->world;
    switch (action)
    {
    case PLAY:
        return play(asked).generation ? TEPHRA_OK : tp_world_context(world)->last_result;
    case STOP:
        return tephra_effect_stop(world, asked->effect);
    case KILL:
        return tephra_effect_kill(world, asked->effect);
    case RESTART:
        return tephra_effect_restart(world, asked->effect);
    case SET:
        return tephra_effect_set(world, asked->effect, &asked->params[0]);
    case EMIT:
        return tephra_effect_emit(world, asked->effect, asked->name, &asked->emit);
    case MOVE:
        return tephra_effect_move(world, asked->effect, asked->position, asked->rotation);
    case TELEPORT:
        return tephra_effect_teleport(world, asked->effect, asked->position, asked->rotation);
    }
    return TEPHRA_OK;
}

// native.act(action, request): true, or nil and why not. An effect that has gone is no fault.
static int act(lua_State *lua)
{
    static const char *const actions[] = {"play", "stop", "kill",     "restart", "set",
                                          "emit", "move", "teleport", NULL};
    tp_runtime *runtime = tp_runtime_of(lua);
    enum action action = (enum action)luaL_checkoption(lua, 1, NULL, actions);
    request asked = {.world = runtime->world,
                     .play = tephra_play_desc_default(),
                     .emit = tephra_emit_desc_default()};
    lua_settop(lua, 2);
    read_request(lua, &asked);

    lua_State *outer = runtime->thread;
    runtime->thread = lua;
    tephra_result result = perform(action, &asked);
    runtime->thread = outer;
    if (result != TEPHRA_OK && result != TEPHRA_ERROR_STALE)
        return tp_return_failure(lua);
    lua_pushboolean(lua, true);
    return 1;
}

static tephra_effect effect_argument(lua_State *lua)
{
    return (tephra_effect){(uint32_t)luaL_checknumber(lua, 1), (uint32_t)luaL_checknumber(lua, 2)};
}

// native.alive(index, generation)
static int alive(lua_State *lua)
{
    lua_pushboolean(lua, tephra_effect_alive(tp_runtime_of(lua)->world, effect_argument(lua)));
    return 1;
}

// native.count(index, generation, emitter)
static int count(lua_State *lua)
{
    const char *emitter = luaL_optstring(lua, 3, NULL);
    tephra_world *world = tp_runtime_of(lua)->world;
    lua_pushnumber(lua, tephra_effect_count(world, effect_argument(lua), emitter));
    return 1;
}

// native.pose(index, generation): the position and rotation as seven numbers, or nothing.
static int pose(lua_State *lua)
{
    tephra_position position;
    tephra_quat rotation;
    tephra_world *world = tp_runtime_of(lua)->world;
    if (tephra_effect_pose(world, effect_argument(lua), &position, &rotation) != TEPHRA_OK)
        return 0;
    push_position(lua, position);
    push_position(lua, (tephra_position){rotation.x, rotation.y, rotation.z});
    lua_pushnumber(lua, rotation.w);
    return 7;
}

// native.get(index, generation, param): four numbers, or nothing.
static int get(lua_State *lua)
{
    double value[4];
    const char *param = luaL_checkstring(lua, 3);
    tephra_world *world = tp_runtime_of(lua)->world;
    if (tephra_effect_get(world, effect_argument(lua), param, value) != TEPHRA_OK)
        return 0;
    for (size_t i = 0; i < TP_COUNT_OF(value); i++)
        lua_pushnumber(lua, value[i]);
    return TP_COUNT_OF(value);
}

// native.start_work(name): see tp_world_start_work().
static int start_work(lua_State *lua)
{
    lua_pushnumber(lua, tp_world_start_work(tp_runtime_of(lua)->world, luaL_checkstring(lua, 1)));
    return 1;
}

const luaL_Reg tp_effect_natives[] = {
    {"start_work", start_work},
    {"act", act},
    {"alive", alive},
    {"count", count},
    {"pose", pose},
    {"get", get},
    {NULL, NULL},
};
