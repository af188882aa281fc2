// The image reader, on files that stb_image_write makes and on damaged copies of them.
#include "assets/image.h"
#include "fixture.h"
#include "world/internal.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <stdlib.h>
#include <string.h>

enum
{
    WIDTH = 24,
    HEIGHT = 16,
};

typedef enum format
{
    PNG,
    TGA,
    BMP,
    JPEG,
    FORMAT_COUNT,
} format;

typedef struct file
{
    size_t size;
    uint8_t bytes[1 << 17];
} file;

static uint8_t pattern(format kind, int index)
{
    int x = index / 4 % WIDTH;
    int y = index / 4 / WIDTH;
    const int channels[] = {x * 10, y * 15, 200, kind <= TGA ? 255 - x : 255};
    return (uint8_t)channels[index % 4];
}

static void append(void *user, void *bytes, int size)
{
    file *to = user;
    assert_true(to->size + (size_t)size <= sizeof to->bytes);
    memcpy(to->bytes + to->size, bytes, (size_t)size);
    to->size += (size_t)size;
}

static file encode(format kind)
{
    uint8_t pixels[WIDTH * HEIGHT * 4];
    for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
        pixels[i] = pattern(kind, i);
    file made = {0};
    if (kind == PNG)
        stbi_write_png_to_func(append, &made, WIDTH, HEIGHT, 4, pixels, 0);
    else if (kind == TGA)
        stbi_write_tga_to_func(append, &made, WIDTH, HEIGHT, 4, pixels);
    else if (kind == BMP)
        stbi_write_bmp_to_func(append, &made, WIDTH, HEIGHT, 4, pixels);
    else
        stbi_write_jpg_to_func(append, &made, WIDTH, HEIGHT, 4, pixels, 100);
    return made;
}

static void expect_refusal(fixture *f, const void *bytes, size_t size, const char *message)
{
    size_t held = f->memory.bytes;
    assert_int_equal(tephra_texture_decode(f->world, "a/b.img", bytes, size).generation, 0);
    expect_error(f, "a/b.img: ");
    expect_error(f, message);
    assert_int_equal(f->memory.bytes, held);
}

static void each_format_gives_its_pixels_top_row_first(void **state)
{
    tp_context *context = tp_world_context(((fixture *)*state)->world);
    for (format kind = 0; kind < FORMAT_COUNT; kind++)
    {
        file source = encode(kind);
        tp_image image;
        assert_int_equal(tp_image_decode(context, "x", source.bytes, source.size, &image), 0);
        assert_int_equal(image.width, WIDTH);
        assert_int_equal(image.height, HEIGHT);
        for (int i = 0; i < WIDTH * HEIGHT * 4; i++)
            assert_in_range(abs(image.pixels[i] - pattern(kind, i)), 0, kind == JPEG ? 4 : 0);
        tp_image_release(context, &image);
    }
}

static void a_grey_file_becomes_a_texture_that_draws(void **state)
{
    fixture *f = *state;
    file source = {0};
    stbi_write_png_to_func(append, &source, 1, 1, 1, (uint8_t[]){128}, 0);
    tephra_texture texture = tephra_texture_decode(f->world, "x", source.bytes, source.size);
    add_sprite(f, (sprite){.texture = texture, .color = {1, 1, 1, 1}, .size = {2, 2}});
    draw(f);
    expect_color(f, 0, 0, grey(to_linear(128)));
}

static void the_hosts_own_stb_image_does_not_affect_ours(void **state)
{
    stbi_set_flip_vertically_on_load(1);
    each_format_gives_its_pixels_top_row_first(state);
    stbi_set_flip_vertically_on_load(0);
}

static void what_is_not_an_image_is_called_so(void **state)
{
    expect_refusal(*state, "", 0, "empty");
    expect_refusal(*state, NULL, 10, "empty");
    const char text[] = "version 1\noid sha256:0123456789abcdef\nsize 12345\n";
    expect_refusal(*state, text, sizeof text, "not a PNG, JPEG, TGA or BMP image");
}

static void a_file_cut_short_anywhere_is_refused(void **state)
{
    for (format kind = 0; kind < FORMAT_COUNT; kind++)
    {
        file source = encode(kind);
        for (size_t size = 1; size < source.size; size++)
            expect_refusal(*state, source.bytes, size, "");
        expect_refusal(*state, source.bytes, source.size - 20, "the file ends early");
    }
}

static void an_oversized_image_is_refused_before_it_is_decoded(void **state)
{
    fixture *f = *state;
    f->memory.fail_at = f->memory.calls + 2; // telling the formats apart takes one
    file png = encode(PNG);
    memcpy(png.bytes + 16, (uint8_t[]){0, 1, 0, 0, 0, 1, 0, 0}, 8);
    expect_refusal(f, png.bytes, png.size, "65536 by 65536 pixels, and a side must be 1 to 8192");
    file tga = encode(TGA);
    memcpy(tga.bytes + 12, (uint8_t[]){1, 32}, 2);
    expect_refusal(f, tga.bytes, tga.size, "8193 by 16 pixels");
    assert_true(f->memory.calls < f->memory.fail_at);
}

static void a_small_png_that_inflates_far_past_its_size_is_refused(void **state)
{
    file png = {0};
    uint8_t *zeros = calloc(1024, 2048);
    stbi_write_png_to_func(append, &png, 2048, 1024, 1, zeros, 0);
    free(zeros);
    memcpy(png.bytes + 16, (uint8_t[]){0, 0, 0, 1, 0, 0, 0, 1}, 8);
    expect_refusal(*state, png.bytes, png.size, "more data than its size needs");
}

static void each_failed_allocation_is_an_error_without_a_leak(void **state)
{
    fixture *f = *state;
    for (format kind = 0; kind < FORMAT_COUNT; kind++)
    {
        file source = encode(kind);
        size_t before = f->memory.calls;
        tephra_texture_release(f->world,
                               tephra_texture_decode(f->world, "x", source.bytes, source.size));
        size_t needed = f->memory.calls - before;
        assert_true(needed >= 2);
        for (size_t nth = 1; nth <= needed; nth++)
        {
            size_t held = f->memory.bytes;
            f->memory.fail_at = f->memory.calls + nth;
            assert_int_equal(
                tephra_texture_decode(f->world, "x", source.bytes, source.size).generation, 0);
            expect_error(f, "memory");
            assert_int_equal(f->memory.bytes, held);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IMAGE_TEST(each_format_gives_its_pixels_top_row_first),
        IMAGE_TEST(a_grey_file_becomes_a_texture_that_draws),
        IMAGE_TEST(the_hosts_own_stb_image_does_not_affect_ours),
        IMAGE_TEST(what_is_not_an_image_is_called_so),
        IMAGE_TEST(a_file_cut_short_anywhere_is_refused),
        IMAGE_TEST(an_oversized_image_is_refused_before_it_is_decoded),
        IMAGE_TEST(a_small_png_that_inflates_far_past_its_size_is_refused),
        IMAGE_TEST(each_failed_allocation_is_an_error_without_a_leak),
    };
    return RUN_IMAGE_TESTS(tests, NULL);
}
