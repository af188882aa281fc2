// A loaded scene's cells from above, with -Z up. It is made of rectangles alone, so that it can be
// drawn into memory or over a player's frame.
#ifndef TEPHRA_CLI_CELL_MAP_H
#define TEPHRA_CLI_CELL_MAP_H

#include "pen.h"

typedef struct tp_cell_map
{
    tp_pen pen;                ///< Its scale is that of the text alone.
    float x, y, width, height; ///< In the picture's pixels.
    /// Colours cells by their state and leaves the actors out. Otherwise they go by level.
    bool live;
    const tephra_position *marks; ///< Such as the sources.
    uint32_t mark_count;
} tp_cell_map;

/// `scene` is an index among the loaded.
void tp_cell_map_draw(const tp_cell_map *map, tephra_world *world, uint32_t scene);

#endif
