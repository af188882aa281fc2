#include "particles/ribbon.h"

static const double TICKS_IN_A_METRE = 4096;
static const float BOUNDS_STEP = 0.1F; // radians of an arc, which bulge by 0.13% of its radius
static const uint32_t NO_PICK = UINT32_MAX;

enum
{
    PICKS = 256,
};

typedef struct ribbon_lanes
{
    uint32_t strand[TEPHRA_LANES];
    uint32_t ticks[TEPHRA_LANES];  // the odometer's, which wrap
    float source[3][TEPHRA_LANES]; // where it was born, in the effect's frame
    // Only with edges:
    float edges[2][3][TEPHRA_LANES]; // from the particle, so they move with it
    float rotation[4][TEPHRA_LANES];
} ribbon_lanes;

static ribbon_lanes *own_lanes(const tp_emitter *emitter, const tephra_block *lanes)
{
    return (ribbon_lanes *)tp_column(lanes, emitter->def->figure->column);
}

uint32_t tp_ribbon_columns(const tp_figure *figure)
{
    size_t size = figure->edged ? sizeof(ribbon_lanes) : offsetof(ribbon_lanes, edges);
    return (uint32_t)(size / sizeof(float[TEPHRA_LANES]));
}

// Each of the three only rises. The first id does with each lap of a sequence.
static uint32_t present_strand(const tp_emitter *emitter)
{
    return emitter->effect->breaks + emitter->figure->runs + emitter->first_id;
}

static uint32_t to_ticks(double metres)
{
    return (uint32_t)(int64_t)fmod(metres * TICKS_IN_A_METRE, 0x1p32);
}

static tp_blade blade_at(const tp_emitter *emitter, double remaining)
{
    return (tp_blade){
        .edges = {tp_figure_offset(emitter, TP_FIGURE_FROM, 0, remaining),
                  tp_figure_offset(emitter, TP_FIGURE_TO, 0, remaining)},
        .pose = tp_emitter_frame(emitter, remaining, NULL).rotation,
        .rotation = TP_NO_ROTATION,
    };
}

// A blade turns with its effect, and then as little as it must to lie between its edges, which the
// host may move by themselves.
static tp_blade blade_after(const tp_emitter *emitter, const tp_blade *before, double remaining)
{
    tp_blade blade = blade_at(emitter, remaining);
    tephra_quat turn = tp_quat_times(blade.pose, tp_quat_inverse(before->pose));
    tephra_vec3 carried = tp_rotate(turn, tp_sub(before->edges[1], before->edges[0]));
    turn = tp_quat_times(tp_quat_onto(carried, tp_sub(blade.edges[1], blade.edges[0])), turn);
    if (turn.w < 0)
        turn = (tephra_quat){-turn.x, -turn.y, -turn.z, -turn.w};
    blade.rotation = tp_quat_or_none(tp_quat_times(turn, before->rotation));
    return blade;
}

// Whether the state's blades are of the strand that is being made. An effect starts with a break.
static bool is_unbroken(const tp_emitter *emitter)
{
    return emitter->figure->breaks == emitter->effect->breaks;
}

static tp_blade present_blade(const tp_emitter *emitter)
{
    return is_unbroken(emitter) ? blade_after(emitter, &emitter->figure->after, 0)
                                : blade_at(emitter, 0);
}

static bool is_flowing(const tp_emitter *emitter)
{
    const tp_emitter_def *def = emitter->def;
    const double *params = emitter->effect->params;
    double phase = tp_timeline_phase(def, emitter->timeline.time);
    return tp_value_number(def->lods[emitter->lod].rate, params, phase, 0.5) > 0 ||
           tp_value_number(&def->per_meter, params, phase, 0.5) > 0;
}

void tp_ribbon_advance(tp_emitter *emitter, const tp_slice *slice)
{
    tp_figure_state *state = emitter->figure;
    bool flowing = is_flowing(emitter);
    state->runs += flowing && !state->flowing;
    state->flowing = flowing;

    state->dt = (float)TP_MIN(slice->dt, 1e30);
    state->way = tp_scale(tp_emitter_frame(emitter, slice->remaining, NULL).travel, state->dt);
    double metres = tp_position_length(tp_widen(state->way));
    state->odometer += tp_is_usable(metres) ? metres : 0;
    if (emitter->def->figure->edged)
    {
        state->before =
            is_unbroken(emitter) ? state->after : blade_at(emitter, slice->remaining + slice->dt);
        state->after = blade_after(emitter, &state->before, slice->remaining);
        state->breaks = emitter->effect->breaks;
    }
}

static void put_blade(ribbon_lanes *own, uint32_t lane, const tp_blade *blade)
{
    for (int edge = 0; edge < 2; edge++)
        tp_put_vector(own->edges[edge][0] + lane, blade->edges[edge]);
    tp_put_quat(own->rotation[0] + lane, blade->rotation);
}

// A birth is placed on the straight way of its effect, so its edges make up the rest of their arcs.
static tp_blade blade_between(const tp_figure_state *state, tp_swing swing, float t)
{
    tp_blade blade;
    for (int edge = 0; edge < 2; edge++)
    {
        tephra_vec3 end = tp_add(state->after.edges[edge], state->way);
        blade.edges[edge] =
            tp_add_scaled(tp_swing_point(swing, state->before.edges[edge], end, t), state->way, -t);
    }
    blade.rotation =
        tp_quat_times(tp_quat_about(swing.axis, swing.angle * t), state->before.rotation);
    return blade;
}

void tp_ribbon_begin(const tp_emitter *emitter, tephra_block *lanes, uint32_t count,
                     const float *ages)
{
    const tp_figure_state *state = emitter->figure;
    ribbon_lanes *own = own_lanes(emitter, lanes);
    tp_swing swing = tp_swing_between(state->before.rotation, state->after.rotation);
    double metres = fmin(tp_length(state->way), state->odometer);
    for (uint32_t lane = 0; lane < count; lane++)
    {
        float back = state->dt > 0 && ages[lane] > 0 ? fminf(ages[lane] / state->dt, 1) : 0;
        own->strand[lane] = present_strand(emitter);
        own->ticks[lane] = to_ticks(state->odometer - metres * back);
        tp_frame frame = tp_emitter_frame(emitter, emitter->remaining + ages[lane], NULL);
        tephra_vec3 source = tp_sub(tp_vector_in(lanes->old_position[0] + lane), frame.position);
        tp_put_vector(own->source[0] + lane,
                      tp_scale(tp_unrotate(frame.rotation, source), 1 / frame.scale));
        if (!emitter->def->figure->edged)
            continue;
        // What the host emits comes after the slice, and perhaps after a move.
        bool in_slice = back > 1e-6F || emitter->remaining > 0;
        tp_blade blade = in_slice && is_unbroken(emitter) ? blade_between(state, swing, 1 - back)
                                                          : present_blade(emitter);
        put_blade(own, lane, &blade);
    }
}

void tp_ribbon_adopt(const tp_emitter *emitter, tephra_block *block, const tp_emitter *old,
                     const tephra_block *from, uint32_t count)
{
    const float no_ages[TEPHRA_LANES] = {0};
    tp_ribbon_begin(emitter, block, count, no_ages);
    if (!old)
        return;
    bool keeps_edges = emitter->def->figure->edged && old->def->figure->edged &&
                       tp_is_local(emitter) == tp_is_local(old);
    memcpy(own_lanes(emitter, block), own_lanes(old, from),
           keeps_edges ? sizeof(ribbon_lanes) : offsetof(ribbon_lanes, edges));
}

tp_knot tp_ribbon_knot(const tp_emitter *emitter, uint32_t index)
{
    const tephra_block *lanes = tp_lanes(emitter, index);
    const ribbon_lanes *own = own_lanes(emitter, lanes);
    double odometer = emitter->figure->odometer;
    tp_knot knot = {
        .strand = *own->strand,
        .odometer = odometer - (to_ticks(odometer) - *own->ticks) / TICKS_IN_A_METRE,
        .position = tp_vector_in(lanes->position),
    };
    if (!emitter->def->figure->edged)
        return knot;
    for (int edge = 0; edge < 2; edge++)
        knot.edges[edge] = tp_add(knot.position, tp_vector_in(own->edges[edge]));
    knot.rotation = tp_quat_in(own->rotation);
    return knot;
}

bool tp_ribbon_head(const tp_emitter *emitter, uint32_t newest, tp_knot *knot)
{
    const tp_figure *figure = emitter->def->figure;
    if (!figure->attached || !emitter->figure->flowing || emitter->timeline.over ||
        emitter->failed || emitter->effect->orphaned)
        return false;
    tp_frame frame = tp_emitter_frame(emitter, 0, NULL);
    tephra_vec3 source = tp_vector_in(own_lanes(emitter, tp_lanes(emitter, newest))->source);
    *knot = (tp_knot){
        .strand = present_strand(emitter),
        .odometer = emitter->figure->odometer,
        .position = tp_add_scaled(frame.position, tp_rotate(frame.rotation, source), frame.scale),
    };
    if (!figure->edged)
        return true;
    tp_blade blade = present_blade(emitter);
    for (int edge = 0; edge < 2; edge++)
        knot->edges[edge] = tp_add(knot->position, blade.edges[edge]);
    knot->rotation = blade.rotation;
    return true;
}

static uint64_t births_since(const tp_emitter *emitter, uint32_t index)
{
    return emitter->next_id - 1 - *tp_lanes(emitter, index)->id;
}

// Spreads the particles over `picks` from the newest to the oldest, so that a gap is NO_PICK. Where
// several fall together the newest stays. Bounds have no room for a whole sort.
static void pick_by_birth(const tp_emitter *emitter, uint32_t picks[PICKS])
{
    uint64_t births = 1;
    for (uint32_t index = 0; index < emitter->count; index++)
        births = TP_MAX(births, births_since(emitter, index) + 1);
    for (uint32_t i = 0; i < PICKS; i++)
        picks[i] = NO_PICK;
    for (uint32_t index = 0; index < emitter->count; index++)
    {
        uint64_t since = births_since(emitter, index);
        uint32_t *pick = &picks[since * PICKS / births];
        if (*pick == NO_PICK || since < births_since(emitter, *pick))
            *pick = index;
    }
}

// Returns the length of its blade.
static float hold_blade(const tp_knot *knot, tp_box *box)
{
    tp_box_include(box, knot->edges[0]);
    tp_box_include(box, knot->edges[1]);
    return tp_length(tp_sub(knot->edges[1], knot->edges[0]));
}

static void hold_arcs(const tp_knot *from, const tp_knot *to, tp_box *box)
{
    tp_swing swing = tp_swing_between(from->rotation, to->rotation);
    uint32_t steps = from->strand == to->strand ? (uint32_t)(swing.angle / BOUNDS_STEP) + 1 : 0;
    for (uint32_t step = 1; step < steps; step++)
        for (int edge = 0; edge < 2; edge++)
            tp_box_include(box, tp_swing_point(swing, from->edges[edge], to->edges[edge],
                                               (float)step / (float)steps));
}

float tp_ribbon_widen(const tp_emitter *emitter, float widest, tp_box *box)
{
    uint32_t picks[PICKS], newest = 0;
    pick_by_birth(emitter, picks);
    while (picks[newest] == NO_PICK)
        newest++;
    tp_knot newer;
    if (!tp_ribbon_head(emitter, picks[newest], &newer))
        newer = tp_ribbon_knot(emitter, picks[newest]);
    tp_box_include(box, newer.position);
    if (!emitter->def->figure->edged)
        return widest * emitter->effect->scale;

    float longest = hold_blade(&newer, box);
    for (uint32_t index = 0; index < emitter->count; index++)
    {
        tp_knot knot = tp_ribbon_knot(emitter, index);
        longest = fmaxf(longest, hold_blade(&knot, box));
    }
    for (uint32_t i = newest; i < PICKS; i++)
        if (picks[i] != NO_PICK)
        {
            tp_knot older = tp_ribbon_knot(emitter, picks[i]);
            hold_arcs(&older, &newer, box);
            newer = older;
        }
    // That leaves half a blade for what bulges between the points that were held.
    return longest * fmaxf(widest, 1) / 2 * (tp_is_local(emitter) ? emitter->effect->scale : 1);
}
