#include "world/world.h"

tephra_result tephra_effect_recolor(tephra_world *world, tephra_effect handle, tephra_color tint,
                                    float hue)
{
    if (tp_world_check_idle(world, "recolor") != TEPHRA_OK)
        return world->context.last_result;
    tp_effect *effect = tp_world_effect(world, handle);
    if (!effect)
        return tp_fail(&world->context, TEPHRA_ERROR_STALE, "recolor: the effect no longer exists");
    tp_recoloring recoloring = {true, {tint.r, tint.g, tint.b, tint.a}, hue};
    for (int c = 0; c < 4; c++)
        if (!tp_is_usable(recoloring.tint[c]) || recoloring.tint[c] < 0)
            return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                           "a tint must be finite and not negative, but has %g",
                           recoloring.tint[c]);
    if (!tp_is_usable(hue))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID, "a hue must be finite, not %g", hue);
    effect->recoloring = recoloring;
    if (effect->former) // in case a reload is undone
        effect->former->recoloring = recoloring;
    return TEPHRA_OK;
}
