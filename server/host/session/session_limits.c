#include "session_limits.h"

enum { BURST_SECONDS = 10 }; // A stalled network delivers what was sent over this long all at once.

bool session_limits_check_connections(const session *self, fault *why) {
    return !self->over_limit ||
           fault_set(
               why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
               "the server already has %zu connections (--max-connections, or the limit on descriptors)",
               self->context->max_connections);
}

static void miss_deadline(session *self) {
    if (self->state == SESSION_CLOSING) {
        self->conn.broken = true;
        loop_defer(&self->home->loop, &self->conn.service);
        return;
    }
    fault why;
    if (self->state == SESSION_OPEN)
        fault_set(&why, PB_ERROR_CODE_TIMEOUT, "", "a frame was not finished within %g s (--frame-timeout)",
                  self->context->options.frame_timeout_ms / 1e3);
    else if (session_limits_check_connections(self, &why))
        fault_set(&why, PB_ERROR_CODE_TIMEOUT, "", "no hello within %g s (--handshake-timeout)",
                  self->context->options.handshake_timeout_ms / 1e3);
    session_close(self, &why);
}

// A client whose requests are on hold is not being listened to. But a join is on hold until its snapshot can
// be sent, and that may be waiting for the client itself.
static bool is_kept_waiting(const session *self) {
    return inbox_owed(self->inbox) >= REQUESTER_MAX_WEIGHT &&
           !(self->member.joining.inbox && self->conn.blocked);
}

// Counting rounds of housekeeping, not time, keeps a stall of the server's own from being blamed on its
// clients.
static void listen_for_life(session *self) {
    uint32_t timeout_ms = self->context->options.idle_timeout_ms;
    bool excused = self->conn.peer_active || is_kept_waiting(self);
    self->silent_rounds = excused ? 0 : self->silent_rounds + 1;
    self->rounds_since_output = self->conn.has_output ? 0 : self->rounds_since_output + 1;
    self->conn.peer_active = self->conn.has_output = false;
    unsigned third = 1 + timeout_ms / 3 / HOUSEKEEPING_MS;
    if (self->silent_rounds > 1 && self->silent_rounds * HOUSEKEEPING_MS >= timeout_ms) {
        fault why;
        fault_set(&why, PB_ERROR_CODE_TIMEOUT, "", "nothing was heard for %g s (--idle-timeout)",
                  timeout_ms / 1e3);
        session_close(self, &why);
    } else if (self->silent_rounds == third || self->rounds_since_output >= third) {
        conn_send(&self->conn, &SERVER_MESSAGE(HEARTBEAT, .heartbeat = PB_NEW(heartbeat))->base);
    }
}

void session_limits_enforce(session *self) {
    if (self->deadline != 0 && session_now(self) >= self->deadline)
        miss_deadline(self);
    else if (self->state == SESSION_OPEN)
        listen_for_life(self);
}

bool session_limits_charge(session *self, unsigned cost, fault *why) {
    uint32_t rate =
        session_is_backend(self) ? self->context->options.max_rate : self->context->options.max_player_rate;
    double earned = self->allowance_at
                        ? greater((double)session_now(self) - (double)self->allowance_at, 0) / 1e3 * rate
                        : INFINITY;
    self->allowance = lesser(self->allowance + earned, (double)rate * BURST_SECONDS) - cost;
    self->allowance_at = session_now(self);
    return self->allowance >= 0 ||
           fault_set(why, PB_ERROR_CODE_RATE_LIMITED, "", "more than %u messages a second (%s)", rate,
                     session_is_backend(self) ? "--max-rate" : "--max-player-rate");
}
