#version 330 core
// One quad for each tephra_strip_segment.
#include "slots.glsl"
#include "camera.glsl"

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
    gl_Position = view_projection * vec4(point.xyz + side * (2.0 * corner.y), 1.0);
    uv = vec2(point.w, 0.5 - corner.y);
    tint = at_head ? head_color : tail_color;
}
