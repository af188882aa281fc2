// The scenes that are worth loading on their own.
#ifndef TEPHRA_CLI_SCENE_LIST_H
#define TEPHRA_CLI_SCENE_LIST_H

#include <tephra/scene.h>

/// If it is `loaded`, it is the world's only loaded scene. If not, the last error says why.
typedef void tp_scene_visitor(void *context, const char *name, bool loaded);

/// Loads, visits and unloads each outermost scene of a pack (null: of all). If those all load, so
/// does any that none of them holds, as happens in a cycle. Returns how many it visited.
uint32_t tp_each_scene(tephra_world *world, const char *pack, tp_scene_visitor *visit,
                       void *context);

#endif
