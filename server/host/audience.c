#include "audience.h"

enum { MAX_BACKLOG = 256 << 10 }; // bytes that may be queued ahead of a snapshot
enum { MAX_FOLLOWED = 64 };

void audience_init(audience *self, sim *world, const char *world_name) {
    *self = (audience){.world = world, .world_name = world_name, .snapshots = snapshot_encoder_create(world)};
    TAILQ_INIT(&self->members);
}

void audience_free(audience *self) {
    for (size_t i = 0; i < self->commanders.count; i++)
        inbox_release(self->commanders.items[i]);
    free(self->commanders.items);
    snapshot_encoder_destroy(self->snapshots);
}

void audience_add(audience *self, member *newcomer) {
    newcomer->stale = true;
    newcomer->last_input = 0;
    TAILQ_INSERT_TAIL(&self->members, newcomer, link);
    self->member_count++;
}

void audience_remove(audience *self, member *leaver) {
    TAILQ_REMOVE(&self->members, leaver, link);
    self->member_count--;
    free(leaver->followed.items);
    leaver->followed.items = NULL;
    leaver->followed.count = leaver->followed.capacity = 0;
}

static bool is_taken(const audience *self, uint32_t seat) {
    const member *other;
    TAILQ_FOREACH (other, &self->members, link) {
        if (other->seat == seat)
            return true;
    }
    return false;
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

bool audience_choose_seat(const audience *self, const pb_join *join, uint32_t *seat, fault *why) {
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

uint32_t audience_player_count(const audience *self) {
    uint32_t count = 0;
    const member *each;
    TAILQ_FOREACH (each, &self->members, link) {
        count += sim_body_with_id(self->world, each->seat) != NULL;
    }
    return count;
}

// Drops the vehicle `id`, and any that no longer exist.
static void unfollow(const audience *self, member *reader, uint32_t id) {
    size_t kept = 0;
    for (size_t i = 0; i < reader->followed.count; i++) {
        uint32_t followed = reader->followed.items[i];
        if (followed != id && sim_body_with_id(self->world, followed))
            reader->followed.items[kept++] = followed;
    }
    reader->followed.count = kept;
}

static void send_telemetry(const audience *self, member *reader, uint32_t id) {
    const sim_entity *chassis = sim_body_with_id(self->world, id);
    if (!chassis)
        return;
    sim_telemetry_storage storage;
    pb_server_message message = PB_SERVER_MESSAGE_INIT;
    message.kind_case = PB_SERVER_MESSAGE_KIND_TELEMETRY;
    message.telemetry = sim_vehicle_telemetry(self->world, chassis, &storage);
    frame_append(conn_output(reader->conn), &message.base);
}

bool audience_subscribe(const audience *self, member *reader, const pb_subscribe_telemetry *request,
                        fault *why) {
    const sim_entity *chassis = sim_body_find(self->world, request->body, why);
    if (!chassis)
        return fault_within(why, "body");
    if (!sim_body_is_vehicle(chassis))
        return fault_set(why, PB_ERROR_CODE_UNSUITABLE_BODY, "body", "that body is not a vehicle");
    unfollow(self, reader, chassis->id);
    if (request->cancel)
        return true;
    if (reader->followed.count == MAX_FOLLOWED)
        return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "", "a client can follow at most %d vehicles",
                         MAX_FOLLOWED);
    *ARRAY_PUSH(&reader->followed) = chassis->id;
    if (sim_is_paused(self->world) && !reader->stale)
        send_telemetry(self, reader, chassis->id);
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

bool member_is_backed_up(const member *self) {
    return self->conn->blocked || conn_unsent(self->conn) > MAX_BACKLOG;
}

void audience_send_snapshot(audience *self, uint64_t insisted) {
    if (self->member_count == 0)
        return;
    bool changed = snapshot_advance(self->snapshots);

    member *each;
    TAILQ_FOREACH (each, &self->members, link) {
        const sim_entity *seat = sim_body_with_id(self->world, each->seat);
        uint32_t last_input = seat ? sim_body_last_input(seat) : each->last_input;
        if (!changed && !each->stale && last_input == each->last_input)
            continue;
        if (member_is_backed_up(each) && each->client != insisted) {
            each->stale = true;
            continue;
        }
        snapshot_append(self->snapshots, each->stale, last_input, conn_output(each->conn));
        for (size_t i = 0; i < each->followed.count; i++)
            send_telemetry(self, each, each->followed.items[i]);
        each->excused = conn_unsent(each->conn);
        each->last_input = last_input;
        each->stale = false;
    }
}
