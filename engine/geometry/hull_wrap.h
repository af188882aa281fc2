// The triangles round a set of points. Every decision is exact, as the points lie on a grid.
#ifndef TEPHRA_GEOMETRY_HULL_WRAP_H
#define TEPHRA_GEOMETRY_HULL_WRAP_H

#include "geometry/hull.h"
#include "geometry/precise.h"

/// Steps along each axis. The volume of any four points then fits 64 bits.
#define TP_HULL_GRID 0x1p20

typedef struct tp_wrap_point
{
    tephra_vec3 position;
    int32_t cell[3];
    double height; // above `triangle`, the one that it is farthest outside
    uint8_t triangle;
} tp_wrap_point;

typedef struct tp_wrap_triangle
{
    int64_t exact[3];    // the normal, in cells
    tp_dvec normal;      // in metres, with a length in proportion to the area
    double height_scale; // 1 over that length
    uint8_t corners[3];
    bool used;
} tp_wrap_triangle;

typedef struct tp_wrap
{
    tp_dvec step; // metres in a cell
    tp_wrap_point vertices[TP_HULL_MOST_VERTICES];
    uint64_t used; // a bit for each vertex
    tp_wrap_triangle triangles[TP_HULL_MOST_FACES];
    uint32_t triangle_end;                                      // none from here on is used
    uint8_t left[TP_HULL_MOST_VERTICES][TP_HULL_MOST_VERTICES]; // of the edge [from][to]
} tp_wrap;

/// Takes the farthest point again and again, until all are within `tolerance` or the vertices run
/// out. It reorders `points`. False if they have no volume.
bool tp_wrap_points(tp_wrap *wrap, tp_wrap_point *points, size_t count, double tolerance);

/// How far a point is outside a triangle's plane. The sign is exact.
double tp_wrap_height(const tp_wrap *wrap, const tp_wrap_triangle *triangle,
                      const tp_wrap_point *point);

static inline tp_dvec tp_wrap_place(const tp_wrap *wrap, const tp_wrap_point *point)
{
    const int32_t *cell = point->cell;
    return (tp_dvec){cell[0] * wrap->step.x, cell[1] * wrap->step.y, cell[2] * wrap->step.z};
}

#endif
