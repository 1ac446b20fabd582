// Putting a world back to its scene: with clients in it, after a restart, and in a recording.

#include "checkpoint.h"
#include "durable_server.h"
#include "message.h"

#include <signal.h>
#include <string.h>

#define DISC "'shapes': [{'circle': {'radius': 0.5}}]"
#define CREATE(options, source)                                                                              \
    "'world': 'game', 'createWorld': {'paused': true, " options " 'scene': {'gravity': {'y': -9},"           \
    " 'rules': {'file': 'game.lua', 'seed': 7, 'source': '" source "'}, 'properties': {'score': 0},"         \
    " 'bodies': [{'name': 'ship', 'seat': true, 'position': {'x': 3}, " DISC "}, {'name': 'rock', " DISC     \
    "},"                                                                                                     \
    " {'type': 'static'}], 'joints': [{'bodyA': 2, 'bodyB': 3, 'revolute': {}}]}}"
#define IN_GAME(request) "'world': 'game', " request
#define RESET IN_GAME("'resetWorld': {}")

static void make_a_mess(wire *backend) {
    wire_ask(backend, IN_GAME("'destroyBody': {'body': 'rock'}"));
    wire_ask(backend, IN_GAME("'spawn': {'name': 'litter', 'position': {'x': 9}, " DISC "}"));
    wire_ask(backend, IN_GAME("'setProperties': {'values': {'score': 5, 'extra': 1}}"));
    wire_ask(backend, IN_GAME("'step': {'ticks': 30}"));
}

static void expect_as_made(const pb_snapshot *state) {
    assert_matches(
        state, "'full': true, 'addedBodies': [{'id': 1}, {'id': 2}, {'id': 3}], 'addedJoints': [{'id': 1}],"
               " 'x': [3, 0, 0], 'y': [0, 0, 0]");
    assert_int_equal(state->properties[0]->n_values, 1);
    assert_matches(state->properties[0], "'values': {'score': 0}");
}

static void clients_stay_and_players_keep_the_bodies_of_the_scene(void **state) {
    test_server *test = *state;
    wire *backend = test->backend;
    wire_ask(backend, CREATE("", "--"));
    wire *ann = test_server_play(test, "ann", "game", "'takeSeat': true");
    wire *bob = test_server_play(test, "bob", "game", "'asPlayer': true");
    make_a_mess(backend);
    uint64_t bobs = wire_ask(backend, IN_GAME("'listPlayers': {}"))->player_list->players[1]->id;
    wire_ask(backend, IN_GAME("'giveBody': {'body': 'litter', 'player': %ju}"), (uintmax_t)bobs);
    wire_ask(backend, IN_GAME("'atTick': 35, 'destroyBody': {'body': 'ship'}"));
    wire_ask(ann, "'setTargetPosition': {'body': 'ship', 'position': {'x': 500}}");

    assert_int_equal(wire_ask(backend, RESET)->tick, 30);
    wire_await(ann, "'event': {'targetEnded': {'body': 1}}");
    wire_await(ann, "'event': {'worldReset': {}}");
    expect_as_made(wire_await(ann, "'snapshot': {'tick': 30, 'teleported': [1, 2, 3]}")->snapshot);
    wire_await(bob, "'event': {'worldReset': {}}");
    wire_await(bob, "'event': {'playerChanged': {'seat': 0}}");

    wire_ask(backend, IN_GAME("'step': {'ticks': 10}"));
    wire_ask(ann, "'setTargetAngle': {'body': 'ship', 'angle': 1}");
    assert_matches(wire_ask(bob, "'findBodies': {'takenSeats': true}"),
                   "'hits': {'hits': [{'name': 'ship'}]}");
    assert_int_equal(wire_ask(backend, IN_GAME("'spawn': {'type': 'static'}"))->body_id, 5);
}

static void the_rules_in_force_start_afresh_and_meet_the_players(void **state) {
    test_server *test = *state;
    wire *backend = test->backend;
    wire_ask(backend, CREATE("", "function on.start() state.old = true world.after(5, [[late]]) end "
                                 "function timers.late() error([[too late]]) end"));
    test_server_play(test, "ann", "game", "'takeSeat': true");
    wire_ask(backend, IN_GAME("'step': {}"));
    wire_ask(backend, IN_GAME("'setRules': {'source': 'function timers.late() error([[too late]]) end "
                              "function on.start() assert(not state.old) state.roll = world.random() end "
                              "function on.playerJoined(p) "
                              "  world.setProperties{values = {met = p.subject, roll = state.roll}} end'}"));
    double rolls[2];
    for (size_t i = 0; i < COUNT_OF(rolls); i++) {
        wire_ask(backend, RESET);
        wire_ask(backend, IN_GAME("'step': {'ticks': 10}"));
        const pb_property_changes *known = wire_ask(backend, IN_GAME("'getState': {}"))->state->properties[0];
        assert_matches(known, "'values': {'met': 'ann'}");
        assert_string_equal(known->values[1]->key, "roll");
        rolls[i] = known->values[1]->value->number;
    }
    assert_true(rolls[0] == rolls[1]);
}

static void a_restarted_world_can_be_reset_and_its_recording_replays_that(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NULL);
    wire_ask(backend, CREATE("'record': true,", "--"));
    make_a_mess(backend);
    wire_ask(backend, RESET);
    make_a_mess(backend);
    backend = durable_server_restart(test, SIGTERM, NULL);
    wire_ask(backend, RESET);
    expect_as_made(wire_ask(backend, IN_GAME("'getState': {}"))->state);
    make_a_mess(backend);
    durable_server_end(test, SIGTERM, 0);

    path_list recordings = durable_server_find(test, "recordings/*");
    assert_int_equal(recordings.count, 2);
    for (size_t i = 0; i < recordings.count; i++) {
        outcome replayed = durable_server_replay(test, recordings.items[i], NULL, 0);
        outcome_free(&replayed);
    }
}

static void a_fault_is_told_to_latecomers_even_after_a_restart_until_a_reset(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NULL);
    wire_ask(backend, CREATE("", "function on.tick(tick) assert(tick > 1, [[secret]]) end"));
    wire_refused(backend, IN_GAME("'step': {}"), "wrongState", "step");
    backend = durable_server_restart(test, SIGTERM, NULL);
    assert_non_null(
        strstr(wire_ask(backend, IN_GAME("'join': {}"))->joined->fault->message, "game.lua:1: secret"));

    wire_ask(backend, "'leave': {}");
    wire_ask(backend, RESET);
    assert_null(wire_ask(backend, IN_GAME("'join': {}"))->joined->fault);
}

static void a_player_that_comes_after_a_fault_is_not_told_its_words(void **state) {
    test_server *test = *state;
    wire_ask(test->backend, CREATE("", "function on.start() error([[secret]]) end"));
    wire *player = test_server_connect_as(test, "player", "ann", "game");
    assert_string_equal(wire_ask(player, IN_GAME("'join': {}"))->joined->fault->message,
                        "the game's rules have failed");
}

static void load(wire *backend, const char *world, ProtobufCBinaryData file) {
    buffer request = {0};
    pb_create_world *create =
        PB_NEW(create_world, .source_case = PB_CREATE_WORLD_SOURCE_CHECKPOINT, .checkpoint = file);
    message_encode(&request,
                   &PB_NEW(client_message, .seq = ++backend->seq, .world = (char *)world,
                           .request_case = PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD, .create_world = create)
                        ->base);
    wire_write_frame(backend, request.data, request.size);
    wire_reply(backend, backend->seq);
    buffer_free(&request);
}

static void load_with_scene(wire *backend, const ProtobufCBinaryData *scene) {
    arena memory = {0};
    buffer file = {0};
    ProtobufCBinaryData bytes = wire_ask(backend, "'world': 'yard', 'saveWorld': {}")->checkpoint;
    const char *name;
    pb_checkpoint saved = *checkpoint_decode(bytes.data, bytes.len, &name, &memory, &(fault){0});
    PB_SET(&saved, scene, scene ? *scene : (ProtobufCBinaryData){0});
    checkpoint_encode(&file, "game", &saved);
    load(backend, "game", (ProtobufCBinaryData){file.size, file.data});
    buffer_free(&file);
    arena_free(&memory);
}

// Its 3 MiB would not fit in a frame twice.
static void create_large_level(wire *backend) {
    buffer text = {0};
    buffer_append_text(&text, IN_GAME("'createWorld': {'paused': true, 'scene': {'bodies': ["));
    for (int layer = 0; layer < 20; layer++) {
        buffer_append_text(&text, "{'type': 'static', 'properties': {'layer': 1}, 'shapes': [");
        for (int tile = 0; tile < 3400; tile++)
            buffer_print(&text,
                         "%s{'box': {'width': 1, 'height': 1, 'center': {'x': %d, 'y': %d}}, 'friction': 1}",
                         tile ? ", " : "", 2 * tile + 1, 2 * layer + 1);
        buffer_append_text(&text, "]}, ");
    }
    buffer_append_text(&text, "{'name': 'rock', " DISC "}]}}");
    buffer_append(&text, "", 1);
    wire_reply(backend, wire_send_text(backend, (char *)text.data));
    buffer_free(&text);
}

static void a_large_level_is_in_its_checkpoint_once(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NULL);
    create_large_level(backend);
    backend = durable_server_restart(test, SIGTERM, NULL);
    ProtobufCBinaryData file = wire_ask(backend, IN_GAME("'saveWorld': {}"))->checkpoint;
    assert_in_range(file.len, 3 << 20, 7 << 19);
    load(backend, "copy", file);
    wire_ask(backend, "'world': 'copy', 'destroyBody': {'body': 1}");
    wire_ask(backend, "'world': 'copy', 'resetWorld': {}");
    const pb_snapshot *layer = wire_ask(backend, "'world': 'copy', 'getState': {'bodies': [1]}")->state;
    assert_int_equal(layer->added_bodies[0]->body->n_shapes, 3400);
}

static void a_checkpoints_scene_is_not_what_has_become_of_its_bodies(void **state) {
    wire *backend = ((test_server *)*state)->backend;
    wire_ask(backend,
             IN_GAME("'createWorld': {'paused': true, 'scene': {'gravity': {'y': -9}, 'bodies': ["
                     "{'team': 1, " DISC "}, {'team': 1, 'position': {'x': 2}, " DISC "},"
                     " {'visibility': 'team', 'properties': {'ammo': 3}, 'position': {'x': 4}, " DISC "},"
                     " {'position': {'x': 6}, " DISC "}, {'position': {'x': 8}, " DISC "}]}}"));
    wire_ask(backend, IN_GAME("'updateBody': {'body': 1, 'team': 2}"));
    wire_ask(backend, IN_GAME("'updateBody': {'body': 2, 'team': 0}"));
    wire_ask(backend, IN_GAME("'updateBody': {'body': 5, 'visibility': 'team'}"));
    wire_ask(backend, IN_GAME("'setProperties': {'body': 3, 'values': {'ammo': 0}}"));
    wire_ask(backend, IN_GAME("'destroyBody': {'body': 4}"));
    wire_ask(backend, IN_GAME("'step': {'ticks': 30}"));
    for (int round = 0; round < 2; round++) {
        buffer file = {0};
        ProtobufCBinaryData saved = wire_ask(backend, IN_GAME("'saveWorld': {}"))->checkpoint;
        buffer_append(&file, saved.data, saved.len);
        wire_ask(backend, IN_GAME("'destroyWorld': {}"));
        load(backend, "game", (ProtobufCBinaryData){file.size, file.data});
        buffer_free(&file);
    }
    wire_ask(backend, RESET);
    const pb_snapshot *made = wire_ask(backend, IN_GAME("'getState': {}"))->state;
    assert_matches(made, "'x': [0, 2, 4, 6, 8], 'y': [0, 0, 0, 0, 0], 'velocityY': [0, 0, 0, 0, 0]");
    assert_true(made->added_bodies[0]->body->team == 1 && made->added_bodies[1]->body->team == 1);
    assert_false(PB_HAS(made->added_bodies[4]->body, visibility));
    assert_matches(made->properties[made->n_properties - 1], "'body': 3, 'values': {'ammo': 3}");
}

static void a_checkpoint_with_no_scene_or_a_damaged_one_loads_but_cannot_be_reset(void **state) {
    wire *backend = ((test_server *)*state)->backend;
    load_with_scene(backend, NULL);
    wire_refused(backend, RESET, "wrongState", "resetWorld");
    wire_ask(backend, IN_GAME("'destroyWorld': {}"));
    load_with_scene(backend, &(ProtobufCBinaryData){1, (uint8_t[]){0xff}});
    assert_matches(wire_answer(backend, wire_send(backend, RESET)), "'error': {'path': 'resetWorld.scene'}");
    wire_ask(backend, IN_GAME("'getState': {}"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SECURE_TEST(clients_stay_and_players_keep_the_bodies_of_the_scene),
        SECURE_TEST(the_rules_in_force_start_afresh_and_meet_the_players),
        DURABLE_TEST(a_restarted_world_can_be_reset_and_its_recording_replays_that),
        DURABLE_TEST(a_fault_is_told_to_latecomers_even_after_a_restart_until_a_reset),
        SECURE_TEST(a_player_that_comes_after_a_fault_is_not_told_its_words),
        DURABLE_TEST(a_large_level_is_in_its_checkpoint_once),
        SECURE_TEST(a_checkpoints_scene_is_not_what_has_become_of_its_bodies),
        SECURE_TEST(a_checkpoint_with_no_scene_or_a_damaged_one_loads_but_cannot_be_reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
