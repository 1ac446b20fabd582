// Mints a token.

#include "text.h"
#include "verb.h"

#include <math.h>
#include <time.h>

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

static exit_status run_token(context *ctx) {
    const arguments *args = &ctx->args;
    exit_status status = context_read_secret(ctx);
    if (status != EXIT_OK)
        return status;
    long expiry = time(NULL) + lround(ceil(args->ttl));
    char *token = context_sign(ctx, (token_claims){.role = (pb_role)args->role,
                                                   .subject = args->subject,
                                                   .world = args->token_world,
                                                   .seat = IF_GIVEN(args, token_seat),
                                                   .expiry = expiry});
    if (!token)
        return complain("cannot sign the token");
    if (args->given.json)
        json_map_print(stdout, json_pack("{ss sI}", "token", token, "exp", (json_int_t)expiry));
    else
        puts(token);
    free(token);
    return EXIT_OK;
}

VERB(token, "token", "Sign a token for a server that has a secret", .run = run_token, .own_json = true,
     .uses = {TAKES(secret_file), TAKES(role), TAKES(token_world), TAKES(subject), TAKES(token_seat),
              TAKES(audience), TAKES(ttl)},
     .details = "Needs --secret-file and --role, and no server. Prints the token alone.",
     .examples = "token --secret-file secret --role backend --ttl 30d\n"
                 "token --secret-file secret --role player --world arena --sub alice --ttl 10m",
     .check = check_token, .offline = true);
