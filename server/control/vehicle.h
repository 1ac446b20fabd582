// A vehicle through one tick: controls and the ground in, a change of velocity out.
//
// Vectors are in the chassis's axes as they stand at the start of the tick.

#pragma once

#include "drivetrain.h"
#include "gearbox.h"

typedef struct {
    double throttle, brake, handbrake; // 0 to 1
    double steer;                      // -1 to 1
} vehicle_controls;

// What is under a wheel. From above, only the first two matter.
typedef struct {
    bool touching;
    double grip;
    double jounce; // m
    vec2 normal;
    vec2 velocity; // m/s, of the ground
} footing;

typedef struct {
    footing ground;
    double load;  // N
    double steer; // rad
    double roll;  // rad, wrapped
    vec2 force;   // N, in the wheel's axes
    vec2 slip;    // as in tyre.h
    vec2 contact; // where it meets the ground
    vec2 push;    // N on the chassis there, as a mean over the tick
} wheel;

typedef struct {
    vec2 velocity; // m/s
    double spin;   // rad/s
} motion;

typedef struct {
    vehicle_spec spec;
    double g; // m/s² that loads the tyres at rest

    vehicle_controls controls; // after smoothing
    gearbox gearbox;
    drivetrain drivetrain;
    wheel wheels[WHEEL_COUNT];
    double speed;      // m/s over the ground, forwards
    double resistance; // N backwards: a running estimate of all that the pedals do not explain
    vec2 lean;         // m/s²: the tyres' acceleration, as far as the load has followed it
} vehicle;

// Leaves it with no gear, its controls released and its wheels rolling at `speed`. Keeps the spec,
// `g`, whether it is automatic, and the ground under it.
void vehicle_reset(vehicle *self, double speed);

// Sets the wheels rolling, and the engine turning with them, at this speed.
void vehicle_match_speed(vehicle *self, double speed);

// Set each wheel's `ground` first. `outside` is the acceleration that the chassis will get from
// gravity and from other bodies. Returns the change that the vehicle adds to that.
motion vehicle_step(vehicle *self, vehicle_controls wanted, motion now, motion outside, double dt);

// The hub's place, jounce included.
vec2 vehicle_hub(const vehicle *self, int index);

// rad: the inner wheel's angle at full lock at the present speed.
double vehicle_steering_lock(const vehicle *self);

// N: what the brakes give at the road, both pedal and hand.
double vehicle_braking_force(const vehicle_spec *spec, double brake, double handbrake);

bool vehicle_is_grounded(const vehicle *self);
vec2 vehicle_ground_velocity(const vehicle *self);

// Whether nothing in it is moving, or about to.
bool vehicle_is_still(const vehicle *self, vehicle_controls wanted);
