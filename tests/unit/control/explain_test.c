#include "test_car.h"

static void a_plain_body_says_what_it_is_doing(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'name': 'post', 'type': 'static'}, {'name': 'b', " SQUARE
                                   "}, {'name': 'bob', 'position': {'x': 9}, " SQUARE "}],"
                                   " 'pendulums': [{'body': 'bob', 'anchor': {'x': 7}, 'g': 9}]}");
    test_world_expect_cause(world, "post", PB_CAUSE_STATIC, "static");
    test_world_expect_cause(world, "bob", PB_CAUSE_PENDULUM, "sustained pendulum with an amplitude of 90°");
    test_world_expect_cause(world, "b", PB_CAUSE_NO_TARGET, "It has no target.");
    test_world_step(world, 40);
    test_world_expect_cause(world, "b", PB_CAUSE_ASLEEP, "asleep");
    test_world_do(world, "{'setTargetAngle': {'body': 'b', 'angle': 1, 'expireAfter': 30}}");
    test_world_expect_cause(world, "b", PB_CAUSE_UNDER_WAY, "on its way, 55.7° from its target angle");
    test_world_step(world, 20);
    test_world_expect_cause(world, "b", PB_CAUSE_ON_TARGET, "at its target angle");
    test_world_step(world, 20);
    test_world_expect_cause(world, "b", PB_CAUSE_TARGET_EXPIRED, "angular target expired at tick 78");
    test_world_do(world, "{'setTargetAngle': {'body': 'b', 'track': 'bob'}}");
    test_world_do(world, "{'destroyBody': {'body': 'bob'}}");
    test_world_expect_cause(world, "b", PB_CAUSE_REFERENCE_DESTROYED, "was destroyed");
    test_world_do(world, "{'pause': {}}");
    test_world_expect_cause(world, "b", PB_CAUSE_WORLD_PAUSED, "The world is paused at tick");
    sim_destroy(world);
}

static void a_body_says_what_is_holding_it_back(void **state) {
    (void)state;
    sim *world = test_world_create(
        "{" EARTH ", 'bodies': [{'name': 'door frame', 'type': 'static', 'position': {'x': 1.8, 'y': 0.8}, "
        "'shapes': [{'circle': {'radius': 0.2}}]},"
        " {'name': 'arm', 'position': {'x': 1}, 'shapes': [{'box': {'width': 2, 'height': 0.2}}]}, {'name': "
        "'post', 'type': 'static'},"
        " {'name': 'lift', 'position': {'x': 9}, " SQUARE
        "}, {'name': 'stone', 'position': {'x': 20}, " SQUARE "}],"
        " 'joints': [{'bodyA': 'post', 'bodyB': 'arm', 'revolute': {'anchor': {}, 'limit': {'lower': -1, "
        "'upper': 1}}},"
        " {'bodyA': 'post', 'bodyB': 'lift', 'prismatic': {'axis': {'y': 1}, 'limit': {'upper': 2}}}]}");
    const struct {
        const char *body, *command;
        pb_cause cause;
        const char *words;
    } cases[] = {
        {"arm", "'setTargetAngle': {'angle': 0.9, 'maxTorque': 8", PB_CAUSE_EFFORT_LIMIT,
         "torque limit of 8 N·m against \"door frame\""},
        {"arm", "'setTargetAngle': {'angle': 0.9", PB_CAUSE_OBSTACLE, "pressed against \"door frame\""},
        {"arm", "'setTargetAngle': {'angle': -1.5", PB_CAUSE_JOINT_LIMIT, "joint's limit, 28.6° from"},
        {"lift", "'setTargetPosition': {'position': {'y': 5}, 'axes': 'y'", PB_CAUSE_JOINT_LIMIT,
         "joint's limit, 3 m from"},
        {"lift", "'setTargetAngle': {'angle': 1", PB_CAUSE_HELD_BACK, "joints"},
        {"stone", "'setTargetVelocity': {'velocity': {}, 'maxForce': 2", PB_CAUSE_EFFORT_LIMIT,
         "force limit of 2 N, most of which goes against its weight"},
        {"stone", "'clearTargets': {'target': 'linear'", PB_CAUSE_SPEED_CAP,
         "120 m/s, the most that 60 ticks a second allow"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_world_do(world, "{%s, 'body': '%s'}}", cases[i].command, cases[i].body);
        test_world_step(world, 120);
        test_world_expect_cause(world, cases[i].body, cases[i].cause, cases[i].words);
    }
    sim_destroy(world);
}

static void a_vehicle_says_where_its_power_stops(void **state) {
    (void)state;
    sim *world = test_car_create((test_car_def){.rate = 30});
    test_world_expect_cause(world, "car", PB_CAUSE_NO_THROTTLE, "no throttle");
    test_car_drive(world, "'throttle': 1, 'handbrake': 1");
    test_world_expect_cause(world, "car", PB_CAUSE_HANDBRAKE, "The handbrake is on.");
    test_car_drive(world, "'throttle': 1, 'brake': 0.5");
    test_world_expect_cause(world, "car", PB_CAUSE_BRAKE, "50%");
    test_car_drive(world, "'throttle': 1");
    test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': 0}}");
    test_world_step(world, 5);
    test_world_expect_cause(world, "car", PB_CAUSE_SHIFTING,
                            "shifting from gear 1 to neutral, with 0.3 s left");
    test_car_run(world, 1);
    test_world_expect_cause(world, "car", PB_CAUSE_NEUTRAL, "in neutral");
    test_world_do(world, "{'setAutomatic': {'body': 'car', 'automatic': false}}");
    test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': 2}}");
    test_car_run(world, 3);
    test_world_expect_cause(world, "car", PB_CAUSE_UNDER_WAY, "in gear 2, on 100% throttle");
    test_car_run(world, 20);
    test_world_expect_cause(world, "car", PB_CAUSE_REV_LIMIT, "rev limit in gear 2");
    test_world_do(world, "{'shiftGear': {'body': 'car', 'gear': 5}}");
    test_car_run(world, 40);
    test_world_expect_cause(world, "car", PB_CAUSE_SPEED_CAP, "60 m/s");
    test_world_do(world, "{'setTargetVelocity': {'body': 'car', 'velocity': {'x': 30}}}");
    test_car_run(world, 20);
    test_world_expect_cause(world, "car", PB_CAUSE_ON_TARGET, "holding it at 30.0 m/s");
    sim_destroy(world);
}

static void one_cause_does_not_hide_another(void **state) {
    (void)state;
    sim *world = test_car_create(
        (test_car_def){.bodies = "{'name': 'tree', 'type': 'static', 'position': {'x': 4}, " SQUARE "}"});
    test_car_drive(world, "'throttle': 0.5, 'brake': 0.01");
    test_car_run(world, 3);
    test_world_do(world, "{'setTargetAngle': {'body': 'car', 'angle': 0.02}}");
    test_world_expect_cause(world, "car", PB_CAUSE_OBSTACLE,
                            "The brake is at 1%. It is pushing against \"tree\".");
    test_world_expect_cause(world, "car", PB_CAUSE_BRAKE,
                            "from its target angle, and can turn only while it moves");
    sim_destroy(world);

    world = test_car_create((test_car_def){.side = true, .rate = 10, .overrides = ", 'filter': {'mask': 0}"});
    test_car_run(world, 3);
    test_world_expect_cause(world, "car", PB_CAUSE_SPEED_CAP, "off the ground. It is at 20 m/s");
    sim_destroy(world);
}

static void a_vehicle_says_what_the_road_is_doing_to_it(void **state) {
    (void)state;
    const struct {
        test_car_def plan;
        double throttle;
        pb_cause cause;
        const char *words;
    } cases[] = {
        {{.bodies =
              "{'type': 'static', 'shapes': [{'circle': {'radius': 99}, 'sensor': true, 'grip': 0.1}]}"},
         1,
         PB_CAUSE_WHEELSPIN,
         "spinning, on a surface with a grip of 0.1"},
        {{.bodies = "{'name': 'tree', 'type': 'static', 'position': {'x': 4}, " SQUARE "}"},
         0.5,
         PB_CAUSE_OBSTACLE,
         "pushing against \"tree\""},
        {{.side = true, .slope = 20 * DEGREE},
         0.2,
         PB_CAUSE_UNDERPOWERED,
         "20% throttle in gear 1 is too little"},
        {{.side = true, .overrides = ", 'filter': {'mask': 0}"},
         1,
         PB_CAUSE_AIRBORNE,
         "wheels are off the ground"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sim *world = test_car_create(cases[i].plan);
        test_car_drive(world, "'throttle': %g", cases[i].throttle);
        test_car_run(world, 3);
        test_world_expect_cause(world, "car", cases[i].cause, cases[i].words);
        sim_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_body_says_what_it_is_doing),
        cmocka_unit_test(a_body_says_what_is_holding_it_back),
        cmocka_unit_test(a_vehicle_says_where_its_power_stops),
        cmocka_unit_test(one_cause_does_not_hide_another),
        cmocka_unit_test(a_vehicle_says_what_the_road_is_doing_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
