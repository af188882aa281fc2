#include "picture.h"

#include "camera.h"
#include "common/system.h"
#include "framing.h"
#include "matte.h"
#include "spots.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef __clang_analyzer__ // the library's own code is not ours to lint
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

typedef struct output
{
    const char *path;
    int error;
} output;

// stb_image_write calls this once, with the whole file, so an old picture outlives a failure
// before.
static void write_file(void *user, void *bytes, int size)
{
    output *out = user;
    FILE *file = fopen(out->path, "wb");
    if (!file || fwrite(bytes, 1, (size_t)size, file) != (size_t)size)
        out->error = errno;
    if (file && fclose(file) != 0)
        out->error = errno;
}

const char *tp_picture_path(const tp_picture *picture)
{
    return picture->path ? picture->path : "tephra.png";
}

void tp_picture_announce(const tp_picture *picture, const char *subject, const tp_reason *no_window)
{
    char full[TP_PATH_SIZE];
    const char *path = tp_picture_path(picture);
    printf("No window (%s).\nWrote a picture of %s to %s\n", no_window->text, subject,
           tp_system_full_path(path, full) ? full : path);
}

size_t tp_picture_row_size(const tp_picture *picture)
{
    return (size_t)picture->width * (picture->has_alpha ? 4 : 3);
}

static bool read_back(tp_canvas *canvas, uint8_t *pixels, tp_reason *reason)
{
    return tp_canvas_read(canvas, pixels) ||
           tp_because(reason, "the graphics driver cannot read the picture back");
}

bool tp_picture_write(const tp_picture *picture, const uint8_t *pixels, tp_reason *reason)
{
    output out = {tp_picture_path(picture), 0};
    if (!pixels ||
        !stbi_write_png_to_func(write_file, &out, (int)picture->width, (int)picture->height,
                                picture->has_alpha ? 4 : 3, pixels, 0))
        out.error = ENOMEM;
    return !out.error || tp_because(reason, "cannot write %s: %s", out.path, strerror(out.error));
}

bool tp_picture_save(const tp_picture *picture, tp_canvas *canvas, tp_reason *reason)
{
    uint8_t *pixels = malloc((size_t)picture->width * picture->height * 3);
    bool saved =
        (!pixels || read_back(canvas, pixels, reason)) && tp_picture_write(picture, pixels, reason);
    free(pixels);
    return saved;
}

static tephra_camera camera_of(tephra_world *world, double aspect)
{
    if (tephra_world_camera(world))
        return *tephra_world_camera(world);
    tp_framing framing = {.aspect = aspect};
    tp_framing_add(&framing, world);
    if (tp_framing_step_aside(&framing))
        tp_framing_add(&framing, world);
    return tp_framing_camera(&framing);
}

// Plain colours that add up to more than 1 are no reason to blur a picture of them.
static bool needs_bloom(tephra_world *world, const tp_frame *frame)
{
    tephra_view view =
        tp_camera_view(&frame->camera, (double)frame->extent.width / frame->extent.height);
    const tephra_draw_list *list = tephra_world_draw_list(world, &view);
    return list && tp_has_color_above(list, exp2f(-frame->exposure));
}

static void wait_for_meshes(tephra_world *world)
{
    if (tephra_world_stats(world)->meshes_loading > 0)
        tephra_world_wait_for_assets(world);
}

bool tp_picture_take(const tp_picture *picture, tp_frame frame, tp_canvas *canvas,
                     tephra_world *world, tephra_renderer *renderer, uint8_t *pixels,
                     tp_reason *reason)
{
    wait_for_meshes(world);
    frame.extent = (tp_extent){picture->width, picture->height};
    if (frame.bloom_is_optional && !needs_bloom(world, &frame))
        frame.bloom = 0;
    if (!tp_canvas_draw(canvas, world, renderer, &frame, reason))
        return false;
    if (!picture->has_alpha)
        return read_back(canvas, pixels, reason);

    size_t count = (size_t)picture->width * picture->height;
    uint8_t *light = calloc(count, 6);
    if (!light)
        return tp_because(reason, "out of memory");
    uint8_t *shadow = light + 3 * count;
    tp_frame backlit = tp_matte_backlight(frame);
    bool taken = read_back(canvas, light, reason) &&
                 tp_canvas_draw(canvas, world, renderer, &backlit, reason) &&
                 read_back(canvas, shadow, reason);
    if (taken)
        tp_matte_combine(light, shadow, count, pixels);
    free(light);
    return taken;
}

bool tp_picture_of_world(const tp_picture *picture, tp_frame frame, tp_canvas *canvas,
                         tephra_world *world, tp_reason *reason)
{
    wait_for_meshes(world);
    frame.camera = camera_of(world, (double)picture->width / picture->height);
    uint8_t *pixels = calloc(tp_picture_row_size(picture), picture->height);
    if (!pixels)
        return tp_because(reason, "out of memory");
    tephra_renderer *renderer = tp_canvas_create_renderer(canvas, world, reason);
    bool saved = renderer &&
                 tp_picture_take(picture, frame, canvas, world, renderer, pixels, reason) &&
                 tp_picture_write(picture, pixels, reason);
    tephra_renderer_destroy(renderer);
    free(pixels);
    return saved;
}
