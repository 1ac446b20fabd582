// However hard a player drives, no built-in scene lets it out.

#include "characters.h"
#include "rules.h"
#include "scenes.h"
#include "test_world.h"

#include <string.h>

enum { DIRECTIONS = 8 };

typedef struct {
    const char *scene;
    box2 inside;
    int seconds; // that it takes to cross, and then some
} enclosure;

static const enclosure enclosures[] = {
    {"arena", {{-20, -20}, {20, 20}}, 3},    {"hills", {{-160, -30}, {620, 60}}, 60},
    {"pendulums", {{-22, 0}, {22, 9}}, 6},   {"platformer", {{1, -26.5}, {71, -1}}, 6},
    {"playground", {{-20, 0}, {20, 12}}, 6}, {"shooter", {{-20, -20}, {20, 20}}, 4},
    {"track", {{-210, -90}, {210, 90}}, 15},
};

static sim *start(const char *scene) {
    fault why;
    sim *world = scenes_build(scene, &sim_default_limits, &why);
    require(world, "%s", fault_describe(&why).text);
    return world;
}

// As a player would, with its keys held in that direction.
static void push(sim *world, const sim_entity *seat, vec2 way, bool jump) {
    fault why;
    bool taken;
    if (sim_body_is_vehicle(seat))
        taken = test_world_try_as(world, seat->id, &why,
                                  "{'input': {'body': %u, 'drive': {'throttle': 1, 'steer': %g}}}", seat->id,
                                  way.y / 20);
    else if (sim_body_is_character(seat))
        taken = test_world_try_as(
            world, seat->id, &why, "{'input': {'body': %u, 'walk': {'speed': %g, 'jump': %s, 'drop': %s}}}",
            seat->id, 100 * way.x, jump ? "true" : "false", way.y < -0.5 ? "true" : "false");
    else
        taken =
            test_world_try_as(world, seat->id, &why,
                              "{'input': {'body': %u, 'targetVelocity': {'velocity': {'x': %g, 'y': %g}}}}",
                              seat->id, 100 * way.x, 100 * way.y);
    require(taken, "%s", fault_describe(&why).text);
}

static void drive_hard(const enclosure *test, int direction) {
    sim *world = start(test->scene);
    vec2 way = vec2_rotate(vec2_of(1, 0), direction * 2 * M_PI / DIRECTIONS);
    for (int tick = 0; tick < test->seconds * 60; tick++) {
        for (size_t i = 0; i < sim_body_count(world); i++) {
            const sim_entity *seat = sim_body_at(world, i);
            if (!sim_body_is_seat(seat))
                continue;
            sim_state state = sim_body_state(seat);
            require(box2_contains(test->inside, vec2_of(state.x, state.y)),
                    "in %s, %s got out to (%g, %g) at tick %d", test->scene, seat->name, state.x, state.y,
                    tick);
            if (tick == 0 && way.x < -0.5 && sim_body_is_vehicle(seat))
                test_world_do(world, "{'shiftGear': {'body': %u, 'gear': -1}}", seat->id);
            if (tick % 20 == 0)
                push(world, seat, way, tick % 60 < 40);
        }
        assert_true(rules_run(world, NULL) && sim_step(world));
        sim_clear_events(world);
    }
    sim_destroy(world);
}

static void no_seat_gets_out_in_any_direction(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(enclosures); i++) {
        bool from_the_side = strcmp(enclosures[i].scene, "hills") == 0; // so its cars go only two ways
        for (int direction = 0; direction < DIRECTIONS; direction += from_the_side ? DIRECTIONS / 2 : 1)
            drive_hard(&enclosures[i], direction);
    }
}

static void every_scene_that_has_a_seat_is_tested(void **state) {
    (void)state;
    scene_names names = scenes_list();
    char *rest = names.text;
    for (const char *name; (name = strtok_r(rest, ", ", &rest));) {
        bool tested = false;
        for (size_t i = 0; i < COUNT_OF(enclosures); i++)
            tested |= strcmp(enclosures[i].scene, name) == 0;
        sim *world = start(name);
        require(tested || sim_seat_count(world) == 0, "%s has seats, and no row in `enclosures`", name);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_seat_gets_out_in_any_direction),
        cmocka_unit_test(every_scene_that_has_a_seat_is_tested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
