// Rules in a server: with players, a backend, other worlds and a disk.

#include "cli.h"
#include "durable_server.h"

#include <signal.h>
#include <stdio.h>

// Lua's [[strings]] need no quotes.
#define CREATE(options, source)                                                                              \
    "'world': 'game', 'createWorld': {" options                                                              \
    " 'scene': {'rules': {'file': 'game.lua', 'source': '" source "'},"                                      \
    " 'bodies': [{'name': 'ship', 'shapes': [{'circle': {'radius': 1}}]}]}}"
#define PAUSED "'paused': true,"
#define STEP "'world': 'game', 'step': {}"

static void rules_seat_a_player_and_exchange_messages_with_it_and_with_a_backend(void **state) {
    test_server *test = *state;
    wire *backend = test->backend;
    wire_ask(backend,
             CREATE(PAUSED, "function on.playerJoined(p) world.giveBody{body = 1, player = p.id} end "
                            "function on.message(m) "
                            "  if m.player > 0 then state.player = m.player "
                            "    world.tellPlayer{player = m.player, data = m.data:upper()} "
                            "  else world.kick{player = state.player, reason = m.data} end end "
                            "function on.playerLeft(e) world.tellBackend{data = e.player.subject} end"));
    wire *player = test_server_play(test, "ann", "game", "'asPlayer': true");
    wire_ask(player, "'tellBackend': {'data': 'aGk='}"); // hi
    wire_ask(backend, STEP);
    wire_await(player, "'event': {'playerChanged': {'seat': 1}}");
    wire_await(player, "'event': {'message': {'data': 'SEk='}}"); // HI

    wire_ask(backend, "'world': 'game', 'subscribe': {'topics': ['messages']}");
    wire_ask(backend, "'world': 'game', 'tellRules': {'data': 'Ynll'}"); // bye
    wire_send(backend, STEP);
    wire_await(backend, "'event': {'message': {'player': 0, 'data': 'YW5u'}}"); // ann
    wire_await(player, "'goodbye': {'code': 'kicked', 'message': 'bye'}");
    wire_refused(backend, "'world': 'yard', 'tellRules': {}", "wrongState", "tellRules");
}

static void rules_can_kick_the_very_connection_that_steps_them(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, CREATE(PAUSED, "function on.playerJoined(p) world.kick{player = p.id} end"));
    wire *player = test_server_join(test, "game", "'asPlayer': true");
    wire_send(player, "'step': {'ticks': 3}");
    wire_await_goodbye(player, "kicked");
    assert_int_equal(wire_ask(test->backend, STEP)->tick, 4);
}

static void a_fault_pauses_its_own_world_until_the_rules_are_mended(void **state) {
    test_server *test = *state;
    wire_ask(test->backend,
             CREATE(PAUSED, "function on.tick(tick) state.last = tick\\nwhile tick == 3 do end end"));
    wire *watcher = test_server_join(test, "game", "");
    wire_ask(test->backend, "'world': 'game', 'resume': {}");
    assert_contains(wire_await(watcher, "'event': {'worldFaulted': {}}")->event->world_faulted->message,
                    "game.lua:2: ");
    wire_await(watcher, "'snapshot': {'tick': 2, 'paused': true}");
    assert_int_equal(wire_ask(test->backend, "'world': 'yard', 'step': {}")->tick, 1);

    wire_refused(watcher, "'setRules': {'source': 'end'}", "invalidArgument", "setRules");
    wire_ask(
        watcher,
        "'setRules': {'source': 'function on.tick() world.setProperties{values = state} world.pause() end'}");
    wire_await(watcher, "'snapshot': {'tick': 3, 'paused': true, 'properties': [{'values': {'last': 3}}]}");
}

static void the_server_opens_no_path_that_it_is_sent(void **state) {
    test_server *test = *state;
    scratch file = scratch_create("rules.lua", "state.read = true");
    char request[512];
    snprintf(request, sizeof request, "'createWorld': {'scene': {'rules': {'file': '%s'}}}", file.path);
    wire_refused(test->backend, request, "invalidArgument", "createWorld.scene.rules.file");
    snprintf(request, sizeof request, "'world': 'yard', 'setRules': {'file': '%s'}", file.path);
    wire_refused(test->backend, request, "invalidArgument", "setRules.file");
    scratch_remove(&file);
}

static void events_do_not_pile_up_in_a_paused_world(void **state) {
    test_server *test = *state;
    wire_ask(test->backend,
             CREATE(PAUSED, "function on.message() world.setProperties{values = {heard = true}} end"));
    wire *watcher = test_server_join(test, "game", "");
    for (int i = 0; i < 100; i++)
        wire_ask(test->backend, "'world': 'game', 'tellRules': {'data': '%01000d'}", 0);
    wire_await(watcher, "'snapshot': {'tick': 0, 'properties': [{'values': {'heard': true}}]}");
}

// Five of these handlers use up the players' share of a tick.
static void a_running_world_gives_a_flood_one_share_in_a_tick(void **state) {
    test_server *test = *state;
    wire_ask(test->backend,
             CREATE(PAUSED, "function on.playerJoined(p) world.giveBody{body = 1, player = p.id} end "
                            "function on.buttonPressed(e) for _ = 1, 110000 do end "
                            "  state.first = state.first or world.tick() "
                            "  if world.tick() == state.first then state.heard = e.button + 1 end "
                            "  if e.button == 31 then world.setProperties{values = state} end end"));
    wire *player = test_server_play(test, "ann", "game", "'asPlayer': true");
    wire_ask(test->backend, STEP);
    wire_queue(player, "'input': {'buttons': 4294967295}");
    wire_ask(player, "'ping': {}");
    wire_ask(test->backend, "'world': 'game', 'resume': {}");
    assert_matches(wire_await(player, "'snapshot': {'properties': [{'values': {'first': 1}}]}")->snapshot,
                   "'properties': [{'values': {'heard': 5}}]");
}

static void state_and_timers_survive_a_kill_and_the_recordings_replay(void **state) {
    durable_server *test = *state;
    const char *const *options = ARGS("--record", "--checkpoint-interval", "0.1");
    wire *backend = durable_server_start(test, options);
    wire_ask(backend,
             CREATE(PAUSED, "function on.start() state.starts = (state.starts or 0) + 1 state.ticks = 0 "
                            "  world.after(15, [[show]]) end "
                            "function on.tick() state.ticks = state.ticks + 1 "
                            "  world.applyImpulse{body = 1, impulse = {x = world.random()}} end "
                            "function timers.show() world.setProperties{values = state} end"));
    wire_ask(backend, "'world': 'game', 'step': {'ticks': 10}");
    // Any checkpoint after the one that may be under way has the steps.
    for (int i = 0; i < 2; i++) {
        double written = durable_server_metric(test, "detent_checkpoints_total");
        wire_ask(backend, "'world': 'game', 'pause': {}");
        durable_server_await_metric(test, "detent_checkpoints_total", written + 1);
    }
    backend = durable_server_restart(test, SIGKILL, options);
    char *hash =
        alloc_string(wire_ask(backend, "'world': 'game', 'step': {'ticks': 10}")->stepped->state_hash);
    wire *watcher = test_server_connect(&test->base);
    wire_send(watcher, "'world': 'game', 'join': {}");
    wire_await(watcher, "'snapshot': {'tick': 20, 'properties': [{'values': {'starts': 1, 'ticks': 15}}]}");
    durable_server_end(test, SIGTERM, 0);

    path_list files = durable_server_find(test, "recordings/*.detrec");
    bool found = false;
    for (size_t i = 0; i < files.count; i++) {
        outcome result = durable_server_replay(test, files.items[i], ARGS("--hash"), 0);
        found |= strstr(result.out, hash) && strstr(result.out, "\"ticks\": 15");
        outcome_free(&result);
    }
    assert_true(found);
    free(hash);
}

static void the_cli_reads_a_scenes_rules_and_replaces_them_on_each_save(void **state) {
    test_server *test = *state;
    scratch rules = scratch_create("rules.lua", "function on.message(m) state.word = m.data end");
    char scene[sizeof rules.path + 8];
    snprintf(scene, sizeof scene, "%s.json", rules.path);
    scratch_write(scene, "{\"rules\": {\"file\": \"rules.lua\"}}");
    EXPECT(0, "created game", "create", "game", scene, "--paused");
    EXPECT(0, "told", "tell", "game", "kept", "--rules");
    wire_ask(test->backend, STEP);
    EXPECT(0, "game has new rules from tick 2", "rules", "game", rules.path);
    EXPECT(2, "No such file", "rules", "game", "missing.lua");

    child watching;
    cli_start(&watching, test->server.address, ARGS("rules", "game", rules.path, "--watch"));
    assert_contains(child_read_line(&watching), "has new rules");
    scratch_write(rules.path, "\nfunction (");
    child_await_error(&watching, "rules.lua:2:");
    EXPECT(2, "rules.lua:2:", "rules", "game", rules.path);
    EXPECT(2, "rules.lua:2:", "create", "other", scene);
    scratch_write(rules.path, "function on.tick() error(state.word) end");
    assert_contains(child_read_line(&watching), "has new rules");
    wire_ask(test->backend, "'world': 'game', 'resume': {}");
    child_await_error(&watching, "rules.lua:1: kept");
    wire_ask(test->backend, "'world': 'game', 'destroyWorld': {}");
    cli_finish(&watching, 1, "destroyed");
    remove(scene);
    scratch_remove(&rules);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(rules_seat_a_player_and_exchange_messages_with_it_and_with_a_backend),
        SERVER_TEST(rules_can_kick_the_very_connection_that_steps_them),
        SERVER_TEST(a_fault_pauses_its_own_world_until_the_rules_are_mended),
        SERVER_TEST(the_server_opens_no_path_that_it_is_sent),
        SERVER_TEST(events_do_not_pile_up_in_a_paused_world),
        SECURE_TEST(a_running_world_gives_a_flood_one_share_in_a_tick),
        DURABLE_TEST(state_and_timers_survive_a_kill_and_the_recordings_replay),
        SERVER_TEST(the_cli_reads_a_scenes_rules_and_replaces_them_on_each_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
