// A vehicle on the ground, off it, and under cruise control.

#include "scenes.h"
#include "test_car.h"

static void check_stands_still(sim *world, const char *controls) {
    test_car_drive(world, "%s", controls);
    test_car_run(world, 4);
    double start = test_world_body(world, "car").x, roll = test_car_state(world)->wheels[0]->roll;
    test_car_run(world, 60);
    assert_near(test_world_body(world, "car").x, start, 0.01);
    assert_near(test_car_state(world)->wheels[0]->roll, roll, 0.02);
}

static void braked_on_a_slope_it_stands_still_and_sleeps_and_unbraked_it_rolls(void **state) {
    (void)state;
    for (size_t i = 0; i < 4 * (size_t)TEST_CAR_PRESETS; i++) {
        double slope = (i % 2 ? 20 : -20) * DEGREE;
        sim *world = test_car_create((test_car_def){
            .preset = test_car_presets[i / 4], .side = true, .slope = slope, .rate = i % 4 < 2 ? 60 : 30});
        check_stands_still(world, "'brake': 1");
        assert_true(test_world_body(world, "car").asleep);
        check_stands_still(world, "'handbrake': 1");
        test_car_drive(world, "'brake': 0");
        test_car_run(world, 2);
        assert_near(test_car_speed(world) / (-2 * 9.81 * sin(slope)), 0.9, 0.1);
        sim_destroy(world);
    }
}

static void the_handbrake_alone_stops_it_from_rolling_on_a_slope(void **state) {
    (void)state;
    for (size_t i = 0; i < 4 * (size_t)TEST_CAR_PRESETS; i++) {
        sim *world = test_car_create((test_car_def){
            .preset = test_car_presets[i / 4], .side = true, .slope = (i % 2 ? 20 : -20) * DEGREE});
        test_car_run(world, i % 4 < 2 ? 0 : 0.15);
        check_stands_still(world, "'handbrake': 1");
        assert_true(test_world_body(world, "car").asleep);
        sim_destroy(world);
    }
}

static void a_kart_takes_a_kerb_without_turning_over(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){
        .preset = "kart",
        .side = true,
        .overrides = ", 'velocity': {'x': 10}",
        .bodies =
            "{'type': 'static', 'position': {'x': 55}, 'shapes': [{'box': {'width': 100, 'height': 0.2}}]}"});
    for (int tick = 0; tick < 180; tick++) {
        test_world_step(world, 1);
        assert_near(test_world_body(world, "car").angle, 0, 0.8);
    }
    assert_true(test_car_speed(world) > 5);
    sim_destroy(world);
}

static void cruise_control_slows_a_car_that_was_never_put_in_gear(void **state) {
    (void)state;
    for (size_t i = 0; i < TEST_CAR_PRESETS; i++) {
        sim *world = test_car_create((test_car_def){.preset = test_car_presets[i],
                                                    .side = true,
                                                    .slope = -8 * DEGREE,
                                                    .overrides = ", 'velocity': {'x': 20}"});
        test_world_do(world, "{'setTargetVelocity': {'body': 'car', 'velocity': {'x': 8}}}");
        test_car_run(world, 12);
        assert_near(test_car_speed(world), 8, 0.08);
        sim_destroy(world);
    }
}

static void it_holds_a_trailer_that_never_sleeps_on_a_slope(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){
        .side = true,
        .slope = 15 * DEGREE,
        .bodies = "{'name': 'trailer', 'position': {'x': -5, 'y': 0.5}, 'allowSleep': false,"
                  " 'shapes': [{'density': 700, 'friction': 0, 'box': {'width': 1, 'height': 1}}]}"});
    test_world_do(world, "{'createJoint': {'bodyA': 'car', 'bodyB': 'trailer', 'distance': {}}}");
    check_stands_still(world, "'brake': 1");
    assert_false(test_world_body(world, "car").asleep);
    sim_destroy(world);
}

static void left_alone_it_rolls_to_rest_with_still_wheels_and_sleeps(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * (size_t)TEST_CAR_PRESETS; i++) {
        sim *world = test_car_create((test_car_def){.preset = test_car_presets[i / 2], .side = i % 2});
        test_car_drive(world, "'throttle': 1");
        test_car_time_to(world, 5);
        test_car_drive(world, "'throttle': 0");
        test_car_run(world, 1);
        double start = test_world_body(world, "car").x, roll = test_car_state(world)->wheels[0]->roll;
        test_world_step(world, 1);
        double radius = (test_world_body(world, "car").x - start) /
                        angle_wrap(test_car_state(world)->wheels[0]->roll - roll);
        assert_near(radius, ((double[]){0.5, 0.32, 0.16, 0.52})[i / 2], 0.1 * radius);

        test_car_run(world, 60);
        assert_true(test_world_body(world, "car").asleep);
        assert_true(test_car_state(world)->engine_speed == 0 &&
                    test_car_telemetry(world)->wheels[2]->speed == 0);
        sim_destroy(world);
    }
}

static void a_light_brake_does_not_hold_it_against_the_throttle_but_a_full_one_does(void **state) {
    (void)state;
    for (int full = 0; full <= 1; full++) {
        sim *world = test_car_create((test_car_def){0});
        test_car_drive(world, "'throttle': 0.5, 'brake': %g", full ? 1 : 0.01);
        test_car_run(world, 3);
        assert_true(full ? fabsf(test_world_body(world, "car").x) < 0.01 : test_car_speed(world) > 3);
        sim_destroy(world);
    }
}

static void it_steers_left_by_ackermann_and_leans_out_of_the_turn(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){0});
    test_car_drive(world, "'steer': 1");
    test_world_step(world, 12);
    assert_near(test_car_state(world)->wheels[0]->steer, M_PI / 8, 1e-6); // half way, at 2.5 a second
    test_car_run(world, 2);
    assert_near(test_car_state(world)->wheels[1]->steer, atan(3 / (2.1 + 3)), 1e-6);
    assert_near(vec2_length(test_world_position(world, "car")), 0, 0); // It ignores the world's gravity.

    test_car_drive(world, "'steer': 1, 'throttle': 0.5");
    test_car_run(world, 2);
    const pb_telemetry *data = test_car_telemetry(world);
    assert_true(test_world_body(world, "car").angular_velocity > 0.5 && test_world_body(world, "car").y > 1);
    assert_true(data->wheels[3]->load > data->wheels[2]->load + 200 &&
                data->wheels[3]->load > data->wheels[1]->load);
    assert_near(data->wheels[0]->load + data->wheels[1]->load + data->wheels[2]->load + data->wheels[3]->load,
                1500 * 9.81, 0.1);
    sim_destroy(world);
}

static void in_reverse_the_same_steering_turns_it_the_other_way(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){0});
    test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': -1}}");
    test_car_drive(world, "'steer': 1, 'throttle': 0.3");
    test_car_run(world, 4);
    assert_true(test_car_speed(world) < -1 && test_world_body(world, "car").angular_velocity < -0.2 &&
                test_world_body(world, "car").y > 0);
    sim_destroy(world);
}

static void a_tyre_never_gives_more_than_its_grip_and_a_swerve_dies_away(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * (size_t)TEST_CAR_PRESETS; i++) {
        sim *world =
            test_car_create((test_car_def){.preset = test_car_presets[i / 2],
                                           .rate = i % 2 ? 30 : 60,
                                           .overrides = ", 'velocity': {'x': 25}, 'tyres': {'grip': 0.9}"});
        test_car_drive(world, "'throttle': 0.4, 'steer': 0.5");
        for (int tick = 0; tick < 15; tick++) {
            test_world_step(world, 1);
            const pb_telemetry *data = test_car_telemetry(world);
            for (size_t k = 0; k < 2; k++) // The rear ones have more.
                assert_true(hypotf(data->wheels[k]->longitudinal_force, data->wheels[k]->lateral_force) <=
                            0.9001 * data->wheels[k]->load);
        }
        test_car_drive(world, "'throttle': 0.4");
        test_car_run(world, 5);
        assert_near(test_world_body(world, "car").angular_velocity, 0, 0.01);
        assert_true(test_car_speed(world) > 10);
        sim_destroy(world);
    }
}

static void the_handbrake_swings_the_tail_out(void **state) {
    (void)state;
    double slides[2];
    for (int pulled = 0; pulled <= 1; pulled++) {
        sim *world =
            test_car_create((test_car_def){.preset = "sedan", .overrides = ", 'velocity': {'x': 15}"});
        test_car_drive(world, "'steer': 0.6, 'handbrake': %d", pulled);
        test_car_run(world, 1);
        slides[pulled] = fabsf(test_car_telemetry(world)->wheels[2]->slip_angle);
        sim_destroy(world);
    }
    assert_true(slides[0] < 0.15 && slides[1] > 0.5);
}

static void ice_makes_the_stop_longer_in_either_view(void **state) {
    (void)state;
    for (int side = 0; side <= 1; side++) {
        const char *ice[] = {"{'type': 'static', 'shapes': [{'box': {'width': 999, 'height': 9}, 'sensor': "
                             "true, 'grip': 0.2}]}",
                             "{'type': 'static', 'shapes': [{'segment': {'a': {'x': -9, 'y': 0.01}, 'b': "
                             "{'x': 999, 'y': 0.01}}, 'grip': 0.2}]}"};
        sim *world = test_car_create((test_car_def){
            .preset = "sedan", .side = side, .overrides = ", 'velocity': {'x': 10}", .bodies = ice[side]});
        test_car_drive(world, "'brake': 1");
        assert_near(test_car_time_to(world, 0.1), 10 / (0.2 * 9.81 * 1.07), 0.2);
        sim_destroy(world);
    }
}

static void in_the_air_it_falls_freely_and_it_lands_on_its_springs(void **state) {
    (void)state;
    for (size_t i = 0; i < 3 * (size_t)TEST_CAR_PRESETS; i++) {
        sim *world = test_car_create((test_car_def){.preset = test_car_presets[i / 3],
                                                    .side = true,
                                                    .rate = 30U << i % 3,
                                                    .overrides = ", 'chassis': {'drag': 0}"});
        double ride_height = test_world_body(world, "car").y;
        test_world_do(world, "{'teleport': {'body': 'car', 'position': {'y': 4}, 'velocity': {'x': 8}}}");
        test_car_drive(world, "'throttle': 0.5");
        test_world_step(world, 1);
        int gear = test_car_state(world)->gear;
        test_world_step(world, (int)sim_settings_of(world)->tick_rate / 2 - 1);
        assert_near(vec2_distance(test_world_velocity(world, "car"), vec2_of(8, -9.81 / 2)), 0, 1e-3);
        const pb_wheel_pose *pose = test_car_state(world)->wheels[0];
        assert_true(!pose->grounded && pose->jounce < 0 && test_car_telemetry(world)->wheels[0]->load == 0);
        assert_true(test_car_state(world)->target_gear == gear &&
                    fabsf(test_world_body(world, "car").angle) < 0.15);

        test_car_drive(world, "'brake': 0.3");
        test_car_run(world, 12);
        assert_true(test_world_body(world, "car").asleep && test_car_state(world)->wheels[0]->grounded);
        assert_near(test_world_body(world, "car").y, ride_height, 0.01);
        sim_destroy(world);
    }
}

static void it_crosses_the_hills_and_the_jump_upright(void **state) {
    (void)state;
    fault why;
    sim *world = scenes_build("hills", &sim_default_limits, &why);
    int flights = 0;
    for (int car = 1; car <= TEST_CAR_PRESETS; car++)
        test_world_do(world, "{'setTargetVelocity': {'body': 'car%d', 'velocity': {'x': 14}}}", car);
    while (test_world_body(world, "car4").x < 500) {
        assert_true(sim_tick(world) < 6000);
        test_world_step(world, 1);
        for (size_t i = 0; i < TEST_CAR_PRESETS; i++) {
            sim_vehicle_storage storage;
            const pb_vehicle_state *car = sim_vehicle_state(sim_vehicle_at(world, i), &storage);
            flights += !car->wheels[0]->grounded && !car->wheels[2]->grounded;
            assert_near(sim_body_state(sim_vehicle_at(world, i)).angle, 0, 1);
        }
    }
    assert_true(flights > 60 && test_world_body(world, "car1").x > 500 &&
                test_world_body(world, "car2").x > 500 && test_world_body(world, "car3").x > 500);
    sim_destroy(world);
}

static void a_sleeping_car_rides_a_lift_and_falls_when_it_goes(void **state) {
    (void)state;
    sim *world = test_car_create(
        (test_car_def){.side = true,
                       .bodies = "{'name': 'lift', 'type': 'kinematic', 'position': {'y': "
                                 "-0.09}, 'shapes': [{'box': {'width': 9, 'height': 0.2}}]}"});
    test_car_drive(world, "'brake': 1");
    test_car_run(world, 3);
    assert_true(test_world_body(world, "car").asleep);
    test_world_do(
        world, "{'setTargetPosition': {'body': 'lift', 'position': {'x': 6, 'y': 5}, 'maxAcceleration': 2}}");
    test_car_run(world, 8);
    assert_near(vec2_distance(test_world_position(world, "car"), vec2_of(6, 5.5)), 0, 0.1);
    test_world_do(world, "{'destroyBody': {'body': 'lift'}}");
    test_car_run(world, 5);
    assert_near(test_world_body(world, "car").y, 0.4, 0.01);
    sim_destroy(world);
}

static void its_weight_bears_on_what_it_stands_on(void **state) {
    (void)state;
    sim *world = test_car_create(
        (test_car_def){.side = true,
                       .bodies = "{'name': 'scales', 'position': {'y': 2}, 'gravityScale': 0, "
                                 "'shapes': [{'density': 1000, 'box': {'width': 5, 'height': 0.2}}]}"});
    test_world_do(world,
                  "{'createJoint': {'bodyA': 'ground', 'bodyB': 'scales', 'prismatic': {'axis': {'y': 1}}}}");
    test_world_do(world, "{'createJoint': {'bodyA': 'ground', 'bodyB': 'scales', 'distance': {'spring': "
                         "{'frequency': 1.5, 'dampingRatio': 1}}}}");
    test_world_do(world, "{'teleport': {'body': 'car', 'position': {'y': 2.5}}}");
    test_car_run(world, 10);
    assert_near(2 - test_world_body(world, "scales").y, 1500 * 9.81 / (1000 * pow(3 * M_PI, 2)), 0.01);
    sim_destroy(world);
}

static void it_hits_a_wall_without_passing_through_and_backs_away(void **state) {
    (void)state;
    for (int side = 0; side <= 1; side++) {
        sim *world =
            test_car_create((test_car_def){.side = side,
                                           .overrides = ", 'velocity': {'x': 50}",
                                           .bodies = "{'type': 'static', 'position': {'x': 40}, 'shapes': "
                                                     "[{'box': {'width': 0.2, 'height': 40}}]}"});
        test_car_drive(world, "'throttle': 1");
        test_car_run(world, 5);
        assert_near(test_world_body(world, "car").x, 37.4, 0.1);
        assert_near(test_world_body(world, "car").angle, 0, 0.1);
        test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': -1}}");
        assert_true(test_car_time_to(world, -5) < 4);
        sim_destroy(world);
    }
}

static void cruise_control_reaches_and_holds_a_speed_either_way_and_stops(void **state) {
    (void)state;
    const double speeds[] = {15, 6, -3, 4, 0};
    for (size_t i = 0; i < 3 * (size_t)TEST_CAR_PRESETS; i++) {
        sim *world = test_car_create((test_car_def){
            .preset = test_car_presets[i / 3], .side = i % 3 > 0, .slope = (i % 3 == 1 ? 4 : -4) * DEGREE});
        for (size_t k = 0; k < COUNT_OF(speeds); k++) {
            sim_clear_events(world);
            test_world_do(world,
                          "{'setTargetVelocity': {'body': 'car', 'velocity': {'x': %g}, 'local': true, "
                          "'maxAcceleration': 3}}",
                          speeds[k]);
            test_car_run(world, 25);
            require(fabs(test_car_speed(world) - speeds[k]) < 0.02, "case %zu: %g for %g", i,
                    test_car_speed(world), speeds[k]);
            assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_REACHED), 1);
            assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_BLOCKED), 0);
        }
        assert_true(test_world_body(world, "car").asleep);
        sim_destroy(world);
    }
}

static void heading_hold_turns_it_by_steering_without_overshoot(void **state) {
    (void)state;
    const double speeds[] = {6, 20, -4};
    for (size_t i = 0; i < COUNT_OF(speeds) * TEST_CAR_PRESETS; i++) {
        sim *world = test_car_create((test_car_def){.preset = test_car_presets[i / 3]});
        test_world_do(world, "{'setTargetAngle': {'body': 'car', 'angle': 2}}");
        test_car_run(world, 1);
        assert_near(test_world_body(world, "car").angle, 0, 0); // It cannot turn on the spot.
        test_world_do(world, "{'setTargetAngle': {'body': 'car', 'angle': 0}}");
        test_world_do(world, "{'setTargetVelocity': {'body': 'car', 'velocity': {'x': %g}, 'local': true}}",
                      speeds[i % 3]);
        test_car_run(world, 20);
        test_world_do(world, "{'setTargetAngle': {'body': 'car', 'angle': 2}}");
        test_world_turn turn = test_world_watch_turn(world, "car", 2, 1200);
        require(turn.settled < 1000 && turn.overshoot < DEGREE, "case %zu: tick %d, %g°", i, turn.settled,
                turn.overshoot / DEGREE);
        sim_destroy(world);
    }
}

static void a_target_velocity_alone_steers_it_too_until_the_driver_takes_over(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){.preset = "sedan"});
    test_car_drive(world, "'steer': -1");
    test_world_do(world, "{'setTargetVelocity': {'body': 'car', 'velocity': {'x': -6, 'y': 8}}}");
    test_car_run(world, 15);
    assert_near(vec2_distance(test_world_velocity(world, "car"), vec2_of(-6, 8)), 0, 0.02);
    test_car_drive(world, "'brake': 1");
    test_car_run(world, 3);
    assert_near(test_car_speed(world), 0, 1e-3);
    sim_destroy(world);
}

static void a_departing_driver_lets_go_of_the_pedals(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){0});
    test_world_do(world, "{'input': {'body': 'car', 'drive': {'throttle': 1, 'steer': 1}}}");
    test_car_run(world, 1);
    assert_true(test_car_telemetry(world)->throttle == 1);
    test_world_come_and_go(world, TEST_WORLD_CLIENT, test_world_entity(world, "car")->id);
    test_car_run(world, 1);
    assert_true(test_car_telemetry(world)->throttle == 0 && test_car_telemetry(world)->steer == 0);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(braked_on_a_slope_it_stands_still_and_sleeps_and_unbraked_it_rolls),
        cmocka_unit_test(the_handbrake_alone_stops_it_from_rolling_on_a_slope),
        cmocka_unit_test(a_kart_takes_a_kerb_without_turning_over),
        cmocka_unit_test(cruise_control_slows_a_car_that_was_never_put_in_gear),
        cmocka_unit_test(it_holds_a_trailer_that_never_sleeps_on_a_slope),
        cmocka_unit_test(left_alone_it_rolls_to_rest_with_still_wheels_and_sleeps),
        cmocka_unit_test(a_light_brake_does_not_hold_it_against_the_throttle_but_a_full_one_does),
        cmocka_unit_test(it_steers_left_by_ackermann_and_leans_out_of_the_turn),
        cmocka_unit_test(in_reverse_the_same_steering_turns_it_the_other_way),
        cmocka_unit_test(a_tyre_never_gives_more_than_its_grip_and_a_swerve_dies_away),
        cmocka_unit_test(the_handbrake_swings_the_tail_out),
        cmocka_unit_test(ice_makes_the_stop_longer_in_either_view),
        cmocka_unit_test(in_the_air_it_falls_freely_and_it_lands_on_its_springs),
        cmocka_unit_test(it_crosses_the_hills_and_the_jump_upright),
        cmocka_unit_test(a_sleeping_car_rides_a_lift_and_falls_when_it_goes),
        cmocka_unit_test(its_weight_bears_on_what_it_stands_on),
        cmocka_unit_test(it_hits_a_wall_without_passing_through_and_backs_away),
        cmocka_unit_test(cruise_control_reaches_and_holds_a_speed_either_way_and_stops),
        cmocka_unit_test(heading_hold_turns_it_by_steering_without_overshoot),
        cmocka_unit_test(a_target_velocity_alone_steers_it_too_until_the_driver_takes_over),
        cmocka_unit_test(a_departing_driver_lets_go_of_the_pedals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
