// An emitter's step: its settings for the moment, and the slices that a long step is cut into.
#include "particles/effect.h"

#include <string.h>

// A step up to this long is one slice.
static const double LONGEST_PLAIN_STEP = 0.25;
// A longer one ends with FINE_SECONDS at FINE_SLICE, and covers the rest in COARSE_SLICES at most.
static const double FINE_SLICE = 1.0 / 60;
static const double FINE_SECONDS = 2;
enum
{
    COARSE_SLICES = 64,
};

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

static void resolve_input(tp_emitter *emitter, const tp_module *module, uint32_t index)
{
    const tp_input *input = &module->inputs[index];
    const tp_value *value = &input->value;
    tp_uniform *uniform = &emitter->uniforms[input->uniform];
    double low[4], high[4];
    if (value->kind == TEPHRA_VALUE_CURVE)
        tp_curve_get(&value->curve, tp_timeline_phase(emitter->def, emitter->timeline.time), low);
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
    for (uint32_t m = 0; m < def->info.module_count; m++)
        for (uint32_t i = 0; i < def->modules[m].info.param_count; i++)
            if (all || def->modules[m].inputs[i].varies)
                resolve_input(emitter, &def->modules[m], i);
}

typedef struct nursery
{
    tp_emitter *emitter;
    const tp_slice *slice;
    double horizon; // a particle that is older than this when the step ends is not worth making
} nursery;

static void give_birth(void *context, const tp_births *due)
{
    const nursery *self = context;
    tp_emitter *emitter = self->emitter;
    if (emitter->failed || emitter->effect->orphaned)
        return;
    tp_births births = *due;
    double skipped = tp_births_older_than(due, self->horizon - self->slice->remaining);
    births.count -= skipped;
    births.first += skipped;
    emitter->tally.spawned += (uint64_t)skipped;
    emitter->next_id += (uint32_t)(uint64_t)skipped;
    if (births.count > 0)
        emitter->def->store->give_birth(emitter, self->slice, &births, NULL);
}

// The old move first, so that the room which their deaths make is there for the births.
static void run_slice(tp_emitter *emitter, const tp_slice *slice, double horizon)
{
    const tp_emitter_def *def = emitter->def;
    emitter->timeline.time += slice->dt;
    emitter->since_emit += slice->dt;
    emitter->slices++;
    if (emitter->count == 0 && emitter->timeline.over)
        return;
    tp_emitter_prepare(emitter, slice->step, false);
    if (emitter->count > 0)
        def->store->update(emitter, slice);
    if (emitter->timeline.over || def->passive)
        return;

    uint32_t first = emitter->count;
    tp_schedule schedule = {
        .def = def,
        .rate = def->lods[emitter->lod].rate,
        .params = emitter->effect->params,
        .speed = emitter->effect->motion.speed,
        .key = emitter->key,
        .give_birth = give_birth,
        .context = &(nursery){emitter, slice, horizon},
    };
    tp_timeline_advance(&emitter->timeline, &schedule, slice->dt);
    if (emitter->count > first)
        def->store->admit(emitter, slice->step, first);
}

static void advance_far(tp_emitter *emitter, const tp_step *step, double left)
{
    int coarse = COARSE_SLICES;
    tp_emitter_prepare(emitter, step, false);
    while (left > 0)
    {
        double horizon = emitter->def->store->longest_life(emitter), remaining = 0;
        if (left > horizon)
            remaining = horizon;
        else if (coarse > 0 && left > FINE_SECONDS + coarse * FINE_SLICE)
            remaining = left - (left - FINE_SECONDS) / coarse--;
        else if (left > 1.5 * FINE_SLICE)
            remaining = fmin(left - FINE_SLICE, FINE_SECONDS + COARSE_SLICES * FINE_SLICE);
        run_slice(emitter, &(tp_slice){step, left - remaining, remaining}, horizon);
        left = remaining;
    }
}

void tp_emitter_advance(tp_emitter *emitter, const tp_step *step, double dt)
{
    if (dt > LONGEST_PLAIN_STEP)
        advance_far(emitter, step, dt);
    else
        run_slice(emitter, &(tp_slice){step, dt, 0}, HUGE_VAL);
}
