#include "survey.h"

#include "graphics/framing.h"

#include <math.h>

static const double survey_seconds = 4;
static const double survey_interval = 2 * TP_STEP;
static const double crowded_survey_interval = 30 * TP_STEP; // each look reads every sprite
static const uint64_t crowd = 50000;
static const double usual_picture_time = 2;
static const double break_picture_time = 0.25;

// The objects, with room round them for their fragments.
static tephra_camera frame_objects(const tp_stage *stage, tp_framing *framing)
{
    tephra_bounds box = stage->props.bounds;
    tephra_position size = stage->props.size;
    double room = fmin(fmax(fmax(size.x, size.y), size.z), 1) * 0.6;
    box.min = (tephra_position){box.min.x - room, box.min.y, box.min.z - room};
    box.max = (tephra_position){box.max.x + room, box.max.y + room, box.max.z + room};
    tp_framing_add_box(framing, &box);
    return tp_framing_camera(framing);
}

// Returns when a picture would show the effect best.
static double watch(tp_stage *scout, tp_framing *framing)
{
    double first_seen = 0;
    double last_seen = 0;
    tephra_world_wait_for_assets(scout->world); // or the view would depend on how soon a mesh loads
    while (scout->time < survey_seconds && !tp_stage_is_over(scout))
    {
        bool crowded = tephra_world_stats(scout->world)->particles > crowd;
        tp_stage_advance(scout, crowded ? crowded_survey_interval : survey_interval);
        if (!tp_framing_add(framing, scout->world))
            continue;
        first_seen = last_seen > 0 ? first_seen : scout->time;
        last_seen = scout->time;
    }
    bool usual = !tp_stage_is_over(scout) && first_seen <= usual_picture_time;
    return usual || last_seen == 0 ? usual_picture_time : first_seen + (last_seen - first_seen) / 8;
}

static double watch_a_copy(const tp_stage *stage, tp_framing *framing, double *length)
{
    double best_time = usual_picture_time;
    tp_stage scout = {0};
    tp_reason ignored;
    if (stage->name[0] && tp_stage_open_live(&scout, stage->options, stage->name, &stage->params,
                                             (tephra_logger){0}, &ignored))
        best_time = watch(&scout, framing);
    if (scout.world && tp_stage_is_over(&scout))
        *length = scout.time;
    tp_stage_close(&scout);
    return best_time;
}

tp_survey tp_stage_survey(const tp_stage *stage, double aspect)
{
    tp_framing framing = {.aspect = aspect};
    bool is_hit = stage->options->given & TP_FLAG_DAMAGE;
    if (stage->subject == TP_SUBJECT_OBJECTS)
        return (tp_survey){frame_objects(stage, &framing), is_hit ? break_picture_time : 0, 0,
                           usual_picture_time, false};
    if (stage->subject == TP_SUBJECT_SCENE)
        return (tp_survey){stage->tour.home, is_hit ? break_picture_time : usual_picture_time, 0,
                           usual_picture_time, false};
    double length = 0;
    double best_time = watch_a_copy(stage, &framing, &length);
    if (tp_framing_step_aside(&framing))
        watch_a_copy(stage, &framing, &length);
    return (tp_survey){tp_framing_camera(&framing), best_time, tp_framing_ground(&framing),
                       length > 0 ? length : usual_picture_time, length > 0};
}
