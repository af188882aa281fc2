// An emitter's step, and the slices that a long one is cut into.
#include "particles/figure.h"
#include "particles/triggers.h"

// A step that is not plain ends with FINE_SECONDS at FINE_SLICE, and spreads the rest over
// TP_COARSE_SLICES.
static const double FINE_SLICE = 1.0 / 60;
static const double FINE_SECONDS = 2;
// A custom update gets no slice longer than this, and so only the end of a very long step.
static const double CUSTOM_SLICE = 1.0 / 15;
static const double CUSTOM_SECONDS = 32;

enum
{
    MOST_ROUNDS = 64,   // of filling an emitter with births that die within the slice
    MOST_TURNOVER = 16, // times its `max` that a run of births may be, for all to fire triggers
};

typedef struct nursery
{
    tp_emitter *emitter;
    const tp_slice *slice;
    double horizon; // a particle that is older than this when the step ends is not worth making
    double later;   // from the end of the span that is being scheduled to the slice's
    uint32_t admitted;
} nursery;

// Returns how many died.
static uint32_t admit(nursery *self)
{
    tp_emitter *emitter = self->emitter;
    uint32_t before = emitter->count;
    if (before > self->admitted)
        emitter->def->store->admit(emitter, self->slice->step, self->admitted);
    self->admitted = emitter->count;
    return before - emitter->count;
}

static void pass_over(tp_births *births, double count)
{
    births->count -= count;
    births->first += count;
}

static void skip_older(tp_emitter *emitter, tp_births *births, double age)
{
    double skipped = tp_births_older_than(births, age);
    pass_over(births, skipped);
    tp_emitter_skip_births(emitter, skipped);
}

static uint32_t room_in(const tp_emitter *emitter)
{
    return emitter->def->info.max - emitter->count;
}

// Births that are dead by the end of the slice must not crowd out the later ones that are not.
static void make_room(nursery *self, tp_births *births)
{
    tp_emitter *emitter = self->emitter;
    const tp_store *store = emitter->def->store;
    admit(self);
    const tp_emitter_def *def = emitter->def;
    double due = births->count;
    if (def->triggers ? due > (double)MOST_TURNOVER * def->info.max : def->storage != TP_STORE_ALL)
        skip_older(emitter, births, store->longest_life(emitter));
    if (def->triggers)
        self->slice->step->causes->dropped += (uint64_t)(due - births->count);
    for (int round = 0; round < MOST_ROUNDS && !emitter->failed; round++)
    {
        tp_births earliest = *births;
        earliest.count = room_in(emitter);
        if (earliest.count == 0 || births->count <= earliest.count)
            return;
        store->give_birth(emitter, self->slice, &earliest, NULL);
        pass_over(births, earliest.count);
        if (admit(self) == 0)
            return;
    }
}

static void give_birth(void *context, const tp_births *due)
{
    nursery *self = context;
    tp_emitter *emitter = self->emitter;
    if (emitter->failed || emitter->effect->orphaned || emitter->effect->barren)
        return;
    tp_births births = *due;
    births.age += self->later;
    births.count = fmin(births.count, tp_emitter_births_left(emitter));
    skip_older(emitter, &births, self->horizon - self->slice->remaining);
    if (births.count > room_in(emitter))
        make_room(self, &births);
    if (births.count > 0 && !emitter->failed)
        emitter->def->store->give_birth(emitter, self->slice, &births, NULL);
}

void tp_emitter_carry(tp_emitter *emitter, const tp_slice *slice)
{
    const tp_emitter_def *def = emitter->def;
    tp_time_account *outer = tp_charge_emitter(emitter->def);
    emitter->since_emit += slice->dt;
    emitter->remaining = slice->remaining;
    emitter->slices++;
    if (emitter->count > 0 || !emitter->timeline.over)
        tp_emitter_prepare(emitter, slice->step, false);
    if (emitter->count > 0)
        def->store->update(emitter, slice);
    if (def->figure)
        tp_figure_advance(emitter, slice);
    tp_charge(def->stopwatch, outer);
}

void tp_emitter_spawn(tp_emitter *emitter, const tp_slice *slice, double span, double later,
                      double horizon)
{
    const tp_emitter_def *def = emitter->def;
    if (emitter->timeline.over || def->passive)
        return;

    nursery born = {emitter, slice, horizon, later, emitter->count};
    tp_schedule schedule = {
        .def = def,
        .rate = def->lods[emitter->lod].rate,
        .params = emitter->effect->params,
        .speed = emitter->effect->motion.speed,
        .scale = tp_emitter_spawn_scale(emitter, slice->step),
        .key = emitter->key,
        .give_birth = give_birth,
        .context = &born,
    };
    tp_time_account *outer = tp_charge_emitter(emitter->def);
    tp_timeline_advance(&emitter->timeline, &schedule, span);
    admit(&born);
    tp_charge(def->stopwatch, outer);
}

// The old move first, so that the room which their deaths make is there for the births.
static void run_slice(tp_emitter *emitter, const tp_slice *slice, double horizon)
{
    emitter->timeline.time += slice->dt;
    tp_emitter_carry(emitter, slice);
    tp_emitter_spawn(emitter, slice, slice->dt, 0, horizon);
}

// Where the next slice ends, in seconds before the step does. `coarse` counts the slices that are
// left to reach the fine ones.
static double plan_slice(double left, double window, double longest, int *coarse)
{
    if (left > window)
        return window;
    if (left <= 1.5 * FINE_SLICE)
        return 0;
    double evenly = FINE_SECONDS + (left - FINE_SECONDS) * (*coarse - 1) / *coarse;
    *coarse = TP_MAX(*coarse - 1, 1);
    return fmax(fmin(evenly, left - FINE_SLICE), left - longest);
}

// A trigger fires where a particle is at some moment, which a long slice would put far off.
double tp_plan_common_slice(double left, int *coarse)
{
    if (left <= CUSTOM_SECONDS)
        return left > FINE_SECONDS ? left - CUSTOM_SLICE
                                   : plan_slice(left, left, FINE_SLICE, &(int){1});
    double evenly = CUSTOM_SECONDS + (left - CUSTOM_SECONDS) * (*coarse - 1) / *coarse;
    *coarse = TP_MAX(*coarse - 1, 1);
    return fmin(evenly, left - CUSTOM_SLICE);
}

static void advance_far(tp_emitter *emitter, const tp_step *step, double left)
{
    const tp_emitter_def *def = emitter->def;
    int coarse = TP_COARSE_SLICES;
    tp_emitter_prepare(emitter, step, false);
    while (left > 0)
    {
        bool scripted = def->custom_update & emitter->enabled;
        double horizon = def->store->longest_life(emitter);
        double window = scripted ? fmin(horizon, CUSTOM_SECONDS) : horizon;
        // What a custom module does to lifetimes shows only once the emitter has run for one.
        if (def->storage == TP_STORE_ALL && left > horizon &&
            emitter->timeline.time < fmin(horizon, CUSTOM_SECONDS))
        {
            double dt = fmin(CUSTOM_SLICE, left);
            left -= dt;
            run_slice(emitter, &(tp_slice){step, dt, left, false}, HUGE_VAL);
            continue;
        }
        double remaining = plan_slice(left, window, scripted ? CUSTOM_SLICE : HUGE_VAL, &coarse);
        double dt = left - remaining;
        left = remaining;
        run_slice(emitter, &(tp_slice){step, dt, left, scripted && dt > TP_LONGEST_PLAIN_STEP},
                  horizon);
    }
}

double tp_most_slices(const tp_emitter_def *def, double dt)
{
    if (dt <= TP_LONGEST_PLAIN_STEP)
        return 1;
    double most = FINE_SECONDS / FINE_SLICE + TP_COARSE_SLICES + 3;
    if (!def || def->storage == TP_STORE_ALL)
        most += fmin(dt, 2 * CUSTOM_SECONDS) / CUSTOM_SLICE;
    return ceil(fmin(dt / FINE_SLICE, most));
}

void tp_emitter_advance(tp_emitter *emitter, const tp_step *step, double dt)
{
    if (dt > TP_LONGEST_PLAIN_STEP)
        advance_far(emitter, step, dt);
    else
        run_slice(emitter, &(tp_slice){.step = step, .dt = dt}, HUGE_VAL);
}

// Steady means one longest life, and a whole number of loops.
double tp_prewarm_time(const tp_emitter_def *def, double prewarm, double longest_life)
{
    if (isfinite(prewarm))
        return prewarm;
    double seconds = isinf(longest_life) ? CUSTOM_SECONDS : longest_life;
    return def->loop ? ceil(seconds / def->duration) * def->duration : fmin(seconds, def->duration);
}

void tp_emitter_prewarm(tp_emitter *emitter, const tp_step *step)
{
    const tp_emitter_def *def = emitter->def;
    double seconds = def->prewarm > 0
                         ? tp_prewarm_time(def, def->prewarm, def->store->longest_life(emitter))
                         : 0;
    if (seconds > 0)
        tp_emitter_advance(emitter, step, seconds);
}
