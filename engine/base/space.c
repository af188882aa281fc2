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
