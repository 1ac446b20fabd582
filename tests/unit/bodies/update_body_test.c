// Changing a body's limits, filter and material.

#include "test_world.h"

#define ON_A_FLOOR                                                                                           \
    "{" EARTH ", 'bodies': [{'type': 'static', 'position': {'y': -1}, 'shapes': [{'box': {'width': 400, "    \
    "'height': 1}}]}, {'name': 'b', " SQUARE "}]}"

static void new_limits_bind_a_players_present_target(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'b', " SQUARE "}]}");
    test_world_do(world, "{'input': {'body': 'b', 'targetVelocity': {'velocity': {'x': 9}, 'maxSpeed': 8}}}");
    const double limits[] = {3, 20}, speeds[] = {3, 8};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        test_world_do(world, "{'updateBody': {'body': 'b', 'limits': {'maxSpeed': %g}}}", limits[i]);
        test_world_step(world, 20);
        assert_near(test_world_velocity(world, "b").x, speeds[i], 1e-4);
        assert_int_equal(test_world_entity(world, "b")->version, i + 1);
    }
    sim_destroy(world);
}

static void an_existing_contact_takes_the_new_friction(void **state) {
    (void)state;
    sim *world = test_world_create(ON_A_FLOOR);
    test_world_step(world, 10);
    test_world_do(world, "{'updateBody': {'body': 1, 'friction': 0}}");
    test_world_do(world, "{'teleport': {'body': 'b', 'velocity': {'x': 2}}}");
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "b").x, 2, 1e-3);
    sim_destroy(world);
}

static void a_sleeper_falls_through_a_floor_that_no_longer_collides(void **state) {
    (void)state;
    sim *world = test_world_create(ON_A_FLOOR);
    test_world_step(world, 90);
    assert_true(test_world_body(world, "b").asleep);
    test_world_do(world, "{'updateBody': {'body': 1, 'filter': {'mask': 0}}}");
    test_world_step(world, 60);
    assert_true(test_world_position(world, "b").y < -4);
    sim_destroy(world);
}

static void density_changes_the_mass_and_its_centre(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'bodies': [{'name': 'b', 'shapes': [{'box': {'width': 1, 'height': 1}}, {'box': "
                          "{'width': 1, 'height': 1, 'center': {'x': 2}}}]}]}");
    test_world_do(world, "{'updateBody': {'body': 'b', 'shape': 1, 'density': 3}}");
    fault why;
    assert_false(test_world_try(world, &why, "{'updateBody': {'body': 'b', 'density': 0}}"));
    assert_string_equal(why.path, "updateBody.density");
    assert_false(test_world_try(world, &why, "{'updateBody': {'body': 'b', 'shape': 2, 'density': 1}}"));
    assert_string_equal(why.path, "updateBody.shape");
    assert_near(test_world_weigh(world, "b").mass, 4, 1e-9);
    assert_near(test_world_weigh(world, "b").center.x, 1.5, 1e-9);
    test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 9}, 'maxForce': 4}}");
    test_world_step(world, 60);
    assert_near(test_world_velocity(world, "b").x, 1, 1e-4);
    sim_destroy(world);
}

// A floor of 600 tiles, with a crate on tile 300 and another far from it. `own` is added to tile 300.
static sim *create_level(const char *own) {
    buffer tiles = {0};
    for (int i = 0; i < 600; i++)
        buffer_print(&tiles, "%s{'box': {'width': 2, 'height': 1, 'center': {'x': %d}}%s}", i ? "," : "",
                     2 * i, i == 300 ? own : "");
    sim *world = test_world_create(
        "{" EARTH ", 'bodies': [{'name': 'level', 'type': 'static', 'userData': 'one', 'shapes': [%.*s]}, "
        "{'name': 'on', 'position': {'x': 600, 'y': 1}, " SQUARE
        "}, {'name': 'far', 'position': {'y': 1}, " SQUARE "}]}",
        (int)tiles.size, (const char *)tiles.data);
    buffer_free(&tiles);
    return world;
}

static void one_shape_of_a_level_changes_alone_and_wakes_only_what_is_near(void **state) {
    (void)state;
    sim *world = create_level(""), *model = create_level(", 'friction': 2, 'filter': {'mask': 0}");
    test_world_step(world, 90);
    assert_true(test_world_body(world, "on").asleep);
    test_world_do(world, "{'updateBody': {'body': 1, 'shape': 300, 'friction': 2, 'filter': {'mask': 0}}}");
    const buffer *got = &test_world_entity(world, "level")->description,
                 *wanted = &test_world_entity(model, "level")->description;
    assert_int_equal(got->size, wanted->size);
    assert_memory_equal(got->data, wanted->data, got->size);
    test_world_step(world, 10);
    assert_true(test_world_position(world, "on").y < 0.9);
    assert_true(test_world_body(world, "far").asleep);

    test_world_do(world,
                  "{'batch': {'commands': [{'updateBody': {'body': 1, 'shape': 300, 'filter': {}}}]}}");
    test_world_step(world, 60);
    assert_near(test_world_position(world, "on").y, 1, 0.02);
    fault why;
    assert_false(test_world_try(world, &why, "{'updateBody': {'body': 1, 'shape': 600, 'grip': 1}}"));
    assert_contains(why.message, "below 600");
    sim_destroy(model);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_limits_bind_a_players_present_target),
        cmocka_unit_test(an_existing_contact_takes_the_new_friction),
        cmocka_unit_test(a_sleeper_falls_through_a_floor_that_no_longer_collides),
        cmocka_unit_test(one_shape_of_a_level_changes_alone_and_wakes_only_what_is_near),
        cmocka_unit_test(density_changes_the_mass_and_its_centre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
