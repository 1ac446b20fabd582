// How hard each wheel presses on the ground.

#pragma once

#include "vehicle_state.h"

// From above: the weight, shifted between the wheels by the acceleration.
void suspension_transfer_weight(vehicle *self, double dt);

// From the side: the springs, dampers and bump stops. `coasting` is the motion that the chassis
// would have after the tick without them. Also sets each wheel's `contact`.
void suspension_solve(vehicle *self, motion coasting, double dt);
