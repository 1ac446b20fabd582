// detentd simulate: what it prints, and the files that it takes.

#include "alloc.h"
#include "check.h"
#include "child.h"
#include "pattern.h"
#include "scratch.h"

#define BOM "\xef\xbb\xbf"

static const char puck[] = "{'tickRate': 16, 'bodies': [{'name': 'puck', 'type': 'kinematic'}]}";
static const char push[] = "{'atTick': 2, 'teleport': {'body': 'puck', 'velocity': {'x': 4}}}\n";

typedef scratch file_saver(const char *name, const char *text);

// For ASCII text, with a byte-order mark.
static scratch save_utf16(const char *name, const char *text, bool big_endian) {
    buffer bytes = {0};
    buffer_append(&bytes, big_endian ? "\xfe\xff" : "\xff\xfe", 2);
    for (; *text; text++)
        buffer_append(&bytes, big_endian ? (char[]){0, *text} : (char[]){*text, 0}, 2);
    scratch file = scratch_create_bytes(name, bytes.data, bytes.size);
    buffer_free(&bytes);
    return file;
}

static scratch save_utf16_le(const char *name, const char *text) {
    return save_utf16(name, text, false);
}

static scratch save_utf16_be(const char *name, const char *text) {
    return save_utf16(name, text, true);
}

// Runs five ticks. The files are written as in pattern.h.
static outcome simulate(file_saver *save, const char *scene, const char *commands, const char *const more[]) {
    char *texts[] = {pattern_requote(scene), pattern_requote(commands)};
    scratch files[] = {save("scene.json", texts[0]), save("commands.jsonl", texts[1])};
    outcome result = child_run(
        ARGS(DETENTD_PATH, "simulate", files[0].path, "--commands", files[1].path, "--ticks", "5"), more);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        scratch_remove(&files[i]);
        free(texts[i]);
    }
    return result;
}

// These release the outcome.

static void expect_lines(outcome result, int status, const char *const patterns[]) {
    outcome_expect(&result, status);
    char *rest = result.out;
    for (; *patterns; patterns++) {
        const char *line = strsep(&rest, "\n");
        require(rest, "no line for %s", *patterns);
        pattern_require(*patterns, json_loads(line, 0, NULL));
    }
    assert_string_equal(rest, "");
    outcome_free(&result);
}

static void expect_refusal(outcome result, const char *complaint) {
    assert_contains(result.err, complaint);
    expect_lines(result, 2, (const char *const[]){NULL});
}

static void every_tick_is_a_line_with_the_whole_state(void **state) {
    (void)state;
    const char *first = "'tick': 1, 'events': [], 'bodies': [{'id': 1, 'name': 'puck', 'angle': 0,"
                        " 'position': {'x': 0, 'y': 0}, 'velocity': {'x': 0, 'y': 0}, 'angularVelocity': 0}]";
    expect_lines(simulate(scratch_create, puck, push, NULL), 0,
                 ARGS(first, "'tick': 2, 'bodies': [{'position': {'x': 0.25}, 'velocity': {'x': 4}}]",
                      "'tick': 3", "'tick': 4", "'tick': 5, 'bodies': [{'position': {'x': 1}}]"));
}

static void every_prints_multiples_and_keeps_the_events_in_between(void **state) {
    (void)state;
    const char *commands = "{'atTick': 3, 'setTargetAngle': {'body': 'puck', 'angle': 3}}\n"
                           "{'atTick': 3, 'clearTargets': {'body': 'puck'}}\n";
    expect_lines(simulate(scratch_create, puck, commands, ARGS("--every", "2")), 0,
                 ARGS("'tick': 2, 'events': []", "'tick': 4, 'events': [{'seq': 1, 'targetEnded': {}}]"));
}

static void one_scene_holds_joints_pendulums_and_vehicles(void **state) {
    (void)state;
    const char *scene =
        "{'gravity': {'y': -9.8}, 'bodies': [{'name': 'wall', 'type': 'static'},"
        " {'name': 'arm', 'position': {'x': 1}, 'shapes': [{'box': {'width': 2, 'height': 0.2}}]},"
        " {'name': 'bob', 'position': {'x': 12}, 'shapes': [{'circle': {'radius': 0.05}}]}],"
        " 'joints': [{'bodyA': 'wall', 'bodyB': 'arm', 'revolute': {'anchor': {}}}],"
        " 'pendulums': [{'body': 'bob', 'anchor': {'x': 10}}], 'targetAngles': [{'body': 'arm', 'angle': 0}],"
        " 'vehicles': [{'name': 'car', 'preset': 'reference', 'view': 'topDown', 'position': {'y': 50}}]}";
    const char *commands = "{'drive': {'body': 'car', 'throttle': 1}}\n"
                           "{'atTick': 4, 'shiftGear': {'body': 'car', 'gear': -1}}\n"
                           "{'atTick': 5, 'explain': {'body': 'car'}}\n";
    expect_lines(
        simulate(scratch_create, scene, commands, ARGS("--every", "5", "--telemetry")), 0,
        ARGS("'bodies': [{'name': 'wall'}, {'name': 'arm'}, {'name': 'bob'}, {'id': 4, 'position': {'y': 50},"
             " 'vehicle': {'gear': 1, 'targetGear': -1}, 'telemetry': {'throttle': 0.5}}],"
             " 'events': [{'reached': {'body': 2}}, {'seq': 3, 'explanation': {'causes': ['shifting']}}]"));
}

static void a_characters_state_has_both_keys_in_the_air_and_on_the_ground(void **state) {
    (void)state;
    const char *scene = "{'gravity': {'y': -9.8}, 'bodies': ["
                        " {'character': {}, 'position': {'y': 1.5}, 'shapes': [{'circle': {'radius': 0.5}}]},"
                        " {'type': 'static', 'shapes': [{'box': {'width': 9, 'height': 1}}]}]}";
    outcome result = simulate(scratch_create, scene, "", ARGS("--ticks", "60", "--every", "10"));
    outcome_expect(&result, 0);
    assert_contains(result.out, "\"character\": {\"grounded\": false, \"ground\": 0}}, {\"id\": 2");
    assert_contains(result.out, "\"character\": {\"grounded\": true, \"ground\": 2}}, {\"id\": 2");
    outcome_free(&result);
}

static void expect_pushed(file_saver *save, const char *scene, const char *commands) {
    expect_lines(simulate(save, scene, commands, ARGS("--every", "5")), 0,
                 ARGS("'tick': 5, 'bodies': [{'position': {'x': 1}}]"));
}

static void contacts_are_printed_after_a_subscribe_line(void **state) {
    (void)state;
    const char *scene = "{'bodies': [{'shapes': [{'circle': {'radius': 1}}]}, {'position': {'x': 1}, "
                        "'shapes': [{'circle': {'radius': 1}}]}]}";
    const char *const commands[] = {"{'subscribe': {}}", "{'subscribe': {'topics': ['sensors']}}"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        outcome result = simulate(scratch_create, scene, commands[i], ARGS("--every", "5"));
        outcome_expect(&result, 0);
        assert_int_equal(strstr(result.out, "\"contact\"") != NULL, i == 0);
        outcome_free(&result);
    }
}

static void an_option_prints_contacts_and_their_ends_with_their_shapes(void **state) {
    (void)state;
    const char *scene =
        "{'bodies': [{'shapes': [{'circle': {'radius': 1}}]}, {'position': {'x': 9}, "
        "'shapes': [{'circle': {'radius': 1}}, {'circle': {'radius': 1, 'center': {'x': -7.1}}}]}]}";
    outcome result =
        simulate(scratch_create, scene, "{'atTick': 3, 'destroyBody': {'body': 1}}", ARGS("--contacts"));
    outcome_expect(&result, 0);
    assert_contains(result.out, "\"contact\": {\"bodyA\": 1, \"bodyB\": 2");
    assert_contains(result.out,
                    "\"contactEnded\": {\"bodyA\": 1, \"bodyB\": 2, \"shapeA\": 0, \"shapeB\": 1");
    outcome_free(&result);
}

static void an_unsound_mass_ratio_gets_a_warning_and_the_run_goes_on(void **state) {
    (void)state;
    const char *scene =
        "{'gravity': {'y': -9}, 'bodies': [{'name': 'egg', 'shapes': [{'circle': {'radius': 1}}]}, "
        "{'name': 'safe', 'position': {'y': 2}, 'shapes': [{'circle': {'radius': 1}, 'density': 900}]}]}";
    outcome result = simulate(scratch_create, scene, "", NULL);
    assert_int_equal(result.status, 0);
    assert_contains(result.err, "warning: body \"safe\" is 900 times as heavy as body \"egg\"");
    assert_contains(result.out, "\"tick\": 5");
    outcome_free(&result);
}

static void files_work_as_people_save_them(void **state) {
    (void)state;
    expect_pushed(save_utf16_le, puck, push);
    expect_pushed(save_utf16_be, puck, push);
    expect_pushed(scratch_create,
                  BOM "{\r\n'tick_rate': 16,\r\n\r\n'bodies': [{'name': 'puck', 'type': 'KineMatic'}]}\r\n",
                  BOM "\r\n{'at_tick': 2, 'teleport': {'body': 1, 'velocity': {'x': 4}}}\r\n \r\n\r\n");
    expect_pushed(scratch_create, "{'tickRate': 16, 'bodies': [{'type': 'BODY_TYPE_KINEMATIC'}]}",
                  "{'atTick': '2', 'teleport': {'body': {'id': 1}, 'velocity': {'x': 4}}}");
}

static void a_bad_scene_is_refused_with_the_file_and_the_place(void **state) {
    (void)state;
    expect_refusal(simulate(scratch_create, "{\n  'gravty': {}\n}", "", NULL), "scene.json:2:3: ");
    expect_refusal(simulate(scratch_create, "{\r\n'bodies': [}", "", NULL), "scene.json:2:12: ");
    expect_refusal(simulate(save_utf16_le, "{'bodies': [{},\n {'type': 'liquid'}]}", "", NULL),
                   "scene.json:2:3: bodies[1].type: ");
}

static void bad_commands_are_refused_before_the_first_tick(void **state) {
    (void)state;
    expect_refusal(simulate(scratch_create, puck, "{'pause': {}}\n\n{'telport': {}}", NULL),
                   "commands.jsonl:3:2: ");
    expect_refusal(simulate(scratch_create, puck, "{'pause': {}}\n{'pause' {}}", NULL),
                   "commands.jsonl:2:10: ");
    expect_refusal(simulate(scratch_create, puck, "{'join': {}}", NULL), "commands.jsonl:1:2: join: ");
}

static void a_command_that_fails_at_its_tick_is_an_event_and_status_2(void **state) {
    (void)state;
    outcome result = simulate(scratch_create, puck, "\n{'atTick': 3, 'destroyBody': {'body': 'puk'}}",
                              ARGS("--every", "5"));
    assert_contains(result.err, "commands.jsonl:2:31: destroyBody.body: ");
    expect_lines(result, 2, ARGS("'tick': 5, 'events': [{'commandFailed': {'code': 'unknownBody'}}]"));
}

static void bad_usage_is_explained_with_status_2(void **state) {
    (void)state;
    const char *const *program = ARGS(DETENTD_PATH, "simulate");
    expect_refusal(child_run(program, ARGS("--ticks", "1")), "takes one scene");
    expect_refusal(child_run(program, ARGS("empty")), "needs --ticks");
    expect_refusal(child_run(program, ARGS("empty", "--ticks", "1.5")), "--ticks must be");
    expect_refusal(child_run(program, ARGS("empty", "--ticks", "1", "--every", "0")), "--every must be");
    expect_refusal(child_run(program, ARGS("missing.json", "--ticks", "1")), "missing.json");
    expect_refusal(child_run(program, ARGS("empty", "--ticks", "1", "--commands", "missing")), "missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_is_a_line_with_the_whole_state),
        cmocka_unit_test(every_prints_multiples_and_keeps_the_events_in_between),
        cmocka_unit_test(one_scene_holds_joints_pendulums_and_vehicles),
        cmocka_unit_test(a_characters_state_has_both_keys_in_the_air_and_on_the_ground),
        cmocka_unit_test(contacts_are_printed_after_a_subscribe_line),
        cmocka_unit_test(an_option_prints_contacts_and_their_ends_with_their_shapes),
        cmocka_unit_test(an_unsound_mass_ratio_gets_a_warning_and_the_run_goes_on),
        cmocka_unit_test(files_work_as_people_save_them),
        cmocka_unit_test(a_bad_scene_is_refused_with_the_file_and_the_place),
        cmocka_unit_test(bad_commands_are_refused_before_the_first_tick),
        cmocka_unit_test(a_command_that_fails_at_its_tick_is_an_event_and_status_2),
        cmocka_unit_test(bad_usage_is_explained_with_status_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
