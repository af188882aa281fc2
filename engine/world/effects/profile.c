// Starts the stopwatch, and reads the accounts that emitters and modules keep.
#include "world/world.h"

#include <tephra/profile.h>

static void clear_accounts(tp_definition *definition)
{
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
    {
        tp_emitter_def *emitter = &definition->emitters[i];
        emitter->account = (tp_time_account){0};
        for (uint32_t module = 0; module < emitter->info.module_count; module++)
            emitter->modules[module].account = (tp_time_account){0};
    }
}

tephra_result tephra_world_set_profiling(tephra_world *world, bool on)
{
    tephra_result result = tp_world_check_idle(world, "profiling");
    if (result != TEPHRA_OK)
        return result;
    world->jobs.held = on;
    world->context.stopwatch.running = false;
    if (!on)
        return TEPHRA_OK;
    for (tp_definition *each = world->registry.first; each; each = each->next)
        clear_accounts(each);
    tp_stopwatch_start(&world->context.stopwatch);
    return TEPHRA_OK;
}

static bool has_cost(const tp_definition *definition)
{
    bool any = false;
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
        any |= definition->emitters[i].account.step_seconds != 0 ||
               definition->emitters[i].account.draw_seconds != 0;
    return any;
}

static uint64_t count_particles(const tephra_world *world, const tp_definition *definition,
                                uint32_t emitter)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < world->effects.count; i++)
    {
        const tp_effect *effect = tp_world_effect_at(world, i);
        if (effect && effect->definition == definition)
            count += definition->emitters[emitter].store->live(&effect->emitters[emitter]);
    }
    return count;
}

// With the clock's own time taken off, an account that did next to nothing can be just under 0.
static void add_account(tephra_cost *cost, const tp_time_account *account)
{
    cost->step_seconds += fmax(account->step_seconds, 0);
    cost->draw_seconds += fmax(account->draw_seconds, 0);
}

// Row 0 is the emitter's.
static tephra_cost describe(const tephra_world *world, const tp_definition *definition,
                            uint32_t index, uint32_t row)
{
    const tp_emitter_def *emitter = &definition->emitters[index];
    tephra_cost cost = {definition->info.name, emitter->info.name,
                        .module = row > 0 ? emitter->modules[row - 1].info.label : NULL,
                        .particles = count_particles(world, definition, index)};
    add_account(&cost, row > 0 ? &emitter->modules[row - 1].account : &emitter->account);
    for (uint32_t module = 0; row == 0 && module < emitter->info.module_count; module++)
        add_account(&cost, &emitter->modules[module].account);
    return cost;
}

const tephra_cost *tephra_world_cost_at(tephra_world *world, uint32_t index)
{
    for (const tp_definition *each = world->registry.first; each; each = each->next)
        for (uint32_t i = 0, count = has_cost(each) ? each->info.emitter_count : 0; i < count; i++)
        {
            uint32_t rows = 1 + each->emitters[i].info.module_count;
            if (index < rows)
            {
                world->cost = describe(world, each, i, index);
                return &world->cost;
            }
            index -= rows;
        }
    return NULL;
}
