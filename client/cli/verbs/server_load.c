#include "server_load.h"

#include "raw.h"

detent_request server_load_ask(detent_client *client) {
    return raw_send(client, RAW_REQUEST(GET_LOAD, .get_load = PB_NEW(get_load)), NULL);
}

static bool read_within(detent_client *client, detent_request request, int timeout_ms, server_load *reading) {
    if (!detent_wait(client, request, timeout_ms))
        return false;
    const pb_reply *reply = raw_received(client)->reply;
    const pb_load *load = reply->result_case == PB_REPLY_RESULT_LOAD ? reply->load : &(pb_load){0};
    *reading = (server_load){.elapsed = load->uptime,
                             .cpu_time = load->cpu_time,
                             .connections = load->connections,
                             .workers = load->n_workers};
    for (size_t i = 0; i < load->n_workers; i++) {
        reading->skipped_ticks += load->workers[i]->skipped_ticks;
        histogram_add_message(&reading->lateness, load->workers[i]->lateness);
        histogram_add_message(&reading->tick_time, load->workers[i]->tick_time);
    }
    return true;
}

bool server_load_await(const context *ctx, detent_request request, server_load *reading) {
    return read_within(ctx->client, request, ctx->timeout_ms, reading);
}

bool server_load_take(const context *ctx, detent_request request, server_load *reading) {
    return read_within(ctx->client, request, 0, reading);
}

void server_load_add(server_load *load, const server_load *other) {
    load->elapsed += other->elapsed;
    load->cpu_time += other->cpu_time;
    load->skipped_ticks += other->skipped_ticks;
    histogram_add(&load->lateness, &other->lateness);
    histogram_add(&load->tick_time, &other->tick_time);
}

static uint64_t growth(uint64_t before, uint64_t after) {
    return after > before ? after - before : 0;
}

void server_load_subtract(server_load *load, const server_load *before) {
    load->elapsed = growth(before->elapsed, load->elapsed);
    load->cpu_time = growth(before->cpu_time, load->cpu_time);
    load->skipped_ticks = growth(before->skipped_ticks, load->skipped_ticks);
    histogram_subtract(&load->lateness, &before->lateness);
    histogram_subtract(&load->tick_time, &before->tick_time);
}

static bool await_time(const context *ctx, detent_request ping, uint64_t *time) {
    const detent_message *pong = detent_wait(ctx->client, ping, ctx->timeout_ms);
    *time = pong ? pong->server_time : 0;
    return pong != NULL;
}

// The server reads its uptime between two readings of its clock. It may be held up there, so this tries more
// than once.
bool server_load_identify(const context *ctx, server_start *start, server_load *reading) {
    enum { TRIES = 3 };
    for (int i = 0; i < TRIES; i++) {
        detent_request first = detent_ping(ctx->client, NULL), load = server_load_ask(ctx->client),
                       second = detent_ping(ctx->client, NULL);
        uint64_t before, after;
        if (!await_time(ctx, first, &before) || !server_load_await(ctx, load, reading) ||
            !await_time(ctx, second, &after))
            return false;
        if (i == 0 || after - before < start->latest - start->earliest)
            *start = (server_start){growth(reading->elapsed, before), growth(reading->elapsed, after)};
    }
    return true;
}
