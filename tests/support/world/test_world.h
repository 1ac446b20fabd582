// A real world, driven in process. JSON is given as a printf format, with ' in place of ".

#pragma once

#include "alloc.h"
#include "check.h"
#include "pendulums.h"
#include "prng.h"
#include "sim_players.h"
#include "vec2.h"
#include "vehicles.h"

#define FORMAT_AT(index) __attribute__((format(printf, index, (index) + 1)))

#define EARTH "'gravity': {'y': -9.8}"
#define SQUARE "'shapes': [{'box': {'width': 1, 'height': 1}}]"

// The message must be valid, and lives in `memory`.
void *test_world_parse(const ProtobufCMessageDescriptor *type, arena *memory, const char *format,
                       va_list arguments) __attribute__((format(printf, 3, 0)));

// Returns NULL and the fault if the scene is refused.
sim *test_world_try_create(fault *why, const char *scene, ...) FORMAT_AT(2);
sim *test_world_create(const char *scene, ...) FORMAT_AT(1);
sim *test_world_create_within(const sim_limits *limits, const char *scene, ...) FORMAT_AT(2);

// Returns a world that has been restored from this one's checkpoint file.
sim *test_world_restored(const sim *world);

// These destroy the world, and return another in its place. The second takes one that is as it was made, and
// returns what a recording of it by version 0.1.0 would start with.
sim *test_world_restart(sim *world);
sim *test_world_as_first_released(sim *world);

// Commands come from this client.
enum { TEST_WORLD_CLIENT = 7 };
bool test_world_try(sim *world, fault *why, const char *command, ...) FORMAT_AT(3);
void test_world_do(sim *world, const char *command, ...) FORMAT_AT(2);

// As a player who owns that body.
bool test_world_try_as(sim *world, uint32_t owned, fault *why, const char *command, ...) FORMAT_AT(4);

// As that player, which may be null.
bool test_world_try_player(sim *world, const sim_player *player, fault *why, const char *command, ...)
    FORMAT_AT(4);

// Has a client join as the owner of a body, and leave.
void test_world_come_and_go(sim *world, uint64_t client, uint32_t body);

// The result lives in `memory`.
pb_hits *test_world_query(sim *world, arena *memory, fault *why, const char *query, ...) FORMAT_AT(4);

void test_world_step(sim *world, int ticks);

const sim_entity *test_world_entity(const sim *world, const char *name);
sim_state test_world_body(const sim *world, const char *name);

vec2 test_world_position(const sim *world, const char *name);
vec2 test_world_velocity(const sim *world, const char *name);

typedef struct {
    double mass, inertia;
    vec2 center;
} test_world_mass;

// As a joining client is told.
test_world_mass test_world_weigh(const sim *world, const char *name);

// Of the events that have not been cleared.
size_t test_world_count_events(sim *world, pb_event_kind kind);
pb_event *test_world_only_event(sim *world, pb_event_kind kind);

// Takes two steps, and fails unless the body's explanation then has that cause and those words.
void test_world_expect_cause(sim *world, const char *name, pb_cause cause, const char *words);

// How a turn to `target` went over the next `ticks` ticks.
typedef struct {
    int settled;              // the tick from which it stayed within 0.1°
    double overshoot;         // rad
    double peak_speed;        // rad/s
    double peak_acceleration; // rad/s²
} test_world_turn;

test_world_turn test_world_watch_turn(sim *world, const char *name, double target, int ticks);
