#include "picture.h"

#include "camera.h"
#include "framing.h"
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

bool tp_picture_write(const tp_picture *picture, const uint8_t *pixels, tp_reason *reason)
{
    output out = {tp_picture_path(picture), 0};
    if (!pixels || !stbi_write_png_to_func(write_file, &out, (int)picture->width,
                                           (int)picture->height, 3, pixels, 0))
        out.error = ENOMEM;
    return !out.error || tp_because(reason, "cannot write %s: %s", out.path, strerror(out.error));
}

bool tp_picture_save(const tp_picture *picture, tp_canvas *canvas, tp_reason *reason)
{
    uint8_t *pixels = malloc((size_t)picture->width * picture->height * 3);
    bool saved = pixels && !tp_canvas_read(canvas, pixels)
                     ? tp_because(reason, "the graphics driver cannot read the picture back")
                     : tp_picture_write(picture, pixels, reason);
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

bool tp_picture_of_world(const tp_picture *picture, tp_frame frame, tp_canvas *canvas,
                         tephra_world *world, tp_reason *reason)
{
    if (tephra_world_stats(world)->meshes_loading > 0)
        tephra_world_wait_for_assets(world);
    frame.extent = (tp_extent){picture->width, picture->height};
    frame.camera = camera_of(world, (double)picture->width / picture->height);
    if (frame.bloom_is_optional && !needs_bloom(world, &frame))
        frame.bloom = 0;
    tephra_renderer *renderer = tp_canvas_create_renderer(canvas, world, reason);
    bool saved = renderer && tp_canvas_draw(canvas, world, renderer, &frame, reason) &&
                 tp_picture_save(picture, canvas, reason);
    tephra_renderer_destroy(renderer);
    return saved;
}
