// Triangle meshes: read from files, built from arrays, or cut into fragments.
#ifndef TEPHRA_MESH_H
#define TEPHRA_MESH_H

#include <tephra/draw.h>

enum
{
    TEPHRA_MAX_MESH_PARTS = 4096,
    TEPHRA_MAX_MESH_TRIANGLES = 4194304,
    TEPHRA_MAX_MESH_BYTES = 256 * 1024 * 1024, ///< Of each file that a mesh reads.
};

/// A generation of 0 is the null handle.
typedef struct tephra_mesh
{
    uint32_t index, generation;
} tephra_mesh;

typedef struct tephra_mesh_vertex
{
    float position[3];
    float normal[3]; ///< Of length 1.
    float uv[2];     ///< (0, 0) is the top left of the image.
} tephra_mesh_vertex;

typedef struct tephra_mesh_material
{
    const char *name;
    tephra_color color;     ///< Multiplies the texture.
    tephra_texture texture; ///< Null: none.
    tephra_blend blend;     ///< Opaque or alpha.
    bool double_sided;
} tephra_mesh_material;

/// Triangles of one part and one material, anticlockwise from outside.
typedef struct tephra_mesh_surface
{
    uint32_t first_index, index_count;
    uint32_t material;
} tephra_mesh_surface;

/// A mesh node of a file, or a fragment. Its node's transform is already in its vertices.
typedef struct tephra_mesh_part
{
    const char *name;
    uint32_t first_vertex, vertex_count; ///< No other part uses them.
    uint32_t first_surface, surface_count;
} tephra_mesh_part;

/// Indices count from the start of `vertices`.
typedef struct tephra_mesh_data
{
    const tephra_mesh_vertex *vertices;
    const uint32_t *indices;
    const tephra_mesh_surface *surfaces;
    const tephra_mesh_part *parts;
    const tephra_mesh_material *materials;
    uint32_t vertex_count, index_count, surface_count, part_count, material_count;
} tephra_mesh_data;

/// Where a mesh's file is: at `path`, for the world to read, or else in `bytes`, which it copies.
typedef struct tephra_mesh_file
{
    const char *path;
    const void *bytes;
    size_t size;
    const char *fault; ///< Why it cannot be had, if both are null.
} tephra_mesh_file;

typedef struct tephra_mesh_desc
{
    uint32_t size;
    const char *path;   ///< A .glb, .gltf or .obj file.
    const char *source; ///< "file:line" to start messages with, or null.
    /// Finds the file itself and each that it refers to, whose paths come joined to its folder. It
    /// runs inside a call on the world, and what it writes must last until it is next called. Null:
    /// each is read at that path.
    void (*locate)(void *user, const char *path, tephra_mesh_file *file);
    void (*on_release)(void *user); ///< Once the mesh has gone. It must not call the world.
    void *user;
} tephra_mesh_desc;

TEPHRA_API void tephra_mesh_desc_init(tephra_mesh_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_mesh_desc)

typedef struct tephra_fracture_desc
{
    uint32_t size;
    uint32_t pieces; ///< 24. A cell that a concave mesh parts gives a fragment for each island.
    uint64_t seed;
    const char *source;
    /// Of the cut faces. By default the outside's first material, a little darker and untextured.
    const tephra_mesh_material *inside;
    float uv_scale; ///< 1: repeats of the inside's texture in a metre.
} tephra_fracture_desc;

TEPHRA_API void tephra_fracture_desc_init(tephra_fracture_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_fracture_desc)

// These four return the null handle on failure. Files are read and meshes are cut in the
// background, once something needs them, and a fault found then is reported.

TEPHRA_API tephra_mesh tephra_mesh_open(tephra_world *world, const tephra_mesh_desc *desc);

/// Copies `data`. With no parts, surfaces or materials it gets one of each. `name` is for messages.
TEPHRA_API tephra_mesh tephra_mesh_create(tephra_world *world, const char *name,
                                          const tephra_mesh_data *data);

/// Centred on the origin. A null `material` is light grey.
TEPHRA_API tephra_mesh tephra_mesh_box(tephra_world *world, tephra_vec3 size,
                                       const tephra_mesh_material *material);

/// Cuts a closed mesh into seeded Voronoi cells, with a part for each.
TEPHRA_API tephra_mesh tephra_mesh_fracture(tephra_world *world, tephra_mesh mesh,
                                            const tephra_fracture_desc *desc);

/// Gives up the creator's reference. The mesh lasts while something uses it.
TEPHRA_API void tephra_mesh_release(tephra_world *world, tephra_mesh mesh);

/// Loads the mesh now if need be, and keeps it loaded until it is released. Returns null on
/// failure.
TEPHRA_API const tephra_mesh_data *tephra_mesh_read(tephra_world *world, tephra_mesh mesh);

/// The pixels of a material's texture, for as long as the texture lasts. Null if it has none.
TEPHRA_API const tephra_image *tephra_mesh_material_image(const tephra_world *world,
                                                          const tephra_mesh_material *material);

#endif
