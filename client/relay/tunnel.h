// A client's socket and one to the server, with a channel each way between them.

#pragma once

#include "channel.h"

#include <netdb.h>
#include <sys/queue.h>

typedef struct {
    int fd;
    channel sent;    // what this end has sent, on its way to the other
    bool ended;      // It will send no more.
    bool end_passed; // The other end has been told so.
    bool closed;     // It ended in good order. A reset may still follow.
    bool reset;
} tunnel_end;

typedef struct tunnel {
    tunnel_end client, server;
    const struct addrinfo *dialling; // the server's address that is being tried, or NULL once connected
    int poller;
    int timer; // for the next arrival, because epoll's own timeout is in whole milliseconds
    LIST_ENTRY(tunnel) link;
} tunnel;

// Takes the client's socket. Whenever `poller`, an epoll descriptor, gives the tunnel's address, pump it.
// Returns NULL if the process is out of descriptors or the server is known to be out of reach.
tunnel *tunnel_open(int poller, int client, const struct addrinfo *server,
                    const network_conditions *conditions, uint64_t number);

// Moves all that can move. Returns false once the tunnel is over, and should be closed.
bool tunnel_pump(tunnel *self);

// Releases all but the tunnel's own memory, which an event may still point to. That is for free().
void tunnel_close(tunnel *self);
bool tunnel_is_closed(const tunnel *self);
