// What a world keeps when its server stops, or when it moves to another.

#include "durable_server.h"
#include "frame.h"
#include "freeze.h"
#include "json_map.h"
#include "record_edit.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>

#define NEVER_DUE ARGS("--checkpoint-interval", "3600")
#define WRITTEN "detent_checkpoints_total"
#define EMPTY "'createWorld': {'builtinScene': 'empty', 'paused': true}"

enum { RED = 3, BLUE = 4 };

// Takes both references.
static void expect_same(json_t *before, json_t *after) {
    enum { CONTEXT = 200 }; // characters
    char *was = json_dumps(before, 0), *is = json_dumps(after, 0);
    size_t same = 0;
    while (was[same] && was[same] == is[same])
        same++;
    size_t from = same > CONTEXT ? same - CONTEXT : 0;
    require(was[same] == is[same], "it was\n%.400s\nand is\n%.400s", was + from, is + from);
    free(was);
    free(is);
    json_decref(before);
    json_decref(after);
}

// All that a client can learn of a paused world.
static json_t *look_at(test_server *test, const char *world) {
    wire *witness = test_server_connect(test);
    wire_send(witness, "'world': '%s', 'join': {}", world);
    json_t *snapshot = json_map_write(&wire_expect(witness, "'snapshot': {'full': true}")->base);
    json_t *targets = json_map_write(&wire_ask(witness, "'getTargets': {}")->base);
    wire_ask(witness, "'leave': {}");
    size_t index;
    json_t *each;
    // These say what a target came to in the last step, and are absent until the next.
    json_array_foreach (json_object_get(json_object_get(targets, "targetList"), "bodies"), index, each) {
        json_object_del(each, "angle");
        json_object_del(each, "velocity");
    }
    // A sustained pendulum's period is worked out again from floats, so its seventh digit may change.
    json_array_foreach (json_object_get(json_object_get(snapshot, "snapshot"), "addedPendulums"), index,
                        each) {
        json_t *period = json_object_get(each, "period");
        json_real_set(period, round(json_real_value(period) * 1e5));
    }
    return json_pack("[oo]", snapshot, targets);
}

static const char *hash_after(durable_server *test, wire *backend, const char *world, int ticks) {
    const char *hash =
        wire_ask(backend, "'world': '%s', 'step': {'ticks': %d}", world, ticks)->stepped->state_hash;
    return arena_copy(&test->memory, hash, strlen(hash) + 1);
}

static void sigterm_keeps_all_that_a_client_can_see_of_every_scene(void **state) {
    durable_server *test = *state;
    static const char *const scenes[] = {"arena",      "hills",      "methods", "pendulums",
                                         "platformer", "playground", "track"};
    json_t *before[COUNT_OF(scenes)];
    wire *backend = durable_server_start(test, NEVER_DUE);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        wire_ask(backend, "'world': '%s', 'createWorld': {'builtinScene': '%s', 'paused': true}", scenes[i],
                 scenes[i]);
        wire_ask(backend,
                 "'world': '%s', 'spawnVehicle': {'name': 'guest', 'position': {'x': 900, 'y': 900}}",
                 scenes[i]);
        wire_ask(backend, "'world': '%s', 'drive': {'body': 'guest', 'throttle': 1, 'steer': 0.3}",
                 scenes[i]);
        hash_after(test, backend, scenes[i], 70);
        before[i] = look_at(&test->base, scenes[i]);
    }
    durable_server_restart(test, SIGTERM, NULL);
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        expect_same(before[i], look_at(&test->base, scenes[i]));
}

// Nothing touches, so the solver has no memory to lose and the world goes on exactly.
static void busy_the_yard(durable_server *test, const char *world) {
    static const char *const requests[] = {
        "'spawn': {'name': 'gone', 'type': 'static'}",
        "'createJoint': {'bodyA': 'gone', 'bodyB': 'box', 'distance': {'anchorA': {'x': 5}}}",
        "'destroyBody': {'body': 'gone'}",
        "'setTargetVelocity': {'body': 'red', 'velocity': {'x': 5}, 'maxAcceleration': 2}",
        "'setTargetAngle': {'body': 'box', 'angle': 3, 'maxSpeed': 1}",
        "'atTick': 40, 'teleport': {'body': 'blue', 'velocity': {'y': 1}}",
        "'atTick': 40, 'applyImpulse': {'body': 'blue', 'impulse': {'x': 3}}",
        "'step': {'ticks': 20}",
    };
    test_server_create(&test->base, world);
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        wire_ask(test->base.backend, "'world': '%s', %s", world, requests[i]);
}

static void targets_and_scheduled_commands_go_on_and_ids_are_not_given_twice(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NEVER_DUE);
    busy_the_yard(test, "twin");
    busy_the_yard(test, "yard");
    const char *undisturbed = hash_after(test, backend, "twin", 40);

    backend = durable_server_restart(test, SIGTERM, NULL);
    assert_string_equal(hash_after(test, backend, "yard", 40), undisturbed);
    assert_int_equal(wire_ask(backend, "'world': 'yard', 'spawn': {'type': 'static'}")->body_id, 6);
    assert_int_equal(
        wire_ask(backend, "'world': 'yard', 'createJoint': {'bodyA': 'red', 'bodyB': 'box', 'distance': {}}")
            ->joint_id,
        2);
}

static void a_running_world_goes_on_from_its_last_tick_and_clients_can_tell(void **state) {
    durable_server *test = *state;
    durable_server_start(test, ARGS("--checkpoint-interval", "3600", "--scene", "arena"));
    durable_server_expect_worlds(test, "{'restores': 0, 'restoredTick': 0}");
    for (uint32_t restores = 1; restores <= 2; restores++) {
        wire *watcher = test_server_join(&test->base, "arena", "");
        uint64_t seen = wire_await(watcher, "'snapshot': {}")->snapshot->tick;
        durable_server_restart(test, SIGTERM, NEVER_DUE);

        const pb_world_info *world =
            wire_ask(test->base.backend, "'world': 'arena', 'join': {}")->joined->world;
        assert_matches(world, "'restores': %u, 'paused': false", restores);
        assert_in_range(world->restored_tick, seen, world->tick);
    }
}

static void players_resume_by_either_token_and_newcomers_get_new_ids(void **state) {
    durable_server *test = *state;
    test_server *scene = &test->base;
    scene->secret = scratch_create("secret", SERVER_SECRET);
    durable_server_start(test, NEVER_DUE);
    test_server_create(scene, "yard");
    wire *ann = test_server_connect_as(scene, "player", "ann", "yard");
    char ticket[64];
    snprintf(ticket, sizeof ticket, "%s", wire_ask(ann, "'join': {'seat': 'red'}")->joined->resume_token);
    uintmax_t ann_id = ann->client_id,
              bob_id = test_server_play(scene, "bob", "yard", "'seat': 'blue'")->client_id;
    wire_ask(scene->backend, "'world': 'yard', 'giveBody': {'body': 'box', 'player': %ju}", bob_id);

    durable_server_restart(test, SIGTERM, NULL);
    wire *eve = test_server_connect_as(scene, "player", "eve", "yard");
    assert_int_equal(eve->client_id, ann_id);
    wire_refused(eve, "'join': {'takeSeat': true}", "noSeat", "join.takeSeat");
    assert_matches(wire_answer(eve, wire_send(eve, "'join': {'resumeToken': '%s'}", ticket)),
                   "'error': {'code': 'unknownPlayer'}");
    const pb_joined *newcomer = wire_ask(eve, "'join': {'asPlayer': true}")->joined;
    assert_false(newcomer->resumed);
    assert_true(newcomer->player->id > bob_id);

    ann = test_server_connect_as(scene, "player", "ann", "yard");
    assert_matches(wire_ask(ann, "'join': {'resumeToken': '%s'}", ticket)->joined,
                   "'resumed': true, 'seat': %d, 'player': {'id': %ju}", RED, ann_id);
    wire *bob = test_server_connect_as(scene, "player", "bob", "yard");
    assert_matches(wire_ask(bob, "'join': {'takeSeat': true}")->joined,
                   "'resumed': true, 'seat': %d, 'player': {'id': %ju, 'bodies': [2, %d]}", BLUE, bob_id,
                   BLUE);
    wire_ask(bob, "'setTargetVelocity': {'body': 'box', 'velocity': {'x': 1}}");
}

static void a_place_that_nobody_resumes_ends_and_so_does_its_empty_world(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NEVER_DUE);
    wire_queue(backend, "'world': 'match', 'createWorld': {'builtinScene': 'arena', 'emptyTimeout': 1.5}");
    wire_ask(backend, "'world': 'match', 'join': {'takeSeat': true}");
    durable_server_restart(test, SIGTERM, ARGS("--grace", "0.1"));
    child_await_error(&test->base.server.process, "world \"match\" ended, having stood empty for 1.5 s");
    durable_server_restart(test, SIGTERM, NULL);
    durable_server_expect_worlds(test, "");
    durable_server_expect_files(test, "worlds", "");
}

static void a_kill_keeps_what_was_acknowledged_and_the_last_checkpoint(void **state) {
    durable_server *test = *state;
    durable_server_start(test, NEVER_DUE);
    test_server_create(&test->base, "yard");
    test_server_create(&test->base, "doomed");
    wire_ask(test->base.backend, "'world': 'doomed', 'destroyWorld': {}");
    wire *backend = durable_server_restart(test, SIGKILL, ARGS("--checkpoint-interval", "0.05"));
    durable_server_expect_worlds(test, "{'name': 'yard', 'bodies': 4}");

    double written = durable_server_metric(test, WRITTEN);
    wire_ask(backend, "'world': 'yard', 'destroyBody': {'body': 'box'}");
    durable_server_await_metric(test, WRITTEN, written + 1);
    durable_server_restart(test, SIGKILL, NULL);
    durable_server_expect_worlds(test, "{'name': 'yard', 'bodies': 3, 'restores': 2}");
}

static uint32_t spawn_in_yard(wire *backend) {
    return wire_ask(backend, "'world': 'yard', 'spawn': {'type': 'static'}")->body_id;
}

static uint64_t play_in_yard(durable_server *test) {
    return wire_ask(test_server_connect(&test->base), "'world': 'yard', 'join': {'asPlayer': true}")
        ->joined->player->id;
}

static void ids_that_a_kill_has_undone_are_not_given_out_again(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NEVER_DUE);
    test_server_create(&test->base, "yard");
    assert_int_equal(spawn_in_yard(backend), 5);
    assert_int_equal(spawn_in_yard(durable_server_restart(test, SIGTERM, NEVER_DUE)), 6);
    uint64_t lost_player = play_in_yard(test);
    assert_int_equal(spawn_in_yard(durable_server_restart(test, SIGKILL, NEVER_DUE)), 100006);
    assert_true(play_in_yard(test) > lost_player + 1000);
    assert_int_equal(spawn_in_yard(durable_server_restart(test, SIGKILL, NEVER_DUE)), 200006);
    assert_int_equal(spawn_in_yard(durable_server_restart(test, SIGTERM, NEVER_DUE)), 200007);
}

static void a_slow_disk_delays_acknowledgements_but_no_tick(void **state) {
    durable_server *test = *state;
    wire *maker = durable_server_start(
        test, ARGS("--checkpoint-interval", "3600", "--scene", "arena", "--scene", "empty"));
    wire *breaker = test_server_connect(&test->base), *clock = test_server_join(&test->base, "arena", "");
    pid_t writer = freeze_thread(&test->base.server.process, "checkpoints");
    uint32_t made = wire_send(maker, "'world': 'new', " EMPTY);
    uint32_t broken = wire_send(breaker, "'world': 'empty', 'destroyWorld': {}");
    child_await_error(&test->base.server.process, "world \"new\" created");
    child_await_error(&test->base.server.process, "world \"empty\" destroyed");
    uint64_t from = wire_ask(clock, "'ping': {}")->tick;
    while (wire_await(clock, "'snapshot': {}")->snapshot->tick < from + 10)
        continue;
    int answered = poll((struct pollfd[]){{maker->fd, POLLIN, 0}, {breaker->fd, POLLIN, 0}}, 2, 0);
    freeze_end(writer);
    assert_int_equal(answered, 0);

    wire_reply(maker, made);
    wire_reply(breaker, broken);
    durable_server_expect_files(test, "worlds", "arena.detsave new.detsave ");
}

static void a_world_that_has_not_changed_is_not_written_again(void **state) {
    durable_server *test = *state;
    durable_server_start(test, ARGS("--checkpoint-interval", "0.05", "--scene", "arena"));
    test_server_create(&test->base, "yard");
    wire_ask(test_server_join(&test->base, "yard", ""), "'query': {'point': {}}");
    durable_server_await_metric(test, WRITTEN, 8);
    durable_server_end(test, SIGTERM, 0);
    durable_server_expect_files(test, "worlds", "arena.detsave arena.detsave.old yard.detsave ");
}

static void a_stored_world_wins_over_a_scene_of_its_name(void **state) {
    durable_server *test = *state;
    durable_server_start(test, NULL);
    test_server_create(&test->base, "arena");
    durable_server_restart(test, SIGTERM, ARGS("--scene", "arena", "--scene", "empty"));
    durable_server_expect_worlds(
        test, "{'name': 'arena', 'bodies': 4, 'restores': 1}, {'name': 'empty', 'restores': 0}");
    durable_server_restart(test, SIGKILL, NULL);
    assert_contains(test->log, "world \"arena\" was restored from --data-dir, so --scene arena is not used");
    assert_null(strstr(test->log, "--scene empty"));
    durable_server_expect_worlds(test, "{'name': 'arena'}, {'name': 'empty', 'restores': 1}");
}

static uint32_t queue_creation(wire *client, int gravity) {
    return wire_queue(client, "'world': 'match', 'createWorld': {'scene': {'gravity': {'y': %d}}}", gravity);
}

// Adds a second world to that worker, or takes it away.
static void weigh_down_first_worker(wire *backend, bool more) {
    if (more) {
        wire_ask(backend, "'world': 'spacer', " EMPTY);
        wire_ask(backend, "'world': 'ballast', " EMPTY);
    }
    wire_ask(backend, "'world': '%s', 'destroyWorld': {}", more ? "spacer" : "ballast");
}

static void a_name_that_is_destroyed_and_taken_at_once_keeps_its_last_world(void **state) {
    durable_server *test = *state;
    enum { ROUNDS = 20 };
    wire *maker = durable_server_start(test, ARGS("--checkpoint-interval", "0.05")),
         *breaker = test_server_connect(&test->base);
    for (int round = 0; round < ROUNDS; round++) {
        queue_creation(maker, -round);
        wire_queue(maker, "'world': 'match', 'destroyWorld': {}");
    }
    queue_creation(maker, 0);
    wire_ask(maker, "'world': 'match', 'ping': {}");

    // The new world does not wait for the old one's files to go.
    for (int round = 1; round <= ROUNDS; round++) {
        weigh_down_first_worker(maker, round % 2);
        uint32_t broken = wire_send(breaker, "'world': 'match', 'destroyWorld': {}");
        const pb_server_message *answer;
        do {
            uint32_t made = queue_creation(maker, round);
            wire_send(maker, "'heartbeat': {}");
            answer = wire_answer(maker, made);
        } while (answer->kind_case == PB_SERVER_MESSAGE_KIND_ERROR &&
                 answer->error->code == PB_ERROR_CODE_NAME_TAKEN);
        assert_matches(answer, "'reply': {'created': {'worker': %d}}", round % 2);
        wire_reply(breaker, broken);
    }
    durable_server_restart(test, SIGKILL, NULL);
    durable_server_expect_worlds(test, "{'name': 'match', 'gravity': {'y': 20}}");
}

// A checkpoint is too long for a request's text.
static const pb_server_message *load(wire *backend, const char *name, ProtobufCBinaryData checkpoint) {
    pb_create_world creation = PB_CREATE_WORLD_INIT;
    creation.source_case = PB_CREATE_WORLD_SOURCE_CHECKPOINT;
    creation.checkpoint = checkpoint;
    pb_client_message message = PB_CLIENT_MESSAGE_INIT;
    message.seq = ++backend->seq;
    message.world = (char *)name;
    message.request_case = PB_CLIENT_MESSAGE_REQUEST_CREATE_WORLD;
    message.create_world = &creation;
    frame_append(&backend->out, &message.base);
    wire_send(backend, "'heartbeat': {}");
    return wire_answer(backend, message.seq);
}

static void a_world_moves_between_servers_with_its_players(void **state) {
    durable_server *test = *state;
    wire *backend = durable_server_start(test, NULL);
    busy_the_yard(test, "yard");
    char ticket[64];
    snprintf(ticket, sizeof ticket, "%s",
             wire_ask(test_server_connect(&test->base), "'world': 'yard', 'join': {'seat': 'blue'}")
                 ->joined->resume_token);
    ProtobufCBinaryData saved = wire_ask(backend, "'world': 'yard', 'saveWorld': {}")->checkpoint;
    saved.data = arena_copy(&test->memory, saved.data, saved.len);

    void *fixture = NULL; // a server with no data folder, and a yard of its own
    test_server_setup(&fixture);
    test_server *other = fixture;
    assert_matches(load(other->backend, "", saved), "'error': {'code': 'nameTaken'}");
    assert_matches(
        load(other->backend, "moved", saved),
        "'reply': {'created': {'name': 'moved', 'paused': true, 'restores': 1, 'restoredTick': 20}}");
    expect_same(look_at(&test->base, "yard"), look_at(other, "moved"));
    assert_matches(
        wire_ask(test_server_connect(other), "'world': 'moved', 'join': {'resumeToken': '%s'}", ticket)
            ->joined,
        "'resumed': true, 'seat': %d", BLUE);
    assert_string_equal(hash_after(test, other->backend, "moved", 40), hash_after(test, backend, "yard", 40));
    test_server_teardown(&fixture);

    assert_matches(load(backend, "copy", saved), "'reply': {'created': {}}");
    durable_server_restart(test, SIGKILL, NULL);
    durable_server_expect_worlds(test, "{'name': 'copy', 'tick': 20, 'restores': 2}, {'name': 'yard'}");
}

static void expect_unloadable(durable_server *test, ProtobufCBinaryData checkpoint, const char *path,
                              const char *said) {
    const pb_server_message *answer = load(test->base.backend, "copy", checkpoint);
    assert_matches(answer, "'error': {'code': 'invalidArgument', 'path': 'createWorld.checkpoint%s'}", path);
    assert_contains(answer->error->message, said);
}

static void a_bad_checkpoint_is_refused_with_the_reason(void **state) {
    durable_server *test = *state;
    durable_server_start(test, NULL);
    test_server_create(&test->base, "yard");
    test_server_join(&test->base, "yard", "'takeSeat': true");
    durable_server_restart(test, SIGTERM, NEVER_DUE);
    ProtobufCBinaryData file = durable_server_read(test, "worlds/yard.detsave");
    expect_unloadable(test, (ProtobufCBinaryData){0, file.data}, "", "is empty");
    expect_unloadable(test, (ProtobufCBinaryData){file.len - 1, file.data}, "", "is cut short");
    expect_unloadable(test, record_edit_flip(file, 0, &test->memory), "", "is not a Detent checkpoint");
    expect_unloadable(test, record_edit_flip(file, file.len / 2, &test->memory), "", "fails its checksum");
    pb_checkpoint *forged = record_edit_decode(file, 1, &pb_checkpoint_descriptor, &test->memory);
    forged->players[0]->resume_token = "short";
    expect_unloadable(test, record_edit_replace(file, 1, forged, &test->memory), ".players[0]",
                      "is not a valid player");
    assert_matches(load(test->base.backend, "copy", file), "'reply': {'created': {'players': 1}}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DURABLE_TEST(sigterm_keeps_all_that_a_client_can_see_of_every_scene),
        DURABLE_TEST(targets_and_scheduled_commands_go_on_and_ids_are_not_given_twice),
        DURABLE_TEST(a_running_world_goes_on_from_its_last_tick_and_clients_can_tell),
        DURABLE_TEST(players_resume_by_either_token_and_newcomers_get_new_ids),
        DURABLE_TEST(a_place_that_nobody_resumes_ends_and_so_does_its_empty_world),
        DURABLE_TEST(a_kill_keeps_what_was_acknowledged_and_the_last_checkpoint),
        DURABLE_TEST(ids_that_a_kill_has_undone_are_not_given_out_again),
        DURABLE_TEST(a_slow_disk_delays_acknowledgements_but_no_tick),
        DURABLE_TEST(a_world_that_has_not_changed_is_not_written_again),
        DURABLE_TEST(a_stored_world_wins_over_a_scene_of_its_name),
        DURABLE_TEST(a_name_that_is_destroyed_and_taken_at_once_keeps_its_last_world),
        DURABLE_TEST(a_world_moves_between_servers_with_its_players),
        DURABLE_TEST(a_bad_checkpoint_is_refused_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
