#include "assets/mesh_loader.h"

static void append(tp_load_list *list, tp_load *load)
{
    load->list = list;
    load->previous = list->last;
    load->next = NULL;
    *(list->last ? &list->last->next : &list->first) = load;
    list->last = load;
}

static tp_load *unlist(tp_load *load)
{
    if (!load)
        return NULL;
    *(load->previous ? &load->previous->next : &load->list->first) = load->next;
    *(load->next ? &load->next->previous : &load->list->last) = load->previous;
    load->list = NULL;
    return load;
}

static tp_load *most_urgent(const tp_loader *loader)
{
    tp_load *high = loader->queues[TP_PRIORITY_HIGH].first;
    return high ? high : loader->queues[TP_PRIORITY_LOW].first;
}

static bool is_queued(const tp_loader *loader, const tp_load *load)
{
    return load && load->list == &loader->queues[load->priority];
}

static bool is_cancelled(const void *work)
{
    const tp_load *load = work;
    return atomic_load_explicit(&load->cancelled, memory_order_relaxed);
}

static void serve(void *argument)
{
    tp_loader *loader = argument;
    tp_monitor_lock(&loader->monitor);
    while (!loader->stopping)
    {
        tp_load *load = loader->running = unlist(most_urgent(loader));
        if (!load)
        {
            tp_monitor_wait(&loader->monitor);
            continue;
        }
        tp_monitor_unlock(&loader->monitor);
        loader->far_context.work = load;
        tp_load_run(load, &loader->far_context);
        tp_load_bind(load, &loader->near_context);
        tp_monitor_lock(&loader->monitor);
        loader->running = NULL;
        append(&loader->returned, load);
        atomic_store(&loader->far_bytes, loader->far_context.bytes);
        atomic_store(&loader->has_returned, true);
        tp_monitor_wake_all(&loader->monitor);
    }
    tp_monitor_unlock(&loader->monitor);
}

tp_loader *tp_loader_create(tp_context *world, bool threaded)
{
    tp_loader *loader = tp_allocate_zeroed(world, sizeof *loader);
    if (!loader)
        return NULL;
    if (!tp_monitor_init(&loader->monitor))
    {
        tp_release(world, loader, sizeof *loader);
        tp_fail(world, TEPHRA_ERROR_MEMORY, "the system has no room for a lock");
        return NULL;
    }
    tephra_allocator allocator = threaded ? (tephra_allocator){0} : world->allocator;
    tp_context_init(&loader->near_context, allocator, (tephra_logger){0}, NULL);
    tp_context_init(&loader->far_context, allocator, (tephra_logger){0}, NULL);
    loader->far_context.is_cancelled = is_cancelled;
    loader->thread = (tp_thread){.main = serve, .argument = loader};
    loader->may_start = threaded;
    return loader;
}

void tp_loader_stop(tp_loader *loader)
{
    loader->may_start = false;
    if (!loader->started)
        return;
    tp_monitor_lock(&loader->monitor);
    loader->stopping = true;
    if (loader->running)
        atomic_store(&loader->running->cancelled, true);
    tp_monitor_wake_all(&loader->monitor);
    tp_monitor_unlock(&loader->monitor);
    tp_thread_join(&loader->thread);
    loader->started = false;
}

void tp_loader_destroy(tp_loader *loader, tp_context *world)
{
    tp_monitor_destroy(&loader->monitor);
    tp_release(world, loader, sizeof *loader);
}

static void put(tp_loader *loader, tp_load_list *list, tp_load *load)
{
    tp_monitor_lock(&loader->monitor);
    append(list, load);
    if (is_queued(loader, load))
        tp_monitor_wake_all(&loader->monitor);
    tp_monitor_unlock(&loader->monitor);
}

void tp_loader_queue(tp_loader *loader, tp_load *load)
{
    put(loader, &loader->queues[load->priority], load);
    if (loader->may_start)
        loader->started = tp_thread_start(&loader->thread);
    loader->may_start = false;
}

void tp_loader_return(tp_loader *loader, tp_load *load)
{
    put(loader, &loader->returned, load);
    atomic_store(&loader->has_returned, true);
}

void tp_loader_park(tp_loader *loader, tp_load *load)
{
    put(loader, &loader->parked, load);
}

void tp_loader_hurry(tp_loader *loader, tp_load *load)
{
    if (load->priority == TP_PRIORITY_HIGH)
        return;
    tp_monitor_lock(&loader->monitor);
    if (is_queued(loader, load))
        append(&loader->queues[TP_PRIORITY_HIGH], unlist(load));
    load->priority = TP_PRIORITY_HIGH;
    tp_monitor_unlock(&loader->monitor);
}

bool tp_loader_withdraw(tp_loader *loader, tp_load *load)
{
    tp_monitor_lock(&loader->monitor);
    bool listed = load->list && unlist(load);
    tp_monitor_unlock(&loader->monitor);
    return listed;
}

tp_load *tp_loader_take(tp_loader *loader)
{
    if (!atomic_load(&loader->has_returned))
        return NULL;
    tp_monitor_lock(&loader->monitor);
    tp_load *load = unlist(loader->returned.first);
    atomic_store(&loader->has_returned, loader->returned.first != NULL);
    tp_monitor_unlock(&loader->monitor);
    return load;
}

static tp_load *first_listed(const tp_loader *loader)
{
    return loader->returned.first ? loader->returned.first : most_urgent(loader);
}

tp_load *tp_loader_await(tp_loader *loader, tp_load *only)
{
    tp_monitor_lock(&loader->monitor);
    while (only ? loader->running == only : loader->running && !first_listed(loader))
        tp_monitor_wait(&loader->monitor);
    tp_load *load = only ? only : first_listed(loader);
    bool must_run = is_queued(loader, load);
    load = must_run || (load && load->list == &loader->returned) ? unlist(load) : NULL;
    tp_monitor_unlock(&loader->monitor);
    if (must_run)
        tp_load_run(load, &loader->near_context);
    return load;
}

tp_load *tp_loader_take_any(tp_loader *loader)
{
    tp_monitor_lock(&loader->monitor);
    tp_load *load = unlist(loader->parked.first ? loader->parked.first : first_listed(loader));
    tp_monitor_unlock(&loader->monitor);
    return load;
}

uint64_t tp_loader_bytes(const tp_loader *loader)
{
    return loader->near_context.bytes + atomic_load(&loader->far_bytes);
}
