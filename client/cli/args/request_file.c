#include "request_file.h"

#include "frame.h"
#include "message.h"
#include "raw.h"

#include <string.h>
#include <sys/stat.h>

static void *read_file(request_file *source, const char *path, const ProtobufCMessageDescriptor *type,
                       fault *why) {
    if (!document_open(&source->file, path, why))
        return NULL;
    return document_read_only(&source->file, type, &source->memory, why);
}

static bool is_json(const char *argument) {
    return argument[strspn(argument, " \t\r\n")] == '{';
}

static void *read_text_or_file(request_file *source, const char *argument,
                               const ProtobufCMessageDescriptor *type, fault *why) {
    if (!is_json(argument))
        return read_file(source, argument, type, why);
    document_open_text(&source->file, "JSON", argument, strlen(argument));
    return document_read_only(&source->file, type, &source->memory, why);
}

static bool add_line(request_file *source, const pb_client_message *message, fault *why) {
    enum { ROUTE_ROOM = 1024 }; // bytes for the world's name and the numbers, which are added later
    *ARRAY_PUSH(&source->lines) = (request_file_line){.message = *message, .start = source->file.start};
    return protobuf_c_message_get_packed_size(&message->base) <= FRAME_MAX_REQUEST - ROUTE_ROOM ||
           fault_invalid(why, "", "is too large: a request can take %d MiB", FRAME_MAX_REQUEST >> 20);
}

static bool names_file(const char *argument) {
    struct stat file;
    return strpbrk(argument, "./") || strcmp(argument, "-") == 0 ||
           (stat(argument, &file) == 0 && !S_ISDIR(file.st_mode));
}

bool request_file_load_scene(request_file *source, const char *argument, fault *why) {
    pb_create_world *create = message_create(&pb_create_world_descriptor, &source->memory);
    source->field = "createWorld.scene";
    if (names_file(argument)) {
        create->source_case = PB_CREATE_WORLD_SOURCE_SCENE;
        create->scene = read_file(source, argument, &pb_scene_descriptor, why);
        if (!create->scene)
            return false;
        pb_rules *rules = create->scene->rules;
        if (rules && !document_read_rules(&source->file, rules, &source->memory, why))
            return fault_within(why, "rules");
    } else {
        create->source_case = PB_CREATE_WORLD_SOURCE_BUILTIN_SCENE;
        create->builtin_scene = (char *)argument;
    }
    return add_line(source, RAW_REQUEST(CREATE_WORLD, .create_world = create), why);
}

bool request_file_load_checkpoint(request_file *source, const char *argument, fault *why) {
    source->field = "createWorld.checkpoint";
    buffer bytes = {0};
    bool ok = document_open_bytes(&source->file, argument, FRAME_MAX_LOAD, &bytes, why) &&
              (bytes.size > 0 || fault_invalid(why, "", "is empty"));
    if (ok) {
        pb_create_world *create = message_create(&pb_create_world_descriptor, &source->memory);
        create->source_case = PB_CREATE_WORLD_SOURCE_CHECKPOINT;
        create->checkpoint =
            (ProtobufCBinaryData){bytes.size, arena_copy(&source->memory, bytes.data, bytes.size)};
        *ARRAY_PUSH(&source->lines) =
            (request_file_line){.message = *RAW_REQUEST(CREATE_WORLD, .create_world = create)};
    }
    buffer_free(&bytes);
    return ok;
}

bool request_file_load_body(request_file *source, const char *argument, fault *why) {
    source->field = "spawn";
    pb_body *body = read_text_or_file(source, argument, &pb_body_descriptor, why);
    return body && add_line(source, RAW_REQUEST(SPAWN, .spawn = body), why);
}

bool request_file_load_joint(request_file *source, const char *argument, fault *why) {
    source->field = "createJoint";
    pb_joint *joint = read_text_or_file(source, argument, &pb_joint_descriptor, why);
    return joint && add_line(source, RAW_REQUEST(CREATE_JOINT, .create_joint = joint), why);
}

bool request_file_load_vehicle(request_file *source, const char *argument, fault *why) {
    source->field = "spawnVehicle";
    pb_vehicle *vehicle;
    if (is_json(argument) || names_file(argument)) {
        vehicle = read_text_or_file(source, argument, &pb_vehicle_descriptor, why);
    } else {
        vehicle = message_create(&pb_vehicle_descriptor, &source->memory);
        vehicle->name = (char *)argument;
    }
    return vehicle && add_line(source, RAW_REQUEST(SPAWN_VEHICLE, .spawn_vehicle = vehicle), why);
}

bool request_file_load_commands(request_file *source, const char *argument, fault *why) {
    source->field = "";
    if (!document_open(&source->file, argument, why))
        return false;
    while (!document_at_end(&source->file)) {
        pb_client_message *message =
            document_read_next(&source->file, &pb_client_message_descriptor, &source->memory, why);
        if (!message || !message_sanitize(&message->base, why) || !add_line(source, message, why))
            return false;
        if (!message->request_case)
            return fault_invalid(why, "", "has no command, such as \"setTargetAngle\"");
    }
    return true;
}

void request_file_free(request_file *source) {
    document_close(&source->file);
    arena_free(&source->memory);
    free(source->lines.items);
}

bool request_file_is_at_fault(const request_file *source, const detent_error *error) {
    return source->file.name && strncmp(error->path, source->field, strlen(source->field)) == 0;
}

exit_status request_file_complain(request_file *source, size_t line, const detent_error *error) {
    if (!request_file_is_at_fault(source, error))
        return complain("%s", error->text);
    const char *path = error->path + strlen(source->field);
    fault why;
    fault_invalid(&why, path + (*path == '.'), "%s", error->message);
    return complain("%s", document_describe(&source->file, source->lines.items[line].start, &why).text);
}
