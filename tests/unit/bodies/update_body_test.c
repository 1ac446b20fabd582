// Changing a body's limits, filter and material.

#include "rig.h"

#define ON_A_FLOOR                                                                                           \
    "{" EARTH ", 'bodies': [{'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': {'width': 400, "    \
    "'height': 1}}]}, {'name': 'b', " SQUARE "}]}"

static void new_limits_bind_a_players_present_target(void **state) {
    (void)state;
    sim *world = rig_world("{'bodies': [{'name': 'b', " SQUARE "}]}");
    rig_do(world, "{'input': {'body': 'b', 'targetVelocity': {'velocity': {'x': 9}, 'maxSpeed': 8}}}");
    const double limits[] = {3, 20}, speeds[] = {3, 8};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        rig_do(world, "{'updateBody': {'body': 'b', 'limits': {'maxSpeed': %g}}}", limits[i]);
        rig_step(world, 20);
        assert_near(rig_velocity(world, "b").x, speeds[i], 1e-4);
        assert_int_equal(rig_entity(world, "b")->revision, i + 1);
    }
    sim_destroy(world);
}

static void an_existing_contact_takes_the_new_friction(void **state) {
    (void)state;
    sim *world = rig_world(ON_A_FLOOR);
    rig_step(world, 10);
    rig_do(world, "{'updateBody': {'body': 1, 'friction': 0}}");
    rig_do(world, "{'teleport': {'body': 'b', 'velocity': {'x': 2}}}");
    rig_step(world, 60);
    assert_near(rig_velocity(world, "b").x, 2, 1e-3);
    sim_destroy(world);
}

static void a_sleeper_falls_through_a_floor_that_no_longer_collides(void **state) {
    (void)state;
    sim *world = rig_world(ON_A_FLOOR);
    rig_step(world, 90);
    assert_true(rig_body(world, "b").asleep);
    rig_do(world, "{'updateBody': {'body': 1, 'filter': {'mask': 0}}}");
    rig_step(world, 60);
    assert_true(rig_position(world, "b").y < -4);
    sim_destroy(world);
}

static void density_changes_the_mass_and_its_centre(void **state) {
    (void)state;
    sim *world = rig_world("{'bodies': [{'name': 'b', 'shapes': [{'box': {'width': 1, 'height': 1}}, {'box': "
                           "{'width': 1, 'height': 1, 'center': {'x': 2}}}]}]}");
    rig_do(world, "{'updateBody': {'body': 'b', 'shape': 1, 'density': 3}}");
    fault why;
    assert_false(rig_try(world, &why, "{'updateBody': {'body': 'b', 'density': 0}}"));
    assert_string_equal(why.path, "updateBody.density");
    assert_false(rig_try(world, &why, "{'updateBody': {'body': 'b', 'shape': 2, 'density': 1}}"));
    assert_string_equal(why.path, "updateBody.shape");
    assert_near(rig_weigh(world, "b").mass, 4, 1e-9);
    assert_near(rig_weigh(world, "b").center.x, 1.5, 1e-9);
    rig_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 9}, 'maxForce': 4}}");
    rig_step(world, 60);
    assert_near(rig_velocity(world, "b").x, 1, 1e-4);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_limits_bind_a_players_present_target),
        cmocka_unit_test(an_existing_contact_takes_the_new_friction),
        cmocka_unit_test(a_sleeper_falls_through_a_floor_that_no_longer_collides),
        cmocka_unit_test(density_changes_the_mass_and_its_centre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
