// Soft contacts in substeps, eight pairs to a row.
//
// Each substep pushes overlaps out, moves the bodies, and then solves again without the push, so
// that it leaves no speed behind. Arms and normals stay as they were when the step began.
#include "physics/kernels/kernels.h"

enum
{
    SUBSTEPS = 4,
    BOUNCE_PASSES = 4,
};

#define SUBSTEP (TP_STEP / SUBSTEPS)

static const float TOUCHING = 0.001F; // m
static const float MOST_PUSH = 1;     // m/s, out of an overlap
static const float LEAST_BOUNCE = 1;  // m/s; a slower hit is dead
// Stiffer contacts sink less, but a pile of them no longer settles.
static const float PAIRED_HERTZ = 30, COLLIDER_HERTZ = 60, DAMPING_RATIO = 10;

typedef struct row_point
{
    octet3 arm, grip;
    octet3 lever_a, turn_a, lever_b, turn_b; // arm x normal, and the spin from a unit impulse
    octet mass, grip_mass, push;
    octet first_gap, gap;
    octet rebound; // the speed that restitution asks for, or 0
    octet pushed;  // over all substeps; then the impulse of the bounce
    octet level;   // 1 if it lands together with another, and otherwise 0
} row_point;

typedef struct inertia
{
    octet xx, yy, zz, xy, xz, yz, mass; // all inverse
} inertia;

typedef struct row
{
    tp_pair *pairs[TP_OCTET];
    uint32_t a[TP_OCTET], b[TP_OCTET];
    uint32_t count; // of points, in the pair with most
    bool two_sided; // some `b` is a body or moves
    bool bounces;
    bool lands_flat; // some point is `level`
    octet3 normal, offset;
    octet friction;
    inertia of_a, of_b;
    row_point points[TP_MOST_POINTS];
} row;

typedef struct motion
{
    octet3 linear, angular;
} motion;

typedef struct softness
{
    float rate, mass, memory;
} softness;

static softness soften(float hertz)
{
    float omega = 6.2831853F * hertz, a = 2 * DAMPING_RATIO + SUBSTEP * omega;
    float b = SUBSTEP * omega * a;
    return (softness){omega / a, b / (1 + b), 1 / (1 + b)};
}

static size_t rows_size(const tp_batch *batch)
{
    return tp_round_up(batch->row_count * sizeof(row), TP_CACHE_LINE);
}

size_t tp_batch_scratch_size(const tp_batch *batch)
{
    size_t slots = 1 + (size_t)batch->body_count + batch->mover_count;
    return rows_size(batch) + tp_round_up(slots * sizeof(tp_slot), TP_CACHE_LINE);
}

// One of the slots' arrays, which starts at `offset`, as columns.
INLINE void gather(const tp_slot *slots, const uint32_t *indices, size_t offset, octet *columns)
{
    for (int i = 0; i < TP_OCTET; i++)
        columns[i] = load((const float *)((const char *)&slots[indices[i]] + offset));
    transpose(columns);
}

INLINE motion gather_motion(const tp_slot *slots, const uint32_t *indices, size_t offset)
{
    octet m[TP_OCTET];
    gather(slots, indices, offset, m);
    return (motion){{m[0], m[1], m[2]}, {m[4], m[5], m[6]}};
}

INLINE motion velocities(const tp_slot *slots, const uint32_t *indices)
{
    return gather_motion(slots, indices, offsetof(tp_slot, velocity));
}

INLINE void scatter(tp_slot *slots, const uint32_t *indices, motion v)
{
    octet m[TP_OCTET] = {v.linear.x,  v.linear.y,  v.linear.z,  splat(0),
                         v.angular.x, v.angular.y, v.angular.z, splat(0)};
    transpose(m);
    for (int i = 0; i < TP_OCTET; i++)
        store(slots[indices[i]].velocity, m[i]);
}

INLINE inertia gather_inertia(const tp_slot *slots, const uint32_t *indices)
{
    octet m[TP_OCTET];
    gather(slots, indices, offsetof(tp_slot, inverse), m);
    return (inertia){m[0], m[1], m[2], m[3], m[4], m[5], m[6]};
}

INLINE octet3 spin_from(const inertia *m, octet3 torque)
{
    return (octet3){dot3((octet3){m->xx, m->xy, m->xz}, torque),
                    dot3((octet3){m->xy, m->yy, m->yz}, torque),
                    dot3((octet3){m->xz, m->yz, m->zz}, torque)};
}

// How fast, or how far, the point's two sides part.
INLINE octet parting(const row *self, const row_point *point, const motion *a, const motion *b,
                     bool two_sided)
{
    if (!two_sided)
        return add(dot3(self->normal, a->linear), dot3(point->lever_a, a->angular));
    return add(dot3(self->normal, sub3(a->linear, b->linear)),
               sub(dot3(point->lever_a, a->angular), dot3(point->lever_b, b->angular)));
}

INLINE void push_apart(const row *self, const row_point *point, motion *a, motion *b, octet impulse,
                       bool two_sided)
{
    a->linear = plus3(a->linear, self->normal, mul(impulse, self->of_a.mass));
    a->angular = plus3(a->angular, point->turn_a, impulse);
    if (!two_sided)
        return;
    b->linear = minus3(b->linear, self->normal, mul(impulse, self->of_b.mass));
    b->angular = minus3(b->angular, point->turn_b, impulse);
}

INLINE void drag(const row *self, const row_point *point, motion *a, motion *b, octet3 impulse,
                 bool two_sided)
{
    a->linear = plus3(a->linear, impulse, self->of_a.mass);
    a->angular = add3(a->angular, spin_from(&self->of_a, cross3(point->arm, impulse)));
    if (!two_sided)
        return;
    octet3 torque = cross3(add3(point->arm, self->offset), impulse);
    b->linear = minus3(b->linear, impulse, self->of_b.mass);
    b->angular = sub3(b->angular, spin_from(&self->of_b, torque));
}

// The most that a unit impulse across the normal can move the point by turning its body. With one
// mass for both tangents, friction ends up exactly against the slip.
INLINE octet give_across(const inertia *m, octet3 arm, octet give_along)
{
    octet3 x = {m->xx, m->xy, m->xz}, y = {m->xy, m->yy, m->yz}, z = {m->xz, m->yz, m->zz};
    octet trace = mul(add(add(x.x, y.y), z.z), dot3(arm, arm));
    return most(sub(sub(trace, dot3(arm, spin_from(m, arm))), give_along), splat(0));
}

INLINE void prepare_point(row *self, uint32_t index, bool two_sided)
{
    static const tp_point absent = {.gap = 1e9F};
    octet m[TP_OCTET];
    for (int i = 0; i < TP_OCTET; i++)
    {
        const tp_pair *pair = self->pairs[i];
        m[i] = load((const float *)(index < pair->count ? &pair->points[index] : &absent));
    }
    transpose(m);
    row_point *point = &self->points[index];
    point->arm = (octet3){m[0], m[1], m[2]};
    point->first_gap = point->gap = m[3];
    point->grip = (octet3){m[4], m[5], m[6]};
    point->push = m[7];
    point->pushed = splat(0);

    point->lever_a = cross3(point->arm, self->normal);
    point->turn_a = spin_from(&self->of_a, point->lever_a);
    octet linear = self->of_a.mass, along = dot3(point->lever_a, point->turn_a);
    octet across = give_across(&self->of_a, point->arm, along);
    if (two_sided)
    {
        octet3 arm = add3(point->arm, self->offset);
        point->lever_b = cross3(arm, self->normal);
        point->turn_b = spin_from(&self->of_b, point->lever_b);
        octet along_b = dot3(point->lever_b, point->turn_b);
        linear = add(linear, self->of_b.mass);
        along = add(along, along_b);
        across = add(across, give_across(&self->of_b, arm, along_b));
    }
    octet one = splat(1), zero = splat(0), far = splat(1e8F);
    point->mass = if_below(point->gap, far, over(one, add(linear, along)), zero);
    point->grip_mass = if_below(point->gap, far, over(one, add(linear, across)), zero);
}

static void find_level_points(row *self)
{
    row_point *end = self->points + self->count;
    octet zero = splat(0), lowest = splat(INFINITY), count = zero;
    for (row_point *point = self->points; point < end; point++)
        lowest = least(lowest, point->gap);
    for (row_point *point = self->points; point < end; point++)
    {
        octet room = sub(add(lowest, splat(TOUCHING)), point->gap);
        point->level = if_below(zero, least(room, point->rebound), splat(1), zero);
        count = add(count, point->level);
    }
    for (row_point *point = self->points; point < end; point++)
        point->level = if_below(splat(1), count, point->level, zero);
    self->lands_flat = bits_below(splat(1), count) != 0;
}

// Solved in turn, the first corner of a face that lands flat would take the whole blow, and the
// body would leave askew. This shares it among them first, by how much speed each lacks.
static motion share_blow(row *self, motion a, float horizon, bool rebounding)
{
    octet zero = splat(0), lacks[TP_MOST_POINTS], force = zero, work = zero;
    octet3 torque = {zero, zero, zero};
    for (uint32_t i = 0; i < self->count; i++)
    {
        const row_point *point = &self->points[i];
        octet wanted = rebounding ? if_below(zero, point->mass, point->rebound, splat(-INFINITY))
                                  : mul(most(point->gap, zero), splat(-1 / SUBSTEP));
        octet lack = sub(wanted, parting(self, point, &a, &a, false));
        lack = if_below(zero, rebounding ? point->pushed : point->push, lack, most(lack, zero));
        lacks[i] = if_below(point->gap, splat(horizon), mul(lack, point->level), zero);
        force = add(force, lacks[i]);
        work = mul_add(lacks[i], lacks[i], work);
        torque = plus3(torque, point->lever_a, lacks[i]);
    }
    octet give =
        mul_add(mul(force, force), self->of_a.mass, dot3(torque, spin_from(&self->of_a, torque)));
    octet mass = over(work, most(give, splat(1e-30F)));
    for (uint32_t i = 0; i < self->count; i++)
    {
        row_point *point = &self->points[i];
        octet *total = rebounding ? &point->pushed : &point->push;
        octet impulse = most(mul(lacks[i], mass), sub(zero, *total));
        push_apart(self, point, &a, &a, impulse, false);
        *total = add(*total, impulse);
    }
    return a;
}

// Works out the row's constants, and applies the last step's impulses.
INLINE void prepare(row *self, tp_slot *slots, bool two_sided)
{
    octet m[TP_OCTET];
    for (int i = 0; i < TP_OCTET; i++)
        m[i] = load((const float *)&self->pairs[i]->surface);
    transpose(m);
    self->normal = (octet3){m[0], m[1], m[2]};
    self->friction = m[3];
    self->offset = (octet3){m[4], m[5], m[6]};
    octet restitution = m[7];

    self->of_a = gather_inertia(slots, self->a);
    motion a = velocities(slots, self->a), b = a;
    motion opening_a = gather_motion(slots, self->a, offsetof(tp_slot, opening)), opening_b = a;
    if (two_sided)
    {
        self->of_b = gather_inertia(slots, self->b);
        b = velocities(slots, self->b);
        opening_b = gather_motion(slots, self->b, offsetof(tp_slot, opening));
    }
    for (uint32_t i = 0; i < self->count; i++)
    {
        prepare_point(self, i, two_sided);
        row_point *point = &self->points[i];
        octet approach = sub(splat(0), parting(self, point, &opening_a, &opening_b, two_sided));
        point->rebound =
            if_below(splat(LEAST_BOUNCE), approach, mul(approach, restitution), splat(0));
        self->bounces |= bits_below(splat(0), mul(point->rebound, point->mass)) != 0;
        drag(self, point, &a, &b, plus3(point->grip, self->normal, point->push), two_sided);
    }
    if (!two_sided && self->bounces)
        find_level_points(self);
    scatter(slots, self->a, a);
    if (two_sided)
        scatter(slots, self->b, b);
}

INLINE void solve_friction(const row *self, row_point *point, motion *a, motion *b, bool two_sided)
{
    octet3 slip = add3(a->linear, cross3(a->angular, point->arm));
    if (two_sided)
        slip = sub3(slip, add3(b->linear, cross3(b->angular, add3(point->arm, self->offset))));
    octet3 grip = minus3(point->grip, slip, point->grip_mass);
    grip = minus3(grip, self->normal, dot3(grip, self->normal));
    octet size = most(root(dot3(grip, grip)), splat(1e-30F));
    octet limit = mul(self->friction, point->push);
    grip = scale3(grip, if_below(limit, size, over(limit, size), splat(1)));
    drag(self, point, a, b, sub3(grip, point->grip), two_sided);
    point->grip = grip;
}

INLINE void solve_pushing(row *self, tp_slot *slots, softness soft, bool two_sided)
{
    motion a = velocities(slots, self->a), b = two_sided ? velocities(slots, self->b) : a;
    octet zero = splat(0);
    if (!two_sided && self->lands_flat)
        a = share_blow(self, a, INFINITY, false);
    for (row_point *point = self->points; point < self->points + self->count; point++)
    {
        // Across a gap the contact is rigid, and lets the sides come just together.
        octet gap = point->gap;
        octet bias = if_below(zero, gap, mul(gap, splat(1 / SUBSTEP)),
                              most(mul(gap, splat(soft.rate)), splat(-MOST_PUSH)));
        octet mass = mul(point->mass, if_below(zero, gap, splat(1), splat(soft.mass)));
        octet kept = mul(point->push, if_below(zero, gap, splat(1), splat(1 - soft.memory)));
        octet speed = parting(self, point, &a, &b, two_sided);
        octet push = most(mul_from(mass, speed, mul_from(mass, bias, kept)), zero);
        push_apart(self, point, &a, &b, sub(push, point->push), two_sided);
        point->push = push;
        point->pushed = add(point->pushed, push);
    }
    for (row_point *point = self->points; point < self->points + self->count; point++)
        solve_friction(self, point, &a, &b, two_sided);
    scatter(slots, self->a, a);
    if (two_sided)
        scatter(slots, self->b, b);
}

// A point whose gap is over `horizon` is let go.
INLINE void solve_relaxing(row *self, tp_slot *slots, float horizon, bool two_sided)
{
    motion a = gather_motion(slots, self->a, offsetof(tp_slot, moved));
    motion b = two_sided ? gather_motion(slots, self->b, offsetof(tp_slot, moved)) : a;
    row_point *end = self->points + self->count;
    for (row_point *point = self->points; point < end; point++)
        point->gap = add(point->first_gap, parting(self, point, &a, &b, two_sided));

    a = velocities(slots, self->a);
    b = two_sided ? velocities(slots, self->b) : a;
    if (!two_sided && self->lands_flat)
        a = share_blow(self, a, horizon, false);
    for (row_point *point = self->points; point < end; point++)
    {
        octet bias =
            if_below(point->gap, splat(horizon),
                     mul(most(point->gap, splat(0)), splat(1 / SUBSTEP)), splat(4 * TP_MOST_SPEED));
        octet speed = parting(self, point, &a, &b, two_sided);
        octet push =
            most(mul_from(point->mass, speed, mul_from(point->mass, bias, point->push)), splat(0));
        push_apart(self, point, &a, &b, sub(push, point->push), two_sided);
        point->push = push;
        point->pushed = add(point->pushed, push);
    }
    for (row_point *point = self->points; point < end; point++)
        solve_friction(self, point, &a, &b, two_sided);
    scatter(slots, self->a, a);
    if (two_sided)
        scatter(slots, self->b, b);
}

// Only a point that came into play bounces.
static void arm_bounce(row *self)
{
    self->bounces = false;
    for (row_point *point = self->points; point < self->points + self->count; point++)
    {
        octet zero = splat(0);
        point->mass = if_below(zero, least(point->pushed, point->rebound), point->mass, zero);
        point->pushed = zero;
        // It is leaving, so the next step would only have to take its blow back.
        point->push = if_below(zero, point->mass, zero, point->push);
        point->grip = scale3(point->grip, if_below(zero, point->mass, zero, splat(1)));
        self->bounces |= bits_below(zero, point->mass) != 0;
    }
}

INLINE void bounce(row *self, tp_slot *slots, bool two_sided)
{
    motion a = velocities(slots, self->a), b = two_sided ? velocities(slots, self->b) : a;
    if (!two_sided && self->lands_flat)
        a = share_blow(self, a, INFINITY, true);
    for (row_point *point = self->points; point < self->points + self->count; point++)
    {
        octet lack = sub(point->rebound, parting(self, point, &a, &b, two_sided));
        octet total = most(mul_add(point->mass, lack, point->pushed), splat(0));
        push_apart(self, point, &a, &b, sub(total, point->pushed), two_sided);
        point->pushed = total;
    }
    scatter(slots, self->a, a);
    if (two_sided)
        scatter(slots, self->b, b);
}

// With the gaps as they have become, the next step may need nothing else.
static void keep_impulses(const row *self)
{
    tp_point unused;
    for (uint32_t index = 0; index < self->count; index++)
    {
        const row_point *p = &self->points[index];
        octet m[TP_OCTET] = {p->arm.x,  p->arm.y,  p->arm.z,  p->gap,
                             p->grip.x, p->grip.y, p->grip.z, p->push};
        transpose(m);
        for (int i = 0; i < TP_OCTET; i++)
            store(
                (float *)(index < self->pairs[i]->count ? &self->pairs[i]->points[index] : &unused),
                m[i]);
    }
}

INLINE void set_motion(float *to, tephra_vec3 linear, tephra_vec3 angular)
{
    const float all[TP_OCTET] = {linear.x, linear.y, linear.z, 0, angular.x, angular.y, angular.z};
    memcpy(to, all, sizeof all);
}

static void open_slot(const tp_physics *physics, tp_slot *slot, tp_body *body)
{
    *slot = (tp_slot){.body = body, .parent = body->slot, .bulk = body->mass};
    set_motion(slot->opening, body->velocity, body->spin);
    set_motion(slot->velocity, tp_add_scaled(body->velocity, physics->desc.gravity, SUBSTEP),
               body->spin);

    float(*m)[3] = body->basis.axes;
    const tp_symmetric *own = &body->piece->inverse_inertia;
    float scale = body->inverse_mass / (body->scale * body->scale);
    tephra_vec3 x = {m[0][0], m[1][0], m[2][0]}, y = {m[0][1], m[1][1], m[2][1]};
    tephra_vec3 z = {m[0][2], m[1][2], m[2][2]};
    tephra_vec3 by_x = symmetric_times(own, x), by_y = symmetric_times(own, y);
    slot->inverse[0] = tp_dot(x, by_x) * scale;
    slot->inverse[1] = tp_dot(y, by_y) * scale;
    slot->inverse[2] = tp_dot(z, symmetric_times(own, z)) * scale;
    slot->inverse[3] = tp_dot(y, by_x) * scale;
    slot->inverse[4] = tp_dot(z, by_x) * scale;
    slot->inverse[5] = tp_dot(z, by_y) * scale;
    slot->inverse[6] = body->inverse_mass;
}

// An empty seat holds `nobody`, between two of slot 0. A moving collider has a slot for each pair.
static void fill_rows(const tp_physics *physics, const tp_batch *batch, row *rows, tp_slot *slots,
                      tp_pair *nobody)
{
    for (row *self = rows; self < rows + batch->row_count; self++)
    {
        memset(self, 0, offsetof(row, normal));
        for (int i = 0; i < TP_OCTET; i++)
            self->pairs[i] = nobody;
    }
    const uint32_t *indices = tp_batch_pairs(physics, batch);
    for (uint32_t i = 0, spare = batch->body_count + 1; i < batch->pair_count; i++)
    {
        tp_pair *pair = tp_pair_at(physics, indices[i]);
        row *self = &rows[pair->seat / TP_OCTET];
        uint32_t lane = pair->seat % TP_OCTET;
        self->pairs[lane] = pair;
        self->a[lane] = pair->a->slot;
        slots[pair->a->slot].held = true;
        self->count = TP_MAX(self->count, pair->count);
        self->two_sided |= pair->b || pair->moving;
        if (pair->b)
        {
            self->b[lane] = pair->b->slot;
            slots[pair->b->slot].held = true;
        }
        else if (pair->moving)
        {
            slots[spare] = (tp_slot){0};
            set_motion(slots[spare].velocity, pair->velocity, pair->spin);
            set_motion(slots[spare].opening, pair->velocity, pair->spin);
            self->b[lane] = spare++;
        }
    }
}

// Lets the compiler leave `b` out of a copy of each of these.
#define BY_SIDES(function, self, ...)                                                              \
    ((self)->two_sided ? function(self, __VA_ARGS__, true) : function(self, __VA_ARGS__, false))

static void take_substeps(const tp_batch *batch, row *rows, tp_slot *slots)
{
    row *paired_end = rows + batch->paired_rows, *end = rows + batch->row_count;
    tp_slot *last = slots + batch->body_count + batch->mover_count;
    softness paired = soften(PAIRED_HERTZ), collider = soften(COLLIDER_HERTZ);
    for (row *self = rows; self < end; self++)
        BY_SIDES(prepare, self, slots);
    for (int substep = 0; substep < SUBSTEPS; substep++)
    {
        // Gravity and the impulses so far do again what they did in the last substep.
        for (tp_slot *slot = slots + 1; substep > 0 && slot <= last; slot++)
        {
            octet velocity = load(slot->velocity);
            store(slot->velocity, add(velocity, sub(velocity, load(slot->opening))));
            store(slot->opening, velocity);
        }
        for (row *self = rows; self < end; self++)
            BY_SIDES(solve_pushing, self, slots, self < paired_end ? paired : collider);
        for (tp_slot *slot = slots + 1; slot <= last; slot++)
            store(slot->moved, mul_add(load(slot->velocity), splat(SUBSTEP), load(slot->moved)));
        // A contact is known to be real only until the step ends. After that it may be a seam.
        float horizon = substep == SUBSTEPS - 1 ? TOUCHING : INFINITY;
        for (row *self = rows; self < end; self++)
            BY_SIDES(solve_relaxing, self, slots, horizon);
    }
}

void tp_solve_batch(const tp_physics *physics, const tp_batch *batch, void *scratch)
{
    row *rows = scratch, *end = rows + batch->row_count;
    tp_slot *slots = (tp_slot *)((char *)scratch + rows_size(batch));
    slots[0] = (tp_slot){0};
    const tp_clump *shares = tp_batch_shares(physics, batch);
    for (const tp_clump *share = shares; share < shares + batch->share_count; share++)
        TP_EACH_LANE (lane, share->lanes)
            tp_prefetch(&share->pack->bodies[lane], sizeof(tp_body));
    for (uint32_t i = 0; i < batch->pair_count; i++)
        tp_prefetch(tp_pair_at(physics, tp_batch_pairs(physics, batch)[i]), sizeof(tp_pair));
    for (const tp_clump *share = shares; share < shares + batch->share_count; share++)
        TP_EACH_LANE (lane, share->lanes)
            open_slot(physics, &slots[share->pack->bodies[lane].slot], &share->pack->bodies[lane]);
    tp_brace_pinched(physics, batch, slots);
    tp_pair nobody = {0};
    fill_rows(physics, batch, rows, slots, &nobody);

    take_substeps(batch, rows, slots);
    for (row *self = rows; self < end; self++)
    {
        if (self->bounces)
            arm_bounce(self);
        keep_impulses(self);
    }
    for (int pass = 0; pass < BOUNCE_PASSES; pass++)
        for (row *self = rows; self < end; self++)
            if (self->bounces)
                BY_SIDES(bounce, self, slots);

    for (uint32_t i = 1; i <= batch->body_count; i++)
        tp_advance_body(physics, &slots[i]);
    tp_rest_islands(physics, batch, slots);
}
