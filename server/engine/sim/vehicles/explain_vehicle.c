// Explains a vehicle, by following the power from the pedal to the road until something stops it.

#include "car.h"

#include <stdio.h>

#define WHEELSPIN 0.8 // of the grip, used up by a wheel that is outrunning the ground

typedef struct {
    char text[16];
} gear_name;

static gear_name name_of(int gear) {
    gear_name name;
    if (gear > 0)
        snprintf(name.text, sizeof name.text, "gear %d", gear);
    else
        snprintf(name.text, sizeof name.text, "%s", gear < 0 ? "reverse" : "neutral");
    return name;
}

// Returns the grip of the surface under a wheel that is spinning, or -1 if none is.
static double spinning_on(const vehicle *model) {
    for (int i = 0; i < WHEEL_COUNT; i++) {
        const wheel *each = &model->wheels[i];
        double limit = each->load * each->ground.grip * model->spec.tyres.grip;
        if (copysign(1, model->gearbox.gear) * each->slip.x > 0.5 &&
            vec2_length(each->force) >= WHEELSPIN * limit)
            return each->ground.grip;
    }
    return -1;
}

static bool is_driven_axle_airborne(const vehicle *model) {
    double front = model->spec.differential.front_share;
    return (front == 0 || !model->wheels[FRONT_LEFT].ground.touching) &&
           (front == 1 || !model->wheels[REAR_LEFT].ground.touching);
}

static bool explain_brakes(const body *self, explanation *out) {
    const vehicle_controls *pedals = &car_of(self)->pedals;
    if (pedals->handbrake > 0)
        explain_say(out, PB_CAUSE_HANDBRAKE, "The handbrake is on.");
    if (pedals->brake > 0)
        explain_say(out, PB_CAUSE_BRAKE, "The brake is at %.0f%%.", 100 * pedals->brake);
    return pedals->handbrake > 0 || pedals->brake > 0;
}

static bool explain_gearbox(const body *self, explanation *out) {
    const gearbox *box = &car_of(self)->model.gearbox;
    if (box->gear != box->target)
        explain_say(out, PB_CAUSE_SHIFTING, "It is shifting from %s to %s, with %.1f s left.",
                    name_of(box->gear).text, name_of(box->target).text, box->shift_left);
    else if (box->parked && !steering_of(self)->linear.base.active)
        explain_say(out, PB_CAUSE_NEUTRAL,
                    "It is in neutral, and stays there until it is shifted into a gear.");
    else
        return false;
    return true;
}

static bool explain_airborne(const body *self, explanation *out) {
    const vehicle *model = &car_of(self)->model;
    if (!car_of(self)->has_stepped || !is_driven_axle_airborne(model))
        return false;
    explain_say(out, PB_CAUSE_AIRBORNE, "Its %swheels are off the ground.",
                vehicle_is_grounded(model) ? "driven " : "");
    return true;
}

// For a vehicle whose power is reaching its wheels.
static bool explain_road(sim *world, const body *self, double throttle, bool braked, explanation *out) {
    const vehicle *model = &car_of(self)->model;
    int gear = model->gearbox.gear;
    double speed = driving_speed(self), grip = spinning_on(model), way = gear < 0 ? -1 : 1;
    vec2 ahead = vec2_rotate(vec2_of(way, 0), self->state->angle);
    uint32_t obstacle = physics_body_obstruction(world_physics(world), self->handle, ahead, 0).obstacle;
    double tread = drivetrain_tread_speed(&model->spec, &model->drivetrain);
    double spare = way * (drivetrain_steady_force(&model->spec, gear, throttle, tread) - model->resistance);
    bool stalled =
        model->controls.throttle == throttle && way * speed < 0.05 && spare < 0.05 * fabs(model->resistance);

    if (obstacle)
        explain_say(out, PB_CAUSE_OBSTACLE, "It is pushing against %s.",
                    explain_obstacle(world, out, obstacle).text);
    if (grip >= 0)
        explain_say(out, PB_CAUSE_WHEELSPIN, "Its wheels are spinning, on a surface with a grip of %.2g.",
                    grip);
    if (obstacle || grip >= 0)
        return true;
    if (model->drivetrain.engine_speed >= 0.99 * model->spec.engine.max_speed)
        explain_say(out, PB_CAUSE_REV_LIMIT, "Its engine is at the rev limit in %s, at %.1f m/s.",
                    name_of(gear).text, fabs(speed));
    else if (!stalled && way * speed < -STANDSTILL)
        explain_say(out, PB_CAUSE_UNDER_WAY, "It is in %s, but still rolling the other way at %.1f m/s.",
                    name_of(gear).text, fabs(speed));
    else if (stalled && !braked)
        explain_say(out, PB_CAUSE_UNDERPOWERED,
                    "%.0f%% throttle in %s is too little for the slope or the load.", 100 * throttle,
                    name_of(gear).text);
    else
        return false;
    return true;
}

static void explain_cruise(sim *world, const body *self, explanation *out) {
    const car *own = car_of(self);
    target_error now = vehicle_follower.error(steering_of(self), PB_TARGET_KIND_LINEAR);
    if (!steering_of(self)->linear.base.planned)
        explain_say(out, PB_CAUSE_UNDER_WAY, "It will start for its target speed on the next tick.");
    else if (now.remaining <= now.tolerance)
        explain_say(out, PB_CAUSE_ON_TARGET, "Cruise control is holding it at %.1f m/s.", own->cruise_speed);
    else if (own->wanted.throttle == 0 || !explain_road(world, self, own->wanted.throttle, false, out))
        explain_say(out, PB_CAUSE_UNDER_WAY, "Cruise control is taking it from %.1f to %.1f m/s, in %s.",
                    driving_speed(self), own->cruise_speed, name_of(own->model.gearbox.gear).text);
}

static void explain_pedals(sim *world, const body *self, bool braked, explanation *out) {
    double throttle = car_of(self)->pedals.throttle, speed = fabs(driving_speed(self));
    int gear = car_of(self)->model.gearbox.gear;
    if (throttle == 0) {
        if (!braked && !targets_explain_ended(self, out))
            explain_say(out, PB_CAUSE_NO_THROTTLE, "It has no throttle and no target velocity.");
    } else if (gear == 0) {
        explain_say(out, PB_CAUSE_UNDER_WAY, "It will engage a gear on the next tick.");
    } else if (!explain_road(world, self, throttle, braked, out) && (!braked || speed > STANDSTILL)) {
        explain_say(out, PB_CAUSE_UNDER_WAY, "It is driving at %.1f m/s in %s, on %.0f%% throttle.", speed,
                    name_of(gear).text, 100 * throttle);
    }
}

static void explain_heading(const body *self, explanation *out) {
    const target *goal = &steering_of(self)->angular.base;
    if (!goal->active || !goal->planned)
        return;
    target_error now = vehicle_follower.error(steering_of(self), PB_TARGET_KIND_ANGULAR);
    if (now.remaining > now.tolerance)
        explain_say(out, PB_CAUSE_UNDER_WAY, "It is %.3g° from its target angle, and %s.",
                    now.remaining / DEGREE,
                    goal->at_stop ? "can turn only while it moves" : "steering for it");
}

void explain_vehicle(sim *world, body *self, explanation *out) {
    bool braked = explain_brakes(self, out);
    bool interrupted = explain_gearbox(self, out);
    interrupted |= explain_airborne(self, out);
    interrupted |= explain_speed_cap(world, self, out);
    if (!interrupted && steering_of(self)->linear.base.active)
        explain_cruise(world, self, out);
    else if (!interrupted)
        explain_pedals(world, self, braked, out);
    explain_heading(self, out);
    if (!self->state->awake && car_of(self)->pedals.throttle == 0)
        explain_asleep(out);
}
