// Takes in what the server sends, and meanwhile does whatever falls due.

#pragma once

#include "inbox.h"

// Returns the next message from the server, with its effect on the session and the mirror applied.
// Returns NULL at the deadline, or with the last error set once the connection has closed.
const detent_message *receive_next(detent_client *client, double deadline);

// Takes an item from an inbox and returns its message.
const detent_message *receive_again(detent_client *client, inbox_item *item);
