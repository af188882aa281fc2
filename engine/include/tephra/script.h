// Loading packs that are written in Lua. A library built without TEPHRA_LUA lacks these calls.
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

/// Loads packs: each path is a .lua or .xml file, or a folder or .zip with pack.json and init.lua.
/// All that are mounted take effect by dependency and then by name, whatever the order of the
/// calls. Playing effects take on any patches, and keep their particles.
///
/// A broken pack is skipped with its dependants, and the rest load: the call then fails, and the
/// last error has a line for each. A skipped pack stays mounted, and comes in when it is mended or
/// what it lacks is mounted. Mounting a path again replaces its pack. A null `desc` is the default.
TEPHRA_API tephra_result tephra_world_mount(tephra_world *world, const char *const *paths,
                                            uint32_t count, const tephra_mount_desc *desc);

/// Removes the pack with this name or path, and undoes its patches. Its effects that are playing
/// run out. Packs that need it are skipped, each with a warning, until it is mounted again.
TEPHRA_API tephra_result tephra_world_unmount(tephra_world *world, const char *pack);

/// Looks at the packs' files now, whether or not the world watches, and applies what has changed.
/// If a save is refused the last good version stays, and the call fails; that error is also
/// reported, as are those that only the next step can find. A half-written file is left for later.
TEPHRA_API tephra_result tephra_world_reload(tephra_world *world);

/// Does the watching that a step does, for frames without one, as in a paused game.
TEPHRA_API tephra_result tephra_world_watch(tephra_world *world);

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

// Each of these three lists returns null past its last item. What it returns is valid until the
// next mount, unmount, reload, watch or step.

/// The packs that are loaded, in load order.
TEPHRA_API const tephra_pack_info *tephra_world_pack_at(tephra_world *world, uint32_t index);

/// What is wrong now: why a mounted pack is not loaded, or why its latest save is not in use.
TEPHRA_API const char *tephra_world_pack_error_at(tephra_world *world, uint32_t index);

typedef struct tephra_patch_info
{
    const char *kind;   ///< For a patch, as "effect" or "destructible". For an override, "asset".
    const char *target; ///< As in "base:fire" or "base:textures/flame.png".
    const char *pack;   ///< The one that made the change.
    const char *source; ///< Its "file:line".
} tephra_patch_info;

/// The patches and overrides in force. Those of one target are in the order that they apply.
TEPHRA_API const tephra_patch_info *tephra_world_patch_at(tephra_world *world, uint32_t index);

/// Examines every mounted script module now, and reports as warnings the per-particle functions
/// that the JIT cannot compile or that write a global or an upvalue. It runs them on scratch
/// particles, so it is for tools, not for a frame. A function that has already been
/// judged on real particles is not run again, so play and step the effects first.
TEPHRA_API tephra_result tephra_world_check_scripts(tephra_world *world);

#endif
