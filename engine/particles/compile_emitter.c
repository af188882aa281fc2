#include "particles/figure.h"
#include "particles/look.h"

#include "base/space.h"

// A shorter loop would make the work of a step grow without bound.
static const double SHORTEST_LOOP = 0.001;

static bool compile_amount(const tp_compiler *compiler, const tp_emitter_def *emitter,
                           const char *name, const tephra_value *given, tp_value *value)
{
    tephra_param setting = {name, TEPHRA_TYPE_FLOAT, {0}};
    return tp_compile_value(compiler, &setting, given, true, value) &&
           tp_compile_check_duration(compiler, emitter, value, name);
}

static bool is_zero(const tp_value *value)
{
    return value->kind == TEPHRA_VALUE_SINGLE && value->a.param < 0 && value->a.constant[0] == 0;
}

bool tp_compile_priority(const tp_compiler *compiler, int32_t priority, tp_emitter_def *emitter)
{
    if (priority < -TEPHRA_MAX_PRIORITY || priority > TEPHRA_MAX_PRIORITY)
        return tp_compile_error(compiler, "needs a \"priority\" from -%d to %d, not %d",
                                TEPHRA_MAX_PRIORITY, TEPHRA_MAX_PRIORITY, priority);
    emitter->priority += priority;
    return true;
}

static bool compile_scalars(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                            tp_emitter_def *emitter)
{
    if (desc->max < 1 || desc->max > TEPHRA_MAX_PARTICLES)
        return tp_compile_error(compiler, "needs a \"max\" of 1 to %d, not %u",
                                TEPHRA_MAX_PARTICLES, desc->max);
    if (!(desc->duration >= 0))
        return tp_compile_error(compiler, "needs a \"duration\" of 0 or more, not %g",
                                desc->duration);
    if (desc->loop && desc->duration < SHORTEST_LOOP)
        return tp_compile_error(compiler, "needs a \"duration\" of at least %g to loop, not %g",
                                SHORTEST_LOOP, desc->duration);
    if (desc->loop && desc->burst_count > 0 && isinf(desc->duration))
        return tp_compile_error(compiler, "needs a \"duration\" to loop its bursts");
    if (!(desc->prewarm >= 0))
        return tp_compile_error(compiler, "needs a \"prewarm\" of 0 or more, not %g",
                                desc->prewarm);
    if ((unsigned)desc->space > TEPHRA_SPACE_LOCAL || (unsigned)desc->blend > TEPHRA_BLEND_OPAQUE)
        return tp_compile_error(compiler, "has an unknown space or blend");

    emitter->info.max = desc->max;
    emitter->info.space = desc->space;
    emitter->duration = desc->duration;
    emitter->loop = desc->loop && isfinite(desc->duration);
    emitter->prewarm = fmin(desc->prewarm, TP_LONGEST_STEP);
    emitter->scalable = desc->scalable;
    return tp_compile_priority(compiler, desc->priority, emitter);
}

static bool compile_bursts(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                           tp_emitter_def *emitter)
{
    uint32_t count = desc->burst_count;
    if (!tp_compile_check_count(compiler, desc->bursts, count, TEPHRA_MAX_BURSTS, "bursts"))
        return false;
    tp_burst *bursts = tp_arena_array(compiler->arena, count, sizeof *bursts);
    if (!bursts)
        return false;
    for (uint32_t i = 0; i < count; i++)
    {
        tp_burst burst = {.time = desc->bursts[i].time};
        if (!(burst.time >= 0 && tp_is_usable(burst.time)))
            return tp_compile_error(compiler, "needs burst times of 0 or more, not %g", burst.time);
        if (burst.time > emitter->duration)
            return tp_compile_error(compiler, "has a burst at %g, after its duration of %g",
                                    burst.time, emitter->duration);
        if (!compile_amount(compiler, emitter, "count", &desc->bursts[i].count, &burst.count))
            return false;
        uint32_t place = i;
        for (; place > 0 && bursts[place - 1].time > burst.time; place--)
            bursts[place] = bursts[place - 1];
        bursts[place] = burst;
    }
    emitter->bursts = bursts;
    emitter->burst_count = count;
    return true;
}

static bool compile_rate(const tp_compiler *compiler, const tp_emitter_def *emitter,
                         const tephra_value *given, tp_lod *lod)
{
    tp_value *rate = tp_arena_array(compiler->arena, 1, sizeof *rate);
    lod->rate = rate;
    return rate && compile_amount(compiler, emitter, "rate", given, rate);
}

static bool compile_lod(const tp_compiler *compiler, const tp_emitter_def *emitter,
                        const tephra_lod *given, tp_lod *lod)
{
    lod->distance = given->distance;
    if (!(given->distance >= 0))
        return tp_compile_error(compiler, "needs level distances of 0 or more, not %g",
                                given->distance);
    if (!tp_compile_check_count(compiler, given->disable, given->disable_count, TEPHRA_MAX_MODULES,
                                "labels to disable"))
        return false;

    const char *labels[TEPHRA_MAX_MODULES];
    for (uint32_t i = 0; i < emitter->info.module_count; i++)
        labels[i] = emitter->modules[i].info.label;
    for (uint32_t i = 0; i < given->disable_count; i++)
    {
        tp_suggestion suggestion = {.typed = given->disable[i] ? given->disable[i] : ""};
        int32_t index = tp_suggestion_find(&suggestion, labels, emitter->info.module_count);
        if (index < 0)
            return tp_compile_error(compiler, "has no module \"%.80s\" to disable%s",
                                    suggestion.typed, tp_suggestion_text(&suggestion));
        lod->modules &= ~((uint64_t)1 << index);
    }
    return given->rate.kind == TEPHRA_VALUE_UNSET ||
           compile_rate(compiler, emitter, &given->rate, lod);
}

static bool compile_lods(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                         tp_emitter_def *emitter)
{
    if (!tp_compile_check_count(compiler, desc->lods, desc->lod_count, TEPHRA_MAX_LODS,
                                "levels of detail"))
        return false;
    tp_lod *lods = tp_arena_array(compiler->arena, desc->lod_count + 1, sizeof *lods);
    if (!lods || !compile_rate(compiler, emitter, &desc->rate, &lods[0]))
        return false;
    uint32_t modules = emitter->info.module_count;
    lods[0].modules = modules == 0 ? 0 : UINT64_MAX >> (64 - modules);

    for (uint32_t i = 0; i < desc->lod_count; i++)
    {
        tp_lod lod = lods[0];
        if (!compile_lod(compiler, emitter, &desc->lods[i], &lod))
            return false;
        uint32_t place = i + 1;
        for (; lods[place - 1].distance > lod.distance; place--)
            lods[place] = lods[place - 1];
        lods[place] = lod;
    }
    emitter->lods = lods;
    emitter->lod_count = desc->lod_count + 1;
    return true;
}

bool tp_compile_emitter(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                        tp_emitter_def *emitter)
{
    if (!compile_scalars(compiler, desc, emitter) || !tp_compile_modules(compiler, desc, emitter) ||
        !compile_bursts(compiler, desc, emitter) || !compile_lods(compiler, desc, emitter) ||
        !compile_amount(compiler, emitter, "per_meter", &desc->per_meter, &emitter->per_meter))
        return false;

    bool flows = !is_zero(&emitter->per_meter);
    for (uint32_t i = 0; i < emitter->lod_count; i++)
        flows |= !is_zero(emitter->lods[i].rate);
    bool endless = isinf(emitter->duration);
    emitter->passive = endless && !flows && emitter->burst_count == 0;
    emitter->bursts_only = endless && !flows && emitter->burst_count > 0;

    emitter->source = compiler->source ? tp_arena_string(compiler->arena, compiler->source) : "";
    return emitter->source && tp_compile_look(compiler, desc, emitter) &&
           tp_compile_figure(compiler, desc, emitter);
}

void tephra_emitter_desc_init(tephra_emitter_desc *desc, size_t size)
{
    tephra_emitter_desc defaults = {.max = 2048, .duration = HUGE_VAL, .scalable = true};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}
