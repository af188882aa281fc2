// An emitter's settings for the moment.
#include "particles/effect.h"

#include <string.h>

// A built-in module takes a point in the effect's frame, where its shapes are. A custom one takes
// it in the emitter's space, where its particles are.
static void resolve_operand(const tp_emitter *emitter, const tp_module *module,
                            const tp_operand *operand, double out[4])
{
    tp_operand_get(operand, emitter->effect->params, out);
    if (operand->point && (module->kind != TP_CUSTOM || tp_is_local(emitter)))
    {
        tephra_vec3 local =
            tp_effect_localize(emitter->effect, (tephra_position){out[0], out[1], out[2]});
        out[0] = local.x;
        out[1] = local.y;
        out[2] = local.z;
    }
}

void tp_emitter_resolve(tp_emitter *emitter, const tp_module *module, uint32_t index, double phase)
{
    const tp_input *input = &module->inputs[index];
    const tp_value *value = &input->value;
    tp_uniform *uniform = &emitter->uniforms[input->uniform];
    double low[4], high[4];
    if (value->kind == TEPHRA_VALUE_CURVE)
        tp_curve_get(&value->curve, phase, low);
    else
        resolve_operand(emitter, module, &value->a, low);
    for (int c = 0; c < 4; c++)
        uniform->low[c] = (float)low[c];

    if (value->kind == TEPHRA_VALUE_RANGE)
    {
        resolve_operand(emitter, module, &value->b, high);
        for (int c = 0; c < 4; c++)
            uniform->span[c] = (float)(high[c] - low[c]);
    }
    if (module->kind == TP_CUSTOM)
        memcpy(emitter->custom_params + 4 * (size_t)(module->first_param + index), low, sizeof low);
}

static uint32_t choose_lod(const tp_emitter *emitter, const tephra_position *camera)
{
    const tp_emitter_def *def = emitter->def;
    if (def->lod_count == 1 || !camera)
        return 0;
    double distance =
        tp_position_length(tp_position_minus(*camera, emitter->effect->pose.position));
    uint32_t lod = def->lod_count - 1;
    while (def->lods[lod].distance > distance)
        lod--;
    return lod;
}

void tp_emitter_prepare(tp_emitter *emitter, const tp_step *step, bool all)
{
    const tp_emitter_def *def = emitter->def;
    emitter->lod = choose_lod(emitter, step->camera);
    emitter->enabled = def->lods[emitter->lod].modules & ~emitter->failed;
    if (!all && !def->varies)
        return;
    if (def->store->resolve)
        def->store->resolve(emitter);
    double phase = tp_timeline_phase(def, emitter->timeline.time);
    for (uint32_t m = 0; m < def->info.module_count; m++)
        for (uint32_t i = 0; i < def->modules[m].info.param_count; i++)
            if (all || def->modules[m].inputs[i].varies)
                tp_emitter_resolve(emitter, &def->modules[m], i, phase);
}
