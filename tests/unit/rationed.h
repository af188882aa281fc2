// An allocator that fails one chosen allocation, and checks that every release matches.
#ifndef TEPHRA_TESTS_RATIONED_H
#define TEPHRA_TESTS_RATIONED_H

#include <tephra/tephra.h>

typedef struct rationed
{
    uint64_t fail_at; ///< Counts from 1; 0 never fails.
    uint64_t most;    ///< Bytes that may be held at once; 0 is no limit.
    uint64_t calls;
    uint64_t bytes; ///< Not yet released.
} rationed;

/// The memory that it hands out is filled with junk.
tephra_allocator rationed_allocator(rationed *self);

static inline bool rationed_has_failed(const rationed *self)
{
    return self->fail_at != 0 && self->calls >= self->fail_at;
}

#endif
