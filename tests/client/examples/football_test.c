// The football example, on a server with a secret. The test steps the world, so no match depends on timing.

#include "alloc.h"
#include "auth_server.h"
#include "cli.h"
#include "tactics.h"

#include <stdio.h>

enum { PLAYERS = 4, GOALS_TO_WIN = 3, MAX_TICKS = 60 * 600 };
enum { RED_GOAL = 2, BLUE_GOAL, FOOTBALL }; // ids in the scene

typedef struct {
    auth_server host;
    child referee;
} ground;

static int open_ground(void **state) {
    ground *test = *state = alloc(sizeof *test);
    auth_server_start(&test->host, NULL);
    setenv("DETENT_TOKEN", test->host.backend_token.text, true);
    const char *scene = SOURCE_DIR "/client/examples/football/pitch.json",
               *address = test->host.server.address;
    cli_expect(address, ARGS("create", "match", scene, "--paused"), 0, "4 seats");
    reply_to(test->host.backend, detent_subscribe(test->host.backend, "match",
                                                  &(detent_subscription){.topics = DETENT_TOPIC_SENSORS}));
    child_start(&test->referee, ARGS(REFEREE_PATH, address, "match"), NULL);
    return 0;
}

static int close_ground(void **state) {
    ground *test = *state;
    auth_server_stop(&test->host);
    free(test);
    return 0;
}

static token mint_ticket(const ground *test) {
    return auth_server_mint(&test->host, ARGS("--role", "player", "--world", "match"));
}

static void take_the_field(const ground *test, detent_client *bots[PLAYERS]) {
    for (size_t i = 0; i < PLAYERS; i++) {
        token ticket = mint_ticket(test);
        bots[i] =
            detent_connect(&(detent_options){.address = test->host.server.address, .token = ticket.text});
        reply_to(bots[i], detent_join(bots[i], "match", &(detent_join_options){.take_seat = true}));
    }
}

static void expect_news(detent_client *bots[PLAYERS], const char *news, int red, int blue) {
    char text[64];
    snprintf(text, sizeof text, "%s: red %d, blue %d", news, red, blue);
    for (size_t i = 0; i < PLAYERS; i++)
        assert_string_equal(next_of_kind(bots[i], DETENT_MESSAGE_NOTE)->note->data, text);
}

// Returns the goal that the ball went into, or 0.
static uint32_t play_a_moment(detent_client *backend, detent_client *bots[PLAYERS]) {
    for (size_t i = 0; i < PLAYERS; i++) {
        reply_to(bots[i], detent_ping(bots[i], NULL)); // It now has the last snapshot,
        tactics_play(bots[i]);
        reply_to(bots[i], detent_ping(bots[i], NULL)); // and the server has its input.
    }
    assert_true(reply_to(backend, detent_step(backend, "match", 6))->tick < MAX_TICKS);
    for (const detent_message *event; (event = detent_poll(backend, 0));) {
        if (event->kind == DETENT_MESSAGE_SENSOR_ENTERED && event->body == FOOTBALL)
            return event->sensor;
    }
    return 0;
}

static void four_bots_play_to_a_result_that_matches_the_goals(void **state) {
    ground *test = *state;
    detent_client *bots[PLAYERS];
    take_the_field(test, bots);
    expect_news(bots, "kick-off", 0, 0);
    int red = 0, blue = 0;
    while (red < GOALS_TO_WIN && blue < GOALS_TO_WIN) {
        uint32_t goal = play_a_moment(test->host.backend, bots);
        red += goal == BLUE_GOAL;
        blue += goal == RED_GOAL;
        if (goal)
            expect_news(bots,
                        red == GOALS_TO_WIN    ? "red wins"
                        : blue == GOALS_TO_WIN ? "blue wins"
                                               : "goal",
                        red, blue);
    }
    print_message("red %d, blue %d, at tick %d\n", red, blue, (int)detent_world_of(bots[0])->tick);
    cli_finish(&test->referee, 0, " wins: ");
    for (size_t i = 0; i < PLAYERS; i++) {
        next_of_kind(bots[i], DETENT_MESSAGE_WORLD_DESTROYED);
        detent_close(bots[i]);
    }
}

static void the_player_program_follows_a_match_to_its_end(void **state) {
    ground *test = *state;
    detent_client *backend = test->host.backend;
    child players[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++) {
        token ticket = mint_ticket(test);
        setenv("DETENT_TOKEN", ticket.text, true);
        child_start(&players[i], ARGS(PLAYER_PATH, test->host.server.address), NULL);
    }
    for (int goal = 0; goal < GOALS_TO_WIN; goal++) {
        assert_contains(child_read_line(&test->referee), goal ? "goal: red 0" : "kick-off");
        reply_to(backend, detent_step(backend, "match", 3));
        detent_placement in_the_net = {.body.id = FOOTBALL, .position = &(detent_vec2){-11.4, 0}};
        reply_to(backend, detent_teleport(backend, &in_the_net, &(detent_route){.world = "match"}));
        reply_to(backend, detent_step(backend, "match", 3));
    }
    cli_finish(&test->referee, 0, "blue wins: red 0, blue 3");
    for (size_t i = 0; i < PLAYERS; i++)
        cli_finish(&players[i], 0, "goal: red 0, blue 2\nblue wins: red 0, blue 3\n");
}

static void a_match_is_abandoned_when_a_player_leaves(void **state) {
    ground *test = *state;
    detent_client *bots[PLAYERS];
    take_the_field(test, bots);
    expect_news(bots, "kick-off", 0, 0);
    for (size_t i = 0; i < PLAYERS; i++)
        detent_close(bots[i]);
    cli_finish(&test->referee, 0, "abandoned: red 0, blue 0");
}

#define MATCH_TEST(name) cmocka_unit_test_setup_teardown(name, open_ground, close_ground)

int main(void) {
    const struct CMUnitTest tests[] = {
        MATCH_TEST(four_bots_play_to_a_result_that_matches_the_goals),
        MATCH_TEST(the_player_program_follows_a_match_to_its_end),
        MATCH_TEST(a_match_is_abandoned_when_a_player_leaves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
