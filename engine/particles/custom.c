#include "particles/custom.h"

#include "particles/figure.h"
#include "particles/triggers.h"

#include <string.h>

static void raise_event(const tephra_batch *batch, uint32_t index, const char *name)
{
    const tp_caller *caller = batch->internal;
    if (index >= batch->count || !name)
        return;
    const tp_effect *effect = caller->emitter->effect;
    const tephra_block *lanes =
        (const tephra_block *)((char *)batch->blocks +
                               (size_t)(index / TEPHRA_LANES) * batch->block_size +
                               index % TEPHRA_LANES * sizeof(float));
    // It has yet to move, so it is where it was when the slice began or it was born.
    float age = batch->ages ? batch->ages[index] : (float)batch->dt;
    if (caller->emitter->def->triggers)
        tp_note_signal(caller->emitter, caller->step, lanes, name, age, batch->poses != NULL);
    if (!caller->step->events)
        return;

    tp_transform transform = tp_emitter_transform(caller->emitter);
    tephra_vec3 velocity = tp_vector_in(batch->poses ? lanes->base_velocity : lanes->velocity);
    tephra_event event = {.type = TEPHRA_EVENT_MODULE,
                          .effect = effect->handle,
                          .position = tp_transform_apply(&transform, tp_vector_in(lanes->position)),
                          .user = effect->user,
                          .velocity = tp_basis_apply(&transform.basis, velocity),
                          .age = age + (float)caller->remaining};
    if (!tp_position_is_usable(tp_widen(event.velocity)))
        event.velocity = (tephra_vec3){0};
    if (!tp_position_is_usable(event.position))
        event.position = effect->pose.position;
    strncpy(event.name, name, TEPHRA_MAX_NAME);
    tp_events_push(caller->step->events, &event);
}

void tp_caller_init(tp_caller *caller, tp_emitter *emitter, const tp_slice *slice,
                    const tp_frame *frame)
{
    tephra_position origin = tp_is_local(emitter) ? (tephra_position){0} : emitter->anchor;
    caller->emitter = emitter;
    caller->step = slice->step;
    caller->remaining = slice->remaining;
    caller->batch = (tephra_batch){
        .block_size = emitter->def->block_size,
        .dt = slice->dt,
        .time = emitter->timeline.time,
        .origin = origin,
        .emitter_position = tp_position_plus(origin, tp_widen(frame->position), 1),
        .emitter_rotation = frame->rotation,
        .emitter_velocity = frame->velocity,
        .emitter_scale = frame->scale,
        .emit = raise_event,
        .internal = caller,
    };
}

void tp_caller_run(tp_caller *caller, uint32_t index)
{
    tp_emitter *emitter = caller->emitter;
    tp_module *module = &emitter->def->modules[index];
    tephra_batch *batch = &caller->batch;
    uint64_t bit = (uint64_t)1 << index;
    if (!(emitter->enabled & bit))
        return;

    batch->payload_column = module->info.column;
    batch->params = emitter->custom_params + 4 * (size_t)module->first_param;
    batch->random_key = tp_random_key(tp_module_key(emitter, module), batch->poses != NULL);
    if (!batch->poses)
        batch->random_key = tp_random_key(batch->random_key, emitter->slices);
    tp_charge_module(emitter->def, index);
    const char *failure = (batch->poses ? module->spawn : module->update)(module->user, batch);
    tp_charge_rest(emitter->def);
    if (!failure)
        return;

    emitter->failed |= bit;
    emitter->enabled &= ~bit;
    if (module->reported)
        return;
    module->reported = true;
    const tp_definition *definition = emitter->effect->definition;
    bool undoes = definition->standing == TP_ON_TRIAL && !emitter->excused;
    tp_report(definition->arena.context, TEPHRA_LOG_ERROR,
              "%s (in module \"%s\"; emitter \"%s\" of %s %s)", failure, module->info.label,
              emitter->def->info.name, definition->info.name,
              undoes ? "goes back to its last good version" : "stops spawning");
}
