// A world with one vehicle in it, named "car", on flat ground or a slope.

#pragma once

#include "test_world.h"

typedef struct {
    const char *preset; // NULL for the reference
    bool side;
    unsigned rate;         // 0 for 60
    double slope;          // rad, uphill ahead; gravity is tilted, so the ground stays along x
    const char *overrides; // more keys for the vehicle, each after a comma
    const char *bodies;    // more bodies
} test_car_def;

enum { TEST_CAR_PRESETS = 4 };
extern const char *const test_car_presets[TEST_CAR_PRESETS];

sim *test_car_create(test_car_def plan);

void test_car_drive(sim *world, const char *controls, ...) FORMAT_AT(2);
void test_car_run(sim *world, double seconds);

// m/s along the chassis.
double test_car_speed(const sim *world);

// Runs until the speed passes this one, and returns the time taken: infinite after two minutes.
double test_car_time_to(sim *world, double speed);

// These last until the next call.
const pb_vehicle_state *test_car_state(const sim *world);
const pb_telemetry *test_car_telemetry(const sim *world);
