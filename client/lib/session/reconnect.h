// Replaces a lost connection, and brings the new one to where the old one was.

#pragma once

#include "inbox.h"
#include "session.h"
#include "sticky_requests.h"

// The stages follow in this order, and a loss at any of them leads back to waiting.
typedef enum {
    RECONNECT_WAITING,
    RECONNECT_GREETING,
    RECONNECT_RESUMING,    // the player's place
    RECONNECT_JOINING,     // afresh, if there was no such place or it has gone
    RECONNECT_SUBSCRIBING, // The caller can make requests from here on.
    RECONNECT_CONNECTED,
} reconnect_stage;

// Times are in seconds, on the monotonic clock.
typedef struct {
    session *session;
    mirror *world;
    bool wanted;
    double timeout, connect_timeout; // for all attempts, and for each
    bool armed;                      // from the first welcome until giving up
    reconnect_stage stage;           // starts as RECONNECT_CONNECTED
    double idle_timeout;             // of the last connection that was welcomed
    double lost_at, retry_at, restored_at;
    unsigned attempts;
    uint64_t numbers_used_at_loss; // by the session

    // The requests that await their answers: the caller's, and the library's own. Each is kept as the reply
    // that it expects, with the request's bytes if it is sticky.
    inbox unanswered, own;
    sticky_requests sticky;
    bool resumed;
    struct {
        uint64_t tick, restored_tick;
        uint32_t restores;
    } known;            // of the joined world, when the client was last in it
    fault join_refusal; // has no code unless the client was kept out of its world
    inbox notices;      // messages of the library's own making, for the caller
} reconnect;

void reconnect_free(reconnect *self);

// Takes note of a request that has been sent.
void reconnect_note_request(reconnect *self, const pb_client_message *request);

// Takes note of a message that the client has absorbed. Returns whether it is for the caller too.
bool reconnect_note_message(reconnect *self, const pb_server_message *message);

// Does what is due: reacts to a closed connection, opens the next one or gives up.
void reconnect_advance(reconnect *self, double now);

// When there is next something to do about a closed connection.
double reconnect_next_due(const reconnect *self);

// Whether the request went with an earlier connection, and nothing more will be heard of it.
bool reconnect_has_abandoned(const reconnect *self, detent_request request);
