#include "particles/ending.h"

#include "particles/blocks.h"
#include "particles/sequence.h"

// Seconds: a lifetime of 0 would never end.
static const float SHORTEST_ENDING = 1e-9F;

double tp_time_to_ending(const tp_effect *effect)
{
    const tp_sequence *sequence = effect->definition->sequence;
    if (effect->stopped || effect->orphaned)
        return 0;
    return sequence && isfinite(sequence->duration) ? tp_sequence_time_left(effect) : HUGE_VAL;
}

void tp_begin_ending(tp_emitter *emitter)
{
    const tp_module *module = &emitter->def->modules[emitter->def->until_stopped];
    double phase = tp_timeline_phase(emitter->def, emitter->timeline.time);
    for (uint32_t index = 0; index < emitter->count; index++)
    {
        tephra_block *lanes = tp_lanes(emitter, index);
        if (*lanes->lifetime > 0)
            continue;
        double draw = tp_random(tp_module_key(emitter, module), *lanes->id, 0);
        double seconds =
            tp_value_number(&module->inputs[0].value, emitter->effect->params, phase, draw);
        *lanes->lifetime = fmaxf((float)seconds, SHORTEST_ENDING);
    }
}
