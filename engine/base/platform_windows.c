#include "base/platform.h"

#define WIN32_LEAN_AND_MEAN
#include <assert.h>
#include <malloc.h>
#include <process.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

enum
{
    LONGEST_PATH = 4096,
    LARGEST_READ = 1 << 30,
};

void *tp_platform_allocate(void *user, size_t size, size_t alignment)
{
    (void)user;
    return _aligned_malloc(size, alignment);
}

void tp_platform_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    _aligned_free(memory);
}

static bool widen(const char *path, wchar_t wide[LONGEST_PATH])
{
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, LONGEST_PATH) > 0;
}

bool tp_platform_stat(void *user, const char *path, tephra_file_info *info)
{
    (void)user;
    wchar_t wide[LONGEST_PATH];
    WIN32_FILE_ATTRIBUTE_DATA data;
    if (!widen(path, wide) || !GetFileAttributesExW(wide, GetFileExInfoStandard, &data))
        return false;
    info->size = (uint64_t)data.nFileSizeHigh << 32 | data.nFileSizeLow;
    info->stamp =
        (uint64_t)data.ftLastWriteTime.dwHighDateTime << 32 | data.ftLastWriteTime.dwLowDateTime;
    info->is_folder = (data.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    return true;
}

bool tp_platform_read(void *user, const char *path, void *buffer, size_t size)
{
    (void)user;
    wchar_t wide[LONGEST_PATH];
    if (!widen(path, wide))
        return false;
    // Sharing everything lets an editor save over the file while it is open here.
    HANDLE file =
        CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    size_t done = 0;
    while (done < size)
    {
        DWORD wanted = size - done < LARGEST_READ ? (DWORD)(size - done) : LARGEST_READ;
        DWORD got = 0;
        if (!ReadFile(file, (char *)buffer + done, wanted, &got, NULL) || got == 0)
            break;
        done += got;
    }
    CloseHandle(file);
    return done == size;
}

static bool narrow(const wchar_t *wide, char *text, size_t size)
{
    int room = size < LARGEST_READ ? (int)size : LARGEST_READ;
    return room > 0 && WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, room, NULL, NULL) > 0;
}

bool tp_platform_list(void *user, const char *path, tephra_name_visitor *visit, void *context)
{
    (void)user;
    static const wchar_t everything[] = L"\\*";
    wchar_t pattern[LONGEST_PATH + sizeof everything];
    if (!widen(path, pattern))
        return false;
    memcpy(pattern + wcslen(pattern), everything, sizeof everything);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE)
        return false;
    do
    {
        char name[3 * MAX_PATH];
        if (narrow(entry.cFileName, name, sizeof name) && strcmp(name, ".") != 0 &&
            strcmp(name, "..") != 0)
            visit(context, name);
    } while (FindNextFileW(search, &entry));
    bool complete = GetLastError() == ERROR_NO_MORE_FILES;
    FindClose(search);
    return complete;
}

bool tp_platform_resolve(void *user, const char *path, char *buffer, size_t size)
{
    (void)user;
    wchar_t wide[LONGEST_PATH];
    if (!widen(path, wide))
        return false;
    // Only "backup semantics" opens a folder.
    HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    DWORD length = GetFinalPathNameByHandleW(file, wide, LONGEST_PATH, VOLUME_NAME_DOS);
    if (length == 0) // Not every volume has a letter.
        length = GetFinalPathNameByHandleW(file, wide, LONGEST_PATH, VOLUME_NAME_NT);
    CloseHandle(file);
    if (length == 0 || length >= LONGEST_PATH || !narrow(wide, buffer, size))
        return false;
    for (char *slash = buffer; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return true;
}

bool tp_platform_is_being_written(const char *path)
{
    wchar_t wide[LONGEST_PATH];
    if (!widen(path, wide))
        return false;
    HANDLE file = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

double tp_platform_seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

double tp_platform_coarse_seconds(void)
{
    return tp_platform_seconds();
}

double tp_platform_thread_seconds(void)
{
    FILETIME created, ended, kernel = {0}, user = {0};
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    double high = (double)kernel.dwHighDateTime + user.dwHighDateTime;
    return (high * 0x1p32 + kernel.dwLowDateTime + user.dwLowDateTime) * 1e-7;
}

uint32_t tp_platform_cpu_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

bool tp_platform_variable_is(const char *name, const char *value)
{
    char actual[64];
    DWORD length = GetEnvironmentVariableA(name, actual, sizeof actual);
    return length > 0 && length < sizeof actual && strcmp(actual, value) == 0;
}

static unsigned __stdcall thread_main(void *argument)
{
    tp_thread *thread = argument;
    thread->main(thread->argument);
    return 0;
}

bool tp_thread_start(tp_thread *thread)
{
    thread->native = _beginthreadex(NULL, 0, thread_main, thread, 0, NULL);
    return thread->native != 0;
}

void tp_thread_join(tp_thread *thread)
{
    WaitForSingleObject((HANDLE)thread->native, INFINITE);
    CloseHandle((HANDLE)thread->native);
}

void tp_thread_yield(void)
{
    SwitchToThread();
}

typedef struct windows_monitor
{
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} windows_monitor;

static_assert(sizeof(windows_monitor) <= sizeof(tp_monitor), "tp_monitor is too small");

static windows_monitor *native(tp_monitor *monitor)
{
    return (windows_monitor *)monitor->native;
}

bool tp_monitor_init(tp_monitor *monitor)
{
    InitializeSRWLock(&native(monitor)->lock);
    InitializeConditionVariable(&native(monitor)->condition);
    return true;
}

void tp_monitor_destroy(tp_monitor *monitor)
{
    (void)monitor; // neither part holds a resource
}

void tp_monitor_lock(tp_monitor *monitor)
{
    AcquireSRWLockExclusive(&native(monitor)->lock);
}

void tp_monitor_unlock(tp_monitor *monitor)
{
    ReleaseSRWLockExclusive(&native(monitor)->lock);
}

void tp_monitor_wait(tp_monitor *monitor)
{
    SleepConditionVariableSRW(&native(monitor)->condition, &native(monitor)->lock, INFINITE, 0);
}

void tp_monitor_wake_all(tp_monitor *monitor)
{
    WakeAllConditionVariable(&native(monitor)->condition);
}
