// What the kernels share. A `float *` with a `count` is one column; a vector's columns lie
// TEPHRA_LANES apart. A wide loop may read past `count`, but never writes there in a block.
#ifndef TEPHRA_PARTICLES_KERNELS_LANES_H
#define TEPHRA_PARTICLES_KERNELS_LANES_H

#include "base/cpu.h"
#include "particles/kernels/kernels.h"
#include "particles/kernels/wide.h"

#include <stdalign.h>

#ifdef TP_KERNELS_AVX2
#define KERNEL(name) tp_##name##_avx2
#else
#define KERNEL(name) tp_##name##_portable
#endif

tp_advance_kernel KERNEL(advance);
tp_advance_lanes_kernel KERNEL(advance_lanes);
tp_begin_births_kernel KERNEL(begin_births);
tp_spawn_kernel KERNEL(spawn);
tp_redraw_kernel KERNEL(redraw);
tp_looks_kernel KERNEL(looks);
tp_sprites_kernel KERNEL(sprites);
tp_quads_kernel KERNEL(quads);

/// Positions, sizes and angles beyond this count as not finite, so their squares still are.
#define TP_HUGE 1e18F

typedef struct scratch
{
    alignas(TP_CACHE_LINE) float columns[4][TEPHRA_LANES];
} scratch;

/// For magnitudes below 2^22. Unlike rintf() it vectorises on any processor.
static TP_ALWAYS_INLINE float nearest_whole(float value)
{
    return (value + 0x1.8p23F) - 0x1.8p23F;
}

static const float TURNS_PER_RADIAN = 0.159154943F;

/// sin(2 pi turns), to within 2e-7.
static inline float sine(float turns)
{
    float t = turns - nearest_whole(turns);
    float mirrored = (t < 0 ? -0.5F : 0.5F) - t;
    float x = (fabsf(t) > 0.25F ? mirrored : t) * 6.283185307F, s = x * x;
    float series = 1 / 362880.0F - s * (1 / 39916800.0F);
    series = 1 / 120.0F + s * (s * series - 1 / 5040.0F);
    return x + x * s * (s * series - 1 / 6.0F);
}

static inline float cosine(float turns)
{
    return sine(turns + 0.25F);
}

static TP_ALWAYS_INLINE void fill(float *restrict column, float value, size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
        column[lane] = value;
}

static TP_ALWAYS_INLINE void copy(float *restrict to, const float *restrict from, size_t count)
{
    for (size_t lane = 0; lane < count; lane++)
        to[lane] = from[lane];
}

static TP_ALWAYS_INLINE void sum_ramps(const tp_curve *curve, const float *time, size_t components,
                                       size_t count, bool bent, scratch *out)
{
    for (size_t lane = 0; lane < count; lane += WIDTH)
    {
        wide t = wide_load(time + lane), value[4];
        for (size_t c = 0; c < components; c++)
            value[c] = wide_splat(curve->first[c]);
        for (const tp_ramp *ramp = curve->ramps; ramp < curve->ramps + curve->ramp_count; ramp++)
        {
            wide since = wide_add(t, wide_splat(-ramp->start));
            wide along = wide_clamp(wide_mul(since, wide_splat(ramp->scale)), 0, 1);
            for (size_t c = 0; c < components; c++)
            {
                wide rise = wide_splat(ramp->rise[c]);
                if (bent)
                {
                    const tp_bend *bend = &curve->bends[ramp - curve->ramps];
                    wide more = wide_mul_add(along, wide_splat(bend->b[c]), wide_splat(bend->a[c]));
                    rise = wide_mul_add(along, more, rise);
                }
                value[c] = wide_mul_add(along, rise, value[c]);
            }
        }
        for (size_t c = 0; c < components; c++)
            wide_store(out->columns[c] + lane, value[c]);
    }
}

static TP_ALWAYS_INLINE void sample_curve(const tp_curve *curve, const float *time,
                                          size_t components, size_t count, scratch *out)
{
    if (curve->bends)
        sum_ramps(curve, time, components, count, true, out);
    else
        sum_ramps(curve, time, components, count, false, out);
}

/// The first of the columns that give an update module's setting for each particle.
static TP_ALWAYS_INLINE const float *setting(const tp_emitter *emitter, const tp_module *module,
                                             const tephra_block *lanes, size_t components,
                                             size_t count, scratch *spare)
{
    const tp_input *input = module->inputs;
    if (input->column >= 0)
        return tp_column(lanes, (uint32_t)input->column);
    if (input->value.kind == TEPHRA_VALUE_CURVE && tp_runs_over_life(module->kind))
        sample_curve(&input->value.curve, lanes->life, components, count, spare);
    else
        for (size_t c = 0; c < components; c++)
            fill(spare->columns[c], emitter->uniforms[input->uniform].low[c], count);
    return (const float *)spare;
}

#endif
