#include "film.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum
{
    USUAL_CELLS = 6,
};

typedef struct film
{
    tp_stage *stage;
    tp_picture picture; ///< Of one moment.
    tp_picture sheet;
    uint32_t count, columns;
    double first, interval;
    tp_frame frame;
    tp_canvas *canvas;
    tephra_renderer *renderer;
    uint8_t *pixels;
    uint8_t *sheet_pixels; ///< Null when each moment has a file of its own.
} film;

// The grid is as square as it can be, so 16 frames make the usual 4 by 4.
static bool lay_out_sheet(film *self, tp_reason *reason)
{
    self->columns = (uint32_t)ceil(sqrt(self->count));
    self->sheet = self->picture;
    self->sheet.width *= self->columns;
    self->sheet.height *= (self->count + self->columns - 1) / self->columns;
    if (self->sheet.width > TEPHRA_MAX_TEXTURE_SIDE || self->sheet.height > TEPHRA_MAX_TEXTURE_SIDE)
        return tp_because(reason, "the sheet would be %ux%u, and a side is at most %d: %s",
                          self->sheet.width, self->sheet.height, TEPHRA_MAX_TEXTURE_SIDE,
                          "lower --size or --frames");
    self->sheet_pixels = calloc(tp_picture_row_size(&self->sheet), self->sheet.height);
    return self->sheet_pixels || tp_because(reason, "out of memory");
}

static void paste(film *self, uint32_t index)
{
    size_t row_size = tp_picture_row_size(&self->picture);
    size_t top = (size_t)(index / self->columns) * self->picture.height;
    for (size_t row = 0; row < self->picture.height; row++)
        memcpy(self->sheet_pixels +
                   ((top + row) * self->columns + index % self->columns) * row_size,
               self->pixels + row * row_size, row_size);
}

// "a.png" becomes "a_0001.png".
static bool save_numbered(const film *self, uint32_t number, tp_reason *reason)
{
    const char *pattern = tp_picture_path(&self->picture);
    const char *dot = strrchr(pattern, '.');
    if (!dot || strpbrk(dot, "/\\"))
        dot = pattern + strlen(pattern);
    char path[TP_PATH_SIZE];
    int length = snprintf(path, sizeof path, "%.*s_%04u%s", (int)(dot - pattern), pattern, number,
                          dot[0] ? dot : ".png");
    if (length < 0 || length >= (int)sizeof path)
        return tp_because(reason, "the path given to --out is too long");
    tp_picture numbered = self->picture;
    numbered.path = path;
    if (!tp_picture_write(&numbered, self->pixels, reason))
        return false;
    printf("Frame %u of %u, at %.4g s: %s\n", number, self->count, self->stage->time, path);
    return true;
}

static bool shoot_moment(film *self, uint32_t index, tp_reason *reason)
{
    tp_stage *stage = self->stage;
    double moment = self->first + self->interval * index;
    tp_stage_advance(stage, fmax(moment - stage->time, 0));
    if (tephra_world_poll_log(stage->world, TEPHRA_LOG_ERROR))
    {
        reason->text[0] = '\0';
        return false;
    }
    if (!tp_picture_take(&self->picture, self->frame, self->canvas, stage->world, self->renderer,
                         self->pixels, reason))
        return false;
    if (!self->sheet_pixels)
        return save_numbered(self, index + 1, reason);
    paste(self, index);
    printf("Frame %u of %u, at %.4g s\n", index + 1, self->count, stage->time);
    return true;
}

static bool shoot(film *self, tp_reason *reason)
{
    const tp_options *options = self->stage->options;
    if (options->given & TP_FLAG_SHEET && !lay_out_sheet(self, reason))
        return false;
    self->pixels = calloc(tp_picture_row_size(&self->picture), self->picture.height);
    if (!self->pixels)
        return tp_because(reason, "out of memory");
    self->canvas = tp_canvas_create(options->backend, NULL, reason);
    if (!self->canvas)
        return false;
    self->renderer = tp_canvas_create_renderer(self->canvas, self->stage->world, reason);
    if (!self->renderer)
        return false;
    for (uint32_t index = 0; index < self->count; index++)
    {
        if (!shoot_moment(self, index, reason))
            return false;
        (void)fflush(stdout);
    }
    if (!self->sheet_pixels)
        return true;
    if (!tp_picture_write(&self->sheet, self->sheet_pixels, reason))
        return false;
    printf("Wrote %s: %u columns, %u rows\n", tp_picture_path(&self->sheet), self->columns,
           self->sheet.height / self->picture.height);
    return true;
}

// A one-shot is often at its brightest in its first step, and at its end there is nothing to see.
static void choose_moments(film *self, const tp_survey *survey)
{
    const tp_options *options = self->stage->options;
    bool is_whole_life = survey->is_one_shot && !(options->given & (TP_FLAG_TIME | TP_FLAG_FROM));
    double end = options->given & TP_FLAG_TIME ? options->time : options->from + survey->length;
    double from = is_whole_life ? TP_STEP : options->from;
    self->interval = (end - from) / self->count;
    self->first = is_whole_life ? from : from + self->interval;
}

bool tp_film_shoot(tp_stage *stage, tp_picture picture, tp_reason *reason)
{
    const tp_options *options = stage->options;
    tp_survey survey = tp_stage_survey(stage, (double)picture.width / picture.height);
    film self = {
        .stage = stage,
        .picture = picture,
        .count = options->frames ? options->frames : USUAL_CELLS,
        .frame = tp_frame_of(options),
    };
    choose_moments(&self, &survey);
    const tephra_camera *chosen = tephra_world_camera(stage->world);
    self.frame.camera = chosen ? *chosen : survey.camera;
    if (options->ground == TP_GROUND_AUTO)
        self.frame.ground_height = survey.ground_height;
    bool done = shoot(&self, reason);
    tephra_renderer_destroy(self.renderer);
    tp_canvas_destroy(self.canvas);
    free(self.pixels);
    free(self.sheet_pixels);
    return done;
}
