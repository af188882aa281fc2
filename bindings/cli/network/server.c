// tephra play --serve
#include "census.h"
#include "protocol.h"
#include "session.h"

#include <stdlib.h>
#include <string.h>

static const double loading_patience = 60; // a client is silent while it loads what is shown
static const double closing_patience = 2;
static const int most_events = 1024; // in one exchange, so that a flood cannot stop the clock

typedef enum standing
{
    ABSENT, // or on its way out
    GREETED,
    JOINED,
} standing;

typedef struct guest
{
    standing standing;
    tephra_source source; // where it last fired from, in a scene
} guest;

typedef struct server
{
    tp_session base;
    tp_link *link;
    guest guests[TP_MOST_PEERS];
    uint64_t showings; // the player's count, when it was last looked at
} server;

static void update_status(server *self)
{
    uint32_t count = 0;
    for (uint32_t peer = 0; peer < TP_MOST_PEERS; peer++)
        count += self->guests[peer].standing == JOINED;
    (void)snprintf(self->base.status, sizeof self->base.status, "serving on %s to %u",
                   tp_link_own_address(self->link).text, count);
}

static void announce(const server *self, uint32_t peer, const char *news)
{
    printf("%s %s\n", tp_link_peer_address(self->link, peer).text, news);
    (void)fflush(stdout);
}

static void forget(server *self, tp_player *player, uint32_t peer)
{
    tephra_source_remove(player->stage.world, self->guests[peer].source);
    self->guests[peer] = (guest){0};
    update_status(self);
}

static void dismiss(server *self, tp_player *player, uint32_t peer, tp_farewell farewell,
                    const char *news)
{
    announce(self, peer, news);
    tp_send_farewell(self->link, peer, farewell);
    forget(self, player, peer);
}

// A client that missed one packet would differ for good.
static void check_sent(server *self, tp_player *player, uint32_t peer, bool sent)
{
    if (!sent)
        dismiss(self, player, peer, TP_FAREWELL_OVERLOAD, "was dropped: there is too much to send");
}

static void broadcast(server *self, tp_player *player, tp_packet_kind kind, const void *bytes,
                      size_t size)
{
    for (uint32_t peer = 0; peer < TP_MOST_PEERS; peer++)
        if (self->guests[peer].standing == JOINED)
            check_sent(self, player, peer, tp_link_send(self->link, peer, kind, bytes, size));
}

static void send_news(server *self, tp_player *player)
{
    if (self->showings != player->showings)
    {
        self->showings = player->showings;
        for (uint32_t peer = 0; peer < TP_MOST_PEERS; peer++)
            self->guests[peer].source = (tephra_source){0}; // it went with its world
        broadcast(self, player, TP_PACKET_RESTART, NULL, 0);
    }
    const void *bytes = NULL;
    for (size_t size = 0; (bytes = tephra_world_poll_message(player->stage.world, &size));)
        broadcast(self, player, TP_PACKET_MESSAGE, bytes, size);
}

// The damage goes first, so that a client has the fragments that a blast is to push.
static void fire(tp_session *session, tp_player *player, tp_shot shot)
{
    server *self = (server *)session;
    if (!tp_weapons_fire(player->stage.world, &shot))
        return;
    send_news(self, player);
    for (uint32_t peer = 0; shot.weapon != TP_WEAPON_GUN && peer < TP_MOST_PEERS; peer++)
        if (self->guests[peer].standing == JOINED)
            check_sent(self, player, peer, tp_send_shot(self->link, peer, &shot));
}

// What a client sees must be running here, to be hit.
static void stream_in(guest *shooter, tephra_world *world, tephra_position eye)
{
    if (shooter->source.generation == 0)
        shooter->source = tephra_world_add_source(world, NULL);
    tephra_source_move(world, shooter->source, eye);
    tephra_world_wait_for_assets(world);
}

static void greet(server *self, tp_player *player, uint32_t peer, uint32_t version)
{
    tp_link_set_patience(self->link, peer, loading_patience);
    if (version != TP_PROTOCOL_VERSION)
    {
        tp_reason news;
        tp_because(&news, "was refused: it speaks version %u of the protocol, and this tephra %d",
                   version, TP_PROTOCOL_VERSION);
        dismiss(self, player, peer, TP_FAREWELL_VERSION, news.text);
        return;
    }
    tp_greeting greeting = {tp_census_digest(&player->stage), player->stage.props.count, ""};
    memcpy(greeting.name, player->stage.name, sizeof greeting.name);
    self->guests[peer].standing = GREETED;
    check_sent(self, player, peer, tp_send_greeting(self->link, peer, &greeting));
}

static void admit(server *self, tp_player *player, uint32_t peer)
{
    send_news(self, player);
    size_t size = 0;
    const void *snapshot = tephra_world_snapshot(player->stage.world, &size);
    self->guests[peer].standing = JOINED;
    tp_link_set_patience(self->link, peer, self->base.options.timeout);
    update_status(self);
    announce(self, peer, "joined");
    check_sent(self, player, peer,
               snapshot && tp_link_send(self->link, peer, TP_PACKET_SNAPSHOT, snapshot, size));
}

static void take_packet(server *self, tp_player *player, const tp_link_event *packet)
{
    guest *sender = &self->guests[packet->peer];
    tp_shot shot;
    if (sender->standing == GREETED && tp_is_bare(packet, TP_PACKET_JOIN))
        admit(self, player, packet->peer);
    else if (sender->standing == JOINED && tp_read_shot(packet, &shot))
    {
        if (player->stage.subject == TP_SUBJECT_SCENE)
            stream_in(sender, player->stage.world, shot.from);
        fire(&self->base, player, shot);
    }
    else if (tp_is_bare(packet, TP_PACKET_LEAVE))
        dismiss(self, player, packet->peer, TP_FAREWELL_DONE, "left");
    else
        dismiss(self, player, packet->peer, TP_FAREWELL_MALFORMED,
                "was dropped: it sent a malformed packet");
}

static const char *why_gone(uint32_t code)
{
    switch (code >> TP_FAREWELL_SHIFT)
    {
    case TP_FAREWELL_NONE:
        return "was lost: it stopped answering";
    case TP_FAREWELL_CONTENT:
        return "left: its content is not the server's";
    default:
        return "left";
    }
}

static void take_event(server *self, tp_player *player, const tp_link_event *event)
{
    if (event->type == TP_LINK_CONNECTED)
        greet(self, player, event->peer, event->code);
    else if (self->guests[event->peer].standing == ABSENT)
        return;
    else if (event->type == TP_LINK_PACKET)
        take_packet(self, player, event);
    else
    {
        announce(self, event->peer, why_gone(event->code));
        forget(self, player, event->peer);
    }
}

static void exchange(tp_session *session, tp_player *player, double seconds)
{
    server *self = (server *)session;
    send_news(self, player);
    tp_link_event event = tp_link_poll(self->link, seconds);
    for (int count = 1; event.type != TP_LINK_NOTHING; count++)
    {
        take_event(self, player, &event);
        if (count == most_events)
            break;
        event = tp_link_poll(self->link, 0);
    }
}

static bool begin(tp_session *session, tp_player *player, tp_reason *reason)
{
    server *self = (server *)session;
    if (!player->stage.name[0])
        return tp_because(reason, "there is nothing to serve");
    self->showings = player->showings;
    update_status(self);
    printf("Serving %s on %s%s\n", player->stage.name, tp_link_own_address(self->link).text,
           session->options.given & TP_FLAG_DEDICATED ? " (dedicated)" : "");
    (void)fflush(stdout);
    return true;
}

static void end(tp_session *session, tp_player *player)
{
    server *self = (server *)session;
    send_news(self, player);
    for (uint32_t peer = 0; peer < TP_MOST_PEERS; peer++)
        if (self->guests[peer].standing != ABSENT)
            tp_send_farewell(self->link, peer, TP_FAREWELL_DONE);
    double deadline = tp_system_seconds() + closing_patience;
    while (tp_link_has_peers(self->link) && tp_system_seconds() < deadline)
        tp_link_poll(self->link, TP_STEP);
}

static void destroy(tp_session *session)
{
    tp_link_destroy(((server *)session)->link);
    free(session);
}

tp_session *tp_server_create(const tp_options *options, tp_reason *reason)
{
    server *self = calloc(1, sizeof *self);
    if (!self)
    {
        tp_because(reason, "out of memory");
        return NULL;
    }
    self->base = (tp_session){begin, exchange, fire, end, destroy, .options = *options};
    self->link = tp_link_listen(options->host ? options->host : "127.0.0.1", options->port, reason);
    if (self->link)
        return &self->base;
    free(self);
    return NULL;
}
