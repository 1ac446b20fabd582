// The requests that a room answers, on its own worker.

#pragma once

#include "room.h"

// Answers a request that the sender's role allows, and may change the message. `sender` is null unless it
// is a member. A step's requester must be on hold.
void room_requests_handle(room *self, member *sender, pb_client_message *message, requester from);
