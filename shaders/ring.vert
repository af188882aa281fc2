#version 330 core
// One quad that faces the camera, for each tephra_ring_particle.
#include "slots.glsl"
#include "camera.glsl"
#include "blend.glsl"
#include "thin.glsl"
#include "ring.glsl"

void main()
{
    float age = seconds_old() * ageing();
    float n = age / lifetime;
    vec3 right = camera_right * size_at(n), up = camera_up * size_at(n);
    spin_edges(right, up, age);
    put_corner(position_at(age, n), right, up, n);
}
