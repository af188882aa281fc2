// Carries a playing effect over to a new definition. Emitters and parameters match by name.
#include "particles/blocks.h"
#include "particles/figure.h"
#include "particles/sequence.h"

#include <string.h>

// A parameter that the game never set follows its default, which the edit may have changed.
static void carry_params(tp_effect *effect, const tp_effect *old)
{
    const tephra_effect_info *from = &old->definition->info, *to = &effect->definition->info;
    for (uint32_t i = 0; i < to->param_count; i++)
        for (uint32_t j = 0; j < from->param_count; j++)
            if (old->given >> j & 1 && from->params[j].type == to->params[i].type &&
                strcmp(from->params[j].name, to->params[i].name) == 0)
            {
                memcpy(effect->params + 4 * (size_t)i, old->params + 4 * (size_t)j,
                       sizeof(double[4]));
                effect->given |= 1U << i;
            }
}

static const tp_emitter *namesake(const tp_effect *old, const tp_emitter *emitter)
{
    for (uint32_t i = 0; i < old->definition->info.emitter_count; i++)
        if (strcmp(old->emitters[i].def->info.name, emitter->def->info.name) == 0)
            return &old->emitters[i];
    return NULL;
}

static void carry_clock(tp_emitter *emitter, const tp_emitter *old)
{
    emitter->timeline = tp_timeline_carry_over(&old->timeline, old->def, emitter->def);
    emitter->slices = old->slices;
    if (emitter->figure && old->figure)
        tp_figure_carry_over(emitter, old);
    emitter->home = old->home;
    emitter->next_id = emitter->settled_id = old->next_id;
    emitter->first_id = old->first_id;
    emitter->longest_life = old->longest_life;
    emitter->since_emit = old->since_emit;
    // A failure under a definition on trial is that definition's own doing, and excuses nothing.
    emitter->excused =
        old->effect->definition->standing == TP_ON_TRIAL ? old->excused : old->failed != 0;
}

static size_t scratch_size(const tp_emitter_def *def)
{
    return def->block_size + TP_CACHE_LINE;
}

static bool carry_emitter(tp_emitter *emitter, const tp_emitter *old, tp_pool *pool,
                          const tp_step *step)
{
    const tp_emitter_def *def = emitter->def;
    if (old)
        carry_clock(emitter, old);
    emitter->timeline.over |= emitter->effect->stopped || emitter->effect->finished;
    tp_emitter_prepare(emitter, step, true);
    if (!old && !emitter->effect->definition->sequence)
        tp_emitter_prewarm(emitter, step);
    if (!old || old->count == 0 || old->def->store != def->store)
        return true;

    tephra_block *scratch = tp_pool_take(pool, scratch_size(def));
    if (!scratch)
        return false;
    emitter->anchor = old->anchor;
    def->store->adopt(emitter, old, step, scratch);
    tp_pool_give(pool, scratch, scratch_size(def));
    return true;
}

// Whether it has finished only for want of a definition.
static bool was_cut_off(const tp_effect *effect)
{
    return effect->held && !effect->stopped && !tp_effect_would_be_done(effect, false);
}

tp_effect *tp_effect_migrate(const tp_effect *old, tp_definition *definition, tp_pool *pool,
                             const tp_step *step)
{
    tephra_play_desc desc = {.scale = old->scale,
                             .position = old->pose.position,
                             .rotation = old->pose.rotation,
                             .seed = old->seed,
                             .user = old->user};
    tp_effect *effect = tp_effect_create(pool, definition, &desc);
    if (!effect)
        return NULL;
    tp_effect_shift_origin(effect, old->shift);
    tp_effect_move(effect, old->pose, true);
    effect->handle = old->handle;
    effect->stepped = old->stepped;
    effect->stopped = old->stopped || (old->finished && !was_cut_off(old) && definition->sequence);
    effect->asleep = old->asleep;
    effect->sleep.owed = old->sleep.owed; // with no nap, so that the next step wakes it
    effect->mount = old->mount;
    effect->breaks = old->breaks;
    effect->recoloring = old->recoloring;
    effect->barren = old->barren;
    effect->finished = old->finished && !was_cut_off(old);
    effect->held = old->held && effect->finished;
    effect->host_keeps = old->host_keeps;
    effect->keep = old->held && !effect->held ? old->host_keeps : old->keep;
    tp_effect_add_tally(old, &effect->tally);
    carry_params(effect, old);

    tp_step quiet = *step;
    quiet.events = NULL;
    quiet.causes = NULL;
    for (uint32_t i = 0; i < definition->info.emitter_count; i++)
        if (!carry_emitter(&effect->emitters[i], namesake(old, &effect->emitters[i]), pool, &quiet))
        {
            tp_effect_destroy(effect, pool);
            return NULL;
        }
    if (definition->sequence)
        tp_sequence_resume(effect, old);
    // Last, so that a new emitter's prewarm happens where the effect stands.
    effect->previous = old->previous;
    effect->motion = old->motion;
    effect->moved = old->moved;
    return effect;
}

static void rehearse(tp_emitter *emitter, tp_pool *pool, const tp_step *step)
{
    tp_emitter stand_in = *emitter;
    stand_in.count = 0;
    stand_in.memory = tp_pool_take(pool, scratch_size(emitter->def));
    if (!stand_in.memory)
        return;
    emitter->def->rehearsed = true;
    tp_step quiet = *step;
    quiet.events = NULL;
    quiet.causes = NULL;
    tp_emitter_prepare(&stand_in, &quiet, true);
    tp_blocks_give_birth(&stand_in, &(tp_slice){.step = &quiet}, &(tp_births){.count = 1}, NULL);
    emitter->failed = stand_in.failed;
    tp_pool_give(pool, stand_in.memory, scratch_size(emitter->def));
}

bool tp_effect_rehearse(tp_effect *effect, tp_pool *pool, const tp_step *step)
{
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        tp_emitter *emitter = &effect->emitters[i];
        if (emitter->def->storage != TP_STORE_ALL || emitter->excused)
            continue;
        if (!emitter->failed && !emitter->def->rehearsed && emitter->tally.spawned == 0)
            rehearse(emitter, pool, step);
        if (emitter->failed)
            return false;
    }
    return true;
}
