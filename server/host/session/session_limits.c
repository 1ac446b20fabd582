#include "session_limits.h"

enum { STALL_MS = 3000 }; // for which a client that is over --max-queued may read nothing

bool session_limits_check_replaced(const session *self, fault *why) {
    const char *flag = self->ticket.replaced_by;
    return !flag ||
           fault_set(why, PB_ERROR_CODE_REPLACED, "",
                     "this player has opened one connection too many, and this is its oldest (%s)", flag);
}

static size_t most_unsent(const session *self) {
    return self->context->options.max_queued + self->member.snapshot_backlog;
}

static bool refuse_as_slow(const session *self, fault *why) {
    return fault_set(why, PB_ERROR_CODE_TOO_SLOW, "",
                     "more than %u bytes of replies and events went unread (--max-queued)",
                     self->context->options.max_queued);
}

// No reader can keep up with what comes all at once, as a tick's events do. So the largest such burst is
// excused.
bool session_limits_check_backlog(session *self, size_t queued, fault *why) {
    if (queued > self->unsent + self->burst)
        self->burst = queued - self->unsent;
    size_t unsent = conn_unsent(&self->conn);
    if (self->inbox)
        inbox_set_unsent(self->inbox, unsent);
    self->unsent = unsent;
    if (unsent <= most_unsent(self))
        self->burst = 0;
    return unsent <= most_unsent(self) + self->burst || refuse_as_slow(self, why);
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
    else if (admission_check_room(&self->context->admission, &why))
        fault_set(&why, PB_ERROR_CODE_TIMEOUT, "", "no hello within %g s (--handshake-timeout)",
                  self->context->options.handshake_timeout_ms / 1e3);
    session_close(self, &why);
}

// A client whose requests are on hold is not being listened to. But a join is on hold until its snapshot can
// be sent, and that may be waiting for the client itself.
static bool is_kept_waiting(const session *self) {
    return self->member.turn.waiting || (inbox_owed(self->inbox) >= REQUESTER_MAX_WEIGHT &&
                                         !(self->member.joining.inbox && self->conn.blocked));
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
    fault why;
    if (self->unsent > most_unsent(self) && self->silent_rounds * HOUSEKEEPING_MS >= STALL_MS) {
        refuse_as_slow(self, &why);
        session_close(self, &why);
    } else if (self->silent_rounds > 1 && self->silent_rounds * HOUSEKEEPING_MS >= timeout_ms) {
        fault_set(&why, PB_ERROR_CODE_TIMEOUT, "", "nothing was heard for %g s (--idle-timeout)",
                  timeout_ms / 1e3);
        session_close(self, &why);
    } else if (self->silent_rounds == third || self->rounds_since_output >= third) {
        conn_send(&self->conn, &SERVER_MESSAGE(HEARTBEAT, .heartbeat = PB_NEW(heartbeat))->base);
    }
}

void session_limits_enforce(session *self) {
    fault why;
    if (self->deadline != 0 && session_now(self) >= self->deadline)
        miss_deadline(self);
    else if (!session_limits_check_replaced(self, &why))
        session_close(self, &why);
    else if (self->state == SESSION_OPEN)
        listen_for_life(self);
}

bool session_limits_charge(session *self, unsigned cost, fault *why) {
    uint32_t rate =
        session_is_backend(self) ? self->context->options.max_rate : self->context->options.max_player_rate;
    return account_charge_messages(self->ticket.account, cost, rate, session_now(self)) ||
           fault_set(why, PB_ERROR_CODE_RATE_LIMITED, "", "more than %u messages a second (%s)", rate,
                     session_is_backend(self) ? "--max-rate" : "--max-player-rate");
}
