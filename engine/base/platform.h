// Every system call that the library makes: platform_posix.c or platform_windows.c.
#ifndef TEPHRA_BASE_PLATFORM_H
#define TEPHRA_BASE_PLATFORM_H

#include <tephra/base.h>

/// The default tephra_allocator.
void *tp_platform_allocate(void *user, size_t size, size_t alignment);
void tp_platform_release(void *user, void *memory, size_t size);

/// The default tephra_files.
bool tp_platform_stat(void *user, const char *path, tephra_file_info *info);
bool tp_platform_read(void *user, const char *path, void *buffer, size_t size);
bool tp_platform_list(void *user, const char *path, tephra_name_visitor *visit, void *context);
bool tp_platform_resolve(void *user, const char *path, char *buffer, size_t size);

/// Whether some program has the file open for writing. False where the system cannot tell.
bool tp_platform_is_being_written(const char *path);

/// Seconds on a clock that never goes back.
double tp_platform_seconds(void);

/// Like that, but several times quicker to read where the system allows, as it may move in steps of
/// a few milliseconds. The two do not start together.
double tp_platform_coarse_seconds(void);

/// Seconds of processor time that the calling thread has had. It is a system call, and on Windows
/// it moves in steps of 16 ms.
double tp_platform_thread_seconds(void);

uint32_t tp_platform_cpu_count(void);

bool tp_platform_variable_is(const char *name, const char *value);

typedef struct tp_thread
{
    void (*main)(void *argument);
    void *argument;
    uintptr_t native;
} tp_thread;

/// `thread` must stay where it is until it is joined.
bool tp_thread_start(tp_thread *thread);
void tp_thread_join(tp_thread *thread);
void tp_thread_yield(void);

/// A mutex and a condition variable.
typedef struct tp_monitor
{
    uint64_t native[16];
} tp_monitor;

bool tp_monitor_init(tp_monitor *monitor);
void tp_monitor_destroy(tp_monitor *monitor);
void tp_monitor_lock(tp_monitor *monitor);
void tp_monitor_unlock(tp_monitor *monitor);
void tp_monitor_wait(tp_monitor *monitor);
void tp_monitor_wake_all(tp_monitor *monitor);

#endif
