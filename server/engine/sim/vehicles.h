// Vehicles in a world. The model is in control/vehicle.h; this connects it to a body.

#pragma once

#include "arena.h"
#include "commands.h"
#include "targets.h"
#include "vehicle.h"

typedef struct {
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

// vehicle_reading.c

bool vehicle_read(const pb_vehicle *source, vehicle_spec *spec, fault *why);

// Returns `source` with every value of the spec filled in. It lives in `memory`.
pb_vehicle *vehicle_describe(const pb_vehicle *source, const vehicle_spec *spec, arena *memory);

// vehicles.c

// These two are for an input. The first makes every check, and with no body those that it can.
bool vehicles_check_input(const struct body *self, const pb_input *input, fault *why);
void vehicles_apply_input(sim *world, struct body *self, const pb_input *input, uint64_t client);

// Call when a chassis has been moved or given a velocity from outside.
void vehicles_notice_jump(struct body *self, bool rolling);

// Makes a vehicle from a description, which has the chassis as it was last updated.
bool vehicles_reinstate(sim *world, const command *order, const pb_body_info *info, fault *why);

// Call before a body is destroyed.
void vehicles_forget_body(sim *world, struct body *self);

// driving.c

// Sets the controls from the targets, for a chassis that has any.
void driving_follow_targets(sim *world, struct body *self);
standing driving_standing(const struct body *self, const target *goal);

void driving_before_step(sim *world);

// m/s along the chassis, over the ground under it.
double driving_speed(const struct body *self);
