#include "particles/figure.h"
#include "particles/look.h"

#include "assets/meshes.h"

#include <string.h>

enum
{
    LONGEST_EFFECT_NAME = 255,
};

static bool compile_params(const tp_compiler *compiler, const tephra_effect_desc *desc)
{
    if (!tp_compile_check_params(compiler, desc->params, desc->param_count, true))
        return false;
    tephra_param *params = tp_arena_array(compiler->arena, desc->param_count, sizeof *params);
    if (!params)
        return false;
    for (uint32_t i = 0; i < desc->param_count; i++)
    {
        params[i].type = desc->params[i].type;
        memcpy(params[i].value, desc->params[i].value,
               tephra_type_components(params[i].type) * sizeof(double));
        params[i].name = tp_arena_string(compiler->arena, desc->params[i].name);
        if (!params[i].name)
            return false;
    }
    compiler->definition->info.params = params;
    compiler->definition->info.param_count = desc->param_count;
    return true;
}

bool tp_compile_read_emitter(const tp_compiler *compiler, const tephra_effect_desc *effect,
                             uint32_t index, tephra_emitter_desc *desc)
{
    *desc = tephra_emitter_desc_default();
    return tp_compile_read_desc(compiler, desc, sizeof *desc, effect->emitters, index,
                                "tephra_emitter_desc");
}

// Leaves the names of unnamed emitters null.
static bool claim_names(const tp_compiler *outer, const tephra_effect_desc *effect,
                        const char **names)
{
    for (uint32_t i = 0; i < effect->emitter_count; i++)
    {
        tephra_emitter_desc desc;
        if (!tp_compile_read_emitter(outer, effect, i, &desc))
            return false;
        if (!desc.name)
            continue;
        tp_compiler compiler = tp_compiler_enter(outer, "emitter", desc.name, desc.source);
        if (tp_name_index(names, i, desc.name) >= 0)
            return tp_compile_error(&compiler, "has the same name as another in its effect");
        names[i] = tp_compile_name(&compiler, desc.name, "name");
        if (!names[i])
            return false;
    }
    return true;
}

static bool compile_emitters(const tp_compiler *outer, const tephra_effect_desc *effect,
                             tp_store_compiler *compile_ring)
{
    tp_definition *definition = outer->definition;
    uint32_t count = effect->emitter_count;
    const char *names[TEPHRA_MAX_EMITTERS] = {0};
    if (!tp_compile_check_count(outer, effect->emitters, count, TEPHRA_MAX_EMITTERS, "emitters") ||
        !claim_names(outer, effect, names))
        return false;
    tp_emitter_def *emitters = tp_arena_array(outer->arena, count, sizeof *emitters);
    const tephra_emitter_info **infos =
        emitters ? tp_arena_array(outer->arena, count, sizeof(void *)) : NULL;
    if (!infos)
        return false;

    definition->emitters = emitters;
    definition->info.emitters = infos;
    definition->info.emitter_count = count;
    definition->passive = count > 0;
    for (uint32_t i = 0; i < count; i++)
    {
        tephra_emitter_desc desc;
        if (!names[i])
            names[i] = tp_compile_unused_name(outer, "emitter", names, count);
        if (!names[i] || !tp_compile_read_emitter(outer, effect, i, &desc))
            return false;
        tp_compiler compiler = tp_compiler_enter(outer, "emitter", names[i], desc.source);
        emitters[i].info.name = names[i];
        emitters[i].name_hash = tp_name_hash(names[i]);
        infos[i] = &emitters[i].info;
        if (!tp_compile_emitter(&compiler, &desc, &emitters[i]) ||
            (desc.ring && !compile_ring(&compiler, &desc, &emitters[i])))
            return false;
        definition->custom |= emitters[i].storage == TP_STORE_ALL;
        definition->passive &= emitters[i].passive;
        definition->prewarms |= emitters[i].prewarm > 0;
    }
    return true;
}

static bool compile_thrift(const tp_compiler *compiler, const tephra_effect_desc *desc)
{
    tp_definition *definition = compiler->definition;
    if (!(desc->sleep_distance >= 0))
        return tp_compile_error(compiler, "needs a \"sleep_distance\" above 0, not %g",
                                desc->sleep_distance);
    bool audible = definition->audible || (definition->custom && desc->on_event);
    definition->sleep_distance =
        desc->sleep_distance == 0 && audible ? HUGE_VAL : desc->sleep_distance;
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
        if (!tp_compile_priority(compiler, desc->priority, &definition->emitters[i]))
            return false;
    return true;
}

static bool compile_effect(tp_definition *definition, const tephra_effect_desc *desc,
                           tp_store_compiler *compile_ring)
{
    tp_compiler compiler = {definition, &definition->arena, desc->source, "effect",
                            desc->name ? desc->name : ""};
    if (!*compiler.name || strlen(compiler.name) > LONGEST_EFFECT_NAME)
        return tp_compile_error(&compiler, "needs a name of 1 to %d bytes", LONGEST_EFFECT_NAME);
    definition->name_hash = tp_name_hash(desc->name);
    definition->info.name = tp_arena_string(compiler.arena, desc->name);
    if (desc->source)
        definition->info.source = tp_arena_string(compiler.arena, desc->source);
    return definition->info.name && (definition->info.source || !desc->source) &&
           compile_params(&compiler, desc) && tp_compile_effect_look(&compiler, desc) &&
           compile_emitters(&compiler, desc, compile_ring) &&
           tp_compile_sequence(&compiler, desc) && compile_thrift(&compiler, desc);
}

tp_definition *tp_definition_compile(tp_textures *textures, tp_meshes *meshes,
                                     const tephra_effect_desc *given,
                                     tp_store_compiler *compile_ring)
{
    tp_arena arena = {.context = textures->context};
    tephra_effect_desc desc = tephra_effect_desc_default();
    if (tp_read_desc(arena.context, &desc, sizeof desc, given, "tephra_effect_desc") != TEPHRA_OK)
        return NULL;
    tp_definition *definition = tp_arena_array(&arena, 1, sizeof *definition);
    if (!definition)
        return NULL;
    *definition =
        (tp_definition){.references = 1, .textures = textures, .meshes = meshes, .arena = arena};
    if (!compile_effect(definition, &desc, compile_ring))
    {
        tp_definition_release(definition);
        return NULL;
    }
    definition->user = desc.user;
    definition->on_start = desc.on_start;
    definition->on_event = desc.on_event;
    definition->on_release = desc.on_release;
    return definition;
}

bool tp_definition_release(tp_definition *definition)
{
    if (--definition->references > 0)
        return false;
    if (definition->on_release)
        definition->on_release(definition->user);
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
    {
        const tp_emitter_def *emitter = &definition->emitters[i];
        tp_release_look(definition, emitter);
        tp_release_figure(definition, emitter);
        for (uint32_t m = 0; m < emitter->info.module_count; m++)
            if (emitter->modules[m].mesh)
                tp_mesh_unwant(emitter->modules[m].mesh);
    }
    tp_arena_destroy(definition->arena);
    return true;
}

int32_t tp_param_index(const tephra_param *params, uint32_t count, tp_suggestion *suggestion)
{
    const char *names[TEPHRA_MAX_PARAMS];
    for (uint32_t i = 0; i < count; i++)
        names[i] = params[i].name;
    return tp_suggestion_find(suggestion, names, count);
}

static int32_t not_found(const tp_definition *definition, const char *what,
                         tp_suggestion *suggestion)
{
    tp_fail(definition->arena.context, TEPHRA_ERROR_NOT_FOUND,
            "effect \"%s\" has no %s \"%.80s\"%s", definition->info.name, what, suggestion->typed,
            tp_suggestion_text(suggestion));
    return -1;
}

int32_t tp_definition_param(const tp_definition *definition, const char *name)
{
    tp_suggestion suggestion = {.typed = name ? name : ""};
    int32_t index =
        tp_param_index(definition->info.params, definition->info.param_count, &suggestion);
    return index >= 0 ? index : not_found(definition, "parameter", &suggestion);
}

int32_t tp_definition_emitter(const tp_definition *definition, const char *name)
{
    uint32_t count = definition->info.emitter_count;
    if (!name && count > 0)
        return 0;
    const char *names[TEPHRA_MAX_EMITTERS];
    for (uint32_t i = 0; i < count; i++)
        names[i] = definition->emitters[i].info.name;
    tp_suggestion suggestion = {.typed = name ? name : ""};
    int32_t index = tp_suggestion_find(&suggestion, names, count);
    return index >= 0 ? index : not_found(definition, "emitter", &suggestion);
}

void tephra_effect_desc_init(tephra_effect_desc *desc, size_t size)
{
    tp_write_desc(desc, size, &(tephra_effect_desc){.duration = HUGE_VAL}, sizeof *desc);
}
