// Loads and unloads whole scenes, and moves what is running to a new partition after a reload.
#include "streaming/streamer.h"

#include <string.h>

// The node with the same full name in another partition, or null.
static tp_node *namesake(const tp_partition *from, const tp_node *node, const tp_partition *in)
{
    char name[TP_NAME_SIZE];
    uint32_t found =
        tp_partition_find(in, 0, tp_node_name(from, (uint32_t)(node - from->nodes), name));
    return found != TP_NO_ITEM && in->nodes[found].cell != TP_NO_CELL ? &in->nodes[found] : NULL;
}

static bool is_object(const tp_node *node)
{
    return node->actor->traits->kind->sort == TP_WORD_DESTRUCTIBLE;
}

// Two objects cannot have one id, so the later scene's give way.
static void qualify_shared_names(tp_streamer *self, tp_partition *partition, bool warn)
{
    for (uint32_t i = 0; i < self->loaded.count; i++)
    {
        const tp_partition *other = self->loaded.items[i].partition;
        const tp_word *ours = tp_partition_root(partition)->name;
        const tp_word *theirs = tp_partition_root(other)->name;
        for (uint32_t n = 0; ours != theirs && n < partition->node_count; n++)
        {
            tp_node *node = &partition->nodes[n];
            const tp_node *rival = is_object(node) ? namesake(partition, node, other) : NULL;
            if (!rival || !is_object(rival) || rival->qualified)
                continue;
            node->qualified = true;
            char name[TP_NAME_SIZE];
            if (warn)
                tp_report(self->context, TEPHRA_LOG_WARNING,
                          "scenes \"%s\" and \"%s\" both have \"%s\": the ids of such objects in "
                          "the second start with \"%s/\"",
                          theirs->text, ours->text, tp_node_name(partition, n, name), ours->text);
            warn = false;
        }
    }
}

static tp_partition *partition_scene(tp_streamer *self, tp_scene *scene, bool warn)
{
    tp_partition *partition =
        tp_partition_build(&self->words, scene, self->stagehand.measure, self->stagehand.user);
    if (!partition)
        return NULL;
    qualify_shared_names(self, partition, warn);
    for (uint32_t i = 0; warn && i < TP_MIN(partition->notes.count, TP_NOTES_REPORTED); i++)
        tp_report(self->context, TEPHRA_LOG_WARNING, "%s", partition->notes.items[i].text);
    if (warn && partition->note_count > TP_NOTES_REPORTED)
        tp_report(self->context, TEPHRA_LOG_WARNING, "scene \"%s\" has %u more such faults",
                  scene->name->text, partition->note_count - TP_NOTES_REPORTED);
    return partition;
}

tephra_result tp_streamer_load(tp_streamer *self, tp_scene *scene)
{
    self->busy = true;
    tp_partition *partition =
        TP_LIST_MAKE_ROOM(self->context, self->loaded) ? partition_scene(self, scene, true) : NULL;
    self->busy = false;
    if (!partition)
        return self->context->last_result;
    self->loaded.items[self->loaded.count++].partition = partition;
    self->restless = self->relayer = true;
    return TEPHRA_OK;
}

static void discard(tp_streamer *self, tp_partition *partition)
{
    for (uint32_t i = 0; i < self->errands.count; i++)
        if (self->errands.items[i].partition == partition)
            self->errands.items[i].wanted = TEPHRA_CELL_UNLOADED;
    tp_streamer_lower(self);
    tp_partition_destroy(partition);
}

void tp_streamer_unload(tp_streamer *self, uint32_t index)
{
    discard(self, self->loaded.items[index].partition);
    self->loaded.count--;
    memmove(&self->loaded.items[index], &self->loaded.items[index + 1],
            (self->loaded.count - index) * sizeof self->loaded.items[0]);
}

static bool same_placement(tp_siting a, tp_siting b)
{
    return tp_same_position(a.position, b.position) && a.scale == b.scale &&
           tp_same_rotation(a.rotation, b.rotation);
}

static bool runs_alike(const tp_partition *old, const tp_node *was, const tp_partition *fresh,
                       const tp_node *node)
{
    const tp_traits *a = was->actor->traits, *b = node->actor->traits;
    if (a->kind != b->kind || a->param_count != b->param_count || was->qualified != node->qualified)
        return false;
    for (uint32_t i = 0; i < a->param_count; i++)
        if (!tp_same_argument(&a->params[i], &b->params[i]))
            return false;
    return same_placement(tp_node_placement(old, (uint32_t)(was - old->nodes)),
                          tp_node_placement(fresh, (uint32_t)(node - fresh->nodes)));
}

// The actor's new cell takes on the state of its old one, so nothing blinks.
static void hand_over(tp_streamer *self, const tp_errand *from, tp_node *was, tp_partition *fresh)
{
    tp_node *node = namesake(from->partition, was, fresh);
    tp_errand *to = node ? tp_streamer_errand(self, fresh, &fresh->cells[node->cell]) : NULL;
    if (to)
        to->wanted = TP_MAX(to->wanted, from->wanted);
    bool held = to && from->phase != TP_PHASE_WAITING &&
                (to->phase != TP_PHASE_WAITING || tp_errand_hold(self, to));
    if (held)
    {
        to->phase = TP_MAX(to->phase, TP_MIN(from->phase, TP_PHASE_STARTING));
        to->urgent |= from->phase == TP_PHASE_RUNNING;
    }
    if (held && runs_alike(from->partition, was, fresh, node))
    {
        node->live = was->live;
        was->live = (tp_handle){0};
    }
    tp_streamer_stop_node(self, was);
    if (node)
        node->retired = was->retired;
}

static void succeed(tp_streamer *self, tp_partition *old, tp_partition *fresh)
{
    for (uint32_t i = 0; i < old->node_count; i++)
    {
        const tp_node *was = &old->nodes[i];
        tp_node *node = was->qualified || was->retired ? namesake(old, was, fresh) : NULL;
        if (node)
        {
            node->qualified |= was->qualified;
            node->retired = was->retired;
        }
    }
    for (uint32_t i = 0, count = self->errands.count; i < count; i++)
    {
        tp_errand from = self->errands.items[i]; // the list moves as it grows
        for (uint32_t k = 0; from.partition == old && k < from.cell->count; k++)
            hand_over(self, &from, &old->nodes[old->members[from.cell->first + k]], fresh);
    }
    discard(self, old);
}

static bool uses_old_scenes(const tp_partition *partition)
{
    for (uint32_t i = 0; i < partition->scenes.count; i++)
        if (partition->scenes.items[i].scene->name->scene != partition->scenes.items[i].scene)
            return true;
    return false;
}

void tp_streamer_refresh(tp_streamer *self)
{
    if (!self->outdated || self->busy)
        return;
    self->outdated = false;
    self->busy = true;
    for (uint32_t i = 0; i < self->words.count; i++)
        self->words.all[i]->refused = false;
    for (uint32_t i = self->loaded.count; i-- > 0;)
    {
        tp_partition *old = self->loaded.items[i].partition;
        const tp_word *name = tp_partition_root(old)->name;
        tp_partition *fresh =
            name->scene ? partition_scene(self, name->scene, uses_old_scenes(old)) : NULL;
        if (fresh)
        {
            self->loaded.items[i].partition = fresh;
            succeed(self, old, fresh);
        }
        else if (!name->scene)
            tp_streamer_unload(self, i);
        else if (self->context->last_result == TEPHRA_ERROR_MEMORY)
            self->outdated = self->starved = true;
        else
            tp_report(self->context, TEPHRA_LOG_ERROR, "%s; scene \"%s\" stays as it was",
                      self->context->last_error, name->text);
    }
    tp_streamer_resume(self);
    self->busy = false;
}

void tp_streamer_destroy(tp_streamer *self)
{
    TP_LIST_RELEASE(self->context, self->loaded);
    TP_LIST_RELEASE(self->context, self->sources);
    TP_LIST_RELEASE(self->context, self->errands);
    tp_words_destroy(&self->words);
}
