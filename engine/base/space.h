// Positions in doubles, and the float frames that hang from them.
#ifndef TEPHRA_BASE_SPACE_H
#define TEPHRA_BASE_SPACE_H

#include <tephra/base.h>

#include <math.h>

/// Finite, and still so as a float.
static inline bool tp_is_usable(double number)
{
    return fabs(number) <= 1e38;
}

static inline bool tp_position_is_usable(tephra_position p)
{
    return tp_is_usable(p.x) && tp_is_usable(p.y) && tp_is_usable(p.z);
}

#define TP_SMALLEST_SCALE 1e-6F
#define TP_LARGEST_SCALE 1e6F

/// One that effects and destructibles accept.
static inline bool tp_is_scale(float scale)
{
    return scale >= TP_SMALLEST_SCALE && scale <= TP_LARGEST_SCALE;
}

static inline bool tp_same_position(tephra_position a, tephra_position b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline tephra_position tp_position_minus(tephra_position a, tephra_position b)
{
    return (tephra_position){a.x - b.x, a.y - b.y, a.z - b.z};
}

/// a + b * scale
static inline tephra_position tp_position_plus(tephra_position a, tephra_position b, double scale)
{
    return (tephra_position){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

/// No component of it is -0.
static inline tephra_position tp_position_times(tephra_position p, double scale)
{
    return tp_position_plus((tephra_position){0}, p, scale);
}

static inline double tp_position_length(tephra_position p)
{
    return sqrt(p.x * p.x + p.y * p.y + p.z * p.z);
}

static inline tephra_vec3 tp_narrow(tephra_position p)
{
    return (tephra_vec3){(float)p.x, (float)p.y, (float)p.z};
}

static inline tephra_position tp_widen(tephra_vec3 v)
{
    return (tephra_position){v.x, v.y, v.z};
}

#define TP_NO_ROTATION ((tephra_quat){0, 0, 0, 1})

/// Returns false if it has no length or is not finite.
bool tp_quat_normalize(tephra_quat *rotation);

static inline bool tp_same_rotation(tephra_quat a, tephra_quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

typedef struct tp_pose
{
    tephra_position position;
    tephra_quat rotation;
} tp_pose;

/// A rotation times a uniform scale: the images of the three axes.
typedef struct tp_basis
{
    float axes[3][3];
} tp_basis;

tp_basis tp_basis_make(tephra_quat rotation, float scale);
tp_basis tp_basis_inverse(tephra_quat rotation, float scale);

static inline tephra_vec3 tp_basis_apply(const tp_basis *basis, tephra_vec3 v)
{
    const float(*a)[3] = basis->axes;
    return (tephra_vec3){a[0][0] * v.x + a[1][0] * v.y + a[2][0] * v.z,
                         a[0][1] * v.x + a[1][1] * v.y + a[2][1] * v.z,
                         a[0][2] * v.x + a[1][2] * v.y + a[2][2] * v.z};
}

typedef struct tp_transform
{
    tp_basis basis;
    tephra_position origin;
} tp_transform;

static inline tephra_position tp_transform_apply(const tp_transform *transform, tephra_vec3 v)
{
    return tp_position_plus(transform->origin, tp_widen(tp_basis_apply(&transform->basis, v)), 1);
}

#endif
