#include "session_loop.h"

#include "quick_decode.h"
#include "requests.h"
#include "routes.h"
#include "session_limits.h"

#include <ctype.h>

enum {
    TURN_NS = 200000,          // of one client's requests; then ticks and other clients have their turn
    PAUSE_READING = 256 << 10, // bytes of unsent output at which a client's requests must wait
    SMALL_FRAME = 512,         // bytes; a larger one waits for a turn even to be decoded

    // An honest message decodes to well under this. A crafted one could take far more, and as
    // much time, to decode.
    DECODE_GROWTH = 64,
    DECODE_BASE = 64 << 10,
    DECODE_MOST = 64 << 20,
};

enum { TLS_HANDSHAKE = 22, TLS_MAJOR_VERSION = 3 };

static bool serve_http(session *self) {
    routes_outcome outcome = routes_serve(self->worlds, &self->conn);
    if (outcome == ROUTES_UPGRADED)
        self->state = SESSION_GREETING;
    else if (outcome == ROUTES_ANSWERED)
        session_linger(self, self->context->options.frame_timeout_ms);
    return outcome != ROUTES_INCOMPLETE;
}

// Tells TLS, HTTP and frames apart, or returns false if that needs more input. Any first byte could be a
// frame's length. But the second is then the tag of a hello's field, which is neither a capital letter nor
// TLS's version.
static bool detect_protocol(session *self) {
    const uint8_t *first = conn_input(&self->conn);
    if (!first || (conn_unread(&self->conn) < 2 && (first[0] == TLS_HANDSHAKE || isupper(first[0]))))
        return false;
    if (isupper(first[0]) && isupper(first[1]))
        return serve_http(self);

    tls_identity *certificate = self->conn.encrypted ? NULL : self->context->tls;
    bool speaks_tls = first[0] == TLS_HANDSHAKE && first[1] == TLS_MAJOR_VERSION;
    if (speaks_tls != (certificate != NULL)) {
        fault why;
        fault_set(&why, certificate ? PB_ERROR_CODE_TLS_REQUIRED : PB_ERROR_CODE_MALFORMED_FRAME, "",
                  certificate ? "this server speaks only TLS" : "this server does not speak TLS");
        session_close(self, &why);
    } else if (certificate) {
        conn_push(&self->conn, tls_accept(certificate));
    } else {
        self->state = SESSION_GREETING;
    }
    return true;
}

static pb_client_message *decode(session *self, const frame *next, fault *why) {
    arena *memory = &self->home->request_memory;
    size_t limit = DECODE_BASE + DECODE_GROWTH * next->payload_size;
    memory->limit = limit < DECODE_MOST ? limit : DECODE_MOST;
    pb_client_message *message =
        message_decode(&pb_client_message_descriptor, next->payload, next->payload_size, memory);
    memory->limit = 0; // The answer is built there too.
    if (memory->exhausted)
        fault_set(why, PB_ERROR_CODE_FRAME_TOO_LARGE, "", "the frame would take too much memory to decode");
    else if (!message)
        fault_set(why, PB_ERROR_CODE_MALFORMED_FRAME, "", "the frame is not a ClientMessage");
    return message;
}

typedef enum { HANDLED, NEEDS_INPUT, NEEDS_TIME, NEEDS_TURN, MOVED } progress;

static progress close_for(session *self, fault *why) {
    session_close(self, why);
    return NEEDS_TIME;
}

static bool is_backed_up(const session *self) {
    return conn_unsent(&self->conn) > PAUSE_READING;
}

// An input costs less than its place in a queue would, and must be in time for the next tick.
static bool needs_turn(const session *self, const pb_client_message *message) {
    return self->state == SESSION_OPEN && message->request_case != PB_CLIENT_MESSAGE_REQUEST_INPUT;
}

static progress handle_next(session *self, bool has_turn) {
    if (self->state == SESSION_CLOSING || inbox_owed(self->inbox) >= REQUESTER_MAX_WEIGHT ||
        is_backed_up(self))
        return NEEDS_TIME;

    if (self->member.turn.waiting)
        return NEEDS_TURN;
    if (self->state == SESSION_DETECTING)
        return detect_protocol(self) ? HANDLED : NEEDS_INPUT;

    frame next;
    fault why;
    if (!session_limits_check_replaced(self, &why))
        return close_for(self, &why);
    unsigned overhead = self->conn.overhead;
    self->conn.overhead = 0;
    if (overhead > 0 && !session_limits_charge(self, overhead, &why))
        return close_for(self, &why);
    size_t max_payload =
        session_is_backend(self) ? self->context->options.max_frame : self->context->options.max_player_frame;
    switch (conn_peek(&self->conn, max_payload, &next)) {
    case FRAME_INCOMPLETE:
        return NEEDS_INPUT;
    case FRAME_TOO_LARGE:
        fault_set(&why, PB_ERROR_CODE_FRAME_TOO_LARGE, "",
                  "a frame of %zu bytes is over the limit of %zu (%s)", next.payload_size, max_payload,
                  session_is_backend(self) ? "--max-frame" : "--max-player-frame");
        return close_for(self, &why);
    case FRAME_MALFORMED:
        fault_set(&why, PB_ERROR_CODE_MALFORMED_FRAME, "",
                  "a frame's length is not a varint of up to 5 bytes");
        return close_for(self, &why);
    case FRAME_COMPLETE:
        break;
    }

    self->deadline = 0;
    if (!has_turn && self->state == SESSION_OPEN && next.payload_size > SMALL_FRAME)
        return NEEDS_TURN;
    pb_client_message *message = NULL;
    if (next.payload_size <= SMALL_FRAME)
        message = quick_decode(&pb_client_message_descriptor, next.payload, next.payload_size,
                               &self->home->request_memory);
    bool sanitized = message != NULL;
    if (!sanitized)
        message = decode(self, &next, &why);
    if (!has_turn && message && needs_turn(self, message)) {
        arena_reset(&self->home->request_memory);
        return NEEDS_TURN;
    }
    self->home->loop.awaited |= !message || message->request_case != PB_CLIENT_MESSAGE_REQUEST_INPUT;
    request_outcome outcome = message ? requests_handle(self, message, sanitized) : (request_outcome){0};
    arena_reset(&self->home->request_memory);
    if (!message)
        return close_for(self, &why);
    if (outcome.move_to) {
        session_move(self, outcome.move_to);
        return MOVED;
    }
    if (outcome.offer_again)
        return NEEDS_TIME;
    conn_pop(&self->conn, next.size);
    return HANDLED;
}

// A peer may stop sending and still be waiting for its answers. One that has gone has a last turn.
static bool is_finished(const session *self, progress state) {
    if (state == NEEDS_TURN)
        return false;
    bool all_answered =
        self->state == SESSION_CLOSING || (state == NEEDS_INPUT && inbox_unanswered(self->inbox) == 0);
    return self->conn.broken || (self->conn.ended && all_answered && conn_unsent(&self->conn) == 0);
}

static progress handle_some(session *self, bool has_turn) {
    uint64_t end = uv_hrtime() + TURN_NS;
    progress state;
    do
        state = handle_next(self, has_turn);
    while (state == HANDLED && (conn_unread(&self->conn) == 0 || uv_hrtime() < end));
    return state;
}

// The time for a frame runs only while it is the peer that is holding things up.
static void watch_unfinished_frame(session *self, progress state) {
    if (state != NEEDS_INPUT || (conn_unread(&self->conn) == 0 && !self->conn.mid_message))
        self->deadline = 0;
    else if (self->deadline == 0)
        self->deadline = session_now(self) + self->context->options.frame_timeout_ms;
}

static void wait_for_turn(session *self) {
    room *joined = self->member.room;
    share_wait(&self->member.turn, joined ? &joined->shares : &self->home->unjoined,
               session_is_backend(self));
}

// To stop listening and start again takes system calls, which a short wait for a turn should not cost.
static bool wants_input(const session *self, progress state) {
    return state == NEEDS_INPUT || self->state == SESSION_CLOSING ||
           (state == NEEDS_TURN && conn_unread(&self->conn) <= SMALL_FRAME);
}

static void serve(session *self, bool has_turn) {
    conn *link = &self->conn;
    task *service = &link->service;
    self->home->services++;
    if (self->member.room)
        self->member.room->services++;
    progress state = handle_some(self, has_turn);
    if (state == MOVED)
        return;

    size_t queued = conn_unsent(link);
    conn_flush(link);
    // Closing with snapshots unread resets the connection, perhaps just after a `leave`.
    if (link->broken && self->member.player) {
        conn_receive(link);
        if ((state = handle_some(self, has_turn)) == MOVED)
            return;
    }
    loop_cancel(link->home, service); // The answers asked for a turn to be written, and have had it.
    if (state == NEEDS_TURN || (state == HANDLED && has_turn))
        wait_for_turn(self);
    else if (state == HANDLED || (queued > PAUSE_READING && !is_backed_up(self)))
        loop_defer(link->home, service);

    fault why;
    if (!session_limits_check_backlog(self, queued, &why))
        session_close(self, &why);
    if (is_finished(self, state)) {
        session_destroy(self);
        return;
    }
    if (self->state == SESSION_CLOSING) {
        conn_ignore_input(link); // Closing on unread input resets, which could cost the peer the goodbye.
        conn_end_output(link, self->goodbye);
    } else if (self->state == SESSION_OPEN) {
        watch_unfinished_frame(self, state);
        if (link->ended && state == NEEDS_INPUT && inbox_owed(self->inbox) == 0)
            inbox_note_last_request(self->inbox); // Its own concurrent step must not wait for it.
    }
    conn_listen(link, wants_input(self, state));
    room_refresh(&self->member);
}

static void on_service(task *service) {
    serve(CONTAINER_OF(service, session, conn.service), false);
}

static void on_turn(share *turn) {
    serve(CONTAINER_OF(turn, session, member.turn), true);
}

void session_open(directory *worlds, worker *home, transport *peer) {
    session_create(worlds, home, peer, on_service, on_turn);
}
