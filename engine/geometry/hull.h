// Convex hulls, with the topology that collision needs.
#ifndef TEPHRA_GEOMETRY_HULL_H
#define TEPHRA_GEOMETRY_HULL_H

#include "base/arena.h"
#include "base/boxes.h"

enum
{
    TP_HULL_MOST_VERTICES = 64,
    TP_HULL_MOST_FACES = 2 * TP_HULL_MOST_VERTICES - 4,
    TP_HULL_MOST_EDGES = 3 * TP_HULL_MOST_VERTICES - 6,
};

/// A convex polygon. Coplanar triangles are one face.
typedef struct tp_hull_face
{
    tephra_vec3 normal; // outwards
    float offset;       // dot(normal, x) on the face
    uint16_t first_corner, corner_count;
} tp_hull_face;

/// Face `left` runs from `from` to `to`, and `right` the other way.
typedef struct tp_hull_edge
{
    uint8_t from, to, left, right;
} tp_hull_edge;

typedef struct tp_hull
{
    const tephra_vec3 *vertices;
    const tp_hull_face *faces;
    const uint8_t *corners; // each face's vertices, anticlockwise from outside
    const tp_hull_edge *edges;
    uint32_t vertex_count, face_count, edge_count;
    tp_box box;
    float radius; // of the sphere about the origin that holds it
} tp_hull;

/// The hull of at least one point. Flat or thinner input is given a little thickness, and past the
/// limit the points that matter least are left out. Fails only for want of memory.
bool tp_hull_build(tp_arena *arena, const tephra_vec3 *points, uint32_t count, tp_hull *hull);

#endif
