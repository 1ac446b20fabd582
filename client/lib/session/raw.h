// libdetent in the schema's own types, for programs that are built with it. Not exported.

#pragma once

#include "detent.h"
#include "schema.h"

// Connects as an open client did, to the address that it reached. Looks nothing up and loads no certificates,
// so it is cheap by the thousand, and its descriptor never changes.
detent_client *raw_connect_like(const detent_client *model);

// Gives the message its `seq` and sends it. The route, if any, fills in what the message leaves out.
detent_request raw_send(detent_client *client, pb_client_message *message, const detent_route *route);

// The message that a poll or a wait returned last.
const pb_server_message *raw_received(const detent_client *client);

// A ClientMessage that carries one request, as in RAW_REQUEST(PING, .ping = &ping).
#define RAW_REQUEST(kind, ...)                                                                               \
    (&(pb_client_message){.base = PROTOBUF_C_MESSAGE_INIT(&pb_client_message_descriptor),                    \
                          .world = "",                                                                       \
                          .request_case = PB_CLIENT_MESSAGE_REQUEST_##kind,                                  \
                          __VA_ARGS__})
