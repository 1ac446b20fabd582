// What the controllers cost: the same 1,000 free bodies, making the same moves, with and without.

#include "benchmarks.h"
#include "report.h"
#include "stopwatch.h"
#include "test_world.h"

enum { BODIES = 1000, TICKS = 600 };

// Each is in mid-turn throughout: at its top speed, or with weak brakes, slowing down.
static sim *crowd(bool controlled, double angular_acceleration) {
    sim *world = test_world_create("{}");
    for (int i = 1; i <= BODIES; i++) {
        test_world_do(
            world,
            "{'spawn': {'position': {'x': %d, 'y': %d}, 'velocity': {'x': 3, 'y': 1}, 'angularVelocity': "
            "0.3, " SQUARE "}}",
            i % 40 * 4, i / 40 * 4);
        if (controlled) {
            test_world_do(
                world,
                "{'setTargetAngle': {'body': %d, 'angle': 3.1, 'maxSpeed': 0.3, 'maxAcceleration': %g}}", i,
                angular_acceleration);
            test_world_do(
                world,
                "{'setTargetVelocity': {'body': %d, 'velocity': {'x': 3, 'y': 1}, 'maxAcceleration': 30}}",
                i);
        }
    }
    return world;
}

void bench_control(void) {
    stopwatch_race race = stopwatch_compare(crowd(false, 0), crowd(true, 60), TICKS);
    report_figure("bare step, µs", 1e6 * race.first);
    report_figure("controlled step, µs", 1e6 * race.second);
    report_estimate_at_most("added, as a share of the bare step", estimate_scaled(race.ratio, 1, -1), 0.2);
    race = stopwatch_compare(crowd(false, 0), crowd(true, 0.0146), TICKS);
    report_estimate_at_most("added with every body braking", estimate_scaled(race.ratio, 1, -1), 0.2);
}
