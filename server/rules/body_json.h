// A body as `simulate` prints it and as rules read it. Both return a new reference.

#pragma once

#include "sim_game.h"

#include <jansson.h>

json_t *body_json_write(const sim *world, const sim_entity *body, bool with_telemetry);

// Returns NULL if there are none.
json_t *body_json_write_properties(const sim_properties *properties);
