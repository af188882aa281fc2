// The policy's scale for spawning, and waking effects. The budget is in budget.c.
#include "world/destructibles/destructibles.h"

#include "particles/triggers.h"

static const double LARGEST_SPAWN_SCALE = 16;

void tp_world_ask_spawn_scale(tephra_world *world)
{
    tp_governor *self = &world->governor;
    tp_world_begin_turn(world);
    double scale = tp_destruction_ask(world->destruction, TEPHRA_HOOK_SPAWN_SCALE, 1, NULL,
                                      (tephra_question){0});
    self->spawn_scale = fmin(scale, LARGEST_SPAWN_SCALE);
}

tp_watcher tp_world_watcher(const tephra_world *world)
{
    tephra_position way = tp_position_minus(world->camera.target, world->camera.position);
    double length = tp_position_length(way);
    return (tp_watcher){world->camera.position, tp_position_times(way, length > 0 ? 1 / length : 0),
                        world->governor.sleep_distance, !world->deterministic};
}

void tp_world_catch_up(tephra_world *world, tp_effect *effect, const tp_step *step)
{
    // Scripts get the budget of the longest step, but only once in a turn.
    double slices = tp_most_slices(NULL, HUGE_VAL);
    if (effect->definition->custom && world->turn.slices < slices)
        world->turn = (tp_turn){world->turn.number + 1, slices};
    tp_effect_wake(effect, step);
}

static void wake(tephra_world *world, tp_effect *effect, tp_step step)
{
    for (; effect; effect = effect->former, step.events = NULL)
        if (effect->asleep)
            tp_world_catch_up(world, effect, &step);
}

void tp_world_wake(tephra_world *world, tp_effect *effect)
{
    if (!effect->asleep || world->simulating)
        return;
    tp_simulation simulation = tp_world_begin_simulation(world);
    wake(world, effect, simulation.step);
    tp_world_end_simulation(world, &simulation);
    tp_world_keep_budget(world, effect);
}

void tp_world_wake_seen(tephra_world *world)
{
    if (!world->governor.any_asleep)
        return;
    tp_watcher watcher = tp_world_watcher(world);
    tp_simulation simulation = tp_world_begin_simulation(world);
    bool any = false;
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        if (!effect || !effect->asleep || !tp_effect_is_in_view(effect, &watcher))
            continue;
        wake(world, effect, simulation.step);
        any = true;
    }
    tp_world_end_simulation(world, &simulation);
    if (any)
        tp_world_keep_budget(world, NULL);
}

bool tephra_effect_asleep(const tephra_world *world, tephra_effect handle)
{
    const tp_effect *effect = tp_world_effect(world, handle);
    return effect && effect->asleep;
}

static tephra_result start(tephra_world *world, const tephra_world_desc *desc)
{
    world->governor = (tp_governor){.causes.context = &world->context,
                                    .spawn_scale = 1,
                                    .sleep_distance = desc->sleep_distance};
    if (!(desc->sleep_distance > 0))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "a world's sleep_distance must be above 0, not %g", desc->sleep_distance);
    return tephra_world_set_particle_budget(world, desc->particle_budget);
}

static void stop(tephra_world *world)
{
    tp_causes *causes = &world->governor.causes;
    tp_release(&world->context, causes->items, causes->capacity * sizeof *causes->items);
    tp_release(&world->context, causes->order, causes->order_capacity * sizeof *causes->order);
}

static void add_stats(const tephra_world *world, tephra_stats *stats)
{
    const tp_governor *self = &world->governor;
    stats->events_dropped += self->causes.dropped;
    stats->over_budget = self->removed;
    stats->spawn_scale = self->spawn_scale;
    for (uint32_t i = 0; self->any_asleep && i < world->effects.count; i++)
        stats->effects_asleep +=
            tp_world_effect_at(world, i) && tp_world_effect_at(world, i)->asleep;
}

const tp_system tp_governor_system = {.start = start, .stop = stop, .add_stats = add_stats};
