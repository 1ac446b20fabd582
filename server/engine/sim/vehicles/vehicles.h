// Vehicles, as they are seen from outside the engine.

#pragma once

#include "sim_state.h"

extern const struct behaviour_type vehicle_behaviour;

size_t sim_vehicle_count(const sim *world);
const sim_entity *sim_vehicle_at(const sim *world, size_t index); // its chassis
bool sim_body_is_vehicle(const sim_entity *entity);

enum { SIM_WHEELS = 4 };

typedef struct {
    pb_vehicle_state state;
    pb_wheel_pose wheels[SIM_WHEELS], *wheel_list[SIM_WHEELS];
} sim_vehicle_storage;

typedef struct {
    pb_telemetry telemetry;
    pb_wheel_telemetry wheels[SIM_WHEELS], *wheel_list[SIM_WHEELS];
} sim_telemetry_storage;

// The results live in the storage.
pb_vehicle_state *sim_vehicle_state(const sim_entity *chassis, sim_vehicle_storage *storage);
pb_telemetry *sim_vehicle_telemetry(const sim *world, const sim_entity *chassis,
                                    sim_telemetry_storage *storage);
