// What a ribbon keeps of each birth: which strand it is in, how far along, and where its edges
// were.
#ifndef TEPHRA_PARTICLES_RIBBON_H
#define TEPHRA_PARTICLES_RIBBON_H

#include "particles/figure.h"

/// A particle, or the emitter itself, as a place on a ribbon. All is in the terms of the blocks.
typedef struct tp_knot
{
    uint32_t strand; // a ribbon joins only knots of one strand
    double odometer;
    tephra_vec3 position;
    tephra_vec3 edges[2]; // this and the rotation are only for a ribbon that has edges
    tephra_quat rotation;
} tp_knot;

tp_knot tp_ribbon_knot(const tp_emitter *emitter, uint32_t index);
/// Where the particle at index `newest` would be born now. Returns false if the ribbon does not
/// reach there.
bool tp_ribbon_head(const tp_emitter *emitter, uint32_t newest, tp_knot *knot);

// Its parts of the functions of figure.h. `old` is null unless it was a ribbon too.
uint32_t tp_ribbon_columns(const tp_figure *figure);
void tp_ribbon_advance(tp_emitter *emitter, const tp_slice *slice);
void tp_ribbon_begin(const tp_emitter *emitter, tephra_block *lanes, uint32_t count,
                     const float *ages);
void tp_ribbon_adopt(const tp_emitter *emitter, tephra_block *block, const tp_emitter *old,
                     const tephra_block *from, uint32_t count);
/// Returns the margin that the box needs, if no particle's size times `width` is above `widest`.
/// The emitter must have a particle.
float tp_ribbon_widen(const tp_emitter *emitter, float widest, tp_box *box);

#endif
