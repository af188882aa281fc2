#include "system.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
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

static volatile sig_atomic_t interrupted; // a handler has no argument of ours

static void on_signal(int number)
{
    (void)signal(number, SIG_DFL);
    interrupted = 1;
}

void tp_system_catch_interrupts(void)
{
    (void)signal(SIGINT, on_signal);
    (void)signal(SIGTERM, on_signal);
}

bool tp_system_interrupted(void)
{
    return interrupted;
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

bool tp_system_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool tp_system_write_new(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wbx");
    if (!file)
        return false;
    bool written = fwrite(bytes, 1, size, file) == size && fflush(file) == 0 &&
                   (fsync(fileno(file)) == 0 || errno == EINVAL);
    if (fclose(file) == 0 && written)
        return true;
    int cause = errno;
    tp_system_remove(path);
    errno = cause;
    return false;
}

bool tp_system_replace(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

void tp_system_remove(const char *path)
{
    (void)remove(path);
}
