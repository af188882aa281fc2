// tp_surface_block in engine/render/backend.h
SLOT(binding = 1) layout(std140) uniform Surface
{
    float fades;
    float covers;
    float cutout;
    float depth_sign;
    float encode_srgb;
};
