// The verbs of `detent` for vehicles, telemetry and explanations, against a real server.

#include "alloc.h"
#include "cli.h"
#include "scratch.h"
#include "test_client.h"

#include <signal.h>

static void a_vehicle_is_added_by_name_or_as_json_that_options_override(void **state) {
    test_client *test = *state;
    EXPECT(0, "body 7 ", "add-vehicle", "yard", "lorry", "-3", "90", "--preset", "truck", "--view", "side",
           "--angle", "0.5");
    const detent_body *lorry = test_client_body(test, 7);
    assert_string_equal(lorry->name, "lorry");
    assert_int_equal(lorry->vehicle->view, DETENT_VIEW_SIDE);
    assert_near(lorry->position.x, -3, 0);
    assert_near(lorry->angle, 0.5, 1e-6);

    scratch file =
        scratch_create("kart.json", "{\"preset\": \"kart\", \"position\": {\"y\": 70}, \"angle\": 1}");
    EXPECT(0, "body 8 ", "add-vehicle", "yard", file.path, "--angle", "0");
    scratch_remove(&file);
    assert_near(test_client_body(test, 8)->position.y, 70, 0);
    assert_near(test_client_body(test, 8)->angle, 0, 0);
    json_t *list = JSON_OF("bodies", "yard");
    assert_string_equal(string_at(list, "bodies.6.vehicle.preset"), "truck");
    assert_string_equal(string_at(list, "bodies.7.vehicle.preset"), "kart");
    json_decref(list);

    EXPECT(1, "JSON:1:14: chassis.mass: ", "add-vehicle", "yard", "{\"chassis\": {\"mass\": -1}}");
    EXPECT(1, "spawnVehicle.name: ", "add-vehicle", "yard", "car");
}

static void drive_sets_all_four_controls_and_reset_stops_the_car(void **state) {
    test_client *test = *state;
    detent_subscribe_telemetry(test->client, (detent_ref){.id = CAR});
    EXPECT(0, "tick 1", "drive", "yard", "car", "--brake", "0.5", "--handbrake", "0.25", "--steer", "-0.75");
    const detent_telemetry *now = test_client_step(test, 60, CAR)->vehicle->telemetry;
    assert_true(now->throttle == 0 && now->brake == 0.5 && now->handbrake == 0.25 && now->steer == -0.75);
    EXPECT(0, "tick 61", "drive", "yard", "car", "--throttle", "1");
    now = test_client_step(test, 60, CAR)->vehicle->telemetry;
    assert_true(now->throttle == 1 && now->brake == 0 && now->handbrake == 0 && now->steer == 0);

    EXPECT(0, "tick 121", "reset", "yard", "car");
    assert_near(test_client_body(test, CAR)->velocity.x, 0, 0);
    EXPECT(1, "drive.throttle: ", "drive", "yard", "car", "--throttle", "1.5");
    EXPECT(1, "drive.body: ", "drive", "yard", "box");
}

static void shift_takes_a_gear_by_number_or_name_and_vehicles_shows_it(void **state) {
    static const struct {
        const char *word;
        int32_t gear;
    } cases[] = {{"r", -1}, {"N", 0}, {"reverse", -1}, {"neutral", 0}, {"-1", -1}, {"0", 0}, {"2", 2}};
    test_client *test = *state;
    EXPECT(0, "tick 1", "automatic", "yard", "car", "off");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        EXPECT(0, "tick 1", "shift", "yard", "car", cases[i].word, "--immediate");
        assert_int_equal(test_client_body(test, CAR)->vehicle->gear, cases[i].gear);
    }
    EXPECT(0, "tick 1", "shift", "yard", "car", "r");
    EXPECT(0, " 6  car   top-down   0.0  2>R   manual ", "vehicles", "yard");

    EXPECT(0, "tick 1", "automatic", "yard", "car", "on");
    json_t *list = JSON_OF("vehicles", "yard");
    assert_true(json_is_true(json_at(list, "vehicles.0.automatic")));
    json_decref(list);
}

static void explain_prints_the_text_or_the_causes(void **state) {
    test_client *test = *state;
    EXPECT(0, "paused", "explain", "yard", "car");
    EXPECT(0, "\"static\"", "explain", "yard", "floor", "--json");
    EXPECT(1, "explain.body: ", "explain", "yard", "cart");
    EXPECT(1, "timed out", "explain", "yard", "car", "--at-tick", "9", "--timeout", "0.5");
}

static void telemetry_prints_tables_json_or_csv(void **state) {
    test_client *test = *state;
    EXPECT(0, "tick 1", "drive", "yard", "car", "--throttle", "1");
    test_client_step(test, 60, CAR);
    EXPECT(0, "\nrearRight  ", "telemetry", "yard", "car", "--count", "1");
    EXPECT(1, "subscribeTelemetry.body: ", "telemetry", "yard", "box");
    EXPECT(1, "no body is named \"cart\"", "telemetry", "yard", "cart");

    json_t *line = JSON_OF("telemetry", "yard", "car", "--count", "1");
    child csv;
    cli_start(&csv, test->server.address, ARGS("telemetry", "yard", "car", "--csv", "--count", "2"));
    const char *header = child_read_line(&csv);
    assert_contains(header, "tick,body,speed,throttle,");
    assert_contains(header, ",clutchTorque,frontLeft.load,");
    const char *row = child_read_line(&csv);
    assert_memory_equal(row, "60,6,", 5);
    assert_near(strtod(strrchr(row, ',') + 1, NULL), number_at(line, "wheels.3.lateralForce"), 0);
    assert_near(strtod(row + 5, NULL), number_at(line, "speed"), 0);
    json_decref(line);
    test_client_step(test, 1, CAR);
    cli_finish(&csv, 0, "61,6,");
}

static void start_telemetry(child *process, const test_client *test) {
    cli_start(process, test->server.address, ARGS("telemetry", "yard", "car", "--json"));
    assert_contains(child_read_line(process), "{\"tick\": 0, ");
}

static void telemetry_ends_cleanly_on_ctrl_c_and_when_its_reader_or_its_vehicle_goes(void **state) {
    test_client *test = *state;
    child process;
    start_telemetry(&process, test);
    child_signal(&process, SIGINT);
    cli_finish(&process, 0, "");
    start_telemetry(&process, test);
    child_close_output(&process);
    cli_finish(&process, 0, "");
    start_telemetry(&process, test);
    detent_destroy_body(test->client, (detent_ref){.id = CAR}, NULL);
    cli_finish(&process, 0, "");
}

static void telemetry_redraws_a_terminal_until_its_world_goes(void **state) {
    test_client *test = *state;
    child process;
    child_start_on_terminal(
        &process, ARGS(DETENT_PATH, "--server", test->server.address, "telemetry", "yard", "car"), 24, 80);
    assert_contains(child_read_line(&process), "\033[HTICK ");
    detent_destroy_world(test->client, NULL);
    cli_finish(&process, 0, "rearRight");
}

static void expect_bodies_as_simulated(const test_client *test, const char *scene) {
    scratch commands =
        scratch_create("drive.jsonl", "{\"drive\": {\"body\": \"car1\", \"throttle\": 1, \"steer\": 0.1}}");
    outcome offline = child_run(ARGS(DETENTD_PATH, "simulate", scene, "--commands", commands.path),
                                ARGS("--ticks", "120", "--every", "120"));
    outcome_expect(&offline, 0);
    EXPECT(0, "created", "create", scene, scene, "--paused");
    EXPECT(0, "1 sent", "send", scene, commands.path);
    scratch_remove(&commands);

    // `watch` builds its line from changes, and `state` from one full snapshot.
    child watch;
    cli_start(&watch, test->server.address, ARGS("watch", scene, "--json"));
    child_read_line(&watch);
    EXPECT(0, "tick 120", "step", scene, "120");
    const char *line;
    while (!strstr(line = child_read_line(&watch), "{\"tick\": 120, ")) {
    }
    assert_contains(line, "\"vehicle\": {");
    offline.out[strcspn(offline.out, "\n")] = '\0';
    assert_string_equal(line, offline.out);
    EXPECT(0, offline.out, "state", scene, "--json");
    child_signal(&watch, SIGINT);
    cli_finish(&watch, 0, "");
    outcome_free(&offline);
}

static void watch_and_state_print_a_driven_vehicle_as_simulate_does(void **state) {
    expect_bodies_as_simulated(*state, "track");
    expect_bodies_as_simulated(*state, "hills");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CAR_TEST(a_vehicle_is_added_by_name_or_as_json_that_options_override),
        CAR_TEST(drive_sets_all_four_controls_and_reset_stops_the_car),
        CAR_TEST(shift_takes_a_gear_by_number_or_name_and_vehicles_shows_it),
        CAR_TEST(explain_prints_the_text_or_the_causes),
        CAR_TEST(telemetry_prints_tables_json_or_csv),
        CAR_TEST(telemetry_ends_cleanly_on_ctrl_c_and_when_its_reader_or_its_vehicle_goes),
        CAR_TEST(telemetry_redraws_a_terminal_until_its_world_goes),
        CAR_TEST(watch_and_state_print_a_driven_vehicle_as_simulate_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
