// tephra import
#include "commands.h"
#include "stage/stage.h"

#include <tephra/script.h>

tp_status tp_command_import(const tp_options *options)
{
    tp_reason reason;
    tephra_world *world =
        tp_stage_create_world(options, (tephra_logger){tp_print_message, NULL}, &reason);
    const char *script = world ? tephra_world_import_settings(world, options->operands[0]) : NULL;
    if (script)
        (void)fputs(script, stdout);
    else
        tp_print_message(NULL, TEPHRA_LOG_ERROR,
                         world ? tephra_world_last_error(world) : reason.text);
    tephra_world_destroy(world);
    return script ? TP_DONE : TP_FAILED;
}
