// The shapes that things collide with, each in its own frame, and questions about one.
#ifndef TEPHRA_GEOMETRY_SHAPES_H
#define TEPHRA_GEOMETRY_SHAPES_H

#include "geometry/hull.h"
#include "geometry/triangles.h"

typedef enum tp_shape_kind
{
    TP_SHAPE_PLANE,     // solid below y = 0
    TP_SHAPE_CAPSULE,   // along Y; a sphere has no length
    TP_SHAPE_HULL,      // a box is one
    TP_SHAPE_TRIANGLES, // solid from both sides
} tp_shape_kind;

/// It does not own what it points to.
typedef struct tp_shape
{
    tp_shape_kind kind;
    float radius, half_length; // between the centres of the caps
    const tp_hull *hull;
    const tp_triangles *triangles;
} tp_shape;

/// Not for a plane.
tp_box tp_shape_box(const tp_shape *shape);

typedef struct tp_touch
{
    tephra_vec3 point;  // on the surface
    tephra_vec3 normal; // outwards
    float distance;     // negative inside; of a cast, the fraction of the way
} tp_touch;

/// The nearest point of the surface, if it is within `reach` or `point` is inside.
bool tp_shape_nearest(const tp_shape *shape, tephra_vec3 point, float reach, tp_touch *touch);

/// Where a sphere, or a point if `radius` is 0, first meets the surface from outside on its way
/// from `from`. A sphere that already touches meets it at once if it is heading further in. A point
/// that starts inside meets nothing.
bool tp_shape_cast(const tp_shape *shape, tephra_vec3 from, tephra_vec3 way, float radius,
                   tp_touch *touch);

#endif
