// Collision with a still plane, by the formulas of bounce.h. The compiler does not vectorise so
// many selections. Lanes past the count are stored back unchanged, and lie in the same block.
#include "particles/kernels/collide.h"

#include <float.h>

typedef struct wide3
{
    wide x, y, z;
} wide3;

static TP_ALWAYS_INLINE wide3 load3(const void *columns, size_t lane)
{
    const float *x = (const float *)columns + lane;
    return (wide3){wide_load(x), wide_load(x + TEPHRA_LANES),
                   wide_load(x + (size_t)2 * TEPHRA_LANES)};
}

static TP_ALWAYS_INLINE void store_where(wide_mask which, float *to, wide a)
{
    wide_store(to, wide_choose(which, a, wide_load(to)));
}

static TP_ALWAYS_INLINE void store3(wide_mask which, float (*columns)[TEPHRA_LANES], size_t lane,
                                    wide3 v)
{
    store_where(which, columns[0] + lane, v.x);
    store_where(which, columns[1] + lane, v.y);
    store_where(which, columns[2] + lane, v.z);
}

static TP_ALWAYS_INLINE wide dot3(wide3 a, wide3 b)
{
    return wide_mul_add(a.x, b.x, wide_mul_add(a.y, b.y, wide_mul(a.z, b.z)));
}

// a + b * s
static TP_ALWAYS_INLINE wide3 add_scaled3(wide3 a, wide3 b, wide s)
{
    return (wide3){wide_mul_add(b.x, s, a.x), wide_mul_add(b.y, s, a.y), wide_mul_add(b.z, s, a.z)};
}

static TP_ALWAYS_INLINE wide negative(wide a)
{
    return wide_sub(wide_splat(0), a);
}

// One block and its plane. The vector stores could alias the collision, but not this copy of it.
typedef struct meeting
{
    wide3 normal;
    wide offset, gap;
    const collision *common;
    tephra_block *lanes;
    tp_collision_lanes *own;
    const float *dt, *velocity, *start_velocity;
    size_t count;
    float number; // of the plane

    // These two are constants where the functions are inlined.
    bool usual; // a full block of plain particles, over the world's only collider
    bool level; // the normal is +Y
} meeting;

static TP_ALWAYS_INLINE wide along_normal(const meeting *self, wide3 v)
{
    return self->level ? v.y : dot3(v, self->normal);
}

static TP_ALWAYS_INLINE wide3 raised(const meeting *self, wide3 v, wide by)
{
    return self->level ? (wide3){v.x, wide_add(v.y, by), v.z} : add_scaled3(v, self->normal, by);
}

// What is left of a velocity along the plane, given its speed along the normal.
static TP_ALWAYS_INLINE wide3 flattened(const meeting *self, wide3 v, wide along)
{
    return self->level ? (wide3){v.x, wide_splat(0), v.z} : raised(self, v, negative(along));
}

static TP_ALWAYS_INLINE wide read_dial(const meeting *self, size_t setting, size_t lane)
{
    return wide_load(self->common->dials.columns[setting] + lane);
}

// How far along the normal a particle's centre is when it touches.
static TP_ALWAYS_INLINE wide touching_at(const meeting *self, size_t lane)
{
    return wide_add(wide_load(self->common->radii + lane), self->offset);
}

static TP_ALWAYS_INLINE wide_mask chosen_at(const meeting *self, size_t lane)
{
    if (self->usual)
        return wide_less(wide_splat(0), wide_splat(1));
    wide_mask used = wide_less(wide_lane_numbers(), wide_splat((float)(int)(self->count - lane)));
    if (self->common->floor_only)
        return used;
    wide miss = wide_sub(wide_load(self->common->reaches + lane), wide_splat(self->number));
    return wide_both(used, wide_less(wide_abs(miss), wide_splat(0.5F)));
}

// The particles of one vector, as they meet the plane.
typedef struct strike
{
    wide3 start, velocity;
    wide dt, along, height; // the speed along the normal, and the clearance at the start
    wide_mask met, rested;
} strike;

// Returns what friction leaves of the sliding, and that share of it in `kept`.
static TP_ALWAYS_INLINE wide3 slide(wide3 sliding, wide along, wide after, wide friction,
                                    wide *kept)
{
    wide speed = wide_add(wide_sqrt(dot3(sliding, sliding)), wide_splat(1e-12F));
    wide loss = wide_mul(friction, wide_abs(wide_sub(after, along)));
    // The division is off the long chain that leads to `after`.
    wide share = wide_div(wide_splat(-1), speed);
    *kept = wide_max(wide_mul_add(loss, share, wide_splat(1)), wide_splat(0));
    return (wide3){wide_mul(sliding.x, *kept), wide_mul(sliding.y, *kept),
                   wide_mul(sliding.z, *kept)};
}

static TP_ALWAYS_INLINE wide leaving_speed(wide along, wide lag, wide bounce)
{
    return wide_mul(wide_max(negative(wide_add(along, lag)), wide_splat(0)), bounce);
}

static TP_ALWAYS_INLINE void keep_impacts(const meeting *self, const strike *s, size_t lane,
                                          wide3 centre, wide age)
{
    tp_collision_lanes *own = self->own;
    wide_mask fresh = wide_but_not(s->met, s->rested);
    wide radius = wide_load(self->common->radii + lane);
    wide_store_flags(own->impacts + lane, fresh, fresh);
    store3(fresh, own->point, lane, raised(self, centre, negative(radius)));
    store3(fresh, own->normal, lane, self->normal);
    store3(fresh, own->velocity, lane, s->velocity);
    store_where(fresh, own->age + lane, age);
}

// `is_quiet` if all that meet the plane were resting on it, which saves the work of a bounce.
static TP_ALWAYS_INLINE void rebound(const meeting *self, const strike *s, size_t lane,
                                     bool is_quiet)
{
    tephra_block *lanes = self->lanes;
    wide zero = wide_splat(0), half = wide_splat(0.5F);
    wide3 base = self->usual ? s->velocity : load3(lanes->base_velocity, lane);
    wide left = s->dt, lag = zero, bounce = zero, rising = zero, after = zero;
    wide_mask bounces = wide_less(zero, zero);
    wide3 at = raised(self, s->start, negative(s->height));
    wide3 sliding = flattened(self, s->velocity, s->along);
    if (!is_quiet)
    {
        wide fraction = wide_div(s->height, negative(wide_mul(s->along, s->dt)));
        fraction = wide_unless(s->rested, wide_clamp(fraction, 0, 1));
        wide before = wide_mul(fraction, s->dt);
        left = wide_sub(s->dt, before);
        at = add_scaled3(at, sliding, before);
        keep_impacts(self, s, lane, at, left);

        wide pull = wide_sub(along_normal(self, base),
                             along_normal(self, load3(self->start_velocity, lane)));
        lag = wide_mul(pull, wide_sub(fraction, half));
        bounce = wide_clamp(read_dial(self, BOUNCE, lane), 0, 1);
        wide leaving = leaving_speed(s->along, lag, bounce);
        wide least = wide_mul(read_dial(self, REST_SPEED, lane), wide_splat(self->common->scale));
        rising = wide_mul_add(wide_mul(pull, half), wide_sub(wide_splat(1), fraction), leaving);
        bounces = wide_both(wide_less(least, leaving), wide_less(zero, rising));
        bounces = wide_but_not(bounces, s->rested);
        rising = wide_or_zero(bounces, rising);
        after = wide_or_zero(bounces, wide_sub(leaving, lag));
    }
    if (!self->usual && self->common->dies)
    {
        store3(s->met, lanes->position, lane, at);
        store_where(s->met, lanes->life + lane, wide_splat(1));
        return;
    }

    wide friction = wide_max(read_dial(self, FRICTION, lane), zero), kept;
    sliding = slide(sliding, s->along, after, friction, &kept);
    store3(s->met, lanes->position, lane, add_scaled3(at, raised(self, sliding, rising), left));
    wide_mask settles = wide_but_not(s->met, bounces);
    wide_store_flags(self->own->resting + lane, settles, settles);
    float *spin = lanes->base_rotation_rate + lane;
    wide_store(spin, wide_unless(wide_but_not(settles, wide_less(zero, kept)), wide_load(spin)));
    if (!self->usual && self->velocity != (const float *)lanes->base_velocity)
    {
        store3(s->met, lanes->velocity, lane, raised(self, sliding, after));
        wide along = along_normal(self, base);
        after = wide_or_zero(bounces, wide_sub(leaving_speed(along, lag, bounce), lag));
        after = wide_choose(wide_less(along, zero), after, along);
        sliding = slide(flattened(self, base, along), along, after, friction, &kept);
    }
    store3(s->met, lanes->base_velocity, lane, raised(self, sliding, after));
}

static TP_ALWAYS_INLINE void meet(const meeting *self, size_t lane)
{
    strike s = {.start = load3(self->lanes->old_position, lane),
                .velocity = load3(self->velocity, lane),
                .dt = wide_load(self->dt + lane),
                .rested = wide_load_flags(self->own->resting + lane)};
    s.height = wide_sub(along_normal(self, s.start), touching_at(self, lane));
    s.along = along_normal(self, s.velocity);
    wide_mask chosen = chosen_at(self, lane);
    wide rise = wide_mul(s.along, s.dt);
    wide_mask touches = wide_less(wide_add(s.height, rise), wide_or_zero(s.rested, self->gap));
    wide_mask alive = wide_less(wide_load(self->common->life + lane), wide_splat(1));
    wide_store_flags(self->own->resting + lane, chosen, wide_both(s.rested, touches));
    s.met = wide_both(wide_both(chosen, touches), wide_both(alive, wide_less(rise, wide_splat(0))));
    if (wide_bits(wide_but_not(s.met, s.rested)))
        rebound(self, &s, lane, false);
    else if (wide_bits(s.met))
        rebound(self, &s, lane, true);
}

// The passes that follow return a bit for each particle that may need more. They have no branch
// that depends on the particles, as it would be mispredicted.

static TP_ALWAYS_INLINE wide_mask ends_low(const meeting *self, size_t lane)
{
    return wide_less(along_normal(self, load3(self->lanes->position, lane)),
                     wide_add(touching_at(self, lane), self->gap));
}

static TP_ALWAYS_INLINE uint64_t find_low(const meeting *self, bool or_resting)
{
    uint64_t found = 0;
    for (size_t lane = 0; lane < self->count; lane += WIDTH)
    {
        wide_mask low = ends_low(self, lane);
        if (or_resting)
            low = wide_either(low, wide_load_flags(self->own->resting + lane));
        found |= wide_bits(low) << lane;
    }
    return found;
}

// Most particles that touch a floor lie still on it. Their velocity is within the cone that
// friction can stop, which takes no root to tell, and they go back to where they were. With
// `upright`, this holds only those that nothing has pushed sideways, which is half the work.
static TP_ALWAYS_INLINE uint64_t hold_still(const meeting *self, bool upright)
{
    tephra_block *lanes = self->lanes;
    uint64_t others = 0;
    for (size_t lane = 0; lane < self->count; lane += WIDTH)
    {
        wide3 start = load3(lanes->old_position, lane);
        wide3 velocity = load3(lanes->base_velocity, lane);
        wide along = along_normal(self, velocity);
        wide spin = wide_load(lanes->base_rotation_rate + lane);
        wide3 sideways = {velocity.x, spin, velocity.z};
        wide grip = wide_mul(read_dial(self, FRICTION, lane), along);
        wide_mask gripped = upright ? wide_less(dot3(sideways, sideways), wide_splat(FLT_MIN))
                                    : wide_less(dot3(velocity, velocity),
                                                wide_mul_add(grip, grip, wide_mul(along, along)));
        wide_mask rested = wide_load_flags(self->own->resting + lane);
        wide clearance = wide_sub(along_normal(self, start), touching_at(self, lane));
        wide_mask held = wide_both(wide_both(rested, wide_less(wide_abs(clearance), self->gap)),
                                   wide_both(wide_less(along, wide_splat(0)), gripped));
        if (!self->usual)
            held = wide_both(held, chosen_at(self, lane));
        others |= wide_bits(wide_but_not(wide_either(ends_low(self, lane), rested), held)) << lane;

        store_where(held, lanes->position[1] + lane, start.y);
        wide_store(lanes->base_velocity[1] + lane, wide_unless(held, velocity.y));
        if (upright)
            continue;
        store_where(held, lanes->position[0] + lane, start.x);
        store_where(held, lanes->position[2] + lane, start.z);
        wide_store(lanes->base_velocity[0] + lane, wide_unless(held, velocity.x));
        wide_store(lanes->base_velocity[2] + lane, wide_unless(held, velocity.z));
        wide_store(lanes->base_rotation_rate + lane, wide_unless(held, spin));
    }
    return others;
}

static TP_ALWAYS_INLINE bool any_rests(const meeting *self)
{
    uint32_t any = 0;
    for (size_t lane = 0; lane < self->count; lane++)
        any |= self->own->resting[lane];
    return any != 0;
}

static TP_ALWAYS_INLINE uint64_t sift(const meeting *self)
{
    if (!self->usual && !self->common->plain)
        return find_low(self, true);
    if (!any_rests(self))
        return find_low(self, false);
    if (!self->level)
        return hold_still(self, false);
    uint64_t left = hold_still(self, true);
    return tp_count_bits(left) > TEPHRA_LANES / 4 ? left & hold_still(self, false) : left;
}

static TP_ALWAYS_INLINE void meet_block(const collision *common, uint32_t index, bool usual,
                                        bool level)
{
    const plane *wall = &common->planes[index];
    tephra_block *lanes = common->field.lanes;
    const meeting self = {
        .common = common,
        .lanes = lanes,
        .own = common->own,
        .dt = common->field.dt,
        .velocity = usual ? (const float *)lanes->base_velocity : common->velocity,
        .start_velocity = common->start_velocity,
        .count = usual ? TEPHRA_LANES : common->field.count,
        .normal = {wide_splat(wall->normal.x), wide_splat(wall->normal.y),
                   wide_splat(wall->normal.z)},
        .offset = wide_splat(wall->offset),
        .gap = wide_splat(common->least_radius * (TP_REST_GAP / TP_LEAST_RADIUS)),
        .number = (float)index + 1,
        .usual = usual,
        .level = level,
    };
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no block is empty
    for (uint64_t left = sift(&self) & UINT64_MAX >> (TEPHRA_LANES - self.count); left;)
    {
        size_t lane = tp_lowest_bit(left) & ~(size_t)(WIDTH - 1);
        left &= ~((((uint64_t)1 << WIDTH) - 1) << lane);
        meet(&self, lane);
    }
}

void KERNEL(bounce_off_plane)(const collision *self, uint32_t index)
{
    if (needs_only_height(self, self->field.count))
        meet_block(self, 0, true, true);
    else if (self->floor_only && self->plain && self->field.count == TEPHRA_LANES)
        meet_block(self, 0, true, false);
    else
        meet_block(self, index, false, false);
}
