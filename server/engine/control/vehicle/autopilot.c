#include "autopilot.h"

#define SPEED_TIME 0.6      // s in which to close an error of speed
#define HEADING_TIME 0.7    // s, likewise
#define CORNERING_SHARE 0.6 // of the grip, so that some is left for the pedals
#define SPIN_GAIN 1.5       // makes up for understeer, and catches a slide

void autopilot_hold_speed(vehicle *self, double speed, double max_acceleration, vehicle_controls *controls) {
    const vehicle_spec *spec = &self->spec;
    gearbox *box = &self->gearbox;
    double way = speed < 0 ? -1 : 1;
    bool standing = fabs(self->speed) < STANDSTILL;
    if (speed != 0 && way * box->target <= 0 && (standing || way * self->speed > 0)) {
        if (way > 0)
            gearbox_engage(spec, box, self->speed);
        else
            gearbox_shift(spec, box, -1, true);
    }
    if (speed == 0 && fabs(self->speed) < STANDSTILL / 2) {
        controls->throttle = 0;
        controls->brake = 1;
        return;
    }

    double grip = spec->tyres.grip * self->g, most = lesser(max_acceleration, grip);
    int gear = box->target;
    double force =
        drivetrain_effective_mass(spec, gear) * clamp((speed - self->speed) / SPEED_TIME, -most, most) +
        self->resistance;
    double tread = drivetrain_tread_speed(spec, &self->drivetrain);
    double closed = drivetrain_steady_force(spec, gear, 0, tread);
    controls->throttle = speed * gear > 0 ? drivetrain_throttle_for(spec, gear, force, tread) : 0;
    bool may_brake = controls->throttle == 0 && spec->brakes.torque > 0;
    controls->brake =
        may_brake
            ? clamp((closed - force) * copysign(1, self->speed) / vehicle_braking_force(spec, 1, 0), 0, 1)
            : 0;
}

double autopilot_steer(const vehicle *self, double error, double drift, double spin, double max_spin) {
    const vehicle_spec *spec = &self->spec;
    double way = fabs(self->speed) < STANDSTILL ? self->gearbox.target : self->speed;
    double speed = greater(fabs(self->speed), 1);
    double most = lesser(max_spin, CORNERING_SHARE * spec->tyres.grip * self->g / speed);
    double wanted = clamp(drift + error / HEADING_TIME, -most, most);
    double curvature = (wanted + SPIN_GAIN * (wanted - spin)) / (way < 0 ? -speed : speed);
    return clamp(trig_atan(spec->chassis.wheelbase * curvature) / vehicle_steering_lock(self), -1, 1);
}
