// The formulas of a tephra_quad_rule, for one particle. shaders/ring_quad.vert has the same. They
// have no branches, so a loop over them vectorises.
#ifndef TEPHRA_PARTICLES_QUADS_H
#define TEPHRA_PARTICLES_QUADS_H

#include "base/cpu.h"
#include "geometry/vector.h"

#include <tephra/look.h>

typedef struct tp_edges
{
    tephra_vec3 right, up;
} tp_edges;

static TP_ALWAYS_INLINE tephra_vec3 tp_unit_or(tephra_vec3 v, tephra_vec3 fallback)
{
    float square = tp_dot(v, v), scale = 1 / sqrtf(square + 1e-30F);
    bool keep = square > 1e-12F;
    return (tephra_vec3){keep ? v.x * scale : fallback.x, keep ? v.y * scale : fallback.y,
                         keep ? v.z * scale : fallback.z};
}

static TP_ALWAYS_INLINE tephra_vec3 tp_line_of_sight(const tephra_quad_rule *rule,
                                                     tephra_vec3 position)
{
    return tp_unit_or(tp_add_scaled(rule->ahead, position, rule->perspective), rule->ahead);
}

/// `rise` and `run` are the sine and cosine of the rotation.
static TP_ALWAYS_INLINE tp_edges tp_edges_turned(const tephra_quad_rule *rule, float width,
                                                 float height, float rise, float run)
{
    return (tp_edges){tp_add_scaled(tp_scale(rule->right, run * width), rule->up, rise * width),
                      tp_add_scaled(tp_scale(rule->up, run * height), rule->right, -rise * height)};
}

static TP_ALWAYS_INLINE tp_edges tp_edges_upright(const tephra_quad_rule *rule, float width,
                                                  float height, tephra_vec3 position)
{
    tephra_vec3 across = tp_cross(tp_line_of_sight(rule, position), rule->up);
    return (tp_edges){tp_scale(tp_unit_or(across, rule->right), width), tp_scale(rule->up, height)};
}

/// Only the stretch is foreshortened, so a spark that flies at the camera is a dot and not a line.
static TP_ALWAYS_INLINE tp_edges tp_edges_stretched(const tephra_quad_rule *rule, float width,
                                                    float height, tephra_vec3 position,
                                                    tephra_vec3 velocity)
{
    tephra_vec3 sight = tp_line_of_sight(rule, position);
    tephra_vec3 right = tp_unit_or(tp_cross(sight, velocity), rule->right);
    tephra_vec3 body = tp_scale(tp_cross(right, sight), height);
    return (tp_edges){tp_scale(right, width), tp_add_scaled(body, velocity, rule->stretch)};
}

static TP_ALWAYS_INLINE tephra_vec3 tp_quad_centre(const tephra_quad_rule *rule,
                                                   tephra_vec3 position, tp_edges edges)
{
    return tp_add_scaled(tp_add_scaled(position, edges.right, -rule->pivot[0]), edges.up,
                         -rule->pivot[1]);
}

/// `played` frames have gone by, and `random` is in [0, 1).
static TP_ALWAYS_INLINE float tp_quad_frame(const tephra_quad_rule *rule, float played,
                                            float random)
{
    float frame = played > 0 ? played : 0; // and not NaN
    frame = frame < rule->last_frame ? frame : rule->last_frame;
    float whole = (float)(int32_t)frame, fraction = (frame - whole) * (float)rule->blend;
    whole += (float)(int32_t)(random * rule->frames) * (float)rule->random_start;
    whole -= rule->frames * (float)(int32_t)((whole + 0.5F) / rule->frames);
    frame = whole + fraction;
    return frame < rule->frames ? frame : 0;
}

#endif
