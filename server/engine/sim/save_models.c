// Saves and restores the state that vehicles and pendulums have beside their bodies'.

#include "saving.h"

#include "checks.h"
#include "message.h"

#define FLAG 0, 1
#define SPEED -FASTEST, FASTEST
#define EFFORT -STRONGEST, STRONGEST
#define PLACE -FARTHEST, FARTHEST
#define ANGLE -MAX_ANGLE, MAX_ANGLE

#define CONTROL(name, lowest) BIND(pb_saved_controls, name, vehicle_controls, name, lowest, 1)

static const binding control_bindings[] = {CONTROL(throttle, 0), CONTROL(brake, 0), CONTROL(handbrake, 0),
                                           CONTROL(steer, -1)};

#define CAR(field, member, ...) BIND(pb_saved_vehicle, field, car, member, __VA_ARGS__)
#define WHEEL(field, member, ...) BIND(pb_saved_wheel, field, wheel, member, __VA_ARGS__)
#define PENDULUM(field, member, ...) BIND(pb_saved_pendulum, field, pendulum, member, __VA_ARGS__)

static const binding car_bindings[] = {
    CAR(gear, model.gearbox.gear, -1, MAX_GEARS),
    CAR(target_gear, model.gearbox.target, -1, MAX_GEARS),
    CAR(automatic, model.gearbox.automatic, FLAG),
    CAR(parked, model.gearbox.parked, FLAG),
    CAR(shift_left, model.gearbox.shift_left, -60, 60),
    CAR(latency_left, model.gearbox.latency_left, -60, 60),
    CAR(engine_speed, model.drivetrain.engine_speed, 0, FASTEST),
    CAR(engine_torque, model.drivetrain.engine_torque, EFFORT),
    CAR(clutch_torque, model.drivetrain.clutch_torque, EFFORT),
    CAR(speed, model.speed, SPEED),
    CAR(cruise_speed, cruise_speed, SPEED),
    CAR(resistance, model.resistance, EFFORT),
    CAR(lean, model.lean, SPEED),
    CAR(has_stepped, has_stepped, FLAG),
    CAR(is_foreseen, is_foreseen, FLAG),
    CAR(foreseen_velocity, foreseen.velocity, SPEED),
    CAR(foreseen_spin, foreseen.spin, SPEED),
};

static const binding wheel_bindings[] = {
    WHEEL(load, load, 0, STRONGEST),
    WHEEL(steer, steer, -M_PI_2, M_PI_2),
    WHEEL(roll, roll, -M_PI, M_PI),
    WHEEL(force, force, EFFORT),
    WHEEL(slip, slip, SPEED),
    WHEEL(contact, contact, -1e3, 1e3),
    WHEEL(push, push, EFFORT),
    WHEEL(touching, ground.touching, FLAG),
    WHEEL(grip, ground.grip, 0, MAX_GRIP),
    WHEEL(jounce, ground.jounce, -100, 100),
    WHEEL(ground_normal, ground.normal, -1, 1),
    WHEEL(ground_velocity, ground.velocity, SPEED),
};

static const binding pendulum_bindings[] = {
    PENDULUM(anchor, anchor, -MAX_COORDINATE, MAX_COORDINATE),
    PENDULUM(down, down, -1, 1),
    PENDULUM(g, g, MIN_PENDULUM_GRAVITY, 2 * MAX_GRAVITY * MAX_GRAVITY_SCALE),
    PENDULUM(frequency, clock.frequency, 1e-9, 1e5),
    PENDULUM(amplitude, clock.amplitude, 0, M_PI - 1e-15),
    PENDULUM(angle, ideal.angle, ANGLE),
    PENDULUM(angular_velocity, ideal.velocity, SPEED),
    PENDULUM(rest_position, rest_position, PLACE),
    PENDULUM(rest_angle, rest_angle, ANGLE),
    PENDULUM(hinge, hinge_anchor, PLACE),
    PENDULUM(fresh, fresh, FLAG),
    PENDULUM(commanded, commanded, SPEED),
    PENDULUM(expected, expected, ANGLE),
};

static pb_saved_controls *save_controls(vehicle_controls controls, arena *memory) {
    pb_saved_controls *saved = message_create(&pb_saved_controls_descriptor, memory);
    bindings_save(control_bindings, COUNT_OF(control_bindings), &controls, saved, memory);
    return saved;
}

static vehicle_controls restore_controls(const pb_saved_controls *saved) {
    vehicle_controls controls = {0};
    if (saved)
        bindings_restore(control_bindings, COUNT_OF(control_bindings), saved, &controls);
    return controls;
}

pb_saved_vehicle *vehicle_save(const car *self, arena *memory) {
    pb_saved_vehicle *saved = message_create(&pb_saved_vehicle_descriptor, memory);
    bindings_save(car_bindings, COUNT_OF(car_bindings), self, saved, memory);
    saved->pedals = self->player ? NULL : save_controls(self->pedals, memory);
    saved->wanted = save_controls(self->wanted, memory);
    saved->controls = save_controls(self->model.controls, memory);
    saved->n_wheels = WHEEL_COUNT;
    saved->wheels = arena_alloc(memory, WHEEL_COUNT * sizeof *saved->wheels);
    const drivetrain *train = &self->model.drivetrain;
    for (int i = 0; i < WHEEL_COUNT; i++) {
        pb_saved_wheel *out = saved->wheels[i] = message_create(&pb_saved_wheel_descriptor, memory);
        bindings_save(wheel_bindings, COUNT_OF(wheel_bindings), &self->model.wheels[i], out, memory);
        out->speed = saving_clamp(train->wheel_speed[i], FASTEST);
        out->brake_torque = saving_clamp(train->brake_torque[i], STRONGEST);
        out->locked = train->locked[i];
    }
    return saved;
}

bool vehicle_restore(car *self, const pb_saved_vehicle *saved, fault *why) {
    vehicle *model = &self->model;
    if (saved->n_wheels != WHEEL_COUNT)
        return fault_invalid(why, "wheels", "must be %d, got %zu", WHEEL_COUNT, saved->n_wheels);
    if (!check_range(saved->gear, -1, model->spec.gearbox.gears, "gear", why) ||
        !check_range(saved->target_gear, -1, model->spec.gearbox.gears, "targetGear", why))
        return false;
    bindings_restore(car_bindings, COUNT_OF(car_bindings), saved, self);
    self->pedals = restore_controls(saved->pedals);
    self->wanted = restore_controls(saved->wanted);
    model->controls = restore_controls(saved->controls);
    for (int i = 0; i < WHEEL_COUNT; i++) {
        const pb_saved_wheel *in = saved->wheels[i];
        bindings_restore(wheel_bindings, COUNT_OF(wheel_bindings), in, &model->wheels[i]);
        model->drivetrain.wheel_speed[i] = saving_clamp(in->speed, FASTEST);
        model->drivetrain.brake_torque[i] = saving_clamp(in->brake_torque, STRONGEST);
        model->drivetrain.locked[i] = in->locked;
    }
    return true;
}

pb_saved_pendulum *pendulum_save(const pendulum *self, arena *memory) {
    pb_saved_pendulum *saved = message_create(&pb_saved_pendulum_descriptor, memory);
    saved->id = self->entity.id;
    saved->body = self->bob->entity.id;
    saved->mode = self->mode;
    bindings_save(pendulum_bindings, COUNT_OF(pendulum_bindings), self, saved, memory);
    return saved;
}

bool pendulum_restore(sim *world, const pb_saved_pendulum *saved, fault *why) {
    pendulum draft = {.mode = saved->mode, .bob = saving_body(world, saved->body, "body", why)};
    bindings_restore(pendulum_bindings, COUNT_OF(pendulum_bindings), saved, &draft);
    return draft.bob && registry_skip_to(&world->pendulums, saved->id, why) &&
           pendulums_reinstate(world, &draft, why);
}
