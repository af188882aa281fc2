// What ties an effect's emitters together. It is compiled once all of them have been.
#include "particles/compiler.h"

#include "particles/sequence.h"

// A shorter loop of the whole would not be followed through a plain step.
static const double SHORTEST_LOOP = 0.01;

int32_t tp_compile_find_emitter(const tp_compiler *compiler, const char *name, const char *purpose)
{
    const tephra_effect_info *info = &compiler->definition->info;
    const char *names[TEPHRA_MAX_EMITTERS];
    for (uint32_t i = 0; i < info->emitter_count; i++)
        names[i] = info->emitters[i]->name;
    tp_suggestion suggestion = {.typed = name};
    int32_t index = tp_suggestion_find(&suggestion, names, info->emitter_count);
    if (index < 0)
        tp_compile_error(compiler, "has no emitter \"%.80s\" in its effect to %s%s", name, purpose,
                         tp_suggestion_text(&suggestion));
    return index;
}

static bool has_entrance(const tephra_emitter_desc *desc)
{
    return desc->after || desc->delay.kind != TEPHRA_VALUE_UNSET;
}

static bool compile_entrance(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                             const tp_emitter_def *emitter, tp_entrance *entrance)
{
    const char *key = desc->after ? "after" : "delay";
    if (desc->delay.kind == TEPHRA_VALUE_CURVE)
        return tp_compile_error(compiler, "cannot have a curve for \"delay\"");
    if (has_entrance(desc) && emitter->prewarm > 0)
        return tp_compile_error(compiler, "cannot have both \"%s\" and a prewarm", key);
    if (has_entrance(desc) && emitter->passive)
        return tp_compile_error(compiler, "has \"%s\", but no rate or bursts for it to put off",
                                key);
    entrance->after = desc->after ? tp_compile_find_emitter(compiler, desc->after, "follow") : -1;
    if (desc->after && entrance->after < 0)
        return false;
    if (desc->after && isinf(tp_spawning_time(&compiler->definition->emitters[entrance->after])))
        return tp_compile_error(compiler,
                                "cannot start after \"%s\", which never stops: give that a "
                                "duration and no loop",
                                desc->after);
    return tp_compile_value(compiler, &(tephra_param){"delay", TEPHRA_TYPE_FLOAT, {0}},
                            &desc->delay, true, &entrance->delay);
}

// Only emitters up to `index` have their entrances yet, and none of those before it is in a circle.
static bool check_circle(const tp_compiler *compiler, const tp_entrance *entrances, int32_t index)
{
    int32_t at = entrances[index].after;
    while (at >= 0 && at < index)
        at = entrances[at].after;
    return at != index ||
           tp_compile_error(compiler, "would never start: its \"after\" leads back to it");
}

static bool compile_cues(const tp_compiler *compiler, const tephra_effect_desc *desc,
                         tp_sequence *sequence)
{
    uint32_t count = desc->event_count;
    if (!tp_compile_check_count(compiler, desc->events, count, TEPHRA_MAX_TIMED_EVENTS, "events"))
        return false;
    tp_cue *cues = tp_arena_array(compiler->arena, count, sizeof *cues);
    if (!cues)
        return false;
    for (uint32_t i = 0; i < count; i++)
    {
        tp_cue cue = {desc->events[i].time, tp_compile_event_name(compiler, desc->events[i].name)};
        if (!cue.name)
            return false;
        if (!(cue.time >= 0 && cue.time <= desc->duration && tp_is_usable(cue.time)))
            return tp_compile_error(
                compiler, "needs the event \"%s\" at a time from 0 to its duration, not at %g",
                cue.name, cue.time);
        uint32_t place = i;
        for (; place > 0 && cues[place - 1].time > cue.time; place--)
            cues[place] = cues[place - 1];
        cues[place] = cue;
    }
    sequence->cues = cues;
    sequence->cue_count = count;
    compiler->definition->raises |= count > 0;
    compiler->definition->audible |= count > 0;
    return true;
}

static bool check_clock(const tp_compiler *compiler, const tephra_effect_desc *desc)
{
    if (!(desc->duration > 0))
        return tp_compile_error(compiler, "needs a \"duration\" above 0, not %g", desc->duration);
    if (desc->loop && !(desc->duration >= SHORTEST_LOOP && isfinite(desc->duration)))
        return tp_compile_error(compiler, "needs a duration of at least %g to \"loop\"",
                                SHORTEST_LOOP);
    return true;
}

static bool is_sequence(const tp_compiler *compiler, const tephra_effect_desc *effect)
{
    bool any = effect->event_count > 0 || isfinite(effect->duration);
    tephra_emitter_desc desc;
    for (uint32_t i = 0; i < effect->emitter_count; i++)
        any |= tp_compile_read_emitter(compiler, effect, i, &desc) &&
               (has_entrance(&desc) || desc.trigger_count > 0);
    return any;
}

bool tp_compile_sequence(const tp_compiler *outer, const tephra_effect_desc *effect)
{
    tp_definition *definition = outer->definition;
    if (!check_clock(outer, effect))
        return false;
    if (!is_sequence(outer, effect))
        return true;
    tp_sequence *sequence = tp_arena_array(outer->arena, 1, sizeof *sequence);
    tp_entrance *entrances =
        sequence ? tp_arena_array(outer->arena, effect->emitter_count, sizeof *entrances) : NULL;
    if (!entrances || !compile_cues(outer, effect, sequence))
        return false;
    for (uint32_t i = 0; i < effect->emitter_count; i++)
    {
        tephra_emitter_desc desc;
        tp_emitter_def *emitter = &definition->emitters[i];
        if (!tp_compile_read_emitter(outer, effect, i, &desc))
            return false;
        tp_compiler compiler = tp_compiler_enter(outer, "emitter", emitter->info.name, desc.source);
        if (!compile_entrance(&compiler, &desc, emitter, &entrances[i]) ||
            !check_circle(&compiler, entrances, (int32_t)i) ||
            !tp_compile_triggers(&compiler, &desc, emitter))
            return false;
    }
    tp_compile_cycles(definition);
    sequence->duration = effect->duration;
    sequence->loop = effect->loop;
    sequence->entrances = entrances;
    definition->sequence = sequence;
    return true;
}
