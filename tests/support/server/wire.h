// A client that hides nothing: a socket, and messages in the order that they come.
//
// Requests and expectations are written as in pattern.h. A message that is returned lasts until the
// next is read. Every wait has a deadline, past which the test fails.

#pragma once

#include "arena.h"
#include "buffer.h"
#include "schema.h"

#define FORMATTED __attribute__((format(printf, 2, 3)))

typedef struct {
    int fd;
    uint32_t seq;       // of the last request
    uint64_t client_id; // once greeted
    size_t bytes_read;  // of the messages returned so far
    bool mute;          // It returns heartbeats, and does not answer them.
    buffer in, out;
    arena memory;
} wire;

// Connects to the loopback interface. `receive_buffer` is in bytes, or 0 for the system's choice.
void wire_open(wire *self, uint16_t port, int receive_buffer);
void wire_greet(wire *self);

// Closing twice is harmless.
void wire_close(wire *self);

// These return the request's seq. A queued request waits in `out`, and goes in one write with the
// next that is sent.
uint32_t wire_queue(wire *self, const char *request, ...) FORMATTED;
uint32_t wire_send(wire *self, const char *request, ...) FORMATTED;
uint32_t wire_send_text(wire *self, const char *request); // of any length

void wire_write(const wire *self, const void *bytes, size_t size);
void wire_write_frame(const wire *self, const void *payload, size_t size);

// Adds what one read gives to `in`. Returns false at the end.
bool wire_receive(wire *self);

// Returns the next message, whatever it is, having answered any heartbeats before it.
const pb_server_message *wire_next(wire *self);

// Returns the next message, which must match.
const pb_server_message *wire_expect(wire *self, const char *pattern, ...) FORMATTED;

// Reads past other messages to one that matches.
const pb_server_message *wire_await(wire *self, const char *pattern, ...) FORMATTED;

// Reads past other messages to the answer to a request, which must be a reply.
const pb_reply *wire_reply(wire *self, uint32_t seq);
const pb_reply *wire_ask(wire *self, const char *request, ...) FORMATTED;

// Reads past other messages to the answer to a request, whatever it is, or to a goodbye.
const pb_server_message *wire_answer(wire *self, uint32_t seq);

// Sends a request, and fails unless it is refused like this. The code is as in "unknownBody".
void wire_refused(wire *self, const char *request, const char *code, const char *path);

// Reads to a goodbye, which must have this code and be the last thing on the connection.
void wire_await_goodbye(wire *self, const char *code);

// Fails unless the server has closed the connection with nothing more to say.
void wire_expect_end(wire *self);

// Fails unless a message, or a part of one, matches.
void assert_matches(const void *message, const char *pattern, ...) FORMATTED;
