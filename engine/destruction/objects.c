// Placing and removing objects, and keeping them in step with their kinds.
#include "destruction/destruction.h"

#include <string.h>

static tephra_destructible_state state_of(const tp_record *record)
{
    if (record->fate == TP_GONE)
        return TEPHRA_STATE_GONE;
    return record->fate == TP_BROKEN ? TEPHRA_STATE_BROKEN : TEPHRA_STATE_INTACT;
}

tp_object *tp_object_create(tp_destruction *self, tp_kind *kind, const tephra_place_desc *desc,
                            bool cosmetic)
{
    const char *text = desc->id_text ? desc->id_text : "";
    size_t length = strlen(text), size = tp_pool_size(sizeof(tp_object) + length + 1);
    tp_record *known = desc->identified ? tp_records_find(&self->records, desc->id) : NULL;
    tp_record *record = known ? known : tp_record_create(&self->records);
    tp_object *object = record ? tp_pool_take(self->pool, size) : NULL;
    tp_handle slot =
        object ? tp_handles_add(&self->objects, self->context, object) : (tp_handle){0};
    if (slot.generation == 0)
    {
        tp_pool_give(self->pool, object, size);
        if (record && !known)
            tp_record_destroy(&self->records, record);
        return NULL;
    }
    if (desc->identified && !known)
        tp_records_list(&self->records, record, desc->id);
    *object = (tp_object){.handle = {slot.index, slot.generation},
                          .record = record,
                          .state = state_of(record),
                          .pose = {desc->position, desc->rotation},
                          .scale = desc->scale,
                          .velocity = desc->velocity,
                          .user = desc->user,
                          .cosmetic = cosmetic,
                          .kind = tp_kind_use(kind, TP_PRIORITY_HIGH),
                          .next_end = HUGE_VAL,
                          .ending_from = HUGE_VAL,
                          .serial = ++self->context->serials,
                          .size = size};
    memcpy(object->id_text, text, length + 1);
    record->object = object;
    self->object_count++;
    tp_object_follow(self, object, false);
    return object;
}

void tp_object_withdraw_requests(tp_destruction *self, tp_object *object)
{
    self->queue.waiting -= object->requests;
    object->requests = 0;
    object->first_ticket = self->queue.tickets;
}

void tp_object_drop_former(tp_destruction *self, tp_object *object)
{
    tp_wounds_destroy(&self->records, object->former_wounds);
    tp_kind_disuse(&self->kinds, object->former_look);
    object->former_wounds = NULL;
    object->former_look = NULL;
}

void tp_object_destroy(tp_destruction *self, tp_object *object, bool remember)
{
    tp_record *record = object->record;
    tp_object_withdraw_requests(self, object);
    tp_object_drop_colliders(self, object);
    tp_object_drop_pieces(self, object);
    tp_object_drop_former(self, object);
    tp_kind_disuse(&self->kinds, object->look);
    tp_kind_disuse(&self->kinds, object->kind);
    record->object = NULL;
    if (remember && record->identified && record->fate != TP_UNTOUCHED)
        tp_destruction_start_lifespan(self, record);
    else
        tp_record_destroy(&self->records, record);
    if (object->alive)
        --*object->alive;
    self->object_count--;
    tp_handles_remove(&self->objects, object->handle.index);
    tp_pool_give(self->pool, object, object->size);
}

static void warn_of_reset(tp_destruction *self, tp_kind *kind)
{
    if (!kind->warned)
        tp_kind_report(self->context, kind, TEPHRA_LOG_WARNING,
                       "has a different fracture now: damaged objects keep their health, and their "
                       "pieces are reset");
    kind->warned = true;
}

// A faulty form says nothing about the fracture, so the wounds wait for one that does.
static void fit_wounds(tp_destruction *self, tp_object *object)
{
    const tp_form *form = tp_object_form(object);
    tp_record *record = object->record;
    if (!record->wounds || !form->pieces ||
        tp_wounds_fit(record->wounds, form->signature, form->count))
        return;
    warn_of_reset(self, object->look);
    tp_wounds_destroy(&self->records, record->wounds);
    record->wounds = NULL;
}

void tp_object_rebuild(tp_destruction *self, tp_object *object)
{
    tp_object_withdraw_requests(self, object);
    tp_object_drop_pieces(self, object);
    tp_object_drop_former(self, object);
    object->state = state_of(object->record);
    tp_destruction_start_lifespan(self, object->record);
    if (!object->look)
        return;
    fit_wounds(self, object);
    tp_object_build(self, object);
}

static void change_fracture(tp_destruction *self, tp_object *object, tp_kind *kind)
{
    tp_record *record = object->record;
    tp_object_drop_pieces(self, object);
    tp_destruction_schedule(self, record);
    if (tp_wounds_fit(object->former_wounds, kind->form.signature, kind->form.count))
    {
        tp_wounds_destroy(&self->records, record->wounds);
        record->wounds = object->former_wounds;
        object->former_wounds = NULL;
        return;
    }
    if (!tp_object_form(object)->pieces)
        return;
    if (record->fate == TP_HURT || record->fate == TP_BROKEN)
        warn_of_reset(self, kind);
    if (*self->on_trial && !object->former_look)
    {
        object->former_look = tp_kind_use(object->look, TP_PRIORITY_HIGH);
        object->former_wounds = record->wounds;
        record->wounds = NULL;
        self->any_formers = true;
    }
}

static void take_form(tp_destruction *self, tp_object *object)
{
    tp_kind *old = object->look, *kind = object->kind;
    const tp_form *form = &kind->form;
    bool same_pieces =
        old && old->form.signature == form->signature && old->form.count == form->count;
    bool same_shapes = same_pieces && old->form.digest == form->digest;
    if (!same_shapes)
        tp_object_drop_colliders(self, object);
    if (old && !same_pieces)
        change_fracture(self, object, kind);
    object->look = tp_kind_use(kind, TP_PRIORITY_HIGH);
    if (same_shapes)
        tp_object_swap_shapes(object);
    tp_kind_disuse(&self->kinds, old);
    fit_wounds(self, object);
    object->built = false;
}

bool tp_object_follow(tp_destruction *self, tp_object *object, bool wait)
{
    tp_kind *old = object->kind, *installed = old->lineage->installed;
    if (installed && installed != old)
    {
        object->kind = tp_kind_use(installed, TP_PRIORITY_HIGH);
        object->revision++;
        tp_kind_disuse(&self->kinds, old);
    }
    tp_kind *kind = object->kind;
    bool ready = tp_kind_prepare(&self->kinds, kind, wait);
    bool worse = ready && kind->form.faulty && object->look && !object->look->form.faulty;
    if (ready && !worse && object->look != kind)
        take_form(self, object);
    if (object->look && !object->built)
        tp_object_build(self, object);
    self->awaiting |= !ready;
    self->formless |= !object->look;
    self->starved |= !ready && tp_kind_has_arrived(kind);
    return ready;
}

bool tp_object_need_form(tp_destruction *self, tp_object *object)
{
    if (!object->look || self->settings.deterministic)
        tp_object_follow(self, object, true);
    return object->look != NULL;
}

double tp_object_health(const tp_object *object)
{
    const tp_record *record = object->record;
    double most = object->kind->desc.health; // a reload, or a snapshot's maker, may have had more
    return record->fate == TP_UNTOUCHED ? most : fmin(record->health, most);
}

tephra_destructible_info tp_object_read(const tp_object *object)
{
    const tephra_destructible_desc *desc = &object->kind->desc;
    return (tephra_destructible_info){.handle = object->handle,
                                      .name = desc->name,
                                      .state = object->state,
                                      .health = (float)tp_object_health(object),
                                      .max_health = desc->health,
                                      .lifespan = desc->lifespan,
                                      .position = object->pose.position,
                                      .rotation = object->pose.rotation,
                                      .scale = object->scale,
                                      .identified = object->record->identified,
                                      .cosmetic = object->cosmetic,
                                      .id = object->record->id,
                                      .id_text = *object->id_text ? object->id_text : NULL,
                                      .user = object->user};
}

tephra_vec3 tp_object_localize(const tp_object *object, tephra_position point)
{
    const double far = 1e24; // beyond any mesh, and still a float at the smallest scale
    tephra_position arm = tp_position_minus(point, object->pose.position);
    arm = (tephra_position){fmax(-far, fmin(far, arm.x)), fmax(-far, fmin(far, arm.y)),
                            fmax(-far, fmin(far, arm.z))};
    return tp_scale(tp_unrotate(object->pose.rotation, tp_narrow(arm)), 1 / object->scale);
}
