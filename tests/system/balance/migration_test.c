// Worlds that change workers, at moments that the test chooses.

#include "certificates.h"
#include "hosted_server.h"
#include "scrape.h"
#include "test_client.h"
#include "websocket.h"

#include <signal.h>
#include <stdio.h>
#include <time.h>

#define YARD "'world': 'yard', "

enum { ROUNDS = 60, PRESSES = 4, PLAYERS = 2 }; // The presses are in each round.

// The fourth body moves at 1 m/s, so that each snapshot can be checked. The rules count the presses.
static const char game_scene[] =
    "{\"tickRate\": 100, \"snapshotRate\": 100, \"gravity\": {\"y\": -10}, \"bodies\": ["
    "{\"seat\": true, \"position\": {\"x\": -3}, \"shapes\": [{\"circle\": {\"radius\": 1}}]},"
    "{\"seat\": true, \"position\": {\"x\": 3}, \"shapes\": [{\"circle\": {\"radius\": 1}}]},"
    "{\"type\": \"static\", \"position\": {\"y\": -2}, \"shapes\": [{\"box\": {\"width\": 999, \"height\": "
    "1}}]},"
    "{\"type\": \"kinematic\", \"position\": {\"y\": 9}, \"velocity\": {\"x\": 1}}],"
    "\"rules\": {\"source\": \"function on.buttonPressed() state.presses = (state.presses or 0) + 1 "
    "world.setProperties{values = state} end\"}}";

typedef struct {
    char address[96];
    detent_client *client;
    uint64_t tick; // of its last snapshot
    unsigned sent, heard, notes;
} player;

typedef struct {
    player players[PLAYERS];
    detent_client *backend; // joins no world
    detent_request answered;
    unsigned notes;
} game;

static detent_client *connect_to(const char *address, const char *trusted) {
    detent_client *client =
        websocket_or_tcp_connect((detent_options){.address = address, .tls_ca_file = trusted});
    reply_to(client, DETENT_HELLO);
    return client;
}

// One player has plain snapshots over TCP, and the other compact ones over WebSocket.
static void start_game(game *self, hosted_server *test, const char *trusted) {
    const char *address = test->durable.base.server.address;
    detent_client *backend = self->backend = connect_to(address, trusted);
    reply_to(backend,
             detent_create_world(backend, "game",
                                 &(detent_create_options){.scene_json = game_scene, .paused = true}));
    reply_to(backend, detent_subscribe(backend, "game", &(detent_subscription){DETENT_TOPIC_BUTTONS, 0}));
    for (size_t i = 0; i < PLAYERS; i++) {
        player *each = &self->players[i];
        const char *scheme = i == 0 ? "" : trusted ? "wss://" : "ws://";
        snprintf(each->address, sizeof each->address, "%s%s", scheme, address);
        each->client = connect_to(each->address, trusted);
        reply_to(each->client, detent_join(each->client, "game",
                                           &(detent_join_options){.take_seat = true, .plain = i == 0}));
    }
    self->answered = detent_resume(backend, &(detent_route){.world = "game"});
    reply_to(backend, self->answered);
}

static const detent_message *next_message(detent_client *client) {
    const detent_message *message = detent_poll(client, PATIENCE_MS);
    require(message, "%s", detent_last_error(client)->text);
    require(message->kind != DETENT_MESSAGE_REFUSAL, "%s", message->error->text);
    return message;
}

// Each press is of the next button, and each note has the next number.
static void send_round(game *self, hosted_server *test) {
    for (int press = 0; press < PRESSES; press++) {
        hosted_server_move(test, "game");
        for (player *each = self->players; each < self->players + PLAYERS; each++) {
            detent_input input = {.velocity = &(detent_target_velocity){.velocity.x = each->sent % 7 - 3.0}};
            detent_buttons buttons = {.size = sizeof buttons, .held = 1U << each->sent++ % 32};
            assert_true(detent_send_input_with(each->client, &input, &buttons, NULL));
        }
        assert_true(detent_tell_player(self->backend, "game", 0, &self->notes, sizeof self->notes));
        self->notes++;
    }
}

// Reads until all that was sent has had its effect, and at least one more tick has come.
static void follow_player(player *self, const game *in) {
    for (uint64_t from = self->tick; self->notes < in->notes || self->tick == from;) {
        const detent_message *message = next_message(self->client);
        uint64_t tick = detent_world_of(self->client)->tick;
        if (message->kind == DETENT_MESSAGE_NOTE) {
            assert_memory_equal(message->note->data, &self->notes, sizeof self->notes);
            self->notes++;
        } else if (message->kind == DETENT_MESSAGE_SNAPSHOT && tick > 0) {
            assert_int_equal(tick, ++self->tick);
            assert_near(detent_body_by_id(self->client, 4)->position.x, (double)tick / 100, 0.02);
        }
    }
}

static void follow_backend(game *self, detent_request last) {
    while (self->answered < last || self->players[0].heard + self->players[1].heard < PLAYERS * self->notes) {
        const detent_message *message = next_message(self->backend);
        if (message->kind == DETENT_MESSAGE_REPLY)
            assert_int_equal(message->request, ++self->answered);
        else if (message->kind == DETENT_MESSAGE_BUTTON_PRESSED)
            assert_int_equal(detent_message_button(self->backend)->button,
                             self->players[message->body - 1].heard++ % 32);
    }
}

static void expect_replay(hosted_server *test, const char *world, const char *hash) {
    outcome result = durable_server_replay(&test->durable, durable_server_recording(&test->durable, world),
                                           ARGS("--hash"), 0);
    assert_contains(result.out, hash);
    outcome_free(&result);
}

// `trusted` is null for no TLS. A move that lost or gained any time would change the origin of the schedule.
static void play_through_moves(hosted_server *test, const char *trusted) {
    game match = {0};
    start_game(&match, test, trusted);
    uint64_t origin = hosted_server_schedule_origin(test, "game");
    uint64_t enough = hosted_server_checkpoints(test) + 3;
    time_t began = time(NULL);
    for (int round = 0; round < ROUNDS || hosted_server_checkpoints(test) < enough; round++) {
        require(round < ROUNDS || time(NULL) - began < PATIENCE_MS / 1000, "the checkpoints have stopped");
        send_round(&match, test);
        for (size_t i = 0; i < PLAYERS; i++)
            follow_player(&match.players[i], &match);
        follow_backend(&match, match.answered + PRESSES);
        assert_int_equal(hosted_server_schedule_origin(test, "game"), origin);
    }
    assert_in_range(hosted_server_moves(test), ROUNDS, UINT32_MAX);

    detent_client *watcher = match.players[1].client;
    reply_to(watcher, detent_pause(watcher, NULL));
    char *hash = alloc_string(reply_to(watcher, detent_step(watcher, NULL, 1))->state_hash);
    assert_near(detent_property_of(watcher, 0, "presses").number, PLAYERS * match.notes, 0);
    hosted_server_close(test);
    expect_replay(test, "game", hash);
    free(hash);
    for (size_t i = 0; i < PLAYERS; i++)
        detent_close(match.players[i].client);
    detent_close(match.backend);
}

static void a_game_goes_on_through_many_moves_and_replays_exactly(void **state) {
    hosted_server_start(*state, NULL, NULL);
    play_through_moves(*state, NULL);
}

static void a_game_does_so_over_tls(void **state) {
    certificates files = certificates_create("IP:127.0.0.1", 1);
    hosted_server_start(*state, files.certificate.path, files.key.path);
    play_through_moves(*state, files.authority.path);
    certificates_remove(&files);
}

// The stages at which a move can stand still: before the world leaves, and before it arrives.
enum { LEAVING, ARRIVING, STAGES };

static gate *stop_move(hosted_server *test, int stage) {
    unsigned from = hosted_server_worker_of(test, "yard"), to = 1 - from;
    gate *stop = hosted_server_stop_worker(test, stage == LEAVING ? from : to);
    assert_true(hosted_server_move(test, "yard"));
    if (stage == ARRIVING)
        hosted_server_await_worker(test, "yard", to);
    return stop;
}

static uint32_t send_spawns(wire *backend, int count) {
    for (int i = 0; i < count; i++)
        wire_queue(backend, YARD "'spawn': {'type': 'static'}");
    wire_ask(backend, "'ping': {}"); // The lobby answers this one, so it has passed on the rest.
    return backend->seq - (uint32_t)count;
}

static void requests_from_before_during_and_after_a_move_stay_in_order(void **state) {
    enum { EACH = 50 };
    hosted_server *test = *state;
    wire *backend = test->durable.base.backend;
    gate *source = hosted_server_stop_worker(test, 0), *destination = hosted_server_stop_worker(test, 1);
    uint32_t before = send_spawns(backend, EACH);
    assert_true(hosted_server_move(test, "yard"));
    assert_false(hosted_server_move(test, "yard"));
    uint32_t during = send_spawns(backend, EACH);
    gate_open(source);
    hosted_server_await_worker(test, "yard", 1);
    uint32_t after = backend->seq + 1;
    for (int i = 0; i < EACH; i++)
        wire_send(backend, YARD "'spawn': {'type': 'static'}");
    gate_open(destination);
    const uint32_t firsts[] = {before, during, after};
    for (unsigned i = 0; i < 3 * EACH; i++)
        wire_expect(backend, "'seq': %u, 'reply': {'bodyId': %u}", firsts[i / EACH] + i % EACH, 5 + i);
    assert_matches(wire_ask(backend, "'listWorlds': {}"), "'worldList': {'worlds': [{'worker': 1}]}");
    assert_near(scrape_value(scrape_metrics(&test->durable.base), "detent_world_moves_total"), 1, 0);
}

static void a_join_follows_the_world_and_a_place_waits_through_the_move(void **state) {
    hosted_server *test = *state;
    test_server *base = &test->durable.base;
    for (int stage = 0; stage < STAGES; stage++) {
        wire *first = test_server_connect(base), *second = test_server_connect(base);
        const pb_joined *joined = wire_ask(first, YARD "'join': {'takeSeat': true}")->joined;
        wire_queue(second, YARD "'join': {'resumeToken': '%s'}", joined->resume_token);
        uint32_t seat = joined->seat;
        unsigned to = 1 - hosted_server_worker_of(test, "yard");
        gate *stop = stop_move(test, stage);
        wire_close(first);
        wire_send(second, "'ping': {}");
        wire_ask(base->backend, "'ping': {}");
        gate_open(stop);
        assert_matches(wire_reply(second, second->seq - 1),
                       "'joined': {'resumed': true, 'seat': %u, 'world': {'worker': %u}}", seat, to);
        wire_reply(second, second->seq);
    }
}

static void half_a_frame_and_output_that_has_backed_up_move_with_their_connection(void **state) {
    enum { SMALL_BUFFER = 4 << 10, NOTES = 200, NOTE_DIGITS = 1000 };
    hosted_server *test = *state;
    wire *backend = test->durable.base.backend, *slow = test_server_open(&test->durable.base, SMALL_BUFFER);
    wire_greet(slow);
    wire_ask(slow, YARD "'join': {}");
    uint32_t ping = wire_queue(slow, "'ping': {'clientTime': 77}");
    wire_write(slow, slow->out.data, 3);
    buffer_consume(&slow->out, 3);
    for (int i = 0; i < NOTES; i++) {
        wire_ask(backend, YARD "'tellPlayer': {'data': '%0*d'}", NOTE_DIGITS, i);
        hosted_server_move(test, "yard");
    }
    wire_send(slow, "'heartbeat': {}");
    for (int i = 0; i < NOTES; i++)
        wire_expect(slow, "'event': {'message': {'data': '%0*d'}}", NOTE_DIGITS, i);
    wire_expect(slow, "'seq': %u, 'reply': {'pong': {'clientTime': 77}}", ping);
}

static void steps_and_their_turns_go_on_at_the_next_worker(void **state) {
    enum { TURNS = 20, LONG_STEP = 3000 };
    hosted_server *test = *state;
    wire *stepper = test_server_join(&test->durable.base, "yard", ""), *backend = test->durable.base.backend;
    wire_ask(backend, YARD "'subscribe': {'lockstep': true, 'turnTimeout': 3600}");
    uint32_t step = wire_send(stepper, "'step': {'ticks': %d}", TURNS);
    for (int tick = 0; tick <= TURNS; tick++) {
        uint64_t id = wire_await(backend, "'event': {'tick': %d, 'turn': {}}", tick)->event->turn->id;
        hosted_server_move(test, "yard");
        wire_queue(backend, YARD "'applyImpulse': {'body': 'box', 'impulse': {'x': 0.01}}");
        wire_send(backend, YARD "'endTurn': {'id': %ju}", (uintmax_t)id);
    }
    assert_int_equal(wire_reply(stepper, step)->tick, TURNS);
    wire_ask(backend, YARD "'unsubscribe': {}");

    step = wire_send(stepper, "'step': {'ticks': %d}", LONG_STEP);
    do
        hosted_server_move(test, "yard");
    while (wire_ask(backend, YARD "'ping': {}")->tick < TURNS + LONG_STEP);
    const pb_reply *stepped = wire_reply(stepper, step);
    hosted_server_close(test);
    expect_replay(test, "yard", stepped->stepped->state_hash);
}

static bool is_listed(wire *asker, const char *world) {
    const pb_world_list *list = wire_ask(asker, "'listWorlds': {}")->world_list;
    for (size_t i = 0; i < list->n_worlds; i++) {
        if (strcmp(list->worlds[i]->name, world) == 0)
            return true;
    }
    return false;
}

static void await_listing(wire *asker, const char *world, bool listed) {
    for (time_t began = time(NULL); is_listed(asker, world) != listed;)
        require(time(NULL) - began < PATIENCE_MS / 1000, "%s is still as it was", world);
}

// A world's creator is answered when its first checkpoint comes back from the writer.
static void a_checkpoint_that_is_on_its_way_finds_the_world_where_it_has_gone(void **state) {
    hosted_server *test = *state;
    wire *creator = test_server_connect(&test->durable.base);
    gate *disk = hosted_server_stop_writer(test);
    uint32_t create = wire_send(creator, "'world': 'new', 'createWorld': {'scene': {}}");
    await_listing(test->durable.base.backend, "new", true);
    gate *source = hosted_server_stop_worker(test, 1);
    assert_true(hosted_server_move(test, "new"));
    gate_open(disk);
    hosted_server_await_writer(test);
    gate_open(source);
    assert_matches(wire_reply(creator, create), "'created': {'worker': 0}");
}

static void a_world_can_be_destroyed_while_it_moves(void **state) {
    hosted_server *test = *state;
    test_server *base = &test->durable.base;
    for (int stage = 0; stage < STAGES; stage++) {
        wire *joined = test_server_join(base, "yard", "'takeSeat': true"),
             *destroyer = test_server_connect(base);
        gate *stop = stop_move(test, stage);
        uint32_t destroy = wire_send(destroyer, YARD "'destroyWorld': {}");
        await_listing(base->backend, "yard", false);
        hosted_server_await_writer(test);
        gate_open(stop);
        wire_reply(destroyer, destroy);
        wire_await(joined, "'event': {'worldDestroyed': {}}");
        wire_ask(joined, "'ping': {}");
        assert_int_equal(durable_server_find(&test->durable, "worlds/*").count, 0);
        test_server_create(base, "yard");
    }
}

// Worker 0 has 12 of the worlds. Five moves leave 70% and 50%, and a sixth would gain too little.
static void one_round_moves_as_many_worlds_as_it_takes(void **state) {
    hosted_server *test = *state;
    for (int i = 1; i < 24; i++)
        wire_ask(test->durable.base.backend, "'createWorld': {'paused': true, 'record': false, 'scene': {}}");
    assert_int_equal(hosted_server_balance(test, 0.1), 5);
}

// The worker's thread ends first, so the shutdown finds the move unfinished.
static void shut_down_during_a_move(hosted_server *test, int stage) {
    wire *joined = test_server_join(&test->durable.base, "yard", "'takeSeat': true");
    wire_ask(joined, "'step': {'ticks': 7}");
    hosted_server_end_worker(test, stage == LEAVING ? 0 : 1);
    assert_true(hosted_server_move(test, "yard"));
    if (stage == ARRIVING)
        hosted_server_await_worker(test, "yard", 1);
    send_spawns(test->durable.base.backend, 1);
    hosted_server_close(test);
    wire_await_goodbye(joined, "shuttingDown");
    durable_server_start(&test->durable, NULL);
    durable_server_expect_worlds(&test->durable, "{'name': 'yard', 'tick': 7, 'bodies': 5, 'players': 1}");
    durable_server_end(&test->durable, SIGTERM, 0);
}

static void a_shutdown_saves_a_world_that_is_about_to_leave(void **state) {
    shut_down_during_a_move(*state, LEAVING);
}

static void a_shutdown_saves_a_world_that_is_between_workers(void **state) {
    shut_down_during_a_move(*state, ARRIVING);
}

static int set_up(void **state) {
    hosted_server *test = *state = alloc(sizeof *test);
    test->durable = (durable_server){.base.stopped = true, .root = scratch_create_folder()};
    return 0;
}

static int set_up_yard(void **state) {
    set_up(state);
    test_server *base = *state;
    hosted_server_start(*state, NULL, NULL);
    base->backend = test_server_connect(base);
    test_server_create(base, "yard");
    return 0;
}

static int tear_down(void **state) {
    hosted_server_close(*state);
    return durable_server_teardown(state);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up_yard, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_game_goes_on_through_many_moves_and_replays_exactly, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_game_does_so_over_tls, set_up, tear_down),
        TEST(requests_from_before_during_and_after_a_move_stay_in_order),
        TEST(a_join_follows_the_world_and_a_place_waits_through_the_move),
        TEST(half_a_frame_and_output_that_has_backed_up_move_with_their_connection),
        TEST(steps_and_their_turns_go_on_at_the_next_worker),
        TEST(a_checkpoint_that_is_on_its_way_finds_the_world_where_it_has_gone),
        TEST(a_world_can_be_destroyed_while_it_moves),
        TEST(one_round_moves_as_many_worlds_as_it_takes),
        TEST(a_shutdown_saves_a_world_that_is_about_to_leave),
        TEST(a_shutdown_saves_a_world_that_is_between_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
