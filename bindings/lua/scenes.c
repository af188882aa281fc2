// Turns what tephra.fx.definitions.scenes has checked into a scene. Each reader takes the table on
// top of the stack, and leaves it there.
#include "runtime.h"

#include "world/scenes/defining.h"

enum
{
    DEFINITION = 1, // its stack slot
};

// Each component is there by place or by name.
static void read_position(lua_State *lua, void *item)
{
    static const char *const axes[] = {"x", "y", "z"};
    double numbers[3];
    for (int c = 0; c < 3; c++)
    {
        lua_rawgeti(lua, -1, c + 1);
        bool placed = lua_isnumber(lua, -1);
        numbers[c] = lua_tonumber(lua, -1);
        lua_pop(lua, 1);
        numbers[c] = placed ? numbers[c] : tp_number_field(lua, axes[c], 0);
    }
    *(tephra_position *)item = (tephra_position){numbers[0], numbers[1], numbers[2]};
}

static void read_bounds(lua_State *lua, void *item)
{
    tephra_bounds *bounds = tp_new_array(lua, TP_SCRATCH, 1, sizeof *bounds);
    tp_read_field(lua, "min", &bounds->min, read_position);
    tp_read_field(lua, "max", &bounds->max, read_position);
    *(const tephra_bounds **)item = bounds;
}

static void read_argument(lua_State *lua, void *item)
{
    tephra_argument *argument = item;
    argument->name = tp_string_field(lua, "name");
    argument->count = tp_numbers_field(lua, "value", argument->value);
}

static void read_kind(lua_State *lua, tephra_actor_desc *actor)
{
    static const char *const types[] = {"effect", "destructible", "scene"};
    for (size_t type = 0; type < TP_COUNT_OF(types) && !actor->kind; type++)
    {
        const char *written = tp_string_field(lua, types[type]);
        if (!written)
            continue;
        lua_getfield(lua, DEFINITION, "kinds");
        actor->kind = tp_string_field(lua, written);
        actor->type = (tephra_actor_type)type;
        lua_pop(lua, 1);
    }
}

static void read_members(lua_State *lua, tephra_actor_desc *actor)
{
    *actor = tephra_actor_desc_default();
    actor->name = tp_string_field(lua, "name");
    actor->source = tp_string_field(lua, "source");
    actor->grid = tp_string_field(lua, "grid");
    actor->scale = (float)tp_number_field(lua, "scale", 1);
    actor->always_loaded = tp_boolean_field(lua, "always_loaded");
    actor->disabled = tp_boolean_field(lua, "disabled");
    read_kind(lua, actor);
    tp_read_field(lua, "position", &actor->position, read_position);
    tp_read_field(lua, "bounds", (void *)&actor->bounds, read_bounds);
    tp_quat_field(lua, "rotation", &actor->rotation);
    actor->layers =
        tp_read_list(lua, "layers", &actor->layer_count, sizeof(char *), tp_read_string);
    actor->references =
        tp_read_list(lua, "references", &actor->reference_count, sizeof(char *), tp_read_string);
    actor->params =
        tp_read_list(lua, "params", &actor->param_count, sizeof(tephra_argument), read_argument);
}

static void read_override(lua_State *lua, void *item)
{
    // By their bits in tephra_actor_member, after the kind's.
    static const char *const members[] = {"position",      "rotation", "scale",      "bounds",
                                          "grid",          "layers",   "references", "params",
                                          "always_loaded", "disabled"};
    tephra_actor_desc *change = item;
    read_members(lua, change);
    change->given = change->kind ? TEPHRA_OVERRIDE_KIND : 0;
    for (size_t i = 0; i < TP_COUNT_OF(members); i++)
        if (tp_has_field(lua, members[i]))
            change->given |= (uint32_t)TEPHRA_OVERRIDE_POSITION << i;
}

static void read_actor(lua_State *lua, void *item)
{
    tephra_actor_desc *actor = item;
    read_members(lua, actor);
    actor->overrides =
        tp_read_list(lua, "overrides", &actor->override_count, sizeof *actor, read_override);
}

static void read_grid(lua_State *lua, void *item)
{
    tephra_grid_desc *grid = item;
    *grid = tephra_grid_desc_default();
    grid->name = tp_string_field(lua, "name");
    grid->cell_size = tp_number_field(lua, "cell_size", grid->cell_size);
    grid->range = tp_number_field(lua, "range", grid->range);
    grid->margin = tp_number_field(lua, "margin", grid->margin);
}

static void read_layer(lua_State *lua, void *item)
{
    static const char *const states[] = {"unloaded", "loaded", "activated", NULL};
    *(tephra_layer *)item = (tephra_layer){
        tp_string_field(lua, "name"), (tephra_cell_state)tp_choice_field(lua, "state", states)};
}

// native.compile_scene(definition): true, or nil and why not.
static int compile(lua_State *lua)
{
    tp_begin_reading(lua);
    tephra_scene_desc desc = tephra_scene_desc_default();
    desc.name = tp_string_field(lua, "name");
    desc.source = tp_string_field(lua, "source");
    desc.grids = tp_read_list(lua, "grids", &desc.grid_count, sizeof *desc.grids, read_grid);
    desc.layers = tp_read_list(lua, "layers", &desc.layer_count, sizeof *desc.layers, read_layer);
    desc.actors = tp_read_list(lua, "actors", &desc.actor_count, sizeof *desc.actors, read_actor);

    tp_script_definition *user = tp_new_script_definition(lua, &tp_scene_kind);
    bool confined = tp_boolean_field(lua, "sponsor");
    if (!tp_pack_hold(user, tp_world_compile_scene(user->runtime->world, &desc, confined,
                                                   tp_script_on_release, user)))
        return tp_return_failure(lua);
    lua_pushboolean(lua, true);
    return 1;
}

const luaL_Reg tp_scene_natives[] = {
    {"compile_scene", compile},
    {NULL, NULL},
};

static void retain(void *definition)
{
    tp_world_retain_scene(definition);
}

static void release(tephra_world *world, void *definition)
{
    (void)world;
    tp_world_release_scene(definition);
}

static void install(tephra_world *world, void *definition)
{
    tp_world_install_scene(world, definition);
}

static void uninstall(tephra_world *world, void *definition)
{
    tp_world_uninstall_scene(world, definition);
}

const tp_catalog_kind tp_scene_kind = {retain, release, install, uninstall, tp_world_review_scenes};
