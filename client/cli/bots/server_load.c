#include "server_load.h"

#include "raw.h"

detent_request server_load_ask(detent_client *client) {
    pb_get_load request = PB_GET_LOAD_INIT;
    return raw_send(client, RAW_REQUEST(GET_LOAD, .get_load = &request), NULL);
}

static bool await_reading(detent_client *client, detent_request request, int timeout_ms,
                          server_load *reading) {
    if (!detent_wait(client, request, timeout_ms))
        return false;
    const pb_reply *reply = raw_received(client)->reply;
    const pb_load *load = reply->result_case == PB_REPLY_RESULT_LOAD ? reply->load : &(pb_load){0};
    *reading = (server_load){.elapsed = load->uptime, .cpu_time = load->cpu_time};
    for (size_t i = 0; i < load->n_workers; i++) {
        reading->skipped_ticks += load->workers[i]->skipped_ticks;
        histogram_add_message(&reading->lateness, load->workers[i]->lateness);
        histogram_add_message(&reading->tick_time, load->workers[i]->tick_time);
    }
    return true;
}

bool server_load_between(detent_client *client, detent_request first, detent_request last, int timeout_ms,
                         server_load *load) {
    server_load before;
    if (!await_reading(client, first, timeout_ms, &before) || !await_reading(client, last, timeout_ms, load))
        return false;
    load->elapsed -= before.elapsed;
    load->cpu_time -= before.cpu_time;
    load->skipped_ticks -= before.skipped_ticks;
    histogram_subtract(&load->lateness, &before.lateness);
    histogram_subtract(&load->tick_time, &before.tick_time);
    return true;
}
