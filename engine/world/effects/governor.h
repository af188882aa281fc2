// What a world spends on particles: how fast they spawn, how many there may be, and which sleep.
#ifndef TEPHRA_WORLD_EFFECTS_GOVERNOR_H
#define TEPHRA_WORLD_EFFECTS_GOVERNOR_H

#include "particles/sleep.h"
#include "world/systems.h"

typedef struct tp_governor
{
    tp_causes causes;

    double spawn_scale;

    double budget;
    uint64_t places;  // no fewer than are in use, while there is a budget
    uint64_t removed; // to keep to it
    uint32_t rounds;  // of removing

    double sleep_distance;
    bool any_asleep; // or there may be

    bool any_attached;         // likewise
    uint32_t fragment_effects; // that untrusted packs' destructibles have started, and that exist
} tp_governor;

extern const tp_system tp_governor_system, tp_attachment_system;

/// Comes before each step and each prewarm.
void tp_world_ask_spawn_scale(tephra_world *world);

/// Comes after anything that makes particles, with the one effect that did, or null for any.
void tp_world_keep_budget(tephra_world *world, tp_effect *effect);

tp_watcher tp_world_watcher(const tephra_world *world);
/// Has a sleeping effect catch up, inside a simulation.
void tp_world_catch_up(tephra_world *world, tp_effect *effect, const tp_step *step);
/// The same from outside one. It does nothing to an effect that is awake.
void tp_world_wake(tephra_world *world, tp_effect *effect);
/// After the camera has moved.
void tp_world_wake_seen(tephra_world *world);

#endif
