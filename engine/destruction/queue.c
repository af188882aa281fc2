// Showing what has been decided, in order and within the budget of a frame.
#include "destruction/destruction.h"

#include "base/random.h"

#include <string.h>

bool tp_queue_reserve(tp_destruction *self)
{
    tp_queue *queue = &self->queue;
    if (queue->first > 0 && queue->first >= queue->end / 2)
    {
        queue->end -= queue->first;
        memmove(queue->items, queue->items + queue->first, queue->end * sizeof(tp_request));
        queue->first = 0;
    }
    return tp_reserve(self->context, &queue->items, &queue->capacity, queue->end + 1,
                      sizeof(tp_request));
}

void tp_queue_piece(tp_destruction *self, tp_object *object, uint32_t piece, float impulse)
{
    object->record->wounds->items[piece].detached = true;
    object->pieces[piece].state = TP_LEAVING;
    object->pieces[piece].ticket = self->queue.tickets;
    object->pieces[piece].impulse = impulse;
}

void tp_queue_push(tp_destruction *self, tp_object *object, tp_request request)
{
    tp_queue *queue = &self->queue;
    request.object = object->handle;
    request.ticket = queue->tickets++;
    queue->items[queue->end++] = request;
    queue->waiting++;
    object->requests++;
    tp_queue_serve(self);
}

void tp_destruction_break(tp_destruction *self, tp_record *record, tp_request request)
{
    record->fate = TP_BROKEN;
    record->health = 0;
    record->lifespan = request.lifespan;
    request.whole = true;
    if (!record->object)
    {
        tp_destruction_start_lifespan(self, record);
        return;
    }
    record->object->state = TEPHRA_STATE_QUEUED;
    tp_queue_push(self, record->object, request);
}

tephra_vec3 tp_object_middle(const tp_object *object)
{
    const tp_form *form = tp_object_form(object);
    tp_box joint = TP_EMPTY_BOX;
    for (uint32_t i = 0; i < form->count; i++)
    {
        const tp_box *box = &form->solids[i].hull.box;
        tephra_vec3 at = form->solids[i].centre;
        if (tp_object_piece_state(object, i) == TP_ATTACHED)
            tp_box_merge(&joint,
                         &(tp_box){{box->min[0] + at.x, box->min[1] + at.y, box->min[2] + at.z},
                                   {box->max[0] + at.x, box->max[1] + at.y, box->max[2] + at.z}});
    }
    if (joint.min[0] > joint.max[0])
        return form->centre;
    return tp_scale(tp_add(tp_vec3_of(joint.min), tp_vec3_of(joint.max)), 0.5F);
}

static bool takes(const tp_request *request, const tp_object *object, uint32_t piece)
{
    tp_piece_state state = tp_object_piece_state(object, piece);
    if (request->whole)
        return state == TP_ATTACHED && !tp_object_form(object)->rules[piece].ignore_damage;
    return state == TP_LEAVING && object->pieces[piece].ticket == request->ticket;
}

// From `origin`, in the mesh, to a piece's centre of mass, in the world's axes and metres.
static tephra_vec3 arm_to(const tp_object *object, uint32_t piece, tephra_vec3 origin)
{
    tephra_vec3 arm = tp_sub(tp_object_form(object)->solids[piece].centre, origin);
    return tp_scale(tp_rotate(object->pose.rotation, arm), object->scale);
}

// Machines share an object's id, but need not share their seeds.
static void tumble(tp_destruction *self, const tp_request *request, const tp_object *object,
                   uint32_t piece)
{
    const tp_record *record = object->record;
    uint64_t seed =
        record->identified ? record->id : tp_mix64(self->settings.seed) + request->ticket;
    uint32_t key = (uint32_t)tp_mix64(seed);
    float speed = object->kind->desc.tumble * (1 - tp_random(key, piece, 0) / 2);
    if (speed == 0)
        return;
    float y = 2 * tp_random(key, piece, 1) - 1, angle = 6.2831853F * tp_random(key, piece, 2);
    float ring = sqrtf(1 - y * y);
    tp_group_spin(self->physics, object->group, piece,
                  tp_scale((tephra_vec3){ring * cosf(angle), y, ring * sinf(angle)}, speed));
}

// This and the next return whether they gave the piece a push.
static bool burst(tp_destruction *self, const tp_object *object, uint32_t piece, tephra_vec3 origin)
{
    const tephra_destructible_desc *desc = &object->kind->desc;
    tephra_vec3 arm = arm_to(object, piece, origin);
    float distance = tp_length(arm);
    if (distance >= desc->impulse_radius)
        return false;
    float strength = desc->impulse_strength * (1 - distance / desc->impulse_radius);
    tp_group_impulse(self->physics, object->group, piece,
                     tp_scale(tp_direction(arm, TP_UP), strength), desc->impulse_as_velocity);
    return strength != 0;
}

static bool knock(tp_destruction *self, const tp_object *object, uint32_t piece,
                  const tephra_hit *hit)
{
    tephra_vec3 arm = arm_to(object, piece, tp_object_localize(object, hit->point));
    tephra_vec3 way = tp_direction(arm, tp_scale(hit->normal, -1));
    tp_group_impulse(self->physics, object->group, piece,
                     tp_scale(way, object->pieces[piece].impulse), false);
    tp_group_slip_out(object->group, piece);
    return object->pieces[piece].impulse != 0;
}

static void show(tp_destruction *self, const tp_request *request, tp_object *object)
{
    if (request->whole)
        object->state = TEPHRA_STATE_BROKEN;
    for (uint32_t i = 0; i < tp_object_form(object)->count; i++)
    {
        if (!takes(request, object, i))
            continue;
        tp_piece_loosen(self, &object->pieces[i], request->lifespan);
        if (object->group && (request->whole ? burst(self, object, i, request->origin)
                                             : knock(self, object, i, &request->hit)))
            tumble(self, request, object, i);
        if (!request->whole)
            tp_destruction_raise(self, object, TEPHRA_EVENT_DETACHED, &request->hit, i);
    }
    if (request->whole)
    {
        tp_destruction_raise(self, object, TEPHRA_EVENT_BROKEN, &request->hit, 0);
        tp_destruction_start_lifespan(self, object->record);
    }
    else
        tp_destruction_schedule(self, object->record);
    tp_destruction_enforce_cap(self);
    tp_object_build(self, object);
}

static bool affords(tp_destruction *self, uint32_t cost)
{
    tp_queue *queue = &self->queue;
    if (isnan(queue->budget))
        queue->budget =
            tp_destruction_ask(self, TEPHRA_HOOK_FRAGMENT_BUDGET, self->settings.fragment_budget,
                               NULL, (tephra_question){0});
    return cost == 0 || queue->spent == 0 || queue->spent + cost <= queue->budget;
}

tephra_result tp_queue_serve(tp_destruction *self)
{
    tp_queue *queue = &self->queue;
    for (; queue->first < queue->end; queue->first++)
    {
        const tp_request *request = &queue->items[queue->first];
        tp_object *object = tp_destruction_object(self, request->object);
        if (!object || request->ticket < object->first_ticket)
            continue;
        uint32_t count = 0;
        for (uint32_t i = 0; i < tp_object_form(object)->count; i++)
            count += takes(request, object, i);
        uint32_t cost = self->settings.role == TEPHRA_ROLE_DEDICATED ? 0 : count;
        if (!affords(self, cost))
            break;
        if (count > 0 &&
            !(tp_object_need_pieces(self, object) && tp_object_need_group(self, object)))
            return TEPHRA_ERROR_MEMORY;
        queue->spent += cost;
        queue->waiting--;
        object->requests--;
        show(self, request, object);
    }
    return TEPHRA_OK;
}
