// Makes worlds: empty, from a scene, from a checkpoint or for a replay.

#pragma once

#include "config.h"

sim *sim_create_empty(const world_config *config);
