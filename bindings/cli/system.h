// What the command asks of the operating system.
#ifndef TEPHRA_CLI_SYSTEM_H
#define TEPHRA_CLI_SYSTEM_H

#include <stdbool.h>

enum
{
    TP_PATH_SIZE = 4096,
};

/// Comes first. Arguments, paths and output are UTF-8 on every system.
void tp_system_start(void);

/// Seconds on a clock that never goes back.
double tp_system_seconds(void);

bool tp_system_exists(const char *path);

/// Writes at most TP_PATH_SIZE bytes. Returns false if nothing is at `path`.
bool tp_system_full_path(const char *path, char *full);

/// The folder that holds this program. Writes at most TP_PATH_SIZE bytes.
bool tp_system_program_folder(char *folder);

#endif
