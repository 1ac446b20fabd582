// Work on any message, driven by protobuf-c's descriptors.

#pragma once

#include "arena.h"
#include "buffer.h"
#include "fault.h"

// Returns an empty message that lives in `memory`, which must have no limit.
void *message_create(const ProtobufCMessageDescriptor *type, arena *memory);

// A message that lasts until the end of the block, as in PB_NEW(ping) or PB_NEW(vec2, .x = 1). A string that
// is left out is NULL, which encodes as an empty one.
#define PB_NEW(...) PB_NEW_WITH(__VA_ARGS__, )
#define PB_NEW_WITH(type, ...)                                                                               \
    (&(pb_##type){.base = PROTOBUF_C_MESSAGE_INIT(&pb_##type##_descriptor), __VA_ARGS__})

// A ClientMessage that carries one request, as in RAW_REQUEST(PING, .ping = &ping).
#define RAW_REQUEST(kind, ...)                                                                               \
    PB_NEW(client_message, .world = "", .request_case = PB_CLIENT_MESSAGE_REQUEST_##kind, __VA_ARGS__)

// Returns a deep copy on the heap.
void *message_clone(const ProtobufCMessage *message);
void message_free(void *clone); // which may be NULL

// Gives a value to a field that the schema declares `optional`. The case of such a field is its number.
#define PB_SET(message, field, value)                                                                        \
    ((message)->field = (value),                                                                             \
     (message)->has_##field##_case = message_field_number(&(message)->base, #field))

uint32_t message_field_number(const ProtobufCMessage *message, const char *name);

// Appends the message with no length in front.
void message_encode(buffer *out, const ProtobufCMessage *message);

// Returns a message that lives in `memory`. Returns NULL if the bytes are malformed or, as
// `memory->exhausted` then says, need more than the arena's limit.
void *message_decode(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size, arena *memory);

// The same for bytes from a file, with a limit that follows from their number. Returns NULL and the fault.
void *message_decode_stored(const ProtobufCMessageDescriptor *type, const uint8_t *data, size_t size,
                            arena *memory, fault *why);

// Refuses what protobuf-c lets through: unknown fields and enum values, text that is not UTF-8,
// and numbers that are not finite. Turns -0 into 0, as encoding would. A message that has passed
// is safe to encode again and send to other clients.
bool message_sanitize(ProtobufCMessage *message, fault *why);

// For a message that lives in an arena: drops the fields that this release does not know, at any depth.
void message_forget_unknown(ProtobufCMessage *message);

// Returns the field of ClientMessage that carries a request of this type. There is just one, as a test
// checks.
const ProtobufCFieldDescriptor *message_request_field(const ProtobufCMessageDescriptor *type);

// Puts the name of the message's request in front of the fault's path. Returns false.
bool message_blame_request(const pb_client_message *message, fault *why);

// A field's values, which lie `field_value_size` apart. A scalar outside a oneof always has one.
typedef struct {
    char *first;
    size_t count;
} field_values;

field_values field_values_of(const ProtobufCMessage *message, const ProtobufCFieldDescriptor *field);
size_t field_value_size(const ProtobufCFieldDescriptor *field);

// Whether the field is a map. It is then a list of entries, whose first field is `key` and whose second is
// `value`.
bool field_is_map(const ProtobufCFieldDescriptor *field);
