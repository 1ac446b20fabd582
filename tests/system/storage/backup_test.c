// The manual's commands for a backup, run on the folders that systemd makes for a DynamicUser.

#include "durable_server.h"

#include <signal.h>

// The server's data folder is the link. This runs as one user, so it leaves out `sudo`.
#define LAY_OUT "mkdir -p private/detent && ln -sfn private/detent data"
#define FROM_MANUAL(number)                                                                                  \
    "command=$(sed -n '/^### Backups/,/^### Upgrading/s/^sudo //p' \"$1\" | sed -n " #number "p) && "        \
    "test -n \"$command\" && eval \"${command//\\/var\\/lib\\/detent/$PWD/data}\""

static void run(const durable_server *test, const char *script) {
    outcome result = child_run(
        ARGS("/usr/bin/env", "--chdir", test->root.path, "bash", "-c", script, "bash", MANUAL_PATH), NULL);
    outcome_expect(&result, 0);
    outcome_free(&result);
}

static void a_backup_of_a_running_server_brings_its_worlds_back_on_a_new_disk(void **state) {
    durable_server *test = *state;
    run(test, LAY_OUT);
    wire *backend = durable_server_start(test, ARGS("--checkpoint-interval", "0.05", "--scene", "arena"));
    test_server_create(&test->base, "a yard");
    run(test, FROM_MANUAL(1));
    wire_ask(backend, "'world': 'a yard', 'destroyWorld': {}");
    durable_server_end(test, SIGTERM, 0);

    run(test, "rm -r private && " LAY_OUT);
    durable_server_start(test, NULL);
    durable_server_expect_worlds(test, "");
    durable_server_end(test, SIGTERM, 0);
    run(test, FROM_MANUAL(2));
    durable_server_start(test, NULL);
    durable_server_expect_worlds(test, "{'name': 'a yard', 'bodies': 4}, {'name': 'arena', 'restores': 1}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(a_backup_of_a_running_server_brings_its_worlds_back_on_a_new_disk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
