// A scene as it was defined: checked, compact, and shared by every instance of it.
#ifndef TEPHRA_STREAMING_SCENE_H
#define TEPHRA_STREAMING_SCENE_H

#include "streaming/frame.h"
#include "streaming/words.h"

enum
{
    TP_IS_OVERRIDE = 1 << 30, // in `given`, so that an override's is never 0
    TP_OVERRIDE_LINKS = 8,    // what one counts for: each instance needs a copy of the actor
};

/// The part of an actor that many have in common, and then share.
typedef struct tp_traits
{
    tp_word *kind, *grid; // `grid` may be null, and so may an override's `kind`
    const char *source;
    tp_word *const *layers;
    const char *const *references;
    const tephra_argument *params;
    tp_measurement *measurement; // of the kind with those params, if there are any
    const struct tp_actor *overrides;
    uint32_t layer_count, reference_count, param_count, override_count;
    uint32_t given; // what an override sets, or what overrides have set
    bool always_loaded, disabled;
} tp_traits;

typedef struct tp_actor
{
    tp_siting placement;
    const char *name;
    const tp_traits *traits;
    const tephra_bounds *bounds; // may be null
} tp_actor;

static inline bool tp_actor_nests(const tp_actor *actor)
{
    return actor->traits->kind->sort == TP_WORD_SCENE;
}

/// `other` need not have been checked.
bool tp_same_argument(const tephra_argument *kept, const tephra_argument *other);

/// What a scene comes to with all that is nested in it.
typedef struct tp_scene_size
{
    uint64_t actors, containers, links;
    uint32_t depth, longest_name;
} tp_scene_size;

typedef struct tp_scene_layer
{
    tp_word *word;
    tephra_cell_state state;
} tp_scene_layer;

typedef struct tp_scene
{
    tp_word *name;
    const char *source;
    tephra_grid_desc *grids;
    tp_scene_layer *layers;
    tp_actor *actors;
    uint32_t grid_count, layer_count, actor_count;
    tp_index by_name;
    tp_scene_size own; // without what is nested
    bool refers;       // some actor or override has references
    bool confined;     // an untrusted pack had a hand in it
    uint32_t references;
    void (*on_release)(void *user); // may be null
    void *user;

    // For the partition that last met it.
    uint64_t sized_in, listed_in;
    tp_scene_size whole; // a depth of 0: it is being sized

    tp_arena arena;
} tp_scene;

/// Checks and copies. Returns null on failure. The caller holds the one reference.
tp_scene *tp_scene_compile(tp_words *words, const tephra_scene_desc *given);
/// Null is ignored.
void tp_scene_release(tp_scene *scene);

/// The actor whose name is the first `length` bytes, or TP_NO_ITEM.
uint32_t tp_scene_find(const tp_scene *scene, const char *name, size_t length);

/// Fails with a message that starts with `source`, which may be empty. Returns false.
bool tp_scene_fail(tp_context *context, tephra_result result, const char *source,
                   const char *format, ...) TP_PRINTF(4, 5);

#endif
