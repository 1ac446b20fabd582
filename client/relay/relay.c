#include "relay.h"

#include "alloc.h"
#include "endpoint.h"
#include "monotonic.h"
#include "tunnel.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

struct relay {
    network_conditions conditions;
    endpoint server;
    char address[NI_MAXHOST + NI_MAXSERV + 3];
    int listener, poller;
    pthread_t thread;

    pthread_mutex_t lock; // of the rest
    pthread_cond_t drained;
    LIST_HEAD(, tunnel) open, closed;
    unsigned connection_count;
    bool refusing, stopping;
};

static void admit_clients(relay *self) {
    for (int client; (client = accept4(self->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC)) >= 0;) {
        unsigned number = self->connection_count++;
        if (self->refusing) {
            close(client);
            continue;
        }
        tunnel *opened =
            tunnel_open(self->poller, client, self->server.candidates, &self->conditions, number);
        if (opened)
            LIST_INSERT_HEAD(&self->open, opened, link);
    }
}

static void retire(relay *self, tunnel *ended) {
    tunnel_close(ended);
    LIST_REMOVE(ended, link);
    LIST_INSERT_HEAD(&self->closed, ended, link);
    if (LIST_EMPTY(&self->open))
        pthread_cond_broadcast(&self->drained);
}

static void free_closed(relay *self) {
    for (tunnel *each = LIST_FIRST(&self->closed), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        free(each);
    }
    LIST_INIT(&self->closed);
}

// An event with no tunnel is the listener's.
static void handle(relay *self, tunnel *ready) {
    if (ready && (tunnel_is_closed(ready) || tunnel_pump(ready)))
        return;
    if (ready)
        retire(self, ready);
    admit_clients(self); // Some may have been waiting for a descriptor.
}

static void *run(void *context) {
    relay *self = context;
    for (bool stopping = false; !stopping;) {
        struct epoll_event events[64];
        int count = epoll_wait(self->poller, events, COUNT_OF(events), -1);
        pthread_mutex_lock(&self->lock);
        for (int i = 0; i < count; i++)
            handle(self, events[i].data.ptr);
        free_closed(self);
        stopping = self->stopping;
        pthread_mutex_unlock(&self->lock);
    }
    return NULL;
}

// Unlike a server's address, this one may have port 0.
static bool find_address(const char *text, struct addrinfo **found, fault *why) {
    char host[256], port[6];
    int end = 0;
    if ((sscanf(text, "[%255[^]]]:%5[0-9]%n", host, port, &end) != 2 &&
         sscanf(text, "%255[^:[]:%5[0-9]%n", host, port, &end) != 2) ||
        text[end] || strtol(port, NULL, 10) > UINT16_MAX)
        return fault_invalid(why, "", "the address to listen on must be HOST:PORT, got \"%s\"", text);
    int error = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, found);
    return !error ||
           fault_local(why, DETENT_ERROR_UNREACHABLE, "cannot find %s: %s", host, gai_strerror(error));
}

static bool read_own_address(relay *self) {
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST], port[NI_MAXSERV];
    if (getsockname(self->listener, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    snprintf(self->address, sizeof self->address, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
    return true;
}

static bool start_listening(relay *self, const char *address, fault *why) {
    struct addrinfo *found = NULL;
    if (!find_address(address, &found, why) || !found)
        return false;
    int fd = self->listener = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    bool listening =
        fd >= 0 && setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(fd, found->ai_addr, found->ai_addrlen) == 0 && listen(fd, SOMAXCONN) == 0 &&
        read_own_address(self) && (self->poller = epoll_create1(EPOLL_CLOEXEC)) >= 0 &&
        epoll_ctl(self->poller, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN | EPOLLET}) == 0;
    if (!listening)
        fault_local(why, DETENT_ERROR_UNREACHABLE, "cannot listen on %s: %s", address, strerror(errno));
    freeaddrinfo(found);
    return listening;
}

static bool start_thread(relay *self, fault *why) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&self->thread, NULL, run, self);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !error || fault_local(why, DETENT_ERROR_UNREACHABLE, "cannot start a thread: %s", strerror(error));
}

static void destroy(relay *self) {
    relay_cut(self);
    free_closed(self);
    if (self->listener >= 0)
        close(self->listener);
    if (self->poller >= 0)
        close(self->poller);
    endpoint_free(&self->server);
    pthread_cond_destroy(&self->drained);
    pthread_mutex_destroy(&self->lock);
    free(self);
}

relay *relay_start(const relay_options *options, fault *why) {
    relay *self = alloc(sizeof *self);
    *self = (relay){.conditions = options->conditions, .listener = -1, .poller = -1};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->drained, NULL);
    if (endpoint_find(&self->server, &(detent_options){.address = options->server}, NULL, why) &&
        start_listening(self, options->listen ? options->listen : "127.0.0.1:0", why) &&
        start_thread(self, why))
        return self;
    destroy(self);
    return NULL;
}

void relay_drain(relay *self, double seconds) {
    struct timespec deadline;
    timespec_get(&deadline, TIME_UTC);
    deadline.tv_sec += (time_t)ceil(seconds);
    pthread_mutex_lock(&self->lock);
    while (!LIST_EMPTY(&self->open) && pthread_cond_timedwait(&self->drained, &self->lock, &deadline) == 0)
        continue;
    pthread_mutex_unlock(&self->lock);
}

void relay_stop(relay *self) {
    pthread_mutex_lock(&self->lock);
    self->stopping = true;
    shutdown(self->listener, SHUT_RDWR); // which wakes the thread
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    destroy(self);
}

const char *relay_address(const relay *self) {
    return self->address;
}

bool relay_is_on_loopback(const relay *self) {
    return strncmp(self->address, "127.", 4) == 0 || strncmp(self->address, "[::1]", 5) == 0;
}

unsigned relay_connection_count(relay *self) {
    pthread_mutex_lock(&self->lock);
    unsigned count = self->connection_count;
    pthread_mutex_unlock(&self->lock);
    return count;
}

// A timer that is already set now fires too early, and is then set again.
void relay_stall(relay *self, relay_directions directions, double seconds) {
    pthread_mutex_lock(&self->lock);
    double until = monotonic_now() + seconds;
    tunnel *each;
    LIST_FOREACH (each, &self->open, link) {
        if (directions & RELAY_TO_SERVER)
            channel_hold(&each->client.sent, until);
        if (directions & RELAY_TO_CLIENTS)
            channel_hold(&each->server.sent, until);
    }
    pthread_mutex_unlock(&self->lock);
}

void relay_cut(relay *self) {
    pthread_mutex_lock(&self->lock);
    while (!LIST_EMPTY(&self->open))
        retire(self, LIST_FIRST(&self->open));
    pthread_mutex_unlock(&self->lock);
}

void relay_set_refusing(relay *self, bool refusing) {
    pthread_mutex_lock(&self->lock);
    self->refusing = refusing;
    pthread_mutex_unlock(&self->lock);
}
