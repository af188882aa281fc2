// Finds the Voronoi cells, and cuts each body with them.
#include "geometry/fracture_steps.h"

#include <stdlib.h>

enum
{
    MOST_DEPTH = 13, // of halving the cells down to one
    BOX_FACES = 6,
};

typedef struct cell
{
    tephra_bounds bounds;
    double key; // to sort by
    uint32_t seed;
    uint32_t first_neighbour, neighbour_count;
} cell;

// Faces are numbered: the source's triangles, then a wall towards each seed, then a box's sides.
typedef struct cutter
{
    tp_context *context;
    tp_cut_mesh source;
    const tp_dvec *seeds;
    uint32_t seed_count;
    cell *cells;
    TP_LIST(uint32_t) neighbours;
    tp_clipper clipper;
    tp_piece_writer writer;
    tp_polyhedron levels[MOST_DEPTH];
} cutter;

static uint32_t box_face(const cutter *self, uint32_t side)
{
    return self->source.triangle_count + self->seed_count + side;
}

// Keeps what is nearer to `own` than to `other`. Each wall is set back by a hair of its own, so
// that it meets no vertex, edge or face exactly, and no more than three walls meet at a point.
static bool clip_by_wall(cutter *self, tp_polyhedron *shape, uint32_t own, uint32_t other)
{
    uint32_t face = self->source.triangle_count + other;
    tp_dvec a = self->seeds[own], b = self->seeds[other];
    tp_dvec normal = self->clipper.normals[face] = tp_dunit(tp_dsub(b, a), (tp_dvec){0, 1, 0});
    double hair = 1e-10 * self->source.size * (1 + (double)tp_random(0, own, other));
    double offset = tp_ddot(normal, tp_dscale(tp_dadd(a, b), 0.5)) - hair;
    return tp_clip(&self->clipper, shape, face, offset, shape);
}

// A box a little larger than the source.
static bool start_cell(cutter *self, tp_polyhedron *shape)
{
    if (!TP_LIST_RESERVE(self->context, shape->points, 8) ||
        !TP_LIST_RESERVE(self->context, shape->edges, 12))
        return false;
    shape->points.count = shape->edges.count = 0;
    const tp_box *box = &self->source.box;
    double margin = 1e-3 * self->source.size;
    for (uint32_t corner = 0; corner < 8; corner++)
    {
        double p[3];
        for (uint32_t axis = 0; axis < 3; axis++)
        {
            bool high = corner >> axis & 1;
            p[axis] = high ? box->max[axis] + margin : box->min[axis] - margin;
            uint32_t u = (axis + 1) % 3, v = (axis + 2) % 3;
            uint32_t u_side = corner >> u & 1, v_side = corner >> v & 1;
            uint32_t faces[2] = {box_face(self, 2 * u + u_side), box_face(self, 2 * v + v_side)};
            if (!high)
                shape->edges.items[shape->edges.count++] = (tp_edge){
                    corner, corner | 1U << axis, faces[u_side != v_side], faces[u_side == v_side]};
        }
        shape->points.items[shape->points.count++] = (tp_dvec){p[0], p[1], p[2]};
    }
    return true;
}

static double squared_distance(tp_dvec a, tp_dvec b)
{
    return tp_ddot(tp_dsub(a, b), tp_dsub(a, b));
}

// Tries the other seeds in widening shells, until the rest are too far to matter.
static bool shape_cell(cutter *self, tp_polyhedron *shape, uint32_t own)
{
    tp_dvec seed = self->seeds[own];
    // All three are squares.
    double done = 0, next = 0, reach = HUGE_VAL;
    while (done < reach)
    {
        double nearest_left = HUGE_VAL;
        for (uint32_t other = 0; other < self->seed_count; other++)
        {
            double apart = squared_distance(seed, self->seeds[other]);
            if (apart > next)
                nearest_left = TP_MIN(nearest_left, apart);
            else if (apart > done && !clip_by_wall(self, shape, own, other))
                return false;
        }
        reach = 0;
        for (size_t i = 0; i < shape->points.count; i++)
            reach = fmax(reach, 4 * squared_distance(seed, shape->points.items[i]));
        done = next;
        next = fmin(4 * nearest_left, reach);
    }
    return true;
}

static bool find_cell(cutter *self, uint32_t own)
{
    tp_polyhedron *shape = &self->levels[0];
    if (tp_is_cancelled(self->context) || !start_cell(self, shape) ||
        !shape_cell(self, shape, own) ||
        !TP_LIST_RESERVE(self->context, self->neighbours,
                         self->neighbours.count + 2 * (size_t)shape->edges.count + 1))
        return false;
    cell made = {TP_EMPTY_BOUNDS, 0, own, self->neighbours.count, 0};
    for (size_t i = 0; i < shape->points.count; i++)
        tp_bounds_merge(&made.bounds,
                        &(tephra_bounds){shape->points.items[i], shape->points.items[i]});
    uint32_t *list = self->neighbours.items + made.first_neighbour;
    for (size_t i = 0; i < 2 * (size_t)shape->edges.count; i++)
    {
        const tp_edge *edge = &shape->edges.items[i / 2];
        uint32_t other = (i % 2 ? edge->left : edge->right) - self->source.triangle_count, k = 0;
        while (k < made.neighbour_count && list[k] != other)
            k++;
        if (k == made.neighbour_count && other < self->seed_count)
            list[made.neighbour_count++] = other;
    }
    self->neighbours.count += made.neighbour_count;
    self->cells[own] = made;
    return true;
}

static tephra_bounds bounds_of(const cell *cells, uint32_t count)
{
    tephra_bounds bounds = TP_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < count; i++)
        tp_bounds_merge(&bounds, &cells[i].bounds);
    return bounds;
}

static int compare_cells(const void *left, const void *right)
{
    const cell *a = left, *b = right;
    return a->key != b->key ? TP_ORDER(a->key, b->key) : TP_ORDER(a->seed, b->seed);
}

// Orders the cells so that each half of them, and each half of that, lies together.
// NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH
static void group_cells(const cutter *self, cell *cells, uint32_t count)
{
    if (count < 2)
        return;
    tp_box box = TP_EMPTY_BOX;
    for (uint32_t i = 0; i < count; i++)
        tp_box_include(&box, tp_narrow(self->seeds[cells[i].seed]));
    tp_dvec span = tp_box_span(&box);
    double longest = fmax(span.x, fmax(span.y, span.z));
    for (uint32_t i = 0; i < count; i++)
    {
        tp_dvec seed = self->seeds[cells[i].seed];
        cells[i].key = span.x == longest ? seed.x : span.y == longest ? seed.y : seed.z;
    }
    qsort(cells, count, sizeof *cells, compare_cells);
    group_cells(self, cells, count / 2);
    group_cells(self, cells + count / 2, count - count / 2);
}

// Trims the shape to the box round a group of cells, so that no cell has to see all of a large
// mesh. NOLINTNEXTLINE(misc-no-recursion): to MOST_DEPTH
static bool cut(cutter *self, const tp_polyhedron *from, const cell *cells, uint32_t count,
                int depth)
{
    tp_polyhedron *shape = &self->levels[depth];
    tephra_bounds box = bounds_of(cells, count);
    const double offsets[BOX_FACES] = {-box.min.x, box.max.x,  -box.min.y,
                                       box.max.y,  -box.min.z, box.max.z};
    for (uint32_t side = 0; side < BOX_FACES; side++)
        if (!tp_clip(&self->clipper, side ? shape : from, box_face(self, side),
                     offsets[side] + 1e-3 * self->source.size, shape))
            return false;
    if (tp_is_cancelled(self->context))
        return false;
    if (shape->edges.count == 0)
        return true;
    if (count > 1)
        return cut(self, shape, cells, count / 2, depth + 1) &&
               cut(self, shape, cells + count / 2, count - count / 2, depth + 1);
    for (uint32_t i = 0; i < cells->neighbour_count; i++)
        if (!clip_by_wall(self, shape, cells->seed,
                          self->neighbours.items[cells->first_neighbour + i]))
            return false;
    return tp_write_pieces(&self->writer, shape);
}

static bool cut_bodies(cutter *self, tp_arena *arena)
{
    const tp_cut_mesh *source = &self->source;
    tp_dvec *normals = tp_arena_array(arena, box_face(self, BOX_FACES), sizeof *normals);
    self->cells = tp_arena_array(arena, self->seed_count, sizeof *self->cells);
    if (!normals || !self->cells)
        return false;
    self->writer.normals = self->clipper.normals = normals;
    for (uint32_t t = 0; t < source->triangle_count; t++)
        normals[t] = tp_dunit(tp_cut_mesh_normal(source, t), (tp_dvec){0, 1, 0});
    for (uint32_t side = 0; side < BOX_FACES; side++)
        normals[box_face(self, side)] =
            tp_dscale((tp_dvec){side / 2 == 0, side / 2 == 1, side / 2 == 2}, side % 2 ? 1 : -1);

    for (uint32_t i = 0; i < self->seed_count; i++)
        if (!find_cell(self, i))
            return false;
    group_cells(self, self->cells, self->seed_count);
    for (uint32_t i = 0; i < source->body_count; i++)
        if (!cut(self, &source->bodies[i], self->cells, self->seed_count, 0))
            return false;
    return true;
}

static bool add_materials(tp_model *model, const tp_cut_mesh *source,
                          const tephra_mesh_material *chosen)
{
    const tephra_mesh_data *mesh = source->mesh;
    for (uint32_t i = 0; i < mesh->material_count; i++)
        if (!tp_model_add_material(model, &mesh->materials[i]))
            return false;
    tephra_mesh_material inside = {.color = {0.8f, 0.8f, 0.8f, 1}};
    if (source->triangles->material < mesh->material_count)
        inside = mesh->materials[source->triangles->material];
    inside.name = NULL;
    inside.texture = (tephra_texture){0};
    inside.color.r *= 0.75f;
    inside.color.g *= 0.75f;
    inside.color.b *= 0.75f;
    inside = chosen ? *chosen : inside;
    inside.name = inside.name && *inside.name ? inside.name : "inside";
    return tp_model_add_material(model, &inside);
}

static bool check_request(tp_context *context, const tephra_mesh_data *mesh, const char *name,
                          const tephra_fracture_desc *desc)
{
    uint32_t v = 0;
    while (v < mesh->vertex_count && tp_position_is_usable(tp_dvec_of(mesh->vertices[v].position)))
        v++;
    if (desc->pieces < 1 || desc->pieces > TEPHRA_MAX_MESH_PARTS)
        tp_fail(context, TEPHRA_ERROR_INVALID,
                "%s: cannot fracture: too %s pieces: %u is not from 1 to %d", name,
                desc->pieces ? "many" : "few", desc->pieces, TEPHRA_MAX_MESH_PARTS);
    else if (!tp_is_usable(desc->uv_scale))
        tp_fail(context, TEPHRA_ERROR_INVALID, "%s: cannot fracture: uv_scale is not finite", name);
    else if (v < mesh->vertex_count)
        tp_fail(context, TEPHRA_ERROR_INVALID,
                "%s: cannot fracture: the position of vertex %u is not finite", name, v + 1);
    else
        return true;
    return false;
}

tephra_result tp_fracture_at(tp_model *model, const tephra_mesh_data *source, const char *name,
                             const tephra_fracture_desc *desc, const tephra_position *seeds)
{
    tp_context *context = model->context;
    if (!check_request(context, source, name, desc))
        return context->last_result;
    tp_box box = tp_mesh_box(source, 0, source->part_count);
    cutter self = {
        .context = context,
        .source = {.mesh = source, .name = name, .box = box},
        .seeds = seeds,
        .seed_count = desc->pieces,
        .clipper = {.context = context},
        .writer = {.model = model, .source = &self.source, .uv_scale = desc->uv_scale},
    };
    self.source.size = tp_position_length(tp_box_span(&box));
    tp_arena arena = {.context = context};
    bool ok = tp_cut_mesh_weld(&arena, &self.source) && tp_cut_mesh_assemble(&arena, &self.source);
    if (ok && !seeds)
    {
        tp_dvec *made = tp_arena_array(&arena, desc->pieces, sizeof *made);
        ok = made && tp_scatter_seeds(context, &self.source, desc->seed, made, desc->pieces);
        self.seeds = made;
    }
    ok = ok && add_materials(model, &self.source, desc->inside) && cut_bodies(&self, &arena);

    for (int i = 0; i < MOST_DEPTH; i++)
        tp_polyhedron_destroy(context, &self.levels[i]);
    TP_LIST_RELEASE(context, self.neighbours);
    tp_piece_writer_destroy(&self.writer);
    tp_clipper_destroy(&self.clipper);
    tp_arena_destroy(arena);
    return ok ? TEPHRA_OK : context->last_result;
}

tephra_result tp_fracture(tp_model *model, const tephra_mesh_data *source, const char *name,
                          const tephra_fracture_desc *desc)
{
    return tp_fracture_at(model, source, name, desc, NULL);
}
