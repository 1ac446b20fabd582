#include "outflow.h"

enum { WORTH_SHARING = 16 << 10 }; // bytes

void outflow_free(outflow *self) {
    buffer_free(&self->own);
    shared_buffer_release(self->shared.data);
    *self = (outflow){0};
}

void outflow_share(outflow *self, shared_buffer *bytes) {
    if (self->shared.data || bytes->bytes.size < WORTH_SHARING) {
        buffer_append(&self->own, bytes->bytes.data, bytes->bytes.size);
        return;
    }
    self->shared.after = outflow_size(self);
    self->shared.sent = 0;
    self->shared.data = shared_buffer_retain(bytes);
}

static size_t shared_size(const outflow *self) {
    return self->shared.data ? self->shared.data->bytes.size - self->shared.sent : 0;
}

size_t outflow_size(const outflow *self) {
    return self->own.size - self->start + shared_size(self);
}

size_t outflow_peek(const outflow *self, struct iovec parts[OUTFLOW_PARTS]) {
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

void outflow_pop(outflow *self, size_t size) {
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
