// The parts of the Wavefront OBJ reader.
#ifndef TEPHRA_ASSETS_OBJ_H
#define TEPHRA_ASSETS_OBJ_H

#include "assets/mesh_reading.h"

// obj_lines.c: the lines of an .obj or .mtl file.

typedef struct tp_obj_lines
{
    const char *path;
    char *next, *end;
    uint32_t number, next_number;
    const char *cursor; // in the line, at something other than a blank
} tp_obj_lines;

/// A copy of `*lines` reads the file again from where that was.
bool tp_obj_open(tp_reading *reading, const char *path, tp_bytes file, tp_obj_lines *lines);
bool tp_obj_next_line(tp_obj_lines *lines);
bool tp_obj_at_end(const tp_obj_lines *lines);
/// Moves past the next word if it is this one, in either case. `word` is in lower case.
bool tp_obj_take(tp_obj_lines *lines, const char *word);
/// Moves to `end` if a word ends there.
bool tp_obj_end_word(tp_obj_lines *lines, const char *end);
/// Reads up to `most` finite numbers, and says how many.
int tp_obj_numbers(tp_obj_lines *lines, float *numbers, int most);
/// Copies the rest of the line, which may hold spaces, to TP_LONGEST_MESH_NAME + 1 bytes.
bool tp_obj_name(tp_reading *reading, tp_obj_lines *lines, char *name);
/// Says what the line needs, and what it has instead. Always returns false.
bool tp_obj_expected(tp_reading *reading, const tp_obj_lines *lines, const char *what);

/// Numbers names from 0, as a file may mention one for every face. Start it zeroed.
typedef struct tp_obj_names
{
    const char **items;
    uint16_t *slots; // by hash, one more than a name's number, or 0
    uint32_t count;
} tp_obj_names;

/// The latest with that name, or -1.
int32_t tp_obj_find_name(const tp_obj_names *names, const char *name);
/// Returns its copy of the name, or null. The caller keeps to TEPHRA_MAX_MESH_PARTS.
const char *tp_obj_add_name(tp_reading *reading, tp_obj_names *names, const char *name);

// obj_materials.c

typedef struct tp_obj_material
{
    tephra_mesh_material material;
    const tp_mesh_file *texture;
    float scale[3], offset[3]; // of the texture
    bool has_color, has_opacity, has_alpha_map;
    uint32_t added; // one more than its index in the model, or 0
} tp_obj_material;

/// Start it zeroed, and free `items`.
typedef struct tp_obj_materials
{
    tp_obj_material *items;
    size_t count, capacity;
    tp_obj_names names;
    uint32_t mentions; // of libraries
    const struct tp_obj_library *libraries;
    bool lacks_library;
} tp_obj_materials;

/// Reads the files on the rest of an `mtllib` line, and asks for their textures.
bool tp_obj_read_libraries(tp_reading *reading, tp_obj_lines *lines, tp_obj_materials *materials);
/// Its index in `items`. One that no library has is plain, as is the one called "".
bool tp_obj_find_material(tp_reading *reading, const tp_obj_lines *lines,
                          tp_obj_materials *materials, const char *name, uint32_t *index);
/// Adds it to the model, unless it is there.
bool tp_obj_add_material(tp_reading *reading, tp_obj_material *material);

// obj_faces.c

/// Each is one more than an index, or 0.
typedef struct tp_obj_corner
{
    uint32_t position, uv, normal;
} tp_obj_corner;

typedef struct tp_obj_face
{
    uint32_t first_corner, corner_count;
    uint32_t line, smoothing;
    uint16_t part, material;
} tp_obj_face;

typedef struct tp_obj
{
    tp_reading *reading;
    tp_obj_materials materials;
    float (*positions)[3], (*uvs)[3], (*normals)[3];
    tp_obj_corner *corners;
    tp_obj_face *faces;
    tp_obj_names part_names;
    uint32_t position_count, face_count, most_corners;
} tp_obj;

/// Fills the model with the faces, which it sorts.
bool tp_obj_add_parts(tp_obj *obj);

#endif
