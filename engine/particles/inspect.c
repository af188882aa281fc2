#include "particles/inspect.h"

#include "base/cpu.h"

#include <string.h>

static const float HALF_DIAGONAL = 0.70711F; // of a square of side 1

static tephra_vec3 vector_at(const void *columns, float scale)
{
    const float *x = columns, *y = x + TEPHRA_LANES, *z = y + TEPHRA_LANES;
    return (tephra_vec3){*x * scale, *y * scale, *z * scale};
}

static tephra_color color_at(const void *columns)
{
    tephra_vec3 rgb = vector_at(columns, 1);
    return (tephra_color){rgb.x, rgb.y, rgb.z, ((const float *)columns)[(size_t)3 * TEPHRA_LANES]};
}

static tephra_vec3 velocity_at(const tp_emitter *emitter, const tp_basis *basis,
                               const void *columns)
{
    tephra_vec3 velocity = vector_at(columns, 1);
    return tp_is_local(emitter) ? tp_basis_apply(basis, velocity) : velocity;
}

tephra_particle tp_emitter_particle(const tp_emitter *emitter, const tp_kernels *kernels,
                                    uint32_t index)
{
    const tephra_block *lanes = tp_lanes(emitter, index);
    tp_storage storage = emitter->def->storage;
    tp_transform transform = tp_emitter_transform(emitter);
    tp_looks looks;
    kernels->looks(emitter, lanes, 1, &looks);
    return (tephra_particle){
        .position = tp_transform_apply(&transform, vector_at(lanes->position, 1)),
        .old_position = tp_transform_apply(&transform, vector_at(lanes->old_position, 1)),
        .velocity = velocity_at(emitter, &transform.basis,
                                storage == TP_STORE_BASE ? lanes->base_velocity : lanes->velocity),
        .base_velocity = velocity_at(emitter, &transform.basis, lanes->base_velocity),
        .size = vector_at(looks.size, emitter->effect->scale),
        .base_size = vector_at(lanes->base_size, emitter->effect->scale),
        .color = color_at(looks.color),
        .base_color = color_at(lanes->base_color),
        .rotation = *lanes->rotation,
        .rotation_rate =
            storage == TP_STORE_ALL ? *lanes->rotation_rate : *lanes->base_rotation_rate,
        .base_rotation_rate = *lanes->base_rotation_rate,
        .life = *lanes->life,
        .lifetime = *lanes->lifetime,
        .id = *lanes->id,
        .frozen = *lanes->frozen != 0,
        .columns = lanes,
    };
}

// The most that a size_over_life module multiplies any live particle's width or height by.
static float peak_factor(const tp_emitter *emitter, const tp_input *input)
{
    const tp_value *value = &input->value;
    const float *uniform = emitter->uniforms[input->uniform].low;
    if (value->kind == TEPHRA_VALUE_SINGLE)
        return fmaxf(fabsf(uniform[0]), fabsf(uniform[1]));
    if (!tp_value_uses_params(value))
    {
        double least, greatest;
        tp_value_limits(value, NULL, 2, &least, &greatest);
        return (float)TP_MAX(-least, greatest);
    }
    // The ends of the range may have moved since these particles drew from it.
    float peak = 0;
    for (uint32_t index = 0; index < emitter->count; index++)
    {
        const float *drawn = tp_column(tp_lanes(emitter, index), (uint32_t)input->column);
        float side = TP_MAX(fabsf(drawn[0]), fabsf(drawn[TEPHRA_LANES]));
        peak = TP_MAX(side, peak);
    }
    return peak;
}

float tp_emitter_margin(const tp_emitter *emitter)
{
    float size = emitter->largest * emitter->effect->scale;
    for (uint64_t left = emitter->def->looks & emitter->enabled; left; left &= left - 1)
    {
        const tp_module *module = &emitter->def->modules[tp_lowest_bit(left)];
        if (module->kind == TP_SIZE_OVER_LIFE)
            size *= peak_factor(emitter, module->inputs);
    }
    return TP_MIN(size, 1e18F) * HALF_DIAGONAL;
}

bool tp_effect_widen_bounds(const tp_effect *effect, tephra_bounds *bounds)
{
    bool any = false;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        const tp_emitter *emitter = &effect->emitters[i];
        if (emitter->count == 0)
            continue;
        tp_transform transform = tp_emitter_transform(emitter);
        tp_box box = tp_box_transform(&emitter->extent, &transform.basis, (tephra_vec3){0});
        double m = tp_emitter_margin(emitter);
        tephra_position low = {box.min[0] - m, box.min[1] - m, box.min[2] - m};
        tephra_position high = {box.max[0] + m, box.max[1] + m, box.max[2] + m};
        tp_bounds_merge(bounds, &(tephra_bounds){tp_position_plus(transform.origin, low, 1),
                                                 tp_position_plus(transform.origin, high, 1)});
        any = true;
    }
    return any;
}

static uint64_t hash_words(uint64_t hash, const void *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
    {
        uint32_t word;
        memcpy(&word, (const char *)words + i * sizeof word, sizeof word);
        hash = (hash << 23 | hash >> 41) * 0x9e3779b97f4a7c15U + word;
    }
    return hash;
}

static uint64_t hash_columns(uint64_t hash, const float *first, uint32_t columns, uint32_t count)
{
    for (size_t c = 0; c < columns; c++)
        hash = hash_words(hash, first + c * TEPHRA_LANES, count);
    return hash;
}

uint64_t tp_emitter_hash(const tp_emitter *emitter, const tp_kernels *kernels, uint64_t hash)
{
    if (emitter->count == 0)
        return hash;
    const tp_emitter_def *def = emitter->def;
    tp_transform transform = tp_emitter_transform(emitter);
    hash = hash_words(hash, &transform.basis, sizeof transform.basis / sizeof(uint32_t));
    hash = hash_words(hash, &transform.origin, sizeof transform.origin / sizeof(uint32_t));
    hash = hash_words(hash, &emitter->effect->scale, 1);
    for (uint32_t first = 0; first < emitter->count; first += TEPHRA_LANES)
    {
        const tephra_block *block = tp_lanes(emitter, first);
        uint32_t count = TP_MIN(emitter->count - first, (uint32_t)TEPHRA_LANES);
        tp_looks looks;
        kernels->looks(emitter, block, count, &looks);
        hash = hash_columns(hash, tp_column(block, 0), tp_stored_columns(def->storage), count);
        hash = hash_columns(hash, looks.size, 3, count);
        hash = hash_columns(hash, looks.color, 4, count);
        hash = hash_columns(hash, tp_column(block, TEPHRA_BASE_COLUMNS),
                            def->info.column_count - TEPHRA_BASE_COLUMNS, count);
    }
    return tp_mix64(hash + emitter->count);
}
