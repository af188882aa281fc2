// The way that each particle has come. It is sampled at whole multiples of an interval on the
// figure's clock, so the samples are the same at any frame rate, and share a column in all lanes.
#ifndef TEPHRA_PARTICLES_TRAIL_H
#define TEPHRA_PARTICLES_TRAIL_H

#include "particles/figure.h"

/// In the terms of the blocks. The first point is the particle, and the last is the tail.
typedef struct tp_path
{
    uint32_t count;
    tephra_vec3 points[TEPHRA_MAX_TRAIL_SEGMENTS + 2];
    float ago[TEPHRA_MAX_TRAIL_SEGMENTS + 2]; // seconds
} tp_path;

/// The way of the particle in the first of `lanes`, as far back as its trail goes.
void tp_trail_path(const tp_emitter *emitter, const tephra_block *lanes, tp_path *path);

// Its parts of the functions of figure.h. `old` is null unless it had trails too.
uint32_t tp_trail_columns(const tp_figure *figure);
void tp_trail_advance(tp_emitter *emitter, double clock_before, double dt);
void tp_trail_begin(const tp_emitter *emitter, tephra_block *lanes, uint32_t count,
                    const float *ages);
void tp_trail_reanchor(tp_emitter *emitter, const float offset[3]);
void tp_trail_adopt(const tp_emitter *emitter, tephra_block *block, const tp_emitter *old,
                    const tephra_block *from, uint32_t count);
void tp_trail_widen(const tp_emitter *emitter, tp_box *box);

#endif
