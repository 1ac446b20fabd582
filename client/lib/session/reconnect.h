// Replaces a lost connection, and brings the new one to where the old one was.

#pragma once

#include "fault.h"
#include "inbox.h"
#include "pending_requests.h"
#include "sticky_requests.h"

// The stages follow in this order, and a loss at any of them leads back to waiting.
typedef enum {
    RECOVERY_WAITING,
    RECOVERY_GREETING,
    RECOVERY_RESUMING,    // the player's place
    RECOVERY_JOINING,     // afresh, if there was no such place or it has gone
    RECOVERY_SUBSCRIBING, // The caller can make requests from here on.
    RECOVERY_CONNECTED,
} recovery_stage;

// Times are in seconds, on the monotonic clock.
typedef struct {
    bool wanted;
    bool armed; // from the first welcome until giving up
    recovery_stage stage;
    double timeout, lost_at, retry_at, restored_at;
    unsigned attempts;
    uint64_t made_since_loss; // requests

    ledger unanswered;
    standing orders;
    size_t awaited; // subscriptions, while subscribing
    bool resumed;
    struct {
        uint64_t tick, restored_tick;
        uint32_t restores;
    } known;            // of the joined world, when the client was last in it
    fault join_refusal; // has no code unless the client was kept out of its world
    inbox notices;      // messages of the library's own making, for the caller
} recovery;

void recovery_init(recovery *self, bool wanted, double timeout);
void recovery_free(recovery *self);

// Takes note of a request that has been sent.
void recovery_note_request(recovery *self, const pb_client_message *request);

// Takes note of a message that the client has absorbed. Returns whether it is for the caller too.
bool recovery_note_message(detent_client *client, const pb_server_message *message);

// Does what is due: reacts to a closed connection, opens the next one or gives up.
void recovery_advance(detent_client *client, double now);

// Whether the request went with an earlier connection, and nothing more will be heard of it.
bool recovery_has_abandoned(const detent_client *client, detent_request request);
