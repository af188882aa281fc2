// Reliable, ordered packets over UDP and IPv4, through ENet.
#ifndef TEPHRA_CLI_LINK_H
#define TEPHRA_CLI_LINK_H

#include "common/messages.h"

enum
{
    TP_MOST_PEERS = 32,
    TP_ADDRESS_SIZE = 24,
};

typedef struct tp_link tp_link;

/// A port of 0 is any that is free. Each returns null on failure.
tp_link *tp_link_listen(const char *host, uint16_t port, tp_reason *reason);
/// The server becomes peer 0 if it answers, and is told `code`.
tp_link *tp_link_connect(const char *host, uint16_t port, uint32_t code, tp_reason *reason);

/// Null is ignored.
void tp_link_destroy(tp_link *link);

typedef enum tp_link_event_type
{
    TP_LINK_NOTHING,
    TP_LINK_CONNECTED,
    TP_LINK_PACKET,
    TP_LINK_DISCONNECTED,
} tp_link_event_type;

typedef struct tp_link_event
{
    tp_link_event_type type;
    uint32_t peer;
    uint32_t code;        ///< What the peer connected or left with. 0 if it fell silent.
    const uint8_t *bytes; ///< Valid until the next poll.
    size_t size;
} tp_link_event;

/// Sends what is waiting, and waits up to `seconds` for something to happen.
tp_link_event tp_link_poll(tp_link *link, double seconds);

/// Sends one byte and then the others.
bool tp_link_send(tp_link *link, uint32_t peer, uint8_t first, const void *bytes, size_t size);

/// Disconnects a peer once it has all that was sent. `code` must not be 0.
void tp_link_dismiss(tp_link *link, uint32_t peer, uint32_t code);

/// Whether any peer is connected, or is yet to finish leaving.
bool tp_link_has_peers(const tp_link *link);

/// How long the peer may be silent before it is lost.
void tp_link_set_patience(tp_link *link, uint32_t peer, double seconds);

typedef struct tp_address
{
    char text[TP_ADDRESS_SIZE]; ///< As in "127.0.0.1:4000".
} tp_address;

tp_address tp_link_own_address(const tp_link *link);
tp_address tp_link_peer_address(const tp_link *link, uint32_t peer);

#endif
