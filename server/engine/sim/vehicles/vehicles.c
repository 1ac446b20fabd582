// The vehicle behaviour, and its state.

#include "vehicles.h"

#include "car.h"

#define CONTROL(name, lowest)                                                                                \
    { STATE_SAVED(vehicle_controls, name, pb_saved_controls, name), lowest, 1 }

static const state_field control_fields[] = {
    CONTROL(throttle, 0), CONTROL(brake, 0), CONTROL(handbrake, 0), CONTROL(steer, -1), {0}};

// A wheel's state is in an array of wheels, and in the drivetrain's arrays.
#define WHEEL(saved, name, ...)                                                                              \
    { STATE_SAVED(vehicle, wheels[0].name, pb_saved_wheel, saved), __VA_ARGS__, .stride = sizeof(wheel) }
#define HUB(saved, name, type, ...)                                                                          \
    { STATE_SAVED(vehicle, drivetrain.name[0], pb_saved_wheel, saved), __VA_ARGS__, .stride = sizeof(type) }

static const state_field wheel_fields[] = {
    WHEEL(load, load, 0, STRONGEST),
    WHEEL(steer, steer, -M_PI_2, M_PI_2),
    WHEEL(roll, roll, -M_PI, M_PI),
    WHEEL(force, force, STATE_EFFORT),
    WHEEL(slip, slip, STATE_SPEED),
    WHEEL(contact, contact, -1e3, 1e3),
    WHEEL(push, push, STATE_EFFORT),
    WHEEL(touching, ground.touching, STATE_FLAG),
    WHEEL(grip, ground.grip, 0, MAX_GRIP),
    WHEEL(jounce, ground.jounce, -100, 100),
    WHEEL(ground_normal, ground.normal, -1, 1),
    WHEEL(ground_velocity, ground.velocity, STATE_SPEED),
    HUB(speed, wheel_speed, double, STATE_SPEED),
    HUB(brake_torque, brake_torque, double, STATE_EFFORT),
    HUB(locked, locked, bool, STATE_FLAG),
    {0},
};

#define CAR(saved, name, ...)                                                                                \
    { STATE_SAVED(car, name, pb_saved_vehicle, saved), __VA_ARGS__ }
#define CONTROLS(saved, name)                                                                                \
    {                                                                                                        \
        STATE_GROUP, offsetof(car, name), offsetof(pb_saved_vehicle, saved),                                 \
            .group = control_fields, &pb_saved_controls_descriptor, 1                                        \
    }

static const state_field car_fields[] = {
    CONTROLS(pedals, pedals),
    CONTROLS(wanted, wanted),
    CONTROLS(controls, model.controls),
    {STATE_GROUP, offsetof(car, model), offsetof(pb_saved_vehicle, wheels), .group = wheel_fields,
     &pb_saved_wheel_descriptor, WHEEL_COUNT, offsetof(pb_saved_vehicle, n_wheels)},
    CAR(gear, model.gearbox.gear, -1, MAX_GEARS),
    CAR(target_gear, model.gearbox.target, -1, MAX_GEARS),
    CAR(automatic, model.gearbox.automatic, STATE_FLAG),
    CAR(parked, model.gearbox.parked, STATE_FLAG),
    CAR(shift_left, model.gearbox.shift_left, -60, 60),
    CAR(latency_left, model.gearbox.latency_left, -60, 60),
    CAR(engine_speed, model.drivetrain.engine_speed, 0, FASTEST),
    CAR(engine_torque, model.drivetrain.engine_torque, STATE_EFFORT),
    CAR(clutch_torque, model.drivetrain.clutch_torque, STATE_EFFORT),
    CAR(speed, model.speed, STATE_SPEED),
    CAR(cruise_speed, cruise_speed, STATE_SPEED),
    CAR(resistance, model.resistance, STATE_EFFORT),
    CAR(lean, model.lean, STATE_SPEED),
    CAR(has_stepped, has_stepped, STATE_FLAG),
    CAR(is_foreseen, is_foreseen, STATE_FLAG),
    CAR(foreseen_velocity, foreseen.velocity, STATE_SPEED),
    CAR(foreseen_spin, foreseen.spin, STATE_SPEED),
    {0},
};

static void save(const behaviour *base, pb_saved_body *entry, pb_saved_world *out, arena *memory) {
    const car *self = (const car *)base;
    entry->vehicle = message_create(&pb_saved_vehicle_descriptor, memory);
    state_save(car_fields, self, entry->vehicle, memory);
    if (out->with_connections)
        entry->vehicle->client = self->player;
    else if (self->player)
        entry->vehicle->pedals = NULL;
}

static bool restore_one(car *self, const pb_saved_vehicle *saved, bool with_connections, fault *why) {
    if (saved->n_wheels != WHEEL_COUNT)
        return fault_invalid(why, "wheels", "must be %d, got %zu", WHEEL_COUNT, saved->n_wheels);
    if (!check_range(saved->gear, -1, self->model.spec.gearbox.gears, "gear", why) ||
        !check_range(saved->target_gear, -1, self->model.spec.gearbox.gears, "targetGear", why))
        return false;
    state_restore(car_fields, self, saved);
    self->player = with_connections ? saved->client : 0;
    return true;
}

static bool restore(sim *world, const pb_saved_world *saved, fault *why) {
    for (size_t i = 0; i < saved->n_bodies; i++) {
        if (saved->bodies[i]->vehicle &&
            !restore_one(car_of(body_at(world, i)), saved->bodies[i]->vehicle, saved->with_connections, why))
            return fault_within(why, "bodies[%zu].vehicle", i);
    }
    return true;
}

static void guess(behaviour *base, const pb_saved_body *entry) {
    if (!entry->vehicle)
        vehicle_match_speed(&((car *)base)->model, driving_speed(base->body));
}

static void release(sim *world, behaviour *base, uint64_t client) {
    (void)world;
    car *self = (car *)base;
    if (self->player == client)
        self->pedals = (vehicle_controls){0};
}

static const char *forbids(const behaviour *base, body_change change) {
    (void)base;
    return change == BODY_GIVEN_MASS ? "is a vehicle, whose mass is its chassis's setting" : NULL;
}

static void notice(sim *world, behaviour *base, body_change change) {
    (void)world;
    car *self = (car *)base;
    if (change == BODY_MOVED || change == BODY_GIVEN_VELOCITY)
        self->is_foreseen = false;
    if (change == BODY_GIVEN_VELOCITY)
        vehicle_match_speed(&self->model, driving_speed(base->body));
}

const behaviour_type vehicle_behaviour = {.size = sizeof(car),
                                          .fields = car_fields,
                                          .commands = vehicle_commands,
                                          .driver_noun = "a vehicle",
                                          .follower = &vehicle_follower,
                                          .before_step = driving_before_step,
                                          .check_input = vehicles_check_input,
                                          .apply_input = vehicles_apply_input,
                                          .release = release,
                                          .forbids = forbids,
                                          .notice = notice,
                                          .explain = explain_vehicle,
                                          .save = save,
                                          .restore_body = vehicles_restore_body,
                                          .restore = restore,
                                          .guess = guess};
