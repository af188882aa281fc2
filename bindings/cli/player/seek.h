// Goes to another time on the tape, a little in each frame. The way back is to open a second stage
// and give it the tape from the start, while the first stays in view.
#ifndef TEPHRA_CLI_SEEK_H
#define TEPHRA_CLI_SEEK_H

#include "stage/tape.h"

/// Times that differ by less are the same, whatever the rounding of their sums.
#define TP_INSTANT 1e-7

/// Starts zeroed.
typedef struct tp_seek
{
    bool active;
    double time;
    bool afresh;         ///< The stage in view will not do, even if it is not past `time`.
    tp_stage understudy; ///< Has no world unless it is on its way.
} tp_seek;

void tp_seek_aim(tp_seek *seek, double time, bool afresh);
void tp_seek_cancel(tp_seek *seek);

/// Works for about `patience` seconds. Past the end of the tape it records new steps. If the
/// understudy gets there, it is moved into `arrived`, to replace `stage`. Returns false, and gives
/// up, if the files no longer load.
bool tp_seek_pursue(tp_seek *seek, tp_tape *tape, tp_stage *stage, tephra_logger logger,
                    double patience, tp_stage *arrived, tp_reason *reason);

#endif
