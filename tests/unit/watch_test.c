// How saves are noticed, in a host's own files whose stamps never change. A case that waits for the
// watcher has a deadline only for when it fails.
#include "unit/rationed.h"
#include "unit/stage.h"

#include "base/platform.h"

#include <tephra/script.h>

#include <stdio.h>

static const double patience = 20; // seconds

typedef struct disk
{
    char text[1024];
    bool missing;
    uint64_t stats;
    tephra_world *world;
    tephra_effect effect;
} disk;

static bool stat_file(void *user, const char *path, tephra_file_info *info)
{
    disk *self = user;
    self->stats++;
    *info = (tephra_file_info){.size = strlen(self->text), .stamp = 7};
    return !self->missing && strcmp(path, "p.lua") == 0;
}

static bool read_file(void *user, const char *path, void *buffer, size_t size)
{
    (void)path;
    memcpy(buffer, ((const disk *)user)->text, size);
    return true;
}

// Versions from 1000 to 9999 are of one size, and each has a payload and code of its own.
static void save(disk *self, int version)
{
    self->missing = false;
    snprintf(self->text, sizeof self->text,
             "local fx = require('tephra')\n"
             "fx.effect { name = 'e', emitters = { fx.emitter { bursts = { { count = 128 } },\n"
             "  max = %d, modules = { fx.module { name = 'm', payload = 'float f%d;',\n"
             "  update = function(p, own) p.size.x = own.f%d + %d end } {} } } } }",
             1000, version, version, version);
}

static void start(disk *self, tephra_world_desc desc)
{
    *self = (disk){0};
    save(self, 1000);
    desc.files = &(tephra_files){.size = sizeof(tephra_files), self, stat_file, read_file};
    self->world = tephra_world_create(&desc);
    assert_ok(tephra_world_mount(self->world, (const char *[]){"p.lua"}, 1, NULL));
    self->effect = tephra_world_play(self->world, "e", NULL);
    assert_ok(tephra_world_step(self->world, FRAME));
}

static int running_version(const disk *self)
{
    assert_int_equal(count_of(self->world, self->effect), 128);
    return (int)particle_at(self->world, self->effect, 0).size.x;
}

// Each try does one step, and the waiting ends when `done` says so.
#define STEP_UNTIL(self, done)                                                                     \
    for (double end = tp_platform_seconds() + patience; !(done); tp_thread_yield())                \
    {                                                                                              \
        assert_true(tp_platform_seconds() < end);                                                  \
        assert_ok(tephra_world_step((self)->world, 1e-6));                                         \
    }

static void wait_for_patrols(disk *self, uint64_t count)
{
    uint64_t enough = self->stats + count;
    STEP_UNTIL(self, self->stats >= enough)
}

static void test_a_save_of_the_same_size_and_stamp_is_noticed(void **state)
{
    (void)state;
    disk self;
    start(&self, tephra_world_desc_default());
    for (int version = 1001; version <= 1002; version++)
    {
        save(&self, version);
        STEP_UNTIL(&self, running_version(&self) == version)
    }
    assert_int_equal(tephra_world_stats(self.world)->reloads, 2);
    tephra_world_destroy(self.world);
}

static void test_watching_needs_no_step_and_no_memory(void **state)
{
    (void)state;
    disk self;
    start(&self, tephra_world_desc_default());
    tephra_stats before = *tephra_world_stats(self.world);
    uint64_t calls = 0, stats = self.stats;
    for (; self.stats < stats + 3; calls++)
        assert_ok(tephra_world_watch(self.world));
    assert_true(calls > 3);
    assert_int_equal(tephra_world_stats(self.world)->allocations, before.allocations);
    assert_int_equal(tephra_world_stats(self.world)->script_bytes, before.script_bytes);

    save(&self, 1001);
    for (double end = tp_platform_seconds() + patience; !tephra_world_stats(self.world)->reloads;)
        assert_true(tephra_world_watch(self.world) == TEPHRA_OK && tp_platform_seconds() < end);
    tephra_world_destroy(self.world);
}

static void test_a_file_that_stays_empty_or_missing_is_reported_once_and_wipes_nothing(void **state)
{
    (void)state;
    disk self;
    start(&self, tephra_world_desc_default());
    for (int missing = 0; missing <= 1; missing++)
    {
        self.text[0] = '\0';
        self.missing = missing;
        STEP_UNTIL(&self, tephra_world_pack_error_at(self.world, 0))
        wait_for_patrols(&self, 2);
        assert_contains(tephra_world_poll_log(self.world, TEPHRA_LOG_ERROR),
                        missing ? "p.lua: no such file" : "p.lua:1: the file is empty");
        assert_null(tephra_world_poll_log(self.world, TEPHRA_LOG_ERROR));
        assert_int_equal(running_version(&self), 1000 + missing);
        save(&self, 1001 + missing);
        STEP_UNTIL(&self, running_version(&self) == 1001 + missing)
        assert_null(tephra_world_pack_error_at(self.world, 0));
    }
    tephra_world_destroy(self.world);
}

static void test_an_unwatched_or_deterministic_world_looks_only_when_asked(void **state)
{
    (void)state;
    disk watched, others[2];
    tephra_world_desc desc = tephra_world_desc_default();
    start(&watched, desc);
    for (int i = 0; i < 2; i++)
    {
        desc.watch = desc.deterministic = i;
        start(&others[i], desc);
        others[i].stats = 0;
        save(&others[i], 1001);
    }
    wait_for_patrols(&watched, 2);
    for (disk *other = others; other < others + 2; other++)
    {
        assert_ok(tephra_world_watch(other->world));
        assert_ok(tephra_world_step(other->world, FRAME));
        assert_int_equal(other->stats, 0);
        assert_ok(tephra_world_reload(other->world));
        assert_ok(tephra_world_step(other->world, FRAME));
        assert_int_equal(running_version(other), 1001);
        tephra_world_destroy(other->world);
    }
    tephra_world_destroy(watched.world);
}

static void test_a_reload_that_runs_out_of_memory_leaves_a_whole_version(void **state)
{
    (void)state;
    for (uint64_t skipped = 0;; skipped++)
    {
        rationed memory = {.fail_at = UINT64_MAX};
        tephra_world_desc desc = tephra_world_desc_default();
        desc.allocator = rationed_allocator(&memory);
        desc.watch = false;
        disk self;
        start(&self, desc);
        save(&self, 1001);
        memory.fail_at = tephra_world_stats(self.world)->allocations + 1 + skipped;
        tephra_result result = tephra_world_reload(self.world);
        bool failed = rationed_has_failed(&memory);
        memory.fail_at = UINT64_MAX;
        assert_ok(tephra_world_step(self.world, FRAME));
        assert_true(result == TEPHRA_OK || (failed && result == TEPHRA_ERROR_MEMORY));
        assert_int_equal(running_version(&self), result == TEPHRA_OK ? 1001 : 1000);

        assert_ok(tephra_world_reload(self.world));
        assert_ok(tephra_world_step(self.world, FRAME));
        assert_int_equal(running_version(&self), 1001);
        tephra_world_destroy(self.world);
        assert_int_equal(memory.bytes, 0);
        if (failed)
            continue;
        assert_true(skipped > 3);
        break;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_save_of_the_same_size_and_stamp_is_noticed),
        cmocka_unit_test(test_watching_needs_no_step_and_no_memory),
        cmocka_unit_test(
            test_a_file_that_stays_empty_or_missing_is_reported_once_and_wipes_nothing),
        cmocka_unit_test(test_an_unwatched_or_deterministic_world_looks_only_when_asked),
        cmocka_unit_test(test_a_reload_that_runs_out_of_memory_leaves_a_whole_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
