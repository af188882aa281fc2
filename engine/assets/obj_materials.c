// Material libraries. A fault in one costs a colour, so it is only a warning.
#include "assets/obj.h"

#include "assets/text.h"

#include <string.h>

enum
{
    MOST_MENTIONS = 65536,
};

// One that has been read, as some exporters name it again for every object.
typedef struct tp_obj_library
{
    const struct tp_obj_library *next;
    const tp_mesh_file *file;
} tp_obj_library;

static tp_obj_material *find(const tp_obj_materials *materials, const char *name)
{
    int32_t index = tp_obj_find_name(&materials->names, name);
    return index >= 0 ? &materials->items[index] : NULL;
}

static tp_obj_material *add(tp_reading *reading, tp_obj_materials *materials, const char *name)
{
    if (materials->count == TEPHRA_MAX_MESH_PARTS)
    {
        tp_reading_fail(reading, "a file may have at most %d materials", TEPHRA_MAX_MESH_PARTS - 1);
        return NULL;
    }
    tp_obj_material made = {TP_PLAIN_MATERIAL, .scale = {1, 1, 1}};
    made.material.name = tp_obj_add_name(reading, &materials->names, name);
    if (!made.material.name || !tp_reserve(reading->context, &materials->items,
                                           &materials->capacity, materials->count + 1, sizeof made))
        return NULL;
    materials->items[materials->count] = made;
    return &materials->items[materials->count++];
}

static char *unquote(char *name)
{
    size_t length = strlen(name);
    if (length < 2 || name[0] != '"' || name[length - 1] != '"')
        return name;
    name[length - 1] = '\0';
    return name + 1;
}

static bool skip_option(tp_obj_lines *lines)
{
    static const char *const WITH_NUMBERS[] = {"-bm", "-boost", "-mm", "-t", "-texres"};
    static const char *const WITH_A_WORD[] = {"-blendu",  "-blendv", "-cc",        "-clamp",
                                              "-imfchan", "-type",   "-colorspace"};
    float unused[3];
    for (size_t i = 0; i < TP_COUNT_OF(WITH_NUMBERS); i++)
        if (tp_obj_take(lines, WITH_NUMBERS[i]))
            return tp_obj_numbers(lines, unused, 3) > 0;
    for (size_t i = 0; i < TP_COUNT_OF(WITH_A_WORD); i++)
        if (tp_obj_take(lines, WITH_A_WORD[i]))
            return tp_obj_end_word(lines, lines->cursor + strcspn(lines->cursor, " "));
    return false;
}

static bool read_map(tp_reading *reading, tp_obj_lines *lines, tp_obj_material *material)
{
    for (bool more = true; more;)
        if (tp_obj_take(lines, "-s"))
            tp_obj_numbers(lines, material->scale, 3);
        else if (tp_obj_take(lines, "-o"))
            tp_obj_numbers(lines, material->offset, 3);
        else
            more = skip_option(lines);
    char name[TP_LONGEST_MESH_NAME + 1];
    if (!tp_obj_name(reading, lines, name))
        return false;
    if (*name)
        material->texture = tp_reading_file(reading, lines->path, unquote(name));
    return !*name || material->texture;
}

static bool warn_of_line(tp_reading *reading, const tp_obj_lines *lines, const char *what)
{
    tp_obj_expected(reading, lines, what);
    return tp_reading_warn(reading, "%s", reading->context->last_error);
}

static bool read_setting(tp_reading *reading, tp_obj_lines *lines, tp_obj_material *material)
{
    tephra_color *color = &material->material.color;
    float values[3];
    if (tp_obj_take(lines, "map_kd"))
        return read_map(reading, lines, material);
    material->has_alpha_map |= tp_obj_take(lines, "map_d");
    if (tp_obj_take(lines, "kd"))
    {
        int count = tp_obj_numbers(lines, values, 3);
        if (count != 3 && !(count == 1 && tp_obj_at_end(lines)))
            return warn_of_line(reading, lines, "a colour's three numbers");
        *color = (tephra_color){values[0], values[count / 3], values[count - 1], color->a};
        material->has_color = true;
        return true;
    }
    // Exporters disagree on which way round Tr is, so d has the last word.
    bool is_opacity = tp_obj_take(lines, "d");
    if (!is_opacity && (material->has_opacity || !tp_obj_take(lines, "tr")))
        return true;
    if (tp_obj_numbers(lines, values, 1) != 1)
        return warn_of_line(reading, lines, "a number from 0 to 1");
    color->a = fminf(fmaxf(is_opacity ? values[0] : 1 - values[0], 0), 1);
    material->has_opacity = is_opacity;
    return true;
}

static bool lack(tp_reading *reading, tp_obj_materials *materials, const char *why)
{
    materials->lacks_library = true;
    return tp_reading_warn(reading, "its materials are left plain: %s", why);
}

static bool read_library(tp_reading *reading, tp_obj_materials *materials, const tp_mesh_file *file)
{
    tp_obj_lines lines;
    tp_bytes bytes = {(const uint8_t *)file->contents.data, file->contents.size};
    if (!tp_obj_open(reading, file->path, bytes, &lines))
        return reading->context->last_result == TEPHRA_ERROR_INVALID &&
               lack(reading, materials, reading->context->last_error);
    tp_obj_material *material = NULL;
    char name[TP_LONGEST_MESH_NAME + 1];
    while (tp_obj_next_line(&lines))
    {
        if (!tp_obj_take(&lines, "newmtl"))
        {
            if (material && !read_setting(reading, &lines, material))
                return false;
            continue;
        }
        if (!tp_obj_name(reading, &lines, name) || tp_is_cancelled(reading->context))
            return false;
        bool is_new = !find(materials, name);
        material = is_new ? add(reading, materials, name) : NULL;
        if (is_new && !material)
            return false;
    }
    return true;
}

static bool read_named(tp_reading *reading, tp_obj_materials *materials, char *name)
{
    if (++materials->mentions > MOST_MENTIONS)
        return tp_reading_fail(reading, "a file may name material libraries at most %d times",
                               MOST_MENTIONS);
    const tp_mesh_file *file = tp_reading_file(reading, reading->path, unquote(name));
    if (!file)
        return false;
    if (file->fault)
        return lack(reading, materials, file->fault);
    for (const tp_obj_library *known = materials->libraries; known; known = known->next)
        if (known->file == file)
            return true;
    tp_obj_library *library = tp_arena_array(&reading->scratch, 1, sizeof *library);
    if (!library)
        return false;
    *library = (tp_obj_library){materials->libraries, file};
    materials->libraries = library;
    return !file->contents.data || read_library(reading, materials, file);
}

// The format has spaces between names, and Blender writes them within one, so a name ends at
// ".mtl".
bool tp_obj_read_libraries(tp_reading *reading, tp_obj_lines *lines, tp_obj_materials *materials)
{
    char names[TP_LONGEST_MESH_NAME + 1];
    if (!tp_obj_name(reading, lines, names))
        return false;
    char *name = names;
    for (char *space = strchr(name, ' '); space; space = strchr(space + 1, ' '))
    {
        *space = '\0';
        bool ends = tp_text_ends_with(name, ".mtl") || tp_text_ends_with(name, ".mtl\"");
        if (ends && !read_named(reading, materials, name))
            return false;
        name = ends || !*name ? space + 1 : name;
        *space = ' ';
    }
    return !*name || read_named(reading, materials, name);
}

bool tp_obj_find_material(tp_reading *reading, const tp_obj_lines *lines,
                          tp_obj_materials *materials, const char *name, uint32_t *index)
{
    // Blender's words for a face with no material.
    bool is_none = !*name || strcmp(name, "None") == 0 || strcmp(name, "(null)") == 0;
    const tp_obj_material *material = find(materials, name);
    if (!material && !is_none && !materials->lacks_library &&
        !tp_reading_warn(reading, "%s:%u: no material library has \"%s\", so it is left plain",
                         lines->path, lines->number, name))
        return false;
    material = material ? material : add(reading, materials, name);
    *index = material ? (uint32_t)(material - materials->items) : 0;
    return material != NULL;
}

bool tp_obj_add_material(tp_reading *reading, tp_obj_material *material)
{
    if (material->added)
        return true;
    const tp_mesh_file *file = material->texture;
    tephra_mesh_material made = material->material;
    bool has_image = file && !file->fault;
    bool blends = made.color.a < 1 || (has_image && material->has_alpha_map);
    made.blend = blends ? TEPHRA_BLEND_ALPHA : TEPHRA_BLEND_OPAQUE;
    if (has_image && !material->has_color)
        made.color = (tephra_color){1, 1, 1, made.color.a};
    if (!tp_model_add_material(reading->model, &made))
        return false;
    material->added = reading->model->data.material_count;
    return !file ||
           tp_reading_add_texture(reading, file, blends ? TP_KEEP_ALPHA : 0,
                                  has_image ? file->path : file->fault,
                                  (tp_bytes){(uint8_t *)file->contents.data, file->contents.size});
}
