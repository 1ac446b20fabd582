#include "transport.h"

enum { ENCODE_SIZE = 32 << 10 }; // at a time, so that a large snapshot is not copied whole

void transport_send_down(transport *self,
                         void (*encode)(transport *self, const uint8_t *bytes, size_t size)) {
    struct iovec parts[SEND_QUEUE_PARTS];
    if (send_queue_size(&self->out) == 0)
        encode(self, NULL, 0); // It may have something of its own to say.
    while (send_queue_size(&self->lower->out) < ENCODE_SIZE && send_queue_peek(&self->out, parts) > 0) {
        size_t size = parts[0].iov_len < ENCODE_SIZE ? parts[0].iov_len : ENCODE_SIZE;
        encode(self, parts[0].iov_base, size);
        send_queue_pop(&self->out, size);
    }
}
