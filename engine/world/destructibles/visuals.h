// What drawing reads of the destructibles.
#ifndef TEPHRA_WORLD_DESTRUCTIBLES_VISUALS_H
#define TEPHRA_WORLD_DESTRUCTIBLES_VISUALS_H

#include "assets/meshes.h"

/// A vertex v of a part is at anchor + position + rotation * (v * scale). A scale of 0 hides it.
typedef tephra_part_pose tp_part_pose;

typedef struct tp_sight
{
    const tp_mesh_view *mesh;
    bool whole;        // one pose serves all the parts
    bool fading;       // some opacity is below 1
    uint64_t serial;   // no other object has had it
    uint64_t revision; // changes whenever the mesh, the anchor or a pose may have
    tephra_position anchor;
    tephra_bounds bounds;
    float cull_distance;
} tp_sight;

/// Objects keep their slots.
uint32_t tp_world_sight_slots(const tephra_world *world);
/// False if there is nothing to see in that slot.
bool tp_world_sight(const tephra_world *world, uint32_t slot, tp_sight *sight);
/// Writes a pose for each of the mesh's parts, or one if it is whole.
void tp_world_sight_poses(const tephra_world *world, uint32_t slot, tp_part_pose *poses);

#endif
