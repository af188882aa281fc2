// The player's window, keys and mouse, through GLFW.
#ifndef TEPHRA_CLI_WINDOW_H
#define TEPHRA_CLI_WINDOW_H

#include "player.h"

typedef enum tp_window_outcome
{
    TP_WINDOW_CLOSED,
    TP_WINDOW_UNAVAILABLE, ///< The player is untouched.
    TP_WINDOW_FAILED,
} tp_window_outcome;

/// Runs the player until the user closes its window, and then closes the player.
tp_window_outcome tp_window_run(tp_player *player, tp_reason *reason);

#endif
