// Contacts, sensors, joints that break and bodies that leave the bounds.

#include "scenes.h"
#include "test_world.h"

#define FEET                                                                                                 \
    "'shapes': [{'box': {'width': 1, 'height': 1, 'center': {'x': -1}}}, {'box': {'width': 1, 'height': 1, " \
    "'center': {'x': 1}}}]"

static void a_contact_is_reported_once_for_two_bodies_with_its_whole_impulse(void **state) {
    (void)state;
    static const struct {
        const char *wall;
        double threshold, impulse; // The mover has 2 kg at 5 m/s.
    } rows[] = {{"'type': 'static'", 9, 10}, {"'name': 'loose'", 0, 8}, {"'type': 'static'", 11, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create("{'bodies': [{'position': {'y': 2}, 'velocity': {'y': -5}, " FEET
                                       "}, {%s, 'shapes': [{'box': {'width': 8, 'height': 1}}]}]}",
                                       rows[i].wall);
        sim_report_contacts(world, rows[i].threshold);
        test_world_step(world, 60);
        assert_int_equal(sim_event_count(world), rows[i].impulse > 0);
        if (rows[i].impulse > 0) {
            const pb_contact *contact = test_world_only_event(world, PB_EVENT_KIND_CONTACT)->contact;
            assert_int_equal(contact->body_a, 1);
            assert_int_equal(contact->body_b, 2);
            assert_near(contact->impulse, rows[i].impulse, 0.05);
            assert_near(contact->normal->y, -1, 1e-3);
            assert_near(contact->point->y, 0.5, 0.1);
        }
        sim_destroy(world);
    }
}

static void reporting_contacts_does_not_change_the_worlds_course(void **state) {
    (void)state;
    fault why;
    sim *worlds[] = {scenes_build("playground", &sim_default_limits, &why),
                     scenes_build("playground", &sim_default_limits, &why)};
    sim_report_contacts(worlds[0], 0);
    test_world_step(worlds[0], 200);
    test_world_step(worlds[1], 200);
    assert_true(test_world_count_events(worlds[0], PB_EVENT_KIND_CONTACT) > 0);
    assert_int_equal(test_world_count_events(worlds[1], PB_EVENT_KIND_CONTACT), 0);
    assert_string_equal(sim_state_hash(worlds[0]).text, sim_state_hash(worlds[1]).text);
    sim_destroy(worlds[0]);
    sim_destroy(worlds[1]);
}

static void a_sensor_reports_one_entry_and_one_exit_however_the_body_goes(void **state) {
    (void)state;
    static const char *const exits[] = {"'teleport': {'body': 2, 'velocity': {'x': 60}}",
                                        "'teleport': {'body': 2, 'position': {'x': 60}}",
                                        "'teleport': {'body': 1, 'position': {'x': 60}}",
                                        "'destroyBody': {'body': 2}",
                                        "'destroyBody': {'body': 1}",
                                        "'updateBody': {'body': 2, 'filter': {'mask': 0}}"};
    for (size_t i = 0; i < COUNT_OF(exits); i++) {
        sim *world =
            test_world_create("{'bodies': [{'type': 'static', 'shapes': [{'circle': {'radius': 3}, "
                              "'sensor': true}, {'circle': {'radius': 4}, 'sensor': true}]}, {" FEET "}]}");
        test_world_step(world, 60); // It falls asleep.
        test_world_do(world, "{%s}", exits[i]);
        test_world_step(world, 30);
        assert_int_equal(sim_event_count(world), 2);
        assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_SENSOR_ENTERED)->tick, 1);
        const pb_sensor_touch *left =
            test_world_only_event(world, PB_EVENT_KIND_SENSOR_EXITED)->sensor_exited;
        assert_int_equal(left->sensor, 1);
        assert_int_equal(left->body, 2);
        sim_destroy(world);
    }
}

static void a_joint_breaks_past_its_strength_even_under_a_target(void **state) {
    (void)state;
    static const struct {
        const char *joint;
        bool driven;
        double force; // when it breaks, or 0
    } rows[] = {{"'weld': {}, 'breakForce': 9.7", false, 9.8},
                {"'weld': {}, 'breakForce': 9.9", false, 0},
                {"'revolute': {}, 'breakForce': 9.7", true, 9.8},
                {"'weld': {'anchor': {'x': 1}}, 'breakTorque': 9", false, 9.8},
                {"'weld': {'anchor': {'x': 1}}, 'breakTorque': 11", false, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = test_world_create("{" EARTH ", 'bodies': [{'type': 'static'}, {" SQUARE
                                       "}], 'joints': [{'name': 'bolt', 'bodyA': 1, 'bodyB': 2, %s}]}",
                                       rows[i].joint);
        if (rows[i].driven)
            test_world_do(world, "{'setTargetAngle': {'body': 2, 'angle': 0}}");
        test_world_step(world, 60);
        assert_int_equal(sim_joint_count(world), rows[i].force == 0);
        if (rows[i].force > 0) {
            const pb_joint_broken *event =
                test_world_only_event(world, PB_EVENT_KIND_JOINT_BROKEN)->joint_broken;
            assert_string_equal(event->name, "bolt");
            assert_near(event->force, rows[i].force, 0.01);
        }
        sim_destroy(world);
    }
}

#define FENCED                                                                                               \
    "{" EARTH ", 'bounds': {'lower': {'x': -5, 'y': -5}, 'action': '%s'}, 'bodies': [{'name': 'b', " SQUARE  \
    "}]}"

static void a_body_out_of_bounds_is_reported_once_and_stays_stopped_until_moved_back(void **state) {
    (void)state;
    sim *world = test_world_create(FENCED, "stop");
    test_world_do(world, "{'setTargetVelocity': {'body': 'b', 'velocity': {'x': 1}, 'axes': 'x'}}");
    test_world_step(world, 90);
    sim_hash stopped = sim_state_hash(world);
    test_world_do(world, "{'applyImpulse': {'body': 'b', 'impulse': {'y': -9}}}");
    test_world_step(world, 90);
    assert_string_equal(sim_state_hash(world).text, stopped.text);
    assert_near(vec2_length(test_world_velocity(world, "b")), 0, 0);
    assert_near(test_world_only_event(world, PB_EVENT_KIND_OUT_OF_BOUNDS)->out_of_bounds->position->y, -5.1,
                0.1);

    fault why;
    assert_false(test_world_try(world, &why, "{'teleport': {'body': 'b', 'position': {'x': -6}}}"));
    assert_false(test_world_try(world, &why, "{'spawn': {'position': {'x': -6}, " SQUARE "}}"));
    assert_string_equal(why.path, "spawn.position");
    test_world_do(world, "{'teleport': {'body': 'b', 'position': {}}}");
    test_world_step(world, 10);
    assert_near(test_world_velocity(world, "b").x, 1, 1e-4);
    test_world_step(world, 90);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_OUT_OF_BOUNDS), 2);
    sim_destroy(world);
}

static void a_scene_can_have_strays_destroyed(void **state) {
    (void)state;
    sim *world = test_world_create(FENCED, "destroy");
    test_world_step(world, 90);
    assert_true(test_world_only_event(world, PB_EVENT_KIND_OUT_OF_BOUNDS)->out_of_bounds->destroyed);
    assert_int_equal(sim_body_count(world), 0);
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_is_reported_once_for_two_bodies_with_its_whole_impulse),
        cmocka_unit_test(reporting_contacts_does_not_change_the_worlds_course),
        cmocka_unit_test(a_sensor_reports_one_entry_and_one_exit_however_the_body_goes),
        cmocka_unit_test(a_joint_breaks_past_its_strength_even_under_a_target),
        cmocka_unit_test(a_body_out_of_bounds_is_reported_once_and_stays_stopped_until_moved_back),
        cmocka_unit_test(a_scene_can_have_strays_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
