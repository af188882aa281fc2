// An emitter's settings for the moment.
#include "particles/effect.h"

#include "assets/meshes.h"
#include "base/cpu.h"

#include <assert.h>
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

static void move_pattern(tp_emitter *emitter, const tp_module *module)
{
    static_assert(sizeof(tp_drift) <= sizeof(tp_uniform), "a drift takes a uniform's place");
    uint32_t setting = module->kind == TP_WIND ? TP_WIND_GUST_FREQUENCY : TP_NOISE_SCROLL;
    const float *speed = emitter->uniforms[module->inputs[setting].uniform].low;
    tp_drift drift = tp_drift_of(emitter, module);
    double passed = fmax(emitter->timeline.time - drift.time, 0); // a restart sets the clock back
    drift.way =
        tp_position_plus(drift.way, (tephra_position){speed[0], speed[1], speed[2]}, passed);
    drift.time = emitter->timeline.time;
    memcpy(tp_drift_place(emitter, module), &drift, sizeof drift);
}

// A mesh starts to load when its effect is defined. Births cannot wait for it without depending on
// timing, so an effect that is played before then waits instead.
static void settle_in(tp_emitter *emitter)
{
    if (emitter->slices == 0 && emitter->count == 0)
        emitter->home = tp_position_plus(emitter->effect->pose.position, emitter->effect->shift, 1);
    for (uint32_t m = 0; m < emitter->def->info.module_count; m++)
    {
        tp_mesh *mesh = emitter->def->modules[m].mesh;
        if (mesh && !tp_mesh_contents_of(mesh))
            tp_mesh_finish(mesh);
        if (mesh && !tp_mesh_contents_of(mesh))
            emitter->failed |= (uint64_t)1 << m; // the load has reported why
    }
}

void tp_emitter_prepare(tp_emitter *emitter, const tp_step *step, bool all)
{
    const tp_emitter_def *def = emitter->def;
    if (all)
        settle_in(emitter);
    if (def->collision >= 0)
        emitter->colliders = step->colliders;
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
    for (uint64_t left = def->drifting; left; left &= left - 1)
        move_pattern(emitter, &def->modules[tp_lowest_bit(left)]);
}
