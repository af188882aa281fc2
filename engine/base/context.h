// What every system of one world shares: memory, messages and files.
#ifndef TEPHRA_BASE_CONTEXT_H
#define TEPHRA_BASE_CONTEXT_H

#include "base/stopwatch.h"

#include <tephra/base.h>

#if defined(__MINGW32__)
#define TP_PRINTF(string, first) __attribute__((format(gnu_printf, string, first)))
#elif defined(__GNUC__)
#define TP_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define TP_PRINTF(string, first)
#endif

#define TP_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define TP_MAX(a, b) ((a) > (b) ? (a) : (b))

/// For qsort(): -1, 0 or 1.
#define TP_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

enum
{
    TP_MESSAGE_SIZE = 1024,
    TP_MESSAGES_KEPT = 64,
    TP_CACHE_LINE = 64,
};

static inline size_t tp_round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

/// Of fixed size, so that running out of memory can still be reported.
typedef struct tp_message_queue
{
    uint32_t first, count, lost;
    char text[TP_MESSAGES_KEPT][TP_MESSAGE_SIZE];
} tp_message_queue;

/// Is told what tp_file_stat() and tp_file_read() find. A null `info` is a missing file, and null
/// `data` one that could not be read.
typedef struct tp_file_observer
{
    void *state;
    void (*stat)(void *state, const char *path, const tephra_file_info *info);
    void (*read)(void *state, const char *path, const tephra_file_info *info, const void *data);
} tp_file_observer;

typedef struct tp_context
{
    tephra_allocator allocator;
    tephra_logger logger;
    tephra_files files;
    tp_file_observer file_observer; // zero if there is none
    /// Null, or says that nobody wants the work in hand any more. Allocations then fail.
    bool (*is_cancelled)(const void *work);
    const void *work;
    /// Null, or why an allocation fails that would take `bytes` past `ceiling`.
    const char *past_ceiling;
    uint64_t ceiling;
    uint64_t bytes, allocations;
    uint64_t serials; // the latest number given to something that needs one of its own
    tp_stopwatch stopwatch;
    tephra_result last_result;
    char last_error[TP_MESSAGE_SIZE];
    tp_message_queue messages[TEPHRA_LOG_INFO]; // errors and warnings
} tp_context;

/// A zeroed allocator or null `files` means the system's.
void tp_context_init(tp_context *context, tephra_allocator allocator, tephra_logger logger,
                     const tephra_files *files);

tephra_allocator tp_allocator_or_default(tephra_allocator allocator);

/// Uninitialised, aligned to 16 bytes. On failure it records the error and returns null.
void *tp_allocate(tp_context *context, size_t size);
void *tp_allocate_zeroed(tp_context *context, size_t size);
/// Uninitialised, aligned to a cache line.
void *tp_allocate_aligned(tp_context *context, size_t size);
/// `size` is what was asked for. Null is ignored.
void tp_release(tp_context *context, void *memory, size_t size);

/// For a long loop that seldom allocates. If so, it records an error.
bool tp_is_cancelled(tp_context *context);

/// Grows the array at `*items` (a `T **`) to hold at least `needed`, and keeps its contents.
bool tp_reserve(tp_context *context, void *items, size_t *capacity, size_t needed,
                size_t item_size);

/// Ends UTF-8 that was cut off at `size` bytes with "...", between two characters.
void tp_cut_text(char *text, size_t size);

/// Records why the current call fails, and returns `result`. Arguments may point at `last_error`.
tephra_result tp_fail(tp_context *context, tephra_result result, const char *format, ...)
    TP_PRINTF(3, 4);

/// Tells the logger and queues the message for polling: for what no call can return.
void tp_report(tp_context *context, tephra_log_level level, const char *format, ...)
    TP_PRINTF(3, 4);

const char *tp_poll_message(tp_context *context, tephra_log_level level);

/// Copies a caller's descriptor over `ours`, which holds the defaults, as far as both reach. Fails
/// if its `size` (the first member) shows that it did not start from its default.
bool tp_copy_desc(void *ours, size_t our_size, const void *theirs);

/// tp_copy_desc() with a message that names `type`. A null descriptor leaves the defaults.
tephra_result tp_read_desc(tp_context *context, void *ours, size_t our_size, const void *theirs,
                           const char *type);

/// The body of a tephra_*_init(): writes `defaults` to a descriptor of the caller's `size`.
void tp_write_desc(void *theirs, size_t size, const void *defaults, size_t our_size);

#endif
