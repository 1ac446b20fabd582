// Silence alone proves nothing, as it may be the caller that has been away. So the server is given up only
// when it has left a ping unanswered for the second half of the idle timeout.

#include "heartbeat.h"

#include "message.h"

#include <math.h>

static const double min_idle_timeout = 0.01; // s. Keeps a nonsensical one from making the client spin.

void heartbeat_start(heartbeat *self, double connect_timeout, double now) {
    *self = (heartbeat){
        .opened_at = now, .connect_timeout = connect_timeout, .idle_timeout = INFINITY, .heard_at = now};
}

void heartbeat_welcome(heartbeat *self, double idle_timeout) {
    self->welcomed = true;
    self->idle_timeout = idle_timeout > 0 ? fmax(idle_timeout, min_idle_timeout) : INFINITY;
}

static double last_heard(const heartbeat *self, const connection *link) {
    return fmax(self->heard_at, link->read_at);
}

static bool is_probing(const heartbeat *self, const connection *link) {
    return self->probed_at > last_heard(self, link);
}

static double send_due(const heartbeat *self, const connection *link) {
    return link->sent_at + self->idle_timeout / 3;
}

static double probe_due(const heartbeat *self, const connection *link) {
    return is_probing(self, link) ? INFINITY : last_heard(self, link) + self->idle_timeout / 2;
}

static double timeout_due(const heartbeat *self, const connection *link) {
    if (!self->welcomed)
        return self->opened_at + self->connect_timeout;
    return is_probing(self, link) && !self->step ? self->probed_at + self->idle_timeout / 2 : INFINITY;
}

double heartbeat_next_due(const heartbeat *self, const connection *link) {
    return fmin(send_due(self, link), fmin(probe_due(self, link), timeout_due(self, link)));
}

void heartbeat_send(connection *link) {
    fault ignored; // A queue that is full speaks for itself.
    connection_send(link, &RAW_REQUEST(HEARTBEAT, .heartbeat = PB_NEW(heartbeat))->base, &ignored);
}

void heartbeat_send_ping(connection *link, double now) {
    pb_ping *ping = PB_NEW(ping, .client_time = (uint64_t)(now * 1e6));
    fault ignored;
    connection_send(link, &RAW_REQUEST(PING, .ping = ping)->base, &ignored);
}

void heartbeat_keep_alive(const heartbeat *self, connection *link, double now) {
    if (now >= send_due(self, link)) {
        link->sent_at = now; // even if the queue is full
        heartbeat_send(link);
    }
}

void heartbeat_send_due(heartbeat *self, connection *link, double now) {
    if (now >= probe_due(self, link)) {
        self->probed_at = now;
        heartbeat_send_ping(link, now);
    }
    heartbeat_keep_alive(self, link, now);
}

void heartbeat_check(const heartbeat *self, connection *link, double now) {
    if (link->closed || now < timeout_due(self, link))
        return;
    if (self->welcomed)
        connection_fail(link, DETENT_ERROR_DISCONNECTED,
                        "lost the connection to %s: it has been silent for %.1f s", link->address,
                        now - last_heard(self, link));
    else
        connection_fail(link, DETENT_ERROR_UNREACHABLE, "%s did not answer within %g s", link->address,
                        self->connect_timeout);
}
