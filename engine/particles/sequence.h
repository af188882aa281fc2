// An effect whose emitters depend on each other, through triggers or a common clock. They take each
// slice together, where other effects' emitters take a whole step one after another.
#ifndef TEPHRA_PARTICLES_SEQUENCE_H
#define TEPHRA_PARTICLES_SEQUENCE_H

#include "particles/effect.h"

typedef struct tp_cue
{
    double time;
    const char *name;
} tp_cue;

/// When an emitter starts.
typedef struct tp_entrance
{
    tp_value delay;
    int32_t after; // an emitter, or -1
} tp_entrance;

typedef struct tp_sequence
{
    double duration;
    bool loop;
    uint32_t cue_count;
    const tp_cue *cues;           // by time
    const tp_entrance *entrances; // one for each emitter
} tp_sequence;

/// Seconds from an emitter's start to its last birth.
static inline double tp_spawning_time(const tp_emitter_def *def)
{
    return def->bursts_only ? def->bursts[def->burst_count - 1].time
           : def->loop      ? HUGE_VAL
                            : def->duration;
}

/// From the beginning, with a prewarm if the effect is empty. `steady` prewarms what never ends
/// too.
void tp_sequence_start(tp_effect *effect, const tp_step *step, bool steady);
/// From where an effect under an earlier definition had got to.
void tp_sequence_resume(tp_effect *effect, const tp_effect *old);
void tp_sequence_advance(tp_effect *effect, const tp_step *step, double dt);

/// The seconds for which its own duration, loop and events will keep the effect going.
double tp_sequence_time_left(const tp_effect *effect);

#endif
