// Where an actor or a nested scene stands. The arithmetic is in doubles, so that a far actor falls
// on the same side of a border as its numbers say.
#ifndef TEPHRA_STREAMING_FRAME_H
#define TEPHRA_STREAMING_FRAME_H

#include "base/boxes.h"

typedef struct tp_siting
{
    tephra_position position;
    tephra_quat rotation;
    float scale;
} tp_siting;

/// `inner` is given in the frame of `outer`.
tp_siting tp_siting_nest(const tp_siting *outer, const tp_siting *inner);
tephra_position tp_siting_apply(const tp_siting *placement, tephra_position point);

/// A box by its centre and its sides, which moving it leaves exact.
typedef struct tp_extent
{
    tephra_position centre, sides;
} tp_extent;

tp_extent tp_extent_of(const tephra_bounds *bounds);
tephra_bounds tp_extent_bounds(const tp_extent *extent);
/// The box round `bounds`, once that is placed.
tp_extent tp_siting_extent(const tp_siting *placement, const tephra_bounds *bounds);

#endif
