#include "geometry/colliders.h"

#include "geometry/vector.h"

static const tephra_bounds EVERYWHERE = {{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                                         {HUGE_VAL, HUGE_VAL, HUGE_VAL}};

void tp_colliders_init(tp_colliders *colliders, tp_context *context)
{
    *colliders = (tp_colliders){.tree.context = context};
}

void tp_colliders_destroy(tp_colliders *colliders)
{
    tp_tree_destroy(&colliders->tree);
}

static double dot(tephra_position a, tephra_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static void measure(tp_collider *self)
{
    if (self->shape.kind == TP_SHAPE_PLANE)
    {
        self->bounds = EVERYWHERE;
        return;
    }
    tp_box own = tp_shape_box(&self->shape);
    if (own.min[0] > own.max[0])
        own = (tp_box){0};
    tp_basis basis = tp_basis_make(self->stance.rotation, self->scale);
    tp_box box = tp_box_transform(&own, &basis, (tephra_vec3){0});

    // No point is further from where it ends up than the length of its arc.
    float reach = 0,
          angle = tp_length(tp_turn_between(self->former.rotation, self->stance.rotation));
    for (int c = 0; c < 3; c++)
        reach = hypotf(reach, fmaxf(-own.min[c], own.max[c]) * self->scale);
    for (int c = 0; c < 3 && angle > 0; c++)
    {
        box.min[c] = fmaxf(box.min[c] - reach * angle, -reach);
        box.max[c] = fminf(box.max[c] + reach * angle, reach);
    }
    tephra_bounds before = tp_box_at(&box, self->former.position);
    self->bounds = tp_box_at(&box, self->stance.position);
    tp_bounds_merge(&self->bounds, &before);
}

static void disturb(tp_colliders *colliders, const tp_collider *collider)
{
    if (colliders->disturbance_count < TP_MOST_DISTURBANCES)
        colliders->disturbances[colliders->disturbance_count++] = collider->bounds;
    else
        tp_bounds_merge(&colliders->disturbances[TP_MOST_DISTURBANCES - 1], &collider->bounds);
}

static void refit(tp_colliders *colliders, tp_collider *collider)
{
    measure(collider);
    if (collider->leaf)
        tp_tree_move(&colliders->tree, collider->leaf, &collider->bounds);
}

static void halt(tp_colliders *colliders, tp_collider *collider)
{
    if (collider->moving)
    {
        tp_collider *before = collider->previous_moving, *after = collider->next_moving;
        *(before ? &before->next_moving : &colliders->moving) = after;
        if (after)
            after->previous_moving = before;
    }
    collider->moving = false;
    collider->former = collider->stance;
    collider->velocity = collider->spin = (tephra_vec3){0};
}

bool tp_colliders_add(tp_colliders *colliders, tp_collider *collider)
{
    collider->moving = false;
    collider->leaf = 0;
    halt(colliders, collider);
    measure(collider);
    if (collider->shape.kind == TP_SHAPE_PLANE)
    {
        collider->next_plane = colliders->planes;
        colliders->planes = collider;
    }
    else
    {
        collider->leaf = tp_tree_insert(&colliders->tree, &collider->bounds, collider);
        if (!collider->leaf)
            return false;
    }
    collider->serial = ++colliders->serials;
    disturb(colliders, collider);
    return true;
}

void tp_colliders_remove(tp_colliders *colliders, tp_collider *collider)
{
    halt(colliders, collider);
    disturb(colliders, collider);
    if (collider->leaf)
    {
        tp_tree_remove(&colliders->tree, collider->leaf);
        return;
    }
    tp_collider **link = &colliders->planes;
    while (*link != collider)
        link = &(*link)->next_plane;
    *link = collider->next_plane;
}

static bool same_stance(const tp_stance *a, const tp_stance *b)
{
    tephra_quat p = a->rotation, q = b->rotation;
    return tp_position_length(tp_position_minus(a->position, b->position)) == 0 && p.x == q.x &&
           p.y == q.y && p.z == q.z && p.w == q.w;
}

void tp_colliders_move(tp_colliders *colliders, tp_collider *collider, tp_stance to, bool jump)
{
    // A game that sets every collider in every frame must not keep the sleepers awake.
    if (!collider->moving && same_stance(&collider->stance, &to))
        return;
    collider->stance = to;
    if (jump)
    {
        halt(colliders, collider);
        disturb(colliders, collider);
    }
    else if (!collider->moving)
    {
        collider->moving = true;
        collider->previous_moving = NULL;
        collider->next_moving = colliders->moving;
        if (colliders->moving)
            colliders->moving->previous_moving = collider;
        colliders->moving = collider;
    }
    refit(colliders, collider);
    if (jump)
        disturb(colliders, collider);
}

void tp_colliders_begin_step(tp_colliders *colliders, double dt)
{
    colliders->dt = dt;
    double rate = 1 / fmax(dt, 1e-6);
    for (tp_collider *self = colliders->moving; self; self = self->next_moving)
    {
        tephra_position way = tp_position_minus(self->stance.position, self->former.position);
        self->velocity = tp_narrow(tp_position_plus((tephra_position){0}, way, rate));
        self->spin =
            tp_scale(tp_turn_between(self->former.rotation, self->stance.rotation), (float)rate);
    }
}

void tp_colliders_end_step(tp_colliders *colliders)
{
    colliders->dt = 0;
    while (colliders->moving)
    {
        tp_collider *collider = colliders->moving;
        halt(colliders, collider);
        refit(colliders, collider);
    }
}

static void shift(void *origin, void *collider)
{
    tp_collider *self = collider;
    tephra_position by = *(const tephra_position *)origin;
    self->stance.position = tp_position_minus(self->stance.position, by);
    self->former.position = tp_position_minus(self->former.position, by);
    self->bounds = tp_bounds_minus(self->bounds, by);
}

void tp_colliders_shift_origin(tp_colliders *colliders, tephra_position origin)
{
    for (tp_collider *plane = colliders->planes; plane; plane = plane->next_plane)
        shift(&origin, plane);
    tp_tree_query(&colliders->tree, &EVERYWHERE, shift, &origin);
    tp_tree_shift_origin(&colliders->tree, origin);
    for (uint32_t i = 0; i < colliders->disturbance_count; i++)
        colliders->disturbances[i] = tp_bounds_minus(colliders->disturbances[i], origin);
}

tp_stance tp_collider_stance_at(const tp_collider *collider, double fraction)
{
    const tp_stance *from = &collider->former, *to = &collider->stance;
    if (!collider->moving || fraction >= 1)
        return *to;
    tephra_vec3 turn = tp_turn_between(from->rotation, to->rotation);
    float half = tp_length(turn) * (float)fraction / 2;
    tephra_vec3 axis = tp_scale(tp_direction(turn, TP_UP), sinf(half));
    return (tp_stance){
        tp_position_plus(from->position, tp_position_minus(to->position, from->position), fraction),
        tp_quat_times((tephra_quat){axis.x, axis.y, axis.z, cosf(half)}, from->rotation)};
}

static bool plane_reaches(const tp_stance *plane, const tephra_bounds *bounds)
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
        if (plane_reaches(&plane->stance, bounds) ||
            (plane->moving && plane_reaches(&plane->former, bounds)))
            visit(context, plane);
    tp_tree_query(&colliders->tree, bounds, visit, context);
}

static tephra_vec3 into_frame(const tp_collider *self, tephra_position offset)
{
    return tp_scale(tp_unrotate(self->stance.rotation, tp_narrow(offset)), 1 / self->scale);
}

static tp_contact out_of_frame(const tp_collider *self, const tp_touch *touch, double distance)
{
    tephra_quat rotation = self->stance.rotation;
    return (tp_contact){self,
                        tp_position_plus(self->stance.position,
                                         tp_widen(tp_rotate(rotation, touch->point)), self->scale),
                        tp_rotate(rotation, touch->normal), distance};
}

// A plane is met far from its own origin, so it is done in doubles.
static tp_contact nearest_on_plane(const tp_collider *plane, tephra_position point)
{
    tephra_vec3 up = tp_rotate(plane->stance.rotation, TP_UP);
    double height = dot(tp_position_minus(point, plane->stance.position), up);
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
    tephra_vec3 local = into_frame(collider, tp_position_minus(point, collider->stance.position));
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
        tp_position_plus(tp_position_minus(from, collider->stance.position), way, span[0]);
    tp_touch touch;
    if (!tp_shape_cast(&collider->shape, into_frame(collider, start),
                       into_frame(collider, tp_position_plus((tephra_position){0}, way, share)),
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
