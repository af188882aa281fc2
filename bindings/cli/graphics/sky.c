#include "sky.h"

#include <math.h>

// The picture is cut into tiles, and the colour is worked out at their corners.
enum
{
    COLUMNS = 8,
    ROWS = 48,
};

static const float thinning = 5;        // how soon the horizon's colour gives way, with height
static const float clear_share = 0.25F; // of the fog's distance

// Its value is as shaders/canvas_fog.frag wants it. The scene's alpha is never read.
static tp_vertex corner_at(const tephra_view *view, float x, float y, tephra_color low,
                           tephra_color high)
{
    float right = x / view->projection[0], up = y / view->projection[5];
    const float *world_up = &view->view[4];
    float length = sqrtf(right * right + up * up + 1);
    float height = (right * world_up[0] + up * world_up[1] - world_up[2]) / length;
    float level = length * sqrtf(fmaxf(1 - height * height, 0));
    float share = 1 - expf(-thinning * fmaxf(height, 0));
    return (tp_vertex){{x, y, 0.5F, 1},
                       {low.r + (high.r - low.r) * share, low.g + (high.g - low.g) * share,
                        low.b + (high.b - low.b) * share, level}};
}

static void cover(tp_painter *painter, const tp_paint *paint, const tephra_view *view,
                  tephra_color horizon, tephra_color zenith)
{
    tp_vertex vertices[ROWS * COLUMNS * 6], *next = vertices;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++, next += 6)
        {
            tp_vertex corners[4];
            for (int i = 0; i < 4; i++)
                corners[i] = corner_at(view, 2 * (float)(column + (i & 1)) / COLUMNS - 1,
                                       2 * (float)(row + (i >> 1)) / ROWS - 1, horizon, zenith);
            tp_quad_vertices(corners, next);
        }
    painter->draw(painter, paint, vertices, ROWS * COLUMNS * 6);
}

void tp_sky_draw(tp_painter *painter, const tephra_view *view, tephra_color horizon,
                 tephra_color zenith)
{
    cover(painter, &(tp_paint){.program = TP_PROGRAM_FILL}, view, horizon, zenith);
}

void tp_sky_draw_fog(tp_painter *painter, const tephra_view *view, tephra_color horizon,
                     tephra_color zenith, float distance)
{
    tp_paint paint = {
        TP_PROGRAM_FOG,
        true,
        {TP_SHEET_DEPTH},
        {view->projection[14], view->projection[10], clear_share * distance, distance}};
    cover(painter, &paint, view, horizon, zenith);
}
