// A vehicle as it is seen from outside: its state in snapshots, and its telemetry.

#include "world.h"

bool sim_body_is_vehicle(const sim_entity *entity) {
    return ((const body *)entity)->car != NULL;
}

size_t sim_vehicle_count(const sim *world) {
    return world->cars.count;
}

const sim_entity *sim_vehicle_at(const sim *world, size_t index) {
    return &world->cars.items[index]->entity;
}

pb_vehicle_state *sim_vehicle_state(const sim_entity *chassis, sim_vehicle_storage *storage) {
    const vehicle *model = &((const body *)chassis)->car->model;
    pb_vehicle_state *state = &storage->state;
    *state = (pb_vehicle_state)PB_VEHICLE_STATE_INIT;
    state->body = chassis->id;
    state->gear = model->gearbox.gear;
    state->target_gear = model->gearbox.target;
    state->automatic = model->gearbox.automatic;
    state->engine_speed = outward(model->drivetrain.engine_speed);
    state->n_wheels = WHEEL_COUNT;
    state->wheels = storage->wheel_list;
    for (int i = 0; i < WHEEL_COUNT; i++) {
        const wheel *each = &model->wheels[i];
        pb_wheel_pose *pose = state->wheels[i] = &storage->wheels[i];
        vec2 hub = vehicle_hub(model, i);
        double sunk =
            greater(each->ground.jounce - model->spec.suspension.compression, 0); // into its bump stop
        *pose = (pb_wheel_pose)PB_WHEEL_POSE_INIT;
        pose->x = outward(hub.x);
        pose->y = outward(hub.y - sunk);
        pose->jounce = outward(each->ground.jounce - sunk);
        pose->steer = outward(each->steer);
        pose->roll = outward_angle(each->roll);
        pose->grounded = each->ground.touching;
    }
    return state;
}

pb_telemetry *sim_vehicle_telemetry(const sim *world, const sim_entity *chassis,
                                    sim_telemetry_storage *storage) {
    const vehicle *model = &((const body *)chassis)->car->model;
    pb_telemetry *data = &storage->telemetry;
    *data = (pb_telemetry)PB_TELEMETRY_INIT;
    data->tick = world->tick;
    data->body = chassis->id;
    data->speed = outward(driving_speed((const body *)chassis));
    data->throttle = outward(model->controls.throttle);
    data->brake = outward(model->controls.brake);
    data->handbrake = outward(model->controls.handbrake);
    data->steer = outward(model->controls.steer);
    data->gear = model->gearbox.gear;
    data->engine_speed = outward(model->drivetrain.engine_speed);
    data->engine_torque = outward(model->drivetrain.engine_torque);
    data->clutch_torque = outward(model->drivetrain.clutch_torque);
    data->n_wheels = WHEEL_COUNT;
    data->wheels = storage->wheel_list;
    for (int i = 0; i < WHEEL_COUNT; i++) {
        const wheel *each = &model->wheels[i];
        pb_wheel_telemetry *out = data->wheels[i] = &storage->wheels[i];
        vec2 slip = each->ground.touching ? each->slip : vec2_of(0, 0);
        *out = (pb_wheel_telemetry)PB_WHEEL_TELEMETRY_INIT;
        out->load = outward(each->load);
        out->speed = outward(model->drivetrain.wheel_speed[i]);
        out->longitudinal_slip = outward(clamp(slip.x, -1, 1));
        out->slip_angle = outward(trig_atan(slip.y));
        out->longitudinal_force = outward(each->force.x);
        out->lateral_force = outward(each->force.y);
    }
    return data;
}
