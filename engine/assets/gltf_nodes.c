// The hierarchy of nodes, flattened into instances of meshes.
#include "assets/gltf.h"

#include <stdio.h>
#include <string.h>

enum
{
    MOST_NODES = 65536,
};

static const tp_gltf_matrix identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};

typedef struct node
{
    tp_gltf_item *item;
    struct node *parent, *first_child, *sibling;
    tp_gltf_matrix matrix; // in the scene
    bool has_root, is_listed;
} node;

typedef struct walker
{
    tp_gltf *gltf;
    node *nodes;
    tp_gltf_instance *instances;
    uint32_t count;
} walker;

// `b` first, then `a`.
static tp_gltf_matrix times(const tp_gltf_matrix *a, const tp_gltf_matrix *b)
{
    tp_gltf_matrix product;
    for (int column = 0; column < 4; column++)
        for (int row = 0; row < 3; row++)
        {
            const double *v = b->columns[column];
            product.columns[column][row] = a->columns[0][row] * v[0] + a->columns[1][row] * v[1] +
                                           a->columns[2][row] * v[2] +
                                           (column == 3 ? a->columns[3][row] : 0);
        }
    return product;
}

static tp_gltf_matrix compose(const double *translation, const double *rotation,
                              const double *scale)
{
    double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
    double norm = x * x + y * y + z * z + w * w, k = norm > 0 ? 2 / norm : 0;
    tp_gltf_matrix matrix = {{{1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)},
                              {k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)},
                              {k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)},
                              {translation[0], translation[1], translation[2]}}};
    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++)
            matrix.columns[column][row] *= scale[column];
    return matrix;
}

static bool place(tp_gltf *gltf, node *self)
{
    const tp_gltf_item *item = self->item;
    double translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1}, given[16] = {0};
    if (!tp_gltf_numbers(gltf, item, item->json, "translation", translation, 3) ||
        !tp_gltf_numbers(gltf, item, item->json, "rotation", rotation, 4) ||
        !tp_gltf_numbers(gltf, item, item->json, "scale", scale, 3) ||
        !tp_gltf_numbers(gltf, item, item->json, "matrix", given, 16))
        return false;
    tp_gltf_matrix local = compose(translation, rotation, scale);
    for (size_t column = 0; column < 4 && tp_json_member(item->json, "matrix"); column++)
        memcpy(local.columns[column], given + 4 * column, sizeof local.columns[column]);
    self->matrix = times(self->parent ? &self->parent->matrix : &identity, &local);
    return true;
}

// One with no name is called after its item's kind and number.
static bool add_instance(walker *self, const tp_gltf_item *owner, tp_gltf_item *mesh,
                         tp_gltf_matrix matrix)
{
    tp_gltf *gltf = self->gltf;
    if (self->count == TEPHRA_MAX_MESH_PARTS)
        return tp_gltf_fail(gltf, NULL, "a mesh may have at most %d parts", TEPHRA_MAX_MESH_PARTS);
    const char *name = tp_json_string(owner->json, "name", "");
    name = *name ? name : tp_json_string(mesh->json, "name", "");
    if (strlen(name) > TP_LONGEST_MESH_NAME)
        return tp_gltf_fail(gltf, owner, "its name has over %d bytes", TP_LONGEST_MESH_NAME);
    if (!*name)
    {
        char made[32];
        snprintf(made, sizeof made, "%s_%u", owner->list->noun,
                 (uint32_t)(owner - owner->list->items));
        name = tp_arena_string(&gltf->reading->scratch, made);
    }
    self->instances[self->count++] = (tp_gltf_instance){mesh, name, matrix};
    return name != NULL;
}

// With EXT_mesh_gpu_instancing, a node has a transform for each of many instances.
static bool add_instances(walker *self, const node *at, tp_gltf_item *mesh)
{
    static const char *const KEYS[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const cJSON *attributes =
        tp_json_member(tp_gltf_extension(at->item->json, "EXT_mesh_gpu_instancing"), "attributes");
    const tp_gltf_accessor *accessors[3];
    uint32_t count = 0;
    for (int i = 0; i < 3; i++)
    {
        if (!tp_gltf_accessor_at(self->gltf, at->item, attributes, KEYS[i], i == 1 ? 4 : 3,
                                 &accessors[i]))
            return false;
        if (accessors[i] && count > 0 && accessors[i]->count != count)
            return tp_gltf_fail(self->gltf, at->item, "its instances' attributes differ in count");
        count = accessors[i] ? accessors[i]->count : count;
    }
    for (uint32_t instance = 0; instance < TP_MAX(count, 1); instance++)
    {
        double values[3][4] = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
        for (int i = 0; i < 3; i++)
            if (accessors[i])
                tp_gltf_element(accessors[i], instance, values[i]);
        tp_gltf_matrix local = compose(values[0], values[1], values[2]);
        if (!add_instance(self, at->item, mesh, times(&at->matrix, &local)))
            return false;
    }
    return true;
}

// Depth first, with no stack to overflow.
static node *following(node *at)
{
    if (at->first_child)
        return at->first_child;
    while (at && !at->sibling)
        at = at->parent;
    return at ? at->sibling : NULL;
}

static bool walk(walker *self, node *root)
{
    tp_gltf *gltf = self->gltf;
    for (node *at = root; at; at = following(at))
    {
        tp_gltf_item *mesh;
        if (!place(gltf, at) ||
            !tp_gltf_follow(gltf, at->item, tp_json_member(at->item->json, "mesh"), &gltf->meshes,
                            &mesh) ||
            (mesh && !add_instances(self, at, mesh)))
            return false;
    }
    return true;
}

// The node that `index`, in one of `owner`'s arrays, names.
static node *node_at(walker *self, const tp_gltf_item *owner, const cJSON *index)
{
    tp_gltf_item *item;
    if (!tp_gltf_follow(self->gltf, owner, index, &self->gltf->nodes, &item))
        return NULL;
    return &self->nodes[item - self->gltf->nodes.items];
}

static bool link_children(walker *self, node *parent)
{
    const cJSON *children = tp_json_member(parent->item->json, "children");
    if (children && !cJSON_IsArray(children))
        return tp_gltf_fail(self->gltf, parent->item, "\"children\" must be an array");
    node **link = &parent->first_child;
    for (const cJSON *index = children ? children->child : NULL; index; index = index->next)
    {
        node *child = node_at(self, parent->item, index);
        if (!child)
            return false;
        if (child->parent)
            return tp_gltf_fail(self->gltf, child->item,
                                "is a child twice over: it has two parents, or is in a cycle");
        child->parent = parent;
        *link = child;
        link = &child->sibling;
    }
    return true;
}

static bool link_nodes(walker *self)
{
    uint32_t count = self->gltf->nodes.count;
    for (uint32_t i = 0; i < count; i++)
        self->nodes[i].item = &self->gltf->nodes.items[i];
    for (uint32_t i = 0; i < count; i++)
        if (!link_children(self, &self->nodes[i]))
            return false;
    for (uint32_t i = 0; i < count; i++)
        for (node *at = self->nodes[i].parent ? NULL : &self->nodes[i]; at; at = following(at))
            at->has_root = true;
    for (uint32_t i = 0; i < count; i++)
    {
        if (self->nodes[i].has_root)
            continue;
        node *looped = &self->nodes[i];
        for (uint32_t up = 0; up < count; up++)
            looped = looped->parent;
        return tp_gltf_fail(self->gltf, looped->item,
                            "is its own ancestor: the nodes form a cycle");
    }
    return true;
}

static bool walk_scene(walker *self, const tp_gltf_item *scene)
{
    const cJSON *roots = tp_json_member(scene->json, "nodes");
    for (const cJSON *index = roots ? roots->child : NULL; index; index = index->next)
    {
        node *root = node_at(self, scene, index);
        if (!root)
            return false;
        if (root->parent || root->is_listed)
            return tp_gltf_fail(self->gltf, root->item, "is in the scene twice, or is not a root");
        root->is_listed = true;
        if (!walk(self, root))
            return false;
    }
    return true;
}

// A file need have no scene, or even nodes.
static bool walk_all(walker *self)
{
    tp_gltf *gltf = self->gltf;
    tp_gltf_item *scene;
    if (!tp_gltf_follow(gltf, NULL, tp_json_member(gltf->root, "scene"), &gltf->scenes, &scene))
        return false;
    if (gltf->scenes.count > 0)
        return walk_scene(self, scene ? scene : gltf->scenes.items);
    bool ok = true;
    for (uint32_t i = 0; ok && i < gltf->nodes.count; i++)
        ok = self->nodes[i].parent || walk(self, &self->nodes[i]);
    for (uint32_t i = 0; ok && gltf->nodes.count == 0 && i < gltf->meshes.count; i++)
        ok = add_instance(self, &gltf->meshes.items[i], &gltf->meshes.items[i], identity);
    return ok;
}

bool tp_gltf_list_instances(tp_gltf *gltf, tp_gltf_instance *instances, uint32_t *count)
{
    if (gltf->nodes.count > MOST_NODES)
        return tp_gltf_fail(gltf, NULL, "a file may have at most %d nodes", MOST_NODES);
    node *nodes = tp_arena_array(&gltf->reading->scratch, gltf->nodes.count, sizeof *nodes);
    walker self = {gltf, nodes, instances, 0};
    bool ok = nodes && link_nodes(&self) && walk_all(&self);
    *count = self.count;
    return ok;
}
