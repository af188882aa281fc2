// An effect whose definition has gone runs out. If that may be only because half of a file has been
// saved, its slot is held for a while, and it plays on under the same handle if the rest arrives.
#ifndef TEPHRA_WORLD_EFFECTS_ORPHANS_H
#define TEPHRA_WORLD_EFFECTS_ORPHANS_H

#include <tephra/world.h>

void tp_world_hold_orphans(tephra_world *world);

/// Frees those that have finished meanwhile. Not during a trial.
void tp_world_release_orphans(tephra_world *world);

#endif
