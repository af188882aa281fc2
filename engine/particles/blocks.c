// Reading payload blocks from outside a step, and the table that makes them a store.
#include "particles/blocks.h"

#include "base/cpu.h"
#include "particles/kernels/kernels.h"
#include "particles/look.h"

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

static bool read_particle(const tp_emitter *emitter, const tp_kernels *kernels, uint32_t index,
                          tephra_particle *particle)
{
    if (index >= emitter->count)
        return false;
    const tephra_block *lanes = tp_lanes(emitter, index);
    tp_storage storage = emitter->def->storage;
    tp_transform transform = tp_emitter_transform(emitter);
    tp_looks looks;
    kernels->looks(emitter, lanes, 1, &looks);
    *particle = (tephra_particle){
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
    return true;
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

// Each lane keeps its own greatest, so that the loop over a full block vectorises.
static TP_ALWAYS_INLINE void raise_squares(float *restrict squares, const float *restrict x,
                                           size_t count)
{
    const float *y = x + TEPHRA_LANES, *z = y + TEPHRA_LANES;
    for (size_t lane = 0; lane < count; lane++)
    {
        float square = x[lane] * x[lane] + y[lane] * y[lane] + z[lane] * z[lane];
        squares[lane] = square > squares[lane] ? square : squares[lane];
    }
}

static float top_speed(const tp_emitter *emitter)
{
    float squares[TEPHRA_LANES] = {0}, most = 0;
    for (uint32_t first = 0; first < emitter->count; first += TEPHRA_LANES)
    {
        const tephra_block *block = tp_lanes(emitter, first);
        const float *x = emitter->def->storage == TP_STORE_BASE
                             ? (const float *)block->base_velocity
                             : (const float *)block->velocity;
        if (emitter->count - first >= TEPHRA_LANES)
            raise_squares(squares, x, TEPHRA_LANES);
        else
            raise_squares(squares, x, emitter->count - first);
    }
    for (size_t lane = 0; lane < TEPHRA_LANES; lane++)
        most = TP_MAX(squares[lane], most);
    return sqrtf(most) * (tp_is_local(emitter) ? emitter->effect->scale : 1);
}

static float margin(const tp_emitter *emitter)
{
    float size = emitter->largest * emitter->effect->scale;
    for (uint64_t left = emitter->def->looks & emitter->enabled; left; left &= left - 1)
    {
        const tp_module *module = &emitter->def->modules[tp_lowest_bit(left)];
        if (module->kind == TP_SIZE_OVER_LIFE)
            size *= peak_factor(emitter, module->inputs);
    }
    return tp_look_reach(emitter, size, top_speed);
}

static uint64_t hash_columns(uint64_t hash, const float *first, uint32_t columns, uint32_t count)
{
    for (size_t c = 0; c < columns; c++)
        hash = tp_hash_words(hash, first + c * TEPHRA_LANES, count);
    return hash;
}

static uint64_t hash_particles(const tp_emitter *emitter, const tp_kernels *kernels, uint64_t hash)
{
    const tp_emitter_def *def = emitter->def;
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
    return hash;
}

// A custom module may set any lifetime, so this also goes by those that have been seen.
static double longest_life(const tp_emitter *emitter)
{
    const tp_emitter_def *def = emitter->def;
    double least = 0, greatest = 0;
    for (uint64_t left = emitter->enabled; left; left &= left - 1)
    {
        const tp_module *module = &def->modules[tp_lowest_bit(left)];
        if (module->kind == TP_UNTIL_STOPPED)
            greatest = HUGE_VAL;
        if (module->kind != TP_LIFETIME)
            continue;
        tp_value_limits(&module->inputs[0].value, emitter->effect->params, 1, &least, &greatest);
        if (least == 0 && module->inputs[0].value.kind == TEPHRA_VALUE_CURVE)
            greatest = HUGE_VAL;
    }
    greatest = fmax(greatest, emitter->longest_life);
    return greatest > 0 ? greatest : HUGE_VAL;
}

static uint32_t live(const tp_emitter *emitter)
{
    return emitter->count;
}

const tp_store tp_block_store = {
    .update = tp_blocks_update,
    .give_birth = tp_blocks_give_birth,
    .admit = tp_blocks_admit,
    .adopt = tp_blocks_adopt,
    .longest_life = longest_life,
    .margin = margin,
    .live = live,
    .read = read_particle,
    .hash = hash_particles,
};
