// Bots' scripts. Most of these step a paused world between turns, so they are quick and always the same.

#include "alloc.h"
#include "cli.h"
#include "raw.h"
#include "scratch.h"
#include "script.h"
#include "test_client.h"

#include <signal.h>
#include <string.h>

enum { TICKS_TO_A_TURN = 60 / TURN_RATE };

typedef struct {
    detent_client *client;
    script *script;
    fault why;
} player;

static player join(const test_client *test, const char *world, script_source source, uint64_t seed,
                   uint64_t number) {
    player self = {.client = test_client_connect(test)};
    reply_to(self.client, detent_join(self.client, world, &(detent_join_options){.take_seat = true}));
    self.script = script_create(source, (script_identity){seed, number, "script"}, &self.why);
    require(self.script && script_start(self.script, self.client, &self.why), "%s", self.why.message);
    return self;
}

static player join_yard(const test_client *test, const char *text) {
    return join(test, "yard", (script_source){"bot.lua", text}, 1, 1);
}

static void leave(player *self) {
    reply_to(self->client, detent_leave(self->client));
    script_destroy(self->script);
    detent_close(self->client);
}

static void await_server(player *self) {
    reply_to(self->client, detent_ping(self->client, detent_world_of(self->client)->name));
}

// Returns the input, which the server then has.
static const pb_input *take_turn(player *self) {
    await_server(self);
    for (const detent_message *message; (message = detent_poll(self->client, 0));) {
        require(!message->error, "%s", message->error ? message->error->text : "");
        require(script_hear(self->script, &self->why), "%s", self->why.message);
    }
    pb_input *input;
    require(script_take_turn(self->script, &input, &self->why), "%s", self->why.message);
    assert_true(!input || raw_ask(self->client, NULL, input));
    await_server(self);
    return input;
}

static void play_turn(const test_client *test, player players[], size_t count) {
    for (size_t i = 0; i < count; i++)
        take_turn(&players[i]);
    reply_to(test->client,
             detent_step(test->client, detent_world_of(players->client)->name, TICKS_TO_A_TURN));
}

static void create_paused(const test_client *test, const char *scene) {
    detent_create_options options = {.builtin_scene = scene, .paused = true};
    reply_to(test->client, detent_create_world(test->client, scene, &options));
}

static void a_script_sees_what_its_player_sees(void **state) {
    static const char text[] =
        "function on.turn(tick)\n"
        "  local own, wall = world.body(world.seat()), world.bodies{type = 'static'}[1]\n"
        "  assert(own.name == 'red' and own.team == 1 and own.seat and own.properties.health == 100)\n"
        "  assert(not own.vehicle and not own.character and world.team('red') == 1)\n"
        "  assert(math.type(world.properties().round) == 'integer' and world.tickRate == 60)\n"
        "  assert(tick == world.tick() and world.player() > 0 and world.bodies{owned = true}[1] == own.id)\n"
        "  assert(world.shapes(wall)[1].opaque and #world.shapes(wall)[1].vertices == 4)\n"
        "  assert(not world.body(99) and not world.body(nil) and not world.nearest{prefab = 'bullet'})\n"
        "  local enemy, distance = world.nearest{enemy = true}\n"
        "  assert(not enemy or world.body(enemy).name == 'blue' and math.abs(distance - 10) < 0.01)\n"
        "  return {buttons = enemy and 1 or 2}\n"
        "end";
    test_client *test = *state;
    player red = join_yard(test, text);
    assert_int_equal(take_turn(&red)->buttons, 1);
    EXPECT(0, "takes effect", "teleport", "yard", "blue", "0", "20");
    test_client_step(test, 60, GAME_WALL);
    assert_int_equal(take_turn(&red)->buttons, 2);
    leave(&red);
}

static void a_ray_stops_at_the_first_solid_shape_that_passes_the_filter(void **state) {
    static const char scene[] =
        "{\"bodies\": [{\"seat\": true, \"shapes\": [{\"circle\": {\"radius\": 0.5}}]},"
        " {\"position\": {\"x\": 2}, \"type\": \"static\", \"shapes\": [{\"circle\": {\"radius\": 1}, "
        "\"sensor\": true}]},"
        " {\"position\": {\"x\": 5}, \"shapes\": [{\"circle\": {\"radius\": 1}}]},"
        " {\"position\": {\"x\": 9}, \"angle\": 1.5707963, \"type\": \"static\","
        "  \"shapes\": [{\"box\": {\"width\": 6, \"height\": 2}}]}]}";
    static const char text[] =
        "local function expect(id, distance, ...)\n"
        "  local found, way = world.ray(...)\n"
        "  assert(found == id and (not id or math.abs(way - distance) < 0.01), tostring(way))\n"
        "end\n"
        "function on.turn()\n"
        "  expect(3, 4, {}, {x = 20})\n"
        "  expect(4, 8, {}, {x = 20}, {type = 'static'})\n"
        "  expect(4, 10, {x = 20, y = 2.9}, {y = 2.9})\n"
        "  expect(3, 1, {x = 5}, {x = 20})\n"
        "  expect(nil, nil, {}, {x = 3.9})\n"
        "  expect(nil, nil, {y = 3.1}, {x = 20, y = 3.1})\n"
        "  expect(nil, nil, {}, {x = -20})\n"
        "  expect(nil, nil, {x = 5}, {x = 5})\n"
        "  expect(nil, nil, {x = 0 / 0}, {x = 1 / 0})\n"
        "  return {}\n"
        "end";
    test_client *test = *state;
    reply_to(test->client,
             detent_create_world(test->client, "range", &(detent_create_options){.scene_json = scene}));
    player self = join(test, "range", (script_source){"bot.lua", text}, 1, 1);
    assert_non_null(take_turn(&self));
    leave(&self);
}

static void a_script_hears_events_and_messages_and_answers(void **state) {
    static const char text[] =
        "function on.message(event) assert(world.tellBackend{data = event.data .. '\\0!'}) end\n"
        "function on.contact(event) state.met = event.bodyA == world.seat() and event.bodyB or event.bodyA "
        "end\n"
        "function on.turn()\n"
        "  return {targetPosition = {position = world.body('box').position, maxSpeed = 20}, buttons = "
        "state.met}\n"
        "end";
    test_client *test = *state;
    player red = join_yard(test, text);
    reply_to(test->client,
             detent_subscribe(test->client, "yard", &(detent_subscription){.topics = DETENT_TOPIC_MESSAGES}));
    reply_to(test->client,
             detent_tell_player(test->client, "yard", detent_world_of(red.client)->player, "hi", 2));
    take_turn(&red);
    const detent_note *note = next_of_kind(test->client, DETENT_MESSAGE_NOTE)->note;
    assert_int_equal(note->size, 4);
    assert_memory_equal(note->data, "hi\0!", 4);

    for (int turn = 0; turn < 5 * TURN_RATE && !take_turn(&red)->buttons; turn++)
        play_turn(test, &red, 1);
    assert_int_equal(take_turn(&red)->buttons, BOX);
    leave(&red);
}

static void an_input_is_sent_for_as_many_turns_as_asked_or_until_an_event(void **state) {
    static const char text[] = "local calls = 0\n"
                               "function on.message() world.tellBackend{data = 'what?'} end\n"
                               "function on.turn() calls = calls + 1; return {buttons = calls}, 3 end";
    test_client *test = *state;
    player red = join_yard(test, text);
    for (int turn = 0; turn < 4; turn++) {
        const pb_input *input = take_turn(&red);
        assert_int_equal(input->buttons, 1 + turn / 3);
        assert_near(input->seen_tick, turn, 0);
        test_client_step(test, 1, RED);
    }
    reply_to(test->client, detent_tell_player(test->client, "yard", 0, "hi", 2));
    assert_int_equal(take_turn(&red)->buttons, 3);
    leave(&red);
}

static uint32_t second_draw(const test_client *test, uint64_t seed, uint64_t number) {
    static const char text[] = "local turns = 0\n"
                               "function on.turn()\n"
                               "  turns = turns + 1\n"
                               "  return turns == 2 and {buttons = math.random(1 << 30)}\n"
                               "end";
    player self = join(test, "yard", (script_source){"bot.lua", text}, seed, number);
    assert_null(take_turn(&self));
    uint32_t drawn = take_turn(&self)->buttons;
    leave(&self);
    return drawn;
}

static void the_seed_and_the_bots_number_decide_its_random_numbers(void **state) {
    uint32_t drawn = second_draw(*state, 1, 2);
    assert_int_equal(second_draw(*state, 1, 2), drawn);
    assert_int_not_equal(second_draw(*state, 1, 3), drawn);
    assert_int_not_equal(second_draw(*state, 2, 2), drawn);
    assert_int_not_equal(second_draw(*state, 2, 1), drawn);
}

static void a_mistake_in_a_turn_is_named_with_its_line(void **state) {
    static const char *const cases[][2] = {
        {"while true do end", "bot.lua:2: the bots have spent their budget"},
        {"while true do world.ray({}, {x = 1}) end", "bot.lua:2: the bots have spent their budget"},
        {"state.big = ('x'):rep(1 << 25)", "bot.lua:2: the bots need more than their 16 MiB"},
        {"os.exit()", "bot.lua:2: attempt to index a nil value (global 'os')"},
        {"count = 1", "bot.lua:2: the global \"count\" cannot be set"},
        {"world.spawn{}", "bot.lua:2: attempt to call a nil value (field 'spawn')"},
        {"world.nearest{enemi = true}",
         "bot.lua:2: there is no filter named \"enemi\"; did you mean \"enemy\"?"},
        {"world.bodies{seat = 1}", "bot.lua:2: the filter seat must be a boolean"},
        {"world.ray({x = {}}, {})", "bot.lua:2: bad argument #1 to 'ray'"},
        {"world.tellBackend{data = 1}", "bot.lua:2: world.tellBackend: data: must be a string"},
        {"return {wlk = {}}",
         "bot.lua:1: on.turn returned a bad input: wlk: unknown key; did you mean \"walk\"?"},
        {"return {walk = {speed = 0 / 0}}", "bad input: walk.speed: must be a finite number"},
        {"return {}, 0.5", "bot.lua:1: on.turn returned a bad number of turns"},
        {"world.bodies{type = 'wall'}", "bot.lua:2: the filter type must be dynamic, static or kinematic"},
        {"return 7", "bad input: must be an object, got 7"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[200];
        snprintf(text, sizeof text, "function on.turn()\n%s\nend", cases[i][0]);
        player self = join_yard(*state, text);
        pb_input *input;
        assert_false(script_take_turn(self.script, &input, &self.why));
        assert_null(input);
        assert_contains(self.why.message, cases[i][1]);
        leave(&self);
    }
}

static void the_script_platformer_reaches_the_flag(void **state) {
    test_client *test = *state;
    create_paused(test, "platformer");
    player runner = join(test, "platformer", script_builtin("platformer"), 1, 1);
    for (int turn = 0; !detent_property_of(runner.client, 0, "record").kind; turn++) {
        assert_true(turn < 60 * TURN_RATE);
        play_turn(test, &runner, 1);
    }
    leave(&runner);
}

static void the_script_shooter_scores_for_both_teams(void **state) {
    test_client *test = *state;
    create_paused(test, "shooter");
    player fighters[4];
    for (size_t i = 0; i < COUNT_OF(fighters); i++)
        fighters[i] = join(test, "shooter", script_builtin("shooter"), 1, i + 1);
    for (int turn = 0; detent_property_of(fighters->client, 0, "red").number == 0 ||
                       detent_property_of(fighters->client, 0, "blue").number == 0;
         turn++) {
        assert_true(turn < 60 * TURN_RATE);
        play_turn(test, fighters, COUNT_OF(fighters));
    }
    for (size_t i = 0; i < COUNT_OF(fighters); i++)
        leave(&fighters[i]);
}

static void each_bot_runs_the_file_with_its_own_state_also_when_it_predicts(void **state) {
    test_client *test = *state;
    scratch file = scratch_create(
        "bot.lua",
        "\xef\xbb\xbf"
        "function on.start() state.turns = 0 end\r\n"
        "function on.turn()\r\n"
        "  state.turns = state.turns + 1\r\n"
        "  if state.turns == 3 then print(bot.behaviour, world.body(world.seat()).seat, '\\27') end\r\n"
        "  return {targetVelocity = {velocity = {x = 1}}}\r\n"
        "end\r\n");
    child bots;
    cli_start(&bots, test->server.address,
              ARGS("bots", "--script", file.path, "--players", "2", "--behaviour", "script,slow", "--predict",
                   "--seconds", "60"));
    child_await_error(&bots, "bot.lua:4: script true ?");
    child_await_error(&bots, "bot.lua:4: slow true ?");
    child_signal(&bots, SIGINT);
    outcome result = child_finish(&bots);
    outcome_expect(&result, 0);
    outcome_free(&result);
    scratch_remove(&file);
}

static void a_bad_script_is_refused_or_fails_the_run(void **state) {
    test_client *test = *state;
    static const struct {
        const char *text, *message;
        int status;
    } cases[] = {
        {"\nlocal = 1", "bot.lua:2: <name> expected", 2},
        {"", "bot.lua: has no function on.turn", 2},
        {"function on.trun() end", "did you mean \"turn\"?", 2},
        {"\nworld.seat()", "bot.lua:2: the world cannot be used while", 2},
        {"-- \xff", "bot.lua: is not UTF-8", 2},
        {"function on.turn()\nerror('no') end", "bot.lua:2: no", 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch file = scratch_create("bot.lua", cases[i].text);
        EXPECT(cases[i].status, cases[i].message, "bots", "--script", file.path, "--players", "2");
        scratch_remove(&file);
    }
    EXPECT(2, "the built-in scripts are behaviours, platformer, shooter", "bots", "--script", "shoter");
    EXPECT(1, "this script is for the scene platformer", "bots", "--script", "platformer");
    EXPECT(2, "script needs --script", "bots", "--behaviour", "script");
    EXPECT(2, "no bot would run --script", "bots", "--script", "shooter", "--behaviour", "idle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GAME_TEST(a_script_sees_what_its_player_sees),
        CLIENT_TEST(a_ray_stops_at_the_first_solid_shape_that_passes_the_filter),
        CLIENT_TEST(a_script_hears_events_and_messages_and_answers),
        CLIENT_TEST(an_input_is_sent_for_as_many_turns_as_asked_or_until_an_event),
        CLIENT_TEST(the_seed_and_the_bots_number_decide_its_random_numbers),
        CLIENT_TEST(a_mistake_in_a_turn_is_named_with_its_line),
        CLIENT_TEST(the_script_platformer_reaches_the_flag),
        CLIENT_TEST(the_script_shooter_scores_for_both_teams),
        CLIENT_TEST(each_bot_runs_the_file_with_its_own_state_also_when_it_predicts),
        CLIENT_TEST(a_bad_script_is_refused_or_fails_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
