// A platform that goes to and fro for ever, with no backend to drive it.

#pragma once

#include "draft.h"

// If its properties ask for that, adds the pendulum that moves the body, which then gets a name if it has
// none.
bool lift_add(draft *scene, const subject *it, json_t *body, point position);
