// The text over the player's scene.
#ifndef TEPHRA_CLI_OVERLAY_H
#define TEPHRA_CLI_OVERLAY_H

#include "player.h"

/// Ends the frame that tp_player_draw() began. Errors show even when the rest is hidden.
void tp_overlay_draw(tp_player *player);

#endif
