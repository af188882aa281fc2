#include "tape.h"

#include <stdlib.h>
#include <string.h>

void tp_tape_begin(tp_tape *tape, const tp_stage *stage)
{
    *tape = (tp_tape){stage->params, tape->cues, .capacity = tape->capacity};
}

void tp_tape_destroy(tp_tape *tape)
{
    free(tape->cues);
    *tape = (tp_tape){0};
}

static tp_param param_of(const tp_tape *tape, const tp_cue *cue)
{
    tp_param param = tape->opening.list[cue->index];
    param.count = cue->param.count;
    memcpy(param.value, cue->param.value, sizeof param.value);
    return param;
}

static bool perform(const tp_tape *tape, tp_stage *stage, tp_cue cue, tp_reason *reason)
{
    bool done = true;
    switch (cue.kind)
    {
    case TP_CUE_STEP:
        tp_stage_step(stage, cue.seconds);
        break;
    case TP_CUE_CAMERA:
        tp_stage_set_camera(stage, &cue.camera);
        break;
    case TP_CUE_PLAY:
        done = tp_stage_play(stage, reason);
        break;
    case TP_CUE_MOVEMENT:
        stage->movement = cue.movement.kind;
        stage->radius = cue.movement.radius;
        break;
    case TP_CUE_SHOT:
        tp_weapons_fire(stage->world, &cue.shot);
        break;
    case TP_CUE_LAYER:
        tp_tour_toggle_layer(stage->world, cue.index);
        break;
    case TP_CUE_PARAM:
        tp_stage_set_param(stage, param_of(tape, &cue));
        break;
    }
    // Or what happens next would depend on how quick the loader's thread was.
    if (tephra_world_stats(stage->world)->meshes_loading > 0)
        tephra_world_wait_for_assets(stage->world);
    stage->cues_done++;
    return done;
}

static bool make_room(tp_tape *tape)
{
    if (tape->count < tape->capacity)
        return true;
    size_t capacity = tape->capacity ? 2 * tape->capacity : 1024;
    tp_cue *grown = capacity <= TP_MAX_CUES ? realloc(tape->cues, capacity * sizeof *grown) : NULL;
    if (!grown)
        return false;
    tape->cues = grown;
    tape->capacity = capacity;
    return true;
}

bool tp_tape_record(tp_tape *tape, tp_stage *stage, tp_cue cue, tp_reason *reason)
{
    if (stage->cues_done < tape->count)
        tape->count = stage->cues_done;
    bool records = stage->cues_done == tape->count && make_room(tape);
    bool done = perform(tape, stage, cue, reason);
    if (!records)
        return done;
    tape->cues[tape->count++] = cue;
    tape->length = stage->time;
    if (cue.kind == TP_CUE_PLAY)
        tape->take = tape->count;
    return done;
}

const tp_cue *tp_tape_next(const tp_tape *tape, const tp_stage *stage)
{
    return stage->cues_done < tape->count ? &tape->cues[stage->cues_done] : NULL;
}

void tp_tape_advance(const tp_tape *tape, tp_stage *stage)
{
    tp_reason told_before;
    perform(tape, stage, tape->cues[stage->cues_done], &told_before);
}

bool tp_tape_has_deeds_ahead(const tp_tape *tape, const tp_stage *stage)
{
    for (size_t i = stage->cues_done; i < tape->count; i++)
        if (tape->cues[i].kind > TP_CUE_PLAY)
            return true;
    return false;
}

void tp_tape_backdate(tp_tape *tape, tp_cue cue)
{
    tape->opening.list[cue.index] = param_of(tape, &cue);
    for (tp_cue *each = tape->cues; each < tape->cues + tape->count; each++)
        if (each->kind == TP_CUE_PARAM && each->index == cue.index)
            *each = cue;
}
