// Custom properties, read as the keys of a scene. "limits.maxSpeed" is a key within a key, and so is a member
// of a property that is a class.

#pragma once

#include "subject.h"

// These return a new JSON object that the schema accepts, or NULL and the fault.
json_t *keys_of_shape(const subject *it, fault *why);
json_t *keys_of_body(const subject *it, fault *why);
json_t *keys_of_joint(const subject *it, fault *why);
json_t *keys_of_scene(const tiled_map *map, fault *why);

// These return a new JSON object of the properties that are the game's own: those that mean nothing to the
// import, and a subject's class. A member of a class is named as in "loot.gold".
json_t *keys_left_over(const subject *it);
json_t *keys_left_over_on_map(const tiled_map *map);

// A number to the micrometre, and a Vec2 of two.
json_t *keys_number(double value);
json_t *keys_vector(point value);
