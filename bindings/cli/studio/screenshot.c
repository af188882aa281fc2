// world:screenshot()
#include "graphics/picture.h"
#include "studio.h"

void tp_studio_close_darkroom(tp_studio *studio)
{
    tp_canvas_destroy(studio->darkroom);
    studio->darkroom = NULL;
}

static bool take(tp_studio *self, tephra_world *world, const tephra_screenshot *wanted,
                 tp_reason *reason)
{
    if (!self->darkroom)
        self->darkroom = tp_canvas_create(self->options->backend, NULL, reason);
    tp_picture picture = {wanted->path, wanted->width, wanted->height, false};
    tp_frame frame = {.background = wanted->background,
                      .exposure = wanted->exposure,
                      .bloom = wanted->bloom,
                      .bloom_is_optional = wanted->bloom_is_optional,
                      .has_ground = wanted->has_ground,
                      .ground_height = wanted->ground_height};
    return self->darkroom && tp_picture_of_world(&picture, frame, self->darkroom, world, reason);
}

// A thread has one OpenGL context at a time, so in a game the darkroom only borrows it.
bool tp_studio_screenshot(void *user, tephra_world *world, const tephra_screenshot *wanted,
                          char *error, size_t error_size)
{
    tp_studio *self = user;
    tp_reason reason = {"a game with no display takes no screenshot in its `draw`"};
    if (self->window)
        tp_window_set_aside(self->window, true);
    bool taken = (self->window || !self->canvas) && take(self, world, wanted, &reason);
    if (self->is_open)
        tp_studio_close_darkroom(self);
    if (self->window)
        tp_window_set_aside(self->window, false);
    if (!taken)
        (void)snprintf(error, error_size, "%s", reason.text);
    return taken;
}
