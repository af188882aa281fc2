// The bar along the bottom of the player, which shows the take and scrubs through it.
#ifndef TEPHRA_CLI_TIMELINE_H
#define TEPHRA_CLI_TIMELINE_H

#include "player.h"

enum
{
    TP_TIMELINE_HEIGHT = 14, ///< In the font's pixels.
};

/// In the picture's pixels. It is empty where the player cannot scrub.
tp_box tp_timeline_box(const tp_player *player);

/// The time at `x`, in the picture's pixels.
double tp_timeline_time_at(const tp_player *player, double x);

void tp_timeline_draw(const tp_player *player, const tp_pen *pen);

#endif
