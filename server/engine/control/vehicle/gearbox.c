#include "gearbox.h"

#include "drivetrain.h"

#define MARGIN 1.1 // between where a shift lands and where it would be undone
#define KICK_DOWN_THROTTLE 0.9

void gearbox_shift(const vehicle_spec *spec, gearbox *box, int gear, bool immediate) {
    if (gear != box->target)
        box->shift_left = spec->gearbox.shift_time;
    if (immediate || gear == box->gear || box->shift_left == 0) {
        box->gear = gear;
        box->shift_left = 0;
    }
    box->target = gear;
    box->parked = gear == 0;
    box->latency_left = spec->gearbox.latency;
}

// The speed over the ground at which this gear turns the engine at a share of its greatest speed.
static double speed_at(const vehicle_spec *spec, int gear, double share) {
    return share * spec->engine.max_speed * spec->wheels.radius / drivetrain_ratio(spec, gear);
}

static int lowest_gear_for(const vehicle_spec *spec, double speed) {
    int gear = 1;
    while (gear < spec->gearbox.gears && speed * MARGIN > speed_at(spec, gear, spec->gearbox.upshift))
        gear++;
    return gear;
}

void gearbox_engage(const vehicle_spec *spec, gearbox *box, double speed) {
    gearbox_shift(spec, box, lowest_gear_for(spec, speed), true);
    box->latency_left = 0;
}

static double speed_lost_in_a_shift(const vehicle_spec *spec, const gearbox_view *now) {
    return greater(now->resistance, 0) / spec->chassis.mass * spec->gearbox.shift_time;
}

// A gearbox hunts when the next gear lands below its downshift point, or cannot keep up the
// speed. So both are worked out first, with the speed that will be lost during the shift.
static bool should_shift_up(const vehicle_spec *spec, int gear, const gearbox_view *now) {
    if (gear == spec->gearbox.gears || now->engine_speed < spec->gearbox.upshift * spec->engine.max_speed)
        return false;
    double floor = MARGIN * speed_at(spec, gear + 1, spec->gearbox.downshift);
    double landing = now->speed - speed_lost_in_a_shift(spec, now);
    double force = drivetrain_steady_force(spec, gear + 1, now->throttle, now->speed);
    bool is_wheelspin = now->speed < speed_at(spec, gear, spec->gearbox.upshift) / 2;
    return !is_wheelspin && landing > floor && force > now->resistance + (MARGIN - 1) * fabs(now->resistance);
}

// Whether pulling so hard would spin the wheels, or take the engine near its upshift point as they and the
// clutch slip.
static bool would_shift_back(const vehicle_spec *spec, int gear, double force, double speed, double grip) {
    double front = spec->differential.front_share, ratio = drivetrain_ratio(spec, gear);
    double on_a_wheel = force * greater(front, 1 - front) / 2;
    double tread = speed * (1 + on_a_wheel / spec->tyres.longitudinal_stiffness);
    double engine_speed =
        tread / spec->wheels.radius * ratio + force * spec->wheels.radius / ratio / spec->gearbox.clutch;
    return MARGIN * on_a_wheel > grip * spec->chassis.mass / WHEEL_COUNT ||
           MARGIN * engine_speed > spec->gearbox.upshift * spec->engine.max_speed;
}

// Returns the gear that pulls hardest and would stay in. If the present one holds the speed, it may have
// just been chosen, so the speed that the shift lost is no reason to go back.
static int kick_down(const vehicle_spec *spec, int gear, const gearbox_view *now) {
    double best = drivetrain_steady_force(spec, gear, now->throttle, now->speed);
    double speed = now->speed + (best > now->resistance ? speed_lost_in_a_shift(spec, now) : 0);
    for (int lower = gear - 1; lower >= 1; lower--) {
        double force = drivetrain_steady_force(spec, lower, now->throttle, now->speed);
        if (would_shift_back(spec, lower, force, speed, now->grip))
            break;
        if (force > MARGIN * greater(best, 0)) {
            gear = lower;
            best = force;
        }
    }
    return gear;
}

// It goes down to the highest gear that is fast enough, but never to one that would shift back.
static int choose_gear(const vehicle_spec *spec, int gear, const gearbox_view *now) {
    if (should_shift_up(spec, gear, now))
        return gear + 1;
    int lowest = lowest_gear_for(spec, now->speed);
    while (gear > lowest && now->speed < speed_at(spec, gear, spec->gearbox.downshift))
        gear--;
    return now->kicks_down && now->throttle >= KICK_DOWN_THROTTLE ? kick_down(spec, gear, now) : gear;
}

void gearbox_step(const vehicle_spec *spec, gearbox *box, const gearbox_view *now, double dt) {
    // Pulling away never waits: not for a shift, and not for the latency between driving gears.
    bool from_neutral = box->target == 0 && !box->parked && now->throttle > 0;
    bool from_rest = box->automatic && box->target > 0 && box->gear > 1 && now->speed < STANDSTILL;
    if (from_neutral || from_rest) {
        gearbox_engage(spec, box, now->speed);
        return;
    }

    if (box->gear != box->target) {
        box->shift_left -= dt;
        if (box->shift_left < dt / 2) {
            box->shift_left = 0;
            box->gear = box->target;
        }
    }
    box->latency_left = greater(box->latency_left - dt, 0);
    if (!box->automatic || gearbox_engaged(box) <= 0 || box->latency_left > 0 || !now->grounded)
        return;
    int gear = choose_gear(spec, box->gear, now);
    if (gear != box->gear)
        gearbox_shift(spec, box, gear, false);
}
