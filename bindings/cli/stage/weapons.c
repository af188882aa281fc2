#include "weapons.h"

#include <math.h>

static const double usual_damage = 100; // the default health
static const float blast_radius = 4;
static const float blast_damage = 4; // at its centre, in clicks
static const float blast_speed = 9;

double tp_weapons_damage(const tp_options *options)
{
    return options->given & TP_FLAG_DAMAGE ? options->damage : usual_damage;
}

static void blast(tephra_world *world, const tp_shot *shot)
{
    tephra_blast_desc desc = tephra_blast_desc_default();
    desc.origin = shot->to;
    desc.radius = blast_radius;
    desc.strength = blast_damage * (float)shot->damage;
    tephra_world_radial_damage(world, &desc);
    desc.strength = blast_speed;
    desc.as_velocity = true;
    tephra_world_radial_impulse(world, &desc);
}

// It comes from halfway to the thrower, and a little to the right.
static void throw_grenade(tephra_world *world, const tp_shot *shot)
{
    tephra_play_desc desc = tephra_play_desc_default();
    desc.position = shot->to;
    double x = (shot->from.x - shot->to.x) / 2, z = (shot->from.z - shot->to.z) / 2;
    desc.params = &(tephra_argument){"from", 3, {x + z / 3, fmax(shot->from.y / 2, 1), z - x / 3}};
    desc.param_count = 1;
    tephra_world_play(world, TP_GRENADE, &desc);
}

void tp_weapons_land(tephra_world *world, const tp_shot *shot)
{
    if (shot->weapon == TP_WEAPON_BLAST)
        blast(world, shot);
    else if (shot->weapon == TP_WEAPON_GRENADE)
        throw_grenade(world, shot);
}

bool tp_weapons_fire(tephra_world *world, tp_shot *shot)
{
    bool is_gun = shot->weapon == TP_WEAPON_GUN;
    const tephra_ray_hit *found = tephra_world_raycast(
        world, shot->from, shot->to, TEPHRA_RAY_OBJECTS | (is_gun ? 0 : TEPHRA_RAY_COLLIDERS));
    if (!found)
        return false;
    tephra_ray_hit hit = *found;
    shot->to = hit.point;
    if (is_gun)
        tephra_destructible_damage(world, hit.object, (float)shot->damage, &hit.point, &hit.normal);
    else if (shot->weapon == TP_WEAPON_GRENADE) // on the ground, clear of what was hit
        shot->to = (tephra_position){hit.point.x + 0.15 * hit.normal.x, 0,
                                     hit.point.z + 0.15 * hit.normal.z};
    tp_weapons_land(world, shot);
    return true;
}
