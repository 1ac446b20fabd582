// How fast something may go and still stop exactly on its mark, tick by tick.
// The units are those of a distance or of an angle.

#pragma once

#include <stdbool.h>

// However much of the effort gravity takes, plan on this share: planning on none would never start.
#define BRAKES_LEAST_SHARE 0.01

// Either limit may be infinite, but not both.
typedef struct {
    double max_acceleration; // per s²: the net slowing that is allowed
    double max_effort;       // per s²: the slowing that effort alone can give
    double damping;          // 1/s: helps the effort
} brakes;

// A load that is not fixed to the body follows it loosely. So plan to stop that too, and keep some
// of the brakes in hand to make up for a late start. `share` is its mass or inertia over the body's.
static inline brakes brakes_under_load(brakes unloaded, double share) {
    if (share < 0.01)
        return unloaded;
    const double planned = 0.8;
    return (brakes){planned * unloaded.max_acceleration, planned * unloaded.max_effort / (1 + share),
                    unloaded.damping / (1 + share)};
}

// Returns the highest speed for the coming tick from which `distance`, which includes that tick,
// is enough to stop.
double braking_speed(const brakes *limits, double distance, double dt);

// A quick test that is true only if braking_speed would give at least `speed`.
bool braking_has_room(const brakes *limits, double speed, double distance, double dt);
