// What the mounted packs have put in the world. Lua works out a whole new catalog for each change,
// and it replaces the old one at a stroke or not at all.
#ifndef TEPHRA_LUA_CATALOG_H
#define TEPHRA_LUA_CATALOG_H

#include "world/internal.h"

#include <tephra/policy.h>
#include <tephra/script.h>

#include <lua.h>

typedef struct tp_runtime tp_runtime;

/// How the engine keeps one kind of definition, which is counted by references. None can fail.
typedef struct tp_catalog_kind
{
    void (*retain)(void *definition);
    void (*release)(tephra_world *world, void *definition);
    void (*install)(tephra_world *world, void *definition); ///< The world takes its own reference.
    void (*uninstall)(tephra_world *world, void *definition);
    /// After a swap that stands, moves what is live to the definitions that now have its names. It
    /// reports its own troubles, and must run no script. May be null.
    void (*follow)(tephra_world *world);
} tp_catalog_kind;

extern const tp_catalog_kind tp_effect_kind, tp_destructible_kind, tp_scene_kind;

/// The `user` of a script's definition: a Lua userdata.
typedef struct tp_script_definition
{
    tp_runtime *runtime;
    const tp_catalog_kind *kind;
    int id;
    uint32_t hooks; ///< A bit for each tephra_event_type that a destructible has a hook for.
    int hook_keys[TEPHRA_EVENT_SETTLED + 1]; ///< For tp_run_object_hook(), by the same.
    void *definition; ///< The engine's. Null once the engine has let go of it.
} tp_script_definition;

enum
{
    TP_HOOKS = TEPHRA_HOOK_SPAWN_SCALE + 1,
};

typedef struct tp_rule
{
    int slot;  ///< Of its tephra.fx.Rule in the catalog's table. Its function and handler follow.
    int arity; ///< The arguments that it has names for.
    bool reported;
    bool idle;                  ///< It only returns the result so far, so it need not be called.
    struct tp_account *account; ///< Null if it is trusted.
} tp_rule;

/// One hook's rules, in the order that they run.
typedef struct tp_chain
{
    tp_rule *rules;
    uint32_t count;
} tp_chain;

/// It lies in a Lua userdata, and its strings are Lua's.
typedef struct tp_catalog
{
    int anchor; ///< A registry reference to the table that holds all of that.
    tp_script_definition **definitions;
    tephra_pack_info *packs;
    tephra_patch_info *patches;
    tp_chain *chains; ///< By tephra_hook.
    uint32_t definition_count, pack_count, patch_count;
} tp_catalog;

/// Starts zeroed.
typedef struct tp_holdings
{
    tp_catalog *current;
    tp_catalog *proven;            ///< While `current` is on trial, the one to go back to.
    int faults;                    ///< A registry reference to a list of strings, or 0.
    tp_script_definition **drafts; ///< Compiled in this change.
    size_t draft_count, draft_capacity;
} tp_holdings;

/// Makes the `user` of the tephra.fx.Definition on top of the stack.
tp_script_definition *tp_new_script_definition(lua_State *lua, const tp_catalog_kind *kind);
/// Every definition's `on_release`.
void tp_script_on_release(void *user);

/// Takes over the reference to what the engine has just compiled, until the change ends. Returns
/// false, with the world's last error, if that is null or memory runs out.
bool tp_pack_hold(tp_script_definition *user, void *definition);
void tp_catalog_drop_drafts(tp_runtime *runtime);

/// Ends a trial; after a failed one the proven catalog is installed again. Returns the catalog
/// that lost, for tp_catalog_release().
tp_catalog *tp_catalog_end_trial(tp_runtime *runtime, bool passed);
void tp_catalog_release(tp_runtime *runtime, tp_catalog *catalog);

/// Pushes the tephra.fx.State that the catalog was made from.
void tp_push_state(lua_State *lua, const tp_catalog *catalog);

void tp_catalog_destroy(tp_runtime *runtime);

#endif
