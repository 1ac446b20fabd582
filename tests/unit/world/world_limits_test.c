// Each of a world's limits is enforced, and its refusal names it.

#include "test_world.h"

#define POST "{'spawn': {'type': 'static'}}"
#define WELD "{'createJoint': {'bodyA': 1, 'bodyB': 2, 'weld': {}}}"
#define PAIR "{'bodies': [{" SQUARE "}, {" SQUARE "}]}"

static void expect_limit(sim *world, const char *command, const char *flag) {
    fault why;
    require(!test_world_try(world, &why, "%s", command), "accepted %s", command);
    assert_int_equal(why.code, PB_ERROR_CODE_LIMIT_EXCEEDED);
    assert_contains(why.message, flag);
}

static void bodies_joints_and_scheduled_commands_are_counted(void **state) {
    (void)state;
    sim_limits limits = sim_default_limits;
    limits.bodies = 3;
    limits.joints = limits.scheduled = 1;
    sim *world = test_world_create_within(&limits, PAIR);
    expect_limit(world, "{'batch': {'commands': [" POST ", " POST "]}}", "--max-bodies");
    test_world_do(world, POST);
    expect_limit(world, POST, "--max-bodies");
    test_world_do(world, WELD);
    expect_limit(world, WELD, "--max-joints");
    test_world_do(world, "{'atTick': 2, 'resume': {}}");
    expect_limit(world, "{'atTick': 9, 'resume': {}}", "--max-scheduled");
    test_world_step(world, 2);
    test_world_do(world, "{'atTick': 9, 'resume': {}}");
    sim_destroy(world);
}

static void spawns_are_counted_each_tick_while_the_world_runs(void **state) {
    (void)state;
    sim_limits limits = sim_default_limits;
    limits.spawns_per_tick = 1;
    sim *world = test_world_create_within(&limits, PAIR);
    test_world_do(world, POST);
    expect_limit(world, WELD, "--max-spawns");
    test_world_step(world, 1);
    test_world_do(world, WELD);
    expect_limit(world, POST, "--max-spawns");
    sim_set_paused(world, true);
    test_world_do(world, POST);
    sim_destroy(world);
}

static void contacts_and_query_work_are_counted(void **state) {
    (void)state;
    sim_limits limits = sim_default_limits;
    limits.contacts = limits.query_work = 2;
    sim *world = test_world_create_within(&limits, PAIR);
    arena memory = {0};
    fault why;
    assert_non_null(test_world_query(world, &memory, &why, "{'point': {}}"));
    test_world_do(world, "{'spawn': {" SQUARE "}}");
    assert_null(test_world_query(world, &memory, &why, "{'point': {}}"));
    assert_contains(why.message, "--max-query-work");
    for (int i = 0; i < 2; i++) { // Resuming does not get round it.
        sim_clear_events(world);
        assert_false(sim_step(world));
        assert_contains(test_world_only_event(world, PB_EVENT_KIND_WORLD_FAULTED)->world_faulted->message,
                        "--max-contacts");
    }
    arena_free(&memory);
    sim_destroy(world);
}

// A server looks a player's body up first, so only the engine can be given a name that makes up the size.
static void a_player_schedules_commands_of_at_most_a_kibibyte(void **state) {
    (void)state;
    enum { ENVELOPE = 11 }; // the tick, and three tags with their lengths
    sim *world = test_world_create(PAIR);
    fault why;
    for (int size = 1024; size <= 1025; size++)
        assert_int_equal(test_world_try_as(world, 1, &why, "{'atTick': 9, 'clearTargets': {'body': 'n%0*d'}}",
                                           size - ENVELOPE - 1, 0),
                         size == 1024);
    assert_contains(why.message, "1024 bytes");
    sim_destroy(world);
}

#define DUMBBELL                                                                                             \
    "'shapes': [{'circle': {'radius': 0.2, 'center': {'x': 1}}}, {'circle': {'radius': 0.2, 'center': "      \
    "{'x': -1}}}]"

static void a_pile_cannot_be_made_by_spawn_batch_or_teleport(void **state) {
    (void)state;
    sim *world = test_world_create("{'bodies': [{'position': {'x': 9}, " DUMBBELL "}]}");
    for (int i = 0; i < 199; i++)
        test_world_do(world, "{'spawn': {" DUMBBELL "}}");
    expect_limit(world,
                 "{'batch': {'commands': [{'teleport': {'body': 1, 'position': {}}}, {'spawn': {" DUMBBELL
                 "}}]}}",
                 "on top of");
    test_world_do(world, "{'batch': {'commands': [{'destroyBody': {'body': 2}}, {'spawn': {" DUMBBELL
                         "}}, {'spawn': {" DUMBBELL "}}]}}");
    expect_limit(world, "{'spawn': {'type': 'kinematic', " DUMBBELL "}}", "on top of");
    expect_limit(world, "{'teleport': {'body': 1, 'position': {}}}", "on top of");
    sim_destroy(world);
}

static void a_pile_of_ghosts_cannot_be_made_solid(void **state) {
    (void)state;
    sim *world = test_world_create("{}");
    for (int i = 0; i < 210; i++)
        test_world_do(
            world,
            "{'spawn': {'position': {'x': %g}, 'velocity': {'x': %g}, 'shapes': [{'circle': {'radius': "
            "0.1}, 'filter': {'mask': 0}}]}}",
            i * 0.02, i * -0.12);
    test_world_step(world, 10);
    expect_limit(world, "{'updateBody': {'body': 1, 'filter': {}}}", "on top of");
    test_world_do(world, "{'updateBody': {'body': 1, 'filter': {'group': -1}}}");
    sim_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_joints_and_scheduled_commands_are_counted),
        cmocka_unit_test(spawns_are_counted_each_tick_while_the_world_runs),
        cmocka_unit_test(contacts_and_query_work_are_counted),
        cmocka_unit_test(a_player_schedules_commands_of_at_most_a_kibibyte),
        cmocka_unit_test(a_pile_cannot_be_made_by_spawn_batch_or_teleport),
        cmocka_unit_test(a_pile_of_ghosts_cannot_be_made_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
