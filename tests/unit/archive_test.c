// Zips and folders that only a host's tephra_files can see, and with each allocation failing in
// turn.
#include "unit/rationed.h"
#include "unit/stage.h"

#include <tephra/script.h>

typedef struct file
{
    const char *name, *bytes;
    size_t size;
} file;

static const char manifest[] = "{ \"name\": \"winter\" }";
static const char image[] = "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0abc";
static const char script[] =
    "local fx = require('tephra')\n"
    "fx.effect { name = 'snow', emitters = { fx.emitter { render = fx.sprite { texture = 'dot.tga' "
    "} } } }";

static const file pack[] = {
    {"pack.json", manifest, sizeof manifest - 1},
    {"init.lua", script, sizeof script - 1},
    {"Dot.TGA", image, sizeof image - 1},
};

typedef struct buffer
{
    char bytes[1024];
    size_t size;
} buffer;

static void append(buffer *zip, const void *bytes, size_t size)
{
    memcpy(zip->bytes + zip->size, bytes, size);
    zip->size += size;
}

static void append_word(buffer *zip, size_t value)
{
    for (int shift = 0; shift < 32; shift += 8)
        append(zip, &(uint8_t){(uint8_t)(value >> shift)}, 1);
}

static uint32_t checksum(const file *entry)
{
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < entry->size; i++)
    {
        crc ^= (uint8_t)entry->bytes[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return ~crc;
}

// What a stored entry's two headers have in common.
static void append_header(buffer *zip, const file *entry)
{
    append(zip, "\12\0\0\0\0\0\0\0\41\0", 10);
    append_word(zip, checksum(entry));
    append_word(zip, entry->size);
    append_word(zip, entry->size);
    append_word(zip, strlen(entry->name));
}

static buffer zip_the_pack(void)
{
    buffer zip = {0};
    buffer directory = {0};
    for (const file *entry = pack; entry < pack + LENGTH(pack); entry++)
    {
        append(&directory, "PK\1\2\12\0", 6);
        append_header(&directory, entry);
        append(&directory, (char[10]){0}, 10);
        append_word(&directory, zip.size);
        append(&directory, entry->name, strlen(entry->name));
        append(&zip, "PK\3\4", 4);
        append_header(&zip, entry);
        append(&zip, entry->name, strlen(entry->name));
        append(&zip, entry->bytes, entry->size);
    }
    size_t start = zip.size;
    append(&zip, directory.bytes, directory.size);
    append(&zip, "PK\5\6\0\0\0\0\3\0\3\0", 12);
    append_word(&zip, directory.size);
    append_word(&zip, start);
    append(&zip, "\0\0", 2);
    return zip;
}

// The host's archive holds "winter.zip", and the same files in the folder "mods".
static file find(const buffer *zip, const char *path)
{
    for (uint32_t i = 0; i < LENGTH(pack); i++)
        if (strncmp(path, "mods/", 5) == 0 && strcmp(path + 5, pack[i].name) == 0)
            return pack[i];
    return strcmp(path, "winter.zip") == 0 ? (file){path, zip->bytes, zip->size} : (file){0};
}

static bool stat_file(void *zip, const char *path, tephra_file_info *info)
{
    *info = (tephra_file_info){.size = find(zip, path).size, .is_folder = !strcmp(path, "mods")};
    return info->size > 0 || info->is_folder;
}

static bool read_file(void *zip, const char *path, void *bytes, size_t size)
{
    file found = find(zip, path);
    return found.bytes && memcpy(bytes, found.bytes, size);
}

static bool list_folder(void *zip, const char *path, tephra_name_visitor *visit, void *context)
{
    (void)zip;
    assert_string_equal(path, "mods");
    for (uint32_t i = 0; i < LENGTH(pack); i++)
        visit(context, pack[i].name);
    return true;
}

static tephra_world *create(buffer *zip, size_t files_size, rationed *memory)
{
    tephra_files files = {(uint32_t)files_size, zip, stat_file, read_file, list_folder, NULL};
    tephra_world_desc desc = tephra_world_desc_default();
    desc.files = &files;
    desc.allocator = rationed_allocator(memory);
    return tephra_world_create(&desc);
}

static tephra_result mount(tephra_world *world, const char *path)
{
    return tephra_world_mount(world, &path, 1, NULL);
}

static void test_a_host_that_cannot_list_has_zips_and_exact_names(void **state)
{
    (void)state;
    buffer zip = zip_the_pack();
    rationed memory = {0};
    tephra_world *world = create(&zip, offsetof(tephra_files, list), &memory);
    assert_int_equal(mount(world, "mods"), TEPHRA_ERROR_NOT_FOUND);
    assert_contains(tephra_world_last_error(world), "mods/dot.tga: no such file");
    assert_ok(mount(world, "winter.zip"));
    assert_string_equal(tephra_world_find_effect(world, "snow")->source, "winter.zip/init.lua:2");
    tephra_world_destroy(world);
}

// Counts from after Lua has started, which another test covers.
static void fail_each_allocation(const char *path)
{
    buffer zip = zip_the_pack();
    for (uint64_t skipped = 0;; skipped++)
    {
        rationed memory = {0};
        tephra_world *world = create(&zip, sizeof(tephra_files), &memory);
        assert_int_equal(mount(world, "absent.zip"), TEPHRA_ERROR_NOT_FOUND);
        memory.fail_at = tephra_world_stats(world)->allocations + 1 + skipped;
        tephra_result result = mount(world, path);
        bool failed = rationed_has_failed(&memory);
        if (result != TEPHRA_OK)
        {
            assert_int_equal(result, TEPHRA_ERROR_MEMORY);
            assert_ok(mount(world, path));
        }
        assert_non_null(tephra_world_find_effect(world, "winter:snow"));
        tephra_world_destroy(world);
        assert_int_equal(memory.bytes, 0);
        if (!failed)
        {
            assert_true(skipped > LENGTH(pack));
            return;
        }
    }
}

static void test_every_allocation_for_a_zip_may_fail(void **state)
{
    (void)state;
    fail_each_allocation("winter.zip");
}

static void test_every_allocation_for_a_listed_folder_may_fail(void **state)
{
    (void)state;
    fail_each_allocation("mods");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_host_that_cannot_list_has_zips_and_exact_names),
        cmocka_unit_test(test_every_allocation_for_a_zip_may_fail),
        cmocka_unit_test(test_every_allocation_for_a_listed_folder_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
