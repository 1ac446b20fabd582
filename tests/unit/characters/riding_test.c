// A character among bodies that move.

#include "test_hero.h"

#define DECK                                                                                                 \
    "'name': 'deck', 'shapes': [{'box': {'width': 8, 'height': 0.5, 'center': {'y': -0.25}}, 'density': 5}]"

static vec2 feet_on_deck(const sim *world) {
    return vec2_rotate(vec2_sub(test_hero_feet(world), test_world_position(world, "deck")),
                       -test_world_body(world, "deck").angle);
}

static void it_rides_a_platform_for_a_minute_without_drifting(void **state) {
    (void)state;
    static const struct {
        vec2 velocity;
        double spin;
    } rides[] = {{{3, 0}, 0}, {{0, 4}, 0}, {{-7, 5}, 0}, {{0.005, 0}, 0}, {{0, 0}, 0.3}, {{2, -1}, -0.3}};
    for (size_t i = 0; i < HERO_SHAPES * COUNT_OF(rides); i++) {
        sim *world = test_hero_create((test_hero_def){.shape = (int)i % 2, .feet = {2.5, 0}},
                                      "{'type': 'kinematic', " DECK "}");
        test_hero_run(world, 1);
        double start = feet_on_deck(world).x;
        // It goes to and fro, and turns round at once.
        for (int second = 0; second < 60; second++) {
            double way = (second + 1) % 4 < 2 ? 1 : -1;
            test_world_do(
                world,
                "{'teleport': {'body': 'deck', 'velocity': {'x': %g, 'y': %g}, 'angularVelocity': %g}}",
                way * rides[i / 2].velocity.x, way * rides[i / 2].velocity.y, way * rides[i / 2].spin);
            test_hero_run(world, 1);
            require(test_hero_is_grounded(world) && fabs(feet_on_deck(world).x - start) < 0.005,
                    "ride %zu has drifted by %g m after %d s", i, feet_on_deck(world).x - start, second + 1);
        }
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_LANDED), 0);
        sim_destroy(world);
    }
}

static void it_rides_a_dynamic_platform_that_is_driven_or_falls(void **state) {
    (void)state;
    for (int shape = 0; shape < HERO_SHAPES; shape++) {
        sim *world = test_hero_create((test_hero_def){.shape = shape, .feet = {1, 0}},
                                      "{'fixedRotation': true, " DECK "}");
        for (int second = 0; second < 60; second++) {
            test_world_do(world,
                          "{'setTargetVelocity': {'body': 'deck', 'velocity': {'x': %d, 'y': 1}, "
                          "'maxAcceleration': 15}}",
                          second % 2 ? 3 : -2);
            test_hero_run(world, 1);
            assert_near(feet_on_deck(world).x, 1, 0.01);
        }
        test_world_do(world, "{'clearTargets': {'body': 'deck'}}");
        test_hero_run(world, 5);
        assert_true(test_hero_is_grounded(world) && test_hero_velocity(world).y < -45);
        assert_near(feet_on_deck(world).x, 1, 0.01);
        sim_destroy(world);
    }
}

static void it_walks_relative_to_a_platform_and_keeps_its_velocity_in_a_jump(void **state) {
    (void)state;
    for (int i = 0; i < 2 * HERO_SHAPES; i++) {
        sim *world = test_hero_create((test_hero_def){.shape = i % 2, .feet = {-2, 0}},
                                      "{'type': '%s', 'fixedRotation': true, " DECK "}",
                                      i < 2 ? "kinematic" : "dynamic");
        test_world_do(
            world,
            "{'setTargetVelocity': {'body': 'deck', 'velocity': {'x': 12, 'y': 2}, 'maxAcceleration': 15}}");
        test_hero_run(world, 2);
        test_hero_walk(world, 2, false);
        test_hero_run(world, 1);
        assert_near(test_hero_velocity(world).x, 14, 0.04);
        test_hero_walk(world, 0, false);
        test_hero_run(world, 0.5);
        double start = feet_on_deck(world).x;
        test_hero_walk(world, 0, true);
        test_hero_run(world, 0.65);
        assert_near(feet_on_deck(world).y, 2, 0.06);
        test_hero_run(world, 1);
        assert_true(test_hero_is_grounded(world));
        assert_near(feet_on_deck(world).x, start, 0.02);
        sim_destroy(world);
    }
}

static void it_falls_when_the_ground_goes_from_under_it_in_its_sleep(void **state) {
    (void)state;
    static const char *const removals[] = {"{'destroyBody': {'body': 'floor'}}",
                                           "{'teleport': {'body': 'floor', 'position': {'y': -90}}}",
                                           "{'updateBody': {'body': 'floor', 'filter': {'mask': 0}}}"};
    for (size_t i = 0; i < COUNT_OF(removals); i++) {
        sim *world = test_hero_create((test_hero_def){0}, FLOOR);
        test_hero_run(world, 2);
        test_world_do(world, "%s", removals[i]);
        test_hero_run(world, 1);
        assert_near(test_hero_velocity(world).y, -9.8, 0.2);
        assert_false(test_hero_is_grounded(world));
        sim_destroy(world);
    }
}

static void it_pushes_a_crate_unless_that_is_too_heavy(void **state) {
    (void)state;
    for (int i = 0; i < 2 * HERO_SHAPES; i++) {
        sim *world = test_hero_create((test_hero_def){.shape = i % 2},
                                      FLOOR ", {'name': 'crate', 'position': {'x': 2, 'y': 0.5},"
                                            " 'shapes': [{'box': {'width': 1, 'height': 1}, 'density': %d}]}",
                                      i < 2 ? 2 : 100);
        test_hero_walk(world, 3, false);
        assert_near(test_hero_peak(world, 3), 0, 0.02);
        assert_near(test_world_velocity(world, "crate").x, i < 2 ? 3 : 0, 0.2);
        sim_destroy(world);
    }
}

static void it_lands_on_a_crate_sleeps_there_and_walks_off_without_kicking_it_away(void **state) {
    (void)state;
    for (int shape = 0; shape < HERO_SHAPES; shape++) {
        sim *world = test_hero_create((test_hero_def){.shape = shape, .feet = {0, 2}},
                                      FLOOR ", {'name': 'crate', 'position': {'y': 0.5}, " SQUARE "}");
        test_hero_run(world, 3);
        assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_LANDED)->landed->ground, 3);
        assert_true(test_world_body(world, "hero").asleep);
        test_hero_walk(world, 5, false);
        test_hero_run(world, 2);
        assert_near(test_hero_feet(world).x, 9.8, 0.2);
        assert_near(test_world_position(world, "crate").x, 0, 0.1);
        sim_destroy(world);
    }
}

static void it_lands_but_once_on_a_crate_that_is_lighter_than_itself(void **state) {
    (void)state;
    for (int i = 0; i < 3 * HERO_SHAPES; i++) {
        sim *world =
            test_hero_create((test_hero_def){.shape = i % 2, .rate = 30 << i / 2, .feet = {0, 3}},
                             FLOOR ", {'position': {'y': 0.5}, 'shapes': [{'box': {'width': 1, 'height': 1},"
                                   " 'density': 0.14}]}");
        test_hero_run(world, 2);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_LANDED), 1);
        sim_destroy(world);
    }
}

static void it_boards_a_moving_platform_without_leaving_the_ground(void **state) {
    (void)state;
    for (int i = 0; i < 40; i++) {
        sim *world = test_hero_create(
            (test_hero_def){.shape = i % 2, .rate = 120, .feet = {0.001 * i, 0}},
            "{'type': 'static', 'position': {'x': 0.5, 'y': -0.5}, " SQUARE "},"
            " {'type': 'kinematic', 'position': {'x': 5.4}, 'velocity': {'x': -1}, " DECK "}");
        test_hero_walk(world, 3, false);
        test_hero_run(world, 1);
        assert_near(test_hero_velocity(world).x, 2, 0.04);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_LANDED), 0);
        sim_destroy(world);
    }
}

static void two_that_meet_head_on_hold_each_other(void **state) {
    (void)state;
    for (int i = 0; i < 30; i++) {
        sim *world =
            test_hero_create((test_hero_def){.rate = 30 << i % 3},
                             FLOOR ", {'name': 'twin', 'position': {'x': %g, 'y': 0.905}, 'character': {},"
                                   " 'limits': {'maxAcceleration': 60},"
                                   " 'shapes': [{'capsule': {'width': 0.6, 'height': 1.8}}]}",
                             2 + 0.01 * i);
        test_hero_walk(world, 5, false);
        test_world_do(world, "{'walk': {'body': 'twin', 'speed': -5}}");
        assert_near(test_hero_peak(world, 1), 0, 0.02);
        assert_near(test_hero_velocity(world).x, 0, 0.05);
        sim_destroy(world);
    }
}

// Its 1 kg at 3 m from the pivot lifts 0.95 kg at 3 m, and not 1.05 kg.
static void it_loads_a_see_saw_with_its_weight(void **state) {
    (void)state;
    for (int heavy = 0; heavy < 2; heavy++) {
        sim *world = test_hero_create((test_hero_def){.feet = {3, 0.01}},
                                      "{'name': 'post', 'type': 'static'}, {'name': 'deck', 'shapes': "
                                      "[{'box': {'width': 8, 'height': 0.02}}]},"
                                      " {'position': {'x': -3, 'y': 0.52}, 'shapes': [{'box': {'width': 1, "
                                      "'height': 1}, 'friction': 1, 'density': %g}]}",
                                      heavy ? 1.05 : 0.95);
        test_world_do(world,
                      "{'createJoint': {'bodyA': 'post', 'bodyB': 'deck', 'revolute': {'limit': {'lower': "
                      "-0.2, 'upper': 0.2}}}}");
        test_hero_run(world, 5);
        assert_near(test_world_body(world, "deck").angle, heavy ? 0.2 : -0.2, 0.04);
        assert_near(feet_on_deck(world).x, 3, 0.02);
        sim_destroy(world);
    }
}

static void a_see_saw_flings_it_when_a_weight_falls_on_the_other_end(void **state) {
    (void)state;
    sim *world = test_hero_create(
        (test_hero_def){.feet = {3, 0.11}},
        "{'name': 'post', 'type': 'static'}, {'name': 'deck', 'shapes': [{'box': {'width': 8, 'height': "
        "0.2}}]},"
        " {'position': {'x': -3, 'y': 6}, 'shapes': [{'box': {'width': 1, 'height': 1}, 'density': 30}]}");
    test_world_do(
        world, "{'createJoint': {'bodyA': 'post', 'bodyB': 'deck', 'revolute': {'limit': {'upper': 0.4}}}}");
    assert_true(test_hero_peak(world, 3) > 4);
    sim_destroy(world);
}

static void it_takes_knock_back(void **state) {
    (void)state;
    for (int up = 0; up <= 4; up += 4) {
        sim *world = test_hero_create((test_hero_def){0}, FLOOR);
        test_hero_run(world, 2);
        double mass = test_world_weigh(world, "hero").mass;
        test_world_do(world, "{'applyImpulse': {'body': 'hero', 'impulse': {'x': %g, 'y': %g}}}", 12 * mass,
                      up * mass);
        assert_near(test_hero_peak(world, 3), up * up / (2 * 9.8), 0.05);
        assert_near(test_hero_feet(world).x, 12 * 2 * up / 9.8 + 12 * 12 / (2 * 60.0), 2 * 12 / 60.0);
        sim_destroy(world);
    }
}

static void a_wall_that_moves_pushes_it_along(void **state) {
    (void)state;
    sim *world =
        test_hero_create((test_hero_def){0}, FLOOR ", {'type': 'kinematic', 'position': {'x': -2, 'y': 1},"
                                                   " 'velocity': {'x': 2}, " SQUARE "}");
    test_hero_walk(world, -8, false);
    assert_near(test_hero_peak(world, 3), 0, 0.02);
    assert_near(test_hero_feet(world).x, 4.8, 0.03);
    sim_destroy(world);
}

static void it_cannot_drive_a_cart_by_pushing_what_stands_on_it(void **state) {
    (void)state;
    sim *world = test_hero_create(
        (test_hero_def){0}, "{'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': {'width': 99, "
                            "'height': 1}, 'friction': 0}]},"
                            " {" DECK "}, {'name': 'crate', 'position': {'x': 1, 'y': 0.51}, " SQUARE "}");
    test_world_do(world, "{'createJoint': {'bodyA': 'crate', 'bodyB': 'deck', 'weld': {}}}");
    test_hero_walk(world, 8, false);
    test_hero_run(world, 1);
    double first = test_world_velocity(world, "deck").x;
    test_hero_run(world, 10);
    assert_near(test_world_velocity(world, "deck").x, first, 0.05);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_rides_a_platform_for_a_minute_without_drifting),
        cmocka_unit_test(it_rides_a_dynamic_platform_that_is_driven_or_falls),
        cmocka_unit_test(it_walks_relative_to_a_platform_and_keeps_its_velocity_in_a_jump),
        cmocka_unit_test(it_falls_when_the_ground_goes_from_under_it_in_its_sleep),
        cmocka_unit_test(it_pushes_a_crate_unless_that_is_too_heavy),
        cmocka_unit_test(it_lands_on_a_crate_sleeps_there_and_walks_off_without_kicking_it_away),
        cmocka_unit_test(it_lands_but_once_on_a_crate_that_is_lighter_than_itself),
        cmocka_unit_test(it_boards_a_moving_platform_without_leaving_the_ground),
        cmocka_unit_test(two_that_meet_head_on_hold_each_other),
        cmocka_unit_test(it_loads_a_see_saw_with_its_weight),
        cmocka_unit_test(a_see_saw_flings_it_when_a_weight_falls_on_the_other_end),
        cmocka_unit_test(it_takes_knock_back),
        cmocka_unit_test(a_wall_that_moves_pushes_it_along),
        cmocka_unit_test(it_cannot_drive_a_cart_by_pushing_what_stands_on_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
