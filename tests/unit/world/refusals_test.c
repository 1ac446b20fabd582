// Bad input gets an error that names the field, and changes nothing.

#include "test_world.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"
#define SCENE                                                                                                \
    "{'bodies': [{'name': 'wall', 'type': 'static'}, {'name': 'ball', 'velocity': {'x': 1}, " BALL "},"      \
    " {'name': 'upright', 'fixedRotation': true, 'position': {'x': 5}, " BALL "},"                           \
    " {'name': 'lift', 'type': 'kinematic'}],"                                                               \
    " 'vehicles': [{'name': 'car', 'position': {'y': 50}}, {'name': 'buggy', 'view': 'side', 'position': "   \
    "{'y': 90}}],"                                                                                           \
    " 'joints': [{'name': 'rail', 'bodyA': 'wall', 'bodyB': 'upright', 'prismatic': {}}]}"

typedef struct {
    const char *json, *path;
    pb_error_code code;
} refusal;

#define REFUSE(text, field)                                                                                  \
    { text, field, PB_ERROR_CODE_INVALID_ARGUMENT }
#define REFUSE_AS(kind, text, field)                                                                         \
    { text, field, PB_ERROR_CODE_##kind }

static void check_fault(const refusal *row, const char *prefix, const fault *why) {
    size_t length = strlen(prefix);
    require(why->code == row->code && strncmp(why->path, prefix, length) == 0 &&
                strcmp(why->path + length, row->path) == 0,
            "%s\ngave code %d, %s", row->json, why->code, fault_describe(why).text);
}

// Each row goes between `before` and `after`.
static void check_commands(const char *before, const char *after, const char *prefix, const refusal *rows,
                           size_t count) {
    sim *world = test_world_create(SCENE), *untouched = test_world_create(SCENE);
    for (const refusal *row = rows; row < rows + count; row++) {
        fault why;
        require(!test_world_try(world, &why, "{%s%s%s}", before, row->json, after), "accepted %s", row->json);
        check_fault(row, prefix, &why);
    }
    sim *both[] = {world, untouched};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        test_world_do(both[i], "{'spawn': {'position': {'y': 9}, " BALL "}}"); // No id has been used up.
        test_world_step(both[i], 30);
    }
    assert_string_equal(sim_state_hash(world).text, sim_state_hash(untouched).text);
    assert_int_equal(sim_joint_count(world), 1);
    assert_int_equal(sim_event_count(world), 0);
    sim_destroy(world);
    sim_destroy(untouched);
}

#define POLYGON(points) "'polygon': {'vertices': [" points "]}"
#define DISC "'circle': {'radius': 1}"

static void bad_shapes_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("", ""),
        REFUSE(POLYGON("{}, {'x': 1}"), ".polygon.vertices"),
        REFUSE(POLYGON("{}, {'x': 1}, {'x': 2}"), ".polygon.vertices"),
        REFUSE(POLYGON("{}, {'x': 10}, {'x': 5, 'y': 0.001}"), ".polygon.vertices"),
        REFUSE(POLYGON("{}, {'x': 0.001}, {'y': 0.001}"), ".polygon.vertices[1]"),
        REFUSE(POLYGON("{}, {'x': 1}, {'x': 1}, {'y': 1}"), ".polygon.vertices[2]"),
        REFUSE(POLYGON("{}, {'x': 1, 'y': 1}, {'x': 1}, {'y': 2}"), ".polygon.vertices"),
        REFUSE(POLYGON("{}, {'x': 2}, {'x': 1}, {'y': 1}"), ".polygon.vertices"),
        REFUSE(POLYGON("{}, {'x': 500}, {'y': 1}"), ".polygon.vertices"),
        REFUSE(POLYGON("{}, {'x': 1e30}, {'y': 1}"), ".polygon.vertices[1].x"),
        REFUSE(POLYGON("{'x': 900}, {'x': 901}, {'x': 900, 'y': 1}"), ".polygon.vertices"),
        REFUSE("'box': {'width': 1}", ".box.height"),
        REFUSE("'box': {'width': 1e-6, 'height': 1}", ".box.width"),
        REFUSE("'box': {'width': 1000, 'height': 1}", ".box.width"),
        REFUSE("'box': {'width': 0.1, 'height': 0.1, 'center': {'x': 500}}", ".box.center"),
        REFUSE("'circle': {'radius': -1}", ".circle.radius"),
        REFUSE("'circle': {'radius': 1e20}", ".circle.radius"),
        REFUSE("'circle': {'radius': 'NaN'}", ".circle.radius"),
        REFUSE("'circle': {'radius': 0.01, 'center': {'y': 100}}", ".circle.center"),
        REFUSE("'segment': {'b': {'x': 1}}", ".segment"),
        REFUSE("'chain': {'vertices': [{}, {'x': 1}]}", ".chain"),
        REFUSE(DISC ", 'density': 0", ".density"),
        REFUSE(DISC ", 'density': -1", ".density"),
        REFUSE(DISC ", 'density': 1e-39", ".density"),
        REFUSE(DISC ", 'density': 3e38", ".density"),
        REFUSE(DISC ", 'friction': -0.1", ".friction"),
        REFUSE(DISC ", 'restitution': 2", ".restitution"),
        REFUSE(DISC ", 'grip': -1", ".grip"),
        REFUSE(DISC ", 'filter': {'mask': 65536}", ".filter.mask"),
        REFUSE(DISC ", 'filter': {'group': -40000}", ".filter.group"),
    };
    check_commands("'spawn': {'shapes': [{", "}]}", "spawn.shapes[0]", rows, COUNT_OF(rows));
}

static void bad_lines_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("'segment': {}", "segment.b"),
        REFUSE("'chain': {'vertices': [{}]}", "chain.vertices"),
        REFUSE("'chain': {'vertices': [{}, {'x': 0.004}, {'x': 1}]}", "chain.vertices[1]"),
        REFUSE("'chain': {'loop': true, 'vertices': [{}, {'x': 1}]}", "chain.vertices"),
        REFUSE("'chain': {'loop': true, 'vertices': [{}, {'x': 1}, {'y': 1}, {'y': 0.004}]}",
               "chain.vertices[3]"),
        REFUSE("'chain': {'side': 'inside', 'vertices': [{}, {'x': 1}]}", "chain.side"),
    };
    check_commands("'spawn': {'type': 'static', 'shapes': [{", "}]}", "spawn.shapes[0].", rows,
                   COUNT_OF(rows));
}

static void bad_bodies_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("'position': {'x': 1e7}", "position.x"),
        REFUSE("'position': {'y': 'Infinity'}", "position.y"),
        REFUSE("'angle': 1e39", "angle"),
        REFUSE("'velocity': {'x': 100, 'y': 100}", "velocity"),
        REFUSE("'velocity': {'x': 1e300}", "velocity"),
        REFUSE("'angularVelocity': -95", "angularVelocity"),
        REFUSE("'linearDamping': -1", "linearDamping"),
        REFUSE("'angularDamping': -1", "angularDamping"),
        REFUSE("'gravityScale': 1e39", "gravityScale"),
        REFUSE("'limits': {'maxForce': 0}", "limits.maxForce"),
        REFUSE("'limits': {'maxSpeed': 121}", "limits.maxSpeed"),
        REFUSE("'name': 'two\\nlines'", "name"),
        REFUSE_AS(NAME_TAKEN, "'name': 'ball'", "name"),
        REFUSE_AS(UNSUITABLE_BODY, "'type': 'static', 'seat': true", "seat"),
        REFUSE_AS(UNSUITABLE_BODY, "'type': 'static', 'velocity': {'x': 1}", "velocity"),
        REFUSE_AS(UNSUITABLE_BODY, "'fixedRotation': true, 'angularVelocity': 1", "angularVelocity"),
    };
    check_commands("'spawn': {" BALL ", ", "}", "spawn.", rows, COUNT_OF(rows));
}

static void bad_joints_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("'name': 'kindless'", ""),
        REFUSE("'revolute': {'limit': {'lower': 1, 'upper': -1}}", ".revolute.limit.lower"),
        REFUSE("'revolute': {'motor': {'speed': 1}}", ".revolute.motor.maxTorque"),
        REFUSE("'revolute': {'anchor': {'x': 1e9}}", ".revolute.anchor.x"),
        REFUSE("'prismatic': {'limit': {'lower': 1}}", ".prismatic.limit.lower"),
        REFUSE("'prismatic': {'motor': {'maxForce': -1}}", ".prismatic.motor.maxForce"),
        REFUSE("'prismatic': {'motor': {'speed': 500, 'maxForce': 1}}", ".prismatic.motor.speed"),
        REFUSE("'wheel': {'axis': {}}", ".wheel.axis"),
        REFUSE("'wheel': {'spring': {'frequency': -1}}", ".wheel.spring.frequency"),
        REFUSE("'weld': {'spring': {'frequency': 1, 'dampingRatio': -1}}", ".weld.spring.dampingRatio"),
        REFUSE("'distance': {}", ".distance.anchorB"),
        REFUSE("'distance': {'length': 0}", ".distance.length"),
        REFUSE("'motor': {'maxForce': -1}", ".motor.maxForce"),
        REFUSE("'motor': {}", ".motor.maxForce"),
        REFUSE("'motor': {'maxForce': 1, 'correctionFactor': 2}", ".motor.correctionFactor"),
        REFUSE("'gear': {}", ".gear"),
        REFUSE("'pulley': {}", ".pulley"),
        REFUSE_AS(NAME_TAKEN, "'name': 'rail', 'weld': {}", ".name"),
    };
    check_commands("'createJoint': {'bodyA': 'wall', 'bodyB': 'ball', ", "}", "createJoint", rows,
                   COUNT_OF(rows));
}

static void bad_commands_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("'spawn': {}", "spawn.shapes"),
        REFUSE("'createJoint': {'bodyA': 'ball', 'bodyB': 2, 'weld': {}}", "createJoint.bodyB"),
        REFUSE("'createJoint': {'bodyB': 'ball', 'weld': {}}", "createJoint.bodyA"),
        REFUSE_AS(UNSUITABLE_BODY, "'createJoint': {'bodyA': 'wall', 'bodyB': 'lift', 'weld': {}}",
                  "createJoint.bodyB"),
        REFUSE_AS(UNKNOWN_JOINT, "'destroyJoint': {'joint': 2}", "destroyJoint.joint"),
        REFUSE_AS(UNKNOWN_BODY, "'destroyBody': {'body': 0}", "destroyBody.body"),
        REFUSE_AS(UNKNOWN_BODY, "'destroyBody': {'body': ''}", "destroyBody.body"),
        REFUSE_AS(UNKNOWN_BODY, "'clearTargets': {'body': 'bal'}", "clearTargets.body"),
        REFUSE("'setTargetAngle': {'body': 'ball'}", "setTargetAngle.angle"),
        REFUSE("'setTargetAngle': {'angle': 1}", "setTargetAngle.body"),
        REFUSE("'setTargetAngle': {'body': 'ball', 'angle': 'NaN'}", "setTargetAngle.angle"),
        REFUSE("'setTargetAngle': {'body': 'ball', 'angle': 1, 'maxSpeed': 100}", "setTargetAngle.maxSpeed"),
        REFUSE("'setTargetAngle': {'body': 'ball', 'angle': 1, 'maxAcceleration': 0}",
               "setTargetAngle.maxAcceleration"),
        REFUSE("'setTargetAngle': {'body': 'ball', 'angle': 1, 'maxTorque': -1}", "setTargetAngle.maxTorque"),
        REFUSE_AS(UNSUITABLE_BODY, "'setTargetAngle': {'body': 'upright', 'angle': 1}",
                  "setTargetAngle.body"),
        REFUSE_AS(UNSUITABLE_BODY, "'setTargetAngle': {'body': 'wall', 'angle': 1}", "setTargetAngle.body"),
        REFUSE("'setTargetVelocity': {'body': 'ball'}", "setTargetVelocity.velocity"),
        REFUSE("'setTargetVelocity': {'body': 'ball', 'velocity': {'x': 200}}", "setTargetVelocity.velocity"),
        REFUSE("'setTargetVelocity': {'body': 'ball', 'velocity': {}, 'maxForce': 0}",
               "setTargetVelocity.maxForce"),
        REFUSE_AS(UNSUITABLE_BODY, "'setTargetVelocity': {'body': 'wall', 'velocity': {}}",
                  "setTargetVelocity.body"),
        REFUSE("'input': {'body': 'ball', 'targetVelocity': {'velocity': {}}, 'targetAngle': {}}",
               "input.targetAngle.angle"),
        REFUSE("'input': {'body': 'ball', 'targetAngle': {'body': 'lift', 'angle': 1}}",
               "input.targetAngle.body"),
        REFUSE_AS(UNSUITABLE_BODY,
                  "'input': {'body': 'upright', 'targetVelocity': {'velocity': {'x': 1}}, 'targetAngle': "
                  "{'angle': 1}}",
                  "input.targetAngle.body"),
        REFUSE("'applyImpulse': {'body': 'ball', 'impulse': {'x': 100}}", "applyImpulse.impulse"),
        REFUSE("'applyImpulse': {'body': 'ball', 'impulse': {'x': '-Infinity'}}", "applyImpulse.impulse.x"),
        REFUSE("'applyImpulse': {'body': 'ball', 'impulse': {'x': 1}, 'angularImpulse': 100}",
               "applyImpulse.angularImpulse"),
        REFUSE_AS(UNSUITABLE_BODY, "'applyImpulse': {'body': 'lift', 'impulse': {'x': 1}}",
                  "applyImpulse.body"),
        REFUSE("'teleport': {'body': 'ball', 'position': {'x': 1e7}}", "teleport.position.x"),
        REFUSE("'teleport': {'body': 'ball', 'position': {'x': 3}, 'velocity': {'x': 121}}",
               "teleport.velocity"),
        REFUSE_AS(UNSUITABLE_BODY, "'teleport': {'body': 'wall', 'angle': 1, 'angularVelocity': 1}",
                  "teleport.angularVelocity"),
    };
    check_commands("", "", "", rows, COUNT_OF(rows));
}

static void bad_targets_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("Angle': {'track': 'ball'", "Angle.track"),
        REFUSE_AS(UNKNOWN_BODY, "Angle': {'track': 'nobody'", "Angle.track"),
        REFUSE("Angle': {'point': {'x': 1e9}", "Angle.point.x"),
        REFUSE("Angle': {'point': {}, 'forward': {}", "Angle.forward"),
        REFUSE("Angle': {'angle': 1, 'forward': {'y': 1}", "Angle.forward"),
        REFUSE("Angle': {'angularVelocity': 100", "Angle.angularVelocity"),
        REFUSE("Angle': {'angularVelocity': 1, 'method': 'teleport'", "Angle.method"),
        REFUSE("Angle': {'angle': 1, 'change': 1", "Angle.change"),
        REFUSE("Angle': {'angle': 1, 'lookAhead': 1", "Angle.lookAhead"),
        REFUSE("Angle': {'angle': 1, 'method': 'lookAheadImpulse', 'change': 0", "Angle.change"),
        REFUSE("Angle': {'angle': 1, 'method': 'lookAheadTorque', 'lookAhead': 0.001", "Angle.lookAhead"),
        REFUSE("Angle': {'angle': 1, 'expireAfter': 0", "Angle.expireAfter"),
        REFUSE("Velocity': {'velocity': {}, 'relativeTo': 'ball'", "Velocity.relativeTo"),
        REFUSE("Position': {'maxSpeed': 1", "Position.position"),
        REFUSE("Position': {'position': {'y': 1e5}", "Position.position.y"),
    };
    check_commands("'setTarget", ", 'body': 'ball'}", "setTarget", rows, COUNT_OF(rows));
    static const refusal inputs[] = {
        REFUSE_AS(PERMISSION_DENIED, "'targetAngle': {'angle': 1, 'method': 'teleport'}",
                  "targetAngle.method"),
        REFUSE_AS(PERMISSION_DENIED, "'targetVelocity': {'velocity': {}, 'method': 'set'}",
                  "targetVelocity.method"),
        REFUSE("'targetVelocity': {'velocity': {}}, 'targetPosition': {'position': {}}", "targetPosition"),
        REFUSE("'targetVelocity': {'velocity': {}}, 'targetAngle': {'track': 'ball'}", "targetAngle.track"),
    };
    check_commands("'input': {'body': 'ball', ", "}", "input.", inputs, COUNT_OF(inputs));
}

static void bad_pendulums_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("'body': 'ball', 'g': 9.8", "anchor"),
        REFUSE("'body': 'ball', 'anchor': {'y': 2}", "g"),
        REFUSE("'body': 'ball', 'anchor': {'y': 2}, 'g': -1", "g"),
        REFUSE("'body': 'ball', 'anchor': {'y': 2}, 'g': 9.8, 'amplitude': 3.1416", "amplitude"),
        REFUSE("'body': 'ball', 'anchor': {'y': 2}, 'g': 9.8, 'amplitude': -1", "amplitude"),
        REFUSE("'body': 'ball', 'anchor': {'y': -2}, 'g': 9.8", "amplitude"),
        REFUSE("'body': 'ball', 'anchor': {'y': 2}, 'g': 9.8, 'down': {}", "down"),
        REFUSE("'body': 'ball', 'anchor': {'y': 1}, 'g': 5000, 'phase': 1", "anchor"),
        REFUSE_AS(UNSUITABLE_BODY, "'body': 'wall', 'anchor': {'y': 2}, 'g': 9.8, 'mode': 'driven'", "body"),
        REFUSE_AS(UNSUITABLE_BODY, "'body': 'lift', 'anchor': {'y': 2}, 'g': 9.8", "body"),
        REFUSE_AS(UNSUITABLE_BODY, "'body': 'upright', 'g': 9.8", "body"),
    };
    check_commands("'createPendulum': {", "}", "createPendulum.", rows, COUNT_OF(rows));
}

static void bad_vehicles_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("'preset': 'tank'", "preset"),
        REFUSE("'engine': {'torqueCurve': [{'speed': 0.5, 'torque': 1}, {'speed': 0.2, 'torque': 1}]}",
               "engine.torqueCurve[1].speed"),
        REFUSE("'engine': {'torqueCurve': [{'speed': 600, 'torque': 1}]}", "engine.torqueCurve[0].speed"),
        REFUSE("'engine': {'torqueCurve': [{}]}", "engine.torqueCurve"),
        REFUSE("'engine': {'peakTorque': 0}", "engine.peakTorque"),
        REFUSE("'gearbox': {'ratios': [3, -2]}", "gearbox.ratios[1]"),
        REFUSE("'gearbox': {'ratios': [2, 3]}", "gearbox.ratios[1]"),
        REFUSE("'gearbox': {'reverseRatio': 4}", "gearbox.reverseRatio"),
        REFUSE("'gearbox': {'finalRatio': -4}", "gearbox.finalRatio"),
        REFUSE("'gearbox': {'downshift': 0.9}", "gearbox.downshift"),
        REFUSE("'differential': {'front': false, 'rear': false}", "differential"),
        REFUSE("'differential': {'front': false}", "differential"),
        REFUSE("'differential': {'rear': false, 'frontShare': 0.5}", "differential.frontShare"),
        REFUSE("'chassis': {'mass': -1}", "chassis.mass"),
        REFUSE("'chassis': {'inertia': 0.01}", "chassis.inertia"),
        REFUSE("'wheels': {'radius': 0}", "wheels.radius"),
        REFUSE("'filter': {'mask': 70000}", "filter.mask"),
        REFUSE("'velocity': {'x': 500}", "velocity"),
        REFUSE_AS(NAME_TAKEN, "'name': 'ball'", "name"),
    };
    check_commands("'spawnVehicle': {", "}", "spawnVehicle.", rows, COUNT_OF(rows));
}

static void bad_driving_is_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("'drive': {'body': 'car', 'throttle': 1.5}", "drive.throttle"),
        REFUSE("'drive': {'body': 'car', 'throttle': 1, 'brake': -1}", "drive.brake"),
        REFUSE("'drive': {'body': 'car', 'handbrake': 2}", "drive.handbrake"),
        REFUSE("'drive': {'body': 'car', 'steer': -45}", "drive.steer"),
        REFUSE_AS(UNSUITABLE_BODY, "'drive': {'body': 'ball', 'throttle': 1}", "drive.body"),
        REFUSE("'shiftGear': {'body': 'car', 'gear': 6}", "shiftGear.gear"),
        REFUSE("'shiftGear': {'body': 'car', 'gear': -2}", "shiftGear.gear"),
        REFUSE("'shiftGear': {'body': 'car'}", "shiftGear.gear"),
        REFUSE("'setAutomatic': {'body': 'car'}", "setAutomatic.automatic"),
        REFUSE_AS(UNSUITABLE_BODY, "'resetVehicle': {'body': 'ball'}", "resetVehicle.body"),
        REFUSE_AS(UNSUITABLE_BODY, "'setTargetAngle': {'body': 'buggy', 'angle': 1}", "setTargetAngle.body"),
        REFUSE_AS(UNSUITABLE_BODY, "'setTargetAngle': {'body': 'car', 'angle': 1, 'method': 'teleport'}",
                  "setTargetAngle.method"),
        REFUSE_AS(UNSUITABLE_BODY, "'setTargetPosition': {'body': 'car', 'position': {}}",
                  "setTargetPosition.position"),
        REFUSE_AS(UNSUITABLE_BODY, "'createPendulum': {'body': 'car', 'g': 9}", "createPendulum.body"),
        REFUSE_AS(UNSUITABLE_BODY, "'input': {'body': 'ball', 'drive': {}}", "input.body"),
        REFUSE_AS(
            PERMISSION_DENIED,
            "'input': {'body': 'car', 'drive': {'throttle': 1}, 'shiftGear': {'gear': 1, 'immediate': true}}",
            "input.shiftGear.immediate"),
        REFUSE_AS(UNKNOWN_BODY, "'explain': {'body': 'cat'}", "explain.body"),
    };
    check_commands("", "", "", rows, COUNT_OF(rows));
}

static void bad_scenes_are_refused(void **state) {
    (void)state;
    static const refusal rows[] = {
        REFUSE("'tickRate': 9", "tickRate"),
        REFUSE("'tickRate': 241", "tickRate"),
        REFUSE("'tickRate': 59.5", "tickRate"),
        REFUSE("'snapshotRate': 0", "snapshotRate"),
        REFUSE("'tickRate': 10, 'snapshotRate': 20", "snapshotRate"),
        REFUSE("'gravity': {'y': -1e39}", "gravity.y"),
        REFUSE("'velocityIterations': 1000000", "velocityIterations"),
        REFUSE_AS(NAME_TAKEN, "'bodies': [{'name': 'a', " BALL "}, {'name': 'a', " BALL "}]",
                  "bodies[1].name"),
        REFUSE_AS(UNKNOWN_BODY, "'joints': [{'bodyA': 1, 'bodyB': 2, 'weld': {}}]", "joints[0].bodyA"),
    };
    for (const refusal *row = rows; row < rows + COUNT_OF(rows); row++) {
        fault why;
        require(!test_world_try_create(&why, "{%s}", row->json), "accepted %s", row->json);
        check_fault(row, "", &why);
    }
}

static void an_error_gives_the_path_the_range_and_the_value(void **state) {
    (void)state;
    fault why;
    assert_null(
        test_world_try_create(&why, "{'bodies': [{" BALL "}, {'shapes': [{'circle': {'radius': -1}}]}]}"));
    assert_string_equal(fault_describe(&why).text,
                        "bodies[1].shapes[0].circle.radius: must be 0.01 to 100, got -1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_shapes_are_refused),
        cmocka_unit_test(bad_lines_are_refused),
        cmocka_unit_test(bad_bodies_are_refused),
        cmocka_unit_test(bad_joints_are_refused),
        cmocka_unit_test(bad_commands_are_refused),
        cmocka_unit_test(bad_targets_are_refused),
        cmocka_unit_test(bad_pendulums_are_refused),
        cmocka_unit_test(bad_vehicles_are_refused),
        cmocka_unit_test(bad_driving_is_refused),
        cmocka_unit_test(bad_scenes_are_refused),
        cmocka_unit_test(an_error_gives_the_path_the_range_and_the_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
