// Collision for one block, after the move. A particle that can reach nothing but one still plane is
// done here, with its neighbours. Any other that can reach something flies again in flight.c.
#include "particles/kernels/fields.h"

#include "particles/bounce.h"
#include "particles/collision.h"
#include "particles/flight.h"

enum // the settings
{
    RADIUS,
    BOUNCE,
    FRICTION,
    REST_SPEED,
    KILL,
    STICK,
};

enum
{
    GROUP = 8, // lanes that are skipped together if none has met the plane
    MOST_PLANES = 8,
    MOST_BOXES = 16,
};

// What a particle can reach: the number of a plane, counted from 1, or one of these.
static const float NOTHING = 0, MORE = -1;

typedef struct plane
{
    tephra_vec3 normal;
    float offset;
} plane;

typedef struct collision
{
    field field;
    tp_collision_lanes *own;
    const float *velocity, *start_velocity; // of this move, and the base before its forces
    const float *radius, *bounce, *friction, *rest_speed;
    float scale;        // of the radius and the rest speed, in the blocks
    float least_radius; // in the blocks
    bool dies, sticks;
    bool carried; // by an effect that is moving

    tp_transform to_world;
    tp_basis from_world;
    plane planes[MOST_PLANES];
    tp_box boxes[MOST_BOXES];
    uint32_t plane_count, box_count;
    bool anywhere; // there is something whose reach is not known
    alignas(TP_CACHE_LINE) float reaches[TEPHRA_LANES];
} collision;

static void list_collider(void *context, void *item)
{
    collision *self = context;
    const tp_collider *collider = item;
    tephra_position origin = self->to_world.origin;
    if (collider->shape.kind != TP_SHAPE_PLANE)
    {
        tephra_bounds near = tp_bounds_minus(collider->bounds, origin);
        tp_box box = {{(float)near.min.x, (float)near.min.y, (float)near.min.z},
                      {(float)near.max.x, (float)near.max.y, (float)near.max.z}};
        if (tp_is_local(self->field.emitter))
            box = tp_box_transform(&box, &self->from_world, (tephra_vec3){0});
        if (self->box_count < MOST_BOXES)
            self->boxes[self->box_count++] = box;
        else
            tp_box_merge(&self->boxes[MOST_BOXES - 1], &box);
    }
    else if (collider->moving || self->sticks || self->plane_count == MOST_PLANES)
        self->anywhere = true;
    else
    {
        tephra_vec3 up = tp_rotate(collider->stance.rotation, TP_UP);
        tephra_position way = tp_position_minus(collider->stance.position, origin);
        float unit = self->field.emitter->effect->scale / self->scale;
        self->planes[self->plane_count++] =
            (plane){tp_scale(tp_basis_apply(&self->from_world, up), unit),
                    (float)(way.x * up.x + way.y * up.y + way.z * up.z) / unit};
    }
}

// No bounce adds speed, so a particle stays within a ball about its start.
static tephra_bounds measure_reach(const collision *self, float *restrict reach)
{
    const tephra_block *lanes = self->field.lanes;
    const size_t count = self->field.count;
    const float *dt = self->field.dt, *radius = self->radius, *velocity = self->velocity;
    const float *start = self->start_velocity;
    const float scale = self->scale, slack = 2 * self->least_radius;
    fill(reach, NAN, TEPHRA_LANES);
    EACH_LANE(0, count)
    {
        tephra_vec3 pull = tp_sub(get(lanes->base_velocity, lane), get(start, lane));
        float speed =
            tp_length(get(velocity, lane)) + fabsf(pull.x) + fabsf(pull.y) + fabsf(pull.z);
        reach[lane] = fabsf(radius[lane]) * scale + slack + speed * dt[lane];
    }
    tp_box box;
    for (size_t c = 0; c < 3; c++)
    {
        wide low = wide_splat(TP_HUGE), high = wide_splat(-TP_HUGE);
        for (size_t lane = 0; lane < count; lane += WIDTH)
        {
            wide at = wide_load(lanes->old_position[c] + lane), way = wide_load(reach + lane);
            low = wide_min(wide_mul_add(way, wide_splat(-1), at), low);
            high = wide_max(wide_add(at, way), high);
        }
        box.min[c] = fmaxf(wide_least(low), -TP_HUGE);
        box.max[c] = fminf(wide_greatest(high), TP_HUGE);
    }
    box = tp_box_transform(&box, &self->to_world.basis, (tephra_vec3){0});
    return tp_box_at(&box, self->to_world.origin);
}

static void sort_particles(collision *self)
{
    const tp_colliders *colliders = self->field.emitter->colliders;
    float *reaches = self->reaches;
    alignas(TP_CACHE_LINE) float reach[TEPHRA_LANES];
    bool floor_only = !colliders->tree.root && !colliders->planes->next_plane;
    if (floor_only)
        list_collider(self, colliders->planes);
    else
    {
        tephra_bounds bounds = measure_reach(self, reach);
        tp_colliders_query(colliders, &bounds, list_collider, self);
    }
    self->anywhere |= self->carried;
    fill(reaches, self->anywhere ? MORE : floor_only ? 1 : NOTHING, TEPHRA_LANES);
    if (self->anywhere || floor_only)
        return;

    const float *start = (const float *)self->field.lanes->old_position;
    const size_t count = self->field.count;
    for (uint32_t i = 0; i < self->plane_count; i++)
    {
        const plane wall = self->planes[i];
        const float number = (float)(i + 1);
        EACH_LANE(0, count)
        {
            float before = reaches[lane], with_it = before == NOTHING ? number : MORE;
            float height = tp_dot(wall.normal, get(start, lane)) - wall.offset;
            reaches[lane] = height < reach[lane] ? with_it : before;
        }
    }
    for (uint32_t i = 0; i < self->box_count; i++)
    {
        const tp_box box = self->boxes[i];
        EACH_LANE(0, count)
        {
            tephra_vec3 at = get(start, lane);
            tephra_vec3 below = tp_sub(tp_vec3_of(box.min), at);
            tephra_vec3 above = tp_sub(at, tp_vec3_of(box.max));
            float way = reach[lane], before = reaches[lane];
            bool near = (below.x < way) & (below.y < way) & (below.z < way) & (above.x < way) &
                        (above.y < way) & (above.z < way);
            reaches[lane] = near ? MORE : before;
        }
    }
}

// For each lane of a block: what the plane did, for the few whose impact must be kept.
typedef struct meeting
{
    alignas(TP_CACHE_LINE) float heights[TEPHRA_LANES]; // of the particle's edge, at the start
    float met[TEPHRA_LANES], fresh[TEPHRA_LANES];       // 1 or 0
    float fractions[TEPHRA_LANES];
    float velocities[3][TEPHRA_LANES];
} meeting;

static TP_ALWAYS_INLINE void rebound_group(const collision *self, const plane wall, meeting *out,
                                           size_t first, size_t end, bool has_current)
{
    tephra_block *lanes = self->field.lanes;
    uint32_t *resting = self->own->resting;
    const float *dt = self->field.dt, *start = self->start_velocity, *bounce = self->bounce;
    const float *friction = self->friction, *rest_speed = self->rest_speed;
    const float scale = self->scale, goes_on = self->dies ? 0 : 1;
    EACH_LANE(first, end)
    {
        tephra_vec3 base = get(lanes->base_velocity, lane);
        tephra_vec3 velocity = has_current ? get(lanes->velocity, lane) : base;
        float height = out->heights[lane], drop = -tp_dot(velocity, wall.normal) * dt[lane];
        uint32_t rested = resting[lane];
        tp_strike strike = {wall.normal,
                            clamp(bounce[lane], 0, 1),
                            clamp(friction[lane], 0, TP_HUGE),
                            rest_speed[lane] * scale,
                            tp_dot(tp_sub(base, get(start, lane)), wall.normal),
                            clamp(rested ? 0 : height / drop, 0, 1)};
        float rising = tp_rising_speed(&strike, velocity), met = out->met[lane];
        rising = rested ? 0 : rising;
        tp_rebound now = tp_rebound_from(&strike, velocity, rising > 0);

        float before = strike.fraction * dt[lane], after = (dt[lane] - before) * goes_on;
        tephra_vec3 at = tp_add_scaled(get(lanes->old_position, lane), velocity, before);
        at = tp_add_scaled(at, wall.normal, drop * strike.fraction - height + rising * after);
        at = tp_add_scaled(at, now.sliding, after);
        put(lanes->position, lane, either(met > 0, at, get(lanes->position, lane)));
        tephra_vec3 lasting =
            has_current ? tp_rebound_from(&strike, base, rising > 0).velocity : now.velocity;
        put(lanes->base_velocity, lane, either(met * goes_on > 0, lasting, base));
        if (has_current)
            put(lanes->velocity, lane, either(met * goes_on > 0, now.velocity, velocity));

        float settles = rising > 0 ? 0 : met, spin = lanes->base_rotation_rate[lane];
        lanes->base_rotation_rate[lane] = (settles > 0) & (now.kept == 0) ? 0 : spin;
        resting[lane] = settles > 0 ? 1 : rested;
        out->fresh[lane] = rested ? 0 : met;
        out->fractions[lane] = strike.fraction;
        put(out->velocities, lane, velocity);
    }
}

static uint64_t lanes_set(const float *flags, size_t first, size_t end)
{
    uint64_t bits = 0;
    for (size_t lane = first; lane < end; lane += WIDTH)
        bits |= wide_bits(wide_less(wide_splat(0), wide_load(flags + lane))) << lane;
    return bits & UINT64_MAX >> (TEPHRA_LANES - end);
}

static void keep_impact(const collision *self, plane wall, const meeting *found, size_t lane)
{
    tp_collision_lanes *own = self->own;
    float dt = self->field.dt[lane], before = found->fractions[lane] * dt;
    tephra_vec3 velocity = get(found->velocities, lane);
    tephra_vec3 at = tp_add_scaled(get(self->field.lanes->old_position, lane), velocity, before);
    put(own->point, lane, tp_add_scaled(at, wall.normal, wall.offset - tp_dot(at, wall.normal)));
    put(own->normal, lane, wall.normal);
    put(own->velocity, lane, velocity);
    own->age[lane] = dt - before;
    own->impacts[lane] = 1;
}

static void meet_plane(const collision *self, uint32_t index)
{
    const plane wall = self->planes[index];
    tephra_block *lanes = self->field.lanes;
    uint32_t *resting = self->own->resting;
    const float *dt = self->field.dt, *radius = self->radius, *velocity = self->velocity;
    const float number = (float)(index + 1), scale = self->scale, least = self->least_radius;
    const float gap = least * (TP_REST_GAP / TP_LEAST_RADIUS);
    const size_t count = self->field.count;
    meeting found;
    fill(found.met, 0, TEPHRA_LANES);
    fill(found.fresh, 0, TEPHRA_LANES);
    EACH_LANE(0, count)
    {
        float height = tp_dot(wall.normal, get(lanes->old_position, lane)) - wall.offset -
                       clamp(radius[lane] * scale, least, TP_HUGE);
        float rise = tp_dot(wall.normal, get(velocity, lane)) * dt[lane];
        uint32_t rested = resting[lane];
        float clear = height + rise - (rested ? gap : 0);
        clear = self->reaches[lane] == number ? clear : NAN; // neither below nor above
        found.heights[lane] = height;
        found.met[lane] = (clear < 0) & (rise < 0) & (lanes->life[lane] < 1) ? 1 : 0;
        resting[lane] = clear >= 0 ? 0 : rested;
    }

    uint64_t met = lanes_set(found.met, 0, count), fresh = 0;
    for (uint64_t left = met; left;)
    {
        size_t first = (size_t)(tp_lowest_bit(left) / GROUP) * GROUP;
        size_t end = TP_MIN(first + GROUP, count);
        if (velocity != (const float *)lanes->base_velocity)
            rebound_group(self, wall, &found, first, end, true);
        else
            rebound_group(self, wall, &found, first, end, false);
        fresh |= lanes_set(found.fresh, first, end);
        left &= ~((((uint64_t)1 << GROUP) - 1) << first);
    }
    for (; fresh; fresh &= fresh - 1)
        keep_impact(self, wall, &found, tp_lowest_bit(fresh));
    for (; met && self->dies; met &= met - 1)
        lanes->life[tp_lowest_bit(met)] = 1;
}

static tephra_vec3 into_blocks(const collision *self, tephra_position position)
{
    return tp_basis_apply(&self->from_world,
                          tp_narrow(tp_position_minus(position, self->to_world.origin)));
}

// A local emitter's transform `age` seconds before the end of the step.
static tp_transform transform_at(const tp_effect *effect, double age)
{
    const tp_motion *motion = &effect->motion;
    float now = (float)cos(motion->turn_rate * age), back = (float)sin(motion->turn_rate * age);
    tephra_quat p = effect->pose.rotation, q = motion->backwards;
    tephra_quat rotation = {p.x * now + q.x * back, p.y * now + q.y * back, p.z * now + q.z * back,
                            p.w * now + q.w * back};
    return (tp_transform){tp_basis_make(rotation, effect->scale),
                          tp_position_plus(effect->pose.position, motion->velocity, -age)};
}

static void land(const collision *self, size_t lane, const tp_flight *flight, tephra_vec3 ride)
{
    tephra_block *lanes = self->field.lanes;
    tp_collision_lanes *own = self->own;
    const tp_basis *inward = &self->from_world;
    put(lanes->position, lane, into_blocks(self, flight->position));
    if (self->dies)
        lanes->life[lane] = 1;
    put(lanes->base_velocity, lane, tp_basis_apply(inward, tp_sub(flight->base_velocity, ride)));
    if (self->velocity != (const float *)lanes->base_velocity)
        put(lanes->velocity, lane, tp_basis_apply(inward, tp_sub(flight->velocity, ride)));
    if (flight->stopped)
        lanes->base_rotation_rate[lane] = 0;
    tephra_vec3 normal = flight->impacts > 0 ? flight->first.normal : flight->support;
    put(own->normal, lane, tp_direction(tp_basis_apply(inward, normal), TP_UP));
    own->impacts[lane] = flight->impacts;
    if (flight->impacts == 0)
        return;
    put(own->point, lane, into_blocks(self, flight->first.point));
    put(own->velocity, lane, tp_basis_apply(inward, tp_sub(flight->first_velocity, ride)));
    own->age[lane] = (float)flight->first.distance;
}

static void fly(const collision *self, size_t lane)
{
    const tp_emitter *emitter = self->field.emitter;
    const tephra_block *lanes = self->field.lanes;
    const tp_basis *outward = &self->to_world.basis;
    tephra_vec3 start = get(lanes->old_position, lane), base = get(lanes->base_velocity, lane);
    float dt = self->field.dt[lane], scale = emitter->effect->scale;
    if (!(dt > 0 && lanes->life[lane] < 1 && tp_length(get(lanes->position, lane)) < TP_HUGE))
        return;

    tephra_position position = tp_transform_apply(&self->to_world, start);
    tephra_vec3 ride = {0};
    if (self->carried)
    {
        tp_transform before = transform_at(emitter->effect, emitter->remaining + dt);
        tephra_position earlier = tp_transform_apply(&before, start);
        ride = dt < 1e-4F ? tp_narrow(emitter->effect->motion.velocity)
                          : tp_scale(tp_narrow(tp_position_minus(position, earlier)), 1 / dt);
        position = earlier;
    }
    // Far from the blocks' origin, storing the position rounds by more than the least radius.
    float coarseness = tp_length(tp_basis_apply(outward, start)) * 0x1p-21F;
    tp_flight flight = {
        .colliders = emitter->colliders,
        .radius = clamp(self->radius[lane] * scale, fmaxf(TP_LEAST_RADIUS, coarseness), TP_HUGE),
        .bounce = clamp(self->bounce[lane], 0, 1),
        .friction = clamp(self->friction[lane], 0, TP_HUGE),
        .rest_speed = self->rest_speed[lane] * scale,
        .dies = self->dies,
        .sticks = self->sticks,
        .dt = dt,
        .remaining = emitter->remaining,
        .pull = tp_basis_apply(outward, tp_sub(base, get(self->start_velocity, lane))),
        .position = position,
        .velocity = tp_add(tp_basis_apply(outward, get(self->velocity, lane)), ride),
        .base_velocity = tp_add(tp_basis_apply(outward, base), ride),
        .resting = self->own->resting[lane] != 0,
    };
    if (flight.resting)
        flight.support = tp_direction(tp_basis_apply(outward, get(self->own->normal, lane)), TP_UP);
    tp_fly(&flight);
    self->own->resting[lane] = flight.resting;
    if (flight.touched)
        land(self, lane, &flight, ride);
}

static void begin(collision *self, const field *over, const float *start_velocity)
{
    const tp_emitter *emitter = over->emitter;
    const tp_effect *effect = emitter->effect;
    bool local = tp_is_local(emitter), has_current = emitter->def->storage != TP_STORE_BASE;
    self->field = *over;
    self->own = tp_collision_of(emitter, over->lanes);
    self->velocity = (float *)(has_current ? over->lanes->velocity : over->lanes->base_velocity);
    self->start_velocity = start_velocity;
    self->scale = local ? 1 : effect->scale;
    self->least_radius = local ? TP_LEAST_RADIUS / effect->scale : TP_LEAST_RADIUS;
    self->dies = *shared(over, KILL) != 0;
    self->sticks = *shared(over, STICK) != 0;
    self->carried = local && (effect->motion.speed > 0 || effect->motion.turn_rate > 0);
    self->to_world =
        self->carried ? transform_at(effect, emitter->remaining) : tp_emitter_transform(emitter);
    float square = local ? effect->scale * effect->scale : 1;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            self->from_world.axes[i][j] = self->to_world.basis.axes[j][i] / square;
    self->plane_count = self->box_count = 0;
    self->anywhere = false;
}

void KERNEL(collide)(const field *over, const float *start_velocity)
{
    const tp_emitter *emitter = over->emitter;
    const tp_colliders *colliders = emitter->colliders;
    tp_collision_lanes *own = tp_collision_of(emitter, over->lanes);
    const size_t count = over->count;
    bool enabled = emitter->enabled >> (over->module - emitter->def->modules) & 1;
    memset(own->impacts, 0, count * sizeof *own->impacts);
    if (!enabled || !colliders || (!colliders->planes && !colliders->tree.root))
    {
        memset(own->resting, 0, count * sizeof *own->resting);
        return;
    }
    collision self;
    scratch spare[4];
    begin(&self, over, start_velocity);
    self.radius = each(over, RADIUS, spare);
    self.bounce = each(over, BOUNCE, spare + 1);
    self.friction = each(over, FRICTION, spare + 2);
    self.rest_speed = each(over, REST_SPEED, spare + 3);
    sort_particles(&self);
    for (uint32_t i = 0; i < self.plane_count && !self.anywhere; i++)
        meet_plane(&self, i);

    alignas(TP_CACHE_LINE) float others[TEPHRA_LANES] = {0};
    EACH_LANE(0, count)
    {
        uint32_t rested = own->resting[lane];
        own->resting[lane] = self.reaches[lane] == NOTHING ? 0 : rested;
        others[lane] = -self.reaches[lane];
    }
    for (uint64_t left = lanes_set(others, 0, count); left; left &= left - 1)
        fly(&self, tp_lowest_bit(left));
}
