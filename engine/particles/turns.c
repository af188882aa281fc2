#include "particles/turns.h"

// Near a whole turn the two ends no longer tell where the pivot is.
static const float LEAST_ANGLE = 1e-3F, MOST_ANGLE = 5;

tp_swing tp_swing_between(tephra_quat from, tephra_quat to)
{
    tephra_quat turn = tp_quat_times(to, tp_quat_inverse(from));
    tephra_vec3 axis = {turn.x, turn.y, turn.z};
    return (tp_swing){tp_direction(axis, TP_UP), 2 * atan2f(tp_length(axis), turn.w)};
}

tephra_quat tp_quat_onto(tephra_vec3 from, tephra_vec3 to)
{
    from = tp_direction(from, (tephra_vec3){0});
    to = tp_direction(to, (tephra_vec3){0});
    float cosine = tp_dot(from, to);
    if (cosine < -0.999999F)
    {
        tephra_vec3 axis = tp_across(from);
        return (tephra_quat){axis.x, axis.y, axis.z, 0};
    }
    tephra_vec3 axis = tp_cross(from, to);
    return tp_quat_or_none((tephra_quat){axis.x, axis.y, axis.z, 1 + cosine});
}

tephra_vec3 tp_swing_point(tp_swing swing, tephra_vec3 from, tephra_vec3 to, float t)
{
    tephra_vec3 chord = tp_sub(to, from);
    if (!(swing.angle > LEAST_ANGLE && swing.angle < MOST_ANGLE))
        return tp_add_scaled(from, chord, t);

    // Round the axis, the chord of a part of an arc is the whole chord, shortened and turned back.
    float along = tp_dot(chord, swing.axis), half = swing.angle / 2;
    tephra_vec3 round = tp_add_scaled(chord, swing.axis, -along);
    round = tp_rotate(tp_quat_about(swing.axis, (t - 1) * half), round);
    return tp_add_scaled(tp_add_scaled(from, swing.axis, along * t), round,
                         sinf(t * half) / sinf(half));
}
