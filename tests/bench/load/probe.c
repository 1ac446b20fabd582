#include "probe.h"

#include "check.h"
#include "raw.h"

static void await(detent_client *client, detent_request request) {
    require(detent_wait(client, request, PATIENCE_MS), "%s", detent_last_error(client)->text);
}

tick_record probe_ticks(const server_process *server) {
    detent_client *client = detent_connect(&(detent_options){.address = server->address});
    pb_get_load question;
    protobuf_c_message_init(&pb_get_load_descriptor, &question);
    await(client, raw_send(client, RAW_REQUEST(GET_LOAD, .get_load = &question), NULL));

    const pb_load *load = raw_received(client)->reply->load;
    tick_record record = {0};
    for (size_t i = 0; i < load->n_workers; i++) {
        histogram_add_message(&record.lateness, load->workers[i]->lateness);
        record.skipped_ticks += load->workers[i]->skipped_ticks;
    }
    detent_close(client);
    return record;
}

tick_record probe_ticks_since(const server_process *server, const tick_record *earlier) {
    tick_record record = probe_ticks(server);
    histogram_subtract(&record.lateness, &earlier->lateness);
    record.skipped_ticks -= earlier->skipped_ticks;
    return record;
}

double probe_awake(const server_process *server, const char *world) {
    detent_client *client = detent_connect(&(detent_options){.address = server->address});
    await(client, detent_join(client, world, NULL));
    double count = (double)detent_world_of(client)->awake_count;
    detent_close(client);
    return count;
}

double probe_milliseconds(const histogram *times, double share) {
    return histogram_total(times) ? (double)histogram_percentile(times, share) / 1000 : NAN;
}
