#include "lockstep.h"

#include "sorted.h"

enum { MAX_BACKENDS = 16, DEFAULT_TIMEOUT = 10 }; // the second in s

void lockstep_free(lockstep *self) {
    for (size_t i = 0; i < self->backends.count; i++)
        inbox_release(self->backends.items[i].inbox);
    free(self->backends.items);
}

static lockstep_backend *find(const lockstep *self, uint64_t client) {
    for (size_t i = 0; i < self->backends.count; i++) {
        if (inbox_client(self->backends.items[i].inbox) == client)
            return &self->backends.items[i];
    }
    return NULL;
}

bool lockstep_includes(const lockstep *self, const inbox *backend) {
    return find(self, inbox_client(backend)) != NULL;
}

void lockstep_remove(lockstep *self, const inbox *client, bool needed) {
    lockstep_backend *leaver = find(self, inbox_client(client));
    if (!leaver)
        return;
    if (needed)
        self->lost = inbox_client(client);
    if (self->awaited == client)
        self->awaited = NULL;
    inbox_release(leaver->inbox);
    ARRAY_REMOVE(&self->backends, (size_t)(leaver - self->backends.items));
}

static void remove_gone(lockstep *self) {
    for (size_t i = self->backends.count; i-- > 0;) {
        if (inbox_has_no_more_requests(self->backends.items[i].inbox))
            lockstep_remove(self, self->backends.items[i].inbox, true);
    }
}

bool lockstep_check_request(lockstep *self, const inbox *sender, const pb_subscribe *request, fault *why) {
    const double shortest = 0.01, longest = 3600, timeout = PB_GET(request, turn_timeout, DEFAULT_TIMEOUT);
    if (!PB_GET(request, lockstep, false))
        return !PB_HAS(request, turn_timeout) || fault_invalid(why, "turnTimeout", "needs lockstep");
    if (timeout < shortest || timeout > longest)
        return fault_invalid(why, "turnTimeout", "must be %g to %g seconds, got %g", shortest, longest,
                             timeout);
    if (!self->awaited) // Otherwise housekeeping does so, and ends the step.
        remove_gone(self);
    return self->backends.count < MAX_BACKENDS || lockstep_includes(self, sender) ||
           fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "lockstep", "a world waits for at most %d backends",
                     MAX_BACKENDS);
}

void lockstep_add(lockstep *self, inbox *backend, const pb_subscribe *request) {
    lockstep_backend *known = find(self, inbox_client(backend));
    if (!known) {
        known = ARRAY_PUSH(&self->backends);
        *known = (lockstep_backend){inbox_retain(backend), .due = true};
    }
    known->timeout = PB_GET(request, turn_timeout, DEFAULT_TIMEOUT);
}

void lockstep_note_event(lockstep *self, uint64_t client) {
    lockstep_backend *addressee = find(self, client);
    if (addressee)
        addressee->told = true;
}

void lockstep_begin_steps(lockstep *self) {
    for (size_t i = 0; i < self->backends.count; i++)
        self->backends.items[i].due |= self->backends.items[i].told;
}

// What the last turns caused waits for the next tick's, as it would in the middle of a step. So it makes no
// difference how a run is divided into steps.
void lockstep_end_steps(lockstep *self) {
    for (size_t i = 0; i < self->backends.count; i++)
        self->backends.items[i].told = false;
}

static void send_turn(const lockstep *self, lockstep_backend *backend, uint64_t id) {
    uint64_t tick = sim_tick(self->world);
    pb_event *event =
        PB_NEW(event, .tick = tick, .world = (char *)self->world_name, .kind_case = PB_EVENT_KIND_TURN,
               .turn = PB_NEW(turn, .id = id, .repeat = tick < backend->fresh_tick));
    inbox_send(backend->inbox, &SERVER_MESSAGE(EVENT, .event = event)->base);
    backend->fresh_tick = tick + 1;
}

void lockstep_note_tick(lockstep *self, bool waits) {
    if (!waits) {
        remove_gone(self);
        self->lost = 0;
    }
    for (size_t i = 0; i < self->backends.count; i++) {
        self->backends.items[i].due = true;
        if (!waits)
            send_turn(self, &self->backends.items[i], 0);
    }
}

lockstep_backend *lockstep_next(const lockstep *self) {
    for (size_t i = 0; i < self->backends.count; i++) {
        if (self->backends.items[i].due)
            return &self->backends.items[i];
    }
    return NULL;
}

void lockstep_begin_turn(lockstep *self, lockstep_backend *next) {
    self->awaited = next->inbox;
    self->rounds = 0;
    send_turn(self, next, ++self->turns);
}

bool lockstep_end_turn(lockstep *self, const inbox *sender, uint64_t id, fault *why) {
    if (self->awaited != sender || id != self->turns)
        return fault_set(why, PB_ERROR_CODE_WRONG_STATE, "id",
                         "the world is not waiting for this connection to end turn %ju", (uintmax_t)id);
    find(self, inbox_client(sender))->due = false;
    self->awaited = NULL;
    return true;
}

bool lockstep_check_present(lockstep *self, fault *why) {
    remove_gone(self);
    uint64_t lost = self->lost;
    self->lost = 0;
    return !lost || fault_set(why, PB_ERROR_CODE_BACKEND_LOST, "step",
                              "the backend (client %ju) has gone, so the world stands at tick %ju",
                              (uintmax_t)lost, (uintmax_t)sim_tick(self->world));
}

// Counting rounds, not time, keeps a stall of the server's own from being blamed on the backend. The first
// round may come at once.
bool lockstep_check_timeout(lockstep *self, fault *why) {
    uint64_t client = inbox_client(self->awaited);
    double timeout = find(self, client)->timeout;
    return self->rounds++ * HOUSEKEEPING_MS < timeout * 1000 ||
           fault_set(why, PB_ERROR_CODE_BACKEND_TIMEOUT, "step",
                     "the backend (client %ju) did not end its turn at tick %ju within %g s (turnTimeout)",
                     (uintmax_t)client, (uintmax_t)sim_tick(self->world), timeout);
}
