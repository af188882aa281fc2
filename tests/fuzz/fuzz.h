// What the fuzz targets share. libFuzzer drives them in engine.c, and replay_test.c feeds them the
// inputs that are kept. A broken promise is a failed cmocka assertion.
#ifndef TEPHRA_TESTS_FUZZ_H
#define TEPHRA_TESTS_FUZZ_H

#include "unit/meshes/shelf.h"
#include "unit/rationed.h"

typedef struct span
{
    const uint8_t *data;
    size_t size;
} span;

/// A world that takes many inputs in turn, as making one costs more than most inputs do.
typedef struct rig
{
    const struct fuzz_target *target;
    shelf shelf;
    tephra_world *world;
    rationed memory;
    bool thorough; ///< Make the checks that cost many times as much as the reading, too.
} rig;

typedef struct fuzz_target
{
    const char *name;
    tephra_role role;
    void (*prepare)(rig *self);
    /// Returns whether the reader took the input.
    bool (*feed)(rig *self, span input);
} fuzz_target;

extern const fuzz_target fuzz_gltf, fuzz_obj, fuzz_settings, fuzz_manifest, fuzz_payload,
    fuzz_rewriter, fuzz_messages, fuzz_snapshots, fuzz_patterns, fuzz_zip;

enum
{
    FUZZ_TARGETS = 10,
};

extern const fuzz_target *const fuzz_targets[FUZZ_TARGETS];

rig *rig_open(const fuzz_target *target);
/// Fails if the world kept any memory.
void rig_close(rig *self);

/// Whether it has words that Lua uses of a fault in Tephra's own scripts.
bool has_complaint(span text);
/// A message must be UTF-8 that starts with `start`, and must have no such words.
void check_message(const char *message, const char *start);
/// Takes all the world's errors and warnings, and checks each. Returns the count of errors.
uint32_t check_reports(tephra_world *world, const char *start);

/// With a zero byte after it, for the caller to free.
char *span_copy(span bytes);

#endif
