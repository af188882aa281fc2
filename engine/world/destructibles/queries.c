// Blasts, rays and overlaps.
#include "world/destructibles/destructibles.h"

#include "world/colliders.h"

#include <float.h>

void tephra_blast_desc_init(tephra_blast_desc *desc, size_t size)
{
    tephra_blast_desc defaults = {.radius = 1};
    tp_write_desc(desc, size, &defaults, sizeof defaults);
}

static tephra_result check_sphere(tp_context *context, const char *call, tephra_position origin,
                                  double radius)
{
    if (!tp_position_is_usable(origin))
        return tp_fail(context, TEPHRA_ERROR_INVALID, "%s needs a finite origin", call);
    if (!(radius >= 0))
        return tp_fail(context, TEPHRA_ERROR_INVALID, "%s needs a radius of 0 or more, not %g",
                       call, radius);
    return TEPHRA_OK;
}

// An infinite radius becomes one whose square is still a float.
static const float LARGEST_RADIUS = 1e18F;

static tephra_result read_blast(tephra_world *world, const char *call,
                                const tephra_blast_desc *given, tephra_blast_desc *desc)
{
    tp_context *context = &world->context;
    *desc = tephra_blast_desc_default();
    if (!tp_world_enter(world, call) ||
        tp_read_desc(context, desc, sizeof *desc, given, "tephra_blast_desc") != TEPHRA_OK ||
        check_sphere(context, call, desc->origin, desc->radius) != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if ((unsigned)desc->falloff > TEPHRA_FALLOFF_CONSTANT)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "a falloff must be linear or constant");
    desc->radius = fminf(desc->radius, LARGEST_RADIUS);
    return TEPHRA_OK;
}

tephra_result tephra_world_radial_damage(tephra_world *world, const tephra_blast_desc *given)
{
    tephra_blast_desc desc;
    if (read_blast(world, "radial_damage", given, &desc) != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (!(desc.strength >= 0))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID, "damage must be 0 or more, not %g",
                       desc.strength);
    desc.strength = fminf(desc.strength, FLT_MAX);
    if (!tp_destruction_may_damage(world->destruction))
        return TEPHRA_OK;
    return tp_world_leave(world, tp_destruction_radial_damage(world->destruction, &desc));
}

tephra_result tephra_world_radial_impulse(tephra_world *world, const tephra_blast_desc *given)
{
    tephra_blast_desc desc;
    if (read_blast(world, "radial_impulse", given, &desc) != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    if (!tp_is_usable(desc.strength))
        return tp_fail(&world->context, TEPHRA_ERROR_INVALID, "an impulse must be finite");
    tp_physics_blast(world->destruction->physics, NULL,
                     &(tp_blast){desc.origin, desc.radius, desc.strength,
                                 desc.falloff == TEPHRA_FALLOFF_LINEAR, desc.as_velocity});
    return TEPHRA_OK;
}

const tephra_ray_hit *tephra_world_raycast(tephra_world *world, tephra_position from,
                                           tephra_position to, uint32_t targets)
{
    tp_destruction *self = tp_world_peek(world);
    if (!tp_position_is_usable(from) || !tp_position_is_usable(to))
    {
        tp_fail(&world->context, TEPHRA_ERROR_INVALID, "a ray needs finite ends");
        return NULL;
    }
    const tp_collider *collider;
    const tephra_ray_hit *hit = tp_destruction_raycast(self, from, to, targets, &collider);
    if (collider)
    {
        const tp_scenery *scenery = collider->owner;
        self->ray_hit.collider = scenery->handle;
        self->ray_hit.user = scenery->user;
    }
    return hit;
}

const tephra_destructible *tephra_world_overlap(tephra_world *world, tephra_position origin,
                                                double radius, uint32_t *count)
{
    uint32_t unwanted;
    count = count ? count : &unwanted;
    *count = 0;
    tp_destruction *self = tp_world_enter(world, "overlap");
    if (!self || check_sphere(&world->context, "overlap", origin, radius) != TEPHRA_OK)
        return NULL;
    return tp_destruction_overlap(self, origin, fmin(radius, LARGEST_RADIUS), count);
}
