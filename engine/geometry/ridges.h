// Which edges of a mesh stand out, so that a body can catch on them.
#ifndef TEPHRA_GEOMETRY_RIDGES_H
#define TEPHRA_GEOMETRY_RIDGES_H

#include "geometry/triangles.h"

enum
{
    TP_CANCEL_INTERVAL = 4096, // triangles or edges between looks at whether a load is cancelled
};

/// Clears the `ridges` bit of each edge that is flat or hollow. Fails only for want of memory.
bool tp_find_ridges(tp_context *context, tp_triangle *items, uint32_t count);

#endif
