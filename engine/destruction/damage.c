// What the authority decides about a hit, and what each machine decides about debris.
#include "destruction/destruction.h"

#include "destruction/replication.h"

#include <float.h>

static const double STRONGEST_IMPULSE = 1e12; // N s

static double ask_about(tp_destruction *self, tephra_hook hook, double given,
                        const tp_object *object, tephra_question question)
{
    tephra_destructible_info info = tp_object_read(object);
    question.object = &info;
    return tp_destruction_ask(self, hook, given, object->kind, question);
}

static double lifespan_of(tp_destruction *self, const tp_object *object, const tephra_hit *hit)
{
    return ask_about(self, TEPHRA_HOOK_FRAGMENT_LIFESPAN, object->kind->desc.lifespan, object,
                     (tephra_question){.hit = hit});
}

// What is left of `health`. Amounts are floats, so ten hits of 0.7 would leave a trace of 7.
static double remainder_of(double health, double amount, double most)
{
    double left = health - amount;
    return isinf(health) || left > fmin(most * FLT_EPSILON, amount) ? left : 0;
}

// From the hit to where its sphere, swept for a radius along the normal, first touches the piece.
// Negative if it does not.
static double distance_to_contact(const tp_object *object, uint32_t piece, const tephra_hit *hit)
{
    const tp_solid *solid = &tp_object_form(object)->solids[piece];
    tp_shape shape = {.kind = TP_SHAPE_HULL, .hull = &solid->hull};
    float radius = object->kind->desc.partial_radius / object->scale;
    tephra_vec3 from = tp_sub(tp_object_localize(object, hit->point), solid->centre);
    if (tp_length(from) > 2 * radius + solid->hull.radius)
        return -1;
    tp_touch touch;
    if (tp_shape_nearest(&shape, from, radius, &touch))
        return fmaxf(touch.distance, 0) * object->scale;
    tephra_vec3 way = tp_scale(tp_unrotate(object->pose.rotation, hit->normal), radius);
    if (tp_shape_cast(&shape, from, way, radius, &touch))
        return fmaxf(tp_length(tp_sub(touch.point, from)), radius) * object->scale;
    return -1;
}

// Returns whether it detached.
static bool strike_piece(tp_destruction *self, tp_object *object, uint32_t piece,
                         const tephra_hit *hit)
{
    double distance = distance_to_contact(object, piece, hit);
    if (distance < 0)
        return false;
    tephra_fragment fragment = tp_object_read_piece(self, object, piece);
    tephra_question question = {.fragment = &fragment, .hit = hit, .distance = distance};
    double damage = ask_about(self, TEPHRA_HOOK_FRAGMENT_DAMAGE, hit->amount, object, question);
    question.damage = fmin(damage, FLT_MAX);

    float most = tp_object_form(object)->rules[piece].health;
    fragment.health = (float)remainder_of(fragment.health, question.damage, most);
    if (!isinf(most))
        object->record->wounds->items[piece].harm = most - fragment.health;
    if (ask_about(self, TEPHRA_HOOK_CAN_DETACH, 0, object, question) == 0)
        return false;
    double impulse = ask_about(self, TEPHRA_HOOK_DETACH_IMPULSE, question.damage, object, question);
    tp_queue_piece(self, object, piece, (float)fmin(impulse, STRONGEST_IMPULSE));
    return true;
}

static void drop_unsupported(tp_destruction *self, tp_object *object)
{
    const tp_form *form = tp_object_form(object);
    for (uint32_t i = 0; i < form->count; i++)
        form->reached[i] = object->pieces[i].state != TP_ATTACHED;
    tp_form_search(form);
    for (uint32_t i = 0; i < form->count; i++)
        if (!form->reached[i] && form->footing[i] == TP_HELD)
            tp_queue_piece(self, object, i, 0);
}

static void strike_pieces(tp_destruction *self, tp_object *object, const tephra_hit *hit)
{
    const tp_form *form = tp_object_form(object);
    bool any = false;
    for (uint32_t i = 0; i < form->count; i++)
        if (object->pieces[i].state == TP_ATTACHED)
            any |= strike_piece(self, object, i, hit);
    if (!any)
        return;
    if (form->footing)
        drop_unsupported(self, object);
    tp_request request = {.hit = *hit, .lifespan = lifespan_of(self, object, hit)};
    tp_send_hit(self, object, &request);
    tp_queue_push(self, object, request);
}

static void give_notice(tp_destruction *self, tp_object *object, const tephra_hit *hit)
{
    tp_record *record = object->record;
    double most = object->kind->desc.health;
    tephra_question question = {
        .hit = hit, .health_fraction = isinf(most) ? 1 : fmin(record->health / most, 1)};
    record->noticed = ask_about(self, TEPHRA_HOOK_SHOULD_PRELOAD, 0, object, question) != 0;
    if (record->noticed)
        tp_send_notice(self, record);
}

static bool make_room_for_wounds(tp_destruction *self, tp_object *object)
{
    const tp_form *form = tp_object_form(object);
    tp_record *record = object->record;
    if (!record->wounds)
        record->wounds = tp_wounds_create(&self->records, form->signature, form->count);
    return record->wounds && tp_object_need_pieces(self, object);
}

tephra_result tp_destruction_damage(tp_destruction *self, tp_object *object, const tephra_hit *hit)
{
    tp_record *record = object->record;
    const tephra_destructible_desc *desc = &object->kind->desc;
    if (record->fate >= TP_BROKEN || hit->amount == 0)
        return TEPHRA_OK;
    double health = remainder_of(tp_object_health(object), hit->amount, desc->health);
    bool breaks = health == 0, chips = desc->partial && !breaks;
    if ((breaks || chips) && !(tp_object_need_form(self, object) && tp_queue_reserve(self)))
        return TEPHRA_ERROR_MEMORY;
    chips = chips && tp_object_form(object)->count > 0;
    tephra_result room =
        tp_reserve_messages(self, record, chips ? tp_object_form(object)->count : 0);
    if (room != TEPHRA_OK)
        return room;
    if (chips && !make_room_for_wounds(self, object))
        return TEPHRA_ERROR_MEMORY;

    record->fate = TP_HURT;
    record->health = health;
    tp_destruction_raise(self, object, TEPHRA_EVENT_DAMAGED, hit, 0);
    if (breaks)
    {
        tp_request request = {.hit = *hit,
                              .origin = tp_object_middle(object),
                              .lifespan = lifespan_of(self, object, hit)};
        tp_send_break(self, object, &request);
        tp_destruction_break(self, record, request);
        return TEPHRA_OK;
    }
    if (chips)
        strike_pieces(self, object, hit);
    if (!record->noticed)
        give_notice(self, object, hit);
    return TEPHRA_OK;
}

// Of an object that does not exist yet.
static tephra_destructible_info describe(const tp_kind *kind, const tephra_place_desc *desc,
                                         float health)
{
    return (tephra_destructible_info){.name = kind->desc.name,
                                      .health = health,
                                      .max_health = kind->desc.health,
                                      .lifespan = kind->desc.lifespan,
                                      .position = desc->position,
                                      .rotation = desc->rotation,
                                      .scale = desc->scale,
                                      .cosmetic = true,
                                      .user = desc->user};
}

bool tp_destruction_preload(tp_destruction *self, tp_kind *kind, const float *health_fraction)
{
    if (health_fraction)
    {
        tephra_place_desc nowhere = tephra_place_desc_default();
        tephra_destructible_info info = describe(
            kind, &nowhere, *health_fraction > 0 ? *health_fraction * kind->desc.health : 0);
        tephra_question question = {.object = &info, .health_fraction = *health_fraction};
        if (tp_destruction_ask(self, TEPHRA_HOOK_SHOULD_PRELOAD, 0, kind, question) == 0)
            return false;
    }
    kind->lineage->kept = true;
    tp_lineage_review(&self->kinds, kind->lineage);
    return true;
}

tephra_result tp_destruction_debris(tp_destruction *self, tp_kind *kind,
                                    const tephra_place_desc *desc, tp_object **made)
{
    const tephra_world_desc *settings = &self->settings;
    *made = NULL;
    if (settings->role == TEPHRA_ROLE_DEDICATED || settings->detail == TEPHRA_DETAIL_LOW)
        return TEPHRA_OK;
    tephra_destructible_info info = describe(kind, desc, 0);
    tp_request request = {.hit = {desc->position, TP_UP, kind->desc.health}};
    request.lifespan = tp_destruction_ask(self, TEPHRA_HOOK_DEBRIS_LIFESPAN, kind->desc.lifespan,
                                          kind, (tephra_question){.object = &info});
    if (request.lifespan == 0)
        return TEPHRA_OK;

    bool wait = settings->debris_loading == TEPHRA_DEBRIS_WAIT;
    tp_destruction_preload(self, kind, NULL);
    if (!tp_kind_prepare(&self->kinds, kind, wait))
        return tp_kind_has_arrived(kind) ? TEPHRA_ERROR_MEMORY : TEPHRA_OK;
    if (!kind->form.pieces) // which has been reported
    {
        // A load that ran out of memory is tried again only once it has been let go.
        kind->lineage->kept = !tp_mesh_fault(kind->fragments);
        tp_lineage_review(&self->kinds, kind->lineage);
        return TEPHRA_OK;
    }
    *made = tp_queue_reserve(self) ? tp_object_create(self, kind, desc, true) : NULL;
    if (!*made)
        return TEPHRA_ERROR_MEMORY;
    request.origin = tp_object_middle(*made);
    tp_destruction_break(self, (*made)->record, request);
    return TEPHRA_OK;
}
