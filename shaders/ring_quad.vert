#version 330 core
// ring.vert under a tephra_quad_rule. engine/particles/quads.h has the same formulas.
#include "slots.glsl"
#include "camera.glsl"
#include "blend.glsl"
#include "thin.glsl"
#include "ring.glsl"

const float FACING_VELOCITY = 1.0, FACING_AXIS = 2.0; // tephra_facing

SLOT(location = 2) flat out float frame;

vec3 unit_or(vec3 v, vec3 fallback)
{
    float square = dot(v, v);
    return square > 1e-12 ? v * inversesqrt(square) : fallback;
}

float frame_at(float n)
{
    uvec4 bits = uvec4(random * 65535.0 + 0.5);
    float start = floor(float(bits.x ^ bits.y ^ bits.z ^ bits.w) / 65536.0 * frame_count);
    float slowness = slowing * float((bits.x + bits.y + bits.z + bits.w) & 65535u) / 65536.0;
    float played = min((n * pace.x + seconds_old() * pace.y) * (1.0 - slowness), pace.z);
    float whole = floor(played) + start * random_start;
    return whole - frame_count * floor((whole + 0.5) / frame_count) + fract(played) * blends;
}

void main()
{
    float age = seconds_old() * ageing();
    float n = age / lifetime;
    float size = size_at(n);
    vec3 position = position_at(age, n);
    vec3 sight = unit_or(ahead + position * perspective, ahead);
    vec3 right = rule_right * size, up = rule_up * size;

    if (facing == FACING_VELOCITY)
    {
        vec3 motion = to_world(velocity * (travel.x + 2.0 * travel.y * n) + gravity * age) * ageing();
        right = unit_or(cross(sight, motion), rule_right) * size;
        up = cross(right, sight) + motion * stretch;
    }
    else if (facing == FACING_AXIS)
        right = unit_or(cross(sight, rule_up), rule_right) * size;
    else
        spin_edges(right, up, age);
    put_corner(position - right * pivot.x - up * pivot.y, right, up, n);
    frame = frame_at(n);
}
