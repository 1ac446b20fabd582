// Silence alone proves nothing, as it may be the caller that has been away. So the server is given up only
// when it has left a ping unanswered for the second half of the idle timeout.

#include "heartbeat.h"

#include "build.h"
#include "local_fault.h"
#include "raw.h"

#include <math.h>

static const double min_idle_timeout = 0.01; // s. Keeps a nonsensical one from making the client spin.

void pulse_start(pulse *self, double connect_timeout, double now) {
    *self = (pulse){
        .opened_at = now, .connect_timeout = connect_timeout, .idle_timeout = INFINITY, .heard_at = now};
}

void pulse_welcome(pulse *self, double idle_timeout) {
    self->welcomed = true;
    self->idle_timeout = idle_timeout > 0 ? fmax(idle_timeout, min_idle_timeout) : INFINITY;
}

static double last_heard(const pulse *self, const connection *link) {
    return fmax(self->heard_at, link->read_at);
}

static bool is_probing(const pulse *self, const connection *link) {
    return self->probed_at > last_heard(self, link);
}

static double heartbeat_due(const pulse *self, const connection *link) {
    return link->sent_at + self->idle_timeout / 3;
}

static double probe_due(const pulse *self, const connection *link) {
    return is_probing(self, link) ? INFINITY : last_heard(self, link) + self->idle_timeout / 2;
}

static double verdict_due(const pulse *self, const connection *link) {
    if (!self->welcomed)
        return self->opened_at + self->connect_timeout;
    return is_probing(self, link) && !self->step ? self->probed_at + self->idle_timeout / 2 : INFINITY;
}

double pulse_due(const pulse *self, const connection *link) {
    return fmin(heartbeat_due(self, link), fmin(probe_due(self, link), verdict_due(self, link)));
}

void pulse_send_heartbeat(connection *link) {
    fault ignored; // A queue that is full speaks for itself.
    connection_send(link, &RAW_REQUEST(HEARTBEAT, .heartbeat = NEW(heartbeat))->base, &ignored);
}

void pulse_send_ping(connection *link, double now) {
    pb_ping *ping = NEW(ping);
    ping->client_time = (uint64_t)(now * 1e6);
    fault ignored;
    connection_send(link, &RAW_REQUEST(PING, .ping = ping)->base, &ignored);
}

void pulse_keep_alive(const pulse *self, connection *link, double now) {
    if (now >= heartbeat_due(self, link)) {
        link->sent_at = now; // even if the queue is full
        pulse_send_heartbeat(link);
    }
}

void pulse_beat(pulse *self, connection *link, double now) {
    if (now >= probe_due(self, link)) {
        self->probed_at = now;
        pulse_send_ping(link, now);
    }
    pulse_keep_alive(self, link, now);
}

void pulse_judge(const pulse *self, connection *link, double now) {
    if (link->closed || now < verdict_due(self, link))
        return;
    fault why;
    if (self->welcomed)
        local_fault(&why, DETENT_ERROR_DISCONNECTED,
                    "lost the connection to %s: it has been silent for %.1f s", link->address,
                    now - last_heard(self, link));
    else
        local_fault(&why, DETENT_ERROR_UNREACHABLE, "%s did not answer within %g s", link->address,
                    self->connect_timeout);
    connection_close(link, &why);
}
