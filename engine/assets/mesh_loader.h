// The queues of loads, and the thread that runs them. Every call is for the world's thread.
#ifndef TEPHRA_ASSETS_MESH_LOADER_H
#define TEPHRA_ASSETS_MESH_LOADER_H

#include "assets/mesh_load.h"
#include "base/platform.h"

typedef struct tp_load_list
{
    tp_load *first, *last;
} tp_load_list;

/// The two contexts share an allocator, and either may free what the other has allocated.
typedef struct tp_loader
{
    tp_monitor monitor;
    tp_thread thread;
    bool may_start, started, stopping;
    tp_load *running; // on the thread
    tp_load_list queues[TP_PRIORITY_HIGH + 1];
    tp_load_list returned; // for the world's thread to look at
    tp_load_list parked;   // until their whole meshes arrive
    atomic_bool has_returned;
    atomic_uint_least64_t far_bytes;      // `far_context.bytes`, as of the latest load to return
    tp_context near_context, far_context; // of the world's thread, and of the loader's
} tp_loader;

/// Loads use the C library's memory if there is to be a thread, and otherwise the host's.
tp_loader *tp_loader_create(tp_context *world, bool threaded);
/// Cancels the load that is running, and ends the thread for good.
void tp_loader_stop(tp_loader *loader);
void tp_loader_destroy(tp_loader *loader, tp_context *world);

// These three take a load that the caller has in hand.
void tp_loader_queue(tp_loader *loader, tp_load *load);
void tp_loader_return(tp_loader *loader, tp_load *load);
void tp_loader_park(tp_loader *loader, tp_load *load);

void tp_loader_hurry(tp_loader *loader, tp_load *load);
/// Takes a load in hand, unless some thread has it.
bool tp_loader_withdraw(tp_loader *loader, tp_load *load);

/// The next load that has returned, in hand, or null.
tp_load *tp_loader_take(tp_loader *loader);
/// The same, but it blocks, or runs a load itself. It is for `only`, or any if that is null.
/// Returns null if there is nothing to wait for.
tp_load *tp_loader_await(tp_loader *loader, tp_load *only);
/// Any load that is in a list, in hand, or null.
tp_load *tp_loader_take_any(tp_loader *loader);

uint64_t tp_loader_bytes(const tp_loader *loader);

#endif
