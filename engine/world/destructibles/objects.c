// The calls that place objects and take their handles. They check what the host gives.
#include "world/destructibles/destructibles.h"

#include <float.h>
#include <inttypes.h>
#include <string.h>

enum
{
    MOST_SCRIPT_DEBRIS = 1024, // that one pack's scripts have made, queued or not
};

uint64_t tephra_id(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325U; // FNV-1a
    for (; text && *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    return hash;
}

void tephra_place_desc_init(tephra_place_desc *desc, size_t size)
{
    tephra_place_desc defaults = {.scale = 1, .rotation = TP_NO_ROTATION};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static tephra_result check_motion(tp_context *context, tp_pose *pose, tephra_vec3 velocity)
{
    if (!tp_position_is_usable(tp_widen(velocity)))
        return tp_fail(context, TEPHRA_ERROR_INVALID, "a velocity must be finite");
    return tp_check_pose(context, pose->position, &pose->rotation);
}

// Returns the kind, or null on failure.
static tp_kind *read_placement(tephra_world *world, const char *call, const char *name,
                               const tephra_place_desc *given, tephra_place_desc *desc)
{
    tp_context *context = &world->context;
    *desc = tephra_place_desc_default();
    if (!tp_world_enter(world, call) ||
        tp_read_desc(context, desc, sizeof *desc, given, "tephra_place_desc") != TEPHRA_OK)
        return NULL;
    tp_pose pose = {desc->position, desc->rotation};
    if (check_motion(context, &pose, desc->velocity) != TEPHRA_OK ||
        tp_check_scale(context, desc->scale) != TEPHRA_OK)
        return NULL;
    desc->rotation = pose.rotation;
    if (desc->id_text)
    {
        desc->identified = true;
        desc->id = tephra_id(desc->id_text);
    }
    return tp_world_resolve_kind(world, name);
}

tephra_destructible tephra_world_place(tephra_world *world, const char *name,
                                       const tephra_place_desc *given)
{
    tp_destruction *self = world->destruction;
    tephra_place_desc desc;
    tp_kind *kind = read_placement(world, "place", name, given, &desc);
    if (!kind)
        return (tephra_destructible){0};
    const tp_record *known = desc.identified ? tp_records_find(&self->records, desc.id) : NULL;
    const tp_object *object = NULL;
    if (!known || !known->object)
        object = tp_object_create(self, kind, &desc, false);
    else if (desc.id_text)
        tp_fail(self->context, TEPHRA_ERROR_INVALID,
                "an object with the id \"%s\" is already placed", desc.id_text);
    else
        tp_fail(self->context, TEPHRA_ERROR_INVALID,
                "an object with the id %" PRIu64 " is already placed", desc.id);
    return object ? object->handle : (tephra_destructible){0};
}

static tephra_result make_debris(tephra_world *world, const char *name,
                                 const tephra_place_desc *given, uint32_t *alive,
                                 tephra_destructible *made)
{
    tephra_place_desc desc;
    tp_kind *kind = read_placement(world, "debris", name, given, &desc);
    if (!kind)
        return world->context.last_result;
    if (alive && *alive >= MOST_SCRIPT_DEBRIS)
        return TEPHRA_OK;
    desc.identified = false;
    desc.id_text = NULL;
    tp_object *object;
    tephra_result result = tp_destruction_debris(world->destruction, kind, &desc, &object);
    if (object && made)
        *made = object->handle;
    if (object && alive)
    {
        object->alive = alive;
        ++*alive;
    }
    return tp_world_leave(world, result);
}

tephra_result tephra_world_debris(tephra_world *world, const char *name,
                                  const tephra_place_desc *desc, tephra_destructible *made)
{
    if (made)
        *made = (tephra_destructible){0};
    return make_debris(world, name, desc, NULL, made);
}

tephra_result tp_world_debris_for_script(tephra_world *world, const char *name,
                                         const tephra_place_desc *desc, uint32_t *alive)
{
    return make_debris(world, name, desc, alive, NULL);
}

static tp_object *find(tephra_world *world, tephra_destructible handle, const char *call)
{
    tp_object *object = tp_destruction_object(tp_world_peek(world), handle);
    if (!object)
        tp_fail(&world->context, TEPHRA_ERROR_STALE, "%s: the object no longer exists", call);
    return object;
}

static tp_object *find_to_change(tephra_world *world, tephra_destructible handle, const char *call)
{
    return tp_world_enter(world, call) ? find(world, handle, call) : NULL;
}

tephra_result tephra_destructible_damage(tephra_world *world, tephra_destructible handle,
                                         float amount, const tephra_position *point,
                                         const tephra_vec3 *normal)
{
    tp_object *object = find_to_change(world, handle, "damage");
    if (!object)
        return world->context.last_result;
    tephra_hit hit = {point ? *point : object->pose.position, normal ? *normal : TP_UP,
                      fminf(amount, FLT_MAX)};
    if (!(amount >= 0))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID, "damage must be 0 or more, not %g",
                       amount);
    if (!tp_position_is_usable(hit.point) || !tp_position_is_usable(tp_widen(hit.normal)))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "a hit needs a finite point and normal");
    double length = tp_position_length(tp_widen(hit.normal));
    hit.normal =
        length > 0 ? tp_narrow(tp_position_times(tp_widen(hit.normal), 1 / length)) : TP_UP;
    if (!tp_destruction_may_damage(world->destruction))
        return TEPHRA_OK;
    return tp_world_leave(world, tp_destruction_damage(world->destruction, object, &hit));
}

const tephra_destructible_info *tephra_destructible_read(tephra_world *world,
                                                         tephra_destructible handle)
{
    const tp_object *object = find(world, handle, "read");
    if (!object)
        return NULL;
    world->destruction->info = tp_object_read(object);
    return &world->destruction->info;
}

static uint32_t count_fragments(tephra_world *world, tp_object *object)
{
    bool listed = object->state == TEPHRA_STATE_BROKEN ||
                  (object->state != TEPHRA_STATE_GONE && object->kind->desc.partial);
    if (listed && !world->simulating)
        tp_object_need_form(world->destruction, object);
    return listed && object->look ? tp_object_form(object)->count : 0;
}

uint32_t tephra_destructible_fragment_count(tephra_world *world, tephra_destructible handle)
{
    tp_object *object = find(world, handle, "fragment_count");
    return object ? count_fragments(world, object) : 0;
}

const tephra_fragment *tephra_destructible_fragment(tephra_world *world, tephra_destructible handle,
                                                    uint32_t index)
{
    tp_object *object = find(world, handle, "fragment");
    if (!object || index >= count_fragments(world, object))
        return NULL;
    world->destruction->fragment = tp_object_read_piece(world->destruction, object, index);
    return &world->destruction->fragment;
}

tephra_result tephra_destructible_impulse(tephra_world *world, tephra_destructible handle,
                                          uint32_t fragment, tephra_vec3 impulse)
{
    tp_object *object = find_to_change(world, handle, "impulse");
    if (!object)
        return world->context.last_result;
    uint32_t count = count_fragments(world, object);
    if (fragment >= count)
        return tp_fail(&world->context, TEPHRA_ERROR_NOT_FOUND,
                       "impulse: there is no such fragment, as the object has %u", count);
    if (!tp_position_is_usable(tp_widen(impulse)))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID, "an impulse must be finite");
    if (tp_object_piece_state(object, fragment) == TP_LOOSE)
        tp_group_impulse(world->destruction->physics, object->group, fragment, impulse, false);
    return TEPHRA_OK;
}

tephra_result tephra_destructible_move(tephra_world *world, tephra_destructible handle,
                                       const tephra_position *position, const tephra_quat *rotation,
                                       const tephra_vec3 *velocity)
{
    tp_object *object = find_to_change(world, handle, "move");
    if (!object)
        return world->context.last_result;
    tp_pose to = {position ? *position : object->pose.position,
                  rotation ? *rotation : TP_NO_ROTATION};
    tephra_vec3 speed = velocity ? *velocity : object->velocity;
    if (check_motion(&world->context, &to, speed) != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (!rotation)
        to.rotation = object->pose.rotation;
    object->velocity = speed;
    if (position || rotation)
        tp_object_move(world->destruction, object, to);
    return TEPHRA_OK;
}

tephra_result tephra_destructible_remove(tephra_world *world, tephra_destructible handle)
{
    tp_object *object = find_to_change(world, handle, "remove");
    if (!object)
        return world->context.last_result;
    tp_destruction_linger(world->destruction, object->kind->lineage);
    tp_object_destroy(world->destruction, object, object->is_actor);
    return TEPHRA_OK;
}

tephra_result tephra_destructible_unload(tephra_world *world, tephra_destructible handle)
{
    tp_object *object = find_to_change(world, handle, "unload");
    if (!object)
        return world->context.last_result;
    tp_object_destroy(world->destruction, object, true);
    return TEPHRA_OK;
}

tephra_result tephra_world_forget_damage(tephra_world *world, uint64_t id)
{
    tp_destruction *self = tp_world_enter(world, "forget_damage");
    if (!self)
        return TEPHRA_ERROR_INVALID;
    tp_record *record = tp_records_find(&self->records, id);
    if (record && record->object)
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "forget_damage: the object with that id is placed, so remove it instead");
    if (record)
        tp_record_destroy(&self->records, record);
    return TEPHRA_OK;
}
