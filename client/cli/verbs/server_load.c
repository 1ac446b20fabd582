#include "server_load.h"

#include "raw.h"

detent_request server_load_ask(detent_client *client) {
    return raw_send(client, RAW_REQUEST(GET_LOAD, .get_load = PB_NEW(get_load)), NULL);
}

bool server_load_await(const context *ctx, detent_request request, server_load *reading) {
    if (!detent_wait(ctx->client, request, ctx->timeout_ms))
        return false;
    const pb_reply *reply = raw_received(ctx->client)->reply;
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

void server_load_subtract(server_load *load, const server_load *before) {
    load->elapsed -= before->elapsed;
    load->cpu_time -= before->cpu_time;
    load->skipped_ticks -= before->skipped_ticks;
    histogram_subtract(&load->lateness, &before->lateness);
    histogram_subtract(&load->tick_time, &before->tick_time);
}
