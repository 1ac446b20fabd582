// Characters, as they are seen from outside the engine.

#pragma once

#include "sim_state.h"

extern const struct behaviour_type character_behaviour;

bool sim_body_is_character(const sim_entity *entity);
pb_character_state sim_character_state(const sim_entity *entity);
