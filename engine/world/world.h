// The world's parts. Only this folder sees them.
#ifndef TEPHRA_WORLD_WORLD_H
#define TEPHRA_WORLD_WORLD_H

#include "particles/effect.h"
#include "world/drawing/drawing.h"
#include "world/effects/governor.h"
#include "world/systems.h"

#include <tephra/profile.h>

enum
{
    TP_REGISTRY_BUCKETS = 256,
    TP_PACK_NAME_SIZE = 256,
};

typedef struct tp_registry
{
    tp_definition *first, *last;
    tp_definition *buckets[TP_REGISTRY_BUCKETS];
    char default_pack[TP_PACK_NAME_SIZE];
} tp_registry;

struct tephra_world
{
    tp_jobs jobs;
    tp_pool pool;
    tp_textures textures;
    tp_registry registry;
    tp_handles effects;
    tephra_effect *ending; // those that a step found done; it has room for all
    size_t ending_capacity;
    tp_events raised; // by modules, until the step's hooks have seen them
    tp_events unread; // by the host
    tp_drawing drawing;
    tp_governor governor;
    tp_extension extension;
    struct tp_meshes *meshes;
    struct tp_colliders *colliders;
    tp_handles scenery; // the host's colliders
    struct tp_destruction *destruction;
    struct tp_scenes *scenes;
    const struct tp_kernels *kernels;

    uint64_t seed, plays;
    tp_script_limits script_limits;
    tp_turn turn;
    double time;
    uint64_t load;  // particles and a charge for each effect, as of the latest step
    tp_tally tally; // of effects that have gone
    tephra_camera camera;
    bool has_camera;
    bool watches, deterministic;
    tephra_role role;
    tephra_detail detail;
    bool simulating; // a module's callback may be running
    bool stepping;
    bool on_trial;   // the next step decides whether a migration stands
    uint32_t starts; // on_start hooks that are running

    // What the functions that return a pointer point to.
    tephra_stats stats;
    tephra_event event;
    tephra_particle particle;
    tephra_cost cost;

    tp_context context;
};

/// Null if slot `index` is free. Slots keep their order, so effects at one depth never swap.
static inline tp_effect *tp_world_effect_at(const tephra_world *world, uint32_t index)
{
    return world->effects.slots[index].object;
}

/// Null for a stale handle.
static inline tp_effect *tp_world_effect(const tephra_world *world, tephra_effect handle)
{
    return tp_handles_get(&world->effects, handle.index, handle.generation);
}

/// By its full name.
tp_definition *tp_world_installed(tephra_world *world, const char *name);
/// By a name as the host gives it. A failure records the nearest name.
tp_definition *tp_world_resolve(tephra_world *world, const char *name);

/// tephra_world_play(), with a count to keep up or null.
tephra_effect tp_world_play(tephra_world *world, const char *name, const tephra_play_desc *given,
                            uint32_t *alive);

void tp_world_free_effect(tephra_world *world, tp_effect *effect);

/// Frees an effect that has no handle, and its former self.
void tp_world_discard(tephra_world *world, tp_effect *effect);

/// Steps the effects whose definitions are on trial, and marks them as `stepped`. If one fails, it
/// puts all back as they were before the migration instead.
void tp_world_hold_trial(tephra_world *world, double dt);

/// Particle code runs between these two, which also set the floating-point mode.
typedef struct tp_simulation
{
    tp_step step;
    uint32_t float_mode;
} tp_simulation;

tp_simulation tp_world_begin_simulation(tephra_world *world);
void tp_world_end_simulation(tephra_world *world, const tp_simulation *simulation);

#endif
