// Keeping destruction the same on several machines, and in saved games. The host carries the bytes.
#ifndef TEPHRA_REPLICATION_H
#define TEPHRA_REPLICATION_H

#include <tephra/base.h>

/// Takes a server's oldest unsent message, or returns null. Every client must receive each one, in
/// order. Valid until the next call on this world. While 16 MiB are unsent, damage to objects that
/// have an id is refused.
TEPHRA_API const void *tephra_world_poll_message(tephra_world *world, size_t *size);

/// Applies a server's message on a client, first waiting for the object's meshes if it is placed.
/// One that is refused changes nothing, and nor does a second copy.
TEPHRA_API tephra_result tephra_world_receive(tephra_world *world, const void *bytes, size_t size);

/// The damage of every object that has an id, placed or not. Returns null on failure. Valid until
/// the next call of this function.
TEPHRA_API const void *tephra_world_snapshot(tephra_world *world, size_t *size);

/// Replaces all such damage with a snapshot's. A broken object is hidden and makes no fragments.
/// Truncated, corrupt or newer data is refused whole. A server drops its unsent messages, and must
/// send its clients a new snapshot.
TEPHRA_API tephra_result tephra_world_restore(tephra_world *world, const void *bytes, size_t size);

#endif
