// Putting a fountain's alpha sprites in order, against std::stable_sort. The peer too sorts only
// depths and indices, and then moves each sprite once.
#include "scene.h"
#include "sort.h"

#include "draw/sort.h"
#include "draw/view.h"

#include <stdlib.h>

enum
{
    SPRITES = 131072,
    REPEATS = 5,
};

static const char PEER[] = "`std::stable_sort`";
static const char *const titles[] = {"Sorting 131,072 alpha sprites, from among them",
                                     "Sorting 131,072 alpha sprites, from afar",
                                     "Their whole draw list"};

typedef struct contest
{
    tephra_world *alpha, *additive; // the same particles
    tp_eye eye;
    sort_function *peer;
    tephra_sprite unsorted[SPRITES], sorted[SPRITES];
    sort_entry entries[SPRITES];
    tp_ranked ranks[SPRITES], spare[SPRITES];
} contest;

static tephra_world *spray(tephra_blend blend, const tephra_look_desc *look)
{
    tephra_world_desc desc = tephra_world_desc_default();
    desc.threads = 1;
    tephra_world *world = scene_world(&desc);
    tephra_emitter_desc emitter = tephra_emitter_desc_default();
    emitter.max = SPRITES;
    emitter.blend = blend;
    emitter.look = look;
    scene_spray(world, emitter);
    return world;
}

static const void *draw(tephra_world *world, tephra_view view)
{
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    bench_require(list && list->item_count == 1 && list->items[0].count == SPRITES, world,
                  "drawing every particle");
    return list->vertices;
}

static double measure_draw(void *world)
{
    double start = bench_cpu_ns();
    for (int i = 0; i < REPEATS; i++)
        draw(world, scene_view());
    return (bench_cpu_ns() - start) / REPEATS / 1e6;
}

static void rank(contest *self, bool with_peer, const tephra_sprite *sprites)
{
    if (with_peer)
    {
        for (uint32_t i = 0; i < SPRITES; i++)
            self->entries[i] = (sort_entry){tp_eye_depth(&self->eye, sprites[i].position), i};
        self->peer(self->entries, SPRITES);
        return;
    }
    for (uint32_t i = 0; i < SPRITES; i++)
        self->ranks[i] =
            (tp_ranked){tp_back_to_front(tp_eye_depth(&self->eye, sprites[i].position)), i};
    tp_sort(self->ranks, self->spare, SPRITES);
}

static double measure_ranking(contest *self, bool with_peer)
{
    double start = bench_cpu_ns();
    for (int i = 0; i < REPEATS; i++)
        rank(self, with_peer, self->unsorted);
    return (bench_cpu_ns() - start) / REPEATS / 1e6;
}

static double measure_radix(void *context)
{
    return measure_ranking(context, false);
}

static double measure_stable_sort(void *context)
{
    return measure_ranking(context, true);
}

static double measure_peer_draw(void *context)
{
    contest *self = context;
    double start = bench_cpu_ns();
    for (int repeat = 0; repeat < REPEATS; repeat++)
    {
        const tephra_sprite *sprites = draw(self->additive, scene_view());
        rank(self, true, sprites);
        for (uint32_t i = 0; i < SPRITES; i++)
            self->sorted[i] = sprites[self->entries[i].index];
    }
    return (bench_cpu_ns() - start) / REPEATS / 1e6;
}

static void compare_sorts(bench *run, contest *self, const char *what, tephra_view view)
{
    tp_context context = {0};
    bench_require(tp_eye_init(&self->eye, &context, &view) == TEPHRA_OK, NULL, "a view");
    memcpy(self->unsorted, draw(self->additive, view), sizeof self->unsorted);
    bench_result result = bench_compare(run, (bench_side){measure_radix, self},
                                        (bench_side){measure_stable_sort, self});
    for (uint32_t i = 0; i < SPRITES; i++)
        bench_require(self->ranks[i].index == self->entries[i].index, NULL, "sorting alike");
    bench_report(run, (bench_figure){what, "ms", result, PEER, BENCH_SPEED, .target = 5});
}

static void compare_draws(bench *run, contest *self)
{
    // From among them, depths have every exponent and both signs.
    tephra_view inside = tephra_view_default();
    tephra_view_look_at(&inside, (tephra_position){0, 5, 1}, (tephra_position){0, 4, 0}, 1, 1, 0.1F,
                        1000);
    compare_sorts(run, self, titles[0], inside);
    compare_sorts(run, self, titles[1], scene_view());
    bench_result result = bench_compare(run, (bench_side){measure_draw, self->alpha},
                                        (bench_side){measure_peer_draw, self});
    bench_require(memcmp(draw(self->alpha, scene_view()), (const void *)self->sorted,
                         sizeof self->sorted) == 0,
                  NULL, "drawing alike");
    bench_report(run, (bench_figure){titles[2], "ms", result, PEER, .reading = BENCH_SPEED});
}

static void compare_quads(bench *run, tephra_world *plain)
{
    tephra_look_desc look = tephra_look_desc_default();
    look.facing = TEPHRA_FACING_VELOCITY;
    look.stretch = tephra_number(0.05);
    tephra_world *stretched = spray(TEPHRA_BLEND_ADDITIVE, &look);
    bench_result result = bench_compare(run, (bench_side){measure_draw, stretched},
                                        (bench_side){measure_draw, plain});
    bench_report(run, (bench_figure){"A draw list of 131,072 stretched sprites", "ms", result,
                                     "Ordinary ones", .reading = BENCH_COST});
    tephra_world_destroy(stretched);
}

void bench_sort(bench *run)
{
    contest *self = bench_allocate(1, sizeof *self);
    self->alpha = spray(TEPHRA_BLEND_ALPHA, NULL);
    self->additive = spray(TEPHRA_BLEND_ADDITIVE, NULL);
    void *found = bench_load_peer("stable_sort", "sort_peer");
    memcpy((void *)&self->peer, (const void *)&found, sizeof found);
    if (found)
        compare_draws(run, self);
    for (size_t i = 0; !found && i < sizeof titles / sizeof *titles; i++)
        bench_skip(run, titles[i], "the peer is not in build-peers/");
    compare_quads(run, self->additive);
    tephra_world_destroy(self->alpha);
    tephra_world_destroy(self->additive);
    free(self);
}
