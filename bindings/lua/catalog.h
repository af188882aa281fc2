// What the mounted packs have put in the world. Lua works out a whole new catalog for each change,
// and it replaces the old one at a stroke or not at all.
#ifndef TEPHRA_LUA_CATALOG_H
#define TEPHRA_LUA_CATALOG_H

#include "world/internal.h"

#include <tephra/script.h>

typedef struct tp_runtime tp_runtime;

/// It lies in a Lua userdata, and its strings are Lua's.
typedef struct tp_catalog
{
    int anchor; ///< A registry reference to the table that holds all of that.
    tp_definition **definitions;
    tephra_pack_info *packs;
    tephra_patch_info *patches;
    uint32_t definition_count, pack_count, patch_count;
} tp_catalog;

typedef struct tp_decoded
{
    uint64_t path, digest; ///< Digests of the file's name and of its bytes.
    tephra_texture texture;
} tp_decoded;

/// Starts zeroed.
typedef struct tp_holdings
{
    tp_catalog *current;
    tp_catalog *proven;     ///< While `current` is on trial, the one to go back to.
    int faults;             ///< A registry reference to a list of strings, or 0.
    tp_definition **drafts; ///< Compiled in this change.
    size_t draft_count, draft_capacity;
    tp_decoded *textures;
    size_t texture_count, texture_capacity;
} tp_holdings;

/// Compiles `desc`, and holds the result until the change ends. Returns null on failure.
const tephra_effect_info *tp_pack_compile(tp_runtime *runtime, const tephra_effect_desc *desc,
                                          bool confined);
void tp_catalog_drop_drafts(tp_runtime *runtime);

/// Decodes an image, unless a pack holds one from the same file and bytes. The null handle on
/// failure.
tephra_texture tp_pack_decode_texture(tp_runtime *runtime, const char *name, const void *data,
                                      size_t size);

/// Ends a trial; after a failed one the proven catalog is installed again. Returns the catalog
/// that lost, for tp_catalog_release().
tp_catalog *tp_catalog_end_trial(tp_runtime *runtime, bool passed);
void tp_catalog_release(tp_runtime *runtime, tp_catalog *catalog);

void tp_catalog_destroy(tp_runtime *runtime);

#endif
