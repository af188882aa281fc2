// No few passes of a solver can hand a tonne's weight through a shard of a gram: the shard would be
// crushed into the ground, and never rest. So while it is pinched, and only then, the solver takes
// it to be heavier. It has nowhere to go, so that changes little else.
#include "physics/kernels/kernels.h"

static const float MOST_RATIO = 8;
static const float OPPOSED = -0.5F; // a cosine

enum
{
    LAYERS = 2, // of shards on shards
};

static bool note_burden(tp_slot *self, const tp_slot *other, tephra_vec3 push)
{
    if (other->bulk <= TP_MAX(self->bulk * MOST_RATIO, self->burden))
        return false;
    self->burden = other->bulk;
    self->pressed = push;
    return true;
}

// A null `other` is a collider.
static void brace(tp_slot *self, const tp_slot *other, tephra_vec3 push)
{
    float bulk = self->burden / MOST_RATIO;
    if (bulk <= self->bulk || tp_dot(push, self->pressed) > OPPOSED ||
        (other && !other->grounded && other->bulk < bulk))
        return;
    store(self->inverse, mul(load(self->inverse), splat(self->bulk / bulk)));
    self->bulk = bulk;
}

static bool brace_layer(const tp_physics *physics, const tp_batch *batch, tp_slot *slots)
{
    const uint32_t *indices = tp_batch_pairs(physics, batch);
    bool burdened = false;
    for (uint32_t i = 0; i < batch->pair_count; i++)
    {
        const tp_pair *pair = tp_pair_at(physics, indices[i]);
        tp_slot *a = &slots[pair->a->slot], *b = &slots[pair->b ? pair->b->slot : 0];
        a->grounded |= !pair->b;
        if (pair->b)
            burdened |= note_burden(a, b, pair->axis) || note_burden(b, a, negated(pair->axis));
    }
    for (uint32_t i = 0; burdened && i < batch->pair_count; i++)
    {
        const tp_pair *pair = tp_pair_at(physics, indices[i]);
        tp_slot *a = &slots[pair->a->slot], *b = pair->b ? &slots[pair->b->slot] : NULL;
        brace(a, b, pair->axis);
        if (b)
            brace(b, a, negated(pair->axis));
    }
    return burdened;
}

static float share_left(const tp_slot *slots, const tp_body *body)
{
    return body ? TP_MIN(slots[body->slot].bulk / body->bulk, 1) : 1;
}

// The impulses that a body bore would launch it once it is light again.
static void ease_impulses(const tp_physics *physics, const tp_batch *batch, const tp_slot *slots)
{
    const uint32_t *indices = tp_batch_pairs(physics, batch);
    for (uint32_t i = 0; i < batch->pair_count; i++)
    {
        tp_pair *pair = tp_pair_at(physics, indices[i]);
        float share = fminf(share_left(slots, pair->a), share_left(slots, pair->b));
        for (tp_point *point = pair->points; point < pair->points + pair->count; point++)
        {
            point->push *= share;
            point->grip = tp_scale(point->grip, share);
        }
    }
}

void tp_brace_pinched(const tp_physics *physics, const tp_batch *batch, tp_slot *slots)
{
    float lightest = INFINITY, heaviest = 0;
    for (uint32_t i = 1; i <= batch->body_count; i++)
    {
        lightest = TP_MIN(lightest, slots[i].bulk);
        heaviest = TP_MAX(heaviest, slots[i].bulk);
    }
    bool more = batch->paired_rows > 0 && heaviest > lightest * MOST_RATIO, eased = false;
    for (int layer = 0; more && layer < LAYERS; layer++)
        more = brace_layer(physics, batch, slots);
    for (uint32_t i = 1; i <= batch->body_count; i++)
        eased |= slots[i].bulk < slots[i].body->bulk;
    if (eased)
        ease_impulses(physics, batch, slots);
    for (uint32_t i = 1; i <= batch->body_count; i++)
        slots[i].body->bulk = slots[i].bulk;
}
