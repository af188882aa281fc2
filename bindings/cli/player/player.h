// The player, apart from its window: what is showing, the clock, the camera and a frame's drawing.
#ifndef TEPHRA_CLI_PLAYER_H
#define TEPHRA_CLI_PLAYER_H

#include "costs.h"
#include "graphics/canvas.h"
#include "graphics/notices.h"
#include "knobs.h"
#include "seek.h"
#include "stage/survey.h"

typedef struct tp_player
{
    tp_stage stage;
    tp_tape tape;
    tp_seek seek;
    tp_survey survey;
    uint32_t effect_index,
        effect_count; ///< Among the effects, destructibles and scenes of the pack.
    tephra_camera camera;
    uint32_t width, height;

    bool paused, moving, hide_ground, hide_overlay, hide_map;
    unsigned slowness;   ///< Time runs at 1 / 2^slowness.
    double time_owed;    ///< To the tape, while the stage follows it.
    double tape_seconds; ///< About how long its steps would take again.
    bool stalled;        ///< The latest frame made a world, and its time does not count.
    double time_over;    ///< Seconds since a one-shot finished.
    double step_seconds; ///< Smoothed, as are the next two.
    double draw_seconds;
    double frame_seconds;

    tp_knobs knobs;
    tp_costs costs;
    tp_notices notices;
    uint64_t reloads; ///< The world's count, when it was last looked at.

    uint64_t showings;          ///< Counts the times that all was made whole again.
    struct tp_session *session; ///< Null unless the world is shared.

    tp_canvas *canvas;
    tephra_renderer *renderer;
} tp_player;

/// Loads TARGET, which needs no graphics. `player` must stay where it is. Says why it fails.
bool tp_player_open(tp_player *player, const tp_options *options);

/// Starts drawing into `window`, or if that is null off screen. Calling it again replaces the
/// graphics device, and the effect goes on.
bool tp_player_attach(tp_player *player, GLFWwindow *window, tp_reason *reason);

/// Call it before the window closes.
void tp_player_detach(tp_player *player);

void tp_player_close(tp_player *player);

/// Reads the files again and starts afresh. If they no longer load it shows why, plays on and
/// returns false.
bool tp_player_restart(tp_player *player);

/// Restarts with the effect `offset` places on in the pack. In a shared world only the server can,
/// and only with an offset of 0.
void tp_player_switch(tp_player *player, int offset);

/// At a place in the picture, in its heights from the middle.
void tp_player_fire(tp_player *player, tp_weapon weapon, double right, double up);

void tp_player_toggle_layer(tp_player *player, uint32_t index);
void tp_player_toggle_movement(tp_player *player);

/// While the effect plays it changes from now on. While paused it is as if it always had the value.
void tp_player_set_param(tp_player *player, tp_param param);

/// Pauses, and sets off for that time of the take. With `afresh` it goes by way of the start even
/// if that is not behind. A shared world has no past to go to.
void tp_player_seek(tp_player *player, double time, bool afresh);

/// The stage's, or where it is heading.
double tp_player_time(const tp_player *player);

/// Seconds that the timeline spans.
double tp_player_span(const tp_player *player);

void tp_player_reset_camera(tp_player *player);

/// Advances the effect, paused or not, and replays it a moment after it has finished.
void tp_player_step(tp_player *player, double seconds);

/// Lets real time pass, at the chosen speed.
void tp_player_tick(tp_player *player, double seconds);

/// Seconds of the effect for each real second, when not paused.
double tp_player_speed(const tp_player *player);

/// Such as "playing" or "paused at 1.250 s, 1/4 speed".
void tp_player_describe(const tp_player *player, char *text, size_t size);

/// Draws the ground and the effect, and leaves the canvas ready for the overlay.
bool tp_player_draw(tp_player *player, tp_reason *reason);

#endif
