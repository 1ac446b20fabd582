#include "test_world.h"

// A unit box at (2, 0), joined to a static body at the origin, after `ticks` ticks.
static sim_state after(int ticks, double gravity, const char *joint) {
    sim *world =
        test_world_create("{'gravity': {'y': %g}, 'bodies': [{'name': 'a', 'type': 'static', 'angle': 1},"
                          " {'name': 'b', 'position': {'x': 2}, 'linearDamping': 2, " SQUARE "}],"
                          " 'joints': [{'bodyA': 'a', 'bodyB': 'b', %s}]}",
                          gravity, joint);
    test_world_step(world, ticks);
    sim_state result = test_world_body(world, "b");
    sim_destroy(world);
    return result;
}

// How far a spring of this frequency sags under a gravity of 10.
static double sag(double frequency) {
    return 10 / pow(2 * M_PI * frequency, 2);
}

static void a_hinge_swings_stops_at_its_limit_and_is_driven(void **state) {
    (void)state;
    assert_near(after(600, -10, "'revolute': {'anchor': {}}").y, -2, 0.01);
    assert_near(after(300, -10, "'revolute': {'anchor': {}, 'limit': {'lower': -0.5, 'upper': 0}}").angle,
                -0.5, 0.04);
    assert_near(after(30, -10, "'revolute': {'motor': {'speed': 2, 'maxTorque': 100}}").angle, 1, 1e-3);
    assert_near(after(60, 0, "'revolute': {'motor': {'speed': 50, 'maxTorque': 1}}").angular_velocity, 6,
                1e-3);
}

static void a_slider_follows_an_axis_of_any_length(void **state) {
    (void)state;
    sim_state end =
        after(300, -10, "'prismatic': {'axis': {'x': 30, 'y': -40}, 'limit': {'lower': 0, 'upper': 5}}");
    assert_near(end.x, 5, 0.01);
    assert_near(end.y, -4, 0.01);
    assert_near(after(60, -10, "'prismatic': {'motor': {'speed': 3, 'maxForce': 1000}}").x, 5, 1e-3);
}

static void a_distance_joint_is_a_rod_a_rope_or_a_spring(void **state) {
    (void)state;
    assert_near(after(600, -10, "'distance': {}").y, -2, 0.01);
    assert_near(after(600, -10, "'distance': {'length': 3}").y, -3, 0.01);
    assert_near(after(900, -10, "'distance': {'limit': {'upper': 4}}").y, -4, 0.01);
    assert_near(after(900, -10, "'distance': {'limit': {'lower': 4, 'upper': 4}}").y, -4, 0.01);
    assert_near(after(900, -10, "'distance': {'spring': {'frequency': 1, 'dampingRatio': 1}}").y, -2 - sag(1),
                0.01);
}

static void a_weld_holds_or_bends(void **state) {
    (void)state;
    assert_near(after(120, -10, "'weld': {'anchor': {'x': 1.5}}").angle, 0, 1e-3);
    double stiffness = pow(2 * M_PI * 4, 2) / 6;
    assert_near(
        after(600, -10, "'weld': {'anchor': {'x': 1.5}, 'spring': {'frequency': 4, 'dampingRatio': 1}}")
            .angle,
        -5 / stiffness, 0.05 * 5 / stiffness);
}

static void a_wheel_is_sprung_limited_and_driven(void **state) {
    (void)state;
    assert_near(after(300, -10, "'wheel': {}").y, -sag(4), 1e-3);
    assert_near(
        after(300, -10, "'wheel': {'axis': {'y': 7}, 'spring': {'frequency': 1, 'dampingRatio': 1}}").y,
        -sag(1), 0.01);
    assert_near(
        after(300, -10, "'wheel': {'spring': {'frequency': 1}, 'limit': {'lower': -0.1, 'upper': 0.1}}").y,
        -0.1, 0.01);
    assert_near(after(30, -10, "'wheel': {'motor': {'speed': -4, 'maxTorque': 100}}").angular_velocity, -4,
                1e-4);
}

static void a_motor_joint_holds_a_pose_or_goes_to_one(void **state) {
    (void)state;
    sim_state held = after(120, -10, "'motor': {'maxForce': 100, 'maxTorque': 100}");
    assert_near(hypotf(held.x - 2, held.y), 0, 1e-3);
    sim_state moved =
        after(300, 0,
              "'motor': {'linearOffset': {'x': 1}, 'angularOffset': 0.5, 'maxForce': 100, 'maxTorque': 100}");
    assert_near(hypot(moved.x - cos(1), moved.y - sin(1)), 0, 1e-3);
    assert_near(moved.angle, 1.5, 1e-3);
}

static void joined_bodies_spin_smoothly_through_the_rewrapping_of_their_angles(void **state) {
    (void)state;
    const char *joints[] = {"'weld': {}", "'prismatic': {}",
                            "'revolute': {'limit': {'lower': -0.1, 'upper': 0.1}}",
                            "'motor': {'maxForce': 100, 'maxTorque': 100}"};
    for (size_t i = 0; i < COUNT_OF(joints); i++) {
        sim *world =
            test_world_create("{'bodies': [{'name': 'a', 'angularVelocity': 9, " SQUARE "},"
                              " {'name': 'b', 'angle': 2, 'angularVelocity': 9, " SQUARE "}],"
                              " 'joints': [{'bodyA': 'a', 'bodyB': 'b', 'collideConnected': false, %s}]}",
                              joints[i]);
        for (int tick = 1; tick <= 3000; tick++) {
            test_world_step(world, 1);
            assert_near(angle_wrap(test_world_body(world, "a").angle - tick * 0.15), 0, 0.01);
            assert_near(angle_wrap(test_world_body(world, "b").angle - tick * 0.15), 2, 0.01);
        }
        sim_destroy(world);
    }
}

static void a_joint_goes_with_either_body_and_frees_the_other(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{'gravity': {'y': -10}, 'bodies': [{'name': 'a', 'type': 'static'}, {'name': 'b', " SQUARE "}],"
        " 'joints': [{'bodyA': 'a', 'bodyB': 'b', 'weld': {}}, {'bodyA': 'b', 'bodyB': 'a', 'revolute': "
        "{}}]}");
    test_world_step(world, 60);
    test_world_do(world, "{'destroyBody': {'body': 'a'}}");
    assert_int_equal(sim_joint_count(world), 0);
    test_world_step(world, 60);
    assert_near(test_world_body(world, "b").velocity_y, -10, 1e-3);
    sim_destroy(world);
}

static void bodies_collide_again_once_their_joint_is_destroyed(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'a', " SQUARE
                                   "}, {'name': 'b', 'position': {'x': 0.5}, " SQUARE "}],"
                                   " 'joints': [{'name': 'glue', 'bodyA': 'a', 'bodyB': 'b', 'weld': {}}]}");
    test_world_step(world, 60);
    assert_near(test_world_body(world, "b").x - test_world_body(world, "a").x, 0.5, 1e-6);
    test_world_do(world, "{'destroyJoint': {'joint': 'glue'}}");
    test_world_step(world, 60);
    assert_near(test_world_body(world, "b").x - test_world_body(world, "a").x, 1, 0.02);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hinge_swings_stops_at_its_limit_and_is_driven),
        cmocka_unit_test(a_slider_follows_an_axis_of_any_length),
        cmocka_unit_test(a_distance_joint_is_a_rod_a_rope_or_a_spring),
        cmocka_unit_test(a_weld_holds_or_bends),
        cmocka_unit_test(a_wheel_is_sprung_limited_and_driven),
        cmocka_unit_test(a_motor_joint_holds_a_pose_or_goes_to_one),
        cmocka_unit_test(joined_bodies_spin_smoothly_through_the_rewrapping_of_their_angles),
        cmocka_unit_test(a_joint_goes_with_either_body_and_frees_the_other),
        cmocka_unit_test(bodies_collide_again_once_their_joint_is_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
