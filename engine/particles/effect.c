#include "particles/effect.h"

#include "base/cpu.h"
#include "particles/ending.h"
#include "particles/figure.h"
#include "particles/sequence.h"
#include "particles/triggers.h"

#include <string.h>

// The effect, its emitters, its parameters, then each emitter's settings.
size_t tp_effect_size(const tp_definition *definition)
{
    size_t size = sizeof(tp_effect) + definition->info.emitter_count * sizeof(tp_emitter) +
                  definition->info.param_count * sizeof(double[4]);
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
        size += definition->emitters[i].uniform_count * sizeof(tp_uniform) +
                definition->emitters[i].custom_param_count * sizeof(double[4]) +
                (definition->emitters[i].figure ? sizeof(tp_figure_state) : 0);
    return tp_round_up(size, TP_CACHE_LINE);
}

static bool create_emitters(tp_effect *effect, tp_pool *pool)
{
    const tp_definition *definition = effect->definition;
    double *spare = effect->params + 4 * (size_t)definition->info.param_count;
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
    {
        tp_emitter *emitter = &effect->emitters[i];
        tp_emitter_def *def = &definition->emitters[i];
        emitter->def = def;
        emitter->effect = effect;
        emitter->key = (uint32_t)tp_mix64(tp_mix64(effect->seed) + def->name_hash);
        emitter->extent = TP_EMPTY_BOX;
        emitter->anchor = effect->pose.position;
        emitter->uniforms = (tp_uniform *)spare;
        emitter->custom_params = (double *)(emitter->uniforms + def->uniform_count);
        emitter->serial = ++pool->context->serials;
        emitter->since_emit = HUGE_VAL;
        emitter->anchored_at = UINT32_MAX;
        spare = emitter->custom_params + 4 * (size_t)def->custom_param_count;
        if (def->figure)
        {
            emitter->figure = (tp_figure_state *)spare;
            spare = (double *)(emitter->figure + 1);
        }

        emitter->memory = tp_pool_take(pool, def->memory);
        if (!emitter->memory)
            return false;
        if (def->store->init)
            def->store->init(emitter);
    }
    return true;
}

static bool set_params(tp_effect *effect, const tephra_play_desc *desc)
{
    const tephra_effect_info *info = &effect->definition->info;
    for (uint32_t i = 0; i < info->param_count; i++)
        memcpy(effect->params + 4 * (size_t)i, info->params[i].value, sizeof(double[4]));
    for (uint32_t i = 0; i < desc->param_count; i++)
        if (tp_effect_set(effect, &desc->params[i]) != TEPHRA_OK)
            return false;
    return true;
}

bool tp_effect_fits(const tp_pool *pool, const tp_definition *definition, uint32_t shares)
{
    tp_room most = {TP_QUOTA.particles / shares, TP_QUOTA.bytes / shares};
    const tp_room *room = &definition->room;
    if (room->bytes == 0 || (pool->claimed.particles + room->particles <= most.particles &&
                             pool->claimed.bytes + room->bytes <= most.bytes))
        return true;
    tp_fail(pool->context, TEPHRA_ERROR_INVALID,
            "no room for effect \"%s\": the effects of untrusted packs may reserve %u particles "
            "and %u MiB in all%s (an emitter reserves its \"max\")",
            definition->info.name, (uint32_t)most.particles, (uint32_t)(most.bytes >> 20),
            shares > 1 ? " before scripts can start no more" : "");
    return false;
}

tp_effect *tp_effect_create(tp_pool *pool, tp_definition *definition, const tephra_play_desc *desc)
{
    size_t size = tp_effect_size(definition);
    tp_effect *effect = tp_effect_fits(pool, definition, 1) ? tp_pool_take(pool, size) : NULL;
    if (!effect)
        return NULL;
    pool->claimed.particles += definition->room.particles;
    pool->claimed.bytes += definition->room.bytes;
    memset(effect, 0, size);
    effect->definition = definition;
    effect->size = size;
    effect->keep = desc->keep;
    effect->user = desc->user;
    effect->seed = desc->seed;
    effect->scale = desc->scale;
    effect->params = (double *)(effect->emitters + definition->info.emitter_count);
    effect->gravity[TEPHRA_SPACE_WORLD] = tp_basis_make(TP_NO_ROTATION, desc->scale);
    tp_effect_move(effect, (tp_pose){desc->position, desc->rotation}, true);
    if (!set_params(effect, desc) || !create_emitters(effect, pool))
    {
        tp_effect_destroy(effect, pool);
        return NULL;
    }
    return effect;
}

void tp_effect_destroy(tp_effect *effect, tp_pool *pool)
{
    const tp_definition *definition = effect->definition;
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
        tp_pool_give(pool, effect->emitters[i].memory, definition->emitters[i].memory);
    pool->claimed.particles -= definition->room.particles;
    pool->claimed.bytes -= definition->room.bytes;
    tp_pool_give(pool, effect, effect->size);
}

tephra_result tp_effect_set(tp_effect *effect, const tephra_argument *param)
{
    const tp_definition *definition = effect->definition;
    int32_t index = tp_definition_param(definition, param->name);
    if (index < 0)
        return TEPHRA_ERROR_NOT_FOUND;

    tephra_type type = definition->info.params[index].type;
    uint32_t components = tephra_type_components(type);
    bool fills = param->count == 1 && type != TEPHRA_TYPE_COLOR && type != TEPHRA_TYPE_POINT;
    bool opaque = param->count == 3 && type == TEPHRA_TYPE_COLOR;
    if (param->count != components && !fills && !opaque)
        return tp_fail(definition->arena.context, TEPHRA_ERROR_INVALID,
                       "parameter \"%s\" of effect \"%s\" is a %s, and cannot take %u numbers",
                       param->name, definition->info.name, tephra_type_name(type), param->count);

    double value[4] = {0};
    for (uint32_t c = 0; c < components; c++)
    {
        value[c] = opaque && c == 3 ? 1 : param->value[fills ? 0 : c];
        if (!tp_is_usable(value[c]))
            return tp_fail(definition->arena.context, TEPHRA_ERROR_INVALID,
                           "parameter \"%s\" of effect \"%s\" must be finite, not %g", param->name,
                           definition->info.name, value[c]);
    }
    if (type == TEPHRA_TYPE_BOOL)
        value[0] = value[0] != 0;
    memcpy(effect->params + 4 * (size_t)index, value, sizeof value);
    effect->given |= 1U << index;
    return TEPHRA_OK;
}

void tp_effect_shift_origin(tp_effect *effect, tephra_position origin)
{
    const tephra_effect_info *info = &effect->definition->info;
    effect->pose.position = tp_position_minus(effect->pose.position, origin);
    effect->previous.position = tp_position_minus(effect->previous.position, origin);
    for (uint32_t i = 0; i < info->emitter_count; i++)
        effect->emitters[i].anchor = tp_position_minus(effect->emitters[i].anchor, origin);
    effect->shift = tp_position_plus(effect->shift, origin, 1);
    for (uint32_t i = 0; i < info->param_count; i++)
        if (info->params[i].type == TEPHRA_TYPE_POINT)
        {
            double *point = effect->params + 4 * (size_t)i;
            point[0] -= origin.x;
            point[1] -= origin.y;
            point[2] -= origin.z;
        }
}

void tp_effect_rewind(tp_effect *effect)
{
    effect->finished = effect->stopped = false;
    effect->breaks++;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        if (effect->emitters[i].def->until_stopped >= 0)
            tp_begin_ending(&effect->emitters[i]);
        effect->emitters[i].timeline = (tp_timeline){0};
        effect->emitters[i].failed = 0;
        effect->emitters[i].first_id = effect->emitters[i].next_id;
    }
}

void tp_effect_stop(tp_effect *effect)
{
    effect->stopped = true;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
        effect->emitters[i].timeline.over = true;
}

void tp_effect_start(tp_effect *effect, const tp_step *step)
{
    tp_motion motion = effect->motion;
    effect->motion = (tp_motion){0}; // a prewarm happens where the effect stands
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        tp_emitter *emitter = &effect->emitters[i];
        tp_emitter_prepare(emitter, step, true);
        if (emitter->count == 0 && !effect->definition->sequence)
            tp_emitter_prewarm(emitter, step);
    }
    if (effect->definition->sequence)
        tp_sequence_start(effect, step, false);
    effect->motion = motion;
}

void tp_effect_prefetch(const tp_effect *effect)
{
    if (!effect)
        return;
    tp_prefetch(effect, offsetof(tp_effect, motion));
    tp_prefetch(effect->emitters, offsetof(tp_emitter, failed) + TP_CACHE_LINE);
}

void tp_effect_prefetch_particles(const tp_effect *effect)
{
    if (!effect || effect->definition->info.emitter_count == 0 || effect->emitters->count == 0)
        return;
    const tp_emitter *emitter = effect->emitters;
    if (emitter->def->store != &tp_block_store)
        return;
    const tephra_block *block = tp_lanes(emitter, 0);
    tp_prefetch(block, offsetof(tephra_block, base_size));
    tp_prefetch(block + 1, emitter->def->block_size - sizeof *block + 1);
    tp_prefetch(emitter->uniforms, emitter->def->uniform_count * sizeof(tp_uniform));
}

void tp_effect_step(tp_effect *effect, const tp_step *step, double dt)
{
    if (effect->moved)
        tp_effect_travel(effect, dt);
    if (effect->definition->sequence)
        tp_sequence_advance(effect, step, dt);
    else
        for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
            tp_emitter_advance(&effect->emitters[i], step, dt);
}

void tp_effect_emit(tp_effect *effect, const tp_step *step, uint32_t index,
                    const tephra_emit_desc *desc)
{
    tp_emitter *emitter = &effect->emitters[index];
    const tp_emitter_def *def = emitter->def;
    double time = emitter->timeline.time;
    tp_births births = {.count = fmin(desc->count, tp_emitter_births_left(emitter)),
                        .cycle_time = def->loop ? fmod(time, def->duration) : time};
    uint32_t first = emitter->count;
    tp_time_account *outer = tp_charge_emitter(emitter->def);
    tp_emitter_prepare(emitter, step, true);
    def->store->give_birth(emitter, &(tp_slice){.step = step}, &births, desc);
    if (emitter->count > first)
        def->store->admit(emitter, step, first);
    tp_charge(def->stopwatch, outer);
    tp_effect_fire_triggers(effect, &(tp_slice){.step = step});
    if (tp_effect_count(effect) > 0)
        effect->finished = false;
}

bool tp_effect_would_be_done(const tp_effect *effect, bool orphaned)
{
    const tp_definition *definition = effect->definition;
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
    {
        const tp_emitter *emitter = &effect->emitters[i];
        // An emitter that only waits for `emit` holds the effect open only if they all do.
        bool waits =
            (!emitter->def->passive || definition->passive) && tp_emitter_births_left(emitter) > 0;
        if (emitter->count > 0 || (waits && !emitter->timeline.over && !orphaned))
            return false;
    }
    return !definition->sequence || effect->stopped || orphaned ||
           tp_sequence_time_left(effect) == 0;
}

bool tp_effect_is_done(const tp_effect *effect)
{
    return tp_effect_would_be_done(effect, effect->orphaned);
}

uint32_t tp_effect_count(const tp_effect *effect)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
        count += effect->emitters[i].count;
    return count;
}
