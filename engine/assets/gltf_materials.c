// Base colours, and their textures.
#include "assets/gltf.h"

#include <stdio.h>
#include <string.h>

static const tp_gltf_mapping plain_mapping = {0, {{1, 0, 0}, {0, 1, 0}}};

typedef struct base_color
{
    const cJSON *holder;
    const char *factor_key;
    const cJSON *reference; // to a texture
    tp_gltf_item *texture, *image;
} base_color;

static bool find_base_color(tp_gltf *gltf, const tp_gltf_item *material, base_color *base)
{
    const cJSON *usual = tp_json_member(material->json, "pbrMetallicRoughness");
    const cJSON *older = tp_gltf_extension(material->json, "KHR_materials_pbrSpecularGlossiness");
    *base = (base_color){older ? older : usual, older ? "diffuseFactor" : "baseColorFactor",
                         .image = NULL};
    base->reference = tp_json_member(base->holder, older ? "diffuseTexture" : "baseColorTexture");
    return tp_gltf_follow(gltf, material, tp_json_member(base->reference, "index"), &gltf->textures,
                          &base->texture) &&
           (!base->texture ||
            tp_gltf_follow(gltf, base->texture, tp_json_member(base->texture->json, "source"),
                           &gltf->images, &base->image));
}

bool tp_gltf_request_images(tp_gltf *gltf)
{
    if (gltf->materials.count >= TEPHRA_MAX_MESH_PARTS)
        return tp_gltf_fail(gltf, NULL, "a file may have at most %d materials",
                            TEPHRA_MAX_MESH_PARTS - 1);
    for (uint32_t i = 0; i < gltf->materials.count; i++)
    {
        base_color base;
        tp_bytes bytes;
        const char *fault;
        if (!find_base_color(gltf, &gltf->materials.items[i], &base) ||
            (base.image && !tp_gltf_resource(gltf, base.image, &bytes, &fault)))
            return false;
    }
    return true;
}

static bool read_mapping(tp_gltf *gltf, const tp_gltf_item *material, const cJSON *reference,
                         tp_gltf_mapping *mapping)
{
    const cJSON *transform = tp_gltf_extension(reference, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = 0;
    uint32_t set = 0;
    if (!tp_gltf_whole(gltf, material, reference, "texCoord", &set) ||
        !tp_gltf_whole(gltf, material, transform, "texCoord", &set) ||
        !tp_gltf_numbers(gltf, material, transform, "offset", offset, 2) ||
        !tp_gltf_numbers(gltf, material, transform, "scale", scale, 2) ||
        !tp_gltf_numbers(gltf, material, transform, "rotation", &angle, 1))
        return false;
    // Anticlockwise as seen in the image, where v runs down.
    double c = cos(angle), s = sin(angle);
    *mapping =
        (tp_gltf_mapping){set,
                          {{(float)(c * scale[0]), (float)(s * scale[1]), (float)offset[0]},
                           {(float)(-s * scale[0]), (float)(c * scale[1]), (float)offset[1]}}};
    return true;
}

static bool add_texture(tp_gltf *gltf, tp_gltf_item *image, float cutoff)
{
    if (!image)
        return tp_reading_add_texture(gltf->reading, NULL, cutoff,
                                      "it has no PNG or JPEG image (is it WebP or KTX2?)",
                                      (tp_bytes){0});
    tp_bytes bytes = {0};
    uint32_t stride;
    const char *fault = NULL, *uri = tp_json_string(image->json, "uri", "data:");
    if (tp_json_member(image->json, "bufferView")
            ? !tp_gltf_view(gltf, image, image->json, &bytes, &stride)
            : !tp_gltf_resource(gltf, image, &bytes, &fault))
        return false;
    char label[TP_MESSAGE_SIZE];
    snprintf(label, sizeof label, "image %u%s%s", (uint32_t)(image - gltf->images.items),
             fault ? ": " : "", fault ? fault : "");
    bool is_file = !fault && strncmp(uri, "data:", 5) != 0;
    return tp_reading_add_texture(gltf->reading, image, cutoff, is_file ? uri : label, bytes);
}

static bool add_material(tp_gltf *gltf, const tp_gltf_item *item, tp_gltf_mapping *mapping)
{
    base_color base;
    double color[4] = {1, 1, 1, 1}, threshold = 0.5;
    if (!find_base_color(gltf, item, &base) ||
        !tp_gltf_numbers(gltf, item, base.holder, base.factor_key, color, 4) ||
        !tp_gltf_numbers(gltf, item, item->json, "alphaCutoff", &threshold, 1) ||
        !read_mapping(gltf, item, base.reference, mapping))
        return false;
    color[3] = fmin(fmax(color[3], 0), 1); // as the OBJ reader does
    const char *mode = tp_json_string(item->json, "alphaMode", "OPAQUE");
    bool blends = strcmp(mode, "BLEND") == 0;
    float cutoff = blends ? TP_KEEP_ALPHA : 0;
    if (strcmp(mode, "MASK") == 0)
        cutoff = (float)fmin(fmax(threshold, 0) / fmax(color[3], 1e-6), 2);
    tephra_mesh_material material = {
        .name = tp_json_string(item->json, "name", ""),
        .color = {(float)color[0], (float)color[1], (float)color[2], blends ? (float)color[3] : 1},
        .blend = blends ? TEPHRA_BLEND_ALPHA : TEPHRA_BLEND_OPAQUE,
        .double_sided = cJSON_IsTrue(tp_json_member(item->json, "doubleSided")),
    };
    return tp_model_add_material(gltf->reading->model, &material) &&
           (!base.texture || add_texture(gltf, base.image, cutoff));
}

bool tp_gltf_add_materials(tp_gltf *gltf)
{
    uint32_t count = gltf->materials.count;
    gltf->reading->most_materials = count + 1;
    gltf->mappings = tp_arena_array(&gltf->reading->scratch, count + 1, sizeof *gltf->mappings);
    if (!gltf->mappings)
        return false;
    gltf->mappings[count] = plain_mapping;
    for (uint32_t i = 0; i < count; i++)
        if (!add_material(gltf, &gltf->materials.items[i], &gltf->mappings[i]))
            return false;
    return true;
}
