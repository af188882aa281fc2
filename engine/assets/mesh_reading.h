// What the readers of mesh files share. A function that fails records why in the load's context.
#ifndef TEPHRA_ASSETS_MESH_READING_H
#define TEPHRA_ASSETS_MESH_READING_H

#include "assets/mesh_load.h"

/// Of a coordinate, so that areas, volumes and their products stay finite.
#define TP_MESH_REACH 1e9f

#define TP_PLAIN_MATERIAL                                                                          \
    ((tephra_mesh_material){"plain", {0.8f, 0.8f, 0.8f, 1}, .blend = TEPHRA_BLEND_OPAQUE})

/// As a cutoff. Any other makes each pixel solid from that alpha up, and clear below.
#define TP_KEEP_ALPHA (-1.0f)

enum
{
    TP_LONGEST_MESH_NAME = 1024, // bytes, of a name or a path in a file
};

typedef struct tp_reading
{
    tp_load *load;
    tp_context *context;
    tp_model *model;
    const char *path;
    tp_arena scratch;        // lasts until the reader returns
    uint32_t most_materials; // which the reader sets before it adds a texture
} tp_reading;

typedef struct tp_bytes
{
    const uint8_t *data;
    size_t size;
} tp_bytes;

bool tp_mesh_vertex_is_usable(const tephra_mesh_vertex *vertex);

/// Fills the load's model and images. Fails with an error, or with `files.lacking`.
bool tp_read_mesh(tp_load *load);
bool tp_read_gltf(tp_reading *reading, tp_bytes file);
bool tp_read_obj(tp_reading *reading, tp_bytes file);

/// Always returns false.
bool tp_reading_fail(tp_reading *reading, const char *format, ...) TP_PRINTF(2, 3);
/// Fails only for want of memory.
bool tp_reading_warn(tp_reading *reading, const char *format, ...) TP_PRINTF(2, 3);

/// The file that `name` means in the one at `referrer`: see tp_mesh_files_get().
const tp_mesh_file *tp_reading_file(tp_reading *reading, const char *referrer, const char *name);

/// Gives the latest material a texture, or else warns. Those with one `key` and `cutoff` share it.
/// If `bytes.data` is null, `name` is the warning.
bool tp_reading_add_texture(tp_reading *reading, const void *key, float cutoff, const char *name,
                            tp_bytes bytes);

/// Gives it the direction of `normal`, or up if that has none.
void tp_set_normal(tephra_mesh_vertex *vertex, tephra_position normal);

/// Whether a triangle has two corners in one place. Leaving it out opens no hole.
bool tp_is_collapsed(const float *a, const float *b, const float *c);

#endif
