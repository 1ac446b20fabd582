// wslay reads, and answers pings and closings. Writing a message takes only a header, and doing that here
// spares wslay's copy of each.

#include "websocket.h"

#include "alloc.h"
#include "frame.h"

#include <string.h>
#include <wslay/wslay.h>

struct websocket {
    wslay_event_context_ptr wslay;
    const uint8_t *unread; // during a receive
    size_t unread_size;
    buffer *frames;

    buffer message;   // as far as it has come
    uint64_t awaited; // bytes of its present fragment
    bool mid_message;
    bool in_control; // the present frame is not part of it
    bool last_fragment;
    unsigned extras;
    bool garbled; // What came was not a frame.

    buffer answers;  // whole control frames
    bool closed;     // the closing has been sent
    uint64_t length; // of the outgoing frame, as far as its varint has come
    unsigned length_bits;
    uint64_t to_forward; // bytes of that frame
};

static ssize_t supply(wslay_event_context_ptr wslay, uint8_t *into, size_t room, int flags, void *context) {
    (void)flags;
    websocket *self = context;
    size_t size = self->unread_size < room ? self->unread_size : room;
    if (size == 0) {
        wslay_event_set_error(wslay, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(into, self->unread, size);
    self->unread += size;
    self->unread_size -= size;
    return (ssize_t)size;
}

static ssize_t keep_answer(wslay_event_context_ptr wslay, const uint8_t *bytes, size_t size, int flags,
                           void *context) {
    (void)wslay, (void)flags;
    buffer_append(&((websocket *)context)->answers, bytes, size);
    return (ssize_t)size;
}

static void on_frame_start(wslay_event_context_ptr wslay,
                           const struct wslay_event_on_frame_recv_start_arg *start, void *context) {
    websocket *self = context;
    self->in_control = wslay_is_ctrl_frame(start->opcode);
    self->extras += self->in_control || !start->fin;
    if (start->opcode == WSLAY_TEXT_FRAME) {
        wslay_event_queue_close(wslay, WSLAY_CODE_UNSUPPORTED_DATA, NULL, 0);
        wslay_event_shutdown_read(wslay);
        self->in_control = true;
    }
    if (self->in_control)
        return;
    self->mid_message = true;
    self->last_fragment = start->fin;
    self->awaited = start->payload_length;
}

static void on_chunk(wslay_event_context_ptr wslay, const struct wslay_event_on_frame_recv_chunk_arg *chunk,
                     void *context) {
    (void)wslay;
    websocket *self = context;
    if (self->in_control)
        return;
    buffer_append(&self->message, chunk->data, chunk->data_length);
    self->awaited -= chunk->data_length;
}

static void on_frame_end(wslay_event_context_ptr wslay, void *context) {
    (void)wslay;
    websocket *self = context;
    if (self->in_control || !self->last_fragment)
        return;
    frame_append_varint(self->frames, self->message.size);
    buffer_append(self->frames, self->message.data, self->message.size);
    buffer_compact(&self->message, &(size_t){self->message.size});
    self->mid_message = false;
}

websocket *websocket_accept(void) {
    static const struct wslay_event_callbacks callbacks = {.recv_callback = supply,
                                                           .send_callback = keep_answer,
                                                           .on_frame_recv_start_callback = on_frame_start,
                                                           .on_frame_recv_chunk_callback = on_chunk,
                                                           .on_frame_recv_end_callback = on_frame_end};
    websocket *self = alloc(sizeof *self);
    if (wslay_event_context_server_init(&self->wslay, &callbacks, self) != 0)
        abort();                                         // out of memory
    wslay_event_config_set_no_buffering(self->wslay, 1); // Otherwise it allocates whatever a header claims.
    return self;
}

void websocket_free(websocket *self) {
    if (!self)
        return;
    wslay_event_context_free(self->wslay);
    buffer_free(&self->message);
    buffer_free(&self->answers);
    free(self);
}

bool websocket_receive(websocket *self, const uint8_t *bytes, size_t size, buffer *frames) {
    self->unread = bytes;
    self->unread_size = size;
    self->frames = frames;
    if (!self->garbled && wslay_event_recv(self->wslay) != 0) { // wslay would close with no code.
        static const uint8_t closing[] = {0x80 | WSLAY_CONNECTION_CLOSE, 2, WSLAY_CODE_PROTOCOL_ERROR >> 8,
                                          WSLAY_CODE_PROTOCOL_ERROR & 0xff};
        if (!wslay_event_get_close_sent(self->wslay))
            buffer_append(&self->answers, closing, sizeof closing);
        wslay_event_shutdown_write(self->wslay);
        self->garbled = true;
    }
    wslay_event_send(self->wslay);
    return !self->garbled && wslay_event_want_read(self->wslay);
}

uint64_t websocket_incoming_size(const websocket *self) {
    return self->message.size + self->awaited;
}

bool websocket_is_mid_message(const websocket *self) {
    return self->mid_message;
}

unsigned websocket_take_extras(websocket *self) {
    unsigned extras = self->extras;
    self->extras = 0;
    return extras;
}

static void append_header(buffer *out, uint64_t size) {
    enum { FINAL_BINARY = 0x80 | WSLAY_BINARY_FRAME, TWO_BYTES = 126, EIGHT_BYTES = 127 };
    size_t width = size < TWO_BYTES ? 0 : size <= UINT16_MAX ? 2 : 8;
    uint8_t *header = buffer_reserve(out, 2 + width);
    header[0] = FINAL_BINARY;
    header[1] = width == 0 ? (uint8_t)size : width == 2 ? TWO_BYTES : EIGHT_BYTES;
    for (size_t i = 0; i < width; i++)
        header[2 + i] = (uint8_t)(size >> 8 * (width - 1 - i));
    out->size += 2 + width;
}

static void send_answers(websocket *self, buffer *out) {
    if (self->answers.size == 0 || self->to_forward > 0)
        return;
    buffer_append(out, self->answers.data, self->answers.size);
    buffer_free(&self->answers);
    self->closed = self->garbled || wslay_event_get_close_sent(self->wslay);
}

void websocket_send(websocket *self, const uint8_t *frames, size_t size, buffer *out) {
    for (send_answers(self, out); size > 0 && !self->closed; send_answers(self, out)) {
        size_t taken = self->to_forward == 0 ? 1 : self->to_forward < size ? (size_t)self->to_forward : size;
        if (self->to_forward > 0) {
            buffer_append(out, frames, taken);
            self->to_forward -= taken;
        } else {
            self->length |= (uint64_t)(*frames & 0x7f) << self->length_bits;
            self->length_bits += 7;
            if (!(*frames & 0x80)) {
                append_header(out, self->to_forward = self->length);
                self->length = self->length_bits = 0;
            }
        }
        frames += taken;
        size -= taken;
    }
}

size_t websocket_answers_size(const websocket *self) {
    return self->answers.size;
}

void websocket_close(websocket *self, uint16_t code) {
    wslay_event_queue_close(self->wslay, code, NULL, 0);
    wslay_event_send(self->wslay);
}
