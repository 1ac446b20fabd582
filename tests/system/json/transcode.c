// For each line "TYPE JSON", prints two: the message's bytes in base64, and its canonical JSON.

#include "alloc.h"
#include "base64.h"
#include "document.h"
#include "json_map.h"
#include "message.h"

#include <string.h>

static const ProtobufCMessageDescriptor *find_within(const ProtobufCMessageDescriptor *type,
                                                     const char *name) {
    const ProtobufCMessageDescriptor *found = strcmp(type->short_name, name) == 0 ? type : NULL;
    for (unsigned i = 0; !found && i < type->n_fields; i++) {
        if (type->fields[i].type == PROTOBUF_C_TYPE_MESSAGE)
            found = find_within(type->fields[i].descriptor, name);
    }
    return found;
}

static const ProtobufCMessageDescriptor *find_type(const char *name) {
    static const ProtobufCMessageDescriptor *const roots[] = {
        &pb_client_message_descriptor, &pb_server_message_descriptor, &pb_file_header_descriptor,
        &pb_recording_start_descriptor, &pb_stretch_descriptor};
    const ProtobufCMessageDescriptor *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(roots); i++)
        found = find_within(roots[i], name);
    return found;
}

static bool transcode(const char *name, const char *json) {
    const ProtobufCMessageDescriptor *type = find_type(name);
    document file;
    document_open_text(&file, name, json, strlen(json));
    arena memory = {0};
    fault why = {.message = "is in none of the roots"};
    const ProtobufCMessage *message = type ? document_read_only(&file, type, &memory, &why) : NULL;
    if (message) {
        buffer bytes = {0}, text = {0};
        message_encode(&bytes, message);
        base64_encode(&text, bytes.data, bytes.size);
        printf("%.*s\n", (int)text.size, (const char *)text.data);
        json_map_print_exact(stdout, json_map_write_canonical(message));
        buffer_free(&text);
        buffer_free(&bytes);
    } else {
        fprintf(stderr, "%s: %s\n", name, fault_describe(&why).text);
    }
    arena_free(&memory);
    document_close(&file);
    return message;
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    while (ok && getline(&line, &capacity, stdin) > 0) {
        char *json = line;
        const char *name = strsep(&json, " ");
        ok = transcode(name, json);
    }
    free(line);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
