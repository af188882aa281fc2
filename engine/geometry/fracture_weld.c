// Joins the vertices that a mesh has split for the sake of normals, UVs or materials.
#include "geometry/fracture_steps.h"

#include "geometry/pairs.h"
#include "geometry/solids_mass.h"

#include <float.h>

typedef struct welder
{
    tp_cut_mesh *source;
    uint32_t *same;    // sets of vertices
    uint32_t *groups;  // of each vertex: only those of one group are joined
    size_t pairs_left; // near pairs left to look at
} welder;

// A closed part stays apart from those that it touches. Open parts may close each other.
static void join_equal(welder *self, uint32_t *table, size_t slots)
{
    const tephra_mesh_data *mesh = self->source->mesh;
    memset(table, 0xff, slots * sizeof *table);
    for (uint32_t p = 0; p < mesh->part_count; p++)
    {
        uint32_t group = tp_mass_of_part(mesh, p).closed ? p : TP_NO_INDEX;
        for (uint32_t i = 0; i < mesh->parts[p].vertex_count; i++)
        {
            uint32_t v = mesh->parts[p].first_vertex + i;
            const float *at = mesh->vertices[v].position;
            size_t slot = (size_t)(tp_mix64(tp_hash_position(at) + group) % slots);
            for (; table[slot] != TP_NO_INDEX; slot = (slot + 1) % slots)
            {
                const float *other = mesh->vertices[table[slot]].position;
                if (self->groups[table[slot]] == group && at[0] == other[0] && at[1] == other[1] &&
                    at[2] == other[2])
                    break;
            }
            table[slot] = TP_MIN(table[slot], v);
            self->same[v] = table[slot];
            self->groups[v] = group;
        }
    }
}

static void list_triangles(tp_cut_mesh *source)
{
    const tephra_mesh_data *mesh = source->mesh;
    for (const tephra_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
        for (uint32_t s = 0; s < part->surface_count; s++)
        {
            const tephra_mesh_surface *surface = &mesh->surfaces[part->first_surface + s];
            for (uint32_t i = 0; i + 2 < surface->index_count; i += 3)
            {
                const uint32_t *v = mesh->indices + surface->first_index + i;
                source->triangles[source->triangle_count++] = (tp_cut_triangle){
                    .vertices = {v[0], v[1], v[2]}, .material = surface->material};
            }
        }
}

static bool join_pair(void *user, uint32_t a, uint32_t b)
{
    welder *self = user;
    if (self->groups[a] == self->groups[b])
        tp_set_join(self->same, a, b);
    return --self->pairs_left > 0;
}

// The two sides of a seam often differ by rounding, as sin(0) and sin(2 pi) do. Only vertices on
// open edges are looked at, so fine detail elsewhere is safe.
static bool join_near(welder *self, tp_arena *scratch)
{
    const tp_cut_mesh *source = self->source;
    uint32_t count = source->mesh->vertex_count;
    uint64_t *balances = tp_arena_array(scratch, count, sizeof *balances);
    if (!balances)
        return false;
    for (uint32_t t = 0; t < source->triangle_count; t++)
    {
        const uint32_t *v = source->triangles[t].vertices;
        for (int i = 0; i < 3; i++)
            balances[self->same[v[i]]] += tp_mix64(self->same[v[(i + 1) % 3]] + 1ULL) -
                                          tp_mix64(self->same[v[(i + 2) % 3]] + 1ULL);
    }
    size_t open = 0;
    for (uint32_t v = 0; v < count; v++)
        open += balances[v] != 0;
    tp_boxes list = {tp_arena_array(scratch, open, sizeof *list.items), 0};
    if (!list.items)
        return false;
    float reach = (float)(2e-6 * source->size + FLT_EPSILON * tp_box_reach(&source->box));
    for (uint32_t v = 0; v < count; v++)
    {
        const float *p = source->mesh->vertices[v].position;
        tp_box box = {{p[0], p[1], p[2]}, {p[0] + reach, p[1] + reach, p[2] + reach}};
        if (balances[v] != 0)
            list.items[list.count++] = (tp_boxed){box, v};
    }
    self->pairs_left = 64 * open + (1 << 24);
    tp_pairs_among(list, join_pair, self);
    return true;
}

// Triangles that welding has left with two corners are dropped.
static void number_points(welder *self, uint32_t *numbers)
{
    tp_cut_mesh *source = self->source;
    memset(numbers, 0xff, source->mesh->vertex_count * sizeof *numbers);
    uint32_t kept = 0;
    for (uint32_t t = 0; t < source->triangle_count; t++)
    {
        tp_cut_triangle triangle = source->triangles[t];
        uint32_t roots[3];
        for (int i = 0; i < 3; i++)
            roots[i] = tp_set_root(self->same, triangle.vertices[i]);
        if (roots[0] == roots[1] || roots[1] == roots[2] || roots[2] == roots[0])
            continue;
        for (int i = 0; i < 3; i++)
        {
            if (numbers[roots[i]] == TP_NO_INDEX)
            {
                numbers[roots[i]] = source->point_count;
                source->points[source->point_count++] =
                    tp_dvec_of(source->mesh->vertices[roots[i]].position);
            }
            triangle.points[i] = numbers[roots[i]];
        }
        source->triangles[kept++] = triangle;
    }
    source->triangle_count = kept;
}

bool tp_cut_mesh_weld(tp_arena *arena, tp_cut_mesh *source)
{
    const tephra_mesh_data *mesh = source->mesh;
    size_t triangles = 0, slots = 2 * (size_t)mesh->vertex_count + 1;
    for (uint32_t p = 0; p < mesh->part_count; p++)
        for (uint32_t s = 0; s < mesh->parts[p].surface_count; s++)
            triangles += mesh->surfaces[mesh->parts[p].first_surface + s].index_count / 3;
    source->points = tp_arena_array(arena, mesh->vertex_count, sizeof *source->points);
    source->triangles = tp_arena_array(arena, triangles, sizeof *source->triangles);

    tp_arena scratch = {.context = arena->context};
    welder self = {.source = source};
    self.same = tp_arena_array(&scratch, mesh->vertex_count, sizeof *self.same);
    self.groups = tp_arena_array(&scratch, mesh->vertex_count, sizeof *self.groups);
    uint32_t *table = tp_arena_array(&scratch, slots, sizeof *table);
    bool ok = source->points && source->triangles && self.same && self.groups && table;
    if (ok)
    {
        join_equal(&self, table, slots);
        list_triangles(source);
        ok = join_near(&self, &scratch);
    }
    if (ok)
        number_points(&self, table);
    tp_arena_destroy(scratch);
    return ok;
}
