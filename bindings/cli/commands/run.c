// tephra run
#include "commands.h"
#include "graphics/picture.h"

#include <tephra/host.h>

typedef struct studio
{
    tp_backend_choice backend;
    tp_canvas *canvas;
} studio;

// The canvas opens at the first screenshot, so a script that takes none needs no graphics driver.
static bool screenshot(void *user, tephra_world *world, const tephra_screenshot *wanted,
                       char *error, size_t error_size)
{
    studio *self = user;
    tp_reason reason;
    if (!self->canvas)
        self->canvas = tp_canvas_create(self->backend, NULL, &reason);
    tp_picture picture = {wanted->path, wanted->width, wanted->height, false};
    tp_frame frame = {.background = wanted->background,
                      .exposure = wanted->exposure,
                      .bloom = wanted->bloom,
                      .bloom_is_optional = wanted->bloom_is_optional,
                      .has_ground = wanted->has_ground,
                      .ground_height = wanted->ground_height};
    if (self->canvas && tp_picture_of_world(&picture, frame, self->canvas, world, &reason))
        return true;
    (void)snprintf(error, error_size, "%s", reason.text);
    return false;
}

tp_status tp_command_run(const tp_options *options)
{
    studio self = {.backend = options->backend};
    tephra_run_desc desc = tephra_run_desc_default();
    desc.path = options->operands[0];
    desc.arguments = options->operands + 1;
    desc.argument_count = options->operand_count - 1;
    desc.logger.write = tp_print_message;
    desc.screenshot = screenshot;
    desc.user = &self;
    tephra_result result = tephra_run_script(&desc);
    tp_canvas_destroy(self.canvas);
    return result == TEPHRA_OK ? TP_DONE : TP_FAILED;
}
