// How any thread reaches a client, wherever its connection has moved, or even if it has gone.

#pragma once

#include "conn.h"

typedef struct inbox inbox;

// An inbox is counted: it lasts until the last release.
inbox *inbox_create(uint64_t client);
inbox *inbox_retain(inbox *self);
void inbox_release(inbox *self);

// From any thread.
uint64_t inbox_client(const inbox *self);
bool inbox_is_closed(const inbox *self);

// Whether it is closed, or its peer has stopped sending and only waits for answers.
bool inbox_has_no_more_requests(const inbox *self);

// Queues a message for the connection. On the connection's own thread it takes its place in the output at
// once, so that no snapshot or event that comes after it can overtake it.
void inbox_send(inbox *self, const ProtobufCMessage *message);

// The same for the answer to a request of that weight.
void inbox_send_answer(inbox *self, const ProtobufCMessage *message, unsigned weight);

// The same for whole frames that answer nothing. They reach the output all at once.
void inbox_send_frames(inbox *self, const buffer *frames);

// The bytes that the client has yet to be sent, here and in its connection.
size_t inbox_backlog(const inbox *self);

// The rest are for the thread that has the connection.

// Says where messages go, or with NULL that they must wait while the connection moves.
void inbox_set_destination(inbox *self, conn *destination);

// Says how many bytes the connection has left after a write.
void inbox_set_unsent(inbox *self, size_t bytes);

// Messages are dropped from now on. This releases the connection's own count.
void inbox_close(inbox *self);

void inbox_note_last_request(inbox *self);

// The requests whose answers have yet to come this way: their weight, and their number.
void inbox_expect(inbox *self, unsigned weight);
unsigned inbox_owed(const inbox *self);
unsigned inbox_unanswered(const inbox *self);
