#include "shared_buffer.h"

#include "alloc.h"

shared_buffer *shared_buffer_retain(shared_buffer *self) {
    self->owners++;
    return self;
}

void shared_buffer_release(shared_buffer *self) {
    if (!self || --self->owners > 0)
        return;
    buffer_free(&self->bytes);
    free(self);
}

buffer *shared_buffer_renew(shared_buffer **slot) {
    if (!*slot || (*slot)->owners > 1) {
        shared_buffer_release(*slot);
        *slot = alloc(sizeof **slot);
        atomic_init(&(*slot)->owners, 1);
    }
    (*slot)->bytes.size = 0;
    return &(*slot)->bytes;
}
