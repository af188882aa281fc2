// The parts of a world beside its particles. world.c lists them in the order of a step.
#ifndef TEPHRA_WORLD_SYSTEMS_H
#define TEPHRA_WORLD_SYSTEMS_H

#include "world/internal.h"

/// Any member may be null.
typedef struct tp_system
{
    tephra_result (*start)(tephra_world *world, const tephra_world_desc *desc);
    /// In the reverse order: lets go of every script's definition, before the scripts go.
    void (*clear)(tephra_world *world);
    /// In the reverse order, after the scripts have gone. Both run even if `start` did not.
    void (*stop)(tephra_world *world);
    tephra_result (*step)(tephra_world *world, double dt); // before the particles
    void (*end_motion)(tephra_world *world); // after the particles, and before their hooks
    void (*after_step)(tephra_world *world); // after their hooks
    /// For tephra_world_wait_for_assets(), which goes round until all return false: blocks for what
    /// is wanted or takes it up, and says whether there was any.
    bool (*wait)(tephra_world *world);
    void (*shift_origin)(tephra_world *world, tephra_position origin);
    bool (*widen_bounds)(const tephra_world *world, tephra_bounds *bounds);
    uint64_t (*hash)(const tephra_world *world, uint64_t hash);
    void (*add_stats)(const tephra_world *world, tephra_stats *stats);
} tp_system;

extern const tp_system tp_mesh_system, tp_collider_system, tp_scene_system, tp_destruction_system;

/// Ends with null.
extern const tp_system *const tp_systems[];

#endif
