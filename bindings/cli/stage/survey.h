// Finds where to look at a stage from, and when.
#ifndef TEPHRA_CLI_SURVEY_H
#define TEPHRA_CLI_SURVEY_H

#include "stage.h"

typedef struct tp_survey
{
    tephra_camera camera; ///< Shows every particle of the first seconds.
    double best_time;     ///< When to take a picture.
    double ground_height; ///< 0, or beneath an effect that a ground there would hide too much of.
    double length;        ///< Seconds worth filming: a one-shot's life, or else a couple.
    bool is_one_shot;     ///< And `length` is its life.
} tp_survey;

/// Watches the effect in a silent world of its own, so that the stage's is undisturbed.
tp_survey tp_stage_survey(const tp_stage *stage, double aspect);

#endif
