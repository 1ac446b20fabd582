// `detent save` and `detent load`, and the library's calls beneath them.

#include "cli.h"
#include "frame.h"
#include "scratch.h"
#include "test_client.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// In the script, $0 is `detent`, $1 the test's server and $2 the word given.
static void expect_script(const test_client *test, const char *script, const char *word, int status,
                          const char *part) {
    child shell;
    child_start(&shell, ARGS("sh", "-c", script, DETENT_PATH, test->server.address, word), NULL);
    cli_finish(&shell, status, part);
}

static struct stat status_of(const char *path) {
    struct stat found;
    assert_int_equal(lstat(path, &found), 0);
    return found;
}

static void a_saved_file_is_private_and_loads_under_any_free_name(void **state) {
    test_client *test = *state;
    test_client_step(test, 5, BOX);
    scratch file = scratch_create("yard.detsave", "older");
    assert_int_equal(chmod(file.path, 0644), 0);
    json_t *saved = JSON_OF("save", "yard", file.path);
    assert_near(number_at(saved, "tick"), 5, 0);
    assert_near(number_at(saved, "bytes"), (double)status_of(file.path).st_size, 0);
    assert_int_equal(status_of(file.path).st_mode & 0777, 0600);
    json_decref(saved);

    EXPECT(1, "already a world named \"yard\"", "load", file.path);
    EXPECT(0, "loaded copy at tick 5: 5 bodies, 2 seats, 60 Hz, paused\n", "load", file.path, "copy");
    EXPECT(1, "--data-dir", "load", file.path, "taped", "--record");
    EXPECT(0, "takes effect", "resume", "yard");
    EXPECT(0, "saved yard at tick", "save", "yard", file.path);
    EXPECT(0, "60 Hz\n", "load", file.path, "running");
    EXPECT(0, "60 Hz, paused\n", "load", file.path, "still", "--paused");
    scratch_remove(&file); // This fails if a temporary file is left beside it.
}

static void a_pipe_moves_a_world_and_its_players_to_another_server(void **state) {
    test_client *test = *state;
    detent_client *player = test_client_connect(test);
    reply_to(player, detent_join(player, "yard", &(detent_join_options){.seat.id = BLUE}));
    server_process other;
    server_process_start(&other, NULL);
    expect_script(test, "$0 --server $1 --json save yard - | $0 --server $2 load -", other.address, 0,
                  "loaded yard");

    detent_client *moved = detent_connect(&(detent_options){.address = other.address});
    detent_join_options options = {.resume_token = detent_world_of(player)->resume_token};
    assert_true(reply_to(moved, detent_join(moved, "yard", &options))->resumed);
    assert_int_equal(detent_world_of(moved)->seat, BLUE);
    detent_close(moved);
    detent_close(player);
    server_process_stop(&other);
}

static void a_failed_save_leaves_the_old_file_and_nothing_else(void **state) {
    test_client *test = *state;
    scratch file = scratch_create("yard.detsave", "older");
    EXPECT(1, "no world", "save", "nowhere", file.path);
    EXPECT(0, "created", "create", "big", "arena", "--paused");
    expect_script(test, "ulimit -f 1; $0 --server $1 save big $2", file.path, 1,
                  "yard.detsave: File too large");
    expect_script(test, "cat $2", file.path, 0, "older");
    scratch_remove(&file);

    EXPECT(1, "yard.detsave: No such file", "save", "yard", file.path);
    expect_script(test, "$0 --server $1 save yard - >$2", "/dev/full", 1, "No space left");
}

static void a_link_or_a_pipe_is_written_through(void **state) {
    test_client *test = *state;
    scratch file = scratch_create("yard.detsave", "");
    char other[sizeof file.path + 8];
    snprintf(other, sizeof other, "%s.other", file.path);
    assert_int_equal(symlink(file.path, other), 0);
    EXPECT(0, "saved", "save", "yard", other);
    assert_true(S_ISLNK(status_of(other).st_mode));
    EXPECT(0, "loaded", "load", file.path, "linked");
    assert_int_equal(unlink(other), 0);

    assert_int_equal(mkfifo(other, 0600), 0);
    child load;
    cli_start(&load, test->server.address, ARGS("load", other, "piped"));
    EXPECT(0, "saved", "save", "yard", other);
    cli_finish(&load, 0, "loaded piped");
    assert_int_equal(unlink(other), 0);
    scratch_remove(&file);
}

static void a_terminal_gets_no_checkpoint(void **state) {
    test_client *test = *state;
    child save;
    child_start_on_terminal(&save, ARGS(DETENT_PATH, "--server", test->server.address, "save", "yard", "-"),
                            24, 80);
    cli_finish(&save, 2, "standard output is a terminal");
    child_start_on_terminal(
        &save, ARGS(DETENT_PATH, "--server", test->server.address, "save", "yard", "/dev/stdout"), 24, 80);
    cli_finish(&save, 1, "it is a terminal");
}

static void expect_bad_file(const test_client *test, const void *bytes, size_t size, const char *part) {
    scratch file = scratch_create_bytes("bad.detsave", bytes, size);
    EXPECT(2, part, "load", file.path, "other");
    scratch_remove(&file);
}

static void a_bad_file_is_named_and_exits_with_2(void **state) {
    test_client *test = *state;
    detent_bytes saved = reply_to(test->client, detent_save_world(test->client, NULL))->checkpoint;
    buffer copy = {0};
    buffer_append(&copy, saved.data, saved.size);
    expect_bad_file(test, "{\"bodies\": []}", 14, "bad.detsave: is not a");
    expect_bad_file(test, copy.data, copy.size - 20, "bad.detsave: is cut short");
    copy.data[copy.size / 2] ^= 1;
    expect_bad_file(test, copy.data, copy.size, "bad.detsave: is damaged");
    buffer_free(&copy);
}

// Its checkpoint is larger than any other request may be.
static void create_large_world(detent_client *client) {
    enum { USER_DATA = 1000, BODIES = FRAME_MAX_REQUEST / USER_DATA + 1, WINDOW = 100 };
    char body[USER_DATA + 64];
    snprintf(body, sizeof body, "{\"type\": \"static\", \"userData\": \"%0*d\"}", USER_DATA, 0);
    reply_to(client, detent_create_world(client, "large",
                                         &(detent_create_options){.scene_json = "{}", .paused = true}));
    for (int i = 0; i < BODIES; i += WINDOW) {
        for (int k = 0; k < WINDOW; k++)
            detent_spawn(client, body, &(detent_route){.world = "large"});
        reply_to(client, detent_step(client, "large", 1));
    }
}

static void a_large_world_needs_the_flags_that_the_errors_name(void **state) {
    test_client *test = *state;
    create_large_world(test->client);
    scratch file = scratch_create("large.detsave", "");
    EXPECT(1, "--max-queued", "save", "large", file.path);

    server_process roomy;
    server_process_start(&roomy, ARGS("--max-frame", "8000000", "--max-queued", "8000000"));
    detent_client *client = detent_connect(&(detent_options){.address = roomy.address});
    create_large_world(client);
    cli_expect(roomy.address, ARGS("save", "large", file.path), 0, "saved");
    EXPECT(1, "--max-frame", "load", file.path, "copy");
    cli_expect(roomy.address, ARGS("load", file.path, "copy"), 0, "loaded copy");

    detent_create_options options = {.checkpoint =
                                         reply_to(client, detent_save_world(client, "large"))->checkpoint};
    assert_int_equal(reply_to(client, detent_create_world(client, "third", &options))->worlds->restores, 1);
    detent_close(client);
    server_process_stop(&roomy);
    scratch_remove(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(a_saved_file_is_private_and_loads_under_any_free_name),
        CLIENT_TEST(a_pipe_moves_a_world_and_its_players_to_another_server),
        CLIENT_TEST(a_failed_save_leaves_the_old_file_and_nothing_else),
        CLIENT_TEST(a_link_or_a_pipe_is_written_through),
        CLIENT_TEST(a_terminal_gets_no_checkpoint),
        CLIENT_TEST(a_bad_file_is_named_and_exits_with_2),
        CLIENT_TEST(a_large_world_needs_the_flags_that_the_errors_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
