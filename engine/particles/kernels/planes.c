// Collision with a still plane, by the formulas of bounce.h. The compiler does not vectorise so
// many selections. Lanes past the count are stored back unchanged, and lie in the same block.
#include "particles/kernels/collide.h"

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

// The particles of one vector, as they meet the plane.
typedef struct strike
{
    wide3 normal, start, velocity;
    wide dt, along, height; // the speed along the normal, and the clearance at the start
    wide_mask met, rested;
} strike;

// Returns what friction leaves of the sliding, and that share of it in `kept`.
static TP_ALWAYS_INLINE wide3 slide(wide3 velocity, wide3 normal, wide along, wide after,
                                    wide friction, wide *kept)
{
    wide3 sliding = add_scaled3(velocity, normal, negative(along));
    wide speed = wide_add(wide_sqrt(dot3(sliding, sliding)), wide_splat(1e-12F));
    wide loss = wide_div(wide_mul(friction, wide_abs(wide_sub(after, along))), speed);
    *kept = wide_max(wide_sub(wide_splat(1), loss), wide_splat(0));
    return (wide3){wide_mul(sliding.x, *kept), wide_mul(sliding.y, *kept),
                   wide_mul(sliding.z, *kept)};
}

static TP_ALWAYS_INLINE wide leaving_speed(wide along, wide lag, wide bounce)
{
    return wide_mul(wide_max(negative(wide_add(along, lag)), wide_splat(0)), bounce);
}

static TP_ALWAYS_INLINE void keep_impacts(const collision *self, const strike *s, size_t lane,
                                          wide3 point, wide age)
{
    tp_collision_lanes *own = self->own;
    wide_mask fresh = wide_but_not(s->met, s->rested);
    wide_store_flags(own->impacts + lane, fresh, fresh);
    store3(fresh, own->point, lane, point);
    store3(fresh, own->normal, lane, s->normal);
    store3(fresh, own->velocity, lane, s->velocity);
    store_where(fresh, own->age + lane, age);
}

// `is_quiet` if all that meet the plane were resting on it, which saves the work of a bounce.
static TP_ALWAYS_INLINE void rebound(const collision *self, const strike *s, size_t lane,
                                     wide radius, bool is_quiet)
{
    tephra_block *lanes = self->field.lanes;
    wide zero = wide_splat(0), half = wide_splat(0.5F);
    wide3 normal = s->normal, base = load3(lanes->base_velocity, lane);
    wide left = s->dt, lag = zero, bounce = zero, rising = zero, after = zero;
    wide_mask bounces = wide_less(zero, zero);
    wide3 at = add_scaled3(s->start, normal, negative(s->height));
    if (!is_quiet)
    {
        wide fraction = wide_div(s->height, negative(wide_mul(s->along, s->dt)));
        fraction = wide_choose(s->rested, zero, wide_clamp(fraction, 0, 1));
        wide before = wide_mul(fraction, s->dt);
        left = wide_sub(s->dt, before);
        at = add_scaled3(at, add_scaled3(s->velocity, normal, negative(s->along)), before);
        keep_impacts(self, s, lane, add_scaled3(at, normal, negative(radius)), left);

        wide pull = wide_sub(dot3(base, normal), dot3(load3(self->start_velocity, lane), normal));
        lag = wide_mul(pull, wide_sub(fraction, half));
        bounce = wide_clamp(wide_load(dial_at(self, BOUNCE, lane)), 0, 1);
        wide leaving = leaving_speed(s->along, lag, bounce);
        wide least = wide_mul(wide_load(dial_at(self, REST_SPEED, lane)), wide_splat(self->scale));
        rising = wide_mul_add(wide_mul(pull, half), wide_sub(wide_splat(1), fraction), leaving);
        bounces = wide_both(wide_less(least, leaving), wide_less(zero, rising));
        bounces = wide_but_not(bounces, s->rested);
        rising = wide_or_zero(bounces, rising);
        after = wide_or_zero(bounces, wide_sub(leaving, lag));
    }
    if (self->dies)
    {
        store3(s->met, lanes->position, lane, at);
        store_where(s->met, lanes->life + lane, wide_splat(1));
        return;
    }

    wide friction = wide_max(wide_load(dial_at(self, FRICTION, lane)), zero), kept;
    wide3 sliding = slide(s->velocity, normal, s->along, after, friction, &kept);
    store3(s->met, lanes->position, lane,
           add_scaled3(at, add_scaled3(sliding, normal, rising), left));
    wide_mask settles = wide_but_not(s->met, bounces);
    wide_store_flags(self->own->resting + lane, settles, settles);
    store_where(wide_but_not(settles, wide_less(zero, kept)), lanes->base_rotation_rate + lane,
                zero);
    if (self->velocity != (const float *)lanes->base_velocity)
    {
        store3(s->met, lanes->velocity, lane, add_scaled3(sliding, normal, after));
        wide along = dot3(base, normal);
        after = wide_or_zero(bounces, wide_sub(leaving_speed(along, lag, bounce), lag));
        after = wide_choose(wide_less(along, zero), after, along);
        sliding = slide(base, normal, along, after, friction, &kept);
    }
    store3(s->met, lanes->base_velocity, lane, add_scaled3(sliding, normal, after));
}

static TP_ALWAYS_INLINE wide radius_at(const collision *self, size_t lane)
{
    wide radius = wide_mul(wide_load(dial_at(self, RADIUS, lane)), wide_splat(self->scale));
    return wide_max(radius, wide_splat(self->least_radius));
}

static TP_ALWAYS_INLINE strike approach(const collision *self, const plane *wall, size_t lane)
{
    strike s = {
        .normal = {wide_splat(wall->normal.x), wide_splat(wall->normal.y),
                   wide_splat(wall->normal.z)},
        .start = load3(self->field.lanes->old_position, lane),
        .velocity = load3(self->velocity, lane),
        .dt = wide_load(self->field.dt + lane),
        .rested = wide_load_flags(self->own->resting + lane),
    };
    s.height = wide_sub(dot3(s.normal, s.start),
                        wide_add(wide_splat(wall->offset), radius_at(self, lane)));
    s.along = dot3(s.normal, s.velocity);
    return s;
}

static TP_ALWAYS_INLINE wide_mask chosen_at(const collision *self, size_t lane, float number)
{
    wide left = wide_splat((float)(int)(self->field.count - lane));
    wide_mask used = wide_less(wide_lane_numbers(), left);
    if (self->floor_only)
        return used;
    wide miss = wide_sub(wide_load(self->reaches + lane), wide_splat(number));
    return wide_both(used, wide_less(wide_abs(miss), wide_splat(0.5F)));
}

static float rest_gap(const collision *self)
{
    return self->least_radius * (TP_REST_GAP / TP_LEAST_RADIUS);
}

// These two passes return a bit for each particle that may need more. They have no branch that
// depends on the particles, as it would be mispredicted.

static uint64_t find_low(const collision *self, const plane *wall)
{
    const wide3 normal = {wide_splat(wall->normal.x), wide_splat(wall->normal.y),
                          wide_splat(wall->normal.z)};
    const wide level = wide_splat(wall->offset + self->least_radius + rest_gap(self));
    uint64_t low = 0;
    for (size_t lane = 0; lane < self->field.count; lane += WIDTH)
    {
        wide radius = wide_abs(wide_load(dial_at(self, RADIUS, lane)));
        wide height = dot3(normal, load3(self->field.lanes->position, lane));
        low |= wide_bits(wide_less(height, wide_mul_add(radius, wide_splat(self->scale), level)))
               << lane;
    }
    return low;
}

// Most particles that touch a floor lie still on it. Their velocity is within the cone that
// friction can stop, which takes no root to tell, and they go back to where they were.
static TP_ALWAYS_INLINE uint64_t hold_still(const collision *self, const plane *wall, float number,
                                            bool whole_block)
{
    tephra_block *lanes = self->field.lanes;
    const uint32_t *resting = self->own->resting;
    const dial radii = self->dials[RADIUS], frictions = self->dials[FRICTION];
    const wide3 normal = {wide_splat(wall->normal.x), wide_splat(wall->normal.y),
                          wide_splat(wall->normal.z)};
    const wide zero = wide_splat(0), gap = wide_splat(rest_gap(self));
    const wide scale = wide_splat(self->scale), least = wide_splat(self->least_radius);
    const wide offset = wide_splat(wall->offset);
    const size_t count = whole_block ? TEPHRA_LANES : self->field.count;
    uint64_t others = 0;
    for (size_t lane = 0; lane < count; lane += WIDTH)
    {
        wide radius = wide_mul(wide_load(radii.values + (lane & radii.lane_mask)), scale);
        wide level = wide_add(wide_max(radius, least), offset);
        wide3 start = load3(lanes->old_position, lane), end = load3(lanes->position, lane);
        wide3 velocity = load3(lanes->base_velocity, lane);
        wide along = dot3(normal, velocity);
        wide grip = wide_mul(wide_load(frictions.values + (lane & frictions.lane_mask)), along);
        wide most = wide_mul_add(grip, grip, wide_mul(along, along));
        wide_mask rested = wide_load_flags(resting + lane);
        wide_mask held = wide_both(
            wide_both(rested, wide_less(wide_abs(wide_sub(dot3(normal, start), level)), gap)),
            wide_both(wide_less(along, zero), wide_less(dot3(velocity, velocity), most)));
        if (!whole_block)
            held = wide_both(held, chosen_at(self, lane, number));
        wide_mask low = wide_less(dot3(normal, end), wide_add(level, gap));
        others |= wide_bits(wide_but_not(wide_either(low, rested), held)) << lane;

        store3(held, lanes->position, lane, start);
        wide_store(lanes->base_velocity[0] + lane, wide_unless(held, velocity.x));
        wide_store(lanes->base_velocity[1] + lane, wide_unless(held, velocity.y));
        wide_store(lanes->base_velocity[2] + lane, wide_unless(held, velocity.z));
        float *spin = lanes->base_rotation_rate + lane;
        wide_store(spin, wide_unless(held, wide_load(spin)));
    }
    return others;
}

static uint64_t find_resting(const collision *self)
{
    uint64_t resting = 0;
    for (size_t lane = 0; lane < self->field.count; lane += WIDTH)
        resting |= wide_bits(wide_load_flags(self->own->resting + lane)) << lane;
    return resting;
}

static TP_ALWAYS_INLINE void meet(const collision *self, const plane *wall, float number,
                                  size_t lane)
{
    strike s = approach(self, wall, lane);
    wide_mask chosen = chosen_at(self, lane, number);
    wide rise = wide_mul(s.along, s.dt), gap = wide_or_zero(s.rested, wide_splat(rest_gap(self)));
    wide_mask touches = wide_less(wide_add(s.height, rise), gap);
    wide_mask alive = wide_less(wide_load(self->field.lanes->life + lane), wide_splat(1));
    wide_store_flags(self->own->resting + lane, chosen, wide_both(s.rested, touches));
    s.met = wide_both(wide_both(chosen, touches), wide_both(alive, wide_less(rise, wide_splat(0))));
    if (wide_bits(wide_but_not(s.met, s.rested)))
        rebound(self, &s, lane, radius_at(self, lane), false);
    else if (wide_bits(s.met))
        rebound(self, &s, lane, radius_at(self, lane), true);
}

void KERNEL(bounce_off_plane)(const collision *self, uint32_t index)
{
    const plane *wall = &self->planes[index];
    const size_t count = self->field.count;
    const float number = (float)index + 1;
    bool plain = !self->dies && self->velocity == (const float *)self->field.lanes->base_velocity;
    uint64_t left = find_resting(self);
    if (!left || !plain)
        left |= find_low(self, wall);
    else if (self->floor_only && count == TEPHRA_LANES)
        left = hold_still(self, wall, number, true);
    else
        left = hold_still(self, wall, number, false);
    for (left &= UINT64_MAX >> (TEPHRA_LANES - count); left;)
    {
        size_t lane = tp_lowest_bit(left) & ~(size_t)(WIDTH - 1);
        left &= ~((((uint64_t)1 << WIDTH) - 1) << lane);
        meet(self, wall, number, lane);
    }
}
