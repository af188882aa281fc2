// A player's part in a shared world, as its server or as a client.
#ifndef TEPHRA_CLI_SESSION_H
#define TEPHRA_CLI_SESSION_H

#include "player/player.h"

/// A server's or a client's own state begins with this.
typedef struct tp_session tp_session;
struct tp_session
{
    /// Once the player is open. A client then has the server's damage.
    bool (*begin)(tp_session *session, tp_player *player, tp_reason *reason);
    /// Sends what there is to send, and deals with all that comes within `seconds`.
    void (*exchange)(tp_session *session, tp_player *player, double seconds);
    /// A server fires it, and a client asks the server to.
    void (*fire)(tp_session *session, tp_player *player, tp_shot shot);
    /// Takes leave of the others, once each has all that is due to it.
    void (*end)(tp_session *session, tp_player *player);
    void (*destroy)(tp_session *session);

    tp_options options; ///< For the player. A client's say what the server shows.
    char status[96];    ///< Such as "serving on 127.0.0.1:4000 to 2".
    bool over, failed;  ///< A client's connection has ended; and not by either side's wish.
};

/// Each returns null on failure.
tp_session *tp_server_create(const tp_options *options, tp_reason *reason);
tp_session *tp_client_create(const tp_options *options, tp_reason *reason);

#endif
