#include "outflow.h"

enum { WORTH_SHARING = 16 << 10 }; // bytes

void outflow_free(outflow *self) {
    buffer_free(&self->own);
    parcel_release(self->shared.parcel);
    *self = (outflow){0};
}

void outflow_share(outflow *self, parcel *bytes) {
    if (self->shared.parcel || bytes->bytes.size < WORTH_SHARING) {
        buffer_append(&self->own, bytes->bytes.data, bytes->bytes.size);
        return;
    }
    self->shared.after = outflow_size(self);
    self->shared.sent = 0;
    self->shared.parcel = parcel_retain(bytes);
}

static size_t shared_size(const outflow *self) {
    return self->shared.parcel ? self->shared.parcel->bytes.size - self->shared.sent : 0;
}

size_t outflow_size(const outflow *self) {
    return self->own.size - self->start + shared_size(self);
}

size_t outflow_peek(const outflow *self, struct iovec parts[OUTFLOW_PARTS]) {
    size_t count = 0, rest = self->start + self->shared.after;
    if (self->shared.after > 0)
        parts[count++] = (struct iovec){self->own.data + self->start, self->shared.after};
    if (self->shared.parcel)
        parts[count++] =
            (struct iovec){self->shared.parcel->bytes.data + self->shared.sent, shared_size(self)};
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
    if (self->shared.parcel && shared_size(self) == 0) {
        parcel_release(self->shared.parcel);
        self->shared.parcel = NULL;
    }
    self->start += size - within;
    buffer_compact(&self->own, &self->start);
}
