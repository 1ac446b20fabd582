// Users' text cannot command or rearrange the terminal that shows it.

#include "cli.h"
#include "scratch.h"
#include "test_client.h"

#include <stdio.h>

// U+061C, U+200F, U+2028, U+202E and U+2066. Names may hold these.
#define MARKS "\\u061c\\u200f\\u2028\\u202e\\u2066"
#define BLOTS "??????????????"

static const char scene_text[] =
    "{\"bodies\": ["
    "{\"name\": \"a" MARKS "\", \"type\": \"static\", \"userData\": \"\\u001b[2J\\u009b" MARKS "\"},"
    "{\"name\": \"\\u65e5\\u672c\", \"shapes\": [{\"circle\": {\"radius\": 1}}]},"
    "{\"name\": \"e\\u0301\", \"type\": \"kinematic\"}],"
    "\"joints\": [{\"name\": \"j" MARKS "\", \"bodyA\": 1, \"bodyB\": 2, \"revolute\": {}}]}";

// Returns the marks themselves, in a string that is the caller's to release.
static json_t *marked(const char *prefix) {
    char text[64];
    snprintf(text, sizeof text, "\"%s" MARKS "\"", prefix);
    return json_loads(text, JSON_DECODE_ANY, NULL);
}

static void create_world(const test_client *test) {
    scratch scene = scratch_create("odd.json", scene_text);
    EXPECT(0, "created", "create", "odd", scene.path, "--paused");
    scratch_remove(&scene);
}

static void tables_blot_controls_and_marks_and_stay_aligned(void **state) {
    const test_client *test = *state;
    create_world(test);
    EXPECT(0, "ID  NAME             TYPE", "bodies", "odd");
    EXPECT(0, " 1  a" BLOTS "  static", "bodies", "odd");
    EXPECT(0, " 2  \u65e5\u672c             dynamic", "bodies", "odd");
    EXPECT(0, " 3  e\u0301                kinematic", "bodies", "odd");
    EXPECT(0, "?[2J??" BLOTS "\n", "bodies", "odd");
    EXPECT(0, "j" BLOTS, "joints", "odd");
    EXPECT(0, "a" BLOTS, "state", "odd");
    EXPECT(0, "a" BLOTS, "watch", "odd", "--count", "1");
}

static void json_keeps_the_text_and_complaints_do_not(void **state) {
    const test_client *test = *state;
    create_world(test);
    json_t *name = marked("a"), *unknown = marked("b"), *list = JSON_OF("bodies", "odd", "--json");
    assert_true(json_equal(json_at(list, "bodies.0.body.name"), name));
    EXPECT(0, "static", "state", "odd", json_string_value(name));
    EXPECT(1, "b" BLOTS, "state", "odd", json_string_value(unknown));
    EXPECT(1, "b" BLOTS, "remove", "odd", json_string_value(unknown));

    outcome result =
        child_run(ARGS(DETENTD_PATH, "simulate", json_string_value(unknown), "--ticks", "1"), NULL);
    assert_contains(result.err, "b" BLOTS ": no such file");
    outcome_free(&result);
    json_decref(list);
    json_decref(unknown);
    json_decref(name);
}

static void events_escapes_the_marks_in_a_message(void **state) {
    const test_client *test = *state;
    detent_client *player = test_client_connect(test);
    reply_to(player, detent_join(player, "yard", &(detent_join_options){.take_seat = true}));
    child events;
    cli_start(&events, test->server.address, ARGS("events", "yard", "--topics", "messages", "--count", "1"));
    assert_contains(child_read_line(&events), "following");
    reply_to(player, detent_tell_backend(player, "a\xe2\x80\x8f", 4, 0));
    cli_finish(&events, 0, "said \"a\\xe2\\x80\\x8f\"");
    detent_close(player);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(tables_blot_controls_and_marks_and_stay_aligned),
        CLIENT_TEST(json_keeps_the_text_and_complaints_do_not),
        CLIENT_TEST(events_escapes_the_marks_in_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
