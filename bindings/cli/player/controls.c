#include "controls.h"

#include "graphics/camera.h"
#include "overlay.h"
#include "timeline.h"

#include <math.h>
#include <string.h>

enum
{
    MOST_SLOWNESS = 5,
};

static const double radians_a_pixel = 0.006;
static const double zoom_a_notch = 0.88;
static const double flying_speed = 1; // in distances to the target, a second
static const double haste = 5;
static const double leap = 15;         // steps
static const double longest_click = 4; // pixels of travel, beyond which it is a drag

typedef struct controls
{
    tp_player *player;
    tp_window *window;
    double travel; // since a button went down
    bool scrubs;
    bool is_chord; // Ctrl is down, or has come up before the C of Ctrl+C
    bool quits;
} controls;

static bool is_key(const tp_input *input, const char *name)
{
    return strcmp(input->key, name) == 0;
}

static void fire(tp_player *player, const tp_input *input, tp_weapon weapon)
{
    tp_player_fire(player, weapon, (input->x - player->width / 2.0) / player->height,
                   0.5 - input->y / player->height);
}

static void copy_params(controls *self)
{
    self->is_chord = true;
    char text[TEPHRA_MAX_PARAMS * 384];
    tp_knobs_write_lua(&self->player->stage, text, sizeof text);
    tp_window_copy_text(self->window, text);
    printf("%s\n", text);
    (void)fflush(stdout);
}

static void on_time_key(tp_player *player, const tp_input *input)
{
    if (is_key(input, "space"))
        player->paused = !player->paused;
    else if (is_key(input, "down") && player->slowness < MOST_SLOWNESS)
        player->slowness++;
    else if (is_key(input, "up") && player->slowness > 0)
        player->slowness--;
    else if (is_key(input, "r") && input->shift)
        tp_player_seek(player, tp_player_time(player), true);
    else if (is_key(input, "r"))
        tp_player_switch(player, 0);
    else if (is_key(input, "home") || is_key(input, "end"))
        tp_player_seek(player, is_key(input, "home") ? 0 : player->tape.length, false);
}

static void on_press(controls *self, const tp_input *input)
{
    tp_player *player = self->player;
    if (strncmp(input->key, "mouse", 5) == 0)
        self->travel = 0;
    else if (is_key(input, "escape") || is_key(input, "q"))
        self->quits = true;
    else if (is_key(input, "left") || is_key(input, "right"))
        tp_player_switch(player, is_key(input, "left") ? -1 : 1);
    else if (input->key[0] >= '1' && input->key[0] <= '9')
        tp_player_toggle_layer(player, (uint32_t)(input->key[0] - '1'));
    else if (is_key(input, "c") && input->control)
        copy_params(self);
    else if (is_key(input, "p"))
    {
        player->costs.shown = !player->costs.shown;
        tp_costs_restart(&player->costs, player->stage.world);
    }
    else if (is_key(input, "m") && player->stage.subject == TP_SUBJECT_SCENE)
        player->hide_map = !player->hide_map;
    else if (is_key(input, "m"))
        tp_player_toggle_movement(player);
    else if (is_key(input, "b") || is_key(input, "t"))
        fire(player, input, is_key(input, "b") ? TP_WEAPON_BLAST : TP_WEAPON_GRENADE);
    else if (is_key(input, "f"))
        tp_player_reset_camera(player);
    else if (is_key(input, "g"))
        player->hide_ground = !player->hide_ground;
    else if (is_key(input, "h"))
        player->hide_overlay = !player->hide_overlay;
    else
        on_time_key(player, input);
}

static bool holds(const controls *self, const char *key)
{
    return tp_window_is_held(self->window, key);
}

static void on_motion(controls *self, const tp_input *input)
{
    tp_player *player = self->player;
    self->travel += hypot(input->right, input->down);
    if (holds(self, "mouse_left"))
        tp_camera_orbit(&player->camera, -input->right * radians_a_pixel,
                        input->down * radians_a_pixel, 1);
    else if (holds(self, "mouse_right") || holds(self, "mouse_middle"))
        tp_camera_pan(&player->camera, -input->right / player->height,
                      input->down / player->height);
}

// Characters, not keys, since layouts differ in where they have these, and so that they repeat.
static void on_character(tp_player *player, uint32_t character)
{
    double step = TP_STEP * tp_player_speed(player);
    if (character == '.')
    {
        player->paused = true;
        tp_player_step(player, step);
    }
    else if (character == ',')
        tp_player_seek(player, tp_player_time(player) - step, false);
    else if (character == '[' || character == ']')
        tp_player_seek(player, tp_player_time(player) + (character == '[' ? -leap : leap) * step,
                       false);
}

// Returns whether the timeline or the parameters took it.
static bool offer_to_panels(controls *self, const tp_input *input)
{
    tp_player *player = self->player;
    if (tp_input_is_press(input, "mouse_left"))
        self->scrubs = tp_box_holds(tp_timeline_box(player), input->x, input->y);
    if (self->scrubs && (input->kind == TP_INPUT_MOTION || is_key(input, "mouse_left")))
    {
        self->scrubs = input->kind != TP_INPUT_RELEASE;
        if (self->scrubs)
            tp_player_seek(player, tp_timeline_time_at(player, input->x), false);
        return true;
    }
    tp_param param;
    tp_response turn = tp_knobs_take(&player->knobs, &player->stage, input, &param);
    if (turn == TP_RESPONSE_CHANGED)
        tp_player_set_param(player, param);
    if (turn != TP_RESPONSE_IGNORED)
        self->travel = HUGE_VAL; // so that the button's release is no shot
    return turn != TP_RESPONSE_IGNORED;
}

static void on_input(controls *self, const tp_input *input)
{
    tp_player *player = self->player;
    if (offer_to_panels(self, input))
        return;
    if (input->kind == TP_INPUT_PRESS)
        on_press(self, input);
    else if (input->kind == TP_INPUT_MOTION)
        on_motion(self, input);
    else if (input->kind == TP_INPUT_WHEEL)
        tp_camera_orbit(&player->camera, 0, 0, pow(zoom_a_notch, -input->down));
    else if (input->kind == TP_INPUT_RELEASE && is_key(input, "mouse_left") &&
             self->travel <= longest_click)
        fire(player, input, TP_WEAPON_GUN);
    else if (input->kind == TP_INPUT_CHARACTER)
        on_character(player, input->character);
}

static void fly(controls *self, double seconds)
{
    self->is_chord = holds(self, "left_control") || holds(self, "right_control") ||
                     (self->is_chord && holds(self, "c"));
    if (self->player->knobs.typing || self->is_chord)
        return;
    tephra_camera *camera = &self->player->camera;
    bool hurries = holds(self, "left_shift") || holds(self, "right_shift");
    double way = seconds * flying_speed * (hurries ? haste : 1) * tp_camera_distance(camera);
    tp_camera_fly(camera, way * (holds(self, "w") - holds(self, "s")),
                  way * (holds(self, "d") - holds(self, "a")),
                  way * (holds(self, "e") - holds(self, "c")));
}

static void update_title(const controls *self)
{
    char status[192], title[384];
    tp_player_describe(self->player, status, sizeof status);
    (void)snprintf(title, sizeof title, "%s (%s) - Tephra", tp_stage_title(&self->player->stage),
                   status);
    tp_window_set_title(self->window, title);
}

static bool draw_frame(tp_player *player, tp_window *window, tp_reason *reason)
{
    tp_extent extent = tp_window_extent(window);
    if (extent.width == 0)
        return true;
    player->width = extent.width;
    player->height = extent.height;
    bool drawn = tp_player_draw(player, reason);
    if (drawn)
    {
        tp_overlay_draw(player);
        tp_canvas_present(player->canvas);
    }
    return tp_canvas_is_lost(player->canvas)
               ? tp_player_attach(player, tp_window_handle(window), reason)
               : drawn;
}

bool tp_controls_run(tp_player *player, tp_window *window, tp_reason *reason)
{
    controls self = {.player = player, .window = window};
    bool drawn = tp_player_attach(player, tp_window_handle(window), reason);
    for (double seconds = 0; drawn && !self.quits && tp_window_next_frame(window, &seconds);)
    {
        for (const tp_input *input; (input = tp_window_poll(window));)
            on_input(&self, input);
        fly(&self, seconds);
        tp_player_tick(player, seconds);
        drawn = draw_frame(player, window, reason);
        update_title(&self);
    }
    tp_player_detach(player);
    return drawn;
}
