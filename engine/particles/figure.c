// What all figures share: their settings, their bounds, and their place in a step.
#include "assets/meshes.h"
#include "particles/ribbon.h"
#include "particles/trail.h"

// Parts a figure's random numbers from those of the modules.
static const uint32_t FIGURE_KEY = 0x66696775;
static const double LATEST = 1e30; // seconds: the clock stays finite whatever the steps
// How many half widths a strip's corner can reach, and a beam's jitters along two axes.
static const float LONGEST_MITRE = 2, DIAGONAL = 1.4143F;

void tp_figure_advance(tp_emitter *emitter, const tp_slice *slice)
{
    double before = emitter->figure->clock;
    emitter->figure->clock = fmin(before + slice->dt, LATEST);
    if (emitter->def->figure->kind == TEPHRA_FIGURE_RIBBON)
        tp_ribbon_advance(emitter, slice);
    else if (emitter->def->figure->kind == TEPHRA_FIGURE_TRAIL)
        tp_trail_advance(emitter, before, slice->dt);
}

void tp_figure_begin(const tp_emitter *emitter, tephra_block *lanes, const tp_birth *birth)
{
    if (emitter->def->figure->kind == TEPHRA_FIGURE_RIBBON)
        tp_ribbon_begin(emitter, lanes, birth->count, birth->ages);
    else if (emitter->def->figure->kind == TEPHRA_FIGURE_TRAIL)
        tp_trail_begin(emitter, lanes, birth->count, birth->ages);
}

void tp_figure_reanchor(tp_emitter *emitter, const float offset[3])
{
    if (emitter->def->figure->kind == TEPHRA_FIGURE_TRAIL)
        tp_trail_reanchor(emitter, offset);
}

void tp_figure_carry_over(tp_emitter *emitter, const tp_emitter *old)
{
    *emitter->figure = *old->figure;
    if (!old->def->figure->edged || tp_is_local(emitter) != tp_is_local(old))
        emitter->figure->breaks = 0; // it has no blade to go on from
}

void tp_figure_adopt(const tp_emitter *emitter, tephra_block *block, const tp_emitter *old,
                     const tephra_block *from, uint32_t count)
{
    const tp_figure *figure = emitter->def->figure, *was = old->def->figure;
    bool alike = was && was->kind == figure->kind;
    if (figure->kind == TEPHRA_FIGURE_RIBBON)
        tp_ribbon_adopt(emitter, block, alike ? old : NULL, from, count);
    else if (figure->kind == TEPHRA_FIGURE_TRAIL)
        tp_trail_adopt(emitter, block, alike ? old : NULL, from, count);
}

// One end of a range, or else the value. Returns whether it is a world position.
static bool read_value(const tp_emitter *emitter, const tp_value *value, int end, double out[4])
{
    if (value->kind == TEPHRA_VALUE_CURVE)
    {
        tp_curve_get(&value->curve, tp_timeline_phase(emitter->def, emitter->timeline.time), out);
        return false;
    }
    const tp_operand *operand = end && value->kind == TEPHRA_VALUE_RANGE ? &value->b : &value->a;
    tp_operand_get(operand, emitter->effect->params, out);
    return operand->point;
}

tephra_vec3 tp_figure_offset(const tp_emitter *emitter, tp_figure_setting setting, int end,
                             double remaining)
{
    double value[4];
    bool is_point = read_value(emitter, &emitter->def->figure->settings[setting], end, value);
    tephra_position at = {value[0], value[1], value[2]};
    if (is_point && tp_is_local(emitter))
        return tp_effect_localize(emitter->effect, at);
    if (is_point)
        return tp_narrow(
            tp_position_minus(at, tp_effect_birthplace(emitter->effect, remaining, NULL)));
    tp_frame frame = tp_emitter_frame(emitter, remaining, NULL);
    return tp_rotate(frame.rotation, tp_scale(tp_narrow(at), frame.scale));
}

static tp_uniform resolve_end(const tp_emitter *emitter, tp_figure_setting setting)
{
    tephra_vec3 offset = tp_figure_offset(emitter, setting, 0, 0);
    tephra_vec3 span = tp_sub(tp_figure_offset(emitter, setting, 1, 0), offset);
    tephra_vec3 low = tp_add(tp_emitter_frame(emitter, 0, NULL).position, offset);
    return (tp_uniform){{low.x, low.y, low.z}, {span.x, span.y, span.z}};
}

void tp_figure_resolve(const tp_emitter *emitter, tp_figure_settings *settings)
{
    const tp_figure *figure = emitter->def->figure;
    settings->emitter = emitter;
    for (int i = 0; i < TP_FIGURE_SETTINGS; i++)
    {
        double low[4], high[4];
        read_value(emitter, &figure->settings[i], 0, low);
        read_value(emitter, &figure->settings[i], 1, high);
        for (int c = 0; c < 4; c++)
        {
            settings->values[i].low[c] = (float)low[c];
            settings->values[i].span[c] = (float)(high[c] - low[c]);
        }
    }
    if (figure->kind != TEPHRA_FIGURE_BEAM)
        return;
    settings->values[TP_FIGURE_FROM] = resolve_end(emitter, TP_FIGURE_FROM);
    settings->values[TP_FIGURE_TO] = resolve_end(emitter, TP_FIGURE_TO);
}

// A range of vectors is a box in the effect's frame, and so it turns with the effect.
static void draw_end(const tp_figure_settings *settings, tp_figure_setting setting,
                     const float draws[4], float value[4])
{
    const tp_uniform *uniform = &settings->values[setting];
    const tp_emitter *emitter = settings->emitter;
    tephra_quat rotation = tp_is_local(emitter) ? TP_NO_ROTATION : emitter->effect->pose.rotation;
    tephra_vec3 span = tp_unrotate(rotation, tp_vec3_of(uniform->span));
    span = (tephra_vec3){span.x * draws[0], span.y * draws[1], span.z * draws[2]};
    tephra_vec3 end = tp_add(tp_vec3_of(uniform->low), tp_rotate(rotation, span));
    memcpy(value, &end, sizeof end);
}

void tp_figure_draw(const tp_figure_settings *settings, tp_figure_setting setting, uint32_t id,
                    float value[4])
{
    const tp_uniform *uniform = &settings->values[setting];
    const tp_value *given = &settings->emitter->def->figure->settings[setting];
    memcpy(value, uniform->low, sizeof uniform->low);
    if (given->kind != TEPHRA_VALUE_RANGE)
        return;
    uint32_t key = tp_random_key(settings->emitter->key ^ FIGURE_KEY, setting);
    float draws[4];
    for (uint32_t c = 0; c < 4; c++)
    {
        draws[c] = tp_random(key, id, given->draw_once ? 0 : c);
        value[c] += uniform->span[c] * draws[c];
    }
    if (setting == TP_FIGURE_FROM || setting == TP_FIGURE_TO)
        draw_end(settings, setting, draws, value);
}

static float peak(const tp_figure_settings *settings, tp_figure_setting setting, float less)
{
    const tp_uniform *uniform = &settings->values[setting];
    return fmaxf(fabsf(uniform->low[0] - less), fabsf(uniform->low[0] + uniform->span[0] - less));
}

// In the world.
static float largest_size(const tp_emitter *emitter, const tp_kernels *kernels, size_t components)
{
    float largest = 0;
    for (uint32_t first = 0; first < emitter->count; first += TEPHRA_LANES)
    {
        uint32_t count = TP_MIN(emitter->count - first, (uint32_t)TEPHRA_LANES);
        tp_looks looks;
        kernels->looks(emitter, tp_lanes(emitter, first), count, &looks);
        for (size_t c = 0; c < components; c++)
            for (size_t lane = 0; lane < count; lane++)
                largest = TP_MAX(fabsf(looks.size[c * TEPHRA_LANES + lane]), largest);
    }
    return largest * emitter->effect->scale;
}

// A part is about its own centre, which is within the box.
float tp_figure_mesh_reach(const tp_figure *figure)
{
    const tp_mesh_contents *contents = tp_mesh_contents_of(figure->mesh);
    if (!contents)
        return 0;
    const tp_box *box = &(figure->parts ? contents->pieces : contents->intact)->box;
    float corner[3];
    for (int c = 0; c < 3; c++)
        corner[c] = figure->parts ? box->max[c] - box->min[c] : fmaxf(-box->min[c], box->max[c]);
    return tp_length(tp_vec3_of(corner));
}

// How far a beam can stray from `box`, which holds its ends. A fork of a fork adds its own length
// and jitter to its parent's, and is half as long.
static float beam_reach(const tp_figure_settings *settings, const tp_box *box)
{
    const tp_emitter *emitter = settings->emitter;
    float scale = emitter->effect->scale;
    float jitter = peak(settings, TP_FIGURE_JITTER, 0) * scale * DIAGONAL;
    if (emitter->def->figure->forks == 0)
        return jitter;
    float longest = tp_length(tp_sub(tp_vec3_of(box->max), tp_vec3_of(box->min))) *
                    (tp_is_local(emitter) ? scale : 1);
    return jitter + 1.5F * peak(settings, TP_FIGURE_FORK_LENGTH, 0) * (longest + jitter);
}

static void widen_by_beams(const tp_figure_settings *settings, tp_box *box)
{
    const tp_emitter *emitter = settings->emitter;
    for (int end = 0; end < 2; end++)
        for (uint32_t i = 0; i < emitter->count && !emitter->def->figure->at_particle[end]; i++)
        {
            float point[4];
            tp_figure_draw(settings, end ? TP_FIGURE_TO : TP_FIGURE_FROM, *tp_lanes(emitter, i)->id,
                           point);
            tp_box_include(box, tp_vec3_of(point));
        }
}

void tp_figure_widen(const tp_emitter *emitter, const tp_kernels *kernels, tp_box *box,
                     float *margin)
{
    const tp_figure *figure = emitter->def->figure;
    tp_figure_settings settings;
    tp_figure_resolve(emitter, &settings);
    bool is_mesh = figure->kind == TEPHRA_FIGURE_MESH;
    float size = largest_size(emitter, kernels, is_mesh ? 3 : 1);
    float width = size * peak(&settings, TP_FIGURE_WIDTH, 0);
    float reach = width * fmaxf(peak(&settings, TP_FIGURE_TAPER, 1), 1) / 2 * LONGEST_MITRE;
    switch (figure->kind)
    {
    case TEPHRA_FIGURE_RIBBON:
        reach = tp_ribbon_widen(emitter, width / emitter->effect->scale, box);
        break;
    case TEPHRA_FIGURE_TRAIL:
        tp_trail_widen(emitter, box);
        break;
    case TEPHRA_FIGURE_BEAM:
        widen_by_beams(&settings, box);
        reach += beam_reach(&settings, box);
        break;
    case TEPHRA_FIGURE_MESH:
        reach = size * tp_figure_mesh_reach(figure);
        break;
    }
    *margin = fmaxf(emitter->def->hides_sprites ? 0 : *margin, fminf(reach, 1e18F));
}
