// tephra.manifest makes UTF-8 the code page of the arguments and of every call that takes a path,
// Lua's too.
#include "system.h"

#define WIN32_LEAN_AND_MEAN
#include <stdlib.h>
#include <string.h>
#include <windows.h>

// The console outlives the program, and atexit() passes no argument.
static UINT console_code_page;

static void restore_console(void)
{
    SetConsoleOutputCP(console_code_page);
}

void tp_system_start(void)
{
    console_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8))
        (void)atexit(restore_console);
}

double tp_system_seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceFrequency(&frequency);
    QueryPerformanceCounter(&now);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

bool tp_system_exists(const char *path)
{
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

bool tp_system_full_path(const char *path, char *full)
{
    DWORD length = GetFullPathNameA(path, TP_PATH_SIZE, full, NULL);
    return length > 0 && length < TP_PATH_SIZE && tp_system_exists(full);
}

bool tp_system_program_folder(char *folder)
{
    DWORD length = GetModuleFileNameA(NULL, folder, TP_PATH_SIZE);
    char *slash = length > 0 && length < TP_PATH_SIZE ? strrchr(folder, '\\') : NULL;
    if (slash)
        *slash = '\0';
    return slash != NULL;
}
