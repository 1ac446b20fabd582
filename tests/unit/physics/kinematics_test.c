// A kinematic body keeps any velocity, and what it squeezes is reported.

#include "test_world.h"

static sim *lift_and_dial(unsigned rate, double x, double speed, double spin) {
    return test_world_create(
        "{'tickRate': %u, 'bodies': [{'name': 'lift', 'type': 'kinematic', 'position': {'x': %g},"
        " 'velocity': {'x': %g}, " SQUARE "}, {'name': 'dial', 'type': 'kinematic', 'angularVelocity': %g}]}",
        rate, x, speed, spin);
}

static void a_slow_one_goes_all_the_way_even_far_from_the_origin_and_across_a_restart(void **state) {
    (void)state;
    static const struct {
        unsigned rate;
        double x, speed, spin;
    } rows[] = {
        {60, 0, 0.005, 0.02}, {10, 0, -1e-5, -1e-6}, {240, 50, 0.001, 0.001}, {60, 5000, -0.005, 0.03}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = lift_and_dial(rows[i].rate, rows[i].x, rows[i].speed, rows[i].spin);
        test_world_step(world, 15 * (int)rows[i].rate);
        world = test_world_restart(world);
        test_world_step(world, 15 * (int)rows[i].rate);
        assert_near((test_world_body(world, "lift").x - rows[i].x) / rows[i].speed, 30, 0.3);
        assert_near(test_world_body(world, "dial").angle / rows[i].spin, 30, 0.3);
        sim_destroy(world);
    }
}

static void in_an_old_recording_it_still_stops_after_half_a_second(void **state) {
    (void)state;
    sim *world = test_world_as_first_released(lift_and_dial(60, 0, 0.005, 0.02));
    test_world_step(world, 1800);
    assert_near(test_world_body(world, "lift").x, 0.0025, 1e-4);
    assert_near(test_world_body(world, "dial").angle, 0.01, 4e-4);
    sim_destroy(world);
}

static void a_slow_lift_carries_its_load_and_both_sleep_once_it_stops(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH
        ", 'bodies': [{'name': 'lift', 'type': 'kinematic', 'velocity': {'x': 0.004, 'y': -0.005}, " SQUARE
        "},"
        " {'name': 'crate', 'position': {'y': 1.015}, " SQUARE "}]}");
    test_world_step(world, 1800);
    assert_near(test_world_body(world, "crate").x, 0.12, 0.002);
    assert_near(test_world_body(world, "crate").y, 1.015 - 0.15, 0.002);
    test_world_do(world, "{'teleport': {'body': 'lift', 'velocity': {}}}");
    test_world_step(world, 60);
    assert_true(test_world_body(world, "lift").asleep && test_world_body(world, "crate").asleep);
    sim_destroy(world);
}

#define BOX "'box': {'width': 1, 'height': 1}"
#define SLAB "'box': {'width': 20, 'height': 4, 'center': {'y': -2}}"

typedef struct {
    unsigned rate;
    int height; // of a stack of victims, each 1 m high
    double speed, angle;
    const char *victim, *floor; // keys of their shapes
} press;

static const press usual = {60, 1, 1, 0, BOX, SLAB};

// After one second, the gap under the press is as high as the stack. The victims' ids start at 3.
static sim *start_press(press plan) {
    vec2 up = vec2_rotate(vec2_of(0, 1), plan.angle), start = vec2_scale(up, plan.height + 0.5 + plan.speed);
    return test_world_create("{'tickRate': %u, 'gravity': {'x': %g, 'y': %g}, 'bodies': [{'type': 'static', "
                             "'angle': %g, 'shapes': [{%s}]},"
                             " {'name': 'press', 'type': 'kinematic', 'angle': %g, 'position': {'x': %g, "
                             "'y': %g}, 'velocity': {'x': %g, 'y': %g},"
                             " 'shapes': [{'box': {'width': 4, 'height': 1}}]}]}",
                             plan.rate, -9.8 * up.x, -9.8 * up.y, plan.angle, plan.floor, plan.angle, start.x,
                             start.y, -plan.speed * up.x, -plan.speed * up.y);
}

static sim *feed_press(sim *world, press plan) {
    for (int i = 0; i < plan.height; i++) {
        vec2 place = vec2_rotate(vec2_of(0, 0.515 + 1.015 * i), plan.angle);
        test_world_do(world, "{'spawn': {'position': {'x': %g, 'y': %g}, 'angle': %g, 'shapes': [{%s}]}}",
                      place.x, place.y, plan.angle, plan.victim);
    }
    return world;
}

static void a_press_crushes_all_that_is_under_it_within_ten_ticks(void **state) {
    (void)state;
    const press plans[] = {usual,
                           {30, 1, 0.1, 0, BOX, SLAB},
                           {120, 1, 0.3, 0, BOX, SLAB},
                           {60, 1, 60, 0, BOX, SLAB},
                           {60, 1, 1, 2, BOX ", 'density': 1000", SLAB},
                           {60, 1, 1, 0, "'circle': {'radius': 0.5}", SLAB},
                           {60, 1, 20, 0, BOX, "'segment': {'a': {'x': -9}, 'b': {'x': 9}}"},
                           {60, 1, 1, 0, "'capsule': {'width': 2, 'height': 1}", SLAB},
                           {60, 3, 1, 0, BOX, SLAB}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        sim *world = feed_press(start_press(plans[i]), plans[i]);
        test_world_step(world, (int)plans[i].rate - 1);
        require(sim_event_count(world) == 0, "row %zu is too early", i);
        test_world_step(world, 11);
        require(sim_event_count(world) == (size_t)plans[i].height, "row %zu has %zu events", i,
                sim_event_count(world));
        for (size_t k = 0; k < sim_event_count(world); k++) {
            assert_int_equal(sim_event_at(world, k)->kind_case, PB_EVENT_KIND_CRUSHED);
            assert_int_equal(sim_event_at(world, k)->crushed->body, 3 + k);
        }
        sim_destroy(world);
    }
}

static void each_squeeze_is_reported_once_even_across_a_restart(void **state) {
    (void)state;
    sim *world = feed_press(start_press(usual), usual);
    test_world_step(world, 65);
    test_world_only_event(world, PB_EVENT_KIND_CRUSHED);
    world = test_world_restart(world);
    test_world_step(world, 5);
    test_world_do(world, "{'teleport': {'body': 'press', 'velocity': {'y': 1}}}");
    test_world_step(world, 60);
    assert_int_equal(sim_event_count(world), 0);
    test_world_do(world, "{'teleport': {'body': 'press', 'velocity': {'y': -1}}}");
    test_world_step(world, 60);
    test_world_only_event(world, PB_EVENT_KIND_CRUSHED);
    sim_destroy(world);
}

static void an_old_recording_has_no_crushes(void **state) {
    (void)state;
    sim *world = feed_press(test_world_as_first_released(start_press(usual)), usual);
    test_world_step(world, 110);
    assert_int_equal(sim_event_count(world), 0);
    sim_destroy(world);
}

static void a_body_that_has_a_way_out_is_not_crushed(void **state) {
    (void)state;
    static const char *const others[] = {
        "'type': 'kinematic', 'position': {'x': -2, 'y': 0.6}, 'velocity': {'x': 30}, " SQUARE, // a plough
        "'position': {'y': 3}, 'shapes': [{" BOX ", 'density': 1000}]", // a mere weight
        "'type': 'static', 'position': {'y': 1.5}, " SQUARE,            // an exact fit
        "'type': 'static', 'position': {'x': 0.7, 'y': 0.5}, " SQUARE,  // a bad spawn
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        sim *world = test_world_create("{" EARTH ", 'bodies': [{'type': 'static', 'shapes': [{" SLAB "}]},"
                                       " {'position': {'y': 0.5}, " SQUARE "}, {%s}]}",
                                       others[i]);
        test_world_step(world, 120);
        require(sim_event_count(world) == 0, "row %zu", i);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_one_goes_all_the_way_even_far_from_the_origin_and_across_a_restart),
        cmocka_unit_test(in_an_old_recording_it_still_stops_after_half_a_second),
        cmocka_unit_test(a_slow_lift_carries_its_load_and_both_sleep_once_it_stops),
        cmocka_unit_test(a_press_crushes_all_that_is_under_it_within_ten_ticks),
        cmocka_unit_test(each_squeeze_is_reported_once_even_across_a_restart),
        cmocka_unit_test(an_old_recording_has_no_crushes),
        cmocka_unit_test(a_body_that_has_a_way_out_is_not_crushed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
