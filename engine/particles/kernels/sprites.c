// The current size and colour of particles, and the sprites that are made from them.
#include "particles/kernels/sprites.h"

#include <string.h>

// `product` may be `value`.
static TP_ALWAYS_INLINE const float *multiply(float *product, const float *value,
                                              const float *factor, size_t components, size_t count)
{
    for (size_t c = 0; c < components; c++)
        for (size_t lane = 0; lane < count; lane += WIDTH)
        {
            size_t at = c * TEPHRA_LANES + lane;
            wide_store(product + at, wide_mul(wide_load(value + at), wide_load(factor + at)));
        }
    return product;
}

static TP_ALWAYS_INLINE void find_looks(const tp_emitter *emitter, const tephra_block *lanes,
                                        size_t count, size_t sizes, tp_looks *looks)
{
    bool stored = emitter->def->storage == TP_STORE_ALL;
    looks->size = (const float *)(stored ? lanes->size : lanes->base_size);
    looks->color = (const float *)(stored ? lanes->color : lanes->base_color);
    for (uint64_t left = emitter->def->looks & emitter->enabled; left; left &= left - 1)
    {
        const tp_module *module = &emitter->def->modules[tp_lowest_bit(left)];
        scratch spare;
        tp_charge_module(emitter->def, tp_lowest_bit(left));
        if (module->kind == TP_SIZE_OVER_LIFE)
            looks->size =
                multiply((float *)looks->size_scratch, looks->size,
                         setting(emitter, module, lanes, sizes, count, &spare), sizes, count);
        else
            looks->color = multiply((float *)looks->color_scratch, looks->color,
                                    setting(emitter, module, lanes, 4, count, &spare), 4, count);
    }
    tp_charge_rest(emitter->def);
}

void KERNEL(looks)(const tp_emitter *emitter, const tephra_block *lanes, uint32_t count,
                   tp_looks *looks)
{
    find_looks(emitter, lanes, count, 3, looks);
}

static TP_ALWAYS_INLINE wide finite_or_zero(wide value)
{
    return wide_or_zero(wide_less(wide_abs(value), wide_splat(TP_HUGE)), value);
}

static TP_ALWAYS_INLINE void pack(const tephra_block *lanes, const tp_looks *looks, size_t lane,
                                  const tp_placement *placement, float scale,
                                  tephra_sprite *sprites)
{
    tephra_vec3 offset = placement->offset;
    wide position[3] = {wide_splat(offset.x), wide_splat(offset.y), wide_splat(offset.z)};
    for (size_t from = 0; from < 3; from++)
        for (size_t to = 0; to < 3; to++)
            position[to] = wide_mul_add(wide_load(lanes->position[from] + lane),
                                        wide_splat(placement->basis.axes[from][to]), position[to]);
    wide size[2], color[4];
    for (size_t c = 0; c < 2; c++)
        size[c] = finite_or_zero(
            wide_mul(wide_load(looks->size + c * TEPHRA_LANES + lane), wide_splat(scale)));
    for (size_t c = 0; c < 4; c++)
        color[c] = wide_clamp(wide_load(looks->color + c * TEPHRA_LANES + lane), 0,
                              c == 3 ? 1 : TP_LARGEST_HALF);
    wide_store_sprites(sprites, position, finite_or_zero(wide_load(lanes->rotation + lane)), size,
                       color);
}

static TP_ALWAYS_INLINE void write_sprites(const tp_emitter *emitter, const tephra_block *lanes,
                                           size_t count, const tp_placement *placement,
                                           tephra_sprite *sprites)
{
    alignas(TP_CACHE_LINE) tp_looks looks;
    find_looks(emitter, lanes, count, 2, &looks);
    float scale = emitter->effect->scale;
    size_t lane = 0;
    for (; lane + WIDTH <= count; lane += WIDTH)
        pack(lanes, &looks, lane, placement, scale, sprites + lane);
    if (lane < count)
    {
        tephra_sprite last[WIDTH];
        pack(lanes, &looks, lane, placement, scale, last);
        memcpy(sprites + lane, last, (count - lane) * sizeof *last);
    }
}

void KERNEL(sprites)(const tp_emitter *emitter, uint32_t first, uint32_t count,
                     const tp_placement *placement, tephra_sprite *sprites)
{
    const tp_placement here = *placement;
    while (count > 0)
    {
        uint32_t run = TP_MIN(count, TEPHRA_LANES - first % TEPHRA_LANES);
        if (run < count)
            prefetch_looks(emitter, tp_lanes(emitter, first + run));
        if (run == TEPHRA_LANES)
            write_sprites(emitter, tp_lanes(emitter, first), TEPHRA_LANES, &here, sprites);
        else
            write_sprites(emitter, tp_lanes(emitter, first), run, &here, sprites);
        first += run;
        count -= run;
        sprites += run;
    }
}
