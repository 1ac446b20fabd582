// What a vehicle costs outside Box2D's step: a fleet under way, against plain bodies that Box2D has
// to move just as much. The search for the ground under each wheel counts towards the vehicle.

#include "benchmarks.h"
#include "report.h"
#include "stopwatch.h"
#include "test_world.h"

enum { FLEET = 200, TICKS = 600, SPEED = 20 };

static sim *fleet(bool side, bool vehicles) {
    sim *world = test_world_create("{" EARTH "}");
    for (int i = 0; i < FLEET; i++) {
        int y = 10 * i;
        if (side)
            test_world_do(
                world,
                "{'spawn': {'type': 'static', 'position': {'y': %d}, 'shapes': [{'segment': {'a': {'x': "
                "-9}, 'b': {'x': 999}}}]}}",
                y);
        if (!vehicles) {
            test_world_do(
                world,
                "{'spawn': {'position': {'y': %d.9}, 'velocity': {'x': %d}, 'gravityScale': 0, " SQUARE "}}",
                y, SPEED);
            continue;
        }
        test_world_do(
            world,
            "{'spawnVehicle': {'name': 'car%d', 'preset': 'reference', 'view': '%s', 'position': {'y': "
            "%d.4}, 'velocity': {'x': %d}}}",
            i, side ? "side" : "topDown", y, SPEED);
        test_world_do(world,
                      "{'input': {'body': 'car%d', 'targetVelocity': {'velocity': {'x': %d}}, 'targetAngle': "
                      "{'angle': 0.1}}}",
                      i, SPEED + 5);
    }
    return world;
}

void bench_vehicles(void) {
    const char *labels[] = {"top-down, µs per vehicle and tick", "side, µs per vehicle and tick"};
    for (int side = 0; side <= 1; side++) {
        stopwatch_race race = stopwatch_compare(fleet(side, false), fleet(side, true), TICKS);
        double plain = 1e6 * race.first / FLEET;
        report_estimate_at_most(labels[side], estimate_scaled(race.ratio, plain, -plain), 5);
    }
}
