#include "drivetrain.h"

double drivetrain_ratio(const vehicle_spec *spec, int gear) {
    double ratio = gear > 0 ? spec->gearbox.ratios[gear - 1] : gear < 0 ? spec->gearbox.reverse_ratio : 0;
    return ratio * spec->gearbox.final_ratio;
}

static double full_torque(const vehicle_spec *spec, double engine_speed) {
    const vec2 *curve = spec->engine.torque_curve;
    double x = engine_speed / spec->engine.max_speed;
    size_t i = 0;
    while (i < spec->engine.points && curve[i].x < x)
        i++;
    if (i == 0 || i == spec->engine.points)
        return spec->engine.peak_torque * curve[i - (i > 0)].y;
    double along = (x - curve[i - 1].x) / (curve[i].x - curve[i - 1].x);
    return spec->engine.peak_torque * (curve[i - 1].y + along * (curve[i].y - curve[i - 1].y));
}

static double engine_damping(const vehicle_spec *spec, double ratio, double throttle) {
    double closed = ratio != 0 ? spec->engine.closed_damping : spec->engine.neutral_damping;
    return closed + throttle * (spec->engine.open_damping - closed);
}

// What an open differential gives a wheel of the torque, and how much the wheel's speed counts.
static double even_share(const vehicle_spec *spec, int wheel) {
    double front = spec->differential.front_share;
    return (wheel_is_front(wheel) ? front : 1 - front) / 2;
}

double drivetrain_tread_speed(const vehicle_spec *spec, const drivetrain *state) {
    double speed = 0;
    for (int i = 0; i < WHEEL_COUNT; i++)
        speed += even_share(spec, i) * state->wheel_speed[i];
    return speed * spec->wheels.radius;
}

// A limited-slip differential moves torque away from a side that outruns the other by more than
// the bias. `settling`, the speed that the torque could add in a substep, keeps that from ringing.
static double limit_slip(double share, double own, double other, double bias, double settling) {
    own = fabs(own);
    other = fabs(other);
    if (own > bias * other)
        return share * (1 - (own - bias * other) / (own + settling));
    if (other > bias * own)
        return share + (1 - share) * (other - bias * own) / (other + settling);
    return share;
}

static void share_torque(const vehicle_spec *spec, const drivetrain *state, double settling,
                         double shares[WHEEL_COUNT]) {
    const double *speed = state->wheel_speed;
    double front = spec->differential.front_share, bias = spec->differential.bias;
    bool limited = spec->differential.limited_slip && settling > 0; // Engine braking is shared evenly.
    if (limited && front > 0 && front < 1)
        front = limit_slip(front, speed[FRONT_LEFT] + speed[FRONT_RIGHT],
                           speed[REAR_LEFT] + speed[REAR_RIGHT], bias, settling);
    for (int left = FRONT_LEFT; left < WHEEL_COUNT; left += 2) {
        double axle = wheel_is_front(left) ? front : 1 - front;
        shares[left] = axle * (limited ? limit_slip(0.5, speed[left], speed[left + 1], bias, settling) : 0.5);
        shares[left + 1] = axle - shares[left];
    }
}

// The engine, the viscous clutch and the wheels are solved together for their new speeds. One
// after another, the clutch would ring.
void drivetrain_step(const vehicle_spec *spec, drivetrain *state, double ratio, double throttle,
                     const wheel_load loads[WHEEL_COUNT], double h) {
    double damping = engine_damping(spec, ratio, throttle),
           torque = throttle * full_torque(spec, state->engine_speed);
    double engine_give = 1 / (spec->engine.inertia + h * damping);
    double engine_free = (spec->engine.inertia * state->engine_speed + h * torque) * engine_give;

    double shares[WHEEL_COUNT], give[WHEEL_COUNT], free[WHEEL_COUNT], shaft_free = 0, shaft_give = 0;
    share_torque(spec, state, state->clutch_torque * fabs(ratio) * h / spec->wheels.inertia, shares);
    for (int i = 0; i < WHEEL_COUNT; i++) {
        double weight = even_share(spec, i);
        give[i] = 1 / (spec->wheels.inertia + h * (spec->wheels.damping + loads[i].stiffness));
        free[i] = (spec->wheels.inertia * state->wheel_speed[i] + h * loads[i].torque) * give[i];
        shaft_free += weight * (free[i] + h * state->brake_torque[i] * give[i]);
        shaft_give += weight * shares[i] * give[i];
    }

    double clutch = ratio != 0 ? spec->gearbox.clutch : 0;
    double wheel_side = 1 + h * clutch * ratio * ratio * shaft_give;
    double passed = clutch * (engine_free - ratio * shaft_free) / (wheel_side + h * clutch * engine_give);
    // At the rev limit, or stalled, the engine's speed is fixed and the clutch takes what that gives.
    double engine_speed = clamp(engine_free - h * passed * engine_give, 0, spec->engine.max_speed);
    state->clutch_torque = clutch * (engine_speed - ratio * shaft_free) / wheel_side;
    state->engine_torque =
        state->clutch_torque + spec->engine.inertia * (engine_speed - state->engine_speed) / h;
    state->engine_speed = engine_speed;

    for (int i = 0; i < WHEEL_COUNT; i++) {
        double unbraked = free[i] + h * ratio * shares[i] * state->clutch_torque * give[i];
        double most = h * loads[i].brake * give[i], slowed = clamp(-unbraked, -most, most);
        state->wheel_speed[i] = unbraked + slowed;
        state->locked[i] = fabs(unbraked) < most;
        state->brake_torque[i] = most > 0 ? loads[i].brake * slowed / most : 0;
    }
}

double drivetrain_steady_force(const vehicle_spec *spec, int gear, double throttle, double speed) {
    double ratio = drivetrain_ratio(spec, gear), radius = spec->wheels.radius, clutch = spec->gearbox.clutch;
    double shaft = ratio * speed / radius, damping = engine_damping(spec, ratio, throttle),
           engine_speed = shaft;
    for (int i = 0; i < 2; i++) // The clutch's slip moves the engine along its curve a little.
        engine_speed =
            clamp((throttle * full_torque(spec, engine_speed) + clutch * shaft) / (clutch + damping), 0,
                  spec->engine.max_speed);
    return (clutch * (engine_speed - shaft) * ratio - WHEEL_COUNT * spec->wheels.damping * speed / radius) /
           radius;
}

double drivetrain_throttle_for(const vehicle_spec *spec, int gear, double force, double speed) {
    double ratio = drivetrain_ratio(spec, gear), radius = spec->wheels.radius;
    double torque = (force * radius + WHEEL_COUNT * spec->wheels.damping * speed / radius) / ratio;
    double engine_speed =
        clamp(ratio * speed / radius + torque / spec->gearbox.clutch, 0, spec->engine.max_speed);
    double closed = -engine_damping(spec, ratio, 0) * engine_speed;
    double open = full_torque(spec, engine_speed) - engine_damping(spec, ratio, 1) * engine_speed;
    return torque <= closed ? 0 : torque >= open ? 1 : (torque - closed) / (open - closed);
}

double drivetrain_effective_mass(const vehicle_spec *spec, int gear) {
    double ratio = drivetrain_ratio(spec, gear), radius = spec->wheels.radius;
    return spec->chassis.mass +
           (WHEEL_COUNT * spec->wheels.inertia + spec->engine.inertia * ratio * ratio) / (radius * radius);
}
