#include "parse.h"

#include "document.h"
#include "spelling.h"

#include <string.h>

void *parse_message(detent_client *client, const ProtobufCMessageDescriptor *type, const char *json,
                    const char *field, arena *memory) {
    document text;
    document_open_text(&text, "", json, strlen(json));
    fault why;
    void *message = document_read_only(&text, type, memory, &why);
    document_close(&text);
    if (message)
        return message;
    if (field)
        fault_within(&why, "%s", field);
    return raw_fail(client, &why);
}

detent_request parse_and_send(detent_client *client, unsigned kind, const char *json,
                              const detent_route *route) {
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&pb_client_message_descriptor, kind);
    arena memory = {0};
    void *payload = parse_message(client, field->descriptor, json, spelling_of_field(field).text, &memory);
    pb_client_message message = PB_CLIENT_MESSAGE_INIT;
    message.request_case = kind;
    memcpy((char *)&message + field->offset, &payload, sizeof payload);
    detent_request request = payload ? raw_send(client, &message, route) : 0;
    arena_free(&memory);
    return request;
}
