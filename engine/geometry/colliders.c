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
    tp_basis basis = tp_basis_make(self->pose.rotation, self->scale);
    tp_box box = tp_box_transform(&own, &basis, (tephra_vec3){0});

    // No point is further from where it ends up than the length of its arc.
    float reach = 0, angle = tp_length(tp_turn_between(self->former.rotation, self->pose.rotation));
    for (int c = 0; c < 3; c++)
        reach = hypotf(reach, fmaxf(-own.min[c], own.max[c]) * self->scale);
    for (int c = 0; c < 3 && angle > 0; c++)
    {
        box.min[c] = fmaxf(box.min[c] - reach * angle, -reach);
        box.max[c] = fminf(box.max[c] + reach * angle, reach);
    }
    tephra_bounds before = tp_box_at(&box, self->former.position);
    self->bounds = tp_box_at(&box, self->pose.position);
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
    collider->former = collider->pose;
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

static bool same_pose(const tp_pose *a, const tp_pose *b)
{
    return tp_same_position(a->position, b->position) && tp_same_rotation(a->rotation, b->rotation);
}

void tp_colliders_move(tp_colliders *colliders, tp_collider *collider, tp_pose to, bool jump)
{
    // A game that sets every collider in every frame must not keep the sleepers awake.
    if (!collider->moving && same_pose(&collider->pose, &to))
        return;
    collider->pose = to;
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
        tephra_position way = tp_position_minus(self->pose.position, self->former.position);
        self->velocity = tp_narrow(tp_position_times(way, rate));
        self->spin =
            tp_scale(tp_turn_between(self->former.rotation, self->pose.rotation), (float)rate);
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
    self->pose.position = tp_position_minus(self->pose.position, by);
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

tp_pose tp_collider_pose_at(const tp_collider *collider, double fraction)
{
    const tp_pose *from = &collider->former, *to = &collider->pose;
    if (!collider->moving || fraction >= 1)
        return *to;
    tephra_vec3 turn = tp_turn_between(from->rotation, to->rotation);
    float half = tp_length(turn) * (float)fraction / 2;
    tephra_vec3 axis = tp_scale(tp_direction(turn, TP_UP), sinf(half));
    return (tp_pose){
        tp_position_plus(from->position, tp_position_minus(to->position, from->position), fraction),
        tp_quat_times((tephra_quat){axis.x, axis.y, axis.z, cosf(half)}, from->rotation)};
}
