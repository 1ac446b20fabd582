// A vehicle as it is seen from outside: its state in snapshots, and its telemetry.

#include "car.h"
#include "vehicles.h"

bool sim_body_is_vehicle(const sim_entity *entity) {
    return behaviour_find((const body *)entity, &vehicle_behaviour) != NULL;
}

size_t sim_vehicle_count(const sim *world) {
    return behaviour_list_of(world, &vehicle_behaviour)->listed.count;
}

const sim_entity *sim_vehicle_at(const sim *world, size_t index) {
    return &behaviour_list_of(world, &vehicle_behaviour)->listed.items[index]->body->entity;
}

pb_vehicle_state *sim_vehicle_state(const sim_entity *chassis, sim_vehicle_storage *storage) {
    const vehicle *model = &car_of((const body *)chassis)->model;
    pb_vehicle_state *state = &storage->state;
    *state = (pb_vehicle_state)PB_VEHICLE_STATE_INIT;
    state->body = chassis->id;
    state->gear = model->gearbox.gear;
    state->target_gear = model->gearbox.target;
    state->automatic = model->gearbox.automatic;
    state->engine_speed = wire_float(model->drivetrain.engine_speed);
    state->n_wheels = WHEEL_COUNT;
    state->wheels = storage->wheel_list;
    for (int i = 0; i < WHEEL_COUNT; i++) {
        const wheel *each = &model->wheels[i];
        pb_wheel_pose *pose = state->wheels[i] = &storage->wheels[i];
        vec2 hub = vehicle_hub(model, i);
        double sunk =
            greater(each->ground.jounce - model->spec.suspension.compression, 0); // into its bump stop
        *pose = (pb_wheel_pose)PB_WHEEL_POSE_INIT;
        pose->x = wire_float(hub.x);
        pose->y = wire_float(hub.y - sunk);
        pose->jounce = wire_float(each->ground.jounce - sunk);
        pose->steer = wire_float(each->steer);
        pose->roll = wire_angle(each->roll);
        pose->grounded = each->ground.touching;
    }
    return state;
}

pb_telemetry *sim_vehicle_telemetry(const sim *world, const sim_entity *chassis,
                                    sim_telemetry_storage *storage) {
    const vehicle *model = &car_of((const body *)chassis)->model;
    pb_telemetry *data = &storage->telemetry;
    *data = (pb_telemetry)PB_TELEMETRY_INIT;
    data->tick = sim_tick(world);
    data->body = chassis->id;
    data->speed = wire_float(driving_speed((const body *)chassis));
    data->throttle = wire_float(model->controls.throttle);
    data->brake = wire_float(model->controls.brake);
    data->handbrake = wire_float(model->controls.handbrake);
    data->steer = wire_float(model->controls.steer);
    data->gear = model->gearbox.gear;
    data->engine_speed = wire_float(model->drivetrain.engine_speed);
    data->engine_torque = wire_float(model->drivetrain.engine_torque);
    data->clutch_torque = wire_float(model->drivetrain.clutch_torque);
    data->n_wheels = WHEEL_COUNT;
    data->wheels = storage->wheel_list;
    for (int i = 0; i < WHEEL_COUNT; i++) {
        const wheel *each = &model->wheels[i];
        pb_wheel_telemetry *out = data->wheels[i] = &storage->wheels[i];
        vec2 slip = each->ground.touching ? each->slip : vec2_of(0, 0);
        *out = (pb_wheel_telemetry)PB_WHEEL_TELEMETRY_INIT;
        out->load = wire_float(each->load);
        out->speed = wire_float(model->drivetrain.wheel_speed[i]);
        out->longitudinal_slip = wire_float(clamp(slip.x, -1, 1));
        out->slip_angle = wire_float(trig_atan(slip.y));
        out->longitudinal_force = wire_float(each->force.x);
        out->lateral_force = wire_float(each->force.y);
    }
    return data;
}
