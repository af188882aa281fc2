// What the script binding may do with meshes beyond the public API.
#ifndef TEPHRA_WORLD_MESHES_H
#define TEPHRA_WORLD_MESHES_H

#include <tephra/mesh.h>

/// Says that an untrusted pack made it. Such meshes, and fractures of them, share 1 GiB, and a load
/// that would take more fails.
void tp_world_confine_mesh(tephra_world *world, tephra_mesh mesh);

/// Loads it now, and returns a failure instead of reporting it. It stays loaded until a step ends.
tephra_result tp_world_try_mesh(tephra_world *world, tephra_mesh mesh);

#endif
