// The order of things: following kinds, time, and the hooks.
#include "destruction/destruction.h"

#include "destruction/replication.h"

#include <string.h>

enum
{
    MOST_REACTIONS = 4096, // hooks that run in one call for what other hooks did
};

static const double LINGER_SECONDS = 10;
static const double CLOCK_SLACK = 1e-7; // so that 600 steps of 1/60 s are 10 s

tephra_result tp_destruction_init(tp_destruction *self)
{
    self->kinds = (tp_kinds){.context = self->context, .physics = self->physics};
    self->records = (tp_records){.pool = self->pool};
    self->outgoing = self->snapshot = (tp_bytes){.context = self->context};
    self->queue.budget = self->fps = NAN;
    self->next_review = HUGE_VAL;
    for (int i = 0; i < TP_STEPS_REMEMBERED; i++)
        self->recent_steps[i] = 1.0 / 60;
    return tp_events_init(&self->untold, self->context);
}

void tp_destruction_clear(tp_destruction *self)
{
    for (uint32_t i = 0; i < self->objects.count; i++)
        if (tp_destruction_object_at(self, i))
            tp_object_destroy(self, tp_destruction_object_at(self, i), false);
    tp_kinds_clear(&self->kinds);
    self->rulers.scripts = NULL;
}

void tp_destruction_destroy(tp_destruction *self)
{
    tp_context *context = self->context;
    tp_records_destroy(&self->records);
    tp_handles_destroy(&self->objects, context);
    tp_events_destroy(&self->untold);
    tp_bytes_destroy(&self->outgoing);
    tp_bytes_destroy(&self->snapshot);
    tp_release(context, self->queue.items, self->queue.capacity * sizeof(tp_request));
    tp_release(context, self->finds, self->find_capacity * sizeof(tp_find));
    tp_release(context, self->overlaps, self->overlap_capacity * sizeof(tephra_destructible));
}

bool tp_destruction_catch_up(tp_destruction *self)
{
    uint64_t arrivals = tp_meshes_arrivals(self->meshes);
    bool changed = self->kinds.changed, arrived = arrivals != self->arrivals;
    self->kinds.changed = false;
    self->arrivals = arrivals;
    if (changed)
        self->queue.budget = NAN;
    if (changed || self->starved || (arrived && self->awaiting))
    {
        self->awaiting = self->formless = self->starved = false;
        for (uint32_t i = 0; i < self->objects.count; i++)
            if (tp_destruction_object_at(self, i))
                tp_object_follow(self, tp_destruction_object_at(self, i), false);
    }
    if (changed || arrived || self->now >= self->next_review)
        self->next_review = tp_kinds_review(&self->kinds, self->now);
    return changed || arrived;
}

void tp_destruction_linger(tp_destruction *self, tp_lineage *lineage)
{
    lineage->lingers_until = self->now + LINGER_SECONDS;
    self->next_review = fmin(self->next_review, lineage->lingers_until);
    tp_lineage_review(&self->kinds, lineage);
}

// A client hears from the server when an object is gone.
static double end_of(const tp_destruction *self, const tp_record *record)
{
    bool local = record->object && record->object->cosmetic;
    bool decides = local || self->settings.role != TEPHRA_ROLE_CLIENT;
    return decides && record->fate == TP_BROKEN && record->counting ? record->end : HUGE_VAL;
}

void tp_destruction_schedule(tp_destruction *self, tp_record *record)
{
    double due = fmin(end_of(self, record), record->object ? record->object->next_end : HUGE_VAL);
    tp_records_schedule(&self->records, record, due);
}

void tp_destruction_start_lifespan(tp_destruction *self, tp_record *record)
{
    if (record->fate == TP_BROKEN && !record->counting)
    {
        record->counting = true;
        record->end = self->now + record->lifespan;
    }
    tp_destruction_schedule(self, record);
}

void tp_destruction_finish(tp_destruction *self, tp_record *record)
{
    tp_object *object = record->object;
    record->fate = TP_GONE;
    record->health = 0;
    tp_wounds_destroy(&self->records, record->wounds);
    record->wounds = NULL;
    tp_records_schedule(&self->records, record, HUGE_VAL);
    if (!object)
        return;
    tp_destruction_raise(self, object, TEPHRA_EVENT_GONE, NULL, 0);
    if (object->cosmetic)
        tp_object_destroy(self, object, false);
    else
        tp_object_rebuild(self, object);
}

static tephra_result end_lives(tp_destruction *self)
{
    double now = self->now + CLOCK_SLACK;
    for (tp_record *record; (record = tp_records_due(&self->records, now));)
    {
        if (end_of(self, record) > now)
        {
            tp_object_expire_pieces(self, record->object, now);
            tp_destruction_schedule(self, record);
        }
        else if (tp_send_gone(self, record))
            tp_destruction_finish(self, record);
        else
            return TEPHRA_ERROR_MEMORY; // it is still due in the next step
    }
    return TEPHRA_OK;
}

tephra_result tp_destruction_advance(tp_destruction *self, double dt)
{
    self->recent_steps[self->steps++ % TP_STEPS_REMEMBERED] = dt;
    self->usual_step = 0;
    self->now += dt;
    tephra_result moved = tp_physics_step(self->physics, dt);
    for (tp_object *object; (object = tp_physics_poll_settled(self->physics));)
    {
        if (object->restless)
            tp_destruction_raise(self, object, TEPHRA_EVENT_SETTLED, NULL, 0);
        object->restless = false;
    }
    tephra_result ended = end_lives(self);
    return ended != TEPHRA_OK ? ended : moved;
}

void tp_destruction_end_frame(tp_destruction *self)
{
    tp_destruction_catch_up(self);
    for (uint32_t i = 0; self->any_formers && i < self->objects.count; i++)
        if (tp_destruction_object_at(self, i))
            tp_object_drop_former(self, tp_destruction_object_at(self, i));
    self->any_formers = false;
    self->queue.spent = 0;
    self->queue.budget = NAN;
}

// The colliders are shifted by their set.
void tp_destruction_shift_origin(tp_destruction *self, tephra_position origin)
{
    for (uint32_t i = 0; i < self->objects.count; i++)
    {
        tp_object *object = tp_destruction_object_at(self, i);
        if (!object)
            continue;
        object->pose.position = tp_position_minus(object->pose.position, origin);
        object->revision++;
    }
    for (size_t i = self->queue.first; i < self->queue.end; i++)
        self->queue.items[i].hit.point = tp_position_minus(self->queue.items[i].hit.point, origin);
    tp_events_shift_origin(&self->untold, origin);
    tp_physics_shift_origin(self->physics, origin);
}

void tp_destruction_raise(tp_destruction *self, const tp_object *object, tephra_event_type type,
                          const tephra_hit *hit, uint32_t piece)
{
    static const char names[][12] = {"damaged", "broken", "detached", "gone", "settled"};
    tephra_event event = {.type = type,
                          .object = object->handle,
                          .user = object->user,
                          .position = hit ? hit->point : object->pose.position,
                          .normal = hit ? hit->normal : TP_UP,
                          .amount = hit ? hit->amount : 0,
                          .fragment = piece};
    memcpy(event.name, names[type - TEPHRA_EVENT_DAMAGED], sizeof *names);
    if (type != TEPHRA_EVENT_SETTLED)
        tp_events_push(self->unread, &event);
    bool hearsay = type == TEPHRA_EVENT_DAMAGED && self->settings.role == TEPHRA_ROLE_CLIENT;
    if (object->kind->desc.on_event && !hearsay)
        tp_events_push(&self->untold, &event);
}

void tp_destruction_tell(tp_destruction *self)
{
    if (self->telling)
        return;
    self->telling = true;
    tephra_event event;
    for (uint32_t left = self->untold.count + MOST_REACTIONS;
         left > 0 && tp_events_pop(&self->untold, &event); left--)
    {
        const tp_object *object = tp_destruction_object(self, event.object);
        tp_kind *kind = object ? object->kind->lineage->installed : NULL;
        if (!kind || !kind->desc.on_event)
            continue;
        self->telling_debris = object->cosmetic;
        kind->references++; // the hook may replace it
        kind->desc.on_event(kind->desc.user, &event);
        tp_kind_release(&self->kinds, kind);
    }
    self->telling = self->telling_debris = false;
}
