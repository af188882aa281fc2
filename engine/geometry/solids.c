#include "geometry/solids.h"

#include "geometry/model.h"
#include "geometry/solids_bonds.h"

#include <float.h>

static float within_floats(double value)
{
    return (float)fmax(-FLT_MAX, fmin(value, FLT_MAX));
}

// `points` has room for the part's vertices, and for one if it has none.
static bool wrap_part(tp_arena *arena, const tephra_mesh_data *mesh, uint32_t index, tp_dvec centre,
                      tephra_vec3 *points, tp_hull *hull)
{
    const tephra_mesh_part *part = &mesh->parts[index];
    points[0] = (tephra_vec3){0, 0, 0};
    for (uint32_t i = 0; i < part->vertex_count; i++)
        points[i] = tp_narrow(tp_dsub(tp_dvec_of(mesh->vertices[part->first_vertex + i].position),
                                      tp_widen(tp_narrow(centre))));
    return tp_hull_build(arena, points, TP_MAX(part->vertex_count, 1), hull);
}

static bool build_solid(tp_arena *arena, const tephra_mesh_data *mesh, uint32_t part, tp_mass mass,
                        tephra_vec3 *points, tp_solid *solid)
{
    bool closed = mass.closed;
    if (!closed)
    {
        tp_box box = tp_mesh_box(mesh, part, 1);
        tp_dvec middle = mesh->parts[part].vertex_count ? tp_box_middle(&box) : mass.centre;
        tp_arena scratch = {.context = arena->context};
        bool ok = wrap_part(&scratch, mesh, part, middle, points, &solid->hull);
        mass = ok ? tp_mass_of_hull(&solid->hull) : mass;
        mass.centre = tp_dadd(mass.centre, tp_widen(tp_narrow(middle)));
        tp_arena_destroy(scratch);
        if (!ok)
            return false;
    }
    if (!wrap_part(arena, mesh, part, mass.centre, points, &solid->hull))
        return false;
    solid->centre = tp_narrow(mass.centre);
    solid->volume = fmaxf(within_floats(mass.volume), FLT_MIN);
    for (int i = 0; i < 3; i++)
    {
        for (int k = 0; k < 3; k++)
            solid->inertia[i][k] = within_floats(mass.inertia[i][k]);
        solid->inertia[i][i] = fmaxf(solid->inertia[i][i], FLT_MIN);
    }
    tp_mass wrapped = tp_mass_of_hull(&solid->hull);
    solid->convex = closed && fabs(wrapped.volume - mass.volume) < 5e-4 * mass.volume &&
                    fabs(wrapped.area - mass.area) < 5e-4 * mass.area;
    return true;
}

// Shapes count only to a 256th of the whole. The steps fall away from round numbers, where models
// tend to have their corners.
static uint32_t signature_of(const tephra_mesh_data *mesh, const tp_box *whole,
                             const tp_solid *items)
{
    double size = tp_position_length(tp_box_span(whole)), scale = size > 0 ? 256 / size : 0;
    uint64_t hash = mesh->part_count;
    for (uint32_t i = 0; i < mesh->part_count; i++)
    {
        for (const char *c = mesh->parts[i].name; c && *c; c++)
            hash = tp_mix64(hash + (unsigned char)*c);
        if (mesh->parts[i].vertex_count == 0)
            continue;
        tp_box box = tp_mesh_box(mesh, i, 1);
        const tp_dvec marks[] = {tp_dvec_of(box.min), tp_dvec_of(box.max),
                                 tp_widen(items[i].centre)};
        for (size_t m = 0; m < TP_COUNT_OF(marks); m++)
        {
            tp_dvec p = tp_dscale(tp_dsub(marks[m], tp_dvec_of(whole->min)), scale);
            const double along[3] = {p.x, p.y, p.z};
            for (int c = 0; c < 3; c++)
                hash = tp_mix64(hash + 256 + (uint64_t)fmax(0, fmin(along[c] + 0.382, 512)));
        }
    }
    return (uint32_t)(hash >> 32);
}

bool tp_solids_build(tp_arena *arena, const tephra_mesh_data *mesh, tp_solids *solids)
{
    uint32_t count = mesh->part_count, most = 1;
    for (uint32_t i = 0; i < count; i++)
        most = TP_MAX(most, mesh->parts[i].vertex_count);
    tp_arena scratch = {.context = arena->context};
    tp_solid *items = tp_arena_array(arena, count, sizeof *items);
    tp_mass *masses = tp_arena_array(&scratch, count, sizeof *masses);
    tephra_vec3 *points = tp_arena_array(&scratch, most, sizeof *points);
    *solids = (tp_solids){.items = items, .count = count, .box = tp_mesh_box(mesh, 0, count)};

    bool ok = items && masses && points;
    for (uint32_t i = 0; ok && i < count; i++)
    {
        masses[i] = tp_mass_of_part(mesh, i);
        ok = !tp_is_cancelled(arena->context) &&
             build_solid(arena, mesh, i, masses[i], points, &items[i]);
    }
    ok = ok && tp_find_bonds(arena, mesh, masses, solids);
    solids->signature = ok ? signature_of(mesh, &solids->box, items) : 0;
    tp_arena_destroy(scratch);
    return ok;
}
