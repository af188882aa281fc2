#include "particles/sequence.h"

#include "particles/triggers.h"

#include <string.h>

// Sixty steps of 1/60 do not add up to exactly 1.
static const double TIME_SLACK = 1e-9;
// A slice walks through this many loops of the whole, and passes over those before.
static const double MOST_LAPS = 64;

enum
{
    DELAY_KEY = 0x64656c61U, // apart from the modules' keys, which are their labels' hashes
};

static double start_of(const tp_effect *effect, uint32_t index)
{
    double start = 0;
    for (int32_t at = (int32_t)index; at >= 0;)
    {
        const tp_entrance *entrance = &effect->definition->sequence->entrances[at];
        double draw = tp_random(effect->emitters[at].key, effect->playhead.lap, DELAY_KEY);
        start += fmax(tp_value_number(&entrance->delay, effect->params, 0, draw), 0);
        at = entrance->after;
        start += at < 0 ? 0 : tp_spawning_time(effect->emitters[at].def);
    }
    return start;
}

static void plan_lap(tp_effect *effect)
{
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
        effect->emitters[i].start = start_of(effect, i);
}

// A steady stream has no beginning to go back to, and its modules would see their clock jump.
static bool runs_through(const tp_emitter *emitter)
{
    return isinf(emitter->def->duration) && emitter->def->burst_count == 0 &&
           emitter->def->total == 0 && emitter->start == 0;
}

// `left` is how much of the slice is to come, which the emitters' clocks already include.
static void end_lap(tp_effect *effect, double left)
{
    const tp_sequence *sequence = effect->definition->sequence;
    tp_playhead *playhead = &effect->playhead;
    if (sequence->loop)
    {
        *playhead = (tp_playhead){.lap = playhead->lap + 1};
        plan_lap(effect);
    }
    else
        playhead->time = sequence->duration;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        tp_emitter *emitter = &effect->emitters[i];
        if (!sequence->loop)
            emitter->timeline.over = true;
        else if (!runs_through(emitter))
        {
            emitter->first_id = emitter->next_id;
            emitter->timeline = (tp_timeline){.time = fmax(left - emitter->start, 0),
                                              .cycle = emitter->timeline.cycle + 1};
        }
    }
}

// Raises the events that come before `time`. The step ends at `end` on the same clock.
static void raise_cues(tp_effect *effect, const tp_step *step, double time, double end)
{
    const tp_sequence *sequence = effect->definition->sequence;
    uint32_t *next = &effect->playhead.next_cue;
    for (; *next < sequence->cue_count && sequence->cues[*next].time + TIME_SLACK < time; ++*next)
    {
        double ago = fmax(end - sequence->cues[*next].time, 0);
        tephra_event event = {.type = TEPHRA_EVENT_MODULE,
                              .effect = effect->handle,
                              .position = tp_effect_birthplace(effect, ago, NULL),
                              .user = effect->user,
                              .velocity = tp_narrow(effect->motion.velocity),
                              .age = (float)ago};
        strncpy(event.name, sequence->cues[*next].name, TEPHRA_MAX_NAME);
        if (step && step->events)
            tp_events_push(step->events, &event);
    }
}

// A particle that is older than this when the step ends would make no difference.
static double horizon_of(const tp_emitter *emitter, const tp_slice *slice)
{
    bool unknown = emitter->def->storage == TP_STORE_ALL && emitter->longest_life == 0;
    return emitter->def->triggers || unknown || slice->remaining == 0
               ? HUGE_VAL
               : emitter->def->store->longest_life(emitter);
}

static tp_slice slice_for(const tp_emitter *emitter, const tp_slice *slice)
{
    tp_slice own = *slice;
    own.skims = slice->dt > TP_LONGEST_PLAIN_STEP && emitter->def->custom_update & emitter->enabled;
    return own;
}

// The next `span` seconds, which lie within one lap and end `later` before the slice does.
static void play(tp_effect *effect, const tp_slice *slice, double span, double later)
{
    tp_playhead *playhead = &effect->playhead;
    double end = playhead->time + span;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        tp_emitter *emitter = &effect->emitters[i];
        tp_slice own = slice_for(emitter, slice);
        if (end - emitter->start > TIME_SLACK)
            tp_emitter_spawn(emitter, &own, fmin(span, end - emitter->start), later,
                             horizon_of(emitter, slice));
    }
    bool ends = end + TIME_SLACK >= effect->definition->sequence->duration;
    raise_cues(effect, slice->step, ends ? HUGE_VAL : end, end + later + slice->remaining);
    playhead->time = end;
    if (!ends)
        return;
    end_lap(effect, later);
    // An emitter that had nothing to do has not kept up with the parameters.
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
        tp_emitter_prepare(&effect->emitters[i], slice->step, false);
}

static void run_slice(tp_effect *effect, const tp_slice *slice)
{
    const tp_sequence *sequence = effect->definition->sequence;
    tp_playhead *playhead = &effect->playhead;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        tp_emitter *emitter = &effect->emitters[i];
        tp_slice own = slice_for(emitter, slice);
        double running = playhead->time + slice->dt - emitter->start;
        emitter->timeline.time += fmin(fmax(running, 0), slice->dt);
        tp_emitter_carry(emitter, &own);
    }
    double left = slice->dt;
    if (sequence->loop && left > MOST_LAPS * sequence->duration && playhead->time >= 0)
        left = fmod(left, sequence->duration) + MOST_LAPS * sequence->duration;
    while (left > 0 && playhead->time < sequence->duration && !effect->stopped && !effect->orphaned)
    {
        double span = fmin(left, sequence->duration - playhead->time);
        left -= span;
        play(effect, slice, span, left);
    }
    playhead->time += left;
    tp_effect_fire_triggers(effect, slice);
}

void tp_sequence_advance(tp_effect *effect, const tp_step *step, double dt)
{
    int coarse = TP_COARSE_SLICES;
    double left = dt;
    while (left > 0)
    {
        double remaining = dt > TP_LONGEST_PLAIN_STEP ? tp_plan_common_slice(left, &coarse) : 0;
        run_slice(effect, &(tp_slice){step, left - remaining, remaining, false});
        left = remaining;
    }
}

// How long after a birth its descendants can last. `path` has a bit for each emitter on the way,
// and `known` remembers the answers.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than the effect has emitters
static double lineage_life(const tp_effect *effect, uint32_t index, uint64_t path, double *known)
{
    const tp_emitter *emitter = &effect->emitters[index];
    const tp_triggers *triggers = emitter->def->triggers;
    if (known[index] > 0 || path >> index & 1)
        return known[index];
    double children = 0;
    for (uint32_t i = 0; triggers && i < triggers->count; i++)
        if (triggers->items[i].target >= 0)
            children = fmax(children, lineage_life(effect, (uint32_t)triggers->items[i].target,
                                                   path | (uint64_t)1 << index, known));
    double own = emitter->def->store->longest_life(emitter) + children;
    known[index] = triggers && triggers->generation ? HUGE_VAL : own;
    return known[index];
}

// Returns the longest. With `steady`, each emitter that starts at once and never ends has one.
static double plan_prewarms(tp_effect *effect, bool steady)
{
    double lead = 0, known[TEPHRA_MAX_EMITTERS] = {0};
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        tp_emitter *emitter = &effect->emitters[i];
        const tp_emitter_def *def = emitter->def;
        bool endless = isinf(tp_spawning_time(def)) && !def->passive && def->total == 0;
        double prewarm = steady && endless && emitter->start == 0 ? HUGE_VAL : def->prewarm;
        if (prewarm == 0)
            continue;
        emitter->start = -tp_prewarm_time(def, prewarm, lineage_life(effect, i, 0, known));
        lead = fmax(lead, -emitter->start);
    }
    return lead;
}

// A prewarm is played before the clock's 0, so it uses up no other emitter's delay or burst.
void tp_sequence_start(tp_effect *effect, const tp_step *step, bool steady)
{
    effect->playhead = (tp_playhead){0};
    plan_lap(effect);
    if (tp_effect_count(effect) > 0)
        return;
    effect->playhead.time = -plan_prewarms(effect, steady);
    tp_sequence_advance(effect, step, -effect->playhead.time);
    effect->playhead.time = 0;
}

void tp_sequence_resume(tp_effect *effect, const tp_effect *old)
{
    const tp_sequence *sequence = effect->definition->sequence;
    tp_playhead *playhead = &effect->playhead;
    *playhead = (tp_playhead){old->playhead.time, old->playhead.lap, 0};
    if (!old->definition->sequence && old->definition->info.emitter_count > 0)
        playhead->time = old->emitters->timeline.time;
    if (sequence->loop)
        playhead->time = fmod(playhead->time, sequence->duration);
    plan_lap(effect);
    bool over = playhead->time >= sequence->duration;
    raise_cues(effect, NULL, over ? HUGE_VAL : playhead->time, 0);
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
        effect->emitters[i].timeline.over |= over;
}

double tp_sequence_time_left(const tp_effect *effect)
{
    const tp_sequence *sequence = effect->definition->sequence;
    const tp_playhead *playhead = &effect->playhead;
    if (sequence->loop)
        return HUGE_VAL;
    if (isfinite(sequence->duration))
        return fmax(sequence->duration - playhead->time, 0);
    if (playhead->next_cue == sequence->cue_count)
        return 0;
    return fmax(sequence->cues[sequence->cue_count - 1].time - playhead->time, TIME_SLACK);
}
