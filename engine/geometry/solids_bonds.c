// Two parts are bonded where triangles of theirs lie face to face, or where one is sunk in the
// other. An open part stands in with its hull, and one that is only a sheet also holds by its
// border.
#include "geometry/solids_bonds.h"

#include "base/list.h"
#include "geometry/pairs.h"

#include <stdlib.h>
#include <string.h>

typedef struct facet
{
    tephra_vec3 corners[3], normal;
} facet;

typedef struct skin
{
    tp_boxes facets;
    tp_box box;
    double size, gap; // `gap` is the widest that still counts as touching
    bool sheet;
} skin;

typedef struct search
{
    tp_context *context;
    const tp_solids *solids;
    const tp_mass *masses;
    facet *facets;
    tp_boxed *boxes;
    uint32_t facet_count;
    skin *skins;
    TP_LIST(tp_bond) bonds;
    // Of the pair in hand.
    double gap, area_wanted;
    bool concave; // both are
} search;

static tp_box grown(tp_box box, double by)
{
    for (int c = 0; c < 3; c++)
    {
        box.min[c] -= (float)by;
        box.max[c] += (float)by;
    }
    return box;
}

static void add_facet(search *self, skin *to, tp_dvec a, tp_dvec b, tp_dvec c)
{
    tp_dvec normal = tp_dunit(tp_dnormal(a, b, c), (tp_dvec){0, 0, 0});
    facet made = {{tp_narrow(a), tp_narrow(b), tp_narrow(c)}, tp_narrow(normal)};
    tp_box box = TP_EMPTY_BOX;
    for (int i = 0; i < 3; i++)
        tp_box_include(&box, made.corners[i]);
    to->facets.items[to->facets.count++] = (tp_boxed){grown(box, to->gap / 2), self->facet_count};
    self->facets[self->facet_count++] = made;
}

static void add_hull(search *self, skin *to, const tp_solid *solid)
{
    const tp_hull *hull = &solid->hull;
    for (const tp_hull_face *face = hull->faces; face < hull->faces + hull->face_count; face++)
        for (uint32_t i = 2; i < face->corner_count; i++)
        {
            const uint32_t picks[3] = {0, i - 1, i};
            tp_dvec p[3];
            for (int k = 0; k < 3; k++)
                p[k] =
                    tp_dadd(tp_widen(hull->vertices[hull->corners[face->first_corner + picks[k]]]),
                            tp_widen(solid->centre));
            add_facet(self, to, p[0], p[1], p[2]);
        }
}

static void add_surface(search *self, skin *to, const tephra_mesh_data *mesh,
                        const tephra_mesh_surface *surface, bool inside_out)
{
    for (uint32_t i = 0; i + 2 < surface->index_count; i += 3)
    {
        tp_dvec p[3];
        for (uint32_t k = 0; k < 3; k++)
            p[inside_out ? 2 - k : k] =
                tp_dvec_of(mesh->vertices[mesh->indices[surface->first_index + i + k]].position);
        add_facet(self, to, p[0], p[1], p[2]);
    }
}

static void add_skin(search *self, const tephra_mesh_data *mesh, uint32_t part)
{
    const tp_solid *solid = &self->solids->items[part];
    skin *made = &self->skins[part];
    made->size = tp_position_length(tp_box_span(&solid->hull.box));
    // Cutting tools leave a few millimetres between cells, and more in a large object.
    made->gap = fmax(0.015 * made->size, fmin(0.005, 0.05 * made->size));
    made->sheet = !self->masses[part].closed &&
                  self->masses[part].area < 0.75 * tp_mass_of_hull(&solid->hull).area;
    made->facets.items = self->boxes + self->facet_count;
    if (!self->masses[part].closed)
        add_hull(self, made, solid);
    else
        for (uint32_t s = 0; s < mesh->parts[part].surface_count; s++)
            add_surface(self, made, mesh, &mesh->surfaces[mesh->parts[part].first_surface + s],
                        self->masses[part].inside_out);
    made->box = TP_EMPTY_BOX;
    for (size_t i = 0; i < made->facets.count; i++)
        tp_box_merge(&made->box, &made->facets.items[i].box);
}

enum
{
    // A cut adds one corner to a convex polygon. The rest is for rounding.
    MOST_CORNERS = 2 * TP_HULL_MOST_FACES,
};

typedef struct polygon
{
    tp_dvec corners[MOST_CORNERS];
    int count;
} polygon;

static void start_polygon(polygon *shape, const facet *from)
{
    for (shape->count = 0; shape->count < 3; shape->count++)
        shape->corners[shape->count] = tp_widen(from->corners[shape->count]);
}

// Keeps what has dot(normal, x) <= offset.
static void clip(polygon *shape, tp_dvec normal, double offset)
{
    tp_dvec kept[MOST_CORNERS];
    int count = 0;
    for (int i = 0; i < shape->count && count + 2 <= MOST_CORNERS; i++)
    {
        tp_dvec p = shape->corners[i], q = shape->corners[i + 1 < shape->count ? i + 1 : 0];
        double here = tp_ddot(normal, p) - offset, there = tp_ddot(normal, q) - offset;
        if (here <= 0)
            kept[count++] = p;
        if ((here <= 0) != (there <= 0))
            kept[count++] = tp_dlerp(p, q, here / (here - there));
    }
    memcpy(shape->corners, kept, (size_t)count * sizeof *kept);
    shape->count = count;
}

// What of `b` lies straight above or below `a`, and `inset` from its sides.
static void project(polygon *shape, const facet *a, const facet *b, double inset)
{
    start_polygon(shape, b);
    for (int i = 0; i < 3; i++)
    {
        tp_dvec from = tp_widen(a->corners[i]);
        tp_dvec out =
            tp_dcross(tp_dsub(tp_widen(a->corners[(i + 1) % 3]), from), tp_widen(a->normal));
        clip(shape, out, tp_ddot(out, from) - inset * tp_position_length(out));
    }
}

static bool straddles(const polygon *shape, const facet *plane, double depth)
{
    bool above = false, below = false;
    for (int i = 0; i < shape->count; i++)
    {
        double height = tp_ddot(tp_widen(plane->normal),
                                tp_dsub(shape->corners[i], tp_widen(plane->corners[0])));
        above = above || height > depth;
        below = below || height < -depth;
    }
    return above && below;
}

static bool pierces(const facet *a, const facet *b, double depth)
{
    polygon shape;
    start_polygon(&shape, b);
    if (!straddles(&shape, a, depth))
        return false;
    project(&shape, a, b, depth);
    return straddles(&shape, a, depth);
}

// Takes off the area that two facets share, and ends the search once there is enough.
static bool visit_facets(void *user, uint32_t first, uint32_t second)
{
    search *self = user;
    const facet *a = &self->facets[first], *b = &self->facets[second];
    tp_dvec normal = tp_widen(a->normal);
    if (tp_ddot(normal, tp_widen(b->normal)) > -0.9995)
        return !self->concave || !pierces(a, b, 0.02 * self->gap);
    polygon shared;
    project(&shared, a, b, 0);
    const tp_dvec *p = shared.corners;
    double area = 0, longest = 0;
    for (int i = 0; i < shared.count; i++)
    {
        if (fabs(tp_ddot(normal, tp_dsub(p[i], tp_widen(a->corners[0])))) > self->gap)
            return true;
        longest = fmax(longest, tp_position_length(tp_dsub(p[i], p[0])));
        area += i < 2 ? 0 : tp_position_length(tp_dnormal(p[0], p[i - 1], p[i])) / 2;
    }
    // Rounding leaves a hair of overlap along an edge that parts only meet at.
    if (area > 0.003 * self->gap * longest)
        self->area_wanted -= area;
    return self->area_wanted > 0;
}

// Whether some of a part's surface is well inside another part, if that one is its hull.
static bool is_sunk(const search *self, uint32_t part, uint32_t into)
{
    const tp_solid *solid = &self->solids->items[into];
    if (!solid->convex)
        return false;
    const tp_boxes *list = &self->skins[part].facets;
    for (size_t i = 0; i < list->count; i++)
    {
        polygon rest;
        start_polygon(&rest, &self->facets[list->items[i].id]);
        for (uint32_t f = 0; rest.count > 0 && f < solid->hull.face_count; f++)
        {
            const tp_hull_face *face = &solid->hull.faces[f];
            tp_dvec normal = tp_widen(face->normal);
            clip(&rest, normal,
                 face->offset + tp_ddot(normal, tp_widen(solid->centre)) - self->gap / 2);
        }
        if (rest.count > 0)
            return true;
    }
    return false;
}

// Whether a sheet touches another part's hull along a line, and not just at a point.
static bool borders(const search *self, uint32_t part, uint32_t other)
{
    const tp_solid *sheet = &self->solids->items[part], *solid = &self->solids->items[other];
    tp_dvec shift = tp_dsub(tp_widen(sheet->centre), tp_widen(solid->centre));
    tp_box touching = TP_EMPTY_BOX;
    for (uint32_t v = 0; self->skins[part].sheet && v < sheet->hull.vertex_count; v++)
    {
        tp_dvec p = tp_dadd(tp_widen(sheet->hull.vertices[v]), shift);
        const tp_hull_face *face = solid->hull.faces, *end = face + solid->hull.face_count;
        while (face < end && tp_ddot(tp_widen(face->normal), p) - face->offset <= self->gap / 4)
            face++;
        if (face < end)
            continue;
        tp_box_include(&touching, tp_narrow(p));
        if (tp_position_length(tp_box_span(&touching)) > 4 * self->gap)
            return true;
    }
    return false;
}

static bool visit_parts(void *user, uint32_t a, uint32_t b)
{
    search *self = user;
    const skin *first = &self->skins[a], *second = &self->skins[b];
    double size = fmin(first->size, second->size);
    self->gap = fmin(first->gap, second->gap);
    self->area_wanted = 1e-6 * size * size;
    self->concave = !self->solids->items[a].convex && !self->solids->items[b].convex;
    if (tp_is_cancelled(self->context))
        return false;
    if (tp_pairs_between(first->facets, second->facets, visit_facets, self) &&
        !is_sunk(self, a, b) && !is_sunk(self, b, a) && !borders(self, a, b) &&
        !borders(self, b, a))
        return true;
    if (!TP_LIST_MAKE_ROOM(self->context, self->bonds))
        return false;
    self->bonds.items[self->bonds.count++] = (tp_bond){TP_MIN(a, b), TP_MAX(a, b)};
    return true;
}

static int compare_bonds(const void *left, const void *right)
{
    const tp_bond *p = left, *q = right;
    return p->a != q->a ? TP_ORDER(p->a, q->a) : TP_ORDER(p->b, q->b);
}

bool tp_find_bonds(tp_arena *arena, const tephra_mesh_data *mesh, const tp_mass *masses,
                   tp_solids *solids)
{
    size_t most = 0;
    for (uint32_t i = 0; solids->count > 1 && i < solids->count; i++)
    {
        most += masses[i].closed ? 0 : 2 * solids->items[i].hull.vertex_count;
        for (uint32_t s = 0; masses[i].closed && s < mesh->parts[i].surface_count; s++)
            most += mesh->surfaces[mesh->parts[i].first_surface + s].index_count / 3;
    }
    tp_arena scratch = {.context = arena->context};
    search self = {.context = arena->context, .solids = solids, .masses = masses};
    self.facets = tp_arena_array(&scratch, most, sizeof *self.facets);
    self.boxes = tp_arena_array(&scratch, most, sizeof *self.boxes);
    self.skins = tp_arena_array(&scratch, solids->count, sizeof *self.skins);
    tp_boxes parts = {tp_arena_array(&scratch, solids->count, sizeof *parts.items), 0};
    bool ok = self.facets && self.boxes && self.skins && parts.items;
    for (uint32_t i = 0; ok && solids->count > 1 && i < solids->count; i++)
    {
        add_skin(&self, mesh, i);
        parts.items[parts.count++] = (tp_boxed){self.skins[i].box, i};
    }
    ok = ok && tp_pairs_among(parts, visit_parts, &self);
    tp_bond *bonds = ok ? tp_arena_array(arena, self.bonds.count, sizeof *bonds) : NULL;
    if (bonds && self.bonds.count > 0)
        qsort(memcpy(bonds, self.bonds.items, self.bonds.count * sizeof *bonds), self.bonds.count,
              sizeof *bonds, compare_bonds);
    solids->bonds = bonds;
    solids->bond_count = self.bonds.count;
    TP_LIST_RELEASE(arena->context, self.bonds);
    tp_arena_destroy(scratch);
    return bonds != NULL;
}
