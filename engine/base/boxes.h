// Boxes along the axes: a tp_box is in floats about some origin, and tephra_bounds are in the
// world.
#ifndef TEPHRA_BASE_BOXES_H
#define TEPHRA_BASE_BOXES_H

#include "base/context.h"
#include "base/space.h"

/// Empty while min is above max.
typedef struct tp_box
{
    float min[3], max[3];
} tp_box;

#define TP_EMPTY_BOX ((tp_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline void tp_box_merge(tp_box *box, const tp_box *other)
{
    for (int c = 0; c < 3; c++)
    {
        box->min[c] = other->min[c] < box->min[c] ? other->min[c] : box->min[c];
        box->max[c] = other->max[c] > box->max[c] ? other->max[c] : box->max[c];
    }
}

static inline void tp_box_include(tp_box *box, tephra_vec3 p)
{
    tp_box_merge(box, &(tp_box){{p.x, p.y, p.z}, {p.x, p.y, p.z}});
}

static inline bool tp_boxes_overlap(const tp_box *a, const tp_box *b)
{
    int all = 1;
    for (int c = 0; c < 3; c++)
        all &= (a->min[c] <= b->max[c]) & (b->min[c] <= a->max[c]);
    return all;
}

static inline int tp_box_longest_axis(const tp_box *box)
{
    int axis = 0;
    for (int c = 1; c < 3; c++)
        if (box->max[c] - box->min[c] > box->max[axis] - box->min[axis])
            axis = c;
    return axis;
}

/// The box round `box` in that basis, then moved by `offset`.
tp_box tp_box_transform(const tp_box *box, const tp_basis *basis, tephra_vec3 offset);

static inline tephra_bounds tp_box_at(const tp_box *box, tephra_position at)
{
    return (tephra_bounds){{at.x + box->min[0], at.y + box->min[1], at.z + box->min[2]},
                           {at.x + box->max[0], at.y + box->max[1], at.z + box->max[2]}};
}

static inline tp_box tp_box_relative(const tephra_bounds *bounds, tephra_position origin)
{
    tephra_vec3 min = tp_narrow(tp_position_minus(bounds->min, origin));
    tephra_vec3 max = tp_narrow(tp_position_minus(bounds->max, origin));
    return (tp_box){{min.x, min.y, min.z}, {max.x, max.y, max.z}};
}

#define TP_EMPTY_BOUNDS                                                                            \
    ((tephra_bounds){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}})

/// A NaN in `other` is passed over.
static inline void tp_bounds_merge(tephra_bounds *bounds, const tephra_bounds *other)
{
    tephra_position *min = &bounds->min, *max = &bounds->max;
    *min = (tephra_position){TP_MIN(other->min.x, min->x), TP_MIN(other->min.y, min->y),
                             TP_MIN(other->min.z, min->z)};
    *max = (tephra_position){TP_MAX(other->max.x, max->x), TP_MAX(other->max.y, max->y),
                             TP_MAX(other->max.z, max->z)};
}

static inline tephra_bounds tp_bounds_minus(tephra_bounds bounds, tephra_position origin)
{
    return (tephra_bounds){tp_position_minus(bounds.min, origin),
                           tp_position_minus(bounds.max, origin)};
}

static inline tephra_bounds tp_bounds_grown(tephra_bounds bounds, double by)
{
    tephra_position all = {by, by, by};
    return (tephra_bounds){tp_position_minus(bounds.min, all),
                           tp_position_plus(bounds.max, all, 1)};
}

/// Round a ball.
static inline tephra_bounds tp_bounds_round(tephra_position centre, double radius)
{
    return tp_bounds_grown((tephra_bounds){centre, centre}, radius);
}

static inline bool tp_bounds_overlap(const tephra_bounds *a, const tephra_bounds *b)
{
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y &&
           b->min.y <= a->max.y && a->min.z <= b->max.z && b->min.z <= a->max.z;
}

static inline bool tp_same_bounds(const tephra_bounds *a, const tephra_bounds *b)
{
    return tp_same_position(a->min, b->min) && tp_same_position(a->max, b->max);
}

/// Narrows `span`, two fractions of the way, to where it is within `margin` of the bounds on every
/// axis. Returns whether anything is left.
bool tp_bounds_clip(const tephra_bounds *bounds, double margin, tephra_position from,
                    tephra_position way, double *span);

#endif
