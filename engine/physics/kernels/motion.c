// What happens to one body after the solver: moving, staying out of walls, and falling asleep.
#include "physics/kernels/kernels.h"

#include "base/sets.h"

static const float MOST_SPIN = 50; // rad/s; within a step, contacts take a turn to be straight

static const float LEAST_MARGIN = 0.004F, MOST_MARGIN = 0.04F; // m, besides the drop
static const float MARGIN_SHARE =
    0.25F; // of a step's travel, which a neighbour may bring to a halt

static const float SWING_PACE = 0.3F, SWING_KEPT = 0.8F; // m/s, and in a step

// An island sleeps when no point of it has passed CALM_PACE for CALM_STEPS, and it has either
// stopped or is slowing down. What slides or tips, however slowly, does neither.
static const float CALM_PACE = 0.01F, STILL_PACE = 0.0003F; // m/s
static const float SLOWING = 0.8F, PACE_MEMORY = 0.85F;
enum
{
    CALM_STEPS = 12,
};

// It also sleeps if it has only trembled for a whole watch, as it may when contacts take turns to
// bear it: no point has strayed TREMBLE_REACH, though its path is many times as long.
static const float TREMBLE_REACH = 0.005F, TREMBLE_PACE = 0.1F; // m, and m/s
static const float TREMBLE_RATIO = 4;
enum
{
    WATCH_STEPS = 47, // a prime, so that a watch does not always end at the height of a tremor
};

INLINE tp_basis basis_of(tephra_quat q)
{
    float x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;
    return (tp_basis){{{1 - y * q.y - z * q.z, x * q.y + z * q.w, x * q.z - y * q.w},
                       {x * q.y - z * q.w, 1 - x * q.x - z * q.z, y * q.z + x * q.w},
                       {x * q.z + y * q.w, y * q.z - x * q.w, 1 - x * q.x - y * q.y}}};
}

static tp_box box_of(const tp_body *body)
{
    const tp_form *form = &body->piece->form;
    octet3 low = splat3((tephra_vec3){0}), high = low;
    for (uint32_t i = 0; i < form->vertex_stride; i += TP_OCTET)
    {
        octet3 v = apply3(&body->basis, load3(form->vertices + i, form->vertex_stride));
        low = (octet3){least(low.x, v.x), least(low.y, v.y), least(low.z, v.z)};
        high = (octet3){most(high.x, v.x), most(high.y, v.y), most(high.z, v.z)};
    }
    float s = body->scale;
    high = scale3(high, splat(-1));
    return (tp_box){{least_lane(low.x) * s, least_lane(low.y) * s, least_lane(low.z) * s},
                    {least_lane(high.x) * -s, least_lane(high.y) * -s, least_lane(high.z) * -s}};
}

static void measure_body(const tp_physics *physics, tp_pack *pack, tp_body *body)
{
    body->basis = basis_of(body->rotation);
    float r = body->radius, swing = tp_length(body->spin) * r * TP_STEP;
    float stride = tp_length(body->velocity) * TP_STEP + swing, haste = stride * MARGIN_SHARE;
    body->stride = TP_MAX(body->stride, stride);
    body->margin = physics->drop + TP_MIN(LEAST_MARGIN, r * 0.25F) + TP_MIN(haste, MOST_MARGIN);

    // Colliders are few, so a body that meets only them can do with a looser box.
    tp_box box = pack->group->desc.collide ? box_of(body) : (tp_box){{-r, -r, -r}, {r, r, r}};
    tephra_vec3 centre = tp_narrow(tp_position_minus(body->position, pack->anchor));
    const float at[3] = {centre.x, centre.y, centre.z};
    const float velocity[3] = {body->velocity.x, body->velocity.y, body->velocity.z};
    for (int c = 0; c < 3; c++)
    {
        float way = velocity[c] * TP_STEP, slack = body->margin + fabsf(at[c]) * 5e-7F;
        pack->boxes[c][body->lane] =
            at[c] + (TP_MAX(box.min[c] - swing, -r) + TP_MIN(way, 0) - slack);
        pack->boxes[c + 3][body->lane] =
            at[c] + (TP_MIN(box.max[c] + swing, r) + TP_MAX(way, 0) + slack);
    }
}

void tp_measure_pack(const tp_physics *physics, tp_pack *pack, uint32_t lanes)
{
    TP_EACH_LANE (lane, lanes)
        measure_body(physics, pack, &pack->bodies[lane]);
    pack->stale = 0;

    tp_box all = TP_EMPTY_BOX;
    TP_EACH_LANE (lane, pack->present)
    {
        // A body is drawn on its way from where it was.
        const tp_body *body = &pack->bodies[lane];
        tephra_vec3 former = tp_narrow(tp_position_minus(body->former_position, pack->anchor));
        const float was[3] = {former.x, former.y, former.z};
        for (int c = 0; c < 3; c++)
        {
            float low = TP_MIN(pack->boxes[c][lane], was[c] - body->radius);
            float high = TP_MAX(pack->boxes[c + 3][lane], was[c] + body->radius);
            all.min[c] = TP_MIN(all.min[c], low);
            all.max[c] = TP_MAX(all.max[c], high);
        }
    }
    pack->bounds = tp_box_at(&all, pack->anchor);
    pack->outgrown = tp_pack_is_outgrown(pack);
}

typedef struct guard
{
    const tp_physics *physics;
    const tp_body *body;
    float fraction;       // of the first crossing
    tephra_position stop; // short of it
    tephra_vec3 normal, velocity;
} guard;

static tephra_vec3 seen_from(const tp_pose *pose, float scale, tephra_position point)
{
    tephra_vec3 offset = tp_narrow(tp_position_minus(point, pose->position));
    return tp_scale(tp_unrotate(pose->rotation, offset), 1 / scale);
}

static void guard_against(void *context, void *item)
{
    guard *self = context;
    const tp_collider *collider = item;
    const tp_body *body = self->body;
    if (collider->shape.kind == TP_SHAPE_PLANE ||
        (tp_is_sibling(body, collider) && (body->slipping || !body->piece->solid->convex)))
        return;
    tp_course course = tp_course_of(self->physics, collider);
    tephra_vec3 from = seen_from(&course.from, collider->scale, body->former_position);
    tephra_vec3 way = tp_sub(seen_from(&course.to, collider->scale, body->position), from);
    tp_touch touch;
    if (!tp_shape_cast(&collider->shape, from, way, 0, &touch) || touch.distance >= self->fraction)
        return;

    float clearance = TP_MAX(body->piece->core * body->scale * 0.5F, 2e-4F) / collider->scale;
    float closing = TP_MAX(-tp_dot(way, touch.normal), 1e-12F);
    tephra_vec3 stop = tp_add_scaled(from, way, TP_MAX(touch.distance - clearance / closing, 0));
    tephra_vec3 arm = tp_scale(tp_rotate(course.to.rotation, stop), collider->scale);
    self->fraction = touch.distance;
    self->stop = tp_position_plus(course.to.position, tp_widen(arm), 1);
    self->normal = tp_rotate(course.to.rotation, touch.normal);
    self->velocity = tp_add(course.velocity, tp_cross(course.spin, arm));
}

// Contacts foresee nearly every hit, but not one that follows another in the same step, nor a
// crushing load. Whatever happened, a centre never crosses a surface, so contacts push it back out
// on the side that it came from.
static void keep_out_of_walls(const tp_physics *physics, tp_body *body)
{
    tephra_bounds path = {body->position, body->position};
    tp_bounds_merge(&path, &(tephra_bounds){body->former_position, body->former_position});
    path = tp_bounds_grown(path, physics->lag);
    guard self = {physics, body, .fraction = 2};
    tp_colliders_query(physics->desc.colliders, &path, guard_against, &self);
    if (self.fraction > 1)
        return;
    body->position = self.stop;
    float approach = tp_dot(tp_sub(body->velocity, self.velocity), self.normal);
    body->velocity = tp_add_scaled(body->velocity, self.normal, -TP_MIN(approach, 0));
}

INLINE tephra_vec3 capped(tephra_vec3 v, float limit)
{
    float square = tp_dot(v, v);
    if (square <= limit * limit)
        return v;
    return square < INFINITY ? tp_scale(v, limit / sqrtf(square)) : (tephra_vec3){0};
}

// Of at most a radian.
INLINE tephra_quat quat_of(tephra_vec3 turn)
{
    float square = tp_dot(turn, turn);
    tephra_vec3 axis = tp_scale(turn, 0.5F - square * (1.0F / 48 - square * (1.0F / 3840)));
    return (tephra_quat){axis.x, axis.y, axis.z, 1 - square * (1.0F / 8 - square * (1.0F / 384))};
}

// Angular momentum stays as the body turns under it, which is what makes a slab tumble. Scaling to
// the same energy keeps that stable at any spin.
static tephra_vec3 precessed(const tp_body *body, tephra_vec3 spin, tephra_quat turn)
{
    const tp_piece *piece = body->piece;
    tephra_vec3 own = unapply(&body->basis, spin), axis = {turn.x, turn.y, turn.z};
    tephra_vec3 momentum = symmetric_times(&piece->inertia, own);
    float energy = tp_dot(own, momentum);
    axis = unapply(&body->basis, axis);
    momentum = tp_rotate((tephra_quat){-axis.x, -axis.y, -axis.z, turn.w}, momentum);
    own = symmetric_times(&piece->inverse_inertia, momentum);
    float after = tp_dot(own, momentum);
    if (!(after > 1e-30F))
        return spin;
    return tp_rotate(turn, tp_basis_apply(&body->basis, tp_scale(own, sqrtf(energy / after))));
}

// Points have no friction against rolling or twisting, so a piece that is hinged on two would swing
// for ever. This drains a slow swing while it is slowing anyway, and so never holds up a fall.
static tephra_vec3 settling_spin(const tp_slot *slot)
{
    const tp_body *body = slot->body;
    tephra_vec3 spin = tp_vec3_of(slot->velocity + 4);
    float square = tp_dot(spin, spin);
    bool swinging = slot->held && square < 0.999F * tp_dot(body->spin, body->spin) &&
                    square * body->radius * body->radius < SWING_PACE * SWING_PACE;
    return swinging ? tp_scale(spin, SWING_KEPT) : spin;
}

// All watches end in the same step, so that an island can be judged as one.
static void watch(const tp_physics *physics, tp_slot *slot, tephra_vec3 way, tephra_vec3 angles)
{
    tp_body *body = slot->body;
    if (body->watched++ == 0)
    {
        body->drift = body->twist = (tephra_vec3){0};
        body->path = body->reach = 0;
    }
    if (body->reach < TREMBLE_REACH)
    {
        body->drift = tp_add(body->drift, way);
        body->twist = tp_add(body->twist, angles);
        float stray = tp_length(body->drift) + tp_length(body->twist) * body->radius;
        body->reach = TP_MAX(body->reach, stray);
    }
    slot->path = body->path += body->stride;
    slot->reach = body->watched == WATCH_STEPS ? body->reach : INFINITY;
    if (physics->steps % WATCH_STEPS == 0)
        body->watched = 0;
}

void tp_advance_body(const tp_physics *physics, tp_slot *slot)
{
    tp_body *body = slot->body;
    tephra_vec3 way = capped(tp_vec3_of(slot->moved), 2 * TP_MOST_SPEED * TP_STEP);
    tephra_vec3 angles = capped(tp_vec3_of(slot->moved + 4), MOST_SPIN * TP_STEP);
    tephra_vec3 surprise = tp_add_scaled(way, body->velocity, -TP_STEP);
    tephra_quat turn = quat_of(angles), q = tp_quat_times(turn, body->rotation);
    float unit = 1.5F - 0.5F * (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);

    body->former_position = body->position;
    body->former_rotation = body->rotation;
    body->position = tp_position_plus(body->position, tp_widen(way), 1);
    body->rotation = (tephra_quat){q.x * unit, q.y * unit, q.z * unit, q.w * unit};
    body->velocity = capped(tp_vec3_of(slot->velocity), TP_MOST_SPEED);
    body->spin = capped(precessed(body, settling_spin(slot), turn), MOST_SPIN);
    body->fresh = false;
    body->round = 0;
    if (body->near_solid || (physics->desc.colliders->tree.root &&
                             tp_dot(surprise, surprise) > body->margin * body->margin))
    {
        keep_out_of_walls(physics, body);
        way = tp_narrow(tp_position_minus(body->position, body->former_position));
    }

    if (body->slipping > (body->among_siblings ? 1 : 0))
        body->slipping--;
    body->stride = tp_length(way) + tp_length(angles) * body->radius;
    slot->pace = body->stride * TP_STEP_RATE;
    slot->usual_pace = TP_MIN(body->usual_pace, CALM_PACE);
    body->usual_pace = slot->pace + (slot->usual_pace - slot->pace) * PACE_MEMORY;
    body->calm = slot->pace < CALM_PACE ? TP_MIN(body->calm + 1, (uint32_t)CALM_STEPS) : 0;
    slot->restless = body->calm < CALM_STEPS;
    watch(physics, slot, way, angles);
}

static void join_islands(const tp_physics *physics, const tp_batch *batch, tp_slot *slots)
{
    const uint32_t *indices = tp_batch_pairs(physics, batch);
    for (uint32_t i = 0; i < batch->pair_count; i++)
    {
        const tp_pair *pair = tp_pair_at(physics, indices[i]);
        tp_slot *a = &slots[TP_SET_ROOT(slots, pair->a->slot)];
        a->restless |= pair->moving;
        a->reach = pair->moving ? INFINITY : a->reach;
        if (!pair->b)
            continue;
        tp_slot *b = &slots[TP_SET_ROOT(slots, pair->b->slot)];
        b->parent = a->parent;
        a->restless |= b->restless;
        a->pace = TP_MAX(a->pace, b->pace);
        a->usual_pace = TP_MAX(a->usual_pace, b->usual_pace);
        a->reach = TP_MAX(a->reach, b->reach);
        a->path = TP_MAX(a->path, b->path);
    }
}

static bool has_stopped(const tp_slot *island)
{
    if (!island->held) // nothing will ever slow it
        return !island->restless && island->pace < 1e-6F;
    if (island->reach < TREMBLE_REACH && island->path > island->reach * TREMBLE_RATIO &&
        island->pace < TREMBLE_PACE)
        return true;
    return !island->restless && island->pace < TP_MAX(STILL_PACE, island->usual_pace * SLOWING);
}

void tp_rest_islands(const tp_physics *physics, const tp_batch *batch, tp_slot *slots)
{
    bool any_calm = false;
    for (uint32_t i = 1; i <= batch->body_count; i++)
        any_calm |= !slots[i].restless || slots[i].reach < TREMBLE_REACH;
    if (!any_calm)
        return;
    join_islands(physics, batch, slots);
    for (uint32_t i = 1; i <= batch->body_count; i++)
    {
        tp_slot *island = &slots[TP_SET_ROOT(slots, i)];
        if (!has_stopped(island))
            continue;
        tp_body *body = slots[i].body;
        if (!island->first_sleeper)
            island->first_sleeper = body->next_sleeper = body;
        body->next_sleeper = island->first_sleeper->next_sleeper;
        island->first_sleeper->next_sleeper = body;
        body->round = TP_NONE;
        body->watched = 0;
        body->velocity = body->spin = (tephra_vec3){0};
        body->former_position = body->position;
        body->former_rotation = body->rotation;
    }
}
