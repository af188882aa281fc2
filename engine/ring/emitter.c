// A ring's settings, clock, expiry and bounds. None of it takes time for each live particle.
#include "ring/state.h"

#include <string.h>

static const double CLOCK_WRAP = 0x1p32 / TEPHRA_RING_TICKS;
// Keeps products of settings finite as floats.
static const double LARGEST_SETTING = 1e9;

static tp_generation no_births(void)
{
    return (tp_generation){TP_EMPTY_BOUNDS, TP_EMPTY_BOX};
}

static void init(tp_emitter *emitter)
{
    *tp_ring_of(emitter) = (tp_ring_state){
        .ring.particles = (tephra_ring_particle *)(emitter->memory + TP_RING_HEADER),
        .ring.capacity = emitter->def->info.max,
        .older = no_births(),
        .newer = no_births(),
    };
}

static float bounded(double value, double least, double greatest)
{
    return (float)fmin(fmax(value, least), greatest);
}

// Both ends of a range, or the one value twice.
static void resolve_ends(const tp_emitter *emitter, const tp_value *value, float ends[2][4])
{
    for (int end = 0; end < 2; end++)
    {
        double numbers[4];
        if (value->kind == TEPHRA_VALUE_CURVE)
            tp_curve_get(&value->curve, tp_timeline_phase(emitter->def, emitter->timeline.time),
                         numbers);
        else
            tp_operand_get(end == 1 && value->kind == TEPHRA_VALUE_RANGE ? &value->b : &value->a,
                           emitter->effect->params, numbers);
        for (int c = 0; c < 4; c++)
            ends[end][c] = bounded(numbers[c], -LARGEST_SETTING, LARGEST_SETTING);
    }
}

static void resolve_pair(const tp_emitter *emitter, const tp_value *value, float scale,
                         float pair[2])
{
    float ends[2][4];
    resolve_ends(emitter, value, ends);
    pair[0] = ends[0][0] * scale;
    pair[1] = ends[1][0] * scale;
}

static float resolve_number(const tp_emitter *emitter, const tp_value *value)
{
    float pair[2];
    resolve_pair(emitter, value, 1, pair);
    return pair[0];
}

static void resolve(tp_emitter *emitter)
{
    const tp_ring_def *def = emitter->def->store_def;
    const tp_effect *effect = emitter->effect;
    tephra_ring *ring = &tp_ring_of(emitter)->ring;
    ring->lifetime = bounded(resolve_number(emitter, &def->lifetime), 1.0 / TEPHRA_RING_TICKS,
                             TEPHRA_MAX_RING_LIFETIME);
    ring->lifetime_randomness = fmaxf(resolve_number(emitter, &def->lifetime_randomness), 0);
    ring->color_amount =
        def->has_color_amount ? fmaxf(resolve_number(emitter, &def->color_amount), 0) : -1;
    float end_velocity = resolve_number(emitter, &def->end_velocity);
    ring->travel[0] = def->motion == TEPHRA_MOTION_XNA ? 1 : (1 + end_velocity) / 2;
    ring->travel[1] = def->motion == TEPHRA_MOTION_XNA ? (end_velocity - 1) / 2 : 0;
    resolve_pair(emitter, &def->start_size, effect->scale, ring->start_size);
    resolve_pair(emitter, &def->end_size, effect->scale, ring->end_size);
    resolve_pair(emitter, &def->spin, 1, ring->spin);
    resolve_ends(emitter, &def->color, ring->color);

    float world[2][4];
    resolve_ends(emitter, &def->gravity, world);
    tephra_vec3 gravity = tp_basis_apply(&effect->gravity[emitter->def->info.space],
                                         (tephra_vec3){world[0][0], world[0][1], world[0][2]});
    memcpy(ring->gravity, &gravity, sizeof ring->gravity);
    tp_ring_of(emitter)->read_valid = tp_ring_of(emitter)->live_valid = false;
}

// Births are in order of time, so this is a search. It gallops from the oldest, where the answer
// usually is, so that its cost does not grow with the ring.
uint64_t tp_ring_first_younger(const tephra_ring *ring, float seconds)
{
    uint64_t low = ring->expired, high = ring->written, reach = 1;
    while (low < high)
    {
        uint64_t probe = low + TP_MIN(reach, (high - low + 1) / 2) - 1;
        if (tp_ring_seconds(ring, tp_ring_at(ring, probe)) < seconds)
            high = probe;
        else
            low = probe + 1;
        reach *= 4;
        reach = TP_MIN(reach, ring->capacity);
    }
    return low;
}

// The least and greatest of n * (travel[0] + travel[1] * n) for n from 0 to `end`.
static void travel_limits(const tephra_ring *ring, float end, float limits[2])
{
    float peak =
        ring->travel[1] == 0 ? 0 : bounded(-ring->travel[0] / (2 * ring->travel[1]), 0, end);
    float at_peak = peak * (ring->travel[0] + ring->travel[1] * peak);
    float at_end = end * (ring->travel[0] + ring->travel[1] * end);
    limits[0] = fminf(fminf(at_peak, at_end), 0);
    limits[1] = fmaxf(fmaxf(at_peak, at_end), 0);
}

static void measure(tp_emitter *emitter)
{
    const tp_ring_state *state = tp_ring_of(emitter);
    const tephra_ring *ring = &state->ring;
    tp_generation all = state->older;
    tp_bounds_merge(&all.positions, &state->newer.positions);
    tp_box_merge(&all.velocities, &state->newer.velocities);
    emitter->extent = tp_box_relative(&all.positions, state->anchor);

    float oldest = tp_ring_seconds(ring, tp_ring_at(ring, ring->expired));
    float age = fminf(oldest * (1 + ring->lifetime_randomness), ring->lifetime), travel[2];
    travel_limits(ring, age / ring->lifetime, travel);
    for (int c = 0; c < 3; c++)
    {
        float slowest = all.velocities.min[c] * ring->lifetime,
              fastest = all.velocities.max[c] * ring->lifetime;
        float fall = ring->gravity[c] * age * age / 2;
        float low = fminf(slowest * travel[1], fastest * travel[0]) + fminf(fall, 0);
        float high = fmaxf(fastest * travel[1], slowest * travel[0]) + fmaxf(fall, 0);
        emitter->extent.min[c] =
            bounded(emitter->extent.min[c] + fminf(low, fminf(fall, 0)), -1e18, 1e18);
        emitter->extent.max[c] =
            bounded(emitter->extent.max[c] + fmaxf(high, fmaxf(fall, 0)), -1e18, 1e18);
    }
}

// Slots come back in order, so one whose particle aged fast waits for those before it.
static void expire(tp_emitter *emitter)
{
    tp_ring_state *state = tp_ring_of(emitter);
    tephra_ring *ring = &state->ring;
    ring->expired = tp_ring_first_younger(ring, ring->lifetime);
    while (ring->expired < ring->written &&
           !tp_ring_is_alive(ring, tp_ring_at(ring, ring->expired)))
        ring->expired++;
    emitter->count = (uint32_t)(ring->written - ring->expired);
    state->read_valid = state->live_valid = false;

    if (ring->expired >= state->generation_start)
    {
        state->older = emitter->count > 0 ? state->newer : no_births();
        state->newer = no_births();
        state->generation_start = ring->written;
    }
    if (emitter->count > 0)
        measure(emitter);
}

// The clock stands still while the ring is empty, since only differences of it matter.
static void update(tp_emitter *emitter, const tp_slice *slice)
{
    tp_ring_state *state = tp_ring_of(emitter);
    state->latest_dt = slice->dt;
    // Anything longer than a lifetime expires all, and a whole turn of the ticks would hide that.
    state->clock = fmod(state->clock + fmin(slice->dt, 2 * TEPHRA_MAX_RING_LIFETIME), CLOCK_WRAP);
    state->ring.now = (uint32_t)llround(state->clock * TEPHRA_RING_TICKS);
    expire(emitter);
}

static void admit(tp_emitter *emitter, const tp_step *step, uint32_t first)
{
    (void)step;
    (void)first;
    expire(emitter);
}

// A change of space would need every record rewritten, so that starts the ring afresh.
static void adopt(tp_emitter *emitter, const tp_emitter *old, const tp_step *step,
                  tephra_block *scratch)
{
    (void)step;
    (void)scratch;
    if (tp_is_local(emitter) != tp_is_local(old))
        return;
    tp_ring_state *state = tp_ring_of(emitter);
    const tephra_ring *from = &tp_ring_of(old)->ring;
    tephra_ring ring = state->ring;
    ring.now = from->now;
    ring.written = from->written;
    ring.expired = from->written - TP_MIN(old->count, ring.capacity);
    *state = *tp_ring_of(old);
    state->ring = ring;
    for (uint64_t cursor = ring.expired, run; cursor < ring.written; cursor += run)
    {
        run = TP_MIN(ring.capacity - cursor % ring.capacity,
                     from->capacity - cursor % from->capacity);
        run = TP_MIN(run, ring.written - cursor);
        memcpy(tp_ring_at(&ring, cursor), tp_ring_at(from, cursor), run * sizeof *ring.particles);
    }
    emitter->serial = old->serial;
    expire(emitter);
}

static double longest_life(const tp_emitter *emitter)
{
    return tp_ring_of(emitter)->ring.lifetime;
}

static float top_speed(const tp_emitter *emitter)
{
    const tp_ring_state *state = tp_ring_of(emitter);
    const tephra_ring *ring = &state->ring;
    tp_box births = state->older.velocities;
    tp_box_merge(&births, &state->newer.velocities);
    float factor = fmaxf(fabsf(ring->travel[0]), fabsf(ring->travel[0] + 2 * ring->travel[1]));
    float speed = 0;
    for (int c = 0; c < 3; c++)
        speed = hypotf(speed, fmaxf(-births.min[c], births.max[c]) * factor +
                                  fabsf(ring->gravity[c]) * ring->lifetime);
    return speed * (1 + ring->lifetime_randomness) *
           (tp_is_local(emitter) ? emitter->effect->scale : 1);
}

static float margin(const tp_emitter *emitter)
{
    const tephra_ring *ring = &tp_ring_of(emitter)->ring;
    float size = fmaxf(fmaxf(fabsf(ring->start_size[0]), fabsf(ring->start_size[1])),
                       fmaxf(fabsf(ring->end_size[0]), fabsf(ring->end_size[1])));
    return tp_look_reach(emitter, size, top_speed);
}

const tp_store tp_ring_store = {
    .init = init,
    .resolve = resolve,
    .update = update,
    .give_birth = tp_ring_give_birth,
    .admit = admit,
    .shed = tp_ring_shed,
    .adopt = adopt,
    .longest_life = longest_life,
    .margin = margin,
    .live = tp_ring_live,
    .read = tp_ring_read,
    .hash = tp_ring_hash,
};

tephra_vec3 tp_ring_split(tephra_position position, uint16_t cell[4])
{
    double parts[3] = {position.x, position.y, position.z};
    for (int c = 0; c < 3; c++)
    {
        double whole = round(parts[c] / TEPHRA_RING_CELL);
        cell[c] = (uint16_t)(int32_t)fmod(whole, 65536);
        parts[c] -= whole * TEPHRA_RING_CELL;
    }
    cell[3] = 0;
    return (tephra_vec3){(float)parts[0], (float)parts[1], (float)parts[2]};
}

const tephra_ring *tp_ring_show(const tp_emitter *emitter, uint64_t id, const tp_eye *eye)
{
    tp_ring_state *state = tp_ring_of(emitter);
    tephra_ring *ring = &state->ring;
    tp_transform transform = tp_emitter_transform(emitter);
    tephra_position way = tp_position_minus(eye->position, transform.origin);
    tephra_vec3 from_corner =
        tp_is_local(emitter)
            ? tp_narrow(way)
            : tp_ring_split(tp_position_plus(state->anchor, way, 1), ring->origin_cell);
    ring->id = id;
    ring->offset[0] = -from_corner.x;
    ring->offset[1] = -from_corner.y;
    ring->offset[2] = -from_corner.z;
    memcpy(ring->basis, transform.basis.axes, sizeof ring->basis);
    if (tp_form_of(emitter->def) == TP_FORM_QUADS)
        ring->rule = tp_look_rule(emitter, eye);
    return ring;
}
