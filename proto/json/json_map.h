// Protobuf's JSON mapping, for scenes, command files and --json output.
//
// The reader also takes keys and enum values in any letter case, an enum value by its short name,
// and a bare name or id for a Ref. The usual writer uses those short forms, writes zeros out, and writes
// 64-bit integers as numbers. The canonical one writes what any protobuf library would, and can read.

#pragma once

#include "arena.h"
#include "fault.h"

#include <jansson.h>
#include <stdio.h>

// Returns a message that lives in `memory`, which must have no limit, or NULL and the fault.
void *json_map_read(const ProtobufCMessageDescriptor *type, json_t *json, arena *memory, fault *why);

// These return a new reference.
json_t *json_map_write(const ProtobufCMessage *message);
json_t *json_map_write_canonical(const ProtobufCMessage *message);
json_t *json_map_float(float value); // in the fewest digits that read back as the same float
json_t *json_map_property(const pb_property_value *value); // bare

double json_map_shorten(float value); // the number that json_map_float has

// One entry of "bodies" in a line of `simulate` or `watch --json`.
typedef struct {
    uint32_t id;
    const char *name;
    float x, y, angle, velocity_x, velocity_y, angular_velocity;
    bool asleep;
    const pb_vehicle_state *vehicle;     // null unless it is a chassis
    const pb_character_state *character; // null unless it is one
    json_t *properties;                  // null if it has none; the reference is taken
} json_map_body;

json_t *json_map_write_body(const json_map_body *body);

// A line of `simulate` or `watch --json`. Takes the references. `properties` is null if the world has none.
json_t *json_map_write_state(uint64_t tick, json_t *bodies, json_t *events, json_t *properties);

// Prints one line and releases the reference. Returns false if the stream has failed.
bool json_map_print(FILE *out, json_t *json);

// The same, with as many digits as it takes for every number to read back exactly.
bool json_map_print_exact(FILE *out, json_t *json);
