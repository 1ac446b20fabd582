#include "send_queue.h"

enum { WORTH_SHARING = 4 << 10 }; // bytes

void send_queue_free(send_queue *self) {
    buffer_free(&self->own);
    shared_buffer_release(self->shared.data);
    *self = (send_queue){0};
}

void send_queue_share(send_queue *self, shared_buffer *bytes) {
    if (self->shared.data || bytes->bytes.size < WORTH_SHARING) {
        buffer_append(&self->own, bytes->bytes.data, bytes->bytes.size);
        return;
    }
    self->shared.after = send_queue_size(self);
    self->shared.sent = 0;
    self->shared.data = shared_buffer_retain(bytes);
}

static size_t shared_size(const send_queue *self) {
    return self->shared.data ? self->shared.data->bytes.size - self->shared.sent : 0;
}

size_t send_queue_size(const send_queue *self) {
    return self->own.size - self->start + shared_size(self);
}

size_t send_queue_peek(const send_queue *self, struct iovec parts[SEND_QUEUE_PARTS]) {
    size_t count = 0, rest = self->start + self->shared.after;
    if (self->shared.after > 0)
        parts[count++] = (struct iovec){self->own.data + self->start, self->shared.after};
    if (self->shared.data)
        parts[count++] = (struct iovec){self->shared.data->bytes.data + self->shared.sent, shared_size(self)};
    if (rest < self->own.size)
        parts[count++] = (struct iovec){self->own.data + rest, self->own.size - rest};
    return count;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

void send_queue_pop(send_queue *self, size_t size) {
    size_t before = least(size, self->shared.after), within = least(size - before, shared_size(self));
    self->shared.after -= before;
    self->shared.sent += within;
    if (self->shared.data && shared_size(self) == 0) {
        shared_buffer_release(self->shared.data);
        self->shared.data = NULL;
    }
    self->start += size - within;
    buffer_compact(&self->own, &self->start);
}
