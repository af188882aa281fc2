#include "weapons.h"

#include "camera.h"

#include <math.h>

static const float usual_damage = 100; // the default health
static const float blast_radius = 4;
static const float blast_damage = 4; // at its centre, in clicks
static const float blast_speed = 9;

static const tephra_ray_hit *aim(const tp_player *player, double right, double up, uint32_t targets)
{
    return tephra_world_raycast(player->stage.world, player->camera.position,
                                tp_camera_far_point(&player->camera, right, up), targets);
}

static float damage_of(const tp_player *player)
{
    const tp_options *options = player->stage.options;
    return options->given & TP_FLAG_DAMAGE ? (float)options->damage : usual_damage;
}

void tp_weapons_shoot(tp_player *player, double right, double up)
{
    const tephra_ray_hit *found = aim(player, right, up, TEPHRA_RAY_OBJECTS);
    if (!found)
        return;
    tephra_ray_hit hit = *found;
    tephra_destructible_damage(player->stage.world, hit.object, damage_of(player), &hit.point,
                               &hit.normal);
}

void tp_weapons_blast(tp_player *player, double right, double up)
{
    const tephra_ray_hit *hit = aim(player, right, up, TEPHRA_RAY_OBJECTS | TEPHRA_RAY_COLLIDERS);
    if (!hit)
        return;
    tephra_blast_desc blast = tephra_blast_desc_default();
    blast.origin = hit->point;
    blast.radius = blast_radius;
    blast.strength = blast_damage * damage_of(player);
    tephra_world_radial_damage(player->stage.world, &blast);
    blast.strength = blast_speed;
    blast.as_velocity = true;
    tephra_world_radial_impulse(player->stage.world, &blast);
}

// It lands on the ground below the point, from halfway to the camera and a little to the right.
void tp_weapons_throw(tp_player *player, double right, double up)
{
    const tephra_ray_hit *hit = aim(player, right, up, TEPHRA_RAY_OBJECTS | TEPHRA_RAY_COLLIDERS);
    if (!hit)
        return;
    tephra_play_desc desc = tephra_play_desc_default();
    desc.position = (tephra_position){hit->point.x + 0.15 * hit->normal.x, 0,
                                      hit->point.z + 0.15 * hit->normal.z};
    tephra_position eye = player->camera.position;
    double x = (eye.x - desc.position.x) / 2, z = (eye.z - desc.position.z) / 2;
    desc.params = &(tephra_argument){"from", 3, {x + z / 3, fmax(eye.y / 2, 1), z - x / 3}};
    desc.param_count = 1;
    tephra_world_play(player->stage.world, TP_GRENADE, &desc);
}
