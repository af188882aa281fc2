// tp_mesh_block in engine/render/backend.h
SLOT(binding = 3) layout(std140) uniform Mesh
{
    vec4 base_color;
    vec4 to_sun;
    vec4 sun;
    vec4 sky;
    vec4 ground;
    vec4 opacities;
};

// Rotates, and scales by the square of the quaternion's length.
vec3 turn(vec4 q, vec3 v)
{
    return (q.w * q.w - dot(q.xyz, q.xyz)) * v + 2.0 * (dot(q.xyz, v) * q.xyz + q.w * cross(q.xyz, v));
}

vec3 light_on(vec3 normal, bool front)
{
    normal *= (front ? 1.0 : -1.0) / max(length(normal), 1e-6);
    return sun.rgb * max(dot(normal, to_sun.xyz), 0.0) + mix(ground.rgb, sky.rgb, normal.y * 0.5 + 0.5);
}
