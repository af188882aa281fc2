// Seeds lie on random chords through the solid, each taken in proportion to its length. That is
// even by volume, and wastes no tries on the space round a thin wall.
#include "geometry/fracture_steps.h"

#include "geometry/pairs.h"

static const tp_dvec SLANT = {0.7548776662466927, 1, 0.5698402909980532};

enum
{
    TRIES = 3, // for each seed, of which the farthest from the others is kept
};

// Where a point's ray meets y = 0, and the point's height.
static tp_dvec sheared(tp_dvec p)
{
    return (tp_dvec){p.x - SLANT.x * p.y, p.y, p.z - SLANT.z * p.y};
}

int tp_slant_ray(tp_dvec from, tp_dvec a, tp_dvec b, tp_dvec c, double *rise)
{
    a = sheared(tp_dsub(a, from));
    b = sheared(tp_dsub(b, from));
    c = sheared(tp_dsub(c, from));
    double u = tp_dcross(b, c).y, v = tp_dcross(c, a).y, w = tp_dcross(a, b).y;
    int side = (u > 0 && v > 0 && w > 0) - (u < 0 && v < 0 && w < 0);
    *rise = side ? (u * a.y + v * b.y + w * c.y) / (u + v + w) : 0;
    return *rise > 0 ? side : 0;
}

typedef struct chord
{
    tp_dvec start;
    double rise; // to where it leaves its body; 0 until that is found
    uint32_t body;
} chord;

typedef struct scatter
{
    const tp_cut_mesh *source;
    uint64_t state;
    chord *chords;
} scatter;

static double draw(scatter *self)
{
    self->state += 0x9e3779b97f4a7c15U;
    return (double)(tp_mix64(self->state) >> 11) * 0x1p-53;
}

// An index at random, given the running totals of their weights.
static uint32_t draw_index(scatter *self, const double *totals, uint32_t count)
{
    double target = draw(self) * totals[count - 1];
    uint32_t low = 0, high = count - 1;
    while (low < high)
    {
        uint32_t middle = (low + high) / 2;
        if (totals[middle] > target)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void include_shadow(const tp_cut_mesh *source, tp_box *box, tp_dvec p)
{
    p = sheared(tp_dscale(tp_dsub(p, source->points[0]), 1 / source->size));
    tp_box_include(box, (tephra_vec3){(float)p.x, 0, (float)p.z});
}

static tp_boxed start_chord(scatter *self, const double *totals, uint32_t index)
{
    const tp_cut_mesh *source = self->source;
    const tp_cut_triangle *triangle =
        &source->triangles[draw_index(self, totals, source->triangle_count)];
    double across = draw(self);
    double out = sqrt(draw(self));
    const uint32_t *p = triangle->points;
    tp_dvec start = tp_dlerp(source->points[p[0]],
                             tp_dlerp(source->points[p[1]], source->points[p[2]], across), out);
    self->chords[index] = (chord){start, 0, triangle->body};
    tp_boxed shadow = {TP_EMPTY_BOX, index};
    include_shadow(source, &shadow.box, start);
    return shadow;
}

static bool end_chord(void *user, uint32_t index, uint32_t exit)
{
    scatter *self = user;
    chord *own = &self->chords[index];
    const tp_cut_triangle *triangle = &self->source->triangles[exit];
    const tp_dvec *points = self->source->points;
    const uint32_t *p = triangle->points;
    double rise;
    if (triangle->body == own->body &&
        tp_slant_ray(own->start, points[p[0]], points[p[1]], points[p[2]], &rise) &&
        (own->rise == 0 || rise < own->rise))
        own->rise = rise;
    return true;
}

static void place_seeds(scatter *self, const double *totals, uint32_t chord_count, tp_dvec *seeds,
                        uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
    {
        double roomiest = -1;
        for (int attempt = 0; attempt < TRIES; attempt++)
        {
            const chord *own = &self->chords[draw_index(self, totals, chord_count)];
            tp_dvec seed = tp_position_plus(own->start, SLANT, draw(self) * own->rise);
            double room = HUGE_VAL;
            for (uint32_t k = 0; k < i && room > roomiest; k++)
            {
                tp_dvec apart = tp_dsub(seeds[k], seed);
                room = TP_MIN(room, tp_ddot(apart, apart));
            }
            seeds[i] = room > roomiest ? seed : seeds[i];
            roomiest = TP_MAX(room, roomiest);
        }
    }
}

bool tp_scatter_seeds(tp_context *context, const tp_cut_mesh *source, uint64_t seed, tp_dvec *seeds,
                      uint32_t count)
{
    uint32_t chord_count = 8 * count + 512;
    tp_arena scratch = {.context = context};
    scatter self = {source, tp_mix64(seed), tp_arena_array(&scratch, chord_count, sizeof(chord))};
    double *totals =
        tp_arena_array(&scratch, TP_MAX(source->triangle_count, chord_count), sizeof *totals);
    tp_boxes starts = {tp_arena_array(&scratch, chord_count, sizeof(tp_boxed)), chord_count};
    tp_boxes exits = {tp_arena_array(&scratch, source->triangle_count, sizeof(tp_boxed)), 0};
    bool ok = self.chords && totals && starts.items && exits.items;
    if (ok)
    {
        double total = 0;
        for (uint32_t t = 0; t < source->triangle_count; t++)
        {
            double facing = tp_ddot(tp_cut_mesh_normal(source, t), SLANT);
            totals[t] = total += fmax(-facing, 0);
            tp_boxed shadow = {TP_EMPTY_BOX, t};
            for (int i = 0; i < 3; i++)
                include_shadow(source, &shadow.box, source->points[source->triangles[t].points[i]]);
            if (facing > 0)
                exits.items[exits.count++] = shadow;
        }
        for (uint32_t i = 0; i < chord_count; i++)
            starts.items[i] = start_chord(&self, totals, i);
        tp_pairs_between(starts, exits, end_chord, &self);
        total = 0;
        for (uint32_t i = 0; i < chord_count; i++)
            totals[i] = total += self.chords[i].rise;
        place_seeds(&self, totals, chord_count, seeds, count);
    }
    tp_arena_destroy(scratch);
    return ok;
}
