#include "particles/timeline.h"

#include "base/random.h"

#include <math.h>

// Sixty steps of 1/60 do not add up to exactly 1. These absorb that, in seconds and in particles.
static const double TIME_SLACK = 1e-9;
static const double BIRTH_SLACK = 1e-6;
// A slice walks through this many loops one by one, and spreads the rest at their mean rate.
static const double MOST_CYCLES = 1024;
// Keeps counts exact as doubles and safe to convert.
static const double MOST_BIRTHS = 0x1p52;

enum
{
    DRAW_RATE,
    DRAW_PER_METER,
    DRAW_FIRST_BURST,
};

double tp_timeline_phase(const tp_emitter_def *def, double time)
{
    if (def->loop)
        return fmod(time, def->duration) / def->duration;
    return time < def->duration ? time / def->duration : 1;
}

static double amount_at(const tp_schedule *schedule, const tp_value *value, uint32_t draw,
                        double cycle_time)
{
    double phase = value->kind == TEPHRA_VALUE_CURVE ? cycle_time / schedule->def->duration : 0;
    double random = value->kind == TEPHRA_VALUE_RANGE ? tp_random(schedule->key, 0, draw) : 0;
    double amount = tp_value_number(value, schedule->params, phase, random);
    return TP_MAX(amount, 0);
}

static double rate_at(const tp_schedule *schedule, double cycle_time)
{
    double rate = amount_at(schedule, schedule->rate, DRAW_RATE, cycle_time);
    if (schedule->speed > 0)
        rate += schedule->speed *
                amount_at(schedule, &schedule->def->per_meter, DRAW_PER_METER, cycle_time);
    return rate * schedule->scale;
}

static double next_key(const tp_value *value, double duration, double after, double limit)
{
    for (uint32_t key = 0; key < value->curve.key_count; key++)
        if (value->curve.keys[key].time * duration > after)
            return fmin(value->curve.keys[key].time * duration, limit);
    return limit;
}

// The rate is a cubic at most from `cycle_time` to the time returned.
static double next_bend(const tp_schedule *schedule, double cycle_time)
{
    double duration = schedule->def->duration;
    return next_key(&schedule->def->per_meter, duration, cycle_time,
                    next_key(schedule->rate, duration, cycle_time, duration));
}

double tp_draw_count(const tp_value *count, const double *params, double phase, double draw)
{
    double a = round(tp_value_number(count, params, phase, 0));
    double b = round(tp_value_number(count, params, phase, 1));
    double drawn = TP_MIN(a, b) + floor(draw * (fabs(b - a) + 1));
    return TP_MIN(TP_MAX(drawn, 0), MOST_BIRTHS);
}

double tp_scale_count(double count, double scale)
{
    return scale == 1 ? count : fmin(fmax(ceil(count * scale - BIRTH_SLACK), 0), MOST_BIRTHS);
}

static double burst_count(const tp_schedule *schedule, uint32_t index, double draw)
{
    const tp_burst *burst = &schedule->def->bursts[index];
    double phase = tp_timeline_phase(schedule->def, burst->time);
    return tp_scale_count(tp_draw_count(&burst->count, schedule->params, phase, draw),
                          schedule->scale);
}

static void fire_burst(tp_timeline *timeline, const tp_schedule *schedule, double left)
{
    uint32_t index = timeline->next_burst++;
    double time = schedule->def->bursts[index].time;
    double draw = tp_random(schedule->key, timeline->cycle, DRAW_FIRST_BURST + index);
    tp_births births = {.count = burst_count(schedule, index, draw),
                        .age = left + (timeline->cycle_time - time),
                        .cycle_time = time};
    if (births.count > 0)
        schedule->give_birth(schedule->context, &births);
}

// A burst at the very end of a slice belongs to the next, so three seconds of a one-second loop
// hold three.
static bool is_due(const tp_timeline *timeline, double time, double left)
{
    bool opens_effect = time == 0 && timeline->cycle == 0;
    return opens_effect || time + TIME_SLACK < timeline->cycle_time + left;
}

// Returns the time of the next burst that this slice must stop for.
static double fire_due_bursts(tp_timeline *timeline, const tp_schedule *schedule, double left)
{
    while (timeline->next_burst < schedule->def->burst_count)
    {
        double time = schedule->def->bursts[timeline->next_burst].time;
        if (!is_due(timeline, time, left))
            break;
        if (time > timeline->cycle_time)
            return time;
        fire_burst(timeline, schedule, left);
    }
    return HUGE_VAL;
}

static void flow(tp_timeline *timeline, const tp_schedule *schedule, tp_births births,
                 double amount)
{
    double owed = timeline->carry + TP_MIN(amount, MOST_BIRTHS);
    births.first = 1 - timeline->carry;
    births.count = floor(owed + BIRTH_SLACK);
    timeline->carry = owed - births.count;
    if (births.count > 0)
        schedule->give_birth(schedule->context, &births);
}

// Samples inside the span, because a curve may jump at either end of it. Gauss's two points give a
// cubic's mean exactly, so the count is right at any step, and the births follow the nearest line.
static tp_births rate_over(const tp_schedule *schedule, double from, double span, double *mean)
{
    double middle = from + span / 2, half = span / sqrt(12);
    if (schedule->rate->kind != TEPHRA_VALUE_CURVE &&
        schedule->def->per_meter.kind != TEPHRA_VALUE_CURVE)
    {
        *mean = rate_at(schedule, middle);
        return (tp_births){.cycle_time = from, .rate = *mean};
    }
    double early = rate_at(schedule, middle - half), late = rate_at(schedule, middle + half);
    *mean = (early + late) / 2;
    double rise = fmin(fmax((late - early) * sqrt(0.75), -*mean), *mean);
    return (tp_births){.cycle_time = from, .rate = *mean - rise, .slope = 2 * rise / span};
}

static void flow_for(tp_timeline *timeline, const tp_schedule *schedule, double span, double left)
{
    double mean;
    tp_births births = rate_over(schedule, timeline->cycle_time, span, &mean);
    births.age = left;
    flow(timeline, schedule, births, mean * span);
}

static double births_in_a_cycle(const tp_schedule *schedule)
{
    double total = 0, from = 0;
    while (from < schedule->def->duration)
    {
        double to = next_bend(schedule, from), mean;
        rate_over(schedule, from, to - from, &mean);
        total += mean * (to - from);
        from = to;
    }
    for (uint32_t i = 0; i < schedule->def->burst_count; i++)
        total += (burst_count(schedule, i, 0) + burst_count(schedule, i, 1 - 0x1p-24)) / 2;
    return total;
}

// Returns the time that is left afterwards.
static double skip_cycles(tp_timeline *timeline, const tp_schedule *schedule, double left)
{
    double duration = schedule->def->duration;
    double kept = fmod(left, duration) + MOST_CYCLES * duration;
    if (left <= kept)
        return left;
    double cycles = round((left - kept) / duration), each = births_in_a_cycle(schedule);
    flow(timeline, schedule, (tp_births){.age = left, .rate = each / duration}, cycles * each);
    timeline->cycle += (uint32_t)fmod(cycles, 0x1p32);
    return kept;
}

static void end_cycle(tp_timeline *timeline, const tp_schedule *schedule, double left)
{
    while (timeline->next_burst < schedule->def->burst_count)
        fire_burst(timeline, schedule, left);
    timeline->over = !schedule->def->loop;
    timeline->cycle_time -= schedule->def->duration;
    timeline->cycle++;
    timeline->next_burst = 0;
}

void tp_timeline_advance(tp_timeline *timeline, const tp_schedule *schedule, double dt)
{
    const tp_emitter_def *def = schedule->def;
    double left =
        def->loop && dt > MOST_CYCLES * def->duration ? skip_cycles(timeline, schedule, dt) : dt;
    while (left > 0 && !timeline->over)
    {
        double stop = fire_due_bursts(timeline, schedule, left);
        stop = fmin(stop, next_bend(schedule, timeline->cycle_time));
        double span = fmin(left, stop - timeline->cycle_time);
        if (span > 0 && !def->bursts_only)
            flow_for(timeline, schedule, span, left);
        timeline->cycle_time = span < left ? stop : timeline->cycle_time + span;
        left -= span;

        if (timeline->cycle_time + TIME_SLACK >= def->duration)
            end_cycle(timeline, schedule, left);
        else if (def->bursts_only)
            timeline->over = timeline->next_burst == def->burst_count;
    }
}

tp_timeline tp_timeline_carry_over(const tp_timeline *old, const tp_emitter_def *from,
                                   const tp_emitter_def *to)
{
    tp_timeline timeline = {old->time, old->cycle_time, old->carry, .cycle = old->cycle};
    if (!from->loop || !to->loop || from->duration != to->duration)
    {
        double cycles = to->loop ? floor((old->time + TIME_SLACK) / to->duration) : 0;
        timeline.cycle_time =
            to->loop ? fmin(old->time - cycles * to->duration, to->duration) : old->time;
        timeline.cycle = (uint32_t)fmod(cycles, 0x1p32);
    }
    if (old->time == 0)
        return timeline;
    while (timeline.next_burst < to->burst_count &&
           is_due(&timeline, to->bursts[timeline.next_burst].time, 0))
        timeline.next_burst++;
    timeline.over = to->bursts_only ? timeline.next_burst == to->burst_count
                                    : !to->loop && old->time + TIME_SLACK >= to->duration;
    return timeline;
}

double tp_births_older_than(const tp_births *births, double age)
{
    double span = births->age - age;
    if (!(span > 0))
        return 0;
    if (tp_is_burst(births))
        return births->count;
    if (births->slope < 0)
        span = fmin(span, -births->rate / births->slope);
    double flowed = (births->rate + births->slope * span / 2) * span;
    return fmin(fmax(ceil(flowed - births->first), 0), births->count);
}
