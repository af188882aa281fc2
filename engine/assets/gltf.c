// The container, the top level of the document, and checked access to its values.
#include "assets/gltf.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum
{
    GLB_HEADER = 12,
    CHUNK_HEADER = 8,
};

bool tp_gltf_fail(tp_gltf *gltf, const tp_gltf_item *owner, const char *format, ...)
{
    char text[2 * TP_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (!owner)
        return tp_reading_fail(gltf->reading, "%s", text);
    const char *name = tp_json_string(owner->json, "name", "");
    name = strlen(name) <= 128 ? name : "";
    return tp_reading_fail(gltf->reading, "%s %u%s%s%s: %s", owner->list->noun,
                           (uint32_t)(owner - owner->list->items), *name ? " (\"" : "", name,
                           *name ? "\")" : "", text);
}

static bool is_whole(const cJSON *value)
{
    return cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble < TP_GLTF_NONE &&
           value->valuedouble == floor(value->valuedouble);
}

bool tp_gltf_whole(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *json, const char *key,
                   uint32_t *value)
{
    const cJSON *member = tp_json_member(json, key);
    if (member && !is_whole(member))
        return tp_gltf_fail(gltf, owner, "\"%s\" must be a whole number from 0 to %u", key,
                            TP_GLTF_NONE - 1);
    if (member)
        *value = (uint32_t)member->valuedouble;
    return true;
}

bool tp_gltf_numbers(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *json, const char *key,
                     double *values, int count)
{
    const cJSON *member = tp_json_member(json, key);
    if (!member)
        return true;
    bool ok = count == 1 || (cJSON_IsArray(member) && cJSON_GetArraySize(member) == count);
    const cJSON *number = count == 1 ? member : member->child;
    for (int i = 0; ok && i < count; i++, number = number->next)
    {
        ok = cJSON_IsNumber(number) && tp_is_usable(number->valuedouble);
        values[i] = number->valuedouble;
    }
    return ok || tp_gltf_fail(gltf, owner, "\"%s\" must be %d finite number%s", key, count,
                              count == 1 ? "" : "s");
}

bool tp_gltf_follow(tp_gltf *gltf, const tp_gltf_item *owner, const cJSON *index,
                    const tp_gltf_list *list, tp_gltf_item **item)
{
    *item = NULL;
    if (!index)
        return true;
    if (!is_whole(index))
        return tp_gltf_fail(gltf, owner, "the index of its %s must be a whole number, 0 or more",
                            list->noun);
    if (index->valuedouble >= list->count)
        return tp_gltf_fail(gltf, owner, "refers to %s %u, and the file has %u", list->noun,
                            (uint32_t)index->valuedouble, list->count);
    *item = &list->items[(uint32_t)index->valuedouble];
    return true;
}

const cJSON *tp_gltf_extension(const cJSON *json, const char *name)
{
    return tp_json_member(tp_json_member(json, "extensions"), name);
}

static bool index_list(tp_gltf *gltf, const char *key, const char *noun, tp_gltf_list *list)
{
    const cJSON *array = tp_json_member(gltf->root, key);
    if (array && !cJSON_IsArray(array))
        return tp_gltf_fail(gltf, NULL, "\"%s\" must be an array", key);
    size_t count = (size_t)cJSON_GetArraySize(array);
    *list = (tp_gltf_list){noun,
                           tp_arena_array(&gltf->reading->scratch, count, sizeof *list->items), 0};
    if (!list->items)
        return false;
    for (const cJSON *json = array ? array->child : NULL; json; json = json->next)
    {
        list->items[list->count] = (tp_gltf_item){json, list, NULL};
        if (!cJSON_IsObject(json))
            return tp_gltf_fail(gltf, &list->items[list->count], "must be an object");
        list->count++;
    }
    return true;
}

static bool index_lists(tp_gltf *gltf)
{
    return index_list(gltf, "buffers", "buffer", &gltf->buffers) &&
           index_list(gltf, "bufferViews", "bufferView", &gltf->views) &&
           index_list(gltf, "accessors", "accessor", &gltf->accessors) &&
           index_list(gltf, "images", "image", &gltf->images) &&
           index_list(gltf, "textures", "texture", &gltf->textures) &&
           index_list(gltf, "materials", "material", &gltf->materials) &&
           index_list(gltf, "meshes", "mesh", &gltf->meshes) &&
           index_list(gltf, "nodes", "node", &gltf->nodes) &&
           index_list(gltf, "scenes", "scene", &gltf->scenes);
}

static bool check_extension(tp_gltf *gltf, const char *name)
{
    // Those for materials and lights change only a shading that we do not do.
    static const char *const KNOWN[] = {"KHR_texture_transform", "KHR_mesh_quantization",
                                        "EXT_mesh_gpu_instancing", "KHR_lights_punctual",
                                        "KHR_materials_"};
    for (size_t i = 0; i < TP_COUNT_OF(KNOWN); i++)
        if (strncmp(name, KNOWN[i], strlen(KNOWN[i])) == 0)
            return true;
    if (strstr(name, "draco") || strstr(name, "meshopt"))
        return tp_gltf_fail(gltf, NULL,
                            "%s compression (%s) is not supported: export it without compression",
                            strstr(name, "draco") ? "Draco" : "meshopt", name);
    return tp_gltf_fail(gltf, NULL, "it requires the extension %s, which is not supported", name);
}

static bool check_header(tp_gltf *gltf)
{
    const char *version = tp_json_string(tp_json_member(gltf->root, "asset"), "version", NULL);
    if (!version)
        return tp_gltf_fail(gltf, NULL, "not a glTF file: it has no asset.version");
    if (version[0] != '2' || (version[1] != '.' && version[1] != '\0'))
        return tp_gltf_fail(gltf, NULL, "glTF version 2 is supported, not %s", version);
    const cJSON *required = tp_json_member(gltf->root, "extensionsRequired");
    for (const cJSON *name = required ? required->child : NULL; name; name = name->next)
        if (cJSON_IsString(name) && !check_extension(gltf, name->valuestring))
            return false;
    return true;
}

static bool request_files(tp_gltf *gltf)
{
    tp_bytes bytes;
    const char *fault;
    for (uint32_t i = 0; i < gltf->buffers.count; i++)
        if (!tp_gltf_resource(gltf, &gltf->buffers.items[i], &bytes, &fault))
            return false;
    return tp_gltf_request_images(gltf) && !gltf->reading->load->files.lacking;
}

static bool read_document(tp_gltf *gltf)
{
    if (!check_header(gltf) || !index_lists(gltf) || !request_files(gltf))
        return false;
    tp_context *context = gltf->reading->context;
    size_t size = TEPHRA_MAX_MESH_PARTS * sizeof(tp_gltf_instance);
    tp_gltf_instance *instances = tp_allocate(context, size);
    uint32_t count = 0;
    bool ok = instances && tp_gltf_list_instances(gltf, instances, &count) &&
              tp_gltf_add_materials(gltf) && tp_gltf_add_parts(gltf, instances, count);
    tp_release(context, instances, size);
    return ok;
}

static uint32_t word_at(const uint8_t *bytes)
{
    return (uint32_t)bytes[3] << 24 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[1] << 8 | bytes[0];
}

static bool split_glb(tp_gltf *gltf, tp_bytes file, tp_bytes *json)
{
    if (file.size < GLB_HEADER)
        return tp_gltf_fail(gltf, NULL, "the file is truncated within its header");
    uint32_t version = word_at(file.data + 4), length = word_at(file.data + 8);
    if (version != 2)
        return tp_gltf_fail(gltf, NULL, "glTF version 2 is supported, not %u", version);
    if (length > file.size)
        return tp_gltf_fail(gltf, NULL, "the file is truncated: it has %zu bytes of %u", file.size,
                            length);
    *json = (tp_bytes){0};
    for (size_t at = GLB_HEADER; at + CHUNK_HEADER <= length;)
    {
        const uint8_t *header = file.data + at;
        tp_bytes chunk = {header + CHUNK_HEADER, word_at(header)};
        if (chunk.size > length - at - CHUNK_HEADER)
            return tp_gltf_fail(gltf, NULL,
                                "the chunk at byte %zu is truncated: it has %zu bytes of %zu", at,
                                length - at - CHUNK_HEADER, chunk.size);
        if (at == GLB_HEADER && memcmp(header + 4, "JSON", 4) == 0)
            *json = chunk;
        if (!gltf->chunk.data && memcmp(header + 4, "BIN", 4) == 0)
            gltf->chunk = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return json->data || tp_gltf_fail(gltf, NULL, "the file does not start with a JSON chunk");
}

// Either may be saved under the other's extension, so the bytes decide.
static bool find_json(tp_gltf *gltf, tp_bytes file, tp_bytes *json)
{
    *json = file;
    if (memcmp(file.data, "glTF", TP_MIN(file.size, 4)) == 0)
        return split_glb(gltf, file, json);
    for (size_t i = 0; i < file.size && file.data[i] != '{'; i++)
        if (file.data[i] > ' ' && file.data[i] < 0x80)
            return tp_gltf_fail(gltf, NULL,
                                "not a glTF file: it starts with neither the magic \"glTF\" nor a "
                                "JSON object");
    return true;
}

bool tp_read_gltf(tp_reading *reading, tp_bytes file)
{
    tp_gltf gltf = {.reading = reading};
    tp_bytes json;
    if (!find_json(&gltf, file, &json))
        return false;
    cJSON *root = tp_json_parse(reading->context, reading->path, json.data, json.size);
    gltf.root = root;
    bool ok = root && read_document(&gltf);
    cJSON_Delete(root);
    return ok;
}
