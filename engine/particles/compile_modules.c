#include "particles/compiler.h"

#include "assets/meshes.h"
#include "particles/collision.h"
#include "particles/orientation.h"

#include <string.h>

static bool find_builtin(const tp_compiler *compiler, tp_module *module, tephra_module_type *type)
{
    const char *names[TP_CUSTOM + 1];
    for (uint32_t kind = 0; kind <= TP_CUSTOM; kind++)
        names[kind] = tephra_builtin_at(kind)->name;
    tp_suggestion suggestion = {.typed = module->info.name};
    int32_t kind = tp_suggestion_find(&suggestion, names, TP_CUSTOM + 1);
    if (kind < 0)
        return tp_compile_error(compiler, "is not built in%s", tp_suggestion_text(&suggestion));
    module->kind = (tp_module_kind)kind;
    type->params = tephra_builtin_at(module->kind)->params;
    type->param_count = tephra_builtin_at(module->kind)->param_count;
    if (kind == TP_CUSTOM)
        return tp_compile_orientation(compiler, module);
    return kind != TP_COLLIDE || tp_compile_payload(compiler, TP_COLLISION_PAYLOAD, &module->info);
}

static bool read_custom(const tp_compiler *compiler, const tephra_module_desc *desc,
                        tp_module *module, tephra_module_type *type)
{
    if (!tp_compile_read_desc(compiler, type, sizeof *type, desc->type, 0, "tephra_module_type"))
        return false;
    module->kind = TP_CUSTOM;
    module->spawn = type->spawn;
    module->update = type->update;
    module->user = desc->user;
    return tp_compile_check_params(compiler, type->params, type->param_count, false) &&
           tp_compile_payload(compiler, type->payload, &module->info);
}

// Puts each setting at its parameter's index.
static bool match_settings(const tp_compiler *compiler, const tephra_module_desc *desc,
                           const tephra_module_type *type, tephra_value *given)
{
    if (!tp_compile_check_count(compiler, desc->settings, desc->setting_count, TEPHRA_MAX_PARAMS,
                                "settings"))
        return false;
    for (uint32_t i = 0; i < desc->setting_count; i++)
    {
        tp_suggestion suggestion = {.typed = desc->settings[i].name ? desc->settings[i].name : ""};
        int32_t index = tp_param_index(type->params, type->param_count, &suggestion);
        if (index < 0)
            return tp_compile_error(compiler, "has no setting \"%.80s\"%s", suggestion.typed,
                                    tp_suggestion_text(&suggestion));
        given[index] = desc->settings[i].value;
    }
    return true;
}

static bool place_input(const tp_compiler *compiler, tp_emitter_def *emitter, tp_module *module,
                        tp_input *input, uint32_t index, const char *name)
{
    const tp_value *value = &input->value;
    bool over_duration =
        value->kind == TEPHRA_VALUE_CURVE && !tp_setting_is_over_life(module->kind, index);
    if (value->kind == TEPHRA_VALUE_RANGE && tp_setting_is_shared(module->kind, index))
        return tp_compile_error(compiler,
                                "cannot have a range for \"%s\", which all particles share", name);
    if (over_duration && !tp_compile_check_duration(compiler, emitter, value, name))
        return false;

    // A spawn module uses its settings once, at each particle's own time.
    bool lasts = !tp_runs_at_spawn_only(module->kind);
    input->column = -1;
    if (lasts && value->kind == TEPHRA_VALUE_RANGE)
    {
        if (value->a.point || value->b.point)
            return tp_compile_error(compiler, "cannot keep a range between points for \"%s\"",
                                    name);
        input->column = (int32_t)(module->info.column + module->info.column_count);
        module->info.column_count += value->components;
        emitter->drawing |= (uint64_t)1 << (module - emitter->modules);
    }
    input->uniform = emitter->uniform_count++;
    input->varies = tp_value_uses_params(value) || (lasts && over_duration);
    emitter->varies |= input->varies;
    return true;
}

static bool compile_inputs(const tp_compiler *compiler, const tephra_module_desc *desc,
                           const tephra_module_type *type, tp_emitter_def *emitter,
                           tp_module *module)
{
    tephra_value given[TEPHRA_MAX_PARAMS] = {0};
    uint32_t count = type->param_count;
    tp_input *inputs = tp_arena_array(compiler->arena, count, sizeof *inputs);
    tephra_field *params = inputs ? tp_arena_array(compiler->arena, count, sizeof *params) : NULL;
    if (!params || !match_settings(compiler, desc, type, given))
        return false;

    for (uint32_t i = 0; i < count; i++)
    {
        const tephra_param *setting = &type->params[i];
        const char *name = tp_arena_string(compiler->arena, setting->name);
        if (!name ||
            !tp_compile_value(compiler, setting, &given[i], tp_setting_is_unsigned(module->kind, i),
                              &inputs[i].value) ||
            !place_input(compiler, emitter, module, &inputs[i], i, name))
            return false;
        params[i] = (tephra_field){name, setting->type, inputs[i].column};
    }
    module->inputs = inputs;
    module->info.params = params;
    module->info.param_count = count;
    return true;
}

static bool check_octaves(const tp_compiler *compiler, const tp_value *value)
{
    double octaves = value->a.constant[0];
    if (value->kind != TEPHRA_VALUE_SINGLE || tp_value_uses_params(value) ||
        (octaves >= 1 && octaves <= TP_MOST_OCTAVES && octaves == floor(octaves)))
        return true;
    return tp_compile_error(compiler, "needs a whole number of \"octaves\" from 1 to %d, not %g",
                            TP_MOST_OCTAVES, octaves);
}

static bool want_mesh(const tp_compiler *compiler, tephra_mesh handle, tp_module *module)
{
    module->mesh = tp_meshes_acquire(compiler->definition->meshes, handle);
    if (!module->mesh)
        return tp_compile_error(compiler, "needs a \"mesh\" that has not been released");
    tp_mesh_want(module->mesh, TP_PRIORITY_HIGH);
    tp_mesh_release(module->mesh); // wanting it holds it too
    return true;
}

// What some built-in modules need beyond their settings.
static bool equip(const tp_compiler *compiler, const tephra_module_desc *desc,
                  tp_emitter_def *emitter, tp_module *module)
{
    if (module->kind == TP_CURL_NOISE || module->kind == TP_WIND)
    {
        emitter->drifting |= (uint64_t)1 << (module - emitter->modules);
        emitter->uniform_count++; // room for its tp_drift
        emitter->varies = true;
    }
    switch (module->kind)
    {
    case TP_CURL_NOISE:
        return check_octaves(compiler, &module->inputs[TP_NOISE_OCTAVES].value);
    case TP_UNTIL_STOPPED:
        emitter->until_stopped = (int8_t)(module - emitter->modules);
        return true;
    case TP_MESH_SURFACE:
        return want_mesh(compiler, desc->mesh, module);
    case TP_COLLIDE:
        if (emitter->collision >= 0)
            return tp_compile_error(
                compiler, "is its emitter's second collide, but one meets every collider");
        emitter->collision = (int32_t)module->info.column;
        return true;
    default:
        return true;
    }
}

static bool compile_module(const tp_compiler *compiler, const tephra_module_desc *desc,
                           tp_emitter_def *emitter, tp_module *module)
{
    tephra_module_type type = tephra_module_type_default();
    module->info.column = emitter->info.column_count;
    if (!(desc->type ? read_custom(compiler, desc, module, &type)
                     : find_builtin(compiler, module, &type)) ||
        !compile_inputs(compiler, desc, &type, emitter, module) ||
        !equip(compiler, desc, emitter, module))
        return false;

    emitter->info.column_count += module->info.column_count;
    module->label_hash = tp_name_hash(module->info.label);
    if (module->kind == TP_CUSTOM)
    {
        module->first_param = emitter->custom_param_count;
        emitter->custom_param_count += type.param_count;
    }
    return true;
}

// Labels that were given are claimed first, so a default one never takes a later module's.
static bool name_modules(const tp_compiler *outer, const tephra_module_desc *descs, uint32_t count,
                         tp_module *modules)
{
    const char *labels[TEPHRA_MAX_MODULES] = {0};
    for (uint32_t i = 0; i < count; i++)
    {
        tp_compiler compiler = tp_compiler_enter(outer, "module", descs[i].name, descs[i].source);
        modules[i].info.name = tp_compile_name(&compiler, descs[i].name, "name");
        if (!modules[i].info.name)
            return false;
        if (!descs[i].label)
            continue;
        if (tp_name_index(labels, i, descs[i].label) >= 0)
            return tp_compile_error(&compiler, "has the label \"%s\", which another module has",
                                    descs[i].label);
        labels[i] = tp_compile_name(&compiler, descs[i].label, "label");
        if (!labels[i])
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
    {
        if (!labels[i])
            labels[i] = tp_compile_unused_name(outer, modules[i].info.name, labels, count);
        modules[i].info.label = labels[i];
        if (!labels[i])
            return false;
    }
    return true;
}

static bool may_swallow(const tp_module *module)
{
    if (module->kind != TP_ATTRACTOR)
        return false;
    const tp_value *radius = &module->inputs[TP_ATTRACTOR_KILL_RADIUS].value;
    return radius->kind != TEPHRA_VALUE_SINGLE || radius->a.param >= 0 || radius->a.constant[0] > 0;
}

static void plan_stack(tp_emitter_def *emitter)
{
    for (uint32_t i = 0; i < emitter->info.module_count; i++)
    {
        tp_module_kind kind = emitter->modules[i].kind;
        if (kind == TP_CUSTOM)
            emitter->storage = TP_STORE_ALL;
        else if ((kind == TP_SPEED_OVER_LIFE || kind == TP_CURL_NOISE || kind == TP_ORBIT) &&
                 emitter->storage == TP_STORE_BASE)
            emitter->storage = TP_STORE_VELOCITY;
    }
    for (uint32_t i = 0; i < emitter->info.module_count; i++)
    {
        const tp_module *module = &emitter->modules[i];
        uint64_t bit = (uint64_t)1 << i;
        bool looks = module->kind == TP_SIZE_OVER_LIFE || module->kind == TP_COLOR_OVER_LIFE;
        if (looks && emitter->storage != TP_STORE_ALL)
            emitter->looks |= bit;
        else if (module->kind != TP_CUSTOM && !tp_runs_at_spawn_only(module->kind) &&
                 !tp_runs_after_move(module->kind))
            emitter->updating |= bit;
        emitter->after_move |= tp_runs_after_move(module->kind) || may_swallow(module) ? bit : 0;
        emitter->custom_spawn |= module->spawn ? bit : 0;
        emitter->custom_update |= module->update ? bit : 0;
    }
}

bool tp_compile_modules(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                        tp_emitter_def *emitter)
{
    uint32_t count = desc->module_count;
    if (!tp_compile_check_count(compiler, desc->modules, count, TEPHRA_MAX_MODULES, "modules"))
        return false;
    tephra_module_desc descs[TEPHRA_MAX_MODULES];
    for (uint32_t i = 0; i < count; i++)
    {
        descs[i] = tephra_module_desc_default();
        if (!tp_compile_read_desc(compiler, &descs[i], sizeof descs[i], desc->modules, i,
                                  "tephra_module_desc"))
            return false;
    }

    tp_module *modules = tp_arena_array(compiler->arena, count, sizeof *modules);
    const tephra_module_info **infos =
        modules ? tp_arena_array(compiler->arena, count, sizeof(void *)) : NULL;
    if (!infos || !name_modules(compiler, descs, count, modules))
        return false;

    emitter->modules = modules;
    emitter->collision = -1;
    emitter->until_stopped = -1;
    emitter->info.modules = infos;
    emitter->info.module_count = count;
    emitter->info.base_fields = tp_base_fields(&emitter->info.base_field_count);
    emitter->info.column_count = TEPHRA_BASE_COLUMNS;
    for (uint32_t i = 0; i < count; i++)
    {
        tp_compiler inner =
            tp_compiler_enter(compiler, "module", modules[i].info.label, descs[i].source);
        infos[i] = &modules[i].info;
        if (!compile_module(&inner, &descs[i], emitter, &modules[i]))
            return false;
    }
    emitter->block_size = emitter->info.column_count * (uint32_t)sizeof(float[TEPHRA_LANES]);
    size_t blocks = tp_blocks_for(emitter->info.max);
    emitter->store = &tp_block_store;
    emitter->stopwatch = &compiler->definition->arena.context->stopwatch;
    emitter->memory =
        blocks * emitter->block_size + tp_round_up(blocks * sizeof(uint64_t), TP_CACHE_LINE);
    plan_stack(emitter);
    return true;
}

void tephra_module_desc_init(tephra_module_desc *desc, size_t size)
{
    tp_write_desc(desc, size, &(tephra_module_desc){0}, sizeof *desc);
}

void tephra_module_type_init(tephra_module_type *type, size_t size)
{
    tp_write_desc(type, size, &(tephra_module_type){0}, sizeof *type);
}
