// A real world, driven in process. JSON is given as a printf format, with ' in place of ".

#pragma once

#include "alloc.h"
#include "check.h"
#include "sim.h"
#include "vec2.h"

#define FORMAT_AT(index) __attribute__((format(printf, index, (index) + 1)))

#define EARTH "'gravity': {'y': -9.8}"
#define SQUARE "'shapes': [{'box': {'width': 1, 'height': 1}}]"

// Returns NULL and the fault if the scene is refused.
sim *rig_try_world(fault *why, const char *scene, ...) FORMAT_AT(2);
sim *rig_world(const char *scene, ...) FORMAT_AT(1);
sim *rig_world_within(const sim_limits *limits, const char *scene, ...) FORMAT_AT(2);

// Commands come from this client.
enum { RIG_CLIENT = 7 };
bool rig_try(sim *world, fault *why, const char *command, ...) FORMAT_AT(3);
void rig_do(sim *world, const char *command, ...) FORMAT_AT(2);

// As a player who owns that body.
bool rig_try_as(sim *world, uint32_t owned, fault *why, const char *command, ...) FORMAT_AT(4);

// The result lives in `memory`.
pb_hits *rig_query(sim *world, arena *memory, fault *why, const char *query, ...) FORMAT_AT(4);

void rig_step(sim *world, int ticks);

const sim_entity *rig_entity(const sim *world, const char *name);
sim_state rig_body(const sim *world, const char *name);

vec2 rig_position(const sim *world, const char *name);
vec2 rig_velocity(const sim *world, const char *name);

typedef struct {
    double mass, inertia;
    vec2 center;
} rig_mass;

// As a joining client is told.
rig_mass rig_weigh(const sim *world, const char *name);

// Of the events that have not been cleared.
size_t rig_count_events(sim *world, pb_event_kind kind);
pb_event *rig_only_event(sim *world, pb_event_kind kind);

// How a turn to `target` went over the next `ticks` ticks.
typedef struct {
    int settled;              // the tick from which it stayed within 0.1°
    double overshoot;         // rad
    double peak_speed;        // rad/s
    double peak_acceleration; // rad/s²
} rig_turn;

rig_turn rig_watch_turn(sim *world, const char *name, double target, int ticks);

// A seeded generator: the state is the seed.
double rig_uniform(uint64_t *state, double lowest, double highest);
double rig_log_uniform(uint64_t *state, double lowest, double highest);
unsigned rig_below(uint64_t *state, unsigned bound);
