// Writes a mesh as binary glTF 2.0.
#ifndef TEPHRA_CLI_GLB_H
#define TEPHRA_CLI_GLB_H

#include "common/messages.h"

#include <tephra/mesh.h>

/// Makes a node for each part, and embeds the textures as PNG. The caller frees the result, which
/// is null on failure.
uint8_t *tp_glb_encode(const tephra_world *world, const tephra_mesh_data *mesh, size_t *size,
                       tp_reason *reason);

#endif
