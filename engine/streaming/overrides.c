// Gives each overridden actor a copy of its own.
#include "streaming/builder.h"

#include <string.h>

typedef struct copy
{
    tp_actor actor;
    tp_traits traits;
} copy;

// The override's come last, and replace any of the same name.
static bool merge_params(tp_arena *arena, tp_traits *traits, const tp_traits *change)
{
    tephra_argument *params =
        tp_arena_array(arena, traits->param_count + (size_t)change->param_count, sizeof *params);
    traits->measurement = params ? tp_arena_array(arena, 1, sizeof *traits->measurement) : NULL;
    if (!traits->measurement)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < traits->param_count; i++)
    {
        bool replaced = false;
        for (uint32_t j = 0; j < change->param_count; j++)
            replaced |= strcmp(traits->params[i].name, change->params[j].name) == 0;
        if (!replaced)
            params[count++] = traits->params[i];
    }
    for (uint32_t j = 0; j < change->param_count; j++)
        params[count++] = change->params[j];
    traits->params = params;
    traits->param_count = count;
    return true;
}

static void change_traits(tp_traits *traits, const tp_traits *change)
{
    uint32_t given = change->given;
    traits->given |= given;
    traits->source = change->source; // the likeliest cause of any fault
    if (given & TEPHRA_OVERRIDE_KIND && traits->kind != change->kind)
    {
        traits->kind = change->kind;
        traits->param_count = 0;
    }
    if (given & TEPHRA_OVERRIDE_GRID)
        traits->grid = change->grid;
    if (given & TEPHRA_OVERRIDE_LAYERS)
    {
        traits->layers = change->layers;
        traits->layer_count = change->layer_count;
    }
    if (given & TEPHRA_OVERRIDE_REFERENCES)
    {
        traits->references = change->references;
        traits->reference_count = change->reference_count;
    }
    if (given & TEPHRA_OVERRIDE_ALWAYS_LOADED)
        traits->always_loaded = change->always_loaded;
    if (given & TEPHRA_OVERRIDE_DISABLED)
        traits->disabled = change->disabled;
}

static bool apply(tp_builder *self, uint32_t index, const tp_actor *change)
{
    tp_node *node = &self->partition->nodes[index];
    uint32_t given = change->traits->given;
    char name[TP_NAME_SIZE];
    if (given & TEPHRA_OVERRIDE_KIND && (tp_actor_nests(node->actor) || tp_actor_nests(change)))
        return tp_scene_fail(self->context, TEPHRA_ERROR_INVALID, change->traits->source,
                             "an override cannot change actor \"%s\" to or from a nested scene",
                             tp_node_name(self->partition, index, name));
    copy *own = tp_arena_array(&self->partition->arena, 1, sizeof *own);
    if (!own)
        return false;
    *own = (copy){*node->actor, *node->actor->traits};
    own->actor.traits = &own->traits;
    node->actor = &own->actor;

    if (given & TEPHRA_OVERRIDE_POSITION)
        own->actor.placement.position = change->placement.position;
    if (given & TEPHRA_OVERRIDE_ROTATION)
        own->actor.placement.rotation = change->placement.rotation;
    if (given & TEPHRA_OVERRIDE_SCALE)
        own->actor.placement.scale = change->placement.scale;
    if (given & TEPHRA_OVERRIDE_BOUNDS)
        own->actor.bounds = change->bounds;
    change_traits(&own->traits, change->traits);
    if (given & TEPHRA_OVERRIDE_PARAMS &&
        !merge_params(&self->partition->arena, &own->traits, change->traits))
        return false;
    return own->traits.param_count <= TEPHRA_MAX_PARAMS ||
           tp_node_fail(self, index, TEPHRA_ERROR_INVALID, "has more than %d params",
                        TEPHRA_MAX_PARAMS);
}

static bool refuse_name(const tp_builder *self, uint32_t container, const tp_actor *change)
{
    char typed[TP_NAME_SIZE], name[TP_NAME_SIZE];
    tp_suggestion suggestion;
    tp_suggest_actor(self, container, change->name, typed, &suggestion);
    const tp_container *within = &self->partition->containers[container];
    return tp_scene_fail(self->context, TEPHRA_ERROR_NOT_FOUND, change->traits->source,
                         "actor \"%s\" overrides \"%s\", but scene \"%s\" has no such actor%s",
                         tp_node_name(self->partition, within->node, name), change->name,
                         within->scene->name->text, tp_suggestion_text(&suggestion));
}

// From the innermost containers outwards, so that the outermost override has the last word.
bool tp_apply_overrides(tp_builder *self)
{
    const tp_partition *partition = self->partition;
    for (uint32_t container = partition->container_count - 1; container > 0; container--)
    {
        const tp_traits *traits =
            partition->nodes[partition->containers[container].node].actor->traits;
        for (uint32_t i = 0; i < traits->override_count; i++)
        {
            const tp_actor *change = &traits->overrides[i];
            uint32_t node = tp_partition_find(partition, container, change->name);
            if (node == TP_NO_ITEM)
                return refuse_name(self, container, change);
            if (!apply(self, node, change))
                return false;
        }
    }
    return true;
}
