// Hull against capsule or sphere, by the nearest points of the hull and the capsule's spine.
#include "physics/kernels/meeting.h"

enum
{
    HALVINGS = 12,
    MOST_ADVANCES = 8,
};

static const float FOOTPRINT = 0.03F; // of the smaller radius

// The normal here is the hull's.
static tp_touch nearest_to_point(const tp_placed *a, tephra_vec3 point)
{
    float scale = a->radius / a->form->hull->radius;
    tp_touch touch = {.normal = TP_UP, .distance = INFINITY};
    tp_shape_nearest(&(tp_shape){.kind = TP_SHAPE_HULL, .hull = a->form->hull},
                     tp_scale(point, 1 / scale), 1e30F, &touch);
    return (tp_touch){tp_scale(touch.point, scale), touch.normal, touch.distance * scale};
}

// The distance is convex along the spine, and the normal gives its slope.
static tp_touch nearest_to_spine(const tp_placed *a, tephra_vec3 from, tephra_vec3 along)
{
    float square = tp_dot(along, along);
    if (square < 1e-12F)
        return nearest_to_point(a, from);
    float middle = -tp_dot(from, along) / square, spread = a->radius / sqrtf(square);
    float low = fminf(fmaxf(middle - spread, 0), 1), high = fminf(fmaxf(middle + spread, 0), 1);
    tp_touch touch = {0};
    for (int i = 0; i < HALVINGS && (i == 0 || low < high); i++)
    {
        middle = (low + high) / 2;
        touch = nearest_to_point(a, tp_add_scaled(from, along, middle));
        *(tp_dot(touch.normal, along) > 0 ? &high : &low) = middle;
    }
    if (low > 0 && high < 1) // beside the spine, the normal is square to it
        touch.normal =
            tp_direction(tp_add_scaled(touch.normal, along, -tp_dot(touch.normal, along) / square),
                         touch.normal);
    return touch;
}

static void find_points(const tp_meeting *meeting, const tp_placed *a, const tephra_vec3 ends[2],
                        float radius, tp_patch *patch)
{
    // Moves A on for as long as it surely does not overlap.
    tephra_vec3 along = tp_sub(ends[1], ends[0]), from = ends[0];
    tp_touch touch = nearest_to_spine(a, from, along);
    float time = 0;
    for (int i = 0; i < MOST_ADVANCES; i++)
    {
        float gap = touch.distance - radius, closing = tp_dot(touch.normal, meeting->way);
        if (gap < meeting->slop || gap + meeting->slop >= closing * (TP_FORESIGHT - time))
            break;
        time += gap / closing;
        from = tp_add_scaled(ends[0], meeting->way, -time);
        touch = nearest_to_spine(a, from, along);
    }
    patch->normal = negated(touch.normal);
    patch->time = time;
    patch->count = 0;
    float waiting = tp_dot(touch.normal, meeting->way) * time;
    tp_patch_add(meeting, patch, touch.point, touch.distance - radius + waiting);
    if (patch->count == 0 || tp_dot(along, along) < 1e-12F)
        return;

    // What lies along the capsule rests on a line, and would rock on one point.
    tp_polygon face, line = {.count = 2};
    tp_face_polygon(a, tp_facing(a, touch.normal), &face);
    for (int i = 0; i < 2; i++)
        line.corners[i] = tp_add_scaled(ends[i], patch->normal, radius);
    if (tp_dot(face.normal, touch.normal) > 0.95F)
        tp_clip(meeting, &face, &line, patch);
    float square = tp_dot(along, along), middle = tp_dot(tp_sub(touch.point, from), along) / square;
    for (int side = -1; side <= 1 && patch->count < 3; side += 2)
    {
        float share = middle + (float)side * 0.15F * a->radius / sqrtf(square);
        tp_touch beside =
            nearest_to_point(a, tp_add_scaled(from, along, fminf(fmaxf(share, 0), 1)));
        if (tp_dot(beside.normal, touch.normal) > 0.95F)
            tp_patch_add(meeting, patch, beside.point, beside.distance - radius + waiting);
    }
}

// Makes two of each point, `by` to either side.
static void widen(const tp_meeting *meeting, tp_patch *patch, tephra_vec3 by)
{
    tp_patch_reduce(meeting, patch, NULL, 0);
    for (uint32_t i = 0; i < patch->count; i++)
    {
        struct tp_patch_point *point = &patch->points[i];
        point[patch->count] = (struct tp_patch_point){tp_sub(point->arm, by), point->gap};
        point->arm = tp_add(point->arm, by);
    }
    patch->count *= 2;
}

// On a curve a contact moves as the body rolls, but a step holds it where it was. That lag feeds a
// rocking piece for ever, so each contact has a small footprint, which is friction against rolling.
void tp_meet_capsule(const tp_meeting *meeting, const tp_placed *a, const tephra_vec3 ends[2],
                     float radius, tp_patch *patch)
{
    find_points(meeting, a, ends, radius, patch);
    tephra_vec3 normal = patch->normal;
    tephra_vec3 any = fabsf(normal.y) < 0.7F ? TP_UP : (tephra_vec3){1, 0, 0};
    tephra_vec3 across = tp_direction(tp_cross(normal, tp_sub(ends[1], ends[0])),
                                      tp_direction(tp_cross(normal, any), TP_UP));
    across = tp_scale(across, FOOTPRINT * fminf(a->radius, radius));
    if (patch->count == 1)
        widen(meeting, patch, tp_cross(across, normal));
    widen(meeting, patch, across);
}
