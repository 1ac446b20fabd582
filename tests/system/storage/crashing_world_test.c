// A stored world that would crash the server is set aside, and no other is.

#include "durable_server.h"
#include "record_edit.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define LATEST "worlds/hog.detsave"
#define FLAGS ARGS("--checkpoint-interval", "3600", "--max-contacts", "1000000")

enum { PILES = 40, PILED = 190 };

// The sanitizer needs terabytes of address space, but has a limit of its own.
static wire *start_short_of_memory(durable_server *test) {
#ifdef __SANITIZE_ADDRESS__
    char *usual = alloc_string(getenv("ASAN_OPTIONS") ? getenv("ASAN_OPTIONS") : "");
    setenv("ASAN_OPTIONS", "mmap_limit_mb=100:quarantine_size_mb=1:symbolize=0", true);
    wire *backend = durable_server_start(test, FLAGS);
    setenv("ASAN_OPTIONS", usual, true);
    free(usual);
    return backend;
#else
    return durable_server_start_within(test, RLIMIT_DATA, 80 << 20, FLAGS);
#endif
}

// Leaves a world that is empty until its fifth step, when it needs over 100 MB for contacts.
static void store_hog(durable_server *test) {
    wire *backend = durable_server_start(test, ARGS("--checkpoint-interval", "3600", "--scene", "arena"));
    wire_ask(backend, "'world': 'hog', 'createWorld': {'builtinScene': 'empty', 'paused': true}");
    for (int i = 0; i < PILES * PILED; i++)
        wire_ask(backend,
                 "'world': 'hog', 'atTick': %d, 'spawn': {'position': {'x': %d}, 'shapes': [{'circle': "
                 "{'radius': 1}}]}",
                 5 + i / 2500, 10 * (i / PILED));
    durable_server_end(test, SIGTERM, 0);
}

static void set_running(durable_server *test) {
    ProtobufCBinaryData file = durable_server_read(test, LATEST);
    pb_checkpoint *saved = record_edit_decode(file, 1, &pb_checkpoint_descriptor, &test->memory);
    saved->world->paused = false;
    durable_server_write(test, LATEST, record_edit_replace(file, 1, saved, &test->memory));
}

static void a_world_that_crashes_in_its_first_steps_is_set_aside_and_the_rest_are_served(void **state) {
    durable_server *test = *state;
    store_hog(test);
    ProtobufCBinaryData paused = durable_server_read(test, LATEST);
    set_running(test);
    ProtobufCBinaryData running = durable_server_read(test, LATEST);

    start_short_of_memory(test);
    durable_server_expect_worlds(test, "{'name': 'arena'}");
    wire_await(test_server_join(&test->base, "arena", ""), "'snapshot': {'paused': false}");
    assert_near(durable_server_metric(test, "detent_damaged_checkpoints_total"), 1, 0);
    durable_server_end(test, SIGTERM, 0);
    assert_contains(test->log, "error: world \"hog\" crashes the server when it is restored");
    assert_contains(test->log, "hog.crashed-1");
    durable_server_expect_files(test, "worlds",
                                "arena.detsave arena.detsave.old hog.crashed-1 hog.crashed-2 ");
    ProtobufCBinaryData kept = durable_server_read(test, "worlds/hog.crashed-1");
    assert_int_equal(kept.len, running.len);
    assert_memory_equal(kept.data, running.data, kept.len);

    // While it is paused it harms nobody.
    durable_server_write(test, LATEST, paused);
    start_short_of_memory(test);
    durable_server_expect_worlds(test, "{'name': 'arena'}, {'name': 'hog'}");
}

// Returns once the server has a child, and gives its id.
static pid_t await_child_of(const child *server) {
    char path[64], text[32] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", server->pid, server->pid);
    for (time_t began = time(NULL); !text[0];) {
        FILE *file = fopen(path, "r");
        require(file && time(NULL) - began < PATIENCE_MS / 1000, "the world was never tried");
        if (!fgets(text, sizeof text, file))
            text[0] = '\0';
        fclose(file);
    }
    return (pid_t)strtol(text, NULL, 10);
}

static void kills_while_a_world_is_tried_do_not_set_it_aside(void **state) {
    durable_server *test = *state;
    store_hog(test);
    set_running(test);
    assert_int_equal(unlink(durable_server_path(test, "worlds/arena.detsave")), 0);
    assert_int_equal(unlink(durable_server_path(test, "worlds/arena.detsave.old")), 0);
    for (int round = 0; round < 6; round++) {
        child server;
        child_start(
            &server,
            ARGS(DETENTD_PATH, "--listen", "127.0.0.1:0", "--data-dir", durable_server_path(test, "")),
            FLAGS);
        pid_t trial = await_child_of(&server);
        if (round % 2) // as when a whole group is killed, in any order
            kill(trial, SIGKILL);
        child_signal(&server, SIGKILL);
        outcome result = child_finish(&server);
        outcome_expect(&result, 128 + SIGKILL);
        outcome_free(&result);
    }
    durable_server_expect_files(test, "worlds", "hog.detsave hog.detsave.old ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(a_world_that_crashes_in_its_first_steps_is_set_aside_and_the_rest_are_served),
        DURABLE_TEST(kills_while_a_world_is_tried_do_not_set_it_aside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
