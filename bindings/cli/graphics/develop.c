#include "develop.h"

#include <math.h>

// The glow is as wide, for the picture's height, at any size.
static const uint32_t least_glow_height = 12;
static const float usual_bloom = 0.6F; // of the light above 1
static const float wider_share = 0.7F; // of each size's glow that comes from the next smaller

static void cover(tp_painter *painter, tp_sheet target, const tp_paint *paint)
{
    static const tp_vertex triangle[] = {
        {.clip = {-1, -1, 0.5F, 1}}, {.clip = {3, -1, 0.5F, 1}}, {.clip = {-1, 3, 0.5F, 1}}};
    painter->target(painter, target, TP_SHEET_NONE);
    painter->draw(painter, paint, triangle, 3);
}

static tp_extent halved(tp_extent extent)
{
    return (tp_extent){(extent.width + 1) / 2, (extent.height + 1) / 2};
}

// Four filtered taps, 3/4 of a texel out, weigh the texels 1, 3, 3, 1 each way when halving.
static void blur(tp_painter *painter, tp_sheet from, tp_sheet to)
{
    bool halves = to > from;
    float width = (float)painter->extents[from].width;
    float height = (float)painter->extents[from].height;
    float scale = halves ? 2 : 0.5F, reach = 0.75F;
    cover(painter, to,
          &(tp_paint){TP_PROGRAM_BLUR,
                      !halves,
                      {from},
                      {scale / width, scale / height, reach / width, reach / height, wider_share}});
}

static bool spread_glow(tp_painter *painter, float gain, tp_reason *reason)
{
    tp_extent whole = painter->extents[TP_SHEET_SCENE], extent = halved(whole);
    tp_sheet last = TP_SHEET_GLOW;
    if (!tp_painter_fit(painter, last, extent, reason))
        return false;
    cover(painter, last,
          &(tp_paint){TP_PROGRAM_EXCESS, .inputs = {TP_SHEET_SCENE},
                      .numbers = {(float)whole.width - 1, (float)whole.height - 1, gain}});
    for (; last + 1 < TP_SHEET_COUNT && halved(extent).height >= least_glow_height; last++)
    {
        extent = halved(extent);
        if (!tp_painter_fit(painter, last + 1, extent, reason))
            return false;
        blur(painter, last, last + 1);
    }
    for (; last > TP_SHEET_GLOW; last--)
        blur(painter, last, last - 1);
    return true;
}

bool tp_develop(tp_painter *painter, float exposure, float bloom, tp_reason *reason)
{
    float gain = exp2f(exposure);
    if (bloom > 0 && !spread_glow(painter, gain, reason))
        return false;
    tp_extent glow = halved(painter->extents[TP_SHEET_SCENE]);
    cover(painter, TP_SHEET_RESULT,
          &(tp_paint){TP_PROGRAM_RESOLVE,
                      .inputs = {TP_SHEET_SCENE, bloom > 0 ? TP_SHEET_GLOW : TP_SHEET_SCENE},
                      .numbers = {0.5F / (float)glow.width, 0.5F / (float)glow.height, gain,
                                  bloom * usual_bloom}});
    return true;
}
