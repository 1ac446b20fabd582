#include "session.h"

#include "log.h"
#include "membership.h"

enum {
    LINGER_MS = 2000,
    OVER_LIMIT_MS = 1000, // for a connection too many to show what it speaks
};

void session_attach(session *self, worker *home) {
    self->home = home;
    LIST_INSERT_HEAD(&self->home->sessions, self, link);
    conn_attach(&self->conn, &self->home->loop);
    inbox_set_destination(self->inbox, &self->conn);
}

void session_detach(session *self) {
    inbox_set_destination(self->inbox, NULL);
    share_leave(&self->member.turn);
    conn_detach(&self->conn);
    LIST_REMOVE(self, link);
}

static void on_arrival(task *arrival) {
    session *self = CONTAINER_OF(arrival, session, arrival);
    session_attach(self, self->home);
}

void session_move(session *self, worker *destination) {
    session_detach(self);
    self->home = destination;
    loop_post(&destination->loop, &self->arrival);
}

// The inbox closes first, or a join that is still waiting would hear that its world was destroyed.
static void withdraw(session *self) {
    if (self->inbox)
        inbox_close(self->inbox);
    self->inbox = NULL;
    if (self->member.room)
        membership_part(&self->member, MEMBER_DROPS);
    admission_release(&self->context->admission, &self->ticket, session_now(self));
}

// Only the lobby accepts sockets, and it can close only its own.
static bool offer_for_eviction(session *self) {
    bool in_lobby = self->home == &self->context->lobby;
    if (in_lobby)
        admission_offer(&self->context->admission, &self->ticket);
    return in_lobby;
}

void session_linger(session *self, uint32_t linger_ms) {
    withdraw(self);
    offer_for_eviction(self);
    self->state = SESSION_CLOSING;
    self->deadline = session_now(self) + linger_ms;
}

void session_close(session *self, fault *why) {
    if (self->state == SESSION_CLOSING)
        return;
    self->context->errors.goodbyes[error_counts_index(why->code)]++;
    if (why->code != PB_ERROR_CODE_SHUTTING_DOWN)
        log_info("client %ju closed: %s", (uintmax_t)self->member.client, fault_describe(why).text);
    session_linger(self, LINGER_MS);
    pb_error error = fault_to_error(why);
    conn_send(&self->conn, &SERVER_MESSAGE(GOODBYE, .goodbye = &error)->base);
    self->goodbye = why->code;
}

void session_destroy(session *self) {
    if (self->state == SESSION_OPEN) {
        self->context->errors.departures++;
        log_debug("client %ju has gone", (uintmax_t)self->member.client);
    }
    withdraw(self);
    share_leave(&self->member.turn);
    conn_flush(&self->conn);
    conn_end_output(&self->conn, self->goodbye);
    conn_close(&self->conn);
    LIST_REMOVE(self, link);
    self->context->connections--;
    free(self);
}

static void expel(member *joined, fault *why) {
    session_close(CONTAINER_OF(joined, session, member), why);
}

static void evict_for(session *newcomer) {
    server_context *context = newcomer->context;
    session *evicted =
        CONTAINER_OF(admission_choose_eviction(&context->admission, &newcomer->ticket), session, ticket);
    fault why;
    fault_set(&why, PB_ERROR_CODE_LIMIT_EXCEEDED, "",
              "no hello yet, and the server has %zu sockets (--max-connections, or the limit on descriptors)",
              context->max_sockets);
    session_close(evicted, &why);
    session_destroy(evicted);
}

void session_create(directory *worlds, worker *home, transport *peer, void (*serve)(task *service),
                    void (*take_turn)(share *turn)) {
    server_context *context = worlds->context;
    uint64_t client = ++context->clients_seen;
    session *self = alloc(sizeof *self);
    conn_init(&self->conn, peer, serve);
    self->home = home;
    self->context = context;
    self->worlds = worlds;
    self->inbox = inbox_create(client);
    self->member = (member){
        .conn = &self->conn, .client = client, .who = &self->who, .ticket = &self->ticket, .expel = expel};
    endpoint from = peer->type->peer_address(peer);
    ticket_init(&self->ticket, &from);
    fault why;
    bool full = !admission_check_room(&context->admission, &why);
    self->deadline = session_now(self) + (full ? OVER_LIMIT_MS : context->options.handshake_timeout_ms);
    self->member.turn.run = take_turn;
    self->arrival.run = on_arrival;
    session_attach(self, home);
    size_t sockets = ++context->connections;
    if (offer_for_eviction(self) && sockets > context->max_sockets)
        evict_for(self);
}
