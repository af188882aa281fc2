#include "particles/flight.h"

#include "particles/bounce.h"

// The cosine of the sharpest turn in a surface that a sliding particle does not count as an impact.
static const float GENTLE_TURN = 0.9F;

// A straight part of the way. Times are seconds before the end of the step.
typedef struct leg
{
    const tp_flight *flight;
    tephra_position from, to;
    double start, end;
    tp_contact contact; // with the collider where it was last sent
} leg;

static bool is_moving(const tp_flight *flight, const tp_collider *collider)
{
    return collider->moving && flight->colliders->dt > 0;
}

static tp_pose collider_pose_at(const tp_flight *flight, const tp_collider *collider, double time)
{
    return tp_collider_pose_at(collider, fmax(1 - time / flight->colliders->dt, 0));
}

// Where a point that is fixed to the collider goes between two times.
static tephra_position carry(const tp_flight *flight, const tp_collider *collider,
                             tephra_position point, double from, double to)
{
    if (!is_moving(flight, collider))
        return point;
    tp_pose before = collider_pose_at(flight, collider, from),
            after = collider_pose_at(flight, collider, to);
    tephra_position offset = tp_position_minus(point, before.position);
    if (tp_dot(collider->spin, collider->spin) > 0)
        offset =
            tp_widen(tp_rotate(after.rotation, tp_unrotate(before.rotation, tp_narrow(offset))));
    return tp_position_plus(after.position, offset, 1);
}

static tephra_vec3 surface_velocity(const tp_flight *flight, const tp_collider *collider,
                                    tephra_position point, double time)
{
    if (!is_moving(flight, collider))
        return (tephra_vec3){0};
    double span = time - flight->remaining;
    if (span < 1e-4) // too short to measure
    {
        tephra_position arm =
            tp_position_minus(point, collider_pose_at(flight, collider, time).position);
        return tp_add(collider->velocity, tp_cross(collider->spin, tp_narrow(arm)));
    }
    tephra_position end = carry(flight, collider, point, time, flight->remaining);
    return tp_scale(tp_narrow(tp_position_minus(end, point)), (float)(1 / span));
}

static void search(leg *self, tp_tree_visitor *visit)
{
    double reach = self->flight->radius + TP_REST_GAP;
    tephra_bounds bounds = {self->from, self->from};
    tp_bounds_merge(&bounds, &(tephra_bounds){self->to, self->to});
    bounds.min = tp_position_plus(bounds.min, (tephra_position){1, 1, 1}, -reach);
    bounds.max = tp_position_plus(bounds.max, (tephra_position){1, 1, 1}, reach);
    tp_colliders_query(self->flight->colliders, &bounds, visit, self);
}

// Each collider is met in its own frame, so one that moves cannot pass through a particle.
static void try_cast(void *context, void *item)
{
    leg *self = context;
    tp_contact contact;
    if (tp_collider_cast(item, carry(self->flight, item, self->from, self->start, 0),
                         carry(self->flight, item, self->to, self->end, 0), self->flight->radius,
                         &contact) &&
        (!self->contact.collider || contact.distance < self->contact.distance))
        self->contact = contact;
}

static void try_support(void *context, void *item)
{
    leg *self = context;
    tp_contact contact;
    if (tp_collider_nearest(item, carry(self->flight, item, self->from, self->start, 0),
                            self->flight->radius + TP_REST_GAP, &contact) &&
        (!self->contact.collider || contact.distance < self->contact.distance))
        self->contact = contact;
}

static void ride(tp_flight *self, const tp_collider *collider, double time)
{
    self->velocity = self->base_velocity = surface_velocity(self, collider, self->position, time);
    self->position = carry(self, collider, self->position, time, self->remaining);
    self->touched = self->resting = self->stopped = true;
}

static bool stays_stuck(tp_flight *self)
{
    leg here = {self, self->position, self->position, .start = self->remaining + self->dt};
    search(&here, try_support);
    if (here.contact.collider)
        ride(self, here.contact.collider, here.start);
    return here.contact.collider != NULL;
}

// A particle that began inside a solid comes out at the surface, but not through another solid.
static void place_on(tp_flight *self, const tp_contact *contact, tephra_position centre)
{
    tephra_position outside =
        tp_position_plus(contact->point, tp_widen(contact->normal), self->radius);
    tp_contact obstacle;
    bool blocked = tp_position_length(tp_position_minus(outside, centre)) > TP_REST_GAP &&
                   tp_colliders_cast(self->colliders, centre, outside, 0, TP_SCENERY | TP_STANDING,
                                     &obstacle) &&
                   obstacle.collider != contact->collider;
    self->position = blocked ? centre : outside;
}

// Moves to the leg's contact, and returns that as it was at `time`.
static tp_contact arrive(tp_flight *self, const leg *way, double time)
{
    tp_contact contact = way->contact;
    const tp_collider *collider = contact.collider;
    if (is_moving(self, collider))
    {
        contact.point = carry(self, collider, contact.point, 0, time);
        contact.normal = tp_rotate(collider_pose_at(self, collider, self->remaining).rotation,
                                   tp_unrotate(collider->pose.rotation, contact.normal));
    }
    tephra_position whole = tp_position_minus(way->to, way->from);
    tephra_position centre = tp_position_plus(way->from, whole, contact.distance);
    place_on(self, &contact, centre);
    self->touched = true;
    return contact;
}

// Between two surfaces at a sharp angle, sliding along one leads into the other: follow the crease.
static tephra_vec3 avoid(tephra_vec3 sliding, tephra_vec3 normal, tephra_vec3 other)
{
    tephra_vec3 crease = tp_cross(normal, other);
    float square = tp_dot(crease, crease);
    if (tp_dot(sliding, other) >= 0 || tp_dot(normal, other) >= 0 || square < 1e-6F)
        return sliding;
    return tp_scale(crease, tp_dot(sliding, crease) / square);
}

// Returns the velocity for the rest of the way.
static tephra_vec3 deflect(tp_flight *self, const tp_contact *contact, double time,
                           tephra_vec3 travel, bool gently, tephra_vec3 last_normal)
{
    tephra_vec3 normal = contact->normal;
    tephra_vec3 surface = surface_velocity(self, contact->collider, self->position, time);
    tp_strike strike = {normal,
                        self->bounce,
                        self->friction,
                        self->rest_speed,
                        tp_dot(self->pull, normal),
                        1 - (float)(time - self->remaining) / self->dt};
    tephra_vec3 relative = tp_sub(travel, surface);
    float rising = gently ? 0 : tp_rising_speed(&strike, relative);
    tephra_vec3 lead = tp_sub(self->base_velocity, self->velocity);
    tp_rebound now = tp_rebound_from(&strike, relative, rising > 0);
    tp_rebound base = tp_rebound_from(&strike, tp_add(relative, lead), rising > 0);
    if (rising == 0)
    {
        now.sliding = now.velocity = avoid(now.velocity, normal, last_normal);
        base.velocity = avoid(base.velocity, normal, last_normal);
        self->support = normal;
    }
    self->resting = rising == 0;
    self->stopped = self->resting && now.kept == 0;
    self->velocity = tp_add(now.velocity, surface);
    self->base_velocity = tp_add(base.velocity, surface);
    self->pull = tp_add_scaled(self->pull, normal, -strike.pull);

    // A hair's lift, or rounding would meet the same surface again.
    float left = (float)(time - self->remaining);
    float lift = 1e-5F * tp_length(now.sliding) + 1e-6F / fmaxf(left, 1e-4F);
    return tp_add(tp_add_scaled(now.sliding, normal, rising + lift), surface);
}

static bool is_gentle(const tp_flight *self, const tp_contact *contact, tephra_vec3 travel,
                      double time, double travelled)
{
    if (!self->resting)
        return false;
    tephra_vec3 surface = surface_velocity(self, contact->collider, self->position, time);
    float closing = -tp_dot(tp_sub(travel, surface), contact->normal);
    // What this slice's forces alone press it into is a support, as in a corner.
    float pressed = fmaxf(-tp_dot(self->pull, contact->normal), 0);
    return tp_dot(contact->normal, self->support) > GENTLE_TURN ||
           closing <= self->rest_speed + pressed || closing * travelled < TP_REST_GAP;
}

void tp_fly(tp_flight *self)
{
    if (self->resting && self->sticks && stays_stuck(self))
        return;
    double time = self->remaining + self->dt;
    tephra_vec3 travel = self->velocity, last_normal = {0};
    for (int contacts = 0; contacts < TP_MOST_CONTACTS; contacts++)
    {
        double left = time - self->remaining;
        leg way = {self, self->position, tp_position_plus(self->position, tp_widen(travel), left),
                   time, .end = self->remaining};
        search(&way, try_cast);
        if (!way.contact.collider)
        {
            self->position = way.to;
            if (contacts == 0)
                self->resting &= fabsf(tp_dot(travel, self->support)) * left < TP_REST_GAP;
            return;
        }
        time -= left * way.contact.distance;
        tp_contact contact = arrive(self, &way, time);
        bool gently = is_gentle(self, &contact, travel, time, left * way.contact.distance);
        if (!gently)
            self->hits[self->impacts++] =
                (tp_hit){contact.point, contact.normal, travel, (float)(time - self->remaining)};
        if (self->dies)
            return;
        if (self->sticks)
        {
            self->support = contact.normal;
            ride(self, contact.collider, time);
            return;
        }
        travel = deflect(self, &contact, time, travel, gently, last_normal);
        last_normal = contact.normal;
    }
}
