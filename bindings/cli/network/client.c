// tephra play --connect
#include "census.h"
#include "protocol.h"
#include "session.h"

#include <stdlib.h>
#include <string.h>

static const double parting_patience = 1; // for the server to learn why a client gives up

typedef struct client
{
    tp_session base;
    tp_link *link;
    tp_address server;
    tp_greeting greeting;
    bool leaving;
    bool parted; // the server has been told, or has gone
} client;

// Always returns false.
static bool part(client *self, tp_farewell farewell)
{
    if (!self->parted)
        tp_send_farewell(self->link, 0, farewell);
    double deadline = tp_system_seconds() + parting_patience;
    while (!self->parted && tp_link_has_peers(self->link) && tp_system_seconds() < deadline)
        tp_link_poll(self->link, TP_STEP);
    self->parted = true;
    return false;
}

static bool reject_packet(client *self, tp_reason *reason)
{
    tp_because(reason, "the server at %s sent a malformed packet", self->server.text);
    return part(self, TP_FAREWELL_MALFORMED);
}

// Always returns false.
static bool explain_parting(client *self, uint32_t code, tp_reason *reason)
{
    const char *server = self->server.text;
    self->parted = true;
    switch (code >> TP_FAREWELL_SHIFT)
    {
    case TP_FAREWELL_NONE:
        return tp_because(reason, "lost the server at %s: it stopped answering", server);
    case TP_FAREWELL_VERSION:
        return tp_because(reason,
                          "the server at %s speaks version %u of the protocol, and this tephra %d",
                          server, code & ((1U << TP_FAREWELL_SHIFT) - 1), TP_PROTOCOL_VERSION);
    case TP_FAREWELL_MALFORMED:
        return tp_because(reason, "the server at %s could not read a request", server);
    case TP_FAREWELL_OVERLOAD:
        return tp_because(reason, "the server at %s has too much to send", server);
    default:
        return tp_because(reason, "the server at %s has closed", server);
    }
}

static tp_link_event await(client *self)
{
    double deadline = tp_system_seconds() + self->base.options.timeout;
    tp_link_event event = {TP_LINK_NOTHING};
    while (event.type == TP_LINK_NOTHING && tp_system_seconds() < deadline)
        event = tp_link_poll(self->link, deadline - tp_system_seconds());
    return event;
}

static bool await_packet(client *self, tp_link_event *packet, tp_reason *reason)
{
    *packet = await(self);
    return packet->type == TP_LINK_PACKET || explain_parting(self, packet->code, reason);
}

static bool check_applied(client *self, tephra_world *world, tephra_result result,
                          tp_reason *reason)
{
    if (result == TEPHRA_OK)
        return true;
    tp_because(reason, "cannot follow the server at %s: %s", self->server.text,
               tephra_world_last_error(world));
    return part(self, TP_FAREWELL_CONTENT);
}

static bool take_packet(client *self, tp_player *player, const tp_link_event *packet,
                        tp_reason *reason)
{
    tephra_world *world = player->stage.world;
    tp_shot shot;
    if (tp_packet_kind_of(packet) == TP_PACKET_MESSAGE)
        return check_applied(
            self, world, tephra_world_receive(world, packet->bytes + 1, packet->size - 1), reason);
    if (tp_read_shot(packet, &shot))
        tp_weapons_land(world, &shot);
    else if (!tp_is_bare(packet, TP_PACKET_RESTART))
        return reject_packet(self, reason);
    else if (!tp_player_restart(player))
    {
        tp_because(reason, "cannot restart with the server at %s", self->server.text);
        return part(self, TP_FAREWELL_CONTENT);
    }
    return true;
}

static void finish(client *self, tp_player *player, bool failed, const tp_reason *reason)
{
    self->base.over = true;
    self->base.failed = failed;
    (void)snprintf(self->base.status, sizeof self->base.status, "disconnected");
    if (failed || !self->leaving)
        tp_notices_write(&player->notices, failed ? TEPHRA_LOG_ERROR : TEPHRA_LOG_WARNING,
                         reason->text);
}

static void exchange(tp_session *session, tp_player *player, double seconds)
{
    client *self = (client *)session;
    tp_reason reason;
    while (!session->over)
    {
        tp_link_event event = tp_link_poll(self->link, seconds);
        seconds = 0;
        if (event.type == TP_LINK_NOTHING)
            return;
        if (event.type != TP_LINK_PACKET)
        {
            explain_parting(self, event.code, &reason);
            finish(self, player, event.code >> TP_FAREWELL_SHIFT != TP_FAREWELL_DONE, &reason);
        }
        else if (!take_packet(self, player, &event, &reason))
            finish(self, player, true, &reason);
    }
}

static void fire(tp_session *session, tp_player *player, tp_shot shot)
{
    (void)player;
    if (!session->over)
        tp_send_shot(((client *)session)->link, 0, &shot);
}

static bool check_content(client *self, const tp_stage *stage, tp_reason *reason)
{
    const tp_greeting *shown = &self->greeting;
    const char *server = self->server.text;
    if (strcmp(stage->name, shown->name) != 0)
        tp_because(reason, "the server at %s shows %s, not %s", server, shown->name,
                   tp_stage_title(stage));
    else if (stage->props.count != shown->count)
        tp_because(reason, "the server at %s has %u of %s, not %u", server, shown->count,
                   shown->name, stage->props.count);
    else if (tp_census_digest(stage) != shown->digest)
        tp_because(reason, "the server at %s has a different %s: use the same packs", server,
                   shown->name);
    else
        return true;
    return part(self, TP_FAREWELL_CONTENT);
}

static bool begin(tp_session *session, tp_player *player, tp_reason *reason)
{
    client *self = (client *)session;
    tephra_world *world = player->stage.world;
    tp_link_event packet;
    if (!check_content(self, &player->stage, reason))
        return false;
    tp_link_send(self->link, 0, TP_PACKET_JOIN, NULL, 0);
    if (!await_packet(self, &packet, reason))
        return false;
    if (tp_packet_kind_of(&packet) != TP_PACKET_SNAPSHOT)
        return reject_packet(self, reason);
    if (!check_applied(self, world, tephra_world_restore(world, packet.bytes + 1, packet.size - 1),
                       reason))
        return false;
    (void)snprintf(session->status, sizeof session->status, "client of %s", self->server.text);
    printf("Joined %s on %s\n", player->stage.name, self->server.text);
    (void)fflush(stdout);
    tp_shot shot;
    for (uint32_t i = 0; tp_stage_opening_shot(&player->stage, i, &shot); i++)
        fire(session, player, shot);
    return true;
}

// The server answers this after every earlier request, so none of their results is missed.
static void end(tp_session *session, tp_player *player)
{
    client *self = (client *)session;
    self->leaving = true;
    if (!session->over)
        tp_link_send(self->link, 0, TP_PACKET_LEAVE, NULL, 0);
    double deadline = tp_system_seconds() + session->options.timeout;
    while (!session->over && tp_system_seconds() < deadline)
        exchange(session, player, TP_STEP);
    if (session->over)
        return;
    tp_reason reason;
    explain_parting(self, 0, &reason);
    finish(self, player, true, &reason);
}

// One that has not parted by now could not load what the server shows.
static void destroy(tp_session *session)
{
    client *self = (client *)session;
    part(self, TP_FAREWELL_CONTENT);
    tp_link_destroy(self->link);
    free(self);
}

// What the command line leaves open is the server's to say.
static bool meet(client *self, tp_reason *reason)
{
    tp_options *options = &self->base.options;
    self->server = tp_link_peer_address(self->link, 0);
    tp_link_set_patience(self->link, 0, options->timeout);
    tp_link_event event = await(self);
    if (event.type != TP_LINK_CONNECTED)
    {
        self->parted = true;
        return tp_because(reason, "cannot connect to %s: no server answers there, or it is full",
                          self->server.text);
    }
    if (!await_packet(self, &event, reason))
        return false;
    if (!tp_read_greeting(&event, &self->greeting))
        return reject_packet(self, reason);
    if (!options->effect && !tp_stage_named_target(options))
        options->effect = self->greeting.name;
    if (!options->count)
        options->count = self->greeting.count;
    printf("The server at %s shows %s\n", self->server.text, self->greeting.name);
    return true;
}

tp_session *tp_client_create(const tp_options *options, tp_reason *reason)
{
    client *self = calloc(1, sizeof *self);
    if (!self)
    {
        tp_because(reason, "out of memory");
        return NULL;
    }
    self->base = (tp_session){begin, exchange, fire, end, destroy, .options = *options};
    self->link = tp_link_connect(options->host, options->port, TP_PROTOCOL_VERSION, reason);
    self->parted = !self->link;
    if (self->link && meet(self, reason))
        return &self->base;
    destroy(&self->base);
    return NULL;
}
