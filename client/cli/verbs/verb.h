// What `detent` can do. A verb is defined beside its code, and named in the table in client/cli/verbs.c.

#pragma once

#include "context.h"

typedef enum { USE_NONE, USE_OPTIONAL, USE_REQUIRED } parameter_use;

// For `uses`, with the names of parameter_list.h.
#define NEEDS(name) [PARAMETER_##name] = USE_REQUIRED
#define TAKES(name) [PARAMETER_##name] = USE_OPTIONAL
#define WORLD NEEDS(world)
#define BODY NEEDS(body)
#define AT_TICK TAKES(at_tick), TAKES(tag)
#define LINEAR_LIMITS TAKES(axes), TAKES(max_speed), TAKES(max_acceleration), TAKES(max_force)
#define INTEREST TAKES(area), TAKES(center), TAKES(follow), TAKES(snapshot_rate), TAKES(byte_budget)

typedef struct {
    const char *name, *summary;
    parameter_use uses[FIRST_COMMON_OPTION];
    bool offline;         // It needs no server.
    bool own_json;        // What it prints is no message of the schema, and so has no canonical form.
    const char *details;  // may be NULL
    const char *examples; // lines of what follows "detent "

    // A verb has one of these. The last two send a command, whose reply is then printed.
    exit_status (*run)(context *ctx);
    detent_request (*send)(detent_client *client, const arguments *args);
    detent_request (*send_body)(detent_client *client, detent_ref body, const detent_route *route);

    // These may be NULL. Both run before connecting, and what they refuse is bad usage or a bad file.
    bool (*check)(const arguments *args, fault *why);
    request_file_loader *load;
} verb;

#define VERB(id, ...) const verb verb_##id = {__VA_ARGS__}
