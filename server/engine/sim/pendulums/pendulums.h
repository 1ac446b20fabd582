// Pendulums, as they are seen from outside the engine. Each is described by a PendulumInfo.

#pragma once

#include "sim_state.h"

extern const struct behaviour_type pendulum_behaviour;

size_t sim_pendulum_count(const sim *world);
const sim_entity *sim_pendulum_at(const sim *world, size_t index);
const sim_entity *sim_body_pendulum(const sim_entity *entity); // or NULL
