#include "particles/sleep.h"

#include "geometry/vector.h"
#include "particles/blocks.h"
#include "particles/ending.h"
#include "particles/sequence.h"

// Times the sleeping distance: from here on it is out of view even straight ahead.
static const double OUT_OF_SIGHT = 20;
// The cosine of the angle from its axis (75 degrees) beyond which no camera's picture reaches.
static const double WIDEST_VIEW = 0.25;
// Seconds for which a particle's present velocity is taken to say where it will be.
static const float LONGEST_FLIGHT = 10;

enum
{
    SAMPLES = 16,
};

static bool is_in_view(const tp_effect *effect, const tp_watcher *watcher, double reach)
{
    double own = effect->definition->sleep_distance;
    double distance = own > 0 ? own : watcher->distance;
    tephra_position way = tp_position_minus(effect->pose.position, watcher->position);
    double square = way.x * way.x + way.y * way.y + way.z * way.z;
    if (square <= (distance + reach) * (distance + reach))
        return true;
    double ahead =
        way.x * watcher->forward.x + way.y * watcher->forward.y + way.z * watcher->forward.z;
    double nearest = sqrt(square) - reach;
    double least_ahead = nearest * WIDEST_VIEW * tp_position_length(watcher->forward);
    return ahead + reach >= least_ahead && nearest <= distance * OUT_OF_SIGHT;
}

bool tp_effect_is_in_view(const tp_effect *effect, const tp_watcher *watcher)
{
    return is_in_view(effect, watcher, effect->sleep.reach);
}

// How far from the effect its particles are, or are heading. Infinite if it has none to go by.
static double measure_reach(const tp_effect *effect, const tp_step *step)
{
    tephra_bounds bounds = TP_EMPTY_BOUNDS;
    if (!tp_effect_widen_bounds(effect, &bounds))
        return HUGE_VAL;
    float flight = 0;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        const tp_emitter *emitter = &effect->emitters[i];
        tephra_particle p;
        for (uint32_t n = 0;
             n < SAMPLES && emitter->def->store->read(emitter, step->kernels, n, &p); n++)
        {
            float left = p.lifetime > 0 ? (1 - p.life) * p.lifetime : INFINITY;
            flight = fmaxf(flight, tp_length(p.velocity) * fminf(left, LONGEST_FLIGHT));
        }
    }
    tephra_position low = tp_position_minus(effect->pose.position, bounds.min);
    tephra_position high = tp_position_minus(bounds.max, effect->pose.position);
    return flight + tp_position_length((tephra_position){fmax(low.x, high.x), fmax(low.y, high.y),
                                                         fmax(low.z, high.z)});
}

static double spawning_left(const tp_emitter *emitter)
{
    const tp_effect *effect = emitter->effect;
    const tp_emitter_def *def = emitter->def;
    if (emitter->timeline.over || def->total > 0 || (def->passive && !effect->definition->passive))
        return 0;
    return fmax(emitter->start - effect->playhead.time, 0) + tp_spawning_time(def) -
           (def->loop ? 0 : emitter->timeline.cycle_time);
}

// 0 where a module may end a life early.
static double living_left(const tp_emitter *emitter)
{
    const tp_emitter_def *def = emitter->def;
    if (def->store != &tp_block_store || def->custom_update || def->after_move)
        return 0;
    if (def->until_stopped >= 0 && emitter->count > 0)
        return tp_time_to_ending(emitter->effect);
    float longest = 0;
    for (uint32_t i = 0; i < emitter->count; i++)
    {
        const tephra_block *lanes = tp_lanes(emitter, i);
        longest =
            fmaxf(longest, *lanes->lifetime > 0 ? (1 - *lanes->life) * *lanes->lifetime : INFINITY);
    }
    return longest;
}

// It cannot finish sooner than this, so waking then has it finish on time.
static double longest_nap(const tp_effect *effect, double dt)
{
    const tp_sequence *sequence = effect->definition->sequence;
    uint32_t count = effect->definition->info.emitter_count;
    double nap = sequence && !effect->stopped ? tp_sequence_time_left(effect) : 0;
    for (uint32_t i = 0; (!sequence || isinf(sequence->duration)) && i < count; i++)
        nap = fmax(nap, spawning_left(&effect->emitters[i]));
    for (uint32_t i = 0; nap <= 2 * dt && i < count; i++)
        nap = fmax(nap, living_left(&effect->emitters[i]));
    return nap;
}

bool tp_effect_sleeps(tp_effect *effect, const tp_watcher *watcher, const tp_step *step, double dt)
{
    tp_sleep *sleep = &effect->sleep;
    bool drawn = effect->drawn && watcher->heeds_draws;
    effect->drawn = false;
    if (drawn || effect->orphaned || is_in_view(effect, watcher, effect->asleep ? sleep->reach : 0))
        return false;
    if (!effect->asleep)
    {
        *sleep = (tp_sleep){.reach = measure_reach(effect, step)};
        if (is_in_view(effect, watcher, sleep->reach))
            return false;
        sleep->nap = longest_nap(effect, dt);
    }
    if (sleep->owed + 2 * dt >= sleep->nap)
        return false;
    effect->asleep = true;
    sleep->owed += dt;
    if (effect->moved)
        tp_effect_move(effect, effect->pose, true);
    return true;
}

void tp_effect_wake(tp_effect *effect, const tp_step *step)
{
    tp_pose sent = effect->pose;
    bool moved = effect->moved;
    uint32_t breaks = effect->breaks; // these teleports go nowhere, so they part no ribbon
    tp_effect_move(effect, effect->previous, true);
    effect->breaks = breaks;
    effect->asleep = false;
    tp_effect_step(effect, step, effect->sleep.owed);
    tp_effect_move(effect, sent, !moved);
    effect->breaks = breaks;
}
