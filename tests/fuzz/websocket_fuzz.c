// The bytes of a WebSocket, cut into reads. Every message is sent back, cut again.

#include "conn.h"
#include "fuzz.h"
#include "websocket.h"
#include "ws.h"

#include <string.h>

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// What goes out must be whole frames, with nothing after a closing, and its messages those that came in.
static void check_output(const buffer *out, const buffer *frames, bool open) {
    size_t echoed = 0;
    ws_frame found = {0};
    for (size_t at = 0; at < out->size; at += found.size) {
        insist(found.first_byte != (WS_FINAL | WS_CLOSE) && ws_parse(out->data + at, out->size - at, &found));
        frame sent;
        if (found.first_byte != (WS_FINAL | WS_BINARY)) {
            insist(found.first_byte == (WS_FINAL | WS_PONG) || found.first_byte == (WS_FINAL | WS_CLOSE));
            continue;
        }
        insist(frame_parse(frames->data + echoed, frames->size - echoed, FRAME_MAX_REQUEST, &sent) ==
               FRAME_COMPLETE);
        insist(sent.payload_size == found.payload_size &&
               memcmp(sent.payload, found.payload, sent.payload_size) == 0);
        echoed += sent.size;
    }
    insist(!open || echoed == frames->size);
}

static void pass(transport *self) {
    (void)self;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    size_t cut = 1 + data[0], echoed = 0;
    // The test itself fills this one's input and reads its output.
    transport wire = {.type = &(transport_type){.receive = pass, .destroy = pass, .unwatch = pass}};
    conn link;
    conn_init(&link, &wire, NULL);
    conn_push(&link, websocket_accept());
    transport *socket = link.top;
    buffer *frames = &socket->in, out = {0};
    buffer_reserve(frames, 0);
    for (size_t at = 1; (!link.ended && at < size) || echoed < frames->size; at += cut) {
        if (!link.ended && at < size) {
            buffer_append(&wire.in, data + at, least(cut, size - at));
            conn_receive(&link);
        }
        size_t some = least(1 + cut / 2, frames->size - echoed);
        socket->type->encode(socket, frames->data + echoed, some);
        echoed += some;
        buffer_append(&out, wire.out.own.data, wire.out.own.size);
        send_queue_free(&wire.out);
    }
    insist(frames->size <= size && conn_unsent(&link) == 0);
    check_output(&out, frames, !link.ended);
    buffer_free(&out);
    conn_close(&link);
    return 0;
}
