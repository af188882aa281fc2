#include "player.h"

#include "graphics/camera.h"
#include "network/session.h"

#include <math.h>
#include <string.h>

static const tephra_color backdrop = {0.004F, 0.005F, 0.008F, 1};
static const double replay_delay = 0.4;
static const double longest_frame = 0.1; // a stall, such as a dragged window, skips no part
static const double longest_seek = 0.04; // in one frame
static const double longest_rerun = 0.1;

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

static void take_stage(tp_player *player, const tp_stage *stage)
{
    tephra_renderer_destroy(player->renderer);
    player->renderer = NULL;
    tp_stage_close(&player->stage);
    player->stage = *stage;
    player->reloads = tephra_world_stats(stage->world)->reloads;
    player->time_over = player->time_owed = 0;
    player->stalled = true;
    tp_costs_restart(&player->costs, stage->world);
    count_siblings(player);
}

// Each showing has a world of its own, so nothing that an effect started outlives it.
static bool show(tp_player *player, const tp_options *options, const char *effect)
{
    bool is_same = effect && strcmp(effect, player->stage.name) == 0;
    player->notices = (tp_notices){0};
    tp_stage stage;
    tp_reason reason = {""};
    tephra_logger logger = {tp_notices_write, &player->notices};
    bool opened = tp_stage_open_live(&stage, options, effect,
                                     is_same ? &player->stage.params : NULL, logger, &reason);
    if (reason.text[0])
        tp_notices_write(&player->notices, TEPHRA_LOG_ERROR, reason.text);
    if (opened && effect && !stage.name[0])
        tp_stage_close(&stage);
    if (!stage.world)
        return false;
    tp_notices_update(&player->notices, stage.world, false);
    tp_seek_cancel(&player->seek);
    take_stage(player, &stage);
    tp_tape_begin(&player->tape, &stage);
    player->tape_seconds = 0;
    player->showings++;
    return true;
}

static void frame_effect(tp_player *player)
{
    player->survey = tp_stage_survey(&player->stage, aspect_of(player));
    player->knobs = (tp_knobs){0};
    player->costs.count = 0;
    tp_player_reset_camera(player);
}

bool tp_player_open(tp_player *player, const tp_options *options)
{
    *player = (tp_player){
        .width = options->width ? options->width : 1280,
        .height = options->height ? options->height : 720,
        .moving = options->movement != TP_STILL,
        .hide_ground = options->ground == TP_GROUND_NONE,
        .costs.shown = options->given & TP_FLAG_COSTS,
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
    tp_seek_cancel(&player->seek);
    tp_stage_close(&player->stage);
    tp_tape_destroy(&player->tape);
    tp_costs_destroy(&player->costs);
}

bool tp_player_restart(tp_player *player)
{
    return show(player, player->stage.options, player->stage.name);
}

static bool is_client(const tp_player *player)
{
    return player->stage.options->given & TP_FLAG_CONNECT;
}

// What is done during a seek is done where that ends.
static void pursue(tp_player *player, double patience)
{
    if (!player->seek.active)
        return;
    tp_stage arrived = {0};
    tp_reason reason = {""};
    tephra_logger logger = {tp_notices_write, &player->notices};
    player->notices.replaying = true;
    if (!tp_seek_pursue(&player->seek, &player->tape, &player->stage, logger, patience, &arrived,
                        &reason))
        tp_notices_write(&player->notices, TEPHRA_LOG_WARNING, reason.text);
    player->notices.replaying = false;
    if (arrived.world)
        take_stage(player, &arrived);
    player->moving = player->stage.movement != TP_STILL;
    tp_costs_restart(&player->costs, player->stage.world);
}

static void perform(tp_player *player, tp_cue cue)
{
    tp_reason reason;
    pursue(player, HUGE_VAL);
    if (!tp_tape_record(&player->tape, &player->stage, cue, &reason))
        tp_notices_write(&player->notices, TEPHRA_LOG_ERROR, reason.text);
}

void tp_player_seek(tp_player *player, double time, bool afresh)
{
    if (player->session || !player->stage.name[0])
        return;
    player->paused = true;
    player->time_over = player->time_owed = 0;
    tp_seek_aim(&player->seek, fmax(time, 0), afresh);
}

double tp_player_time(const tp_player *player)
{
    return player->seek.active ? player->seek.time : player->stage.time;
}

double tp_player_span(const tp_player *player)
{
    return fmax(fmax(player->survey.length, player->tape.length), tp_player_time(player));
}

void tp_player_set_param(tp_player *player, tp_param param)
{
    int place = tp_params_place(&player->tape.opening, param.name);
    if (place < 0)
        return;
    tp_cue cue = {TP_CUE_PARAM, (uint32_t)place, .param.count = param.count};
    memcpy(cue.param.value, param.value, sizeof param.value);
    if (!player->paused || player->session)
    {
        perform(player, cue);
        return;
    }
    tp_stage_set_param(&player->stage, param); // for the panel, until the seek ends
    tp_tape_backdate(&player->tape, cue);
    tp_player_seek(player, tp_player_time(player), true);
}

void tp_player_toggle_layer(tp_player *player, uint32_t index)
{
    if (tephra_scene_layer_at(player->stage.world, 0, index))
        perform(player, (tp_cue){.kind = TP_CUE_LAYER, .index = index});
}

static void record_movement(tp_player *player)
{
    const tp_stage *stage = &player->stage;
    tp_movement asked = stage->options->movement;
    tp_movement movement = !player->moving ? TP_STILL : asked != TP_STILL ? asked : TP_CIRCLE;
    // The view has no room for a circle of just any size.
    double radius = asked == TP_STILL ? tp_camera_distance(&player->camera) / 6 : stage->radius;
    if (movement != stage->movement)
        perform(player, (tp_cue){TP_CUE_MOVEMENT, .movement = {movement, radius}});
}

void tp_player_toggle_movement(tp_player *player)
{
    if (player->stage.subject != TP_SUBJECT_EFFECT)
        return;
    pursue(player, HUGE_VAL);
    player->moving = !player->moving;
    record_movement(player);
}

void tp_player_switch(tp_player *player, int offset)
{
    int count = (int)player->effect_count;
    if (count == 0 || is_client(player) || (player->session && offset != 0))
        return;
    uint32_t index = (uint32_t)(((int)player->effect_index + offset % count + count) % count);
    const char *name = tp_stage_sibling(&player->stage, index);
    if (!show(player, player->stage.options, name))
        return;
    if (offset != 0)
        frame_effect(player);
    record_movement(player);
}

void tp_player_fire(tp_player *player, tp_weapon weapon, double right, double up)
{
    tp_shot shot = {weapon, player->camera.position,
                    tp_camera_far_point(&player->camera, right, up),
                    tp_weapons_damage(player->stage.options)};
    if (player->session)
        player->session->fire(player->session, player, shot);
    else if (weapon != TP_WEAPON_GUN || tephra_world_stats(player->stage.world)->objects > 0)
        perform(player, (tp_cue){TP_CUE_SHOT, .shot = shot});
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
    // Going back means playing every take of this world again, so there must not be many.
    bool is_worn =
        player->tape_seconds > longest_rerun && !player->session && player->notices.count == 0;
    if (is_worn && tp_player_restart(player))
        return;
    player->showings += has_objects;
    perform(player, (tp_cue){.kind = TP_CUE_PLAY});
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
    {
        tp_seek_cancel(&player->seek);
        tp_tape_begin(&player->tape, &player->stage);
        player->stage.cues_done = 0;
        frame_effect(player);
    }
    count_siblings(player);
}

static bool is_same_place(tephra_position a, tephra_position b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static void record_step(tp_player *player, double seconds)
{
    replay_when_over(player, seconds);
    record_movement(player);
    const tephra_camera *camera = tephra_world_camera(player->stage.world);
    if (!camera || !is_same_place(camera->position, player->camera.position) ||
        !is_same_place(camera->target, player->camera.target))
        perform(player, (tp_cue){TP_CUE_CAMERA, .camera = player->camera});

    double start = tp_system_seconds();
    perform(player, (tp_cue){TP_CUE_STEP, .seconds = seconds});
    double taken = tp_system_seconds() - start;
    smooth(&player->step_seconds, taken);
    player->tape_seconds += taken;
    player->costs.steps++;
}

// A step cannot be divided, so one that is paused takes the next whole.
static void follow_tape(tp_player *player, double seconds)
{
    bool must_step = player->paused;
    player->time_owed += seconds;
    for (const tp_cue *cue; (cue = tp_tape_next(&player->tape, &player->stage));)
    {
        if (cue->kind == TP_CUE_STEP)
        {
            if (cue->seconds > player->time_owed + TP_INSTANT && !must_step)
                break;
            player->time_owed = fmax(player->time_owed - cue->seconds, 0);
            player->costs.steps++;
            must_step = false;
        }
        tp_tape_advance(&player->tape, &player->stage);
    }
    player->moving = player->stage.movement != TP_STILL;
}

void tp_player_step(tp_player *player, double seconds)
{
    pursue(player, HUGE_VAL);
    // Recorded steps would make slow motion jerky, so it keeps to them only for the user's deeds.
    if (player->slowness > 0 ? tp_tape_has_deeds_ahead(&player->tape, &player->stage)
                             : tp_tape_next(&player->tape, &player->stage) != NULL)
        follow_tape(player, seconds);
    else
        record_step(player, seconds);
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
    double longest = player->stalled ? TP_STEP : longest_frame;
    player->stalled = false;
    tp_costs_tick(&player->costs, player->stage.world, seconds);
    pursue(player, longest_seek);
    if (!player->paused && !player->seek.active)
    {
        tp_player_step(player, fmin(seconds, longest) * tp_player_speed(player));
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
    else if (player->seek.active)
        (void)snprintf(state, sizeof state, "going to %.3f s", player->seek.time);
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
    player->costs.frames++;
    return drawn;
}
