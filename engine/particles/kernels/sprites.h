// What the kernels that draw particles share.
#ifndef TEPHRA_PARTICLES_KERNELS_SPRITES_H
#define TEPHRA_PARTICLES_KERNELS_SPRITES_H

#include "particles/kernels/lanes.h"

static TP_ALWAYS_INLINE void prefetch_looks(const tp_emitter *emitter, const tephra_block *block)
{
    bool stored = emitter->def->storage == TP_STORE_ALL;
    tp_prefetch(block->life, sizeof block->life);
    tp_prefetch(block->position, sizeof block->position);
    tp_prefetch(block->rotation, sizeof block->rotation);
    tp_prefetch(stored ? block->size : block->base_size, 2 * sizeof block->size[0]);
    tp_prefetch(stored ? block->color : block->base_color, sizeof block->color);
}

#endif
