// Shapes whose bounding boxes overlap are counted, however they come to do so.

#include "test_world.h"

#include "message.h"

#define BOX "{'box': {'width': 1, 'height': 1}}"
#define SLAB "{'type': 'static', " SQUARE "}"
#define FAR_SLAB "{'type': 'static', 'position': {'x': 50}, " SQUARE "}"
#define SPAWN(body) "{'spawn': " body "}"
#define BATCH(commands) "{'batch': {'commands': [" commands "]}}"
#define MOVE(id, x) "{'teleport': {'body': " #id ", 'position': {'x': " #x "}}}"
#define GHOST(x)                                                                                             \
    "{'position': {'x': " #x "}, 'velocity': {'x': -" #x "}, 'shapes': [{'circle': {'radius': 0.2}, "        \
    "'filter': {'mask': 0}}]}"
#define GHOSTS "{'bodies': [" GHOST(2) ", " GHOST(4) ", " GHOST(6) ", " GHOST(8) "]}"

static sim_limits allowing(uint32_t pairs) {
    sim_limits limits = sim_default_limits;
    limits.pairs = pairs;
    return limits;
}

// Three on one spot make three pairs.
static sim *create(const char *scene) {
    sim_limits limits = allowing(3);
    return test_world_create_within(&limits, "%s", scene);
}

static void expect_refused(sim *world, const char *command) {
    fault why;
    uint64_t before = sim_changes(world);
    require(!test_world_try(world, &why, "%s", command), "accepted %s", command);
    assert_int_equal(why.code, PB_ERROR_CODE_LIMIT_EXCEEDED);
    assert_contains(why.message, "--max-pairs");
    assert_int_equal(sim_changes(world), before);
}

static void static_bodies_count_for_as_long_as_they_stay(void **state) {
    (void)state;
    sim *world = create("{'bodies': [" SLAB ", " SLAB ", " SLAB ", " FAR_SLAB "]}");
    test_world_step(world, 2);
    expect_refused(world, SPAWN(FAR_SLAB));
    expect_refused(world, SPAWN("{" SQUARE "}"));
    expect_refused(world, MOVE(4, 0));
    test_world_do(world, MOVE(3, 0));
    test_world_do(world, MOVE(3, 20));
    test_world_do(world, MOVE(4, 0));
    test_world_do(world, "{'destroyBody': {'body': 4}}");
    test_world_do(world, SPAWN(SLAB));
    sim_destroy(world);
}

static void the_shapes_of_one_body_count_against_each_other(void **state) {
    (void)state;
    sim *world = create("{}");
    expect_refused(world, SPAWN("{'type': 'static', 'shapes': [" BOX ", " BOX ", " BOX ", " BOX "]}"));
    test_world_do(world, SPAWN("{'type': 'static', 'shapes': [" BOX ", " BOX ", " BOX "]}"));
    test_world_step(world, 1);
    sim_destroy(world);
}

static void moving_bodies_count_when_placed_and_not_after_they_part(void **state) {
    (void)state;
    sim *world = create("{'bodies': [{'velocity': {'x': 60}, " SQUARE "}, {'velocity': {'y': 60}, " SQUARE
                        "}, {'velocity': {'x': -60}, " SQUARE "}]}");
    expect_refused(world, SPAWN("{" SQUARE "}"));
    test_world_step(world, 30);
    test_world_do(world, "{'destroyBody': {'body': 3}}");
    test_world_do(world, BATCH(SPAWN(SLAB) ", " SPAWN(SLAB) ", " SPAWN(SLAB)));
    expect_refused(world, SPAWN(SLAB));
    sim_destroy(world);
}

static void a_batch_counts_as_its_commands_would_one_by_one(void **state) {
    (void)state;
    sim *world = create("{'bodies': [" SLAB ", " SLAB ", " FAR_SLAB "]}");
    expect_refused(world, BATCH(SPAWN(SLAB) ", " SPAWN(SLAB)));
    expect_refused(world, BATCH(MOVE(3, 0) ", " SPAWN(SLAB)));
    expect_refused(world, BATCH("{'updateBody': {'body': 1, 'friction': 1}}, " SPAWN(SLAB) ", " SPAWN(SLAB)));
    assert_int_equal(sim_body_count(world), 3);
    test_world_do(world, BATCH(MOVE(2, 0) ", " SPAWN(SLAB)));
    test_world_do(world,
                  BATCH("{'destroyBody': {'body': 4}}, " MOVE(2, 20) ", " MOVE(3, 0) ", " SPAWN(SLAB)));
    expect_refused(world, MOVE(2, 0));
    sim_destroy(world);
}

static void step_until_fault(sim *world) {
    while (sim_step(world))
        require(sim_tick(world) < 120, "the world never faulted");
}

static void ghosts_that_gather_fault_the_world_until_some_go(void **state) {
    (void)state;
    sim *world = create(GHOSTS);
    step_until_fault(world);
    assert_contains(test_world_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted->message,
                    "--max-pairs");
    step_until_fault(world);
    test_world_do(world, "{'destroyBody': {'body': 1}}");
    test_world_step(world, 120);
    sim_destroy(world);
}

static void a_recording_replays_within_its_own_limit_or_none(void **state) {
    (void)state;
    sim *world = create(GHOSTS);
    buffer bytes = sim_take_start(world);
    step_until_fault(world);
    arena memory = {0};
    pb_recording_start *start =
        message_decode(&pb_recording_start_descriptor, bytes.data, bytes.size, &memory);
    sim *replay = sim_create_replay(start, &(fault){0});
    step_until_fault(replay);
    assert_int_equal(sim_tick(replay), sim_tick(world));
    sim_destroy(replay);

    start->max_pairs = 0;
    replay = sim_create_replay(start, &(fault){0});
    test_world_step(replay, 120);
    sim_destroy(replay);
    sim_destroy(world);
    arena_free(&memory);
    buffer_free(&bytes);
}

// Restoring builds the world as a rollback does.
static void only_a_trusted_checkpoint_may_have_too_many_and_it_runs_on(void **state) {
    (void)state;
    sim *world = test_world_create("{" EARTH ", 'bodies': [" SLAB ", " SLAB ", " SLAB ", " SLAB ", " FAR_SLAB
                                   ", {'name': 'crate', 'position': {'x': 50, 'y': 1}, " SQUARE "}]}");
    test_world_step(world, 5);
    arena memory = {0};
    const pb_checkpoint *saved = sim_save(world, &memory);
    sim_destroy(world);
    sim_limits limits = allowing(3);
    fault why;
    assert_null(sim_restore(saved, &limits, false, &why));
    assert_contains(why.message, "--max-pairs");

    world = sim_restore(saved, &limits, true, &why);
    assert_non_null(world);
    sim_report_contacts(world, 0);
    test_world_step(world, 60);
    assert_near(test_world_position(world, "crate").y, 1, 0.02);
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_CONTACT), 0);
    expect_refused(world, SPAWN(SLAB));
    sim_destroy(world);
    arena_free(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(static_bodies_count_for_as_long_as_they_stay),
        cmocka_unit_test(the_shapes_of_one_body_count_against_each_other),
        cmocka_unit_test(moving_bodies_count_when_placed_and_not_after_they_part),
        cmocka_unit_test(a_batch_counts_as_its_commands_would_one_by_one),
        cmocka_unit_test(ghosts_that_gather_fault_the_world_until_some_go),
        cmocka_unit_test(a_recording_replays_within_its_own_limit_or_none),
        cmocka_unit_test(only_a_trusted_checkpoint_may_have_too_many_and_it_runs_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
