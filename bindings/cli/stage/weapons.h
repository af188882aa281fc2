// What the player does to the things under the cursor.
#ifndef TEPHRA_CLI_WEAPONS_H
#define TEPHRA_CLI_WEAPONS_H

#include "common/options.h"

#define TP_GRENADE "starter:grenade"

typedef enum tp_weapon
{
    TP_WEAPON_GUN,     ///< Damages the object that it meets.
    TP_WEAPON_BLAST,   ///< Damages and pushes all that is near the object or ground that it meets.
    TP_WEAPON_GRENADE, ///< Throws the starter pack's grenade there, if that pack is mounted.
} tp_weapon;

typedef struct tp_shot
{
    tp_weapon weapon;
    tephra_position from, to;
    double damage;
} tp_shot;

/// The damage of a click.
double tp_weapons_damage(const tp_options *options);

/// Returns whether it met anything, and then moves `to` to where it took effect.
bool tp_weapons_fire(tephra_world *world, tp_shot *shot);

/// Sets off the blast or the grenade of a shot that has been fired, perhaps on another machine.
void tp_weapons_land(tephra_world *world, const tp_shot *shot);

#endif
