// One load of a mesh: the work, which can run on any thread, and then what it has made.
#ifndef TEPHRA_ASSETS_MESH_LOAD_H
#define TEPHRA_ASSETS_MESH_LOAD_H

#include "assets/mesh_files.h"
#include "assets/meshes.h"
#include "geometry/model.h"

#include <stdatomic.h>

#define TP_MESH_QUOTA (1ULL << 30)
#define TP_PAST_MESH_QUOTA "the meshes of untrusted packs may take at most 1 GiB between them"

typedef enum tp_recipe_kind
{
    TP_RECIPE_FILE,
    TP_RECIPE_ARRAYS,
    TP_RECIPE_FRACTURE,
} tp_recipe_kind;

/// It never changes, so any thread may read it.
typedef struct tp_recipe
{
    tp_recipe_kind kind;
    const char *name, *source;
    tephra_mesh_desc file;
    tephra_fracture_desc fracture;
    tp_mesh *whole; // which a fracture cuts
    tp_model model; // the arrays, or a fracture's inside material
} tp_recipe;

typedef struct tp_mesh_image
{
    const void *key; // with `cutoff`, which image of the file it is
    float cutoff;
    tp_image pixels;        // none if it could not be had
    tephra_texture texture; // which takes them on arrival
} tp_mesh_image;

typedef struct tp_mesh_warning
{
    struct tp_mesh_warning *next;
    const char *text;
} tp_mesh_warning;

typedef struct tp_load
{
    // The loader's, under its lock.
    struct tp_load *previous, *next;
    struct tp_load_list *list; // null while some thread has it in hand
    tp_priority priority;
    atomic_bool cancelled;

    tp_mesh *mesh;
    const tp_recipe *recipe;
    const tephra_mesh_data *whole;
    tp_mesh_files files;
    bool confined;
    uint64_t allowance; // bytes, if it is confined
    uint64_t bytes;     // that it has made

    tephra_result result;
    char fault[TP_MESSAGE_SIZE];
    tp_mesh_warning *warnings;
    tp_arena arena;
    tp_model model, split[2];
    tp_mesh_image *images;
    uint32_t image_count;
    uint64_t image_bytes;
    uint32_t *material_images; // for each of a file's materials, one more than its image, or 0
    tp_mesh_view split_views[2];
    tp_mesh_contents contents;
    const tephra_image **shown; // for the views, to be filled in on arrival
} tp_load;

/// Says which context, of those that share the loads' allocator, the load is to use from now on.
void tp_load_bind(tp_load *load, tp_context *context);

/// Ends with a `result`, or with `files.lacking`.
void tp_load_run(tp_load *load, tp_context *context);

/// Ends the load with the context's last error.
void tp_load_fail(tp_load *load, const tp_context *context);

/// Frees what it has made, and not its files.
void tp_load_clear(tp_load *load);

#endif
