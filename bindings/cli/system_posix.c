#include "system.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

_Static_assert(TP_PATH_SIZE >= PATH_MAX, "realpath() writes up to PATH_MAX bytes");

void tp_system_start(void)
{
}

double tp_system_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

bool tp_system_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool tp_system_full_path(const char *path, char *full)
{
    return realpath(path, full) != NULL;
}

bool tp_system_program_folder(char *folder)
{
    if (!tp_system_full_path("/proc/self/exe", folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}
