// A match of the built-in scene "shooter", through a crash and in its recordings.

#include "durable_server.h"

#include <signal.h>

#define OPTIONS ARGS("--record", "--checkpoint-interval", "0.05")
#define WRITTEN "detent_checkpoints_total"

// Red has a clear shot. Two beams and then some bullets kill, and the victim has yet to respawn.
static void kill_one(wire *player, wire *backend, const char *victim) {
    wire_ask(backend, "'world': 'match', 'teleport': {'body': 'red1', 'position': {'x': -5, 'y': 3.5}}");
    for (int shot = 0; shot < 3; shot++) {
        wire_ask(
            backend,
            "'world': 'match', 'teleport': {'body': '%s', 'position': {'x': 5, 'y': 3.5}, 'velocity': {}}",
            victim);
        wire_ask(backend, "'world': 'match', 'step': {'ticks': 40}");
        wire_queue(player, "'input': {'buttons': %d}", shot == 0 ? 2 : 1);
        wire_queue(player, "'input': {'buttons': 0}");
        wire_ask(player, "'ping': {}");
        wire_ask(backend, "'world': 'match', 'step': {'ticks': 30}");
    }
}

static double number_in(wire *backend, uint32_t body, const char *name) {
    const pb_snapshot *now =
        wire_ask(backend, "'world': 'match', 'getState': {'propertiesOnly': true}")->state;
    for (size_t i = 0; i < now->n_properties; i++) {
        for (size_t k = 0; now->properties[i]->body == body && k < now->properties[i]->n_values; k++) {
            if (strcmp(now->properties[i]->values[k]->key, name) == 0)
                return now->properties[i]->values[k]->value->number;
        }
    }
    return NAN;
}

static void it_survives_a_kill_with_its_score_and_replays_exactly(void **state) {
    enum { BLUE1 = 14 };
    durable_server *test = *state;
    wire *backend = durable_server_start(test, OPTIONS);
    wire_ask(backend, "'world': 'match', 'createWorld': {'builtinScene': 'shooter', 'paused': true}");
    kill_one(test_server_join(&test->base, "match", "'seat': 'red1'"), backend, "blue1");
    assert_near(number_in(backend, 0, "red"), 1, 0);
    // The second of these began after the kill.
    for (int i = 0; i < 2; i++) {
        double written = durable_server_metric(test, WRITTEN);
        wire_ask(backend, "'world': 'match', 'step': {}");
        durable_server_await_metric(test, WRITTEN, written + 1);
    }

    backend = durable_server_restart(test, SIGKILL, ARGS("--record", "--grace", "0"));
    assert_near(number_in(backend, 0, "red"), 1, 0);
    assert_near(number_in(backend, BLUE1, "health"), 0, 0);
    wire *player = test_server_join(&test->base, "match", "'asPlayer': true");
    const pb_player_list *players = wire_ask(backend, "'world': 'match', 'listPlayers': {}")->player_list;
    wire_ask(backend, "'world': 'match', 'giveBody': {'body': 'red1', 'player': %ju}",
             (uintmax_t)players->players[players->n_players - 1]->id);
    wire_ask(backend, "'world': 'match', 'step': {'ticks': 120}");
    assert_near(number_in(backend, BLUE1, "health"), 100, 0);
    kill_one(player, backend, "blue2");
    assert_near(number_in(backend, 0, "red"), 2, 0);
    char *hash = alloc_string(wire_ask(backend, "'world': 'match', 'step': {}")->stepped->state_hash);
    durable_server_end(test, SIGTERM, 0);

    path_list recordings = durable_server_find(test, "recordings/*.detrec");
    assert_int_equal(recordings.count, 2);
    for (size_t i = 0; i < recordings.count; i++) {
        outcome result = durable_server_replay(test, recordings.items[i], ARGS("--hash"), 0);
        if (i == 1) {
            assert_contains(result.out, hash);
            assert_contains(result.out, "\"properties\": {\"blue\": 0, ");
            assert_contains(result.out, ", \"red\": 2}");
        }
        outcome_free(&result);
    }
    free(hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {DURABLE_TEST(it_survives_a_kill_with_its_score_and_replays_exactly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
