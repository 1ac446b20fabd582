// No id is given twice, however many a crash undoes.

#include "durable_server.h"
#include "freeze.h"

#include <signal.h>
#include <stdio.h>

#define NEVER_DUE ARGS("--checkpoint-interval", "3600")
#define SPAWN "'spawn': {'name': 'x', 'type': 'static'}"
#define JOINT "'createJoint': {'name': 'x', 'bodyA': 'red', 'bodyB': 'box', 'distance': {}}"
#define PENDULUM "'createPendulum': {'body': 'bob', 'anchor': {'y': 60}, 'amplitude': 0.5}"

enum { RESERVED = 100000, PER_BATCH = 50 };

static wire *start(durable_server *test) {
    wire *backend = durable_server_start(test, NEVER_DUE);
    wire_ask(backend,
             "'world': 'yard', 'createWorld': {'paused': true, 'scene': {'gravity': {'y': -10}, 'bodies': ["
             "{'name': 'red', 'shapes': [{'circle': {'radius': 1}}]},"
             "{'name': 'box', 'position': {'x': 5}, 'shapes': [{'circle': {'radius': 1}}]},"
             "{'name': 'bob', 'position': {'y': 50}, 'shapes': [{'circle': {'radius': 1}}]}]}}");
    return backend;
}

// Makes something and unmakes it, that many times.
static void use_ids(wire *backend, const char *make, const char *unmake, int count) {
    char commands[PER_BATCH * 160];
    size_t length = 0;
    for (int i = 0; i < PER_BATCH; i++)
        length += (size_t)snprintf(commands + length, sizeof commands - length, "%s{%s}, {%s}", i ? "," : "",
                                   make, unmake);
    for (; count > 0; count -= PER_BATCH)
        wire_ask(backend, "'world': 'yard', 'batch': {'commands': [%s]}", commands);
}

static void a_world_that_uses_many_ids_is_saved_early(void **state) {
    durable_server *test = *state;
    wire *backend = start(test);
    for (int quarter = 1; quarter <= 5; quarter++) {
        use_ids(backend, SPAWN, "'destroyBody': {'body': 'x'}", RESERVED / 4);
        durable_server_await_metric(test, "detent_checkpoints_total", 1 + quarter);
    }
    uint32_t last = wire_ask(backend, "'world': 'yard', 'spawn': {'type': 'static'}")->body_id;
    backend = durable_server_restart(test, SIGKILL, NEVER_DUE);
    assert_true(wire_ask(backend, "'world': 'yard', " SPAWN)->body_id > last);
}

static void a_stalled_disk_refuses_the_first_id_that_is_not_reserved(void **state) {
    durable_server *test = *state;
    wire *backend = start(test);
    pid_t writer = freeze_thread(&test->base.server.process, "checkpoints");
    use_ids(backend, JOINT, "'destroyJoint': {'joint': 'x'}", RESERVED);
    const pb_server_message *answer = wire_answer(backend, wire_send(backend, "'world': 'yard', " JOINT));
    freeze_end(writer);
    assert_matches(answer, "'error': {'code': 'storageFailed'}");
    assert_contains(answer->error->message, "no id for another joint");
    durable_server_await_metric(test, "detent_checkpoints_total", 3);
    assert_int_equal(wire_ask(backend, "'world': 'yard', " JOINT)->joint_id, RESERVED + 1);
}

static void after_a_crash_no_id_of_any_kind_is_given_until_more_are_reserved(void **state) {
    durable_server *test = *state;
    start(test);
    durable_server_end(test, SIGKILL, 128 + SIGKILL);
    wire *backend = durable_server_start_within(test, RLIMIT_FSIZE, 0, NEVER_DUE);
    wire_refused(backend, "'world': 'yard', " SPAWN, "storageFailed", "spawn");
    wire_refused(backend, "'world': 'yard', 'batch': {'commands': [{" SPAWN "}]}", "storageFailed",
                 "batch.commands[0].spawn");
    wire_refused(backend, "'world': 'yard', " JOINT, "storageFailed", "createJoint");
    wire_refused(backend, "'world': 'yard', " PENDULUM, "storageFailed", "createPendulum");
    wire_refused(backend, "'world': 'yard', 'join': {'asPlayer': true}", "storageFailed", "join");
    wire_ask(backend, "'world': 'yard', 'step': {}");

    durable_server_limit_files(test, RLIM_INFINITY);
    child_await_error(&test->base.server.process, "is being saved again");
    assert_int_equal(wire_ask(backend, "'world': 'yard', " SPAWN)->body_id, RESERVED + 4);
    wire_ask(backend, "'world': 'yard', " PENDULUM);
    assert_true(wire_ask(backend, "'world': 'yard', 'join': {'asPlayer': true}")->joined->player->id >
                RESERVED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(a_world_that_uses_many_ids_is_saved_early),
        DURABLE_TEST(a_stalled_disk_refuses_the_first_id_that_is_not_reserved),
        DURABLE_TEST(after_a_crash_no_id_of_any_kind_is_given_until_more_are_reserved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
