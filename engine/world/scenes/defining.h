// tephra_world_define_scene() in two phases, so that a pack's scenes go in together or not at all.
#ifndef TEPHRA_WORLD_SCENES_DEFINING_H
#define TEPHRA_WORLD_SCENES_DEFINING_H

#include <tephra/scene.h>

typedef struct tp_scene tp_scene;

/// Returns null on failure. The caller holds one reference. A scene that an untrusted pack had a
/// hand in is `confined`: its actors count against the limits on what scripts may start.
/// `on_release` is called with `user` once nothing uses it, but not if compiling fails.
tp_scene *tp_world_compile_scene(tephra_world *world, const tephra_scene_desc *desc, bool confined,
                                 void (*on_release)(void *user), void *user);
/// Cannot fail. The world takes a reference of its own.
void tp_world_install_scene(tephra_world *world, tp_scene *scene);
/// Does nothing if the scene is not installed.
void tp_world_uninstall_scene(tephra_world *world, tp_scene *scene);
void tp_world_retain_scene(tp_scene *scene);
void tp_world_release_scene(tp_scene *scene);

/// Says that definitions of any kind have changed. Loaded scenes follow in the next step, wait or
/// query.
void tp_world_review_scenes(tephra_world *world);

#endif
