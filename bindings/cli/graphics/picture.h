// Drawing worlds, and saving the result as a PNG file.
#ifndef TEPHRA_CLI_PICTURE_H
#define TEPHRA_CLI_PICTURE_H

#include "canvas.h"

typedef struct tp_picture
{
    const char *path; ///< Null: "tephra.png".
    uint32_t width, height;
    bool has_alpha; ///< Its pixels are RGBA, not premultiplied, in place of RGB.
} tp_picture;

const char *tp_picture_path(const tp_picture *picture);

/// Says that it was written in place of a window, and where.
void tp_picture_announce(const tp_picture *picture, const char *subject,
                         const tp_reason *no_window);

/// In bytes.
size_t tp_picture_row_size(const tp_picture *picture);

/// Waits for meshes, and draws into `pixels`. The frame's size is not used.
bool tp_picture_take(const tp_picture *picture, tp_frame frame, tp_canvas *canvas,
                     tephra_world *world, tephra_renderer *renderer, uint8_t *pixels,
                     tp_reason *reason);

/// Saves pixels, top row first. Null `pixels` are a lack of memory.
bool tp_picture_write(const tp_picture *picture, const uint8_t *pixels, tp_reason *reason);

/// Saves a finished canvas of the picture's size, without alpha.
bool tp_picture_save(const tp_picture *picture, tp_canvas *canvas, tp_reason *reason);

/// Waits for meshes, draws through the world's camera or else frames everything, and saves that.
/// The frame's camera and size are not used.
bool tp_picture_of_world(const tp_picture *picture, tp_frame frame, tp_canvas *canvas,
                         tephra_world *world, tp_reason *reason);

#endif
