// tephra play
#include "commands.h"
#include "graphics/picture.h"
#include "network/census.h"
#include "network/session.h"
#include "player/controls.h"
#include "player/overlay.h"

#include <math.h>

static const double usual_visit = 2;    // seconds that a client with no window stays
static const int most_last_steps = 600; // for queued breaks, which a policy may hold for ever

// The first frame makes textures and buffers, so the picture is of the second, and its timing.
static bool draw_warm_frame(tp_player *player, tp_reason *reason)
{
    if (!tp_player_draw(player, reason))
        return false;
    player->draw_seconds = 0;
    if (!tp_player_draw(player, reason))
        return false;
    tp_costs_gather(&player->costs, player->stage.world);
    tp_overlay_draw(player);
    return true;
}

static void skip_to_picture(tp_player *player)
{
    const tp_options *options = player->stage.options;
    double time = options->given & TP_FLAG_TIME ? options->time : player->survey.best_time;
    double last_step = time < TP_STEP ? time : TP_STEP;
    tp_stage_advance(&player->stage, time - last_step);
    player->costs.steps = (uint32_t)fmin(ceil((time - last_step) / TP_STEP - 1e-6), UINT32_MAX - 1);
    tp_player_step(player, last_step);
}

static bool save_picture(tp_player *player, const tp_reason *no_window, tp_reason *reason)
{
    player->paused = true;
    tp_picture picture = {
        .path = player->stage.options->out, .width = player->width, .height = player->height};
    if (!tp_player_attach(player, NULL, reason) || !draw_warm_frame(player, reason) ||
        !tp_picture_save(&picture, player->canvas, reason))
        return false;
    tp_picture_announce(&picture, player->stage.name, no_window);
    return true;
}

// Others keep real time, so this must too.
static void run_unseen(tp_player *player, double usual_seconds)
{
    const tp_options *options = player->stage.options;
    tp_session *session = player->session;
    double previous = tp_system_seconds();
    double end = previous + (options->given & TP_FLAG_TIME ? options->time : usual_seconds);
    while (!tp_system_interrupted() && !session->over && tp_system_seconds() < end)
    {
        session->exchange(session, player, previous + TP_STEP - tp_system_seconds());
        double now = tp_system_seconds();
        if (now - previous < TP_STEP)
            continue;
        tp_player_tick(player, now - previous);
        previous = now;
    }
}

static void take_leave(tp_player *player)
{
    if (!player->session)
        return;
    player->session->end(player->session, player);
    for (int i = 0; i < most_last_steps && tephra_world_stats(player->stage.world)->queued_breaks;
         i++)
        tp_stage_step(&player->stage, TP_STEP);
    tp_census_print_damage(&player->stage);
}

// `no_window` is empty if there may be one. So is `reason` after a failure that has been told of.
static bool show(tp_player *player, tp_reason *no_window, tp_reason *reason)
{
    const tp_options *options = player->stage.options;
    tp_extent extent = {player->width, player->height};
    tp_window *window =
        no_window->text[0] ? NULL : tp_window_open(options->backend, extent, no_window);
    bool has_window = window, ran = !window || tp_controls_run(player, window, reason);
    tp_window_close(window);
    bool serves = options->given & TP_FLAG_SERVE;
    if (!has_window && player->session)
        run_unseen(player, serves ? HUGE_VAL : usual_visit);
    take_leave(player);
    if (has_window || serves)
        return ran;
    if (!player->stage.name[0] || (player->session && player->session->failed))
        return false;
    if (!player->session)
        skip_to_picture(player);
    return save_picture(player, no_window, reason);
}

static bool play(const tp_options *options, tp_session *session, tp_reason *no_window,
                 tp_reason *reason)
{
    tp_player player;
    if (!tp_player_open(&player, options))
        return false;
    player.session = session;
    if (session && no_window->text[0])
        tp_system_catch_interrupts();
    bool shown = (!session || session->begin(session, &player, reason)) &&
                 show(&player, no_window, reason) && !tp_notices_have_error(&player.notices);
    if (shown && options->given & TP_FLAG_COSTS)
        tp_costs_print(&player.costs);
    tp_player_close(&player);
    return shown && !(session && session->failed);
}

// A world's role is fixed when it is made, so a server must know first whether it has a window.
static bool play_shared(tp_options options, tp_reason *no_window, tp_reason *reason)
{
    bool serves = options.given & TP_FLAG_SERVE;
    if (options.given & TP_FLAG_DEDICATED)
        tp_because(no_window, "it is dedicated");
    else if (!tp_window_has_display(no_window) && serves)
        options.given |= TP_FLAG_DEDICATED;
    tp_session *session =
        serves ? tp_server_create(&options, reason) : tp_client_create(&options, reason);
    if (!session)
        return false;
    bool done = play(&session->options, session, no_window, reason);
    session->destroy(session);
    return done;
}

tp_status tp_command_play(const tp_options *options)
{
    tp_reason no_window = {""}, reason = {""};
    bool done = options->given & (TP_FLAG_SERVE | TP_FLAG_CONNECT)
                    ? play_shared(*options, &no_window, &reason)
                    : play(options, NULL, &no_window, &reason);
    if (!done && reason.text[0])
        tp_complain("%s", reason.text);
    return done ? TP_DONE : TP_FAILED;
}
