// Files that released versions wrote, which every later version must open whole. Never change or remove one;
// for a new format, add a pair.
//
// Both of format 1 are from one run, which was paused at tick 120. Its scene has each kind of joint,
// pendulum, vehicle and target, a sensor and a player.
//
// Only recordings have a format 2. That one starts from a checkpoint at tick 30, with a player who drives a
// kart. Two more join, and its step to tick 81 faults once, while a dial is being turned by teleporting.
// They are given a body, drop, resume, lose a seat and are kicked. Beside it is what its replay printed.
//
// Those named after a built-in game are of six seconds that bots played, to tick 385.
//
// The folder 0.1.0 has long runs of random commands from a backend and five players, seen from the top or the
// side. Some have faulted steps, and some start from a checkpoint. Beside each is what that release printed
// for `detentd replay FILE --telemetry --every LAST_TICK`: the last state, and every event.

#include "test_server.h"

#include <jansson.h>
#include <stdio.h>

#define FIXTURE(name) (SOURCE_DIR "/tests/fixtures/" name)
#define FINAL_HASH "a3ed7ecce542616f"

static uint32_t body_at(wire *backend, double x, double y) {
    const pb_hits *hits = wire_ask(backend, "'query': {'point': {'x': %g, 'y': %g}}", x, y)->hits;
    return hits->n_hits == 1 ? hits->hits[0]->body : 0;
}

// Starts a server that has the checkpoint as the world "fixture". Returns its data folder.
static scratch restore(const char *path, server_process *server, wire *client) {
    scratch data = scratch_create_folder();
    char place[sizeof data.path + 32];
    snprintf(place, sizeof place, "%s/worlds/fixture.detsave", data.path);
    outcome copied = child_run(ARGS("/usr/bin/install", "-D", path, place), NULL);
    outcome_expect(&copied, 0);
    outcome_free(&copied);
    server_process_start(server, ARGS("--data-dir", data.path, "--grace", "600"));
    wire_open(client, server->port, 0);
    wire_greet(client);
    return data;
}

static void a_checkpoint_of_format_1_is_restored_whole(void **state) {
    (void)state;
    server_process server;
    wire client;
    scratch data = restore(FIXTURE("format-1.detsave"), &server, &client);

    wire_send(&client, "'world': 'fixture', 'join': {'resumeToken': '9d5553cd6000a6b92395df12350a97d0'}");
    const pb_snapshot *first = wire_expect(&client, "'snapshot': {'tick': 120, 'paused': true}")->snapshot;
    assert_matches(first, "'ids': [1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]");
    assert_matches(first->added_bodies[1],
                   "'body': {'name': 'hero', 'userData': 'é', 'limits': {'maxSpeed': 5}}");
    assert_int_equal(first->n_added_joints, 6);
    assert_int_equal(first->n_added_pendulums, 2);
    assert_matches(first, "'vehicles': [{'body': 13, 'gear': 1}, {'body': 14, 'gear': 1}]");
    assert_near(first->x[11], 12.26074, 1e-4);
    assert_near(first->velocity_x[11], 7.563836, 1e-4);
    wire_expect(&client, "'reply': {'joined': {'resumed': true, 'seat': 2, 'player': {'id': 4}, "
                         "'world': {'restores': 1, 'restoredTick': 120}}}");

    assert_matches(wire_ask(&client, "'getTargets': {}")->target_list,
                   "'bodies': [{'body': 3, 'targetAngle': {'track': 13, 'maxSpeed': 0.1}},"
                   " {'body': 14, 'targetVelocity': {'velocity': {'x': 5, 'y': 5}}},"
                   " {'body': 15, 'targetPosition': {'position': {'x': -45, 'y': 9}}}]");
    assert_int_equal(wire_ask(&client, "'spawn': {'type': 'static'}")->body_id,
                     100016); // A copied file may be behind.
    wire_ask(&client, "'step': {'ticks': 29}");
    assert_int_equal(body_at(&client, -20, 5), 3);
    wire_ask(&client, "'step': {}");
    assert_int_equal(body_at(&client, -20, 7), 3); // It was scheduled to jump there.

    wire_close(&client);
    server_process_stop(&server);
    scratch_remove_folder(&data);
}

// The rules fire only for a fighter that is in their `state`.
static void a_checkpoint_of_a_game_goes_on_with_its_rules_prefabs_and_properties(void **state) {
    (void)state;
    server_process server;
    wire client;
    scratch data = restore(FIXTURE("format-1-shooter.detsave"), &server, &client);
    wire_send(&client, "'world': 'fixture', 'join': {'seat': 'red1'}");
    assert_matches(wire_expect(&client, "'snapshot': {'tick': 385, 'paused': true}")->snapshot->properties[0],
                   "'values': {'blue': 0, 'red': 0}");
    wire_ask(&client, "'step': {'ticks': 70}");
    wire_send(&client, "'input': {'buttons': 1}");
    wire_send(&client, "'step': {}");
    wire_await(&client,
               "'snapshot': {'tick': 456, 'addedBodies': [{'prefab': 'bullet', 'body': {'team': 1}}]}");
    wire_close(&client);
    server_process_stop(&server);
    scratch_remove_folder(&data);
}

static void a_recording_of_format_1_replays_bit_for_bit(void **state) {
    (void)state;
    outcome run =
        child_run(ARGS(DETENTD_PATH, "replay", FIXTURE("format-1.detrec"), "--every", "120", "--hash"), NULL);
    outcome_expect(&run, 0);
    assert_string_equal(run.err, "");
    assert_contains(run.out, "{\"tick\": 120, ");
    assert_contains(run.out, "\"commandFailed\"");
    assert_contains(run.out, "\"hash\": \"" FINAL_HASH "\"");
    outcome_free(&run);
}

// Later releases may print more keys.
static void assert_keeps(json_t *printed, json_t *released, const char *path) {
    char inner[256];
    if (json_is_object(released)) {
        const char *key;
        json_t *value;
        require(json_is_object(printed), "%s is missing", path);
        json_object_foreach (released, key, value) {
            snprintf(inner, sizeof inner, "%s.%s", path, key);
            assert_keeps(json_object_get(printed, key), value, inner);
        }
    } else if (json_is_array(released)) {
        for (size_t i = 0; i < json_array_size(released); i++) {
            snprintf(inner, sizeof inner, "%s[%zu]", path, i);
            assert_keeps(json_array_get(printed, i), json_array_get(released, i), inner);
        }
        require(json_is_array(printed) && json_array_size(printed) == json_array_size(released),
                "%s is not a list of %zu", path, json_array_size(released));
    } else {
        require(json_equal(printed, released), "%s was %s, and is %s", path,
                json_dumps(released, JSON_ENCODE_ANY),
                printed ? json_dumps(printed, JSON_ENCODE_ANY) : "missing");
    }
}

static void assert_replays_as_released(const char *name) {
    char path[sizeof SOURCE_DIR + 64], last_tick[24];
    snprintf(path, sizeof path, "%s%s.json", FIXTURE(""), name);
    json_t *released = json_load_file(path, 0, NULL);
    assert_non_null(released);
    snprintf(last_tick, sizeof last_tick, "%lld", json_integer_value(json_object_get(released, "tick")));
    snprintf(path, sizeof path, "%s%s.detrec", FIXTURE(""), name);

    outcome run = child_run(ARGS(DETENTD_PATH, "replay", path, "--telemetry", "--every", last_tick), NULL);
    outcome_expect(&run, 0);
    json_t *printed = json_loads(run.out, 0, NULL);
    assert_keeps(printed, released, name);
    json_decref(printed);
    json_decref(released);
    outcome_free(&run);
}

static void long_runs_replay_to_the_states_and_events_of_their_release(void **state) {
    (void)state;
    assert_replays_as_released("0.1.0/top");
    assert_replays_as_released("0.1.0/top-restored");
    assert_replays_as_released("0.1.0/side-faults");
    assert_replays_as_released("0.1.0/side-restored");
}

// The replay also checks each step's digest, which covers the targets, the pendulum and the vehicles.
static void a_recording_of_format_2_replays_with_its_players(void **state) {
    (void)state;
    assert_replays_as_released("format-2");
}

static void the_built_in_games_replay_as_they_were_played(void **state) {
    (void)state;
    assert_replays_as_released("format-2-platformer");
    assert_replays_as_released("format-2-shooter");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_checkpoint_of_format_1_is_restored_whole),
        cmocka_unit_test(a_checkpoint_of_a_game_goes_on_with_its_rules_prefabs_and_properties),
        cmocka_unit_test(a_recording_of_format_1_replays_bit_for_bit),
        cmocka_unit_test(long_runs_replay_to_the_states_and_events_of_their_release),
        cmocka_unit_test(a_recording_of_format_2_replays_with_its_players),
        cmocka_unit_test(the_built_in_games_replay_as_they_were_played),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
