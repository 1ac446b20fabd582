// A vehicle in a straight line: pulling away, shifting, and against PhysX.

#include "test_car.h"

#include <stdio.h>

#define KMH_100 (100 / 3.6)

typedef struct {
    double to_10, to_100, top_speed, stopping_distance, turning_radius;
} figures;

static figures measure(test_car_def plan) {
    figures got = {0};
    sim *world = test_car_create(plan);
    test_car_drive(world, "'throttle': 1");
    got.to_10 = test_car_time_to(world, 10);
    got.to_100 = (double)sim_tick(world) / plan.rate;
    got.to_100 += test_car_time_to(world, KMH_100);
    double start = test_world_body(world, "car").x;
    test_car_drive(world, "'brake': 1");
    test_car_run(world, 6);
    got.stopping_distance = test_world_body(world, "car").x - start;

    test_car_drive(world, "'throttle': 1");
    test_car_run(world, 70);
    got.top_speed = test_car_speed(world);

    test_world_do(world, "{'resetVehicle': {'body': 'car'}}");
    test_world_do(world, "{'setTargetVelocity': {'body': 'car', 'velocity': {'x': 2}, 'local': true}}");
    test_car_drive(world, "'steer': 1");
    test_car_run(world, 10);
    got.turning_radius =
        vec2_length(test_world_velocity(world, "car")) / test_world_body(world, "car").angular_velocity;
    sim_destroy(world);
    printf("%s, %3u Hz: %.2f s, %.2f s, %.1f m/s, %.1f m, %.2f m\n", plan.side ? "side" : "top ", plan.rate,
           got.to_10, got.to_100, got.top_speed, got.stopping_distance, plan.side ? 0 : got.turning_radius);
    return got;
}

static void check_near(figures got, figures wanted, test_car_def plan, double share) {
    assert_near(got.to_10 / wanted.to_10, 1, share);
    assert_near(got.to_100 / wanted.to_100, 1, share);
    assert_near(got.top_speed / lesser(wanted.top_speed, 2 * plan.rate), 1, share);
    assert_near(got.stopping_distance / wanted.stopping_distance, 1, share);
    if (!plan.side)
        assert_near(got.turning_radius / wanted.turning_radius, 1, share);
}

static void the_reference_is_near_physx_and_the_same_at_any_tick_rate(void **state) {
    (void)state;
    const figures physx = {2.67, 9.13, 75, 52.4, 4.43};
    for (int side = 0; side <= 1; side++) {
        test_car_def plan = {.side = side, .rate = 60};
        figures usual = measure(plan);
        check_near(usual, physx, plan, 0.08);
        for (plan.rate = 30; plan.rate <= 120; plan.rate *= 4) {
            figures other = measure(plan);
            check_near(other, physx, plan, 0.08);
            check_near(other, usual, plan, 0.05);
        }
    }
}

static void check_prompt_start(sim *world) {
    test_car_drive(world, "'throttle': 1");
    assert_near(test_car_time_to(world, 0.1), 0.125, 0.125);
    assert_int_equal(test_car_state(world)->gear, 1);
}

static void it_starts_at_once_whether_new_reset_or_long_asleep(void **state) {
    (void)state;
    for (size_t i = 0; i < 4 * (size_t)TEST_CAR_PRESETS; i++) {
        sim *world = test_car_create(
            (test_car_def){.preset = test_car_presets[i / 4], .side = i % 2, .rate = i % 4 < 2 ? 60 : 30});
        check_prompt_start(world);
        test_car_run(world, 9);
        test_world_do(world, "{'resetVehicle': {'body': 'car'}}");
        assert_true(test_car_state(world)->gear == 0 && test_car_state(world)->engine_speed == 0 &&
                    test_car_speed(world) == 0);
        check_prompt_start(world);

        test_car_run(world, 12);
        test_car_drive(world, "'brake': 1");
        test_car_run(world, 60);
        assert_true(test_world_body(world, "car").asleep);
        check_prompt_start(world);
        sim_destroy(world);
    }
}

static void it_pulls_away_on_a_light_throttle(void **state) {
    (void)state;
    for (size_t i = 0; i < 2 * (size_t)TEST_CAR_PRESETS; i++) {
        sim *world = test_car_create((test_car_def){.preset = test_car_presets[i / 2], .side = i % 2});
        test_car_run(world, 2);
        test_car_drive(world, "'throttle': %g", i < 2 ? 0.03 : 0.05);
        assert_true(test_car_time_to(world, 0.1) < 3);
        sim_destroy(world);
    }
}

static void a_steady_throttle_never_shifts_back_down(void **state) {
    (void)state;
    const double slopes[] = {0, 3, 6, 10, 15, 20};
    int upshifts = 0;
    for (size_t i = 0; i < COUNT_OF(slopes) * TEST_CAR_PRESETS; i++) {
        for (int percent = 20; percent <= 100; percent += 10) {
            double slope = slopes[i / TEST_CAR_PRESETS];
            sim *world = test_car_create((test_car_def){.preset = test_car_presets[i % TEST_CAR_PRESETS],
                                                        .side = slope > 0,
                                                        .slope = slope * DEGREE,
                                                        .rate = 30});
            test_car_drive(world, "'throttle': %g", percent / 100.0);
            for (int tick = 0, highest = 1; tick < 30 * 90; tick++) {
                test_world_step(world, 1);
                int gear = test_car_state(world)->target_gear;
                require(gear >= highest, "%s at %d%% on %g°: back to gear %d",
                        test_car_presets[i % TEST_CAR_PRESETS], percent, slope, gear);
                upshifts += gear - highest;
                highest = gear;
            }
            sim_destroy(world);
        }
    }
    assert_true(upshifts > 100);
}

static void it_shifts_up_on_a_climb_that_the_next_gear_can_take(void **state) {
    (void)state;
    const test_car_def plans[] = {{"truck", true, .slope = 8 * DEGREE},
                                  {"truck", true, .slope = 10 * DEGREE},
                                  {"reference", true, .slope = 20 * DEGREE}};
    const double speeds[] = {15, 11, 27};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        sim *world = test_car_create(plans[i]);
        test_car_drive(world, "'throttle': 1");
        require(test_car_time_to(world, speeds[i]) < 90, "case %zu: %g m/s in gear %d", i,
                test_car_speed(world), test_car_state(world)->gear);
        sim_destroy(world);
    }
}

static void it_shifts_down_for_a_hill_and_then_stays_there(void **state) {
    (void)state;
    sim *world = test_car_create(
        (test_car_def){.side = true, .slope = 12 * DEGREE, .overrides = ", 'velocity': {'x': 45}"});
    test_car_drive(world, "'throttle': 0.7");
    test_world_step(world, 1);
    int gear = test_car_state(world)->gear;
    assert_in_range(gear, 4, 5);
    for (int tick = 0; tick < 60 * 120; tick++) {
        test_world_step(world, 1);
        assert_in_range(test_car_state(world)->gear, 1, gear);
        gear = test_car_state(world)->gear;
    }
    assert_true(gear <= 3 && test_car_speed(world) > 5);
    sim_destroy(world);
}

// Flat for 300 m, and then a slope. The vehicle is at full throttle.
static sim *approach_hill(const char *preset, double degrees, unsigned rate, bool as_first_released) {
    sim *world = test_world_create("{" EARTH ", 'tickRate': %u, 'bodies': [{'type': 'static', 'shapes': "
                                   "[{'chain': {'vertices': [{'x': -20}, {'x': 300},"
                                   " {'x': 9300, 'y': %g}]}, 'friction': 1}]}], 'vehicles': [{'name': 'car', "
                                   "'preset': '%s', 'view': 'side', 'position': {'y': 1.5}}]}",
                                   rate, 9000 * tan(degrees * DEGREE), preset);
    world = as_first_released ? test_world_as_first_released(world) : world;
    test_car_drive(world, "'throttle': 1");
    return world;
}

// Returns the least speed on the hill.
static double climb(sim *world) {
    double least = INFINITY;
    for (unsigned tick = 0; tick < 90 * sim_settings_of(world)->tick_rate; tick++) {
        test_world_step(world, 1);
        least = test_world_position(world, "car").x > 300 ? lesser(least, test_car_speed(world)) : least;
    }
    return least;
}

static void the_truck_kicks_down_for_a_hill_but_not_in_an_old_recording(void **state) {
    (void)state;
    for (unsigned rate = 30; rate <= 120; rate *= 2) {
        sim *world = approach_hill("truck", 10, rate, false);
        assert_true(climb(world) > 11);
        assert_true(test_car_state(world)->gear == 4 && test_car_speed(world) > 12);
        sim_destroy(world);
    }
    sim *old = approach_hill("truck", 10, 60, true);
    assert_near(climb(old), 6, 1);
    sim_destroy(old);
}

static void after_a_kick_down_it_does_not_hunt(void **state) {
    (void)state;
    int downshifts = 0;
    for (size_t i = 0; i < TEST_CAR_PRESETS; i++) {
        for (int degrees = 2; degrees <= 20; degrees += 2) {
            sim *world = approach_hill(test_car_presets[i], degrees, 30, false);
            int gear = 1, turns = 0; // between shifting up and shifting down
            for (int tick = 0; tick < 30 * 120; tick++) {
                test_world_step(world, 1);
                int next = test_car_state(world)->target_gear;
                turns += turns % 2 ? next > gear : next < gear;
                downshifts += next < gear;
                gear = next;
            }
            require(turns <= 2, "%s on %d° turned %d times", test_car_presets[i], degrees, turns);
            sim_destroy(world);
        }
    }
    assert_true(downshifts > 15);
}

static void flooring_the_throttle_kicks_down_unless_the_gearbox_is_manual(void **state) {
    (void)state;
    for (int automatic = 0; automatic <= 1; automatic++) {
        sim *world = test_car_create((test_car_def){"sedan", .overrides = ", 'velocity': {'x': 22}"});
        test_car_drive(world, "'throttle': 0.3");
        test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': 4, 'immediate': true}}");
        test_car_run(world, 3);
        assert_int_equal(test_car_state(world)->target_gear, 4);
        test_world_do(world, "{'setAutomatic': {'body': 'car', 'automatic': %s}}",
                      automatic ? "true" : "false");
        test_car_drive(world, "'throttle': 1");
        test_car_run(world, 1);
        assert_int_equal(test_car_state(world)->target_gear < 4, automatic);
        sim_destroy(world);
    }
}

static void a_manual_shift_takes_its_time_unless_it_is_forced(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){0});
    test_world_do(world, "{'setAutomatic': {'body': 'car', 'automatic': false}}");
    test_car_drive(world, "'throttle': 1");
    test_car_run(world, 10);
    assert_int_equal(test_car_state(world)->gear, 1);
    assert_near(test_car_state(world)->engine_speed, 600, 0);

    test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': 3}}");
    test_world_step(world, 29);
    assert_true(test_car_state(world)->gear == 1 && test_car_state(world)->target_gear == 3 &&
                test_car_telemetry(world)->clutch_torque == 0);
    test_world_step(world, 1);
    assert_int_equal(test_car_state(world)->gear, 3);
    test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': 5, 'immediate': true}}");
    assert_int_equal(test_car_state(world)->gear, 5);
    sim_destroy(world);
}

static void in_neutral_the_engine_revs_and_nothing_moves(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){0});
    test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': 0}}");
    test_car_drive(world, "'throttle': 1");
    test_car_run(world, 5);
    assert_true(test_car_state(world)->engine_speed == 600 && test_car_speed(world) == 0);
    sim_destroy(world);
}

static void reverse_at_speed_slows_it_and_then_backs_it_up(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){0});
    test_car_drive(world, "'throttle': 1");
    test_car_run(world, 10);
    test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': -1}}");
    assert_near(test_car_time_to(world, 0), 4, 1); // no faster than the tyres' grip allows
    test_car_run(world, 20);
    assert_near(test_car_speed(world), -600 / 16.0 * 0.5, 0.3);
    assert_int_equal(test_car_state(world)->gear, -1);
    assert_near(test_world_body(world, "car").angle, 0, 1e-6);
    sim_destroy(world);
}

static void only_the_driven_wheels_pull(void **state) {
    (void)state;
    const char *layouts[] = {", 'differential': {'rear': false}", ", 'differential': {'front': false}"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        sim *world = test_car_create((test_car_def){.overrides = layouts[i]});
        test_car_drive(world, "'throttle': 0.4");
        test_car_run(world, 1);
        const pb_telemetry *data = test_car_telemetry(world);
        assert_true(data->wheels[2 * i]->longitudinal_force > 500 &&
                    data->wheels[2 - 2 * i]->longitudinal_force < 0);
        sim_destroy(world);
    }
}

static void limited_slip_pulls_away_with_one_side_on_ice(void **state) {
    (void)state;
    double speeds[2];
    for (int limited = 0; limited <= 1; limited++) {
        sim *world = test_car_create(
            (test_car_def){.overrides = limited ? "" : ", 'differential': {'limitedSlip': false}",
                           .bodies = "{'type': 'static', 'position': {'y': 50}, 'shapes': [{'box': "
                                     "{'width': 200, 'height': 100}, 'sensor': true, 'grip': 0.02}]}"});
        test_car_drive(world, "'throttle': 1");
        test_car_run(world, 2);
        speeds[limited] = test_car_speed(world);
        sim_destroy(world);
    }
    assert_true(speeds[1] > 1.5 * speeds[0]);
}

static void a_value_can_be_overridden(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){
        .overrides = ", 'chassis': {'mass': 3000}, 'gearbox': {'ratios': [3], 'finalRatio': 2},"
                     " 'engine': {'maxSpeed': 120, 'torqueCurve': [{'torque': 1}]}"});
    assert_near(test_world_weigh(world, "car").mass, 3000, 0);
    assert_near(test_world_weigh(world, "car").inertia, 6250, 0.01);
    test_car_drive(world, "'throttle': 1");
    test_car_run(world, 40);
    assert_near(test_car_speed(world), 120 / 6.0 * 0.5, 0.05);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_near_physx_and_the_same_at_any_tick_rate),
        cmocka_unit_test(it_starts_at_once_whether_new_reset_or_long_asleep),
        cmocka_unit_test(it_pulls_away_on_a_light_throttle),
        cmocka_unit_test(a_steady_throttle_never_shifts_back_down),
        cmocka_unit_test(it_shifts_up_on_a_climb_that_the_next_gear_can_take),
        cmocka_unit_test(it_shifts_down_for_a_hill_and_then_stays_there),
        cmocka_unit_test(the_truck_kicks_down_for_a_hill_but_not_in_an_old_recording),
        cmocka_unit_test(after_a_kick_down_it_does_not_hunt),
        cmocka_unit_test(flooring_the_throttle_kicks_down_unless_the_gearbox_is_manual),
        cmocka_unit_test(a_manual_shift_takes_its_time_unless_it_is_forced),
        cmocka_unit_test(in_neutral_the_engine_revs_and_nothing_moves),
        cmocka_unit_test(reverse_at_speed_slows_it_and_then_backs_it_up),
        cmocka_unit_test(only_the_driven_wheels_pull),
        cmocka_unit_test(limited_slip_pulls_away_with_one_side_on_ice),
        cmocka_unit_test(a_value_can_be_overridden),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
