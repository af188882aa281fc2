// Finding objects through the tree of colliders.
#include "destruction/destruction.h"

// How far an object that has yet to load is taken to reach from its position, at a scale of 1.
// A deterministic world, which would wait in its next step anyway, waits for all.
static const double UNKNOWN_REACH = 32;

// An object has no collider until it has a form, and the answer must not depend on the loader.
static void wait_for_those_near(tp_destruction *self, const tephra_bounds *bounds)
{
    if (!self->formless)
        return;
    self->formless = false;
    for (uint32_t i = 0; i < self->objects.count; i++)
    {
        tp_object *object = tp_destruction_object_at(self, i);
        if (!object || object->look)
            continue;
        tephra_position at = object->pose.position;
        tephra_bounds reach = tp_bounds_round(at, UNKNOWN_REACH * object->scale);
        bool near = self->settings.deterministic || tp_bounds_overlap(&reach, bounds);
        if (!near || !tp_object_need_form(self, object))
            self->formless = true;
    }
}

// The piece of a whole partial object that a point of its surface belongs to.
static int32_t piece_at(const tp_object *object, tephra_position point)
{
    int32_t best = -1;
    double reach = object->kind->desc.partial_radius;
    for (uint32_t i = 0; i < tp_object_form(object)->count && reach > 0; i++)
    {
        tp_collider collider = tp_object_piece_collider(object, i);
        tp_contact contact;
        if (tp_collider_nearest(&collider, point, reach, &contact) && contact.distance < reach)
        {
            best = (int32_t)i;
            reach = contact.distance;
        }
    }
    return best;
}

const tephra_ray_hit *tp_destruction_raycast(tp_destruction *self, tephra_position from,
                                             tephra_position to, uint32_t targets,
                                             const tp_collider **scenery)
{
    uint32_t classes = (targets & TEPHRA_RAY_OBJECTS ? TP_STANDING : 0U) |
                       (targets & TEPHRA_RAY_COLLIDERS ? TP_SCENERY : 0U);
    tephra_bounds bounds = {from, from};
    tp_bounds_merge(&bounds, &(tephra_bounds){to, to});
    if (classes & TP_STANDING && !*self->rulers.asking)
        wait_for_those_near(self, &bounds);
    tephra_position way = tp_position_minus(to, from);
    tephra_ray_hit *hit = &self->ray_hit;
    const tp_object *object = NULL;
    tp_contact contact;
    tp_body_hit body;
    bool still = classes && tp_colliders_cast(self->colliders, from, to, 0, classes, &contact);
    *scenery = NULL;
    if (targets & TEPHRA_RAY_FRAGMENTS && tp_physics_cast(self->physics, from, to, &body) &&
        (!still || body.fraction < contact.distance))
    {
        object = body.owner;
        *hit = (tephra_ray_hit){.point = tp_position_plus(from, way, body.fraction),
                                .normal = body.normal,
                                .fragment = (int32_t)body.piece};
    }
    else if (still)
    {
        *hit = (tephra_ray_hit){.point = contact.point, .normal = contact.normal, .fragment = -1};
        if (contact.collider->category == TP_SCENERY)
            *scenery = contact.collider;
        else
        {
            object = contact.collider->owner;
            bool hidden = contact.collider->piece < 0 && object->kind->desc.partial;
            hit->fragment = hidden ? piece_at(object, hit->point) : contact.collider->piece;
        }
    }
    else
        return NULL;
    hit->distance = tp_position_length(tp_position_minus(hit->point, from));
    if (object)
    {
        hit->object = object->handle;
        hit->user = object->user;
    }
    return hit;
}

typedef struct search
{
    tp_destruction *self;
    tephra_position origin;
    double radius;
    bool for_damage;
    uint32_t count;
    bool starved;
} search;

static void consider(void *context, void *item)
{
    search *task = context;
    tp_destruction *self = task->self;
    const tp_collider *collider = item;
    tp_object *object = collider->category == TP_STANDING ? collider->owner : NULL;
    if (!object || object->state > (task->for_damage ? TEPHRA_STATE_INTACT : TEPHRA_STATE_QUEUED))
        return;
    // A blast takes an object that breaks whole as an impulse takes a fragment. The centre of a
    // hollow one may be nearer than any of its surface.
    bool by_centre = task->for_damage && !object->kind->desc.partial;
    tephra_position centre = tp_object_point(object, tp_object_form(object)->centre);
    double apart = tp_position_length(tp_position_minus(centre, task->origin));
    tp_contact contact = {collider, centre, TP_UP, 0};
    bool touches = tp_collider_nearest(collider, task->origin, task->radius, &contact);
    if (by_centre ? apart > task->radius : !touches)
        return;
    if (!touches || contact.distance < 0)
        contact = (tp_contact){collider, task->origin, touches ? contact.normal : TP_UP, 0};
    if (by_centre)
        contact.distance = apart;

    if (object->search == self->searches)
    {
        if (contact.distance < self->finds[object->find].contact.distance)
            self->finds[object->find].contact = contact;
    }
    else if (tp_reserve(self->context, &self->finds, &self->find_capacity, task->count + (size_t)1,
                        sizeof(tp_find)))
    {
        object->search = self->searches;
        object->find = task->count;
        self->finds[task->count++] = (tp_find){object, contact};
    }
    else
        task->starved = true;
}

static bool comes_before(const tp_find *a, const tp_find *b)
{
    if (a->contact.distance != b->contact.distance)
        return a->contact.distance < b->contact.distance;
    return a->object->serial < b->object->serial;
}

// Shell's sort, as qsort() may allocate.
static void sort_finds(tp_find *finds, uint32_t count)
{
    for (uint32_t gap = count / 2; gap > 0; gap = gap == 2 ? 1 : (uint32_t)(gap / 2.2))
        for (uint32_t i = gap; i < count; i++)
        {
            tp_find find = finds[i];
            uint32_t at = i;
            for (; at >= gap && comes_before(&find, &finds[at - gap]); at -= gap)
                finds[at] = finds[at - gap];
            finds[at] = find;
        }
}

static bool run(search *task)
{
    tp_destruction *self = task->self;
    tephra_bounds bounds = tp_bounds_round(task->origin, task->radius);
    wait_for_those_near(self, &bounds);
    self->searches++;
    tp_colliders_query(self->colliders, &bounds, consider, task);
    sort_finds(self->finds, task->count);
    return !task->starved;
}

const tephra_destructible *tp_destruction_overlap(tp_destruction *self, tephra_position origin,
                                                  double radius, uint32_t *count)
{
    search task = {.self = self, .origin = origin, .radius = radius};
    if (!run(&task) || !tp_reserve(self->context, &self->overlaps, &self->overlap_capacity,
                                   task.count + (size_t)1, sizeof *self->overlaps))
        return NULL;
    for (uint32_t i = 0; i < task.count; i++)
        self->overlaps[i] = self->finds[i].object->handle;
    *count = task.count;
    return self->overlaps;
}

tephra_result tp_destruction_radial_damage(tp_destruction *self, const tephra_blast_desc *blast)
{
    search task = {
        .self = self, .origin = blast->origin, .radius = blast->radius, .for_damage = true};
    tephra_result result = run(&task) ? TEPHRA_OK : TEPHRA_ERROR_MEMORY;
    bool linear = blast->falloff == TEPHRA_FALLOFF_LINEAR && blast->radius > 0;
    for (uint32_t i = 0; i < task.count && result == TEPHRA_OK; i++)
    {
        const tp_contact *contact = &self->finds[i].contact;
        double share = linear ? fmax(0, 1 - contact->distance / blast->radius) : 1;
        tephra_hit hit = {contact->point, contact->normal, (float)(blast->strength * share)};
        result = tp_destruction_damage(self, self->finds[i].object, &hit);
    }
    return result;
}
