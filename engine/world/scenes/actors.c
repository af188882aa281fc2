// What an actor is to the rest of the world: an effect or an object, and its assets.
#include "world/scenes/scenes.h"

#include "particles/sequence.h"

#include "base/random.h"
#include "world/destructibles/destructibles.h"

#include <tephra/destructible.h>

#include <stdio.h>
#include <string.h>

enum
{
    PARTICLES_IN_A_UNIT = 256, // of work, in one slice
    CONFINED_OBJECTS = 65536,  // running at once, past which an untrusted pack's scene places none
};

static const double WARMING_RATE = 15;         // slices a second, the fewest that scripts get
static const double LONGEST_EVEN_WARMING = 12; // seconds; beyond it a long step has fewer slices
static const double IMMORTAL_WARMING = 5;      // seconds
static const double MOST_WARMING = 2e9;        // passes of a module over a particle, if untrusted

static bool measure_effect(tephra_world *world, const tp_traits *traits, tephra_bounds *bounds,
                           uint64_t *work)
{
    tp_definition *definition = tp_world_resolve(world, traits->kind->text);
    if (!definition)
        return false;
    double params[TEPHRA_MAX_PARAMS][4] = {{0}};
    for (uint32_t i = 0; i < definition->info.param_count; i++)
        memcpy(params[i], definition->info.params[i].value, sizeof params[i]);
    tp_effect stand_in = {.definition = definition, .params = params[0]};
    for (uint32_t i = 0; i < traits->param_count; i++)
        if (tp_effect_set(&stand_in, &traits->params[i]) != TEPHRA_OK)
            return false;
    if (bounds)
        *bounds = tp_definition_reach(definition, params[0], work);
    return true;
}

static bool measure(void *user, const tp_traits *traits, tephra_bounds *bounds, uint64_t *work)
{
    tephra_world *world = user;
    if (traits->kind->sort == TP_WORD_EFFECT)
        return measure_effect(world, traits, bounds, work);
    const char *name = tephra_world_find_destructible(world, traits->kind->text);
    if (name && traits->param_count > 0)
    {
        tp_fail(&world->context, TEPHRA_ERROR_INVALID, "only an effect takes params");
        return false;
    }
    return name && (!bounds || tephra_world_destructible_bounds(world, name, bounds) == TEPHRA_OK);
}

// An effect's textures come with its definition, so only objects have anything to load.
static bool hold(void *user, tp_word *kind)
{
    if (kind->sort != TP_WORD_DESTRUCTIBLE)
        return true;
    tephra_result result = tephra_world_hold_destructible(user, kind->text);
    kind->is_held = result == TEPHRA_OK;
    return result != TEPHRA_ERROR_MEMORY;
}

static void release(void *user, tp_word *kind)
{
    if (kind->is_held)
        tephra_world_release_destructible(user, kind->text);
    kind->is_held = false;
}

static bool is_ready(void *user, const tp_word *kind)
{
    return !kind->is_held || tephra_world_destructible_ready(user, kind->text);
}

// How long an emitter that never ends has still to run to be steady: one longest life, and a whole
// number of loops.
static double seconds_to_steady(const tp_emitter *emitter)
{
    const tp_emitter_def *def = emitter->def;
    bool endless = def->loop || (isinf(def->duration) && !def->passive && !def->bursts_only);
    if (!endless || def->total > 0 || emitter->timeline.over)
        return 0;
    double life = def->store->longest_life(emitter);
    life = isinf(life) ? IMMORTAL_WARMING : life;
    return (def->loop ? ceil(life / def->duration) * def->duration : life) - emitter->timeline.time;
}

// Ages come out exact at any rate, and the paths differ too little to see from where cells load.
// It takes what it costs from `*passes`, and does nothing without enough.
static void warm_emitter(tp_emitter *emitter, const tp_step *step, double *passes)
{
    const tp_emitter_def *def = emitter->def;
    double seconds = seconds_to_steady(emitter);
    if (seconds < 1e-3 || emitter->effect->definition->sequence)
        return;
    bool even = seconds <= LONGEST_EVEN_WARMING;
    double slices = even ? ceil(seconds * WARMING_RATE) : tp_most_slices(def, seconds);
    *passes -= slices * (1 + def->info.module_count) * def->info.max;
    for (int i = 0, count = even ? (int)slices : 1; *passes >= 0 && i < count; i++)
        tp_emitter_advance(emitter, step, seconds / count);
}

static void warm_sequence(tp_effect *effect, const tp_step *step, double passes)
{
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        const tephra_emitter_info *info = &effect->emitters[i].def->info;
        passes -= tp_most_slices(NULL, HUGE_VAL) * (1 + info->module_count) * info->max;
    }
    if (passes >= 0 && !effect->definition->prewarms)
        tp_sequence_start(effect, step, true);
}

// Nobody hears of what happened before the effect was there. Returns the work, with the prewarm's.
static double warm(tephra_world *world, tp_effect *effect, bool confined)
{
    double work = 0, passes = confined ? MOST_WARMING : HUGE_VAL;
    tp_simulation simulation = tp_world_begin_simulation(world);
    simulation.step.events = NULL;
    if (effect->definition->sequence)
        warm_sequence(effect, &simulation.step, passes);
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        tp_emitter *emitter = &effect->emitters[i];
        warm_emitter(emitter, &simulation.step, &passes);
        if (emitter->def->storage == TP_STORE_ALL) // a script may have shown longer lives by now
            warm_emitter(emitter, &simulation.step, &passes);
        work += emitter->slices * (1 + (double)emitter->count / PARTICLES_IN_A_UNIT);
    }
    tp_world_end_simulation(world, &simulation);
    tp_world_keep_budget(world, effect);
    // A prewarm can be dear in ways that its slices do not show.
    return confined ? fmax(work, tp_world_start_work(world, effect->definition->info.name) /
                                     MOST_WARMING * TP_MOST_CONFINED_WORK)
                    : work;
}

// A point is written in the frame of the actor's own scene.
static void place_params(tephra_world *world, const tp_partition *partition, const tp_node *node,
                         const tp_definition *definition, tephra_argument *params)
{
    const tp_traits *traits = node->actor->traits;
    for (uint32_t i = 0; i < traits->param_count; i++)
    {
        params[i] = traits->params[i];
        int32_t index = tp_definition_param(definition, params[i].name);
        if (index < 0 || definition->info.params[index].type != TEPHRA_TYPE_POINT)
            continue;
        double *value = params[i].value;
        tephra_position point =
            tp_siting_apply(&partition->containers[node->container].lot.placement,
                            (tephra_position){value[0], value[1], value[2]});
        point = tp_position_minus(point, world->scenes->origin);
        memcpy(value, &point, sizeof point);
    }
}

static tp_handle play(tephra_world *world, const tp_partition *partition, const tp_node *node,
                      const char *name, tp_siting placement, double *work)
{
    const tp_traits *traits = node->actor->traits;
    const tp_definition *definition = tp_world_resolve(world, traits->kind->text);
    if (!definition)
        return (tp_handle){0};
    tephra_argument params[TEPHRA_MAX_PARAMS];
    place_params(world, partition, node, definition, params);
    tephra_play_desc desc = tephra_play_desc_default();
    desc.position = placement.position;
    desc.rotation = placement.rotation;
    desc.scale = placement.scale;
    desc.keep = desc.seeded = true;
    desc.seed = tephra_id(name);
    desc.params = params;
    desc.param_count = traits->param_count;
    tephra_effect handle =
        partition->confined
            ? tp_world_play_for_script(world, traits->kind->text, &desc, &world->scenes->effects)
            : tephra_world_play(world, traits->kind->text, &desc);
    tp_effect *effect = tp_world_effect(world, handle);
    if (effect && world->role != TEPHRA_ROLE_DEDICATED)
    {
        bool confined = partition->confined || effect->definition->room.bytes > 0;
        *work += warm(world, effect, confined);
    }
    return (tp_handle){handle.index, handle.generation};
}

static tp_handle place(tephra_world *world, const tp_partition *partition, const tp_node *node,
                       const char *name, tp_siting placement)
{
    if (partition->confined && world->scenes->objects >= CONFINED_OBJECTS)
    {
        tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                "an untrusted pack's scene places no objects while %d are activated",
                CONFINED_OBJECTS);
        return (tp_handle){0};
    }
    char qualified[TP_MESSAGE_SIZE];
    if (node->qualified)
        snprintf(qualified, sizeof qualified, "%s/%s", tp_partition_root(partition)->name->text,
                 name);
    tephra_place_desc desc = tephra_place_desc_default();
    desc.position = placement.position;
    desc.rotation = placement.rotation;
    desc.scale = placement.scale;
    desc.id_text = node->qualified ? qualified : name;
    tephra_destructible object = tephra_world_place(world, node->actor->traits->kind->text, &desc);
    if (object.generation != 0)
    {
        tp_destruction_object(world->destruction, object)->is_actor = true;
        world->scenes->objects++;
    }
    return (tp_handle){object.index, object.generation};
}

static tp_handle start(void *user, const tp_partition *partition, uint32_t index, double *work)
{
    tephra_world *world = user;
    const tp_node *node = &partition->nodes[index];
    char buffer[TP_NAME_SIZE];
    const char *name = tp_node_name(partition, index, buffer);
    tp_siting placement = tp_node_placement(partition, index);
    placement.position = tp_position_minus(placement.position, world->scenes->origin);
    *work += 1;
    return node->actor->traits->kind->sort == TP_WORD_EFFECT
               ? play(world, partition, node, name, placement, work)
               : place(world, partition, node, name, placement);
}

static bool stop(void *user, const tp_word *kind, tp_handle live)
{
    tephra_world *world = user;
    if (kind->sort == TP_WORD_EFFECT)
    {
        tephra_effect_kill(world, (tephra_effect){live.index, live.generation});
        return true;
    }
    world->scenes->objects--;
    return tephra_destructible_unload(world, (tephra_destructible){live.index, live.generation}) !=
           TEPHRA_ERROR_STALE;
}

tp_stagehand tp_world_stagehand(tephra_world *world)
{
    return (tp_stagehand){world, measure, hold, release, is_ready, start, stop};
}
