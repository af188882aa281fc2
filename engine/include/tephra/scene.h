// Scenes: effects and destructibles that come and go, cell by cell, as sources move about.
#ifndef TEPHRA_SCENE_H
#define TEPHRA_SCENE_H

#include <tephra/effect.h>

/// The limits of one loaded scene, with all that is nested in it.
enum
{
    TEPHRA_MAX_SCENE_ACTORS = 4194304,
    TEPHRA_MAX_SCENE_LINKS = 8388608, ///< References, layers and params, and 8 for each override.
    TEPHRA_MAX_SCENE_DEPTH = 32,
    TEPHRA_MAX_GRIDS = 64,
    TEPHRA_MAX_LAYERS = 256,
    TEPHRA_MAX_ACTOR_NAME = 255, ///< Bytes of a full name, such as "farm/barn/door".
};

typedef enum tephra_cell_state
{
    TEPHRA_CELL_UNLOADED,
    TEPHRA_CELL_LOADED,    ///< Its assets are in memory.
    TEPHRA_CELL_ACTIVATED, ///< Its actors are running.
} tephra_cell_state;

/// In an array of descriptors, all have the same `size`.
typedef struct tephra_grid_desc
{
    uint32_t size;
    const char *name; ///< "main".
    double cell_size; ///< 128, at level 0.
    double range;     ///< 256: a source wants the cells whose content is this near, or nearer.
    double margin;    ///< 0.1: it keeps them until they are farther by this share of the range.
} tephra_grid_desc;

TEPHRA_API void tephra_grid_desc_init(tephra_grid_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_grid_desc)

typedef struct tephra_layer
{
    const char *name;
    tephra_cell_state state;
} tephra_layer;

typedef enum tephra_actor_type
{
    TEPHRA_ACTOR_EFFECT,
    TEPHRA_ACTOR_DESTRUCTIBLE,
    TEPHRA_ACTOR_SCENE, ///< Its transform, layers, grid and `always_loaded` pass to those inside.
} tephra_actor_type;

typedef enum tephra_actor_member
{
    TEPHRA_OVERRIDE_KIND = 1, ///< With `type`. A nested scene cannot replace or be replaced.
    TEPHRA_OVERRIDE_POSITION = 2,
    TEPHRA_OVERRIDE_ROTATION = 4,
    TEPHRA_OVERRIDE_SCALE = 8,
    TEPHRA_OVERRIDE_BOUNDS = 16,
    TEPHRA_OVERRIDE_GRID = 32,
    TEPHRA_OVERRIDE_LAYERS = 64,
    TEPHRA_OVERRIDE_REFERENCES = 128,
    TEPHRA_OVERRIDE_PARAMS = 256, ///< Only those that it names.
    TEPHRA_OVERRIDE_ALWAYS_LOADED = 512,
    TEPHRA_OVERRIDE_DISABLED = 1024,
} tephra_actor_member;

/// In an array of descriptors, all have the same `size`.
typedef struct tephra_actor_desc
{
    uint32_t size;
    tephra_actor_type type;
    const char *name;   ///< Unique in its scene, and without "/".
    const char *kind;   ///< The name of the effect, destructible or scene.
    const char *source; ///< "file:line" to start messages with. Null: the scene's.
    tephra_position position;
    tephra_quat rotation;
    float scale; ///< 1.
    bool always_loaded;
    bool disabled;               ///< It is left out.
    const tephra_bounds *bounds; ///< In the actor's own frame. Null: those of its kind.
    const char *grid;            ///< Null: that of the actor that nests this scene, or "main".
    const char *const *layers;
    const char *const *references; ///< Actors that it must load with, such as "farm/door".
    const tephra_argument *params; ///< Of an effect. A point is in the frame of the scene.
    /// Changes to this instance of a nested scene. Each names an actor in it, at any depth, and
    /// says in `given` which of its members count. The outermost scene's wins.
    const struct tephra_actor_desc *overrides;
    uint32_t layer_count, reference_count, param_count, override_count;
    uint32_t given; ///< In an override: a sum of tephra_actor_member.
} tephra_actor_desc;

TEPHRA_API void tephra_actor_desc_init(tephra_actor_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_actor_desc)

/// Nested scenes share their grids and layers by name, and the outermost one's settings count.
typedef struct tephra_scene_desc
{
    uint32_t size;
    const char *name; ///< "pack:name", or a bare name.
    const char *source;
    const tephra_grid_desc *grids; ///< "main" exists even if it is not among them.
    const tephra_layer *layers;    ///< Their states until the host sets them.
    const tephra_actor_desc *actors;
    uint32_t grid_count, layer_count, actor_count;
} tephra_scene_desc;

TEPHRA_API void tephra_scene_desc_init(tephra_scene_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_scene_desc)

/// What the actors name need not exist until the scene is loaded. It replaces a scene of the same
/// name, and loaded scenes follow, as in a hot reload.
TEPHRA_API tephra_result tephra_world_define_scene(tephra_world *world,
                                                   const tephra_scene_desc *desc);

/// The full names of the scenes that are defined. Null past the last.
TEPHRA_API const char *tephra_world_scene_name_at(const tephra_world *world, uint32_t index);

/// Whether an actor of some defined scene nests this one.
TEPHRA_API bool tephra_world_scene_is_nested(const tephra_world *world, const char *name);

/// Partitions the scene, and waits for any mesh that it must measure. Cells then load in steps, or
/// in tephra_world_wait_for_assets(). It does nothing to a scene that is loaded.
TEPHRA_API tephra_result tephra_world_load_scene(tephra_world *world, const char *name);

/// Its actors go at once. The world remembers their damage.
TEPHRA_API tephra_result tephra_world_unload_scene(tephra_world *world, const char *name);

/// A generation of 0 is the null handle.
typedef struct tephra_source
{
    uint32_t index, generation;
} tephra_source;

/// Something that cells load round, such as a player. It serves every loaded scene.
typedef struct tephra_source_desc
{
    uint32_t size;
    tephra_cell_state state; ///< What it asks of the cells in range: activated.
    tephra_position position;
    double priority;    ///< 0. The cells of a higher one come first.
    double range_scale; ///< 1. Multiplies each grid's range.
} tephra_source_desc;

TEPHRA_API void tephra_source_desc_init(tephra_source_desc *desc, size_t size);
TEPHRA_DEFINE_DEFAULT(tephra_source_desc)

/// A null `desc` is the default. Returns the null handle on failure.
TEPHRA_API tephra_source tephra_world_add_source(tephra_world *world,
                                                 const tephra_source_desc *desc);
TEPHRA_API tephra_result tephra_source_move(tephra_world *world, tephra_source source,
                                            tephra_position position);
TEPHRA_API tephra_result tephra_source_remove(tephra_world *world, tephra_source source);

/// For every scene, loaded now or later. Fails if no defined scene has such a layer.
TEPHRA_API tephra_result tephra_world_set_layer(tephra_world *world, const char *name,
                                                tephra_cell_state state);

/// The work that a step may spend on starting actors: 64 by default, and infinity for no limit. An
/// actor costs 1, and warming a small emitter 15 for each second. At least one cluster starts.
TEPHRA_API tephra_result tephra_world_set_activation_budget(tephra_world *world, double budget);

// What the functions below return is valid until the next call of the same function, or the next
// call that changes the world. Each list returns null past its last item.

typedef struct tephra_actor_info
{
    const char *name; ///< In full.
    const char *kind;
    tephra_actor_type type;
    tephra_position position;
    tephra_quat rotation;
    float scale;
    uint32_t scene, cell; ///< Indices for tephra_scene_cell_at().
    bool clustered;       ///< It is in one cluster with the actor before it.
    tephra_effect effect; ///< While it runs, one of these two is not null.
    tephra_destructible object;
} tephra_actor_info;

/// Null unless the actor is running. Scenes are searched in the order of loading, and a scene's
/// name may come first to choose one: "town/farm/door".
TEPHRA_API const tephra_actor_info *tephra_world_find_actor(tephra_world *world, const char *name);

typedef struct tephra_scene_info
{
    const char *name;
    uint32_t grid_count, layer_count, container_count, cell_count, actor_count;
    uint32_t note_count; ///< Only the first 1,000 can be read.
} tephra_scene_info;

/// The loaded scenes, in the order of loading. Below, `scene` is an index in this list.
TEPHRA_API const tephra_scene_info *tephra_world_loaded_scene_at(tephra_world *world,
                                                                 uint32_t index);

typedef struct tephra_cell_info
{
    const char *name; ///< "grid_X_Y_Z_level" or "persistent", then any layers: "_night+rain".
    const char *grid; ///< Null for a persistent cell.
    int64_t x, y, z;
    uint32_t level;
    tephra_bounds bounds; ///< Of its content.
    tephra_bounds cube;   ///< Its place in the grid, which holds the centres of its clusters.
    const char *const *layers;
    uint32_t layer_count;
    uint32_t first_actor, actor_count; ///< For tephra_scene_actor_at().
    tephra_cell_state state, wanted;
} tephra_cell_info;

/// No cell is empty.
TEPHRA_API const tephra_cell_info *tephra_scene_cell_at(tephra_world *world, uint32_t scene,
                                                        uint32_t index);

/// The effects and destructibles, cell by cell.
TEPHRA_API const tephra_actor_info *tephra_scene_actor_at(tephra_world *world, uint32_t scene,
                                                          uint32_t index);

/// A scene, or one instance of a nested scene.
typedef struct tephra_container_info
{
    const char *name; ///< Of the actor that nests it, in full. Empty for the first.
    const char *scene;
    tephra_position position;
    uint32_t actor_count; ///< Directly in it.
    bool disabled;
} tephra_container_info;

TEPHRA_API const tephra_container_info *tephra_scene_container_at(tephra_world *world,
                                                                  uint32_t scene, uint32_t index);

TEPHRA_API const tephra_grid_desc *tephra_scene_grid_at(tephra_world *world, uint32_t scene,
                                                        uint32_t index);

/// With the state that it has now.
TEPHRA_API const tephra_layer *tephra_scene_layer_at(tephra_world *world, uint32_t scene,
                                                     uint32_t index);

/// What was amiss in the scene, such as a dangling reference, and what was done about it. The
/// first 16 are also reported as warnings.
TEPHRA_API const char *tephra_scene_note_at(tephra_world *world, uint32_t scene, uint32_t index);

#endif
