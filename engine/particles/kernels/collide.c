// Collision for one block, after the move. A particle that can reach nothing but one still plane is
// done with its neighbours, in planes.c. Any other that can reach something flies again in
// flight.c.
#include "particles/kernels/collide.h"

#include "particles/flight.h"
#include "particles/triggers.h"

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
        tephra_vec3 up = tp_rotate(collider->pose.rotation, TP_UP);
        tephra_position way = tp_position_minus(collider->pose.position, origin);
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
    const float *dt = self->field.dt, *velocity = self->velocity;
    const float *start = self->start_velocity;
    const float slack = 2 * self->least_radius;
    fill(reach, NAN, TEPHRA_LANES);
    EACH_LANE(0, count)
    {
        tephra_vec3 pull = tp_sub(get(lanes->base_velocity, lane), get(start, lane));
        float speed =
            tp_length(get(velocity, lane)) + fabsf(pull.x) + fabsf(pull.y) + fabsf(pull.z);
        reach[lane] = slack + self->radii[lane] + speed * dt[lane];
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
    self->plane_count = self->box_count = 0;
    self->anywhere = self->carried;
    tephra_bounds bounds = measure_reach(self, reach);
    tp_colliders_query(colliders, &bounds, list_collider, self);
    fill(reaches, self->anywhere ? MORE : NOTHING, TEPHRA_LANES);
    if (self->anywhere)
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

static tp_impact impact_in_blocks(const collision *self, const tp_hit *hit, tephra_vec3 ride)
{
    const tp_basis *inward = &self->from_world;
    return (tp_impact){into_blocks(self, hit->point),
                       tp_direction(tp_basis_apply(inward, hit->normal), TP_UP),
                       tp_basis_apply(inward, tp_sub(hit->velocity, ride)), hit->age};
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
    own->impacts[lane] = flight->impacts;
    if (flight->impacts == 0)
    {
        put(own->normal, lane, tp_direction(tp_basis_apply(inward, flight->support), TP_UP));
        return;
    }
    tp_impact impact = impact_in_blocks(self, flight->hits, ride);
    put(own->point, lane, impact.point);
    put(own->normal, lane, impact.normal);
    put(own->velocity, lane, impact.velocity);
    own->age[lane] = impact.age;
    for (uint32_t i = 1; i < flight->impacts && tp_hears_later_impacts(self->field.emitter); i++)
    {
        impact = impact_in_blocks(self, &flight->hits[i], ride);
        tp_note_later_impact(self->field.emitter, (tephra_block *)((float *)lanes + lane), &impact,
                             i);
    }
}

static void fly(const collision *self, size_t lane)
{
    const tp_emitter *emitter = self->field.emitter;
    const tephra_block *lanes = self->field.lanes;
    const tp_basis *outward = &self->to_world.basis;
    tephra_vec3 start = get(lanes->old_position, lane), base = get(lanes->base_velocity, lane);
    float dt = self->field.dt[lane], scale = emitter->effect->scale;
    if (!(dt > 0 && self->life[lane] < 1 && tp_length(get(lanes->position, lane)) < TP_HUGE))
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
    tp_hit hits[TP_MOST_CONTACTS];
    tp_flight flight = {
        .colliders = emitter->colliders,
        .radius = clamp(self->dials.columns[RADIUS][lane] * scale,
                        fmaxf(TP_LEAST_RADIUS, coarseness), TP_HUGE),
        .bounce = clamp(self->dials.columns[BOUNCE][lane], 0, 1),
        .friction = clamp(self->dials.columns[FRICTION][lane], 0, TP_HUGE),
        .rest_speed = self->dials.columns[REST_SPEED][lane] * scale,
        .dies = self->dies,
        .sticks = self->sticks,
        .dt = dt,
        .remaining = emitter->remaining,
        .pull = tp_basis_apply(outward, tp_sub(base, get(self->start_velocity, lane))),
        .position = position,
        .velocity = tp_add(tp_basis_apply(outward, get(self->velocity, lane)), ride),
        .base_velocity = tp_add(tp_basis_apply(outward, base), ride),
        .resting = self->own->resting[lane] != 0,
        .hits = hits,
    };
    if (flight.resting)
        flight.support = tp_direction(tp_basis_apply(outward, get(self->own->normal, lane)), TP_UP);
    tp_fly(&flight);
    self->own->resting[lane] = flight.resting;
    if (flight.touched)
        land(self, lane, &flight, ride);
}

static void scale_radii(collision *self)
{
    const float scale = self->scale, least = self->least_radius;
    EACH_LANE(0, TEPHRA_LANES)
    {
        self->radii[lane] = clamp(self->dials.columns[RADIUS][lane] * scale, least, TP_HUGE);
    }
}

// What holds for every block of a sweep.
static void begin(collision *self, const field *over)
{
    const tp_emitter *emitter = over->emitter;
    const tp_effect *effect = emitter->effect;
    const tp_colliders *colliders = emitter->colliders;
    bool local = tp_is_local(emitter);
    self->begun = true;
    self->idle = !(emitter->enabled >> (over->module - emitter->def->modules) & 1) || !colliders ||
                 (!colliders->planes && !colliders->tree.root);
    self->level = false;
    if (self->idle)
        return;
    self->field = *over;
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
    self->ranges = 0;
    for (uint32_t i = 0; i < DIALS; i++)
    {
        fill(self->dials.columns[i], *shared(over, i), TEPHRA_LANES);
        self->ranges |= (uint32_t)(over->module->inputs[i].column >= 0) << i;
    }
    scale_radii(self);
    self->plane_count = 0;
    self->anywhere = self->carried;
    self->floor_only = !colliders->tree.root && !colliders->planes->next_plane;
    if (self->floor_only)
        list_collider(self, colliders->planes);
    self->floor_only &= !self->anywhere;
    const tephra_vec3 *up = &self->planes->normal;
    self->plain = !self->dies && emitter->def->storage == TP_STORE_BASE;
    self->level = self->plain && self->floor_only && up->x == 0 && up->y == 1 && up->z == 0;
}

// Into copies, as reading past the end of a block's last column would reach another thread's block.
static void read_ranges(collision *self)
{
    const field *over = &self->field;
    for (uint32_t left = self->ranges; left; left &= left - 1)
    {
        uint32_t i = tp_lowest_bit(left);
        copy(self->dials.columns[i],
             tp_column(over->lanes, (uint32_t)over->module->inputs[i].column), over->count);
    }
    if (self->ranges & 1U << RADIUS)
        scale_radii(self);
}

static void meet_all(collision *self)
{
    const size_t count = self->field.count;
    uint32_t *resting = self->own->resting;
    sort_particles(self);
    for (uint32_t i = 0; i < self->plane_count && !self->anywhere; i++)
        KERNEL(bounce_off_plane)(self, i);
    EACH_LANE(0, count)
    {
        uint32_t rested = resting[lane];
        resting[lane] = self->reaches[lane] == NOTHING ? 0 : rested;
    }
    uint64_t others = 0;
    for (size_t lane = 0; lane < count; lane += WIDTH)
        others |= wide_bits(wide_less(wide_load(self->reaches + lane), wide_splat(NOTHING)))
                  << lane;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no block is empty
    for (uint64_t left = others & UINT64_MAX >> (TEPHRA_LANES - count); left; left &= left - 1)
        fly(self, tp_lowest_bit(left));
}

// One that dies of age in this move may hit something first, which a trigger must hear of.
static const float *reprieve(collision *self, const float *overshoots)
{
    const tephra_block *lanes = self->field.lanes;
    const size_t count = self->field.count;
    fill(self->spare_life, 1, TEPHRA_LANES);
    EACH_LANE(0, count)
    {
        float life = lanes->life[lane];
        self->spare_life[lane] = overshoots[lane] > lanes->lifetime[lane] * -0x1p-15F ? 0 : life;
    }
    return self->spare_life;
}

static void time_deaths(const collision *self, float *overshoots)
{
    const size_t count = self->field.count;
    EACH_LANE(0, count)
    {
        float before = overshoots[lane], age = self->own->age[lane];
        overshoots[lane] = ((self->own->impacts[lane] > 0) & (age > before)) ? age : before;
    }
}

void KERNEL(collide)(collision *self, const field *over, const float *start_velocity)
{
    tephra_block *lanes = over->lanes;
    tp_collision_lanes *own = tp_collision_of(over->emitter, lanes);
    if (over->count == TEPHRA_LANES)
        for (size_t lane = 0; lane < TEPHRA_LANES; lane++) // unrolled, unlike a memset
            own->impacts[lane] = 0;
    else
        memset(own->impacts, 0, over->count * sizeof *own->impacts);
    if (!self->begun)
        begin(self, over);
    if (self->idle)
    {
        memset(own->resting, 0, over->count * sizeof *own->resting);
        return;
    }
    self->field.lanes = lanes;
    self->field.dt = over->dt;
    self->field.count = over->count;
    self->own = own;
    self->velocity = (float *)(over->emitter->def->storage == TP_STORE_BASE ? lanes->base_velocity
                                                                            : lanes->velocity);
    self->start_velocity = start_velocity;
    float *overshoots = tp_overshoots(over->emitter, lanes);
    self->life = overshoots ? reprieve(self, overshoots) : lanes->life;
    if (self->ranges)
        read_ranges(self);
    if (self->floor_only)
        KERNEL(bounce_off_plane)(self, 0);
    else
        meet_all(self);
    if (overshoots && self->dies)
        time_deaths(self, overshoots);
}
