// The poses of the objects that have been drawn. Each object keeps its place in one table, so that
// a copy on the GPU needs only what changes.
#ifndef TEPHRA_DRAW_POSES_H
#define TEPHRA_DRAW_POSES_H

#include "base/context.h"

#include <tephra/draw.h>

/// A slot's place in the table, and what it holds.
typedef struct tp_pose_range
{
    uint32_t first, room;
    uint64_t serial, revision; // the object's
    uint64_t stamp;            // no other contents of any range have had it, or 0 for none
} tp_pose_range;

/// Starts zeroed.
typedef struct tp_poses
{
    tp_pose_range *ranges; // by slot
    tephra_part_pose *table;
    size_t range_capacity, capacity, used;
    uint64_t stamps;
} tp_poses;

void tp_poses_destroy(tp_poses *poses, tp_context *context);

bool tp_poses_reserve_slots(tp_poses *poses, tp_context *context, uint32_t slots);

/// What the table must have free for the slot to hold `count`.
static inline uint32_t tp_poses_lack(const tp_poses *poses, uint32_t slot, uint32_t count)
{
    return count > poses->ranges[slot].room ? count : 0;
}

/// Makes room for a view's objects, which lack that many in all. Every slot may lose its place.
bool tp_poses_make_room(tp_poses *poses, tp_context *context, size_t lacking);

/// Gives the slot a place for `count`. Returns where to write them, or null if they are there.
tephra_part_pose *tp_poses_claim(tp_poses *poses, uint32_t slot, uint32_t count, uint64_t serial,
                                 uint64_t revision);

#endif
