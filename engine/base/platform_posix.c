#define _GNU_SOURCE // NOLINT: asks the C library for sched_getaffinity and MADV_HUGEPAGE

#include "base/platform.h"

#include <assert.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum
{
    HUGE_PAGE = 2 << 20,
};

void *tp_platform_allocate(void *user, size_t size, size_t alignment)
{
    (void)user;
    if (alignment <= _Alignof(max_align_t))
        return malloc(size);
    // Particle blocks are swept whole in every step, and small pages would cost a TLB miss for
    // each.
    bool huge = size >= (size_t)2 * HUGE_PAGE;
    void *memory;
    if (posix_memalign(&memory, huge ? HUGE_PAGE : alignment, size) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (huge)
        madvise(memory, size - size % HUGE_PAGE, MADV_HUGEPAGE);
#endif
    return memory;
}

void tp_platform_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

bool tp_platform_stat(void *user, const char *path, tephra_file_info *info)
{
    (void)user;
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    info->size = (uint64_t)status.st_size;
    info->stamp = (uint64_t)status.st_ctim.tv_sec * 1000000000U + (uint64_t)status.st_ctim.tv_nsec +
                  (uint64_t)status.st_ino;
    info->is_folder = S_ISDIR(status.st_mode);
    return true;
}

bool tp_platform_read(void *user, const char *path, void *buffer, size_t size)
{
    (void)user;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // a named pipe must not hang a game
    if (file < 0)
        return false;
    size_t done = 0;
    while (done < size)
    {
        ssize_t got = read(file, (char *)buffer + done, size - done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    close(file);
    return done == size;
}

bool tp_platform_list(void *user, const char *path, tephra_name_visitor *visit, void *context)
{
    (void)user;
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    errno = 0;
    for (const struct dirent *entry; (entry = readdir(folder)); errno = 0)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    bool complete = errno == 0;
    closedir(folder);
    return complete;
}

bool tp_platform_resolve(void *user, const char *path, char *buffer, size_t size)
{
    (void)user;
    char resolved[PATH_MAX];
    if (!realpath(path, resolved) || strlen(resolved) >= size)
        return false;
    memcpy(buffer, resolved, strlen(resolved) + 1);
    return true;
}

bool tp_platform_is_being_written(const char *path)
{
#ifdef F_SETLEASE
    // A read lease is refused while a writer has the file. One that comes in the instant before the
    // close raises a signal: SIGURG is ignored by default, where SIGIO would end the game.
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool refused = fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_RDLCK) != 0 &&
                   errno == EAGAIN;
    close(file);
    return refused;
#else
    (void)path;
    return false;
#endif
}

double tp_platform_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double tp_platform_coarse_seconds(void)
{
#ifdef CLOCK_MONOTONIC_COARSE
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
#else
    return tp_platform_seconds();
#endif
}

double tp_platform_thread_seconds(void)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

uint32_t tp_platform_cpu_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (uint32_t)online : 1;
}

bool tp_platform_variable_is(const char *name, const char *value)
{
    const char *actual = getenv(name);
    return actual && strcmp(actual, value) == 0;
}

static_assert(sizeof(pthread_t) <= sizeof(uintptr_t), "tp_thread is too small");

static void *thread_main(void *argument)
{
    tp_thread *thread = argument;
    thread->main(thread->argument);
    return NULL;
}

bool tp_thread_start(tp_thread *thread)
{
    return pthread_create((pthread_t *)&thread->native, NULL, thread_main, thread) == 0;
}

void tp_thread_join(tp_thread *thread)
{
    pthread_join(*(pthread_t *)&thread->native, NULL);
}

void tp_thread_yield(void)
{
    sched_yield();
}

typedef struct posix_monitor
{
    pthread_mutex_t mutex;
    pthread_cond_t condition;
} posix_monitor;

static_assert(sizeof(posix_monitor) <= sizeof(tp_monitor), "tp_monitor is too small");

static posix_monitor *native(tp_monitor *monitor)
{
    return (posix_monitor *)monitor->native;
}

bool tp_monitor_init(tp_monitor *monitor)
{
    if (pthread_mutex_init(&native(monitor)->mutex, NULL) != 0)
        return false;
    if (pthread_cond_init(&native(monitor)->condition, NULL) == 0)
        return true;
    pthread_mutex_destroy(&native(monitor)->mutex);
    return false;
}

void tp_monitor_destroy(tp_monitor *monitor)
{
    pthread_cond_destroy(&native(monitor)->condition);
    pthread_mutex_destroy(&native(monitor)->mutex);
}

void tp_monitor_lock(tp_monitor *monitor)
{
    pthread_mutex_lock(&native(monitor)->mutex);
}

void tp_monitor_unlock(tp_monitor *monitor)
{
    pthread_mutex_unlock(&native(monitor)->mutex);
}

void tp_monitor_wait(tp_monitor *monitor)
{
    pthread_cond_wait(&native(monitor)->condition, &native(monitor)->mutex);
}

void tp_monitor_wake_all(tp_monitor *monitor)
{
    pthread_cond_broadcast(&native(monitor)->condition);
}
