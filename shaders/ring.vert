#version 330 core
// One quad that faces the camera, for each tephra_ring_particle.
#include "slots.glsl"
#include "camera.glsl"
#include "ring.glsl"

void main()
{
    float age = seconds_old() * ageing();
    float n = age / lifetime;
    vec3 arm = turned(corner * size_at(n), camera_right.xyz, camera_up.xyz, age);
    put_corner(position_at(age, n) + arm, n);
}
