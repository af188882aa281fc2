// The colliders of what still stands: one while an object is whole, then one for each piece.
#include "destruction/destruction.h"

static const double LONGEST_TRAVEL = 5; // metres; an object that is moved further jumps

static size_t colliders_size(const tp_object *object)
{
    return tp_pool_size(tp_object_form(object)->count * sizeof(tp_collider));
}

tp_collider tp_object_piece_collider(const tp_object *object, uint32_t piece)
{
    const tp_solid *solid = &tp_object_form(object)->solids[piece];
    tp_pose pose = {tp_object_point(object, solid->centre), object->pose.rotation};
    return (tp_collider){.shape = {.kind = TP_SHAPE_HULL, .hull = &solid->hull},
                         .pose = pose,
                         .former = pose,
                         .scale = object->scale,
                         .category = TP_STANDING,
                         .piece = (int32_t)piece};
}

static void drop_whole(tp_destruction *self, tp_object *object)
{
    if (object->solid)
        tp_colliders_remove(self->colliders, &object->collider);
    object->solid = false;
}

static void drop_piece(tp_destruction *self, tp_collider *collider)
{
    if (collider->owner)
        tp_colliders_remove(self->colliders, collider);
    collider->owner = NULL;
}

static void drop_pieces(tp_destruction *self, tp_object *object)
{
    if (!object->piece_colliders)
        return;
    for (uint32_t i = 0; i < tp_object_form(object)->count; i++)
        drop_piece(self, &object->piece_colliders[i]);
    tp_pool_give(self->pool, object->piece_colliders, colliders_size(object));
    object->piece_colliders = NULL;
}

void tp_object_drop_colliders(tp_destruction *self, tp_object *object)
{
    drop_whole(self, object);
    drop_pieces(self, object);
}

static bool add_whole(tp_destruction *self, tp_object *object)
{
    if (object->solid)
        return true;
    object->collider = (tp_collider){.shape = tp_object_form(object)->shape,
                                     .pose = object->pose,
                                     .scale = object->scale,
                                     .category = TP_STANDING,
                                     .owner = object,
                                     .piece = -1};
    object->solid = tp_colliders_add(self->colliders, &object->collider);
    return object->solid;
}

static bool add_pieces(tp_destruction *self, tp_object *object)
{
    uint32_t count = tp_object_form(object)->count;
    if (!object->piece_colliders)
    {
        object->piece_colliders = tp_pool_take(self->pool, colliders_size(object));
        if (!object->piece_colliders)
            return false;
        for (uint32_t i = 0; i < count; i++)
            object->piece_colliders[i].owner = NULL;
    }
    bool added = true;
    for (uint32_t i = 0; i < count; i++)
    {
        tp_collider *collider = &object->piece_colliders[i];
        if (!tp_piece_stands(tp_object_piece_state(object, i)))
            drop_piece(self, collider);
        else if (!collider->owner)
        {
            *collider = tp_object_piece_collider(object, i);
            collider->owner = object;
            if (!tp_colliders_add(self->colliders, collider))
                collider->owner = NULL;
            added &= collider->owner != NULL;
        }
    }
    return added;
}

void tp_object_build(tp_destruction *self, tp_object *object)
{
    const tp_form *form = tp_object_form(object);
    object->standing = 0;
    for (uint32_t i = 0; i < form->count; i++)
        object->standing += tp_piece_stands(tp_object_piece_state(object, i));
    object->parted = object->standing < form->count || object->state >= TEPHRA_STATE_BROKEN;
    object->revision++;

    bool whole = !object->cosmetic && !object->parted && form->intact;
    bool pieces = !object->cosmetic && object->parted && object->standing > 0;
    if (!whole)
        drop_whole(self, object);
    if (!pieces)
        drop_pieces(self, object);
    object->built = (!whole || add_whole(self, object)) && (!pieces || add_pieces(self, object));
    self->starved |= !object->built;
}

void tp_object_swap_shapes(tp_object *object)
{
    const tp_form *form = tp_object_form(object);
    object->collider.shape = form->shape;
    for (uint32_t i = 0; object->piece_colliders && i < form->count; i++)
        object->piece_colliders[i].shape.hull = &form->solids[i].hull;
}

void tp_object_move(tp_destruction *self, tp_object *object, tp_pose to)
{
    bool jump =
        tp_position_length(tp_position_minus(to.position, object->pose.position)) > LONGEST_TRAVEL;
    object->pose = to;
    object->revision++;
    if (object->solid)
        tp_colliders_move(self->colliders, &object->collider, to, jump);
    for (uint32_t i = 0; object->piece_colliders && i < tp_object_form(object)->count; i++)
        if (object->piece_colliders[i].owner)
            tp_colliders_move(self->colliders, &object->piece_colliders[i],
                              tp_object_piece_collider(object, i).pose, jump);
}
