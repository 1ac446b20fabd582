// An explosion: whom it strikes, where, and how hard.

#include "test_world.h"

// The crate has 2 kg in two shapes, and its nearest point is 2 m from the origin.
#define YARD                                                                                                 \
    "{'bodies': [{'name': 'crate', 'position': {'x': 3}, 'shapes': [{'box': {'width': 1, 'height': 1, "      \
    "'center': {'x': -0.5}}},"                                                                               \
    " {'box': {'width': 1, 'height': 1, 'center': {'x': 0.5}}}]},"                                           \
    " {'name': 'lift', 'type': 'kinematic', 'position': {'y': 2}, " SQUARE "},"                              \
    " {'name': 'wall', 'type': 'static', 'position': {'x': 1}, " SQUARE "},"                                 \
    " {'name': 'aura', 'position': {'y': -2}, 'shapes': [{'circle': {'radius': 1}, 'sensor': true}]}]}"

static void it_strikes_each_dynamic_body_once_by_its_distance(void **state) {
    (void)state;
    static const struct {
        const char *keys;
        vec2 velocity;
    } rows[] = {{"'radius': 8, 'impulse': 8", {3, 0}},
                {"'radius': 8, 'impulse': -8", {-3, 0}},
                {"'radius': 8, 'impulse': 8, 'falloff': 'none'", {4, 0}},
                {"'radius': 8, 'impulse': 8, 'ignoreMass': true", {6, 0}},
                {"'radius': 2.01, 'impulse': 8, 'falloff': 'none'", {4, 0}},
                {"'radius': 1.99, 'impulse': 8, 'falloff': 'none'", {0, 0}},
                {"'radius': 8, 'impulse': 8, 'mask': 2", {0, 0}},
                {"'radius': 8, 'impulse': 8, 'ignore': [77, 'crate']", {0, 0}},
                {"'radius': 8, 'impulse': 1e9", {120, 0}},
                {"'radius': 8, 'impulse': 8, 'center': {'x': 3, 'y': 0.2}", {0, -4}},
                {"'radius': 8, 'impulse': 8, 'center': {'x': 3}", {0, 0}}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create(YARD);
        test_world_step(world, 60); // All fall asleep.
        test_world_do(world, "{'applyRadialImpulse': {%s}}", rows[i].keys);
        vec2 velocity = test_world_velocity(world, "crate");
        require(vec2_distance(velocity, rows[i].velocity) < 1e-4, "row %zu gave (%g, %g)", i, velocity.x,
                velocity.y);
        assert_near(test_world_body(world, "crate").angular_velocity, 0, 1e-6);
        assert_true(test_world_body(world, "lift").asleep && test_world_body(world, "aura").asleep);
        test_world_step(world, 1);
        assert_int_equal(test_world_body(world, "crate").asleep, vec2_length(velocity) == 0);
        sim_destroy(world);
    }
}

static void a_blow_off_centre_spins_a_body_as_an_impulse_there_would(void **state) {
    (void)state;
    sim *blown = test_world_create(YARD), *struck = test_world_create(YARD);
    test_world_do(blown,
                  "{'applyRadialImpulse': {'center': {'x': 3.75, 'y': -2.5}, 'radius': 4, 'impulse': 6}}");
    test_world_do(
        struck, "{'applyImpulse': {'body': 'crate', 'point': {'x': 3.75, 'y': -0.5}, 'impulse': {'y': 3}}}");
    sim_state got = test_world_body(blown, "crate"), wanted = test_world_body(struck, "crate");
    assert_true(wanted.angular_velocity > 1);
    assert_near(got.angular_velocity, wanted.angular_velocity, 1e-5);
    assert_near(got.velocity_y, wanted.velocity_y, 1e-5);
    sim_destroy(blown);
    sim_destroy(struck);
}

static void it_goes_in_a_batch_and_waits_for_its_tick_across_a_restart(void **state) {
    (void)state;
    sim *world = test_world_create(YARD);
    test_world_do(
        world,
        "{'atTick': 9, 'batch': {'commands': [{'spawn': {'name': 'shard', 'position': {'x': -4.5}, " SQUARE
        "}},"
        " {'applyRadialImpulse': {'radius': 8, 'impulse': 8}}]}}");
    world = test_world_restart(world);
    test_world_step(world, 8);
    assert_near(test_world_velocity(world, "crate").x, 0, 0);
    test_world_step(world, 1);
    assert_near(test_world_velocity(world, "crate").x, 3, 1e-4);
    assert_near(test_world_velocity(world, "shard").x, -4, 1e-4);
    sim_destroy(world);
}

static void a_bad_one_is_refused_by_name(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"'impulse': 1", "applyRadialImpulse.radius"},
        {"'radius': 1, 'impulse': 1e300", "applyRadialImpulse.impulse"},
        {"'radius': 1, 'center': {'x': 1e9}", "applyRadialImpulse.center.x"},
        {"'radius': 1, 'mask': 65536", "applyRadialImpulse.mask"},
        {"'radius': 1, 'ignore': [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]",
         "applyRadialImpulse.ignore"}};
    sim *world = test_world_create(YARD);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fault why;
        assert_false(test_world_try(world, &why, "{'applyRadialImpulse': {%s}}", rows[i][0]));
        assert_string_equal(why.path, rows[i][1]);
    }
    sim_destroy(world);
}

static void the_work_of_a_whole_batch_is_limited(void **state) {
    (void)state;
    sim *world = test_world_create("{}");
    for (int i = 0; i < 200; i++)
        test_world_do(world, "{'spawn': {'position': {'x': %d}, " SQUARE "}}", 2 * i);
    sim_hash before = sim_state_hash(world);
    buffer commands = {0};
    for (int i = 0; i < 501; i++)
        buffer_append_text(&commands, ", {'applyRadialImpulse': {'radius': 999, 'impulse': 0.01}}");
    fault why;
    assert_false(test_world_try(world, &why, "{'batch': {'commands': [%.*s]}}", (int)commands.size - 1,
                                commands.data + 1));
    assert_int_equal(why.code, PB_ERROR_CODE_LIMIT_EXCEEDED);
    assert_string_equal(why.path, "batch.commands[500].applyRadialImpulse.radius");
    assert_string_equal(sim_state_hash(world).text, before.text);
    buffer_free(&commands);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_strikes_each_dynamic_body_once_by_its_distance),
        cmocka_unit_test(a_blow_off_centre_spins_a_body_as_an_impulse_there_would),
        cmocka_unit_test(it_goes_in_a_batch_and_waits_for_its_tick_across_a_restart),
        cmocka_unit_test(a_bad_one_is_refused_by_name),
        cmocka_unit_test(the_work_of_a_whole_batch_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
