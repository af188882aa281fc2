// tp_camera_block in engine/render/backend.h
SLOT(binding = 0) layout(std140) uniform Camera
{
    mat4 view_projection;
    vec3 camera_right;
    float pixel;
    vec3 camera_up;
};
