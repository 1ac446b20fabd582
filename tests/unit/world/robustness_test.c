// Whatever a world accepts, it survives: no assert of Box2D's fires and no NaN gets out.

#include "message.h"
#include "random_commands.h"

static void assert_all_finite(const sim *world) {
    for (size_t i = 0; i < sim_body_count(world); i++) {
        sim_state s = sim_body_state(sim_body_at(world, i));
        assert_true(isfinite(s.x + s.y + s.angle + s.velocity_x + s.velocity_y + s.angular_velocity));
    }
    for (size_t i = 0; i < sim_vehicle_count(world); i++) {
        sim_telemetry_storage storage;
        const pb_telemetry *data = sim_vehicle_telemetry(world, sim_vehicle_at(world, i), &storage);
        assert_true(isfinite(data->engine_speed + data->clutch_torque + data->steer + data->throttle));
        for (size_t k = 0; k < data->n_wheels; k++)
            assert_true(
                isfinite(data->wheels[k]->load + data->wheels[k]->speed + data->wheels[k]->lateral_force));
    }
}

static void assert_culprits_exist(sim *world) {
    if (test_world_count_events(world, PB_EVENT_KIND_WORLD_FAULTED) == 0)
        return;
    const pb_world_faulted *event = test_world_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted;
    for (size_t i = 0; i < event->n_bodies; i++)
        assert_non_null(sim_body_with_id(world, event->bodies[i]));
}

// Sanitizing refuses any number that is not finite.
static void assert_events_and_hits_finite(sim *world, uint64_t *random) {
    fault why;
    for (size_t i = 0; i < sim_event_count(world); i++)
        require(message_sanitize(&sim_event_at(world, i)->base, &why), "%s", fault_describe(&why).text);
    arena memory = {0};
    pb_hits *hits = test_world_query(world, &memory, &why, "{%s}", any_query(world, random).text);
    require(!hits || message_sanitize(&hits->base, &why), "%s", fault_describe(&why).text);
    arena_free(&memory);
}

static bool try_something(sim *world, uint64_t *random) {
    fault why;
    fragment first = any_command(world, random);
    if (prng_below(random, 8))
        return test_world_try(world, &why, "{%s}", first.text);
    return test_world_try(world, &why, "{'batch': {'commands': [{%s}, {%s}]}}", first.text,
                          any_command(world, random).text);
}

static void random_commands_never_bring_a_world_down(void **state) {
    (void)state;
    uint64_t seeds = seeds_to_try(250), accepted = 0, faults = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        uint64_t random = seed;
        sim *world =
            test_world_create("{'tickRate': %u, 'gravity': {'y': -10}, 'bounds': {'lower': {'x': -1e4, 'y': "
                              "%d}, 'action': %u}}",
                              seed % 2 ? 60 : 10, seed % 3 ? -10000 : -5, (unsigned)(seed / 6 % 2));
        sim_report_contacts(world, 0);
        for (int round = 0; round < 150; round++) {
            accepted += try_something(world, &random);
            faults += !sim_step(world);
            assert_all_finite(world);
            assert_culprits_exist(world);
            assert_events_and_hits_finite(world, &random);
            sim_clear_events(world);
        }
        sim_destroy(world);
    }
    require(accepted > 30 * seeds && faults > 0, "too tame: %ju accepted, %ju faults", (uintmax_t)accepted,
            (uintmax_t)faults);
}

// Bodies 2 to 13, tangled in sliders that contradict each other.
static sim *tangle(uint64_t random) {
    sim *world =
        test_world_create("{'gravity': {'y': -10}, 'bodies': [{'name': 'bystander', 'position': {'x': 500},"
                          " 'shapes': [{'circle': {'radius': 1}}]}]}");
    test_world_do(world, "{'setTargetVelocity': {'body': 'bystander', 'velocity': {'x': 2}}}");
    for (int i = 0; i < 12; i++) {
        draw d = draw_values(world, &random);
        test_world_do(world,
                      "{'spawn': {'position': {'x': %g}, 'shapes': [{'box': {'width': %g, 'height': 0.3}}]}}",
                      clamp(d.number[0], -1, 1), clamp(d.size[0], 0.1, 3));
    }
    for (unsigned i = 0; i < 24; i++) {
        draw d = draw_values(world, &random);
        test_world_do(world,
                      "{'createJoint': {'bodyA': %u, 'bodyB': %u, 'prismatic': {'anchor': {'y': %g},"
                      " 'axis': {'x': 1, 'y': %g}, 'limit': {'lower': 1, 'upper': 2}}}}",
                      2 + i % 12, 2 + (i + 1 + d.choice % 11) % 12, clamp(d.number[0], -50, 50),
                      clamp(d.number[1], -5, 5));
    }
    return world;
}

static void a_world_that_diverges_goes_back_a_step_pauses_and_can_be_mended(void **state) {
    (void)state;
    sim *world = tangle(1);
    sim_hash before;
    do
        before = sim_state_hash(world);
    while (sim_step(world) && sim_tick(world) < 3000);
    assert_true(sim_is_paused(world));
    assert_string_equal(sim_state_hash(world).text, before.text);
    const pb_world_faulted *event = test_world_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted;
    assert_in_range(event->n_bodies, 1, 12);
    assert_in_range(event->bodies[0], 2, 13);

    for (unsigned joint = 1; joint <= 24; joint++)
        test_world_do(world, "{'destroyJoint': {'joint': %u}}", joint);
    test_world_step(world, 60);
    assert_near(test_world_body(world, "bystander").velocity_x, 2, 1e-5);
    sim_destroy(world);
}

static void a_fault_takes_vehicles_back_too_and_repeats_no_event(void **state) {
    (void)state;
    sim *world = tangle(1);
    test_world_do(world, "{'spawnVehicle': {'name': 'car', 'position': {'x': -900}}}");
    test_world_do(world, "{'drive': {'body': 'car', 'throttle': 1}}");
    test_world_do(world,
                  "{'spawn': {'type': 'static', 'position': {'x': 900}, 'shapes': [{'box': {'width': 9, "
                  "'height': 1}}, {'circle': {'radius': 5}, 'sensor': true}]}}");
    test_world_do(world, "{'spawn': {'name': 'crate', 'position': {'x': 900, 'y': 1}, " SQUARE "}}");
    sim_report_contacts(world, 0);
    test_world_step(world, 1);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_SENSOR_ENTERED), 1);
    sim_vehicle_storage storage;
    double engine_speed;
    do
        engine_speed = sim_vehicle_state(test_world_entity(world, "car"), &storage)->engine_speed;
    while (sim_step(world) && sim_tick(world) < 3000);
    assert_true(sim_is_paused(world));
    assert_near(sim_vehicle_state(test_world_entity(world, "car"), &storage)->engine_speed, engine_speed, 0);

    for (unsigned id = 2; id <= 13; id++)
        test_world_do(world, "{'destroyBody': {'body': %u}}", id);
    sim_clear_events(world);
    test_world_step(world, 30);
    assert_int_equal(sim_event_count(world), 0);
    test_world_do(world, "{'destroyBody': {'body': 'crate'}}");
    test_world_step(world, 1);
    test_world_only_event(world, PB_EVENT_KIND_SENSOR_EXITED);
    sim_destroy(world);
}

static void a_pile_on_one_point_is_refused(void **state) {
    (void)state;
    sim *world = test_world_create("{}");
    fault why = {0};
    while (sim_body_count(world) < 2000 &&
           test_world_try(world, &why, "{'spawn': {'shapes': [{'box': {'width': 1, 'height': 1}}]}}")) {
    }
    assert_int_equal(sim_body_count(world), 200);
    assert_int_equal(why.code, PB_ERROR_CODE_LIMIT_EXCEEDED);
    sim_destroy(world);
}

static void too_many_contacts_fault_the_world(void **state) {
    (void)state;
    sim *world = test_world_create("{}");
    for (int i = 0; i < 460; i++) // Long diagonal rods side by side: every pair's bounds overlap.
        test_world_do(
            world,
            "{'spawn': {'position': {'x': %g}, 'angle': 0.8, 'shapes': [{'box': {'width': 200, 'height': "
            "0.1}}]}}",
            i * 0.25);
    assert_false(sim_step(world));
    assert_contains(test_world_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted->message,
                    "overlap");
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_commands_never_bring_a_world_down),
        cmocka_unit_test(a_world_that_diverges_goes_back_a_step_pauses_and_can_be_mended),
        cmocka_unit_test(a_fault_takes_vehicles_back_too_and_repeats_no_event),
        cmocka_unit_test(a_pile_on_one_point_is_refused),
        cmocka_unit_test(too_many_contacts_fault_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
