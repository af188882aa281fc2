#include "timeline.h"

#include "palette.h"

#include <math.h>

enum
{
    LABEL_WIDTH = 84,
};

tp_box tp_timeline_box(const tp_player *player)
{
    if (player->session || player->hide_overlay || !player->stage.name[0])
        return (tp_box){0};
    float height = TP_TIMELINE_HEIGHT * tp_pen_scale_for(player->height);
    return (tp_box){0, (float)player->height - height, (float)player->width, height};
}

// In the font's pixels.
static tp_box track_of(const tp_player *player)
{
    float scale = tp_pen_scale_for(player->height);
    float width = (float)player->width / scale - 2 * TP_MARGIN - LABEL_WIDTH;
    return (tp_box){TP_MARGIN, (float)player->height / scale - 9, fmaxf(width, 1), 4};
}

double tp_timeline_time_at(const tp_player *player, double x)
{
    tp_box track = track_of(player);
    double share = (x / tp_pen_scale_for(player->height) - track.x) / track.width;
    return fmin(fmax(share, 0), 1) * tp_player_span(player);
}

static void mark(const tp_pen *pen, tp_box track, double share, float reach, tephra_color color)
{
    float x = floorf(track.x + track.width * (float)share);
    tp_pen_fill(pen, (tp_box){x - 1, track.y - reach, 2, track.height + 2 * reach}, color);
}

// One mark for each pixel at most.
static void mark_deeds(const tp_player *player, const tp_pen *pen, tp_box track, double span)
{
    const tp_tape *tape = &player->tape;
    double time = 0, marked = -HUGE_VAL;
    for (size_t i = tape->take; i < tape->count; i++)
        if (tape->cues[i].kind == TP_CUE_STEP)
            time += tape->cues[i].seconds;
        else if (tape->cues[i].kind > TP_CUE_PLAY && (time - marked) * track.width >= span)
        {
            mark(pen, track, time / span, 1, TP_ACCENT);
            marked = time;
        }
}

void tp_timeline_draw(const tp_player *player, const tp_pen *pen)
{
    if (tp_timeline_box(player).height == 0)
        return;
    tp_box track = track_of(player), recorded = track;
    double span = fmax(tp_player_span(player), TP_STEP);
    recorded.width *= (float)(fmax(player->tape.length, player->stage.time) / span);
    tp_pen_fill(pen, track, TP_BAR);
    tp_pen_fill(pen, recorded, TP_DIM);
    mark_deeds(player, pen, track, span);
    mark(pen, track, tp_player_time(player) / span, 3, TP_BRIGHT);
    char label[64];
    (void)snprintf(label, sizeof label, "%.2f / %.2f s", tp_player_time(player), span);
    tp_pen_write(pen, track.x + track.width + TP_MARGIN, track.y - 2, LABEL_WIDTH, TP_BRIGHT,
                 label);
}
