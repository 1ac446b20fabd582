// Mints a token, as a backend would with its own language's JWT library.

#include "secret.h"
#include "spelling.h"
#include "text.h"
#include "verb.h"

#include <inttypes.h>
#include <jwt.h>
#include <math.h>
#include <time.h>
#include <uv.h>

static bool check_token(const arguments *args, fault *why) {
    if (!args->given.secret_file || !args->given.role)
        return fault_invalid(why, "", "\"token\" needs --secret-file and --role");
    if (args->role != PB_ROLE_BACKEND && !args->token_world)
        return fault_invalid(why, "--world", "is needed for a player or a spectator");
    if (args->token_world && !text_is_printable(args->token_world))
        return fault_invalid(why, "--world", "must be printable UTF-8");
    if (args->given.token_seat && args->role != PB_ROLE_PLAYER)
        return fault_invalid(why, "--seat", "is only for a player");
    if (args->audience && !text_is_printable(args->audience))
        return fault_invalid(why, "--audience", "must be printable UTF-8");
    return !args->subject || text_is_printable(args->subject) ||
           fault_invalid(why, "--sub", "must be printable UTF-8");
}

static int add_seat(jwt_t *claims, detent_ref seat) {
    return seat.name ? jwt_add_grant(claims, "seat", seat.name) : jwt_add_grant_int(claims, "seat", seat.id);
}

// Returns text for the caller to free, or NULL.
static char *mint(const arguments *args, const buffer *secret, long expiry) {
    const ProtobufCEnumDescriptor *roles = &pb_role_descriptor;
    spelling role = spelling_of_value(roles, protobuf_c_enum_descriptor_get_value(roles, (int)args->role));
    // A player displaces any other with its `sub`, so tokens must not share one by default.
    uint64_t serial = 0;
    bool ready = uv_random(NULL, NULL, &serial, sizeof serial, 0, NULL) == 0;
    text_line made_up = format_line("%s-%016" PRIx64, role.text, serial);

    jwt_t *claims = NULL;
    ready = ready && jwt_new(&claims) == 0 &&
            jwt_add_grant(claims, "sub", args->subject ? args->subject : made_up.text) == 0 &&
            jwt_add_grant_int(claims, "exp", expiry) == 0 && jwt_add_grant(claims, "role", role.text) == 0 &&
            (!args->token_world || jwt_add_grant(claims, "world", args->token_world) == 0) &&
            (!args->given.token_seat || add_seat(claims, args->token_seat) == 0) &&
            (!args->audience || jwt_add_grant(claims, "aud", args->audience) == 0) &&
            jwt_set_alg(claims, JWT_ALG_HS256, secret->data, (int)secret->size) == 0;
    char *token = ready ? jwt_encode_str(claims) : NULL;
    jwt_free(claims);
    return token;
}

static exit_status run_token(context *ctx) {
    const arguments *args = &ctx->args;
    buffer secret = {0};
    fault why;
    long expiry = time(NULL) + lround(ceil(args->ttl));
    exit_status status = EXIT_OK;
    char *token = NULL;
    if (!secret_read(args->secret_file, &secret, &why)) {
        complain("--secret-file: %s", why.message);
        status = EXIT_USAGE;
    } else if (!(token = mint(args, &secret, expiry))) {
        status = complain("cannot sign the token");
    } else if (args->given.json) {
        json_map_print(stdout, json_pack("{ss sI}", "token", token, "exp", (json_int_t)expiry));
    } else {
        puts(token);
    }
    free(token);
    buffer_free(&secret);
    return status;
}

VERB(token, "token", "Sign a token for a server that has a secret", .run = run_token, .own_json = true,
     .uses = {TAKES(secret_file), TAKES(role), TAKES(token_world), TAKES(subject), TAKES(token_seat),
              TAKES(audience), TAKES(ttl)},
     .details = "Needs --secret-file and --role, and no server. Prints the token alone.",
     .examples = "token --secret-file secret --role backend --ttl 30d\n"
                 "token --secret-file secret --role player --world arena --sub alice --ttl 10m",
     .check = check_token, .offline = true);
