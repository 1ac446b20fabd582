// When things go wrong in the data folder: damage, a full disk, a second server and hostile names.

#include "durable_server.h"
#include "record_edit.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LATEST "worlds/yard.detsave"
#define PREVIOUS "worlds/yard.detsave.old"
#define FAILURES "detent_storage_errors_total{kind=\"checkpoint\"}"

// Room for the log and for a small world, but not for a heavy one.
enum { FULL_DISK = 4096, HEAVY_BODIES = 5 };

// Leaves no server running, and the yard's two checkpoints at ticks 0 and 7.
static void store_yard(durable_server *test) {
    wire *backend = durable_server_start(test, ARGS("--checkpoint-interval", "3600"));
    test_server_create(&test->base, "yard");
    wire_ask(backend, "'world': 'yard', 'step': {'ticks': 7}");
    durable_server_end(test, SIGTERM, 0);
}

static void expect_file(durable_server *test, const char *path, ProtobufCBinaryData expected) {
    ProtobufCBinaryData found = durable_server_read(test, path);
    assert_int_equal(found.len, expected.len);
    assert_memory_equal(found.data, expected.data, expected.len);
}

static void a_damaged_checkpoint_is_set_aside_and_named_and_the_previous_is_used(void **state) {
    durable_server *test = *state;
    arena *memory = &test->memory;
    store_yard(test);
    ProtobufCBinaryData file = durable_server_read(test, LATEST),
                        previous = durable_server_read(test, PREVIOUS);
    pb_checkpoint *senseless = record_edit_decode(file, 1, &pb_checkpoint_descriptor, memory);
    senseless->world->settings->tick_rate = 0;
    const struct {
        ProtobufCBinaryData bytes;
        const char *reason;
    } cases[] = {
        {record_edit_flip(file, file.len / 2, memory), "yard.detsave: is damaged"},
        {{file.len - 1, file.data}, "yard.detsave: is cut short"},
        {{0, file.data}, "yard.detsave: is empty"},
        {{file.len, arena_alloc(memory, file.len)}, "yard.detsave: is not a Detent checkpoint"},
        {record_edit_replace(file, 1, senseless, memory), "tickRate"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        durable_server_write(test, LATEST, cases[i].bytes);
        durable_server_write(test, PREVIOUS, previous);
        durable_server_start(test, NULL);
        durable_server_expect_worlds(test, "{'name': 'yard', 'tick': 0, 'bodies': 4}");
        assert_near(durable_server_metric(test, "detent_damaged_checkpoints_total"), 1, 0);
        durable_server_end(test, SIGTERM, 0);

        char refuge[64];
        snprintf(refuge, sizeof refuge, "worlds/yard.damaged-%zu", i + 1);
        assert_contains(test->log, cases[i].reason);
        assert_contains(test->log, strchr(refuge, '/') + 1);
        expect_file(test, refuge, cases[i].bytes);
    }
}

static void a_world_with_both_checkpoints_damaged_is_lost_alone(void **state) {
    durable_server *test = *state;
    store_yard(test);
    durable_server_write(test, "worlds/other.detsave", durable_server_read(test, LATEST));
    durable_server_write(test, LATEST,
                         record_edit_flip(durable_server_read(test, LATEST), 100, &test->memory));
    durable_server_write(test, PREVIOUS,
                         record_edit_flip(durable_server_read(test, PREVIOUS), 100, &test->memory));
    durable_server_start(test, NULL);
    durable_server_expect_worlds(test, "{'name': 'other', 'tick': 7}");
    durable_server_end(test, SIGTERM, 0);
    assert_contains(test->log, "error: world \"yard\" has no checkpoint that can be used");
    durable_server_expect_files(test, "worlds",
                                "other.detsave other.detsave.old yard.damaged-1 yard.damaged-2 ");
}

static void a_kill_in_the_middle_of_a_write_is_no_damage(void **state) {
    durable_server *test = *state;
    store_yard(test);
    ProtobufCBinaryData half = durable_server_read(test, LATEST);
    half.len /= 2;
    durable_server_write(test, "worlds/unborn.detsave.new", half);
    durable_server_write(test, "recordings/next.detrec.new", half);
    assert_int_equal(rename(durable_server_path(test, LATEST), durable_server_path(test, LATEST ".new")), 0);
    durable_server_start(test, NULL);
    durable_server_expect_worlds(test, "{'name': 'yard', 'tick': 0}");
    durable_server_end(test, SIGTERM, 0);
    require(!strstr(test->log, "error:"), "%s", test->log);
    assert_contains(test->log, LATEST " is missing, so the one before is tried");
    durable_server_expect_files(test, "worlds", "yard.detsave yard.detsave.old ");
    durable_server_expect_files(test, "recordings", "");
}

static void a_backup_finds_the_latest_checkpoint_at_every_moment(void **state) {
    durable_server *test = *state;
    wire_ask(durable_server_start(test, ARGS("--checkpoint-interval", "0.05")),
             "'world': 'yard', 'createWorld': {'builtinScene': 'empty'}");
    const char *path = durable_server_path(test, LATEST);
    struct stat last = {0}, now;
    time_t deadline = time(NULL) + 60;
    for (int versions = 0; versions < 20; last = now) {
        require(stat(path, &now) == 0, "it was missing after %d versions", versions);
        require(time(NULL) < deadline, "it is no longer being written");
        versions += now.st_ino != last.st_ino;
    }
}

// A supervisor may try again and again, and must find everything as it was.
static void expect_untouched(durable_server *test, const char *const arguments[], const char *reason) {
    ProtobufCBinaryData yard = durable_server_read(test, LATEST),
                        earlier = durable_server_read(test, "worlds/empty.detsave");
    durable_server_expect_no_start(test, arguments, 2);
    assert_contains(test->log, "world \"empty\" restored");
    assert_contains(test->log, LATEST);
    assert_contains(test->log, reason);
    expect_file(test, LATEST, yard);
    expect_file(test, "worlds/empty.detsave", earlier);
    durable_server_expect_files(test, "recordings", "");
}

static void a_checkpoint_over_a_limit_or_from_a_later_release_stops_the_start(void **state) {
    durable_server *test = *state;
    store_yard(test);
    durable_server_start(test, ARGS("--scene", "empty"));
    durable_server_end(test, SIGTERM, 0);
    expect_untouched(test, ARGS("--record", "--max-bodies", "3"), "--max-bodies");
    expect_untouched(test, ARGS("--record", "--max-worlds", "1"), "--max-worlds");

    ProtobufCBinaryData file = durable_server_read(test, LATEST);
    pb_file_header *header = record_edit_decode(file, 0, &pb_file_header_descriptor, &test->memory);
    header->format_version = 2;
    header->server_version = "9.0";
    durable_server_write(test, LATEST, record_edit_replace(file, 0, header, &test->memory));
    expect_untouched(test, ARGS("--record"), "of format 2, from detentd 9.0");
}

static void make_heavy(wire *backend, const char *world) {
    for (int i = 0; i < HEAVY_BODIES; i++)
        wire_ask(backend, "'world': '%s', 'spawn': {'type': 'static', 'userData': '%01000d'}", world, i);
}

static void a_full_disk_is_logged_and_counted_and_stops_no_tick(void **state) {
    durable_server *test = *state;
    const child *server = &test->base.server.process;
    wire *backend = durable_server_start(test, ARGS("--checkpoint-interval", "0.05", "--scene", "empty"));
    durable_server_limit_files(test, FULL_DISK);
    make_heavy(backend, "empty");
    durable_server_await_metric(test, FAILURES, 3);
    durable_server_await_metric(test, "detent_checkpoint_age_seconds", 0.2);
    wire *watcher = test_server_join(&test->base, "empty", "");
    uint64_t tick = wire_await(watcher, "'snapshot': {}")->snapshot->tick;
    assert_true(wire_await(watcher, "'snapshot': {}")->snapshot->tick > tick);

    char creation[2 * FULL_DISK];
    snprintf(
        creation, sizeof creation,
        "'world': 'late', 'createWorld': {'scene': {'bodies': [{'type': 'static', 'userData': '%0*d'}]}}",
        FULL_DISK, 0);
    wire_refused(backend, creation, "storageFailed", "createWorld");
    durable_server_expect_worlds(test, "{'name': 'empty'}");

    durable_server_limit_files(test, RLIM_INFINITY);
    child_await_error(server, "world \"empty\" is being saved again");
    wire_ask(backend, "%s", creation);
    durable_server_restart(test, SIGKILL, NULL);
    durable_server_expect_worlds(test, "{'name': 'empty', 'bodies': 5}, {'name': 'late'}");
    const char *complaint = "error: world \"empty\" could not be saved: File too large";
    assert_contains(test->log, complaint);
    assert_null(strstr(strstr(test->log, complaint) + 1, complaint));
}

static void a_last_save_that_fails_gives_status_1_and_spoils_nothing(void **state) {
    durable_server *test = *state;
    store_yard(test);
    wire *backend = durable_server_start(test, NULL);
    durable_server_limit_files(test, FULL_DISK);
    make_heavy(backend, "yard");
    durable_server_end(test, SIGTERM, 1);
    assert_contains(test->log, "worlds whose last changes are lost: 1");
    durable_server_expect_files(test, "worlds", "yard.detsave yard.detsave.old ");
    durable_server_start(test, NULL);
    durable_server_expect_worlds(test, "{'name': 'yard', 'tick': 7, 'bodies': 4}");
}

static void a_destruction_that_cannot_remove_the_files_is_not_acknowledged(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NULL);
    test_server_create(&test->base, "yard");
    assert_int_equal(mkdir(durable_server_path(test, PREVIOUS), 0700), 0); // Not even root can unlink that.
    wire_refused(backend, "'world': 'yard', 'destroyWorld': {}", "storageFailed", "destroyWorld");
    durable_server_expect_worlds(test, "");
    assert_near(durable_server_metric(test, FAILURES), 1, 0);
    child_await_error(&test->base.server.process, "world \"yard\" will come back at the next start");
}

static void two_servers_cannot_share_a_folder_by_any_name(void **state) {
    durable_server *test = *state;
    durable_server_start(test, NULL);
    const char *alias = durable_server_path(test, "../alias");
    assert_int_equal(symlink("data", alias), 0);
    durable_server_expect_no_start(test, NULL, 1);
    assert_contains(test->log, "another server is using");
    durable_server_expect_no_start(test, ARGS("--data-dir", alias), 1);
    assert_contains(test->log, "another server is using");
    test_server_create(&test->base, "yard");
    durable_server_restart(test, SIGKILL, ARGS("--data-dir", alias));
    durable_server_expect_worlds(test, "{'name': 'yard'}");
}

static void a_folder_that_cannot_be_made_is_named(void **state) {
    durable_server *test = *state;
    durable_server_write(test, "", (ProtobufCBinaryData){1, (uint8_t *)"x"});
    durable_server_expect_no_start(test, NULL, 1);
    assert_contains(test->log, "Not a directory");
    assert_contains(test->log, durable_server_path(test, ""));
    durable_server_expect_no_start(test, ARGS("--data-dir", durable_server_path(test, "first/second")), 1);
    assert_contains(test->log, "data/first\n");
}

static void no_name_escapes_the_folder_or_is_taken_for_another(void **state) {
    durable_server *test = *state;
    static const char *const names[] = {
        // In the order that they are listed.
        " ",  "%41",       "%s%n",          "-rf", ".",
        "..", "../../x",   "../x",          "/",   "A",
        "a",  "a.detsave", "a.detsave.old", "a/b", "éééééééééééééééééééééééééééééééé",
    };
    durable_server_start(test, ARGS("--record"));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        wire_ask(test->base.backend,
                 "'world': '%s', 'createWorld': {'scene': {'tickRate': %zu}, 'paused': true}", names[i],
                 30 + i);
    wire *backend = durable_server_restart(test, SIGTERM, NULL);
    durable_server_expect_files(test, "..", "data ");
    durable_server_expect_files(test, "", "recordings worlds ");
    assert_int_equal(durable_server_find(test, "worlds/*.detsave").count, COUNT_OF(names));
    assert_int_equal(durable_server_find(test, "recordings/*.detrec").count, COUNT_OF(names));

    const pb_world_list *list = wire_ask(backend, "'listWorlds': {}")->world_list;
    assert_int_equal(list->n_worlds, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_matches(list->worlds[i], "'name': '%s', 'tickRate': %zu", names[i], 30 + i);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        wire_ask(backend, "'world': '%s', 'destroyWorld': {}", names[i]);
    durable_server_expect_files(test, "worlds", "");
}

static void the_folder_and_its_files_are_for_their_owner_alone(void **state) {
    durable_server *test = *state;
    char with_slash[1024];
    snprintf(with_slash, sizeof with_slash, "%s/", durable_server_path(test, ""));
    durable_server_start(test, ARGS("--data-dir", with_slash));
    test_server_create(&test->base, "yard");
    static const char *const paths[] = {"", "worlds", "recordings", LATEST};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct stat status;
        assert_int_equal(stat(durable_server_path(test, paths[i]), &status), 0);
        assert_int_equal(status.st_mode & (S_IRWXG | S_IRWXO), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(a_damaged_checkpoint_is_set_aside_and_named_and_the_previous_is_used),
        DURABLE_TEST(a_world_with_both_checkpoints_damaged_is_lost_alone),
        DURABLE_TEST(a_kill_in_the_middle_of_a_write_is_no_damage),
        DURABLE_TEST(a_backup_finds_the_latest_checkpoint_at_every_moment),
        DURABLE_TEST(a_checkpoint_over_a_limit_or_from_a_later_release_stops_the_start),
        DURABLE_TEST(a_full_disk_is_logged_and_counted_and_stops_no_tick),
        DURABLE_TEST(a_last_save_that_fails_gives_status_1_and_spoils_nothing),
        DURABLE_TEST(a_destruction_that_cannot_remove_the_files_is_not_acknowledged),
        DURABLE_TEST(two_servers_cannot_share_a_folder_by_any_name),
        DURABLE_TEST(a_folder_that_cannot_be_made_is_named),
        DURABLE_TEST(no_name_escapes_the_folder_or_is_taken_for_another),
        DURABLE_TEST(the_folder_and_its_files_are_for_their_owner_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
