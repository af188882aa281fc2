// The life of a piece once it moves, and the cap on how many may be loose.
#include "destruction/destruction.h"

static size_t pieces_size(const tp_object *object)
{
    return tp_pool_size(tp_object_form(object)->count * sizeof(tp_piece));
}

static uint32_t index_of(const tp_piece *piece)
{
    return (uint32_t)(piece - piece->object->pieces);
}

tp_piece_state tp_object_piece_state(const tp_object *object, uint32_t piece)
{
    if (object->pieces)
        return object->pieces[piece].state;
    const tp_wounds *wounds = object->record->wounds;
    bool stays = tp_object_form(object)->rules[piece].ignore_damage;
    bool absent = (wounds && wounds->items[piece].detached) || object->state == TEPHRA_STATE_GONE ||
                  (object->state == TEPHRA_STATE_BROKEN && !stays);
    return absent ? TP_ABSENT : TP_ATTACHED;
}

bool tp_object_need_pieces(tp_destruction *self, tp_object *object)
{
    if (object->pieces)
        return true;
    tp_piece *pieces = tp_pool_take(self->pool, pieces_size(object));
    for (uint32_t i = 0; pieces && i < tp_object_form(object)->count; i++)
        pieces[i] = (tp_piece){.object = object, .state = tp_object_piece_state(object, i)};
    object->pieces = pieces;
    return pieces != NULL;
}

bool tp_object_need_group(tp_destruction *self, tp_object *object)
{
    if (object->group || self->settings.role == TEPHRA_ROLE_DEDICATED)
        return true;
    const tephra_destructible_desc *desc = &object->kind->desc;
    object->group =
        tp_group_create(self->physics, &(tp_group_desc){.kit = tp_object_form(object)->kit,
                                                        .scale = object->scale,
                                                        .density = desc->density,
                                                        .friction = desc->friction,
                                                        .restitution = desc->restitution,
                                                        .collide = desc->collide_fragments,
                                                        .owner = object});
    if (object->group)
        object->mould = tp_kind_use(object->look, TP_PRIORITY_HIGH);
    return object->group != NULL;
}

static void drop_group(tp_destruction *self, tp_object *object)
{
    tp_group_destroy(self->physics, object->group);
    tp_kind_disuse(&self->kinds, object->mould);
    object->group = NULL;
    object->mould = NULL;
}

static void note_end(tp_object *object, const tp_piece *piece)
{
    object->next_end = TP_MIN(object->next_end, piece->end);
    object->ending_from = TP_MIN(object->ending_from, piece->end - piece->ending);
}

void tp_piece_loosen(tp_destruction *self, tp_piece *piece, double lifespan)
{
    tp_object *object = piece->object;
    piece->end = self->now + lifespan;
    piece->ending = (float)tp_ending_length(lifespan);
    note_end(object, piece);
    if (!object->group)
    {
        piece->state = object->state == TEPHRA_STATE_BROKEN ? TP_ABSENT : TP_NOTIONAL;
        return;
    }
    uint32_t index = index_of(piece);
    tp_group_loosen(self->physics, object->group, index, &object->pose,
                    tp_object_form(object)->rules[index].mass_scale, object->velocity);
    piece->state = TP_LOOSE;
    piece->newer = NULL;
    piece->older = self->newest;
    *(self->newest ? &self->newest->newer : &self->oldest) = piece;
    self->newest = piece;
    self->loose++;
    object->loose++;
    object->restless = true;
    if (object->kind->desc.effect_count > 0)
        piece->fresh = object->fresh = self->any_fresh = true;
}

static void unlist(tp_destruction *self, tp_piece *piece)
{
    *(piece->older ? &piece->older->newer : &self->oldest) = piece->newer;
    *(piece->newer ? &piece->newer->older : &self->newest) = piece->older;
    self->loose--;
    piece->object->loose--;
}

static void take_away(tp_destruction *self, tp_piece *piece)
{
    tp_object *object = piece->object;
    if (piece->state == TP_LOOSE)
    {
        unlist(self, piece);
        if (object->loose > 0)
            tp_group_remove(self->physics, object->group, index_of(piece));
        else
            drop_group(self, object);
    }
    piece->state = TP_ABSENT;
    object->revision++;
}

void tp_object_expire_pieces(tp_destruction *self, tp_object *object, double now)
{
    object->next_end = object->ending_from = HUGE_VAL;
    for (uint32_t i = 0; object->pieces && i < tp_object_form(object)->count; i++)
    {
        tp_piece *piece = &object->pieces[i];
        if (piece->state != TP_LOOSE && piece->state != TP_NOTIONAL)
            continue;
        if (piece->end <= now)
            take_away(self, piece);
        else
            note_end(object, piece);
    }
}

void tp_object_drop_pieces(tp_destruction *self, tp_object *object)
{
    for (uint32_t i = 0; object->loose > 0; i++)
        if (object->pieces[i].state == TP_LOOSE)
            unlist(self, &object->pieces[i]);
    drop_group(self, object);
    if (object->pieces)
        tp_pool_give(self->pool, object->pieces, pieces_size(object));
    object->pieces = NULL;
    object->next_end = object->ending_from = HUGE_VAL;
    object->restless = false;
}

void tp_destruction_enforce_cap(tp_destruction *self)
{
    uint32_t most = self->settings.max_fragments;
    if (self->loose <= most)
        return;
    // Taking one away may wake others, so the count is only a limit to the search.
    uint32_t sleepers = tp_physics_count(self->physics).asleep;
    for (tp_piece *piece = self->oldest, *next; piece && sleepers > 0 && self->loose > most;
         piece = next)
    {
        next = piece->newer;
        const tp_object *object = piece->object;
        if (tp_group_awake(object->group) == object->loose ||
            !tp_group_body(self->physics, object->group, index_of(piece)).asleep)
            continue;
        take_away(self, piece);
        sleepers--;
    }
    while (self->oldest && self->loose > most)
        take_away(self, self->oldest);
}

tephra_fragment tp_object_read_piece(const tp_destruction *self, const tp_object *object,
                                     uint32_t piece)
{
    const tp_form *form = tp_object_form(object);
    const tephra_fragment_rules *rules = &form->rules[piece];
    const tp_wounds *wounds = object->record->wounds;
    tp_piece_state state = tp_object_piece_state(object, piece);
    float scale = object->scale, volume = form->solids[piece].volume * scale * scale * scale;
    tephra_fragment fragment = {
        .name = form->pieces->data.parts[piece].name,
        .index = piece,
        .exists = state != TP_ABSENT,
        .attached = state == TP_ATTACHED,
        .ignore_damage = rules->ignore_damage,
        .only_on_full_destruction = rules->only_on_full_destruction,
        .health = fmaxf(0, rules->health - (wounds ? wounds->items[piece].harm : 0)),
        .mass = volume * object->kind->desc.density * rules->mass_scale,
        .position = tp_object_point(object, form->solids[piece].centre),
        .rotation = object->pose.rotation};
    if (state != TP_LOOSE)
        return fragment;
    tp_body_state body = tp_group_body(self->physics, object->group, piece);
    fragment.asleep = body.asleep;
    fragment.mass = body.mass;
    fragment.position = body.position;
    fragment.rotation = body.rotation;
    fragment.velocity = body.velocity;
    fragment.angular_velocity = body.spin;
    return fragment;
}

bool tp_object_bounds(const tp_destruction *self, const tp_object *object, tephra_bounds *bounds)
{
    const tp_form *form = object->look ? tp_object_form(object) : NULL;
    bool stands = form && (object->parted ? object->standing > 0 : form->intact != NULL);
    if (!stands && object->loose == 0)
        return false;
    *bounds = object->loose > 0 ? tp_group_bounds(self->physics, object->group) : TP_EMPTY_BOUNDS;
    if (stands)
    {
        const tp_mesh_view *view = object->parted ? form->pieces : form->intact;
        tp_basis basis = tp_basis_make(object->pose.rotation, object->scale);
        tp_box box = tp_box_transform(&view->box, &basis, (tephra_vec3){0});
        tephra_bounds own = tp_box_at(&box, object->pose.position);
        tp_bounds_merge(bounds, &own);
    }
    return true;
}
