#include "inbox.h"

#include "alloc.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    unsigned count, weight;
} request_tally;

struct inbox {
    uint64_t client;
    atomic_uint references;
    atomic_bool closed, no_more_requests;
    atomic_size_t waiting, unsent; // bytes: in `frames`, and in the connection
    request_tally owed;

    uv_mutex_t lock;   // guards the rest
    conn *destination; // stays on one loop for as long as it is set
    pthread_t thread;  // that runs that loop
    loop *posted_to;   // where `delivery` is queued, if it is
    task delivery;
    buffer frames;
    request_tally answered;
};

// Call with the lock held.
static void arrange_delivery(inbox *self) {
    if (self->frames.size > 0 && self->destination && !self->posted_to) {
        self->posted_to = self->destination->home;
        loop_post(self->posted_to, &inbox_retain(self)->delivery);
    }
}

// Call with the lock held, on the connection's thread.
static void hand_over(inbox *self) {
    buffer_append(conn_output(self->destination), self->frames.data, self->frames.size);
    inbox_set_unsent(self, conn_unsent(self->destination));
    self->waiting = 0;
    buffer_free(&self->frames);
    self->owed.count -= self->answered.count;
    self->owed.weight -= self->answered.weight;
    self->answered = (request_tally){0};
}

static void deliver(task *delivery) {
    inbox *self = CONTAINER_OF(delivery, inbox, delivery);
    uv_mutex_lock(&self->lock);
    if (self->destination && self->posted_to == self->destination->home && self->frames.size > 0)
        hand_over(self);
    self->posted_to = NULL;
    arrange_delivery(self); // The connection may have moved on.
    uv_mutex_unlock(&self->lock);
    inbox_release(self);
}

inbox *inbox_create(uint64_t client) {
    inbox *self = alloc(sizeof *self);
    self->client = client;
    self->delivery.run = deliver;
    atomic_init(&self->references, 1);
    if (uv_mutex_init(&self->lock) != 0)
        abort();
    return self;
}

inbox *inbox_retain(inbox *self) {
    self->references++;
    return self;
}

void inbox_release(inbox *self) {
    if (--self->references > 0)
        return;
    uv_mutex_destroy(&self->lock);
    buffer_free(&self->frames);
    free(self);
}

uint64_t inbox_client(const inbox *self) {
    return self->client;
}

bool inbox_is_closed(const inbox *self) {
    return self->closed;
}

bool inbox_has_no_more_requests(const inbox *self) {
    return self->closed || self->no_more_requests;
}

// Call with the lock held, after adding to the frames.
static void forward(inbox *self) {
    self->waiting = self->frames.size;
    if (self->destination && pthread_equal(self->thread, pthread_self()))
        hand_over(self);
    else
        arrange_delivery(self);
}

static void send_message(inbox *self, const ProtobufCMessage *message, request_tally answered) {
    uv_mutex_lock(&self->lock);
    if (!self->closed) {
        frame_append(&self->frames, message);
        self->answered.count += answered.count;
        self->answered.weight += answered.weight;
        forward(self);
    }
    uv_mutex_unlock(&self->lock);
}

void inbox_send(inbox *self, const ProtobufCMessage *message) {
    send_message(self, message, (request_tally){0});
}

void inbox_send_answer(inbox *self, const ProtobufCMessage *message, unsigned weight) {
    send_message(self, message, (request_tally){1, weight});
}

void inbox_send_frames(inbox *self, const buffer *frames) {
    uv_mutex_lock(&self->lock);
    if (!self->closed) {
        buffer_append(&self->frames, frames->data, frames->size);
        forward(self);
    }
    uv_mutex_unlock(&self->lock);
}

size_t inbox_backlog(const inbox *self) {
    return self->closed ? 0 : self->waiting + self->unsent;
}

void inbox_set_unsent(inbox *self, size_t bytes) {
    atomic_store_explicit(&self->unsent, bytes, memory_order_relaxed);
}

void inbox_set_destination(inbox *self, conn *destination) {
    uv_mutex_lock(&self->lock);
    self->destination = destination;
    self->thread = pthread_self();
    if (destination && self->frames.size > 0) // Posted, they could be overtaken by the events of a member.
        hand_over(self);
    uv_mutex_unlock(&self->lock);
}

void inbox_close(inbox *self) {
    self->closed = true;
    inbox_set_destination(self, NULL);
    inbox_release(self);
}

void inbox_note_last_request(inbox *self) {
    self->no_more_requests = true;
}

void inbox_expect(inbox *self, unsigned weight) {
    self->owed.count++;
    self->owed.weight += weight;
}

unsigned inbox_owed(const inbox *self) {
    return self->owed.weight;
}

unsigned inbox_unanswered(const inbox *self) {
    return self->owed.count;
}
