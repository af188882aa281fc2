// tp_camera_block in engine/render/backend.h
SLOT(binding = 0) layout(std140) uniform Camera
{
    mat4 view_projection;
    vec4 camera_right;
    vec4 camera_up;
};
