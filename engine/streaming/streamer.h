// Decides which cells of the loaded scenes are wanted, and brings them to that state. Positions
// here are those of the scenes, whatever the world's origin has become.
#ifndef TEPHRA_STREAMING_STREAMER_H
#define TEPHRA_STREAMING_STREAMER_H

#include "streaming/partition.h"

enum
{
    TP_CELLS_LOADING = 4,          // at a time, and begun in one step
    TP_MOST_CONFINED_WORK = 65536, // in a step, even inside an untrusted scene's cluster
};

/// How the streamer reaches effects, destructibles and their assets.
typedef struct tp_stagehand
{
    void *user;
    tp_kind_measurer *measure;
    /// Asks for a kind's assets. It fails only for lack of memory.
    bool (*hold)(void *user, tp_word *kind);
    void (*release)(void *user, tp_word *kind);
    bool (*is_ready)(void *user, const tp_word *kind);
    /// Adds what it cost to `*work`. Returns generation 0, with an error, on failure.
    tp_handle (*start)(void *user, const tp_partition *partition, uint32_t node, double *work);
    /// Returns false if the host had removed it for good.
    bool (*stop)(void *user, const tp_word *kind, tp_handle live);
} tp_stagehand;

typedef enum tp_phase
{
    TP_PHASE_WAITING,
    TP_PHASE_LOADING, // from here on the cell holds its members' kinds
    TP_PHASE_LOADED,
    TP_PHASE_STARTING, // from here on members may be running
    TP_PHASE_RUNNING,
} tp_phase;

/// A cell that is wanted or is not yet unloaded. No other costs any time.
typedef struct tp_errand
{
    tp_partition *partition;
    tp_cell *cell;
    tephra_cell_state wanted, asked; // `asked` is `wanted` in the making
    double priority, distance;       // of the foremost source that asks
    tp_phase phase;
    uint32_t done; // members that are ready, or that have been started
    bool urgent;   // it was running before a reload, so it does not wait for the budget
} tp_errand;

typedef struct tp_source
{
    tephra_source_desc desc;
    uint32_t generation;
    bool exists;
} tp_source;

/// Start it zeroed, with `context`, `words`, `stagehand` and `budget`.
typedef struct tp_streamer
{
    tp_context *context;
    tp_words words;
    tp_stagehand stagehand;
    double budget;
    TP_LIST(struct { tp_partition *partition; }) loaded;
    TP_LIST(tp_source) sources;
    TP_LIST(tp_errand) errands;
    bool restless; // a source, a layer or a scene has changed since the last survey
    bool relayer;  // the states of the sets of layers are out of date
    bool outdated; // definitions have changed since the scenes were partitioned
    bool busy;     // a hook may be running, which must not load or unload
    bool starved;  // memory ran out in this update
} tp_streamer;

/// A step's worth of loading and starting. Returns false if memory ran out; it tries again later.
bool tp_streamer_step(tp_streamer *self);
/// Does all that needs no waiting, past every budget. Returns whether there was anything.
bool tp_streamer_settle(tp_streamer *self);

tephra_cell_state tp_streamer_cell_state(const tp_streamer *self, const tp_cell *cell);

static inline tephra_cell_state tp_layer_state(const tp_scene_layer *layer)
{
    return layer->word->is_set ? layer->word->state : layer->state;
}

// loading.c

tephra_result tp_streamer_load(tp_streamer *self, tp_scene *scene);
void tp_streamer_unload(tp_streamer *self, uint32_t index);
/// Partitions the loaded scenes again if they are `outdated`. What has not changed runs on.
void tp_streamer_refresh(tp_streamer *self);
/// Once no scene is loaded or installed.
void tp_streamer_destroy(tp_streamer *self);

// For loading.c

/// The cell's errand, which it makes if need be. Null if there is no memory.
tp_errand *tp_streamer_errand(tp_streamer *self, tp_partition *partition, tp_cell *cell);
bool tp_errand_hold(tp_streamer *self, tp_errand *errand);
void tp_streamer_stop_node(tp_streamer *self, tp_node *node);
/// Brings each cell down to what is wanted of it, and forgets those that are unloaded.
void tp_streamer_lower(tp_streamer *self);
/// Finds out what is wanted, and starts the urgent cells.
void tp_streamer_resume(tp_streamer *self);

#endif
