// The bytes of a connection, as the server would read them and as a client would.

#include "frame.h"
#include "fuzz.h"
#include "json_map.h"
#include "quick_decode.h"
#include "text.h"

#include <string.h>

enum { MAX_PAYLOAD = 2048, MAX_DECODED = 8192 }; // bytes; low, so that small inputs reach both

static void check_same(const ProtobufCMessage *one, const ProtobufCMessage *other) {
    buffer first = {0}, second = {0};
    frame_append(&first, one);
    frame_append(&second, other);
    insist(first.size == second.size && memcmp(first.data, second.data, first.size) == 0);
    buffer_free(&first);
    buffer_free(&second);
}

// A message that has been sanitized is stored and passed on, so it must come through that unchanged.
static void check_encoding(const ProtobufCMessage *message) {
    buffer bytes = {0};
    arena memory = {0};
    frame found;
    fault why;
    frame_append(&bytes, message);
    insist(frame_parse(bytes.data, bytes.size, FRAME_MAX_REQUEST, &found) == FRAME_COMPLETE);
    ProtobufCMessage *copy = message_decode(message->descriptor, found.payload, found.payload_size, &memory);
    insist(copy && message_sanitize(copy, &why));
    check_same(message, copy);
    arena_free(&memory);
    buffer_free(&bytes);
}

static void check_quick_decode(const ProtobufCMessageDescriptor *type, const frame *found) {
    arena memory = {0};
    ProtobufCMessage *quick = quick_decode(type, found->payload, found->payload_size, &memory);
    if (quick) {
        ProtobufCMessage *usual = message_decode(type, found->payload, found->payload_size, &memory);
        insist(usual && message_sanitize(usual, &(fault){0}));
        check_same(quick, usual);
    }
    arena_free(&memory);
}

static void read_as(const ProtobufCMessageDescriptor *type, const frame *found) {
    arena memory = {.limit = MAX_DECODED};
    ProtobufCMessage *message = message_decode(type, found->payload, found->payload_size, &memory);
    if (message) {
        json_t *json = json_map_write(message); // Clients print what nobody has sanitized.
        char *text = json_dumps(json, 0);
        insist(text);
        free(text);
        json_decref(json);

        fault why;
        if (message_sanitize(message, &why))
            check_encoding(message);
        else
            insist(text_is_printable(fault_describe(&why).text));
    }
    arena_free(&memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    for (frame found; frame_parse(data, size, MAX_PAYLOAD, &found) == FRAME_COMPLETE;) {
        insist(frame_parse(data, found.size - 1, MAX_PAYLOAD, &(frame){0}) == FRAME_INCOMPLETE);
        check_quick_decode(&pb_client_message_descriptor, &found);
        read_as(&pb_client_message_descriptor, &found);
        read_as(&pb_server_message_descriptor, &found);
        data += found.size;
        size -= found.size;
    }
    return 0;
}
