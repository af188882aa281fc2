#include "world/lookup.h"

#include <string.h>

void tp_lookup_start(tp_lookup *lookup, const tephra_world *world, const char *name)
{
    const char *pack = world->registry.default_pack;
    lookup->wanted = lookup->given = name = name ? name : "";
    size_t pack_length = strlen(pack), length = strlen(name);
    if (pack_length > 0 && pack_length + length + 2 <= sizeof lookup->room && !strchr(name, ':'))
    {
        memcpy(lookup->room, pack, pack_length + 1);
        lookup->room[pack_length] = ':';
        memcpy(lookup->room + pack_length + 1, name, length + 1);
        lookup->wanted = lookup->room;
    }
    lookup->suggestion.typed = lookup->wanted;
    lookup->suggestion.best = NULL;
}

void tp_lookup_offer(tp_lookup *lookup, const char *name)
{
    tp_suggestion *suggestion = &lookup->suggestion;
    const char *colon = strchr(name, ':');
    bool in_another_pack = colon && strcmp(colon + 1, lookup->given) == 0;
    if (!in_another_pack)
        tp_suggestion_offer(suggestion, name);
    else if (!suggestion->best || suggestion->distance >= 0)
    {
        suggestion->best = name;
        suggestion->distance = -1; // which no other beats
    }
}

void tp_lookup_fail(tp_lookup *lookup, tephra_world *world, const char *noun)
{
    tp_context *context = &world->context;
    if (tp_world_installed(world, lookup->wanted) || tp_world_installed(world, lookup->given))
        tp_fail(context, TEPHRA_ERROR_NOT_FOUND, "\"%s\" is an effect, not a destructible: play it",
                lookup->given);
    else if (tp_world_has_kind(world, lookup->wanted) || tp_world_has_kind(world, lookup->given))
        tp_fail(context, TEPHRA_ERROR_NOT_FOUND,
                "\"%s\" is a destructible, not an effect: place it", lookup->given);
    else
        tp_fail(context, TEPHRA_ERROR_NOT_FOUND, "no %s is called \"%s\"%s", noun, lookup->wanted,
                tp_suggestion_text(&lookup->suggestion));
}
