// tephra.manifest makes UTF-8 the code page of the arguments and of every call that takes a path,
// Lua's too.
#include "system.h"

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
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

static volatile LONG interrupted; // a handler has no argument of ours

static BOOL WINAPI on_control(DWORD event)
{
    return event <= CTRL_BREAK_EVENT && !InterlockedExchange(&interrupted, 1);
}

void tp_system_catch_interrupts(void)
{
    SetConsoleCtrlHandler(on_control, TRUE);
}

bool tp_system_interrupted(void)
{
    return interrupted != 0;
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

// Always returns false.
static bool set_errno(DWORD error)
{
    switch (error)
    {
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        errno = ENOENT;
        break;
    case ERROR_INVALID_NAME:
        errno = EINVAL;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    default:
        errno = EACCES;
    }
    return false;
}

bool tp_system_make_folder(const char *path)
{
    return CreateDirectoryA(path, NULL) || set_errno(GetLastError());
}

bool tp_system_write_new(const char *path, const void *bytes, size_t size)
{
    HANDLE file = CreateFileA(path, GENERIC_WRITE, 0, NULL, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL | FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return set_errno(GetLastError());
    DWORD count = 0;
    bool written = WriteFile(file, bytes, (DWORD)size, &count, NULL) && count == size &&
                   FlushFileBuffers(file);
    DWORD error = GetLastError();
    CloseHandle(file);
    if (!written)
        tp_system_remove(path);
    return written || set_errno(error);
}

bool tp_system_replace(const char *from, const char *to)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) || set_errno(GetLastError());
}

void tp_system_remove(const char *path)
{
    if (!DeleteFileA(path))
        RemoveDirectoryA(path);
}
