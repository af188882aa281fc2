#include "seek.h"

#include <string.h>

void tp_seek_aim(tp_seek *seek, double time, bool afresh)
{
    if (afresh)
        tp_stage_close(&seek->understudy);
    seek->active = true;
    seek->time = time;
    seek->afresh |= afresh;
}

void tp_seek_cancel(tp_seek *seek)
{
    tp_stage_close(&seek->understudy);
    seek->active = seek->afresh = false;
}

// In an earlier take its clock says nothing.
static bool is_past(const tp_stage *stage, const tp_tape *tape, double time)
{
    return stage->cues_done >= tape->take && stage->time > time + TP_INSTANT;
}

// Returns false once the next step would go past `time`.
static bool approach(tp_stage *stage, tp_tape *tape, double time)
{
    const tp_cue *next = tp_tape_next(tape, stage);
    tp_cue cue = next ? *next : (tp_cue){TP_CUE_STEP, .seconds = TP_STEP};
    if (cue.kind == TP_CUE_STEP && stage->cues_done >= tape->take &&
        stage->time + cue.seconds > time + TP_INSTANT)
        return false;
    if (next)
        tp_tape_advance(tape, stage);
    else
        tp_tape_record(tape, stage, cue, NULL);
    return true;
}

bool tp_seek_pursue(tp_seek *seek, tp_tape *tape, tp_stage *stage, tephra_logger logger,
                    double patience, tp_stage *arrived, tp_reason *reason)
{
    tp_stage *runner = seek->afresh || is_past(stage, tape, seek->time) ? &seek->understudy : stage;
    if (runner == stage || is_past(runner, tape, seek->time))
        tp_stage_close(&seek->understudy);
    tp_reason unloadable;
    if (!runner->world && !(tp_stage_open_live(runner, stage->options, stage->name, &tape->opening,
                                               logger, &unloadable) &&
                            strcmp(runner->name, stage->name) == 0))
    {
        tp_seek_cancel(seek);
        return tp_because(reason, "%s: cannot replay until the files load again", stage->path);
    }
    for (double end = tp_system_seconds() + patience; approach(runner, tape, seek->time);)
        if (tp_system_seconds() > end)
            return true;
    *arrived = seek->understudy;
    *seek = (tp_seek){0};
    return true;
}
