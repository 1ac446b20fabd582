#include "vehicle.h"

#include "suspension.h"
#include "tyre.h"

#define SUBSTEP_RATE 240.0  // Hz, at least. It is what makes a vehicle the same at any tick rate.
#define RESISTANCE_TIME 0.4 // s over which the estimate of resistance settles
#define ROLLING_BLEND 5.0   // m/s below which a free wheel is shown rolling with the ground
#define STILL 0.05          // m/s at the tread

double vehicle_steering_lock(const vehicle *self) {
    double pace = self->speed / self->spec.steering.fade_speed;
    return self->spec.steering.max_angle / (1 + pace * pace);
}

double vehicle_braking_force(const vehicle_spec *spec, double brake, double handbrake) {
    return (WHEEL_COUNT * brake * spec->brakes.torque + 2 * handbrake * spec->brakes.handbrake_torque) /
           spec->wheels.radius;
}

bool vehicle_is_grounded(const vehicle *self) {
    return self->wheels[FRONT_LEFT].ground.touching || self->wheels[REAR_LEFT].ground.touching;
}

vec2 vehicle_ground_velocity(const vehicle *self) {
    return self->wheels[self->wheels[REAR_LEFT].ground.touching ? REAR_LEFT : FRONT_LEFT].ground.velocity;
}

bool vehicle_is_still(const vehicle *self, vehicle_controls wanted) {
    const vehicle_controls *now = &self->controls;
    bool still = wanted.throttle == 0 && now->throttle == 0 && now->brake == wanted.brake &&
                 now->handbrake == wanted.handbrake && now->steer == wanted.steer &&
                 self->gearbox.gear == self->gearbox.target &&
                 self->drivetrain.engine_speed < 0.01 * self->spec.engine.max_speed;
    for (int i = 0; i < WHEEL_COUNT; i++)
        still &= fabs(self->drivetrain.wheel_speed[i]) * self->spec.wheels.radius < STILL;
    return still;
}

void vehicle_match_speed(vehicle *self, double speed) {
    double turning = speed / self->spec.wheels.radius,
           ratio = drivetrain_ratio(&self->spec, gearbox_engaged(&self->gearbox));
    self->speed = speed;
    self->drivetrain = (drivetrain){.engine_speed = clamp(turning * ratio, 0, self->spec.engine.max_speed)};
    for (int i = 0; i < WHEEL_COUNT; i++) {
        self->drivetrain.wheel_speed[i] = turning;
        self->wheels[i].slip = vec2_of(0, 0);
    }
}

void vehicle_reset(vehicle *self, double speed) {
    self->controls = (vehicle_controls){0};
    self->gearbox = (gearbox){.automatic = self->gearbox.automatic};
    self->resistance = 0;
    self->lean = vec2_of(0, 0);
    for (int i = 0; i < WHEEL_COUNT; i++)
        self->wheels[i] = (wheel){.ground = self->wheels[i].ground, .roll = self->wheels[i].roll};
    vehicle_match_speed(self, speed);
}

// Moving away from zero is a rise, and moving towards it a fall.
static double smooth(double value, double wanted, double rise, double fall) {
    if (value * wanted < 0)
        return fabs(value) > fall ? value - copysign(fall, value)
                                  : copysign(lesser(rise * (1 - fabs(value) / fall), fabs(wanted)), wanted);
    double most = fabs(wanted) > fabs(value) ? rise : fall;
    return clamp(wanted, value - most, value + most);
}

static void follow_controls(vehicle *self, vehicle_controls wanted, double h) {
    vehicle_controls *now = &self->controls;
    double rise = self->spec.smoothing.pedal_rise * h, fall = self->spec.smoothing.pedal_fall * h;
    now->throttle = smooth(now->throttle, wanted.throttle, rise, fall);
    now->brake = smooth(now->brake, wanted.brake, rise, fall);
    now->handbrake = smooth(now->handbrake, wanted.handbrake, rise, fall);
}

// Ackermann's geometry: the outer wheel turns less, so that all four circle one point.
static void steer(vehicle *self, double wanted, double dt) {
    const vehicle_spec *spec = &self->spec;
    double amount = self->controls.steer = smooth(
        self->controls.steer, wanted, spec->smoothing.steer_rise * dt, spec->smoothing.steer_fall * dt);
    double inner = spec->side_view ? 0 : fabs(amount) * vehicle_steering_lock(self), slope = trig_tan(inner);
    double outer =
        trig_atan(spec->chassis.wheelbase * slope / (spec->chassis.track * slope + spec->chassis.wheelbase));
    self->wheels[FRONT_LEFT].steer = amount > 0 ? inner : -outer;
    self->wheels[FRONT_RIGHT].steer = amount > 0 ? outer : -inner;
}

// What stays the same through a tick's substeps.
typedef struct {
    vec2 ahead;   // the way that the wheel rolls
    vec2 support; // N on the chassis, from the suspension
    tyre tyre;
} stance;

static stance take_stance(vehicle *self, int index, double h) {
    const vehicle_spec *spec = &self->spec;
    wheel *each = &self->wheels[index];
    stance result = {.ahead = {1, 0}};
    if (spec->side_view) {
        result.ahead = vec2_scale(vec2_left(each->ground.normal), -1);
        result.support = vec2_scale(each->ground.normal, each->load);
    } else {
        each->contact = vehicle_hub(self, index);
        result.ahead = each->steer != 0 ? vec2_rotate(result.ahead, each->steer) : result.ahead;
    }
    double axle = wheel_is_front(index) ? 1 : spec->tyres.rear_grip;
    double resting = spec->chassis.mass * self->g / WHEEL_COUNT;
    // All four tyres push at once, so each may count on only a quarter of the chassis.
    double give = WHEEL_COUNT * h *
                  (1 / spec->chassis.mass + vec2_dot(each->contact, each->contact) / spec->chassis.inertia);
    result.tyre = (tyre){
        .stiffness = {spec->tyres.longitudinal_stiffness, axle * spec->tyres.lateral_stiffness * resting},
        .limit = axle * spec->tyres.grip * each->ground.grip * each->load,
        .give = give};
    each->push = vec2_of(0, 0);
    return result;
}

// From the side, the wheel's left is out of the plane.
static vec2 to_wheel(const vehicle *self, const stance *at, vec2 v) {
    return vec2_of(vec2_dot(v, at->ahead), self->spec.side_view ? 0 : vec2_cross(at->ahead, v));
}

static vec2 from_wheel(const stance *at, vec2 v) {
    return vec2_add_scaled(vec2_scale(at->ahead, v.x), vec2_left(at->ahead), v.y);
}

static void apply(const vehicle *self, motion *chassis, vec2 force, vec2 point, double h) {
    chassis->velocity = vec2_add_scaled(chassis->velocity, force, h / self->spec.chassis.mass);
    chassis->spin += vec2_cross(point, force) * (h / self->spec.chassis.inertia);
}

static double brake_at(const vehicle *self, int index) {
    double front = self->spec.brakes.front_share;
    double pedal = 2 * self->controls.brake * self->spec.brakes.torque;
    return wheel_is_front(index)
               ? pedal * front
               : pedal * (1 - front) + self->controls.handbrake * self->spec.brakes.handbrake_torque;
}

static void substep(vehicle *self, stance stances[WHEEL_COUNT], motion *chassis, double h) {
    const vehicle_spec *spec = &self->spec;
    drivetrain *train = &self->drivetrain;
    double radius = spec->wheels.radius,
           throttle = self->gearbox.gear == self->gearbox.target ? self->controls.throttle : 0;
    for (int i = 0; i < WHEEL_COUNT; i++) {
        vec2 force = vec2_add(stances[i].support, from_wheel(&stances[i], self->wheels[i].force));
        apply(self, chassis, force, self->wheels[i].contact, h);
    }

    vec2 velocities[WHEEL_COUNT];
    tyre_response responses[WHEEL_COUNT];
    wheel_load loads[WHEEL_COUNT];
    for (int i = 0; i < WHEEL_COUNT; i++) {
        const wheel *each = &self->wheels[i];
        vec2 velocity = vec2_add_scaled(vec2_sub(chassis->velocity, each->ground.velocity),
                                        vec2_left(each->contact), chassis->spin);
        double brake = brake_at(self, i);
        velocities[i] = to_wheel(self, &stances[i], velocity);
        stances[i].tyre.driven = throttle > 0 || brake > 0;
        stances[i].tyre.locked = train->locked[i];
        responses[i] =
            tyre_linearise(&stances[i].tyre, velocities[i], train->wheel_speed[i] * radius, each->force);
        loads[i] = (wheel_load){.torque = -radius * tyre_force(&responses[i], velocities[i], 0).x,
                                .stiffness = radius * radius * responses[i].slope.x,
                                .brake = brake + spec->tyres.rolling_resistance * each->load * radius};
    }
    drivetrain_step(spec, train, drivetrain_ratio(spec, gearbox_engaged(&self->gearbox)), throttle, loads, h);

    for (int i = 0; i < WHEEL_COUNT; i++) {
        wheel *each = &self->wheels[i];
        vec2 asked = tyre_force(&responses[i], velocities[i], train->wheel_speed[i] * radius);
        vec2 force = vec2_limit(asked, stances[i].tyre.limit);
        if (!train->locked[i]) // What the road would not take goes into spinning the wheel.
            train->wheel_speed[i] += (asked.x - force.x) * (h * radius / spec->wheels.inertia);
        apply(self, chassis, from_wheel(&stances[i], vec2_sub(force, each->force)), each->contact, h);
        each->force = force;
        each->slip = responses[i].slip;
        each->push = vec2_add(each->push, vec2_add(stances[i].support, from_wheel(&stances[i], force)));
    }
}

// Turns a vector by a substep's angle, which is small.
static vec2 turn_slightly(vec2 v, double angle) {
    double half = angle / 2, scale = 1 / (1 + half * half);
    return vec2_add_scaled(vec2_scale(v, (1 - half * half) * scale), vec2_left(v), angle * scale);
}

static double sum_of_wheel_speeds(const vehicle *self) {
    const double *speed = self->drivetrain.wheel_speed;
    return speed[FRONT_LEFT] + speed[FRONT_RIGHT] + speed[REAR_LEFT] + speed[REAR_RIGHT];
}

// Returns the motion after the tick, with the outside acceleration.
static motion integrate(vehicle *self, vehicle_controls wanted, motion chassis, motion outside, double dt) {
    const vehicle_spec *spec = &self->spec;
    int substeps = (int)ceil(SUBSTEP_RATE * dt - 1e-9);
    double h = dt / substeps, wheels_before = sum_of_wheel_speeds(self);
    double drag = 1 / (1 + h * spec->chassis.drag * vec2_length(chassis.velocity) / spec->chassis.mass);
    stance stances[WHEEL_COUNT];
    for (int i = 0; i < WHEEL_COUNT; i++)
        stances[i] = take_stance(self, i, h);

    // From above, the axes turn with the chassis, or its tyres would point the way it did a tick ago.
    vec2 heading = {1, 0};
    for (int step = 0; step < substeps; step++) {
        follow_controls(self, wanted, h);
        chassis.velocity = vec2_add_scaled(vec2_scale(chassis.velocity, drag), outside.velocity, h);
        chassis.spin += outside.spin * h;
        substep(self, stances, &chassis, h);
        if (!spec->side_view) {
            heading = turn_slightly(heading, chassis.spin * h);
            chassis.velocity = turn_slightly(chassis.velocity, -chassis.spin * h);
            outside.velocity = turn_slightly(outside.velocity, -chassis.spin * h);
        }
    }
    chassis.velocity = from_wheel(&(stance){.ahead = heading}, chassis.velocity);
    if (spec->side_view) // Speeding up the wheels lifts the nose, and braking them drops it.
        chassis.spin +=
            (sum_of_wheel_speeds(self) - wheels_before) * spec->wheels.inertia / spec->chassis.inertia;
    for (int i = 0; i < WHEEL_COUNT; i++)
        self->wheels[i].push = vec2_scale(self->wheels[i].push, 1.0 / substeps);
    return chassis;
}

// Whatever of the acceleration the pedals do not account for is put down to the road.
static void estimate_resistance(vehicle *self, double acceleration, double dt) {
    const vehicle_spec *spec = &self->spec;
    double braking = vehicle_braking_force(spec, self->controls.brake, self->controls.handbrake);
    if (!vehicle_is_grounded(self) || (braking > 0 && fabs(self->speed) < STANDSTILL))
        return;
    int gear = gearbox_engaged(&self->gearbox);
    double tread = drivetrain_tread_speed(spec, &self->drivetrain);
    double force =
        drivetrain_steady_force(spec, gear, self->controls.throttle, tread) - copysign(braking, self->speed);
    double most = 2 * spec->chassis.mass * self->g; // More than that is a crash.
    double sample = clamp(force - drivetrain_effective_mass(spec, gear) * acceleration, -most, most);
    self->resistance += (sample - self->resistance) * dt / (dt + RESISTANCE_TIME);
}

// A free wheel lags the ground at low speed, and would be seen to turn after the vehicle has stopped.
static void roll_wheels(vehicle *self, double dt) {
    double blend = lesser(fabs(self->speed) / ROLLING_BLEND, 1),
           with_ground = self->speed / self->spec.wheels.radius;
    for (int i = 0; i < WHEEL_COUNT; i++) {
        wheel *each = &self->wheels[i];
        double own = self->drivetrain.wheel_speed[i];
        bool free = each->ground.touching && self->controls.throttle == 0 && brake_at(self, i) == 0;
        each->roll = angle_wrap(each->roll + dt * (free ? with_ground + blend * (own - with_ground) : own));
    }
}

static double least_grip(const vehicle *self) {
    double grip = INFINITY;
    for (int i = 0; i < WHEEL_COUNT; i++)
        grip = lesser(grip, self->wheels[i].ground.touching ? self->wheels[i].ground.grip : 0);
    return grip * self->spec.tyres.grip * self->g;
}

motion vehicle_step(vehicle *self, vehicle_controls wanted, motion now, motion outside, double dt) {
    double speed = now.velocity.x - vehicle_ground_velocity(self).x,
           acceleration = (speed - self->speed) / dt;
    self->speed = speed;
    estimate_resistance(self, acceleration, dt);
    gearbox_view view = {.throttle = wanted.throttle,
                         .speed = speed,
                         .engine_speed = self->drivetrain.engine_speed,
                         .resistance = self->resistance,
                         .grip = least_grip(self),
                         .grounded = vehicle_is_grounded(self),
                         .kicks_down = self->kicks_down};
    gearbox_step(&self->spec, &self->gearbox, &view, dt);
    steer(self, wanted.steer, dt);

    motion coasting = {vec2_add_scaled(now.velocity, outside.velocity, dt), now.spin + outside.spin * dt};
    if (self->spec.side_view) {
        motion pitched = coasting; // The tyres will probably do as they did.
        for (int i = 0; i < WHEEL_COUNT; i++) {
            wheel *each = &self->wheels[i];
            each->force = each->ground.touching ? each->force : vec2_of(0, 0);
            apply(self, &pitched, vec2_scale(vec2_left(each->ground.normal), -each->force.x), each->contact,
                  dt);
        }
        suspension_solve(self, pitched, dt);
    } else {
        suspension_transfer_weight(self, dt);
    }

    motion after = integrate(self, wanted, now, outside, dt);
    roll_wheels(self, dt);
    return (motion){vec2_sub(after.velocity, coasting.velocity), after.spin - coasting.spin};
}
