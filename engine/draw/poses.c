#include "draw/poses.h"

#include <string.h>

void tp_poses_destroy(tp_poses *poses, tp_context *context)
{
    tp_release(context, poses->ranges, poses->range_capacity * sizeof(tp_pose_range));
    tp_release(context, poses->table, poses->capacity * sizeof(tephra_part_pose));
}

bool tp_poses_reserve_slots(tp_poses *poses, tp_context *context, uint32_t slots)
{
    size_t before = poses->range_capacity;
    if (slots <= before)
        return true;
    if (!tp_reserve(context, &poses->ranges, &poses->range_capacity, slots, sizeof(tp_pose_range)))
        return false;
    memset(poses->ranges + before, 0, (poses->range_capacity - before) * sizeof(tp_pose_range));
    return true;
}

// A slot that outgrows its place leaves a hole. When the table is full, all start again in one that
// is at most half full, so that is rare.
bool tp_poses_make_room(tp_poses *poses, tp_context *context, size_t lacking)
{
    if (poses->used + lacking <= poses->capacity)
        return true;
    size_t needed = lacking;
    for (size_t slot = 0; slot < poses->range_capacity; slot++)
        needed += poses->ranges[slot].room;
    if (!tp_reserve(context, &poses->table, &poses->capacity, 2 * needed, sizeof(tephra_part_pose)))
        return false;
    memset(poses->ranges, 0, poses->range_capacity * sizeof(tp_pose_range));
    memset(poses->table, 0, poses->capacity * sizeof(tephra_part_pose));
    poses->used = 0;
    return true;
}

tephra_part_pose *tp_poses_claim(tp_poses *poses, uint32_t slot, uint32_t count, uint64_t serial,
                                 uint64_t revision)
{
    tp_pose_range *range = &poses->ranges[slot];
    if (count > range->room)
    {
        *range = (tp_pose_range){.first = (uint32_t)poses->used, .room = count};
        poses->used += count;
    }
    if (range->stamp && range->serial == serial && range->revision == revision)
        return NULL;
    range->serial = serial;
    range->revision = revision;
    range->stamp = ++poses->stamps;
    return poses->table + range->first;
}
