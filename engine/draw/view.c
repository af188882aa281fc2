#include "draw/view.h"

#include "geometry/vector.h"

#include <cglm/cam.h>
#include <cglm/mat4.h>

#include <string.h>

#define IDENTITY                                                                                   \
    {                                                                                              \
        1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1                                             \
    }

void tephra_view_init(tephra_view *view, size_t size)
{
    // A white surface that faces the sun comes out just about white.
    tephra_view defaults = {
        .view = IDENTITY,
        .projection = IDENTITY,
        .lighting = {.to_sun = {-0.36F, 0.8F, 0.48F},
                     .sun = {0.72F, 0.67F, 0.58F, 1},
                     .sky = {0.29F, 0.33F, 0.4F, 1},
                     .ground = {0.14F, 0.12F, 0.1F, 1}},
    };
    tp_write_desc(view, size, &defaults, sizeof defaults);
}

void tephra_view_look_at(tephra_view *view, tephra_position eye, tephra_position target, float fov,
                         float aspect, float near_plane, float far_plane)
{
    tephra_position way = tp_position_minus(target, eye);
    double length = tp_position_length(way);
    vec3 forward = {0, 0, -1}, up = {0, 1, 0};
    if (length > 0)
        glm_vec3_copy(
            (vec3){(float)(way.x / length), (float)(way.y / length), (float)(way.z / length)},
            forward);
    if (hypotf(forward[0], forward[2]) < 1e-6F) // straight up or down: as if tilted from -Z
        glm_vec3_copy((vec3){0, 0, forward[1]}, up);
    mat4 turn, lens;
    glm_look((vec3){0, 0, 0}, forward, up, turn);
    glm_perspective(fov, aspect, near_plane, far_plane, lens);

    // Depth is -lens[2][2] + lens[3][2] / distance, which must be `from` at the near plane and `to`
    // at the far one. That may be infinite.
    float lowest = view->clip_depth == TEPHRA_CLIP_ZERO_TO_ONE ? 0 : -1;
    float from = view->reversed_z ? 1 : lowest, to = view->reversed_z ? lowest : 1;
    lens[3][2] = (from - to) / (1 / near_plane - 1 / far_plane);
    lens[2][2] = lens[3][2] / far_plane - to;

    view->origin = eye;
    memcpy(view->view, turn, sizeof turn);
    memcpy(view->projection, lens, sizeof lens);
}

static bool is_light(tephra_color color)
{
    return tp_position_is_usable((tephra_position){color.r, color.g, color.b});
}

static bool is_usable(const tephra_view *view)
{
    const tephra_lighting *lighting = &view->lighting;
    bool usable = tp_position_is_usable(view->origin) &&
                  tp_position_is_usable(tp_widen(lighting->to_sun)) && is_light(lighting->sun) &&
                  is_light(lighting->sky) && is_light(lighting->ground);
    for (int i = 0; i < 16; i++)
        usable &= tp_is_usable(view->view[i]) && tp_is_usable(view->projection[i]);
    return usable;
}

static tephra_vec3 row_direction(mat4 matrix, int row, float sign)
{
    vec3 axis = {matrix[0][row], matrix[1][row], matrix[2][row]};
    glm_vec3_scale_as(axis, sign, axis);
    return (tephra_vec3){axis[0], axis[1], axis[2]};
}

tephra_result tp_eye_init(tp_eye *eye, tp_context *context, const tephra_view *given)
{
    tephra_view view = tephra_view_default();
    if (!given)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "drawing needs a view");
    if (tp_read_desc(context, &view, sizeof view, given, "tephra_view") != TEPHRA_OK)
        return TEPHRA_ERROR_INVALID;
    mat4 turn, lens, inverse, both;
    memcpy(turn, view.view, sizeof turn);
    memcpy(lens, view.projection, sizeof lens);
    glm_mat4_inv(turn, inverse);
    tephra_position offset = {inverse[3][0], inverse[3][1], inverse[3][2]};
    if (!is_usable(&view) || !tp_position_is_usable(offset))
        return tp_fail(context, TEPHRA_ERROR_INVALID,
                       "a view needs finite numbers, and a view matrix that has an inverse");

    if ((unsigned)view.pass > TEPHRA_PASS_BLENDED)
        return tp_fail(context, TEPHRA_ERROR_INVALID, "a view has an unknown pass");

    eye->pass = view.pass;
    eye->position = tp_position_plus(view.origin, offset, 1);
    glm_vec3_zero(turn[3]);
    glm_mat4_mul(lens, turn, both);
    memcpy(eye->view_projection, both, sizeof both);

    // A left-handed projection looks along +Z. In an orthographic one, only depth tells.
    float ahead = lens[2][3] != 0 ? lens[2][3] : view.reversed_z ? -lens[2][2] : lens[2][2];
    eye->perspective = lens[2][3] != 0;
    eye->right = row_direction(turn, 0, 1);
    eye->up = row_direction(turn, 1, 1);
    eye->forward = row_direction(turn, 2, ahead > 0 ? 1 : -1);
    tephra_vec3 out_of_screen = tp_cross(row_direction(both, 0, 1), row_direction(both, 1, 1));
    eye->mirrored = tp_dot(out_of_screen, eye->forward) > 0;
    eye->lighting = view.lighting;
    eye->lighting.to_sun = tp_direction(view.lighting.to_sun, TP_UP);

    // Not normalised, because an infinite far plane has no normal.
    for (int plane = 0; plane < 6; plane++)
    {
        bool from_zero = plane == 4 && view.clip_depth == TEPHRA_CLIP_ZERO_TO_ONE;
        for (int c = 0; c < 4; c++)
            eye->planes[plane][c] = (from_zero ? 0 : both[c][3]) +
                                    (plane % 2 == 0 ? both[c][plane / 2] : -both[c][plane / 2]);
    }
    return TEPHRA_OK;
}

typedef struct interval
{
    float low, high;
} interval;

// The values that `form` (x, y, z and a constant, `stride` apart) takes over the grown box.
static interval span_over(const float *form, size_t stride, const tp_box *box, float margin)
{
    float centre = form[3 * stride], reach = 0;
    for (size_t c = 0; c < 3; c++)
    {
        centre += form[c * stride] * (box->min[c] + box->max[c]) / 2;
        reach += fabsf(form[c * stride]) * ((box->max[c] - box->min[c]) / 2 + margin);
    }
    return (interval){centre - reach, centre + reach};
}

bool tp_eye_sees(const tp_eye *eye, const tp_box *box, float margin)
{
    for (int plane = 0; plane < 6; plane++)
        if (!(span_over(eye->planes[plane], 1, box, margin).high >= 0))
            return false;
    return true;
}

tp_rect tp_eye_cover(const tp_eye *eye, const tp_box *box, float margin)
{
    tp_rect rect = {{-1, -1}, {1, 1}};
    interval w = span_over(eye->view_projection + 3, 4, box, margin);
    for (int c = 0; c < 2 && w.low > 0; c++)
    {
        interval along = span_over(eye->view_projection + c, 4, box, margin);
        rect.min[c] = along.low / (along.low < 0 ? w.low : w.high);
        rect.max[c] = along.high / (along.high > 0 ? w.low : w.high);
    }
    return rect;
}
