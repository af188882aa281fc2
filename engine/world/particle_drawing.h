// Turns the emitters in view into drawables.
#ifndef TEPHRA_WORLD_PARTICLE_DRAWING_H
#define TEPHRA_WORLD_PARTICLE_DRAWING_H

#include "particles/kernels/kernels.h"
#include "world/figure_drawing.h"

tp_placement tp_emitter_placement(const tp_emitter *emitter, const tp_eye *eye);

/// The most drawables that the effect can add, apart from those of its figures.
uint32_t tp_effect_drawables(const tp_effect *effect);

void tp_effect_add_drawables(tp_effect *effect, tp_figure_drawing *figures, tp_batches *batches,
                             const tp_eye *eye);

#endif
