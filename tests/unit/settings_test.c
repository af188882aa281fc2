// Settings files from C, with each allocation failing in turn.
#include "unit/rationed.h"
#include "unit/stage.h"

static const char XML[] = "<Particle><MaxParticles>77</MaxParticles><Gravity X='1' Y='2' Z='3'/>"
                          "<TextureFile>dot</TextureFile></Particle>";
static const char IMAGE[] = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0abc";

static bool stat_file(void *user, const char *path, tephra_file_info *info)
{
    (void)user;
    bool is_xml = strcmp(path, "Fire.xml") == 0;
    info->size = (is_xml ? sizeof XML : sizeof IMAGE) - 1;
    return is_xml || strcmp(path, "dot.tga") == 0;
}

static bool read_file(void *user, const char *path, void *buffer, size_t size)
{
    (void)user;
    memcpy(buffer, strcmp(path, "Fire.xml") == 0 ? XML : IMAGE, size);
    return true;
}

static void survive(tephra_world *world)
{
    const char *path = "Fire.xml";
    const char *script = tephra_world_import_settings(world, path);
    if (!script)
    {
        assert_contains(tephra_world_last_error(world), "memory");
        script = tephra_world_import_settings(world, path);
    }
    assert_contains(script, "texture = \"dot.tga\"");

    tephra_result result = tephra_world_mount(world, &path, 1, NULL);
    if (result != TEPHRA_OK)
    {
        assert_int_equal(result, TEPHRA_ERROR_MEMORY);
        assert_ok(tephra_world_mount(world, &path, 1, NULL));
    }
    assert_int_equal(tephra_world_find_effect(world, "Fire")->emitters[0]->max, 77);
}

static void test_every_allocation_may_fail(void **state)
{
    (void)state;
    static const tephra_files files = {.size = sizeof files, .stat = stat_file, .read = read_file};
    for (uint64_t fail_at = 1;; fail_at++)
    {
        rationed memory = {0};
        tephra_world_desc desc = tephra_world_desc_default();
        desc.files = &files;
        desc.allocator = rationed_allocator(&memory);
        tephra_world *world = tephra_world_create(&desc);
        // This starts Lua, whose own allocations have their test.
        assert_null(tephra_world_import_settings(world, "None.xml"));
        memory.fail_at = memory.calls + fail_at;
        survive(world);
        tephra_world_destroy(world);
        assert_int_equal(memory.bytes, 0);
        if (!rationed_has_failed(&memory))
            break;
    }
}

static void test_an_import_needs_a_path(void **state)
{
    (void)state;
    tephra_world_desc desc = tephra_world_desc_default();
    tephra_world *world = tephra_world_create(&desc);
    assert_null(tephra_world_import_settings(world, NULL));
    assert_contains(tephra_world_last_error(world), "the path to import is empty");
    tephra_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_allocation_may_fail),
        cmocka_unit_test(test_an_import_needs_a_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
