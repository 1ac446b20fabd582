// Which worlds are recorded, how soon it reaches the disk, and how much room it may take.

#include "durable_server.h"
#include "record_edit.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>

#define BYTES "detent_recording_bytes"
#define FAILURES "detent_storage_errors_total{kind=\"recording\"}"

enum { KIB = 1024, QUOTA = 1024 * KIB };

static void create(wire *backend, const char *world, const char *setting) {
    wire_ask(backend, "'world': '%s', 'createWorld': {'builtinScene': 'empty', 'paused': true%s}", world,
             setting);
}

static void a_worlds_own_setting_beats_the_flag_and_outlasts_a_restart(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NULL);
    create(backend, "always", ", 'record': true");
    create(backend, "never", ", 'record': false");
    create(backend, "usual", "");
    durable_server_expect_worlds(test, "{'recording': true}, {'recording': false}, {'recording': false}");
    durable_server_restart(test, SIGTERM, ARGS("--record"));
    durable_server_expect_worlds(test, "{'recording': true}, {'recording': false}, {'recording': true}");
    durable_server_restart(test, SIGTERM, NULL);
    durable_server_expect_worlds(test, "{'recording': true}, {'recording': false}, {'recording': false}");
    durable_server_end(test, SIGTERM, 0);
    assert_int_equal(durable_server_find(test, "recordings/always-*.detrec").count, 3);
    assert_int_equal(durable_server_find(test, "recordings/usual-*.detrec").count, 1);
    assert_int_equal(durable_server_find(test, "recordings/*").count, 4);
}

static void recording_needs_a_data_folder(void **state) {
    test_server *test = *state;
    wire_refused(test->backend, "'createWorld': {'builtinScene': 'empty', 'record': true}", "wrongState",
                 "createWorld.record");
    outcome result = child_run(ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0", "--record"), NULL);
    outcome_expect(&result, 2);
    assert_contains(result.err, "--record needs --data-dir");
    outcome_free(&result);
}

// Returns how many records of the journal it takes to reach a tick, once the file has them.
static size_t await_tick_on_disk(durable_server *test, const char *world, uint64_t tick) {
    for (double bytes = 0;; durable_server_await_metric(test, BYTES, bytes + 1)) {
        if ((bytes = durable_server_metric(test, BYTES)) == 0)
            continue;
        ProtobufCBinaryData file = durable_server_read(test, durable_server_recording(test, world));
        record_place place;
        for (size_t record = 2; record_edit_locate(file, record, &place); record++) {
            if (((pb_stretch *)record_edit_decode(file, record, &pb_stretch_descriptor, &test->memory))
                    ->end_tick >= tick)
                return record - 1;
        }
    }
}

// The world is the clock, so a slow machine can only make the records more frequent.
static void the_file_gains_a_record_for_each_second_and_has_all_of_a_paused_world(void **state) {
    durable_server *test = *state;
    enum { TICK_RATE = 60, SECONDS = 3 };
    durable_server_start(test, ARGS("--record", "--checkpoint-interval", "3600", "--scene", "arena"));
    assert_true(await_tick_on_disk(test, "arena", (uint64_t)SECONDS * TICK_RATE) > SECONDS);

    wire *backend = test_server_join(&test->base, "arena", "");
    wire_ask(backend, "'pause': {}");
    const pb_reply *last = wire_ask(backend, "'step': {}");
    await_tick_on_disk(test, "arena", last->tick);
    outcome result = durable_server_replay(test, durable_server_recording(test, "arena"), ARGS("--hash"), 0);
    assert_contains(result.out, last->stepped->state_hash);
    assert_contains(result.err, "is unfinished");
    outcome_free(&result);
}

// Adds about so many bytes to the journal.
static void journal(wire *backend, const char *world, int bytes) {
    enum { EACH = 4000 };
    for (; bytes > 0; bytes -= EACH) {
        wire_queue(backend, "'world': '%s', 'spawn': {'name': 'x', 'type': 'static', 'userData': '%0*d'}",
                   world, EACH, 0);
        wire_ask(backend, "'world': '%s', 'destroyBody': {'body': 'x'}", world);
    }
    wire_ask(backend, "'world': '%s', 'step': {}", world);
}

static void plant(durable_server *test, const char *path, size_t size, time_t written) {
    durable_server_write(test, path, (ProtobufCBinaryData){size, arena_alloc(&test->memory, size)});
    assert_int_equal(utimensat(AT_FDCWD, durable_server_path(test, path),
                               (struct timespec[]){{written, 0}, {written, 0}}, 0),
                     0);
}

static void the_quota_removes_the_oldest_finished_recordings_and_nothing_else(void **state) {
    durable_server *test = *state;
    durable_server_start(test, NULL);
    plant(test, "recordings/a.detrec", (size_t)300 * KIB, 3000);
    plant(test, "recordings/b.detrec", (size_t)300 * KIB, 1000);
    plant(test, "recordings/c.detrec", (size_t)300 * KIB, 2000);
    plant(test, "recordings/notes.txt", QUOTA, 1);
    wire *backend = durable_server_restart(test, SIGTERM, ARGS("--record", "--record-quota", "1"));
    assert_near(durable_server_metric(test, BYTES), 900 * KIB, 0);
    create(backend, "yard", "");
    journal(backend, "yard", 200 * KIB);
    durable_server_end(test, SIGTERM, 0);

    assert_contains(test->log, "b.detrec to stay within --record-quota");
    path_list left = durable_server_find(test, "recordings/[a-n]*");
    assert_int_equal(left.count, 3);
    assert_int_equal(durable_server_find(test, "recordings/b.detrec").count, 0);
    outcome result = durable_server_replay(test, durable_server_recording(test, "yard"), NULL, 0);
    assert_string_equal(result.err, "");
    outcome_free(&result);
}

// The world goes on, and what was written until then plays.
static void expect_stopped(durable_server *test, const char *world, const char *logged) {
    wire *backend = test->base.backend;
    child_await_error(&test->base.server.process, logged);
    assert_near(durable_server_metric(test, FAILURES), 1, 0);
    wire_ask(backend, "'world': '%s', 'resume': {}", world);
    wire *watcher = test_server_join(&test->base, world, "");
    for (int left = 1000; wire_ask(backend, "'listWorlds': {}")->world_list->worlds[0]->recording; left--) {
        require(left > 0, "the world is still listed as recording");
        wire_await(watcher, "'snapshot': {}");
    }
    wire_await(watcher, "'snapshot': {'paused': false}");
    outcome result = durable_server_replay(test, durable_server_recording(test, world), NULL, 0);
    assert_contains(result.out, "\"tick\": 1,");
    assert_contains(result.err, "is unfinished");
    outcome_free(&result);
}

static void a_recording_that_fills_the_quota_stops_and_spares_those_that_run(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, ARGS("--record", "--record-quota", "1"));
    create(backend, "quiet", "");
    create(backend, "busy", "");
    journal(backend, "busy", 1);
    journal(backend, "busy", QUOTA);
    expect_stopped(
        test, "busy",
        "the recording of world \"busy\" has stopped: the recordings of running worlds fill all 1 MiB");
    durable_server_expect_worlds(test, "{'name': 'busy'}, {'name': 'quiet', 'recording': true}");
    size_t sizes = durable_server_read(test, durable_server_recording(test, "busy")).len +
                   durable_server_read(test, durable_server_recording(test, "quiet")).len;
    assert_in_range(sizes, QUOTA / 2, QUOTA);
}

static void a_full_disk_stops_a_recording_and_leaves_none_that_cannot_be_opened(void **state) {
    durable_server *test = *state;
    enum { FULL_DISK = 4 * KIB };
    wire *backend = durable_server_start(test, ARGS("--record"));
    create(backend, "busy", "");
    journal(backend, "busy", 0);
    await_tick_on_disk(test, "busy", 1);
    durable_server_limit_files(test, FULL_DISK);
    journal(backend, "busy", 2 * FULL_DISK);
    expect_stopped(test, "busy", "the recording of world \"busy\" has stopped: File too large");

    wire_send(
        backend,
        "'world': 'late', 'createWorld': {'scene': {'bodies': [{'type': 'static', 'userData': '%0*d'}]}}",
        FULL_DISK, 0);
    durable_server_await_metric(test, FAILURES, 2);
    assert_int_equal(durable_server_find(test, "recordings/*").count, 1);
    assert_near(durable_server_metric(test, BYTES), FULL_DISK, 0);
}

static const char *newest_recording(durable_server *test, size_t count) {
    path_list found = durable_server_find(test, "recordings/*.detrec");
    assert_int_equal(found.count, count);
    return found.items[count - 1];
}

// `resource` is cut down to `most` for a while, in the middle of a match.
static void expect_resumption(durable_server *test, int resource, rlim_t most) {
    const child *server = &test->base.server.process;
    wire *backend =
        durable_server_start(test, ARGS("--record", "--checkpoint-interval", "3600", "--scene", "arena"));
    wire *player = test_server_join(&test->base, "arena",
                                    "'takeSeat': true, 'interest': {'area': {'width': 20, 'height': 20}}");
    wire *watcher = test_server_join(&test->base, "arena", "'compact': true, 'allEvents': true");
    wire_send(player, "'input': {'targetAngle': {'angularVelocity': 1}}");
    wire_ask(player, "'atTick': 1000000, 'clearTargets': {'body': %u}",
             wire_ask(backend, "'world': 'arena', 'listPlayers': {}")->player_list->players[0]->seat);
    await_tick_on_disk(test, "arena", 1);

    struct rlimit usual;
    assert_int_equal(prlimit(server->pid, resource, NULL, &usual), 0);
    assert_int_equal(prlimit(server->pid, resource, &(struct rlimit){most, usual.rlim_max}, NULL), 0);
    child_await_error(server, "the recording of world \"arena\" has stopped");
    // Long enough for two probes, which must leave the world alone.
    uint64_t until = wire_ask(watcher, "'ping': {}")->tick + 180;
    while (wire_await(watcher, "'snapshot': {}")->snapshot->tick < until)
        continue;
    assert_int_equal(prlimit(server->pid, resource, &usual, NULL), 0);
    child_await_error(server, "the recording of world \"arena\" resumes");
    wire_ask(backend, "'world': 'arena', 'listPlayers': {}"); // The world logs that before it shows it.
    durable_server_expect_worlds(test, "{'recording': true, 'players': 1, 'restores': 0}");

    until = wire_ask(player, "'ping': {}")->tick + 30;
    for (const pb_snapshot *seen; (seen = wire_await(player, "'snapshot': {}")->snapshot)->tick < until;)
        assert_false(seen->full);
    assert_matches(wire_ask(backend, "'world': 'arena', 'getTargets': {}")->target_list,
                   "'bodies': [{'targetAngle': {'angularVelocity': 1}}]");
    wire_ask(player, "'leave': {}");
    wire_await(watcher, "'event': {'playerLeft': {}}");
    wire_ask(backend, "'world': 'arena', 'pause': {}");
    char last[17];
    snprintf(last, sizeof last, "%s",
             wire_ask(backend, "'world': 'arena', 'step': {'ticks': 10}")->stepped->state_hash);
    durable_server_end(test, SIGTERM, 0);

    assert_null(strstr(strstr(test->log, "resumes") + 1, "resumes"));
    outcome result =
        durable_server_replay(test, newest_recording(test, 2), ARGS("--hash", "--every", "1"), 0);
    assert_contains(result.out, last);
    assert_string_equal(result.err, "");
    outcome_free(&result);
}

static void recording_resumes_when_a_full_disk_has_room(void **state) {
    expect_resumption(*state, RLIMIT_FSIZE, (rlim_t)4 * KIB);
}

static void recording_resumes_when_there_are_descriptors_again(void **state) {
    expect_resumption(*state, RLIMIT_NOFILE, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(a_worlds_own_setting_beats_the_flag_and_outlasts_a_restart),
        SERVER_TEST(recording_needs_a_data_folder),
        DURABLE_TEST(the_file_gains_a_record_for_each_second_and_has_all_of_a_paused_world),
        DURABLE_TEST(the_quota_removes_the_oldest_finished_recordings_and_nothing_else),
        DURABLE_TEST(a_recording_that_fills_the_quota_stops_and_spares_those_that_run),
        DURABLE_TEST(a_full_disk_stops_a_recording_and_leaves_none_that_cannot_be_opened),
        DURABLE_TEST(recording_resumes_when_a_full_disk_has_room),
        DURABLE_TEST(recording_resumes_when_there_are_descriptors_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
