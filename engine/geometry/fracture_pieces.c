// Turns what a cell holds of a body into parts of the model: one for each island.
#include "geometry/fracture_steps.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum
{
    REMEMBERED = 4, // vertices at each point, for triangles to share
};

typedef struct tp_half_edge
{
    uint32_t face, from, to;
} tp_half_edge;

typedef struct tp_piece_triangle
{
    uint32_t island, material, face, points[3];
    uint32_t serial; // makes the order total, as qsort() is not stable
} tp_piece_triangle;

typedef struct tp_piece_point
{
    uint32_t corner; // in the face that is being filled
    uint32_t vertex_count, vertices[REMEMBERED];
} tp_piece_point;

typedef struct tp_island
{
    double volume; // negative for a cavity
    uint32_t point;
    size_t first, end; // of its triangles
} tp_island;

static int compare_halves(const void *left, const void *right)
{
    const tp_half_edge *a = left, *b = right;
    return a->face != b->face ? TP_ORDER(a->face, b->face) : TP_ORDER(a->from, b->from);
}

static int compare_triangles(const void *left, const void *right)
{
    const tp_piece_triangle *a = left, *b = right;
    if (a->island != b->island)
        return TP_ORDER(a->island, b->island);
    return a->material != b->material ? TP_ORDER(a->material, b->material)
                                      : TP_ORDER(a->serial, b->serial);
}

static bool refuse_crossing(const tp_piece_writer *self, tp_dvec at)
{
    return tp_cut_mesh_refuse(self->model->context, self->source, "the mesh is self-intersecting",
                              at, "its surface must not pass through itself");
}

static bool fill_face(tp_piece_writer *self, const tp_polyhedron *shape, const tp_half_edge *halves,
                      uint32_t count)
{
    tp_context *context = self->model->context;
    const tp_cut_mesh *source = self->source;
    tp_dvec origin = shape->points.items[halves->from];
    if (count > TP_MOST_FACE_CORNERS)
        return tp_cut_mesh_refuse(context, source, "a cut crosses more than 16384 triangles",
                                  origin, "simplify the mesh");
    if (!TP_LIST_RESERVE(context, self->corners, 2 * count) ||
        !TP_LIST_RESERVE(context, self->filled, 6 * count) ||
        !TP_LIST_RESERVE(context, self->triangles, self->triangles.count + 2 * count))
        return false;
    tp_dvec normal = self->normals[halves->face], right = tp_dacross(normal);
    tp_dvec up = tp_dcross(normal, right);
    for (uint32_t i = 0; i < count; i++)
        self->points.items[halves[i].from].corner = i;
    for (uint32_t i = 0; i < count; i++)
    {
        tp_dvec p = tp_dsub(shape->points.items[halves[i].from], origin);
        self->corners.items[i] = (tp_corner){.x = tp_ddot(p, right),
                                             .y = tp_ddot(p, up),
                                             .point = halves[i].from,
                                             .next = self->points.items[halves[i].to].corner};
    }
    tp_filling filling = {.corners = self->corners.items,
                          .triangles = (uint32_t(*)[3])self->filled.items,
                          .count = count,
                          .noise = 4 * FLT_EPSILON * tp_box_reach(&source->box)};
    tp_fill(&filling);
    // A fold too small to see is let through. It does not change the volume.
    if (filling.folded_area > 1e-5 * source->size * source->size)
        return refuse_crossing(self, shape->points.items[filling.folded_point]);

    uint32_t material = halves->face < source->triangle_count
                            ? source->triangles[halves->face].material
                            : source->mesh->material_count;
    for (uint32_t t = 0; t < filling.triangle_count; t++)
    {
        const uint32_t *p = filling.triangles[t];
        uint32_t serial = self->triangles.count++;
        self->triangles.items[serial] =
            (tp_piece_triangle){0, material, halves->face, {p[0], p[1], p[2]}, serial};
        tp_set_join(self->islands.items, p[0], p[1]);
        tp_set_join(self->islands.items, p[0], p[2]);
    }
    return true;
}

static bool fill_faces(tp_piece_writer *self, const tp_polyhedron *shape)
{
    tp_context *context = self->model->context;
    size_t count = 2 * (size_t)shape->edges.count;
    if (!TP_LIST_RESERVE(context, self->halves, count) ||
        !TP_LIST_RESERVE(context, self->islands, shape->points.count) ||
        !TP_LIST_RESERVE(context, self->points, shape->points.count))
        return false;
    for (uint32_t p = 0; p < shape->points.count; p++)
    {
        self->islands.items[p] = p;
        self->points.items[p] = (tp_piece_point){0};
    }
    tp_half_edge *halves = self->halves.items;
    for (size_t e = 0; e < shape->edges.count; e++)
    {
        tp_edge edge = shape->edges.items[e];
        halves[2 * e] = (tp_half_edge){edge.left, edge.from, edge.to};
        halves[2 * e + 1] = (tp_half_edge){edge.right, edge.to, edge.from};
    }
    qsort(halves, count, sizeof *halves, compare_halves);
    self->triangles.count = 0;
    for (size_t first = 0, end = 0; first < count; first = end)
    {
        while (end < count && halves[end].face == halves[first].face)
            end++;
        if (!fill_face(self, shape, halves + first, (uint32_t)(end - first)))
            return false;
    }
    return true;
}

// Sorts the triangles by island and then by material, and lists the islands.
static bool find_islands(tp_piece_writer *self, const tp_dvec *points)
{
    tp_piece_triangle *triangles = self->triangles.items;
    for (size_t t = 0; t < self->triangles.count; t++)
        triangles[t].island = tp_set_root(self->islands.items, triangles[t].points[0]);
    qsort(triangles, self->triangles.count, sizeof *triangles, compare_triangles);
    self->found.count = 0;
    for (size_t t = 0; t < self->triangles.count;)
    {
        tp_island island = {.point = triangles[t].island, .first = t};
        for (; t < self->triangles.count && triangles[t].island == island.point; t++)
        {
            const uint32_t *p = triangles[t].points;
            island.volume += tp_ddot(tp_dsub(points[p[0]], points[island.point]),
                                     tp_dnormal(points[p[0]], points[p[1]], points[p[2]])) /
                             6;
        }
        island.end = t;
        if (!TP_LIST_MAKE_ROOM(self->model->context, self->found))
            return false;
        self->found.items[self->found.count++] = island;
    }
    return true;
}

// The island round a cavity that no cut has reached. Null if there is none.
static const tp_island *find_owner(const tp_piece_writer *self, const tp_dvec *points,
                                   tp_dvec inside)
{
    for (const tp_island *island = self->found.items;
         island < self->found.items + self->found.count; island++)
    {
        int winding = 0;
        for (size_t t = island->first; island->volume > 0 && t < island->end; t++)
        {
            const uint32_t *p = self->triangles.items[t].points;
            double rise;
            winding += tp_slant_ray(inside, points[p[0]], points[p[1]], points[p[2]], &rise);
        }
        if (winding > 0)
            return island;
    }
    return NULL;
}

static tephra_mesh_vertex make_vertex(tp_dvec at, tp_dvec normal, double u, double v)
{
    tephra_vec3 p = tp_narrow(at), n = tp_narrow(normal);
    return (tephra_mesh_vertex){{p.x, p.y, p.z}, {n.x, n.y, n.z}, {(float)u, (float)v}};
}

// The texture is upright and unmirrored on each cut, and is not stretched.
static tephra_mesh_vertex inside_vertex(const tp_piece_writer *self, uint32_t face, tp_dvec at)
{
    tp_dvec normal = self->normals[face], right = tp_dacross(normal);
    tp_dvec p = tp_dscale(tp_dsub(at, tp_box_middle(&self->source->box)), self->uv_scale);
    return make_vertex(at, normal, tp_ddot(p, right), -tp_ddot(p, tp_dcross(normal, right)));
}

static tephra_mesh_vertex outside_vertex(const tp_piece_writer *self, uint32_t face, tp_dvec at)
{
    const tp_cut_mesh *source = self->source;
    const tp_cut_triangle *triangle = &source->triangles[face];
    double weights[3], total = 0, u = 0, v = 0;
    for (int i = 0; i < 3; i++)
        total += weights[i] =
            tp_position_length(tp_dnormal(at, source->points[triangle->points[(i + 1) % 3]],
                                          source->points[triangle->points[(i + 2) % 3]]));
    tp_dvec normal = {0, 0, 0};
    for (int i = 0; i < 3; i++)
    {
        const tephra_mesh_vertex *corner = &source->mesh->vertices[triangle->vertices[i]];
        double weight = total > 0 ? weights[i] / total : 1.0 / 3;
        weight = weight < 1e-10 ? 0 : weight; // so that both sides of an edge agree
        normal = tp_position_plus(normal, tp_dvec_of(corner->normal), weight);
        u += weight * corner->uv[0];
        v += weight * corner->uv[1];
    }
    if (triangle->turned && tp_ddot(normal, self->normals[face]) < 0)
        normal = tp_dscale(normal, -1);
    return make_vertex(at, tp_dunit(normal, self->normals[face]), u, v);
}

static bool same_floats(const float *a, const float *b, int count)
{
    while (count > 0 && a[count - 1] == b[count - 1])
        count--;
    return count == 0;
}

static bool share_vertex(tp_model *model, tp_piece_point *point, const tephra_mesh_vertex *vertex,
                         uint32_t *index)
{
    for (uint32_t i = 0; i < TP_MIN(point->vertex_count, REMEMBERED); i++)
    {
        const tephra_mesh_vertex *other = &model->data.vertices[ *index = point->vertices[i]];
        if (same_floats(other->normal, vertex->normal, 3) && same_floats(other->uv, vertex->uv, 2))
            return true;
    }
    *index = point->vertices[point->vertex_count++ % REMEMBERED] = model->data.vertex_count;
    return tp_model_add_vertex(model, *vertex);
}

static bool write_triangle(tp_piece_writer *self, const tp_dvec *points,
                           const tp_piece_triangle *triangle)
{
    tephra_mesh_vertex vertices[3];
    for (int i = 0; i < 3; i++)
        vertices[i] = triangle->face < self->source->triangle_count
                          ? outside_vertex(self, triangle->face, points[triangle->points[i]])
                          : inside_vertex(self, triangle->face, points[triangle->points[i]]);
    // An edge too short for floats takes both of its triangles with it, which leaves no gap.
    for (int i = 0; i < 3; i++)
        if (same_floats(vertices[i].position, vertices[(i + 1) % 3].position, 3))
            return true;
    uint32_t v[3];
    for (int i = 0; i < 3; i++)
        if (!share_vertex(self->model, &self->points.items[triangle->points[i]], &vertices[i],
                          &v[i]))
            return false;
    return tp_model_add_triangle(self->model, v[0], v[1], v[2], triangle->material);
}

static bool write_island(tp_piece_writer *self, const tp_dvec *points, const tp_island *island)
{
    tp_model *model = self->model;
    if (model->data.part_count == TEPHRA_MAX_MESH_PARTS)
    {
        tp_fail(model->context, TEPHRA_ERROR_INVALID,
                "%s: cannot fracture: too many pieces: with their islands, the cells make over %d",
                self->source->name, TEPHRA_MAX_MESH_PARTS);
        return false;
    }
    char name[16];
    snprintf(name, sizeof name, "cell_%03u", model->data.part_count + 1);
    bool ok = tp_model_begin_part(model, name);
    for (size_t t = island->first; ok && t < island->end; t++)
        ok = write_triangle(self, points, &self->triangles.items[t]);
    return ok;
}

bool tp_write_pieces(tp_piece_writer *self, const tp_polyhedron *shape)
{
    const tp_dvec *points = shape->points.items;
    if (shape->edges.count == 0)
        return true;
    if (!fill_faces(self, shape) || !find_islands(self, points))
        return false;
    double dust = 1e-9 * self->source->volume;
    bool hollow = false;
    for (size_t i = 0; i < self->found.count; i++)
    {
        const tp_island *cavity = &self->found.items[i];
        if (cavity->volume >= -dust)
            continue;
        if (tp_is_cancelled(self->model->context))
            return false;
        const tp_island *owner = find_owner(self, points, points[cavity->point]);
        if (!owner)
            return refuse_crossing(self, points[cavity->point]);
        tp_set_join(self->islands.items, owner->point, cavity->point);
        hollow = true;
    }
    bool ok = !hollow || find_islands(self, points);
    for (size_t i = 0; ok && i < self->found.count; i++)
        if (self->found.items[i].volume > dust)
            ok = write_island(self, points, &self->found.items[i]);
    return ok;
}

void tp_piece_writer_destroy(tp_piece_writer *self)
{
    tp_context *context = self->model->context;
    TP_LIST_RELEASE(context, self->halves);
    TP_LIST_RELEASE(context, self->corners);
    TP_LIST_RELEASE(context, self->filled);
    TP_LIST_RELEASE(context, self->triangles);
    TP_LIST_RELEASE(context, self->islands);
    TP_LIST_RELEASE(context, self->points);
    TP_LIST_RELEASE(context, self->found);
}
