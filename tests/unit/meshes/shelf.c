#include "shelf.h"

#include <stdlib.h>

static struct shelved *find(shelf *self, const char *path)
{
    for (uint32_t i = 0; i < self->count; i++)
        if (strcmp(self->files[i].path, path) == 0)
            return &self->files[i];
    return NULL;
}

static bool stat_file(void *user, const char *path, tephra_file_info *info)
{
    const struct shelved *file = find(user, path);
    info->size = file ? file->size : 0;
    info->stamp = file ? file->saves : 0;
    return file != NULL;
}

static bool read_file(void *user, const char *path, void *buffer, size_t size)
{
    memcpy(buffer, find(user, path)->bytes, size);
    return true;
}

void shelf_make_world(shelf *self, tephra_world_desc desc)
{
    tephra_files files = {sizeof files, self, stat_file, read_file, NULL, NULL};
    desc.files = &files;
    tephra_world_destroy(self->world);
    self->world = tephra_world_create(&desc);
}

int shelf_set_up(void **state)
{
    shelf *self = *state = calloc(1, sizeof *self);
    shelf_make_world(self, tephra_world_desc_default());
    return self->world ? 0 : 1;
}

void shelf_clear(shelf *self)
{
    tephra_world_destroy(self->world);
    for (uint32_t i = 0; i < self->count; i++)
        free(self->files[i].bytes);
    *self = (shelf){0};
}

int shelf_tear_down(void **state)
{
    shelf_clear(*state);
    free(*state);
    return 0;
}

void shelf_put(shelf *self, const char *path, const void *bytes, size_t size)
{
    struct shelved *file = find(self, path);
    assert_true(file || self->count < LENGTH(self->files));
    file = file ? file : &self->files[self->count++];
    free(file->bytes);
    void *copy = malloc(size + 1);
    *file = (struct shelved){path, memcpy(copy, bytes, size), size, file->saves + 1};
}

void shelf_put_text(shelf *self, const char *path, const char *text)
{
    shelf_put(self, path, text, strlen(text));
}

tephra_mesh shelf_open(shelf *self, const char *path)
{
    tephra_mesh_desc desc = tephra_mesh_desc_default();
    desc.path = path;
    return tephra_mesh_open(self->world, &desc);
}

const char *shelf_fault(shelf *self, const char *path)
{
    assert_null(tephra_mesh_read(self->world, shelf_open(self, path)));
    return tephra_world_last_error(self->world);
}

const tephra_mesh_data *shelf_read(shelf *self, const char *path)
{
    const tephra_mesh_data *mesh = tephra_mesh_read(self->world, shelf_open(self, path));
    if (!mesh)
        fail_msg("%s", tephra_world_last_error(self->world));
    return mesh;
}

const char *shelf_warning(shelf *self)
{
    const char *warning = tephra_world_poll_log(self->world, TEPHRA_LOG_WARNING);
    return warning ? warning : "";
}

const tephra_mesh_vertex *corner_at(const tephra_mesh_data *mesh, uint32_t index)
{
    return &mesh->vertices[mesh->indices[index]];
}

static void add_triangle(measures *sums, const tephra_mesh_data *mesh, uint32_t first)
{
    const float *a = corner_at(mesh, first)->position, *b = corner_at(mesh, first + 1)->position,
                *c = corner_at(mesh, first + 2)->position;
    double n[3];
    for (int i = 0; i < 3; i++)
    {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        n[i] = ((double)b[j] - a[j]) * (c[k] - a[k]) - ((double)b[k] - a[k]) * (c[j] - a[j]);
        sums->volume += n[i] * a[i] / 6;
    }
    double length = sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
    sums->area += length / 2;
    for (uint32_t corner = first; corner < first + 3; corner++)
    {
        const tephra_mesh_vertex *v = corner_at(mesh, corner);
        double cosine = (v->normal[0] * n[0] + v->normal[1] * n[1] + v->normal[2] * n[2]) / length;
        sums->agreement = length > 0 ? fmin(sums->agreement, cosine) : -1;
        for (int i = 0; i < 3; i++)
        {
            sums->low[i] = fmin(sums->low[i], v->position[i]);
            sums->high[i] = fmax(sums->high[i], v->position[i]);
        }
    }
}

measures measure(const tephra_mesh_data *mesh)
{
    measures sums = {0, 0, 2, {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < mesh->index_count; i += 3)
        add_triangle(&sums, mesh, i);
    return sums;
}
