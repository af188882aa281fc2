// Effects that ride on fragments: the host's, and those that a kind starts on its own.
#include "world/destructibles/destructibles.h"

#include "base/names.h"

void tephra_attach_desc_init(tephra_attach_desc *desc, size_t size)
{
    tephra_attach_desc defaults = {.duration = HUGE_VAL};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

// Where the fragment is drawn. False if it is not there.
static bool locate(const tp_destruction *self, const tp_mount *mount, tp_pose *pose)
{
    const tp_object *object = tp_destruction_object(self, mount->object);
    if (!object || !object->look || mount->fragment >= tp_object_form(object)->count)
        return false;
    tp_piece_state state = tp_object_piece_state(object, mount->fragment);
    tp_pose seen = object->pose;
    if (state == TP_LOOSE)
        seen = tp_group_seen(self->physics, object->group, mount->fragment);
    else if (tp_piece_stands(state))
        seen.position =
            tp_object_point(object, tp_object_form(object)->solids[mount->fragment].centre);
    else
        return false;
    tephra_position arm = tp_widen(tp_rotate(seen.rotation, mount->offset));
    pose->position = tp_position_plus(seen.position, arm, object->scale);
    if (!mount->upright)
        pose->rotation = seen.rotation;
    return true;
}

static void set_mount(tp_effect *effect, tp_mount mount)
{
    for (; effect; effect = effect->former)
        effect->mount = mount;
}

tephra_result tephra_effect_attach(tephra_world *world, tephra_effect handle,
                                   tephra_destructible object, uint32_t fragment,
                                   const tephra_attach_desc *given)
{
    tp_context *context = &world->context;
    tephra_attach_desc desc = tephra_attach_desc_default();
    if (!tp_world_enter(world, "attach") ||
        tp_read_desc(context, &desc, sizeof desc, given, "tephra_attach_desc") != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (!(desc.duration >= 0) || !tp_position_is_usable(tp_widen(desc.offset)))
        return tp_fail(context, TEPHRA_ERROR_INVALID,
                       "attach needs a finite offset, and a duration of 0 or more");
    tp_effect *effect = tp_world_effect(world, handle);
    if (!effect || !tp_destruction_object(world->destruction, object))
        return tp_fail(context, TEPHRA_ERROR_STALE, "attach: the %s no longer exists",
                       effect ? "object" : "effect");
    tp_mount mount = {object, fragment, desc.offset, desc.upright, world->time + desc.duration};
    tp_pose pose = effect->pose;
    if (fragment >= tephra_destructible_fragment_count(world, object) ||
        !locate(world->destruction, &mount, &pose))
        return tp_fail(context, TEPHRA_ERROR_NOT_FOUND,
                       "attach: the object has no such fragment now");
    set_mount(effect, mount);
    world->governor.any_attached = true;
    return tephra_effect_teleport(world, handle, &pose.position, &pose.rotation);
}

tephra_result tephra_effect_detach(tephra_world *world, tephra_effect handle)
{
    tp_effect *effect = tp_world_effect(world, handle);
    if (!effect)
        return tp_fail(&world->context, TEPHRA_ERROR_STALE, "detach: the effect no longer exists");
    set_mount(effect, (tp_mount){0});
    return TEPHRA_OK;
}

// Returns whether it is still attached. `since` is when the step began.
static bool follow(tephra_world *world, tp_effect *effect, double since)
{
    tp_pose pose = effect->pose;
    bool there = locate(world->destruction, &effect->mount, &pose);
    if (!effect->stopped && (!there || since + 1e-9 >= effect->mount.until))
        tephra_effect_stop(world, effect->handle);
    if (there)
        tephra_effect_move(world, effect->handle, &pose.position, &pose.rotation);
    else
        set_mount(effect, (tp_mount){0});
    return there;
}

typedef struct pick
{
    uint32_t entry, fragment;
} pick;

// The largest of the pieces that have just come loose, as far as the entry's count allows.
static uint32_t choose(tp_object *object, uint32_t entry, pick *picks)
{
    const tephra_fragment_effect *wanted = &object->kind->desc.effects[entry];
    const tp_form *form = tp_object_form(object);
    uint32_t room = wanted->count - TP_MIN(object->effects_started[entry], wanted->count),
             count = 0;
    for (uint32_t i = 0; room > 0 && i < form->count; i++)
    {
        if (!object->pieces[i].fresh || object->pieces[i].state != TP_LOOSE ||
            !tp_pattern_matches(wanted->fragments, form->pieces->data.parts[i].name))
            continue;
        uint32_t place = count;
        count += count < room;
        for (; place > 0 && form->solids[picks[place - 1].fragment].volume < form->solids[i].volume;
             place--)
            if (place < room)
                picks[place] = picks[place - 1];
        if (place < room)
            picks[place] = (pick){entry, i};
    }
    object->effects_started[entry] += (uint8_t)count;
    return count;
}

static void start_on(tephra_world *world, const tp_object *object, pick chosen, double since)
{
    tp_kind *kind = object->kind;
    const tephra_fragment_effect *wanted = &kind->desc.effects[chosen.entry];
    tp_mount mount = {object->handle, chosen.fragment, .upright = wanted->upright,
                      .until = since + wanted->duration};
    tp_pose pose = {.rotation = TP_NO_ROTATION};
    if (!locate(world->destruction, &mount, &pose))
        return;
    tephra_play_desc desc = tephra_play_desc_default();
    desc.position = pose.position;
    desc.rotation = pose.rotation;
    desc.scale = object->scale;
    desc.user = object->user;
    tp_world_retain_kind(kind); // the effect's hook may remove the kind's last object
    tephra_effect handle = kind->confined
                               ? tp_world_play_for_script(world, wanted->effect, &desc,
                                                          &world->governor.fragment_effects)
                               : tephra_world_play(world, wanted->effect, &desc);
    if (handle.generation == 0 && !kind->warned_of_effects)
    {
        kind->warned_of_effects = true;
        tp_kind_report(&world->context, kind, TEPHRA_LOG_ERROR,
                       "cannot start a fragment's effect: %s", world->context.last_error);
    }
    tp_world_release_kind(world, kind);
    set_mount(tp_world_effect(world, handle), mount);
    world->governor.any_attached = true;
}

static void adorn(tephra_world *world, tp_object *object, double since)
{
    pick picks[TEPHRA_MAX_FRAGMENT_EFFECTS * TEPHRA_MAX_FRAGMENT_EFFECT_COUNT];
    uint32_t count = 0;
    object->fresh = false;
    for (uint32_t entry = 0; object->pieces && entry < object->kind->desc.effect_count; entry++)
        count += choose(object, entry, picks + count);
    for (uint32_t i = 0; object->pieces && i < tp_object_form(object)->count; i++)
        object->pieces[i].fresh = false;

    tephra_destructible handle = object->handle;
    for (uint32_t i = 0; i < count && (object = tp_destruction_object(world->destruction, handle));
         i++)
        if (picks[i].entry < object->kind->desc.effect_count)
            start_on(world, object, picks[i], since);
}

static tephra_result step(tephra_world *world, double dt)
{
    tp_destruction *destruction = world->destruction;
    bool attached = false, fresh = destruction->any_fresh;
    for (uint32_t i = 0; world->governor.any_attached && i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        if (effect && effect->mount.object.generation)
            attached |= follow(world, effect, world->time - dt);
    }
    world->governor.any_attached = attached;

    destruction->any_fresh = false;
    for (uint32_t i = 0; fresh && i < destruction->objects.count; i++)
    {
        tp_object *object = tp_destruction_object_at(destruction, i);
        if (object && object->fresh)
            adorn(world, object, world->time - dt);
    }
    return TEPHRA_OK;
}

const tp_system tp_attachment_system = {.step = step};
