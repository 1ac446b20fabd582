// libdetent in the schema's own types, for programs that are built with it. Not exported.

#pragma once

#include "detent.h"
#include "message.h"

struct wrapper; // See wrapper.h.
detent_client *raw_connect_wrapped(const detent_options *options, const struct wrapper *outer);

// Connects as an open client did, to the address that it reached. Looks nothing up and loads no certificates,
// so it is cheap by the thousand, and its descriptor never changes. Of `changes`, it heeds `interpolate`, and
// `token` and `address` if they are given. That address must be in numbers, and lead to the same server.
detent_client *raw_connect_like(const detent_client *model, const detent_options *changes);

// Gives the message its `seq` and sends it. The route, if any, fills in what the message leaves out.
detent_request raw_send(detent_client *client, pb_client_message *message, const detent_route *route);

// The same for a bare request, such as PB_NEW(ping). Its type says which field of a ClientMessage it is for.
detent_request raw_ask(detent_client *client, const detent_route *route, void *request);

// As detent_join, but in no later version of the compact format than this, unless it is 0.
detent_request raw_join(detent_client *client, const char *world, const detent_join_options *options,
                        uint32_t compact_version);

// Has the attached predictor show it, and sends nothing. Returns its id, or 0 with the last error set.
uint32_t raw_predict_spawn(detent_client *client, const pb_spawn_prefab *request);

// Makes this the client's last error. Returns NULL.
void *raw_fail(detent_client *client, const fault *why);

// Copies a struct of the caller's whose first field is its size, or NULL, into this release's form of it,
// which must start as zero. Refuses one from a later release that sets a field that this one lacks. Such a
// struct must not end in padding, which would hide the next field from its size.
bool raw_read_sized(void *known, size_t known_size, const void *given, fault *why);

const pb_welcome *raw_welcome(const detent_client *client); // empty until DETENT_HELLO is answered

// The message that a poll or a wait returned last.
const pb_server_message *raw_received(const detent_client *client);
