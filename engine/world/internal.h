// What the script binding and the renderer's glue may use beyond the public API.
#ifndef TEPHRA_WORLD_INTERNAL_H
#define TEPHRA_WORLD_INTERNAL_H

#include "base/context.h"
#include "draw/target.h"

#include <tephra/policy.h>
#include <tephra/tephra.h>

tp_context *tp_world_context(tephra_world *world);

/// Fails, naming `call`, while a module's callback is running.
tephra_result tp_world_check_idle(tephra_world *world, const char *call);

/// These check what the host gives for an effect or an object. The first normalises `rotation`.
tephra_result tp_check_pose(tp_context *context, tephra_position position, tephra_quat *rotation);
tephra_result tp_check_scale(tp_context *context, float scale);

/// A script runtime that lives and dies with the world. Any callback may be null.
typedef struct tp_extension
{
    void *state;
    void (*before_step)(void *state, double dt); ///< Not called for a step of 0.
    void (*after_step)(void *state);             ///< After the step's hooks.
    /// The verdict on a tp_world_migrate() that was on trial, between `before_step` and the step's
    /// hooks. `failed` is null, or names the effect that failed: then install the last good
    /// definitions again, and the world does the rest. A migration on trial from here is tried in
    /// the same step.
    void (*verdict)(void *state, const char *failed);
    void (*shift_origin)(void *state, tephra_position origin);
    uint64_t (*bytes)(void *state);
    /// After every effect and definition has been released, and before the textures are.
    void (*destroy)(void *state);
    uint64_t reloads; ///< For the world's stats.
} tp_extension;

/// Zeroed until a binding fills it in.
tp_extension *tp_world_extension(tephra_world *world);

bool tp_world_watches(const tephra_world *world);

uint64_t tp_world_seed(const tephra_world *world);

typedef struct tp_script_limits
{
    uint64_t budget, memory;
} tp_script_limits;

tp_script_limits tp_world_script_limits(const tephra_world *world);

/// A step, or any other call of the host's that can run scripts. They have a budget for each.
typedef struct tp_turn
{
    uint64_t number;
    double slices; ///< How many ordinary steps a long one is cut into, at most. Otherwise 1.
} tp_turn;

tp_turn tp_world_turn(const tephra_world *world);
/// Does nothing inside a step or a callback.
void tp_world_begin_turn(tephra_world *world);

/// Makes `pack` the default pack, unless the world has one.
void tp_world_offer_default_pack(tephra_world *world, const char *pack);

// tephra_world_define_effect() in two phases, so that a pack's effects go in together or not at
// all.
typedef struct tp_definition tp_definition;

/// Checks and lays out the effect. Returns null on failure. The caller holds one reference.
tp_definition *tp_world_compile(tephra_world *world, const tephra_effect_desc *desc);
const tephra_effect_info *tp_definition_info(const tp_definition *definition);
/// Says that an untrusted pack had a hand in it, so that its effects count against the world's
/// quota. Returns false, with an error, if one alone would ask for too much.
bool tp_world_confine(tephra_world *world, tp_definition *definition);
/// Of its pixels. 0 for a stale handle.
uint64_t tp_world_texture_bytes(const tephra_world *world, tephra_texture texture);
/// What starting the effect with this name takes, in passes of a module over a particle. 0 if there
/// is no such effect.
double tp_world_start_work(tephra_world *world, const char *name);
/// Plays for an untrusted script, and adds to `*alive` for as long as the effect exists. Scripts
/// leave half of the quota to the host.
tephra_effect tp_world_play_for_script(tephra_world *world, const char *name,
                                       const tephra_play_desc *desc, uint32_t *alive);
/// Cannot fail. The world takes a reference of its own.
void tp_world_install(tephra_world *world, tp_definition *definition);
/// Does nothing if the definition is not installed.
void tp_world_uninstall(tephra_world *world, tp_definition *definition);
void tp_world_retain_definition(tp_definition *definition);
void tp_world_release_definition(tephra_world *world, tp_definition *definition);

/// Moves each playing effect, with its particles, to the definition that now has its name. One
/// whose name has gone runs out. If memory runs out nothing has changed, so install the old ones
/// again.
///
/// With `on_trial`, the effects as they were are kept until the next step, which ends the trial
/// with the extension's `verdict`. If a new definition's callback fails by then, that is reported
/// and the step is taken by the old ones instead. Further migrations on trial join the one that is
/// open.
tephra_result tp_world_migrate(tephra_world *world, bool on_trial);

/// Ends an open trial without a verdict, and lets the new definitions stand.
void tp_world_accept_migration(tephra_world *world);

// tephra_world_define_destructible() in two phases, likewise. Placed objects follow their kind's
// name by themselves, and lose nothing if the old kinds are back by the end of the next step. One
// whose name has gone stays as it is, but its `on_event` is no longer called.
typedef struct tp_kind tp_kind;

/// Checks and copies `given`, and loads nothing. Returns null on failure, without calling
/// `on_release`. The caller holds one reference. A kind that an untrusted pack had a hand in is
/// `confined`: it may have 256 overrides, and its meshes fail to load with over 1,024 fragments.
tp_kind *tp_world_compile_kind(tephra_world *world, const tephra_destructible_desc *given,
                               bool confined);
/// Cannot fail. The world takes a reference of its own.
void tp_world_install_kind(tephra_world *world, tp_kind *kind);
/// Does nothing if the kind is not installed.
void tp_world_uninstall_kind(tephra_world *world, tp_kind *kind);
void tp_world_retain_kind(tp_kind *kind);
/// Null is ignored.
void tp_world_release_kind(tephra_world *world, tp_kind *kind);
/// Whether a kind with this full name is installed. It records no error.
bool tp_world_has_kind(const tephra_world *world, const char *name);

/// tephra_world_debris() for an untrusted script. It adds to `*alive` for as long as the debris
/// exists, and makes none while that is 1,024 or more.
tephra_result tp_world_debris_for_script(tephra_world *world, const char *name,
                                         const tephra_place_desc *desc, uint32_t *alive);

/// The whole chain of the scripts' rules, the built-in one first. `kind` is the `user` of the kind
/// that is asked about, or null for the budget. `given` is what the built-in rule starts from: the
/// kind's lifespan, the world's budget, the hit's amount, the fragment's damage for an impulse, or
/// 0 for a yes or no. If it returns NaN or a negative number, C's own rule answers, silently.
typedef double tp_script_policy(void *state, tephra_hook hook, double given,
                                const tephra_question *question, void *kind);

/// It takes the place of C's rule for each hook whose bit, 1 << hook, is in `hooks`. Set it again
/// when the rules change, as the budget is asked for once in a frame. Null removes it.
void tp_world_set_script_policy(tephra_world *world, tp_script_policy *policy, void *state,
                                uint32_t hooks);

/// Whether the ring emitter with this tephra_ring id still exists, so a renderer can drop its copy.
bool tp_world_has_ring(const tephra_world *world, uint64_t id);

// tephra_world_draw_list() in two phases, so that sprites go straight into mapped GPU memory.

/// The list has no `vertices`. Returns null on failure.
const tephra_draw_list *tp_world_plan_draw(tephra_world *world, const tephra_view *view);
/// Writes the planned list's instances. Cannot fail.
void tp_world_fill_draw(tephra_world *world, const tp_draw_target *target);

/// Whether a texture with this slot and revision still exists, so a renderer can drop its copy.
bool tp_world_has_image(const tephra_world *world, uint32_t slot, uint32_t revision);

#endif
