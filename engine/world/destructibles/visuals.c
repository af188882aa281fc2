#include "world/destructibles/visuals.h"

#include "base/random.h"
#include "world/destructibles/destructibles.h"

uint32_t tp_world_sight_slots(const tephra_world *world)
{
    return world->destruction->objects.count;
}

// 1 until the ending starts, and 0 when it is over.
static float vigour(double now, double end, double ending)
{
    return end - now >= ending ? 1 : (float)fmax((end - now) / ending, 0);
}

// What stands of a broken object ends with it.
static float standing_vigour(const tp_destruction *self, const tp_record *record)
{
    if (record->fate != TP_BROKEN || !record->counting)
        return 1;
    return vigour(self->now, record->end, tp_ending_length(record->lifespan));
}

bool tp_world_sight(const tephra_world *world, uint32_t slot, tp_sight *sight)
{
    const tp_destruction *self = world->destruction;
    const tp_object *object = tp_destruction_object_at(self, slot);
    if (!object || !tp_object_bounds(self, object, &sight->bounds))
        return false;
    const tp_form *form = tp_object_form(object);
    bool ending = self->now > object->ending_from || standing_vigour(self, object->record) < 1;
    uint64_t motion = object->group ? tp_group_revision(self->physics, object->group) : 0;
    sight->mesh = object->parted ? form->pieces : form->intact;
    sight->whole = !object->parted;
    sight->fading = ending && object->kind->desc.ending == TEPHRA_ENDING_FADE;
    sight->serial = object->serial;
    sight->revision =
        tp_mix64(tp_mix64(object->revision) + motion) + (ending ? self->steps + 1 : 0);
    sight->anchor = object->pose.position;
    sight->cull_distance = object->kind->desc.cull_distance;
    return true;
}

static tp_part_pose pose_of(const tp_destruction *self, const tp_object *object, uint32_t piece)
{
    tp_piece_state state = tp_object_piece_state(object, piece);
    if (state != TP_LOOSE && !tp_piece_stands(state))
        return (tp_part_pose){.rotation = TP_NO_ROTATION};
    tephra_vec3 centre = tp_object_form(object)->solids[piece].centre, middle;
    tephra_quat rotation = object->pose.rotation;
    float left = standing_vigour(self, object->record);
    if (state == TP_LOOSE)
    {
        const tp_piece *loose = &object->pieces[piece];
        tp_pose seen = tp_group_seen(self->physics, object->group, piece);
        middle = tp_narrow(tp_position_minus(seen.position, object->pose.position));
        rotation = seen.rotation;
        left = fminf(left, vigour(self->now, loose->end, loose->ending));
    }
    else
        middle = tp_scale(tp_rotate(rotation, centre), object->scale);
    bool fades = object->kind->desc.ending == TEPHRA_ENDING_FADE;
    float scale = fades ? object->scale : object->scale * left;
    tephra_vec3 at = tp_add_scaled(middle, tp_rotate(rotation, centre), -scale);
    return (tp_part_pose){{at.x, at.y, at.z}, scale, rotation, fades ? left : 1};
}

void tp_world_sight_poses(const tephra_world *world, uint32_t slot, tp_part_pose *poses)
{
    const tp_destruction *self = world->destruction;
    const tp_object *object = tp_destruction_object_at(self, slot);
    if (!object->parted)
        *poses = (tp_part_pose){{0}, object->scale, object->pose.rotation, 1};
    for (uint32_t i = 0; object->parted && i < tp_object_form(object)->count; i++)
        poses[i] = pose_of(self, object, i);
}
