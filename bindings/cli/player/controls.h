// The player in a window: what its keys and its mouse do.
#ifndef TEPHRA_CLI_CONTROLS_H
#define TEPHRA_CLI_CONTROLS_H

#include "graphics/window.h"
#include "player.h"

/// Runs the player until the user quits.
bool tp_controls_run(tp_player *player, tp_window *window, tp_reason *reason);

#endif
