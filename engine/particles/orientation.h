// The module "orientation", whose payload turns a mesh particle. It is written as a host would
// write a module, so scripts, reloads and long steps treat it as they do any other payload.
#ifndef TEPHRA_PARTICLES_ORIENTATION_H
#define TEPHRA_PARTICLES_ORIENTATION_H

#include "particles/compiler.h"

extern const tephra_builtin tp_orientation_builtin;

/// Gives a module its callbacks and its payload.
bool tp_compile_orientation(const tp_compiler *compiler, tp_module *module);

/// The first column of the rotation of an emitter's last such module, or -1.
int32_t tp_orientation_column(const tp_emitter_def *emitter);

#endif
