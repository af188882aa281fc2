// What mesh_recipes.c, which makes meshes, shares with meshes.c, which loads them.
#ifndef TEPHRA_ASSETS_MESH_STATE_H
#define TEPHRA_ASSETS_MESH_STATE_H

#include "assets/mesh_loader.h"

struct tp_mesh
{
    tp_meshes *meshes;
    tp_handle handle;
    tp_recipe recipe;
    tp_arena text;       // of the recipe
    uint32_t references; // each want and each load has one too
    uint32_t wants;
    bool held_by_creator, read_by_creator;
    bool confined, has_warned;
    bool on_trial; // a failure is for the caller, and is not reported
    bool lingers;  // after a trial
    tp_mesh *next_lingering;
    tp_load *loading, *loaded; // at most one
    tephra_result result;
    char *fault; // null after a failure if there was no memory for it
};

struct tp_meshes
{
    tp_context *context;
    tp_textures *textures;
    tp_handles handles;
    tp_loader *loader; // from the first load on
    bool waits, halted;
    uint32_t loading, loaded;
    uint32_t views; // ever made
    uint64_t arrivals;
    uint64_t confined_bytes;
    tp_mesh *lingering;
    tephra_result first_result; // since the last tp_meshes_take_failure()
    char first_fault[TP_MESSAGE_SIZE];
};

/// Adds or drops a reference to each material's texture, none of which is stale.
void tp_retain_textures(tp_textures *textures, const tephra_mesh_data *data);
void tp_release_textures(tp_textures *textures, const tephra_mesh_data *data);

/// Null, with an error, for a stale handle.
tp_mesh *tp_meshes_find(tp_meshes *meshes, tephra_mesh handle);

#endif
