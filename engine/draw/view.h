// A host's view, moved so that its eye is at (0, 0, 0).
#ifndef TEPHRA_DRAW_VIEW_H
#define TEPHRA_DRAW_VIEW_H

#include "base/boxes.h"
#include "base/context.h"

#include <tephra/draw.h>

typedef struct tp_eye
{
    tephra_position position;
    tephra_vec3 right, up, forward;
    float view_projection[16];
    float planes[6][4]; // a point is inside where each is positive
    bool mirrored, perspective;
    tephra_lighting lighting;
    tephra_draw_pass pass;
} tp_eye;

/// In normalised device coordinates.
typedef struct tp_rect
{
    float min[2], max[2];
} tp_rect;

tephra_result tp_eye_init(tp_eye *eye, tp_context *context, const tephra_view *given);

/// Whether any of `box`, grown by `margin`, may be in view.
bool tp_eye_sees(const tp_eye *eye, const tp_box *box, float margin);

/// Holds all of the screen that the grown box covers.
tp_rect tp_eye_cover(const tp_eye *eye, const tp_box *box, float margin);

static inline float tp_eye_depth(const tp_eye *eye, const float position[3])
{
    return eye->forward.x * position[0] + eye->forward.y * position[1] +
           eye->forward.z * position[2];
}

#endif
