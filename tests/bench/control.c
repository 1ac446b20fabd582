// What the controllers cost: the same 1,000 free bodies, making the same moves, with and without.

#include "benchmarks.h"
#include "report.h"
#include "rig.h"
#include "stopwatch.h"

enum { BODIES = 1000, TICKS = 600, TICKS_PER_TURN = 10 };

// Each is in mid-turn throughout, so that the braking is worked out on every tick.
static sim *crowd(bool controlled) {
    sim *world = rig_world("{}");
    for (int i = 1; i <= BODIES; i++) {
        rig_do(world,
               "{'spawn': {'position': {'x': %d, 'y': %d}, 'velocity': {'x': 3, 'y': 1}, 'angularVelocity': "
               "0.3, " SQUARE "}}",
               i % 40 * 4, i / 40 * 4);
        if (controlled) {
            rig_do(world,
                   "{'setTargetAngle': {'body': %d, 'angle': 3.1, 'maxSpeed': 0.3, 'maxAcceleration': 60}}",
                   i);
            rig_do(world,
                   "{'setTargetVelocity': {'body': %d, 'velocity': {'x': 3, 'y': 1}, 'maxAcceleration': 30}}",
                   i);
        }
    }
    return world;
}

void bench_control(void) {
    sim *worlds[] = {crowd(false), crowd(true)};
    double seconds[2] = {0};
    for (int turn = 0; turn < 2 * TICKS / TICKS_PER_TURN; turn++) { // Taking turns evens out any noise.
        double start = stopwatch_cpu_seconds();
        rig_step(worlds[turn % 2], TICKS_PER_TURN);
        seconds[turn % 2] += stopwatch_cpu_seconds() - start;
    }
    report_figure("bare step, µs", 1e6 * seconds[0] / TICKS);
    report_figure("controlled step, µs", 1e6 * seconds[1] / TICKS);
    report_at_most("added, as a share of the bare step", seconds[1] / seconds[0] - 1, 0.25);
    sim_destroy(worlds[0]);
    sim_destroy(worlds[1]);
}
