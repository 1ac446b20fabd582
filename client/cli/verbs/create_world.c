#include "create_world.h"

#include "build.h"
#include "raw.h"

bool create_world_check(const arguments *args, fault *why) {
    return !args->given.record || !args->given.no_record ||
           fault_invalid(why, "", "give --record or --no-record, not both");
}

const detent_message *create_world_send(context *ctx, const char *name, exit_status *status) {
    pb_client_message request = ctx->source.lines.items[0].message;
    request.create_world->paused = ctx->args.given.paused;
    SET_IF_NONZERO(request.create_world, empty_timeout, ctx->args.empty_timeout);
    if (ctx->args.given.record || ctx->args.given.no_record) {
        PB_SET(request.create_world, record, ctx->args.given.record);
    }
    const detent_message *reply = detent_wait(
        ctx->client, raw_send(ctx->client, &request, &(detent_route){.world = name}), ctx->timeout_ms);
    if (reply && reply->world_count == 1)
        return reply;

    const detent_error *error = detent_last_error(ctx->client);
    *status = EXIT_USAGE;
    if (reply)
        *status = complain("the server's reply names no world");
    else if (error->code == DETENT_ERROR_UNKNOWN_SCENE)
        complain("there is no file \"%s\", and %s", ctx->args.source, error->message);
    else if (error->code == DETENT_ERROR_OVERLOADED && ctx->args.given.find_capacity)
        *status = EXIT_OK; // That is what the search is looking for.
    else if (request_file_is_at_fault(&ctx->source, error))
        complain("%s", request_file_describe(&ctx->source, 0, error).text);
    else
        *status = context_fail(ctx);
    return NULL;
}
