// Picture the stop run backwards. From rest, each earlier tick can be faster by what one tick of
// braking takes off, and adds its speed to the ground covered. That gives a ladder of speeds and
// distances. The answer lies on the line between the two rungs around the distance asked for.
//
// Distances here are divided by dt and accelerations multiplied by it, so all are speeds.

#include "braking.h"

#include "vec2.h"

typedef struct {
    double speed, distance;
} rung;

// Some number of ticks as one linear map.
typedef struct {
    double speed_gain, speed_offset;
    double distance_gain, distance_offset;
} stride;

static rung take(rung from, stride by) {
    return (rung){by.speed_gain * from.speed + by.speed_offset,
                  from.distance + by.distance_gain * from.speed + by.distance_offset};
}

static stride twice(stride s) {
    return (stride){s.speed_gain * s.speed_gain, s.speed_gain * s.speed_offset + s.speed_offset,
                    s.distance_gain * s.speed_gain + s.distance_gain,
                    s.distance_gain * s.speed_offset + 2 * s.distance_offset};
}

static bool within(rung r, rung top) {
    return r.speed <= top.speed && r.distance <= top.distance;
}

// Climbs as far as `top` allows while each tick's speed is gain·speed + offset. Doubling strides
// keep the cost low however long the stop is, and need no logarithm, whose last bit differs
// between processors.
static rung climb(rung at, double gain, double offset, rung top) {
    const stride one = {gain, offset, gain, offset};
    while (within(take(at, one), top)) {
        stride by = one;
        while (within(take(at, twice(by)), top))
            by = twice(by);
        at = take(at, by);
    }
    return at;
}

// For a value of at least 1. All of a stop waits for this, and both floor() and a cast are slower.
static double round_down(double value) {
    const double rounder = 0x1p52; // A sum with that has no bits left for a fraction.
    double whole = value - 0.5 + rounder - rounder;
    bool tie_went_down = whole + 1 == value; // to an even number
    if (__builtin_expect_with_probability(tie_went_down, true, 0))
        return value;
    return whole;
}

double braking_speed(const brakes *limits, double distance, double dt) {
    const double least = 1e-12; // keeps the number of rungs countable
    double change = greater(limits->max_acceleration * dt, least);
    double effort = greater(limits->max_effort * dt, least);
    double drag = limits->damping * dt;

    if (effort >= change || drag < least) { // The rungs are evenly spaced, and can be counted.
        double step = lesser(change, effort);
        double rungs = distance / (step * dt); // in units of the lowest
        if (rungs <= 1)
            return rungs * step;
        double n = round_down(sqrt(0.25 + 2 * rungs) - 0.5);
        return step * (rungs / (n + 1) + n / 2);
    }

    distance /= dt;
    // Above this speed, effort and damping together could brake harder than is allowed.
    double crossover = (change - effort) / drag;
    rung at = climb((rung){0, 0}, 1 + drag, effort, (rung){crossover + change, distance});
    at = climb(at, 1, change, (rung){INFINITY, distance});
    double gap = lesser(change, drag * at.speed + effort);
    return at.speed + gap * (distance - at.distance) / (at.speed + gap);
}

// A stop in ticks takes at most one tick's travel more than a smooth one, and damping only shortens it.
bool braking_has_room(const brakes *limits, double speed, double distance, double dt) {
    return 2 * lesser(limits->max_acceleration, limits->max_effort) * (distance - speed * dt) > speed * speed;
}
