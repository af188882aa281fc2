// Sub-emitters. What happens to particles in a slice is noted on the stepping thread, in the order
// of their blocks, once the workers are done with them. The notes are acted on before the slice
// ends, so none outlasts it.
#ifndef TEPHRA_PARTICLES_TRIGGERS_H
#define TEPHRA_PARTICLES_TRIGGERS_H

#include "geometry/colliders.h"
#include "particles/collision.h"
#include "particles/kernels/kernels.h"

typedef struct tp_trigger
{
    tephra_trigger_kind on;
    const char *signal, *event; // either may be null
    int32_t target;             // an emitter, or -1
    uint32_t generations;       // 0 unless the target leads back to the trigger's own emitter
    tp_value count, chance, inherit_velocity;
    float min_speed;
    tephra_inheritance inherit_color;
    bool align;
} tp_trigger;

/// Those of one emitter.
typedef struct tp_triggers
{
    tp_trigger *items;
    uint32_t count;
    uint32_t kinds;      // a bit for each tephra_trigger_kind
    uint32_t overshoot;  // the column of seconds from each death to the slice's end, or 0
    uint32_t generation; // in a cycle: the column that counts each particle's forebears; else 0
} tp_triggers;

/// A trigger that has fired. It is in the world, or for a local emitter in the effect's frame.
typedef struct tp_cause
{
    const tp_trigger *trigger;
    tephra_position position;
    tephra_vec3 velocity, normal, tint;
    float age, share;
    uint32_t count, generation;
    bool local;
} tp_cause;

/// How one child starts, in the world or the effect's frame as its emitter is.
typedef struct tp_origin
{
    tephra_position position;
    tephra_vec3 velocity, tint;
    tephra_quat rotation;
    float age, generation;
} tp_origin;

/// The column of seconds from each death to the slice's end, or null if no trigger needs it.
static inline float *tp_overshoots(const tp_emitter *emitter, const tephra_block *lanes)
{
    const tp_triggers *triggers = emitter->def->triggers;
    return triggers && triggers->overshoot ? tp_column(lanes, triggers->overshoot) : NULL;
}

/// A particle keeps only the first impact of a move. Where it could have more and a trigger waits
/// for them, they are noted as they happen, and so the emitter moves on the stepping thread.
static inline bool tp_hears_later_impacts(const tp_emitter *emitter)
{
    const tp_triggers *triggers = emitter->def->triggers;
    if (!triggers || !(triggers->kinds & 1U << TEPHRA_ON_COLLISION) || !emitter->colliders)
        return false;
    const tp_colliders *colliders = emitter->colliders;
    return colliders->tree.root || (colliders->planes && colliders->planes->next_plane);
}

// These are for an emitter that has triggers.

/// After the spawn modules, and before the first move.
void tp_note_births(const tp_emitter *emitter, const tp_step *step, tephra_block *lanes,
                    const tp_birth *birth);
/// Before the particles age by `dt`.
void tp_foresee_deaths(const tp_emitter *emitter, float dt);
/// The impacts and deaths from particle `first` on, between a survey and the burial.
void tp_note_fates(const tp_emitter *emitter, const tp_step *step, uint32_t first, bool moved);
/// For the first of `lanes`, during the move. `number` counts its impacts in that from 0.
void tp_note_later_impact(const tp_emitter *emitter, const tephra_block *lanes,
                          const tp_impact *impact, uint32_t number);
/// A custom module has raised `name` at the first of `lanes`, `age` before the slice ends.
void tp_note_signal(const tp_emitter *emitter, const tp_step *step, const tephra_block *lanes,
                    const char *name, float age, bool at_birth);

/// Makes the children and events of all that has been noted, and of what that causes.
void tp_effect_fire_triggers(tp_effect *effect, const tp_slice *slice);

/// Moves births that have just been begun to their origins.
void tp_place_children(const tp_emitter *emitter, tephra_block *lanes, const tp_origin *origins,
                       tp_birth *birth);
/// After the spawn modules.
void tp_tint_children(tephra_block *lanes, const tp_origin *origins, uint32_t count);

/// Near where a run of births will be, for a world-space emitter's anchor.
static inline tephra_position tp_births_place(const tp_emitter *emitter, const tp_slice *slice,
                                              const tp_births *births, const tephra_emit_desc *emit)
{
    return births->origins ? births->origins->position
                           : tp_effect_birthplace(emitter->effect, slice->remaining, emit);
}

static inline tp_frame tp_births_frame(const tp_emitter *emitter, const tp_slice *slice,
                                       const tp_births *births, const tephra_emit_desc *emit)
{
    tp_frame frame = tp_emitter_frame(emitter, slice->remaining, emit);
    if (births->origins)
        frame.turn_rate = 1; // so that the kernels turn each birth by a rotation of its own
    return frame;
}

#endif
