// The statements of an .obj file. A first pass counts them, and a second reads them.
#include "assets/obj.h"

#include "assets/text.h"

#include <string.h>

enum
{
    MOST_VERTICES = 3 * TEPHRA_MAX_MESH_TRIANGLES,
    MOST_CORNERS = 65536, // of a face
    NO_PART = TEPHRA_MAX_MESH_PARTS,
};

enum
{
    POSITIONS,
    UVS,
    NORMALS,
    KINDS,
};

static const char *const keywords[KINDS] = {"v", "vt", "vn"};

typedef struct parser
{
    tp_obj obj;
    tp_reading *reading;
    tp_obj_lines lines;
    uint32_t totals[KINDS], seen[KINDS];
    uint32_t face_total, corner_total, corner_count;
    bool has_objects;
    // What the next face will have.
    char part_name[TP_LONGEST_MESH_NAME + 1];
    uint32_t part, material, smoothing;
} parser;

static bool refuse(parser *self, const char *holder, int limit, const char *what)
{
    return tp_reading_fail(self->reading, "%s:%u: a %s may have at most %d %s", self->lines.path,
                           self->lines.number, holder, limit, what);
}

static bool count_face(parser *self)
{
    tp_obj_lines *lines = &self->lines;
    uint32_t corners = 0;
    for (; !tp_obj_at_end(lines) && corners <= MOST_CORNERS; corners++)
        tp_obj_end_word(lines, lines->cursor + strcspn(lines->cursor, " \f#"));
    if (corners < 3)
        return tp_obj_expected(self->reading, lines, "three corners or more for a face");
    if (corners > MOST_CORNERS)
        return refuse(self, "face", MOST_CORNERS, "corners");
    self->face_total++;
    self->corner_total += corners;
    self->obj.most_corners = TP_MAX(self->obj.most_corners, corners);
    return self->corner_total - 2 * self->face_total <= TEPHRA_MAX_MESH_TRIANGLES ||
           refuse(self, "mesh", TEPHRA_MAX_MESH_TRIANGLES, "triangles");
}

static bool count_line(parser *self)
{
    tp_obj_lines *lines = &self->lines;
    for (int kind = 0; kind < KINDS; kind++)
        if (tp_obj_take(lines, keywords[kind]))
            return ++self->totals[kind] <= MOST_VERTICES ||
                   refuse(self, "mesh", MOST_VERTICES, "vertices");
    if (tp_obj_take(lines, "f"))
        return count_face(self);
    if (tp_obj_take(lines, "mtllib"))
        return tp_obj_read_libraries(self->reading, lines, &self->obj.materials);
    self->has_objects |= tp_obj_take(lines, "o");
    return true;
}

static bool read_vertex(parser *self, int kind)
{
    static const char *const NEEDS[KINDS] = {"three finite numbers for a vertex",
                                             "finite numbers for a texture coordinate",
                                             "three finite numbers for a normal"};
    float(*const arrays[KINDS])[3] = {self->obj.positions, self->obj.uvs, self->obj.normals};
    float *values = arrays[kind][self->seen[kind]++];
    // A weight or a colour may follow a position.
    int count = tp_obj_numbers(&self->lines, values, 3);
    if (count < 3 && !(kind == UVS && count > 0 && tp_obj_at_end(&self->lines)))
        return tp_obj_expected(self->reading, &self->lines, NEEDS[kind]);
    for (int c = 0; c < 3; c++)
        if (fabsf(values[c]) > TP_MESH_REACH)
            return tp_reading_fail(self->reading, "%s:%u: a coordinate may be at most 1e9",
                                   self->lines.path, self->lines.number);
    return true;
}

// A negative one counts back from the latest. It leaves `*index` 0 if there are no digits.
static bool read_index(parser *self, const char **cursor, int kind, uint32_t *index)
{
    static const char *const NOUNS[KINDS] = {"vertex", "texture coordinate", "normal"};
    const char *start = *cursor, *digits = start + (*start == '-' || *start == '+');
    if (!tp_is_digit(*digits))
        return true;
    int64_t value = 0;
    for (*cursor = digits; tp_is_digit(**cursor); ++*cursor)
        value = TP_MIN(value * 10 + (**cursor - '0'), INT32_MAX);
    uint32_t known = *start == '-' ? self->seen[kind] : self->totals[kind];
    if (value == 0 || value > known)
        return tp_reading_fail(
            self->reading, "%s:%u: %s index %.*s is out of range: there are %u%s", self->lines.path,
            self->lines.number, NOUNS[kind], (int)TP_MIN(*cursor - start, 32), start, known,
            value == 0 ? ", counted from 1" : "");
    *index = (uint32_t)(*start == '-' ? known + 1 - value : value);
    return true;
}

static bool read_corner(parser *self)
{
    const char *cursor = self->lines.cursor;
    uint32_t indices[KINDS] = {0};
    for (int kind = 0; kind < KINDS && (kind == 0 || *cursor == '/'); kind++)
    {
        cursor += kind > 0;
        if (!read_index(self, &cursor, kind, &indices[kind]))
            return false;
    }
    if (indices[POSITIONS] == 0 || !tp_obj_end_word(&self->lines, cursor))
        return tp_obj_expected(self->reading, &self->lines,
                               "a corner such as 1, 1/2, 1//3 or 1/2/3");
    self->obj.corners[self->corner_count++] =
        (tp_obj_corner){indices[POSITIONS], indices[UVS], indices[NORMALS]};
    return true;
}

// A group can be taken up again, but each object is a part of its own.
static bool choose_part(parser *self)
{
    const char *name = *self->part_name ? self->part_name : "default";
    tp_obj_names *names = &self->obj.part_names;
    int32_t known = self->has_objects ? -1 : tp_obj_find_name(names, name);
    self->part = known >= 0 ? (uint32_t)known : names->count;
    if (self->part == TEPHRA_MAX_MESH_PARTS)
        return refuse(self, "mesh", TEPHRA_MAX_MESH_PARTS, "parts");
    return known >= 0 || tp_obj_add_name(self->reading, names, name);
}

static bool read_face(parser *self)
{
    uint32_t first = self->corner_count;
    if (self->part == NO_PART && !choose_part(self))
        return false;
    while (!tp_obj_at_end(&self->lines))
        if (!read_corner(self))
            return false;
    self->obj.faces[self->obj.face_count++] =
        (tp_obj_face){first,           self->corner_count - first, self->lines.number,
                      self->smoothing, (uint16_t)self->part,       (uint16_t)self->material};
    return true;
}

static bool read_line(parser *self)
{
    tp_obj_lines *lines = &self->lines;
    for (int kind = 0; kind < KINDS; kind++)
        if (tp_obj_take(lines, keywords[kind]))
            return read_vertex(self, kind);
    if (tp_obj_take(lines, "f"))
        return read_face(self);
    if (tp_obj_take(lines, self->has_objects ? "o" : "g"))
    {
        self->part = NO_PART;
        return tp_obj_name(self->reading, lines, self->part_name);
    }
    if (tp_obj_take(lines, "usemtl"))
    {
        char name[TP_LONGEST_MESH_NAME + 1];
        return tp_obj_name(self->reading, lines, name) &&
               tp_obj_find_material(self->reading, lines, &self->obj.materials, name,
                                    &self->material);
    }
    if (tp_obj_take(lines, "s"))
    {
        float group = tp_obj_take(lines, "on");
        tp_obj_numbers(lines, &group, 1);
        self->smoothing = (uint32_t)fminf(fmaxf(group, 0), 2e9f);
    }
    else if (tp_obj_take(lines, "surf"))
        return tp_reading_warn(self->reading,
                               "curved surfaces are left out: convert them to meshes");
    return true;
}

static bool run_pass(parser *self, tp_obj_lines lines, bool (*visit)(parser *))
{
    for (self->lines = lines; tp_obj_next_line(&self->lines);)
        if (tp_is_cancelled(self->reading->context) || !visit(self))
            return false;
    return true;
}

static bool make_arrays(parser *self)
{
    tp_obj *obj = &self->obj;
    tp_arena *scratch = &self->reading->scratch;
    obj->position_count = self->totals[POSITIONS];
    obj->positions = tp_arena_array(scratch, self->totals[POSITIONS], sizeof *obj->positions);
    obj->uvs = tp_arena_array(scratch, self->totals[UVS], sizeof *obj->uvs);
    obj->normals = tp_arena_array(scratch, self->totals[NORMALS], sizeof *obj->normals);
    obj->corners = tp_arena_array(scratch, self->corner_total, sizeof *obj->corners);
    obj->faces = tp_arena_array(scratch, self->face_total, sizeof *obj->faces);
    return obj->positions && obj->uvs && obj->normals && obj->corners && obj->faces;
}

bool tp_read_obj(tp_reading *reading, tp_bytes file)
{
    parser self = {.obj.reading = reading, .reading = reading, .part = NO_PART};
    tp_obj_materials *materials = &self.obj.materials;
    tp_obj_lines lines;
    bool ok =
        tp_obj_open(reading, reading->path, file, &lines) && run_pass(&self, lines, count_line) &&
        !reading->load->files.lacking &&
        tp_obj_find_material(reading, &lines, materials, "", &self.material) &&
        make_arrays(&self) && run_pass(&self, lines, read_line) &&
        (self.face_total > 0 ||
         tp_reading_fail(reading, "the file has no faces: it is truncated, or is not a mesh")) &&
        tp_obj_add_parts(&self.obj);
    tp_release(reading->context, materials->items, materials->capacity * sizeof *materials->items);
    return ok;
}
