// The names that scenes use, each kept once for a world, with what is known of the thing named.
#ifndef TEPHRA_STREAMING_WORDS_H
#define TEPHRA_STREAMING_WORDS_H

#include "base/arena.h"
#include "base/names.h"
#include "streaming/index.h"

#include <tephra/scene.h>

/// The first three are those of tephra_actor_type.
typedef enum tp_word_class
{
    TP_WORD_EFFECT,
    TP_WORD_DESTRUCTIBLE,
    TP_WORD_SCENE,
    TP_WORD_GRID,
    TP_WORD_LAYER,
} tp_word_class;

typedef struct tp_measurement
{
    tephra_bounds bounds;
    uint64_t checked_in, measured_in; // partitions
} tp_measurement;

typedef struct tp_word
{
    const char *text;
    tp_word_class sort;

    // The partition that last met the word, and the place that it has there.
    uint64_t met_in;
    uint32_t place;

    struct tp_scene *scene; // that is installed under this name

    bool is_set; // a layer, by the host
    tephra_cell_state state;

    // An effect or destructible.
    tp_measurement measurement; // with no params
    uint32_t holds;             // actors of this kind in cells that are loading or loaded
    bool is_held;               // its assets have been asked for
    bool refused;               // a failure to start one has been reported
} tp_word;

/// Start it with the arena's context and `default_pack`. Words stay where they are until it is
/// destroyed.
typedef struct tp_words
{
    tp_arena arena;
    tp_index index;
    tp_word **all;
    size_t capacity;
    uint32_t count;
    const char *default_pack; // what a bare name may mean; never null
} tp_words;

tp_word *tp_words_find(const tp_words *words, tp_word_class sort, const char *text);
/// Finds or makes it. Null if there is no memory.
tp_word *tp_words_add(tp_words *words, tp_word_class sort, const char *text);
/// The installed scene that a name, perhaps bare, means. Records no error.
struct tp_scene *tp_words_scene(const tp_words *words, const char *name);
/// Offers the names of installed scenes, or all of another sort.
void tp_words_suggest(const tp_words *words, tp_word_class sort, tp_suggestion *suggestion);
void tp_words_destroy(tp_words *words);

#endif
