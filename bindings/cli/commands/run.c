// tephra run, and tephra demo
#include "commands.h"
#include "common/content.h"
#include "player_modules.h"
#include "studio/studio.h"

static tp_status run(const tp_options *options, const char *path)
{
    tp_studio studio = {.calls = &tp_game_calls, .options = options};
    tephra_run_desc desc = tephra_run_desc_default();
    desc.path = path;
    desc.arguments = options->operand_count > 0 ? options->operands + 1 : NULL;
    desc.argument_count = options->operand_count > 0 ? options->operand_count - 1 : 0;
    desc.logger.write = tp_print_message;
    desc.screenshot = tp_studio_screenshot;
    desc.user = &studio;
    desc.modules = player_modules;
    desc.module_count = sizeof player_modules / sizeof *player_modules;
    tephra_result result = tephra_run_script(&desc);
    tp_studio_close_darkroom(&studio);
    return result == TEPHRA_OK ? TP_DONE : TP_FAILED;
}

tp_status tp_command_run(const tp_options *options)
{
    return run(options, options->operands[0]);
}

tp_status tp_command_demo(const tp_options *options)
{
    char folder[TP_PATH_SIZE], path[TP_PATH_SIZE + 16];
    tp_reason reason;
    if (!tp_find_content("demo", folder, &reason))
    {
        (void)fprintf(stderr, "%s\n", reason.text);
        return TP_FAILED;
    }
    (void)snprintf(path, sizeof path, "%s/main.lua", folder);
    return run(options, path);
}
