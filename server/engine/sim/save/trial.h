// A stand-in for a world, in which to try commands. It is never stepped.
//
// It starts with no bodies or joints, and copies each from the original when it is first looked up, with its
// behaviours. So it finds and counts just what the original would, at a cost that follows the commands and
// not the world.

#pragma once

#include "sim.h"

// `trial` is an empty world with the original's configuration, which must not change while it lasts.
void trial_begin(sim *trial, const sim *original);
