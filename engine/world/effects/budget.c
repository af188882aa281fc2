// Keeps the particles within the world's budget. Effects spawn as they like, on any thread, and the
// excess is taken back before anyone can see it: so the outcome does not depend on their order.
#include "world/world.h"

// The emitters of one priority.
typedef struct rank
{
    int32_t priority;
    uint64_t count, newborn;
} rank;

// A sleeper's particles neither age nor show, so they must not keep its equals from spawning.
static int32_t priority_of(const tp_emitter *emitter)
{
    return 2 * emitter->def->priority + !emitter->effect->asleep;
}

static uint32_t newborn_in(const tp_emitter *emitter)
{
    return TP_MIN(emitter->next_id - emitter->settled_id, emitter->count);
}

// Every emitter of the world in turn.
typedef struct cursor
{
    uint32_t slot, index;
} cursor;

static tp_emitter *next_emitter(const tephra_world *world, cursor *at)
{
    for (; at->slot < world->effects.count; at->slot++, at->index = 0)
    {
        tp_effect *effect = tp_world_effect_at(world, at->slot);
        if (effect && at->index < effect->definition->info.emitter_count)
            return &effect->emitters[at->index++];
    }
    return NULL;
}

// Counts all the places in use, and returns the lowest priority that has any.
static rank survey(tephra_world *world)
{
    rank lowest = {.priority = INT32_MAX};
    world->governor.places = 0;
    cursor at = {0};
    for (const tp_emitter *emitter; (emitter = next_emitter(world, &at));)
    {
        world->governor.places += emitter->count;
        if (emitter->count == 0 || priority_of(emitter) > lowest.priority)
            continue;
        if (priority_of(emitter) < lowest.priority)
            lowest = (rank){.priority = priority_of(emitter)};
        lowest.count += emitter->count;
        lowest.newborn += newborn_in(emitter);
    }
    return lowest;
}

// Each emitter gives the same share: of its newborn while there are any, which is as if they had
// not been born, and only then of the rest. What rounding leaves over falls on others each time.
static void take_from(tephra_world *world, rank lowest, uint64_t excess)
{
    tp_governor *self = &world->governor;
    bool newborn = lowest.newborn > 0;
    uint64_t available = newborn ? lowest.newborn : lowest.count;
    if (available == 0)
        return;
    uint64_t wanted = TP_MIN(excess, available);
    uint64_t owed = (uint64_t)((double)available * tp_random_unit(self->rounds++));
    cursor at = {0};
    for (tp_emitter *emitter; (emitter = next_emitter(world, &at));)
    {
        if (priority_of(emitter) != lowest.priority)
            continue;
        uint32_t fresh = newborn_in(emitter);
        owed += wanted * (newborn ? fresh : emitter->count);
        uint32_t taken = (uint32_t)(owed / available);
        owed %= available;
        if (taken == 0)
            continue;
        if (emitter->def->store->shed)
            emitter->def->store->shed(emitter, taken, newborn);
        else
            emitter->count -= taken;
        emitter->settled_id = emitter->next_id - (newborn ? fresh - taken : 0);
    }
    self->removed += wanted;
}

static void settle(tp_effect *effect, uint64_t *places)
{
    for (uint32_t i = 0; effect && i < effect->definition->info.emitter_count; i++)
    {
        *places += newborn_in(&effect->emitters[i]);
        effect->emitters[i].settled_id = effect->emitters[i].next_id;
    }
}

static void settle_all(tephra_world *world)
{
    uint64_t ignored = 0;
    for (uint32_t i = 0; i < world->effects.count; i++)
        settle(tp_world_effect_at(world, i), &ignored);
}

static bool fits(const tp_governor *self, const tp_effect *effect)
{
    uint64_t places = self->places;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
        places += newborn_in(&effect->emitters[i]);
    return (double)places <= self->budget;
}

void tp_world_keep_budget(tephra_world *world, tp_effect *effect)
{
    tp_governor *self = &world->governor;
    if (isinf(self->budget))
        return;
    if (effect && fits(self, effect))
    {
        settle(effect, &self->places);
        return;
    }
    for (rank lowest = survey(world); (double)self->places > self->budget; lowest = survey(world))
        take_from(world, lowest, self->places - (uint64_t)self->budget);
    settle_all(world);
}

tephra_result tephra_world_set_particle_budget(tephra_world *world, double particles)
{
    if (tp_world_check_idle(world, "set_particle_budget") != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (!(particles >= 0))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                       "a particle_budget must be 0 or more, not %g", particles);
    world->governor.budget = floor(particles);
    settle_all(world);
    tp_world_keep_budget(world, NULL);
    return TEPHRA_OK;
}
