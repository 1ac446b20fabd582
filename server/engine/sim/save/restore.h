// Builds a world from what save.c wrote, or from anything that claims to be that.

#pragma once

#include "sim.h"

// Fills an empty world that has the saved settings, with all but its scheduled commands. sim_restore explains
// `trusted`.
bool restore_world(sim *world, const pb_saved_world *saved, bool trusted, fault *why);
