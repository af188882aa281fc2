// How an effect and its emitters are drawn.
#ifndef TEPHRA_PARTICLES_LOOK_H
#define TEPHRA_PARTICLES_LOOK_H

#include "particles/compiler.h"

/// Comes after the effect's parameters, and before its emitters.
bool tp_compile_effect_look(const tp_compiler *compiler, const tephra_effect_desc *desc);

/// Comes after the emitter's modules and spawning, and before a ring's store.
bool tp_compile_look(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                     tp_emitter_def *emitter);
/// The emitter may be compiled only in part, or be all zeros.
void tp_release_look(const tp_definition *definition, const tp_emitter_def *emitter);

#endif
