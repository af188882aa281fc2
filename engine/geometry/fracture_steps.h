// The steps of a fracture, and what they hand to each other.
//
// The source is welded into bodies. Each body is clipped by the planes of each Voronoi cell, as a
// list of edges that know their two faces. That keeps it closed whatever rounding does, and leaves
// the faces whole until a piece is written, when each is filled with triangles once.
#ifndef TEPHRA_GEOMETRY_FRACTURE_STEPS_H
#define TEPHRA_GEOMETRY_FRACTURE_STEPS_H

#include "base/list.h"
#include "base/sets.h"
#include "geometry/fracture.h"
#include "geometry/precise.h"

#define TP_NO_INDEX UINT32_MAX

// Polyhedra

/// Face `left` runs from `from` to `to`, and `right` the other way.
typedef struct tp_edge
{
    uint32_t from, to, left, right;
} tp_edge;

/// A face is only a number on its edges, so it may be concave, holed or in several patches.
typedef struct tp_polyhedron
{
    TP_LIST(tp_dvec) points;
    TP_LIST(tp_edge) edges;
} tp_polyhedron;

typedef struct tp_clipper
{
    tp_context *context;
    tp_dvec *normals; // of each face, outwards
    TP_LIST(struct tp_clipped_point) points;
    TP_LIST(struct tp_crossing) crossings;
    tp_polyhedron spare;
} tp_clipper;

/// Gives `to`, which may be `from`, all that has dot(normals[face], x) < offset. The cut is `face`.
bool tp_clip(tp_clipper *clipper, const tp_polyhedron *from, uint32_t face, double offset,
             tp_polyhedron *to);
void tp_polyhedron_destroy(tp_context *context, tp_polyhedron *shape);
void tp_clipper_destroy(tp_clipper *clipper);

// The source

typedef struct tp_cut_triangle
{
    uint32_t points[3];   // welded, and anticlockwise from outside
    uint32_t vertices[3]; // the mesh's, in the same order
    uint32_t material, body;
    bool turned; // it was inside out
} tp_cut_triangle;

/// A mesh that is fit to cut. Face `i` of a body is triangle `i`.
typedef struct tp_cut_mesh
{
    const tephra_mesh_data *mesh;
    const char *name;
    tp_dvec *points;
    tp_cut_triangle *triangles;
    tp_polyhedron *bodies; // an outer shell and its cavities; in the arena, so they cannot grow
    uint32_t point_count, triangle_count, body_count;
    tp_box box;
    double size, volume;
} tp_cut_mesh;

/// Fills in the points and triangles of a `source` that has its mesh, name, box and size.
bool tp_cut_mesh_weld(tp_arena *arena, tp_cut_mesh *source);
/// Finds the bodies of a welded source, or refuses it.
bool tp_cut_mesh_assemble(tp_arena *arena, tp_cut_mesh *source);

/// Fails with "cannot fracture NAME: DEFECT near (x, y, z)", and returns false.
bool tp_cut_mesh_refuse(tp_context *context, const tp_cut_mesh *source, const char *defect,
                        tp_dvec at, const char *advice);

static inline tp_dvec tp_cut_mesh_normal(const tp_cut_mesh *source, uint32_t triangle)
{
    const uint32_t *p = source->triangles[triangle].points;
    return tp_dnormal(source->points[p[0]], source->points[p[1]], source->points[p[2]]);
}

// Seeds

/// If a ray from `from` meets the triangle, 1 where it leaves by it and -1 where it enters;
/// otherwise 0. All rays rise at one slant, which models do not line up with.
int tp_slant_ray(tp_dvec from, tp_dvec a, tp_dvec b, tp_dvec c, double *rise);

/// Spreads seeds through the source's volume.
bool tp_scatter_seeds(tp_context *context, const tp_cut_mesh *source, uint64_t seed, tp_dvec *seeds,
                      uint32_t count);

// Filling faces

enum
{
    TP_MOST_FACE_CORNERS = 16384, // filling takes their square
};

/// A corner of a face, in the face's plane. Outlines run anticlockwise, and holes clockwise.
typedef struct tp_corner
{
    double x, y;
    uint32_t point, next;
    // The rest are the filler's.
    uint32_t previous, state;
    double cost;
} tp_corner;

typedef struct tp_filling
{
    tp_corner *corners;       // with room for twice `count`
    uint32_t (*triangles)[3]; // of points; likewise
    uint32_t count, triangle_count;
    double noise;       // the distance that rounding may have moved a corner by
    double folded_area; // of the triangles that face backwards: 0 unless outlines cross
    uint32_t folded_point;
} tp_filling;

/// The triangles have exactly the outlines as their border, even if those are nonsense.
void tp_fill(tp_filling *self);

// Pieces

typedef struct tp_piece_writer
{
    tp_model *model;
    const tp_cut_mesh *source;
    const tp_dvec *normals;
    double uv_scale;
    TP_LIST(struct tp_half_edge) halves;
    TP_LIST(tp_corner) corners;
    TP_LIST(uint32_t) filled;
    TP_LIST(struct tp_piece_triangle) triangles;
    TP_LIST(uint32_t) islands; // for each point
    TP_LIST(struct tp_piece_point) points;
    TP_LIST(struct tp_island) found;
} tp_piece_writer;

/// Adds a part for each island of `shape`.
bool tp_write_pieces(tp_piece_writer *self, const tp_polyhedron *shape);
void tp_piece_writer_destroy(tp_piece_writer *self);

#endif
