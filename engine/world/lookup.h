// What a name that the host gives means, for effects and destructibles alike.
#ifndef TEPHRA_WORLD_LOOKUP_H
#define TEPHRA_WORLD_LOOKUP_H

#include "base/names.h"
#include "world/world.h"

/// It points into itself, so it must not be copied.
typedef struct tp_lookup
{
    const char *given;
    const char *wanted; // in the default pack, if it is bare; look for this first
    tp_suggestion suggestion;
    char room[4 * TP_PACK_NAME_SIZE];
} tp_lookup;

/// A null `name` is empty.
void tp_lookup_start(tp_lookup *lookup, const tephra_world *world, const char *name);
/// Offers a name that there is, once the one that was wanted has not been found.
void tp_lookup_offer(tp_lookup *lookup, const char *name);
/// Records why there is no `noun` of that name.
void tp_lookup_fail(tp_lookup *lookup, tephra_world *world, const char *noun);

#endif
