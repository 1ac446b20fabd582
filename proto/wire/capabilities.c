#include "capabilities.h"

#include "alloc.h"
#include "spelling.h"

#include <string.h>

// A request is listed by being in the schema. Anything else that a client may need to ask about, such as a
// new field of a scene or of a request, gets a row here. Name it with a noun, as "rules", which no request
// has.
static const char *const features[] = {
    "capabilities",
    "fixedSeats",
    "playerLimits",         // `axes`, `local` and `turn` in Limits
    "restitutionThreshold", // in Scene
    "contactEnds",          // the event, and shapes in contact and sensor events
    "shapeCasts",           // `cast` in Query
    "crushes",              // the event and its topic
    "characters",           // in Body and Snapshot, with their events and topic
    "capsules",             // in Shape
    "properties",           // in Scene, Body and Snapshot
    "visibility",           // with `team` and `opaque`
    "prefabs",              // in Scene, Join and Snapshot
    "lifetimes",            // with `destroy_on_contact`
    "buttons",              // in Input, with their events and topic
    "teleportFlags",        // `teleported` in Snapshot
    "rules",                // in Scene
    "oneWayShapes",         // `one_way` in Shape
    "joinedFault",          // `fault` in Joined
    "lockstep",             // in Subscribe, with the event `turn`
    "concurrentSteps",      // `concurrent` in Step
    "compactVersions",      // `compact_version` in Join and Snapshot
};

static const ProtobufCMessageDescriptor *const requests = &pb_client_message_descriptor;

static bool is_request(const ProtobufCFieldDescriptor *field) {
    return field->quantifier_offset == offsetof(pb_client_message, request_case);
}

// Version 0.1.0 lists nothing. It left one number free for a request.
static bool is_in_first_release(const ProtobufCFieldDescriptor *field) {
    return is_request(field) && field->id <= PB_CLIENT_MESSAGE_REQUEST_SAVE_WORLD && field->id != 15;
}

static void add(pb_welcome *welcome, const char *name, arena *memory) {
    welcome->capabilities[welcome->n_capabilities++] = arena_copy(memory, name, strlen(name) + 1);
}

void capabilities_list(pb_welcome *welcome, arena *memory) {
    welcome->capabilities =
        (char **)arena_alloc(memory, (requests->n_fields + COUNT_OF(features)) * sizeof(char *));
    for (unsigned i = 0; i < requests->n_fields; i++) {
        if (is_request(&requests->fields[i]))
            add(welcome, spelling_of_field(&requests->fields[i]).text, memory);
    }
    for (size_t i = 0; i < COUNT_OF(features); i++)
        add(welcome, features[i], memory);
}

bool capabilities_include(const pb_welcome *welcome, const char *name) {
    for (size_t i = 0; i < welcome->n_capabilities; i++) {
        if (strcmp(welcome->capabilities[i], name) == 0)
            return true;
    }
    for (unsigned i = 0; welcome->n_capabilities == 0 && i < requests->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &requests->fields[i];
        if (is_in_first_release(field) && strcmp(spelling_of_field(field).text, name) == 0)
            return true;
    }
    return false;
}
