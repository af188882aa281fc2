// Births go through the ordinary spawn kernels in a scratch block, and are then packed into the
// ring.
#include "particles/triggers.h"
#include "ring/state.h"

#include "base/cpu.h"

#include <stdalign.h>

// Forgives a host whose frames add up to just under the interval.
static const double INTERVAL_SLACK = 1e-9;
// Beyond this a position or velocity counts as not finite.
static const float LARGEST = 1e18F;

typedef struct packer
{
    tp_ring_state *state;
    uint32_t key;
    uint16_t cell[4];
    tephra_vec3 corner_to_anchor;
    uint32_t oldest; // ticks: no birth may come before the one that was written last
    tp_box positions;
} packer;

static void measure(float column[3][TEPHRA_LANES], uint32_t count, tp_box *box)
{
    for (int c = 0; c < 3; c++)
    {
        float min = box->min[c], max = box->max[c];
        for (uint32_t lane = 0; lane < count; lane++)
        {
            float value = column[c][lane] = fabsf(column[c][lane]) < LARGEST ? column[c][lane] : 0;
            min = TP_MIN(min, value);
            max = TP_MAX(max, value);
        }
        box->min[c] = min;
        box->max[c] = max;
    }
}

static void pack(packer *self, tephra_block *block, const tp_birth *birth)
{
    tephra_ring *ring = &self->state->ring;
    measure(block->position, birth->count, &self->positions);
    measure(block->base_velocity, birth->count, &self->state->newer.velocities);

    // From the clock's own fraction of a tick, so that rounding does not build up.
    double now = self->state->clock * TEPHRA_RING_TICKS, late = now - round(now);
    tephra_ring_particle *particle = tp_ring_at(ring, ring->written);
    for (uint32_t lane = 0; lane < birth->count; lane++, particle++)
    {
        double age = (double)birth->ages[lane] * TEPHRA_RING_TICKS - late + 0.5;
        self->oldest = age < self->oldest ? (uint32_t)TP_MAX(age, 0) : self->oldest;
        uint32_t a = tp_mix32(birth->hashes[lane] + self->key), b = tp_mix32(a + self->key);
        *particle = (tephra_ring_particle){
            {block->position[0][lane] + self->corner_to_anchor.x,
             block->position[1][lane] + self->corner_to_anchor.y,
             block->position[2][lane] + self->corner_to_anchor.z},
            ring->now - self->oldest,
            {block->base_velocity[0][lane], block->base_velocity[1][lane],
             block->base_velocity[2][lane]},
            {(uint16_t)a, (uint16_t)(a >> 16), (uint16_t)b, (uint16_t)(b >> 16)},
            {self->cell[0], self->cell[1], self->cell[2], 0},
        };
    }
    ring->written += birth->count;
}

static uint32_t count_admitted(tp_emitter *emitter, tp_births births, bool from_host)
{
    double interval = ((const tp_ring_def *)emitter->def->store_def)->min_interval;
    if (from_host && interval > 0 && births.count > 0)
    {
        if (emitter->since_emit + INTERVAL_SLACK < interval)
            return 0;
        if (emitter->count < emitter->def->info.max)
            emitter->since_emit = 0;
        births.count = 1;
    }
    return tp_emitter_fit(emitter, &births);
}

// Each record has its own cell, so the anchor follows the births and nothing is rewritten.
static packer begin_packing(tp_emitter *emitter, tephra_position place)
{
    tp_ring_state *state = tp_ring_of(emitter);
    const tephra_ring *ring = &state->ring;
    if (!tp_is_local(emitter))
    {
        tephra_position moved =
            tp_position_plus(state->anchor, tp_position_minus(place, emitter->anchor), 1);
        state->anchor = emitter->count > 0 ? moved : (tephra_position){0};
        emitter->anchor = place;
    }
    packer self = {state, tp_random_key(emitter->key, 0), .positions = TP_EMPTY_BOX};
    self.corner_to_anchor = tp_ring_split(state->anchor, self.cell);
    self.oldest = emitter->count > 0 ? ring->now - tp_ring_at(ring, ring->written - 1)->birth
                                     : 2U * TEPHRA_MAX_RING_LIFETIME * TEPHRA_RING_TICKS;
    return self;
}

void tp_ring_give_birth(tp_emitter *emitter, const tp_slice *slice, const tp_births *births,
                        const tephra_emit_desc *emit)
{
    uint32_t count = count_admitted(emitter, *births, emit != NULL);
    if (count == 0)
        return;
    packer self = begin_packing(emitter, tp_births_place(emitter, slice, births, emit));
    tp_frame frame = tp_births_frame(emitter, slice, births, emit);
    const tephra_ring *ring = &self.state->ring;
    if (!emit)
        self.state->latest_dt = slice->dt;

    alignas(TP_CACHE_LINE) tephra_block block;
    tp_birth birth;
    birth.frame = &frame;
    for (uint32_t index = 0; index < count; index += birth.count)
    {
        uint32_t before_wrap = ring->capacity - (uint32_t)(ring->written % ring->capacity);
        birth.count = TP_MIN(TP_MIN(count - index, before_wrap), (uint32_t)TEPHRA_LANES);
        tp_prefetch(tp_ring_at(ring, ring->written), birth.count * sizeof *ring->particles);
        slice->step->kernels->begin_births(emitter, &block, births, index, &birth);
        if (births->origins)
            tp_place_children(emitter, &block, births->origins + index, &birth);
        slice->step->kernels->spawn(emitter, &block, &birth, emitter->enabled);
        pack(&self, &block, &birth);
    }

    tephra_bounds born = tp_box_at(&self.positions, self.state->anchor);
    tp_bounds_merge(&self.state->newer.positions, &born);
    tp_emitter_count_births(emitter, count);
}

// A renderer may have a copy of those that have been seen, so they can only go from the old end.
void tp_ring_shed(tp_emitter *emitter, uint32_t count, bool unseen)
{
    tp_ring_state *state = tp_ring_of(emitter);
    if (unseen)
        state->ring.written -= count;
    else
        state->ring.expired += count;
    state->generation_start = TP_MIN(state->generation_start, state->ring.written);
    state->read_valid = state->live_valid = false;
    emitter->count -= count;
}
