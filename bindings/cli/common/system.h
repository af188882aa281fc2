// What the command asks of the operating system.
#ifndef TEPHRA_CLI_SYSTEM_H
#define TEPHRA_CLI_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

enum
{
    TP_PATH_SIZE = 4096,
};

/// Comes first. Arguments, paths and output are UTF-8 on every system.
void tp_system_start(void);

/// Seconds on a clock that never goes back.
double tp_system_seconds(void);

/// From now on the first Ctrl+C, or request to terminate, is only noted.
void tp_system_catch_interrupts(void);
bool tp_system_interrupted(void);

bool tp_system_exists(const char *path);

/// Writes at most TP_PATH_SIZE bytes. Returns false if nothing is at `path`.
bool tp_system_full_path(const char *path, char *full);

/// The folder that holds this program. Writes at most TP_PATH_SIZE bytes.
bool tp_system_program_folder(char *folder);

// These set errno when they fail, to EEXIST if something, even a broken link, is in the way.

bool tp_system_make_folder(const char *path);
/// Never overwrites, and leaves no part of a file behind.
bool tp_system_write_new(const char *path, const void *bytes, size_t size);
/// Moves a file over another in one step.
bool tp_system_replace(const char *from, const char *to);

/// Removes a file or an empty folder.
void tp_system_remove(const char *path);

#endif
