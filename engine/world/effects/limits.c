// What the effects of untrusted packs may ask of the engine.
#include "particles/figure.h"
#include "world/world.h"

enum
{
    MOST_PARTICLES = 1 << 22, // in one effect
    MOST_MIB = 1024,
    MOST_ALIVE = 16384, // effects that one pack's scripts have started

    // Work, in passes of a module over a particle.
    EMITTER_WORK = 256,
    COLLISION_WORK = 128, // a sweep against something other than a plane
    NOISE_WORK = 32,
    STOP_WORK = 64,     // a stop on an emitter's timeline
    MOST_CYCLES = 1024, // that a slice walks through
    PREWARM_MILLIONS = 2000,
};

tp_script_limits tp_world_script_limits(const tephra_world *world)
{
    return world->script_limits;
}

tp_turn tp_world_turn(const tephra_world *world)
{
    return world->turn;
}

void tp_world_begin_turn(tephra_world *world)
{
    if (!world->stepping && !world->simulating && world->starts == 0)
        world->turn = (tp_turn){world->turn.number + 1, 1};
}

uint64_t tp_world_texture_bytes(const tephra_world *world, tephra_texture texture)
{
    const tp_texture *found =
        tp_handles_get(&world->textures.handles, texture.index, texture.generation);
    return found ? (uint64_t)found->image.width * found->image.height * 4 : 0;
}

// In a sequence each emitter may be busy for the longest prewarm of any, which is `lead`.
static double start_work(const tp_emitter_def *def, double lead)
{
    double prewarm = fmax(def->prewarm, lead);
    double slices = tp_most_slices(lead > 0 ? NULL : def, prewarm);
    double cycles = def->loop ? fmin(prewarm / def->duration, slices * MOST_CYCLES) : 0;
    double stops = 1.0 + def->burst_count + def->per_meter.curve.key_count;
    for (uint32_t i = 0; i < def->lod_count; i++)
        stops += def->lods[i].rate->curve.key_count;
    double stack = 1.0 + def->info.module_count + (def->collision >= 0 ? COLLISION_WORK : 0);
    for (uint32_t i = 0; i < def->info.module_count; i++)
        stack += def->modules[i].kind == TP_CURL_NOISE ? NOISE_WORK : 0;
    double passes = prewarm > 0 ? slices * stack : 1;
    return passes * (EMITTER_WORK + (double)def->info.max) + cycles * stops * STOP_WORK;
}

static double total_start_work(const tp_definition *definition)
{
    double work = EMITTER_WORK, lead = 0;
    for (uint32_t i = 0; definition->sequence && i < definition->info.emitter_count; i++)
        lead = fmax(lead, definition->emitters[i].prewarm);
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
        work += start_work(&definition->emitters[i], lead);
    return work;
}

double tp_world_start_work(tephra_world *world, const char *name)
{
    const tp_definition *definition = tp_world_installed(world, name);
    return definition ? total_start_work(definition) : 0;
}

bool tp_world_confine(tephra_world *world, tp_definition *definition)
{
    const tephra_effect_info *info = &definition->info;
    tp_room room = {0, tp_effect_size(definition)};
    for (uint32_t i = 0; i < info->emitter_count; i++)
    {
        room.particles += definition->emitters[i].info.max;
        room.bytes +=
            definition->emitters[i].memory + tp_figure_draw_bytes(&definition->emitters[i]);
    }
    double work = total_start_work(definition) / 1e6;
    const char *source = info->source ? info->source : "?";
    if (room.particles > MOST_PARTICLES || room.bytes > (uint64_t)MOST_MIB << 20)
        tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                "%s: effect \"%s\" reserves %.0f particles and %.0f MiB with its emitters' max, "
                "but an untrusted pack's effect may have at most %d and %d MiB",
                source, info->name, (double)room.particles, ceil((double)room.bytes / (1 << 20)),
                MOST_PARTICLES, MOST_MIB);
    else if (work > PREWARM_MILLIONS)
        tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                "%s: effect \"%s\" could need %.0f million particle updates for its prewarm, but "
                "an untrusted pack's effect may have at most %d million: lower max or prewarm",
                source, info->name, work, PREWARM_MILLIONS);
    else
        definition->room = room;
    return definition->room.bytes > 0;
}

tephra_effect tp_world_play_for_script(tephra_world *world, const char *name,
                                       const tephra_play_desc *desc, uint32_t *alive)
{
    const tp_definition *definition = tp_world_resolve(world, name);
    if (!definition || !tp_effect_fits(&world->pool, definition, 2))
        return (tephra_effect){0};
    if (*alive < MOST_ALIVE)
        return tp_world_play(world, name, desc, alive);
    tp_fail(&world->context, TEPHRA_ERROR_INVALID,
            "a pack's scripts may have at most %d effects alive that they started", MOST_ALIVE);
    return (tephra_effect){0};
}
