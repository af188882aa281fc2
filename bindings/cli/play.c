// tephra play
#include "commands.h"
#include "overlay.h"
#include "picture.h"
#include "system.h"
#include "window.h"

// The first frame makes textures and buffers, so the picture is of the second, and its timing.
static bool draw_warm_frame(tp_player *player, tp_reason *reason)
{
    if (!tp_player_draw(player, reason))
        return false;
    player->draw_seconds = 0;
    if (!tp_player_draw(player, reason))
        return false;
    tp_overlay_draw(player);
    return true;
}

static bool save_instead(tp_player *player, const tp_reason *no_window, tp_reason *reason)
{
    const tp_options *options = player->stage.options;
    double time = options->given & TP_FLAG_TIME ? options->time : player->survey.best_time;
    double last_step = time < TP_STEP ? time : TP_STEP;
    tp_stage_advance(&player->stage, time - last_step);
    tp_player_step(player, last_step);
    player->paused = true;

    tp_picture picture = {.path = options->out, .width = player->width, .height = player->height};
    bool saved = tp_player_attach(player, NULL, reason) && draw_warm_frame(player, reason) &&
                 tp_picture_save(&picture, player->canvas, reason);
    if (saved)
    {
        char full[TP_PATH_SIZE];
        const char *path = tp_picture_path(&picture);
        printf("No window (%s).\nWrote a picture of %s to %s\n", no_window->text,
               player->stage.name, tp_system_full_path(path, full) ? full : path);
    }
    tp_player_close(player);
    return saved;
}

tp_status tp_command_play(const tp_options *options)
{
    tp_player player;
    if (!tp_player_open(&player, options))
        return TP_FAILED;
    tp_reason reason;
    tp_window_outcome outcome = tp_window_run(&player, &reason);
    bool shown = outcome == TP_WINDOW_CLOSED;
    if (outcome == TP_WINDOW_UNAVAILABLE && !player.stage.name[0])
    {
        tp_player_close(&player); // it has said what is broken, and there is nothing to picture
        return TP_FAILED;
    }
    if (outcome == TP_WINDOW_UNAVAILABLE)
    {
        tp_reason no_window = reason;
        shown = save_instead(&player, &no_window, &reason);
    }
    if (!shown)
        tp_complain("%s", reason.text);
    return shown && !tp_notices_have_error(&player.notices) ? TP_DONE : TP_FAILED;
}
