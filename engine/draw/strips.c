#include "draw/strips.h"

#include "draw/half.h"
#include "geometry/vector.h"

// Two nodes that are closer, as a part of their distance from the eye, differ only by rounding.
static const float SAME_PLACE = 2e-6F;
// A turn of over 120 degrees on the screen folds the strip over, so no mitre is over 2 widths long.
static const float FOLDS = -0.5F;

void tp_strip_add_across(tp_strip *strip, const tp_strip_node *node, tephra_vec3 side)
{
    tephra_strip_point point = {
        .position = {node->position.x, node->position.y, node->position.z},
        .side = {side.x, side.y, side.z},
    };
    for (int c = 0; c < 3; c++)
    {
        point.position[c] = tp_tame(point.position[c]);
        point.side[c] = tp_tame(point.side[c]);
        strip->box->min[c] = TP_MIN(strip->box->min[c], point.position[c] - fabsf(point.side[c]));
        strip->box->max[c] = TP_MAX(strip->box->max[c], point.position[c] + fabsf(point.side[c]));
    }
    tp_half_color(node->color, point.color);
    if (strip->has_point)
    {
        point.u = strip->length +=
            tp_length(tp_sub(tp_vec3_of(point.position), tp_vec3_of(strip->point.position)));
        strip->segments[strip->count++] = (tephra_strip_segment){strip->point, point};
    }
    strip->point = point;
    strip->has_point = true;
}

static tephra_vec3 side_of(const tp_strip *strip, tephra_vec3 way, tephra_vec3 sight,
                           tephra_vec3 fallback)
{
    return tp_direction(strip->folded ? tp_cross(sight, way) : tp_cross(way, sight), fallback);
}

// Writes the waiting node. Its side is square to the line of sight, and mitred between the ways in
// and out as the eye sees them.
static void put_node(tp_strip *strip, const tephra_vec3 *after)
{
    const tp_eye *eye = strip->eye;
    tephra_vec3 here = strip->node.position, sight = eye->perspective ? here : eye->forward;
    tephra_vec3 in = eye->up, out;
    if (strip->has_point)
        in = side_of(strip, tp_sub(here, strip->before), sight, strip->side);
    out = after ? side_of(strip, tp_sub(*after, here), sight, in) : in;
    in = strip->has_point ? in : out;
    if (tp_dot(in, out) < FOLDS)
    {
        out = tp_scale(out, -1);
        strip->folded = !strip->folded;
    }
    tephra_vec3 mitre = tp_add(in, out);
    tp_strip_add_across(strip, &strip->node,
                        tp_scale(mitre, strip->node.width / tp_dot(mitre, mitre)));
    strip->before = here;
    strip->side = out;
}

void tp_strip_add(tp_strip *strip, const tp_strip_node *node)
{
    tephra_vec3 way = tp_sub(node->position, strip->node.position);
    if (strip->has_node &&
        tp_dot(way, way) > SAME_PLACE * SAME_PLACE * tp_dot(node->position, node->position))
        put_node(strip, &node->position);
    strip->node = *node;
    strip->has_node = true;
}

uint32_t tp_strip_finish(tp_strip *strip, float start, float tile)
{
    if (strip->has_node && strip->has_point)
        put_node(strip, NULL);
    float metres = tile > 0 ? tile : strip->length, scale = metres > 0 ? 1 / metres : 0;
    for (tephra_strip_segment *segment = strip->segments; segment < strip->segments + strip->count;
         segment++)
    {
        segment->tail.u = tp_tame(start + (strip->length - segment->tail.u) * scale);
        segment->head.u = tp_tame(start + (strip->length - segment->head.u) * scale);
    }
    return strip->count;
}
