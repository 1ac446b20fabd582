// One run of a verb: its arguments, its connection, and how it reports.

#pragma once

#include "format.h"
#include "json_map.h"
#include "parameters.h"
#include "request_file.h"
#include "signing.h"

#include <poll.h>

typedef struct {
    arguments args;
    request_file source; // what the verb's loader read
    detent_client *client;
    int timeout_ms;
    buffer secret; // from --secret-file, once it has been read
} context;

// Complains of the client's last error.
exit_status context_fail(const context *ctx);

// The first only starts to connect. The second also waits for the server's welcome, or complains.
void context_dial(context *ctx);
exit_status context_connect(context *ctx);

// Reads --secret-file, or complains.
exit_status context_read_secret(context *ctx);

// Signs with that, for --audience. Without an expiry, it lasts an hour. Returns text to free, or NULL.
char *context_sign(const context *ctx, token_claims claims);

// For work that can take any time: lifts the timeout, unless the user gave one.
void context_lift_timeout(context *ctx);

// Returns the reply, or complains and returns NULL.
const detent_message *context_await(context *ctx, detent_request request);

// Returns the next message, or complains and returns NULL.
const detent_message *context_receive(context *ctx);

// Returns a join's first snapshot, which comes before its reply, or complains and returns NULL.
const pb_snapshot *context_await_snapshot(context *ctx, detent_request request);

// Returns the joined world's body that BODY names, or complains and returns NULL.
const detent_body *context_find_body(const context *ctx);

// Sleeps until the client needs a poll or the other descriptor has something. Returns whether the other has.
bool context_sleep(const context *ctx, struct pollfd other);

// Returns a new reference, to the form that the user asked for.
json_t *context_json_of(const context *ctx, const ProtobufCMessage *message);

// Takes the reference, and returns EXIT_OK.
exit_status context_print_json(const context *ctx, json_t *json);

// With --json, prints `json`, and otherwise the line, with no control characters. Takes the reference.
exit_status context_print(const context *ctx, json_t *json, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The reply, event or telemetry that the client returned last.
json_t *context_received_json(const context *ctx);

// Waits for a command's reply, or with --wait until its target is reached, and prints that. The outcome,
// as in "kicked", is NULL for "takes effect".
exit_status context_finish_command(context *ctx, detent_request request, const char *outcome);

// Sends the one command that the verb's loader read, and prints its reply.
exit_status context_send_definition(context *ctx);

// Creates a world from the verb's scene or checkpoint. Without a name, the server picks one. Returns the
// reply, or complains, sets the status and returns NULL. With --find-capacity, an overloaded server gives
// NULL and nothing else.
const detent_message *context_create_world(context *ctx, const char *name, exit_status *status);
