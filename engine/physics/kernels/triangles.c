// Hull against a mesh: each triangle by separating axes, and their points pooled by normal.
#include "physics/kernels/meeting.h"

static const float SAME_NORMAL = 0.9998F; // the cosine of about a degree

typedef struct search
{
    const tp_meeting *meeting;
    const tp_placed *a;
    float scale, travel, reach;
    tephra_vec3 centre;
    tp_patch *patches;
    uint32_t count;
} search;

/// An axis other than the triangle's normal, and the triangle's edges that it comes from.
typedef struct edge_axis
{
    tp_axis axis;
    uint32_t edges;
} edge_axis;

static float merit_of(const search *self, tephra_vec3 normal, float gap)
{
    return tp_merit(self->meeting, gap, tp_dot(normal, self->meeting->way), self->travel);
}

static edge_axis best_of_hulls_faces(const search *self, const tephra_vec3 *corners)
{
    const tp_placed *a = self->a;
    edge_axis best = {.axis.merit = -INFINITY};
    for (uint32_t face = 0; face < a->form->hull->face_count; face++)
    {
        tephra_vec3 out = tp_face_normal(a, face);
        float heights[3] = {tp_dot(out, corners[0]), tp_dot(out, corners[1]),
                            tp_dot(out, corners[2])};
        int lowest = heights[1] < heights[0];
        lowest = heights[2] < heights[lowest] ? 2 : lowest;
        float gap = heights[lowest] - a->planes[3][face], merit = merit_of(self, negated(out), gap);
        if (merit > best.axis.merit)
            best = (edge_axis){{negated(out), gap, merit, face, TP_NONE},
                               1U << lowest | 1U << (lowest + 2) % 3};
    }
    return best;
}

static void try_edge(const search *self, const tephra_vec3 *corners, uint32_t index,
                     edge_axis *best)
{
    const tp_placed *a = self->a;
    const tp_hull *hull = a->form->hull;
    tephra_vec3 from = corners[index], along = tp_sub(corners[(index + 1) % 3], from);
    tephra_vec3 inwards = tp_sub(corners[(index + 2) % 3], from);
    float slopes[TP_PLACED_PLANES];
    for (uint32_t i = 0; i < a->form->plane_stride; i += TP_OCTET)
        store(slopes + i, dot3(load3(a->planes[0] + i, TP_PLACED_PLANES), splat3(along)));
    for (const tp_hull_edge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++)
    {
        // Only the hull's outline as seen along the triangle's edge gives an axis.
        float left = slopes[edge->left], right = slopes[edge->right];
        if (left * right >= 0)
            continue;
        tephra_vec3 out = tp_add_scaled(tp_scale(tp_face_normal(a, edge->left), fabsf(right)),
                                        tp_face_normal(a, edge->right), fabsf(left));
        if (tp_dot(out, inwards) < 0 || tp_dot(out, out) < 1e-20F)
            continue;
        tephra_vec3 normal = tp_scale(out, -1 / tp_length(out));
        float gap = tp_dot(normal, tp_sub(tp_vertex(a, edge->from), from));
        float merit = merit_of(self, normal, gap);
        uint32_t face = fabsf(left) < fabsf(right) ? edge->left : edge->right;
        if (merit > best->axis.merit)
            *best = (edge_axis){{normal, gap, merit, face, TP_NONE}, 1U << index};
    }
}

static float deepest(const search *self, const tp_patch *patch)
{
    float gap = INFINITY;
    for (const struct tp_patch_point *p = patch->points; p < patch->points + patch->count; p++)
        gap = fminf(gap, tp_least_gap(self->meeting, patch->normal, p->arm, p->gap));
    return gap;
}

// With no patch free, the shallowest gives way.
static void pool(search *self, const tp_patch *found)
{
    tp_patch *end = self->patches + self->count, *patch = self->patches;
    while (patch < end && tp_dot(patch->normal, found->normal) < SAME_NORMAL)
        patch++;
    if (patch < end)
    {
        for (uint32_t i = 0; i < found->count; i++)
            tp_patch_add(self->meeting, patch, found->points[i].arm, found->points[i].gap);
        return;
    }
    if (self->count < TP_MOST_PATCHES)
    {
        self->patches[self->count++] = *found;
        return;
    }
    tp_patch *shallowest = self->patches;
    for (patch = shallowest + 1; patch < end; patch++)
        shallowest = deepest(self, patch) > deepest(self, shallowest) ? patch : shallowest;
    if (deepest(self, found) < deepest(self, shallowest))
        *shallowest = *found;
}

// Returns false if the triangle has nothing to add. `overlap` is how deep A really is in it, and
// may be left alone if that is under the slop.
static bool choose_axis(const search *self, const tp_triangle *triangle, const tephra_vec3 *corners,
                        uint32_t ridges, tp_axis *axis, float *overlap)
{
    float slop = self->meeting->slop;
    edge_axis other = best_of_hulls_faces(self, corners);
    if (other.axis.merit > self->reach)
        return false;
    bool inland = !triangle->ridges; // the floor goes on all round it
    if (inland && axis->gap > -slop)
        return true;
    for (uint32_t i = 0; i < 3; i++)
        try_edge(self, corners, i, &other);
    *overlap = -TP_MAX(other.axis.gap, axis->gap);
    // A way out that takes A's centre past the triangle leads through some other.
    if (inland || other.axis.merit <= axis->merit + slop * 0.05F ||
        other.axis.gap < tp_lowest_along(self->a, other.axis.normal))
        return true;
    if (other.edges & ridges)
    {
        *axis = other.axis;
        return axis->merit < self->reach;
    }
    // Only a neighbour can be met that way. This one's plane still counts, unless A is far through
    // it and all but beside the triangle, as when it lies over the edge of a closed mesh.
    return other.axis.merit < self->reach && axis->gap > 4 * TP_MIN(other.axis.gap, -slop);
}

static tephra_vec3 lowest_corner(const tp_polygon *polygon, tephra_vec3 direction)
{
    tephra_vec3 lowest = polygon->corners[0];
    for (uint32_t i = 1; i < polygon->count; i++)
        lowest = tp_dot(tp_sub(polygon->corners[i], lowest), direction) < 0 ? polygon->corners[i]
                                                                            : lowest;
    return lowest;
}

static void meet_triangle(void *context, const tp_triangle *triangle)
{
    search *self = context;
    const tp_placed *a = self->a;
    tephra_vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = tp_sub(tp_scale(triangle->corners[i], self->scale), self->centre);
    bool behind = tp_dot(triangle->normal, corners[0]) > 0;
    tp_polygon of_a, of_b;
    of_b.normal = behind ? negated(triangle->normal) : triangle->normal;
    of_b.offset = tp_dot(of_b.normal, corners[0]);
    float gap = tp_lowest_along(a, of_b.normal) - of_b.offset;
    float overlap = 0;
    tp_axis axis = {of_b.normal, gap, merit_of(self, of_b.normal, gap), TP_NONE, TP_NONE};
    if (axis.merit > self->reach ||
        !choose_axis(self, triangle, corners, triangle->ridges >> (behind ? 3 : 0) & 7, &axis,
                     &overlap))
        return;

    of_b.count = 3;
    for (int i = 0; i < 3; i++)
        of_b.corners[i] = corners[behind ? 2 - i : i];
    tp_face_polygon(a, axis.face_a == TP_NONE ? tp_facing(a, negated(axis.normal)) : axis.face_a,
                    &of_a);
    tp_patch found;
    found.normal = axis.normal;
    found.time = tp_time_of(self->meeting, &axis);
    found.count = 0;
    tephra_vec3 tip = lowest_corner(&of_a, axis.normal);
    tp_clip(self->meeting, &of_a, &of_b, &found);
    if (found.count == 0 && overlap > self->meeting->slop) // the tip is under other triangles
        tp_patch_add(self->meeting, &found, tip, -overlap);
    if (found.count > 0)
        pool(self, &found);
}

uint32_t tp_meet_triangles(const tp_meeting *meeting, const tp_placed *a,
                           const tp_triangles *triangles, float scale, tephra_vec3 centre,
                           tp_patch patches[TP_MOST_PATCHES])
{
    float reach = meeting->margin + tp_length(meeting->turn) * a->radius;
    search self = {meeting, a, scale, tp_length(meeting->way), reach, centre, patches, 0};
    const float at[3] = {centre.x, centre.y, centre.z};
    const float way[3] = {meeting->way.x, meeting->way.y, meeting->way.z};
    tp_box box;
    for (int c = 0; c < 3; c++)
    {
        tephra_vec3 axis = {c == 0, c == 1, c == 2};
        box.min[c] = (at[c] + tp_lowest_along(a, axis) + TP_MIN(way[c], 0) - reach) / scale;
        box.max[c] =
            (at[c] - tp_lowest_along(a, negated(axis)) + TP_MAX(way[c], 0) + reach) / scale;
    }
    tp_triangles_query(triangles, &box, meet_triangle, &self);
    return self.count;
}
