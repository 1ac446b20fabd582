// Explains a vehicle, by following the power from the pedal to the road until something stops it.

#include "world.h"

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
        if (each->slip.x * model->gearbox.gear > 0.5 && fabs(each->force.x) >= WHEELSPIN * limit)
            return each->ground.grip;
    }
    return -1;
}

static bool is_driven_axle_airborne(const vehicle *model) {
    double front = model->spec.differential.front_share;
    return (front == 0 || !model->wheels[FRONT_LEFT].ground.touching) &&
           (front == 1 || !model->wheels[REAR_LEFT].ground.touching);
}

static bool explain_controls(const body *self, vehicle_controls asked, explanation *out) {
    const gearbox *box = &self->car->model.gearbox;
    size_t before = out->message.n_causes;
    if (asked.handbrake > 0)
        explain_say(out, PB_CAUSE_HANDBRAKE, "The handbrake is on.");
    if (asked.brake > 0 && !self->linear.base.active)
        explain_say(out, PB_CAUSE_BRAKE, "The brake is at %.0f%%.", 100 * asked.brake);
    if (box->gear != box->target)
        explain_say(out, PB_CAUSE_SHIFTING, "It is shifting from %s to %s, with %.1f s left.",
                    name_of(box->gear).text, name_of(box->target).text, box->shift_left);
    else if (box->parked && !self->linear.base.active)
        explain_say(out, PB_CAUSE_NEUTRAL,
                    "It is in neutral, and stays there until it is shifted into a gear.");
    return out->message.n_causes > before;
}

static void explain_power(sim *world, const body *self, double throttle, explanation *out) {
    const vehicle *model = &self->car->model;
    int gear = model->gearbox.gear;
    double speed = driving_speed(self), grip = spinning_on(model), way = gear < 0 ? -1 : 1;
    vec2 ahead = vec2_rotate(vec2_of(way, 0), self->state->angle);
    uint32_t obstacle = physics_body_hindrance(world->physics, self->handle, ahead, 0).obstacle;
    double spare = way * (drivetrain_steady_force(&model->spec, gear, throttle, speed) - model->resistance);
    bool settled = model->controls.throttle == throttle && throttle > 0;

    if (obstacle)
        explain_say(out, PB_CAUSE_OBSTACLE, "It is pushing against %s.",
                    explain_obstacle(world, out, obstacle).text);
    if (grip >= 0)
        explain_say(out, PB_CAUSE_WHEELSPIN, "Its wheels are spinning, on a surface with a grip of %.2g.",
                    grip);
    if (obstacle || grip >= 0 || explain_speed_cap(world, self, out))
        return;
    if (model->drivetrain.engine_speed >= 0.99 * model->spec.engine.max_speed)
        explain_say(out, PB_CAUSE_REV_LIMIT, "Its engine is at the rev limit in %s, at %.1f m/s.",
                    name_of(gear).text, fabs(speed));
    else if (settled && way * speed < 0.05 && spare < 0.05 * fabs(model->resistance))
        explain_say(out, PB_CAUSE_UNDERPOWERED,
                    "%.0f%% throttle in %s is too little for the slope or the load.", 100 * throttle,
                    name_of(gear).text);
    else if (gear == 0)
        explain_say(out, PB_CAUSE_UNDER_WAY, "It will engage a gear on the next tick.");
    else if (self->linear.base.active)
        explain_say(out, PB_CAUSE_UNDER_WAY, "Cruise control has it at %.1f of %.1f m/s, in %s.", speed,
                    self->car->cruise_speed, name_of(gear).text);
    else
        explain_say(out, PB_CAUSE_UNDER_WAY, "It is driving at %.1f m/s in %s, on %.0f%% throttle.",
                    fabs(speed), name_of(gear).text, 100 * throttle);
}

void explain_vehicle(sim *world, const body *self, explanation *out) {
    const car *own = self->car;
    const target *cruise = &self->linear.base;
    vehicle_controls asked = cruise->active ? own->wanted : own->pedals;
    bool held_up = explain_controls(self, asked, out);
    standing cruising = driving_standing(self, cruise);

    if (own->has_stepped && is_driven_axle_airborne(&own->model))
        explain_say(out, PB_CAUSE_AIRBORNE, "Its %swheels are off the ground.",
                    vehicle_is_grounded(&own->model) ? "driven " : "");
    else if (cruise->active && !cruise->planned)
        explain_say(out, PB_CAUSE_UNDER_WAY, "It will start for its target speed on the next tick.");
    else if (cruise->active && cruising.remaining <= cruising.tolerance)
        explain_say(out, PB_CAUSE_ON_TARGET, "Cruise control is holding it at %.1f m/s.", own->cruise_speed);
    else if (!held_up && (cruise->active || asked.throttle > 0))
        explain_power(world, self, asked.throttle, out);
    else if (!held_up && !explain_ended_targets(self, out))
        explain_say(out, PB_CAUSE_NO_THROTTLE, "It has no throttle and no target velocity%s.",
                    self->angular.base.active ? ", and can turn only while it moves" : "");
    if (!self->state->awake && asked.throttle == 0)
        explain_say(out, PB_CAUSE_ASLEEP, "It is asleep, until a command or a touch wakes it.");
}
