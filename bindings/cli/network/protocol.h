// What the player's server and clients say to each other. docs/multiplayer.md gives the layouts.
#ifndef TEPHRA_CLI_PROTOCOL_H
#define TEPHRA_CLI_PROTOCOL_H

#include "link.h"
#include "stage/stage.h"

enum
{
    TP_PROTOCOL_VERSION = 1, ///< A client connects with this.
    TP_FAREWELL_SHIFT = 24,  ///< A peer leaves with a tp_farewell above its version.
};

/// A packet's first byte.
typedef enum tp_packet_kind
{
    TP_PACKET_GREETING = 1,
    TP_PACKET_JOIN,
    TP_PACKET_SNAPSHOT,
    TP_PACKET_MESSAGE,
    TP_PACKET_SHOT,
    TP_PACKET_RESTART,
    TP_PACKET_LEAVE,
} tp_packet_kind;

typedef enum tp_farewell
{
    TP_FAREWELL_NONE, ///< It fell silent.
    TP_FAREWELL_DONE,
    TP_FAREWELL_VERSION,
    TP_FAREWELL_CONTENT,
    TP_FAREWELL_MALFORMED,
    TP_FAREWELL_OVERLOAD,
} tp_farewell;

/// What a server shows.
typedef struct tp_greeting
{
    uint64_t digest;
    uint32_t count;
    char name[TP_NAME_SIZE];
} tp_greeting;

bool tp_send_greeting(tp_link *link, uint32_t peer, const tp_greeting *greeting);
bool tp_send_shot(tp_link *link, uint32_t peer, const tp_shot *shot);
void tp_send_farewell(tp_link *link, uint32_t peer, tp_farewell farewell);

/// 0 for an empty packet.
unsigned tp_packet_kind_of(const tp_link_event *packet);

/// Each returns false unless the packet is exactly that, with every value in range.
bool tp_read_greeting(const tp_link_event *packet, tp_greeting *greeting);
bool tp_read_shot(const tp_link_event *packet, tp_shot *shot);
bool tp_is_bare(const tp_link_event *packet, tp_packet_kind kind);

#endif
