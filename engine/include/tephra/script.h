// Loading effects that are written in Lua. A library built without TEPHRA_LUA lacks these calls.
#ifndef TEPHRA_SCRIPT_H
#define TEPHRA_SCRIPT_H

#include <tephra/base.h>

enum
{
    TEPHRA_MAX_ZIP_ENTRIES = 20000,
    TEPHRA_MAX_ZIP_BYTES = 512 * 1024 * 1024, ///< Of the zip itself, and of all that it unpacks to.
};

typedef struct tephra_mount_desc
{
    uint32_t size;
    /// Gives the packs `update_block`, the FFI and Lua's whole standard library. False by default.
    bool trusted;
} tephra_mount_desc;

TEPHRA_API void tephra_mount_desc_init(tephra_mount_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_mount_desc)

/// Loads packs: each path is a .lua file, or a folder with pack.json and init.lua. A pack's effects
/// go in together or not at all, and a broken pack does not keep the others out: the call then
/// fails, and the last error has a line for each. Mounting a path again replaces its pack. A null
/// `desc` is the default.
TEPHRA_API tephra_result tephra_world_mount(tephra_world *world, const char *const *paths,
                                            uint32_t count, const tephra_mount_desc *desc);

/// Removes the definitions of the pack with this name. Effects that are playing run on.
TEPHRA_API tephra_result tephra_world_unmount(tephra_world *world, const char *pack);

/// The Lua script that does what an XML settings file does, if saved beside it. Returns null on
/// failure, and reports warnings. The text is UTF-8, and valid until the next such call.
TEPHRA_API const char *tephra_world_import_settings(tephra_world *world, const char *path);

typedef struct tephra_pack_info
{
    const char *name;
    const char *version; ///< Empty if the pack gives none.
    const char *path;    ///< As it was mounted.
    bool trusted;
} tephra_pack_info;

/// Lists the mounted packs in load order, and returns null past the last. Valid until the next
/// mount or unmount.
TEPHRA_API const tephra_pack_info *tephra_world_pack_at(tephra_world *world, uint32_t index);

/// Examines every mounted script module now, and reports as warnings the per-particle functions
/// that the JIT cannot compile or that write a global or an upvalue. It runs them on scratch
/// particles, so it is for tools, not for a frame. A function that has already been
/// judged on real particles is not run again, so play and step the effects first.
TEPHRA_API tephra_result tephra_world_check_scripts(tephra_world *world);

#endif
