// Natives that read a zip with libzip. The zip is read whole into memory, so no file stays open.
// scripts/tephra/fx/packs/zip.lua makes sense of the entries' names.
#include "files.h"

#include "base/names.h"

#include <tephra/script.h>

#include <string.h>
#include <zip.h>

#define ZIP_TYPE "tephra.zip"

enum
{
    MEBIBYTE = 1024 * 1024,
    SIGNATURE_SIZE = 4,
    LONGEST_END = 22 + 65535 + 20, // An end record, its comment, and the Zip64 locator.
    MOST_HEADERS_PARSED = 4 * TEPHRA_MAX_ZIP_ENTRIES, // Leaves room for zips stored in the zip.
    UNIX_TYPE_MASK = 0170000,
    UNIX_LINK = 0120000,
};

// A Lua userdata.
typedef struct archive
{
    tp_file file;
    zip_t *zip;
} archive;

static tephra_result refuse(tp_context *context, const char *path, const char *cause)
{
    return tp_fail(context, TEPHRA_ERROR_INVALID, "%s: %s", path, cause);
}

static tephra_result refuse_for(tp_context *context, const char *path, zip_error_t *error)
{
    switch (zip_error_code_zip(error))
    {
    case ZIP_ER_MEMORY:
        return tp_fail(context, TEPHRA_ERROR_MEMORY, "%s: out of memory", path);
    case ZIP_ER_CRC:
        return refuse(context, path, "the zip is damaged: the file's checksum (CRC) is wrong");
    case ZIP_ER_MULTIDISK:
        return refuse(context, path, "the zip is split into parts; make it as one file");
    default:
        return tp_fail(context, TEPHRA_ERROR_INVALID, "%s: the zip is damaged (%s)", path,
                       zip_error_strerror(error));
    }
}

static const char *why_not_a_zip(const tp_file *file)
{
    static const struct
    {
        const char *start, *cause;
    } kinds[] = {
        {"PK", "the zip is truncated or damaged: the list of files at its end is missing"},
        {"Rar!", "is a RAR archive, not a zip"},
        {"7z\xBC\xAF", "is a 7z archive, not a zip"},
        {"\x1F\x8B", "is a gzip archive, not a zip"},
    };
    for (size_t i = 0; i < TP_COUNT_OF(kinds); i++)
        if (strncmp(file->data, kinds[i].start, strlen(kinds[i].start)) == 0)
            return kinds[i].cause;
    return file->size == 0 ? "is empty, not a zip" : "is not a zip";
}

static uint64_t count_signatures(const char *start, const char *end, const char *signature)
{
    uint64_t count = 0;
    for (; (start = memchr(start, signature[0], (size_t)(end - start))); start++)
        count += end - start >= SIGNATURE_SIZE && memcmp(start, signature, SIGNATURE_SIZE) == 0;
    return count;
}

// libzip parses the whole directory, once for each end record, before it tells how long that is.
// This bounds its work without believing any number in the file.
static bool has_too_many_headers(const tp_file *file)
{
    const char *end = file->data + file->size;
    uint64_t ends = count_signatures(end - TP_MIN(file->size, LONGEST_END), end, "PK\5\6");
    return ends > 0 && ends * count_signatures(file->data, end, "PK\1\2") > MOST_HEADERS_PARSED;
}

static tephra_result refuse_entry_count(tp_context *context, const char *path)
{
    return tp_fail(context, TEPHRA_ERROR_INVALID, "%s: has too many entries; the limit is %d", path,
                   TEPHRA_MAX_ZIP_ENTRIES);
}

static bool is_utf8(const char *text)
{
    size_t size = strlen(text), length = 1;
    for (size_t at = 0; at < size && length > 0; at += length)
        length = tp_utf8_length((const uint8_t *)text + at, size - at);
    return length > 0;
}

// A name is CP437 unless it is flagged as UTF-8 or is valid as that. libzip's own guess lets
// overlong forms and surrogates through.
static const char *entry_name(zip_t *zip, zip_uint64_t index)
{
    const char *guess = zip_get_name(zip, index, ZIP_FL_ENC_GUESS);
    return !guess || is_utf8(guess) ? guess : zip_get_name(zip, index, ZIP_FL_ENC_STRICT);
}

// The sizes are only claims, but no entry is ever unpacked past its claim.
static tephra_result check_directory(tp_context *context, const char *path, const archive *self)
{
    zip_int64_t count = zip_get_num_entries(self->zip, 0);
    if (count > TEPHRA_MAX_ZIP_ENTRIES)
        return refuse_entry_count(context, path);
    uint64_t unpacked_room = TEPHRA_MAX_ZIP_BYTES;
    uint64_t packed_room = self->file.size;
    for (zip_int64_t i = 0; i < count; i++)
    {
        zip_stat_t entry;
        const char *name = entry_name(self->zip, (zip_uint64_t)i);
        if (!name || zip_stat_index(self->zip, (zip_uint64_t)i, 0, &entry) != 0)
            return refuse_for(context, path, zip_get_error(self->zip));
        if (!is_utf8(name))
            return refuse(context, path, "the zip is damaged: a name flagged as UTF-8 is not");
        if (entry.size > unpacked_room)
            return tp_fail(context, TEPHRA_ERROR_INVALID,
                           "%s: its unpacked size is too large; the limit is %d MiB", path,
                           TEPHRA_MAX_ZIP_BYTES / MEBIBYTE);
        if (entry.comp_size > packed_room)
            return refuse(context, path, "the zip is damaged: its entries do not fit in it");
        unpacked_room -= entry.size;
        packed_room -= entry.comp_size;
    }
    return TEPHRA_OK;
}

static tephra_result parse(tp_context *context, const char *path, archive *self)
{
    if (self->file.size == 0) // which libzip would take for a new zip
        return refuse(context, path, why_not_a_zip(&self->file));
    if (has_too_many_headers(&self->file))
        return refuse_entry_count(context, path);

    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(self->file.data, self->file.size, 0, &error);
    self->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    tephra_result result = TEPHRA_OK;
    if (self->zip)
        result = check_directory(context, path, self);
    else if (zip_error_code_zip(&error) == ZIP_ER_NOZIP)
        result = refuse(context, path, why_not_a_zip(&self->file));
    else
        result = refuse_for(context, path, &error);
    if (source && !self->zip)
        zip_source_free(source);
    zip_error_fini(&error);
    return result;
}

static void empty(tp_context *context, archive *self)
{
    if (self->zip)
        zip_discard(self->zip);
    self->zip = NULL;
    tp_file_release(context, &self->file);
}

// native.zip_close(zip)
static int close_zip(lua_State *lua)
{
    empty(tp_runtime_of(lua)->context, luaL_checkudata(lua, 1, ZIP_TYPE));
    return 0;
}

// native.zip_open(path): a zip, or nil and why not.
static int open_zip(lua_State *lua)
{
    tp_context *context = tp_runtime_of(lua)->context;
    const char *path = luaL_checkstring(lua, 1);
    archive *self = lua_newuserdata(lua, sizeof *self);
    *self = (archive){0};
    luaL_newmetatable(lua, ZIP_TYPE);
    lua_pushcfunction(lua, close_zip);
    lua_setfield(lua, -2, "__gc");
    lua_setmetatable(lua, -2);
    if (tp_file_read(context, path, TEPHRA_MAX_ZIP_BYTES, &self->file) == TEPHRA_OK &&
        parse(context, path, self) == TEPHRA_OK)
        return 1;
    empty(context, self);
    return tp_return_failure(lua);
}

static zip_t *check_zip(lua_State *lua, int argument)
{
    const archive *self = luaL_checkudata(lua, argument, ZIP_TYPE);
    luaL_argcheck(lua, self->zip, argument, "the zip is closed");
    return self->zip;
}

// native.zip_entry(zip, index): the name in UTF-8 and whether it is a link, or nil past the last.
static int describe_entry(lua_State *lua)
{
    zip_t *zip = check_zip(lua, 1);
    zip_uint64_t index = (zip_uint64_t)luaL_checkinteger(lua, 2);
    zip_uint8_t system = 0;
    zip_uint32_t attributes = 0;
    if (zip_file_get_external_attributes(zip, index, 0, &system, &attributes) != 0)
        return 0;
    lua_pushstring(lua, entry_name(zip, index));
    lua_pushboolean(lua,
                    system == ZIP_OPSYS_UNIX && (attributes >> 16 & UNIX_TYPE_MASK) == UNIX_LINK);
    return 2;
}

static const char *method_name(unsigned method)
{
    static const char *const names[] = {
        [9] = "Deflate64",  [12] = "bzip2", [14] = "LZMA",
        [93] = "Zstandard", [95] = "XZ",    [98] = "PPMd",
    };
    return method < TP_COUNT_OF(names) && names[method] ? names[method] : "unknown";
}

// Some builds of libzip know more methods, but a pack that loads here must load everywhere.
static tephra_result check_entry(tp_context *context, const char *path, const zip_stat_t *entry,
                                 size_t limit)
{
    if (entry->encryption_method != ZIP_EM_NONE)
        return refuse(context, path, "is encrypted; make the zip without a password");
    if (entry->comp_method != ZIP_CM_STORE && entry->comp_method != ZIP_CM_DEFLATE)
        return tp_fail(context, TEPHRA_ERROR_INVALID,
                       "%s: its compression method, %u (%s), is not supported; use Deflate", path,
                       (unsigned)entry->comp_method, method_name(entry->comp_method));
    return tp_file_check_size(context, path, entry->size, limit);
}

// Asks for a byte more than there should be, since libzip compares the checksum only at the end.
static tephra_result unpack(tp_context *context, const char *path, zip_file_t *stream,
                            const tp_file *file)
{
    size_t done = 0;
    zip_int64_t got = 1;
    while (got > 0 && done <= file->size)
    {
        got = zip_fread(stream, file->data + done, file->size + 1 - done);
        done += (size_t)TP_MAX(got, 0);
    }
    file->data[file->size] = '\0';
    if (got < 0)
        return refuse_for(context, path, zip_file_get_error(stream));
    if (done != file->size)
        return refuse(context, path, "the zip is damaged: the file's size is not the one listed");
    return TEPHRA_OK;
}

static tephra_result read_entry(lua_State *lua, const char *path, size_t limit, tp_file *file)
{
    tp_context *context = tp_runtime_of(lua)->context;
    zip_t *zip = check_zip(lua, 3);
    zip_uint64_t index = (zip_uint64_t)luaL_checkinteger(lua, 4);
    zip_stat_t entry;
    if (zip_stat_index(zip, index, 0, &entry) != 0)
        return refuse_for(context, path, zip_get_error(zip));
    tephra_result result = check_entry(context, path, &entry, limit);
    if (result != TEPHRA_OK)
        return result;
    zip_file_t *stream = zip_fopen_index(zip, index, 0);
    if (!stream)
        return refuse_for(context, path, zip_get_error(zip));

    *file = (tp_file){tp_allocate(context, (size_t)entry.size + 1), (size_t)entry.size};
    result = file->data ? unpack(context, path, stream, file) : TEPHRA_ERROR_MEMORY;
    zip_fclose(stream);
    if (result != TEPHRA_OK)
        tp_file_release(context, file);
    return result;
}

// native.zip_read(path to show, limit, zip, index)
static int read_bytes(lua_State *lua)
{
    return tp_return_bytes(lua, read_entry);
}

// native.zip_texture(path to show, limit, zip, index)
static int read_texture(lua_State *lua)
{
    return tp_return_texture(lua, read_entry);
}

const luaL_Reg tp_zip_natives[] = {
    {"zip_open", open_zip},   {"zip_close", close_zip},      {"zip_entry", describe_entry},
    {"zip_read", read_bytes}, {"zip_texture", read_texture}, {NULL, NULL},
};
