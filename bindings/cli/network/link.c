#include "link.h"

#include <enet/enet.h>

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum
{
    MOST_WAITING_BYTES = 1 << 16, // of one client's requests, each of which is under 100
    LOOPBACK_NETWORK = 127,
};

struct tp_link
{
    ENetHost *host;
    ENetPacket *packet; // of the latest event
};

static tp_address describe(const ENetAddress *address)
{
    char host[16] = "?";
    tp_address result;
    enet_address_get_host_ip(address, host, sizeof host);
    (void)snprintf(result.text, sizeof result.text, "%s:%u", host, address->port);
    return result;
}

static const char *why_not_bound(void)
{
#ifdef _WIN32
    int error = WSAGetLastError();
    bool taken = error == WSAEADDRINUSE, foreign = error == WSAEADDRNOTAVAIL;
    const char *other = "the system refuses it";
#else
    bool taken = errno == EADDRINUSE, foreign = errno == EADDRNOTAVAIL;
    const char *other = strerror(errno);
#endif
    if (taken)
        return "the port is in use";
    return foreign ? "that is not an address of this machine" : other;
}

static tp_link *start(const char *host, ENetAddress *address, tp_reason *reason)
{
    tp_link *link = calloc(1, sizeof *link);
    if (!link || enet_initialize() != 0)
    {
        free(link);
        tp_because(reason, "cannot start the network");
        return NULL;
    }
    if (enet_address_set_host(address, host) == 0)
        return link;
    tp_because(reason, "cannot find an IPv4 address for %s", host);
    tp_link_destroy(link);
    return NULL;
}

tp_link *tp_link_listen(const char *host, uint16_t port, tp_reason *reason)
{
    ENetAddress address = {.port = port};
    tp_link *link = start(host, &address, reason);
    if (!link)
        return NULL;
    link->host = enet_host_create(&address, TP_MOST_PEERS, 1, 0, 0);
    if (link->host)
    {
        link->host->maximumWaitingData = MOST_WAITING_BYTES;
        return link;
    }
    const char *cause = why_not_bound();
    tp_because(reason, "cannot serve on %s: %s", describe(&address).text, cause);
    tp_link_destroy(link);
    return NULL;
}

tp_link *tp_link_connect(const char *host, uint16_t port, uint32_t code, tp_reason *reason)
{
    ENetAddress address = {.port = port};
    tp_link *link = start(host, &address, reason);
    if (!link)
        return NULL;
    // The client of a server on this machine opens no port to others.
    bool is_local = ENET_NET_TO_HOST_32(address.host) >> 24 == LOOPBACK_NETWORK;
    ENetAddress own = {is_local ? address.host : ENET_HOST_ANY, ENET_PORT_ANY};
    link->host = enet_host_create(&own, 1, 1, 0, 0);
    if (link->host && enet_host_connect(link->host, &address, 1, code))
        return link;
    tp_because(reason, "cannot open a connection to %s", describe(&address).text);
    tp_link_destroy(link);
    return NULL;
}

void tp_link_destroy(tp_link *link)
{
    if (!link)
        return;
    enet_packet_destroy(link->packet);
    enet_host_destroy(link->host);
    enet_deinitialize();
    free(link);
}

static enet_uint32 milliseconds(double seconds)
{
    return (enet_uint32)ceil(fmax(seconds, 0) * 1000);
}

tp_link_event tp_link_poll(tp_link *link, double seconds)
{
    enet_packet_destroy(link->packet);
    link->packet = NULL;
    ENetEvent event;
    if (enet_host_service(link->host, &event, milliseconds(seconds)) <= 0)
        return (tp_link_event){TP_LINK_NOTHING};
    uint32_t peer = (uint32_t)(event.peer - link->host->peers);
    if (event.type == ENET_EVENT_TYPE_CONNECT)
        return (tp_link_event){TP_LINK_CONNECTED, peer, .code = event.data};
    if (event.type == ENET_EVENT_TYPE_DISCONNECT)
        return (tp_link_event){TP_LINK_DISCONNECTED, peer, .code = event.data};
    link->packet = event.packet;
    return (tp_link_event){TP_LINK_PACKET, peer, 0, event.packet->data, event.packet->dataLength};
}

bool tp_link_send(tp_link *link, uint32_t peer, uint8_t first, const void *bytes, size_t size)
{
    ENetPacket *packet = enet_packet_create(NULL, 1 + size, ENET_PACKET_FLAG_RELIABLE);
    if (!packet)
        return false;
    packet->data[0] = first;
    if (size > 0)
        memcpy(packet->data + 1, bytes, size);
    if (enet_peer_send(&link->host->peers[peer], 0, packet) == 0)
        return true;
    enet_packet_destroy(packet);
    return false;
}

void tp_link_dismiss(tp_link *link, uint32_t peer, uint32_t code)
{
    enet_peer_disconnect_later(&link->host->peers[peer], code);
}

bool tp_link_has_peers(const tp_link *link)
{
    for (size_t i = 0; i < link->host->peerCount; i++)
        if (link->host->peers[i].state != ENET_PEER_STATE_DISCONNECTED)
            return true;
    return false;
}

void tp_link_set_patience(tp_link *link, uint32_t peer, double seconds)
{
    enet_peer_timeout(&link->host->peers[peer], 0, milliseconds(seconds), milliseconds(seconds));
}

tp_address tp_link_own_address(const tp_link *link)
{
    return describe(&link->host->address);
}

tp_address tp_link_peer_address(const tp_link *link, uint32_t peer)
{
    return describe(&link->host->peers[peer].address);
}
