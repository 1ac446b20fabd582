// Decides what is solid: by the user's selectors, and by the conventions of other engines.

#pragma once

#include "selector.h"

// Of two selectors that match, the one with the later role wins.
typedef enum { ROLE_NONE, ROLE_SOLID, ROLE_ONE_WAY, ROLE_SENSOR, ROLE_COUNT } shape_role;

typedef struct {
    shape_role role;
    selector by;
} role_rule;

typedef struct {
    const role_rule *given;
    size_t given_count;
    bool use_conventions, use_tile_shapes;
} roles;

// It keeps the rules.
roles roles_create(const tiled_map *map, const role_rule *given, size_t count);

typedef struct {
    shape_role role;
    const char *reason; // a selector's text, or NULL
    bool unasked;       // It was taken only because it moves.
} verdict;

verdict roles_decide(const roles *self, const subject *it);

// Whether its properties say that it is a body of its own, and not a part of the ground.
bool roles_is_moving(const subject *it);

// Whether a property of this name says, by convention, that something is solid, one-way or a sensor.
bool roles_heed(const char *property);
