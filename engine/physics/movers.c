// Colliders move by frames and bodies by fixed steps. This remembers where each collider was at the
// last fixed step, so that a body meets all of its motion, and at its true speed.
#include "physics/state.h"

#include <string.h>

// Where the collider's mover is, or belongs.
static uint32_t seek(const tp_physics *physics, uint64_t serial)
{
    uint32_t low = 0, high = physics->mover_count;
    while (low < high)
    {
        uint32_t middle = (low + high) / 2;
        if (physics->movers[middle].serial < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static tp_mover *find(const tp_physics *physics, const tp_collider *collider)
{
    uint32_t index = seek(physics, collider->serial);
    bool found = index < physics->mover_count && physics->movers[index].serial == collider->serial;
    return found ? &physics->movers[index] : NULL;
}

static tp_mover *add(tp_physics *physics, const tp_collider *collider)
{
    if (!tp_reserve(physics->desc.context, &physics->movers, &physics->mover_capacity,
                    (size_t)physics->mover_count + 1, sizeof(tp_mover)))
        return NULL;
    uint32_t index = seek(physics, collider->serial);
    tp_mover *mover = &physics->movers[index];
    memmove(mover + 1, mover, (physics->mover_count++ - index) * sizeof *mover);
    *mover = (tp_mover){collider->serial, collider->former, collider->former, 0, false};
    if (collider->shape.kind != TP_SHAPE_PLANE)
    {
        tp_box box = tp_shape_box(&collider->shape);
        for (int c = 0; c < 3; c++)
            mover->reach = hypotf(mover->reach, fmaxf(fmaxf(-box.min[c], box.max[c]), 0));
        mover->reach *= collider->scale;
    }
    return mover;
}

// The farthest that any point within `reach` travels.
static double travel(const tp_pose *from, const tp_pose *to, float reach)
{
    return tp_position_length(tp_position_minus(to->position, from->position)) +
           reach * tp_length(tp_turn_between(from->rotation, to->rotation));
}

static bool has_jumped(const tp_mover *mover, const tp_collider *collider)
{
    return travel(&mover->last, &collider->former, 1) > 1e-5;
}

bool tp_movers_begin_frame(tp_physics *physics)
{
    for (uint32_t i = 0; i < physics->mover_count; i++)
        physics->movers[i].current = false;
    bool complete = true;
    for (tp_collider *self = physics->desc.colliders->moving; self; self = self->next_moving)
    {
        tp_wake_within(physics, &self->bounds);
        tp_mover *mover = find(physics, self);
        mover = mover ? mover : add(physics, self);
        complete = complete && mover;
        if (!mover)
            continue;
        if (has_jumped(mover, self))
            mover->from = self->former;
        mover->last = self->pose;
        mover->current = true;
        physics->lag = fmax(physics->lag, travel(&mover->from, &self->former, mover->reach));
    }
    for (const tp_mover *self = physics->movers;
         self && self < physics->movers + physics->mover_count; self++)
        if (!self->current)
            physics->lag = fmax(physics->lag, travel(&self->from, &self->last, self->reach));
    return complete;
}

void tp_movers_end_step(tp_physics *physics)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < physics->mover_count; i++)
        if (physics->movers[i].current)
            physics->movers[kept++] = physics->movers[i];
    physics->mover_count = kept;
    physics->lag = 0;
    for (tp_collider *self = physics->desc.colliders->moving; self; self = self->next_moving)
    {
        tp_mover *mover = find(physics, self);
        if (mover)
            mover->from = tp_collider_pose_at(self, physics->fraction);
    }
}

tp_course tp_course_of(const tp_physics *physics, const tp_collider *collider)
{
    tp_course course = {.from = collider->pose, .to = collider->pose};
    const tp_mover *mover = find(physics, collider);
    if (!mover || (!mover->current && has_jumped(mover, collider)))
        return course;
    course.from = mover->from;
    course.to = tp_collider_pose_at(collider, physics->fraction);
    tephra_position way = tp_position_minus(course.to.position, course.from.position);
    course.velocity = tp_scale(tp_narrow(way), TP_STEP_RATE);
    course.spin = tp_scale(tp_turn_between(course.from.rotation, course.to.rotation), TP_STEP_RATE);
    course.moving = tp_length(course.velocity) + tp_length(course.spin) > 0;
    // No body could keep ahead of it, so it may as well have jumped.
    if (!(tp_length(course.velocity) <= TP_MOST_SPEED))
        course = (tp_course){.from = course.to, .to = course.to};
    return course;
}
