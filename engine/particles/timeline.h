// When an emitter's particles are born. The answer does not depend on how time is sliced.
#ifndef TEPHRA_PARTICLES_TIMELINE_H
#define TEPHRA_PARTICLES_TIMELINE_H

#include "particles/definition.h"

typedef struct tp_timeline
{
    double time;       // since the effect started
    double cycle_time; // within the current loop
    double carry;      // the fraction of a particle that is owed
    uint32_t cycle, next_burst;
    bool over; // nothing more will be born
} tp_timeline;

/// A run of births during which the rate changes linearly. With no rate and no slope they all come
/// at the run's start.
typedef struct tp_births
{
    double count;
    double age;        // of the run's start, when the slice ends
    double cycle_time; // at the run's start
    double first;      // how much must flow before the first birth
    double rate, slope;
    const struct tp_origin *origins; // null, or one for each if they are a trigger's children
} tp_births;

static inline bool tp_is_burst(const tp_births *births)
{
    return births->rate == 0 && births->slope == 0;
}

typedef struct tp_schedule
{
    const tp_emitter_def *def;
    const tp_value *rate;
    const double *params;
    double speed; // of the effect, for per_meter
    double scale; // of rates and counts
    uint32_t key;
    void (*give_birth)(void *context, const tp_births *births);
    void *context;
} tp_schedule;

/// Hands the next `dt` seconds' births to `give_birth`, in order. It leaves `time` to the caller.
void tp_timeline_advance(tp_timeline *timeline, const tp_schedule *schedule, double dt);

/// The timeline of an emitter whose definition has changed, at the same time: no burst fires twice.
tp_timeline tp_timeline_carry_over(const tp_timeline *old, const tp_emitter_def *from,
                                   const tp_emitter_def *to);

/// How far through its duration an emitter is at `time`, from 0 to 1.
double tp_timeline_phase(const tp_emitter_def *def, double time);

/// A range gives each whole number between its ends an equal chance.
double tp_draw_count(const tp_value *count, const double *params, double phase, double draw);

/// Rounded up, so that only a scale of 0 leaves none.
double tp_scale_count(double count, double scale);

/// How many of the births are more than `age` old when the slice ends.
double tp_births_older_than(const tp_births *births, double age);

#endif
