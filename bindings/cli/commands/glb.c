#include "glb.h"

#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
    UNSIGNED_INT = 5125,
    FLOAT = 5126,
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
    VERTEX_VIEW = 0,
    INDEX_VIEW = 1,
    FIRST_IMAGE_VIEW = 2,
    ATTRIBUTES = 3,
};

typedef struct buffer
{
    uint8_t *bytes;
    size_t size, capacity;
    bool failed;
} buffer;

typedef struct writer
{
    const tephra_world *world;
    const tephra_mesh_data *mesh;
    buffer json, binary;
    const tephra_image *images[TEPHRA_MAX_MESH_PARTS];
    uint32_t image_count;
} writer;

static void append(buffer *self, const void *bytes, size_t size)
{
    if (!self->failed && size > self->capacity - self->size)
    {
        self->capacity = 2 * (self->size + size);
        uint8_t *grown = realloc(self->bytes, self->capacity);
        self->bytes = grown ? grown : self->bytes;
        self->failed = !grown;
    }
    if (self->failed || size == 0)
        return;
    memcpy(self->bytes + self->size, bytes, size);
    self->size += size;
}

static void append_word(buffer *self, size_t word)
{
    const uint8_t bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                              (uint8_t)(word >> 24)};
    append(self, bytes, sizeof bytes);
}

static void align(buffer *self, const char *padding)
{
    append(self, padding, -self->size % 4);
}

// JSON of our own, with ' for ". The command stays in the C locale, so a point is a point.
TP_FORMAT(2, 3) static void print(writer *self, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    append(&self->json, text, strlen(text));
}

// Starts an item of an array, and leaves it open.
static void begin_named(writer *self, uint32_t index, const char *name)
{
    print(self, "%s{'name':'", index > 0 ? "," : "");
    for (; *name; name++)
        if ((unsigned char)*name < ' ' || *name == '"' || *name == '\\')
            print(self, "\\u%04x", (unsigned)*name);
        else
            append(&self->json, name, 1);
    print(self, "'");
}

static void write_nodes(writer *self)
{
    print(self, "'scene':0,'scenes':[{'nodes':[0");
    for (uint32_t i = 1; i < self->mesh->part_count; i++)
        print(self, ",%u", i);
    print(self, "]}],'nodes':[");
    for (uint32_t i = 0; i < self->mesh->part_count; i++)
    {
        begin_named(self, i, self->mesh->parts[i].name);
        print(self, ",'mesh':%u}", i);
    }
    print(self, "],");
}

// Each part has accessors for its attributes, and then one for each of its surfaces.
static void write_meshes(writer *self)
{
    print(self, "'meshes':[");
    for (uint32_t i = 0, first = 0; i < self->mesh->part_count; i++)
    {
        const tephra_mesh_part *part = &self->mesh->parts[i];
        begin_named(self, i, part->name);
        print(self, ",'primitives':[");
        for (uint32_t s = 0; s < part->surface_count; s++)
            print(self,
                  "%s{'attributes':{'POSITION':%u,'NORMAL':%u,'TEXCOORD_0':%u},'indices':%u,"
                  "'material':%u}",
                  s > 0 ? "," : "", first, first + 1, first + 2, first + ATTRIBUTES + s,
                  self->mesh->surfaces[part->first_surface + s].material);
        print(self, "]}");
        first += ATTRIBUTES + part->surface_count;
    }
    print(self, "],");
}

static void begin_accessor(writer *self, int view, size_t offset, uint32_t count, const char *type)
{
    print(self, "{'bufferView':%d,'byteOffset':%lu,'componentType':%d,'count':%u,'type':'%s'", view,
          (unsigned long)offset, view == VERTEX_VIEW ? FLOAT : UNSIGNED_INT, count, type);
}

static void write_attributes(writer *self, const tephra_mesh_part *part)
{
    const tephra_mesh_vertex *vertices = self->mesh->vertices + part->first_vertex;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < part->vertex_count; i++)
        for (int c = 0; c < 3; c++)
        {
            low[c] = fmin(low[c], vertices[i].position[c]);
            high[c] = fmax(high[c], vertices[i].position[c]);
        }
    size_t start = part->first_vertex * sizeof *vertices;
    begin_accessor(self, VERTEX_VIEW, start, part->vertex_count, "VEC3");
    print(self, ",'min':[%.17g,%.17g,%.17g],'max':[%.17g,%.17g,%.17g]},", low[0], low[1], low[2],
          high[0], high[1], high[2]);
    begin_accessor(self, VERTEX_VIEW, start + offsetof(tephra_mesh_vertex, normal),
                   part->vertex_count, "VEC3");
    print(self, "},");
    begin_accessor(self, VERTEX_VIEW, start + offsetof(tephra_mesh_vertex, uv), part->vertex_count,
                   "VEC2");
    print(self, "}");
}

static void write_accessors(writer *self)
{
    const tephra_mesh_data *mesh = self->mesh;
    append(&self->binary, mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
    size_t index_start = self->binary.size;
    print(self, "'accessors':[");
    for (const tephra_mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count; part++)
    {
        print(self, "%s", part > mesh->parts ? "," : "");
        write_attributes(self, part);
        for (uint32_t s = 0; s < part->surface_count; s++)
        {
            const tephra_mesh_surface *surface = &mesh->surfaces[part->first_surface + s];
            print(self, ",");
            begin_accessor(self, INDEX_VIEW, self->binary.size - index_start, surface->index_count,
                           "SCALAR");
            print(self, "}");
            for (uint32_t i = 0; i < surface->index_count; i++)
                append_word(&self->binary,
                            mesh->indices[surface->first_index + i] - part->first_vertex);
        }
    }
    print(self, "],");
}

static uint32_t number_image(writer *self, const tephra_image *image)
{
    uint32_t index = 0;
    while (index < self->image_count && self->images[index] != image)
        index++;
    if (index == self->image_count)
        self->images[self->image_count++] = image;
    return index;
}

// An opaque material is cut out where its texture is clear.
static const char *alpha_mode(const tephra_mesh_material *material, const tephra_image *image)
{
    if (material->blend == TEPHRA_BLEND_ALPHA)
        return "BLEND";
    for (size_t i = 0; image && i < (size_t)image->width * image->height; i++)
        if (image->pixels[4 * i + 3] < 128)
            return "MASK";
    return "OPAQUE";
}

static double unit(float value)
{
    return fmin(fmax(value, 0), 1);
}

static void write_materials(writer *self)
{
    print(self, "'materials':[");
    for (uint32_t i = 0; i < self->mesh->material_count; i++)
    {
        const tephra_mesh_material *material = &self->mesh->materials[i];
        const tephra_image *image = tephra_mesh_material_image(self->world, material);
        tephra_color color = material->color;
        begin_named(self, i, material->name);
        print(self,
              ",'alphaMode':'%s','doubleSided':%s,'pbrMetallicRoughness':{'metallicFactor':0,"
              "'baseColorFactor':[%.9g,%.9g,%.9g,%.9g]",
              alpha_mode(material, image), material->double_sided ? "true" : "false", unit(color.r),
              unit(color.g), unit(color.b), unit(color.a));
        if (image)
            print(self, ",'baseColorTexture':{'index':%u}", number_image(self, image));
        print(self, "}}");
    }
    print(self, "],");
}

static void write_textures(writer *self)
{
    if (self->image_count == 0)
        return; // the format allows no empty arrays
    print(self, "'textures':[{'source':0}");
    for (uint32_t i = 1; i < self->image_count; i++)
        print(self, ",{'source':%u}", i);
    print(self, "],'images':[");
    for (uint32_t i = 0; i < self->image_count; i++)
        print(self, "%s{'bufferView':%u,'mimeType':'image/png'}", i > 0 ? "," : "",
              FIRST_IMAGE_VIEW + i);
    print(self, "],");
}

static void append_png(void *binary, void *bytes, int size)
{
    append(binary, bytes, (size_t)size);
}

static void write_views(writer *self)
{
    buffer *binary = &self->binary;
    unsigned long vertex_bytes = self->mesh->vertex_count * sizeof(tephra_mesh_vertex);
    print(self, "'bufferViews':[{'buffer':0,'byteLength':%lu,'byteStride':%d,'target':%d},",
          vertex_bytes, (int)sizeof(tephra_mesh_vertex), ARRAY_BUFFER);
    print(self, "{'buffer':0,'byteOffset':%lu,'byteLength':%lu,'target':%d}", vertex_bytes,
          (unsigned long)binary->size - vertex_bytes, ELEMENT_ARRAY_BUFFER);
    for (uint32_t i = 0; i < self->image_count; i++)
    {
        const tephra_image *image = self->images[i];
        size_t start = binary->size;
        if (!stbi_write_png_to_func(append_png, binary, (int)image->width, (int)image->height, 4,
                                    image->pixels, 0))
            binary->failed = true;
        print(self, ",{'buffer':0,'byteOffset':%lu,'byteLength':%lu}", (unsigned long)start,
              (unsigned long)(binary->size - start));
        align(binary, "\0\0\0");
    }
    print(self, "],'buffers':[{'byteLength':%lu}]", (unsigned long)binary->size);
}

static void append_chunk(buffer *file, const char *type, buffer *chunk)
{
    append_word(file, chunk->size);
    append(file, type, 4);
    append(file, chunk->bytes, chunk->size);
    file->failed |= chunk->failed;
    free(chunk->bytes);
}

uint8_t *tp_glb_encode(const tephra_world *world, const tephra_mesh_data *mesh, size_t *size,
                       tp_reason *reason)
{
    writer self = {.world = world, .mesh = mesh};
    print(&self, "{'asset':{'version':'2.0','generator':'Tephra %s'},", tephra_version());
    write_nodes(&self);
    write_meshes(&self);
    write_accessors(&self);
    write_materials(&self);
    write_textures(&self);
    write_views(&self);
    print(&self, "}");
    align(&self.json, "   ");

    buffer file = {0};
    append(&file, "glTF", 4);
    append_word(&file, 2);
    append_word(&file, 12 + 8 + self.json.size + 8 + self.binary.size);
    append_chunk(&file, "JSON", &self.json);
    append_chunk(&file, "BIN", &self.binary);
    *size = file.size;
    if (!file.failed && file.size <= TEPHRA_MAX_MESH_BYTES)
        return file.bytes;
    free(file.bytes);
    if (file.failed)
        tp_because(reason, "out of memory for the .glb file");
    else
        tp_because(reason, "the .glb file would have %lu bytes, and a mesh's may have at most %d",
                   (unsigned long)file.size, TEPHRA_MAX_MESH_BYTES);
    return NULL;
}
