// The kind of definition that fx.destructible makes: its descriptor and its hooks.
#include "runtime.h"

#include <math.h>
#include <stddef.h>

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

static void read_settings(lua_State *lua, void *item)
{
    for (const setting *each = settings; each < settings + TP_COUNT_OF(settings); each++)
    {
        void *member = (char *)item + each->offset;
        if (!tp_has_field(lua, each->name))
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
        self->given |= tp_has_field(lua, names[i]) ? 1u << i : 0;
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
        if (hook_names[type] && tp_has_field(lua, hook_names[type]))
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

const luaL_Reg tp_destructible_natives[] = {
    {"compile_destructible", compile},
    {"destructible_defaults", push_defaults},
    {NULL, NULL},
};
