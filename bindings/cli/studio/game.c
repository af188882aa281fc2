// The calls behind tephra.player.
#include "common/content.h"
#include "graphics/camera.h"
#include "graphics/picture.h"
#include "studio.h"

#include <math.h>

static const double usual_picture_time = 2;
static const double unseen_step = 1.0 / 60;
static const tephra_camera usual_camera = {{0, 2, 10}, {0, 1, 0}};

static const char *open_window(tp_studio *self)
{
    const tp_options *options = self->options;
    tp_studio_close_darkroom(self);
    *self = (tp_studio){self->calls, options, .is_open = true,
                        .extent = options->width ? (tp_extent){options->width, options->height}
                                                 : (tp_extent){1280, 720}};
    self->window = tp_window_open(options->backend, self->extent, &self->no_window);
    return self->window ? NULL : self->no_window.text;
}

static void forget_world(tp_studio *self)
{
    tephra_renderer_destroy(self->renderer);
    self->renderer = NULL;
    self->world = NULL;
}

static void close_canvas(tp_studio *self)
{
    forget_world(self);
    tp_canvas_destroy(self->canvas);
    self->canvas = NULL;
}

static void close_window(tp_studio *self)
{
    close_canvas(self);
    tp_window_close(self->window);
    self->window = NULL;
    self->is_open = false;
}

static double next_frame(tp_studio *self)
{
    double seconds = 0;
    if (!self->window)
    {
        double end = self->options->given & TP_FLAG_TIME ? self->options->time : usual_picture_time;
        seconds = fmin(end - self->time_unseen, unseen_step);
        self->time_unseen += seconds;
        return seconds > 1e-9 ? seconds : -1;
    }
    if (!tp_window_next_frame(self->window, &seconds))
        return -1;
    tp_extent extent = tp_window_extent(self->window);
    self->is_minimised = extent.width == 0;
    self->extent = self->is_minimised ? self->extent : extent;
    self->notices.confirmation -= fmin(seconds, 0.1);
    return seconds;
}

static const tp_input *poll_input(tp_studio *self)
{
    return self->window ? tp_window_poll(self->window) : NULL;
}

static bool is_held(tp_studio *self, const char *key)
{
    return self->window && tp_window_is_held(self->window, key);
}

static const tp_screen *screen(tp_studio *self)
{
    float scale = tp_pen_scale_for(self->extent.height);
    double x = self->extent.width / 2.0, y = self->extent.height / 2.0;
    if (self->window)
        tp_window_cursor(self->window, &x, &y);
    self->screen = (tp_screen){(float)self->extent.width / scale,
                               (float)self->extent.height / scale,
                               (float)x / scale,
                               (float)y / scale,
                               scale,
                               self->is_minimised};
    return &self->screen;
}

static void capture_cursor(tp_studio *self, bool captured)
{
    if (self->window)
        tp_window_capture_cursor(self->window, captured);
}

static void set_title(tp_studio *self, const char *title)
{
    if (self->window)
        tp_window_set_title(self->window, title);
}

static tephra_position far_point(tp_studio *self, const tephra_camera *camera, float x, float y)
{
    const tp_screen *whole = screen(self);
    return tp_camera_far_point(camera, (x - whole->width / 2) / whole->height,
                               0.5 - y / whole->height);
}

static bool draw(tp_studio *self, tephra_world *world, const tp_scenery *scenery)
{
    if (!self->canvas)
        self->canvas =
            tp_canvas_create(self->options->backend,
                             self->window ? tp_window_handle(self->window) : NULL, &self->reason);
    if (self->canvas && world != self->world)
    {
        forget_world(self);
        self->renderer = tp_canvas_create_renderer(self->canvas, world, &self->reason);
        self->world = self->renderer ? world : NULL;
        self->reloads = tephra_world_stats(world)->reloads;
    }
    const tephra_camera *camera = tephra_world_camera(world);
    tp_frame frame = {.camera = camera ? *camera : usual_camera,
                      .extent = self->extent,
                      .background = scenery->horizon,
                      .exposure = scenery->exposure,
                      .bloom = scenery->bloom,
                      .has_ground = scenery->has_ground,
                      .ground_height = scenery->ground_height,
                      .lighting = &scenery->lighting,
                      .zenith = &scenery->zenith,
                      .ground_color = &scenery->ground_color,
                      .fog = scenery->fog};
    return self->renderer &&
           tp_canvas_draw(self->canvas, world, self->renderer, &frame, &self->reason);
}

static const char *begin(tp_studio *self, tephra_world *world, const tp_scenery *scenery)
{
    if (!self->window)
        tephra_world_wait_for_assets(world);
    if (draw(self, world, scenery))
        return NULL;
    if (!self->canvas || !tp_canvas_is_lost(self->canvas))
        return self->reason.text;
    close_canvas(self);
    return draw(self, world, scenery) ? NULL : self->reason.text;
}

static tp_pen pen_of(const tp_studio *self, float size)
{
    return tp_pen_on(self->canvas, size * tp_pen_scale_for(self->extent.height));
}

static void fill(tp_studio *self, float x, float y, float width, float height,
                 const tephra_color *color)
{
    tp_pen pen = pen_of(self, 1);
    tp_pen_fill(&pen, (tp_box){x, y, width, height}, *color);
}

static void write_text(tp_studio *self, float x, float y, float size, const tephra_color *color,
                       const char *text)
{
    tp_pen pen = pen_of(self, size);
    tp_pen_write(&pen, roundf(x) / size, roundf(y) / size, HUGE_VALF, *color, text);
}

static void draw_notices(tp_studio *self, const char *fault, bool reloaded)
{
    if (self->world)
    {
        uint64_t reloads = tephra_world_stats(self->world)->reloads;
        tp_notices_poll(&self->notices, self->world);
        tp_notices_update(&self->notices, self->world, reloaded || reloads != self->reloads);
        self->reloads = reloads;
    }
    tp_pen pen = pen_of(self, 1);
    float y = TP_MARGIN, width = screen(self)->width;
    if (fault)
    {
        y = tp_notices_draw_error(fault, &pen, y, width);
        self->notices.confirmation = 0;
    }
    tp_notices_draw(&self->notices, &pen, y, width);
}

static const char *finish(tp_studio *self, const char *fault, bool reloaded)
{
    draw_notices(self, fault, reloaded);
    tp_canvas_end(self->canvas);
    if (self->window)
    {
        tp_canvas_present(self->canvas);
        if (tp_canvas_is_lost(self->canvas))
            close_canvas(self);
        return NULL;
    }
    tp_picture picture = {self->options->out, self->extent.width, self->extent.height, false};
    if (!tp_picture_save(&picture, self->canvas, &self->reason))
        return self->reason.text;
    tp_picture_announce(&picture, "the game", &self->no_window);
    return NULL;
}

static bool has_error(tp_studio *self)
{
    return tp_notices_have_error(&self->notices);
}

static const char *content(tp_studio *self, const char *name)
{
    return tp_find_content(name, self->path, &self->reason) ? self->path : NULL;
}

const tp_studio_calls tp_game_calls = {
    .open = open_window,
    .close = close_window,
    .forget_world = forget_world,
    .next_frame = next_frame,
    .poll = poll_input,
    .is_held = is_held,
    .screen = screen,
    .capture_cursor = capture_cursor,
    .set_title = set_title,
    .far_point = far_point,
    .begin = begin,
    .fill = fill,
    .write = write_text,
    .text_width = tp_text_width,
    .finish = finish,
    .has_error = has_error,
    .content = content,
};
