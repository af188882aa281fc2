#include "player.h"

#include "graphics/camera.h"
#include "network/session.h"

#include <math.h>
#include <string.h>

static const tephra_color backdrop = {0.004F, 0.005F, 0.008F, 1};
static const double replay_delay = 0.4;
static const double longest_frame = 0.1; // a stall, such as a dragged window, skips no part

static double aspect_of(const tp_player *player)
{
    return (double)player->width / player->height;
}

void tp_player_reset_camera(tp_player *player)
{
    const tp_options *options = player->stage.options;
    player->camera = options->given & TP_FLAG_CAMERA ? options->camera : player->survey.camera;
}

static void count_siblings(tp_player *player)
{
    const char *sibling = NULL;
    for (player->effect_count = 0;
         (sibling = tp_stage_sibling(&player->stage, player->effect_count)); player->effect_count++)
        if (strcmp(sibling, player->stage.name) == 0)
            player->effect_index = player->effect_count;
}

// Each showing has a world of its own, so nothing that an effect started outlives it.
static bool show(tp_player *player, const tp_options *options, const char *effect)
{
    player->notices = (tp_notices){0};
    tp_stage stage;
    tp_reason reason = {""};
    tephra_logger logger = {tp_notices_write, &player->notices};
    bool opened = tp_stage_open_live(&stage, options, effect, logger, &reason);
    if (reason.text[0])
        tp_notices_write(&player->notices, TEPHRA_LOG_ERROR, reason.text);
    if (opened && effect && !stage.name[0])
        tp_stage_close(&stage);
    if (!stage.world)
        return false;
    tp_notices_update(&player->notices, stage.world, false);
    player->reloads = 0;
    tephra_renderer_destroy(player->renderer);
    player->renderer = NULL;
    tp_stage_close(&player->stage);
    player->stage = stage;
    player->showings++;
    player->time_over = 0;
    count_siblings(player);
    return true;
}

static void frame_effect(tp_player *player)
{
    player->survey = tp_stage_survey(&player->stage, aspect_of(player));
    tp_player_reset_camera(player);
}

bool tp_player_open(tp_player *player, const tp_options *options)
{
    *player = (tp_player){
        .width = options->width ? options->width : 1280,
        .height = options->height ? options->height : 720,
        .moving = options->movement != TP_STILL,
        .hide_ground = options->ground == TP_GROUND_NONE,
    };
    if (!show(player, options, NULL))
        return false;
    frame_effect(player);
    return true;
}

void tp_player_detach(tp_player *player)
{
    tephra_renderer_destroy(player->renderer);
    tp_canvas_destroy(player->canvas);
    player->renderer = NULL;
    player->canvas = NULL;
}

bool tp_player_attach(tp_player *player, GLFWwindow *window, tp_reason *reason)
{
    tp_player_detach(player);
    player->canvas = tp_canvas_create(player->stage.options->backend, window, reason);
    return player->canvas != NULL;
}

void tp_player_close(tp_player *player)
{
    tp_player_detach(player);
    tp_stage_close(&player->stage);
}

bool tp_player_restart(tp_player *player)
{
    return show(player, player->stage.options, player->stage.name);
}

static bool is_client(const tp_player *player)
{
    return player->stage.options->given & TP_FLAG_CONNECT;
}

void tp_player_switch(tp_player *player, int offset)
{
    int count = (int)player->effect_count;
    if (count == 0 || is_client(player) || (player->session && offset != 0))
        return;
    uint32_t index = (uint32_t)(((int)player->effect_index + offset % count + count) % count);
    const char *name = tp_stage_sibling(&player->stage, index);
    if (show(player, player->stage.options, name) && offset != 0)
        frame_effect(player);
}

void tp_player_fire(tp_player *player, tp_weapon weapon, double right, double up)
{
    tp_shot shot = {weapon, player->camera.position,
                    tp_camera_far_point(&player->camera, right, up),
                    tp_weapons_damage(player->stage.options)};
    if (player->session)
        player->session->fire(player->session, player, shot);
    else
        tp_weapons_fire(player->stage.world, &shot);
}

static void smooth(double *average, double sample)
{
    *average += (sample - *average) * (*average > 0 ? 0.05 : 1);
}

static void replay_when_over(tp_player *player, double seconds)
{
    bool has_objects = player->stage.subject == TP_SUBJECT_OBJECTS;
    bool over = player->stage.name[0] && !(has_objects && is_client(player)) &&
                tp_stage_is_over(&player->stage);
    player->time_over = over ? player->time_over + seconds : 0;
    if (player->time_over < replay_delay)
        return;
    player->time_over = 0;
    player->showings += has_objects;
    tp_reason reason;
    if (!tp_stage_play(&player->stage, &reason))
        tp_notices_write(&player->notices, TEPHRA_LOG_ERROR, reason.text);
}

static void follow_reloads(tp_player *player)
{
    uint64_t reloads = tephra_world_stats(player->stage.world)->reloads;
    bool reloaded = reloads != player->reloads;
    player->reloads = reloads;
    tp_notices_update(&player->notices, player->stage.world, reloaded);
    if (!reloaded && !player->stage.name[0])
        return;
    // A pack that is disabled loses its effects without a reload.
    if (tp_stage_recast(&player->stage))
        frame_effect(player);
    count_siblings(player);
}

void tp_player_step(tp_player *player, double seconds)
{
    replay_when_over(player, seconds);
    tp_stage *stage = &player->stage;
    tp_movement asked = stage->options->movement;
    stage->movement = !player->moving ? TP_STILL : asked != TP_STILL ? asked : TP_CIRCLE;
    if (asked == TP_STILL) // the view has no room for a circle of just any size
        stage->radius = tp_camera_distance(&player->camera) / 6;
    tp_stage_set_camera(&player->stage, &player->camera);
    double start = tp_system_seconds();
    tp_stage_step(&player->stage, seconds);
    smooth(&player->step_seconds, tp_system_seconds() - start);
    follow_reloads(player);
}

double tp_player_speed(const tp_player *player)
{
    return 1.0 / (1U << player->slowness);
}

void tp_player_tick(tp_player *player, double seconds)
{
    if (player->session)
        player->session->exchange(player->session, player, 0);
    smooth(&player->frame_seconds, seconds);
    player->notices.confirmation -= fmin(seconds, longest_frame);
    if (!player->paused)
    {
        tp_player_step(player, fmin(seconds, longest_frame) * tp_player_speed(player));
        return;
    }
    tephra_world_watch(player->stage.world);
    follow_reloads(player);
}

void tp_player_describe(const tp_player *player, char *text, size_t size)
{
    char state[48] = "playing";
    char speed[32] = "";
    if (!player->stage.name[0])
        (void)snprintf(state, sizeof state, "waiting for a save");
    else if (player->paused)
        (void)snprintf(state, sizeof state, "paused at %.3f s", player->stage.time);
    if (player->slowness > 0)
        (void)snprintf(speed, sizeof speed, ", 1/%u speed", 1U << player->slowness);
    (void)snprintf(text, size, "%s%s%s%s%s", state, speed, player->moving ? ", moving" : "",
                   player->session ? ", " : "", player->session ? player->session->status : "");
}

bool tp_player_draw(tp_player *player, tp_reason *reason)
{
    const tp_options *options = player->stage.options;
    tephra_world *world = player->stage.world;
    if (!player->renderer)
        player->renderer = tp_canvas_create_renderer(player->canvas, world, reason);
    if (!player->renderer)
        return false;

    tp_frame frame = tp_frame_of(options);
    frame.camera = player->camera;
    frame.extent = (tp_extent){player->width, player->height};
    frame.has_ground = !player->hide_ground;
    if (!(options->given & TP_FLAG_BACKGROUND))
        frame.background = backdrop;
    if (options->ground != TP_GROUND_AT_HEIGHT)
        frame.ground_height = player->survey.ground_height;
    double start = tp_system_seconds();
    bool drawn = tp_canvas_draw(player->canvas, world, player->renderer, &frame, reason);
    smooth(&player->draw_seconds, tp_system_seconds() - start);
    return drawn;
}
