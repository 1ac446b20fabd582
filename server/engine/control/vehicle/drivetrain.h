// The engine, the clutch, the differentials and the four wheels that they turn.

#pragma once

#include "vehicle_spec.h"

// Zero is at rest.
typedef struct {
    double engine_speed;                 // rad/s
    double engine_torque, clutch_torque; // N·m, in the last substep
    double wheel_speed[WHEEL_COUNT];     // rad/s
    double brake_torque[WHEEL_COUNT];    // N·m that each brake really gave
    bool locked[WHEEL_COUNT];            // its brake is holding it still
} drivetrain;

// What else acts on a wheel: the road gives it `torque - stiffness·speed`, at its new speed.
typedef struct {
    double torque, stiffness;
    double brake; // N·m, at most
} wheel_load;

// From the engine to the wheels. Negative in reverse, and zero in neutral.
double drivetrain_ratio(const vehicle_spec *spec, int gear);

// Advances by a substep of `h` seconds.
void drivetrain_step(const vehicle_spec *spec, drivetrain *state, double ratio, double throttle,
                     const wheel_load loads[WHEEL_COUNT], double h);

// m/s at the rim of the driven wheels, as the gearbox feels them.
double drivetrain_tread_speed(const vehicle_spec *spec, const drivetrain *state);

// The force at the road, in N forwards, once the engine has settled at this tread speed.
double drivetrain_steady_force(const vehicle_spec *spec, int gear, double throttle, double speed);

// The reverse of that: the throttle, from 0 to 1, that comes nearest to giving this force.
double drivetrain_throttle_for(const vehicle_spec *spec, int gear, double force, double speed);

// The vehicle's mass, with what its turning parts add in this gear.
double drivetrain_effective_mass(const vehicle_spec *spec, int gear);
