// The native through which any hook acts on destructibles. The rules are in tephra.fx.hooks.deeds.
#include "runtime.h"

enum
{
    // A unit of work is about what damaging one object takes.
    QUESTIONS_IN_A_UNIT = 4,
    FRAGMENTS_IN_A_UNIT = 256,
};

// A request is a table with the fields that its action needs, already checked.
typedef struct request
{
    const char *name;
    uint32_t *debris; // null if a trusted pack asks
    tephra_destructible object;
    tephra_place_desc place;
    tephra_blast_desc blast;
    tephra_vec3 normal;
    bool has_point, has_normal;
} request;

static void read_request(lua_State *lua, request *asked)
{
    static const char *const falloffs[] = {"linear", "constant", NULL};
    tephra_position *point = &asked->place.position;
    asked->has_point = tp_position_field(lua, "position", point) ||
                       tp_position_field(lua, "point", point) ||
                       tp_position_field(lua, "origin", point);
    asked->blast.origin = *point;
    tp_quat_field(lua, "rotation", &asked->place.rotation);
    tp_vec3_field(lua, "velocity", &asked->place.velocity);
    asked->has_normal = tp_vec3_field(lua, "normal", &asked->normal);
    asked->name = tp_string_field(lua, "name");
    asked->place.scale = (float)tp_number_field(lua, "scale", 1);
    asked->blast.radius = (float)tp_number_field(lua, "radius", 0);
    asked->blast.strength =
        (float)tp_number_field(lua, "strength", tp_number_field(lua, "amount", 0));
    asked->blast.falloff = (tephra_falloff)tp_choice_field(lua, "falloff", falloffs);
    if (tp_has_field(lua, "as_velocity"))
        asked->blast.as_velocity = tp_boolean_field(lua, "as_velocity");
    lua_getfield(lua, -1, "object");
    lua_getfield(lua, -2, "account");
    const tephra_destructible *object = lua_touserdata(lua, -2);
    const tp_account *account = lua_touserdata(lua, -1);
    asked->object = object ? *object : (tephra_destructible){0};
    asked->debris = account ? &tp_runtime_of(lua)->debris[account->purse] : NULL;
    lua_pop(lua, 2);
}

enum action
{
    DEBRIS,
    DAMAGE,
    RADIAL_DAMAGE,
    RADIAL_IMPULSE,
};

static tephra_result perform(tephra_world *world, enum action action, const request *asked,
                             uint32_t *work)
{
    switch (action)
    {
    case DEBRIS:
        return asked->debris
                   ? tp_world_debris_for_script(world, asked->name, &asked->place, asked->debris)
                   : tephra_world_debris(world, asked->name, &asked->place, NULL);
    case DAMAGE:
        return tephra_destructible_damage(world, asked->object, asked->blast.strength,
                                          asked->has_point ? &asked->place.position : NULL,
                                          asked->has_normal ? &asked->normal : NULL);
    case RADIAL_DAMAGE:
        tephra_world_overlap(world, asked->blast.origin, asked->blast.radius, work);
        return tephra_world_radial_damage(world, &asked->blast);
    case RADIAL_IMPULSE:
        *work = tephra_world_status(world)->fragments / FRAGMENTS_IN_A_UNIT;
        return tephra_world_radial_impulse(world, &asked->blast);
    }
    return TEPHRA_OK;
}

// native.affect(action, request): the units of work that it took, or nil and why not. An object
// that has gone is no fault.
static int affect(lua_State *lua)
{
    static const char *const actions[] = {"debris", "damage", "radial_damage", "radial_impulse",
                                          NULL};
    tp_runtime *runtime = tp_runtime_of(lua);
    enum action action = (enum action)luaL_checkoption(lua, 1, NULL, actions);
    request asked = {.place = tephra_place_desc_default(), .blast = tephra_blast_desc_default()};
    lua_settop(lua, 2);
    read_request(lua, &asked);

    uint32_t work = 0, questions = runtime->questions;
    lua_State *outer = runtime->thread;
    runtime->thread = lua;
    tephra_result result = perform(runtime->world, action, &asked, &work);
    runtime->thread = outer;
    if (result != TEPHRA_OK && result != TEPHRA_ERROR_STALE)
        return tp_return_failure(lua);
    lua_pushnumber(lua, work + (double)(runtime->questions - questions) / QUESTIONS_IN_A_UNIT);
    return 1;
}

const luaL_Reg tp_deed_natives[] = {
    {"affect", affect},
    {NULL, NULL},
};
