#include "server_load.h"

#include "raw.h"

detent_request server_load_ask(detent_client *client) {
    pb_get_load request = PB_GET_LOAD_INIT;
    return raw_send(client, RAW_REQUEST(GET_LOAD, .get_load = &request), NULL);
}

bool server_load_await(detent_client *client, detent_request request, int timeout_ms, server_load *reading) {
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

void server_load_subtract(server_load *load, const server_load *before) {
    load->elapsed -= before->elapsed;
    load->cpu_time -= before->cpu_time;
    load->skipped_ticks -= before->skipped_ticks;
    histogram_subtract(&load->lateness, &before->lateness);
    histogram_subtract(&load->tick_time, &before->tick_time);
}

bool server_load_between(detent_client *client, detent_request first, detent_request last, int timeout_ms,
                         server_load *load) {
    server_load before;
    if (!server_load_await(client, first, timeout_ms, &before) ||
        !server_load_await(client, last, timeout_ms, load))
        return false;
    server_load_subtract(load, &before);
    return true;
}
