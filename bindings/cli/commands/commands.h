// One function for each command. main.c lists them, with their flags and help.
#ifndef TEPHRA_CLI_COMMANDS_H
#define TEPHRA_CLI_COMMANDS_H

#include "common/options.h"

tp_status tp_command_play(const tp_options *options);
tp_status tp_command_render(const tp_options *options);
tp_status tp_command_import(const tp_options *options);
tp_status tp_command_fracture(const tp_options *options);
tp_status tp_command_run(const tp_options *options);
tp_status tp_command_demo(const tp_options *options);
tp_status tp_command_check(const tp_options *options);
tp_status tp_command_partition(const tp_options *options);
tp_status tp_command_new(const tp_options *options);
tp_status tp_command_pack(const tp_options *options);

#endif
