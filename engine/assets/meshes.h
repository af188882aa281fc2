// A world's meshes. Each is a recipe that stays, and contents that are loaded while they are
// wanted.
#ifndef TEPHRA_ASSETS_MESHES_H
#define TEPHRA_ASSETS_MESHES_H

#include "assets/textures.h"
#include "geometry/solids.h"
#include "geometry/triangles.h"

#include <tephra/world.h>

typedef struct tp_meshes tp_meshes;
typedef struct tp_mesh tp_mesh;

/// Some of a mesh's parts. It does not change while it is loaded.
typedef struct tp_mesh_view
{
    tephra_mesh_data data;
    const tephra_image *const *images; // for each material, or null where it has no texture
    tp_box box;
    uint64_t serial; // no other has had it
} tp_mesh_view;

typedef struct tp_mesh_contents
{
    tp_mesh_view all;
    /// If one part is the intact object beside its cells, these are that part and the others.
    /// Otherwise both are `all`.
    const tp_mesh_view *intact, *pieces;
    tp_triangles triangles; // of `intact`
    const tp_hull *hull;    // of `intact`, in the mesh's frame, if that is convex; otherwise null
    tp_solids solids;       // of `pieces`
} tp_mesh_contents;

typedef enum tp_priority
{
    TP_PRIORITY_LOW,
    TP_PRIORITY_HIGH,
} tp_priority;

/// With `waits`, there is no thread and each step finishes what is wanted. Null on failure.
tp_meshes *tp_meshes_create(tp_context *context, tp_textures *textures, bool waits);
/// Abandons every load, and ends the loader's thread for good.
void tp_meshes_halt(tp_meshes *meshes);
void tp_meshes_destroy(tp_meshes *meshes);

/// Takes up the loads that have ended.
void tp_meshes_step(tp_meshes *meshes);
/// Blocks until nothing is loading, and says whether anything was.
bool tp_meshes_wait(tp_meshes *meshes);
/// Fails with the first load that has failed since the last such call.
tephra_result tp_meshes_take_failure(tp_meshes *meshes);
void tp_meshes_add_stats(const tp_meshes *meshes, tephra_stats *stats);

// The bodies of the functions of tephra/mesh.h.
tephra_mesh tp_meshes_open(tp_meshes *meshes, const tephra_mesh_desc *given);
tephra_mesh tp_meshes_copy(tp_meshes *meshes, const char *name, const tephra_mesh_data *data);
tephra_mesh tp_meshes_box(tp_meshes *meshes, tephra_vec3 size,
                          const tephra_mesh_material *material);
tephra_mesh tp_meshes_fracture(tp_meshes *meshes, tephra_mesh whole,
                               const tephra_fracture_desc *given);
void tp_meshes_disown(tp_meshes *meshes, tephra_mesh handle);
const tephra_mesh_data *tp_meshes_read(tp_meshes *meshes, tephra_mesh handle);

// The bodies of the functions of world/meshes.h.
void tp_meshes_confine(tp_meshes *meshes, tephra_mesh handle);
tephra_result tp_meshes_try(tp_meshes *meshes, tephra_mesh handle);
/// Unwants those that have been tried.
void tp_meshes_end_trials(tp_meshes *meshes);

/// Adds a reference to the recipe. Null for a stale handle.
tp_mesh *tp_meshes_acquire(tp_meshes *meshes, tephra_mesh handle);
void tp_mesh_release(tp_mesh *mesh);

/// The contents load, and stay until each such call has been undone. It cannot fail: the load does.
void tp_mesh_want(tp_mesh *mesh, tp_priority priority);
void tp_mesh_unwant(tp_mesh *mesh);

/// Null until they have loaded. They arrive in a step, a wait, or tp_mesh_finish().
const tp_mesh_contents *tp_mesh_contents_of(const tp_mesh *mesh);
/// Why the load failed, which has been reported, or null. Only one that ran out of memory is tried
/// again, once it has been unwanted.
const char *tp_mesh_fault(const tp_mesh *mesh);
/// Blocks until a wanted mesh has loaded or failed.
void tp_mesh_finish(tp_mesh *mesh);

/// Rises with each load that ends, so that those who wait need not look in every step.
uint64_t tp_meshes_arrivals(const tp_meshes *meshes);
/// Whether the view with this serial is still loaded, so a renderer can drop its copy.
bool tp_meshes_have_view(const tp_meshes *meshes, uint64_t serial);

#endif
