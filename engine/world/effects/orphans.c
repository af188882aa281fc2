#include "world/effects/orphans.h"

#include "world/world.h"

void tp_world_hold_orphans(tephra_world *world)
{
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        if (!effect || !effect->orphaned || effect->finished || effect->held)
            continue;
        effect->held = true;
        effect->host_keeps = effect->keep;
        effect->keep = true;
    }
}

void tp_world_release_orphans(tephra_world *world)
{
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        tp_effect *effect = tp_world_effect_at(world, i);
        if (!effect || !effect->held)
            continue;
        effect->held = false;
        effect->keep = effect->host_keeps;
        if (effect->finished && !effect->keep)
            tp_world_free_effect(world, effect);
    }
}
