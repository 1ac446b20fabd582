// Targets beyond a fixed angle or velocity, and how targets end.

#include "message.h"
#include "test_world.h"

static const char *const types[] = {"dynamic", "kinematic"};

// How far the body's `forward` axis, given as an angle, points away from a place.
static double aim_error(const sim *world, const char *name, double forward, vec2 place) {
    vec2 offset = vec2_sub(place, test_world_position(world, name));
    return angle_wrap(atan2(offset.y, offset.x) - forward - test_world_body(world, name).angle);
}

static void a_moving_body_keeps_any_axis_facing_a_point(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        sim *world = test_world_create(
            "{'bodies': [{'name': 'b', 'type': '%s', 'position': {'x': -10}, 'velocity': {'x': 5},"
            " 'shapes': [{'circle': {'radius': 0.5, 'center': {'x': 0.4}}}]}]}",
            types[i]);
        test_world_do(world, "{'setTargetAngle': {'body': 'b', 'point': {'y': 3}, 'forward': {'y': 2}}}");
        test_world_step(world, 30);
        for (int tick = 0; tick < 200; tick++) {
            test_world_step(world, 1);
            assert_near(aim_error(world, "b", M_PI / 2, vec2_of(0, 3)), 0, 0.01 * DEGREE);
        }
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 1);
        sim_destroy(world);
    }
}

static void a_hinged_barrel_tracks_a_circling_body_without_lag(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        uint64_t random = seed;
        unsigned rate = 30 + prng_below(&random, 200);
        double turning = prng_uniform(&random, -3, 3), off_centre = prng_uniform(&random, -2, 2);
        sim *world =
            test_world_create("{'tickRate': %u, " EARTH ", 'bodies': [{'name': 'post', 'type': 'static'},"
                              " {'name': 'gun', 'position': {'x': 1, 'y': 0.2}, 'shapes': [{'box': "
                              "{'width': 2, 'height': 0.2}}]},"
                              " {'name': 'prey', 'type': 'kinematic', 'position': {'x': %g, 'y': -8}}],"
                              " 'joints': [{'bodyA': 'post', 'bodyB': 'gun', 'revolute': {'anchor': {}}}],"
                              " 'targetAngles': [{'body': 'prey', 'angularVelocity': %g}, {'body': 'gun', "
                              "'track': 'prey', 'maxAcceleration': 40}],"
                              " 'targetVelocities': [{'body': 'prey', 'velocity': {'x': %g}, 'local': true, "
                              "'maxAcceleration': 10000}]}",
                              rate, off_centre, turning, 8 * turning);
        test_world_step(world, 2 * (int)rate);
        for (unsigned tick = 0; tick < 3 * rate; tick++) {
            test_world_step(world, 1);
            double error = aim_error(world, "gun", 0, test_world_position(world, "prey"));
            require(fabs(error) < 0.1 * DEGREE, "seed %ju: %g° behind", (uintmax_t)seed, error / DEGREE);
        }
        sim_destroy(world);
    }
}

static void a_body_on_the_point_that_it_faces_keeps_still(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', 'angle': 1, " SQUARE
                                   "}], 'targetAngles': [{'body': 'b', 'point': {}}]}");
    test_world_step(world, 60);
    assert_near(test_world_body(world, "b").angle, 1, 0);
    sim_destroy(world);
}

static void a_spin_is_reached_on_time_and_held_against_damping(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        sim *world = test_world_create(
            "{'bodies': [{'name': 'b', 'type': '%s', 'angularDamping': 5, " SQUARE "}]}", types[i]);
        test_world_do(world,
                      "{'setTargetAngle': {'body': 'b', 'angularVelocity': -6, 'maxAcceleration': 12}}");
        test_world_step(world, 300);
        assert_near(test_world_body(world, "b").angular_velocity, -6, 1e-5);
        assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_REACHED)->tick, 30);
        sim_destroy(world);
    }
}

static void any_body_stops_on_a_position_within_two_ticks_of_the_bound_and_sleeps(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        uint64_t random = seed;
        unsigned rate = 10 + prng_below(&random, 231);
        double distance = prng_log_uniform(&random, 0.1, 50), speed = prng_uniform(&random, 2, 19);
        double acceleration = prng_log_uniform(&random, 2, 200), damping = prng_uniform(&random, 0, 5);
        vec2 ahead = vec2_rotate(vec2_of(1, 0), prng_uniform(&random, -M_PI, M_PI)),
             goal = vec2_scale(ahead, distance);
        sim *world = test_world_create(
            "{'tickRate': %u, " EARTH ", 'bodies': [{'name': 'b', 'type': '%s', 'linearDamping': %g,"
            " 'shapes': [{'density': %g, 'circle': {'radius': 1, 'center': {'x': 1}}}]}]}",
            rate, types[seed % 2], damping, prng_log_uniform(&random, 0.01, 1e4));
        test_world_do(
            world,
            "{'setTargetPosition': {'body': 'b', 'position': {'x': %.17g, 'y': %.17g}, 'maxSpeed': %.17g, "
            "'maxAcceleration': %.17g}}",
            goal.x, goal.y, speed, acceleration);

        double peak = lesser(speed, sqrt(distance * acceleration));
        for (int tick = 0; tick < (distance / peak + peak / acceleration) * rate + 2; tick++) {
            test_world_step(world, 1);
            require(vec2_dot(test_world_position(world, "b"), ahead) < distance + 1e-3, "seed %ju overshot",
                    (uintmax_t)seed);
        }
        require(test_world_count_events(world, PB_EVENT_KIND_REACHED) == 1, "seed %ju is late",
                (uintmax_t)seed);
        test_world_step(world, (int)rate);
        require(test_world_body(world, "b").asleep, "seed %ju is awake", (uintmax_t)seed);
        assert_near(vec2_distance(test_world_position(world, "b"), goal), 0, 1e-4);
        sim_destroy(world);
    }
}

static void a_weak_body_brakes_early_on_its_way_down(void **state) {
    (void)state;
    sim *world = test_world_create("{" EARTH
                                   ", 'bodies': [{'name': 'b', 'position': {'x': 3, 'y': 10}, " SQUARE "}]}");
    test_world_do(world, "{'setTargetPosition': {'body': 'b', 'position': {}, 'maxForce': 12}}");
    for (int tick = 0; tick < 400; tick++) {
        test_world_step(world, 1);
        assert_true(test_world_body(world, "b").y > -0.01);
    }
    assert_near(vec2_length(test_world_position(world, "b")), 0, 1e-3);
    sim_destroy(world);
}

static void a_body_that_is_moving_sideways_still_arrives(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', 'velocity': {'y': 10}, " SQUARE "}]}");
    test_world_do(world, "{'setTargetPosition': {'body': 'b', 'position': {'x': 5}, 'maxAcceleration': 10}}");
    test_world_step(world, 240);
    assert_near(vec2_distance(test_world_position(world, "b"), vec2_of(5, 0)), 0, 1e-3);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 0);
    sim_destroy(world);
}

static void a_local_axis_turns_with_the_body_and_leaves_the_other_free(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'name': 'b', 'angle': 1, 'velocity': {'x': %.9g, 'y': %.9g}, " SQUARE "}]}",
        -2 * sin(1), 2 * cos(1));
    test_world_do(world,
                  "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 5}, 'local': true, 'axes': 'x'}}");
    test_world_step(world, 30);
    assert_near(vec2_distance(vec2_rotate(test_world_velocity(world, "b"), -1), vec2_of(5, 2)), 0, 1e-5);
    sim_destroy(world);
}

static void a_rider_stays_on_a_slippery_platform_that_starts_and_stops(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH ", 'bodies': [{'name': 'deck', 'type': 'kinematic', 'shapes': [{'box': {'width': 3, "
        "'height': 1}, 'friction': 0}]},"
        " {'name': 'rider', 'position': {'y': 1.01}, " SQUARE "}],"
        " 'targetVelocities': [{'body': 'rider', 'velocity': {}, 'axes': 'x', 'relativeTo': 'deck'}]}");
    test_world_step(world, 60);
    for (int trip = 1; trip <= 6; trip++) {
        test_world_do(world,
                      "{'setTargetPosition': {'body': 'deck', 'position': {'x': %d}, 'maxAcceleration': 8}}",
                      trip % 2 * 20);
        for (int tick = 0; tick < 250; tick++) {
            test_world_step(world, 1);
            assert_near(test_world_body(world, "rider").x, test_world_body(world, "deck").x, 0.01);
        }
    }
    sim_destroy(world);
}

static void a_rider_on_a_free_cart_pushes_off_from_it(void **state) {
    (void)state;
    const double walks[] = {0, 1}, densities[] = {0.5, 10};
    for (size_t i = 0; i < 4; i++) {
        sim *world = test_world_create(
            "{" EARTH
            ", 'bodies': [{'name': 'rail', 'type': 'static'}, {'name': 'cart', 'velocity': {'x': 2},"
            " 'shapes': [{'density': %g, 'box': {'width': 20, 'height': 0.2}}]},"
            " {'name': 'rider', 'position': {'y': 0.6}, 'fixedRotation': true, " SQUARE "}],"
            " 'joints': [{'bodyA': 'rail', 'bodyB': 'cart', 'prismatic': {}}]}",
            densities[i / 2]);
        test_world_step(world, 1);
        test_world_do(
            world,
            "{'setTargetVelocity': {'body': 'rider', 'velocity': {'x': %g}, 'axes': 'x', 'relativeTo': "
            "'cart'}}",
            walks[i % 2]);
        test_world_step(world, 400);
        double cart = test_world_velocity(world, "cart").x, rider = test_world_velocity(world, "rider").x,
               mass = 4 * densities[i / 2];
        assert_near(rider - cart, walks[i % 2], 1e-3);
        assert_near(mass * cart + rider, mass * 2, 1e-2);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 1);
        sim_destroy(world);
    }
}

static void a_sleeper_falls_when_its_target_is_given_less_strength(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH
        ", 'bodies': [{'name': 'post', 'type': 'static'}, {'name': 'arm', 'position': {'x': 1}, " SQUARE "},"
        " {'name': 'drone', 'position': {'x': 9}, " SQUARE "}],"
        " 'joints': [{'bodyA': 'post', 'bodyB': 'arm', 'revolute': {'anchor': {}}}],"
        " 'targetAngles': [{'body': 'arm', 'angle': 0}], 'targetVelocities': [{'body': 'drone', 'velocity': "
        "{}}]}");
    test_world_step(world, 90);
    assert_true(test_world_body(world, "arm").asleep && test_world_body(world, "drone").asleep);
    test_world_do(world, "{'setTargetAngle': {'body': 'arm', 'angle': 0, 'maxTorque': 0.01}}");
    test_world_do(world, "{'setTargetVelocity': {'body': 'drone', 'velocity': {}, 'maxForce': 0.01}}");
    test_world_step(world, 30);
    assert_true(test_world_body(world, "arm").y < -0.5 && test_world_body(world, "drone").y < -1);
    sim_destroy(world);
}

static void a_rider_keeps_its_place_on_a_turntable(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'bodies': [{'name': 'table', 'type': 'kinematic', 'angularVelocity': 2},"
                          " {'name': 'rider', 'position': {'x': 3}, 'velocity': {'y': 6}, " SQUARE "}],"
                          " 'targetVelocities': [{'body': 'rider', 'velocity': {}, 'relativeTo': 'table'}]}");
    test_world_step(world, 3600);
    assert_near(vec2_distance(
                    vec2_rotate(test_world_position(world, "rider"), -test_world_body(world, "table").angle),
                    vec2_of(3, 0)),
                0, 0.01);
    sim_destroy(world);
}

static void a_target_acts_for_as_many_ticks_as_it_is_given(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', " SQUARE "}]}");
    test_world_do(world, "{'atTick': 5, 'seq': 3, 'setTargetVelocity': {'body': 'b', 'velocity': {'x': 50}, "
                         "'maxAcceleration': 6, 'expireAfter': 10}}");
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "b").x, 1, 1e-5);
    const pb_event *event = test_world_only_event(world, PB_EVENT_KIND_TARGET_ENDED);
    assert_true(event->tick == 14 && event->seq == 3 && event->target_ended->reason == PB_END_REASON_EXPIRED);
    sim_destroy(world);
}

static void a_target_ends_when_the_body_that_it_needs_is_destroyed(void **state) {
    (void)state;
    const char *commands[] = {"'setTargetAngle': {'track': 'other'",
                              "'setTargetVelocity': {'velocity': {}, 'relativeTo': 'other'"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        sim *world = test_world_create("{'bodies': [{'name': 'other', 'position': {'y': 5}, " SQUARE
                                       "}, {'name': 'b', " SQUARE "}]}");
        test_world_do(world, "{'seq': 8, %s, 'body': 'b'}}", commands[i]);
        test_world_step(world, 60);
        assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 1);
        test_world_do(world, "{'destroyBody': {'body': 'other'}}");
        test_world_do(world, "{'applyImpulse': {'body': 'b', 'impulse': {'x': 1}, 'angularImpulse': 1}}");
        test_world_step(world, 10);
        const pb_event *event = test_world_only_event(world, PB_EVENT_KIND_TARGET_ENDED);
        assert_true(event->seq == 8 && event->target_ended->reason == PB_END_REASON_REFERENCE_DESTROYED);
        assert_near(test_world_velocity(world, "b").x * test_world_body(world, "b").angular_velocity, 6,
                    1e-4);
        sim_destroy(world);
    }
}

static void a_wall_is_reported_once_and_the_target_is_reached_when_it_goes(void **state) {
    (void)state;
    const char *commands[] = {"'setTargetPosition': {'position': {'x': 9}",
                              "'setTargetVelocity': {'velocity': {'x': 3}"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        sim *world =
            test_world_create("{'bodies': [{'name': 'wall', 'type': 'static', 'position': {'x': 3}, " SQUARE
                              "}, {'name': 'b', " SQUARE "}]}");
        test_world_do(world, "{'seq': 8, %s, 'maxSpeed': 3, 'body': 'b'}}", commands[i]);
        test_world_step(world, 300);
        const pb_event *event = test_world_only_event(world, PB_EVENT_KIND_BLOCKED);
        assert_in_range(event->tick, 69, 73); // It gets there at tick 40.
        assert_true(event->seq == 8 && event->blocked->body == 2);
        test_world_do(world, "{'destroyBody': {'body': 'wall'}}");
        test_world_step(world, 300);
        assert_int_equal(sim_event_count(world), 2);
        assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_REACHED)->seq, 8);
        sim_destroy(world);
    }
}

static void slow_progress_and_a_long_stop_are_not_blockages(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', 'angularVelocity': -2, 'angularDamping': 0.1, "
                                   "'velocity': {'x': -9}, " SQUARE "}]}");
    test_world_do(world,
                  "{'setTargetAngle': {'body': 'b', 'angle': 0.5, 'maxTorque': 0.2, 'maxSpeed': 0.05}}");
    test_world_do(world, "{'setTargetPosition': {'body': 'b', 'position': {'x': 1}, 'maxForce': 1}}");
    test_world_step(world, 4000);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 2);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 0);
    sim_destroy(world);
}

// A target that is relative to a body takes the general path, and takes the angular one along.
static void routine_targets_move_a_body_exactly_as_others_do(void **state) {
    (void)state;
    static const char *const limits[][2] = {{"'maxAcceleration': 2", "'maxAcceleration': 3"},
                                            {"'maxTorque': 0.4", "'maxForce': 15"}};
    static const char *const references[] = {"", ", 'relativeTo': 'post'"};
    for (size_t i = 0; i < COUNT_OF(types) * COUNT_OF(limits); i++) {
        sim *worlds[2];
        for (size_t k = 0; k < COUNT_OF(worlds); k++) {
            worlds[k] = test_world_create(
                "{" EARTH ", 'bodies': [{'name': 'b', 'type': '%s', 'linearDamping': 0.3, " SQUARE "},"
                " {'name': 'crate', 'position': {'x': 2}, 'gravityScale': 0, " SQUARE "},"
                " {'name': 'post', 'type': 'static', 'position': {'y': 90}, " SQUARE "}]}",
                types[i % 2]);
            test_world_do(worlds[k], "{'setTargetAngle': {'body': 'b', 'angle': 2.5, %s}}", limits[i / 2][0]);
            test_world_do(worlds[k], "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 4}, %s%s}}",
                          limits[i / 2][1], references[k]);
        }
        for (int tick = 0; tick < 180; tick++) {
            test_world_step(worlds[0], 1);
            test_world_step(worlds[1], 1);
            sim_state routine = test_world_body(worlds[0], "b"), general = test_world_body(worlds[1], "b");
            assert_memory_equal(&routine, &general, offsetof(sim_state, asleep));
        }
        assert_true(test_world_position(worlds[0], "crate").x > 2);
        sim_destroy(worlds[0]);
        sim_destroy(worlds[1]);
    }
}

// The step that brings it back was not planned. What is reported then is part of the hash.
static void a_stopped_body_that_comes_back_reports_a_routine_target_as_any_other(void **state) {
    (void)state;
    static const char *const references[] = {"", ", 'relativeTo': 'post'"};
    size_t reached[2];
    for (size_t k = 0; k < COUNT_OF(references); k++) {
        sim *world =
            test_world_create("{'bounds': {'lower': {'x': -9, 'y': -1}, 'action': 'stop'}, 'bodies': ["
                              "{'name': 'b', 'velocity': {'y': -7}, " SQUARE "},"
                              " {'name': 'post', 'type': 'static', 'position': {'y': 9}, " SQUARE "}]}");
        test_world_step(world, 20);
        assert_true(test_world_position(world, "b").y < -1);
        test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 4}, 'expireAfter': 9%s}}",
                      references[k]);
        test_world_do(world, "{'applyImpulse': {'body': 'b', 'impulse': {'y': 30}}}");
        test_world_step(world, 1);
        assert_true(test_world_position(world, "b").y > -1);
        reached[k] = test_world_count_events(world, PB_EVENT_KIND_REACHED);
        sim_destroy(world);
    }
    assert_int_equal(reached[0], reached[1]);
}

static double listed_speed(const sim *world) {
    arena memory = {0};
    double speed = sim_list_targets(world, PB_NEW(get_targets), &memory, &(fault){0})->bodies[0]->velocity->x;
    arena_free(&memory);
    return speed;
}

static void new_limits_change_a_routine_target_from_the_next_tick(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', " SQUARE "}]}");
    test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 4}}}");
    test_world_step(world, 60);
    test_world_do(world, "{'updateBody': {'body': 'b', 'limits': {'maxSpeed': 1}}}");
    assert_near(listed_speed(world), 4, 1e-9);
    test_world_step(world, 60);
    assert_near(listed_speed(world), 1, 1e-9);
    assert_near(test_world_velocity(world, "b").x, 1, 1e-6);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moving_body_keeps_any_axis_facing_a_point),
        cmocka_unit_test(a_hinged_barrel_tracks_a_circling_body_without_lag),
        cmocka_unit_test(a_body_on_the_point_that_it_faces_keeps_still),
        cmocka_unit_test(a_spin_is_reached_on_time_and_held_against_damping),
        cmocka_unit_test(any_body_stops_on_a_position_within_two_ticks_of_the_bound_and_sleeps),
        cmocka_unit_test(a_weak_body_brakes_early_on_its_way_down),
        cmocka_unit_test(routine_targets_move_a_body_exactly_as_others_do),
        cmocka_unit_test(a_stopped_body_that_comes_back_reports_a_routine_target_as_any_other),
        cmocka_unit_test(new_limits_change_a_routine_target_from_the_next_tick),
        cmocka_unit_test(a_body_that_is_moving_sideways_still_arrives),
        cmocka_unit_test(a_local_axis_turns_with_the_body_and_leaves_the_other_free),
        cmocka_unit_test(a_rider_stays_on_a_slippery_platform_that_starts_and_stops),
        cmocka_unit_test(a_rider_on_a_free_cart_pushes_off_from_it),
        cmocka_unit_test(a_sleeper_falls_when_its_target_is_given_less_strength),
        cmocka_unit_test(a_rider_keeps_its_place_on_a_turntable),
        cmocka_unit_test(a_target_acts_for_as_many_ticks_as_it_is_given),
        cmocka_unit_test(a_target_ends_when_the_body_that_it_needs_is_destroyed),
        cmocka_unit_test(a_wall_is_reported_once_and_the_target_is_reached_when_it_goes),
        cmocka_unit_test(slow_progress_and_a_long_stop_are_not_blockages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
