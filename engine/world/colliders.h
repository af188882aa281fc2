// One of the host's colliders.
#ifndef TEPHRA_WORLD_COLLIDERS_H
#define TEPHRA_WORLD_COLLIDERS_H

#include "geometry/box_hull.h"
#include "geometry/colliders.h"

#include <tephra/collider.h>

/// It is the `owner` of its collider.
typedef struct tp_scenery
{
    tp_collider collider;
    tephra_collider handle;
    uint64_t user;
    tp_pose frame;    // as the host has it
    tephra_quat tilt; // of a plane, from facing up in that frame
    double offset;    // of a plane
    tp_box_hull box;
    tp_triangles triangles;
    tp_arena arena;
} tp_scenery;

#endif
