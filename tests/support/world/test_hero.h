// A character named "hero", 0.6 m by 1.8 m, on a level of a test's own.

#pragma once

#include "characters.h"
#include "test_world.h"

enum { HERO_CAPSULE, HERO_BOX, HERO_SHAPES };

#define FLOOR                                                                                                \
    "{'name': 'floor', 'type': 'static', 'position': {'y': -0.5}, 'shapes': [{'box': {'width': 400, "        \
    "'height': 1}}]}"

typedef struct {
    int shape;
    int rate;              // Hz; default 60
    vec2 feet;             // where they start
    const char *character; // members of that object
    const char *extra;     // more members of the body, each after a comma
} test_hero_def;

// `level` is a list of bodies, without its brackets. Its limits are 8 m/s and 60 m/s².
sim *test_hero_create(test_hero_def def, const char *level, ...) FORMAT_AT(2);

enum { GROUND_CHAIN, GROUND_SLABS, GROUND_KINDS }; // one chain, or a body for each stretch

// The bodies of ground with that profile, from left to right. The text lasts until the next call.
const char *test_hero_ground(int kind, const vec2 *profile, size_t count);

void test_hero_walk(sim *world, double speed, bool jump);
void test_hero_run(sim *world, double seconds);

vec2 test_hero_feet(const sim *world);
vec2 test_hero_velocity(const sim *world);
bool test_hero_is_grounded(const sim *world);

// Runs, and returns the greatest height that its feet had.
double test_hero_peak(sim *world, double seconds);
