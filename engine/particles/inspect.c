// What can be read of a whole effect, whatever its emitters' stores.
#include "particles/effect.h"
#include "particles/figure.h"

uint32_t tp_effect_live(const tp_effect *effect)
{
    uint32_t live = 0;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
        live += effect->emitters[i].def->store->live(&effect->emitters[i]);
    return live;
}

void tp_effect_add_tally(const tp_effect *effect, tp_tally *sum)
{
    sum->spawned += effect->tally.spawned;
    sum->dropped += effect->tally.dropped;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        sum->spawned += effect->emitters[i].tally.spawned;
        sum->dropped += effect->emitters[i].tally.dropped;
    }
}

bool tp_effect_widen_bounds(const tp_effect *effect, tephra_bounds *bounds)
{
    bool any = false;
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        const tp_emitter *emitter = &effect->emitters[i];
        if (emitter->count == 0)
            continue;
        tp_transform transform = tp_emitter_transform(emitter);
        tp_box box = emitter->extent;
        float margin = emitter->def->store->margin(emitter);
        if (emitter->figure)
            tp_figure_widen(emitter, &tp_kernels_portable, &box, &margin);
        box = tp_box_transform(&box, &transform.basis, (tephra_vec3){0});
        double m = margin;
        tephra_position low = {box.min[0] - m, box.min[1] - m, box.min[2] - m};
        tephra_position high = {box.max[0] + m, box.max[1] + m, box.max[2] + m};
        tp_bounds_merge(bounds, &(tephra_bounds){tp_position_plus(transform.origin, low, 1),
                                                 tp_position_plus(transform.origin, high, 1)});
        any = true;
    }
    return any;
}

uint64_t tp_effect_hash(const tp_effect *effect, const struct tp_kernels *kernels, uint64_t hash)
{
    for (uint32_t i = 0; i < effect->definition->info.emitter_count; i++)
    {
        const tp_emitter *emitter = &effect->emitters[i];
        if (emitter->count == 0)
            continue;
        tp_transform transform = tp_emitter_transform(emitter);
        hash = tp_hash_words(hash, &transform.basis, sizeof transform.basis / sizeof(uint32_t));
        hash = tp_hash_words(hash, &transform.origin, sizeof transform.origin / sizeof(uint32_t));
        hash = tp_hash_words(hash, &effect->scale, 1);
        hash = tp_mix64(emitter->def->store->hash(emitter, kernels, hash) + emitter->count);
    }
    return hash;
}
