// The contacts between the pieces of a whole object, worked out once for all of its kind.
#include "physics/kernels/meeting.h"

void tp_find_seam(const tp_piece *a, const tp_piece *b, tp_seam *seam)
{
    float slop = tp_slop_for(fminf(a->form.hull->radius, b->form.hull->radius));
    tp_meeting meeting = {.margin = slop, .slop = slop};
    tp_placed hull_a, hull_b;
    tp_place(&hull_a, &a->form, NULL, 1, (tephra_vec3){0});
    tp_place(&hull_b, &b->form, NULL, 1, tp_sub(b->solid->centre, a->solid->centre));
    tp_patch patch;
    seam->overlap = -tp_meet_hull(&meeting, &hull_a, &hull_b, false, &patch);
    tp_patch_reduce(&meeting, &patch, NULL, 0);
    seam->normal = patch.normal;
    seam->count = patch.count;
    for (uint32_t i = 0; i < patch.count; i++)
    {
        seam->arms[i] = patch.points[i].arm;
        seam->gaps[i] = patch.points[i].gap;
    }
}

static bool stand_as_made(const tp_body *a, const tp_body *b, tephra_vec3 offset)
{

    tephra_vec3 made = tp_sub(a->piece->solid->centre, b->piece->solid->centre);
    tephra_vec3 error = tp_add_scaled(offset, tp_basis_apply(&a->basis, made), -a->scale);
    return tp_same_rotation(a->rotation, b->rotation) &&
           tp_dot(error, error) < a->slop * a->slop * 0.01F;
}

bool tp_meet_sibling(const tp_body *a, const tp_body *b, tephra_vec3 offset, tp_patch *patch,
                     float *gap)
{
    const tp_group *group = a->pack->group;
    if (b->pack->group != group)
        return false;
    const tp_seam *seam = a->piece->seams, *end = seam + a->piece->seam_count;
    while (seam < end && &group->bodies[seam->other] != b)
        seam++;
    if (seam == end || seam->count == 0 || !stand_as_made(a, b, offset))
        return false;
    *gap = -seam->overlap * a->scale;
    patch->normal = tp_basis_apply(&a->basis, seam->normal);
    patch->time = 0;
    patch->count = seam->count;
    for (uint32_t i = 0; i < seam->count; i++)
        patch->points[i] = (struct tp_patch_point){
            tp_scale(tp_basis_apply(&a->basis, seam->arms[i]), a->scale), seam->gaps[i] * a->scale};
    return true;
}
