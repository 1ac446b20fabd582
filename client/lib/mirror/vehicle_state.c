#include "vehicle_state.h"

#include <math.h>

bool gauges_state_is_sound(const pb_vehicle_state *state) {
    double sum = state->engine_speed; // Finite floats cannot overflow it.
    for (size_t i = 0; i < state->n_wheels; i++) {
        const pb_wheel_pose *wheel = state->wheels[i];
        sum += (double)wheel->x + wheel->y + wheel->jounce + wheel->steer + wheel->roll;
    }
    return state->n_wheels == DETENT_WHEEL_COUNT && isfinite(sum);
}

void gauges_copy_state(detent_vehicle *vehicle, const pb_vehicle_state *source) {
    vehicle->gear = source->gear;
    vehicle->target_gear = source->target_gear;
    vehicle->automatic = source->automatic;
    vehicle->engine_speed = source->engine_speed;
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const pb_wheel_pose *wheel = source->wheels[i];
        vehicle->wheels[i] = (detent_wheel_pose){.position = {wheel->x, wheel->y},
                                                 .jounce = wheel->jounce,
                                                 .steer = wheel->steer,
                                                 .roll = wheel->roll,
                                                 .grounded = wheel->grounded};
    }
}

void gauges_copy_telemetry(detent_telemetry *telemetry, const pb_telemetry *source) {
    *telemetry = (detent_telemetry){.tick = source->tick,
                                    .speed = source->speed,
                                    .throttle = source->throttle,
                                    .brake = source->brake,
                                    .handbrake = source->handbrake,
                                    .steer = source->steer,
                                    .gear = source->gear,
                                    .engine_speed = source->engine_speed,
                                    .engine_torque = source->engine_torque,
                                    .clutch_torque = source->clutch_torque};
    for (size_t i = 0; i < DETENT_WHEEL_COUNT; i++) {
        const pb_wheel_telemetry *wheel = source->wheels[i];
        telemetry->wheels[i] = (detent_wheel_telemetry){.load = wheel->load,
                                                        .speed = wheel->speed,
                                                        .longitudinal_slip = wheel->longitudinal_slip,
                                                        .slip_angle = wheel->slip_angle,
                                                        .longitudinal_force = wheel->longitudinal_force,
                                                        .lateral_force = wheel->lateral_force};
    }
}
