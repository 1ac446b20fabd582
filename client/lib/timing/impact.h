// Snapshots do not say at which tick a body was destroyed. For a bullet, its path tells.

#pragma once

#include "mirror.h"

// The seconds that the body's origin, going straight on, takes to meet a solid shape of the mirror's.
// Infinite if it meets none.
double impact_time(const mirror *world, const detent_body *body);
