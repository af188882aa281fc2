// A tephra_ring_particle as it is now, by the formulas of tephra/ring.h.

// tp_ring_block in engine/render/backend.h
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
    float facing; // from here on, the tephra_quad_rule
    vec2 pivot;
    vec3 rule_right;
    float stretch;
    vec3 rule_up;
    float frame_count;
    vec3 ahead;
    float perspective;
    vec3 pace; // per_life, per_second and last_frame
    float random_start;
    float blends;
    float slowing;
};

const float TICKS = 262144.0; // TEPHRA_RING_TICKS
const float CELL = 512.0;     // TEPHRA_RING_CELL

layout(location = 0) in vec2 corner; // -0.5 to 0.5, Y up
layout(location = 1) in vec3 birth_position;
layout(location = 2) in uint birth;
layout(location = 3) in vec3 velocity;
layout(location = 4) in vec4 random;
layout(location = 5) in uvec4 cell;

SLOT(location = 0) out vec2 uv;
SLOT(location = 1) out vec4 tint;

float seconds_old()
{
    return float(now - birth) / TICKS;
}

float ageing()
{
    return 1.0 + random.x * lifetime_randomness;
}

vec3 to_world(vec3 v)
{
    return basis_x.xyz * v.x + basis_y.xyz * v.y + basis_z.xyz * v.z;
}

vec3 position_at(float age, float n)
{
    vec3 cells = vec3((cell.xyz - origin_cell + 32768u) & 65535u) - 32768.0;
    vec3 here = cells * CELL + birth_position
              + (velocity * (travel.x + travel.y * n) + gravity * (age * 0.5)) * age;
    return to_world(here) + offset;
}

float size_at(float n)
{
    vec2 ends = mix(sizes.xz, sizes.yw, random.y);
    return mix(ends.x, ends.y, n);
}

// Turns a square's edges by the particle's spin.
void spin_edges(inout vec3 right, inout vec3 up, float age)
{
    float rotation = mix(spin.x, spin.y, random.z) * age;
    float sine = sin(rotation);
    float cosine = cos(rotation);
    vec3 turned = right * cosine + up * sine;
    up = up * cosine - right * sine;
    right = turned;
}

void put_corner(vec3 centre, vec3 right, vec3 up, float n)
{
    vec4 fade = color_amount < 0.0 ? vec4(vec3(1.0), 6.7 * n * (1.0 - n) * (1.0 - n))
                                   : vec4(n * color_amount);
    tint = clamp(mix(least_color, most_color, random.w) * fade, vec4(0.0),
                 vec4(vec3(LARGEST_HALF), 1.0));
    vec4 clip = project_corner(centre, right, up, corner, tint);

    // One that has aged faster than its elders keeps its slot, and is put out of view.
    gl_Position = n < 1.0 ? clip : vec4(2.0, 2.0, 2.0, 1.0);
    uv = vec2(0.5 + corner.x, 0.5 - corner.y);
}
