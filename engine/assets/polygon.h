// Cuts a polygon, which may be concave or have keyholes, into triangles.
#ifndef TEPHRA_ASSETS_POLYGON_H
#define TEPHRA_ASSETS_POLYGON_H

#include <tephra/base.h>

/// The caller sets `position`.
typedef struct tp_polygon_corner
{
    const float *position;
    double x, y;
    uint32_t previous, next;
    bool convex;
} tp_polygon_corner;

/// Twice its area long.
tephra_position tp_polygon_normal(const tp_polygon_corner *corners, uint32_t count);

/// Writes `count` - 2 triples of corners, wound as the polygon is. It takes what it does from
/// `*budget`, in tests of a point, and fails if that runs out.
bool tp_polygon_cut(tp_polygon_corner *corners, uint32_t count, uint32_t *triples, int64_t *budget);

#endif
