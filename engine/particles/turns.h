// Rotations, and the arcs that points follow under them.
#ifndef TEPHRA_PARTICLES_TURNS_H
#define TEPHRA_PARTICLES_TURNS_H

#include "base/space.h"
#include "geometry/vector.h"

/// A rotation that knows which way round it went.
typedef struct tp_swing
{
    tephra_vec3 axis; // of length 1
    float angle;      // 0 to a whole turn
} tp_swing;

/// The swing that takes `from` to `to`: the long way round if their signs are opposed.
tp_swing tp_swing_between(tephra_quat from, tephra_quat to);

static inline tephra_quat tp_quat_about(tephra_vec3 axis, float angle)
{
    tephra_vec3 v = tp_scale(axis, sinf(angle / 2));
    return (tephra_quat){v.x, v.y, v.z, cosf(angle / 2)};
}

/// `rotation` with length 1, or no rotation if it cannot have that.
static inline tephra_quat tp_quat_or_none(tephra_quat rotation)
{
    return tp_quat_normalize(&rotation) ? rotation : TP_NO_ROTATION;
}

/// The least rotation that takes one direction to another, or none if either has no length.
tephra_quat tp_quat_onto(tephra_vec3 from, tephra_vec3 to);

/// Some direction at a right angle to `direction`, which has length 1.
static inline tephra_vec3 tp_across(tephra_vec3 direction)
{
    tephra_vec3 other = fabsf(direction.y) < 0.9F ? TP_UP : (tephra_vec3){1, 0, 0};
    return tp_direction(tp_cross(direction, other), (tephra_vec3){0, 0, 1});
}

/// Where a point of a rigid body is at `t` (0 to 1) of a steady swing that takes it from `from` to
/// `to`. That is a helix, so the pivot need not be known.
tephra_vec3 tp_swing_point(tp_swing swing, tephra_vec3 from, tephra_vec3 to, float t);

#endif
