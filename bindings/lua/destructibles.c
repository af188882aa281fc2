// The kind of definition that fx.destructible makes: its descriptor, its hooks, and the natives
// through which any hook acts on objects.
#include "runtime.h"

#include <math.h>
#include <stddef.h>

enum
{
    // A unit of work is about what damaging one object takes.
    QUESTIONS_IN_A_UNIT = 4,
    FRAGMENTS_IN_A_UNIT = 256,
};

typedef struct setting
{
    const char *name;
    size_t offset;
    enum
    {
        BOOL,
        FLOAT,
        DOUBLE
    } type;
} setting;

#define SETTING(type, member)                                                                      \
    {                                                                                              \
#member, offsetof(tephra_destructible_desc, member), type                                  \
    }

static const setting settings[] = {
    SETTING(FLOAT, health),
    SETTING(FLOAT, density),
    SETTING(FLOAT, friction),
    SETTING(FLOAT, restitution),
    SETTING(FLOAT, impulse_strength),
    SETTING(FLOAT, impulse_radius),
    SETTING(BOOL, impulse_as_velocity),
    SETTING(FLOAT, tumble),
    SETTING(BOOL, collide_fragments),
    SETTING(DOUBLE, lifespan),
    SETTING(FLOAT, cull_distance),
    SETTING(BOOL, partial),
    SETTING(BOOL, support),
    SETTING(FLOAT, partial_radius),
    SETTING(FLOAT, damage_to_impulse),
    SETTING(FLOAT, max_impulse),
};

static bool has_field(lua_State *lua, const char *key)
{
    lua_getfield(lua, -1, key);
    bool present = !lua_isnil(lua, -1);
    lua_pop(lua, 1);
    return present;
}

static void read_settings(lua_State *lua, void *item)
{
    for (const setting *each = settings; each < settings + TP_COUNT_OF(settings); each++)
    {
        void *member = (char *)item + each->offset;
        if (!has_field(lua, each->name))
            continue;
        if (each->type == BOOL)
            *(bool *)member = tp_boolean_field(lua, each->name);
        else if (each->type == FLOAT)
            *(float *)member = (float)tp_number_field(lua, each->name, 0);
        else
            *(double *)member = tp_number_field(lua, each->name, 0);
    }
}

// Changes only the rules that the table gives.
static void read_override(lua_State *lua, void *item)
{
    static const char *const names[] = {"health", "mass_scale", "ignore_damage",
                                        "only_on_full_destruction"}; // by their bits
    tephra_fragment_override *self = item;
    tephra_fragment_rules *rules = &self->rules;
    self->pattern = tp_string_field(lua, "pattern");
    for (size_t i = 0; i < TP_COUNT_OF(names); i++)
        self->given |= has_field(lua, names[i]) ? 1u << i : 0;
    rules->health = (float)tp_number_field(lua, "health", rules->health);
    rules->mass_scale = (float)tp_number_field(lua, "mass_scale", rules->mass_scale);
    if (self->given & TEPHRA_RULE_IGNORE_DAMAGE)
        rules->ignore_damage = tp_boolean_field(lua, "ignore_damage");
    if (self->given & TEPHRA_RULE_ONLY_ON_FULL_DESTRUCTION)
        rules->only_on_full_destruction = tp_boolean_field(lua, "only_on_full_destruction");
}

static void read_effect(lua_State *lua, void *item)
{
    *(tephra_fragment_effect *)item = (tephra_fragment_effect){
        .effect = tp_string_field(lua, "effect"),
        .fragments = tp_string_field(lua, "fragments"),
        .count = (uint32_t)tp_number_field(lua, "count", 0),
        .duration = tp_number_field(lua, "duration", HUGE_VAL),
        .upright = tp_boolean_field(lua, "upright"),
    };
}

static const char *const hook_names[] = {
    [TEPHRA_EVENT_DAMAGED] = "on_damage",
    [TEPHRA_EVENT_BROKEN] = "on_break",
    [TEPHRA_EVENT_DETACHED] = "on_detach",
    [TEPHRA_EVENT_SETTLED] = "on_settle",
};

static void on_event(void *user, const tephra_event *event)
{
    tp_script_definition *definition = user;
    if (!(definition->hooks >> event->type & 1))
        return;
    tp_runtime *runtime = definition->runtime;
    const tephra_hit hit = {event->position, event->normal, event->amount};
    tp_subjects subjects = {.hit = event->type == TEPHRA_EVENT_SETTLED ? NULL : &hit,
                            .handle = event->object};
    tephra_fragment fragment;
    const tephra_fragment *found =
        event->type == TEPHRA_EVENT_DETACHED
            ? tephra_destructible_fragment(runtime->world, event->object, event->fragment)
            : NULL;
    if (found)
    {
        fragment = *found;
        subjects.fragment = &fragment;
        subjects.distance =
            hypot(hypot(fragment.position.x - hit.point.x, fragment.position.y - hit.point.y),
                  fragment.position.z - hit.point.z);
    }
    tp_run_object_hook(definition, hook_names[event->type], &definition->hook_keys[event->type],
                       &subjects);
}

// native.compile_destructible(definition): true, or nil and why not.
static int compile(lua_State *lua)
{
    static const char *const endings[] = {"shrink", "fade", NULL};
    tp_begin_reading(lua);
    tephra_destructible_desc desc = tephra_destructible_desc_default();
    tephra_fragment_override common = {.rules = desc.fragment};
    desc.name = tp_string_field(lua, "name");
    desc.source = tp_string_field(lua, "source");
    desc.mesh = tp_mesh_field(lua, "mesh");
    desc.fragments = tp_mesh_field(lua, "fragments");
    desc.ending = (tephra_ending)tp_choice_field(lua, "ending", endings);
    tp_read_field(lua, "settings", &desc, read_settings);
    tp_read_field(lua, "fragment", &common, read_override);
    desc.fragment = common.rules;
    desc.overrides = tp_read_list(lua, "by_pattern", &desc.override_count,
                                  sizeof(tephra_fragment_override), read_override);
    desc.effects = tp_read_list(lua, "effects", &desc.effect_count, sizeof(tephra_fragment_effect),
                                read_effect);

    tp_script_definition *user = tp_new_script_definition(lua, &tp_destructible_kind);
    for (size_t type = 0; type < TP_COUNT_OF(hook_names); type++)
        if (hook_names[type] && has_field(lua, hook_names[type]))
            user->hooks |= 1u << type;
    desc.user = user;
    desc.on_event = user->hooks ? on_event : NULL;
    desc.on_release = tp_script_on_release;
    bool confined = tp_boolean_field(lua, "sponsor");
    if (!tp_pack_hold(user, tp_world_compile_kind(user->runtime->world, &desc, confined)))
        return tp_return_failure(lua);
    lua_pushboolean(lua, true);
    return 1;
}

// native.destructible_defaults(): the settings by their names in C.
static int push_defaults(lua_State *lua)
{
    const tephra_destructible_desc desc = tephra_destructible_desc_default();
    lua_newtable(lua);
    for (const setting *each = settings; each < settings + TP_COUNT_OF(settings); each++)
    {
        const void *member = (const char *)&desc + each->offset;
        if (each->type == BOOL)
            lua_pushboolean(lua, *(const bool *)member);
        else
            lua_pushnumber(lua,
                           each->type == FLOAT ? *(const float *)member : *(const double *)member);
        lua_setfield(lua, -2, each->name);
    }
    return 1;
}

static void retain(void *definition)
{
    tp_world_retain_kind(definition);
}

static void release(tephra_world *world, void *definition)
{
    tp_world_release_kind(world, definition);
}

static void install(tephra_world *world, void *definition)
{
    tp_world_install_kind(world, definition);
}

static void uninstall(tephra_world *world, void *definition)
{
    tp_world_uninstall_kind(world, definition);
}

// Objects follow their kinds by themselves, so only the rules are left to change.
const tp_catalog_kind tp_destructible_kind = {retain, release, install, uninstall, tp_enact_policy};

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
    double v[4] = {0};
    asked->has_point = tp_numbers_field(lua, "position", v) || tp_numbers_field(lua, "point", v) ||
                       tp_numbers_field(lua, "origin", v);
    asked->place.position = asked->blast.origin = (tephra_position){v[0], v[1], v[2]};
    if (tp_numbers_field(lua, "rotation", v))
        asked->place.rotation = (tephra_quat){(float)v[0], (float)v[1], (float)v[2], (float)v[3]};
    if (tp_numbers_field(lua, "velocity", v))
        asked->place.velocity = (tephra_vec3){(float)v[0], (float)v[1], (float)v[2]};
    asked->has_normal = tp_numbers_field(lua, "normal", v);
    asked->normal = (tephra_vec3){(float)v[0], (float)v[1], (float)v[2]};
    asked->name = tp_string_field(lua, "name");
    asked->place.scale = (float)tp_number_field(lua, "scale", 1);
    asked->blast.radius = (float)tp_number_field(lua, "radius", 0);
    asked->blast.strength =
        (float)tp_number_field(lua, "strength", tp_number_field(lua, "amount", 0));
    asked->blast.falloff = (tephra_falloff)tp_choice_field(lua, "falloff", falloffs);
    if (has_field(lua, "as_velocity"))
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

const luaL_Reg tp_destructible_natives[] = {
    {"compile_destructible", compile},
    {"destructible_defaults", push_defaults},
    {"affect", affect},
    {NULL, NULL},
};
