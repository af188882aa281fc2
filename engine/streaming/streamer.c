#include "streaming/streamer.h"

tp_errand *tp_streamer_errand(tp_streamer *self, tp_partition *partition, tp_cell *cell)
{
    if (cell->errand == 0)
    {
        if (!TP_LIST_MAKE_ROOM(self->context, self->errands))
        {
            self->starved = true;
            return NULL;
        }
        self->errands.items[self->errands.count] =
            (tp_errand){.partition = partition, .cell = cell};
        cell->errand = ++self->errands.count;
    }
    return &self->errands.items[cell->errand - 1];
}

static void update_layers(tp_partition *partition)
{
    partition->sets.items[0].state = TEPHRA_CELL_ACTIVATED;
    for (uint32_t i = 1; i < partition->sets.count; i++)
    {
        tp_layer_set *set = &partition->sets.items[i];
        set->state = TEPHRA_CELL_UNLOADED;
        for (uint32_t layer = 0; layer < partition->layer_count; layer++)
            if (tp_layer_set_has(set, layer))
                set->state = TP_MAX(set->state, tp_layer_state(&partition->layers[layer]));
    }
}

typedef struct request
{
    tp_streamer *streamer;
    tp_partition *partition;
    tephra_cell_state state;
    double priority, range;
} request;

// In the margin a source keeps what is wanted already, and asks for nothing new.
static void ask(void *context, uint32_t index, double distance)
{
    const request *self = context;
    tp_cell *cell = &self->partition->cells[index];
    tephra_cell_state state = TP_MIN(self->state, self->partition->sets.items[cell->layers].state);
    if (distance > self->range)
        state = cell->errand ? TP_MIN(state, self->streamer->errands.items[cell->errand - 1].wanted)
                             : TEPHRA_CELL_UNLOADED;
    tp_errand *errand = state != TEPHRA_CELL_UNLOADED
                            ? tp_streamer_errand(self->streamer, self->partition, cell)
                            : NULL;
    if (!errand)
        return;
    if (errand->asked == TEPHRA_CELL_UNLOADED || self->priority > errand->priority ||
        (self->priority == errand->priority && distance < errand->distance))
    {
        errand->priority = self->priority;
        errand->distance = distance;
    }
    errand->asked = TP_MAX(errand->asked, state);
}

static void survey_scene(tp_streamer *self, tp_partition *partition)
{
    if (self->relayer)
        update_layers(partition);
    for (uint32_t i = 0; i < partition->persistent.count; i++)
        ask(&(request){self, partition, TEPHRA_CELL_ACTIVATED, HUGE_VAL, 0},
            partition->persistent.items[i], 0);
    for (uint32_t i = 0; i < self->sources.count; i++)
    {
        const tephra_source_desc *source = &self->sources.items[i].desc;
        for (uint32_t g = 0; self->sources.items[i].exists && g < partition->grid_count; g++)
        {
            const tp_grid *grid = &partition->grids[g];
            request wish = {self, partition, source->state, source->priority,
                            grid->desc.range * source->range_scale};
            tp_rtree_query(&grid->tree, source->position,
                           wish.range + wish.range * grid->desc.margin, ask, &wish);
        }
    }
}

static void survey(tp_streamer *self)
{
    if (!self->restless)
        return;
    for (uint32_t i = 0; i < self->errands.count; i++)
        self->errands.items[i].asked = TEPHRA_CELL_UNLOADED;
    for (uint32_t i = 0; i < self->loaded.count; i++)
        survey_scene(self, self->loaded.items[i].partition);
    for (uint32_t i = 0; i < self->errands.count; i++)
        self->errands.items[i].wanted = self->errands.items[i].asked;
    self->relayer = false;
    self->restless = self->starved;
}

static tp_node *member_of(const tp_errand *errand, uint32_t index)
{
    const tp_partition *partition = errand->partition;
    return &partition->nodes[partition->members[errand->cell->first + index]];
}

static tp_word *kind_of(const tp_errand *errand, uint32_t index)
{
    return member_of(errand, index)->actor->traits->kind;
}

static void release_members(const tp_streamer *self, const tp_errand *errand, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
    {
        tp_word *kind = kind_of(errand, i);
        if (--kind->holds == 0)
            self->stagehand.release(self->stagehand.user, kind);
    }
}

bool tp_errand_hold(tp_streamer *self, tp_errand *errand)
{
    for (uint32_t i = 0; i < errand->cell->count; i++)
    {
        tp_word *kind = kind_of(errand, i);
        if (kind->holds == 0 && !self->stagehand.hold(self->stagehand.user, kind))
        {
            release_members(self, errand, i);
            self->starved = true;
            return false;
        }
        kind->holds++;
    }
    errand->phase = TP_PHASE_LOADING;
    errand->done = 0;
    return true;
}

// Returns whether the load has ended.
static bool finish_loading(const tp_streamer *self, tp_errand *errand)
{
    for (const tp_word *ready = NULL; errand->done < errand->cell->count; errand->done++)
    {
        const tp_word *kind = kind_of(errand, errand->done);
        if (kind != ready && !self->stagehand.is_ready(self->stagehand.user, kind))
            return false;
        ready = kind;
    }
    errand->phase = TP_PHASE_LOADED;
    errand->done = 0;
    return true;
}

void tp_streamer_stop_node(tp_streamer *self, tp_node *node)
{
    if (node->live.generation != 0 &&
        !self->stagehand.stop(self->stagehand.user, node->actor->traits->kind, node->live))
        node->retired = true;
    node->live = (tp_handle){0};
}

static void lower(tp_streamer *self, tp_errand *errand)
{
    if (errand->wanted < TEPHRA_CELL_ACTIVATED && errand->phase >= TP_PHASE_STARTING)
    {
        for (uint32_t i = 0; i < errand->cell->count; i++)
            tp_streamer_stop_node(self, member_of(errand, i));
        errand->phase = TP_PHASE_LOADED;
        errand->done = 0;
    }
    if (errand->wanted == TEPHRA_CELL_UNLOADED && errand->phase >= TP_PHASE_LOADING)
        release_members(self, errand, errand->cell->count);
}

void tp_streamer_lower(tp_streamer *self)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->errands.count; i++)
    {
        tp_errand *errand = &self->errands.items[i];
        lower(self, errand);
        if (errand->wanted == TEPHRA_CELL_UNLOADED)
            errand->cell->errand = 0;
        else if (kept++ != i)
        {
            errand->cell->errand = kept;
            self->errands.items[kept - 1] = *errand;
        }
    }
    self->errands.count = kept;
}

// An actor that cannot start is left out, and its kind is reported once. Memory may be there later.
static bool start_member(tp_streamer *self, const tp_errand *errand, double *work)
{
    tp_node *node = member_of(errand, errand->done);
    if (node->live.generation != 0 || node->retired)
        return true;
    uint32_t index = (uint32_t)(node - errand->partition->nodes);
    node->live = self->stagehand.start(self->stagehand.user, errand->partition, index, work);
    if (node->live.generation != 0)
        return true;
    if (self->context->last_result == TEPHRA_ERROR_MEMORY)
    {
        self->starved = true;
        return false;
    }
    const tp_traits *traits = node->actor->traits;
    char name[TP_NAME_SIZE];
    if (!traits->kind->refused)
        tp_report(self->context, TEPHRA_LOG_ERROR, "%s%sactor \"%s\" cannot start: %s",
                  traits->source, *traits->source ? ": " : "",
                  tp_node_name(errand->partition, index, name), self->context->last_error);
    traits->kind->refused = true;
    return true;
}

// Returns whether the whole cell is running. The budget parts no cluster of a sane size.
static bool start_cell(tp_streamer *self, tp_errand *errand, double budget, double *work)
{
    errand->phase = TP_PHASE_STARTING;
    for (; errand->done < errand->cell->count; errand->done++)
    {
        bool may_pause = !member_of(errand, errand->done)->clustered ||
                         (errand->partition->confined && *work > TP_MOST_CONFINED_WORK);
        bool spent = may_pause && *work > 0 && *work >= budget;
        if (spent || !start_member(self, errand, work))
            return false;
    }
    errand->phase = TP_PHASE_RUNNING;
    return true;
}

static bool awaits_load(const tp_errand *errand)
{
    return errand->phase == TP_PHASE_WAITING && errand->wanted != TEPHRA_CELL_UNLOADED;
}

static bool awaits_start(const tp_errand *errand)
{
    return (errand->phase == TP_PHASE_LOADED || errand->phase == TP_PHASE_STARTING) &&
           errand->wanted == TEPHRA_CELL_ACTIVATED;
}

// Larger cells come first, as their absence shows from farther.
static bool comes_before(const tp_errand *a, const tp_errand *b)
{
    if (a->priority != b->priority)
        return a->priority > b->priority;
    if (a->cell->level != b->cell->level)
        return a->cell->level > b->cell->level;
    return a->distance < b->distance;
}

static tp_errand *foremost(const tp_streamer *self, bool (*awaits)(const tp_errand *))
{
    tp_errand *best = NULL;
    for (uint32_t i = 0; i < self->errands.count; i++)
        if (awaits(&self->errands.items[i]) &&
            (!best || comes_before(&self->errands.items[i], best)))
            best = &self->errands.items[i];
    return best;
}

static void load_some(tp_streamer *self)
{
    uint32_t loading = 0;
    for (uint32_t i = 0; i < self->errands.count; i++)
    {
        tp_errand *errand = &self->errands.items[i];
        if (errand->phase == TP_PHASE_LOADING && errand->wanted != TEPHRA_CELL_UNLOADED)
        {
            finish_loading(self, errand);
            loading++;
        }
    }
    for (; loading < TP_CELLS_LOADING; loading++)
    {
        tp_errand *errand = foremost(self, awaits_load);
        if (!errand || !tp_errand_hold(self, errand))
            return;
        finish_loading(self, errand);
    }
}

// Loads begin before others end, so that assets which pass from cell to cell are not freed.
bool tp_streamer_step(tp_streamer *self)
{
    self->starved = false;
    tp_streamer_refresh(self);
    self->busy = true;
    survey(self);
    load_some(self);
    tp_streamer_lower(self);
    double work = 0;
    for (tp_errand *errand = foremost(self, awaits_start);
         errand && start_cell(self, errand, self->budget, &work);)
        errand = foremost(self, awaits_start);
    self->busy = false;
    return !self->starved;
}

bool tp_streamer_settle(tp_streamer *self)
{
    self->starved = false;
    tp_streamer_refresh(self);
    self->busy = true;
    survey(self);
    bool any = false;
    for (uint32_t i = 0; i < self->errands.count; i++)
        if (awaits_load(&self->errands.items[i]))
            any |= tp_errand_hold(self, &self->errands.items[i]);
    tp_streamer_lower(self);
    double work = 0;
    for (uint32_t i = 0; i < self->errands.count; i++)
    {
        tp_errand *errand = &self->errands.items[i];
        if (errand->phase == TP_PHASE_LOADING)
            any |= finish_loading(self, errand);
        if (awaits_start(errand))
            any |= start_cell(self, errand, HUGE_VAL, &work);
    }
    self->busy = false;
    return any;
}

void tp_streamer_resume(tp_streamer *self)
{
    self->restless = self->relayer = true;
    survey(self);
    tp_streamer_lower(self);
    double work = 0;
    for (uint32_t i = 0; i < self->errands.count; i++)
    {
        tp_errand *errand = &self->errands.items[i];
        if (errand->urgent && awaits_start(errand))
            start_cell(self, errand, HUGE_VAL, &work);
        errand->urgent = false;
    }
}

tephra_cell_state tp_streamer_cell_state(const tp_streamer *self, const tp_cell *cell)
{
    tp_phase phase = cell->errand ? self->errands.items[cell->errand - 1].phase : TP_PHASE_WAITING;
    if (phase == TP_PHASE_RUNNING)
        return TEPHRA_CELL_ACTIVATED;
    return phase >= TP_PHASE_LOADED ? TEPHRA_CELL_LOADED : TEPHRA_CELL_UNLOADED;
}
