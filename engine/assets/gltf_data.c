// URIs, buffers, views and accessors. Each accessor is checked once, and then read without checks.
#include "assets/gltf.h"

#include "assets/text.h"

#include <string.h>

enum
{
    BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    MOST_ELEMENTS = 3 * TEPHRA_MAX_MESH_TRIANGLES,
};

typedef struct resource
{
    tp_bytes bytes;
    const char *fault;
} resource;

static int hex_digit(char c)
{
    int letter = (c | 0x20) - 'a';
    if (tp_is_digit(c))
        return c - '0';
    return letter >= 0 && letter < 6 ? 10 + letter : -1;
}

// A "%" that starts no escape stands for itself.
static size_t unescape(const char *text, uint8_t *out)
{
    size_t size = 0;
    for (; *text; size++)
    {
        bool escape = text[0] == '%' && hex_digit(text[1]) >= 0 && hex_digit(text[2]) >= 0;
        out[size] = (uint8_t)(escape ? hex_digit(text[1]) * 16 + hex_digit(text[2]) : *text);
        text += escape ? 3 : 1;
    }
    return size;
}

static int base64_digit(uint8_t c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    if (c == '+' || c == '-')
        return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

static bool decode_base64(uint8_t *data, size_t *size)
{
    size_t made = 0;
    uint32_t bits = 0, count = 0;
    for (size_t i = 0; i < *size; i++)
    {
        int digit = base64_digit(data[i]);
        if (digit < 0 && data[i] != '=' && data[i] > ' ')
            return false;
        if (digit < 0)
            continue;
        bits = bits << 6 | (uint32_t)digit;
        count += 6;
        if (count >= 8)
        {
            count -= 8;
            data[made++] = (uint8_t)(bits >> count);
        }
    }
    *size = made;
    return true;
}

static bool read_uri(tp_reading *reading, const char *uri, resource *found)
{
    const char *comma = strncmp(uri, "data:", 5) == 0 ? strchr(uri, ',') : NULL;
    uint8_t *data = tp_arena_array(&reading->scratch, strlen(uri) + 1, 1);
    if (!data)
        return false;
    size_t size = unescape(comma ? comma + 1 : uri, data);
    if (comma)
    {
        bool is_base64 = comma - uri >= 7 && strncmp(comma - 7, ";base64", 7) == 0;
        if (is_base64 && !decode_base64(data, &size))
            found->fault = "its data URI is not valid base64";
        else
            found->bytes = (tp_bytes){data, size};
        return true;
    }
    if (strstr(uri, "://") || size == 0 || strlen((char *)data) != size)
    {
        found->fault = "its \"uri\" must be a file's path or a data URI";
        return true;
    }
    const tp_mesh_file *file = tp_reading_file(reading, reading->path, (char *)data);
    if (file)
        *found = (resource){{(uint8_t *)file->contents.data, file->contents.size}, file->fault};
    return file != NULL;
}

bool tp_gltf_resource(tp_gltf *gltf, tp_gltf_item *item, tp_bytes *bytes, const char **fault)
{
    resource *found = item->read;
    if (!found)
    {
        const char *uri = tp_json_string(item->json, "uri", NULL);
        found = item->read = tp_arena_array(&gltf->reading->scratch, 1, sizeof *found);
        if (!found || (uri && !read_uri(gltf->reading, uri, found)))
            return false;
        if (!uri && item == gltf->buffers.items && gltf->chunk.data)
            found->bytes = gltf->chunk;
        else if (!uri)
            found->fault = "it has no \"uri\", and no binary chunk holds it";
    }
    *bytes = found->bytes;
    *fault = found->fault;
    return true;
}

static bool read_buffer(tp_gltf *gltf, tp_gltf_item *buffer, tp_bytes *bytes)
{
    const char *fault;
    uint32_t length = 0;
    if (!tp_gltf_resource(gltf, buffer, bytes, &fault) ||
        !tp_gltf_whole(gltf, buffer, buffer->json, "byteLength", &length))
        return false;
    if (fault)
        return tp_gltf_fail(gltf, buffer, "%s", fault);
    const char *uri = tp_json_string(buffer->json, "uri", "data:");
    if (length > bytes->size)
        return tp_gltf_fail(gltf, buffer, "%s is truncated: it has %zu bytes, and byteLength is %u",
                            strncmp(uri, "data:", 5) == 0 ? "the data" : uri, bytes->size, length);
    bytes->size = length;
    return true;
}

bool tp_gltf_view(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *json, tp_bytes *bytes,
                  uint32_t *stride)
{
    tp_gltf_item *view, *buffer;
    uint32_t skip = 0, offset = 0, length = 0;
    *stride = 0;
    if (!tp_gltf_follow(gltf, owner, tp_json_member(json, "bufferView"), &gltf->views, &view))
        return false;
    if (!view)
        return tp_gltf_fail(gltf, owner, "lacks a \"bufferView\"");
    if (!tp_gltf_whole(gltf, owner, json, "byteOffset", &skip) ||
        !tp_gltf_whole(gltf, view, view->json, "byteOffset", &offset) ||
        !tp_gltf_whole(gltf, view, view->json, "byteLength", &length) ||
        !tp_gltf_whole(gltf, view, view->json, "byteStride", stride) ||
        !tp_gltf_follow(gltf, view, tp_json_member(view->json, "buffer"), &gltf->buffers, &buffer))
        return false;
    if (!buffer)
        return tp_gltf_fail(gltf, view, "lacks a \"buffer\"");
    if (!read_buffer(gltf, buffer, bytes))
        return tp_gltf_extension(view->json, "EXT_meshopt_compression") &&
               tp_gltf_fail(gltf, view, "meshopt compression is not supported");
    if ((uint64_t)offset + length > bytes->size)
        return tp_gltf_fail(gltf, view, "reaches past the end of its buffer: %llu bytes of %zu",
                            (unsigned long long)offset + length, bytes->size);
    if (skip > length)
        return tp_gltf_fail(gltf, owner, "starts past the end of its bufferView");
    *bytes = (tp_bytes){bytes->data + offset + skip, length - skip};
    return true;
}

// 0 if there is no such type.
static uint32_t size_of(uint32_t type)
{
    if (type == BYTE || type == UNSIGNED_BYTE)
        return 1;
    if (type == SHORT || type == UNSIGNED_SHORT)
        return 2;
    return type == UNSIGNED_INT || type == FLOAT ? 4 : 0;
}

static bool is_unsigned(uint32_t type)
{
    return type == UNSIGNED_BYTE || type == UNSIGNED_SHORT || type == UNSIGNED_INT;
}

static double component(const uint8_t *at, uint32_t type, bool normalized)
{
    union
    {
        int8_t i8;
        int16_t i16;
        uint16_t u16;
        uint32_t u32;
        float f32;
    } value = {.u32 = 0};
    memcpy(&value, at, size_of(type));
    switch (type)
    {
    case BYTE:
        return normalized ? fmax(value.i8 / 127.0, -1) : value.i8;
    case UNSIGNED_BYTE:
        return normalized ? *at / 255.0 : *at;
    case SHORT:
        return normalized ? fmax(value.i16 / 32767.0, -1) : value.i16;
    case UNSIGNED_SHORT:
        return normalized ? value.u16 / 65535.0 : value.u16;
    case UNSIGNED_INT:
        return value.u32;
    default:
        return value.f32;
    }
}

static uint32_t sparse_index(const tp_gltf_accessor *accessor, uint32_t i)
{
    uint32_t type = accessor->sparse_type;
    return (uint32_t)component(accessor->sparse_indices + (size_t)i * size_of(type), type, false);
}

void tp_gltf_element(const tp_gltf_accessor *accessor, uint32_t index, double *values)
{
    size_t size = size_of(accessor->type);
    const uint8_t *at = accessor->data ? accessor->data + index * accessor->stride : NULL;
    for (uint32_t low = 0, high = accessor->sparse_count; low < high;)
    {
        uint32_t middle = (low + high) / 2, found = sparse_index(accessor, middle);
        if (found == index)
            at = accessor->sparse_values + middle * size * accessor->width;
        low = found <= index ? middle + 1 : low;
        high = found >= index ? middle : high;
    }
    for (uint32_t c = 0; c < accessor->width; c++)
        values[c] = at ? component(at + c * size, accessor->type, accessor->normalized) : 0;
}

// `count` is not 0.
static bool find_elements(tp_gltf *gltf, const tp_gltf_item *item, const cJSON *json,
                          uint32_t count, uint32_t size, const uint8_t **data, size_t *stride)
{
    tp_bytes bytes = {0};
    uint32_t given;
    if (!tp_gltf_view(gltf, item, json, &bytes, &given))
        return false;
    uint32_t step = given && stride ? given : size;
    if (step < size)
        return tp_gltf_fail(gltf, item, "its elements have %u bytes, and their byteStride is %u",
                            size, step);
    unsigned long long needed = (unsigned long long)(count - 1) * step + size;
    if (needed > bytes.size)
        return tp_gltf_fail(gltf, item,
                            "reaches past the end of its bufferView: a count of %u needs %llu "
                            "bytes, and there are %zu",
                            count, needed, bytes.size);
    *data = bytes.data;
    if (stride)
        *stride = step;
    return true;
}

static bool read_sparse(tp_gltf *gltf, const tp_gltf_item *item, tp_gltf_accessor *accessor)
{
    const cJSON *sparse = tp_json_member(item->json, "sparse");
    const cJSON *indices = tp_json_member(sparse, "indices");
    if (!tp_gltf_whole(gltf, item, sparse, "count", &accessor->sparse_count) ||
        !tp_gltf_whole(gltf, item, indices, "componentType", &accessor->sparse_type))
        return false;
    uint32_t count = accessor->sparse_count;
    if (count == 0)
        return true;
    if (count > accessor->count)
        return tp_gltf_fail(gltf, item, "has %u sparse elements, of only %u", count,
                            accessor->count);
    if (!is_unsigned(accessor->sparse_type))
        return tp_gltf_fail(gltf, item, "its sparse indices must be unsigned integers");
    gltf->sparse_count += count;
    if (gltf->sparse_count > MOST_ELEMENTS)
        return tp_gltf_fail(gltf, NULL, "a file may have at most %d sparse elements",
                            MOST_ELEMENTS);
    if (!find_elements(gltf, item, indices, count, size_of(accessor->sparse_type),
                       &accessor->sparse_indices, NULL) ||
        !find_elements(gltf, item, tp_json_member(sparse, "values"), count,
                       size_of(accessor->type) * accessor->width, &accessor->sparse_values, NULL))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (sparse_index(accessor, i) >= accessor->count ||
            (i > 0 && sparse_index(accessor, i) <= sparse_index(accessor, i - 1)))
            return tp_gltf_fail(gltf, item, "its sparse indices must rise, and stay below %u",
                                accessor->count);
    return true;
}

static bool read_accessor(tp_gltf *gltf, const tp_gltf_item *item, tp_gltf_accessor *accessor)
{
    accessor->normalized = cJSON_IsTrue(tp_json_member(item->json, "normalized"));
    if (!tp_gltf_whole(gltf, item, item->json, "count", &accessor->count) ||
        !tp_gltf_whole(gltf, item, item->json, "componentType", &accessor->type))
        return false;
    if (size_of(accessor->type) == 0)
        return tp_gltf_fail(gltf, item, "there is no componentType %u", accessor->type);
    if (accessor->width == 1 && (!is_unsigned(accessor->type) || accessor->normalized))
        return tp_gltf_fail(gltf, item, "indices must be unsigned integers");
    if (accessor->count == 0 || accessor->count > MOST_ELEMENTS)
        return tp_gltf_fail(gltf, item, "its count is %u, and must be from 1 to the limit of %d",
                            accessor->count, MOST_ELEMENTS);
    if (tp_json_member(item->json, "bufferView") &&
        !find_elements(gltf, item, item->json, accessor->count,
                       size_of(accessor->type) * accessor->width, &accessor->data,
                       &accessor->stride))
        return false;
    return read_sparse(gltf, item, accessor);
}

bool tp_gltf_accessor_at(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *json,
                         const char *key, uint32_t width, const tp_gltf_accessor **accessor)
{
    static const char *const TYPES[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    tp_gltf_item *item;
    *accessor = NULL;
    if (!tp_gltf_follow(gltf, owner, tp_json_member(json, key), &gltf->accessors, &item))
        return false;
    if (!item)
        return true;
    if (strcmp(tp_json_string(item->json, "type", ""), TYPES[width - 1]) != 0)
        return tp_gltf_fail(gltf, item, "as %s, its type must be %s", key, TYPES[width - 1]);
    if (!item->read)
    {
        tp_gltf_accessor *made = item->read =
            tp_arena_array(&gltf->reading->scratch, 1, sizeof *made);
        if (!made)
            return false;
        made->width = width;
        if (!read_accessor(gltf, item, made))
            return false;
    }
    *accessor = item->read;
    return true;
}
