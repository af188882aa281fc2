#include "notices.h"

#include <tephra/script.h>

#include <string.h>

static const double confirmation_seconds = 1.5;
static const tephra_color ink = {0.95F, 0.95F, 0.95F, 1};
static const tephra_color error_panel = {0.45F, 0.04F, 0.04F, 0.9F};
static const tephra_color warning_panel = {0.35F, 0.26F, 0.02F, 0.9F};
static const tephra_color confirmation_panel = {0.04F, 0.3F, 0.16F, 0.9F};

bool tp_notices_have_error(const tp_notices *notices)
{
    for (uint32_t i = 0; i < notices->count; i++)
        if (notices->list[i].level == TEPHRA_LOG_ERROR)
            return true;
    return false;
}

static void add(tp_notices *notices, tp_notice notice, const char *message)
{
    if (notice.level == TEPHRA_LOG_ERROR && notices->count == TP_MOST_NOTICES &&
        !tp_notices_have_error(notices))
        notices->count--; // warnings must not crowd it out
    if (notices->count == TP_MOST_NOTICES)
        return;
    tp_because(&notice.message, "%s", message);
    notices->list[notices->count++] = notice;
}

void tp_notices_write(void *user, tephra_log_level level, const char *message)
{
    tp_notices *notices = user;
    for (uint32_t i = 0; notices->replaying && i < notices->count; i++)
        if (strcmp(notices->list[i].message.text, message) == 0)
            return;
    tp_print_message(NULL, level, message);
    if (level != TEPHRA_LOG_INFO)
        add(notices, (tp_notice){.level = level, .recent = true}, message);
}

void tp_notices_poll(tp_notices *notices, tephra_world *world)
{
    for (tephra_log_level level = TEPHRA_LOG_ERROR; level < TEPHRA_LOG_INFO; level++)
        for (const char *message; (message = tephra_world_poll_log(world, level));)
        {
            if (level == TEPHRA_LOG_ERROR) // tephra.host prints the rest as they come
                tp_print_message(NULL, level, message);
            add(notices, (tp_notice){.level = level, .recent = true}, message);
        }
}

// A report may say more than the pack error does, or have several.
static bool tells_of_pack_error(tephra_world *world, const tp_notice *notice)
{
    const char *error = NULL;
    for (uint32_t i = 0; (error = tephra_world_pack_error_at(world, i)); i++)
        if (strstr(notice->message.text, error))
            return true;
    return false;
}

void tp_notices_update(tp_notices *notices, tephra_world *world, bool reloaded)
{
    const tp_notices old = *notices;
    bool refused = false;
    const char *error = NULL;
    notices->count = 0;
    for (uint32_t i = 0; (error = tephra_world_pack_error_at(world, i)); i++)
        add(notices, (tp_notice){.level = TEPHRA_LOG_ERROR, .of_pack = true}, error);
    for (const tp_notice *notice = old.list; notice < old.list + old.count; notice++)
    {
        refused |= notice->recent && notice->level == TEPHRA_LOG_ERROR;
        if (!notice->of_pack && (notice->recent || !reloaded) &&
            !tells_of_pack_error(world, notice))
            add(notices, (tp_notice){.level = notice->level}, notice->message.text);
    }
    if (reloaded || refused)
        notices->confirmation = refused ? 0 : confirmation_seconds;
}

static float draw_one(const tp_pen *pen, float y, float width, tephra_color panel, const char *text)
{
    return tp_pen_write_wrapped(pen, TP_MARGIN, y, width - 2 * TP_MARGIN, ink, panel, text) +
           TP_MARGIN;
}

float tp_notices_draw_error(const char *text, const tp_pen *pen, float y, float width)
{
    return draw_one(pen, y, width, error_panel, text);
}

float tp_notices_draw(const tp_notices *notices, const tp_pen *pen, float y, float width)
{
    for (const tp_notice *notice = notices->list; notice < notices->list + notices->count; notice++)
        y = draw_one(pen, y, width, notice->level == TEPHRA_LOG_ERROR ? error_panel : warning_panel,
                     notice->message.text);
    return notices->confirmation > 0 ? draw_one(pen, y, width, confirmation_panel, "Reloaded") : y;
}
