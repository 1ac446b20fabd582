#include "test_hero.h"

#include <stdio.h>

#define HALF_HEIGHT 0.9

sim *test_hero_create(test_hero_def def, const char *level, ...) {
    char *bodies;
    va_list arguments;
    va_start(arguments, level);
    require(vasprintf(&bodies, level, arguments) >= 0, "out of memory");
    va_end(arguments);
    sim *world = test_world_create(
        "{" EARTH ", 'tickRate': %d, 'bodies': [{'name': 'hero', 'position': {'x': %.9g, 'y': %.9g},"
        " 'shapes': [{'%s': {'width': 0.6, 'height': 1.8}}], 'limits': {'maxSpeed': 8, 'maxAcceleration': "
        "60},"
        " 'character': {%s}%s}, %s]}",
        def.rate ? def.rate : 60, def.feet.x, def.feet.y + HALF_HEIGHT + 0.005,
        def.shape == HERO_BOX ? "box" : "capsule", def.character ? def.character : "",
        def.extra ? def.extra : "", bodies);
    free(bodies);
    return world;
}

const char *test_hero_ground(int kind, const vec2 *profile, size_t count) {
    static char text[1 << 16];
    FILE *out = fmemopen(text, sizeof text, "w");
    const char *comma = "";
    if (kind == GROUND_CHAIN) {
        fputs("{'type': 'static', 'shapes': [{'chain': {'side': 'left', 'vertices': [", out);
        for (size_t i = 0; i < count; i++, comma = ",")
            fprintf(out, "%s{'x': %.9g, 'y': %.9g}", comma, profile[i].x, profile[i].y);
        fputs("]}}]}", out);
    }
    for (size_t i = 1; kind == GROUND_SLABS && i < count; i++) {
        vec2 a = profile[i - 1], b = profile[i];
        if (a.x == b.x)
            continue;
        fprintf(out,
                "%s{'type': 'static', 'shapes': [{'polygon': {'vertices': [{'x': %.9g, 'y': %.9g}, {'x': "
                "%.9g, 'y': %.9g},"
                " {'x': %.9g, 'y': -100}, {'x': %.9g, 'y': -100}]}}]}",
                comma, a.x, a.y, b.x, b.y, b.x, a.x);
        comma = ",";
    }
    require(ftell(out) < (long)sizeof text - 1, "too much ground");
    fclose(out);
    return text;
}

void test_hero_walk(sim *world, double speed, bool jump) {
    test_world_do(world, "{'walk': {'body': 'hero', 'speed': %.9g, 'jump': %s}}", speed,
                  jump ? "true" : "false");
}

static int ticks_in(const sim *world, double seconds) {
    return (int)lround(seconds * sim_settings_of(world)->tick_rate);
}

void test_hero_run(sim *world, double seconds) {
    test_world_step(world, ticks_in(world, seconds));
}

vec2 test_hero_feet(const sim *world) {
    return vec2_sub(test_world_position(world, "hero"), vec2_of(0, HALF_HEIGHT));
}

vec2 test_hero_velocity(const sim *world) {
    return test_world_velocity(world, "hero");
}

bool test_hero_is_grounded(const sim *world) {
    return sim_character_state(test_world_entity(world, "hero")).grounded;
}

double test_hero_peak(sim *world, double seconds) {
    double peak = -INFINITY;
    for (int tick = 0; tick < ticks_in(world, seconds); tick++) {
        test_world_step(world, 1);
        peak = greater(peak, test_hero_feet(world).y);
    }
    return peak;
}
