// Finds the camera that shows particles as large as it can without losing any. It fits the sprites
// themselves: the corners of their bounding box are mostly empty, and would leave them small.
#ifndef TEPHRA_CLI_FRAMING_H
#define TEPHRA_CLI_FRAMING_H

#include <tephra/tephra.h>

enum
{
    TP_FRAMING_SIDES = 6,
};

/// Start it as `{.aspect = width / height}`.
typedef struct tp_framing
{
    double aspect;
    bool has_sprites;
    /// How far out each side of the view must lie: right, left, top, bottom, near and far.
    double reach[TP_FRAMING_SIDES];
} tp_framing;

/// Takes in the particles that can be seen now, and returns whether there are any.
bool tp_framing_add(tp_framing *framing, tephra_world *world);

/// Looks along -Z and a little down. With no particles it looks at the origin.
tephra_camera tp_framing_camera(const tp_framing *framing);

#endif
