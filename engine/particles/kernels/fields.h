// What the built-in modules that have a place in space share.
#ifndef TEPHRA_PARTICLES_KERNELS_FIELDS_H
#define TEPHRA_PARTICLES_KERNELS_FIELDS_H

#include "geometry/vector.h"
#include "particles/kernels/lanes.h"

/// A loop whose lanes do not depend on each other, which saves the compiler from proving it.
#if defined(__GNUC__) && !defined(__clang__)
#define EACH_LANE(first, end) _Pragma("GCC ivdep") for (size_t lane = first; lane < (end); lane++)
#else
#define EACH_LANE(first, end) for (size_t lane = first; lane < (end); lane++)
#endif

/// One module over some particles of one block.
typedef struct field
{
    const tp_emitter *emitter;
    const tp_module *module;
    tephra_block *lanes;
    const float *dt; // 0 for a particle that is skipped
    size_t count;
} field;

void KERNEL(apply_force)(const field *self);
void KERNEL(kill_in_volume)(const field *self);

/// The first of the columns that give a setting for each particle.
const float *KERNEL(field_setting)(const field *self, uint32_t index, scratch *spare);

static inline const float *each(const field *self, uint32_t index, scratch *spare)
{
    return KERNEL(field_setting)(self, index, spare);
}

/// A setting that is the same for all particles.
static inline const float *shared(const field *self, uint32_t index)
{
    return self->emitter->uniforms[self->module->inputs[index].uniform].low;
}

static TP_ALWAYS_INLINE tephra_vec3 get(const void *columns, size_t lane)
{
    const float *x = (const float *)columns + lane;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a null column does not mean no block
    return (tephra_vec3){x[0], x[TEPHRA_LANES], x[(size_t)2 * TEPHRA_LANES]};
}

static TP_ALWAYS_INLINE void put(void *columns, size_t lane, tephra_vec3 v)
{
    float *x = (float *)columns + lane;
    x[0] = v.x;
    x[TEPHRA_LANES] = v.y;
    x[(size_t)2 * TEPHRA_LANES] = v.z;
}

/// NaN gives `low`.
static TP_ALWAYS_INLINE float clamp(float value, float low, float high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

/// An axis of no length points up.
static TP_ALWAYS_INLINE tephra_vec3 unit_axis(tephra_vec3 axis)
{
    axis.y += 1e-18F;
    return tp_scale(axis, 1 / tp_length(axis));
}

/// Writes `positions` as seen from the module's first setting, a place, in the effect's frame.
/// Returns the basis that leads from there back to the blocks.
tp_basis KERNEL(field_offsets)(const field *self, const void *positions, scratch *offsets);

#endif
