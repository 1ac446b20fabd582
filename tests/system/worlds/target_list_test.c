// Reading targets back with getTargets.

#include "test_server.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"

static void create(test_server *test) {
    wire_ask(test->backend, "'world': 'lab', 'createWorld': {'paused': true, 'scene': {'bodies': ["
                            "{'name': 'a', " BALL "}, {'name': 'b', 'position': {'x': 5}, " BALL "},"
                            "{'name': 'idle', 'position': {'x': 10}, " BALL "}],"
                            "'vehicles': [{'name': 'car', 'position': {'y': 50}}]}}");
}

static const pb_target_list *list(test_server *test, const char *fields) {
    return wire_ask(test->backend, "'world': 'lab', 'getTargets': {%s}", fields)->target_list;
}

static void targets_come_back_as_they_were_set(void **state) {
    static const struct {
        const char *request, *listed_as, *fields;
    } cases[] = {
        {"setTargetAngle", "targetAngle",
         "'angle': 1.5, 'maxSpeed': 2.5, 'maxTorque': 3.5, 'expireAfter': 9"},
        {"setTargetAngle", "targetAngle",
         "'point': {'x': 1.5}, 'method': 'lookAheadImpulse', 'lookAhead': 0.5, 'change': 0.25"},
        {"setTargetAngle", "targetAngle", "'track': 2, 'maxAcceleration': 4.5"},
        {"setTargetAngle", "targetAngle", "'angularVelocity': -0.5"},
        {"setTargetVelocity", "targetVelocity",
         "'velocity': {'y': 1.5}, 'axes': 'y', 'local': true, 'relativeTo': 2, 'method': 'force'"},
        {"setTargetPosition", "targetPosition", "'position': {'x': 2.5}, 'axes': 'x', 'maxForce': 7.5"},
    };
    test_server *test = *state;
    create(test);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        wire_ask(test->backend, "'world': 'lab', '%s': {'body': 'a', %s}", cases[i].request, cases[i].fields);
        assert_matches(list(test, ""), "'bodies': [{'body': 1, '%s': {%s}}]", cases[i].listed_as,
                       cases[i].fields);
    }
    wire_ask(test->backend, "'world': 'lab', 'clearTargets': {'body': 'a'}");
    assert_int_equal(list(test, "")->n_bodies, 0);
}

static void after_a_tick_they_are_also_given_in_world_coordinates(void **state) {
    test_server *test = *state;
    create(test);
    wire_ask(test->backend, "'world': 'lab', 'setTargetAngle': {'body': 'a', 'point': {'y': 1000}}");
    wire_ask(test->backend, "'world': 'lab', 'setTargetVelocity': {'body': 'a', 'velocity': {'x': 9}, "
                            "'local': true, 'maxSpeed': 2}");
    wire_ask(test->backend,
             "'world': 'lab', 'setTargetVelocity': {'body': 'car', 'velocity': {'x': -3}, 'local': true}");
    const pb_body_targets *a = list(test, "")->bodies[0];
    assert_false(PB_HAS(a, angle) || a->velocity);

    wire_ask(test->backend, "'world': 'lab', 'step': {'ticks': 60}");
    pb_body_targets **bodies = list(test, "")->bodies;
    assert_near(bodies[0]->angle, M_PI / 2, 0.01);
    assert_near(bodies[0]->velocity->y, 2, 0.01);
    assert_near(bodies[1]->velocity->x, -3, 0.01);
}

static void the_list_is_bounded_or_of_one_body(void **state) {
    test_server *test = *state;
    create(test);
    wire_ask(test->backend, "'world': 'lab', 'setTargetAngle': {'body': 'b', 'angle': 1}");
    wire_ask(test->backend, "'world': 'lab', 'setTargetAngle': {'body': 'a', 'angle': 1}");
    assert_matches(list(test, "'maxBodies': 1"), "'bodies': [{'body': 1}], 'more': true");
    assert_false(list(test, "'maxBodies': 2")->more);
    assert_matches(list(test, "'body': 'b'"), "'bodies': [{'body': 2}]");
    assert_int_equal(list(test, "'body': 'idle'")->n_bodies, 0);
    wire_refused(test->backend, "'world': 'lab', 'getTargets': {'body': 'c'}", "unknownBody",
                 "getTargets.body");
    wire_refused(test->backend, "'world': 'lab', 'getTargets': {'maxBodies': 1001}", "invalidArgument",
                 "getTargets.maxBodies");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVER_TEST(targets_come_back_as_they_were_set),
        SERVER_TEST(after_a_tick_they_are_also_given_in_world_coordinates),
        SERVER_TEST(the_list_is_bounded_or_of_one_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
