// From an axis to at most four points.
#include "physics/kernels/meeting.h"

void tp_place(tp_placed *hull, const tp_form *form, const tp_basis *basis, float scale,
              tephra_vec3 centre)
{
    hull->form = form;
    hull->centre = centre;
    hull->radius = form->hull->radius * scale;
    for (uint32_t i = 0; i < form->vertex_stride; i += TP_OCTET)
    {
        octet3 vertex = load3(form->vertices + i, form->vertex_stride);
        vertex = basis ? apply3(basis, vertex) : vertex;
        store3(hull->vertices[0] + i, TP_PLACED_VERTICES,
               plus3(splat3(centre), vertex, splat(scale)));
    }
    for (uint32_t i = 0; i < form->plane_stride; i += TP_OCTET)
    {
        octet3 normal = load3(form->planes + i, form->plane_stride);
        normal = basis ? apply3(basis, normal) : normal;
        octet offset = load(form->planes + 3 * (size_t)form->plane_stride + i);
        store3(hull->planes[0] + i, TP_PLACED_PLANES, normal);
        store(hull->planes[3] + i, mul_add(offset, splat(scale), dot3(normal, splat3(centre))));
    }
}

typedef struct lowest
{
    float value;
    uint32_t index;
} lowest;

INLINE void keep_lowest(lowest *best, octet values, uint32_t first)
{
    float value = least_lane(values);
    uint32_t index = first + lane_of(values, value);
    best->index = value < best->value ? index : best->index;
    best->value = TP_MIN(value, best->value);
}

uint32_t tp_facing(const tp_placed *hull, tephra_vec3 direction)
{
    octet3 against = splat3(negated(direction));
    lowest vertex = {INFINITY, 0}, face = vertex;
    for (uint32_t i = 0; i < hull->form->vertex_stride; i += TP_OCTET)
        keep_lowest(&vertex, dot3(load3(hull->vertices[0] + i, TP_PLACED_VERTICES), against), i);

    // A face that misses the vertex loses by far more than any gains by its direction.
    octet3 tip = splat3(tp_vertex(hull, vertex.index));
    octet weight = splat(100 / hull->radius);
    for (uint32_t i = 0; i < hull->form->plane_stride; i += TP_OCTET)
    {
        octet3 normal = load3(hull->planes[0] + i, TP_PLACED_PLANES);
        octet miss = sub(load(hull->planes[3] + i), dot3(normal, tip));
        keep_lowest(&face, mul_add(miss, weight, dot3(normal, against)), i);
    }
    return face.index < hull->form->hull->face_count ? face.index : 0;
}

void tp_face_polygon(const tp_placed *hull, uint32_t face, tp_polygon *polygon)
{
    const tp_hull_face *source = &hull->form->hull->faces[face];
    const uint8_t *corners = hull->form->hull->corners + source->first_corner;
    polygon->normal = tp_face_normal(hull, face);
    polygon->offset = hull->planes[3][face];
    polygon->count = source->corner_count;
    for (uint32_t i = 0; i < polygon->count; i++)
        polygon->corners[i] = tp_vertex(hull, corners[i]);
}

// Keeps what is behind the plane through `origin`. Returns where that now is: here or in `spare`.
INLINE tephra_vec3 *cut(tephra_vec3 *corners, uint32_t *count, tephra_vec3 origin,
                        tephra_vec3 outwards, tephra_vec3 *spare)
{
    float heights[TP_POLYGON_CORNERS], highest = -INFINITY;
    for (uint32_t i = 0; i < *count; i++)
    {
        heights[i] = tp_dot(tp_sub(corners[i], origin), outwards);
        highest = TP_MAX(highest, heights[i]);
    }
    if (highest <= 0)
        return corners;
    uint32_t kept = 0;
    for (uint32_t i = 0, last = *count - 1; i < *count && kept + 2 <= TP_POLYGON_CORNERS;
         last = i++)
    {
        if ((heights[last] > 0) != (heights[i] > 0))
            spare[kept++] = tp_add_scaled(corners[last], tp_sub(corners[i], corners[last]),
                                          heights[last] / (heights[last] - heights[i]));
        spare[kept] = corners[i];
        kept += heights[i] <= 0;
    }
    *count = kept;
    return spare;
}

void tp_clip(const tp_meeting *meeting, tp_polygon *a, tp_polygon *b, tp_patch *patch)
{
    tephra_vec3 normal = patch->normal, shift = tp_scale(meeting->way, patch->time);
    for (uint32_t i = 0; patch->time > 0 && i < b->count; i++)
        b->corners[i] = tp_sub(b->corners[i], shift);
    b->offset -= tp_dot(b->normal, shift);

    // The one that is more square to the normal is the frame, and the other is cut to fit it.
    bool on_b = tp_dot(b->normal, normal) >= -tp_dot(a->normal, normal);
    const tp_polygon *frame = on_b ? b : a;
    tp_polygon *cloth = on_b ? a : b;
    tephra_vec3 out = on_b ? normal : negated(normal), spare[TP_POLYGON_CORNERS];
    tephra_vec3 *corners = cloth->corners;
    uint32_t count = cloth->count;
    for (uint32_t i = 0, last = frame->count - 1; i < frame->count && count > 0; last = i++)
        corners = cut(corners, &count, frame->corners[i],
                      tp_cross(tp_sub(frame->corners[i], frame->corners[last]), out),
                      corners == spare ? cloth->corners : spare);

    float slant = 1 / TP_MAX(tp_dot(frame->normal, out), 0.02F), waiting = -tp_dot(normal, shift);
    for (uint32_t i = 0; i < count; i++)
    {
        float gap = (tp_dot(frame->normal, corners[i]) - frame->offset) * slant;
        tp_patch_add(meeting, patch, on_b ? corners[i] : tp_add_scaled(corners[i], normal, gap),
                     gap + waiting);
    }
}

// The area that a point would add to the outline of those chosen so far, or its distance from one.
INLINE float gain_of(const struct tp_patch_point *chosen, uint32_t count, tephra_vec3 normal,
                     tephra_vec3 arm)
{
    tephra_vec3 from = tp_sub(arm, chosen[0].arm);
    if (count == 1)
        return tp_dot(from, from);
    if (count == 2)
        return fabsf(tp_dot(tp_cross(tp_sub(chosen[1].arm, chosen[0].arm), from), normal));
    tephra_vec3 p = negated(from), q = tp_sub(chosen[1].arm, arm), r = tp_sub(chosen[2].arm, arm);
    float u = tp_dot(tp_cross(p, q), normal), v = tp_dot(tp_cross(q, r), normal);
    float w = tp_dot(tp_cross(r, p), normal);
    return fabsf(u) + fabsf(v) + fabsf(w) - fabsf(u + v + w);
}

// Whether A's centre lies over the triangle.
static bool is_under_centre(tephra_vec3 normal, tephra_vec3 p, tephra_vec3 q, tephra_vec3 r)
{
    float u = tp_dot(tp_cross(p, q), normal), v = tp_dot(tp_cross(q, r), normal);
    return u * v > 0 && u * tp_dot(tp_cross(r, p), normal) > 0;
}

// A face may hold a body up where four of its corners do not. It would tip towards a fifth until
// that was the deepest, and be thrown back.
static void favour_support(const tp_patch *patch, const struct tp_patch_point chosen[3],
                           float *weights)
{
    if (is_under_centre(patch->normal, chosen[0].arm, chosen[1].arm, chosen[2].arm))
        return;
    for (uint32_t i = 0; i < patch->count; i++)
        for (int k = 0; k < 3 && weights[i] > 0; k++)
            if (is_under_centre(patch->normal, chosen[k].arm, chosen[(k + 1) % 3].arm,
                                patch->points[i].arm))
            {
                weights[i] *= 100;
                break;
            }
}

static bool is_among(tephra_vec3 arm, const tephra_vec3 *others, uint32_t count, float tolerance)
{
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= tp_dot(tp_sub(arm, others[i]), tp_sub(arm, others[i])) < tolerance * tolerance;
    return found;
}

// The deepest point, then those that spread widest, where one that touches counts for more than one
// that may. One that bears a load stays, or a body would rock for ever as its points took turns.
void tp_patch_reduce(const tp_meeting *meeting, tp_patch *patch, const tephra_vec3 *loaded,
                     uint32_t loaded_count)
{
    if (patch->count <= TP_MOST_POINTS)
        return;
    float gaps[TP_PATCH_POINTS], weights[TP_PATCH_POINTS], least_gap = INFINITY;
    uint32_t best = 0;
    for (uint32_t i = 0; i < patch->count; i++)
    {
        const struct tp_patch_point *point = &patch->points[i];
        bool stays = is_among(point->arm, loaded, loaded_count, 2 * meeting->slop);
        gaps[i] = tp_least_gap(meeting, patch->normal, point->arm, point->gap) -
                  (stays ? meeting->slop * 0.25F : 0);
        weights[i] = stays ? 2 : 1;
        best = gaps[i] < least_gap ? i : best;
        least_gap = TP_MIN(least_gap, gaps[i]);
    }
    for (uint32_t i = 0; i < patch->count; i++)
    {
        float height = (gaps[i] - TP_MAX(least_gap, -meeting->slop * 0.25F)) * 4 / meeting->slop;
        weights[i] /= 1 + TP_MAX(height, 0) * height;
    }

    struct tp_patch_point chosen[TP_MOST_POINTS];
    uint32_t count = 0;
    while (best != TP_NONE)
    {
        chosen[count++] = patch->points[best];
        weights[best] = 0;
        if (count == 3 && loaded_count > 0)
            favour_support(patch, chosen, weights);
        best = TP_NONE;
        float most_gain = 0;
        for (uint32_t i = 0; count < TP_MOST_POINTS && i < patch->count; i++)
        {
            float gain = gain_of(chosen, count, patch->normal, patch->points[i].arm) * weights[i];
            best = gain > most_gain ? i : best;
            most_gain = TP_MAX(gain, most_gain);
        }
    }
    memcpy(patch->points, chosen, count * sizeof *chosen);
    patch->count = count;
}

// Keeps the outline, and the deepest of the rest: on uneven ground those are what bear the load.
void tp_patch_thin(const tp_meeting *meeting, tp_patch *patch)
{
    tp_patch all = *patch;
    tp_patch_reduce(meeting, patch, NULL, 0);
    tephra_vec3 kept[TP_PATCH_POINTS / 2];
    for (uint32_t i = 0; i < patch->count; i++)
        kept[i] = patch->points[i].arm;
    while (all.count > 0 && patch->count < TP_COUNT_OF(kept))
    {
        struct tp_patch_point *deepest = all.points;
        for (uint32_t i = 1; i < all.count; i++)
            deepest = all.points[i].gap < deepest->gap ? &all.points[i] : deepest;
        if (!is_among(deepest->arm, kept, patch->count, meeting->slop))
        {
            kept[patch->count] = deepest->arm;
            patch->points[patch->count++] = *deepest;
        }
        *deepest = all.points[--all.count];
    }
}

void tp_meet_plane(const tp_meeting *meeting, const tp_body *a, tephra_vec3 normal, float height,
                   tp_patch *patch)
{
    patch->normal = normal;
    patch->time = 0;
    patch->count = 0;
    float later = height + tp_dot(normal, meeting->way);
    if (TP_MIN(height, later) > a->radius + meeting->margin)
        return;
    const tp_form *form = &a->piece->form;
    tephra_vec3 up = tp_scale(unapply(&a->basis, normal), a->scale);
    tephra_vec3 up_later = tp_add(up, tp_cross(up, unapply(&a->basis, meeting->turn)));
    uint64_t near = 0;
    for (uint32_t i = 0; i < form->vertex_stride; i += TP_OCTET)
    {
        octet3 vertex = load3(form->vertices + i, form->vertex_stride);
        octet gap = least(add(dot3(vertex, splat3(up)), splat(height)),
                          add(dot3(vertex, splat3(up_later)), splat(later)));
        near |= (uint64_t)bits_below(gap, splat(meeting->margin)) << i;
    }
    for (near &= UINT64_MAX >> (64 - form->hull->vertex_count); near; near &= near - 1)
    {
        tephra_vec3 vertex = form->hull->vertices[tp_lowest_bit(near)];
        tephra_vec3 arm = tp_scale(tp_basis_apply(&a->basis, vertex), a->scale);
        tp_patch_add(meeting, patch, arm, height + tp_dot(arm, normal));
    }
}
