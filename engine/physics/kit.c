#include "physics/state.h"

// A share of the inertia's trace that every axis has at least. A needle would otherwise spin about
// its length faster than any step can follow.
static const double LEAST_INERTIA = 2e-4;

static uint32_t padded(uint32_t count)
{
    return (uint32_t)tp_round_up(count, TP_OCTET);
}

tp_form tp_form_make(const tp_hull *hull, float *vertices, float *planes)
{
    tp_form form = {hull, vertices, planes, padded(hull->vertex_count), padded(hull->face_count)};
    for (uint32_t i = 0, stride = form.vertex_stride; i < stride; i++)
    {
        tephra_vec3 vertex = hull->vertices[i < hull->vertex_count ? i : 0];
        vertices[i] = vertex.x;
        vertices[i + stride] = vertex.y;
        vertices[i + 2 * stride] = vertex.z;
    }
    for (uint32_t i = 0, stride = form.plane_stride; i < stride; i++)
    {
        const tp_hull_face *face = &hull->faces[i < hull->face_count ? i : 0];
        planes[i] = face->normal.x;
        planes[i + stride] = face->normal.y;
        planes[i + 2 * stride] = face->normal.z;
        planes[i + 3 * stride] = face->offset;
    }
    return form;
}

static void weigh(tp_piece *piece)
{
    const float(*m)[3] = piece->solid->inertia;
    double unit = 1 / (double)piece->solid->volume;
    double least = LEAST_INERTIA * fmax((m[0][0] + m[1][1] + m[2][2]) * unit, 1e-12);
    double xx = m[0][0] * unit + least, yy = m[1][1] * unit + least, zz = m[2][2] * unit + least;
    double xy = m[0][1] * unit, xz = m[0][2] * unit, yz = m[1][2] * unit;
    double a = yy * zz - yz * yz, b = xz * yz - xy * zz, c = xy * yz - xz * yy;
    double scale = 1 / (xx * a + xy * b + xz * c);
    piece->inertia =
        (tp_symmetric){(float)xx, (float)yy, (float)zz, (float)xy, (float)xz, (float)yz};
    piece->inverse_inertia = (tp_symmetric){(float)(a * scale),
                                            (float)((xx * zz - xz * xz) * scale),
                                            (float)((xx * yy - xy * xy) * scale),
                                            (float)(b * scale),
                                            (float)(c * scale),
                                            (float)((xy * xz - xx * yz) * scale)};
}

static bool prepare(tp_arena *arena, tp_piece *piece, const tp_solid *solid)
{
    const tp_hull *hull = &solid->hull;
    size_t floats = 3 * (size_t)padded(hull->vertex_count);
    float *columns =
        tp_arena_array(arena, floats + 4 * (size_t)padded(hull->face_count), sizeof *columns);
    if (!columns)
        return false;
    *piece = (tp_piece){tp_form_make(hull, columns, columns + floats), solid, .core = hull->radius};
    for (uint32_t i = 0; i < hull->face_count; i++)
        piece->core = fminf(piece->core, fmaxf(hull->faces[i].offset, 0));
    weigh(piece);
    return true;
}

static bool find_seams(const tp_physics *physics, tp_arena *arena, const tp_solids *solids,
                       tp_piece *pieces)
{
    tp_seam *seams = tp_arena_array(arena, solids->bond_count, sizeof *seams);
    if (!seams)
        return false;
    const tp_bond *end = solids->bonds + solids->bond_count;
    for (const tp_bond *bond = solids->bonds; bond != end; bond++)
        pieces[bond->a].seam_count++;
    for (tp_piece *piece = pieces; piece < pieces + solids->count; piece++)
    {
        piece->seams = seams;
        seams += piece->seam_count;
        piece->seam_count = 0;
    }
    uint32_t mode = tp_float_mode_enter();
    for (const tp_bond *bond = solids->bonds; bond != end; bond++)
    {
        tp_piece *a = &pieces[bond->a];
        tp_seam *seam = &a->seams[a->seam_count++];
        seam->other = bond->b;
        physics->kernels->find_seam(a, &pieces[bond->b], seam);
    }
    tp_float_mode_leave(mode);
    return true;
}

tp_kit *tp_kit_create(tp_physics *physics, const tp_solids *solids)
{
    tp_arena arena = {.context = physics->desc.context};
    tp_kit *kit = tp_arena_array(&arena, 1, sizeof *kit);
    tp_piece *pieces = kit ? tp_arena_array(&arena, solids->count, sizeof *pieces) : NULL;
    bool made = pieces != NULL;
    for (uint32_t i = 0; made && i < solids->count; i++)
        made = prepare(&arena, &pieces[i], &solids->items[i]);
    if (!made || !find_seams(physics, &arena, solids, pieces))
    {
        tp_arena_destroy(arena);
        return NULL;
    }
    *kit = (tp_kit){arena, solids, pieces};
    return kit;
}

void tp_kit_destroy(tp_physics *physics, tp_kit *kit)
{
    (void)physics;
    if (kit)
        tp_arena_destroy(kit->arena);
}
