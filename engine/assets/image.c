#include "assets/image.h"

#include <tephra/draw.h>

#include <stdlib.h>
#include <string.h>

// The header of each piece of memory that stb_image holds. They form a list so that whatever a
// failed decode leaves behind can be released.
typedef struct piece
{
    _Alignas(16) struct piece *next;
    size_t size;
} piece;

typedef struct decoder
{
    tp_context *context;
    const uint8_t *bytes;
    size_t size, cursor;
    const char *refill_buffer;
    piece *pieces;
    size_t largest_piece;
    bool out_of_memory, too_much_data, cut_short;
} decoder;

// stb_image gives its allocator no user pointer. This is null outside tp_image_decode().
static _Thread_local decoder *current; // NOLINT(*-avoid-non-const-global-variables)

// Zeroed, because a damaged file can leave pixels unwritten.
static void *allocate_piece(size_t size)
{
    if (size > current->largest_piece)
    {
        current->too_much_data = true;
        return NULL;
    }
    piece *made = tp_allocate_zeroed(current->context, sizeof *made + size);
    if (!made)
    {
        current->out_of_memory = true;
        return NULL;
    }
    *made = (piece){current->pieces, size};
    current->pieces = made;
    return made + 1;
}

static piece *unlink_piece(void *memory)
{
    piece **link = &current->pieces;
    while (*link + 1 != memory)
        link = &(*link)->next;
    piece *found = *link;
    *link = found->next;
    return found;
}

static void release_piece(void *memory)
{
    if (!memory)
        return;
    piece *gone = unlink_piece(memory);
    tp_release(current->context, gone, sizeof *gone + gone->size);
}

static void *resize_piece(void *memory, size_t old_size, size_t size)
{
    void *moved = allocate_piece(size);
    if (moved && memory)
    {
        memcpy(moved, memory, TP_MIN(old_size, size));
        release_piece(memory);
    }
    return moved;
}

// stb_image copies the nothing in an empty PNG chunk to a null pointer, which C forbids.
static void *copy_if_any(void *to, const void *from, size_t size)
{
    return size > 0 ? memcpy(to, from, size) : to;
}

#undef memcpy
#define memcpy copy_if_any
#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__ // the library's own code is not ours to lint
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_ONLY_TGA
#define STBI_ONLY_BMP
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MALLOC allocate_piece
#define STBI_REALLOC_SIZED resize_piece
#define STBI_FREE release_piece
#include <stb_image.h>

// stb_image takes the end of a file for zeros. Its first read refills a buffer of its own, and such
// reads may come up short; any other short read, or an empty one, means that data is missing.
static int read_bytes(void *user, char *data, int wanted)
{
    decoder *self = user;
    if (!self->refill_buffer)
        self->refill_buffer = data;
    size_t count = TP_MIN((size_t)wanted, self->size - self->cursor);
    if (count < (size_t)wanted && (count == 0 || data != self->refill_buffer))
        self->cut_short = true;
    memcpy(data, self->bytes + self->cursor, count);
    self->cursor += count;
    return (int)count;
}

static void skip_bytes(void *user, int count)
{
    decoder *self = user;
    self->cursor += TP_MIN((size_t)count, self->size - self->cursor);
}

static int at_end(void *user)
{
    const decoder *self = user;
    return self->cursor == self->size;
}

static bool holds_at(const decoder *self, size_t offset, const char *text)
{
    size_t length = strlen(text);
    return self->size >= offset + length && memcmp(self->bytes + offset, text, length) == 0;
}

static const char *format_name(const decoder *self)
{
    if (holds_at(self, 0, "\x89PNG"))
        return "PNG";
    if (holds_at(self, 0, "\xff\xd8"))
        return "JPEG";
    return holds_at(self, 0, "BM") ? "BMP" : NULL; // TGA has no signature
}

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static bool read_dimensions(const decoder *self, tp_image *image)
{
    // stb_image will not tell the size of a PNG that it finds too large.
    if (holds_at(self, 0, "\x89PNG") && holds_at(self, 12, "IHDR") && self->size >= 24)
    {
        *image = (tp_image){big_endian(self->bytes + 16), big_endian(self->bytes + 20), NULL};
        return true;
    }
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(self->bytes, (int)self->size, &width, &height, NULL))
        return false;
    // A BMP with its top row first has a negative height.
    *image = (tp_image){(uint32_t)width, (uint32_t)llabs(height), NULL};
    return true;
}

static tephra_result explain(const decoder *self, const char *name, const char *cause)
{
    const char *format = format_name(self);
    if (self->out_of_memory)
        return tp_fail(self->context, TEPHRA_ERROR_MEMORY, "%s: %s", name,
                       self->context->last_error);
    if (self->too_much_data)
        cause = "it claims more data than its size needs";
    else if (self->cut_short)
        cause = "the file ends early";
    if (!format && !cause)
        return tp_fail(self->context, TEPHRA_ERROR_INVALID, "%s: not a PNG, JPEG, TGA or BMP image",
                       name);
    return tp_fail(self->context, TEPHRA_ERROR_INVALID, "%s: damaged or unsupported %s image (%s)",
                   name, format ? format : "TGA", cause ? cause : "bad header");
}

static tephra_result decode(decoder *self, const char *name, tp_image *image)
{
    if (!read_dimensions(self, image))
        return explain(self, name, NULL);
    if (TP_MIN(image->width, image->height) == 0 ||
        TP_MAX(image->width, image->height) > TEPHRA_MAX_TEXTURE_SIDE)
        return tp_fail(self->context, TEPHRA_ERROR_INVALID,
                       "%s: the image is %u by %u pixels, and a side must be 1 to %d", name,
                       image->width, image->height, TEPHRA_MAX_TEXTURE_SIDE);

    // Twice the rows of a 16-bit RGBA image, for a buffer that doubles as it grows.
    self->largest_piece += (size_t)(image->width + 1) * image->height * 16;
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    int width = 0;
    int height = 0;
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, self, &width, &height, NULL, 4);
    if (!pixels || self->cut_short || self->out_of_memory)
        return explain(self, name, stbi_failure_reason());
    unlink_piece(pixels);
    *image = (tp_image){(uint32_t)width, (uint32_t)height, pixels};
    return TEPHRA_OK;
}

tephra_result tp_image_decode(tp_context *context, const char *name, const void *bytes, size_t size,
                              tp_image *image)
{
    *image = (tp_image){0};
    if (!bytes || size == 0)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "%s: the image file is empty", name);
    if (size >= (size_t)1 << 30)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "%s: an image file must be under 1 GiB",
                       name);

    decoder self = {context, bytes, size, .largest_piece = 2 * size + (1 << 20)};
    decoder *outer = current; // the host's allocator might itself decode, for another world
    current = &self;
    tephra_result result = decode(&self, name, image);
    while (self.pieces)
        release_piece(self.pieces + 1);
    current = outer;
    return result;
}

void tp_image_release(tp_context *context, tp_image *image)
{
    if (image->pixels)
    {
        piece *header = (piece *)image->pixels - 1;
        tp_release(context, header, sizeof *header + header->size);
    }
    *image = (tp_image){0};
}
