#include "context.h"

#include "build.h"
#include "secret.h"
#include "websocket.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

exit_status context_fail(const context *ctx) {
    return complain("%s", detent_last_error(ctx->client)->text);
}

void context_dial(context *ctx) {
    ctx->timeout_ms = (int)ceil(ctx->args.timeout * 1e3);
    const arguments *args = &ctx->args;
    ctx->client =
        websocket_or_tcp_connect((detent_options){.address = args->server,
                                                  .token = args->token,
                                                  .connect_timeout_ms = -1, // The wait has the user's own.
                                                  .tls = args->given.tls,
                                                  .tls_ca_file = args->tls_ca});
    detent_set_tag(ctx->client, args->tag);
}

exit_status context_connect(context *ctx) {
    const arguments *args = &ctx->args;
    context_dial(ctx);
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
        if (args->secret_file)
            return complain("check that --secret-file and --audience are the server's%s",
                            args->given.token ? ", and that the token is" : "");
        return complain("give a token with --token or DETENT_TOKEN; \"detent token\" makes one");
    case DETENT_ERROR_TLS_REQUIRED:
        return complain(
            "connect with --tls, or with --tls-ca FILE if the certificate is from your own authority");
    default:
        return EXIT_FAILED;
    }
}

exit_status context_read_secret(context *ctx) {
    fault why;
    if (secret_read(ctx->args.secret_file, &ctx->secret, &why))
        return EXIT_OK;
    complain("--secret-file: %s", why.message);
    return EXIT_USAGE;
}

char *context_sign(const context *ctx, token_claims claims) {
    enum { HOUR = 3600 };
    claims.audience = ctx->args.audience;
    claims.expiry = claims.expiry ? claims.expiry : time(NULL) + HOUR;
    return signing_mint(&claims, &ctx->secret);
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

const pb_snapshot *context_await_snapshot(context *ctx, detent_request request) {
    for (const detent_message *message; request && (message = context_receive(ctx));) {
        if (message->kind == DETENT_MESSAGE_SNAPSHOT)
            return raw_received(ctx->client)->snapshot;
        if (message->kind == DETENT_MESSAGE_REFUSAL) {
            complain("%s", message->error->text);
            break;
        }
    }
    if (!request)
        context_fail(ctx);
    return NULL;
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

json_t *context_json_of(const context *ctx, const ProtobufCMessage *message) {
    return ctx->args.given.canonical_json ? json_map_write_canonical(message) : json_map_write(message);
}

exit_status context_print_json(const context *ctx, json_t *json) {
    if (ctx->args.given.canonical_json)
        json_map_print_exact(stdout, json);
    else
        json_map_print(stdout, json);
    return EXIT_OK;
}

exit_status context_print(const context *ctx, json_t *json, const char *format, ...) {
    if (ctx->args.given.json)
        return context_print_json(ctx, json);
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
        return context_json_of(ctx, &message->telemetry->base);
    bool is_event = message->kind_case == PB_SERVER_MESSAGE_KIND_EVENT;
    return context_json_of(ctx, is_event ? &message->event->base : &message->reply->base);
}

static exit_status print_command(const context *ctx, const detent_message *reply, const char *outcome) {
    text_line made = reply->body    ? format_line("body %u ", reply->body)
                     : reply->joint ? format_line("joint %u ", reply->joint)
                                    : (text_line){0};
    return context_print(ctx, context_received_json(ctx), "%s%s at tick %" PRIu64, made.text,
                         outcome ? outcome : "takes effect", reply->tick);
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

exit_status context_finish_command(context *ctx, detent_request request, const char *outcome) {
    if (ctx->args.given.wait)
        return finish_target(ctx, request);
    const detent_message *reply = context_await(ctx, request);
    return reply ? print_command(ctx, reply, outcome) : EXIT_FAILED;
}

exit_status context_send_definition(context *ctx) {
    detent_request request = raw_send(ctx->client, &ctx->source.lines.items[0].message, &ctx->args.route);
    const detent_message *reply = detent_wait(ctx->client, request, ctx->timeout_ms);
    if (!reply)
        return request_file_complain(&ctx->source, 0, detent_last_error(ctx->client));
    return print_command(ctx, reply, NULL);
}

const detent_message *context_create_world(context *ctx, const char *name, exit_status *status) {
    pb_client_message request = ctx->source.lines.items[0].message;
    request.create_world->paused = ctx->args.given.paused;
    SET_IF_NONZERO(request.create_world, empty_timeout, ctx->args.empty_timeout);
    if (ctx->args.given.record || ctx->args.given.no_record)
        PB_SET(request.create_world, record, ctx->args.given.record);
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
        request_file_complain(&ctx->source, 0, error);
    else
        *status = context_fail(ctx);
    return NULL;
}
