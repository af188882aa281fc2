#include "streaming/frame.h"

#include "geometry/vector.h"

typedef struct matrix
{
    tephra_position x, y, z;
} matrix;

// A quarter turn in floats is not quite square, and would push a box that just fits up a level.
static tephra_position square_up(tephra_position axis)
{
    const double noise = 4e-7;
    double x = fabs(axis.x) < noise ? 0 : axis.x, y = fabs(axis.y) < noise ? 0 : axis.y;
    double z = fabs(axis.z) < noise ? 0 : axis.z;
    if ((x != 0) + (y != 0) + (z != 0) == 1)
        return (tephra_position){round(x), round(y), round(z)};
    return (tephra_position){x, y, z};
}

static matrix axes_of(tephra_quat rotation)
{
    double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    if (x == 0 && y == 0 && z == 0)
        return (matrix){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double s = 2 / (x * x + y * y + z * z + w * w);
    return (matrix){
        square_up(
            (tephra_position){1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)}),
        square_up(
            (tephra_position){s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)}),
        square_up(
            (tephra_position){s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}),
    };
}

static tephra_position times(const matrix *axes, tephra_position v)
{
    tephra_position sum = tp_position_times(axes->x, v.x);
    return tp_position_plus(tp_position_plus(sum, axes->y, v.y), axes->z, v.z);
}

static tephra_position magnitudes(tephra_position v)
{
    return (tephra_position){fabs(v.x), fabs(v.y), fabs(v.z)};
}

tephra_position tp_siting_apply(const tp_siting *placement, tephra_position point)
{
    matrix axes = axes_of(placement->rotation);
    return tp_position_plus(placement->position, times(&axes, point), placement->scale);
}

tp_siting tp_siting_nest(const tp_siting *outer, const tp_siting *inner)
{
    return (tp_siting){tp_siting_apply(outer, inner->position),
                       tp_quat_times(outer->rotation, inner->rotation),
                       outer->scale * inner->scale};
}

tp_extent tp_extent_of(const tephra_bounds *bounds)
{
    tephra_position twice = tp_position_plus(bounds->min, bounds->max, 1);
    return (tp_extent){{twice.x / 2, twice.y / 2, twice.z / 2},
                       tp_position_minus(bounds->max, bounds->min)};
}

tephra_bounds tp_extent_bounds(const tp_extent *extent)
{
    return (tephra_bounds){tp_position_plus(extent->centre, extent->sides, -0.5),
                           tp_position_plus(extent->centre, extent->sides, 0.5)};
}

tp_extent tp_siting_extent(const tp_siting *placement, const tephra_bounds *bounds)
{
    tp_extent own = tp_extent_of(bounds);
    matrix axes = axes_of(placement->rotation);
    matrix spans = {magnitudes(axes.x), magnitudes(axes.y), magnitudes(axes.z)};
    return (tp_extent){
        tp_position_plus(placement->position, times(&axes, own.centre), placement->scale),
        tp_position_times(times(&spans, own.sides), placement->scale)};
}
