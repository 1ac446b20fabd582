// Frames over a non-blocking TCP socket, with or without TLS and a wrapper.

#pragma once

#include "endpoint.h"
#include "frame.h"

typedef struct {
    int fd;
    char address[320];             // as given; in numbers once connected
    const struct addrinfo *trying; // NULL once connected
    tls tls;                       // has no `ssl` for plain TCP
    buffer in;                     // frames
    buffer out;                    // as the socket is to have them
    buffer unencrypted;            // what waits for the TLS handshake
    struct {
        const wrapper_type *type; // NULL for none
        void *state;
        buffer came;   // that it has yet to take
        buffer frames; // that wait for its handshake
    } wrapper;
    double read_at, sent_at; // when bytes last came, and when a frame was last queued
    size_t parsed;           // bytes at the start of `in` that have been handed out
    bool has_read;           // since connection_receive last came back with nothing
    detent_session *counter; // where the bytes are counted
    bool closed;
    fault reason; // why it closed
} connection;

// The connection must be freed, even if it is closed from the start. The endpoint must outlast it.
void connection_open(connection *link, const endpoint *server, detent_session *counter);
void connection_free(connection *link);

// The descriptor stays valid until connection_free, as an event loop may still be watching it.
void connection_close(connection *link, const fault *reason);
#define connection_fail(link, ...)                                                                           \
    (fault_local(&(link)->reason, __VA_ARGS__), connection_close(link, &(link)->reason))

// Sends what the socket will take now and queues the rest.
bool connection_send(connection *link, const ProtobufCMessage *message, fault *why);

// Returns false at the deadline or once closed. The frame lasts until the next call.
bool connection_receive(connection *link, double deadline, frame *found);
