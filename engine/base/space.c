#include "base/space.h"

#include <cglm/mat3.h>
#include <cglm/quat.h>

bool tp_quat_normalize(tephra_quat *rotation)
{
    versor q = {rotation->x, rotation->y, rotation->z, rotation->w};
    float length = glm_quat_norm(q);
    if (!(length > 0 && isfinite(length)))
        return false;
    *rotation = (tephra_quat){q[0] / length, q[1] / length, q[2] / length, q[3] / length};
    return true;
}

tp_basis tp_basis_make(tephra_quat rotation, float scale)
{
    tp_basis basis;
    versor q = {rotation.x, rotation.y, rotation.z, rotation.w};
    glm_quat_mat3(q, basis.axes);
    glm_mat3_scale(basis.axes, scale);
    return basis;
}

tp_basis tp_basis_inverse(tephra_quat rotation, float scale)
{
    return tp_basis_make((tephra_quat){-rotation.x, -rotation.y, -rotation.z, rotation.w},
                         1 / scale);
}

tp_box tp_box_transform(const tp_box *box, const tp_basis *basis, tephra_vec3 offset)
{
    tp_box result = {{offset.x, offset.y, offset.z}, {offset.x, offset.y, offset.z}};
    for (int from = 0; from < 3; from++)
        for (int to = 0; to < 3; to++)
        {
            float a = basis->axes[from][to] * box->min[from];
            float b = basis->axes[from][to] * box->max[from];
            result.min[to] += a < b ? a : b;
            result.max[to] += a < b ? b : a;
        }
    return result;
}

void tp_bounds_merge(tephra_bounds *bounds, const tephra_bounds *other)
{
    tephra_position *min = &bounds->min, *max = &bounds->max;
    *min = (tephra_position){fmin(min->x, other->min.x), fmin(min->y, other->min.y),
                             fmin(min->z, other->min.z)};
    *max = (tephra_position){fmax(max->x, other->max.x), fmax(max->y, other->max.y),
                             fmax(max->z, other->max.z)};
}
