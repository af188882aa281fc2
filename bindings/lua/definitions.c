// Turns the tables that tephra.fx.definitions.compile has checked into descriptors, and layouts
// into tables. Each reader takes the table on top of the stack, and leaves it there.
#include "looks.h"

// In the order of tephra_type.
static const char *const type_names[] = {"float", "vec2",  "vec3",    "vec4",     "color",
                                         "bool",  "point", "int32_t", "uint32_t", NULL};

static void read_setting(lua_State *lua, void *item)
{
    tephra_setting *setting = item;
    setting->name = tp_string_field(lua, "name");
    tp_value_field(lua, "value", &setting->value);
}

static void read_param(lua_State *lua, void *item)
{
    tephra_param *param = item;
    param->name = tp_string_field(lua, "name");
    param->type = (tephra_type)tp_choice_field(lua, "type", type_names);
    tp_numbers_field(lua, "value", param->value);
}

static void read_module_type(lua_State *lua, void *item)
{
    tephra_module_type *type = tp_new_array(lua, TP_SCRATCH, 1, sizeof *type);
    *type = tephra_module_type_default();
    type->params =
        tp_read_list(lua, "params", &type->param_count, sizeof(tephra_param), read_param);
    type->payload = tp_string_field(lua, "payload");
    type->spawn = tp_boolean_field(lua, "spawn") ? tp_script_spawn : NULL;
    type->update = tp_boolean_field(lua, "update") ? tp_script_update : NULL;
    *(const tephra_module_type **)item = type;
}

static void read_module(lua_State *lua, void *item)
{
    tephra_module_desc *desc = item;
    *desc = tephra_module_desc_default();
    desc->name = tp_string_field(lua, "name");
    desc->label = tp_string_field(lua, "label");
    desc->source = tp_string_field(lua, "source");
    desc->settings =
        tp_read_list(lua, "settings", &desc->setting_count, sizeof(tephra_setting), read_setting);
    desc->mesh = tp_mesh_field(lua, "mesh_handle");
    tp_read_field(lua, "script", (void *)&desc->type, read_module_type);
    if (!desc->type)
        return;
    tp_script_module *module = lua_newuserdata(lua, sizeof *module);
    *module = (tp_script_module){.runtime = tp_runtime_of(lua)};
    lua_setfield(lua, -2, "user");
    desc->user = module;
}

static void read_burst(lua_State *lua, void *item)
{
    tephra_burst *burst = item;
    burst->time = tp_number_field(lua, "time", 0);
    tp_value_field(lua, "count", &burst->count);
}

static void read_lod(lua_State *lua, void *item)
{
    tephra_lod *lod = item;
    lod->distance = tp_number_field(lua, "distance", 0);
    tp_value_field(lua, "rate", &lod->rate);
    lod->disable = (const char *const *)tp_read_list(lua, "disable", &lod->disable_count,
                                                     sizeof(const char *), tp_read_string);
}

static void read_trigger(lua_State *lua, void *item)
{
    static const char *const kinds[] = {"birth", "death", "collision", "signal", NULL};
    static const char *const colors[] = {"none", "current", "base", NULL};
    tephra_trigger_desc *desc = item;
    *desc = tephra_trigger_desc_default();
    desc->on = (tephra_trigger_kind)tp_choice_field(lua, "on", kinds);
    desc->signal = tp_string_field(lua, "signal");
    desc->emit = tp_string_field(lua, "emit");
    desc->event = tp_string_field(lua, "event");
    tp_value_field(lua, "count", &desc->count);
    tp_value_field(lua, "chance", &desc->chance);
    tp_value_field(lua, "inherit_velocity", &desc->inherit_velocity);
    desc->inherit_color = (tephra_inheritance)tp_choice_field(lua, "inherit_color", colors);
    desc->min_speed = (float)tp_number_field(lua, "min_speed", desc->min_speed);
    desc->align = tp_boolean_field(lua, "align");
    desc->generations = (uint32_t)tp_number_field(lua, "generations", desc->generations);
}

static void read_timed_event(lua_State *lua, void *item)
{
    *(tephra_timed_event *)item =
        (tephra_timed_event){tp_number_field(lua, "time", 0), tp_string_field(lua, "name")};
}

// What tephra.fx.definitions.sequences has checked.
static void read_emitter_part(lua_State *lua, void *item)
{
    tephra_emitter_desc *desc = item;
    desc->triggers = tp_read_list(lua, "triggers", &desc->trigger_count,
                                  sizeof(tephra_trigger_desc), read_trigger);
    tp_value_field(lua, "delay", &desc->delay);
    desc->after = tp_string_field(lua, "after");
    desc->priority = (int32_t)tp_number_field(lua, "priority", 0);
    desc->scalable = tp_boolean_field(lua, "scalable");
}

static void read_sequence(lua_State *lua, void *item)
{
    tephra_effect_desc *desc = item;
    desc->duration = tp_number_field(lua, "duration", desc->duration);
    desc->loop = tp_boolean_field(lua, "loop");
    desc->events = tp_read_list(lua, "events", &desc->event_count, sizeof(tephra_timed_event),
                                read_timed_event);
    desc->priority = (int32_t)tp_number_field(lua, "priority", 0);
    desc->sleep_distance = tp_number_field(lua, "sleep_distance", 0);
}

static void read_emitter(lua_State *lua, void *item)
{
    static const char *const spaces[] = {"world", "local", NULL};
    tephra_emitter_desc *desc = item;
    *desc = tephra_emitter_desc_default();
    desc->name = tp_string_field(lua, "name");
    desc->source = tp_string_field(lua, "source");
    desc->max = (uint32_t)tp_number_field(lua, "max", desc->max);
    desc->duration = tp_number_field(lua, "duration", desc->duration);
    desc->prewarm = tp_number_field(lua, "prewarm", desc->prewarm);
    desc->loop = tp_boolean_field(lua, "loop");
    desc->space = (tephra_space)tp_choice_field(lua, "space", spaces);
    tp_value_field(lua, "rate", &desc->rate);
    tp_value_field(lua, "per_meter", &desc->per_meter);
    tp_read_field(lua, "render", desc, tp_read_look);
    tp_read_field(lua, "figure", desc, tp_read_figure);
    tp_read_field(lua, "ring", desc, tp_read_ring);
    tp_read_field(lua, "part", desc, read_emitter_part);
    desc->bursts =
        tp_read_list(lua, "bursts", &desc->burst_count, sizeof(tephra_burst), read_burst);
    desc->lods = tp_read_list(lua, "lods", &desc->lod_count, sizeof(tephra_lod), read_lod);
    desc->modules =
        tp_read_list(lua, "modules", &desc->module_count, sizeof(tephra_module_desc), read_module);
}

// Reads a native's one argument.
static void read_effect(lua_State *lua, tephra_effect_desc *desc)
{
    tp_begin_reading(lua);
    *desc = tephra_effect_desc_default();
    desc->name = tp_string_field(lua, "name");
    desc->source = tp_string_field(lua, "source");
    desc->params =
        tp_read_list(lua, "params", &desc->param_count, sizeof(tephra_param), read_param);
    desc->emitters = tp_read_list(lua, "emitters", &desc->emitter_count,
                                  sizeof(tephra_emitter_desc), read_emitter);
    tp_read_field(lua, "sequence", desc, read_sequence);
    tp_read_field(lua, "look", desc, tp_read_effect_look);

    desc->user = tp_new_script_definition(lua, &tp_effect_kind);
    desc->on_release = tp_script_on_release;
    if (tp_boolean_field(lua, "on_start"))
        desc->on_start = tp_script_on_start;
    if (tp_boolean_field(lua, "on_event") || tp_boolean_field(lua, "on_finish"))
        desc->on_event = tp_script_on_event;
}

static void push_typed_name(lua_State *lua, const char *name, tephra_type type)
{
    lua_newtable(lua);
    tp_set_string(lua, "name", name);
    tp_set_string(lua, "type", type_names[type]);
}

static void set_fields(lua_State *lua, const char *key, const tephra_field *fields, uint32_t count)
{
    lua_newtable(lua);
    for (uint32_t i = 0; i < count; i++)
    {
        push_typed_name(lua, fields[i].name, fields[i].type);
        tp_set_number(lua, "column", fields[i].column);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    lua_setfield(lua, -2, key);
}

static void push_emitter_layout(lua_State *lua, const tephra_emitter_info *emitter)
{
    lua_newtable(lua);
    tp_set_number(lua, "column_count", emitter->column_count);
    set_fields(lua, "fields", emitter->base_fields, emitter->base_field_count);
    lua_newtable(lua);
    for (uint32_t i = 0; i < emitter->module_count; i++)
    {
        const tephra_module_info *module = emitter->modules[i];
        lua_newtable(lua);
        tp_set_string(lua, "label", module->label);
        tp_set_string(lua, "name", module->name);
        tp_set_number(lua, "column", module->column);
        set_fields(lua, "fields", module->fields, module->field_count);
        set_fields(lua, "params", module->params, module->param_count);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    lua_setfield(lua, -2, "modules");
}

// native.compile(effect): each emitter's layout, or nil and why not. It gives `effect` and
// each script module a `user`, which must live until the definition is released.
static int compile(lua_State *lua)
{
    tephra_effect_desc desc;
    read_effect(lua, &desc);

    tp_runtime *runtime = tp_runtime_of(lua);
    bool confined = tp_boolean_field(lua, "sponsor");
    tp_definition *definition = tp_world_compile(runtime->world, &desc);
    if (!tp_pack_hold(desc.user, definition) ||
        (confined && !tp_world_confine(runtime->world, definition)))
        return tp_return_failure(lua);
    const tephra_effect_info *info = tp_definition_info(definition);
    lua_newtable(lua);
    for (uint32_t i = 0; i < info->emitter_count; i++)
    {
        push_emitter_layout(lua, info->emitters[i]);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    return 1;
}

// native.try(effect): as native.compile, but it keeps nothing, and returns true for a sound effect.
static int try_compiling(lua_State *lua)
{
    tephra_world *world = tp_runtime_of(lua)->world;
    tephra_effect_desc desc;
    read_effect(lua, &desc);
    desc.on_release = NULL;
    tp_definition *definition = tp_world_compile(world, &desc);
    if (!definition)
        return tp_return_failure(lua);
    tp_world_release_definition(world, definition);
    lua_pushboolean(lua, true);
    return 1;
}

// native.builtins(): the built-in modules' settings, by module name.
static int list_builtins(lua_State *lua)
{
    lua_newtable(lua);
    for (uint32_t index = 0; tephra_builtin_at(index); index++)
    {
        const tephra_builtin *builtin = tephra_builtin_at(index);
        lua_newtable(lua);
        for (uint32_t i = 0; i < builtin->param_count; i++)
        {
            push_typed_name(lua, builtin->params[i].name, builtin->params[i].type);
            lua_rawseti(lua, -2, (int)i + 1);
        }
        lua_setfield(lua, -2, builtin->name);
    }
    return 1;
}

const luaL_Reg tp_definition_natives[] = {
    {"compile", compile},
    {"try", try_compiling},
    {"builtins", list_builtins},
    {NULL, NULL},
};
