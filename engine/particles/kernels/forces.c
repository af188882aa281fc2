// Forces change the base velocity, and flows add to the current one for a slice. Each is a bounded
// or exact step, so none can blow up at any dt. The settings' indices are those of builtins.c.
#include "particles/kernels/fields.h"

#include "particles/noise.h"

// 1 - exp(-x) to within 0.006, and far closer for a small x. It rises from 0 to 1, like that.
static TP_ALWAYS_INLINE float relaxation(float x)
{
    x = clamp(x, 0, 1e6F);
    float series = x * (1 + x * (1 / 2.0F + x * (1 / 6.0F + x * (1 / 24.0F + x * (1 / 120.0F)))));
    return series / (1 + series);
}

// 1 inside, fading to 0 over the outer `falloff` of the radius. A radius of 0 has no edge.
static TP_ALWAYS_INLINE float influence(float distance, float radius, float falloff)
{
    float share = clamp((radius - distance) / (radius * falloff + 1e-18F), 0, 1);
    return radius > 0 ? share : 1;
}

// A velocity loses the share in the fourth column of `change`, and gains the first three.
static void change_velocity(float (*velocity)[TEPHRA_LANES], const tp_basis *given,
                            const scratch *change, size_t count)
{
    const tp_basis basis = *given;
    EACH_LANE(0, count)
    {
        tephra_vec3 before = get(velocity, lane), gain = tp_basis_apply(&basis, get(change, lane));
        put(velocity, lane, tp_add(before, tp_add_scaled(gain, before, -change->columns[3][lane])));
    }
}

static void push(const field *self, const tp_basis *basis, const scratch *change)
{
    change_velocity(self->lanes->base_velocity, basis, change, self->count);
    if (self->emitter->def->storage != TP_STORE_BASE)
        change_velocity(self->lanes->velocity, basis, change, self->count);
}

static void attract(const field *self)
{
    scratch offsets, spare[4], change;
    tp_basis basis = KERNEL(field_offsets)(self, self->lanes->position, &offsets);
    const float *strength = each(self, 1, spare), *radius = each(self, 2, spare + 1);
    const float *falloff = each(self, 3, spare + 2), *by_life = each(self, 5, spare + 3);
    const float *dt = self->dt;
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        tephra_vec3 offset = get(&offsets, lane);
        float distance = tp_length(offset) + 1e-18F;
        float gain = strength[lane] * by_life[lane] * dt[lane] *
                     influence(distance, radius[lane], falloff[lane]);
        // One slice's gain alone never carries a particle past the point.
        gain = gain * dt[lane] > distance ? distance / dt[lane] : gain;
        put(&change, lane, tp_scale(tp_scale(offset, -1 / distance), gain));
        change.columns[3][lane] = 0;
    }
    push(self, &basis, &change);
}

static void swirl(const field *self)
{
    scratch offsets, spare[8], change;
    tp_basis basis = KERNEL(field_offsets)(self, self->lanes->position, &offsets);
    const float *axes = each(self, 1, spare), *speed = each(self, 2, spare + 1);
    const float *pull = each(self, 3, spare + 2), *lift = each(self, 4, spare + 3);
    const float *drag = each(self, 5, spare + 4), *radius = each(self, 6, spare + 5);
    const float *falloff = each(self, 7, spare + 6), *by_life = each(self, 8, spare + 7);
    const float *dt = self->dt;
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        tephra_vec3 axis = unit_axis(get(axes, lane)), offset = get(&offsets, lane);
        tephra_vec3 out = tp_add_scaled(offset, axis, -tp_dot(offset, axis));
        float distance = tp_length(out) + 1e-9F;
        out = tp_scale(out, 1 / distance);
        float inward = pull[lane] * dt[lane] > distance ? distance / dt[lane] : pull[lane];
        tephra_vec3 air = tp_add_scaled(tp_scale(axis, lift[lane]), out, -inward);
        air = tp_add_scaled(air, tp_cross(axis, out), speed[lane]);
        float share = relaxation(drag[lane] * by_life[lane] * dt[lane] *
                                 influence(distance, radius[lane], falloff[lane]));
        put(&change, lane, tp_scale(air, share));
        change.columns[3][lane] = share;
    }
    push(self, &basis, &change);
}

// Moves along the chord to where the turn would end, so the radius holds at any dt.
static void orbit(const field *self)
{
    scratch offsets, spare[4], change;
    tp_basis basis = KERNEL(field_offsets)(self, self->lanes->position, &offsets);
    const float *axes = each(self, 1, spare), *speed = each(self, 2, spare + 1);
    const float *outward = each(self, 3, spare + 2), *by_life = each(self, 4, spare + 3);
    const float *dt = self->dt;
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        tephra_vec3 axis = unit_axis(get(axes, lane)), offset = get(&offsets, lane);
        tephra_vec3 out = tp_add_scaled(offset, axis, -tp_dot(offset, axis));
        float span = by_life[lane] * dt[lane], turns = speed[lane] * span * TURNS_PER_RADIAN;
        float growth = clamp(outward[lane] * span / (tp_length(out) + 1e-9F), -1, 1e9F);
        float half = sine(turns * 0.5F), rate = dt[lane] > 0 ? 1 / dt[lane] : 0;
        tephra_vec3 way = tp_scale(out, growth - (1 + growth) * 2 * half * half);
        way = tp_add_scaled(way, tp_cross(axis, out), (1 + growth) * sine(turns));
        put(&change, lane, tp_scale(way, rate));
        change.columns[3][lane] = 0;
    }
    change_velocity(self->lanes->velocity, &basis, &change, count);
}

// Noise and gusts stay where the effect began, so an effect that moves does not drag them through
// what it has left behind. Returns the origin of the blocks as seen from there, in its units.
static tephra_position pattern_origin(const tp_emitter *emitter)
{
    if (tp_is_local(emitter))
        return (tephra_position){0};
    tephra_position anchor = tp_position_plus(emitter->anchor, emitter->effect->shift, 1);
    return tp_position_plus((tephra_position){0}, tp_position_minus(anchor, emitter->home),
                            1.0 / emitter->effect->scale);
}

static float pattern_scale(const tp_emitter *emitter)
{
    return tp_is_local(emitter) ? 1 : emitter->effect->scale;
}

static void add_octave(const field *self, const tp_noise_origin *given, float frequency,
                       float weight, const float *speed)
{
    const tp_noise_origin origin = *given;
    tephra_block *lanes = self->lanes;
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        tephra_vec3 flow = tp_curl_noise(&origin, tp_scale(get(lanes->position, lane), frequency));
        put(lanes->velocity, lane,
            tp_add_scaled(get(lanes->velocity, lane), flow, speed[lane] * weight));
    }
}

static void stir(const field *self)
{
    const tp_emitter *emitter = self->emitter;
    scratch spare[2];
    alignas(TP_CACHE_LINE) float speed[TEPHRA_LANES];
    const float *strength = each(self, 0, spare), *by_life = each(self, 4, spare + 1);
    const float *dt = self->dt;
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        float wanted = strength[lane] * by_life[lane];
        speed[lane] = dt[lane] > 0 ? wanted : 0;
    }

    // Each octave is twice as fine and half as fast, and together they have the given strength.
    uint32_t octaves = (uint32_t)(clamp(*shared(self, 3), 1, TP_MOST_OCTAVES) + 0.5F);
    float scale = pattern_scale(emitter), frequency = *shared(self, 1);
    float weight = scale * sqrtf(0.75F / (1 - 1 / (float)(1U << 2 * octaves)));
    tephra_position place =
        tp_position_minus(pattern_origin(emitter), tp_drift_of(emitter, self->module).way);
    for (uint32_t octave = 0; octave < octaves; octave++)
    {
        tp_noise_origin origin =
            tp_noise_origin_at(tp_position_plus((tephra_position){0}, place, frequency),
                               tp_module_key(emitter, self->module) + octave);
        add_octave(self, &origin, frequency / scale, weight, speed);
        frequency *= 2;
        weight /= 2;
    }
}

// Gusts are smooth noise in time, which travels downwind.
static void blow(const field *self)
{
    const tp_emitter *emitter = self->emitter;
    const tp_basis *basis = &emitter->effect->gravity[emitter->def->info.space];
    scratch spare[4], change;
    const float *velocity = each(self, 0, spare), *drag = each(self, 1, spare + 1);
    const float *gust = each(self, 2, spare + 2), *by_life = each(self, 4, spare + 3);
    const float *dt = self->dt, *position = (const float *)self->lanes->position;

    const tp_uniform *range = &emitter->uniforms[self->module->inputs->uniform];
    tephra_vec3 mean = tp_add_scaled(tp_vec3_of(range->low), tp_vec3_of(range->span), 0.5F);
    tephra_vec3 lag = tp_scale(mean, *shared(self, 3) / (tp_dot(mean, mean) + 1));
    tephra_position at = pattern_origin(emitter);
    double phase =
        tp_drift_of(emitter, self->module).way.x - (at.x * lag.x + at.y * lag.y + at.z * lag.z);
    phase = fabs(phase) < 0x1p52 ? phase : 0;
    const uint32_t first = tp_module_key(emitter, self->module) + (uint32_t)(int64_t)floor(phase);
    const float start = (float)(phase - floor(phase)), scale = pattern_scale(emitter);
    const tephra_vec3 slope = tp_scale(tp_basis_apply(basis, lag), 1 / (scale * scale));
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        float x = start - tp_dot(get(position, lane), slope);
        uint32_t cell = first + tp_take_whole(&x);
        x = clamp(x, 0, 1);
        float from = tp_random_unit(cell), to = tp_random_unit(cell + 1);
        float surge = 2 * (from + (to - from) * x * x * (3 - 2 * x)) - 1;
        float share = relaxation(drag[lane] * by_life[lane] * dt[lane]);
        put(&change, lane, tp_scale(get(velocity, lane), share * (1 + gust[lane] * surge)));
        change.columns[3][lane] = share;
    }
    push(self, basis, &change);
}

static void limit_speed(const field *self, float (*velocity)[TEPHRA_LANES])
{
    scratch spare;
    const float *limit = each(self, 0, &spare), *dt = self->dt;
    const float scale = pattern_scale(self->emitter);
    const size_t count = self->count;
    EACH_LANE(0, count)
    {
        tephra_vec3 before = get(velocity, lane);
        float kept = clamp(limit[lane] * scale / tp_length(before), 0, 1);
        put(velocity, lane, tp_scale(before, dt[lane] > 0 ? kept : 1));
    }
}

void KERNEL(apply_force)(const field *self)
{
    switch (self->module->kind)
    {
    case TP_CURL_NOISE:
        stir(self);
        break;
    case TP_VORTEX:
        swirl(self);
        break;
    case TP_ATTRACTOR:
        attract(self);
        break;
    case TP_WIND:
        blow(self);
        break;
    case TP_ORBIT:
        orbit(self);
        break;
    case TP_SPEED_LIMIT:
        limit_speed(self, self->lanes->base_velocity);
        if (self->emitter->def->storage != TP_STORE_BASE)
            limit_speed(self, self->lanes->velocity);
        break;
    default:
        break;
    }
}
