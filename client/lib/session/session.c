#include "session.h"

#include "alloc.h"
#include "capabilities.h"
#include "compact.h"
#include "message.h"
#include "monotonic.h"

#include <math.h>

static const double min_idle_timeout = 0.01; // s. Keeps a nonsensical one from making the client spin.

void session_free(session *self) {
    connection_free(&self->link);
    endpoint_free(&self->server);
    message_free(self->welcome);
    free(self->token);
}

detent_request session_connect(session *self, double timeout) {
    connection_free(&self->link);
    connection_open(&self->link, &self->server, &self->view);
    double now = monotonic_now();
    self->heartbeat = (struct heartbeat){
        .opened_at = now, .connect_timeout = timeout, .idle_timeout = INFINITY, .heard_at = now};
    pb_hello *hello = PB_NEW(hello, .protocol_version = PROTOCOL_VERSION, .token = self->token);
    fault why;
    detent_request request = session_send(self, RAW_REQUEST(HELLO, .hello = hello), &why);
    if (!request)
        connection_close(&self->link, &why);
    return request;
}

// A frame that is too large for the server costs the connection. A checkpoint cannot be split, so it is left
// to the server's --max-frame.
static bool check_size(const pb_client_message *message, fault *why) {
    bool loads = message->request_case == PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD &&
                 message->create_world->source_case == PB_CREATE_WORLD_SOURCE_CHECKPOINT;
    size_t size = protobuf_c_message_get_packed_size(&message->base),
           most = loads ? FRAME_MAX_LOAD : FRAME_MAX_REQUEST;
    return size <= most || fault_local(why, DETENT_ERROR_FRAME_TOO_LARGE,
                                       "the request takes %zu bytes; the most is %zu", size, most);
}

detent_request session_send(session *self, pb_client_message *message, fault *why) {
    message->seq = self->last_request == UINT32_MAX ? DETENT_HELLO + 1 : self->last_request + 1;
    if (!check_size(message, why) || !connection_send(&self->link, &message->base, why))
        return 0;
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_LEAVE) {
        self->last_leave = message->seq;
        self->may_be_joined = false;
    }
    if (message->request_case == PB_CLIENT_MESSAGE_REQUEST_STEP && !PB_GET(message->step, concurrent, false))
        self->heartbeat.step = message->seq;
    self->may_be_joined |= message->request_case == PB_CLIENT_MESSAGE_REQUEST_JOIN;
    self->numbers_used += message->seq - self->last_request;
    return self->last_request = message->seq;
}

void session_welcome(session *self, const pb_welcome *welcome) {
    message_free(self->welcome);
    self->welcome = message_clone(&welcome->base);
    self->view.server_version = self->welcome->server_version;
    self->view.world = self->welcome->world;
    self->view.client_id = welcome->client_id;
    self->view.address = self->link.address;
    self->view.role = (detent_role)welcome->role;
    self->view.idle_timeout = welcome->idle_timeout;
    self->clock = (server_clock){0};
    self->heartbeat.welcomed = true;
    self->heartbeat.idle_timeout =
        welcome->idle_timeout > 0 ? fmax(welcome->idle_timeout, min_idle_timeout) : INFINITY;
}

static bool server_has(const session *self, const char *capability) {
    return self->welcome && capabilities_include(self->welcome, capability);
}

void session_choose_encoding(const session *self, pb_join *join) {
    if (!server_has(self, "prefabs"))
        join->has_prefabs_case = 0;
    else if (join->compact && !join->has_prefabs_case)
        PB_SET(join, prefabs, true);
    if (!server_has(self, "compactVersions"))
        join->has_compact_version_case = 0;
    else if (PB_GET(join, compact_version, 1) > COMPACT_NEWEST)
        PB_SET(join, compact_version, COMPACT_NEWEST);
}

// Silence alone proves nothing, as it may be the caller that has been away. So the server is given up only
// when it has left a ping unanswered for the second half of the idle timeout.

static double last_heard(const session *self) {
    return fmax(self->heartbeat.heard_at, self->link.read_at);
}

static bool is_probing(const session *self) {
    return self->heartbeat.probed_at > last_heard(self);
}

static double heartbeat_due(const session *self) {
    return self->link.sent_at + self->heartbeat.idle_timeout / 3;
}

static double probe_due(const session *self) {
    return is_probing(self) ? INFINITY : last_heard(self) + self->heartbeat.idle_timeout / 2;
}

static double timeout_due(const session *self) {
    const struct heartbeat *beat = &self->heartbeat;
    if (!beat->welcomed)
        return beat->opened_at + beat->connect_timeout;
    return is_probing(self) && !beat->step ? beat->probed_at + beat->idle_timeout / 2 : INFINITY;
}

static double clock_due(const session *self) {
    return self->syncs_clock && self->heartbeat.welcomed ? self->clock.next_ping : INFINITY;
}

double session_next_due(const session *self) {
    return fmin(fmin(heartbeat_due(self), clock_due(self)), fmin(probe_due(self), timeout_due(self)));
}

void session_send_heartbeat(session *self, uint64_t at_tick) {
    fault ignored; // A queue that is full speaks for itself.
    pb_client_message *message = RAW_REQUEST(HEARTBEAT, .at_tick = at_tick, .heartbeat = PB_NEW(heartbeat));
    connection_send(&self->link, &message->base, &ignored);
}

static void send_ping(session *self, double now) {
    pb_ping *ping = PB_NEW(ping, .client_time = (uint64_t)(now * 1e6));
    fault ignored;
    connection_send(&self->link, &RAW_REQUEST(PING, .ping = ping)->base, &ignored);
}

void session_keep_alive(session *self, double now) {
    if (now >= heartbeat_due(self)) {
        self->link.sent_at = now; // even if the queue is full
        session_send_heartbeat(self, 0);
    }
}

void session_send_due(session *self, double now) {
    if (now >= clock_due(self)) {
        server_clock_note_ping(&self->clock, now);
        send_ping(self, now);
    }
    if (now >= probe_due(self)) {
        self->heartbeat.probed_at = now;
        send_ping(self, now);
    }
    session_keep_alive(self, now);
}

void session_check_silence(session *self, double now) {
    connection *link = &self->link;
    if (link->closed || now < timeout_due(self))
        return;
    if (self->heartbeat.welcomed)
        connection_fail(link, DETENT_ERROR_DISCONNECTED,
                        "lost the connection to %s: it has been silent for %.1f s", link->address,
                        now - last_heard(self));
    else
        connection_fail(link, DETENT_ERROR_UNREACHABLE, "%s did not answer within %g s", link->address,
                        self->heartbeat.connect_timeout);
}
