// Builds the segments of ribbons, trails and beams.
#include "draw/strips.h"
#include "particles/ribbon.h"
#include "particles/trail.h"
#include "world/drawing/figure_builder.h"
#include "world/world.h"

// The most that a blade turns in one segment: 3 degrees, which strays 0.03% from its arc.
static const float ARC_STEP = 0.05236F;
// How much of an octave of jitter the next has. Above a half it is jagged at every scale.
static const float ROUGHNESS = 0.62F;
// Forks leave from this part of their parent, and lose this much of their width by their tips.
static const float FIRST_FORK = 0.1F, FORKING_SPAN = 0.6F, FORK_TAPER = 0.5F;
static const float TURN = 6.283185307F;

enum
{
    FORK_KEY = 2, // after the keys of the two axes of jitter
};

typedef struct weaver
{
    const tp_figure_builder *builder;
    tp_figure_piece piece;
    tp_strip strip;
    uint32_t spare; // segments that arcs may still add
} weaver;

static void begin_strip(weaver *self)
{
    self->strip = (tp_strip){
        .eye = self->builder->eye,
        .segments = self->builder->drawing->segments + self->piece.first + self->piece.count,
        .box = &self->piece.box,
    };
}

// `odometer` is the metres by which the head has moved on from where the texture was laid.
static void finish_strip(weaver *self, uint32_t id, double odometer)
{
    const tp_figure_settings *settings = &self->builder->settings;
    const tp_emitter *emitter = self->builder->emitter;
    float tile = tp_figure_number(settings, TP_FIGURE_TILE, id) * emitter->effect->scale;
    double repeats = emitter->figure->clock * tp_figure_number(settings, TP_FIGURE_SCROLL, id) +
                     (tile > 0 ? odometer / tile : 0);
    self->piece.count += tp_strip_finish(&self->strip, (float)(ceil(repeats) - repeats), tile);
}

// With no position, and a width without the effect's scale.
static tp_strip_node node_of(const tp_figure_builder *builder, uint32_t index, uint32_t id)
{
    const tp_appearance *own = &builder->drawing->appearances[index];
    tp_strip_node node = {
        .width = own->size[0] * fabsf(tp_figure_number(&builder->settings, TP_FIGURE_WIDTH, id))};
    memcpy(node.color, own->color, sizeof node.color);
    return node;
}

static void add_edges(weaver *self, tp_strip_node node, const tephra_vec3 edges[2])
{
    const tp_figure_builder *builder = self->builder;
    tephra_vec3 half = tp_scale(tp_sub(edges[1], edges[0]), 0.5F);
    node.position = tp_builder_place(builder, tp_add(edges[0], half));
    tp_strip_add_across(&self->strip, &node,
                        tp_basis_apply(&builder->placement.basis, tp_scale(half, node.width)));
}

static void add_arc(weaver *self, const tp_knot *from, const tp_strip_node *first,
                    const tp_knot *to, const tp_strip_node *last)
{
    tp_swing swing = tp_swing_between(from->rotation, to->rotation);
    uint32_t extra = (uint32_t)fminf(swing.angle / ARC_STEP, (float)self->spare);
    self->spare -= extra;
    for (uint32_t step = 1; step <= extra; step++)
    {
        float t = (float)step / (float)(extra + 1);
        tp_strip_node node = {.width = first->width + (last->width - first->width) * t};
        for (int c = 0; c < 4; c++)
            node.color[c] = first->color[c] + (last->color[c] - first->color[c]) * t;
        add_edges(self, node,
                  (tephra_vec3[]){tp_swing_point(swing, from->edges[0], to->edges[0], t),
                                  tp_swing_point(swing, from->edges[1], to->edges[1], t)});
    }
}

static void add_knot(weaver *self, const tp_knot *knot, tp_strip_node node)
{
    const tp_figure_builder *builder = self->builder;
    if (builder->figure->edged)
    {
        add_edges(self, node, knot->edges);
        return;
    }
    node.position = tp_builder_place(builder, knot->position);
    node.width *= builder->emitter->effect->scale;
    tp_strip_add(&self->strip, &node);
}

static void weave_ribbon(weaver *self)
{
    const tp_figure_builder *builder = self->builder;
    const tp_emitter *emitter = builder->emitter;
    tp_knot last = {0}, knot;
    tp_strip_node last_node = {0}, node = {0};
    for (uint32_t rank = 0, index = 0; rank <= emitter->count; rank++)
    {
        if (rank < emitter->count)
        {
            index = builder->drawing->order[rank].index;
            knot = tp_ribbon_knot(emitter, index);
            node = node_of(builder, index, *tp_lanes(emitter, index)->id);
        }
        else if (!tp_ribbon_head(emitter, index, &knot)) // which looks like the newest particle
            break;
        bool joins = rank > 0 && knot.strand == last.strand;
        if (!joins && rank > 0)
            finish_strip(self, last.strand, last.odometer);
        if (!joins)
            begin_strip(self);
        else if (builder->figure->edged)
            add_arc(self, &last, &last_node, &knot, &node);
        add_knot(self, &knot, node);
        last = knot;
        last_node = node;
    }
    finish_strip(self, last.strand, last.odometer);
}

/// A trail or a beam: one particle's look, which fades and tapers from its head to its tail.
typedef struct thread
{
    uint32_t id;
    tp_strip_node head;
    float taper, fade;
} thread;

static thread thread_of(const tp_figure_builder *builder, uint32_t index)
{
    uint32_t id = *tp_lanes(builder->emitter, index)->id;
    thread own = {id, node_of(builder, index, id),
                  tp_figure_number(&builder->settings, TP_FIGURE_TAPER, id),
                  tp_figure_number(&builder->settings, TP_FIGURE_FADE, id)};
    own.head.width *= builder->emitter->effect->scale;
    return own;
}

// `t` is 0 at the head and 1 at the tail.
static tp_strip_node node_on(const weaver *self, const thread *own, tephra_vec3 position, float t)
{
    tp_strip_node node = own->head;
    node.position = position;
    node.width *= TP_MAX(1 - own->taper * t, 0);
    bool premultiplied = self->builder->figure->blend == TEPHRA_BLEND_PREMULTIPLIED;
    for (int c = premultiplied ? 0 : 3; c < 4; c++)
        node.color[c] *= 1 - own->fade * t;
    return node;
}

static void weave_trail(weaver *self, uint32_t index)
{
    const tp_figure_builder *builder = self->builder;
    thread own = thread_of(builder, index);
    begin_strip(self);
    tp_path path;
    tp_trail_path(builder->emitter, tp_lanes(builder->emitter, index), &path);
    float span = path.ago[path.count - 1];
    for (uint32_t i = path.count; span > 0 && i-- > 0;)
    {
        tp_strip_node node =
            node_on(self, &own, tp_builder_place(builder, path.points[i]), path.ago[i] / span);
        tp_strip_add(&self->strip, &node);
    }
    finish_strip(self, own.id, 0);
}

// From -1 to 1, and 0 at both ends: straight lines between random knots, with twice as many in each
// octave, down to one for each segment.
static float jitter_at(uint32_t key, float t, uint32_t segments)
{
    float sum = 0, weights = 0, weight = 1;
    for (uint32_t cells = 2; cells < 2 * segments; cells *= 2)
    {
        uint32_t cell = (uint32_t)(t * (float)cells);
        float knots[2];
        for (uint32_t i = 0; i < 2; i++)
            knots[i] = (cell + i) % cells ? 2 * tp_random(key, cell + i, cells) - 1 : 0;
        sum += weight * (knots[0] + (knots[1] - knots[0]) * (t * (float)cells - (float)cell));
        weights += weight;
        weight *= ROUGHNESS;
    }
    return weights > 0 ? sum / weights : 0;
}

static tephra_vec3 beam_end(const tp_figure_builder *builder, uint32_t index, int end)
{
    const tephra_block *lanes = tp_lanes(builder->emitter, index);
    float point[4];
    tp_figure_draw(&builder->settings, end ? TP_FIGURE_TO : TP_FIGURE_FROM, *lanes->id, point);
    return tp_builder_place(builder, builder->figure->at_particle[end]
                                         ? tp_vector_in(lanes->position)
                                         : tp_vec3_of(point));
}

/// A beam, or one of its forks.
typedef struct bolt
{
    thread look;
    tephra_vec3 head, way, across[2];
    float jitter;
    uint32_t key, segments;
} bolt;

static tephra_vec3 point_of(const bolt *line, float t)
{
    tephra_vec3 position = tp_add_scaled(line->head, line->way, t);
    for (uint32_t axis = 0; axis < 2 && line->jitter > 0; axis++)
        position = tp_add_scaled(position, line->across[axis],
                                 line->jitter *
                                     jitter_at(tp_random_key(line->key, axis), t, line->segments));
    return position;
}

static void aim(bolt *line, tephra_vec3 head, tephra_vec3 way)
{
    tephra_vec3 along = tp_direction(way, TP_UP);
    line->head = head;
    line->way = way;
    line->across[0] = tp_across(along);
    line->across[1] = tp_cross(along, line->across[0]);
}

static void weave_bolt(weaver *self, const bolt *line)
{
    begin_strip(self);
    for (uint32_t i = line->segments + 1; i-- > 0;)
    {
        float t = (float)i / (float)line->segments;
        tp_strip_node node = node_on(self, &line->look, point_of(line, t), t);
        tp_strip_add(&self->strip, &node);
    }
    finish_strip(self, line->look.id, 0);
}

// It leaves from a joint of its parent, and has at most `length` times that one's length.
static bolt fork_of(const weaver *self, const bolt *parent, uint32_t number, float length)
{
    const tp_figure_builder *builder = self->builder;
    uint32_t key = tp_random_key(parent->key, FORK_KEY + number), id = parent->look.id;
    float segments = (float)parent->segments;
    float t = roundf((FIRST_FORK + FORKING_SPAN * tp_random(key, id, 0)) * segments) / segments;
    length *= 0.5F + 0.5F * tp_random(key, id, 1);
    float angle = tp_figure_number(&builder->settings, TP_FIGURE_FORK_ANGLE, id) *
                  (0.5F + 0.5F * tp_random(key, id, 2));
    float bearing = TURN * tp_random(key, id, 3);
    tephra_vec3 aside =
        tp_add_scaled(tp_scale(parent->across[0], cosf(bearing)), parent->across[1], sinf(bearing));
    tephra_vec3 way = tp_add_scaled(tp_scale(parent->way, cosf(angle)), aside,
                                    tp_length(parent->way) * sinf(angle));

    bolt fork = {.look = {id, node_on(self, &parent->look, point_of(parent, t), t), FORK_TAPER, 1},
                 .jitter = parent->jitter * length,
                 .key = key,
                 .segments = tp_fork_segments(builder->figure)};
    fork.look.head.width /= 2;
    aim(&fork, fork.look.head.position, tp_scale(way, length));
    return fork;
}

static void weave_beam(weaver *self, uint32_t index)
{
    const tp_figure_builder *builder = self->builder;
    const tp_figure_settings *settings = &builder->settings;
    const tp_emitter *emitter = builder->emitter;
    bolt beam = {.look = thread_of(builder, index), .segments = builder->figure->segments};
    uint32_t id = beam.look.id;
    // A clock that lands on a change of shape must not have it or not by how its steps rounded.
    double shapes =
        (emitter->figure->clock + 1e-6) * tp_figure_number(settings, TP_FIGURE_FLICKER, id);
    beam.key =
        tp_random_key(tp_random_key(emitter->key, id), (uint32_t)fmod(fmax(shapes, 0), 0x1p32));
    beam.jitter = tp_figure_number(settings, TP_FIGURE_JITTER, id) * emitter->effect->scale;
    tephra_vec3 head = beam_end(builder, index, 0);
    aim(&beam, head, tp_sub(beam_end(builder, index, 1), head));
    weave_bolt(self, &beam);

    // Every second fork is a twig on the one before it.
    float length = fabsf(tp_figure_number(settings, TP_FIGURE_FORK_LENGTH, id));
    bolt fork = beam;
    for (uint32_t i = 0; i < builder->figure->forks; i++)
    {
        fork = i % 2 ? fork_of(self, &fork, i, 0.5F) : fork_of(self, &beam, i, length);
        weave_bolt(self, &fork);
    }
}

static const tephra_image *image_of(const tp_figure_builder *builder)
{
    const tp_figure *figure = builder->figure;
    tp_textures *textures = &builder->world->textures;
    if (figure->texture)
        return &figure->texture->image;
    if (figure->edged)
        return tp_textures_white(textures);
    return tp_textures_soft_line(textures, figure->blend);
}

static bool is_zero(const tp_uniform *uniform)
{
    return uniform->low[0] == 0 && uniform->span[0] == 0;
}

bool tp_build_strips(const tp_figure_builder *builder)
{
    tp_figure_drawing *drawing = builder->drawing;
    const tp_figure *figure = builder->figure;
    const tp_uniform *values = builder->settings.values;
    uint32_t count = builder->emitter->count;
    weaver self = {
        builder,
        .piece = {builder->emitter,
                  {.blend = figure->blend,
                   .image = image_of(builder),
                   .repeats = figure->texture && !(is_zero(&values[TP_FIGURE_TILE]) &&
                                                   is_zero(&values[TP_FIGURE_SCROLL]))},
                  .first = drawing->segment_count,
                  .box = TP_EMPTY_BOX},
        .spare = figure->edged ? TP_ARC_SEGMENTS : 0,
    };
    size_t most = (size_t)count * (tp_figure_segments(figure) + 1) + self.spare;
    if (!self.piece.material.image ||
        !tp_reserve(&builder->world->context, &drawing->segments, &drawing->segment_capacity,
                    drawing->segment_count + most, sizeof(tephra_strip_segment)))
        return false;

    if (figure->kind == TEPHRA_FIGURE_RIBBON)
        weave_ribbon(&self);
    else
    {
        if (tp_needs_sorting(figure->blend))
            tp_builder_sort_by_depth(builder);
        for (uint32_t rank = 0; rank < count; rank++)
            (figure->kind == TEPHRA_FIGURE_TRAIL ? weave_trail
                                                 : weave_beam)(&self, drawing->order[rank].index);
    }
    drawing->segment_count += self.piece.count;
    return tp_builder_add_piece(builder, &self.piece);
}
