#include "geometry/solids_mass.h"

#include "base/random.h"
#include "geometry/model.h"

// Of the tetrahedra between `origin` and each triangle.
typedef struct sums
{
    tp_dvec origin;
    double volume, area, first[3], second[3][3];
} sums;

static void add_triangle(sums *sum, tp_dvec a, tp_dvec b, tp_dvec c)
{
    a = tp_dsub(a, sum->origin);
    b = tp_dsub(b, sum->origin);
    c = tp_dsub(c, sum->origin);
    tp_dvec normal = tp_dnormal(a, b, c), all = tp_dadd(tp_dadd(a, b), c);
    double volume = tp_ddot(a, normal) / 6;
    const double p[4][3] = {
        {a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}, {all.x, all.y, all.z}};
    sum->volume += volume;
    sum->area += tp_position_length(normal) / 2;
    for (int i = 0; i < 3; i++)
    {
        sum->first[i] += volume / 4 * p[3][i];
        for (int k = 0; k < 3; k++)
            sum->second[i][k] +=
                volume / 20 *
                (p[0][i] * p[0][k] + p[1][i] * p[1][k] + p[2][i] * p[2][k] + p[3][i] * p[3][k]);
    }
}

static tp_mass conclude(const sums *sum, bool closed)
{
    tp_mass mass = {.volume = fabs(sum->volume), .area = sum->area, .centre = sum->origin};
    // A sheet with a face on each side is closed round nothing.
    if (mass.volume <= 1e-7 * sum->area * sqrt(sum->area) && (closed || mass.volume == 0))
        return mass;
    mass.closed = closed;
    mass.inside_out = closed && sum->volume < 0;
    double spread[3][3], trace = 0, sign = sum->volume < 0 ? -1 : 1;
    for (int i = 0; i < 3; i++)
    {
        for (int k = 0; k < 3; k++)
            spread[i][k] = sign * (sum->second[i][k] - sum->first[i] * sum->first[k] / sum->volume);
        trace += spread[i][i];
    }
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++)
            mass.inertia[i][k] = (i == k ? trace : 0) - spread[i][k];
    mass.centre = tp_position_plus(
        sum->origin, (tp_dvec){sum->first[0], sum->first[1], sum->first[2]}, 1 / sum->volume);
    return mass;
}

// Of the grid cell that a point is in, so that the sides of a seam may differ by rounding. The
// grid's lines keep away from round numbers.
static uint64_t hash_place(tp_dvec p)
{
    return tp_hash_position(
        (float[]){(float)floor(p.x + 0.382), (float)floor(p.y + 0.382), (float)floor(p.z + 0.382)});
}

tp_mass tp_mass_of_part(const tephra_mesh_data *mesh, uint32_t part)
{
    tp_box box = tp_mesh_box(mesh, part, 1);
    sums sum = {.origin =
                    mesh->parts[part].vertex_count ? tp_box_middle(&box) : (tp_dvec){0, 0, 0}};
    // In a closed surface each edge is run as often one way as the other, so these hashes cancel.
    uint64_t balance = 0;
    double steps = 0x1p16 / fmax(tp_position_length(tp_box_span(&box)), 1e-30);
    for (uint32_t s = 0; s < mesh->parts[part].surface_count; s++)
    {
        const tephra_mesh_surface *surface = &mesh->surfaces[mesh->parts[part].first_surface + s];
        for (uint32_t i = 0; i + 2 < surface->index_count; i += 3)
        {
            tp_dvec p[3];
            uint64_t hashes[3];
            for (uint32_t k = 0; k < 3; k++)
            {
                const float *at =
                    mesh->vertices[mesh->indices[surface->first_index + i + k]].position;
                p[k] = tp_dvec_of(at);
                hashes[k] = hash_place(tp_dscale(tp_dsub(p[k], sum.origin), steps));
            }
            for (int k = 0; k < 3; k++)
            {
                uint64_t from = hashes[k], to = hashes[(k + 1) % 3];
                balance += tp_mix64(3 * from + to) - tp_mix64(3 * to + from);
            }
            add_triangle(&sum, p[0], p[1], p[2]);
        }
    }
    return conclude(&sum, balance == 0);
}

tp_mass tp_mass_of_hull(const tp_hull *hull)
{
    sums sum = {.origin = tp_box_middle(&hull->box)};
    for (const tp_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
    {
        const uint8_t *corners = hull->corners + face->first_corner;
        for (uint32_t i = 2; i < face->corner_count; i++)
            add_triangle(&sum, tp_widen(hull->vertices[corners[0]]),
                         tp_widen(hull->vertices[corners[i - 1]]),
                         tp_widen(hull->vertices[corners[i]]));
    }
    return conclude(&sum, true);
}
