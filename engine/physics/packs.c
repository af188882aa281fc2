// Which bodies are awake, and where their packs are in the tree.
#include "physics/state.h"

static const double LEAF_SLACK = 0.5;         // m
static const double LEAF_SLACK_SHARE = 0.125; // of the pack's size, on top of that

void tp_pack_set_awake(tp_physics *physics, tp_pack *pack, uint32_t awake)
{
    tp_group *group = pack->group;
    uint32_t change = tp_count_bits(awake) - tp_count_bits(pack->awake);
    pack->awake = awake;
    group->awake += change;
    group->revision = ++physics->revision;
    physics->awake += change;

    if (awake && pack->place == TP_NONE)
    {
        pack->place = physics->active_count++;
        physics->active[pack->place] = pack;
    }
    else if (!awake && pack->place != TP_NONE)
    {
        tp_pack *last = physics->active[--physics->active_count];
        physics->active[pack->place] = last;
        last->place = pack->place;
        pack->place = TP_NONE;
    }
}

void tp_body_wake(tp_physics *physics, tp_body *body, uint32_t round)
{
    while (body->next_sleeper)
    {
        tp_body *next = body->next_sleeper;
        tp_pack *pack = body->pack;
        body->next_sleeper = NULL;
        body->round = round;
        tp_pack_set_awake(physics, pack, pack->awake | 1U << body->lane);
        if (round == 0)
            pack->early = pack->awake;
        else if (!pack->pending)
        {
            pack->pending = true;
            physics->pending[physics->pending_count++] = pack;
        }
        body = next;
    }
}

void tp_body_disturb(tp_physics *physics, tp_body *body)
{
    tp_body_wake(physics, body, 0);
    body->calm = 0;
    body->pack->stale |= 1U << body->lane;
    physics->stale = true;
}

static tephra_bounds bounds_of(const tp_body *body)
{
    const tp_pack *pack = body->pack;
    tp_box box;
    for (int c = 0; c < 3; c++)
    {
        box.min[c] = pack->boxes[c][body->lane];
        box.max[c] = pack->boxes[c + 3][body->lane];
    }
    return tp_box_at(&box, pack->anchor);
}

typedef struct waker
{
    tp_physics *physics;
    const tephra_bounds *bounds;
} waker;

static void wake_in_pack(void *context, void *item)
{
    const waker *self = context;
    tp_pack *pack = item;
    TP_EACH_LANE (lane, pack->present)
    {
        tp_body *body = &pack->bodies[lane];
        tephra_bounds bounds = bounds_of(body);
        if (body->fresh || !tp_bounds_overlap(&bounds, self->bounds))
            continue;
        tp_body_wake(self->physics, body, 0);
        body->calm = 0;
        body->stride = INFINITY; // none of its pairs can be trusted
    }
}

void tp_wake_within(tp_physics *physics, const tephra_bounds *bounds)
{
    tp_tree_query(&physics->tree, bounds, wake_in_pack, &(waker){physics, bounds});
}

bool tp_pack_file(tp_physics *physics, tp_pack *pack)
{
    tephra_position size = tp_position_minus(pack->bounds.max, pack->bounds.min);
    tephra_position slack = tp_position_plus((tephra_position){LEAF_SLACK, LEAF_SLACK, LEAF_SLACK},
                                             size, LEAF_SLACK_SHARE);
    pack->leaf_bounds = (tephra_bounds){tp_position_minus(pack->bounds.min, slack),
                                        tp_position_plus(pack->bounds.max, slack, 1)};
    if (pack->leaf)
        tp_tree_move(&physics->tree, pack->leaf, &pack->leaf_bounds);
    else
        pack->leaf = tp_tree_insert(&physics->tree, &pack->leaf_bounds, pack);
    pack->outgrown = !pack->leaf;
    return pack->leaf != 0;
}
