// How hard each wheel presses on the ground.

#pragma once

#include "vehicle.h"

// From above: the weight, shifted between the wheels by the acceleration.
void loading_transfer(vehicle *self, double dt);

// From the side: the springs, dampers and bump stops. `coasting` is the motion that the chassis
// would have after the tick without them. Also sets each wheel's `contact`.
void loading_suspend(vehicle *self, motion coasting, double dt);
