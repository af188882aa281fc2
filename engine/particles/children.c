// Acts on the triggers that have fired, in order of time: tells the game, and makes the children.
#include "particles/triggers.h"

#include "base/cpu.h"
#include "geometry/vector.h"

#include <string.h>

// Above 0, as for any birth.
static const float YOUNGEST = 1e-9F;

enum
{
    BROOD = 2 * TEPHRA_LANES, // children that are born together
    // Children that die at once make room for more, so `max` alone does not bound a slice's work.
    MOST_TURNOVER = 16,
    MOST_EXTRA_BIRTHS = 65536,
};

// Earliest first, and in the order in which they were noted where that is a tie. A heapsort, since
// qsort() may allocate.
static void sift(uint64_t *keys, size_t at, size_t count)
{
    uint64_t key = keys[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child)
    {
        child += child + 1 < count && keys[child + 1] > keys[child];
        if (keys[child] <= key)
            break;
        keys[at] = keys[child];
    }
    keys[at] = key;
}

static void sort_causes(tp_causes *causes)
{
    uint64_t *keys = causes->order;
    for (size_t i = 0; i < causes->count; i++)
    {
        uint32_t bits; // which order as the ages do, none being negative
        memcpy(&bits, &causes->items[i].age, sizeof bits);
        keys[i] = (uint64_t)~bits << 32 | i;
    }
    for (size_t i = causes->count / 2; i-- > 0;)
        sift(keys, i, causes->count);
    for (size_t end = causes->count; end-- > 1;)
    {
        uint64_t last = keys[0];
        keys[0] = keys[end];
        keys[end] = last;
        sift(keys, 0, end);
    }
}

static tp_cause cause_at(const tp_causes *causes, size_t place)
{
    return causes->items[(uint32_t)causes->order[place]];
}

// From the effect's frame as it was `ago` seconds before the step ends to the world, or back.
static tp_cause change_space(const tp_effect *effect, tp_cause cause, double ago)
{
    tephra_position place = tp_effect_birthplace(effect, ago, NULL);
    tephra_vec3 travel = tp_narrow(effect->motion.velocity);
    if (cause.local)
    {
        tp_transform to = {tp_basis_make(effect->pose.rotation, effect->scale), place};
        cause.position = tp_transform_apply(&to, tp_narrow(cause.position));
        cause.velocity = tp_add(tp_basis_apply(&to.basis, cause.velocity), travel);
        cause.normal = tp_scale(tp_basis_apply(&to.basis, cause.normal), 1 / effect->scale);
    }
    else
    {
        tp_basis to = tp_basis_inverse(effect->pose.rotation, effect->scale);
        tephra_vec3 way = tp_narrow(tp_position_minus(cause.position, place));
        cause.position = tp_widen(tp_basis_apply(&to, way));
        cause.velocity = tp_basis_apply(&to, tp_sub(cause.velocity, travel));
        cause.normal = tp_scale(tp_basis_apply(&to, cause.normal), effect->scale);
    }
    return cause;
}

static void tell(const tp_effect *effect, const tp_slice *slice, tp_cause cause)
{
    double ago = cause.age + slice->remaining;
    if (cause.local)
        cause = change_space(effect, cause, ago);
    tephra_event event = {.type = TEPHRA_EVENT_MODULE,
                          .effect = effect->handle,
                          .position = cause.position,
                          .user = effect->user,
                          .normal = cause.normal,
                          .velocity = cause.velocity,
                          .age = (float)ago};
    strncpy(event.name, cause.trigger->event, TEPHRA_MAX_NAME);
    tp_events_push(slice->step->events, &event);
}

// The shortest turn from +Y to a unit vector.
static tephra_quat upright_on(tephra_vec3 normal)
{
    tephra_quat turn = {normal.z, 0, -normal.x, 1 + normal.y};
    return turn.w > 1e-6F && tp_quat_normalize(&turn) ? turn : (tephra_quat){1, 0, 0, 0};
}

static tp_origin origin_of(const tp_emitter *target, const tp_slice *slice, tp_cause cause)
{
    double ago = cause.age + slice->remaining;
    if (cause.local != tp_is_local(target))
        cause = change_space(target->effect, cause, ago);
    // Mirrored in the surface, since a child that kept on into it would never be seen.
    float inward = fminf(tp_dot(cause.velocity, cause.normal), 0);
    return (tp_origin){
        .position = cause.position,
        .velocity = tp_scale(tp_add_scaled(cause.velocity, cause.normal, -2 * inward), cause.share),
        .tint = cause.tint,
        .rotation = cause.trigger->align ? upright_on(cause.normal)
                                         : tp_emitter_frame(target, ago, NULL).rotation,
        .age = fmaxf(cause.age, YOUNGEST),
        .generation = (float)cause.generation,
    };
}

typedef struct brood
{
    tp_emitter *emitter;
    const tp_slice *slice;
    uint32_t count;
    tp_origin origins[BROOD];
} brood;

static void hatch(brood *self)
{
    tp_emitter *emitter = self->emitter;
    const tp_emitter_def *def = emitter->def;
    uint32_t first = emitter->count;
    tp_births births = {.count = fmin(self->count, tp_emitter_births_left(emitter)),
                        .cycle_time = tp_timeline_phase(def, emitter->timeline.time) *
                                      (isinf(def->duration) ? 0 : def->duration),
                        .origins = self->origins};
    self->count = 0;
    tp_time_account *outer = tp_charge_emitter(emitter->def);
    if (births.count > 0 && !emitter->failed)
        def->store->give_birth(emitter, self->slice, &births, NULL);
    if (emitter->count > first)
        def->store->admit(emitter, self->slice->step, first);
    tp_charge(def->stopwatch, outer);
}

static bool is_full(const brood *self)
{
    return self->emitter->count + self->count >= self->emitter->def->info.max;
}

static void bear(brood *self, const tp_cause *cause, uint32_t count, uint32_t *allowance)
{
    tp_origin origin = origin_of(self->emitter, self->slice, *cause);
    for (; count > 0 && *allowance > 0 && !is_full(self); count--, --*allowance)
    {
        self->origins[self->count++] = origin;
        if (self->count == BROOD || is_full(self))
            hatch(self);
    }
    self->emitter->tally.dropped += count;
}

// The children's own causes go after the first `due`, and may move those in memory.
static void bear_all(tp_emitter *target, const tp_slice *slice, size_t due, uint32_t *allowance)
{
    const tp_step *step = slice->step;
    const tp_emitter_def *def = target->def;
    brood self;
    self.emitter = target;
    self.slice = slice;
    self.count = 0;
    tp_emitter_prepare(target, step, false);
    double horizon =
        def->triggers || def->storage == TP_STORE_ALL ? HUGE_VAL : def->store->longest_life(target);
    for (size_t i = 0; i < due; i++)
    {
        tp_cause cause = cause_at(step->causes, i);
        if (cause.trigger->target != target - target->effect->emitters)
            continue;
        double count = tp_scale_count(cause.count, tp_emitter_spawn_scale(target, step));
        if (cause.age + slice->remaining > horizon)
            tp_emitter_skip_births(target, count);
        else
            bear(&self, &cause, (uint32_t)count, allowance);
    }
    hatch(&self);
}

// This ends, since each round's births use up some of an allowance.
void tp_effect_fire_triggers(tp_effect *effect, const tp_slice *slice)
{
    tp_causes *causes = slice->step->causes;
    if (!causes || causes->count == 0)
        return;
    uint32_t allowances[TEPHRA_MAX_EMITTERS];
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        uint32_t max = effect->emitters[i].def->info.max;
        allowances[i] = max + TP_MIN(max * MOST_TURNOVER, (uint32_t)MOST_EXTRA_BIRTHS);
    }
    for (size_t due; (due = causes->count) > 0;)
    {
        sort_causes(causes);
        uint64_t targets = 0;
        for (size_t i = 0; i < due; i++)
        {
            tp_cause cause = cause_at(causes, i);
            if (cause.trigger->event && slice->step->events)
                tell(effect, slice, cause);
            if (cause.count > 0)
                targets |= (uint64_t)1 << cause.trigger->target;
        }
        for (; targets; targets &= targets - 1)
            bear_all(&effect->emitters[tp_lowest_bit(targets)], slice, due,
                     &allowances[tp_lowest_bit(targets)]);
        causes->count -= due;
        memmove(causes->items, causes->items + due, causes->count * sizeof *causes->items);
    }
}

void tp_place_children(const tp_emitter *emitter, tephra_block *lanes, const tp_origin *origins,
                       tp_birth *birth)
{
    const tp_triggers *triggers = emitter->def->triggers;
    tephra_position anchor = tp_is_local(emitter) ? (tephra_position){0} : emitter->anchor;
    for (uint32_t lane = 0; lane < birth->count; lane++)
    {
        const tp_origin *origin = &origins[lane];
        tephra_vec3 p = tp_narrow(tp_position_minus(origin->position, anchor));
        tephra_vec3 v = origin->velocity;
        tephra_quat q = origin->rotation;
        const float position[3] = {p.x, p.y, p.z}, velocity[3] = {v.x, v.y, v.z};
        const float rotation[4] = {q.x, q.y, q.z, q.w};
        for (int c = 0; c < 3; c++)
        {
            lanes->position[c][lane] = birth->poses.position[c][lane] = position[c];
            lanes->base_velocity[c][lane] = velocity[c];
        }
        for (int c = 0; c < 4; c++)
            birth->poses.rotation[c][lane] = rotation[c];
        birth->ages[lane] = origin->age;
        if (triggers && triggers->generation)
            tp_column(lanes, triggers->generation)[lane] = origin->generation;
    }
}

void tp_tint_children(tephra_block *lanes, const tp_origin *origins, uint32_t count)
{
    for (uint32_t lane = 0; lane < count; lane++)
    {
        lanes->base_color[0][lane] *= origins[lane].tint.x;
        lanes->base_color[1][lane] *= origins[lane].tint.y;
        lanes->base_color[2][lane] *= origins[lane].tint.z;
    }
}
