// Where a draw list's instances are written.
#ifndef TEPHRA_DRAW_TARGET_H
#define TEPHRA_DRAW_TARGET_H

#include <tephra/draw.h>

enum
{
    TP_LAYOUT_COUNT = TEPHRA_LAYOUT_MESH_PARTICLE + 1,
};

/// Room in up to two parts, because an upload ring splits at its wrap: the first `split` instances
/// go to parts[0] and the rest to parts[1]. It is only ever written, and from several threads.
typedef struct tp_instance_room
{
    char *parts[2];
    uint32_t split;
} tp_instance_room;

/// The instances of each layout lie together, in the order of their items.
typedef struct tp_draw_target
{
    tp_instance_room layouts[TP_LAYOUT_COUNT];
} tp_draw_target;

static inline char *tp_instance_at(const tp_instance_room *room, uint32_t index, size_t stride)
{
    return index < room->split ? room->parts[0] + index * stride
                               : room->parts[1] + (index - room->split) * stride;
}

#endif
