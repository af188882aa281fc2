// Blasts and rays, through the tree of packs.
#include "physics/state.h"

typedef struct blaster
{
    tp_physics *physics;
    const tp_blast *blast;
} blaster;

static void blast_pack(void *context, void *item)
{
    const blaster *self = context;
    const tp_blast *blast = self->blast;
    tp_pack *pack = item;
    TP_EACH_LANE (lane, pack->present)
    {
        tp_body *body = &pack->bodies[lane];
        tephra_position away = tp_position_minus(body->position, blast->origin);
        double distance = tp_position_length(away);
        if (!(distance <= blast->radius))
            continue;
        double share = blast->linear && distance > 0 ? 1 - distance / blast->radius : 1;
        // Within rounding of the origin no way is outwards.
        tephra_vec3 direction =
            distance > 1e-6 ? tp_narrow(tp_position_times(away, 1 / distance)) : TP_UP;
        tp_body_kick(self->physics, body, direction, blast->strength * share, blast->as_velocity);
    }
}

void tp_physics_blast(tp_physics *physics, tp_group *group, const tp_blast *blast)
{
    blaster self = {physics, blast};
    if (group)
    {
        for (uint32_t i = 0; i < group->pack_count; i++)
            blast_pack(&self, &group->packs[i]);
        return;
    }
    tephra_bounds bounds = tp_bounds_round(blast->origin, blast->radius);
    tp_tree_query(&physics->tree, &bounds, blast_pack, &self);
}

typedef struct caster
{
    tephra_position from, to;
    tp_body_hit best;
    bool found;
} caster;

static double cast_at_pack(void *context, void *item)
{
    caster *self = context;
    const tp_pack *pack = item;
    TP_EACH_LANE (lane, pack->present)
    {
        const tp_body *body = &pack->bodies[lane];
        tp_collider shape = {
            .shape = {.kind = TP_SHAPE_HULL, .hull = body->piece->form.hull},
            .pose = {body->position, body->rotation},
            .scale = body->scale,
            .bounds = tp_bounds_round(body->position, body->radius),
        };
        tp_contact contact;
        if (!tp_collider_cast(&shape, self->from, self->to, 0, &contact) ||
            (self->found && contact.distance >= self->best.fraction))
            continue;
        self->found = true;
        self->best = (tp_body_hit){pack->group->desc.owner, (uint32_t)(body - pack->group->bodies),
                                   contact.normal, contact.distance};
    }
    return self->best.fraction;
}

bool tp_physics_cast(tp_physics *physics, tephra_position from, tephra_position to,
                     tp_body_hit *hit)
{
    caster self = {from, to, .best.fraction = 1};
    tp_tree_cast(&physics->tree, from, to, 0, cast_at_pack, &self);
    *hit = self.best;
    return self.found;
}
