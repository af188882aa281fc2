// What the player says over the scene: errors, warnings, and that a save has been reloaded.
#ifndef TEPHRA_CLI_NOTICES_H
#define TEPHRA_CLI_NOTICES_H

#include "pen.h"

enum
{
    TP_MOST_NOTICES = 4,
};

typedef struct tp_notice
{
    tephra_log_level level;
    bool of_pack; ///< It is one of the world's pack errors, and goes when that does.
    bool recent;  ///< It has come since the latest update.
    tp_reason message;
} tp_notice;

/// Starts zeroed.
typedef struct tp_notices
{
    tp_notice list[TP_MOST_NOTICES];
    uint32_t count;
    bool replaying;      ///< What is already listed is then not said again.
    double confirmation; ///< Seconds for which a reload is still to be confirmed.
} tp_notices;

/// A tephra_logger's `write`, with a tp_notices for its `user`. It prints the message too.
void tp_notices_write(void *user, tephra_log_level level, const char *message);

/// Takes the unread errors and warnings of a world of tephra.host's, and prints the errors.
void tp_notices_poll(tp_notices *notices, tephra_world *world);

/// Brings the pack errors up to date. A reload also clears what was said of the old version.
void tp_notices_update(tp_notices *notices, tephra_world *world, bool reloaded);

bool tp_notices_have_error(const tp_notices *notices);

/// Writes one more error, as the next function does.
float tp_notices_draw_error(const char *text, const tp_pen *pen, float y, float width);

/// Writes them across a picture `width` wide, from `y` down. Returns the `y` beneath them.
float tp_notices_draw(const tp_notices *notices, const tp_pen *pen, float y, float width);

#endif
