// Notices what happens to particles, and notes the triggers that it fires.
#include "particles/triggers.h"

#include "base/cpu.h"
#include "geometry/vector.h"
#include "particles/figure.h"

#include <string.h>

enum
{
    MOST_CAUSES = 65536,       // waiting at once
    TRIGGER_KEY = 0x74726967U, // apart from the modules' keys, which are their labels' hashes
};

enum
{
    DRAW_CHANCE,
    DRAW_COUNT,
    DRAW_SHARE,
};

// Something that has happened to the first of `lanes`, in the terms of its block.
typedef struct happening
{
    tephra_trigger_kind kind;
    const char *signal;
    const tephra_block *lanes;
    tephra_vec3 position, velocity, normal;
    float age;
    bool at_birth;     // so it has no current values yet
    uint32_t occasion; // tells apart the times that it happens to one particle
} happening;

static tephra_vec3 velocity_of(const tp_emitter *emitter, const tephra_block *lanes)
{
    return tp_vector_in(emitter->def->storage == TP_STORE_BASE ? lanes->base_velocity
                                                               : lanes->velocity);
}

static tephra_vec3 tint_of(const tp_emitter *emitter, const tp_step *step,
                           const tp_trigger *trigger, const happening *what)
{
    if (trigger->inherit_color == TEPHRA_INHERIT_NONE)
        return (tephra_vec3){1, 1, 1};
    if (trigger->inherit_color == TEPHRA_INHERIT_BASE || what->at_birth)
        return tp_vector_in(what->lanes->base_color);
    tp_looks looks;
    step->kernels->looks(emitter, what->lanes, 1, &looks);
    return tp_vector_in(looks.color);
}

static tp_cause *new_cause(tp_causes *causes)
{
    size_t needed = causes->count + 1;
    if (needed <= MOST_CAUSES &&
        tp_reserve(causes->context, &causes->items, &causes->capacity, needed, sizeof(tp_cause)) &&
        tp_reserve(causes->context, &causes->order, &causes->order_capacity, needed,
                   sizeof *causes->order))
        return &causes->items[causes->count++];
    causes->starved |= needed <= MOST_CAUSES;
    causes->dropped++;
    return NULL;
}

static void fire(const tp_emitter *emitter, const tp_step *step, uint32_t index,
                 const happening *what)
{
    const tp_triggers *triggers = emitter->def->triggers;
    const tp_trigger *trigger = &triggers->items[index];
    const double *params = emitter->effect->params;
    uint32_t key = tp_random_key(tp_random_key(emitter->key, TRIGGER_KEY + index), what->occasion);
    uint32_t id = *what->lanes->id;
    double life = what->kind == TEPHRA_ON_DEATH ? 1 : fmin(fmax(*what->lanes->life, 0), 1);
    double chance = tp_value_number(&trigger->chance, params, life, 0.5);
    if (!(tp_random(key, id, DRAW_CHANCE) < chance))
        return;

    uint32_t generation =
        trigger->generations ? (uint32_t)*tp_column(what->lanes, triggers->generation) + 1 : 0;
    double count = tp_draw_count(&trigger->count, params, life, tp_random(key, id, DRAW_COUNT));
    if (trigger->target < 0 || generation > trigger->generations)
        count = 0;
    tp_cause *cause = count > 0 || trigger->event ? new_cause(step->causes) : NULL;
    if (!cause)
        return;
    tephra_position origin = tp_is_local(emitter) ? (tephra_position){0} : emitter->anchor;
    *cause = (tp_cause){
        .trigger = trigger,
        .position = tp_position_plus(origin, tp_widen(what->position), 1),
        .velocity = what->velocity,
        .normal = what->normal,
        .tint = tint_of(emitter, step, trigger, what),
        .age = what->age > 0 ? what->age : 0,
        .share = (float)tp_value_number(&trigger->inherit_velocity, params, life,
                                        tp_random(key, id, DRAW_SHARE)),
        .count = (uint32_t)fmin(count, TEPHRA_MAX_PARTICLES),
        .generation = generation,
        .local = tp_is_local(emitter),
    };
}

static void note(const tp_emitter *emitter, const tp_step *step, const happening *what)
{
    const tp_triggers *triggers = emitter->def->triggers;
    if (!step->causes || !(triggers->kinds >> what->kind & 1) ||
        !tp_position_is_usable(tp_widen(what->position)) ||
        !tp_position_is_usable(tp_widen(what->velocity)))
        return;
    float speed = what->kind == TEPHRA_ON_COLLISION ? fabsf(tp_dot(what->velocity, what->normal))
                                                    : tp_length(what->velocity);
    speed /= tp_is_local(emitter) ? 1 : emitter->effect->scale;
    for (uint32_t i = 0; i < triggers->count; i++)
    {
        const tp_trigger *trigger = &triggers->items[i];
        if (trigger->on == what->kind && speed >= trigger->min_speed &&
            (!what->signal || strncmp(trigger->signal, what->signal, TEPHRA_MAX_NAME) == 0))
            fire(emitter, step, i, what);
    }
}

void tp_note_births(const tp_emitter *emitter, const tp_step *step, tephra_block *lanes,
                    const tp_birth *birth)
{
    const tp_triggers *triggers = emitter->def->triggers;
    for (uint32_t lane = 0; triggers->overshoot && lane < birth->count; lane++)
        tp_column(lanes, triggers->overshoot)[lane] =
            lanes->lifetime[lane] > 0 ? birth->ages[lane] - lanes->lifetime[lane] : 0;
    for (uint32_t lane = 0; triggers->kinds & 1U << TEPHRA_ON_BIRTH && lane < birth->count; lane++)
    {
        const tephra_block *own = (const tephra_block *)((const float *)lanes + lane);
        note(emitter, step,
             &(happening){.kind = TEPHRA_ON_BIRTH,
                          .lanes = own,
                          .position = tp_vector_in(own->position),
                          .velocity = tp_vector_in(own->base_velocity),
                          .age = birth->ages[lane],
                          .at_birth = true});
    }
}

// Ageing stops `life` at 1, after which there is no telling how early in the slice it got there.
void tp_foresee_deaths(const tp_emitter *emitter, float dt)
{
    uint32_t column = emitter->def->triggers->overshoot;
    for (uint32_t first = 0; column && first < emitter->count; first += TEPHRA_LANES)
    {
        const float *restrict life = tp_lanes(emitter, first)->life;
        const float *restrict lifetime = tp_lanes(emitter, first)->lifetime;
        float *restrict overshoot = tp_column(tp_lanes(emitter, first), column);
        uint32_t count = TP_MIN(emitter->count - first, (uint32_t)TEPHRA_LANES);
        for (uint32_t lane = 0; lane < count; lane++)
            overshoot[lane] = lifetime[lane] > 0 ? dt - (1 - life[lane]) * lifetime[lane] : 0;
    }
}

// A particle moves to the end of the slice in which it dies, so this takes it back. `impact` is
// null unless it hit something on the way. Returns whether that was before it died.
static bool note_death(const tp_emitter *emitter, const tp_step *step, const tephra_block *lanes,
                       const tp_impact *impact, bool moved)
{
    happening death = {.kind = TEPHRA_ON_DEATH,
                       .lanes = lanes,
                       .position = tp_vector_in(lanes->position),
                       .velocity = velocity_of(emitter, lanes),
                       .age = fmaxf(*tp_column(lanes, emitter->def->triggers->overshoot), 0)};
    bool hit_first = impact && impact->age >= death.age;
    bool stopped = impact && impact->age == death.age; // the impact killed it
    if (impact && !hit_first)
    {
        death.velocity = impact->velocity;
        death.position = tp_add_scaled(impact->point, impact->velocity, impact->age - death.age);
    }
    else if (!stopped && moved && !*lanes->frozen)
        death.position = tp_add_scaled(death.position, death.velocity, -death.age);
    note(emitter, step, &death);
    return hit_first;
}

static void note_impact(const tp_emitter *emitter, const tp_step *step, const tephra_block *lanes,
                        const tp_impact *impact, uint32_t occasion)
{
    note(emitter, step,
         &(happening){.kind = TEPHRA_ON_COLLISION,
                      .lanes = lanes,
                      .position = impact->point,
                      .velocity = impact->velocity,
                      .normal = impact->normal,
                      .age = impact->age,
                      .occasion = occasion});
}

void tp_note_later_impact(const tp_emitter *emitter, const tephra_block *lanes,
                          const tp_impact *impact, uint32_t number)
{
    if (*lanes->life < 1 || impact->age >= *tp_overshoots(emitter, lanes))
        note_impact(emitter, emitter->step, lanes, impact, tp_random_key(emitter->slices, number));
}

static void note_fate(const tp_emitter *emitter, const tp_step *step, uint32_t index, bool dead,
                      bool moved)
{
    const tephra_block *lanes = tp_lanes(emitter, index);
    tp_impact impact;
    bool hit = moved && emitter->def->collision >= 0 && tp_impact_of(emitter, index, &impact);
    if (dead)
        hit = note_death(emitter, step, lanes, hit ? &impact : NULL, moved);
    if (hit)
        note_impact(emitter, step, lanes, &impact, emitter->slices);
}

void tp_note_fates(const tp_emitter *emitter, const tp_step *step, uint32_t first, bool moved)
{
    const tp_triggers *triggers = emitter->def->triggers;
    bool hears_impacts = moved && triggers->kinds & 1U << TEPHRA_ON_COLLISION;
    for (uint32_t start = first; triggers->overshoot && start < emitter->count;)
    {
        uint32_t skipped = start % TEPHRA_LANES;
        uint32_t count = TP_MIN(emitter->count - start, TEPHRA_LANES - skipped);
        uint64_t dead = tp_dead(emitter)[start / TEPHRA_LANES] >> skipped, fated = dead;
        for (uint32_t lane = 0; hears_impacts && lane < count; lane++)
            fated |=
                (uint64_t)(tp_collision_of(emitter, tp_lanes(emitter, start))->impacts[lane] > 0)
                << lane;
        for (; fated; fated &= fated - 1)
            note_fate(emitter, step, start + tp_lowest_bit(fated), dead >> tp_lowest_bit(fated) & 1,
                      moved);
        start += count;
    }
}

void tp_note_signal(const tp_emitter *emitter, const tp_step *step, const tephra_block *lanes,
                    const char *name, float age, bool at_birth)
{
    if (step->causes)
        note(emitter, step,
             &(happening){
                 .kind = TEPHRA_ON_SIGNAL,
                 .signal = name,
                 .lanes = lanes,
                 .position = tp_vector_in(lanes->position),
                 .velocity = tp_vector_in(at_birth ? lanes->base_velocity : lanes->velocity),
                 .age = age,
                 .at_birth = at_birth,
                 .occasion = tp_random_key(emitter->slices, (uint32_t)step->causes->count)});
}
