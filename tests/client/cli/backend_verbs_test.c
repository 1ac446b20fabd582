// The verbs for a backend, and `detent` on a server with a secret.

#include "alloc.h"
#include "auth_server.h"
#include "cli.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

static int start(void **state) {
    auth_server *test = *state = alloc(sizeof *test);
    auth_server_start(test, ARGS("--grace", "600"));
    return setenv("DETENT_TOKEN", test->backend_token.text, true);
}

static void the_option_wins_over_the_environment_and_no_token_gets_a_hint(void **state) {
    const auth_server *test = *state;
    EXPECT(0, "yard", "worlds");
    EXPECT(1, "a player may not", "--token", test->player_token.text, "destroy", "yard");
    unsetenv("DETENT_TOKEN");
    EXPECT(1, "--token or DETENT_TOKEN", "worlds");
    EXPECT(0, "\"clients\": 2", "--token", test->backend_token.text, "bots", "--players", "2", "--seconds",
           "0.01", "--json");
}

static void events_tells_a_players_story_with_its_bytes_made_safe(void **state) {
    const auth_server *test = *state;
    EXPECT(0, "created", "create", "other", "arena", "--paused", "--empty-timeout", "1h");
    child events;
    cli_start(&events, test->server.address,
              ARGS("events", "yard", "other", "yard", "--topics", "players,messages"));
    assert_string_equal(child_read_line(&events), "following 2 worlds");

    detent_client *client = auth_server_seat(test, (detent_options){0});
    char id[24];
    snprintf(id, sizeof id, "%" PRIu64, detent_world_of(client)->player);
    assert_contains(child_read_line(&events), "(ann) joined");
    reply_to(client, detent_tell_backend(client, "\033[2J\0\"\xff", 7, 0));
    assert_contains(child_read_line(&events), "said \"\\x1b[2J\\x00\\\"\\xff\"");
    reply_to(client, detent_tell_backend(client, "olé", 4, 0));
    assert_contains(child_read_line(&events), "said \"olé\"");

    EXPECT(0, "given", "give", "yard", "box", id);
    assert_contains(child_read_line(&events), "now owns 2 bodies");
    EXPECT(0, "2,4\n", "players", "yard");
    EXPECT(0, "\"subject\": \"ann\"", "players", "yard", "--json");
    EXPECT(0, "told", "tell", "yard", "behave", "--player", id);
    assert_string_equal(next_of_kind(client, DETENT_MESSAGE_NOTE)->note->data, "behave");
    EXPECT(0, "kicked", "kick", "yard", id, "too noisy");
    assert_contains(failure_of(client, detent_wait_tick(client, 1, PATIENCE_MS), DETENT_ERROR_KICKED)->text,
                    "too noisy");
    detent_close(client);

    EXPECT(0, "destroyed", "destroy", "other");
    EXPECT(0, "destroyed", "destroy", "yard");
    cli_finish(&events, 0,
               "was kicked\nother: tick 1: the world was destroyed\nyard: tick 1: the world was destroyed\n");
}

static void query_sees_what_update_has_changed(void **state) {
    const auth_server *test = *state;
    EXPECT(0, "red     14.000  0.000  9.000", "query", "yard", "0", "-5", "--to", "0", "30", "--ignore",
           "box");
    EXPECT(0, "and more", "query", "yard", "0", "15", "--radius", "5", "--max-hits", "1");
    EXPECT(0, "blue", "query", "yard", "0", "10", "--box", "22x1", "--angle", "90deg");
    EXPECT(0, "nothing is there", "query", "yard", "0", "0", "--mask", "2");
    EXPECT(0, "takes effect", "update", "yard", "box", "--category", "2", "--group", "-3",
           "--max-angular-speed", "2", "--axes", "none", "--no-turn", "--friction", "0");
    EXPECT(0, "box", "query", "yard", "0", "0", "--mask", "2");
    json_t *bodies = JSON_OF("bodies", "yard");
    assert_near(number_at(bodies, "bodies.1.body.limits.maxAngularSpeed"), 2, 0);
    assert_string_equal(string_at(bodies, "bodies.1.body.limits.axes"), "none");
    assert_true(json_is_false(json_at(bodies, "bodies.1.body.limits.turn")));
    assert_near(number_at(bodies, "bodies.1.body.shapes.0.filter.group"), -3, 0);
    assert_near(number_at(bodies, "bodies.1.body.shapes.0.friction"), 0, 0);
    json_decref(bodies);
}

static void cast_says_how_far_a_shape_can_go(void **state) {
    const auth_server *test = *state;
    EXPECT(0, "red      4.000  0.000  9.000", "cast", "yard", "0", "3", "0", "30", "--radius", "2");
    EXPECT(0, "blue    14.000", "cast", "yard", "0", "3", "0", "30", "--box", "4x1", "--angle", "90deg",
           "--ignore", "red");
    EXPECT(0, "nothing is there", "cast", "yard", "3", "3", "3", "30", "--radius", "1.9");
    EXPECT(0, "red      4.500", "cast", "yard", "0", "3", "0", "30", "--capsule", "1x3");
    EXPECT(2, "just one of", "cast", "yard", "0", "0", "1", "1");
}

static void events_follows_a_blast_to_a_parting_and_a_crush(void **state) {
    const auth_server *test = *state;
    child events;
    cli_start(&events, test->server.address,
              ARGS("events", "yard", "--topics", "contacts,crushes", "--min-impulse", "9"));
    child_read_line(&events);
    EXPECT(0, "6", "spawn", "yard",
           "{\"type\": \"static\", \"shapes\": [{\"circle\": {\"radius\": 1, \"center\": {\"x\": 50}}},"
           " {\"box\": {\"width\": 9, \"height\": 1, \"center\": {\"y\": 13}}, \"restitution\": 1}]}");
    EXPECT(0, "takes effect", "radial-impulse", "yard", "0", "8", "2", "6", "--ignore-mass", "--falloff",
           "none");
    EXPECT(0, "tick 30", "step", "yard", "30");
    assert_contains(child_read_line(&events), " (shape 1) with 37.7 N·s");
    assert_contains(child_read_line(&events), "parted from ");
    EXPECT(0, "takes effect", "teleport", "yard", "red", "0", "11.6", "--velocity", "0", "0");
    EXPECT(0, "7", "spawn", "yard",
           "{\"type\": \"static\", \"position\": {\"y\": 10.2}, \"shapes\": [{\"box\": {\"width\": 9, "
           "\"height\": 1}}]}");
    EXPECT(0, "tick 40", "step", "yard", "10");
    EXPECT(0, "destroyed", "destroy", "yard");
    cli_finish(&events, 0, "is being crushed");
}

static void watch_shows_contacts_when_asked(void **state) {
    const auth_server *test = *state;
    child watch;
    cli_start(&watch, test->server.address, ARGS("watch", "yard", "--contacts"));
    child_read_line(&watch);
    EXPECT(0, "takes effect", "teleport", "yard", "box", "--velocity", "0", "20");
    EXPECT(0, "tick 40", "step", "yard", "40");
    EXPECT(0, "destroyed", "destroy", "yard");
    cli_finish(&watch, 0, "box hit red with ");
}

// Without a leave, the grace period would keep a bot's seat from it when it came back.
static void churning_bots_give_up_their_seats(void **state) {
    const auth_server *test = *state;
    EXPECT(0, "takes effect", "resume", "yard");
    reply_to(test->backend,
             detent_subscribe(test->backend, "yard", &(detent_subscription){.topics = DETENT_TOPIC_PLAYERS}));
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--world", "yard", "--players", "2", "--behaviour", "churn", "--seconds", "3600",
                   "--json"));
    for (int i = 0; i < 3; i++) // so one of the two has come back
        assert_int_equal(next_of_kind(test->backend, DETENT_MESSAGE_PLAYER_LEFT)->leave_reason,
                         DETENT_LEAVE_LEFT);
    child_signal(&bots, SIGINT);
    outcome result = child_finish(&bots);
    outcome_expect(&result, 0);
    json_t *report = parse_json(result.out);
    outcome_free(&result);
    assert_near(number_at(report, "errors"), 0, 0);
    assert_true(number_at(report, "reconnects") > 0);
    json_decref(report);
}

#define AUTH_TEST(name) cmocka_unit_test_setup_teardown(name, start, auth_server_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        AUTH_TEST(the_option_wins_over_the_environment_and_no_token_gets_a_hint),
        AUTH_TEST(events_tells_a_players_story_with_its_bytes_made_safe),
        AUTH_TEST(query_sees_what_update_has_changed),
        AUTH_TEST(cast_says_how_far_a_shape_can_go),
        AUTH_TEST(events_follows_a_blast_to_a_parting_and_a_crush),
        AUTH_TEST(watch_shows_contacts_when_asked),
        AUTH_TEST(churning_bots_give_up_their_seats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
