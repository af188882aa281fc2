#include "particles/compiler.h"

#include "particles/triggers.h"

#include <string.h>

void tephra_trigger_desc_init(tephra_trigger_desc *desc, size_t size)
{
    tephra_trigger_desc defaults = {.align = true, .generations = 3};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

const char *tp_compile_event_name(const tp_compiler *compiler, const char *name)
{
    if (!name || strcmp(name, "finished") != 0)
        return tp_compile_name(compiler, name, "event's name");
    tp_compile_error(compiler, "cannot call an event \"finished\", which is the engine's own");
    return NULL;
}

static bool compile_values(const tp_compiler *compiler, const tephra_trigger_desc *desc,
                           tp_trigger *trigger)
{
    if (desc->chance.kind == TEPHRA_VALUE_RANGE)
        return tp_compile_error(compiler, "cannot have a range for a trigger's \"chance\"");
    if (!(desc->min_speed >= 0))
        return tp_compile_error(compiler, "needs a \"min_speed\" of 0 or more, not %g",
                                desc->min_speed);
    if (desc->generations < 1 || desc->generations > TEPHRA_MAX_GENERATIONS)
        return tp_compile_error(compiler, "needs \"generations\" of 1 to %d, not %u",
                                TEPHRA_MAX_GENERATIONS, desc->generations);
    return tp_compile_value(compiler, &(tephra_param){"count", TEPHRA_TYPE_FLOAT, {1}},
                            &desc->count, true, &trigger->count) &&
           tp_compile_value(compiler, &(tephra_param){"chance", TEPHRA_TYPE_FLOAT, {1}},
                            &desc->chance, true, &trigger->chance) &&
           tp_compile_value(compiler, &(tephra_param){"inherit_velocity", TEPHRA_TYPE_FLOAT, {0}},
                            &desc->inherit_velocity, false, &trigger->inherit_velocity);
}

static bool check_source(const tp_compiler *compiler, const tephra_trigger_desc *desc,
                         const tp_emitter_def *emitter)
{
    if ((unsigned)desc->on > TEPHRA_ON_SIGNAL ||
        (unsigned)desc->inherit_color > TEPHRA_INHERIT_BASE)
        return tp_compile_error(compiler, "has a trigger with an unknown on or inherit_color");
    if (!desc->emit && !desc->event)
        return tp_compile_error(compiler, "has \"triggers\" of which one has no emit and no event");
    if (desc->on == TEPHRA_ON_COLLISION && emitter->collision < 0)
        return tp_compile_error(compiler, "has a trigger on \"collision\", but no collide module");
    if (desc->on != TEPHRA_ON_SIGNAL || emitter->storage == TP_STORE_ALL)
        return true;
    static const char *const kinds[] = {"birth", "death", "collision"};
    tp_suggestion suggestion = {.typed = desc->signal ? desc->signal : ""};
    tp_suggestion_find(&suggestion, kinds, TP_COUNT_OF(kinds));
    return tp_compile_error(compiler,
                            "has a trigger on \"%.80s\", but no module that could emit it%s",
                            suggestion.typed, tp_suggestion_text(&suggestion));
}

static bool compile_trigger(const tp_compiler *compiler, const tephra_trigger_desc *desc,
                            const tp_emitter_def *emitter, tp_trigger *trigger)
{
    *trigger = (tp_trigger){.on = desc->on,
                            .target = -1,
                            .generations = desc->generations,
                            .min_speed = desc->min_speed,
                            .inherit_color = desc->inherit_color,
                            .align = desc->align && desc->on == TEPHRA_ON_COLLISION};
    if (!check_source(compiler, desc, emitter) || !compile_values(compiler, desc, trigger))
        return false;
    if (desc->on == TEPHRA_ON_SIGNAL)
        trigger->signal = tp_compile_name(compiler, desc->signal, "signal");
    if (desc->event)
        trigger->event = tp_compile_event_name(compiler, desc->event);
    if ((desc->on == TEPHRA_ON_SIGNAL && !trigger->signal) || (desc->event && !trigger->event))
        return false;
    compiler->definition->audible |= desc->event != NULL;
    if (!desc->emit)
        return true;
    trigger->target = tp_compile_find_emitter(compiler, desc->emit, "emit into");
    if (trigger->target < 0)
        return false;
    if (desc->inherit_color && compiler->definition->emitters[trigger->target].info.ring)
        return tp_compile_error(compiler,
                                "cannot have \"inherit_color\" for the ring emitter \"%s\", whose "
                                "particles keep no colour of their own",
                                desc->emit);
    return true;
}

static uint32_t add_column(tp_emitter_def *emitter)
{
    uint32_t size = sizeof(float[TEPHRA_LANES]);
    emitter->block_size += size;
    emitter->memory += (size_t)tp_blocks_for(emitter->info.max) * size;
    return emitter->info.column_count++;
}

bool tp_compile_triggers(const tp_compiler *compiler, const tephra_emitter_desc *desc,
                         tp_emitter_def *emitter)
{
    uint32_t count = desc->trigger_count;
    if (count == 0)
        return true;
    if (emitter->info.ring)
        return tp_compile_error(compiler, "is a ring emitter, so it cannot have \"triggers\", "
                                          "though another's can emit into it");
    if (!tp_compile_check_count(compiler, desc->triggers, count, TEPHRA_MAX_TRIGGERS, "triggers"))
        return false;
    tp_triggers *triggers = tp_arena_array(compiler->arena, 1, sizeof *triggers);
    tp_trigger *items = triggers ? tp_arena_array(compiler->arena, count, sizeof *items) : NULL;
    if (!items)
        return false;
    for (uint32_t i = 0; i < count; i++)
    {
        tephra_trigger_desc given = tephra_trigger_desc_default();
        if (!tp_compile_read_desc(compiler, &given, sizeof given, desc->triggers, i,
                                  "tephra_trigger_desc") ||
            !compile_trigger(compiler, &given, emitter, &items[i]))
            return false;
        triggers->kinds |= 1U << given.on;
    }
    triggers->items = items;
    triggers->count = count;
    if (triggers->kinds & (1U << TEPHRA_ON_DEATH | 1U << TEPHRA_ON_COLLISION))
        triggers->overshoot = add_column(emitter);
    emitter->triggers = triggers;
    compiler->definition->raises = true;
    return true;
}

void tp_compile_cycles(tp_definition *definition)
{
    uint32_t count = definition->info.emitter_count;
    uint64_t reach[TEPHRA_MAX_EMITTERS] = {0}; // a bit for each emitter that one leads to
    for (uint32_t i = 0; i < count; i++)
    {
        const tp_triggers *triggers = definition->emitters[i].triggers;
        for (uint32_t t = 0; triggers && t < triggers->count; t++)
            reach[i] |=
                triggers->items[t].target < 0 ? 0 : (uint64_t)1 << triggers->items[t].target;
    }
    for (uint32_t through = 0; through < count; through++)
        for (uint32_t i = 0; i < count; i++)
            reach[i] |= reach[i] >> through & 1 ? reach[through] : 0;

    for (uint32_t i = 0; i < count; i++)
    {
        tp_triggers *triggers = definition->emitters[i].triggers;
        if (reach[i] >> i & 1)
            triggers->generation = add_column(&definition->emitters[i]);
        for (uint32_t t = 0; triggers && t < triggers->count; t++)
            if (triggers->items[t].target < 0 || !(reach[triggers->items[t].target] >> i & 1))
                triggers->items[t].generations = 0;
    }
}
