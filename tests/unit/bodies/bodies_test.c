#include "test_world.h"

#define FLOOR                                                                                                \
    "{'name': 'floor', 'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': {'width': 50, 'height': " \
    "1}}]}"

static void an_off_centre_body_starts_with_the_velocity_given(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', 'velocity': {'x': 1}, 'angularVelocity': 3,"
                                   " 'shapes': [{'circle': {'radius': 1, 'center': {'x': 2}}}]}]}");
    test_world_step(world, 1);
    assert_near(test_world_body(world, "b").velocity_x, 1, 0);
    assert_near(test_world_body(world, "b").velocity_y, 0, 0);
    assert_near(test_world_weigh(world, "b").inertia, M_PI / 2, 1e-5);
    sim_destroy(world);
}

static void an_impulse_off_the_centre_moves_and_spins(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', 'position': {'x': 5}, " SQUARE "}]}");
    test_world_do(world, "{'applyImpulse': {'body': 'b', 'impulse': {'y': 2}, 'point': {'x': 5.5}}}");
    assert_near(test_world_body(world, "b").velocity_y, 2, 1e-6);
    assert_near(test_world_body(world, "b").angular_velocity, 6, 1e-5);
    sim_destroy(world);
}

static void a_teleport_keeps_what_it_leaves_out(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'bodies': [{'name': 'b', 'angle': 1, 'velocity': {'x': 2}, 'angularVelocity': 3, " SQUARE "}]}");
    test_world_do(world, "{'teleport': {'body': 'b', 'position': {'x': 7}, 'angularVelocity': 0}}");
    sim_state now = test_world_body(world, "b");
    assert_true(now.x == 7 && now.angle == 1 && now.velocity_x == 2 && now.angular_velocity == 0);
    test_world_do(world, "{'teleport': {'body': 'b', 'angle': 1000000}}");
    assert_near(test_world_body(world, "b").angle, remainder(1e6, 2 * M_PI), 1e-6);
    sim_destroy(world);
}

static void a_sleeper_wakes_when_its_support_goes(void **state) {
    (void)state;
    const char *commands[] = {"'teleport': {'body': 'floor', 'position': {'y': -50}}",
                              "'destroyBody': {'body': 'floor'}",
                              "'teleport': {'body': 'b', 'position': {'y': 50}}"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        sim *world =
            test_world_create("{'gravity': {'y': -10}, 'bodies': [" FLOOR ", {'name': 'b', " SQUARE "}]}");
        test_world_step(world, 90);
        assert_true(test_world_body(world, "b").asleep);
        test_world_do(world, "{%s}", commands[i]);
        test_world_step(world, 30);
        assert_near(test_world_body(world, "b").velocity_y, -5, 1e-3);
        sim_destroy(world);
    }
}

static void a_wall_that_appears_inside_a_sleeper_pushes_it_out(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', " SQUARE "}]}");
    test_world_step(world, 40);
    test_world_do(world, "{'spawn': {'type': 'static', 'position': {'x': -0.7}, " SQUARE "}}");
    test_world_step(world, 40);
    assert_near(test_world_body(world, "b").x, 0.3, 0.02);
    sim_destroy(world);
}

static void ids_are_never_reused_but_names_are(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'a', " SQUARE "}, {'name': 'b', " SQUARE "}]}");
    test_world_do(world, "{'destroyBody': {'body': 2}}");
    test_world_do(world, "{'spawn': {'name': 'b', " SQUARE "}}");
    assert_int_equal(test_world_entity(world, "b")->id, 3);
    assert_null(sim_body_with_id(world, 2));
    sim_destroy(world);
}

static void a_kinematic_body_pushes_and_is_not_pushed(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'bodies': [{'name': 'k', 'type': 'kinematic', 'velocity': {'x': 2}, " SQUARE "},"
                          " {'name': 'b', 'position': {'x': 2}, " SQUARE "}]}");
    test_world_step(world, 120);
    assert_near(test_world_body(world, "k").x, 4, 1e-4);
    assert_true(test_world_body(world, "b").x > 4.9);
    sim_destroy(world);
}

static void only_a_bullet_is_sure_to_hit_a_thin_moving_body(void **state) {
    (void)state;
    for (int bullet = 0; bullet <= 1; bullet++) {
        sim *world = test_world_create(
            "{'bodies': [{'name': 'shot', 'bullet': %s, 'velocity': {'x': 120}, 'shapes': [{'circle': "
            "{'radius': 0.05}}]},"
            " {'position': {'x': 5}, 'shapes': [{'density': 100, 'box': {'width': 0.1, 'height': 4}}]}]}",
            bullet ? "true" : "false");
        test_world_step(world, 10);
        assert_int_equal(test_world_body(world, "shot").x < 5.1, bullet);
        sim_destroy(world);
    }
}

static void a_spin_keeps_its_speed_after_many_turns(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'tickRate': 10, 'bodies': [{'name': 'b', 'angularVelocity': 15, " SQUARE "}]}");
    test_world_step(world, 400000); // 6e5 rad, where an unwrapped float has steps of 0.06
    test_world_do(world, "{'teleport': {'body': 'b', 'angularVelocity': 0.1}}");
    double before = test_world_body(world, "b").angle;
    test_world_step(world, 100);
    assert_near(angle_wrap(test_world_body(world, "b").angle - before), 1, 1e-4);
    sim_destroy(world);
}

static void a_half_turn_goes_out_within_pi(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', 'angle': %.17g, " SQUARE "}]}", M_PI);
    assert_true(fabsf(test_world_body(world, "b").angle) <= M_PI);
    assert_near(fabsf(test_world_body(world, "b").angle), M_PI, 1e-6);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_off_centre_body_starts_with_the_velocity_given),
        cmocka_unit_test(an_impulse_off_the_centre_moves_and_spins),
        cmocka_unit_test(a_teleport_keeps_what_it_leaves_out),
        cmocka_unit_test(a_sleeper_wakes_when_its_support_goes),
        cmocka_unit_test(a_wall_that_appears_inside_a_sleeper_pushes_it_out),
        cmocka_unit_test(ids_are_never_reused_but_names_are),
        cmocka_unit_test(a_kinematic_body_pushes_and_is_not_pushed),
        cmocka_unit_test(only_a_bullet_is_sure_to_hit_a_thin_moving_body),
        cmocka_unit_test(a_spin_keeps_its_speed_after_many_turns),
        cmocka_unit_test(a_half_turn_goes_out_within_pi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
