// An effect that is far out of view takes no steps, and owes the time.
#ifndef TEPHRA_PARTICLES_SLEEP_H
#define TEPHRA_PARTICLES_SLEEP_H

#include "particles/effect.h"

typedef struct tp_watcher
{
    tephra_position position, forward; // a unit vector, or zero if it looks nowhere
    double distance;                   // for effects that give none
    bool heeds_draws;
} tp_watcher;

/// For one that is asleep.
bool tp_effect_is_in_view(const tp_effect *effect, const tp_watcher *watcher);

/// Whether it sleeps through this step, falling asleep if need be. If not, and it has been asleep,
/// it must be woken.
bool tp_effect_sleeps(tp_effect *effect, const tp_watcher *watcher, const tp_step *step, double dt);

/// Catches up, where it now stands.
void tp_effect_wake(tp_effect *effect, const tp_step *step);

#endif
