// Prefabs, and bodies that end by themselves.

#include "message.h"
#include "sim_game.h"
#include "test_world.h"

#define SCENE                                                                                                \
    "{'bounds': {'lower': {'x': 50, 'y': -50}}, 'prefabs': {"                                                \
    "'bullet': {'bullet': true, 'lifetime': 60, 'destroyOnContact': true, 'properties': {'damage': 5, "      \
    "'kind': 'lead'},"                                                                                       \
    " 'shapes': [{'circle': {'radius': 0.1}}]},"                                                             \
    "'coin': {'type': 'static', 'destroyOnContact': true, 'shapes': [{'circle': {'radius': 0.5}, 'sensor': " \
    "true}]}},"                                                                                              \
    " 'bodies': [{'name': 'gun', 'position': {'x': 100}, 'angle': 1.5707963, 'velocity': {'x': 2}, " SQUARE  \
    "}]}"

static bool exists(const sim *world, const char *name) {
    return sim_body_find(world, PB_NEW(ref, .by_case = PB_REF_BY_NAME, .name = (char *)name), &(fault){0});
}

static void it_is_placed_in_another_bodys_frame_and_never_hits_that_one(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world, "{'spawnPrefab': {'prefab': 'bullet', 'name': 'b', 'relativeTo': 'gun', 'position': "
                         "{'x': -1}, 'angle': 0.5,"
                         " 'velocity': {'x': 3}, 'team': 2, 'properties': {'damage': 9, 'by': 'me'}}}");
    assert_near(vec2_distance(test_world_position(world, "b"), vec2_of(100, -1)), 0, 1e-5);
    assert_near(test_world_body(world, "b").angle, 0.5 + M_PI_2, 1e-5);
    const sim_entity *bullet = test_world_entity(world, "b");
    assert_int_equal(sim_body_team(bullet), 2);
    assert_string_equal(sim_prefab_at(world, sim_body_prefab(bullet) - 1)->name, "bullet");
    assert_int_equal(sim_body_properties(bullet)->list.count, 3);
    assert_near(sim_body_properties(bullet)->list.items[1].value.number, 9, 0);
    test_world_step(world, 20);
    world = test_world_restart(world); // while it is inside the gun
    test_world_step(world, 20);
    assert_near(vec2_distance(test_world_velocity(world, "b"), vec2_of(2, 3)), 0, 1e-5);
    test_world_do(world, "{'spawnPrefab': {'prefab': 'bullet', 'position': {'x': 60}}}");
    sim_destroy(world);
}

static void a_body_lives_for_its_lifetime_even_across_a_restart(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world,
                  "{'atTick': 5, 'spawnPrefab': {'prefab': 'bullet', 'name': 'b', 'position': {'x': 60}}}");
    for (int tick = 1; tick <= 70; tick++) {
        test_world_step(world, 1);
        world = tick % 16 ? world : test_world_restart(world);
        assert_int_equal(exists(world, "b"), tick >= 5 && tick < 65);
    }
    sim_destroy(world);
}

static void a_bullet_is_there_when_its_contact_is_told_and_gone_a_tick_later(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    sim_report_contacts(world, 0);
    test_world_do(world, "{'spawn': {'type': 'static', 'position': {'x': 65}, " SQUARE "}}");
    test_world_do(world, "{'spawn': {'type': 'static', 'position': {'x': 62}, 'shapes': [{'circle': "
                         "{'radius': 1}, 'sensor': true}]}}");
    test_world_do(
        world,
        "{'spawnPrefab': {'prefab': 'bullet', 'name': 'b', 'position': {'x': 60}, 'velocity': {'x': 30}}}");
    test_world_step(world, 9);
    assert_int_equal(test_world_only_event(world, PB_EVENT_KIND_CONTACT)->tick, 9);
    assert_true(exists(world, "b"));
    test_world_step(world, 1);
    assert_false(exists(world, "b"));
    sim_destroy(world);
}

static void a_coin_goes_when_a_body_enters_it(void **state) {
    (void)state;
    sim *world = test_world_create(SCENE);
    test_world_do(world, "{'spawnPrefab': {'prefab': 'coin', 'name': 'c', 'position': {'x': 103}}}");
    test_world_step(world, 50);
    assert_true(exists(world, "c"));
    test_world_step(world, 20);
    assert_false(exists(world, "c"));
    assert_int_equal(test_world_count_events(world, PB_EVENT_KIND_SENSOR_ENTERED), 1);
    sim_destroy(world);
}

static void a_bad_spawn_is_refused_by_name(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"'prefab': 'bulet'",
         "spawnPrefab.prefab: there is no prefab named \"bulet\"; did you mean \"bullet\"?"},
        {"'prefab': 'bullet'", "position: must be within the world's bounds"},
        {"'prefab': 'bullet', 'relativeTo': 'gnu'", "relativeTo: there is no body named"},
        {"'prefab': 'bullet', 'relativeTo': 'gun', 'position': {'y': 60}", "position: must be within"},
        {"'prefab': 'bullet', 'relativeTo': 'gun', 'velocity': {'y': -119}", "velocity"},
        {"'prefab': 'bullet', 'relativeTo': 'gun', 'name': 'gun'", "name"},
        {"'prefab': 'bullet', 'relativeTo': 'gun', 'team': 70000", "team"},
        {"'prefab': 'coin', 'relativeTo': 'gun', 'velocity': {'x': 1}", "must be zero for a static body"}};
    sim *world = test_world_create(SCENE);
    for (size_t i = 0; i < 2 * COUNT_OF(rows); i++) {
        fault why;
        assert_false(i % 2 ? test_world_try(world, &why, "{'batch': {'commands': [{'spawnPrefab': {%s}}]}}",
                                            rows[i / 2][0])
                           : test_world_try(world, &why, "{'spawnPrefab': {%s}}", rows[i / 2][0]));
        assert_contains(fault_describe(&why).text, rows[i / 2][1]);
    }
    assert_int_equal(sim_body_count(world), 1);
    test_world_do(world,
                  "{'batch': {'commands': [{'spawnPrefab': {'prefab': 'coin', 'relativeTo': 'gun'}}]}}");
    sim_destroy(world);
}

static void a_bad_prefab_refuses_the_scene(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"'a': {}", "prefabs.a.shapes: a dynamic body needs a shape"},
        {"'a': {'name': 'b', " SQUARE "}", "prefabs.a.name"},
        {"'': {" SQUARE "}", "needs a name"},
        {"'a': {'lifetime': 3000000000, " SQUARE "}", "prefabs.a.lifetime"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        fault why;
        assert_null(test_world_try_create(&why, "{'prefabs': {%s}}", rows[i][0]));
        assert_contains(fault_describe(&why).text, rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_placed_in_another_bodys_frame_and_never_hits_that_one),
        cmocka_unit_test(a_body_lives_for_its_lifetime_even_across_a_restart),
        cmocka_unit_test(a_bullet_is_there_when_its_contact_is_told_and_gone_a_tick_later),
        cmocka_unit_test(a_coin_goes_when_a_body_enters_it),
        cmocka_unit_test(a_bad_spawn_is_refused_by_name),
        cmocka_unit_test(a_bad_prefab_refuses_the_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
