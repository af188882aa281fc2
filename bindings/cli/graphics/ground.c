#include "ground.h"

#include "camera.h"

#include <math.h>
#include <string.h>

// Lengths are in distances from the camera to its target.
static const double reach = 12;
static const double shadow_reach = 2;
static const double tallest_caster = 50;
// The ground is half faded at about `reach` over the root of its haze.
static const float floor_haze = 110, land_haze = 4;

static const tephra_color floor_albedo = {0.05F, 0.058F, 0.072F, 1}; // dark, to show what glows
static const float setback = 0.998F; // of its depth, so that what lies flat on it shows

/// The block of shaders/canvas_ground.frag.
typedef struct ground_block
{
    tephra_color lit, shaded;
    float to_cells[4], to_shadow[4];
    float shadow_side, fine_lines, haze, padding;
} ground_block;

typedef struct square
{
    double x, z, half;
} square;

static double scale_of(const tp_ground *ground)
{
    return fmax(tp_camera_distance(ground->camera), ground->camera->position.y - ground->height);
}

// It moves by whole texels, or the shadows' edges would crawl as the camera did.
static square shadow_square(const tp_ground *ground)
{
    double half = exp2(ceil(2 * log2(shadow_reach * scale_of(ground))) / 2);
    double texel = 2 * half / fmax(ground->shadow_side, 1);
    tephra_position eye = ground->camera->position, target = ground->camera->target;
    // Beyond the target, since there is more to see there than behind the camera.
    return (square){round((target.x + (target.x - eye.x) * 0.75) / texel) * texel,
                    round((target.z + (target.z - eye.z) * 0.75) / texel) * texel, half};
}

// It looks straight down, and its projection slides each point along the sun's ray to the ground.
// Depth is then height, so what is underground is clipped. The eye stays, for cull distances.
tephra_view tp_ground_shadow_view(const tp_ground *ground)
{
    tephra_view view = *ground->view;
    square area = shadow_square(ground);
    tephra_vec3 sun = view.lighting.to_sun;
    double lean_x = sun.x / sun.y, lean_z = sun.z / sun.y;
    double above = view.origin.y - ground->height, tallest = tallest_caster * scale_of(ground);
    const float down[16] = {[0] = 1, [6] = 1, [9] = -1, [15] = 1};
    const float lens[16] = {
        [0] = (float)(1 / area.half),
        [5] = (float)(1 / area.half),
        [8] = (float)(-lean_x / area.half),
        [9] = (float)(lean_z / area.half),
        [10] = (float)(1 / tallest),
        [12] = (float)((view.origin.x - above * lean_x - area.x) / area.half),
        [13] = (float)(-(view.origin.z - above * lean_z - area.z) / area.half),
        [14] = (float)(above / tallest),
        [15] = 1,
    };
    memcpy(view.view, down, sizeof down);
    memcpy(view.projection, lens, sizeof lens);
    view.pass = TEPHRA_PASS_SOLID;
    return view;
}

// As a mesh that faces up is lit.
static tephra_color light(const tp_ground *ground, float sunshine)
{
    const tephra_lighting *lighting = &ground->view->lighting;
    tephra_color albedo = ground->albedo ? *ground->albedo : floor_albedo;
    tephra_vec3 way = lighting->to_sun;
    float sun = sunshine * way.y / hypotf(hypotf(way.x, way.y), way.z);
    return (tephra_color){albedo.r * (lighting->sky.r + sun * lighting->sun.r),
                          albedo.g * (lighting->sky.g + sun * lighting->sun.g),
                          albedo.b * (lighting->sky.b + sun * lighting->sun.b), 1};
}

static ground_block describe(const tp_ground *ground, square whole, bool top_down)
{
    square shadows = shadow_square(ground);
    double decades = log10(scale_of(ground) / 2), cell = pow(10, floor(decades));
    double down = top_down ? 1 : -1; // +Z is the bottom of the shadow's view
    return (ground_block){
        .lit = light(ground, 1),
        .shaded = light(ground, 0),
        .to_cells = {(float)(whole.half / cell), (float)(whole.half / cell),
                     (float)fmod(whole.x / cell, 1), (float)fmod(whole.z / cell, 1)},
        .to_shadow = {(float)(whole.half / shadows.half), (float)(down * whole.half / shadows.half),
                      (float)((whole.x - shadows.x) / shadows.half),
                      (float)(down * (whole.z - shadows.z) / shadows.half)},
        .shadow_side = (float)ground->shadow_side,
        .fine_lines = (float)(0.1 * (ceil(decades) - decades)),
        .haze = ground->albedo ? land_haze : floor_haze,
    };
}

static void transform(const float *matrix, const float *point, float *result)
{
    for (int row = 0; row < 4; row++)
        result[row] = matrix[row] * point[0] + matrix[4 + row] * point[1] +
                      matrix[8 + row] * point[2] + matrix[12 + row] * point[3];
}

void tp_ground_draw(const tp_ground *ground, tp_painter *painter)
{
    const tephra_view *view = ground->view;
    square whole = {ground->camera->target.x, ground->camera->target.z, reach * scale_of(ground)};
    tp_vertex corners[4], vertices[6];
    for (int i = 0; i < 4; i++)
    {
        corners[i] = (tp_vertex){.value = {i & 1 ? 1 : -1, i & 2 ? 1 : -1}};
        float relative[4] = {(float)(whole.x + corners[i].value[0] * whole.half - view->origin.x),
                             (float)(ground->height - view->origin.y),
                             (float)(whole.z + corners[i].value[1] * whole.half - view->origin.z),
                             1};
        float seen[4], *clip = corners[i].clip;
        transform(view->view, relative, seen);
        transform(view->projection, seen, clip);
        clip[2] *= setback;
        if (painter->clip_depth != view->clip_depth)
            clip[2] = 2 * clip[2] - clip[3];
    }
    tp_paint paint = {TP_PROGRAM_GROUND, true,
                      .inputs = {ground->shadow_side ? TP_SHEET_SHADOW : TP_SHEET_NONE}};
    ground_block block = describe(ground, whole, painter->top_down);
    _Static_assert(sizeof block == sizeof paint.numbers, "it is the largest block");
    memcpy(paint.numbers, &block, sizeof block);
    tp_quad_vertices(corners, vertices);
    painter->draw(painter, &paint, vertices, 6);
}
