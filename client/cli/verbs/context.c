#include "context.h"

#include "raw.h"

#include <inttypes.h>
#include <math.h>

exit_status context_fail(const context *ctx) {
    return complain("%s", detent_last_error(ctx->client)->text);
}

exit_status context_connect(context *ctx) {
    ctx->timeout_ms = (int)ceil(ctx->args.timeout * 1e3);
    const arguments *args = &ctx->args;
    ctx->client = detent_connect(&(detent_options){.address = args->server,
                                                   .token = args->token,
                                                   .connect_timeout_ms = -1, // The wait has the user's own.
                                                   .tls = args->given.tls,
                                                   .tls_ca_file = args->tls_ca});
    if (detent_wait(ctx->client, DETENT_HELLO, ctx->timeout_ms))
        return EXIT_OK;

    const detent_error *error = detent_last_error(ctx->client);
    if (error->code == DETENT_ERROR_WAIT_EXPIRED)
        return complain("%s did not answer within %g s", args->server, args->timeout);
    context_fail(ctx);
    switch (error->code) {
    case DETENT_ERROR_INVALID_ARGUMENT:
        return EXIT_USAGE;
    case DETENT_ERROR_UNREACHABLE:
        return complain("start a server with \"detentd --scene arena\", or name one with --server HOST:PORT");
    case DETENT_ERROR_UNAUTHENTICATED:
        return complain("give a token with --token or DETENT_TOKEN; \"detent token\" makes one");
    case DETENT_ERROR_TLS_REQUIRED:
        return complain(
            "connect with --tls, or with --tls-ca FILE if the certificate is from your own authority");
    default:
        return EXIT_FAILED;
    }
}

void context_lift_timeout(context *ctx) {
    if (!ctx->args.given.timeout)
        ctx->timeout_ms = -1;
}

const detent_message *context_await(context *ctx, detent_request request) {
    const detent_message *reply = detent_wait(ctx->client, request, ctx->timeout_ms);
    if (!reply)
        context_fail(ctx);
    return reply;
}

const detent_message *context_receive(context *ctx) {
    const detent_message *message = detent_poll(ctx->client, ctx->timeout_ms);
    if (!message && detent_is_open(ctx->client))
        complain("timed out waiting for the server's answer");
    else if (!message)
        context_fail(ctx);
    return message;
}

const detent_body *context_find_body(const context *ctx) {
    detent_ref ref = ctx->args.body;
    const detent_body *body =
        ref.name ? detent_body_by_name(ctx->client, ref.name) : detent_body_by_id(ctx->client, ref.id);
    if (!body && ref.name)
        complain("no body is named \"%s\"", ref.name);
    else if (!body)
        complain("no body has the id %u", ref.id);
    return body;
}

bool context_sleep(const context *ctx, struct pollfd other) {
    short events = detent_wants_write(ctx->client) ? POLLIN | POLLOUT : POLLIN;
    struct pollfd watched[] = {other, {.fd = detent_fd(ctx->client), .events = events}};
    return poll(watched, COUNT_OF(watched), detent_next_poll_ms(ctx->client)) > 0 && watched[0].revents;
}

exit_status context_print_json(json_t *json) {
    json_map_print(stdout, json);
    return EXIT_OK;
}

exit_status context_print(const context *ctx, json_t *json, const char *format, ...) {
    if (ctx->args.given.json)
        return context_print_json(json);
    json_decref(json);
    va_list values;
    va_start(values, format);
    console_print(stdout, "", format, values);
    va_end(values);
    return EXIT_OK;
}

json_t *context_received_json(const context *ctx) {
    const pb_server_message *message = raw_received(ctx->client);
    if (message->kind_case == PB_SERVER_MESSAGE_KIND_TELEMETRY)
        return json_map_write(&message->telemetry->base);
    bool is_event = message->kind_case == PB_SERVER_MESSAGE_KIND_EVENT;
    return json_map_write(is_event ? &message->event->base : &message->reply->base);
}

static exit_status print_command(const context *ctx, const detent_message *reply) {
    char made[32] = "";
    if (reply->body)
        snprintf(made, sizeof made, "body %u ", reply->body);
    else if (reply->joint)
        snprintf(made, sizeof made, "joint %u ", reply->joint);
    return context_print(ctx, context_received_json(ctx), "%stakes effect at tick %" PRIu64, made,
                         reply->tick);
}

static exit_status finish_target(context *ctx, detent_request request) {
    const detent_message *reached = detent_wait_reached(ctx->client, request, ctx->timeout_ms);
    if (reached)
        return context_print(ctx, context_received_json(ctx), "reached at tick %" PRIu64, reached->tick);
    if (detent_last_error(ctx->client)->code != DETENT_ERROR_WAIT_EXPIRED)
        return context_fail(ctx);
    return complain("the target still holds, but was not reached within %g s. Is the world paused? "
                    "--timeout waits longer",
                    ctx->args.timeout);
}

exit_status context_finish_command(context *ctx, detent_request request) {
    if (ctx->args.given.wait)
        return finish_target(ctx, request);
    const detent_message *reply = context_await(ctx, request);
    return reply ? print_command(ctx, reply) : EXIT_FAILED;
}

exit_status context_send_definition(context *ctx) {
    detent_request request = raw_send(ctx->client, &ctx->source.lines.items[0].message, &ctx->args.route);
    const detent_message *reply = detent_wait(ctx->client, request, ctx->timeout_ms);
    if (!reply)
        return complain("%s", request_file_describe(&ctx->source, 0, detent_last_error(ctx->client)).text);
    return print_command(ctx, reply);
}
