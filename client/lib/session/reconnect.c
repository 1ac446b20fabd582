#include "client.h"

#include "build.h"
#include "local_fault.h"
#include "message.h"
#include "monotonic.h"

#include <math.h>
#include <sys/random.h>

static const double first_delay = 0.1, max_delay = 3; // s. Several attempts fit in a grace period.
static const double steady_after = 10;                // s that a connection must last to reset the delay

void recovery_init(recovery *self, bool wanted, double timeout) {
    *self = (recovery){.wanted = wanted, .stage = RECOVERY_CONNECTED, .timeout = timeout};
    inbox_init(&self->notices, SIZE_MAX);
}

void recovery_free(recovery *self) {
    ledger_clear(&self->unanswered);
    standing_free(&self->orders);
    inbox_free(&self->notices);
}

// A notice is what the server might have said, so that it can be kept, translated and printed like the rest.

static void notify(recovery *self, detent_message_kind kind, const pb_server_message *message) {
    buffer bytes = {0};
    message_encode(&bytes, &message->base);
    inbox_keep(&self->notices, &(detent_message){.kind = kind, .request = message->seq}, bytes.data,
               bytes.size);
    buffer_free(&bytes);
}

static void notify_error(recovery *self, detent_message_kind kind, detent_request request, fault *why) {
    pb_error error = fault_to_error(why);
    pb_server_message *message = NEW(server_message);
    message->seq = request;
    message->kind_case = PB_SERVER_MESSAGE_KIND_ERROR;
    message->error = &error;
    notify(self, kind, message);
}

static void notify_world_gone(recovery *self, const char *world) {
    pb_server_message *message = NEW(server_message);
    message->kind_case = PB_SERVER_MESSAGE_KIND_EVENT;
    message->event = NEW(event);
    message->event->world = (char *)world;
    message->event->kind_case = PB_EVENT_KIND_WORLD_DESTROYED;
    message->event->world_destroyed = NEW(world_destroyed);
    notify(self, DETENT_MESSAGE_WORLD_DESTROYED, message);
}

static void notify_reconnected(recovery *self) {
    if (self->join_refusal.code) {
        notify_error(self, DETENT_MESSAGE_RECONNECTED, 0, &self->join_refusal);
        return;
    }
    pb_server_message *message = NEW(server_message);
    message->kind_case = PB_SERVER_MESSAGE_KIND_REPLY;
    message->reply = NEW(reply);
    message->reply->result_case = PB_REPLY_RESULT_JOINED;
    message->reply->joined = NEW(joined);
    message->reply->joined->resumed = self->resumed;
    notify(self, DETENT_MESSAGE_RECONNECTED, message);
}

static void notify_restored(recovery *self, pb_world_info *world) {
    pb_server_message *message = NEW(server_message);
    message->kind_case = PB_SERVER_MESSAGE_KIND_REPLY;
    message->reply = NEW(reply);
    message->reply->tick = world->restored_tick;
    message->reply->result_case = PB_REPLY_RESULT_JOINED;
    message->reply->joined = NEW(joined);
    message->reply->joined->world = world;
    notify(self, DETENT_MESSAGE_WORLD_RESTORED, message);
}

// Restoring

static void remember_world(detent_client *client) {
    recovery *self = &client->comeback;
    const detent_world *world = &client->world.view;
    self->known.tick = world->tick;
    self->known.restored_tick = world->restored_tick;
    self->known.restores = world->restores;
}

// A world that goes on from the same checkpoint a second time has the same count, and only its tick tells.
static bool was_restored(const recovery *self, const pb_world_info *now) {
    return now->restores > 0 &&
           (now->restores != self->known.restores || now->restored_tick != self->known.restored_tick ||
            now->tick < self->known.tick);
}

static void take_joined(detent_client *client, const pb_joined *joined) {
    recovery *self = &client->comeback;
    self->resumed = joined->resumed;
    if (was_restored(self, joined->world))
        notify_restored(self, joined->world);
    remember_world(client);
}

static void send_own(detent_client *client, pb_client_message *request) {
    if (client_send(client, request))
        ledger_add(&client->comeback.unanswered,
                   (ledger_entry){.request = request->seq, .is_own = true, .order = standing_copy(request)});
}

static void finish_if_subscribed(recovery *self) {
    if (self->awaited > 0)
        return;
    self->stage = RECOVERY_CONNECTED;
    self->restored_at = monotonic_now();
    notify_reconnected(self);
}

static void resubscribe(detent_client *client) {
    recovery *self = &client->comeback;
    self->stage = RECOVERY_SUBSCRIBING;
    self->awaited = self->orders.subscriptions.count;
    for (size_t i = 0; i < self->awaited; i++)
        send_own(client, self->orders.subscriptions.items[i]);
    finish_if_subscribed(self);
}

static void rejoin(detent_client *client, recovery_stage stage) {
    recovery *self = &client->comeback;
    const detent_world *world = &client->world.view;
    pb_client_message request = *self->orders.join;
    pb_join join = *request.join;
    request.join = &join;
    join.resume_token = stage == RECOVERY_RESUMING ? (char *)world->resume_token : "";
    join.as_player = world->player != 0;
    if (self->orders.interest)
        join.interest = self->orders.interest->set_interest;
    self->stage = stage;
    send_own(client, &request);
}

// A world that ended meanwhile is reported as it would have been then.
static void drop_order(detent_client *client, const pb_client_message *order, const pb_error *refusal) {
    recovery *self = &client->comeback;
    if (refusal->code == PB_ERROR_CODE_UNKNOWN_WORLD)
        notify_world_gone(self, order->world);
    if (order->request_case != PB_CLIENT_MESSAGE_REQUEST_JOIN) {
        standing_cancel(&self->orders, order);
        return;
    }
    fault_from_error(&self->join_refusal, refusal);
    standing_forget_world(&self->orders, order->world);
    client->world.view.joined = client->may_be_joined = false;
}

static void take_own_answer(detent_client *client, const pb_client_message *order,
                            const pb_server_message *answer) {
    recovery *self = &client->comeback;
    const pb_error *refusal = answer->kind_case == PB_SERVER_MESSAGE_KIND_ERROR ? answer->error : NULL;
    // The body that its area follows may have gone meanwhile, which is no reason to lose the place.
    bool joining = self->stage == RECOVERY_RESUMING || self->stage == RECOVERY_JOINING;
    if (joining && refusal && refusal->code == PB_ERROR_CODE_UNKNOWN_BODY &&
        standing_stop_following(&self->orders)) {
        rejoin(client, self->stage);
        return;
    }
    if (self->stage == RECOVERY_RESUMING && refusal) {
        rejoin(client, RECOVERY_JOINING);
        return;
    }
    if (order && refusal)
        drop_order(client, order, refusal);

    if (self->stage == RECOVERY_SUBSCRIBING) {
        self->awaited--;
        finish_if_subscribed(self);
    } else if (self->stage == RECOVERY_GREETING && self->orders.join) {
        rejoin(client, client->world.view.resume_token[0] ? RECOVERY_RESUMING : RECOVERY_JOINING);
    } else {
        self->resumed = false;
        if (!refusal && answer->reply->result_case == PB_REPLY_RESULT_JOINED)
            take_joined(client, answer->reply->joined);
        resubscribe(client);
    }
}

void recovery_note_request(recovery *self, const pb_client_message *request) {
    bool gets_answer = request->request_case != PB_CLIENT_MESSAGE_REQUEST_INPUT &&
                       request->request_case != PB_CLIENT_MESSAGE_REQUEST_HEARTBEAT;
    if (self->wanted && gets_answer)
        ledger_add(&self->unanswered,
                   (ledger_entry){.request = request->seq, .order = standing_copy(request)});
}

bool recovery_note_message(detent_client *client, const pb_server_message *message) {
    recovery *self = &client->comeback;
    self->armed = self->wanted && (self->armed || client->beat.welcomed);
    if (message->kind_case == PB_SERVER_MESSAGE_KIND_EVENT &&
        message->event->kind_case == PB_EVENT_KIND_WORLD_DESTROYED)
        standing_forget_world(&self->orders, message->event->world);

    bool accepted = message->kind_case == PB_SERVER_MESSAGE_KIND_REPLY;
    ledger_entry entry;
    if (!(accepted || message->kind_case == PB_SERVER_MESSAGE_KIND_ERROR) ||
        !ledger_settle(&self->unanswered, message->seq, &entry))
        return true;
    if (entry.is_own)
        take_own_answer(client, entry.order, message);
    if (entry.order && accepted && !entry.is_own)
        standing_accept(&self->orders, entry.order, client);
    else
        standing_discard(entry.order);
    return !entry.is_own;
}

// Losing and retrying

// The rest would only happen again, or mean that the client is not wanted.
static bool may_pass(const fault *reason) {
    switch ((detent_error_code)reason->code) {
    case DETENT_ERROR_DISCONNECTED:
    case DETENT_ERROR_UNREACHABLE:
    case DETENT_ERROR_TIMEOUT:
    case DETENT_ERROR_TOO_SLOW:
    case DETENT_ERROR_SHUTTING_DOWN:
    case DETENT_ERROR_LIMIT_EXCEEDED:
    case DETENT_ERROR_OVERLOADED:
    case DETENT_ERROR_RATE_LIMITED:
        return true;
    default:
        return false;
    }
}

// The jitter keeps the clients of a server that has restarted from all coming back at once.
static double next_delay(recovery *self) {
    uint16_t chance;
    if (getrandom(&chance, sizeof chance, GRND_NONBLOCK) != sizeof chance)
        chance = UINT16_MAX;
    return fmin(first_delay * exp2(self->attempts++), max_delay) * (1 + (double)chance / UINT16_MAX) / 2;
}

static void abandon_requests(recovery *self) {
    fault why;
    local_fault(&why, DETENT_ERROR_INTERRUPTED,
                "the connection was lost; the request may or may not have taken effect");
    for (size_t i = 0; i < self->unanswered.entries.count; i++) {
        const ledger_entry *entry = &self->unanswered.entries.items[i];
        if (!entry->answered && !entry->is_own)
            notify_error(self, DETENT_MESSAGE_REFUSAL, entry->request, &why);
    }
    ledger_clear(&self->unanswered);
    self->made_since_loss = 0;
}

static void lose(recovery *self, fault *reason, double now) {
    if (self->stage == RECOVERY_CONNECTED) {
        self->lost_at = now;
        self->join_refusal = (fault){0};
        if (now - self->restored_at > steady_after)
            self->attempts = 0;
        notify_error(self, DETENT_MESSAGE_CONNECTION_LOST, 0, reason);
    }
    abandon_requests(self);
    self->stage = RECOVERY_WAITING;
    self->retry_at = fmin(now + next_delay(self), self->lost_at + self->timeout);
}

static void retry(detent_client *client) {
    recovery *self = &client->comeback;
    self->stage = RECOVERY_GREETING;
    connection_free(&client->link);
    detent_request hello = client_dial(client, fmin(client->connect_timeout, client->last_idle_timeout));
    if (hello)
        ledger_add(&self->unanswered, (ledger_entry){.request = hello, .is_own = true});
}

void recovery_advance(detent_client *client, double now) {
    recovery *self = &client->comeback;
    fault *reason = &client->link.reason;
    if (self->armed && self->stage == RECOVERY_WAITING && now >= self->retry_at)
        retry(client);
    if (!self->armed || !client->link.closed || self->stage == RECOVERY_WAITING)
        return;

    if (!may_pass(reason)) {
        self->armed = false;
    } else if (self->stage != RECOVERY_CONNECTED && now >= self->lost_at + self->timeout) {
        self->armed = false;
        fault last = *reason;
        fault_set(reason, last.code, "", "gave up reconnecting after %g s: %s", self->timeout, last.message);
    } else {
        if (self->stage == RECOVERY_CONNECTED)
            remember_world(client);
        lose(self, reason, now);
    }
}

bool recovery_has_abandoned(const detent_client *client, detent_request request) {
    const recovery *self = &client->comeback;
    return self->armed && self->lost_at > 0 && !self->notices.first &&
           client->last_request - request >= self->made_since_loss;
}
