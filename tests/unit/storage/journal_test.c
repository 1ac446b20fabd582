// A world's journal is enough to run it again exactly, whatever was done to it.

#include "memory_recorder.h"
#include "message.h"
#include "random_commands.h"
#include "replayer.h"

enum { ROUNDS = 120 };

// Box2D leaves some members of its objects unset. This takes the place of its b2Alloc_Default, so that a test
// can choose what they hold. A float of all ones is NaN.
enum { CLEAN = 0, DIRTY = 0xff };
static int fresh_memory = CLEAN;

__attribute__((visibility("default"))) void *box2d_allocate(int32_t size) __asm__("_Z15b2Alloc_Defaulti");

void *box2d_allocate(int32_t size) {
    return memset(alloc((size_t)size), fresh_memory, (size_t)size);
}

// What a tick came to.
typedef struct {
    sim_hash hash;
    buffer events;
} outcome_of_tick;

static outcome_of_tick take_outcome(sim *world) {
    outcome_of_tick result = {sim_state_hash(world), {0}};
    for (size_t i = 0; i < sim_event_count(world); i++) {
        pb_event_kind kind = sim_event_at(world, i)->kind_case;
        if (kind != PB_EVENT_KIND_CONTACT && kind != PB_EVENT_KIND_CONTACT_ENDED)
            message_encode(&result.events, &sim_event_at(world, i)->base);
    }
    sim_clear_events(world);
    return result;
}

static void change_players(sim *world, uint64_t *random, uint32_t body) {
    size_t count = sim_player_count(world);
    const sim_player *player = count ? sim_player_at(world, prng_below(random, (unsigned)count)) : NULL;
    pb_ref *ref = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = body);
    uint64_t client = 100 + sim_tick(world) + sim_changes(world);
    unsigned choice = player ? prng_below(random, 5) : 0;
    if (choice == 0)
        sim_join(world, client, PB_ROLE_PLAYER, "someone", body);
    else if (choice == 1)
        sim_give_body(world, PB_NEW(give_body, .body = ref, .player = player->id), &(fault){0});
    else if (choice == 2)
        sim_drop(world, player);
    else if (choice == 3)
        sim_rejoin(world, player, client, 0);
    else
        sim_leave(world, player, PB_LEAVE_REASON_KICKED);
    for (size_t i = 0; i < sim_player_count(world); i++)
        test_world_try_player(world, sim_player_at(world, i), &(fault){0},
                              "{'setTargetAngle': {'body': %u, 'angle': 2}}", body);
}

// Also does what is not journalled, and so must have no effect: queries, saves and reports of contacts.
static void meddle(sim *world, uint64_t *random) {
    fault why;
    arena memory = {0};
    uint32_t body = 1 + prng_below(random, 8);
    uint64_t soon = sim_tick(world) + prng_below(random, 6);
    test_world_try(world, &why, "{'seq': %u, 'atTick': %ju, %s}", body, (uintmax_t)soon,
                   any_command(world, random).text);
    fragment first = any_command(world, random);
    switch (prng_below(random, 8)) {
    case 0:
        test_world_try(world, &why, "{'batch': {'commands': [{%s}, {%s}]}}", first.text,
                       any_command(world, random).text);
        break;
    case 1:
    case 2:
        test_world_try_as(world, body, &why,
                          "{'atTick': %ju, 'input': {'body': %u, 'targetVelocity': {'velocity': {'x': 3}}}}",
                          (uintmax_t)soon, body);
        break;
    case 3:
        test_world_come_and_go(world, TEST_WORLD_CLIENT, body);
        change_players(world, random, body);
        break;
    case 4:
        sim_report_contacts(world, body % 2 ? 0 : INFINITY);
        break;
    case 5:
        sim_save(world, &memory);
        break;
    default:
        test_world_query(world, &memory, &why, "{%s}", any_query(world, random).text);
    }
    arena_free(&memory);
}

static sim *restart(sim *world) {
    arena memory = {0};
    fault why;
    sim *restored = sim_restore(sim_save(world, &memory), &sim_default_limits, true, &why);
    require(restored, "%s", fault_describe(&why).text);
    arena_free(&memory);
    sim_destroy(world);
    return restored;
}

static sim *start_from_a_save(sim *world, uint64_t *random) {
    for (int round = 0; round < ROUNDS / 2; round++) {
        meddle(world, random);
        sim_step(world);
    }
    return restart(world);
}

static void rebuild_in_play(sim *world, uint64_t *random) {
    for (int round = 0; round < ROUNDS / 2; round++) {
        sim_step(world);
        meddle(world, random);
    }
    sim_clear_events(world);
    arena memory = {0};
    fault why;
    pb_get_targets *all = PB_NEW(get_targets);
    size_t steered = sim_list_targets(world, all, &memory, &why)->n_bodies;
    require(sim_rebuild(world, &why), "%s", fault_describe(&why).text);
    assert_int_equal(sim_list_targets(world, all, &memory, &why)->n_bodies, steered);
    assert_int_equal(sim_event_count(world), 0);
    arena_free(&memory);
}

static void assert_replays_as(const buffer *file, outcome_of_tick *expected, size_t ticks) {
    fault why;
    sim *world;
    fresh_memory = DIRTY;
    replayer *reel = replayer_open(fmemopen(file->data, file->size, "r"), &world, &why);
    require(reel, "%s", fault_describe(&why).text);
    for (size_t i = 0; i < ticks; i++) {
        require(replayer_step(reel, &why) == REPLAY_STEPPED, "%s", why.message);
        outcome_of_tick got = take_outcome(world);
        assert_string_equal(got.hash.text, expected[i].hash.text);
        assert_int_equal(got.events.size, expected[i].events.size);
        assert_memory_equal(got.events.data, expected[i].events.data, got.events.size);
        buffer_free(&got.events);
        buffer_free(&expected[i].events);
    }
    require(replayer_step(reel, &why) == REPLAY_ENDED, "%s", why.message);
    replayer_close(reel);
    sim_destroy(world);
    fresh_memory = CLEAN;
}

static void random_runs_replay_with_the_same_states_and_events(void **state) {
    (void)state;
    uint64_t seeds = seeds_to_try(100), faults = 0;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        uint64_t random = seed;
        sim *world = test_world_create("{'tickRate': %u, 'gravity': {'y': -10}}", seed % 2 ? 60 : 10);
        if (seed % 3 == 0)
            world = start_from_a_save(world, &random);
        else if (seed % 3 == 1)
            rebuild_in_play(world, &random);
        memory_recorder recorder;
        memory_recorder_begin(&recorder, world);
        outcome_of_tick outcomes[ROUNDS];
        size_t ticks = 0;
        for (int round = 0; round < ROUNDS; round++) {
            meddle(world, &random);
            if (sim_step(world))
                outcomes[ticks++] = take_outcome(world);
        }
        faults += ROUNDS - ticks;
        buffer file = memory_recorder_end(&recorder);
        assert_replays_as(&file, outcomes, ticks);
        buffer_free(&file);
        sim_destroy(world);
    }
    require(faults > 0, "too tame: no world faulted");
}

// Nothing touches, so the solver has no memory to lose.
static sim *play_and_maybe_rebuild(bool rebuild) {
    sim *world = test_world_create("{'bodies': [{'name': 'gone', 'type': 'static'},"
                                   "{'name': 'hero', 'seat': true, 'limits': {'maxSpeed': 4}, " SQUARE "}],"
                                   "'vehicles': [{'name': 'car', 'position': {'y': 50}}]}");
    fault why;
    const sim_player *player = sim_join(world, 9, PB_ROLE_PLAYER, "ann", 2);
    assert_true(sim_give_body(
        world, PB_NEW(give_body, .body = PB_NEW(ref, .by_case = PB_REF_BY_ID, .id = 3), .player = player->id),
        &why));
    test_world_do(world, "{'destroyBody': {'body': 'gone'}}");
    assert_true(test_world_try_player(world, player, &why,
                                      "{'seq': 5, 'input': {'targetVelocity': {'velocity': {'x': 9}}}}"));
    assert_true(test_world_try_player(world, player, &why, "{'drive': {'body': 'car', 'throttle': 1}}"));
    assert_true(test_world_try_player(world, player, &why,
                                      "{'atTick': 70, 'setTargetAngle': {'body': 'hero', 'angle': 1}}"));
    test_world_step(world, 60);
    require(!rebuild || sim_rebuild(world, &why), "%s", fault_describe(&why).text);
    assert_ptr_equal(sim_body_owner(test_world_entity(world, "hero")), player);
    assert_int_equal(sim_player_last_input(world, player, 0), 5);

    arena memory = {0};
    const pb_hits *then = test_world_query(world, &memory, &why, "{'tick': 40, 'point': {'x': %g}}",
                                           test_world_position(world, "hero").x - 4 * 20 / 60.0);
    require(then, "%s", fault_describe(&why).text);
    assert_int_equal(then->n_hits, 1);
    arena_free(&memory);
    test_world_step(world, 60);
    sim_drop(world, player);
    test_world_step(world, 30);
    return world;
}

static void a_rebuilt_world_keeps_its_past_and_all_that_its_players_had_going(void **state) {
    (void)state;
    sim *undisturbed = play_and_maybe_rebuild(false), *rebuilt = play_and_maybe_rebuild(true);
    static const char *const names[] = {"hero", "car"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        sim_state expected = test_world_body(undisturbed, names[i]), got = test_world_body(rebuilt, names[i]);
        assert_near(got.x, expected.x, 1e-3);
        assert_near(got.y, expected.y, 1e-3);
        assert_near(got.angle, expected.angle, 1e-3);
    }
    assert_int_equal(sim_event_count(rebuilt), sim_event_count(undisturbed));
    sim_destroy(undisturbed);
    sim_destroy(rebuilt);
}

// A bullet wakes its victim after the step's joints are solved, and a restored sleeper's never have been.
static void a_joint_that_is_yet_to_be_solved_bears_nothing(void **state) {
    (void)state;
    sim *world =
        test_world_create("{'bodies': [{'type': 'static', 'position': {'y': 3}}, {'name': 'sleeper', " SQUARE
                          "}], 'joints': [{'bodyA': 1, 'bodyB': 2, 'distance': {}, 'breakForce': 1e9}]}");
    test_world_step(world, 60);
    assert_true(test_world_body(world, "sleeper").asleep);
    world = restart(world);
    memory_recorder recorder;
    memory_recorder_begin(&recorder, world);
    test_world_do(world,
                  "{'spawn': {'bullet': true, 'position': {'x': -2}, 'velocity': {'x': 100}, " SQUARE "}}");
    test_world_step(world, 1);
    assert_false(test_world_body(world, "sleeper").asleep);
    assert_int_equal(sim_joint_count(world), 1);
    outcome_of_tick outcome = take_outcome(world);
    buffer file = memory_recorder_end(&recorder);
    assert_replays_as(&file, &outcome, 1);
    buffer_free(&file);
    sim_destroy(world);
}

static void the_least_difference_is_found_on_its_own_tick(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'velocity': {'x': 1}, " SQUARE "}]}"), *again;
    memory_recorder recorder;
    memory_recorder_begin(&recorder, world);
    test_world_step(world, 40);
    buffer file = memory_recorder_end(&recorder);
    fault why;
    replayer *reel = replayer_open(fmemopen(file.data, file.size, "r"), &again, &why);
    while (sim_tick(again) < 22)
        assert_int_equal(replayer_step(reel, &why), REPLAY_STEPPED);
    test_world_do(again, "{'teleport': {'body': 1, 'velocity': {'x': 1.0000001}}}");
    assert_int_equal(replayer_step(reel, &why), REPLAY_DIFFERS);
    assert_contains(why.message, "differs at tick 23:");
    replayer_close(reel);
    buffer_free(&file);
    sim_destroy(again);
    sim_destroy(world);
}

// None of these moves a body in the ticks that follow.
static void a_difference_in_a_target_or_a_drivetrain_is_found_on_its_own_tick(void **state) {
    (void)state;
    static const char *const changes[] = {"'setTargetAngle': {'body': 1, 'angle': 0, 'maxSpeed': 3}",
                                          "'setTargetAngle': {'body': 1, 'angle': 0, 'expireAfter': 999}",
                                          "'setTargetVelocity': {'body': 1, 'velocity': {}}",
                                          "'clearTargets': {'body': 1}",
                                          "'shiftGear': {'body': 'car', 'gear': 2}",
                                          "'setAutomatic': {'body': 'car', 'automatic': false}",
                                          "'drive': {'body': 'car', 'handbrake': 1}"};
    sim *world =
        test_world_create("{'bodies': [{" SQUARE "}], 'vehicles': [{'name': 'car', 'position': {'y': 9}}],"
                          " 'targetAngles': [{'body': 1, 'angle': 0}]}");
    memory_recorder recorder;
    memory_recorder_begin(&recorder, world);
    test_world_step(world, 10);
    buffer file = memory_recorder_end(&recorder);
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        sim *again;
        fault why;
        replayer *recording = replayer_open(fmemopen(file.data, file.size, "r"), &again, &why);
        while (sim_tick(again) < 4)
            assert_int_equal(replayer_step(recording, &why), REPLAY_STEPPED);
        sim_hash before = sim_state_hash(again);
        test_world_do(again, "{%s}", changes[i]);
        assert_string_not_equal(sim_state_hash(again).text, before.text);
        assert_int_equal(replayer_step(recording, &why), REPLAY_DIFFERS);
        assert_contains(why.message, "differs at tick 5:");
        replayer_close(recording);
        sim_destroy(again);
    }
    buffer_free(&file);
    sim_destroy(world);
}

static void a_recording_of_a_restored_world_has_its_players_but_not_their_tokens(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{" SQUARE "}]}"), *again;
    sim_join(world, 5, PB_ROLE_PLAYER, "ada", 1);
    arena memory = {0};
    fault why;
    pb_checkpoint *saved = sim_save(world, &memory);
    saved->players[0]->resume_token = "the secret";
    sim_destroy(world);
    world = sim_restore(saved, &sim_default_limits, true, &why);
    memory_recorder recorder;
    memory_recorder_begin(&recorder, world);
    buffer file = memory_recorder_end(&recorder);
    assert_null(memmem(file.data, file.size, "secret", 6));
    replayer *recording = replayer_open(fmemopen(file.data, file.size, "r"), &again, &why);
    assert_string_equal(sim_body_owner(sim_body_at(again, 0))->subject, "ada");
    replayer_close(recording);
    buffer_free(&file);
    arena_free(&memory);
    sim_destroy(again);
    sim_destroy(world);
}

static void a_recording_from_a_later_revision_of_the_engine_is_refused(void **state) {
    (void)state;
    pb_recording_start *start = PB_NEW(recording_start, .source_case = PB_RECORDING_START_SOURCE_SCENE,
                                       .scene = PB_NEW(scene), .engine_revision = 1000);
    fault why;
    assert_null(sim_create_replay(start, &why));
    assert_int_equal(why.code, PB_ERROR_CODE_UNSUPPORTED);
    assert_contains(why.message, "revision 1000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_runs_replay_with_the_same_states_and_events),
        cmocka_unit_test(a_rebuilt_world_keeps_its_past_and_all_that_its_players_had_going),
        cmocka_unit_test(a_joint_that_is_yet_to_be_solved_bears_nothing),
        cmocka_unit_test(the_least_difference_is_found_on_its_own_tick),
        cmocka_unit_test(a_difference_in_a_target_or_a_drivetrain_is_found_on_its_own_tick),
        cmocka_unit_test(a_recording_of_a_restored_world_has_its_players_but_not_their_tokens),
        cmocka_unit_test(a_recording_from_a_later_revision_of_the_engine_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
