// The definitions that can be played, by name.
#include "world/world.h"

#include "ring/emitter.h"
#include "world/lookup.h"
#include "world/scenes/defining.h"

#include <stdio.h>
#include <string.h>

static tp_definition **find(tp_registry *registry, const char *name)
{
    uint32_t hash = tp_name_hash(name);
    tp_definition **link = &registry->buckets[hash % TP_REGISTRY_BUCKETS];
    while (*link && ((*link)->name_hash != hash || strcmp((*link)->info.name, name) != 0))
        link = &(*link)->same_bucket;
    return link;
}

tp_definition *tp_world_installed(tephra_world *world, const char *name)
{
    return *find(&world->registry, name);
}

tp_definition *tp_world_compile(tephra_world *world, const tephra_effect_desc *desc)
{
    return tp_definition_compile(&world->textures, world->meshes, desc, tp_ring_compile);
}

const tephra_effect_info *tp_definition_info(const tp_definition *definition)
{
    return &definition->info;
}

void tp_world_retain_definition(tp_definition *definition)
{
    definition->references++;
}

// While files are being edited, the next save will want memory of the sizes that this one frees,
// and new pages take the system about as long to clear as the particles take to copy.
static bool suits_the_next_save(tephra_world *world, const tp_definition *old)
{
    const tp_definition *heir = tp_world_installed(world, old->info.name);
    bool same = tp_world_watches(world) && heir && heir != old &&
                heir->info.emitter_count == old->info.emitter_count &&
                tp_effect_size(heir) == tp_effect_size(old);
    for (uint32_t i = 0; same && i < old->info.emitter_count; i++)
        same = heir->emitters[i].memory == old->emitters[i].memory;
    return same;
}

void tp_world_release_definition(tephra_world *world, tp_definition *definition)
{
    if (!definition)
        return;
    bool keep = definition->references == 1 && suits_the_next_save(world, definition);
    // The pool matches by size, so what this definition's effects left might never be taken again.
    if (tp_definition_release(definition) && !keep)
        tp_pool_trim(&world->pool);
}

void tp_world_uninstall(tephra_world *world, tp_definition *definition)
{
    tp_registry *registry = &world->registry;
    tp_definition **link = find(registry, definition->info.name);
    if (*link != definition)
        return;
    *link = definition->same_bucket;
    *(definition->previous ? &definition->previous->next : &registry->first) = definition->next;
    *(definition->next ? &definition->next->previous : &registry->last) = definition->previous;
    tp_world_release_definition(world, definition);
}

void tp_world_install(tephra_world *world, tp_definition *definition)
{
    tp_registry *registry = &world->registry;
    definition->references++;
    tp_definition *replaced = *find(registry, definition->info.name);
    if (replaced)
        tp_world_uninstall(world, replaced);

    definition->same_bucket = definition->next = NULL;
    definition->previous = registry->last;
    *find(registry, definition->info.name) = definition;
    *(registry->last ? &registry->last->next : &registry->first) = definition;
    registry->last = definition;
}

tephra_result tephra_world_define_effect(tephra_world *world, const tephra_effect_desc *desc)
{
    tp_definition *definition =
        tp_world_check_idle(world, "define") == TEPHRA_OK ? tp_world_compile(world, desc) : NULL;
    if (!definition)
        return world->context.last_result;
    if (tp_world_has_kind(world, definition->info.name))
    {
        tp_fail(&world->context, TEPHRA_ERROR_INVALID,
                "\"%s\" is the name of a destructible already", definition->info.name);
        definition->on_release = NULL;
        tp_world_release_definition(world, definition);
        return TEPHRA_ERROR_INVALID;
    }
    tp_definition *replaced = tp_world_installed(world, definition->info.name);
    if (replaced)
        replaced->references++;
    definition->standing = TP_PROVEN;
    tp_world_install(world, definition);
    tephra_result result = tp_world_migrate(world, world->on_trial);
    if (result != TEPHRA_OK)
    {
        definition->on_release = NULL;
        tp_world_uninstall(world, definition);
        if (replaced)
            tp_world_install(world, replaced);
    }
    else
        tp_world_review_scenes(world);
    tp_world_release_definition(world, replaced);
    tp_world_release_definition(world, definition);
    return result;
}

void tp_world_offer_default_pack(tephra_world *world, const char *pack)
{
    if (!*world->registry.default_pack)
        snprintf(world->registry.default_pack, TP_PACK_NAME_SIZE, "%s", pack);
}

tp_definition *tp_world_resolve(tephra_world *world, const char *name)
{
    tp_lookup lookup;
    tp_lookup_start(&lookup, world, name);
    tp_definition *definition = tp_world_installed(world, lookup.wanted);
    definition = definition ? definition : tp_world_installed(world, lookup.given);
    if (definition)
        return definition;
    for (const tp_definition *other = world->registry.first; other; other = other->next)
        tp_lookup_offer(&lookup, other->info.name);
    tp_lookup_fail(&lookup, world, "effect");
    return NULL;
}

const tephra_effect_info *tephra_world_find_effect(tephra_world *world, const char *name)
{
    const tp_definition *definition = tp_world_resolve(world, name);
    return definition ? &definition->info : NULL;
}

const tephra_effect_info *tephra_world_effect_at(const tephra_world *world, uint32_t index)
{
    const tp_definition *definition = world->registry.first;
    for (; definition && index > 0; index--)
        definition = definition->next;
    return definition ? &definition->info : NULL;
}
