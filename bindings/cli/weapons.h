// What the player does to the scene under the cursor. `right` and `up` are from the middle of the
// picture, in its heights.
#ifndef TEPHRA_CLI_WEAPONS_H
#define TEPHRA_CLI_WEAPONS_H

#include "player.h"

#define TP_GRENADE "starter:grenade"

/// Damages the object there, if there is one.
void tp_weapons_shoot(tp_player *player, double right, double up);

/// Damages and pushes all that is near the object or the ground there.
void tp_weapons_blast(tp_player *player, double right, double up);

/// Throws the starter pack's grenade there, if that pack is mounted.
void tp_weapons_throw(tp_player *player, double right, double up);

#endif
