// tephra render
#include "commands.h"
#include "film.h"

static tp_picture picture_of(const tp_options *options)
{
    uint32_t width = options->given & TP_FLAG_SHEET ? 320 : 640;
    return (tp_picture){options->out, options->width ? options->width : width,
                        options->height ? options->height : width * 9 / 16,
                        options->given & TP_FLAG_TRANSPARENT};
}

static bool take_film(tp_stage *stage)
{
    tp_reason reason;
    bool done = tp_film_shoot(stage, picture_of(stage->options), &reason);
    if (!done && reason.text[0])
        tp_complain("%s", reason.text);
    return done;
}

static bool take_picture(tp_stage *stage)
{
    const tp_options *options = stage->options;
    tp_stage_advance(stage, options->given & TP_FLAG_TIME ? options->time
                                                          : tp_stage_survey(stage, 1).best_time);
    if (tephra_world_poll_log(stage->world, TEPHRA_LOG_ERROR))
        return false;
    tp_picture picture = picture_of(options);
    tp_frame frame = tp_frame_of(options);
    if (frame.has_ground && options->ground == TP_GROUND_AUTO)
        frame.ground_height = tp_stage_survey(stage, 1).ground_height;
    if (stage->subject != TP_SUBJECT_SCENE && tephra_world_stats(stage->world)->particles == 0 &&
        tp_props_are_gone(&stage->props, stage->world))
        tp_complain("warning: %s %s at %g s", stage->name,
                    stage->subject == TP_SUBJECT_OBJECTS ? "is gone" : "has no particles",
                    stage->time);

    tp_reason reason;
    tp_canvas *canvas = tp_canvas_create(options->backend, NULL, &reason);
    bool saved = canvas && tp_picture_of_world(&picture, frame, canvas, stage->world, &reason);
    tp_canvas_destroy(canvas);
    if (!saved)
        tp_complain("%s", reason.text);
    else if (!options->out)
        printf("Wrote %s\n", tp_picture_path(&picture));
    return saved;
}

tp_status tp_command_render(const tp_options *options)
{
    tp_stage stage;
    tp_reason reason;
    if (!tp_stage_open(&stage, options, NULL, (tephra_logger){tp_print_message, NULL}, &reason))
    {
        tp_print_message(NULL, TEPHRA_LOG_ERROR, reason.text);
        return TP_FAILED;
    }
    bool done = options->given & (TP_FLAG_SHEET | TP_FLAG_FRAMES) ? take_film(&stage)
                                                                  : take_picture(&stage);
    tp_stage_close(&stage);
    return done ? TP_DONE : TP_FAILED;
}
