// An ideal pendulum, with an escapement that brings its swing to an amplitude and keeps it there.

#pragma once

typedef struct {
    double frequency; // rad/s of a small swing: sqrt(g / effective length)
    double amplitude; // rad, below π
} pendulum_clock;

typedef struct {
    double angle;    // rad from straight down
    double velocity; // rad/s
} pendulum_state;

// Returns the state one tick later. The angle is not wrapped.
pendulum_state pendulum_advance(const pendulum_clock *clock, pendulum_state now, double dt);

// rad/s²: the most that the escapement adds or takes away in this state.
double pendulum_escapement(const pendulum_clock *clock, pendulum_state now);

// The exact time of a swing there and back.
double pendulum_period(const pendulum_clock *clock);

// The state at `phase` of a full swing, where 0 is the positive end and 2π is one period.
pendulum_state pendulum_at_phase(const pendulum_clock *clock, double phase);

// How far a free pendulum would swing from this state: π if it would go over the top.
double pendulum_reach(double frequency, pendulum_state now);

// rad/s, at the bottom of a full swing.
double pendulum_peak_speed(const pendulum_clock *clock);
