// tephra render
#include "commands.h"
#include "picture.h"
#include "stage.h"

static bool take_picture(const tp_stage *stage)
{
    const tp_options *options = stage->options;
    tp_picture picture = {options->out, options->width ? options->width : 640,
                          options->height ? options->height : 360};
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
    tp_stage_advance(&stage, options->given & TP_FLAG_TIME ? options->time
                                                           : tp_stage_survey(&stage, 1).best_time);
    bool done = !tephra_world_poll_message(stage.world, TEPHRA_LOG_ERROR) && take_picture(&stage);
    tp_stage_close(&stage);
    return done ? TP_DONE : TP_FAILED;
}
