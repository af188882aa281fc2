// Checks that a welded mesh is a solid, and sorts its shells into bodies.
#include "geometry/fracture_steps.h"

#include <stdio.h>
#include <stdlib.h>

// A connected surface.
typedef struct shell
{
    double volume, area; // the volume is negative if it faces inwards
    tp_box box;
    uint32_t first_triangle; // `following` leads to the rest
    uint32_t root;           // one of its points
    uint32_t body;
    bool cavity, turned;
} shell;

typedef struct assembly
{
    tp_arena *scratch;
    tp_cut_mesh *source;
    tp_edge *edges;
    size_t edge_count;
    shell *shells;
    uint32_t shell_count;
    uint32_t *shell_of;  // each point
    uint32_t *following; // the next triangle of the same shell
} assembly;

bool tp_cut_mesh_refuse(tp_context *context, const tp_cut_mesh *source, const char *defect,
                        tp_dvec at, const char *advice)
{
    tp_fail(context, TEPHRA_ERROR_INVALID, "%s: cannot fracture: %s near (%.4g, %.4g, %.4g); %s",
            source->name, defect, at.x + 0.0, at.y + 0.0, at.z + 0.0, advice);
    return false;
}

static int compare_edges(const void *left, const void *right)
{
    const tp_edge *a = left, *b = right;
    return a->from != b->from ? TP_ORDER(a->from, b->from) : TP_ORDER(a->to, b->to);
}

typedef enum defect
{
    OPEN,
    BRANCHED,
    TWISTED,
    SOUND,
} defect;

static bool refuse_edges(const assembly *self, defect kind, size_t count, tp_edge first)
{
    static const char *const TEXTS[][3] = {
        {"the mesh is not closed: it has", "open", "fill its holes, and merge its loose vertices"},
        {"the mesh has", "non-manifold",
         "an edge must join exactly two faces, so remove inner and doubled ones"},
        {"the mesh has inconsistent winding at", "shared", "recalculate its normals"},
    };
    char text[128];
    snprintf(text, sizeof text, "%s %u %s edge%s", TEXTS[kind][0], (unsigned)count, TEXTS[kind][1],
             count == 1 ? "" : "s, the first");
    const tp_dvec *points = self->source->points;
    return tp_cut_mesh_refuse(self->scratch->context, self->source, text,
                              tp_dlerp(points[first.from], points[first.to], 0.5), TEXTS[kind][2]);
}

static bool refuse_flat(const assembly *self, const shell *flat)
{
    return tp_cut_mesh_refuse(self->scratch->context, self->source, "the mesh has no volume",
                              tp_box_middle(&flat->box), "give it some thickness");
}

static bool is_flat(const shell *self)
{
    return fabs(self->volume) <= 1e-7 * self->area * sqrt(self->area);
}

// Pairs the sides of the triangles into edges.
static bool find_edges(assembly *self)
{
    const tp_cut_mesh *source = self->source;
    size_t total = 3 * (size_t)source->triangle_count;
    tp_edge *sides = self->edges = tp_arena_array(self->scratch, total, sizeof *sides);
    if (!sides)
        return false;
    for (uint32_t i = 0; i < total; i++)
    {
        const uint32_t *p = source->triangles[i / 3].points;
        uint32_t from = p[i % 3], to = p[(i + 1) % 3];
        sides[i] = from < to ? (tp_edge){from, to, i / 3, TP_NO_INDEX}
                             : (tp_edge){to, from, TP_NO_INDEX, i / 3};
    }
    qsort(sides, total, sizeof *sides, compare_edges);

    size_t counts[SOUND + 1] = {0};
    tp_edge firsts[SOUND + 1];
    for (size_t i = 0, end = 0; i < total; i = end)
    {
        tp_edge edge = sides[i];
        for (; end < total && compare_edges(&sides[end], &edge) == 0; end++)
        {
            edge.left = TP_MIN(edge.left, sides[end].left);
            edge.right = TP_MIN(edge.right, sides[end].right);
        }
        defect kind = edge.left == TP_NO_INDEX || edge.right == TP_NO_INDEX ? TWISTED : SOUND;
        if (end - i != 2)
            kind = end - i == 1 ? OPEN : BRANCHED;
        if (counts[kind]++ == 0)
            firsts[kind] = edge;
        sides[self->edge_count++] = edge;
    }
    // A fin has open edges too, and a sheet with two sides has branched ones: name the cause.
    if (counts[BRANCHED] > 0)
        return counts[OPEN] == 0 && self->shell_count == 1 && is_flat(self->shells)
                   ? refuse_flat(self, self->shells)
                   : refuse_edges(self, BRANCHED, counts[BRANCHED], firsts[BRANCHED]);
    defect kind = counts[OPEN] > 0 ? OPEN : TWISTED;
    return counts[kind] == 0 || refuse_edges(self, kind, counts[kind], firsts[kind]);
}

static bool find_shells(assembly *self)
{
    const tp_cut_mesh *source = self->source;
    uint32_t *sets = tp_arena_array(self->scratch, source->point_count, sizeof *sets);
    self->following = tp_arena_array(self->scratch, source->triangle_count, sizeof *sets);
    if (!sets || !self->following)
        return false;
    for (uint32_t p = 0; p < source->point_count; p++)
        sets[p] = p;
    for (uint32_t t = 0; t < source->triangle_count; t++)
        for (int i = 1; i < 3; i++)
            tp_set_join(sets, source->triangles[t].points[0], source->triangles[t].points[i]);
    // A parent is below its child, so it has its shell's number by then.
    for (uint32_t p = 0; p < source->point_count; p++)
        sets[p] = sets[p] == p ? self->shell_count++ : sets[sets[p]];
    self->shell_of = sets;
    self->shells = tp_arena_array(self->scratch, self->shell_count, sizeof *self->shells);
    if (!self->shells)
        return false;
    for (uint32_t p = 0, seen = 0; p < source->point_count; p++)
    {
        if (sets[p] == seen)
            self->shells[seen++] =
                (shell){.box = TP_EMPTY_BOX, .first_triangle = TP_NO_INDEX, .root = p};
        tp_box_include(&self->shells[sets[p]].box, tp_narrow(source->points[p]));
    }
    for (uint32_t t = 0; t < source->triangle_count; t++)
    {
        uint32_t p = source->triangles[t].points[0];
        shell *own = &self->shells[sets[p]];
        tp_dvec normal = tp_cut_mesh_normal(source, t);
        own->volume += tp_ddot(tp_dsub(source->points[p], source->points[own->root]), normal) / 6;
        own->area += tp_position_length(normal) / 2;
        self->following[t] = own->first_triangle;
        own->first_triangle = t;
    }
    return true;
}

static bool encloses(const assembly *self, const shell *outer, const shell *inner)
{
    for (int c = 0; c < 3; c++)
        if (inner->box.min[c] <= outer->box.min[c] || inner->box.max[c] >= outer->box.max[c])
            return false;
    const tp_dvec *points = self->source->points;
    int winding = 0;
    for (uint32_t t = outer->first_triangle; t != TP_NO_INDEX; t = self->following[t])
    {
        const uint32_t *p = self->source->triangles[t].points;
        double rise;
        winding +=
            tp_slant_ray(points[inner->root], points[p[0]], points[p[1]], points[p[2]], &rise);
    }
    return winding != 0;
}

static int compare_by_volume(const void *left, const void *right)
{
    const shell *a = *(shell *const *)left, *b = *(shell *const *)right;
    int order = TP_ORDER(fabs(b->volume), fabs(a->volume));
    return order ? order : TP_ORDER(a->root, b->root);
}

// A shell that faces the other way from the solid just round it is a cavity. Any other is a body.
static bool nest_shells(assembly *self)
{
    tp_cut_mesh *source = self->source;
    if (self->shell_count > TEPHRA_MAX_MESH_PARTS)
    {
        tp_fail(self->scratch->context, TEPHRA_ERROR_INVALID,
                "%s: cannot fracture: too many pieces: the mesh has %u shells, and the limit is %d",
                source->name, self->shell_count, TEPHRA_MAX_MESH_PARTS);
        return false;
    }
    shell **order = tp_arena_array(self->scratch, self->shell_count, sizeof(shell *));
    if (!order)
        return false;
    for (uint32_t i = 0; i < self->shell_count; i++)
        order[i] = &self->shells[i];
    qsort((void *)order, self->shell_count, sizeof(shell *), compare_by_volume);
    for (uint32_t i = 0; i < self->shell_count; i++)
    {
        shell *own = order[i];
        if (is_flat(own))
            return refuse_flat(self, own);
        if (tp_is_cancelled(self->scratch->context))
            return false;
        const shell *outer = NULL;
        for (uint32_t k = i; !outer && k-- > 0;)
            outer = encloses(self, order[k], own) ? order[k] : NULL;
        own->cavity = outer && !outer->cavity && (outer->volume < 0) != (own->volume < 0);
        own->turned = own->cavity ? outer->turned : own->volume < 0;
        own->body = own->cavity ? outer->body : source->body_count++;
        source->volume += own->turned ? -own->volume : own->volume;
    }
    return true;
}

static bool build_bodies(assembly *self, tp_arena *arena)
{
    tp_cut_mesh *source = self->source;
    tp_polyhedron *bodies = tp_arena_array(arena, source->body_count, sizeof *bodies);
    tp_dvec *points = tp_arena_array(arena, source->point_count, sizeof *points);
    tp_edge *edges = tp_arena_array(arena, self->edge_count, sizeof *edges);
    uint32_t *numbers = tp_arena_array(self->scratch, source->point_count, sizeof *numbers);
    if (!bodies || !points || !edges || !numbers)
        return false;
    source->bodies = bodies;
    for (uint32_t p = 0; p < source->point_count; p++)
        numbers[p] = bodies[self->shells[self->shell_of[p]].body].points.count++;
    for (size_t e = 0; e < self->edge_count; e++)
        bodies[self->shells[self->shell_of[self->edges[e].from]].body].edges.capacity++;
    for (tp_polyhedron *body = bodies; body < bodies + source->body_count; body++)
    {
        body->points.items = points;
        body->edges.items = edges;
        points += body->points.count;
        edges += body->edges.capacity;
    }
    for (uint32_t p = 0; p < source->point_count; p++)
        bodies[self->shells[self->shell_of[p]].body].points.items[numbers[p]] = source->points[p];
    for (const tp_edge *edge = self->edges; edge < self->edges + self->edge_count; edge++)
    {
        const shell *own = &self->shells[self->shell_of[edge->from]];
        uint32_t from = numbers[edge->from], to = numbers[edge->to];
        bodies[own->body].edges.items[bodies[own->body].edges.count++] =
            (tp_edge){own->turned ? to : from, own->turned ? from : to, edge->left, edge->right};
    }
    for (uint32_t t = 0; t < source->triangle_count; t++)
    {
        tp_cut_triangle *triangle = &source->triangles[t], was = *triangle;
        const shell *own = &self->shells[self->shell_of[was.points[0]]];
        triangle->body = own->body;
        triangle->turned = own->turned;
        for (int i = 0; own->turned && i < 3; i++)
        {
            triangle->points[i] = was.points[2 - i];
            triangle->vertices[i] = was.vertices[2 - i];
        }
    }
    return true;
}

bool tp_cut_mesh_assemble(tp_arena *arena, tp_cut_mesh *source)
{
    if (source->triangle_count == 0)
    {
        tp_fail(arena->context, TEPHRA_ERROR_INVALID,
                "%s: cannot fracture: the mesh has no volume, as no triangle has three corners",
                source->name);
        return false;
    }
    tp_arena scratch = {.context = arena->context};
    assembly self = {.scratch = &scratch, .source = source};
    bool ok =
        find_shells(&self) && find_edges(&self) && nest_shells(&self) && build_bodies(&self, arena);
    tp_arena_destroy(scratch);
    return ok;
}
