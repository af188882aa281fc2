// The until_stopped module: particles that wait at the start of their lives for the effect's end.
#ifndef TEPHRA_PARTICLES_ENDING_H
#define TEPHRA_PARTICLES_ENDING_H

#include "particles/effect.h"

/// Seconds until the effect lets such particles go, unless it is stopped sooner.
double tp_time_to_ending(const tp_effect *effect);

/// Gives each particle that has no lifetime the module's. The emitter has that module.
void tp_begin_ending(tp_emitter *emitter);

#endif
