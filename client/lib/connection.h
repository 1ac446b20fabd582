// Frames over a non-blocking TCP socket.

#pragma once

#include "detent.h"
#include "fault.h"
#include "frame.h"

typedef struct {
    int fd;
    char address[320];                    // as given; in numbers once connected
    struct addrinfo *candidates, *trying; // NULL once connected
    buffer in, out;
    size_t parsed;           // bytes at the start of `in` that have been handed out
    bool has_read;           // since connection_receive last came back with nothing
    detent_session *counter; // where the bytes are counted
    bool closed;
    fault reason; // why it closed
} connection;

// The connection must be freed, even if it is closed from the start.
void connection_open(connection *link, const char *address, detent_session *counter);
void connection_free(connection *link);

// The descriptor stays valid until connection_free, as an event loop may still be watching it.
void connection_close(connection *link, const fault *reason);

// Sends what the socket will take now and queues the rest.
bool connection_send(connection *link, const ProtobufCMessage *message, fault *why);

// Returns false at the deadline or once closed. The frame lasts until the next call.
bool connection_receive(connection *link, double deadline, frame *found);
