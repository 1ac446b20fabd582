// Vehicles in a world. The model is in control/vehicle.h; this connects it to a body.

#pragma once

#include "spawn.h"
#include "targets.h"
#include "vehicle.h"

typedef struct {
    behaviour base;
    vehicle model;
    vehicle_controls pedals; // from the last `drive`
    uint64_t player;         // the client that sent it, if that was a player or an input; otherwise 0
    vehicle_controls wanted; // in the last step: the pedals, or what the targets made of them
    double cruise_speed;     // m/s forwards that the target velocity came to

    motion foreseen;  // for the end of the last step, in the world's axes
    bool is_foreseen; // nothing has set the velocity since
    bool has_stepped;
    uint32_t ground[2]; // from the side: the ids of the bodies under the axles
} car;

// The body must be a chassis.
static inline car *car_of(const body *chassis) {
    return (car *)chassis->driver;
}

// vehicle_reading.c

bool vehicle_read(const pb_vehicle *source, vehicle_spec *spec, fault *why);

// Returns `source` with every value of the spec filled in. It lives in `memory`.
pb_vehicle *vehicle_describe(const pb_vehicle *source, const vehicle_spec *spec, arena *memory);

// vehicle_commands.c

extern const command_type vehicle_commands[];
bool vehicles_check_input(const body *self, const pb_input *input, fault *why);
void vehicles_apply_input(sim *world, const command *order);
bool vehicles_restore_body(sim *world, const saved_body *from, fault *why);

// cruise_control.c

extern const target_follower vehicle_follower;

// driving.c

bool driving_before_step(sim *world, behaviour *base);

// m/s along the chassis, over the ground under it.
double driving_speed(const body *self);

// explain_vehicle.c

void explain_vehicle(sim *world, body *self, explanation *out);
