// What characters cost: a crowd that walks over hills and steps, against plain boxes that slide over them.

#include "benchmarks.h"
#include "report.h"
#include "stopwatch.h"
#include "test_hero.h"

enum { CROWD = 1000, SPACING = 4, STRETCHES = 12, TICKS = 600, SPEED = 5 };

// Each hill is 40 m long. It has a flat, a climb, a crest, a descent and two steps down.
static void lay_hill(sim *world, int index) {
    static const vec2 profile[STRETCHES + 1] = {{0, 0},    {4, 0},    {8, 0},    {12, 1},   {16, 2.5},
                                                {20, 2.5}, {24, 1.5}, {28, 0.4}, {32, 0.4}, {32, 0.2},
                                                {36, 0.2}, {36, 0},   {40, 0}};
    vec2 points[COUNT_OF(profile)];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = vec2_add(profile[i], vec2_of(40.0 * index - 2000, 0));
    test_world_do(world, "{'spawn': %s}", test_hero_ground(GROUND_CHAIN, points, COUNT_OF(points)));
}

// The boxes have no controller and no friction. They pass through each other, as the characters do.
static sim *crowd(const char *shape, bool characters) {
    sim *world = test_world_create("{" EARTH "}");
    for (int i = 0; i < CROWD * SPACING / 40 + 3; i++)
        lay_hill(world, i);
    for (int i = 0; i < CROWD; i++) {
        test_world_do(world,
                      "{'spawn': {'name': 'b%d', 'position': {'x': %d, 'y': 3.5}, 'velocity': {'x': %d}, "
                      "'fixedRotation': true, %s 'shapes': [{'%s':"
                      " {'width': 0.6, 'height': 1.8}, 'friction': 0, 'filter': {'group': -1}}]}}",
                      i, SPACING * i - 1998, SPEED, characters ? "'character': {}," : "", shape);
        if (characters)
            test_world_do(world, "{'walk': {'body': 'b%d', 'speed': %d}}", i, SPEED);
    }
    test_world_step(world, 60);
    return world;
}

void bench_characters(void) {
    stopwatch_race boxes = stopwatch_compare(crowd("box", false), crowd("box", true), TICKS),
                   capsules = stopwatch_compare(crowd("capsule", false), crowd("capsule", true), TICKS),
                   mixed = stopwatch_compare(crowd("box", false), crowd("capsule", true), TICKS);
    report_estimate_at_most("walking boxes / sliding boxes", boxes.ratio, 2);
    report_estimate_at_most("walking capsules / sliding capsules", capsules.ratio, 2);
    report_estimate("walking capsules / sliding boxes", mixed.ratio);
    report_figure("µs per walking capsule and tick", 1e6 * mixed.second / CROWD);
}
