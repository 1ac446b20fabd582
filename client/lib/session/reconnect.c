#include "reconnect.h"

#include "message.h"
#include "monotonic.h"

#include <math.h>
#include <openssl/rand.h>

static const double first_delay = 0.1, max_delay = 3; // s. Several attempts fit in a grace period.
static const double steady_after = 10;                // s that a connection must last to reset the delay

void reconnect_free(reconnect *self) {
    inbox_free(&self->unanswered);
    inbox_free(&self->own);
    sticky_requests_free(&self->sticky);
    inbox_free(&self->notices);
}

// `message` is of any of the schema's types, or NULL.
static void keep(inbox *box, detent_message_kind kind, detent_request request, const void *message) {
    buffer bytes = {0};
    if (message)
        message_encode(&bytes, message);
    inbox_keep(box, &(detent_message){.kind = kind, .request = request}, bytes.data, bytes.size);
    buffer_free(&bytes);
}

// A notice is what the server might have said, so that it can be kept, translated and printed like the rest.

static void notify_error(reconnect *self, detent_message_kind kind, detent_request request, fault *why) {
    pb_error error = fault_to_error(why);
    keep(&self->notices, kind, request,
         PB_NEW(server_message, .seq = request, .kind_case = PB_SERVER_MESSAGE_KIND_ERROR, .error = &error));
}

static void notify_joined(reconnect *self, detent_message_kind kind, uint64_t tick, pb_joined *joined) {
    pb_reply *reply = PB_NEW(reply, .tick = tick, .result_case = PB_REPLY_RESULT_JOINED, .joined = joined);
    keep(&self->notices, kind, 0,
         PB_NEW(server_message, .kind_case = PB_SERVER_MESSAGE_KIND_REPLY, .reply = reply));
}

static void notify_world_gone(reconnect *self, char *world) {
    pb_event *event = PB_NEW(event, .world = world, .kind_case = PB_EVENT_KIND_WORLD_DESTROYED,
                             .world_destroyed = PB_NEW(world_destroyed));
    keep(&self->notices, DETENT_MESSAGE_WORLD_DESTROYED, 0,
         PB_NEW(server_message, .kind_case = PB_SERVER_MESSAGE_KIND_EVENT, .event = event));
}

// Restoring

static void remember_world(reconnect *self) {
    const detent_world *world = &self->world->view;
    self->known.tick = world->tick;
    self->known.restored_tick = world->restored_tick;
    self->known.restores = world->restores;
}

// A world that goes on from the same checkpoint a second time has the same count, and only its tick tells.
static bool was_restored(const reconnect *self, const pb_world_info *now) {
    return now->restores > 0 &&
           (now->restores != self->known.restores || now->restored_tick != self->known.restored_tick ||
            now->tick < self->known.tick);
}

static void take_joined(reconnect *self, const pb_joined *joined) {
    self->resumed = joined->resumed;
    if (was_restored(self, joined->world))
        notify_joined(self, DETENT_MESSAGE_WORLD_RESTORED, joined->world->restored_tick,
                      PB_NEW(joined, .world = joined->world));
    remember_world(self);
}

static void expect_answer(inbox *box, const pb_client_message *request) {
    keep(box, DETENT_MESSAGE_REPLY, request->seq, sticky_requests_affected_by(request) ? request : NULL);
}

static void send_own(reconnect *self, pb_client_message *request) {
    fault ignored; // The connection has closed, and that is dealt with next.
    if (session_send(self->session, request, &ignored))
        expect_answer(&self->own, request);
}

static void finish_if_subscribed(reconnect *self) {
    if (self->own.first || self->session->link.closed)
        return;
    self->stage = RECONNECT_CONNECTED;
    self->restored_at = monotonic_now();
    if (self->join_refusal.code)
        notify_error(self, DETENT_MESSAGE_RECONNECTED, 0, &self->join_refusal);
    else
        notify_joined(self, DETENT_MESSAGE_RECONNECTED, 0, PB_NEW(joined, .resumed = self->resumed));
}

static void press_again(reconnect *self, held_buttons held) {
    if (!id_table_find(&self->world->bodies, held.body ? held.body : self->world->view.seat))
        return;
    pb_ref *body = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = held.body);
    pb_input *input = PB_NEW(input, .body = held.body ? body : NULL);
    PB_SET(input, buttons, held.mask);
    fault ignored;
    session_send(self->session, RAW_REQUEST(INPUT, .input = input), &ignored);
}

static void resubscribe(reconnect *self) {
    self->stage = RECONNECT_SUBSCRIBING;
    for (size_t i = 0; i < self->sticky.subscriptions.count; i++)
        send_own(self, self->sticky.subscriptions.items[i]);
    for (size_t i = 0; i < self->sticky.buttons.count; i++)
        press_again(self, self->sticky.buttons.items[i]);
    finish_if_subscribed(self);
}

static void rejoin(reconnect *self, reconnect_stage stage) {
    const detent_world *world = &self->world->view;
    pb_client_message request = *self->sticky.join;
    pb_join join = *request.join;
    request.join = &join;
    join.resume_token = stage == RECONNECT_RESUMING ? (char *)world->resume_token : "";
    join.as_player = world->player != 0;
    if (self->sticky.interest)
        join.interest = self->sticky.interest->set_interest;
    session_choose_encoding(self->session, &join);
    self->stage = stage;
    send_own(self, &request);
}

// A world that ended meanwhile is reported as it would have been then.
static void drop_sticky(reconnect *self, const pb_client_message *sticky, const pb_error *refusal) {
    if (refusal->code == PB_ERROR_CODE_UNKNOWN_WORLD)
        notify_world_gone(self, sticky->world);
    if (sticky->request_case != PB_CLIENT_MESSAGE_REQUEST_JOIN) {
        sticky_requests_cancel(&self->sticky, sticky);
        return;
    }
    fault_from_error(&self->join_refusal, refusal);
    sticky_requests_forget_world(&self->sticky, sticky->world);
    self->world->view.joined = self->session->may_be_joined = false;
}

static void take_own_answer(reconnect *self, const pb_client_message *sticky,
                            const pb_server_message *answer) {
    const pb_error *refusal = answer->kind_case == PB_SERVER_MESSAGE_KIND_ERROR ? answer->error : NULL;
    // The body that its area follows may have gone meanwhile, which is no reason to lose the place.
    bool joining = self->stage == RECONNECT_RESUMING || self->stage == RECONNECT_JOINING;
    if (joining && refusal && refusal->code == PB_ERROR_CODE_UNKNOWN_BODY &&
        sticky_requests_stop_following(&self->sticky)) {
        rejoin(self, self->stage);
        return;
    }
    if (self->stage == RECONNECT_RESUMING && refusal) {
        rejoin(self, RECONNECT_JOINING);
        return;
    }
    if (sticky && refusal)
        drop_sticky(self, sticky, refusal);

    if (self->stage == RECONNECT_SUBSCRIBING) {
        finish_if_subscribed(self);
    } else if (self->stage == RECONNECT_GREETING && self->sticky.join) {
        rejoin(self, self->world->view.resume_token[0] ? RECONNECT_RESUMING : RECONNECT_JOINING);
    } else {
        self->resumed = false;
        if (!refusal && answer->reply->result_case == PB_REPLY_RESULT_JOINED)
            take_joined(self, answer->reply->joined);
        resubscribe(self);
    }
}

void reconnect_note_request(reconnect *self, const pb_client_message *request) {
    bool gets_answer = request->request_case != PB_CLIENT_MESSAGE_REQUEST_INPUT &&
                       request->request_case != PB_CLIENT_MESSAGE_REQUEST_HEARTBEAT;
    if (self->wanted && gets_answer)
        expect_answer(&self->unanswered, request);
}

bool reconnect_note_message(reconnect *self, const pb_server_message *message) {
    if (self->wanted && self->session->heartbeat.welcomed) {
        self->armed = true;
        self->idle_timeout = self->session->heartbeat.idle_timeout;
    }
    if (message->kind_case == PB_SERVER_MESSAGE_KIND_EVENT &&
        message->event->kind_case == PB_EVENT_KIND_WORLD_DESTROYED)
        sticky_requests_forget_world(&self->sticky, message->event->world);

    bool accepted = message->kind_case == PB_SERVER_MESSAGE_KIND_REPLY;
    if (!accepted && message->kind_case != PB_SERVER_MESSAGE_KIND_ERROR)
        return true;
    inbox_item *asked = inbox_take(&self->own, message->seq, KIND(REPLY));
    bool is_own = asked != NULL;
    if (!is_own)
        asked = inbox_take(&self->unanswered, message->seq, KIND(REPLY));
    pb_client_message *sticky = NULL;
    if (asked && asked->size > 0)
        sticky =
            (void *)protobuf_c_message_unpack(&pb_client_message_descriptor, NULL, asked->size, asked->bytes);
    free(asked);
    if (is_own)
        take_own_answer(self, sticky, message);
    if (sticky && accepted && !is_own)
        sticky_requests_accept(&self->sticky, sticky, self->world);
    else
        message_free(sticky);
    return !is_own;
}

// Losing and retrying

// The rest would only happen again, or mean that the client is not wanted.
static bool is_temporary(const fault *reason) {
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
static double next_delay(reconnect *self) {
    uint16_t chance;
    if (RAND_bytes((unsigned char *)&chance, sizeof chance) != 1)
        chance = UINT16_MAX;
    return fmin(first_delay * exp2(self->attempts++), max_delay) * (1 + (double)chance / UINT16_MAX) / 2;
}

static void abandon_requests(reconnect *self) {
    fault why;
    fault_local(&why, DETENT_ERROR_INTERRUPTED,
                "the connection was lost; the request may or may not have taken effect");
    for (inbox_item *asked; (asked = inbox_take_any(&self->unanswered)); free(asked))
        notify_error(self, DETENT_MESSAGE_REFUSAL, asked->request, &why);
    inbox_free(&self->own);
    self->numbers_used_at_loss = self->session->numbers_used;
}

static void lose(reconnect *self, fault *reason, double now) {
    if (self->stage == RECONNECT_CONNECTED) {
        self->lost_at = now;
        self->join_refusal = (fault){0};
        if (now - self->restored_at > steady_after)
            self->attempts = 0;
        notify_error(self, DETENT_MESSAGE_CONNECTION_LOST, 0, reason);
    }
    abandon_requests(self);
    self->stage = RECONNECT_WAITING;
    self->retry_at = fmin(now + next_delay(self), self->lost_at + self->timeout);
}

static void retry(reconnect *self) {
    self->stage = RECONNECT_GREETING;
    detent_request hello = session_connect(self->session, fmin(self->connect_timeout, self->idle_timeout));
    if (hello)
        keep(&self->own, DETENT_MESSAGE_REPLY, hello, NULL);
}

void reconnect_advance(reconnect *self, double now) {
    fault *reason = &self->session->link.reason;
    if (self->armed && self->stage == RECONNECT_WAITING && now >= self->retry_at)
        retry(self);
    if (!self->armed || !self->session->link.closed || self->stage == RECONNECT_WAITING)
        return;

    if (!is_temporary(reason)) {
        self->armed = false;
    } else if (self->stage != RECONNECT_CONNECTED && now >= self->lost_at + self->timeout) {
        self->armed = false;
        fault last = *reason;
        fault_set(reason, last.code, "", "gave up reconnecting after %g s: %s", self->timeout, last.message);
    } else {
        if (self->stage == RECONNECT_CONNECTED)
            remember_world(self);
        lose(self, reason, now);
    }
}

double reconnect_next_due(const reconnect *self) {
    if (!self->armed)
        return INFINITY;
    return self->stage == RECONNECT_WAITING ? self->retry_at : 0;
}

bool reconnect_has_abandoned(const reconnect *self, detent_request request) {
    return self->armed && self->lost_at > 0 && !self->notices.first &&
           self->session->last_request - request >= self->session->numbers_used - self->numbers_used_at_loss;
}
