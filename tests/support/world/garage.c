#include "garage.h"

#include <stdio.h>

const char *const garage_presets[GARAGE_PRESETS] = {"reference", "sedan", "kart", "truck"};
static const double ride_heights[GARAGE_PRESETS] = {0.4, 0.5, 0.22, 0.95};

sim *garage_open(garage plan) {
    size_t preset = 0;
    while (plan.preset && strcmp(garage_presets[preset], plan.preset) != 0)
        preset++;
    const char *ground = "{'name': 'ground', 'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': "
                         "{'width': 20000, 'height': 2}}]}";
    return rig_world("{'tickRate': %u, 'gravity': {'x': %.9g, 'y': %.9g}, 'bodies': [%s%s%s],"
                     " 'vehicles': [{'name': 'car', 'preset': '%s', 'view': '%s', 'position': {'y': %g}%s}]}",
                     plan.rate ? plan.rate : 60, -9.81 * sin(plan.slope), -9.81 * cos(plan.slope),
                     plan.side ? ground : "", plan.side && plan.bodies ? ", " : "",
                     plan.bodies ? plan.bodies : "", garage_presets[preset], plan.side ? "side" : "topDown",
                     plan.side ? ride_heights[preset] : 0, plan.overrides ? plan.overrides : "");
}

void garage_drive(sim *world, const char *controls, ...) {
    char text[128];
    va_list arguments;
    va_start(arguments, controls);
    vsnprintf(text, sizeof text, controls, arguments);
    va_end(arguments);
    rig_do(world, "{'drive': {'body': 'car', %s}}", text);
}

void garage_run(sim *world, double seconds) {
    rig_step(world, (int)lround(seconds * sim_settings_of(world)->tick_rate));
}

double garage_speed(const sim *world) {
    return vec2_rotate(rig_velocity(world, "car"), -rig_body(world, "car").angle).x;
}

double garage_time_to(sim *world, double speed) {
    unsigned rate = sim_settings_of(world)->tick_rate;
    double before = garage_speed(world), way = speed > before ? 1 : -1;
    for (unsigned tick = 0; tick < 120 * rate; tick++) {
        rig_step(world, 1);
        double now = garage_speed(world);
        if (way * (now - speed) >= 0)
            return (tick + (speed - before) / (now - before)) / rate;
        before = now;
    }
    return INFINITY;
}

const pb_vehicle_state *garage_state(const sim *world) {
    static sim_vehicle_storage storage;
    return sim_vehicle_state(rig_entity(world, "car"), &storage);
}

const pb_telemetry *garage_telemetry(const sim *world) {
    static sim_telemetry_storage storage;
    return sim_vehicle_telemetry(world, rig_entity(world, "car"), &storage);
}
