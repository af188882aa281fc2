// Keeps the playing effects in step with the registry, and tries new definitions before trusting
// them.
#include "world/world.h"

static void set_standing(tephra_world *world, tp_standing standing)
{
    for (tp_definition *definition = world->registry.first; definition;
         definition = definition->next)
        definition->standing = TP_MAX(definition->standing, standing);
}

// Everything that can fail happens here, and changes nothing that the host can see.
static bool prepare_successors(tephra_world *world)
{
    tp_simulation simulation = tp_world_begin_simulation(world);
    bool ready = true;
    for (uint32_t i = 0; ready && i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        tp_definition *definition =
            effect ? tp_world_installed(world, effect->definition->info.name) : NULL;
        if (!definition || definition == effect->definition)
            continue;
        effect->successor = tp_effect_migrate(effect, definition, &world->pool, &simulation.step);
        ready = effect->successor != NULL;
        definition->references += ready;
    }
    tp_world_end_simulation(world, &simulation);
    return ready;
}

static void succeed(tephra_world *world, tp_effect *effect)
{
    tp_effect *successor = effect->successor;
    effect->successor = NULL;
    successor->alive = effect->alive;
    world->effects.slots[effect->handle.index].object = successor;
    bool on_trial = successor->definition->standing == TP_ON_TRIAL;
    if (on_trial && effect->definition->standing == TP_PROVEN)
    {
        successor->former = effect;
        return;
    }
    if (on_trial)
    {
        successor->former = effect->former;
        effect->former = NULL;
    }
    tp_world_discard(world, effect);
}

tephra_result tp_world_migrate(tephra_world *world, bool on_trial)
{
    if (!on_trial)
        tp_world_accept_migration(world);
    set_standing(world, on_trial ? TP_ON_TRIAL : TP_PROVEN);
    bool ready = prepare_successors(world);
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        if (effect && !ready)
        {
            tp_world_discard(world, effect->successor);
            effect->successor = NULL;
        }
        else if (effect && effect->successor)
            succeed(world, effect);
        else if (effect)
            effect->orphaned = !tp_world_installed(world, effect->definition->info.name);
    }
    world->on_trial |= ready && on_trial;
    tp_world_keep_budget(world, NULL);
    return ready ? TEPHRA_OK : TEPHRA_ERROR_MEMORY;
}

void tp_world_accept_migration(tephra_world *world)
{
    if (!world->on_trial)
        return;
    world->on_trial = false;
    set_standing(world, TP_PROVEN);
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        if (!effect)
            continue;
        effect->definition->standing = TP_PROVEN; // an orphan's is not in the registry
        tp_world_discard(world, effect->former);
        effect->former = NULL;
    }
}

// Returns the definition that failed, or null.
static tp_definition *run_trial(tephra_world *world, double dt)
{
    tp_simulation simulation = tp_world_begin_simulation(world);
    tp_definition *failed = NULL;
    for (uint32_t i = 0; !failed && i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        if (!effect || effect->orphaned || effect->definition->standing != TP_ON_TRIAL ||
            !effect->definition->custom)
            continue;
        if (effect->asleep)
            tp_world_catch_up(world, effect, &simulation.step);
        if (!effect->stepped)
            tp_effect_step(effect, &simulation.step, dt);
        effect->stepped = true;
        if (!tp_effect_rehearse(effect, &world->pool, &simulation.step))
            failed = effect->definition;
    }
    tp_world_end_simulation(world, &simulation);
    return failed;
}

static void bring_back_formers(tephra_world *world)
{
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        tp_effect *former = effect ? effect->former : NULL;
        if (!former)
            continue;
        // A renderer may have mirrored births that the former self never had.
        for (uint32_t e = 0; e < former->definition->info.emitter_count; e++)
            former->emitters[e].serial = ++world->context.serials;
        world->effects.slots[i].object = former;
        effect->former = NULL;
        tp_world_discard(world, effect);
    }
}

void tp_world_hold_trial(tephra_world *world, double dt)
{
    uint32_t events_before = world->raised.count;
    tp_definition *failed = run_trial(world, dt);
    if (!failed)
        tp_world_accept_migration(world);
    else
    {
        failed->references++;
        world->raised.count = events_before;
        bring_back_formers(world);
    }
    world->on_trial = false;
    if (world->extension.verdict)
        world->extension.verdict(world->extension.state, failed ? failed->info.name : NULL);
    tp_world_release_definition(world, failed);

    // Effects that were started during the trial have no former self, so they migrate back.
    if (failed && !world->on_trial && tp_world_migrate(world, false) != TEPHRA_OK)
        tp_report(&world->context, TEPHRA_LOG_ERROR, "%s", world->context.last_error);
}
