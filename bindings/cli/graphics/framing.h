// Finds the camera that shows a scene as large as it can without losing any. It fits the sprites
// and vertices themselves: the corners of their bounding box are mostly empty, and would leave them
// small.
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
    bool has_points;
    bool oblique; ///< It has objects, which look flat from straight ahead.
    bool aside;   ///< See tp_framing_step_aside().
    /// How far out each side of the view must lie: right, left, top, bottom, near and far.
    double reach[TP_FRAMING_SIDES];
    double spots, buried; ///< How many have been taken in, and how much of them is below 0.
    double lowest;
} tp_framing;

/// Takes in what can be seen now, and returns whether there is anything.
bool tp_framing_add(tp_framing *framing, tephra_world *world);

/// Takes in a box that objects are in.
void tp_framing_add_box(tp_framing *framing, const tephra_bounds *box);

/// If what was taken in is long and would be seen from one end, like a laser, this empties the
/// framing to take it in again from the side, and returns true.
bool tp_framing_step_aside(tp_framing *framing);

/// A height for the ground: 0, unless that would hide much of what was taken in.
double tp_framing_ground(const tp_framing *framing);

/// Looks along -Z and a little down, or at objects from the right and higher up. With nothing to
/// see it looks at the origin.
tephra_camera tp_framing_camera(const tp_framing *framing);

#endif
