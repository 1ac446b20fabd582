// Answers FindBodies.

#pragma once

#include "sim.h"

uint32_t finder_most_hits(const pb_find_bodies *request);

// Returns a result that lives in `memory`, which must have no limit, or NULL and the fault.
pb_hits *finder_find(const sim *world, const pb_find_bodies *request, sim_filter filter, arena *memory,
                     fault *why);
