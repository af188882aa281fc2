// Turns the emitters in view into drawables.
#ifndef TEPHRA_WORLD_DRAWING_PARTICLES_H
#define TEPHRA_WORLD_DRAWING_PARTICLES_H

#include "particles/kernels/kernels.h"
#include "world/drawing/figures.h"

tp_placement tp_emitter_placement(const tp_emitter *emitter, const tp_eye *eye);

/// The most drawables that the effect can add, apart from those of its figures.
uint32_t tp_effect_drawables(const tp_effect *effect);

void tp_effect_add_drawables(tp_effect *effect, tp_figure_drawing *figures, tp_batches *batches,
                             const tp_eye *eye);

#endif
