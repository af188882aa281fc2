// Turns lines of points into strips of quads that share their edges.
#ifndef TEPHRA_DRAW_STRIPS_H
#define TEPHRA_DRAW_STRIPS_H

#include "draw/view.h"

#include <tephra/figure.h>

/// A place on a strip, relative to the eye.
typedef struct tp_strip_node
{
    tephra_vec3 position;
    float width;
    float color[4];
} tp_strip_node;

/// A strip that is being written, from its tail to its head.
typedef struct tp_strip
{
    const tp_eye *eye;
    tephra_strip_segment *segments; // with room for one fewer than it gets nodes
    tp_box *box;                    // grows to hold them
    uint32_t count;                 // of segments
    float length;
    bool has_point, has_node;
    bool folded;              // an odd number of times
    tephra_strip_point point; // the latest that was written
    tp_strip_node node;       // waits for the next, which decides its side
    tephra_vec3 before, side; // the position of the node before it, and that one's side
} tp_strip;

/// For a strip that faces the eye. A node that is where the last one was takes its place.
void tp_strip_add(tp_strip *strip, const tp_strip_node *node);
/// For one that does not, and so has no use for the node's width.
void tp_strip_add_across(tp_strip *strip, const tp_strip_node *node, tephra_vec3 side);

/// Lays the texture along it: `start` at its head, and a repeat in each `tile` metres from there,
/// or one in all if that is 0. Returns the number of its segments.
uint32_t tp_strip_finish(tp_strip *strip, float start, float tile);

#endif
