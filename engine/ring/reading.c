// Ring particles on the CPU, by the same formulas as the vertex shader.
#include "ring/state.h"

#include "draw/half.h"
#include "particles/quads.h"

// Only those that are old enough to have died early need a look.
uint32_t tp_ring_live(const tp_emitter *emitter)
{
    tp_ring_state *state = tp_ring_of(emitter);
    const tephra_ring *ring = &state->ring;
    if (emitter->count == 0 || ring->lifetime_randomness == 0)
        return emitter->count;
    if (state->live_valid)
        return state->live;
    uint64_t safe =
        tp_ring_first_younger(ring, 0.999F * ring->lifetime / (1 + ring->lifetime_randomness));
    uint32_t live = emitter->count, slot = (uint32_t)(ring->expired % ring->capacity);
    for (uint64_t left = safe - ring->expired; left > 0;
         left--, slot = slot + 1 == ring->capacity ? 0 : slot + 1)
        live -= !tp_ring_is_alive(ring, &ring->particles[slot]);
    state->live = live;
    state->live_valid = true;
    return live;
}

// Returns `written` if there are not that many.
static uint64_t find_live(tp_ring_state *state, uint32_t index)
{
    const tephra_ring *ring = &state->ring;
    if (ring->lifetime_randomness == 0)
        return TP_MIN(ring->expired + index, ring->written);
    bool resumes = state->read_valid && state->read_index <= index;
    uint64_t cursor = resumes ? state->read_cursor : ring->expired;
    for (uint32_t passed = resumes ? state->read_index : 0; cursor < ring->written; cursor++)
        if (tp_ring_is_alive(ring, tp_ring_at(ring, cursor)) && passed++ == index)
            break;
    state->read_valid = true;
    state->read_index = index;
    state->read_cursor = cursor;
    return cursor;
}

static float mix(const float pair[2], float share)
{
    return pair[0] + (pair[1] - pair[0]) * share;
}

// From the corner of `cell`, in the ring's own space.
static void locate(const tephra_ring *ring, const tephra_ring_particle *particle,
                   const uint16_t *cell, double age, double *here)
{
    double travel = age * (ring->travel[0] + ring->travel[1] * age / ring->lifetime);
    for (int c = 0; c < 3; c++)
        here[c] = (double)(int16_t)(particle->cell[c] - cell[c]) * TEPHRA_RING_CELL +
                  particle->position[c] + particle->velocity[c] * travel +
                  ring->gravity[c] * age * age / 2;
}

static tephra_position position_at(const tp_emitter *emitter, const tephra_ring_particle *particle,
                                   double age)
{
    const tp_ring_state *state = tp_ring_of(emitter);
    const tephra_ring *ring = &state->ring;
    uint16_t cell[4];
    tephra_vec3 corner_to_anchor = tp_ring_split(state->anchor, cell);
    double here[3];
    locate(ring, particle, cell, age, here);

    tephra_position offset =
        tp_position_minus((tephra_position){here[0], here[1], here[2]}, tp_widen(corner_to_anchor));
    tp_transform transform = tp_emitter_transform(emitter);
    return tp_is_local(emitter) ? tp_transform_apply(&transform, tp_narrow(offset))
                                : tp_position_plus(transform.origin, offset, 1);
}

// In the ring's own space.
static tephra_vec3 velocity_at(const tephra_ring *ring, const tephra_ring_particle *particle,
                               float age)
{
    float pace = tp_ring_pace(ring, particle), n = age / ring->lifetime;
    float speed = (ring->travel[0] + 2 * ring->travel[1] * n) * pace;
    return tp_add_scaled(tp_scale(tp_vec3_of(particle->velocity), speed), tp_vec3_of(ring->gravity),
                         age * pace);
}

static void read_color(const tephra_ring *ring, float share, tephra_particle *out)
{
    float base[4], n = out->life;
    for (int c = 0; c < 4; c++)
        base[c] = mix((const float[]){ring->color[0][c], ring->color[1][c]}, share);
    bool fades = ring->color_amount < 0;
    float tint = fades ? 1 : n * ring->color_amount,
          alpha = fades ? 6.7F * n * (1 - n) * (1 - n) : tint;
    out->base_color = (tephra_color){base[0], base[1], base[2], base[3]};
    out->color = (tephra_color){base[0] * tint, base[1] * tint, base[2] * tint, base[3] * alpha};
}

bool tp_ring_read(const tp_emitter *emitter, const struct tp_kernels *kernels, uint32_t index,
                  tephra_particle *out)
{
    (void)kernels;
    tp_ring_state *state = tp_ring_of(emitter);
    const tephra_ring *ring = &state->ring;
    uint64_t cursor = find_live(state, index);
    if (cursor == ring->written)
        return false;

    const tephra_ring_particle *particle = tp_ring_at(ring, cursor);
    float pace = tp_ring_pace(ring, particle), age = tp_ring_seconds(ring, particle) * pace;
    float n = age / ring->lifetime, spin = mix(ring->spin, tp_ring_random(particle, 2));
    const float sizes[2] = {mix(ring->start_size, tp_ring_random(particle, 1)),
                            mix(ring->end_size, tp_ring_random(particle, 1))};
    float size = mix(sizes, n);
    tp_transform transform = tp_emitter_transform(emitter);
    *out = (tephra_particle){
        .position = position_at(emitter, particle, age),
        .old_position = position_at(emitter, particle, fmax(age - state->latest_dt * pace, 0)),
        .velocity = tp_basis_apply(&transform.basis, velocity_at(ring, particle, age)),
        .base_velocity = tp_basis_apply(&transform.basis, tp_vec3_of(particle->velocity)),
        .size = {size, size, size},
        .base_size = {sizes[0], sizes[0], sizes[0]},
        .rotation = spin * age,
        .rotation_rate = spin * pace,
        .base_rotation_rate = spin,
        .life = n,
        .lifetime = ring->lifetime / pace,
        .id = emitter->next_id - (uint32_t)(ring->written - cursor),
    };
    read_color(ring, tp_ring_random(particle, 3), out);
    return true;
}

bool tephra_ring_sprite(const tephra_ring *ring, uint64_t index, tephra_sprite *sprite)
{
    if (index < ring->expired || index >= ring->written ||
        !tp_ring_is_alive(ring, tp_ring_at(ring, index)))
        return false;
    const tephra_ring_particle *particle = tp_ring_at(ring, index);
    float age = tp_ring_seconds(ring, particle) * tp_ring_pace(ring, particle);
    tephra_particle seen = {.life = age / ring->lifetime};
    float size = mix((const float[]){mix(ring->start_size, tp_ring_random(particle, 1)),
                                     mix(ring->end_size, tp_ring_random(particle, 1))},
                     seen.life);
    *sprite = (tephra_sprite){.rotation = mix(ring->spin, tp_ring_random(particle, 2)) * age,
                              .size = {size, size}};

    double here[3];
    locate(ring, particle, ring->origin_cell, age, here);
    read_color(ring, tp_ring_random(particle, 3), &seen);
    const float color[] = {seen.color.r, seen.color.g, seen.color.b, seen.color.a};
    for (int c = 0; c < 3; c++)
        sprite->position[c] = (float)(ring->basis[0][c] * here[0] + ring->basis[1][c] * here[1] +
                                      ring->basis[2][c] * here[2] + ring->offset[c]);
    tp_half_color(color, sprite->color);
    return true;
}

bool tephra_ring_quad(const tephra_ring *ring, uint64_t index, tephra_quad *quad)
{
    tephra_sprite sprite;
    if (!tephra_ring_sprite(ring, index, &sprite))
        return false;
    const tephra_quad_rule *rule = &ring->rule;
    const tephra_ring_particle *particle = tp_ring_at(ring, index);
    float seconds = tp_ring_seconds(ring, particle), age = seconds * tp_ring_pace(ring, particle);
    tp_basis basis;
    memcpy(basis.axes, ring->basis, sizeof basis.axes);
    tephra_vec3 position = tp_vec3_of(sprite.position);
    float size = sprite.size[0];
    tp_edges edges =
        rule->facing == TEPHRA_FACING_VELOCITY
            ? tp_edges_stretched(rule, size, size, position,
                                 tp_basis_apply(&basis, velocity_at(ring, particle, age)))
        : rule->facing == TEPHRA_FACING_AXIS
            ? tp_edges_upright(rule, size, size, position)
            : tp_edges_turned(rule, size, size, sinf(sprite.rotation), cosf(sprite.rotation));
    position = tp_quad_centre(rule, position, edges);

    // Independent of any one of the four numbers, which size, spin and colour already follow.
    const uint16_t *bits = particle->random;
    float random = (float)(bits[0] ^ bits[1] ^ bits[2] ^ bits[3]) / 65536;
    float pace =
        1 - rule->slowing * (float)(uint16_t)(bits[0] + bits[1] + bits[2] + bits[3]) / 65536;
    float played = (age / ring->lifetime * rule->per_life + seconds * rule->per_second) * pace;
    *quad = (tephra_quad){
        .position = {position.x, position.y, position.z},
        .frame = rule->frames > 1 ? tp_quad_frame(rule, played, random) : 0,
        .right = {edges.right.x, edges.right.y, edges.right.z},
        .up = {edges.up.x, edges.up.y, edges.up.z},
    };
    memcpy(quad->color, sprite.color, sizeof quad->color);
    return true;
}

uint64_t tp_ring_hash(const tp_emitter *emitter, const struct tp_kernels *kernels, uint64_t hash)
{
    (void)kernels;
    const tp_ring_state *state = tp_ring_of(emitter);
    const tephra_ring *ring = &state->ring;
    size_t settings =
        offsetof(tephra_ring, color_amount) + sizeof(float) - offsetof(tephra_ring, lifetime);
    hash = tp_hash_words(hash, (const char *)ring + offsetof(tephra_ring, lifetime),
                         settings / sizeof(uint32_t));
    hash = tp_hash_words(hash, &state->anchor, sizeof state->anchor / sizeof(uint32_t));
    hash = tp_hash_words(hash, &ring->now, 1);
    for (uint64_t cursor = ring->expired; cursor < ring->written; cursor++)
        hash = tp_hash_words(hash, tp_ring_at(ring, cursor),
                             sizeof *ring->particles / sizeof(uint32_t));
    return hash;
}
