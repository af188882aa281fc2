#include "unit/rationed.h"

#include "base/platform.h"
#include "unit/stage.h"

enum
{
    HEADER = 64, // holds the size, and keeps any alignment
};

static void *allocate(void *user, size_t size, size_t alignment)
{
    rationed *self = user;
    assert_true(size > 0 && alignment <= HEADER);
    bool refused =
        ++self->calls == self->fail_at || (self->most > 0 && self->bytes + size > self->most);
    char *memory = refused ? NULL : tp_platform_allocate(NULL, HEADER + size, HEADER);
    if (!memory)
        return NULL;
    memcpy(memory, &size, sizeof size);
    self->bytes += size;
    return memset(memory + HEADER, 0xFD, size);
}

static void release(void *user, void *memory, size_t size)
{
    rationed *self = user;
    assert_memory_equal((char *)memory - HEADER, &size, sizeof size);
    self->bytes -= size;
    tp_platform_release(NULL, (char *)memory - HEADER, HEADER + size);
}

tephra_allocator rationed_allocator(rationed *self)
{
    return (tephra_allocator){allocate, release, self};
}
