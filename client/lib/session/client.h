// What the library's own files share.

#pragma once

#include "arena.h"
#include "connection.h"
#include "pose_history.h"
#include "inbox.h"
#include "mirror.h"
#include "playback.h"
#include "heartbeat.h"
#include "reconnect.h"
#include "server_clock.h"
#include "translate.h"

struct detent_client {
    endpoint server;
    char *token;
    double connect_timeout, last_idle_timeout; // s; infinite for none
    connection link;
    pulse beat;
    recovery comeback;

    detent_session session;
    mirror world;
    inbox kept;
    detent_request last_request, last_leave;
    bool may_be_joined; // a join has been sent, and no leave since
    error_translation last_error;

    bool syncs_clock, interpolates;
    server_clock clock;
    playback timeline;
    history past;
    detent_clock reading;

    // The latest message, in each of its forms.
    letter *opened; // holds the bytes of one that did not come straight from the socket
    frame encoded;
    arena memory;
    pb_server_message *decoded;
    translation translated;
    char *json;
};

// Makes this the client's last error. Returns NULL.
void *client_fail(detent_client *client, const fault *why);

// Opens a connection and says hello.
detent_request client_dial(detent_client *client, double timeout);

// Gives a message its `seq` and sends it, even while reconnecting.
detent_request client_send(detent_client *client, pb_client_message *message);

// Sends one of the caller's requests.
detent_request client_send_to(detent_client *client, const char *world, pb_client_message *message);

// Returns the next message from the server, with its effect on the session and the mirror applied.
// Returns NULL at the deadline, or with the last error set once the connection has closed.
const detent_message *client_receive(detent_client *client, double deadline);

// Takes a letter from an inbox and returns its message.
const detent_message *client_reread(detent_client *client, letter *item);
