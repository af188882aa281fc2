// Types that every part of the API uses, and the services that a host may supply.
#ifndef TEPHRA_BASE_H
#define TEPHRA_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TEPHRA_VERSION "0.1.0"
#define TEPHRA_VERSION_MAJOR 0
#define TEPHRA_VERSION_MINOR 1
#define TEPHRA_VERSION_PATCH 0

#if defined(_WIN32) && defined(TEPHRA_BUILDING_SHARED)
#define TEPHRA_VISIBLE __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TEPHRA_VISIBLE __attribute__((visibility("default")))
#else
#define TEPHRA_VISIBLE
#endif

#ifdef __cplusplus
#define TEPHRA_API extern "C" TEPHRA_VISIBLE
#else
#define TEPHRA_API TEPHRA_VISIBLE
#endif

// Defines `type type_default(void)`. It is inline so that the size is the caller's, not the
// library's. A binding for another language calls type_init() itself.
#define TEPHRA_DEFINE_DEFAULT(type)                                                                \
    static inline type type##_default(void)                                                        \
    {                                                                                              \
        type desc;                                                                                 \
        type##_init(&desc, sizeof desc);                                                           \
        return desc;                                                                               \
    }

typedef struct tephra_world tephra_world;

typedef enum tephra_result
{
    TEPHRA_OK,
    TEPHRA_ERROR_INVALID,     ///< An argument, definition, script or file is at fault.
    TEPHRA_ERROR_NOT_FOUND,   ///< No such name or file.
    TEPHRA_ERROR_STALE,       ///< The handle's object no longer exists.
    TEPHRA_ERROR_MEMORY,      ///< The allocator returned null.
    TEPHRA_ERROR_SYSTEM,      ///< The operating system or the graphics driver refused.
    TEPHRA_ERROR_DEVICE_LOST, ///< The renderer needs a new graphics device.
} tephra_result;

/// A place in the world.
typedef struct tephra_position
{
    double x, y, z;
} tephra_position;

typedef struct tephra_vec3
{
    float x, y, z;
} tephra_vec3;

/// A rotation. The library normalises those that it is given.
typedef struct tephra_quat
{
    float x, y, z, w;
} tephra_quat;

typedef struct tephra_color
{
    float r, g, b, a;
} tephra_color;

typedef struct tephra_bounds
{
    tephra_position min, max;
} tephra_bounds;

/// `alignment` is a power of two, at most 64. `allocate` may return null.
typedef struct tephra_allocator
{
    void *(*allocate)(void *user, size_t size, size_t alignment);
    void (*release)(void *user, void *memory, size_t size);
    void *user;
} tephra_allocator;

typedef enum tephra_log_level
{
    TEPHRA_LOG_ERROR,
    TEPHRA_LOG_WARNING,
    TEPHRA_LOG_INFO,
} tephra_log_level;

/// The library's only output. `message` is UTF-8 and valid during the call.
typedef struct tephra_logger
{
    void (*write)(void *user, tephra_log_level level, const char *message);
    void *user;
} tephra_logger;

typedef void tephra_task(void *context, uint32_t index);

/// `run` calls `task` once for each index below `count`, in any order and on any threads, and
/// returns when all are done. Tasks never wait, allocate or call `run`.
typedef struct tephra_jobs
{
    void (*run)(void *user, tephra_task *task, void *context, uint32_t count);
    void *user;
} tephra_jobs;

typedef struct tephra_file_info
{
    uint64_t size;
    uint64_t stamp; ///< Any number that changes when the file does.
    bool is_folder;
} tephra_file_info;

typedef void tephra_name_visitor(void *context, const char *name);

/// File reading, so that packs can live in a game's own archives. Paths are UTF-8.
typedef struct tephra_files
{
    uint32_t size; ///< Set to sizeof(tephra_files).
    void *user;
    /// Returns false if nothing is at `path`.
    bool (*stat)(void *user, const char *path, tephra_file_info *info);
    /// Reads the first `size` bytes, or returns false.
    bool (*read)(void *user, const char *path, void *buffer, size_t size);
    /// Calls `visit` with the name of each file and folder in a folder, in any order, or returns
    /// false. May be null: a path in a pack's folder must then be spelt as `stat` wants it.
    bool (*list)(void *user, const char *path, tephra_name_visitor *visit, void *context);
    /// Writes where `path` ends up once every link is followed: a whole path with "/" between its
    /// parts, and a zero byte. Returns false if nothing is there, or if `size` is too small. Packs
    /// are kept from following links out of their folders by this, so it may be null only where
    /// there are no links.
    bool (*resolve)(void *user, const char *path, char *buffer, size_t size);
} tephra_files;

/// The operating system's files, which a world reads by default. A host's own functions may pass
/// calls on to these.
TEPHRA_API const tephra_files *tephra_system_files(void);

/// The version of the library that is linked, which TEPHRA_VERSION may trail.
TEPHRA_API const char *tephra_version(void);

/// The processors that this process may run on.
TEPHRA_API uint32_t tephra_cpu_count(void);

#endif
