// What the files that glue destruction to the world share.
#ifndef TEPHRA_WORLD_DESTRUCTIBLES_DESTRUCTIBLES_H
#define TEPHRA_WORLD_DESTRUCTIBLES_DESTRUCTIBLES_H

#include "destruction/destruction.h"
#include "world/world.h"

/// Starts a call that changes something. Null, with an error, inside a module or a policy.
tp_destruction *tp_world_enter(tephra_world *world, const char *call);
/// Starts a call that only reads, and may be made anywhere.
tp_destruction *tp_world_peek(tephra_world *world);
/// Ends a call by running the hooks for what it did. Returns `result`.
tephra_result tp_world_leave(tephra_world *world, tephra_result result);

/// By a name as the host gives it. A failure records the nearest name.
tp_kind *tp_world_resolve_kind(tephra_world *world, const char *name);

#endif
