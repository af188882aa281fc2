#include "physics/state.h"

// Past these a float cannot hold a body's inverse inertia.
static const double LEAST_MASS = 1e-12, MOST_MASS = 1e15;

// A slower piece would only sink through the wall, so it stays where it is held.
static const float LEAST_SLIP_SPEED = 0.5F; // m/s
enum
{
    SLIP_STEPS = 10,
};

static size_t packs_offset(void)
{
    return tp_round_up(sizeof(tp_group), TP_CACHE_LINE);
}

static size_t bodies_offset(uint32_t pieces)
{
    return packs_offset() + tp_round_up(pieces, TP_PACK_LANES) / TP_PACK_LANES * sizeof(tp_pack);
}

static size_t group_size(uint32_t pieces)
{
    return bodies_offset(pieces) + pieces * sizeof(tp_body);
}

tp_group *tp_group_create(tp_physics *physics, const tp_group_desc *desc)
{
    tp_context *context = physics->desc.context;
    uint32_t pieces = desc->kit->solids->count;
    uint32_t packs = (pieces + TP_PACK_LANES - 1) / TP_PACK_LANES;
    size_t all = (size_t)physics->pack_count + packs;
    if (!tp_reserve(context, &physics->active, &physics->active_capacity, all, sizeof(void *)) ||
        !tp_reserve(context, &physics->pending, &physics->pending_capacity, 2 * all,
                    sizeof(void *)))
        return NULL;
    char *memory = tp_pool_take(&physics->pool, group_size(pieces));
    if (!memory)
        return NULL;

    tp_group *group = (tp_group *)memory;
    *group = (tp_group){
        .desc = *desc,
        .next = physics->groups,
        .packs = (tp_pack *)(memory + packs_offset()),
        .bodies = (tp_body *)(memory + bodies_offset(pieces)),
        .pack_count = packs,
        .revision = ++physics->revision,
    };
    if (group->next)
        group->next->previous = group;
    physics->groups = group;
    physics->pack_count += packs;
    for (uint32_t i = 0; i < packs; i++)
        group->packs[i] = (tp_pack){.group = group,
                                    .bodies = group->bodies + (size_t)i * TP_PACK_LANES,
                                    .serial = ++physics->serials,
                                    .place = TP_NONE};
    return group;
}

static void remove_lanes(tp_physics *physics, tp_pack *pack, uint32_t lanes)
{
    lanes &= pack->present;
    TP_EACH_LANE (lane, lanes & ~pack->awake)
    {
        // All that it held up is in its ring, and has yet to show that it still stands.
        tp_body *body = &pack->bodies[lane];
        for (tp_body *other = body->next_sleeper; other && other != body;
             other = other->next_sleeper)
            other->calm = 0;
        tp_body_wake(physics, body, 0);
    }
    physics->bodies -= tp_count_bits(lanes);
    pack->present &= ~lanes;
    pack->stale &= ~lanes;
    tp_pack_set_awake(physics, pack, pack->awake & ~lanes);
    pack->early = pack->awake;
    if (!pack->present && pack->leaf)
    {
        tp_tree_remove(&physics->tree, pack->leaf);
        pack->leaf = 0;
    }
}

void tp_group_remove(tp_physics *physics, tp_group *group, uint32_t piece)
{
    remove_lanes(physics, &group->packs[piece / TP_PACK_LANES], 1U << piece % TP_PACK_LANES);
}

void tp_group_destroy(tp_physics *physics, tp_group *group)
{
    if (!group)
        return;
    for (uint32_t i = 0; i < group->pack_count; i++)
        remove_lanes(physics, &group->packs[i], UINT32_MAX);
    if (group->settled)
    {
        tp_group **link = &physics->settled;
        while (*link != group)
            link = &(*link)->next_settled;
        *link = group->next_settled;
    }
    *(group->previous ? &group->previous->next : &physics->groups) = group->next;
    if (group->next)
        group->next->previous = group->previous;
    physics->pack_count -= group->pack_count;
    tp_pool_give(&physics->pool, group, group_size(group->desc.kit->solids->count));
}

// `velocity` plus `gain` along `direction`, within the speed limit.
static tephra_vec3 hastened(tephra_vec3 velocity, tephra_vec3 direction, double gain)
{
    tephra_position sum = tp_position_plus(tp_widen(velocity), tp_widen(direction), gain);
    double speed = tp_position_length(sum);
    if (speed > TP_MOST_SPEED)
        sum = tp_position_times(sum, TP_MOST_SPEED / speed);
    return isfinite(speed) ? tp_narrow(sum) : velocity;
}

void tp_group_loosen(tp_physics *physics, tp_group *group, uint32_t piece, const tp_pose *object,
                     float mass_scale, tephra_vec3 velocity)
{
    tp_pack *pack = &group->packs[piece / TP_PACK_LANES];
    uint32_t lane = piece % TP_PACK_LANES;
    if (pack->present >> lane & 1)
        tp_group_remove(physics, group, piece);

    const tp_piece *shape = &group->desc.kit->pieces[piece];
    double scale = group->desc.scale;
    double mass = shape->solid->volume * scale * scale * scale * group->desc.density * mass_scale;
    mass = fmin(fmax(mass, LEAST_MASS), MOST_MASS);
    tephra_position centre = tp_position_plus(
        object->position, tp_widen(tp_rotate(object->rotation, shape->solid->centre)), scale);
    float radius = shape->solid->hull.radius * group->desc.scale;
    group->bodies[piece] = (tp_body){
        .position = centre,
        .rotation = object->rotation,
        .velocity = hastened((tephra_vec3){0}, velocity, 1),
        .scale = group->desc.scale,
        .radius = radius,
        .slop = tp_slop_for(radius),
        .inverse_mass = (float)(1 / mass),
        .piece = shape,
        .former_position = centre,
        .former_rotation = object->rotation,
        .pack = pack,
        .lane = lane,
        .mass = (float)mass,
        .bulk = (float)mass,
        .fresh = true,
    };

    if (!pack->present)
    {
        pack->anchor = centre;
        pack->bounds = TP_EMPTY_BOUNDS;
    }
    tephra_bounds bounds = tp_bounds_round(centre, radius);
    tp_bounds_merge(&pack->bounds, &bounds);
    if (tp_pack_is_outgrown(pack))
        tp_pack_file(physics, pack); // if there is no memory, the next step tries again

    pack->present |= 1U << lane;
    physics->bodies++;
    tp_pack_set_awake(physics, pack, pack->awake | 1U << lane);
    pack->early = pack->awake;
    tp_body_disturb(physics, &group->bodies[piece]);
}

void tp_body_kick(tp_physics *physics, tp_body *body, tephra_vec3 direction, double strength,
                  bool as_velocity)
{
    if (strength == 0 || tp_length(body->velocity) >= physics->desc.max_impulse_speed)
        return;
    body->velocity =
        hastened(body->velocity, direction, as_velocity ? strength : strength / body->mass);
    tp_body_disturb(physics, body);
}

void tp_group_impulse(tp_physics *physics, tp_group *group, uint32_t piece, tephra_vec3 impulse,
                      bool as_velocity)
{
    tp_body_wake(physics, &group->bodies[piece], 0);
    tp_body_kick(physics, &group->bodies[piece], impulse, 1, as_velocity);
}

void tp_group_spin(tp_physics *physics, tp_group *group, uint32_t piece, tephra_vec3 spin)
{
    tp_body *body = &group->bodies[piece];
    body->spin = tp_add(body->spin, spin);
    tp_body_disturb(physics, body);
}

void tp_group_slip_out(tp_group *group, uint32_t piece)
{
    if (tp_length(group->bodies[piece].velocity) >= LEAST_SLIP_SPEED)
        group->bodies[piece].slipping = SLIP_STEPS;
}

tp_body_state tp_group_body(const tp_physics *physics, const tp_group *group, uint32_t piece)
{
    (void)physics;
    const tp_body *body = &group->bodies[piece];
    return (tp_body_state){body->position, body->rotation, body->velocity,
                           body->spin,     body->mass,     body->next_sleeper != NULL};
}

tp_pose tp_group_seen(const tp_physics *physics, const tp_group *group, uint32_t piece)
{
    const tp_body *body = &group->bodies[piece];
    if (body->next_sleeper)
        return (tp_pose){body->position, body->rotation};
    // A step never changes a quaternion's sign, and turns it too little to need a slerp.
    float t = (float)physics->owed;
    tephra_quat a = body->former_rotation, b = body->rotation;
    tephra_quat rotation = {a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t,
                            a.w + (b.w - a.w) * t};
    tp_quat_normalize(&rotation);
    tephra_position way = tp_position_minus(body->position, body->former_position);
    return (tp_pose){tp_position_plus(body->former_position, way, physics->owed), rotation};
}

tephra_bounds tp_group_bounds(const tp_physics *physics, const tp_group *group)
{
    (void)physics;
    tephra_bounds bounds = TP_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < group->pack_count; i++)
        if (group->packs[i].present)
            tp_bounds_merge(&bounds, &group->packs[i].bounds);
    return bounds;
}

uint32_t tp_group_awake(const tp_group *group)
{
    return group->awake;
}

uint64_t tp_group_revision(const tp_physics *physics, const tp_group *group)
{
    return group->awake ? physics->revision : group->revision;
}
