#include "assets/mesh_reading.h"

#include "assets/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum
{
    MOST_WARNINGS = 16,
    MOST_IMAGE_BYTES = 512 * 1024 * 1024, // of a mesh's images, as pixels or as files
};

bool tp_mesh_vertex_is_usable(const tephra_mesh_vertex *vertex)
{
    bool usable = tp_is_usable(vertex->uv[0]) && tp_is_usable(vertex->uv[1]);
    for (int c = 0; c < 3; c++)
        usable = usable && fabsf(vertex->position[c]) <= TP_MESH_REACH &&
                 fabsf(vertex->normal[c]) <= TP_MESH_REACH;
    return usable;
}

void tp_set_normal(tephra_mesh_vertex *vertex, tephra_position normal)
{
    double length = tp_position_length(normal);
    tephra_vec3 unit = {0, 1, 0};
    if (length > 0)
        unit = tp_narrow(tp_position_plus((tephra_position){0}, normal, 1 / length));
    memcpy(vertex->normal, &unit, sizeof unit);
}

static bool is_same_point(const float *a, const float *b)
{
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

bool tp_is_collapsed(const float *a, const float *b, const float *c)
{
    return is_same_point(a, b) || is_same_point(b, c) || is_same_point(c, a);
}

// With room to spare, so that tp_fail() is the one to cut a long message, between characters.
typedef char long_message[2 * TP_MESSAGE_SIZE];

bool tp_reading_fail(tp_reading *reading, const char *format, ...)
{
    long_message text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    tp_fail(reading->context, TEPHRA_ERROR_INVALID, "%s", text);
    return false;
}

bool tp_reading_warn(tp_reading *reading, const char *format, ...)
{
    long_message text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    int count = 0;
    tp_mesh_warning **link = &reading->load->warnings;
    for (; *link; link = &(*link)->next)
        if (strcmp((*link)->text, text) == 0 || ++count > MOST_WARNINGS)
            return true;
    tp_arena *arena = &reading->load->arena;
    const char *kept = tp_arena_string(arena, count < MOST_WARNINGS ? text : "has more warnings");
    *link = kept ? tp_arena_array(arena, 1, sizeof **link) : NULL;
    if (*link)
        (*link)->text = kept;
    return *link != NULL;
}

static const char *last_component(const char *path)
{
    const char *last = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            last = path + 1;
    return last;
}

static const tp_mesh_file *get_beside(tp_reading *reading, const char *referrer, const char *name)
{
    size_t folder = (size_t)(last_component(referrer) - referrer), size = folder + strlen(name) + 1;
    char *path = tp_allocate(reading->context, size);
    if (!path)
        return NULL;
    memcpy(path, referrer, folder);
    for (size_t i = folder; i < size; i++)
        path[i] = (char)(name[i - folder] == '\\' ? '/' : name[i - folder]);
    const tp_mesh_file *file = tp_mesh_files_get(&reading->load->files, path);
    tp_release(reading->context, path, size);
    return file;
}

const tp_mesh_file *tp_reading_file(tp_reading *reading, const char *referrer, const char *name)
{
    if (strlen(name) > TP_LONGEST_MESH_NAME)
    {
        tp_reading_fail(reading, "a file's name has over %d bytes", TP_LONGEST_MESH_NAME);
        return NULL;
    }
    while (name[0] == '.' && (name[1] == '/' || name[1] == '\\'))
        name += 2;
    bool is_absolute = name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');
    if (!is_absolute)
        return get_beside(reading, referrer, name);
    // It may be the artist's own machine that has the file there. One that names another machine
    // is never asked for, as Windows would sign in to it.
    bool is_remote = name[1] == '/' || name[1] == '\\';
    const tp_mesh_file *file = is_remote ? NULL : get_beside(reading, "", name);
    return is_remote || (file && file->fault) ? get_beside(reading, referrer, last_component(name))
                                              : file;
}

static void cut_alpha(tp_image *image, float cutoff)
{
    int least = (int)ceilf(fminf(cutoff * 255, 256));
    size_t size = (size_t)image->width * image->height * 4;
    for (size_t i = 3; i < size; i += 4)
        image->pixels[i] = image->pixels[i] >= least ? 255 : 0;
}

static bool decode(tp_reading *reading, tp_mesh_image *image, const char *name, tp_bytes bytes)
{
    tp_image *pixels = &image->pixels;
    tephra_result result = tp_image_decode(reading->context, name, bytes.data, bytes.size, pixels);
    if (result == TEPHRA_ERROR_MEMORY)
        return false;
    reading->load->image_bytes += TP_MAX(bytes.size, (size_t)pixels->width * pixels->height * 4);
    if (reading->load->image_bytes > MOST_IMAGE_BYTES)
        return tp_reading_fail(reading, "a mesh's images may take at most %d MiB",
                               MOST_IMAGE_BYTES >> 20);
    if (result != TEPHRA_OK)
        return tp_reading_warn(reading, "a texture is left out: %s", reading->context->last_error);
    if (image->cutoff >= 0)
        cut_alpha(pixels, image->cutoff);
    return true;
}

static bool make_room_for_images(tp_reading *reading)
{
    tp_load *load = reading->load;
    size_t most = reading->most_materials;
    load->material_images = tp_arena_array(&load->arena, most, sizeof *load->material_images);
    if (load->material_images)
        load->images = tp_arena_array(&load->arena, most, sizeof *load->images);
    return load->images != NULL;
}

bool tp_reading_add_texture(tp_reading *reading, const void *key, float cutoff, const char *name,
                            tp_bytes bytes)
{
    tp_load *load = reading->load;
    if (!bytes.data)
        return tp_reading_warn(reading, "a texture is left out: %s", name);
    if (!load->images && !make_room_for_images(reading))
        return false;
    uint32_t index = 0;
    while (index < load->image_count &&
           (load->images[index].key != key || load->images[index].cutoff != cutoff))
        index++;
    load->material_images[reading->model->data.material_count - 1] = index + 1;
    if (index < load->image_count)
        return true;
    load->images[load->image_count++] = (tp_mesh_image){.key = key, .cutoff = cutoff};
    return decode(reading, &load->images[index], name, bytes);
}

static bool read_file(tp_reading *reading)
{
    static const char LFS[] = "version https://git-lfs";
    const char *path = reading->path;
    bool is_obj = tp_text_ends_with(path, ".obj");
    if (!is_obj && !tp_text_ends_with(path, ".glb") && !tp_text_ends_with(path, ".gltf"))
        return tp_reading_fail(reading, "a mesh must be a .glb, .gltf or .obj file");
    const tp_mesh_file *file = tp_mesh_files_get(&reading->load->files, path);
    if (file && file->fault)
        tp_fail(reading->context, file->result, "%s", file->fault);
    if (!file || !file->contents.data)
        return false;
    if (file->contents.size == 0)
        return tp_reading_fail(reading, "the file is empty");
    if (strncmp(file->contents.data, LFS, sizeof LFS - 1) == 0)
        return tp_reading_fail(reading,
                               "this is a Git LFS pointer, not the mesh: run git lfs pull");
    tp_bytes bytes = {(const uint8_t *)file->contents.data, file->contents.size};
    return is_obj ? tp_read_obj(reading, bytes) : tp_read_gltf(reading, bytes);
}

bool tp_read_mesh(tp_load *load)
{
    tp_context *context = load->arena.context;
    tp_reading reading = {load, context, &load->model, load->recipe->name,
                          .scratch.context = context};
    bool ok = read_file(&reading);
    tp_arena_destroy(reading.scratch);
    if (ok && load->model.data.index_count == 0)
        return tp_reading_fail(&reading, "the file has no triangles");
    return ok;
}
