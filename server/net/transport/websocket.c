// wslay reads, and answers pings and closings. Writing a message takes only a header, and doing that here
// spares wslay's copy of each.

#include "websocket.h"

#include "alloc.h"
#include "conn.h"

#include <string.h>
#include <wslay/wslay.h>

typedef struct {
    transport base;
    wslay_event_context_ptr wslay;

    buffer message;   // as far as it has come
    uint64_t awaited; // bytes of its present fragment
    bool in_control;  // the present frame is not part of it
    bool last_fragment;
    bool garbled; // What came was not a frame.

    buffer answers;  // whole control frames
    bool closed;     // the closing has been sent
    uint64_t length; // of the outgoing frame, as far as its varint has come
    unsigned length_bits;
    uint64_t to_forward; // bytes of that frame
} websocket;

static ssize_t supply(wslay_event_context_ptr wslay, uint8_t *into, size_t room, int flags, void *context) {
    (void)flags;
    transport *lower = ((websocket *)context)->base.lower;
    size_t size = transport_unread(lower) < room ? transport_unread(lower) : room;
    if (size == 0) {
        wslay_event_set_error(wslay, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    memcpy(into, transport_input(lower), size);
    transport_consume(lower, size);
    return (ssize_t)size;
}

static void add_answer(websocket *self, const uint8_t *bytes, size_t size) {
    buffer_append(&self->answers, bytes, size);
    self->base.held = self->answers.size;
}

static ssize_t keep_answer(wslay_event_context_ptr wslay, const uint8_t *bytes, size_t size, int flags,
                           void *context) {
    (void)wslay, (void)flags;
    add_answer(context, bytes, size);
    return (ssize_t)size;
}

static void on_frame_start(wslay_event_context_ptr wslay,
                           const struct wslay_event_on_frame_recv_start_arg *start, void *context) {
    websocket *self = context;
    self->in_control = wslay_is_ctrl_frame(start->opcode);
    self->base.conn->overhead += self->in_control || !start->fin;
    if (start->opcode == WSLAY_TEXT_FRAME) {
        wslay_event_queue_close(wslay, WSLAY_CODE_UNSUPPORTED_DATA, NULL, 0);
        wslay_event_shutdown_read(wslay);
        self->in_control = true;
    }
    if (self->in_control)
        return;
    self->base.conn->mid_message = true;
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
    frame_append_varint(&self->base.in, self->message.size);
    buffer_append(&self->base.in, self->message.data, self->message.size);
    buffer_compact(&self->message, &(size_t){self->message.size});
    self->base.conn->mid_message = false;
}

// Once the peer has closed or broken the rules, the answer to that is waiting to be sent.
static void websocket_receive(transport *base) {
    websocket *self = (websocket *)base;
    if (!self->garbled && wslay_event_recv(self->wslay) != 0) { // wslay would close with no code.
        static const uint8_t closing[] = {0x80 | WSLAY_CONNECTION_CLOSE, 2, WSLAY_CODE_PROTOCOL_ERROR >> 8,
                                          WSLAY_CODE_PROTOCOL_ERROR & 0xff};
        if (!wslay_event_get_close_sent(self->wslay))
            add_answer(self, closing, sizeof closing);
        wslay_event_shutdown_write(self->wslay);
        self->garbled = true;
    }
    wslay_event_send(self->wslay);
    base->conn->ended |= self->garbled || !wslay_event_want_read(self->wslay);
    base->conn->message_size = self->message.size + self->awaited;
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
    self->base.held = 0;
    self->closed = self->garbled || wslay_event_get_close_sent(self->wslay);
}

// Takes frames, cut anywhere. Pongs and the closing go between messages, and what follows the closing is
// dropped.
static void websocket_encode(transport *base, const uint8_t *frames, size_t size) {
    websocket *self = (websocket *)base;
    buffer *out = &base->lower->out.own;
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

static void websocket_finish(transport *base, pb_error_code reason) {
    websocket *self = (websocket *)base;
    uint16_t code = reason == PB_ERROR_CODE_UNSPECIFIED       ? WSLAY_CODE_NORMAL_CLOSURE
                    : reason == PB_ERROR_CODE_SHUTTING_DOWN   ? WSLAY_CODE_GOING_AWAY
                    : reason == PB_ERROR_CODE_FRAME_TOO_LARGE ? WSLAY_CODE_MESSAGE_TOO_BIG
                                                              : WSLAY_CODE_POLICY_VIOLATION;
    wslay_event_queue_close(self->wslay, code, NULL, 0);
    wslay_event_send(self->wslay);
}

static void websocket_destroy(transport *base) {
    websocket *self = (websocket *)base;
    wslay_event_context_free(self->wslay);
    buffer_free(&self->message);
    buffer_free(&self->answers);
    free(self);
}

transport *websocket_accept(void) {
    static const transport_type type = {.receive = websocket_receive,
                                        .encode = websocket_encode,
                                        .finish = websocket_finish,
                                        .destroy = websocket_destroy};
    static const struct wslay_event_callbacks callbacks = {.recv_callback = supply,
                                                           .send_callback = keep_answer,
                                                           .on_frame_recv_start_callback = on_frame_start,
                                                           .on_frame_recv_chunk_callback = on_chunk,
                                                           .on_frame_recv_end_callback = on_frame_end};
    websocket *self = alloc(sizeof *self);
    self->base.type = &type;
    if (wslay_event_context_server_init(&self->wslay, &callbacks, self) != 0)
        abort();                                         // out of memory
    wslay_event_config_set_no_buffering(self->wslay, 1); // Otherwise it allocates whatever a header claims.
    return &self->base;
}
