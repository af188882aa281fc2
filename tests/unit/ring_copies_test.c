// Ring emitters' buffers and their cursors, against a model of a GPU that runs each draw late, and
// only then looks at what its slots hold.
#include "render/renderer.h"
#include "unit/rationed.h"
#include "unit/stage.h"

#include <stdlib.h>

enum
{
    RINGS = 4,
    MOST_PARTICLES = 400,
    MOST_COMMANDS = 1 << 13,
    STRIDE = sizeof(tephra_ring_particle),
};

// A particle's `birth` is its number, and its `random` names its ring.
typedef struct model_ring
{
    tephra_ring ring;
    tephra_ring_particle particles[MOST_PARTICLES];
    double births[MOST_PARTICLES];
    double rate, lifetime, owed;
    uint64_t shown; ///< `written` at its latest draw.
    bool hidden;
} model_ring;

typedef struct model_buffer
{
    uint32_t users; ///< Its owner, and each draw that has not run.
    size_t size;
    tephra_ring_particle slots[];
} model_buffer;

/// A draw, or with no buffer a fence.
typedef struct command
{
    model_buffer *buffer;
    size_t slot;
    uint32_t count, first;
    uint16_t ring;
} command;

typedef struct model
{
    tp_backend backend;
    rationed memory;
    tp_context context;
    tp_renderer renderer;
    uint64_t random, next_id;
    double time;
    model_ring rings[RINGS];

    command commands[MOST_COMMANDS];
    uint64_t submitted, done, fences[TP_FENCE_SLOTS];
    uint32_t queued_fences;
    const model_ring *drawing;
    uint64_t next_drawn;
    double refusals; ///< The chance that a write or a fence fails.
} model;

static model *unwrap(tp_backend *backend)
{
    return (model *)backend;
}

static bool chance(model *m, double share)
{
    return next_random(&m->random) < share;
}

static uint32_t up_to(model *m, uint32_t most)
{
    return 1 + (uint32_t)(next_random(&m->random) * most);
}

static void let_go(model_buffer *buffer)
{
    if (--buffer->users == 0)
        free(buffer);
}

static void run_gpu(model *m, uint32_t fences_left)
{
    while (m->done < m->submitted && (m->queued_fences > fences_left || fences_left == 0))
    {
        const command *next = &m->commands[m->done++ % MOST_COMMANDS];
        for (uint32_t i = 0; i < next->count; i++)
        {
            assert_int_equal(next->buffer->slots[next->slot + i].random[0], next->ring);
            assert_int_equal(next->buffer->slots[next->slot + i].birth, next->first + i);
        }
        if (next->buffer)
            let_go(next->buffer);
        else
            m->queued_fences--;
    }
}

static void enqueue(model *m, command next)
{
    assert_true(m->submitted - m->done < MOST_COMMANDS);
    m->commands[m->submitted++ % MOST_COMMANDS] = next;
}

static void do_nothing(tp_backend *backend)
{
    (void)backend;
}

static tp_buffer create_buffer(tp_backend *backend, size_t size, tp_buffer_use use)
{
    (void)backend;
    assert_int_equal(use, TP_BUFFER_LASTING);
    model_buffer *buffer = calloc(1, sizeof *buffer + size);
    assert_non_null(buffer);
    *buffer = (model_buffer){1, size};
    return (tp_buffer){(uintptr_t)buffer, size, buffer};
}

static void destroy_buffer(tp_backend *backend, const tp_buffer *buffer)
{
    (void)backend;
    let_go(buffer->mapping);
}

// The bytes change at once, as they do in a mapped buffer.
static bool write_buffer(tp_backend *backend, tp_buffer *buffer, size_t offset, const void *bytes,
                         size_t size)
{
    model *m = unwrap(backend);
    if (chance(m, m->refusals))
    {
        tp_fail(&m->context, TEPHRA_ERROR_SYSTEM, "refused");
        return false;
    }
    assert_true(offset + size <= buffer->size);
    memcpy((char *)((model_buffer *)buffer->mapping)->slots + offset, bytes, size);
    return true;
}

static bool set_fence(tp_backend *backend, uint32_t slot)
{
    model *m = unwrap(backend);
    if (chance(m, m->refusals))
        return false;
    enqueue(m, (command){0});
    m->queued_fences++;
    m->fences[slot] = m->submitted;
    return true;
}

static bool has_passed(tp_backend *backend, uint32_t slot)
{
    return unwrap(backend)->fences[slot] <= unwrap(backend)->done;
}

static uintptr_t create_texture(tp_backend *backend, const tp_mipmaps *mipmaps)
{
    (void)backend;
    return mipmaps->level_count;
}

static void destroy_texture(tp_backend *backend, uintptr_t texture)
{
    (void)backend;
    (void)texture;
}

static bool set_pass(tp_backend *backend, const tp_pass *pass)
{
    (void)backend;
    (void)pass;
    return true;
}

// `now` says which ring it is.
static bool set_block(tp_backend *backend, uint32_t slot, const void *bytes)
{
    assert_int_equal(slot, TP_RING_BLOCK);
    const tp_ring_block *block = bytes;
    model *m = unwrap(backend);
    assert_true(!m->drawing || m->next_drawn == m->drawing->ring.written);
    m->drawing = &m->rings[block->now];
    m->next_drawn = m->drawing->ring.expired;
    return true;
}

static void draw(tp_backend *backend, const tp_draw *next)
{
    model *m = unwrap(backend);
    model_buffer *buffer = (model_buffer *)next->buffer; // NOLINT(performance-no-int-to-ptr)
    assert_true(next->offset + (size_t)next->count * STRIDE <= buffer->size);
    buffer->users++;
    enqueue(m, (command){buffer, next->offset / STRIDE, next->count, (uint32_t)m->next_drawn,
                         (uint16_t)m->drawing->ring.id});
    m->next_drawn += next->count;
}

static const tp_backend_calls calls = {
    .destroy = do_nothing,
    .begin = do_nothing,
    .end = do_nothing,
    .create_buffer = create_buffer,
    .destroy_buffer = destroy_buffer,
    .write = write_buffer,
    .set_fence = set_fence,
    .has_passed = has_passed,
    .create_texture = create_texture,
    .destroy_texture = destroy_texture,
    .set_pass = set_pass,
    .set_block = set_block,
    .draw = draw,
};

static bool has_image(void *user, uint32_t slot, uint32_t revision)
{
    (void)user;
    return slot == 0 && revision == 0;
}

static bool has_ring(void *user, uint64_t id)
{
    for (int i = 0; i < RINGS; i++)
        if (((model *)user)->rings[i].ring.id == id)
            return true;
    return false;
}

static void replace_ring(model *m, uint32_t index, uint32_t capacity)
{
    model_ring *r = &m->rings[index];
    *r = (model_ring){.rate = up_to(m, 1500), .lifetime = up_to(m, 60) / 100.0};
    r->ring = (tephra_ring){
        .id = ++m->next_id, .particles = r->particles, .capacity = capacity, .now = index};
}

static model *create_model(uint64_t seed)
{
    model *m = calloc(1, sizeof *m);
    assert_non_null(m);
    m->backend.calls = &calls;
    m->random = seed;
    tp_context_init(&m->context, rationed_allocator(&m->memory), (tephra_logger){0}, NULL);
    tp_renderer_init(&m->renderer, &m->context, &m->backend,
                     (tp_scene){.user = m, .has_image = has_image, .has_ring = has_ring});
    for (uint32_t i = 0; i < RINGS; i++)
        replace_ring(m, i, up_to(m, MOST_PARTICLES));
    return m;
}

static void destroy_model(model *m)
{
    tp_renderer_destroy(&m->renderer);
    run_gpu(m, 0);
    assert_int_equal(m->renderer.stats.emitter_bytes, 0);
    assert_int_equal(m->memory.bytes, 0);
    free(m);
}

static void store(model_ring *r, uint64_t number)
{
    r->particles[number % r->ring.capacity] =
        (tephra_ring_particle){.birth = (uint32_t)number, .random = {(uint16_t)r->ring.id}};
}

static void resize(model_ring *r, uint32_t capacity)
{
    tephra_ring *ring = &r->ring;
    ring->capacity = capacity;
    ring->expired = ring->written - TP_MIN(ring->written - ring->expired, capacity);
    for (uint64_t number = ring->expired; number < ring->written; number++)
        store(r, number);
}

static void step(model *m, double dt)
{
    m->time += dt;
    for (model_ring *r = m->rings; r < m->rings + RINGS; r++)
    {
        tephra_ring *ring = &r->ring;
        while (ring->expired < ring->written &&
               m->time - r->births[ring->expired % MOST_PARTICLES] >= r->lifetime)
            ring->expired++;
        r->owed += r->rate * dt;
        for (int due = (int)r->owed; due > 0 && ring->written - ring->expired < ring->capacity;
             due--)
        {
            r->births[ring->written % MOST_PARTICLES] = m->time;
            store(r, ring->written++);
        }
        r->owed -= floor(r->owed);
    }
}

// Unless it makes a buffer, a draw uploads exactly the live particles that no draw has seen.
static void draw_view(model *m)
{
    const tephra_image image = {.width = 1, .height = 1, .pixels = (const uint8_t[4]){0}};
    const tephra_material material = {.blend = TEPHRA_BLEND_ADDITIVE, .image = &image};
    tephra_draw_item items[RINGS];
    tephra_draw_list list = {.items = items};
    uint64_t unseen = 0, live = 0;
    for (model_ring *r = m->rings; r < m->rings + RINGS; r++)
    {
        uint32_t count = (uint32_t)(r->ring.written - r->ring.expired);
        if (r->hidden || count == 0)
            continue;
        items[list.item_count++] = (tephra_draw_item){
            TEPHRA_DRAW_RING, TEPHRA_LAYOUT_RING_PARTICLE, &material, 0, STRIDE, count,
            .ring = &r->ring};
        unseen += TP_MIN(count, r->ring.written - r->shown);
        live += count;
        r->shown = r->ring.written;
    }
    const tephra_render_stats *stats = &m->renderer.stats;
    uint64_t buffers = stats->emitter_buffers;
    m->drawing = NULL;
    tephra_result result = tp_renderer_draw(&m->renderer, &(tephra_view){0}, &list);
    assert_true(!m->drawing || m->next_drawn == m->drawing->ring.written);
    assert_true(result == TEPHRA_OK ? stats->sprites == live : m->refusals > 0);
    if (m->refusals == 0 && stats->emitter_buffers == buffers)
        assert_int_equal(stats->bytes_uploaded, unseen * STRIDE);
}

static void disturb(model *m)
{
    uint32_t index = up_to(m, RINGS) - 1;
    model_ring *r = &m->rings[index];
    if (chance(m, 0.1))
        r->hidden = !r->hidden;
    else if (chance(m, 0.05))
        replace_ring(m, index, chance(m, 0.8) ? r->ring.capacity : up_to(m, MOST_PARTICLES));
    else if (chance(m, 0.02))
        resize(r, up_to(m, MOST_PARTICLES));
}

static void every_draw_finds_its_particles_however_late_it_runs(void **state)
{
    (void)state;
    uint64_t splits = 0;
    for (uint64_t seed = 1; seed <= 60; seed++)
    {
        model *m = create_model(seed);
        m->refusals = seed % 3 == 0 ? 0.02 : 0;
        uint32_t lag = up_to(m, seed % 2 ? 150 : 5);
        for (int frame = 0; frame < 600; frame++)
        {
            disturb(m);
            step(m, next_random(&m->random) * (chance(m, 0.02) ? 1 : 0.04));
            for (uint32_t views = up_to(m, 3); views > 1; views--)
                draw_view(m);
            run_gpu(m, chance(m, 0.02) ? up_to(m, lag) - 1 : lag);
        }
        splits += m->renderer.stats.ring_splits;
        destroy_model(m);
    }
    assert_in_range(splits, 1000, UINT32_MAX); // or the sequences would have shown little
}

static void slots_come_back_so_a_steady_ring_keeps_its_buffer_for_ever(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 10; seed++)
    {
        model *m = create_model(seed);
        uint64_t warm = 0;
        for (int frame = 0; frame < 2000; frame++)
        {
            warm = frame < 200 ? m->renderer.stats.emitter_buffers : warm;
            step(m, FRAME);
            draw_view(m);
            run_gpu(m, 3);
        }
        assert_int_equal(m->renderer.stats.emitter_buffers, warm);
        destroy_model(m);
    }
}

static void the_buffers_of_many_finished_rings_are_freed_in_time(void **state)
{
    (void)state;
    const uint64_t kept = 16 << 20;
    model *m = create_model(1);
    for (uint32_t i = 0; i < 30; i++)
    {
        replace_ring(m, 0, 20000 + i);
        store(&m->rings[0], m->rings[0].ring.written++);
        draw_view(m);
    }
    assert_true(m->renderer.stats.emitter_bytes > kept);
    replace_ring(m, 0, 1);
    for (int frame = 0; frame < 1100; frame++)
        draw_view(m);
    assert_in_range(m->renderer.stats.emitter_bytes, kept / 2, kept);
    destroy_model(m);
}

static void a_stuck_gpu_does_not_grow_a_buffer_without_end(void **state)
{
    (void)state;
    uint32_t slots = 0;
    for (int move = 0; move < 100; move++)
        slots = tp_cursors_next_slots(100000, slots);
    assert_in_range(slots, 8 * 100000, 10 * 100000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_draw_finds_its_particles_however_late_it_runs),
        cmocka_unit_test(slots_come_back_so_a_steady_ring_keeps_its_buffer_for_ever),
        cmocka_unit_test(the_buffers_of_many_finished_rings_are_freed_in_time),
        cmocka_unit_test(a_stuck_gpu_does_not_grow_a_buffer_without_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
