#include "admission.h"

#include "alloc.h"
#include "sorted.h"

#include <search.h>

enum {
    MOST_REPLACED = 4, // of one user's connections, that have yet to notice and close
    SEVERAL = 4,       // evictable connections from one address
};

typedef struct {
    endpoint network;
    size_t admitted, evictable_count;
    ticket_queue evictable; // oldest first
} address;

// A `sub` is a world's own: "red" may be someone else in each match.
typedef struct user {
    applicant who; // owns its texts
    account account;
    ticket_queue tickets; // oldest first
    size_t admitted, replaced;
    uint64_t idle_since;
    TAILQ_ENTRY(user) idle_link;
} user;

static int compare_addresses(const void *a, const void *b) {
    return memcmp(&((const address *)a)->network.v6, &((const address *)b)->network.v6, sizeof(endpoint));
}

static int compare_users(const void *a, const void *b) {
    const applicant *left = &((const user *)a)->who, *right = &((const user *)b)->who;
    int order = strcmp(left->subject, right->subject);
    order = order ? order : strcmp(left->world, right->world);
    return order ? order : ORDER_OF(left->role, right->role);
}

static void add_to_tree(void *item, void **tree, int (*compare)(const void *, const void *)) {
    if (!tsearch(item, tree, compare))
        abort(); // out of memory
}

// Adds it if it is new. Call forget_address_if_unused afterwards.
static address *address_of(admission *self, const ticket *held) {
    address key = {.network = held->network}, **found = tfind(&key, &self->addresses, compare_addresses);
    if (found)
        return *found;
    address *added = alloc(sizeof *added);
    *added = (address){.network = held->network, .evictable = TAILQ_HEAD_INITIALIZER(added->evictable)};
    add_to_tree(added, &self->addresses, compare_addresses);
    return added;
}

static void forget_address_if_unused(admission *self, address *from) {
    if (from->admitted > 0 || from->evictable_count > 0)
        return;
    tdelete(from, &self->addresses, compare_addresses);
    free(from);
}

static void free_user(void *item) {
    user *self = item;
    free((char *)self->who.world);
    free((char *)self->who.subject);
    free(self);
}

// A new one is idle.
static user *user_of(admission *self, applicant who, uint64_t now) {
    for (user *old; (old = TAILQ_FIRST(&self->idle_users)) && now >= old->idle_since + ACCOUNT_MEMORY_MS;) {
        TAILQ_REMOVE(&self->idle_users, old, idle_link);
        tdelete(old, &self->users, compare_users);
        free_user(old);
    }
    user **found = tfind(&(user){.who = who}, &self->users, compare_users);
    if (found)
        return *found;
    user *added = alloc(sizeof *added);
    *added = (user){.who = {who.role, alloc_string(who.world), alloc_string(who.subject)},
                    .account = ACCOUNT_INIT,
                    .tickets = TAILQ_HEAD_INITIALIZER(added->tickets),
                    .idle_since = now};
    add_to_tree(added, &self->users, compare_users);
    TAILQ_INSERT_TAIL(&self->idle_users, added, idle_link);
    return added;
}

void admission_init(admission *self, admission_limits limits) {
    *self = (admission){.limits = limits,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .evictable = TAILQ_HEAD_INITIALIZER(self->evictable),
                        .idle_users = TAILQ_HEAD_INITIALIZER(self->idle_users)};
}

void admission_free(admission *self) {
    tdestroy(self->users, free_user);
}

void ticket_init(ticket *self, const endpoint *peer) {
    *self = (ticket){.account = &self->own, .network = endpoint_network(peer), .own = ACCOUNT_INIT};
}

void admission_offer(admission *self, ticket *evictable) {
    pthread_mutex_lock(&self->lock);
    address *from = address_of(self, evictable);
    TAILQ_INSERT_TAIL(&self->evictable, evictable, link);
    TAILQ_INSERT_TAIL(&from->evictable, evictable, address_link);
    from->evictable_count++;
    evictable->state = TICKET_EVICTABLE;
    pthread_mutex_unlock(&self->lock);
}

// So a flood from one address pushes out its own sockets, and not a real client that is still on its way in.
ticket *admission_choose_eviction(admission *self, const ticket *newcomer) {
    pthread_mutex_lock(&self->lock);
    const address *from = address_of(self, newcomer);
    ticket *chosen = TAILQ_FIRST(from->evictable_count > SEVERAL ? &from->evictable : &self->evictable);
    pthread_mutex_unlock(&self->lock);
    self->hits[LIMIT_SOCKETS]++;
    return chosen;
}

// Takes it out of all that limits others. It stays with its user.
static void uncount(admission *self, ticket *held) {
    if (held->state == TICKET_IDLE)
        return;
    address *from = address_of(self, held);
    if (held->state == TICKET_EVICTABLE) {
        TAILQ_REMOVE(&self->evictable, held, link);
        TAILQ_REMOVE(&from->evictable, held, address_link);
        from->evictable_count--;
    } else {
        self->admitted--;
        from->admitted -= held->counts_for_address;
        if (held->user)
            held->user->admitted--;
    }
    held->state = TICKET_IDLE;
    forget_address_if_unused(self, from);
}

static void count(admission *self, ticket *entrant, user *owner) {
    uncount(self, entrant);
    entrant->state = TICKET_ADMITTED;
    self->admitted++;
    if (entrant->counts_for_address)
        address_of(self, entrant)->admitted++;
    if (!owner)
        return;
    if (TAILQ_EMPTY(&owner->tickets))
        TAILQ_REMOVE(&self->idle_users, owner, idle_link);
    TAILQ_INSERT_TAIL(&owner->tickets, entrant, link);
    owner->admitted++;
    entrant->user = owner;
    entrant->account = &owner->account;
}

static const char *const flags[] = {
    [LIMIT_CONNECTIONS] = "--max-connections, or the limit on descriptors",
    [LIMIT_PER_ADDRESS] = "--max-connections-per-address",
    [LIMIT_PER_SUBJECT] = "--max-connections-per-sub",
};

static bool refuse(const admission *self, limit_kind limit, fault *why) {
    const char *holder = limit == LIMIT_PER_ADDRESS   ? "this address"
                         : limit == LIMIT_PER_SUBJECT ? "this token's \"sub\""
                                                      : "the server";
    size_t most = limit == LIMIT_PER_ADDRESS   ? self->limits.per_address
                  : limit == LIMIT_PER_SUBJECT ? self->limits.per_subject
                                               : self->limits.connections;
    return fault_set(why, PB_ERROR_CODE_LIMIT_EXCEEDED, "", "%s already has %zu connections (%s)", holder,
                     most, flags[limit]);
}

bool admission_check_room(admission *self, fault *why) {
    pthread_mutex_lock(&self->lock);
    bool full = self->admitted >= self->limits.connections;
    pthread_mutex_unlock(&self->lock);
    return !full || refuse(self, LIMIT_CONNECTIONS, why);
}

// Returns LIMIT_COUNT for none. The address comes first, as making room there makes room under the others.
static limit_kind limit_reached(admission *self, const ticket *entrant, const user *owner, bool trusted) {
    const admission_limits *most = &self->limits;
    address *from = address_of(self, entrant);
    bool crowded = entrant->counts_for_address && from->admitted >= most->per_address;
    forget_address_if_unused(self, from);
    if (crowded)
        return LIMIT_PER_ADDRESS;
    if (owner && most->per_subject && owner->admitted >= most->per_subject)
        return LIMIT_PER_SUBJECT;
    return self->admitted >= most->connections + (trusted ? most->for_backends : 0) ? LIMIT_CONNECTIONS
                                                                                    : LIMIT_COUNT;
}

static bool replace_oldest(admission *self, user *owner, const ticket *entrant, limit_kind limit) {
    if (!owner || owner->who.role != PB_ROLE_PLAYER || owner->replaced == MOST_REPLACED)
        return false;
    ticket *old;
    TAILQ_FOREACH (old, &owner->tickets, link) {
        bool same_address = memcmp(&old->network.v6, &entrant->network.v6, sizeof(endpoint)) == 0;
        if (old->state == TICKET_ADMITTED && (same_address || limit != LIMIT_PER_ADDRESS)) {
            uncount(self, old);
            old->replaced_by = flags[limit];
            owner->replaced++;
            return true;
        }
    }
    return false;
}

bool admission_admit(admission *self, ticket *entrant, applicant who, uint64_t now, fault *why) {
    bool backend = who.role == PB_ROLE_BACKEND, trusted = backend && who.subject[0];
    bool exempt =
        trusted || (!self->limits.every_address && (backend || endpoint_is_private(&entrant->network)));
    pthread_mutex_lock(&self->lock);
    entrant->counts_for_address = self->limits.per_address && !exempt;
    user *owner = backend ? NULL : user_of(self, who, now);
    limit_kind limit = limit_reached(self, entrant, owner, trusted);
    bool admitted = limit == LIMIT_COUNT || replace_oldest(self, owner, entrant, limit);
    if (admitted)
        count(self, entrant, owner);
    pthread_mutex_unlock(&self->lock);
    if (limit != LIMIT_COUNT)
        self->hits[limit]++;
    return admitted || refuse(self, limit, why);
}

void admission_release(admission *self, ticket *leaver, uint64_t now) {
    pthread_mutex_lock(&self->lock);
    uncount(self, leaver);
    user *owner = leaver->user;
    if (owner) {
        TAILQ_REMOVE(&owner->tickets, leaver, link);
        owner->replaced -= leaver->replaced_by != NULL;
        owner->idle_since = now;
        if (TAILQ_EMPTY(&owner->tickets))
            TAILQ_INSERT_TAIL(&self->idle_users, owner, idle_link);
    }
    leaver->user = NULL;
    leaver->account = &leaver->own;
    pthread_mutex_unlock(&self->lock);
}
