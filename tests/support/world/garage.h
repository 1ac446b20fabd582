// A world with one vehicle in it, named "car", on flat ground or a slope.

#pragma once

#include "rig.h"

typedef struct {
    const char *preset; // NULL for the reference
    bool side;
    unsigned rate;         // 0 for 60
    double slope;          // rad, uphill ahead; gravity is tilted, so the ground stays along x
    const char *overrides; // more keys for the vehicle, each after a comma
    const char *bodies;    // more bodies
} garage;

enum { GARAGE_PRESETS = 4 };
extern const char *const garage_presets[GARAGE_PRESETS];

sim *garage_open(garage plan);

void garage_drive(sim *world, const char *controls, ...) FORMAT_AT(2);
void garage_run(sim *world, double seconds);

// m/s along the chassis.
double garage_speed(const sim *world);

// Runs until the speed passes this one, and returns the time taken: infinite after two minutes.
double garage_time_to(sim *world, double speed);

// These last until the next call.
const pb_vehicle_state *garage_state(const sim *world);
const pb_telemetry *garage_telemetry(const sim *world);
