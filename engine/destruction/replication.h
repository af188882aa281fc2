// Moving damage records as bytes. docs/replication.md has the formats.
#ifndef TEPHRA_DESTRUCTION_REPLICATION_H
#define TEPHRA_DESTRUCTION_REPLICATION_H

#include "destruction/destruction.h"

// These do nothing unless the world is a server and the object has an id.

/// Makes room for all that a hit on this many pieces can send.
tephra_result tp_reserve_messages(tp_destruction *self, const tp_record *record, uint32_t pieces);
/// Lists the pieces that are to leave with the next request.
void tp_send_hit(tp_destruction *self, const tp_object *object, const tp_request *request);
void tp_send_break(tp_destruction *self, const tp_object *object, const tp_request *request);
void tp_send_notice(tp_destruction *self, const tp_record *record);
/// Makes its own room, and fails only for want of memory.
bool tp_send_gone(tp_destruction *self, const tp_record *record);

const void *tp_poll_outgoing(tp_destruction *self, size_t *size);
tephra_result tp_receive(tp_destruction *self, const void *bytes, size_t size);

const void *tp_snapshot(tp_destruction *self, size_t *size);
tephra_result tp_restore(tp_destruction *self, const void *bytes, size_t size);

#endif
