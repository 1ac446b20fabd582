// What the library's own files share.

#pragma once

#include "arena.h"
#include "connection.h"
#include "inbox.h"
#include "mirror.h"
#include "translate.h"

struct detent_client {
    connection link;
    detent_session session;
    mirror world;
    inbox kept;
    detent_request last_request, last_leave;
    bool may_be_joined; // a join has been sent, and no leave since
    error_translation last_error;

    // The latest message, in each of its forms.
    frame encoded;
    arena memory;
    pb_server_message *decoded;
    translation translated;
    char *json;
};

// Makes this the client's last error. Returns NULL.
void *client_fail(detent_client *client, const fault *why);

// Returns the next message from the server, with its effect on the session and the mirror applied.
// Returns NULL at the deadline, or with the last error set once the connection has closed.
const detent_message *client_receive(detent_client *client, double deadline);

// Frees a letter from the inbox and returns its message.
const detent_message *client_reread(detent_client *client, letter *item);
