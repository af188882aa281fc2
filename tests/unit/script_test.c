// Packs from C: through the host's files and logger, and with each allocation failing in turn.
#include "unit/rationed.h"
#include "unit/stage.h"

#include <stdio.h>

typedef struct file
{
    const char *path, *bytes;
    size_t size;
} file;

#define FILE_OF(path, bytes)                                                                       \
    {                                                                                              \
        path, bytes, sizeof(bytes) - 1                                                             \
    }

static const file archive[] = {
    {"pack", NULL, 0},
    FILE_OF("pack/pack.json", "{ \"name\": \"winter\", \"version\": \"1.2.0\" }"),
    FILE_OF("pack/dot.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0abc"),
    FILE_OF("pack/sway.lua",
            "return require('tephra').module { name = 'sway', payload = 'float phase; vec3 way;',\n"
            "  params = { reach = 1 },\n"
            "  spawn = function(p, own, ctx) own.phase, own.way = ctx.random(), 1 end,\n"
            "  update = function(p, own, ctx)\n"
            "    p.velocity = p.velocity + own.way * math.sin(own.phase) * ctx.params.reach\n"
            "    if p.life > 0.5 and p.id < 9 then ctx.emit('melted') p:kill() end\n"
            "  end }"),
    FILE_OF("pack/init.lua",
            "local fx, sway = require('tephra'), require('sway')\n"
            "fx.effect { name = 'puff', emitters = { fx.emitter { bursts = { { count = 1 } },\n"
            "  max = 1, modules = { fx.lifetime(0.05) } } } }\n"
            "fx.effect { name = 'snow', emitters = { fx.emitter { rate = 3000, duration = 0.1,\n"
            "  modules = { fx.lifetime(0.2), sway { reach = fx.range(1, 2) } },\n"
            "  render = fx.sprite { texture = 'dot.tga' } } },\n"
            "  on_start = function(effect) effect:emit() end,\n"
            "  on_event = function(_, event) fx.play('puff', { position = event.position }) end }"),
    FILE_OF("shard.obj", "mtllib shard.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n"
                         "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"),
    FILE_OF("shard.mtl", "newmtl a\nKd 1 0 0\n"),
    FILE_OF("yard.lua",
            "local fx = require('tephra')\n"
            "fx.destructible { name = 'shard', fragments = 'shard.obj' }\n"
            "fx.destructible { name = 'crate', mesh = fx.box_mesh { 1, 1, 1 },\n"
            "  fragments = fx.voronoi { pieces = 2 }, on_break = function(_, hit)\n"
            "    fx.radial_damage { origin = hit.point, radius = 9, amount = 1e3 } end }\n"
            "fx.policy { fragment_lifespan = function() return 0.05 end }"),
    FILE_OF("greedy.lua", "while true do pcall(function() hoard = { hoard } end) end"),
    FILE_OF("print.lua", "print('hello', 1)"),
};

static const file *find(const char *path)
{
    for (uint32_t i = 0; i < LENGTH(archive); i++)
        if (strcmp(archive[i].path, path) == 0)
            return &archive[i];
    return NULL;
}

static bool stat_file(void *user, const char *path, tephra_file_info *info)
{
    (void)user;
    const file *found = find(path);
    if (found)
        *info = (tephra_file_info){.size = found->size, .is_folder = !found->bytes};
    return found;
}

static bool read_file(void *user, const char *path, void *buffer, size_t size)
{
    (void)user;
    memcpy(buffer, find(path)->bytes, size);
    return true;
}

static tephra_world_desc archive_world(void)
{
    static const tephra_files files = {.size = sizeof files, .stat = stat_file, .read = read_file};
    tephra_world_desc desc = tephra_world_desc_default();
    desc.files = &files;
    return desc;
}

static tephra_result mount(tephra_world *world, const char *path)
{
    return tephra_world_mount(world, &path, 1, NULL);
}

// Returns the births, or 0 if anything reported a failure.
static uint64_t play_through(tephra_world *world)
{
    uint64_t before = tephra_world_stats(world)->spawned;
    bool ok = tephra_world_play(world, "snow", NULL).generation != 0;
    for (int frame = 0; frame < 30; frame++)
        ok &= tephra_world_step(world, FRAME) == TEPHRA_OK;
    for (const char *error; (error = tephra_world_poll_log(world, TEPHRA_LOG_ERROR));)
    {
        assert_contains(error, "memory");
        ok = false;
    }
    assert_int_equal(tephra_world_stats(world)->effects, 0);
    return ok ? tephra_world_stats(world)->spawned - before : 0;
}

static void survive(tephra_world *world, const rationed *memory)
{
    tephra_result result = mount(world, "pack");
    if (result != TEPHRA_OK)
    {
        assert_int_equal(result, TEPHRA_ERROR_MEMORY);
        assert_contains(tephra_world_last_error(world), "memory");
        assert_null(tephra_world_effect_at(world, 0));
        assert_ok(mount(world, "pack"));
    }
    uint64_t births = play_through(world);
    if (births == 0)
    {
        assert_true(rationed_has_failed(memory));
        births = play_through(world);
    }
    assert_in_range(births, 309, 311); // 3000 a second for 0.1 s, one more, and nine puffs
    assert_int_equal(tephra_world_stats(world)->bytes, memory->bytes);
}

// Returns the fragments that a break made, or 0 if anything reported a failure.
static uint64_t break_crate(tephra_world *world)
{
    tephra_destructible shard = tephra_world_place(world, "shard", NULL);
    tephra_destructible crate = tephra_world_place(world, "crate", NULL);
    bool ok = tephra_destructible_damage(world, crate, 100, NULL, NULL) == TEPHRA_OK;
    uint64_t fragments = tephra_world_stats(world)->fragments;
    for (int frame = 0; frame < 6; frame++)
        ok &= tephra_world_step(world, FRAME) == TEPHRA_OK;
    tephra_destructible_remove(world, crate);
    tephra_destructible_remove(world, shard);
    while (tephra_world_poll_event(world))
        continue;
    for (const char *error; (error = tephra_world_poll_log(world, TEPHRA_LOG_ERROR));)
    {
        assert_contains(error, "memory");
        ok = false;
    }
    return ok ? fragments : 0;
}

static void survive_breaking(tephra_world *world, const rationed *memory)
{
    tephra_result result = mount(world, "yard.lua");
    if (result != TEPHRA_OK)
    {
        assert_int_equal(result, TEPHRA_ERROR_MEMORY);
        assert_null(tephra_world_destructible_name_at(world, 0));
        assert_ok(mount(world, "yard.lua"));
    }
    if (break_crate(world) == 3) // the crate's two, and the shard
        return;
    assert_true(rationed_has_failed(memory));
    for (int frame = 0; frame < 11; frame++) // until a mesh that failed is let go
        assert_ok(tephra_world_step(world, 1));
    assert_int_equal(break_crate(world), 3);
}

static void fail_each_allocation(void (*story)(tephra_world *world, const rationed *memory),
                                 uint64_t stride)
{
    for (uint64_t fail_at = 1;; fail_at += stride)
    {
        rationed memory = {.fail_at = fail_at};
        tephra_world_desc desc = archive_world();
        desc.allocator = rationed_allocator(&memory);
        desc.deterministic = story == survive_breaking;
        tephra_world *world = tephra_world_create(&desc);
        if (world)
            story(world, &memory);
        tephra_world_destroy(world);
        assert_int_equal(memory.bytes, 0);
        if (!rationed_has_failed(&memory))
        {
            assert_true(fail_at > 100);
            break;
        }
    }
}

static void test_every_allocation_may_fail(void **state)
{
    (void)state;
    // Each try compiles the whole Lua library, so only the build that sees the most makes them all.
#ifdef __SANITIZE_ADDRESS__
    fail_each_allocation(survive, 1);
#else
    fail_each_allocation(survive, 7);
#endif
}

static void test_allocations_of_a_break_may_fail(void **state)
{
    (void)state;
    fail_each_allocation(survive_breaking, 13);
}

// Refuses all that would take the world past `limit`.
typedef struct capped
{
    rationed memory; // first, for the allocator's release
    uint64_t limit;
} capped;

static void *allocate_capped(void *user, size_t size, size_t alignment)
{
    capped *self = user;
    if (self->memory.bytes + size > self->limit)
        return NULL;
    return rationed_allocator(&self->memory).allocate(user, size, alignment);
}

static void test_a_script_that_takes_all_memory_is_stopped(void **state)
{
    (void)state;
    capped cap = {.limit = 4 << 20};
    tephra_world_desc desc = archive_world();
    desc.allocator = rationed_allocator(&cap.memory);
    desc.allocator.allocate = allocate_capped;
    tephra_world *world = tephra_world_create(&desc);
    assert_int_equal(mount(world, "greedy.lua"), TEPHRA_ERROR_MEMORY);
    cap.limit = UINT64_MAX;
    assert_ok(mount(world, "pack"));
    assert_in_range(play_through(world), 309, 311);
    tephra_world_destroy(world);
    assert_int_equal(cap.memory.bytes, 0);
}

static void keep_message(void *kept, tephra_log_level level, const char *message)
{
    snprintf(kept, TEPHRA_MAX_NAME, "%s%s", level == TEPHRA_LOG_INFO ? "info: " : "", message);
}

static void test_packs_come_from_the_hosts_files_and_print_to_its_logger(void **state)
{
    (void)state;
    char kept[TEPHRA_MAX_NAME] = "";
    tephra_world_desc desc = archive_world();
    desc.logger = (tephra_logger){keep_message, kept};
    tephra_world *world = tephra_world_create(&desc);
    assert_null(tephra_world_pack_at(world, 0));
    assert_ok(tephra_world_check_scripts(world));
    assert_int_equal(tephra_world_unmount(world, "winter"), TEPHRA_ERROR_NOT_FOUND);
    assert_int_equal(mount(world, "absent.lua"), TEPHRA_ERROR_NOT_FOUND);
    assert_int_equal(mount(world, NULL), TEPHRA_ERROR_INVALID);

    assert_ok(tephra_world_mount(world, (const char *[]){"pack", "print.lua"}, 2, NULL));
    assert_string_equal(kept, "info: hello\t1");
    assert_string_equal(tephra_world_pack_at(world, 1)->version, "1.2.0");
    assert_string_equal(tephra_world_find_effect(world, "puff")->source, "pack/init.lua:2");
    assert_ok(tephra_world_unmount(world, "winter"));
    assert_string_equal(tephra_world_pack_at(world, 0)->name, "print");
    assert_null(tephra_world_effect_at(world, 0));
    tephra_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_packs_come_from_the_hosts_files_and_print_to_its_logger),
        cmocka_unit_test(test_a_script_that_takes_all_memory_is_stopped),
        cmocka_unit_test(test_every_allocation_may_fail),
        cmocka_unit_test(test_allocations_of_a_break_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
