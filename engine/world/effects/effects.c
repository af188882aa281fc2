// The calls that take an effect's handle. They check what the host gives, so the systems need not.
// Each change is made to the effect's former self too, in case a reload is undone.
#include "world/world.h"

enum
{
    DEEPEST_START = 16, // on_start hooks that may run inside one another
};

void tephra_play_desc_init(tephra_play_desc *desc, size_t size)
{
    tephra_play_desc defaults = {.scale = 1, .rotation = TP_NO_ROTATION};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

void tephra_emit_desc_init(tephra_emit_desc *desc, size_t size)
{
    tephra_emit_desc defaults = {.count = 1};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static tp_effect *find(tephra_world *world, tephra_effect handle, const char *call)
{
    tp_effect *effect = tp_world_effect(world, handle);
    if (!effect)
        tp_fail(&world->context, TEPHRA_ERROR_STALE, "%s: the effect no longer exists", call);
    return effect;
}

static tp_effect *find_to_change(tephra_world *world, tephra_effect handle, const char *call)
{
    return tp_world_check_idle(world, call) == TEPHRA_OK ? find(world, handle, call) : NULL;
}

tephra_result tp_check_pose(tp_context *context, tephra_position position, tephra_quat *rotation)
{
    if (!tp_position_is_usable(position))
        return tp_fail(context, TEPHRA_ERROR_INVALID, "a position must be finite, not (%g, %g, %g)",
                       position.x, position.y, position.z);
    if (!tp_quat_normalize(rotation))
        return tp_fail(context, TEPHRA_ERROR_INVALID, "a rotation must be finite and not zero");
    return TEPHRA_OK;
}

tephra_result tp_check_scale(tp_context *context, float scale)
{
    if (tp_is_scale(scale))
        return TEPHRA_OK;
    return tp_fail(context, TEPHRA_ERROR_INVALID, "a scale must be from %g to %g, not %g",
                   TP_SMALLEST_SCALE, TP_LARGEST_SCALE, scale);
}

static tephra_result check_start(tephra_world *world, const char *call)
{
    if (world->starts >= DEEPEST_START)
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "%s: on_start hooks are nested %d deep", call, DEEPEST_START);
    return tp_world_check_idle(world, call);
}

static tephra_result read_play_desc(tephra_world *world, const tephra_play_desc *given,
                                    tephra_play_desc *desc)
{
    tp_context *context = &world->context;
    if (tp_read_desc(context, desc, sizeof *desc, given, "tephra_play_desc") != TEPHRA_OK ||
        tp_check_pose(context, desc->position, &desc->rotation) != TEPHRA_OK ||
        tp_check_scale(context, desc->scale) != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (desc->param_count > 0 && !desc->params)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "play has a param_count but no params");
    if (!desc->seeded)
        desc->seed = tp_mix64(tp_mix64(world->seed + 1) + world->plays);
    return TEPHRA_OK;
}

// The hook comes first, so that a prewarm sees the parameters that it sets.
static void start(tephra_world *world, tp_effect *effect)
{
    tp_definition *definition = effect->definition;
    tephra_effect handle = effect->handle;
    if (definition->on_start)
    {
        definition->references++; // the hook may kill the definition's last effect
        tp_world_begin_turn(world);
        world->starts++;
        definition->on_start(definition->user, handle);
        world->starts--;
        tp_world_release_definition(world, definition);
        effect = tp_world_effect(world, handle);
        if (!effect)
            return;
    }
    if (effect->definition->prewarms)
        tp_world_ask_spawn_scale(world);
    tp_simulation simulation = tp_world_begin_simulation(world);
    for (tp_effect *each = effect; each; each = each->former, simulation.step.events = NULL)
        tp_effect_start(each, &simulation.step);
    tp_world_end_simulation(world, &simulation);
    tp_world_keep_budget(world, effect);
}

tephra_effect tp_world_play(tephra_world *world, const char *name, const tephra_play_desc *given,
                            uint32_t *alive)
{
    tp_context *context = &world->context;
    tephra_play_desc desc = tephra_play_desc_default();
    if (check_start(world, "play") != TEPHRA_OK || read_play_desc(world, given, &desc) != TEPHRA_OK)
        return (tephra_effect){0};
    tp_definition *definition = tp_world_resolve(world, name);
    if (!definition || !tp_reserve(context, &world->ending, &world->ending_capacity,
                                   world->effects.count + (size_t)1, sizeof *world->ending))
        return (tephra_effect){0};
    tp_effect *effect = tp_effect_create(&world->pool, definition, &desc);
    if (!effect)
        return (tephra_effect){0};
    tp_handle slot = tp_handles_add(&world->effects, context, effect);
    if (slot.generation == 0)
    {
        tp_effect_destroy(effect, &world->pool);
        return (tephra_effect){0};
    }

    tephra_effect handle = {slot.index, slot.generation};
    effect->handle = handle;
    definition->references++;
    world->plays++;
    effect->alive = alive;
    effect->barren = world->role == TEPHRA_ROLE_DEDICATED;
    if (alive)
        ++*alive;
    start(world, effect);
    return handle;
}

tephra_effect tephra_world_play(tephra_world *world, const char *name, const tephra_play_desc *desc)
{
    return tp_world_play(world, name, desc, NULL);
}

void tp_world_discard(tephra_world *world, tp_effect *effect)
{
    while (effect)
    {
        tp_effect *former = effect->former;
        tp_definition *definition = effect->definition;
        tp_effect_destroy(effect, &world->pool);
        tp_world_release_definition(world, definition);
        effect = former;
    }
}

void tp_world_free_effect(tephra_world *world, tp_effect *effect)
{
    tp_effect_add_tally(effect, &world->tally);
    if (effect->alive)
        --*effect->alive;
    tp_handles_remove(&world->effects, effect->handle.index);
    tp_world_discard(world, effect);
}

static tephra_result send(tephra_world *world, tephra_effect handle,
                          const tephra_position *position, const tephra_quat *rotation,
                          bool teleport)
{
    tp_effect *effect = find_to_change(world, handle, teleport ? "teleport" : "move");
    if (!effect)
        return world->context.last_result;
    tp_pose pose = {position ? *position : effect->pose.position,
                    rotation ? *rotation : TP_NO_ROTATION};
    if (tp_check_pose(&world->context, pose.position, &pose.rotation) != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (!rotation)
        pose.rotation = effect->pose.rotation;
    for (; effect; effect = effect->former)
        tp_effect_move(effect, pose, teleport);
    return TEPHRA_OK;
}

tephra_result tephra_effect_move(tephra_world *world, tephra_effect effect,
                                 const tephra_position *position, const tephra_quat *rotation)
{
    return send(world, effect, position, rotation, false);
}

tephra_result tephra_effect_teleport(tephra_world *world, tephra_effect effect,
                                     const tephra_position *position, const tephra_quat *rotation)
{
    return send(world, effect, position, rotation, true);
}

tephra_result tephra_effect_pose(tephra_world *world, tephra_effect handle,
                                 tephra_position *position, tephra_quat *rotation)
{
    const tp_effect *effect = find(world, handle, "pose");
    if (!effect)
        return TEPHRA_ERROR_STALE;
    if (position)
        *position = effect->pose.position;
    if (rotation)
        *rotation = effect->pose.rotation;
    return TEPHRA_OK;
}

static bool is_set_to(const tp_effect *effect, const tephra_argument *param)
{
    int32_t index = tp_definition_param(effect->definition, param->name);
    if (index < 0 || param->count > 4)
        return false;
    uint32_t count = tephra_type_components(effect->definition->info.params[index].type);
    bool same = true;
    for (uint32_t c = 0; c < count; c++)
        same &= effect->params[4 * (size_t)index + c] == (c < param->count    ? param->value[c]
                                                          : param->count == 1 ? *param->value
                                                                              : 1);
    return same;
}

tephra_result tephra_effect_set(tephra_world *world, tephra_effect handle,
                                const tephra_argument *param)
{
    tp_effect *effect = find_to_change(world, handle, "set");
    if (!effect)
        return world->context.last_result;
    param = param ? param : &(tephra_argument){0};
    if (effect->asleep && !is_set_to(effect, param)) // the time that it owes had the old value
        tp_world_wake(world, effect);
    if (effect->former)
        tp_effect_set(effect->former, param);
    return tp_effect_set(effect, param);
}

tephra_result tephra_effect_get(tephra_world *world, tephra_effect handle, const char *param,
                                double *value)
{
    const tp_effect *effect = find(world, handle, "get");
    int32_t index = effect ? tp_definition_param(effect->definition, param) : -1;
    if (index < 0)
        return world->context.last_result;
    for (int c = 0; c < 4; c++)
        value[c] = effect->params[4 * index + c];
    return TEPHRA_OK;
}

tephra_result tephra_effect_param_type(tephra_world *world, tephra_effect handle, const char *param,
                                       tephra_type *type)
{
    const tp_effect *effect = find(world, handle, "param_type");
    int32_t index = effect ? tp_definition_param(effect->definition, param) : -1;
    if (index < 0)
        return world->context.last_result;
    *type = effect->definition->info.params[index].type;
    return TEPHRA_OK;
}

tephra_result tephra_effect_emit(tephra_world *world, tephra_effect handle, const char *emitter,
                                 const tephra_emit_desc *given)
{
    tp_context *context = &world->context;
    tephra_emit_desc desc = tephra_emit_desc_default();
    tp_effect *effect = find_to_change(world, handle, "emit");
    int32_t index = effect ? tp_definition_emitter(effect->definition, emitter) : -1;
    if (index < 0 ||
        tp_read_desc(context, &desc, sizeof desc, given, "tephra_emit_desc") != TEPHRA_OK)
        return context->last_result;
    if ((desc.position && !tp_position_is_usable(*desc.position)) ||
        !tp_position_is_usable(tp_widen(desc.velocity)))
        return tp_fail(context, TEPHRA_ERROR_INVALID, "emit needs a finite position and velocity");
    if (effect->barren)
        return TEPHRA_OK;

    tp_world_wake(world, effect);
    tp_simulation simulation = tp_world_begin_simulation(world);
    tp_effect_emit(effect, &simulation.step, (uint32_t)index, &desc);
    index = effect->former ? tp_definition_emitter(effect->former->definition, emitter) : -1;
    simulation.step.events = NULL;
    if (index >= 0)
        tp_effect_emit(effect->former, &simulation.step, (uint32_t)index, &desc);
    tp_world_end_simulation(world, &simulation);
    tp_world_keep_budget(world, effect);
    return TEPHRA_OK;
}

tephra_result tephra_effect_stop(tephra_world *world, tephra_effect handle)
{
    tp_effect *effect = find_to_change(world, handle, "stop");
    if (!effect)
        return world->context.last_result;
    tp_world_wake(world, effect);
    for (; effect; effect = effect->former)
        tp_effect_stop(effect);
    return TEPHRA_OK;
}

tephra_result tephra_effect_kill(tephra_world *world, tephra_effect handle)
{
    tp_effect *effect = find_to_change(world, handle, "kill");
    if (!effect)
        return world->context.last_result;
    tp_world_free_effect(world, effect);
    return TEPHRA_OK;
}

tephra_result tephra_effect_restart(tephra_world *world, tephra_effect handle)
{
    tp_effect *effect =
        check_start(world, "restart") == TEPHRA_OK ? find(world, handle, "restart") : NULL;
    if (!effect)
        return world->context.last_result;
    tp_world_wake(world, effect);
    for (tp_effect *each = effect; each; each = each->former)
        tp_effect_rewind(each);
    start(world, effect);
    return TEPHRA_OK;
}

bool tephra_effect_alive(const tephra_world *world, tephra_effect handle)
{
    const tp_effect *effect = tp_world_effect(world, handle);
    return effect && !effect->finished;
}

uint32_t tephra_effect_count(tephra_world *world, tephra_effect handle, const char *emitter)
{
    tp_effect *effect = tp_world_effect(world, handle);
    if (effect)
        tp_world_wake(world, effect);
    if (!effect || !emitter)
        return effect ? tp_effect_live(effect) : 0;
    int32_t index = tp_definition_emitter(effect->definition, emitter);
    return index < 0 ? 0 : effect->emitters[index].def->store->live(&effect->emitters[index]);
}

bool tephra_effect_bounds(const tephra_world *world, tephra_effect handle, tephra_bounds *bounds)
{
    const tp_effect *effect = tp_world_effect(world, handle);
    tephra_bounds found = TP_EMPTY_BOUNDS;
    if (!effect || !tp_effect_widen_bounds(effect, &found))
        return false;
    *bounds = found;
    return true;
}

const tephra_particle *tephra_effect_particle(tephra_world *world, tephra_effect handle,
                                              const char *emitter, uint32_t index)
{
    tp_effect *effect = find(world, handle, "particle");
    int32_t which = effect ? tp_definition_emitter(effect->definition, emitter) : -1;
    if (which < 0)
        return NULL;
    tp_world_wake(world, effect);
    const tp_emitter *source = &effect->emitters[which];
    return source->def->store->read(source, world->kernels, index, &world->particle)
               ? &world->particle
               : NULL;
}

const tephra_effect_info *tephra_effect_definition(const tephra_world *world, tephra_effect handle)
{
    const tp_effect *effect = tp_world_effect(world, handle);
    return effect ? &effect->definition->info : NULL;
}
