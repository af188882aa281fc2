// Tells the intact object from its cells, in a file that holds both.
#include "geometry/solids.h"

#include "geometry/model.h"
#include "geometry/solids_mass.h"

// Only the part with the largest box can be the whole. A cell may tie with it, but has less volume.
static uint32_t largest_part(const tephra_mesh_data *mesh)
{
    double widest = 0, most = -1;
    uint32_t best = 0;
    for (int pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < mesh->part_count; i++)
        {
            tp_box box = tp_mesh_box(mesh, i, 1);
            double size = mesh->parts[i].vertex_count ? tp_position_length(tp_box_span(&box)) : 0;
            widest = fmax(widest, size);
            double volume = pass && size >= 0.95 * widest ? tp_mass_of_part(mesh, i).volume : -1;
            best = volume > most ? i : best;
            most = fmax(most, volume);
        }
    return best;
}

// Blender calls the cells of "Cube" "Cube_cell", "Cube_cell.001" and so on.
static bool is_named_after(const char *cell, const char *whole)
{
    size_t length = whole ? strlen(whole) : 0;
    return cell && length > 0 && strncmp(cell, whole, length) == 0 &&
           strncmp(cell + length, "_cell", 5) == 0;
}

int32_t tp_find_intact_part(const tephra_mesh_data *mesh)
{
    if (mesh->part_count < 3)
        return -1;
    uint32_t index = largest_part(mesh);
    tp_mass whole = tp_mass_of_part(mesh, index), cells = {.closed = true};
    tp_box box = tp_mesh_box(mesh, index, 1), cell_box = TP_EMPTY_BOX;
    bool named = true;
    for (uint32_t i = 0; i < mesh->part_count; i++)
    {
        if (i == index)
            continue;
        tp_mass cell = tp_mass_of_part(mesh, i);
        tp_box own = tp_mesh_box(mesh, i, 1);
        tp_box_merge(&cell_box, &own);
        cells.volume += cell.volume;
        cells.area += cell.area;
        cells.centre = tp_position_plus(cells.centre, cell.centre, cell.volume);
        cells.closed = cells.closed && cell.closed;
        named = named && is_named_after(mesh->parts[i].name, mesh->parts[index].name);
    }
    if (named)
        return (int32_t)index;

    double slack = 0.04 * tp_position_length(tp_box_span(&box));
    tp_dvec shift = tp_dsub(tp_box_middle(&cell_box), tp_box_middle(&box));
    bool apart = false;
    for (int c = 0; c < 3; c++)
        apart =
            apart || cell_box.min[c] > box.max[c] + slack || cell_box.max[c] < box.min[c] - slack;
    bool in_place = tp_position_length(shift) <= slack;
    if (!(in_place || apart) ||
        !(tp_position_length(tp_dsub(tp_box_span(&cell_box), tp_box_span(&box))) <= slack))
        return -1;
    if (!whole.closed || !cells.closed)
        return in_place && cells.area > 0.9 * whole.area ? (int32_t)index : -1;
    // The cells fill the same space, less their margins.
    tp_dvec centre = tp_dsub(tp_dscale(cells.centre, 1 / cells.volume), shift);
    bool same = cells.volume > 0.75 * whole.volume && cells.volume < 1.1 * whole.volume &&
                tp_position_length(tp_dsub(centre, whole.centre)) <= slack / 2;
    return same ? (int32_t)index : -1;
}
