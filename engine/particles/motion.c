// Where an effect is at each moment of a step, and the spaces that its emitters live in.
#include "particles/effect.h"

// a * p + b * q
static tephra_quat combine(tephra_quat p, float a, tephra_quat q, float b)
{
    return (tephra_quat){p.x * a + q.x * b, p.y * a + q.y * b, p.z * a + q.z * b,
                         p.w * a + q.w * b};
}

static float dot(tephra_quat p, tephra_quat q)
{
    return p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
}

void tp_effect_move(tp_effect *effect, tp_pose pose, bool teleport)
{
    effect->pose = pose;
    effect->gravity[TEPHRA_SPACE_LOCAL] = tp_basis_inverse(pose.rotation, 1);
    effect->moved = !teleport;
    if (teleport)
    {
        effect->breaks++;
        effect->previous = pose;
        effect->motion = (tp_motion){0};
    }
}

void tp_effect_travel(tp_effect *effect, double dt)
{
    tephra_position way = tp_position_minus(effect->pose.position, effect->previous.position);
    tp_motion motion = {.velocity = {way.x / dt, way.y / dt, way.z / dt},
                        .speed = tp_position_length(way) / dt};

    // q and -q are one rotation, so take the nearer. What is left after removing the part along the
    // new rotation points back along the arc.
    tephra_quat to = effect->pose.rotation, from = effect->previous.rotation;
    float cosine = dot(to, from);
    tephra_quat back = combine(from, cosine < 0 ? -1 : 1, to, -fabsf(cosine));
    float sine = sqrtf(dot(back, back));
    if (sine > 1e-6F)
    {
        motion.backwards = combine(back, 1 / sine, back, 0);
        motion.turn_rate = (float)(atan2f(sine, fabsf(cosine)) / dt);
    }
    if (!tp_is_usable(motion.speed) || !tp_is_usable(motion.turn_rate))
        motion = (tp_motion){0}; // no time passed that a float can hold: as good as a teleport

    effect->motion = motion;
    effect->previous = effect->pose;
    effect->moved = motion.speed > 0 || motion.turn_rate > 0; // the next step must clear it
}

static tephra_vec3 localize_direction(const tp_effect *effect, tephra_position direction)
{
    direction = tp_position_plus((tephra_position){0}, direction, 1.0 / effect->scale);
    return tp_basis_apply(&effect->gravity[TEPHRA_SPACE_LOCAL], tp_narrow(direction));
}

tephra_vec3 tp_effect_localize(const tp_effect *effect, tephra_position position)
{
    return localize_direction(effect, tp_position_minus(position, effect->pose.position));
}

tp_transform tp_emitter_transform(const tp_emitter *emitter)
{
    const tp_effect *effect = emitter->effect;
    if (tp_is_local(emitter))
        return (tp_transform){tp_basis_make(effect->pose.rotation, effect->scale),
                              effect->pose.position};
    return (tp_transform){{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}, emitter->anchor};
}

static tp_frame local_frame(const tp_effect *effect, const tephra_emit_desc *emit)
{
    tp_frame frame = {.rotation = TP_NO_ROTATION, .scale = 1};
    frame.velocity = localize_direction(effect, effect->motion.velocity);
    if (emit)
        frame.push = localize_direction(effect, tp_widen(emit->velocity));
    if (emit && emit->position)
        frame.position = tp_effect_localize(effect, *emit->position);
    return frame;
}

tephra_position tp_effect_birthplace(const tp_effect *effect, double remaining,
                                     const tephra_emit_desc *emit)
{
    if (emit && emit->position)
        return *emit->position;
    return tp_position_plus(effect->pose.position, effect->motion.velocity, -remaining);
}

tp_frame tp_emitter_frame(const tp_emitter *emitter, double remaining, const tephra_emit_desc *emit)
{
    const tp_effect *effect = emitter->effect;
    if (tp_is_local(emitter))
        return local_frame(effect, emit);

    const tp_motion *motion = &effect->motion;
    tephra_position place = tp_effect_birthplace(effect, remaining, emit);
    tp_frame frame = {
        .position = tp_narrow(tp_position_minus(place, emitter->anchor)),
        .travel = tp_narrow(motion->velocity),
        .velocity = tp_narrow(motion->velocity),
        .push = emit ? emit->velocity : (tephra_vec3){0},
        .rotation = effect->pose.rotation,
        .backwards = motion->backwards,
        .turn_rate = motion->turn_rate,
        .scale = effect->scale,
    };
    if (motion->turn_rate > 0)
    {
        double angle = motion->turn_rate * remaining;
        float cosine = (float)cos(angle), sine = (float)sin(angle);
        frame.rotation = combine(effect->pose.rotation, cosine, motion->backwards, sine);
        frame.backwards = combine(effect->pose.rotation, -sine, motion->backwards, cosine);
    }
    return frame;
}
