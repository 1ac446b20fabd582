#include "audience.h"

#include <string.h>

enum { MAX_BACKLOG = 256 << 10 }; // bytes that may be queued ahead of a snapshot
enum { MAX_FOLLOWED = 64 };

void audience_init(audience *self, sim *world, const char *world_name, unsigned serial) {
    *self = (audience){.world = world, .world_name = world_name};
    publisher_init(&self->snapshots, world, serial);
    TAILQ_INIT(&self->members);
}

void audience_free(audience *self) {
    for (size_t i = 0; i < self->commanders.count; i++)
        inbox_release(self->commanders.items[i]);
    free(self->commanders.items);
    free(self->taken.items);
    publisher_free(&self->snapshots);
}

// Returns whether the seat is taken. Either way, `*place` is where it belongs among those that are.
static bool find_taken(const audience *self, uint32_t seat, size_t *place) {
    size_t low = 0, high = self->taken.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->taken.items[middle] < seat)
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    return low < self->taken.count && self->taken.items[low] == seat;
}

static bool is_taken(const audience *self, uint32_t seat) {
    size_t place;
    return find_taken(self, seat, &place);
}

static void set_taken(audience *self, uint32_t seat, bool taken) {
    size_t place;
    if (seat == 0 || find_taken(self, seat, &place) == taken)
        return;
    ARRAY_RESERVE(&self->taken, self->taken.count + 1);
    uint32_t *at = self->taken.items + place;
    if (taken) {
        memmove(at + 1, at, (self->taken.count++ - place) * sizeof *at);
        *at = seat;
    } else {
        memmove(at, at + 1, (--self->taken.count - place) * sizeof *at);
    }
}

static bool choose_named_seat(const audience *self, const pb_ref *ref, uint32_t *seat, fault *why) {
    const sim_entity *body = sim_body_find(self->world, ref, why);
    if (!body)
        return false;
    if (!sim_body_is_seat(body))
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "", "that body is not a seat");
    *seat = body->id;
    return !is_taken(self, body->id) ||
           fault_set(why, PB_ERROR_CODE_NO_SEAT, "", "another player has that seat");
}

static bool choose_seat(const audience *self, const pb_join *join, uint32_t *seat, fault *why) {
    *seat = 0;
    if (join->seat)
        return choose_named_seat(self, join->seat, seat, why) || fault_within(why, "seat");
    if (!join->take_seat)
        return true;
    for (size_t i = 0; i < sim_body_count(self->world); i++) {
        const sim_entity *body = sim_body_at(self->world, i);
        *seat = body->id;
        if (sim_body_is_seat(body) && !is_taken(self, body->id))
            return true;
    }
    size_t seats = sim_seat_count(self->world);
    if (seats == 0)
        return fault_set(why, PB_ERROR_CODE_NO_SEAT, "takeSeat",
                         "the world has no seats; mark a body with \"seat\": true");
    return fault_set(why, PB_ERROR_CODE_NO_SEAT, "takeSeat", "all of the world's %zu seats are taken", seats);
}

bool audience_add(audience *self, member *newcomer, const pb_join *join, fault *why) {
    interest wanted;
    if (!choose_seat(self, join, &newcomer->seat, why))
        return false;
    if (!interest_read(self->world, join->interest, newcomer->seat, &wanted, why))
        return fault_within(why, "interest");
    publisher_add(&self->snapshots, &newcomer->reader, join->compact, &wanted);
    newcomer->all_events = join->all_events;
    newcomer->hints.world = self->world;
    newcomer->hints.seat = sim_body_with_id(self->world, newcomer->seat);
    newcomer->owed = true;
    set_taken(self, newcomer->seat, true);
    TAILQ_INSERT_TAIL(&self->members, newcomer, link);
    self->member_count++;
    return true;
}

void audience_remove(audience *self, member *leaver) {
    TAILQ_REMOVE(&self->members, leaver, link);
    self->member_count--;
    set_taken(self, leaver->seat, false);
    publisher_remove(&self->snapshots, &leaver->reader);
    free(leaver->followed.items);
    leaver->followed.items = NULL;
    leaver->followed.count = leaver->followed.capacity = 0;
}

bool audience_set_interest(audience *self, member *client, const pb_interest *request, fault *why) {
    interest wanted;
    if (!interest_read(self->world, request, client->seat, &wanted, why))
        return false;
    publisher_set_interest(&self->snapshots, &client->reader, &wanted);
    client->owed = true;
    return true;
}

uint32_t audience_player_count(const audience *self) {
    uint32_t count = 0;
    const member *each;
    TAILQ_FOREACH (each, &self->members, link) {
        count += sim_body_with_id(self->world, each->seat) != NULL;
    }
    return count;
}

// Drops the vehicle `id`, and any that no longer exist.
static void unfollow(const audience *self, member *client, uint32_t id) {
    size_t kept = 0;
    for (size_t i = 0; i < client->followed.count; i++) {
        uint32_t followed = client->followed.items[i];
        if (followed != id && sim_body_with_id(self->world, followed))
            client->followed.items[kept++] = followed;
    }
    client->followed.count = kept;
}

static void send_telemetry(const audience *self, member *client, uint32_t id) {
    const sim_entity *chassis = sim_body_with_id(self->world, id);
    if (!chassis || !reader_sees(&client->reader, id))
        return;
    sim_telemetry_storage storage;
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_TELEMETRY;
    message.telemetry = sim_vehicle_telemetry(self->world, chassis, &storage);
    frame_append(conn_output(client->conn), &message.base);
}

bool audience_subscribe(const audience *self, member *client, const pb_subscribe_telemetry *request,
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
    if (sim_is_paused(self->world) && !client->owed)
        send_telemetry(self, client, chassis->id);
    return true;
}

static inbox *commander(const audience *self, uint64_t client) {
    for (size_t i = 0; i < self->commanders.count; i++) {
        if (inbox_client(self->commanders.items[i]) == client)
            return self->commanders.items[i];
    }
    return NULL;
}

void audience_note_commander(audience *self, inbox *sender) {
    if (commander(self, inbox_client(sender)))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < self->commanders.count; i++) {
        inbox *earlier = self->commanders.items[i];
        if (inbox_is_closed(earlier))
            inbox_release(earlier);
        else
            self->commanders.items[kept++] = earlier;
    }
    self->commanders.count = kept;
    *ARRAY_PUSH(&self->commanders) = inbox_retain(sender);
}

void audience_send_event(audience *self, pb_event *event) {
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_EVENT;
    message.event = event;
    event->world = (char *)self->world_name;

    bool sender_told = false;
    member *each;
    TAILQ_FOREACH (each, &self->members, link) {
        sender_told |= each->client == event->client;
        if (event->client == 0 || event->client == each->client || each->all_events)
            frame_append(conn_output(each->conn), &message.base);
    }
    inbox *sender = sender_told ? NULL : commander(self, event->client);
    if (sender)
        inbox_send(sender, &message.base, 0);
}

static bool is_backed_up(const member *self) {
    return self->conn->blocked || conn_unsent(self->conn) > MAX_BACKLOG;
}

static void send_snapshot(audience *self, member *client) {
    const sim_entity *seat = sim_body_with_id(self->world, client->seat);
    uint32_t last_input = seat ? sim_body_last_input(seat) : client->reader.last_input;
    parcel *body = publisher_take(&self->snapshots, &client->reader, last_input, &client->conn->out);
    client->owed = !reader_is_settled(&client->reader);
    if (!body)
        return;
    conn_output_shared(client->conn, body);
    parcel_release(body);
    for (size_t i = 0; i < client->followed.count; i++)
        send_telemetry(self, client, client->followed.items[i]);
    client->excused = conn_unsent(client->conn);
}

void audience_send_snapshot(audience *self, bool on_beat, uint64_t insisted) {
    publisher_begin(&self->snapshots, on_beat);
    member *each;
    TAILQ_FOREACH (each, &self->members, link) {
        if (each->client == insisted || !is_backed_up(each))
            send_snapshot(self, each);
        else
            each->owed = true;
    }
}

void audience_refresh(audience *self, member *client, bool insisted) {
    while (client->owed && (insisted || !is_backed_up(client))) {
        publisher_begin(&self->snapshots, false);
        send_snapshot(self, client);
    }
}
