// Checksums of a world's state. sim_state.h has the other.

#pragma once

#include "sim.h"

// A recording's check on each step, as docs/formats.md defines it. Cheap enough for every one.
uint32_t hash_step_digest(const sim *world);
