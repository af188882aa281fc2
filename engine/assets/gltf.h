// The parts of the glTF 2.0 reader.
#ifndef TEPHRA_ASSETS_GLTF_H
#define TEPHRA_ASSETS_GLTF_H

#include "assets/json.h"
#include "assets/mesh_reading.h"

#define TP_GLTF_NONE UINT32_MAX

/// One of the file's top-level arrays.
typedef struct tp_gltf_list
{
    const char *noun; // for an item
    struct tp_gltf_item *items;
    uint32_t count;
} tp_gltf_list;

typedef struct tp_gltf_item
{
    const cJSON *json;
    const tp_gltf_list *list;
    void *read; // what has been made of it, so that nothing is read twice
} tp_gltf_item;

/// Which UVs a material's texture takes, and the two rows that transform them.
typedef struct tp_gltf_mapping
{
    uint32_t set;
    float rows[2][3];
} tp_gltf_mapping;

typedef struct tp_gltf
{
    tp_reading *reading;
    const cJSON *root;
    tp_bytes chunk; // a .glb file's binary one
    tp_gltf_list buffers, views, accessors, images, textures, materials, meshes, nodes, scenes;
    tp_gltf_mapping *mappings; // for each material, and one more for the plain one
    uint64_t sparse_count;
} tp_gltf;

typedef struct tp_gltf_accessor
{
    const uint8_t *data; // null: all zeros
    size_t stride;
    uint32_t count, width, type;
    bool normalized;
    uint32_t sparse_count, sparse_type;
    const uint8_t *sparse_indices, *sparse_values;
} tp_gltf_accessor;

/// The images of the three axes, then the origin.
typedef struct tp_gltf_matrix
{
    double columns[4][3];
} tp_gltf_matrix;

/// A mesh where a node puts it.
typedef struct tp_gltf_instance
{
    tp_gltf_item *mesh;
    const char *name;
    tp_gltf_matrix matrix;
} tp_gltf_instance;

// gltf.c. `json` is `owner`'s own or lies within it, and a value that is absent is left alone.

/// Starts the message with the item's kind, number and name. Always returns false.
bool tp_gltf_fail(tp_gltf *gltf, const tp_gltf_item *owner, const char *format, ...)
    TP_PRINTF(3, 4);
bool tp_gltf_whole(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *json, const char *key,
                   uint32_t *value);
bool tp_gltf_numbers(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *json, const char *key,
                     double *values, int count);
/// `index` is a JSON number, or null to leave `*item` null.
bool tp_gltf_follow(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *index,
                    const tp_gltf_list *list, tp_gltf_item **item);
const cJSON *tp_gltf_extension(const cJSON *json, const char *name);

// gltf_data.c

/// The bytes at an item's "uri". If there are none, `*fault` says why, or they are yet to be
/// fetched.
bool tp_gltf_resource(tp_gltf *gltf, tp_gltf_item *item, tp_bytes *bytes, const char **fault);
/// The view that `json` names as its "bufferView", from its "byteOffset" on.
bool tp_gltf_view(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *json, tp_bytes *bytes,
                  uint32_t *stride);
/// The accessor that `json` names at `key`, with `width` components, or null if it names none.
bool tp_gltf_accessor_at(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *json,
                         const char *key, uint32_t width, const tp_gltf_accessor **accessor);
void tp_gltf_element(const tp_gltf_accessor *accessor, uint32_t index, double *values);

// gltf_materials.c

/// Asks for the files of the textures that will be needed.
bool tp_gltf_request_images(tp_gltf *gltf);
bool tp_gltf_add_materials(tp_gltf *gltf);

// gltf_nodes.c

/// Writes at most TEPHRA_MAX_MESH_PARTS.
bool tp_gltf_list_instances(tp_gltf *gltf, tp_gltf_instance *instances, uint32_t *count);

// gltf_meshes.c

bool tp_gltf_add_parts(tp_gltf *gltf, const tp_gltf_instance *instances, uint32_t count);

#endif
