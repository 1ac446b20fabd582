// Which gear a vehicle is in: shifts that take time, and an automatic that does not hunt.

#pragma once

#include "vehicle_spec.h"

#define STANDSTILL 0.5 // m/s; slower than this, a vehicle may as well be standing

// Zero is a manual gearbox that has not been put in gear yet.
typedef struct {
    int gear, target; // -1 is reverse and 0 is neutral; they differ during a shift
    bool automatic;
    bool parked;         // neutral was asked for, so throttle does not engage a gear
    double shift_left;   // s
    double latency_left; // s until the automatic may shift again
} gearbox;

// What the gearbox goes by.
typedef struct {
    double throttle;
    double speed;        // m/s over the ground, forwards
    double engine_speed; // rad/s
    double resistance;   // N, from slopes, drag and loads
    double grip;         // m/s²: the most that the tyres could give on this ground
    bool grounded, kicks_down;
} gearbox_view;

// The gear that is driving the wheels: none during a shift.
static inline int gearbox_engaged(const gearbox *box) {
    return box->gear == box->target ? box->gear : 0;
}

void gearbox_shift(const vehicle_spec *spec, gearbox *box, int gear, bool immediate);
// Goes at once to the lowest forward gear that suits this speed.
void gearbox_engage(const vehicle_spec *spec, gearbox *box, double speed);

void gearbox_step(const vehicle_spec *spec, gearbox *box, const gearbox_view *now, double dt);
