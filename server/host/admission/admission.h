// Who may have a connection: counts them in all, by address and by `sub`, and keeps each `sub`'s account.
//
// A connection counts against those limits from its hello to its goodbye. Before and after, it only holds a
// descriptor, and is the first to go when they run out. These functions are for any thread.

#pragma once

#include "account.h"
#include "endpoint.h"

#include <stdatomic.h>
#include <sys/queue.h>

typedef struct {
    size_t connections;
    size_t for_backends;               // how many more there may be, of backends that have a token
    uint32_t per_address, per_subject; // 0 for no limit
    // Otherwise clients with no token are exempt, and so are private addresses, where proxies and load tests
    // are.
    bool every_address;
} admission_limits;

// Whom a hello has shown the client to be. Without a token, both texts are empty.
typedef struct {
    pb_role role;
    const char *world, *subject;
} applicant;

// A connection's entry in the counts. Its session holds it, and reads only the first three fields.
typedef struct ticket {
    account *account;
    endpoint network;                  // from endpoint_network
    _Atomic(const char *) replaced_by; // The flag of a limit, once a newer connection has taken its place.

    enum { TICKET_IDLE, TICKET_EVICTABLE, TICKET_ADMITTED } state;
    bool counts_for_address;
    struct user *user; // null for a backend
    account own;       // for as long as it has no user
    TAILQ_ENTRY(ticket) link, address_link;
} ticket;

typedef TAILQ_HEAD(ticket_queue, ticket) ticket_queue;

// The limits that an operator may want to watch.
typedef enum {
    LIMIT_CONNECTIONS,
    LIMIT_PER_ADDRESS,
    LIMIT_PER_SUBJECT,
    LIMIT_SOCKETS,
    LIMIT_SEAT_CHANGES,
    LIMIT_BACKEND_BEHIND,
    LIMIT_COUNT,
} limit_kind;

typedef struct {
    admission_limits limits;
    atomic_uint_least64_t hits[LIMIT_COUNT]; // times that each has turned something away

    pthread_mutex_t lock;    // guards the rest, and the tickets
    void *addresses, *users; // trees, of search.h
    size_t admitted;
    ticket_queue evictable;        // oldest first
    TAILQ_HEAD(, user) idle_users; // that have no connection, oldest first
} admission;

void admission_init(admission *self, admission_limits limits);

// Every ticket must have been released.
void admission_free(admission *self);

void ticket_init(ticket *self, const endpoint *peer);

// Offers the connection of a ticket that has been released, or is new, as one to close.
void admission_offer(admission *self, ticket *evictable);

// The connection to close in order to make room for this one, which has just been offered. That is the
// oldest, unless the newcomer's own address has several. It may be the newcomer itself.
ticket *admission_choose_eviction(admission *self, const ticket *newcomer);

// Whether there is room for one more client, whoever it is.
bool admission_check_room(admission *self, fault *why);

// A player that is over a limit takes the place of its own oldest connection, which may be a dead one. `now`
// is in ms on a loop's clock.
bool admission_admit(admission *self, ticket *entrant, applicant who, uint64_t now, fault *why);

// Takes the ticket out of every count. Doing so twice is harmless.
void admission_release(admission *self, ticket *leaver, uint64_t now);
