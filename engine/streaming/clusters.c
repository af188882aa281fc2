// Joins actors that refer to each other into rings, with a union-find.
#include "streaming/builder.h"

#include "base/sets.h"

typedef struct joiner
{
    tp_builder *builder;
    uint32_t *parents;
} joiner;

// Swapping a link of each splices two rings into one.
static void join(const joiner *self, uint32_t a, uint32_t b)
{
    uint32_t *next = self->builder->next;
    if (!tp_set_join(self->parents, a, b))
        return;
    uint32_t after_a = next[a];
    next[a] = next[b];
    next[b] = after_a;
}

static bool is_disabled(const tp_partition *partition, uint32_t node)
{
    const tp_node *self = &partition->nodes[node];
    return self->actor->traits->disabled || partition->containers[self->container].lot.disabled;
}

// An override is written further out, so what it names may be there too.
static uint32_t find_target(const tp_partition *partition, uint32_t node, const char *name)
{
    bool outwards = partition->nodes[node].actor->traits->given & TEPHRA_OVERRIDE_REFERENCES;
    for (;;)
    {
        uint32_t container = partition->nodes[node].container;
        uint32_t target = tp_partition_find(partition, container, name);
        node = partition->containers[container].node;
        if (target != TP_NO_ITEM || !outwards || node == TP_NO_ITEM)
            return target;
    }
}

static bool note_dangling(tp_builder *builder, uint32_t node, const char *name, bool exists)
{
    char typed[TP_NAME_SIZE];
    tp_suggestion suggestion = {0};
    if (!exists && builder->partition->note_count < TP_NOTES_REPORTED)
        tp_suggest_actor(builder, builder->partition->nodes[node].container, name, typed,
                         &suggestion);
    return tp_node_note(builder, node,
                        "has a dangling reference to \"%s\"%s: the reference is ignored", name,
                        exists ? ", which is disabled" : tp_suggestion_text(&suggestion));
}

static bool join_references(const joiner *self)
{
    const tp_partition *partition = self->builder->partition;
    for (uint32_t node = 0; node < partition->node_count; node++)
    {
        const tp_traits *traits = partition->nodes[node].actor->traits;
        for (uint32_t i = 0; i < traits->reference_count && !is_disabled(partition, node); i++)
        {
            uint32_t target = find_target(partition, node, traits->references[i]);
            if (target != TP_NO_ITEM && !is_disabled(partition, target))
                join(self, node, target);
            else if (!note_dangling(self->builder, node, traits->references[i],
                                    target != TP_NO_ITEM))
                return false;
        }
    }
    return true;
}

// A nested scene that refers, or is referred to, stands for all that is in it.
static void join_containers(const joiner *self)
{
    const tp_partition *partition = self->builder->partition;
    for (uint32_t i = 1; i < partition->container_count; i++)
    {
        const tp_container *container = &partition->containers[i];
        if (self->builder->next[container->node] == container->node)
            continue;
        for (uint32_t k = container->scene->actor_count; k-- > 0;)
            join(self, container->node, container->first + k);
    }
}

bool tp_join_clusters(tp_builder *self)
{
    const tp_partition *partition = self->partition;
    bool any = false;
    for (uint32_t i = 0; i < partition->scenes.count; i++)
        any |= partition->scenes.items[i].scene->refers;
    if (!any)
        return true;

    size_t size = partition->node_count * sizeof(uint32_t);
    self->next = tp_allocate(self->context, size);
    joiner sets = {self, self->next ? tp_allocate(self->context, size) : NULL};
    if (!sets.parents)
        return false;
    for (uint32_t i = 0; i < partition->node_count; i++)
        self->next[i] = sets.parents[i] = i;
    bool joined = join_references(&sets);
    if (joined)
        join_containers(&sets);
    tp_release(self->context, sets.parents, size);
    return joined;
}
