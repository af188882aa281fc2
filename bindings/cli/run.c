// tephra run
#include "commands.h"
#include "picture.h"

#include <tephra/host.h>

// The context opens at the first screenshot, so a script that takes none needs no graphics driver.
static bool screenshot(void *headless, tephra_world *world, const char *path, uint32_t width,
                       uint32_t height, char *error, size_t error_size)
{
    tp_reason reason;
    tp_picture picture = {.path = path, .width = width, .height = height};
    if (tp_picture_of_world(&picture, headless, world, &reason))
        return true;
    (void)snprintf(error, error_size, "%s", reason.text);
    return false;
}

tp_status tp_command_run(const tp_options *options)
{
    tp_headless headless = {0};
    tephra_run_desc desc = tephra_run_desc_default();
    desc.path = options->operands[0];
    desc.arguments = options->operands + 1;
    desc.argument_count = options->operand_count - 1;
    desc.logger.write = tp_print_message;
    desc.screenshot = screenshot;
    desc.user = &headless;
    tephra_result result = tephra_run_script(&desc);
    tp_headless_close(&headless);
    return result == TEPHRA_OK ? TP_DONE : TP_FAILED;
}
