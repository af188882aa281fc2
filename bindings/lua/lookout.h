// Notices changes to the files that packs have looked at. It learns of those from the world's own
// reading, so every kind of asset is covered. Each file has a revision, which moves on when the
// file appears, goes, or has other bytes.
#ifndef TEPHRA_LUA_LOOKOUT_H
#define TEPHRA_LUA_LOOKOUT_H

#include "base/context.h"

enum
{
    TP_LOOKOUT_BUCKETS = 256,
};

typedef struct tp_lookout
{
    tp_context *context;
    struct tp_watched_file *files;
    size_t count, capacity;
    uint32_t buckets[TP_LOOKOUT_BUCKETS]; ///< By hash, one more than a file's index, or 0.
    char *buffer; ///< Holds any small file, so that a patrol does not allocate.
    size_t buffer_size;
    size_t turn;        ///< Where the next patrol's reading starts.
    uint32_t revisions; ///< The latest that any file was given.
} tp_lookout;

/// Starts observing the context's files.
void tp_lookout_init(tp_lookout *self, tp_context *context);
void tp_lookout_destroy(tp_lookout *self);

/// Looks at every file's size and stamp, and reads those that differ. A stamp can be too coarse to
/// show a second save, so it also reads a few whose stamps are recent; if `thorough`, all of those,
/// and every small file.
void tp_lookout_patrol(tp_lookout *self, double now, bool thorough);

#endif
