// Finds all that the awake bodies of one pack may touch in this step, and writes their pairs.
#include "physics/kernels/meeting.h"

static const uint64_t COLLIDER_KEY = (uint64_t)1 << 63;
static const float WEDGED_SLOPS = 4;

typedef struct finder
{
    const tp_physics *physics;
    tp_pack *pack;
    tp_ledger *ledger;
    tp_pair *latest;                 // its lines have yet to be counted
    const uint32_t *old_first;       // null if the pack sat out the last step
    uint32_t cursors[TP_PACK_LANES]; // the old pair that each body is likely to want next
    uint32_t *tails[TP_PACK_LANES];
    tp_pair spare; // is written when there is no room
} finder;

static uint32_t lanes_within(const tp_pack *pack, const tp_box *box)
{
    uint32_t apart = 0;
    for (uint32_t i = 0; i < TP_PACK_LANES && pack->present >> i; i += TP_OCTET)
    {
        octet gap = splat(-INFINITY);
        for (int c = 0; c < 3; c++)
            gap = most(gap, most(sub(load(pack->boxes[c] + i), splat(box->max[c])),
                                 sub(splat(box->min[c]), load(pack->boxes[c + 3] + i))));
        apart |= bits_below(splat(0), gap) << i;
    }
    return ~apart & pack->present;
}

static const tp_pair *old_pair(finder *self, const tp_body *a, uint64_t key)
{
    if (!self->old_first || a->fresh)
        return NULL;
    uint32_t at = self->cursors[a->lane];
    if (at == TP_NONE || tp_old_pair_at(self->physics, at)->key != key)
        for (at = self->old_first[a->lane];
             at != TP_NONE && tp_old_pair_at(self->physics, at)->key != key;)
            at = tp_old_pair_at(self->physics, at)->next;
    if (at == TP_NONE)
        return NULL;
    self->cursors[a->lane] = tp_old_pair_at(self->physics, at)->next;
    return tp_old_pair_at(self->physics, at);
}

static void close_pair(finder *self)
{
    if (self->latest)
        self->ledger->count += self->latest->count ? 2 + (self->latest->count + 1U) / 2 : 1;
    self->latest = NULL;
}

static tp_pair *open_pair(finder *self, tp_body *a, tp_body *b, uint64_t key)
{
    close_pair(self);
    tp_pair *pair = &self->spare;
    uint32_t index = self->ledger->start + self->ledger->count;
    if (self->ledger->count + TP_PAIR_LINES > self->ledger->room)
        self->ledger->count += TP_PAIR_LINES;
    else
    {
        self->latest = pair = tp_pair_at(self->physics, index);
        *self->tails[a->lane] = index;
        self->tails[a->lane] = &pair->next;
    }
    pair->key = key;
    pair->a = a;
    pair->b = b;
    pair->next = TP_NONE;
    pair->allowance = pair->leeway = 0;
    pair->count = 0;
    pair->moving = false;
    return pair;
}

// Each old point hands its impulses to the nearest new one.
static void inherit(tp_pair *pair, const tp_pair *old)
{
    if (!old || old->count == 0 || tp_dot(old->surface.normal, pair->surface.normal) < 0.9F)
        return;
    for (const tp_point *from = old->points; from < old->points + old->count; from++)
    {
        tp_point *heir = pair->points;
        float nearest = INFINITY;
        for (tp_point *to = pair->points; to < pair->points + pair->count; to++)
        {
            tephra_vec3 between = tp_sub(to->arm, from->arm);
            float square = tp_dot(between, between);
            heir = square < nearest ? to : heir;
            nearest = TP_MIN(square, nearest);
        }
        heir->push += from->push;
        heir->grip = tp_add(heir->grip, from->grip);
    }
}

// `axes` takes the patch into the world's, unless it is null.
static void fill_pair(tp_pair *pair, const tp_pair *old, const tp_meeting *meeting, tp_patch *patch,
                      const tp_basis *axes)
{
    tephra_vec3 loaded[TP_MOST_POINTS] = {{0}};
    uint32_t loaded_count = 0;
    for (uint32_t i = 0; old && patch->count > TP_MOST_POINTS && i < old->count; i++)
        if (old->points[i].push > 0)
            loaded[loaded_count++] = axes ? unapply(axes, old->points[i].arm) : old->points[i].arm;
    tp_patch_reduce(meeting, patch, loaded, loaded_count);
    pair->leeway = meeting->slop;
    pair->axis = axes ? tp_basis_apply(axes, patch->normal) : patch->normal;
    pair->count = (uint8_t)patch->count;
    if (patch->count == 0)
        return;
    const tp_group_desc *desc = &pair->a->pack->group->desc;
    pair->surface = (tp_surface){pair->axis, desc->friction, {0, 0, 0}, desc->restitution};
    for (uint32_t i = 0; i < patch->count; i++)
    {
        tephra_vec3 arm = patch->points[i].arm;
        pair->points[i] = (tp_point){.arm = axes ? tp_basis_apply(axes, arm) : arm,
                                     .gap = patch->points[i].gap + pair->allowance};
    }
    inherit(pair, old);
    // Friction would lock a body that a collider has wedged, and it would shake there for ever.
    for (uint32_t i = 0; !pair->b && i < patch->count; i++)
        if (pair->points[i].gap < -WEDGED_SLOPS * meeting->slop)
            pair->surface.friction = 0;
}

// Bodies that have hardly moved touch where they did, and the solver has kept the gaps up to date.
INLINE bool carry_over(tp_pair *pair, const tp_pair *old, float strides)
{
    if (!old || old->moving || !(strides < old->leeway))
        return false;
    pair->axis = old->axis;
    pair->allowance = old->allowance;
    pair->leeway = old->leeway - strides;
    pair->count = old->count;
    if (old->count > 0)
    {
        pair->surface = old->surface;
        for (uint32_t i = 0; i < old->count; i++)
            pair->points[i] = old->points[i];
    }
    return true;
}

// The hulls of concave pieces overlap where the pieces do not. Siblings may keep what overlap they
// start with, but never regain what they lose.
static float allowance_of(const tp_pair *old, bool forgiven, float gap)
{
    float overlap = TP_MAX(-gap, 0);
    if (old)
        return TP_MIN(old->allowance, overlap);
    return forgiven ? overlap : 0;
}

// The least of dot(direction, x) over the body: now, and after it has turned for a step.
INLINE void extent(const tp_body *body, tephra_vec3 direction, float *now, float *later)
{
    const tp_form *form = &body->piece->form;
    tephra_vec3 turned = tp_add_scaled(direction, tp_cross(direction, body->spin), TP_STEP);
    octet3 first = splat3(unapply(&body->basis, direction));
    octet3 second = splat3(unapply(&body->basis, turned));
    octet lowest = splat(0), lowest_later = lowest;
    for (uint32_t i = 0; i < form->vertex_stride; i += TP_OCTET)
    {
        octet3 vertex = load3(form->vertices + i, form->vertex_stride);
        lowest = least(lowest, dot3(vertex, first));
        lowest_later = least(lowest_later, dot3(vertex, second));
    }
    *now += least_lane(lowest) * body->scale;
    *later += least_lane(lowest_later) * body->scale;
}

static float least_gap(const tp_body *a, const tp_body *b, tephra_vec3 offset, tephra_vec3 axis)
{
    float now = tp_dot(offset, axis);
    float later = now + tp_dot(tp_sub(a->velocity, b->velocity), axis) * TP_STEP;
    extent(a, axis, &now, &later);
    extent(b, negated(axis), &now, &later);
    return TP_MIN(now, later);
}

static void record_touch(finder *self, tp_pair *pair)
{
    tp_pack *pack = self->pack;
    uint32_t index = self->ledger->start + self->ledger->count;
    if (pair->b->next_sleeper)
    {
        pair->next_waker = pack->first_waker;
        pack->first_waker = index;
    }
    if (pair->b->pack != pack)
    {
        pair->next_link = pack->first_link;
        pack->first_link = index;
    }
    else if (!(pack->islands[pair->a->lane] >> pair->b->lane & 1))
    {
        uint32_t island = pack->islands[pair->a->lane] | pack->islands[pair->b->lane];
        TP_EACH_LANE (lane, island)
            pack->islands[lane] = island;
    }
}

// Then neither can hit the other in this step, even if something stops it.
static bool both_leave(const tp_body *a, const tp_body *b, tephra_vec3 normal)
{
    float slower = fminf(tp_dot(a->velocity, normal), -tp_dot(b->velocity, normal));
    return slower * TP_STEP > a->slop;
}

static void meet_body(finder *self, tp_body *a, tp_body *b)
{
    bool siblings = a->pack->group == b->pack->group;
    if (siblings && !a->slipping != !b->slipping)
        return;
    uint64_t key = b->pack->serial * TP_PACK_LANES + b->lane;
    tp_pair *pair = open_pair(self, a, b, key);
    if (pair == &self->spare)
        return;
    const tp_pair *old = b->fresh ? NULL : old_pair(self, a, key);
    if (carry_over(pair, old, a->stride + b->stride))
    {
        if (pair->count > 0)
            record_touch(self, pair);
        return;
    }
    tephra_vec3 offset = tp_narrow(tp_position_minus(a->position, b->position));
    float margin = TP_MAX(a->margin, b->margin);
    pair->axis = old ? old->axis : tp_direction(offset, TP_UP);
    tp_patch patch;
    float gap = 0;
    bool seamed = a->fresh && b->fresh && tp_meet_sibling(a, b, offset, &patch, &gap);
    if (!seamed && (!old || old->count == 0))
        pair->leeway = least_gap(a, b, offset, pair->axis) - margin;
    if (pair->leeway > 0 || (seamed && gap > -a->slop && both_leave(a, b, patch.normal)))
        return;

    tephra_vec3 of_b = tp_add(b->velocity, tp_cross(b->spin, offset));
    tp_meeting meeting = {tp_scale(tp_sub(a->velocity, of_b), TP_STEP),
                          tp_scale(tp_sub(a->spin, b->spin), TP_STEP), margin,
                          TP_MIN(a->slop, b->slop)};
    if (!seamed)
    {
        tp_placed hull_a, hull_b;
        tp_place(&hull_a, &a->piece->form, &a->basis, a->scale, (tephra_vec3){0});
        tp_place(&hull_b, &b->piece->form, &b->basis, b->scale, negated(offset));
        gap = tp_meet_hull(&meeting, &hull_a, &hull_b, false, &patch);
    }
    const tp_group *group = a->pack->group, *other = b->pack->group;
    bool concave = !a->piece->solid->convex || !b->piece->solid->convex;
    pair->allowance = allowance_of(old, siblings && (concave || a->fresh || b->fresh), gap);
    fill_pair(pair, old, &meeting, &patch, NULL);
    if (pair->count == 0)
        return;
    pair->surface.offset = tp_add_scaled(offset, meeting.way, patch.time);
    pair->surface.friction = sqrtf(group->desc.friction * other->desc.friction);
    pair->surface.restitution = TP_MAX(group->desc.restitution, other->desc.restitution);
    record_touch(self, pair);
}

// A pair belongs to the body that woke first, and then to the one that was made first.
static void meet_pack(void *context, void *item)
{
    finder *self = context;
    tp_pack *pack = self->pack, *other = item;
    bool owns_early = other->serial >= pack->serial;
    if (!other->group->desc.collide || (!owns_early && other->present == other->early))
        return;
    tp_box reach = tp_box_relative(&other->bounds, pack->anchor);
    tephra_vec3 shift = tp_narrow(tp_position_minus(pack->anchor, other->anchor));
    const float by[3] = {shift.x, shift.y, shift.z};
    TP_EACH_LANE (lane, lanes_within(pack, &reach) & pack->awake)
    {
        tp_body *a = &pack->bodies[lane];
        tp_box box;
        for (int c = 0; c < 3; c++)
        {
            box.min[c] = pack->boxes[c][lane] + by[c];
            box.max[c] = pack->boxes[c + 3][lane] + by[c];
        }
        uint32_t younger = owns_early ? UINT32_MAX : 0;
        if (other == pack)
            younger = (UINT32_MAX - 1) << lane;
        uint32_t candidates = ~other->early | (a->round == 0 ? younger : 0);
        TP_EACH_LANE (theirs, lanes_within(other, &box) & candidates)
        {
            tp_body *b = &other->bodies[theirs];
            if (a->round == 0 || a->round < b->round ||
                (a->round == b->round && younger >> theirs & 1))
                meet_body(self, a, b);
        }
    }
}

/// A collider during this step.
typedef struct obstacle
{
    const tp_collider *collider;
    tp_course course;
    tp_basis axes;
    tp_form form; // of a hull
} obstacle;

static void add_motion(tp_pair *pair, const obstacle *b)
{
    const tp_body *a = pair->a;
    pair->moving = b->course.moving;
    if (!pair->moving || pair->count == 0)
        return;
    tephra_vec3 arm = tp_narrow(tp_position_minus(a->position, b->course.from.position));
    pair->spin = b->course.spin;
    // Along the chord and not the tangent, or what rides a turntable would spiral off it.
    tephra_vec3 around = tp_cross(pair->spin, arm);
    around = tp_add_scaled(around, tp_cross(pair->spin, around), TP_STEP / 2);
    pair->velocity = tp_add(b->course.velocity, around);
}

static uint64_t key_of(const obstacle *b, uint32_t patch)
{
    return COLLIDER_KEY | (b->collider->serial * TP_MOST_PATCHES + patch);
}

static tp_meeting along_axes(tp_meeting meeting, const tp_basis *axes)
{
    meeting.way = unapply(axes, meeting.way);
    meeting.turn = unapply(axes, meeting.turn);
    return meeting;
}

static void place_along(tp_placed *hull, const tp_body *a, const tp_basis *axes)
{
    tp_basis basis;
    for (int i = 0; i < 3; i++)
    {
        tephra_vec3 axis = unapply(axes, tp_vec3_of(a->basis.axes[i]));
        memcpy(basis.axes[i], &axis, sizeof axis);
    }
    tp_place(hull, &a->piece->form, &basis, a->scale, (tephra_vec3){0});
}

static void meet_plane(finder *self, const obstacle *b, tp_body *a, const tp_pair *old,
                       const tp_meeting *meeting, tephra_position offset)
{
    tephra_vec3 up = tp_rotate(b->course.from.rotation, TP_UP);
    tp_patch patch;
    tp_meet_plane(meeting, a, up, (float)(offset.x * up.x + offset.y * up.y + offset.z * up.z),
                  &patch);
    if (patch.count == 0)
        return;
    tp_pair *pair = open_pair(self, a, NULL, key_of(b, 0));
    fill_pair(pair, old, meeting, &patch, NULL);
    add_motion(pair, b);
}

static void meet_capsule(finder *self, const obstacle *b, tp_body *a, const tp_pair *old,
                         const tp_meeting *world, tephra_vec3 offset)
{
    const tp_collider *collider = b->collider;
    tephra_vec3 half =
        tp_scale(tp_vec3_of(b->axes.axes[1]), collider->shape.half_length * collider->scale);
    const tephra_vec3 ends[2] = {unapply(&a->basis, tp_sub(negated(half), offset)),
                                 unapply(&a->basis, tp_sub(half, offset))};
    tp_meeting meeting = along_axes(*world, &a->basis);
    tp_placed hull;
    tp_place(&hull, &a->piece->form, NULL, a->scale, (tephra_vec3){0});
    tp_patch patch;
    tp_meet_capsule(&meeting, &hull, ends, collider->shape.radius * collider->scale, &patch);
    tp_pair *pair = open_pair(self, a, NULL, key_of(b, 0));
    fill_pair(pair, old, &meeting, &patch, &a->basis);
    pair->leeway *= 0.1F; // on a curve the normal moves with the body
    add_motion(pair, b);
}

// Along the collider's own axes, a vast floor loses no precision in height.
static void meet_hull(finder *self, const obstacle *b, tp_body *a, const tp_pair *old,
                      const tp_meeting *world, tephra_vec3 offset)
{
    const tp_collider *collider = b->collider;
    tp_meeting meeting = along_axes(*world, &b->axes);
    tp_placed hull_a, hull_b;
    place_along(&hull_a, a, &b->axes);
    tp_place(&hull_b, &b->form, NULL, collider->scale, negated(unapply(&b->axes, offset)));
    bool sibling = tp_is_sibling(a, collider);
    tp_patch patch;
    float gap = tp_meet_hull(&meeting, &hull_a, &hull_b, !sibling, &patch);
    if (sibling && a->slipping)
    {
        a->among_siblings |= gap < 0;
        return;
    }
    tp_pair *pair = open_pair(self, a, NULL, key_of(b, 0));
    pair->allowance = allowance_of(old, sibling, gap);
    fill_pair(pair, old, &meeting, &patch, &b->axes);
    add_motion(pair, b);
}

// The patches of one mesh follow each other in a body's chain.
static const tp_pair *next_patch(const finder *self, const tp_pair *old)
{
    const tp_pair *next = old->next == TP_NONE ? NULL : tp_old_pair_at(self->physics, old->next);
    return next && next->key == old->key + 1 && next->key % TP_MOST_PATCHES > 0 ? next : NULL;
}

static void meet_triangles(finder *self, const obstacle *b, tp_body *a, const tp_pair *old,
                           const tp_meeting *world, tephra_vec3 offset)
{
    tp_meeting meeting = along_axes(*world, &b->axes);
    tp_placed hull;
    place_along(&hull, a, &b->axes);
    tp_patch patches[TP_MOST_PATCHES];
    uint32_t count = tp_meet_triangles(&meeting, &hull, b->collider->shape.triangles,
                                       b->collider->scale, unapply(&b->axes, offset), patches);
    // Patches come and go, so each follows the old one with the most similar normal.
    const tp_pair *olds[TP_MOST_PATCHES];
    uint32_t old_count = 0;
    for (; old; old = next_patch(self, old))
        olds[old_count++] = old;
    for (uint32_t i = 0; i < count; i++)
    {
        tp_pair *pair = open_pair(self, a, NULL, key_of(b, i));
        tephra_vec3 normal = tp_basis_apply(&b->axes, patches[i].normal);
        uint32_t best = 0;
        for (uint32_t k = 1; k < old_count; k++)
            best = tp_dot(tp_sub(olds[k]->axis, olds[best]->axis), normal) > 0 ? k : best;
        bool follows = old_count > 0 && tp_dot(olds[best]->axis, normal) > 0.999F;
        fill_pair(pair, follows ? olds[best] : NULL, &meeting, &patches[i], &b->axes);
        add_motion(pair, b);
        if (follows)
            olds[best] = olds[--old_count];
    }
}

static void meet_obstacle(finder *self, const obstacle *b, tp_body *a)
{
    tp_shape_kind kind = b->collider->shape.kind;
    a->near_solid |= kind != TP_SHAPE_PLANE;
    const tp_pair *old = old_pair(self, a, key_of(b, 0));
    if (old && !old->moving && !b->course.moving && a->stride < old->leeway)
    {
        for (; old; old = next_patch(self, old))
            carry_over(open_pair(self, a, NULL, old->key), old, a->stride);
        return;
    }

    tephra_position far = tp_position_minus(a->position, b->course.from.position);
    tephra_vec3 offset = tp_narrow(far), velocity = a->velocity, spin = a->spin;
    if (b->course.moving)
    {
        velocity = tp_sub(velocity, tp_add(b->course.velocity, tp_cross(b->course.spin, offset)));
        spin = tp_sub(spin, b->course.spin);
    }
    tp_meeting meeting = {tp_scale(velocity, TP_STEP), tp_scale(spin, TP_STEP), a->margin, a->slop};
    if (kind == TP_SHAPE_PLANE)
        meet_plane(self, b, a, old, &meeting, far);
    else if (kind == TP_SHAPE_CAPSULE)
        meet_capsule(self, b, a, old, &meeting, offset);
    else if (kind == TP_SHAPE_HULL)
        meet_hull(self, b, a, old, &meeting, offset);
    else
        meet_triangles(self, b, a, old, &meeting, offset);
}

static void meet_collider(void *context, void *item)
{
    finder *self = context;
    const tp_collider *collider = item;
    tephra_bounds bounds = tp_bounds_grown(collider->bounds, self->physics->lag);
    tp_box box = tp_box_relative(&bounds, self->pack->anchor);
    uint32_t lanes = lanes_within(self->pack, &box) & self->pack->awake;
    if (!lanes)
        return;
    obstacle b = {collider, tp_course_of(self->physics, collider), .form = {0}};
    b.axes = tp_basis_make(b.course.from.rotation, 1);
    float vertices[3 * TP_PLACED_VERTICES], planes[4 * TP_PLACED_PLANES];
    if (collider->shape.kind == TP_SHAPE_HULL)
        b.form = tp_form_make(collider->shape.hull, vertices, planes);
    TP_EACH_LANE (lane, lanes)
        meet_obstacle(self, &b, &self->pack->bodies[lane]);
}

void tp_collide_pack(const tp_physics *physics, tp_pack *pack)
{
    const tp_ledger *last = &pack->ledgers[(physics->steps + 1) % 2];
    finder self = {
        .physics = physics,
        .pack = pack,
        .ledger = tp_ledger_now(physics, pack),
        .old_first = last->step == physics->steps - 1 ? last->first : NULL,
    };
    self.ledger->step = physics->steps;
    self.ledger->count = 0;
    pack->first_link = pack->first_waker = TP_NONE;
    pack->linked = 0;
    for (uint32_t lane = 0; lane < TP_PACK_LANES; lane++)
    {
        self.ledger->first[lane] = TP_NONE;
        self.tails[lane] = &self.ledger->first[lane];
        self.cursors[lane] = last->first[lane];
        pack->islands[lane] = 1U << lane;
    }
    TP_EACH_LANE (lane, pack->awake)
        pack->bodies[lane].near_solid = pack->bodies[lane].among_siblings = false;

    tephra_bounds bounds = tp_bounds_grown(pack->bounds, physics->lag);
    tp_colliders_query(physics->desc.colliders, &bounds, meet_collider, &self);
    if (pack->group->desc.collide)
        tp_tree_query(&physics->tree, &pack->bounds, meet_pack, &self);
    close_pair(&self);
}
