// What is near a point, or in the way of a sphere, among the colliders.
#include "geometry/colliders.h"

#include "geometry/vector.h"

static double dot(tephra_position a, tephra_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static bool plane_reaches(const tp_pose *plane, const tephra_bounds *bounds)
{
    tephra_vec3 up = tp_rotate(plane->rotation, TP_UP);
    tephra_position lowest = {up.x > 0 ? bounds->min.x : bounds->max.x,
                              up.y > 0 ? bounds->min.y : bounds->max.y,
                              up.z > 0 ? bounds->min.z : bounds->max.z};
    return !(dot(tp_position_minus(lowest, plane->position), up) > 0);
}

void tp_colliders_query(const tp_colliders *colliders, const tephra_bounds *bounds,
                        tp_tree_visitor *visit, void *context)
{
    for (tp_collider *plane = colliders->planes; plane; plane = plane->next_plane)
        if (plane_reaches(&plane->pose, bounds) ||
            (plane->moving && plane_reaches(&plane->former, bounds)))
            visit(context, plane);
    tp_tree_query(&colliders->tree, bounds, visit, context);
}

static tephra_vec3 into_frame(const tp_collider *self, tephra_position offset)
{
    return tp_scale(tp_unrotate(self->pose.rotation, tp_narrow(offset)), 1 / self->scale);
}

static tp_contact out_of_frame(const tp_collider *self, const tp_touch *touch, double distance)
{
    tephra_quat rotation = self->pose.rotation;
    return (tp_contact){self,
                        tp_position_plus(self->pose.position,
                                         tp_widen(tp_rotate(rotation, touch->point)), self->scale),
                        tp_rotate(rotation, touch->normal), distance};
}

// A plane is met far from its own origin, so it is done in doubles.
static tp_contact nearest_on_plane(const tp_collider *plane, tephra_position point)
{
    tephra_vec3 up = tp_rotate(plane->pose.rotation, TP_UP);
    double height = dot(tp_position_minus(point, plane->pose.position), up);
    return (tp_contact){plane, tp_position_plus(point, tp_widen(up), -height), up, height};
}

bool tp_collider_nearest(const tp_collider *collider, tephra_position point, double reach,
                         tp_contact *contact)
{
    if (collider->shape.kind == TP_SHAPE_PLANE)
    {
        *contact = nearest_on_plane(collider, point);
        return contact->distance <= reach;
    }
    tp_touch touch;
    tephra_vec3 local = into_frame(collider, tp_position_minus(point, collider->pose.position));
    if (!tp_shape_nearest(&collider->shape, local, (float)(reach / collider->scale), &touch))
        return false;
    *contact = out_of_frame(collider, &touch, touch.distance * collider->scale);
    return true;
}

static bool cast_at_plane(const tp_collider *plane, tephra_position from, tephra_position way,
                          double radius, tp_contact *contact)
{
    tp_contact start = nearest_on_plane(plane, from);
    double gap = start.distance - radius, closing = -dot(way, start.normal);
    if (!(closing > 0) || gap > closing || (radius == 0 && gap < -1e-5))
        return false;
    double fraction = fmax(gap / closing, 0);
    *contact = nearest_on_plane(plane, tp_position_plus(from, way, fraction));
    contact->distance = fraction;
    return true;
}

bool tp_collider_cast(const tp_collider *collider, tephra_position from, tephra_position to,
                      double radius, tp_contact *contact)
{
    tephra_position way = tp_position_minus(to, from);
    if (collider->shape.kind == TP_SHAPE_PLANE)
        return cast_at_plane(collider, from, way, radius, contact);

    // Floats need only cover the stretch that passes near.
    double span[2] = {0, 1};
    if (!tp_bounds_clip(&collider->bounds, radius + 0.01, from, way, span))
        return false;
    double share = span[1] - span[0];
    tephra_position start =
        tp_position_plus(tp_position_minus(from, collider->pose.position), way, span[0]);
    tp_touch touch;
    if (!tp_shape_cast(&collider->shape, into_frame(collider, start),
                       into_frame(collider, tp_position_times(way, share)),
                       (float)(radius / collider->scale), &touch))
        return false;
    *contact = out_of_frame(collider, &touch, span[0] + touch.distance * share);
    return true;
}

typedef struct caster
{
    tephra_position from, to;
    double radius;
    uint32_t classes;
    tp_contact best;
} caster;

static double try_cast(void *context, void *item)
{
    caster *self = context;
    const tp_collider *collider = item;
    tp_contact contact;
    if (collider->category & self->classes &&
        tp_collider_cast(collider, self->from, self->to, self->radius, &contact) &&
        (!self->best.collider || contact.distance < self->best.distance))
        self->best = contact;
    return self->best.distance;
}

bool tp_colliders_cast(const tp_colliders *colliders, tephra_position from, tephra_position to,
                       double radius, uint32_t classes, tp_contact *contact)
{
    caster self = {from, to, radius, classes, .best.distance = 1};
    for (tp_collider *plane = colliders->planes; plane; plane = plane->next_plane)
        try_cast(&self, plane);
    tp_tree_cast(&colliders->tree, from, to, radius, try_cast, &self);
    *contact = self.best;
    return self.best.collider != NULL;
}
