#version 330 core
// One quad for each tephra_strip_segment.
#include "slots.glsl"
#include "camera.glsl"
#include "blend.glsl"
#include "thin.glsl"

layout(location = 0) in vec2 corner; // -0.5 to 0.5: from tail to head, and across
layout(location = 1) in vec4 tail_position_and_u;
layout(location = 2) in vec3 tail_side;
layout(location = 3) in vec4 tail_color;
layout(location = 4) in vec4 head_position_and_u;
layout(location = 5) in vec3 head_side;
layout(location = 6) in vec4 head_color;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 tint;

void main()
{
    // Chosen and not mixed, so that two segments put the corners that they share in one place.
    bool at_head = corner.x > 0.0;
    vec4 point = at_head ? head_position_and_u : tail_position_and_u;
    vec3 side = at_head ? head_side : tail_side;
    tint = at_head ? head_color : tail_color;

    // A wide segment that ends in a point is left alone, or all of it would fade towards there.
    vec3 other_side = at_head ? tail_side : head_side;
    float least = least_width(point.xyz) / 2.0;
    if (length(other_side) < 2.0 * least)
    {
        side = side == vec3(0.0) ? other_side * 1e-6 : side; // a point has no direction of its own
        tint = fainter(tint, widen(side, least));
    }
    gl_Position = view_projection * vec4(point.xyz + side * (2.0 * corner.y), 1.0);
    uv = vec2(point.w, 0.5 - corner.y);
}
