// The bytes of a WebSocket, cut into reads. Every message is sent back, cut again.

#include "frame.h"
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    size_t cut = 1 + data[0], echoed = 0;
    websocket *link = websocket_accept();
    buffer frames = {0}, out = {0};
    buffer_reserve(&frames, 0);
    bool open = true;
    for (size_t at = 1; (open && at < size) || echoed < frames.size; at += cut) {
        if (open && at < size)
            open = websocket_receive(link, data + at, least(cut, size - at), &frames);
        size_t some = least(1 + cut / 2, frames.size - echoed);
        websocket_send(link, frames.data + echoed, some, &out);
        echoed += some;
    }
    insist(frames.size <= size && websocket_answers_size(link) == 0);
    check_output(&out, &frames, open);
    buffer_free(&frames);
    buffer_free(&out);
    websocket_free(link);
    return 0;
}
