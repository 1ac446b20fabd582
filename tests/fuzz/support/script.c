#include "script.h"

#include "frame.h"
#include "message.h"

#include <string.h>

script script_read(const uint8_t *data, size_t size) {
    script self = {0};
    frame found;
    while (self.count < SCRIPT_MAX_REQUESTS &&
           frame_parse(data, size, FRAME_MAX_REQUEST, &found) == FRAME_COMPLETE) {
        fault why;
        pb_client_message *request =
            message_decode(&pb_client_message_descriptor, found.payload, found.payload_size, &self.memory);
        if (request && request->request_case && message_sanitize(&request->base, &why))
            self.requests[self.count++] = request;
        data += found.size;
        size -= found.size;
    }
    return self;
}

size_t script_write(const script *self, uint8_t *data, size_t max_size) {
    size_t size = 0;
    for (size_t i = 0; i < self->count; i++) {
        buffer bytes = {0};
        frame_append(&bytes, &self->requests[i]->base);
        if (bytes.size <= max_size - size) {
            memcpy(data + size, bytes.data, bytes.size);
            size += bytes.size;
        }
        buffer_free(&bytes);
    }
    return size;
}
