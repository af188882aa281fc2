// A box as a hull that needs no allocation, and is exact however thin or wide it is.
#ifndef TEPHRA_GEOMETRY_BOX_HULL_H
#define TEPHRA_GEOMETRY_BOX_HULL_H

#include "geometry/hull.h"

/// It points into itself, so it must not be copied.
typedef struct tp_box_hull
{
    tp_hull hull;
    tephra_vec3 vertices[8];
    tp_hull_face faces[6];
} tp_box_hull;

void tp_box_hull_init(tp_box_hull *box, tephra_vec3 half);

#endif
