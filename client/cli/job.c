#include "job.h"

#include "raw.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>

__attribute__((format(printf, 3, 0))) static void print_line(FILE *out, const char *prefix,
                                                             const char *format, va_list values) {
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    text_make_printable(line);
    fprintf(out, "%s%s\n", prefix, line);
}

exit_status complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(stderr, "detent: ", format, values);
    va_end(values);
    return EXIT_FAILED;
}

exit_status job_fail(const job *work) {
    return complain("%s", detent_last_error(work->client)->text);
}

exit_status job_connect(job *work) {
    work->timeout_ms = (int)ceil(work->args.timeout * 1e3);
    const arguments *args = &work->args;
    work->client = detent_connect(&(detent_options){.address = args->server,
                                                    .token = args->token,
                                                    .connect_timeout_ms = -1, // The wait has the user's own.
                                                    .tls = args->given[OPT_TLS],
                                                    .tls_ca_file = args->tls_ca});
    if (detent_wait(work->client, DETENT_HELLO, work->timeout_ms))
        return EXIT_OK;

    const detent_error *error = detent_last_error(work->client);
    switch (error->code) {
    case DETENT_ERROR_INVALID_ARGUMENT:
        job_fail(work);
        return EXIT_USAGE;
    case DETENT_ERROR_UNREACHABLE:
        job_fail(work);
        return complain("start a server with \"detentd --scene arena\", or name one with --server HOST:PORT");
    case DETENT_ERROR_UNAUTHENTICATED:
        job_fail(work);
        return complain("give a token with --token or DETENT_TOKEN; \"detent token\" makes one");
    case DETENT_ERROR_TLS_REQUIRED:
        job_fail(work);
        return complain(
            "connect with --tls, or with --tls-ca FILE if the certificate is from your own authority");
    case DETENT_ERROR_WAIT_EXPIRED:
        return complain("%s did not answer within %g s", work->args.server, work->args.timeout);
    default:
        return job_fail(work);
    }
}

void job_be_patient(job *work) {
    if (!work->args.given[OPT_TIMEOUT])
        work->timeout_ms = -1;
}

const detent_message *job_await(job *work, detent_request request) {
    const detent_message *reply = detent_wait(work->client, request, work->timeout_ms);
    if (!reply)
        job_fail(work);
    return reply;
}

const detent_message *job_receive(job *work) {
    const detent_message *message = detent_poll(work->client, work->timeout_ms);
    if (!message && detent_is_open(work->client))
        complain("timed out waiting for the server's answer");
    else if (!message)
        job_fail(work);
    return message;
}

const detent_body *job_find_body(const job *work) {
    detent_ref ref = work->args.ref;
    const detent_body *body =
        ref.name ? detent_body_by_name(work->client, ref.name) : detent_body_by_id(work->client, ref.id);
    if (!body && ref.name)
        complain("no body is named \"%s\"", ref.name);
    else if (!body)
        complain("no body has the id %u", ref.id);
    return body;
}

bool job_sleep(const job *work, struct pollfd other) {
    short events = detent_wants_write(work->client) ? POLLIN | POLLOUT : POLLIN;
    struct pollfd watched[] = {other, {.fd = detent_fd(work->client), .events = events}};
    return poll(watched, COUNT_OF(watched), detent_next_poll_ms(work->client)) > 0 && watched[0].revents;
}

exit_status job_print(const job *work, json_t *json, const char *format, ...) {
    if (work->args.given[OPT_JSON]) {
        json_map_print(stdout, json);
        return EXIT_OK;
    }
    json_decref(json);
    va_list values;
    va_start(values, format);
    print_line(stdout, "", format, values);
    va_end(values);
    return EXIT_OK;
}

json_t *job_received_json(const job *work) {
    const pb_server_message *message = raw_received(work->client);
    if (message->kind_case == PB_SERVER_MESSAGE_KIND_TELEMETRY)
        return json_map_write(&message->telemetry->base);
    bool is_event = message->kind_case == PB_SERVER_MESSAGE_KIND_EVENT;
    return json_map_write(is_event ? &message->event->base : &message->reply->base);
}

exit_status job_print_command(const job *work, const detent_message *reply) {
    char made[32] = "";
    if (reply->body)
        snprintf(made, sizeof made, "body %u ", reply->body);
    else if (reply->joint)
        snprintf(made, sizeof made, "joint %u ", reply->joint);
    return job_print(work, job_received_json(work), "%stakes effect at tick %" PRIu64, made, reply->tick);
}

exit_status job_finish_command(job *work, detent_request request) {
    const detent_message *reply = job_await(work, request);
    return reply ? job_print_command(work, reply) : EXIT_FAILED;
}
