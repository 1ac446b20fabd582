// A game's state through `detent`, and its bots.

#include "alloc.h"
#include "cli.h"
#include "test_client.h"

#include <signal.h>
#include <string.h>

static void properties_are_set_shown_and_removed(void **state) {
    test_client *test = *state;
    EXPECT(0, "takes effect", "set", "yard", "title=a=b", "code=\"12\"", "open=true", "odds=-0.5", "empty=");
    EXPECT(0, "takes effect", "set", "yard", "--body", "red", "ammo=12", "--audience", "backend");
    EXPECT(0, "takes effect", "unset", "yard", "round", "empty");
    const char *world =
        "\"properties\": {\"code\": \"12\", \"odds\": -0.5, \"open\": true, \"title\": \"a=b\"}}";
    const char *red = "\"properties\": {\"ammo\": 12, \"health\": 100}}";
    const char *parts[] = {world, red};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        EXPECT(0, parts[i], "state", "yard", "--json");
        EXPECT(0, parts[i], "watch", "yard", "--json", "--count", "1");
        EXPECT(0, parts[i], "properties", "yard", "--json");
    }
    EXPECT(0, "(world)  code    \"12\"\n", "properties", "yard");
    EXPECT(0, "VALUE\nblue  health  100\n", "properties", "yard", "blue");
    EXPECT(0, "\"code\": {\"text\": \"12\"}", "properties", "yard", "--canonical-json");
    EXPECT(0, "ammo of red is 12\n", "watch", "yard", "--count", "1");
    EXPECT(1, "ghost", "properties", "yard", "ghost");
    EXPECT(2, "as in health=100, got \"round\"", "set", "yard", "round");
    EXPECT(1, "audience", "set", "yard", "round=2", "--audience", "team");
}

static void a_property_cannot_control_the_terminal(void **state) {
    test_client *test = *state;
    EXPECT(0, "takes effect", "set", "yard", "motto=\033[2J\n\xc2\x9b");
    EXPECT(0, "\"?[2J???\"", "properties", "yard");
    EXPECT(0, "\"?[2J???\"", "watch", "yard", "--count", "1");
    child watch;
    child_start_on_terminal(
        &watch, ARGS(DETENT_PATH, "--server", test->server.address, "watch", "yard", "--count", "1"), 24, 80);
    cli_finish(&watch, 0, "motto=\"?[2J???\" round=1");
}

static void prefabs_are_spawned_and_scheduled_ones_cancelled(void **state) {
    test_client *test = *state;
    EXPECT(0, "body 4", "spawn-prefab", "yard", "bullet", "1", "0", "--relative-to", "blue", "--name", "shot",
           "--velocity", "30", "0", "--team", "2", "--set", "damage=25", "--set", "by=blue");
    EXPECT(0, "tick 2", "spawn-prefab", "yard", "bullet", "--at-tick", "2", "--tag", "volley");
    EXPECT(0, "1 cancelled", "cancel", "yard", "volley");
    EXPECT(2, "--tag: needs --at-tick", "spawn-prefab", "yard", "bullet", "--tag", "volley");
    EXPECT(1, "rocket", "spawn-prefab", "yard", "rocket");
    EXPECT(0, "takes effect", "update", "yard", "wall", "--team", "7", "--visibility", "line-of-sight",
           "--opaque", "off");

    const detent_body *shot = test_client_step(test, 2, 4);
    assert_near(shot->position.x, 2, 1e-5);
    assert_near(shot->position.y, -10, 0);
    assert_int_equal(detent_team_of(test->client, 4), 2);
    assert_near(detent_property_of(test->client, 4, "damage").number, 25, 0);
    assert_string_equal(detent_property_of(test->client, 4, "by").text, "blue");
    assert_int_equal(detent_world_of(test->client)->body_count, 4);
    assert_true(detent_team_of(test->client, GAME_WALL) == 7 &&
                !detent_is_opaque(test->client, GAME_WALL, 0));
}

static void play_presses_buttons_and_events_tells_of_them(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    child events, play;
    cli_start(&events, test->server.address, ARGS("events", "yard", "--topics", "buttons", "--count", "4"));
    child_read_line(&events);
    cli_start(&play, test->server.address, ARGS("play", "yard"));
    child_write(&play, "press 1\ntap 31\ntap 32\nrelease 1\n");
    static const char *const heard[] = {"body 1 pressed button 1", "pressed button 31", "released button 31",
                                        "released button 1"};
    for (size_t i = 0; i < COUNT_OF(heard); i++)
        assert_contains(child_read_line(&events), heard[i]);
    cli_finish(&play, 2, "standard input:3: must be \"tap BUTTON\"");
    cli_finish(&events, 0, "");
}

// An enemy that is 8 km away is straight below, wherever the bot wanders.
static void a_bot_that_shoots_faces_its_enemy_and_fires_in_one_input_of_five(void **state) {
    test_client *test = *state;
    EXPECT(0, "takes effect", "teleport", "yard", "blue", "0", "-9000");
    EXPECT(0, "takes effect", "teleport", "yard", "red", "0", "-1000");
    detent_client *listener = test_client_connect(test);
    detent_subscription wanted = {.topics = DETENT_TOPIC_BUTTONS | DETENT_TOPIC_PLAYERS};
    reply_to(listener, detent_subscribe(listener, "yard", &wanted));
    reply_to(listener, detent_resume(listener, &(detent_route){.world = "yard"}));
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--world", "yard", "--players", "1", "--behaviour", "shoot", "--seconds", "60",
                   "--json"));
    int shots = 0;
    for (; shots < 8; shots++) {
        next_of_kind(listener, DETENT_MESSAGE_BUTTON_PRESSED);
        assert_int_equal(detent_message_button(listener)->button, 0);
    }
    for (const detent_body *red = test_client_body(test, GAME_RED);
         fabs(red->angle + M_PI / 2) > 0.02 || hypot(red->velocity.x, red->velocity.y) < 5.9;
         red = test_client_body(test, GAME_RED))
        test_client_await_snapshot(test);

    child_signal(&bots, SIGINT);
    outcome result = child_finish(&bots);
    outcome_expect(&result, 0);
    for (const detent_message *event;
         (event = detent_poll(listener, PATIENCE_MS)) && event->kind != DETENT_MESSAGE_PLAYER_LEFT;)
        shots += event->kind == DETENT_MESSAGE_BUTTON_PRESSED;
    json_t *report = parse_json(result.out);
    assert_near(shots, number_at(report, "inputs") / 5, 1.4); // A few come before the count starts, or after.
    json_decref(report);
    outcome_free(&result);
    detent_close(listener);
}

static void bots_shoot_in_the_scene_shooter_without_being_told(void **state) {
    test_client *test = *state;
    child bots;
    cli_start(&bots, test->server.address, ARGS("bots", "--scene", "shooter", "--seconds", "60"));
    reply_to(test->client, detent_resume(test->client, NULL));
    const detent_message *list;
    while ((list = reply_to(test->client, detent_list_worlds(test->client)))->world_count < 2)
        test_client_await_snapshot(test);
    char *world = alloc_string(list->worlds[strcmp(list->worlds[0].name, "yard") == 0].name);
    reply_to(test->client,
             detent_subscribe(test->client, world, &(detent_subscription){.topics = DETENT_TOPIC_BUTTONS}));
    assert_string_equal(next_of_kind(test->client, DETENT_MESSAGE_BUTTON_PRESSED)->world, world);
    child_signal(&bots, SIGINT);
    outcome result = child_finish(&bots);
    outcome_free(&result);
    free(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(properties_are_set_shown_and_removed),
        GAME_TEST(a_property_cannot_control_the_terminal),
        GAME_TEST(prefabs_are_spawned_and_scheduled_ones_cancelled),
        GAME_TEST(play_presses_buttons_and_events_tells_of_them),
        GAME_TEST(a_bot_that_shoots_faces_its_enemy_and_fires_in_one_input_of_five),
        GAME_TEST(bots_shoot_in_the_scene_shooter_without_being_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
