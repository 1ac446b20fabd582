// A scene, while it is being made.

#pragma once

#include "report.h"

typedef struct {
    const tiled_map *map;
    double scale; // m in a pixel
    roles rules;
    report *said;
    json_t *bodies, *joints, *pendulums;
    json_t *names; // of bodies: the last number put after each, or 0 if it is only kept for an object to come
    size_t parts;
} draft;

// From the map's pixels to the world.
transform draft_to_world(const draft *self);

// Keeps the objects' own names from being given to any other body.
void draft_reserve_names(draft *self);

// Returns a new JSON string: the name as a world allows it, with a number after it if it has been used.
json_t *draft_name(draft *self, const char *name);

// Returns the name of a body, which is first given this one if it has none.
json_t *draft_refer_to(draft *self, json_t *body, const char *name);

// These report an error if the check fails.
bool draft_check_reach(draft *self, const subject *it, double metres);
bool draft_check_parts(draft *self, size_t parts);
bool draft_refuse_property(draft *self, const subject *it, const fault *why);

// Gives a body, or with no subject the scene, as many of these properties as it can hold, and reports the
// rest. Takes the reference.
void draft_add_properties(draft *self, const subject *it, json_t *holder, json_t *properties);
