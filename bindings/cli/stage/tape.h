// All that has been done to a stage since its world was made. A new stage that is given the same
// cues comes to the same state, which is how the player goes back in time.
#ifndef TEPHRA_CLI_TAPE_H
#define TEPHRA_CLI_TAPE_H

#include "stage.h"

enum
{
    TP_MAX_CUES = 1 << 20,
};

typedef enum tp_cue_kind
{
    TP_CUE_STEP,
    TP_CUE_CAMERA,
    TP_CUE_PLAY, ///< Starts another take: the stage's clock goes back to 0.
    // The rest are the user's own doing.
    TP_CUE_MOVEMENT,
    TP_CUE_SHOT,
    TP_CUE_LAYER,
    TP_CUE_PARAM,
} tp_cue_kind;

typedef struct tp_cue
{
    tp_cue_kind kind;
    uint32_t index; ///< Of a layer to toggle, or of a parameter among the tape's `opening`.
    union
    {
        double seconds;
        tephra_camera camera;
        tp_shot shot;
        struct
        {
            tp_movement kind;
            double radius;
        } movement;
        struct
        {
            uint32_t count; ///< As in a tp_param.
            double value[4];
        } param;
    };
} tp_cue;

/// Starts zeroed.
typedef struct tp_tape
{
    tp_params opening; ///< What the effect was first played with.
    tp_cue *cues;
    size_t count, capacity;
    size_t take;   ///< The first cue of the latest.
    double length; ///< Of that take, in seconds.
} tp_tape;

/// Empties it, for a stage that has just been opened.
void tp_tape_begin(tp_tape *tape, const tp_stage *stage);
void tp_tape_destroy(tp_tape *tape);

/// Performs the cue, and records it in place of all that lay ahead of the stage. A tape that is
/// full, or out of memory, records no more. Returns false if an effect could not be played.
bool tp_tape_record(tp_tape *tape, tp_stage *stage, tp_cue cue, tp_reason *reason);

/// The next that is on the tape, or null.
const tp_cue *tp_tape_next(const tp_tape *tape, const tp_stage *stage);

/// Performs that one.
void tp_tape_advance(const tp_tape *tape, tp_stage *stage);

/// Whether the user did anything that the stage has yet to come to.
bool tp_tape_has_deeds_ahead(const tp_tape *tape, const tp_stage *stage);

/// Rewrites the past, as if the parameter of this cue had always had its value.
void tp_tape_backdate(tp_tape *tape, tp_cue cue);

#endif
