// Where a draw list's sprites are written.
#ifndef TEPHRA_DRAW_TARGET_H
#define TEPHRA_DRAW_TARGET_H

#include <tephra/draw.h>

_Static_assert(sizeof(tephra_mesh_instance) == sizeof(tephra_sprite),
               "mesh instances follow the sprites, and each takes the room of one");

/// Room in up to two parts, because an upload ring splits at its wrap: the first `split` sprites
/// go to parts[0] and the rest to parts[1]. It is only ever written, and from several threads.
typedef struct tp_sprite_target
{
    tephra_sprite *parts[2];
    uint32_t split;
} tp_sprite_target;

#endif
