// The files of one mesh. The host's callbacks run only on the world's thread, so a reader that
// needs a file from them notes it here and gives up, and runs again once it has been fetched.
#ifndef TEPHRA_ASSETS_MESH_FILES_H
#define TEPHRA_ASSETS_MESH_FILES_H

#include "base/arena.h"
#include "base/files.h"

#include <tephra/mesh.h>

typedef struct tp_mesh_file
{
    struct tp_mesh_file *next;
    const char *path;  // as the mesh names it
    const char *place; // where to read it, once that is known
    tp_file contents;
    const char *fault;
    tephra_result result;
    // What a read on the loader's thread found, until the world's observer has been told.
    tephra_file_info info;
    bool exists, unobserved;
} tp_mesh_file;

/// Start it zeroed, but for `arena.context` and `direct`.
typedef struct tp_mesh_files
{
    tp_arena arena;
    tp_mesh_file *first;
    uint32_t count;
    uint64_t bytes;
    bool direct;  // each path is the system's, so there is nothing to ask the host
    bool lacking; // some have yet to be fetched
} tp_mesh_files;

/// Has `contents.data`, or a `fault`, or neither until it has been fetched. Null on failure.
const tp_mesh_file *tp_mesh_files_get(tp_mesh_files *files, const char *path);

/// On the world's thread: asks the host for those that are lacking. Fails for want of memory.
bool tp_mesh_files_fetch(tp_mesh_files *files, const tephra_mesh_desc *desc, tp_context *world);

/// Frees the contents that the observer will not be shown.
void tp_mesh_files_drop_large(tp_mesh_files *files);
/// On the world's thread: tells its observer of the files that were read without it.
void tp_mesh_files_observe(tp_mesh_files *files, tp_context *world);
void tp_mesh_files_destroy(tp_mesh_files *files);

bool tp_has_system_files(const tp_context *context);

#endif
