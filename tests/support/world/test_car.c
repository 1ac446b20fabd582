#include "test_car.h"

#include <stdio.h>

const char *const test_car_presets[TEST_CAR_PRESETS] = {"reference", "sedan", "kart", "truck"};
static const double ride_heights[TEST_CAR_PRESETS] = {0.4, 0.5, 0.22, 0.95};

sim *test_car_create(test_car_def plan) {
    size_t preset = 0;
    while (plan.preset && strcmp(test_car_presets[preset], plan.preset) != 0)
        preset++;
    const char *ground = "{'name': 'ground', 'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': "
                         "{'width': 20000, 'height': 2}}]}";
    return test_world_create(
        "{'tickRate': %u, 'gravity': {'x': %.9g, 'y': %.9g}, 'bodies': [%s%s%s],"
        " 'vehicles': [{'name': 'car', 'preset': '%s', 'view': '%s', 'position': {'y': %g}%s}]}",
        plan.rate ? plan.rate : 60, -9.81 * sin(plan.slope), -9.81 * cos(plan.slope), plan.side ? ground : "",
        plan.side && plan.bodies ? ", " : "", plan.bodies ? plan.bodies : "", test_car_presets[preset],
        plan.side ? "side" : "topDown", plan.side ? ride_heights[preset] : 0,
        plan.overrides ? plan.overrides : "");
}

void test_car_drive(sim *world, const char *controls, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, controls);
    vsnprintf(text, sizeof text, controls, arguments);
    va_end(arguments);
    test_world_do(world, "{'drive': {'body': 'car', %s}}", text);
}

void test_car_run(sim *world, double seconds) {
    test_world_step(world, (int)lround(seconds * sim_settings_of(world)->tick_rate));
}

double test_car_speed(const sim *world) {
    return vec2_rotate(test_world_velocity(world, "car"), -test_world_body(world, "car").angle).x;
}

double test_car_time_to(sim *world, double speed) {
    unsigned rate = sim_settings_of(world)->tick_rate;
    double before = test_car_speed(world), way = speed > before ? 1 : -1;
    for (unsigned tick = 0; tick < 120 * rate; tick++) {
        test_world_step(world, 1);
        double now = test_car_speed(world);
        if (way * (now - speed) >= 0)
            return (tick + (speed - before) / (now - before)) / rate;
        before = now;
    }
    return INFINITY;
}

const pb_vehicle_state *test_car_state(const sim *world) {
    static sim_vehicle_storage storage;
    return sim_vehicle_state(test_world_entity(world, "car"), &storage);
}

const pb_telemetry *test_car_telemetry(const sim *world) {
    static sim_telemetry_storage storage;
    return sim_vehicle_telemetry(world, test_world_entity(world, "car"), &storage);
}
