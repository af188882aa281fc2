// Tephra, a scriptable effects engine. This header includes the whole public API.
//
// Errors. A call that can fail returns a tephra_result, or a null pointer or handle, and
// tephra_world_last_error() then says why. The world stays usable after any failure. Faults that
// no call can return, such as a script error during a step, go to the logger and to
// tephra_world_poll_log().
//
// Threads. Calls on one world, and on its renderers, must not overlap; any thread may make them.
// Worlds share nothing. Every callback runs on the calling thread, except the tasks that the world
// hands to tephra_jobs.
//
// Handles. One means something only to the world that gave it. Another world takes it as stale, or
// as one of its own.
//
// Descriptors. Start each from its tephra_*_default() and leave `size` alone: it lets a later
// library accept a descriptor from an earlier header. The library copies what it keeps.
//
// Later releases. They add functions, add values at the ends of enums, and add members at the ends
// of descriptors and of the structs that the library hands out one at a time by pointer. So expect
// events and draw items of kinds that you do not know. Every other struct stays as it is.
//
// Names. tephra_THING_verb() takes that thing's handle. A list is read with *_at() until it returns
// null, and a queue with *_poll_*(). A bare name means one in the world's default pack.
//
// Units are metres, seconds and radians. Y is up, -Z is forward, and colours are linear.
#ifndef TEPHRA_TEPHRA_H
#define TEPHRA_TEPHRA_H

#include <tephra/base.h>
#include <tephra/collider.h>
#include <tephra/definition.h>
#include <tephra/destructible.h>
#include <tephra/draw.h>
#include <tephra/effect.h>
#include <tephra/figure.h>
#include <tephra/host.h>
#include <tephra/look.h>
#include <tephra/mesh.h>
#include <tephra/module.h>
#include <tephra/policy.h>
#include <tephra/profile.h>
#include <tephra/render.h>
#include <tephra/replication.h>
#include <tephra/ring.h>
#include <tephra/scene.h>
#include <tephra/script.h>
#include <tephra/world.h>

#endif
