// `detentd replay` takes the course that the match took, or says where it does not.

#include "durable_server.h"
#include "pattern.h"
#include "record_edit.h"

#include <signal.h>
#include <stdio.h>

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"
#define PLANK "'shapes': [{'box': {'width': 2, 'height': 0.4}}]"
#define WITHOUT_FMA "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX2"
#define RECORDING ARGS("--record")

// A pen with everything in it. The planks spin, so that their angles are in every quadrant.
static const char scene[] =
    "'bodies': [{'name': 'pen', 'type': 'static', 'shapes': [{'chain': {'loop': true, 'vertices': ["
    "{'x': -12, 'y': -12}, {'x': -12, 'y': 12}, {'x': 12, 'y': 12}, {'x': 12, 'y': -12}]}}]},"
    "{'name': 'red', 'seat': true, 'position': {'x': -3}, " BALL "},"
    "{'name': 'blue', 'seat': true, 'position': {'x': 3}, " BALL "},"
    "{'name': 'plank', 'angularVelocity': 30, " PLANK "},"
    "{'name': 'flail', 'position': {'y': 3}, 'angularVelocity': -45, " PLANK "},"
    "{'name': 'bob', 'position': {'y': -5}, " BALL "}],"
    "'vehicles': [{'name': 'car', 'position': {'x': -7, 'y': 7}}],"
    "'joints': [{'bodyA': 'plank', 'bodyB': 'flail', 'distance': {}}],"
    "'pendulums': [{'body': 'bob', 'g': 9, 'amplitude': 0.5}]";

static const char *const commands[] = {
    "'setTargetVelocity': {'body': 'red', 'velocity': {'x': 6, 'y': 0.5}}",
    "'drive': {'body': 'car', 'throttle': 1, 'steer': -0.4}",
    "'atTick': 30, 'destroyBody': {'body': 'shot'}",
    "'atTick': 5, 'setTargetAngle': {'body': 'blue', 'angle': 2.5}",
    "'atTick': 10, 'batch': {'commands': [{'spawn': {'name': 'shot', 'position': {'x': 5, 'y': 3}, " BALL
    "}},"
    "{'applyImpulse': {'body': 'shot', 'impulse': {'x': -20}}}]}",
    "'atTick': 20, 'setPendulumAmplitude': {'body': 'bob', 'amplitude': 0.9}",
    "'atTick': 40, 'applyImpulse': {'body': 'shot', 'impulse': {'x': 1}}", // It has gone by then.
    "'atTick': 45, 'batch': {'commands': [{'destroyBody': {'body': 'red'}}, {'destroyBody': {'body': "
    "'shot'}}]}",
};

enum { TICKS = 90, WITNESSED_STEPS = 7 };

static void create(wire *backend, const char *world) {
    wire_ask(backend, "'world': '%s', 'createWorld': {'paused': true, 'scene': {%s}}", world, scene);
}

// Creates a world and gives it the commands, with `seq` counting from 1.
static void set_up_match(durable_server *test, const char *world) {
    wire *sender = test_server_connect(&test->base);
    create(sender, world);
    sender->seq = 0;
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        wire_ask(sender, "'world': '%s', %s", world, commands[i]);
}

// Returns the file.
static ProtobufCBinaryData record_match(durable_server *test, const char *world,
                                        const char *const arguments[]) {
    wire *backend = durable_server_start(test, arguments);
    set_up_match(test, world);
    wire_ask(backend, "'world': '%s', 'step': {'ticks': %d}", world, TICKS);
    wire_ask(backend, "'world': '%s', 'destroyWorld': {}", world);
    durable_server_end(test, SIGTERM, 0);
    return durable_server_read(test, durable_server_recording(test, world));
}

// Frees the result, and returns its lines. Offline there are no clients, so events lose theirs.
static json_t *lines_of(outcome result) {
    json_t *lines = json_array(), *event;
    for (char *rest = result.out; rest[0];) {
        json_t *line = json_loads(strsep(&rest, "\n"), 0, NULL);
        require(line && rest, "the output is not lines of JSON");
        size_t index;
        json_array_foreach (json_object_get(line, "events"), index, event) {
            json_object_del(event, "client");
        }
        json_array_append_new(lines, line);
    }
    outcome_free(&result);
    return lines;
}

static json_t *replay(durable_server *test, const char *path) {
    outcome result = durable_server_replay(test, path, ARGS("--hash", "--telemetry"), 0);
    assert_string_equal(result.err, "");
    return lines_of(result);
}

static json_t *simulate(void) {
    json_t *json = pattern_parse(scene);
    char *text = json_dumps(json, 0), ticks[16];
    scratch file = scratch_create("pen.json", text);
    free(text);
    json_decref(json);
    snprintf(ticks, sizeof ticks, "%d", TICKS);
    child process;
    child_start(&process, ARGS(DETENTD_PATH, "simulate", file.path, "--commands", "-"),
                ARGS("--ticks", ticks, "--hash", "--telemetry"));
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        json = pattern_parse(commands[i]);
        json_dumpfd(json, process.input, 0);
        child_write(&process, "\n");
        json_decref(json);
    }
    outcome result = child_finish(&process);
    scratch_remove(&file);
    outcome_expect(&result, 2); // for the commands that fail
    assert_contains(result.out, "commandFailed");
    return lines_of(result);
}

// Takes the reference to `found`.
static void expect_lines(json_t *found, json_t *expected) {
    assert_int_equal(json_array_size(expected), TICKS);
    assert_int_equal(json_array_size(found), TICKS);
    for (size_t i = 0; i < TICKS; i++) {
        json_t *a = json_array_get(found, i), *b = json_array_get(expected, i);
        require(json_equal(a, b), "got\n%s\nand not\n%s", json_dumps(a, 0), json_dumps(b, 0));
    }
    json_decref(found);
}

static void it_prints_what_simulate_does_whatever_the_number_of_workers(void **state) {
    durable_server *test = *state;
    static const char *const worlds[] = {"a", "b", "c"};
    record_match(test, "alone", ARGS("--record", "--workers", "1"));
    wire *backend = durable_server_start(test, ARGS("--record", "--workers", "3"));
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        set_up_match(test, worlds[i]);
    durable_server_expect_worlds(test, "{'worker': 0}, {'worker': 1}, {'worker': 2}");
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        wire_ask(backend, "'world': '%s', 'atTick': %d, 'pause': {}", worlds[i], TICKS + 1);
        wire_ask(backend, "'world': '%s', 'resume': {}", worlds[i]);
    }
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        wire *watcher = test_server_connect(&test->base);
        wire_send(watcher, "'world': '%s', 'join': {}", worlds[i]);
        wire_await(watcher, "'snapshot': {'paused': true, 'tick': %d}", TICKS);
    }
    durable_server_end(test, SIGTERM, 0);

    json_t *offline = simulate();
    expect_lines(replay(test, durable_server_recording(test, "alone")), offline);
    for (size_t i = 0; i < COUNT_OF(worlds); i++)
        expect_lines(replay(test, durable_server_recording(test, worlds[i])), offline);
    json_decref(offline);
}

// Takes a few steps of "pen", and adds the line that a replay must have for the last.
static void witness_steps(wire *backend, json_t *seen) {
    const pb_reply *reply = wire_ask(backend, "'world': 'pen', 'step': {'ticks': %d}", WITNESSED_STEPS);
    json_array_append_new(
        seen, json_pack("{sIss}", "tick", (json_int_t)reply->tick, "hash", reply->stepped->state_hash));
}

// Takes the references to both. The last tick that was seen is the recording's last.
static void expect_seen(json_t *lines, json_t *seen) {
    size_t matched = 0, index;
    json_t *line;
    json_array_foreach (lines, index, line) {
        require(matched < json_array_size(seen), "the replay goes on after its end");
        matched += pattern_matches(json_array_get(seen, matched), line);
    }
    require(matched == json_array_size(seen), "the replay lacks %s",
            json_dumps(json_array_get(seen, matched), 0));
    json_decref(lines);
    json_decref(seen);
}

static void steer(wire *player, int snapshots) {
    for (int i = 0; i < snapshots; i++) {
        uintmax_t tick = wire_await(player, "'snapshot': {}")->snapshot->tick;
        wire_send(player, "'input': {'targetVelocity': {'velocity': {'x': %d, 'y': 2}}}", 4 - i);
        wire_send(player, "'atTick': %ju, 'input': {'targetAngle': {'angle': %d}}", tick + 12, i);
    }
    wire_ask(player, "'ping': {}");
}

static void it_passes_through_every_state_that_was_seen_live(void **state) {
    durable_server *test = *state;
    test->base.secret = scratch_create("secret", SERVER_SECRET);
    wire *backend = durable_server_start(test, RECORDING);
    json_t *seen = json_array();
    set_up_match(test, "pen");
    wire *ann = test_server_play(&test->base, "ann", "pen", "'seat': 'red'");
    wire *bob = test_server_play(&test->base, "bob", "pen", "'seat': 'blue'");
    wire_ask(backend, "'world': 'pen', 'giveBody': {'body': 'car', 'player': %ju}",
             (uintmax_t)bob->client_id);
    wire_ask(bob, "'drive': {'body': 'car', 'throttle': 0.7}");
    witness_steps(backend, seen);

    // None of these is journalled, so none may have any effect.
    wire_ask(backend, "'world': 'pen', 'subscribe': {}");
    wire_ask(backend, "'world': 'pen', 'query': {'point': {}, 'tick': 3}");
    wire_ask(backend, "'world': 'pen', 'saveWorld': {}");
    wire_refused(ann, "'clearTargets': {'body': 'blue'}", "permissionDenied", "clearTargets.body");

    wire_ask(backend, "'world': 'pen', 'resume': {}");
    steer(ann, 5);
    wire_close(ann);
    steer(bob, 8);
    steer(test_server_play(&test->base, "ann", "pen", "'takeSeat': true"), 3);
    wire_ask(backend, "'world': 'pen', 'pause': {}");
    witness_steps(backend, seen);
    wire_ask(backend, "'world': 'pen', 'giveBody': {'body': 'car'}");
    witness_steps(backend, seen);
    wire_ask(bob, "'leave': {}");
    witness_steps(backend, seen);
    durable_server_end(test, SIGTERM, 0);
    expect_seen(replay(test, durable_server_recording(test, "pen")), seen);
}

static void it_faults_where_the_world_did_and_goes_on(void **state) {
    durable_server *test = *state;
    enum { PILE = 12 };
    wire *backend = durable_server_start(test, ARGS("--record", "--max-contacts", "30"));
    json_t *seen = json_array();
    set_up_match(test, "pen");
    witness_steps(backend, seen);
    for (int i = 0; i < PILE; i++)
        wire_ask(backend, "'world': 'pen', 'spawn': {'name': 'p%d', 'position': {'x': 8, 'y': -8}, " BALL "}",
                 i);
    wire_refused(backend, "'world': 'pen', 'step': {}", "wrongState", "step");
    for (int i = 2; i < PILE; i++)
        wire_ask(backend, "'world': 'pen', 'destroyBody': {'body': 'p%d'}", i);
    witness_steps(backend, seen);
    durable_server_end(test, SIGTERM, 0);

    json_t *lines = replay(test, durable_server_recording(test, "pen"));
    pattern_require(
        "'worldFaulted': {}",
        json_incref(json_array_get(json_object_get(json_array_get(lines, WITNESSED_STEPS), "events"), 0)));
    expect_seen(lines, seen);
}

static void a_restored_world_replays_from_where_it_was_restored(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NULL);
    set_up_match(test, "pen");
    wire_ask(backend, "'world': 'pen', 'step': {'ticks': 25}");
    backend = durable_server_restart(test, SIGTERM, RECORDING);
    json_t *seen = json_array();
    for (int i = 0; i < 4; i++)
        witness_steps(backend, seen);
    durable_server_end(test, SIGTERM, 0);

    json_t *lines = replay(test, durable_server_recording(test, "pen"));
    pattern_require("'tick': 26", json_incref(json_array_get(lines, 0)));
    expect_seen(lines, seen);
}

static void it_holds_with_fma_masked_on_either_side(void **state) {
    durable_server *test = *state;
    record_match(test, "plain", RECORDING);
    json_t *plain = replay(test, durable_server_recording(test, "plain"));
    setenv("GLIBC_TUNABLES", WITHOUT_FMA, true);
    record_match(test, "masked", RECORDING);
    json_t *masked = replay(test, durable_server_recording(test, "plain"));
    unsetenv("GLIBC_TUNABLES");
    expect_lines(masked, plain);
    expect_lines(replay(test, durable_server_recording(test, "masked")), plain);
    json_decref(plain);
}

// glibc picks each of these by processor. The test above can fail only on one that has FMA, and by luck.
static void the_server_takes_no_function_from_libm_that_varies_by_processor(void **state) {
    (void)state;
    static const char *const varying[] = {"sin",  "cos",   "sincos", "tan",  "asin",  "acos",
                                          "atan", "atan2", "exp",    "exp2", "expm1", "log",
                                          "log2", "log1p", "pow",    "sinh", "tanh"};
    outcome symbols = child_run(ARGS(NM_PATH, "--dynamic", "--without-symbol-versions", DETENTD_PATH), NULL);
    outcome_expect(&symbols, 0);
    assert_contains(symbols.out, " T sincosf\n"); // for Box2D, in place of glibc's
    assert_contains(symbols.out, " U flock\n");   // which shows how an import is listed
    for (size_t i = 0; i < 2 * COUNT_OF(varying); i++) {
        char line[32];
        snprintf(line, sizeof line, " U %s%s\n", varying[i / 2], i % 2 ? "f" : "");
        require(!strstr(symbols.out, line), "detentd has%s", line);
    }
    outcome_free(&symbols);
}

// Returns how many lines it prints first.
static size_t expect_complaint(durable_server *test, ProtobufCBinaryData file, int status,
                               const char *complaint) {
    durable_server_write(test, "forged.detrec", file);
    outcome result = durable_server_replay(test, "forged.detrec", NULL, status);
    assert_contains(result.err, "forged.detrec: ");
    assert_contains(result.err, complaint);
    size_t lines = 0;
    for (const char *at = result.out; (at = strchr(at, '\n')); at++)
        lines++;
    outcome_free(&result);
    return lines;
}

typedef struct {
    size_t record;
    pb_stretch *stretch;
    pb_journal_entry *entry;
} entry_place;

// The first entry of a kind on the way to a tick.
static entry_place find_entry(durable_server *test, ProtobufCBinaryData file, uint64_t tick, unsigned kind) {
    uint64_t coming = 1;
    for (size_t record = 2;; record++) {
        pb_stretch *stretch = record_edit_decode(file, record, &pb_stretch_descriptor, &test->memory);
        for (size_t i = 0; i < stretch->n_entries; i++) {
            if (coming == tick && stretch->entries[i]->kind_case == kind)
                return (entry_place){record, stretch, stretch->entries[i]};
            coming += stretch->entries[i]->kind_case == PB_JOURNAL_ENTRY_KIND_STEPPED;
        }
    }
}

static size_t expect_difference(durable_server *test, ProtobufCBinaryData file, entry_place changed,
                                const char *complaint) {
    return expect_complaint(test, record_edit_replace(file, changed.record, changed.stretch, &test->memory),
                            1, complaint);
}

static void it_names_the_first_tick_that_differs(void **state) {
    durable_server *test = *state;
    ProtobufCBinaryData file = record_match(test, "pen", RECORDING);
    entry_place digest = find_entry(test, file, 57, PB_JOURNAL_ENTRY_KIND_STEPPED);
    digest.entry->stepped ^= 1;
    assert_int_equal(expect_difference(test, file, digest, "differs at tick 57: the state's digest"), 56);

    entry_place shot = find_entry(test, file, 10, PB_JOURNAL_ENTRY_KIND_APPLIED);
    pb_apply_impulse *impulse = shot.entry->applied->batch->commands[1]->apply_impulse;
    impulse->impulse->x += 1e-5;
    assert_int_equal(expect_difference(test, file, shot, "differs at tick 10: the state's digest"), 9);
    impulse->body->name = "nobody";
    assert_int_equal(expect_difference(test, file, shot, "differs at tick 10: a recorded command is refused"),
                     9);
}

// Returns a recording of the yard with a record for every few ticks, as bulky commands cause.
static ProtobufCBinaryData record_many_records(durable_server *test) {
    enum { ROUNDS = 12, SPAWNS = 20 };
    wire *backend = durable_server_start(test, RECORDING);
    test_server_create(&test->base, "yard");
    for (int i = 0; i < ROUNDS * SPAWNS; i++) {
        wire_queue(backend,
                   "'world': 'yard', 'spawn': {'name': 'x', 'type': 'static', 'userData': '%04000d'}", i);
        wire_ask(backend, "'world': 'yard', 'destroyBody': {'body': 'x'}");
        if (i % SPAWNS == 0)
            wire_ask(backend, "'world': 'yard', 'step': {}");
    }
    durable_server_end(test, SIGTERM, 0);
    return durable_server_read(test, durable_server_recording(test, "yard"));
}

static void expect_cut(durable_server *test, ProtobufCBinaryData file, size_t size) {
    file.len = size;
    uint64_t whole = 0;
    record_place place;
    for (size_t record = 2; record_edit_locate(file, record, &place); record++)
        whole =
            ((pb_stretch *)record_edit_decode(file, record, &pb_stretch_descriptor, &test->memory))->end_tick;
    char complaint[64];
    snprintf(complaint, sizeof complaint, "its last whole record ends at tick %ju\n", (uintmax_t)whole);
    assert_int_equal(expect_complaint(test, file, 0, complaint), whole);
}

static void a_file_that_is_cut_anywhere_plays_to_its_last_whole_record(void **state) {
    durable_server *test = *state;
    ProtobufCBinaryData file = record_many_records(test);
    record_place start, later;
    require(record_edit_locate(file, 1, &start) && record_edit_locate(file, 4, &later),
            "there are too few records");
    const size_t edges[] = {start.end,     later.start,    later.start + 1, later.payload - 1,
                            later.payload, later.checksum, later.end - 1,   file.len - 1};
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        expect_cut(test, file, edges[i]);
    unsigned short seed[] = {8, 0, 0};
    for (int i = 0; i < 24; i++)
        expect_cut(test, file, start.end + (size_t)nrand48(seed) % (file.len - start.end));

    // A power cut can leave the length, with zeros in place of the last bytes.
    memset(file.data + later.payload + 1, 0, file.len - later.payload - 1);
    assert_true(expect_complaint(test, file, 0, "is unfinished") > 0);
    expect_complaint(test, (ProtobufCBinaryData){start.end - 1, file.data}, 2, "is cut short");
}

static void damage_is_not_taken_for_a_crash_or_for_a_difference(void **state) {
    durable_server *test = *state;
    ProtobufCBinaryData file = record_match(test, "pen", RECORDING);
    record_place place;
    for (size_t record = 0; record_edit_locate(file, record, &place); record++) {
        char complaint[64];
        snprintf(complaint, sizeof complaint, "is damaged: the record at byte %zu ", place.start);
        const size_t spots[] = {place.start + 2, place.payload, place.end - 1};
        for (size_t i = 0; i < COUNT_OF(spots); i++)
            expect_complaint(test, record_edit_flip(file, spots[i], &test->memory), 2, complaint);
    }
    expect_complaint(test, record_edit_flip(file, 0, &test->memory), 2, "is not a Detent recording");
    durable_server_start(test, ARGS("--scene", "empty"));
    expect_complaint(test, durable_server_read(test, "worlds/empty.detsave"), 2,
                     "is a checkpoint, not a recording");
    outcome missing = durable_server_replay(test, "missing.detrec", NULL, 2);
    assert_contains(missing.err, "missing.detrec: No such file");
    outcome_free(&missing);
}

static void a_file_that_was_mangled_in_transfer_says_how(void **state) {
    durable_server *test = *state;
    ProtobufCBinaryData file = record_match(test, "pen", RECORDING);
    ProtobufCBinaryData twice = {2 * file.len, arena_alloc(&test->memory, 2 * file.len)};
    memcpy(mempcpy(twice.data, file.data, file.len), file.data, file.len);
    assert_int_equal(expect_complaint(test, twice, 2, "it goes on after its end"), TICKS);
    expect_complaint(test, (ProtobufCBinaryData){5, file.data}, 2, "is cut short after byte 5");
    memmove(file.data + 6, file.data + 7, --file.len - 6); // The signature's "\r".
    expect_complaint(test, file, 2, "its line ends were changed");
}

static wire *serve_match(durable_server *test) {
    record_match(test, "pen", RECORDING);
    setenv("DETENT_RECORD", "true", true); // A server's variable that means nothing to a replay.
    server_process_replay(&test->base.server,
                          durable_server_path(test, durable_server_recording(test, "pen")));
    unsetenv("DETENT_RECORD");
    test->base.stopped = false;
    return test->base.backend = test_server_connect(&test->base);
}

static void with_listen_it_plays_for_its_first_watcher_and_cannot_be_changed(void **state) {
    durable_server *test = *state;
    wire *backend = serve_match(test);
    wire_refused(backend, "'world': 'pen', 'join': {'takeSeat': true}", "wrongState", "join");
    wire_refused(backend, "'world': 'pen', 'destroyBody': {'body': 'red'}", "wrongState", "destroyBody");
    wire_refused(backend, "'world': 'pen', 'atTick': 9, 'pause': {}", "wrongState", "pause");
    durable_server_expect_worlds(test, "{'name': 'pen', 'paused': true, 'tick': 0}");

    wire *watcher = test_server_join(&test->base, "pen", "");
    wire_await(watcher, "'snapshot': {'paused': false, 'addedBodies': [{'body': {'name': 'shot'}}]}");
    wire_await(watcher, "'snapshot': {'paused': true, 'tick': %d}", TICKS);
    assert_matches(wire_answer(watcher, wire_send(watcher, "'step': {}")),
                   "'error': {'message': 'the recording ends at tick %d'}", TICKS);
}

static void with_listen_it_can_be_stepped(void **state) {
    durable_server *test = *state;
    json_t *seen = json_array();
    wire *backend = serve_match(test);
    wire_ask(backend, "'world': 'pen', 'step': {'ticks': %d}", TICKS - WITNESSED_STEPS);
    witness_steps(backend, seen);
    expect_seen(replay(test, durable_server_recording(test, "pen")), seen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(it_prints_what_simulate_does_whatever_the_number_of_workers),
        DURABLE_TEST(it_passes_through_every_state_that_was_seen_live),
        DURABLE_TEST(it_faults_where_the_world_did_and_goes_on),
        DURABLE_TEST(a_restored_world_replays_from_where_it_was_restored),
        DURABLE_TEST(it_holds_with_fma_masked_on_either_side),
        cmocka_unit_test(the_server_takes_no_function_from_libm_that_varies_by_processor),
        DURABLE_TEST(it_names_the_first_tick_that_differs),
        DURABLE_TEST(a_file_that_is_cut_anywhere_plays_to_its_last_whole_record),
        DURABLE_TEST(damage_is_not_taken_for_a_crash_or_for_a_difference),
        DURABLE_TEST(a_file_that_was_mangled_in_transfer_says_how),
        DURABLE_TEST(with_listen_it_plays_for_its_first_watcher_and_cannot_be_changed),
        DURABLE_TEST(with_listen_it_can_be_stepped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
