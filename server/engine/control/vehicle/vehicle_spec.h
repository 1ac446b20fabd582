// The values that make one vehicle differ from another. vehicle.proto says what each means, under
// the same name. Those of wheels, tyres, brakes and suspension are for one wheel.

#pragma once

#include "vec2.h"

#include <stdbool.h>
#include <stddef.h>

enum { MAX_GEARS = 16, MAX_TORQUE_POINTS = 16 };
enum { FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT, WHEEL_COUNT };

static inline bool wheel_is_front(int wheel) {
    return wheel <= FRONT_RIGHT;
}

static inline bool wheel_is_left(int wheel) {
    return wheel == FRONT_LEFT || wheel == REAR_LEFT;
}

typedef struct {
    bool side_view;
    struct {
        double mass, inertia, length, width, height, wheelbase, track, center_height, drag, g;
    } chassis;
    struct {
        double peak_torque, max_speed, inertia, open_damping, closed_damping, neutral_damping;
        size_t points;
        vec2 torque_curve[MAX_TORQUE_POINTS]; // shares of the greatest speed and torque
    } engine;
    struct {
        double reverse_ratio, final_ratio, clutch, shift_time, latency, upshift, downshift;
        bool automatic;
        int gears;
        double ratios[MAX_GEARS];
    } gearbox;
    struct {
        double front_share, bias; // The share is 0 or 1 if only one axle is driven.
        bool limited_slip;
    } differential;
    struct {
        double radius, inertia, damping;
    } wheels;
    struct {
        double grip, rear_grip, longitudinal_stiffness, lateral_stiffness, rolling_resistance;
    } tyres;
    struct {
        double torque, front_share, handbrake_torque;
    } brakes;
    struct {
        double max_angle, fade_speed;
    } steering;
    struct {
        double spring, damper, compression, droop;
    } suspension;
    struct {
        double pedal_rise, pedal_fall, steer_rise, steer_fall;
    } smoothing;
} vehicle_spec;
