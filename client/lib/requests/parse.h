// Requests, and their parts, that the caller gives as JSON text.

#pragma once

#include "raw.h"

// Returns a message that lives in `memory`, or NULL with the client's last error set. `field` is where the
// message goes in a request, so that its paths read like the server's, or NULL if it is the whole of one.
void *parse_message(detent_client *client, const ProtobufCMessageDescriptor *type, const char *json,
                    const char *field, arena *memory);

// Sends a request whose message is all in the text. `kind` is a PB_CLIENT_MESSAGE_REQUEST_*.
detent_request parse_and_send(detent_client *client, unsigned kind, const char *json,
                              const detent_route *route);
