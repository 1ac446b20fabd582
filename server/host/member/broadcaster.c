#include "broadcaster.h"

#include "vehicles.h"

enum { MAX_BACKLOG = 256 << 10 }; // bytes that may be queued ahead of a snapshot
enum { MAX_FOLLOWED = 64 };

void broadcaster_init(broadcaster *self, sim *world, unsigned serial) {
    *self = (broadcaster){.world = world};
    publisher_init(&self->snapshots, world, serial);
    TAILQ_INIT(&self->members);
}

void broadcaster_free(broadcaster *self) {
    publisher_free(&self->snapshots);
    prediction_scratch_free(&self->predictions);
}

void broadcaster_add(broadcaster *self, member *newcomer, encoding how, const interest *wanted) {
    publisher_add(&self->snapshots, &newcomer->reader,
                  (reader_profile){how, newcomer->who->role, newcomer->player}, wanted);
    member_set_seat(newcomer, wanted->seat);
    TAILQ_INSERT_TAIL(&self->members, newcomer, link);
    self->member_count++;
}

void broadcaster_remove(broadcaster *self, member *leaver) {
    TAILQ_REMOVE(&self->members, leaver, link);
    self->member_count--;
    publisher_remove(&self->snapshots, &leaver->reader);
    free(leaver->followed.items);
    leaver->followed = (id_list){0};
    leaver->prediction = (prediction_feed){0};
}

void broadcaster_set_interest(broadcaster *self, member *client, const interest *wanted) {
    publisher_set_interest(&self->snapshots, &client->reader, wanted);
    client->needs_snapshot = true;
}

void broadcaster_start_over(broadcaster *self) {
    publisher_start_over(&self->snapshots);
    member *each;
    TAILQ_FOREACH (each, &self->members, link) {
        each->needs_snapshot = true;
    }
}

// Drops the vehicle `id`, and any that no longer exist.
static void unfollow(const broadcaster *self, member *client, uint32_t id) {
    size_t kept = 0;
    for (size_t i = 0; i < client->followed.count; i++) {
        uint32_t followed = client->followed.items[i];
        if (followed != id && sim_body_with_id(self->world, followed))
            client->followed.items[kept++] = followed;
    }
    client->followed.count = kept;
}

static void send_telemetry(const broadcaster *self, member *client, uint32_t id) {
    const sim_entity *chassis = sim_body_with_id(self->world, id);
    if (!chassis || !reader_sees(&client->reader, id))
        return;
    sim_telemetry_storage storage;
    pb_telemetry *telemetry = sim_vehicle_telemetry(self->world, chassis, &storage);
    conn_send(client->conn, &SERVER_MESSAGE(TELEMETRY, .telemetry = telemetry)->base);
}

bool broadcaster_follow(const broadcaster *self, member *client, const pb_subscribe_telemetry *request,
                        fault *why) {
    const sim_entity *chassis = sim_body_find(self->world, request->body, why);
    if (!chassis)
        return fault_within(why, "body");
    if (!sim_body_is_vehicle(chassis))
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "body", "that body is not a vehicle");
    unfollow(self, client, chassis->id);
    if (request->cancel)
        return true;
    if (client->followed.count == MAX_FOLLOWED)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "", "a client can follow at most %d vehicles",
                         MAX_FOLLOWED);
    *ARRAY_PUSH(&client->followed) = chassis->id;
    if (sim_is_paused(self->world) && !client->needs_snapshot)
        send_telemetry(self, client, chassis->id);
    return true;
}

static void send_prediction(broadcaster *self, member *client) {
    pb_prediction *prediction = prediction_feed_take(&client->prediction, &self->snapshots, &client->reader,
                                                     member_clock(), &self->predictions);
    if (prediction)
        conn_send(client->conn, &SERVER_MESSAGE(PREDICTION, .prediction = prediction)->base);
}

static bool is_backed_up(const member *self) {
    return self->conn->blocked || conn_unsent(self->conn) > MAX_BACKLOG;
}

static void send_snapshot(broadcaster *self, member *client) {
    uint32_t last_input =
        client->player ? sim_player_last_input(self->world, client->player, client->reader.last_input) : 0;
    shared_buffer *body =
        publisher_take(&self->snapshots, &client->reader, last_input, &client->conn->top->out.own);
    client->needs_snapshot = !reader_is_settled(&client->reader);
    client->behind &= self->snapshots.periodic;
    if (!body)
        return;
    client->behind = false;
    conn_output_shared(client->conn, body);
    shared_buffer_release(body);
    if (client->prediction.active)
        send_prediction(self, client);
    for (size_t i = 0; i < client->followed.count; i++)
        send_telemetry(self, client, client->followed.items[i]);
    client->snapshot_backlog = conn_unsent(client->conn);
}

static bool is_passed_over(const member *self, uint64_t forced) {
    return self->client != forced && is_backed_up(self);
}

// Returns whether a member has been shown a body that is gone already.
static bool send_round(broadcaster *self, bool periodic, uint64_t forced) {
    member *each;
    if (publisher_has_secrets(&self->snapshots)) {
        TAILQ_FOREACH (each, &self->members, link) {
            if (is_passed_over(each, forced))
                publisher_hold(&self->snapshots, &each->reader);
        }
    }
    publisher_begin(&self->snapshots, periodic);
    bool posthumous = false;
    TAILQ_FOREACH (each, &self->members, link) {
        if (is_passed_over(each, forced)) {
            each->needs_snapshot = each->behind = true;
        } else {
            send_snapshot(self, each);
            posthumous |= each->reader.source->has_posthumous;
        }
    }
    return posthumous;
}

// A world at rest has no next snapshot to take such a body away.
void broadcaster_send_snapshot(broadcaster *self, bool periodic, uint64_t forced) {
    if (send_round(self, periodic, forced) && !periodic)
        send_round(self, false, forced);
}

void broadcaster_refresh(broadcaster *self, member *client, bool forced) {
    while (client->needs_snapshot && (forced || !is_backed_up(client))) {
        publisher_begin(&self->snapshots, false);
        send_snapshot(self, client);
    }
}
