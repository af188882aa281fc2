// Triangles that never change, with a tree of boxes to find them by.
#ifndef TEPHRA_GEOMETRY_TRIANGLES_H
#define TEPHRA_GEOMETRY_TRIANGLES_H

#include "base/arena.h"
#include "base/boxes.h"

#include <tephra/mesh.h>

typedef struct tp_triangle
{
    tephra_vec3 corners[3];
    tephra_vec3 normal;
    /// Bit i is for the edge from corner i to the next: it is a ridge, or the mesh's rim, as seen
    /// from the normal's side. Bit 3 + i is the same from behind. Nothing can catch on other edges.
    uint8_t ridges;
} tp_triangle;

typedef struct tp_triangles
{
    const tp_triangle *items;
    const double *areas; // of each with all before it, to pick one by area
    const struct tp_triangle_node *nodes;
    uint32_t count;
    tp_box box;
} tp_triangles;

/// A vertex is three floats, `stride` bytes after the last. Triangles with no area are left out.
/// Fails only for want of memory.
bool tp_triangles_build(tp_arena *arena, const void *vertices, size_t stride,
                        const uint32_t *indices, uint32_t index_count, tp_triangles *triangles);

typedef void tp_triangle_visitor(void *context, const tp_triangle *triangle);

/// Visits each triangle whose box meets `box`.
void tp_triangles_query(const tp_triangles *triangles, const tp_box *box,
                        tp_triangle_visitor *visit, void *context);

/// Returns the fraction of the way that is still of interest.
typedef float tp_triangle_ray_visitor(void *context, const tp_triangle *triangle);

/// Visits each triangle whose box may come within `radius` of the way from `from`.
void tp_triangles_cast(const tp_triangles *triangles, tephra_vec3 from, tephra_vec3 way,
                       float radius, tp_triangle_ray_visitor *visit, void *context);

#endif
