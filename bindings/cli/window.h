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

bool tp_window_has_display(tp_reason *reason);

/// Runs the player until the user closes its window.
tp_window_outcome tp_window_run(tp_player *player, tp_reason *reason);

#endif
