#version 330 core
// One quad that faces the camera, for each tephra_ring_particle, by the formulas of tephra/ring.h.

#ifdef VULKAN // as in sprite.vert
#extension GL_ARB_separate_shader_objects : require
#extension GL_ARB_shading_language_420pack : require
#define SLOT(slot) layout(slot)
#else
#define SLOT(slot)
#endif

// tp_camera_block and tp_ring_block in engine/render/backend.h
SLOT(binding = 0) layout(std140) uniform Camera
{
    mat4 view_projection;
    vec4 camera_right;
    vec4 camera_up;
};

SLOT(binding = 2) layout(std140) uniform Ring
{
    uvec3 origin_cell;
    uint now;
    vec4 basis_x, basis_y, basis_z;
    vec3 offset;
    float lifetime;
    vec3 gravity;
    float lifetime_randomness;
    vec4 sizes;
    vec2 spin;
    vec2 travel;
    vec4 least_color, most_color;
    float color_amount;
};

const float TICKS = 262144.0; // TEPHRA_RING_TICKS
const float CELL = 512.0;     // TEPHRA_RING_CELL
const float LARGEST_HALF = 65504.0;

layout(location = 0) in vec2 corner; // -0.5 to 0.5, Y up
layout(location = 1) in vec3 birth_position;
layout(location = 2) in uint birth;
layout(location = 3) in vec3 velocity;
layout(location = 4) in vec4 random;
layout(location = 5) in uvec4 cell;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 tint;

void main()
{
    float age = float(now - birth) / TICKS * (1.0 + random.x * lifetime_randomness);
    float n = age / lifetime;

    vec3 cells = vec3((cell.xyz - origin_cell + 32768u) & 65535u) - 32768.0;
    vec3 here = cells * CELL + birth_position
              + (velocity * (travel.x + travel.y * n) + gravity * (age * 0.5)) * age;
    vec3 centre = basis_x.xyz * here.x + basis_y.xyz * here.y + basis_z.xyz * here.z + offset;

    vec2 ends = mix(sizes.xz, sizes.yw, random.y);
    vec2 arm = corner * mix(ends.x, ends.y, n);
    float rotation = mix(spin.x, spin.y, random.z) * age;
    float sine = sin(rotation);
    float cosine = cos(rotation);
    vec3 position = centre + camera_right.xyz * (arm.x * cosine - arm.y * sine)
                  + camera_up.xyz * (arm.x * sine + arm.y * cosine);

    // One that has aged faster than its elders keeps its slot, and is put out of view.
    gl_Position = n < 1.0 ? view_projection * vec4(position, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
    uv = vec2(0.5 + corner.x, 0.5 - corner.y);

    vec4 fade = color_amount < 0.0 ? vec4(vec3(1.0), 6.7 * n * (1.0 - n) * (1.0 - n))
                                   : vec4(n * color_amount);
    tint = clamp(mix(least_color, most_color, random.w) * fade, vec4(0.0),
                 vec4(vec3(LARGEST_HALF), 1.0));
}
