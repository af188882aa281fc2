// Running game-side Lua: what `tephra run` is built on. Needs a library built with Lua.
#ifndef TEPHRA_HOST_H
#define TEPHRA_HOST_H

#include <tephra/base.h>

enum
{
    TEPHRA_MAX_SCREENSHOT_BLOOM = 4,
    TEPHRA_MAX_SCREENSHOT_STOPS = 16, ///< Of exposure, either way.
};

/// What a script asks of world:screenshot(). A later library may add members at the end.
typedef struct tephra_screenshot
{
    const char *path;
    uint32_t width, height;
    tephra_color background;
    float exposure;         ///< In stops.
    float bloom;            ///< How strongly what is brighter than 1 glows. 1 is usual.
    bool bloom_is_optional; ///< None was asked for: leave it out if no colour is above 1.
    bool has_ground;
    double ground_height;
} tephra_screenshot;

/// Draws `world` into a PNG file. On failure it writes the reason to `error` and returns
/// false. It may be called for any of the script's worlds, each of which the script may destroy at
/// any time, so it must keep no renderer between calls.
typedef bool tephra_screenshot_callback(void *user, tephra_world *world,
                                        const tephra_screenshot *wanted, char *error,
                                        size_t error_size);

/// Lua source that the script can require() by `name`, whatever files there are.
typedef struct tephra_run_module
{
    const char *name, *source;
} tephra_run_module;

typedef struct tephra_run_desc
{
    uint32_t size;
    uint32_t argument_count;
    const char *const *arguments; ///< The script's `...`, and `arg[1]` onwards.
    const char *path;
    tephra_logger logger;                   ///< Told why the script failed, with a traceback.
    tephra_screenshot_callback *screenshot; ///< Null: world:screenshot() fails and says why.
    void *user;                             ///< For `screenshot`.
    const tephra_run_module *modules;       ///< The program's own.
    uint32_t module_count;
} tephra_run_desc;

TEPHRA_API void tephra_run_desc_init(tephra_run_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_run_desc)

/// Runs a Lua file to its end in a Lua state of its own, with require("tephra.host"). The script is
/// the game, not a pack: it has the whole standard library, so it can print, write files and exit.
TEPHRA_API tephra_result tephra_run_script(const tephra_run_desc *desc);

/// The public headers as text for LuaJIT's ffi.cdef(), exactly as this library was built. Functions
/// are declared as members of `struct tephra_functions`, and `*functions` is set to one, so that
/// scripts reach them in a program that links the library statically too.
TEPHRA_API const char *tephra_ffi_declarations(const void **functions);

#endif
