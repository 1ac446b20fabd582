// Characters, capsules and one-way shapes in libdetent, `detent` and the bots, against a real server.

#include "alloc.h"
#include "cli.h"
#include "test_client.h"

#include <signal.h>

enum { HERO = 1, GROUND, LEDGE };

// The hero starts under a ledge that it can jump onto. A wall of 1 m is at x = 3, and walls that it cannot
// clear are at -3 and 6.
static const char level[] =
    "{\"gravity\": {\"y\": -9.8}, \"bodies\": ["
    " {\"name\": \"hero\", \"seat\": true, \"character\": {}, \"position\": {\"y\": 0.5},"
    "  \"shapes\": [{\"capsule\": {\"width\": 0.5, \"height\": 1}}]},"
    " {\"name\": \"ground\", \"type\": \"static\", \"shapes\": ["
    "  {\"box\": {\"width\": 10, \"height\": 1, \"center\": {\"x\": 1.5, \"y\": -0.5}}},"
    "  {\"box\": {\"width\": 0.5, \"height\": 1, \"center\": {\"x\": 3, \"y\": 0.5}}},"
    "  {\"box\": {\"width\": 1, \"height\": 9, \"center\": {\"x\": -3, \"y\": 4}}},"
    "  {\"box\": {\"width\": 1, \"height\": 9, \"center\": {\"x\": 6, \"y\": 4}}}]},"
    " {\"name\": \"ledge\", \"type\": \"static\", \"position\": {\"y\": 1.5},"
    "  \"shapes\": [{\"box\": {\"width\": 2, \"height\": 0.2}, \"oneWay\": true}]}]}";

static int setup(void **state) {
    int failed = test_client_setup(state);
    const test_client *test = *state;
    detent_create_options options = {.scene_json = level, .paused = true};
    reply_to(test->client, detent_leave(test->client));
    reply_to(test->client, detent_destroy_world(test->client, "yard"));
    reply_to(test->client, detent_create_world(test->client, "yard", &options));
    reply_to(test->client, detent_join(test->client, "yard", &(detent_join_options){.all_events = true}));
    test_client_step(test, 30, HERO);
    return failed;
}

#define LEVEL_TEST(name) cmocka_unit_test_setup_teardown(name, setup, test_client_teardown)
#define CONTROLS(...) (&(detent_walk_controls){sizeof(detent_walk_controls), __VA_ARGS__})

static uint32_t ground_after(const test_client *test, uint32_t ticks) {
    test_client_step(test, ticks, HERO);
    const detent_character *hero = detent_character_of(test->client, HERO);
    assert_int_equal(hero->grounded, hero->ground != 0);
    return hero->ground;
}

static void the_mirror_has_capsules_and_one_way_shapes(void **state) {
    test_client *test = *state;
    const char *json =
        "{\"type\": \"static\", \"position\": {\"y\": 50}, \"shapes\": ["
        " {\"capsule\": {\"width\": 4, \"height\": 1, \"center\": {\"x\": 1}, \"angle\": 0.5}},"
        " {\"capsule\": {\"width\": 1, \"height\": 4, \"center\": {\"x\": 1}, \"angle\": -1.0707963268},"
        "  \"oneWay\": true}, {\"circle\": {\"radius\": 1}}]}";
    uint32_t id = reply_to(test->client, detent_spawn(test->client, json, NULL))->body;
    const detent_body *body = test_client_body(test, id);
    for (const detent_shape *shape = body->shapes; shape < body->shapes + 2; shape++) {
        assert_int_equal(shape->kind, DETENT_SHAPE_CAPSULE);
        assert_near(shape->width * shape->height, 4, 0);
        double area = 0;
        for (size_t i = 0; i < shape->vertex_count; i++) {
            detent_vec2 at = shape->vertices[i], next = shape->vertices[(i + 1) % shape->vertex_count];
            double along = fmax(-1.5, fmin((at.x - 1) * cos(0.5) + at.y * sin(0.5), 1.5));
            assert_near(hypot(at.x - 1 - along * cos(0.5), at.y - along * sin(0.5)), 0.5, 1e-6);
            area += (at.x * next.y - at.y * next.x) / 2;
        }
        assert_near(area, 3 + M_PI / 4, 0.03);
    }
    reply_to(test->client,
             detent_update_body(test->client, &(detent_body_update){.body.id = id, .friction = &(double){1}},
                                NULL));
    for (size_t shape = 0; shape < 4; shape++)
        assert_int_equal(detent_is_one_way(test->client, id, shape), shape == 1);
    assert_false(detent_is_one_way(test->client, 99, 0));
    assert_null(detent_character_of(test->client, id));
    assert_null(detent_character_of(test->client, 99));
}

static void a_command_jumps_onto_a_ledge_and_the_events_say_so(void **state) {
    test_client *test = *state;
    while (detent_poll(test->client, 0))
        continue;
    assert_int_equal(ground_after(test, 1), GROUND);
    reply_to(test->client, detent_walk(test->client, CONTROLS(.body.name = "hero", .jump = true), NULL));
    assert_null(detent_message_character_event(test->client));
    assert_int_equal(ground_after(test, 10), 0);
    assert_int_equal(ground_after(test, 90), LEDGE);
    assert_int_equal(next_of_kind(test->client, DETENT_MESSAGE_JUMPED)->body, HERO);
    assert_int_equal(detent_message_character_event(test->client)->ground, GROUND);
    assert_int_equal(next_of_kind(test->client, DETENT_MESSAGE_LANDED)->body, HERO);
    assert_int_equal(detent_message_character_event(test->client)->ground, LEDGE);
    assert_near(detent_message_character_event(test->client)->speed, sqrt(2 * 9.8 * 0.4), 0.4);

    detent_walk(test->client, CONTROLS(.body.id = HERO, .drop = true), NULL);
    assert_int_equal(ground_after(test, 90), GROUND);
    assert_int_equal(detent_walk(test->client, &(detent_walk_controls){.body.id = HERO}, NULL), 0);
    assert_string_equal(detent_last_error(test->client)->path, "size");
}

static void a_player_walks_by_input(void **state) {
    test_client *test = *state;
    detent_client *player = test_client_connect(test);
    reply_to(player, detent_join(player, "yard", &(detent_join_options){.take_seat = true}));
    const detent_walk_controls *inputs[] = {CONTROLS(.speed = 2), CONTROLS(.body.name = "hero", .speed = -1)};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        detent_send_walk(player, inputs[i], NULL);
        reply_to(player, detent_ping(player, NULL));
        assert_near(test_client_step(test, 30, HERO)->velocity.x, inputs[i]->speed, 0.05);
    }
    detent_close(player);
}

static void the_verbs_walk_and_show_a_character(void **state) {
    test_client *test = *state;
    EXPECT(0, "\"character\": {\"grounded\": true, \"ground\": 2}", "watch", "yard", "--count", "1",
           "--json");
    EXPECT(0, "yes       ground", "characters", "yard");
    EXPECT(0, "hero    character", "bodies", "yard");
    EXPECT(0, "capsule", "bodies", "yard");
    EXPECT(0, "one-way box", "bodies", "yard");

    child events;
    cli_start(&events, test->server.address,
              ARGS("events", "yard", "--topics", "characters", "--count", "2"));
    assert_contains(child_read_line(&events), "following");
    EXPECT(0, "tick 31", "walk", "yard", "hero", "--jump");
    test_client_step(test, 10, HERO);
    EXPECT(0, "\"character\": {\"grounded\": false, \"ground\": 0}", "state", "yard", "hero", "--json");
    assert_int_equal(ground_after(test, 90), LEDGE);
    assert_contains(child_read_line(&events), "body 1 jumped from body 2");
    cli_finish(&events, 0, "body 1 landed on body 3 at ");

    EXPECT(0, "tick ", "walk", "yard", "hero", "-0.25", "--drop");
    assert_int_equal(ground_after(test, 90), GROUND);
    assert_near(test_client_body(test, HERO)->velocity.x, -0.25, 0.02);
    EXPECT(1, "walk.body: ", "walk", "yard", "ledge", "1");
}

static void await_ground(const test_client *test, uint32_t ground) {
    while (detent_character_of(test->client, HERO)->ground != ground)
        test_client_await_snapshot(test);
}

static void play_takes_a_speed_and_buttons(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_resume(test->client, NULL));
    child play;
    cli_start(&play, test->server.address, ARGS("play", "yard"));
    assert_contains(child_read_line(&play), "SPEED [jump] [drop]");
    child_write(&play, "1 2\n0 jump\n");
    await_ground(test, LEDGE);
    child_write(&play, "0 drop\n");
    await_ground(test, GROUND);
    child_write(&play, "-5\n");
    while (test_client_body(test, HERO)->position.x > -2)
        test_client_await_snapshot(test);
    cli_finish(&play, 2, "standard input:1: must be \"SPEED [jump] [drop]\"");
}

static void start_bot(child *bot, const test_client *test, const char *behaviour) {
    reply_to(test->client, detent_resume(test->client, NULL));
    cli_start(bot, test->server.address,
              ARGS("bots", "--world", "yard", "--players", "1", "--behaviour", behaviour, "--seconds", "60"));
}

static void stop_bot(child *bot) {
    child_signal(bot, SIGINT);
    cli_finish(bot, 0, "bots that joined");
}

static void a_wandering_bot_jumps_a_low_wall_and_turns_round_at_a_high_one(void **state) {
    test_client *test = *state;
    child bot;
    start_bot(&bot, test, "wander");
    while (test_client_body(test, HERO)->position.x < 4)
        test_client_await_snapshot(test);
    while (test_client_body(test, HERO)->position.x > 2)
        test_client_await_snapshot(test);
    stop_bot(&bot);
    EXPECT(1, "--behaviour walk needs a character", "bots", "--players", "1", "--behaviour", "walk",
           "--seconds", "0.1");
}

static void a_chasing_bot_jumps_for_what_is_above_it(void **state) {
    test_client *test = *state;
    const char *lure =
        "{\"type\": \"kinematic\", \"position\": {\"x\": -2, \"y\": 6}, \"angularVelocity\": 1}";
    reply_to(test->client, detent_spawn(test->client, lure, NULL));
    child bot;
    start_bot(&bot, test, "chase");
    for (const detent_body *hero = test_client_body(test, HERO);
         hero->position.x > -1 || hero->position.y < 2; hero = test_client_body(test, HERO))
        test_client_await_snapshot(test);
    stop_bot(&bot);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        LEVEL_TEST(the_mirror_has_capsules_and_one_way_shapes),
        LEVEL_TEST(a_command_jumps_onto_a_ledge_and_the_events_say_so),
        LEVEL_TEST(a_player_walks_by_input),
        LEVEL_TEST(the_verbs_walk_and_show_a_character),
        LEVEL_TEST(play_takes_a_speed_and_buttons),
        LEVEL_TEST(a_wandering_bot_jumps_a_low_wall_and_turns_round_at_a_high_one),
        LEVEL_TEST(a_chasing_bot_jumps_for_what_is_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
