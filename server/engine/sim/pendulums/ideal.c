// Energy is measured here by the speed that it would give at the bottom of the swing.

#include "ideal.h"

#include "vec2.h"

// The escapement's strength, as a share of gravity's pull at the end of the swing. From rest it
// builds a full swing in about four, and it takes 40% off too wide a swing each time.
#define ESCAPEMENT_SHARE 0.2
#define MAX_SUBSTEP 0.1 // rad of a small swing's phase

static double speed_of_height(double frequency, double angle) {
    return 2 * frequency * trig_sin(angle / 2);
}

static double speed_of_energy(double frequency, pendulum_state now) {
    return vec2_length(vec2_of(now.velocity, speed_of_height(frequency, now.angle)));
}

double pendulum_peak_speed(const pendulum_clock *clock) {
    return speed_of_height(clock->frequency, clock->amplitude);
}

double pendulum_reach(double frequency, pendulum_state now) {
    return 2 * trig_asin(lesser(speed_of_energy(frequency, now) / (2 * frequency), 1));
}

double pendulum_period(const pendulum_clock *clock) {
    double arithmetic = 1, geometric = trig_cos(clock->amplitude / 2); // Their common mean gives K(sin(θ/2)).
    for (int i = 0; i < 12; i++) {
        double mean = (arithmetic + geometric) / 2;
        geometric = sqrt(arithmetic * geometric);
        arithmetic = mean;
    }
    return 2 * M_PI / (clock->frequency * arithmetic);
}

// Fourth-order Runge-Kutta, in Nyström's form. A first-order step would get a short pendulum's
// period wrong by more than 0.1%.
static pendulum_state coast(double frequency, pendulum_state s, double time) {
    int substeps = (int)lesser(frequency * time / MAX_SUBSTEP, 1000) + 1;
    double h = time / substeps, pull = -frequency * frequency;
    for (int i = 0; i < substeps; i++) {
        double start = pull * trig_sin(s.angle);
        double middle = pull * trig_sin(s.angle + h / 2 * s.velocity + h * h / 8 * start);
        double end = pull * trig_sin(s.angle + h * s.velocity + h * h / 2 * middle);
        s.angle += h * s.velocity + h * h / 6 * (start + 2 * middle);
        s.velocity += h / 6 * (start + 4 * middle + end);
    }
    return s;
}

pendulum_state pendulum_at_phase(const pendulum_clock *clock, double phase) {
    double cycles = phase / (2 * M_PI);
    return coast(clock->frequency, (pendulum_state){clock->amplitude, 0},
                 (cycles - floor(cycles)) * pendulum_period(clock));
}

double pendulum_escapement(const pendulum_clock *clock, pendulum_state now) {
    return ESCAPEMENT_SHARE * clock->frequency *
           greater(pendulum_peak_speed(clock), speed_of_energy(clock->frequency, now));
}

pendulum_state pendulum_advance(const pendulum_clock *clock, pendulum_state now, double dt) {
    double peak = pendulum_peak_speed(clock), height = speed_of_height(clock->frequency, now.angle);
    double wanted = sqrt(greater(peak * peak - height * height, 0)), speed = fabs(now.velocity);
    double most = pendulum_escapement(clock, now) * dt;
    // Braking fades with the speed, or it could hold the bob still high up, where gravity is weak.
    double change = clamp(wanted - speed, -lesser(most, speed * lesser(2 * clock->frequency * dt, 1)), most);
    double direction = now.velocity != 0 ? now.velocity : -now.angle;
    now.velocity = copysign(speed + change, direction != 0 ? direction : 1);
    return coast(clock->frequency, now, dt);
}
