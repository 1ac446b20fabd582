// Properties, prefabs' instances, teleports and short-lived bodies in snapshots.

#include "mirrored_world.h"

#include "message.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"
#define GAME                                                                                                 \
    "{'properties': {'round': 1}, 'prefabs': {'bullet': {'bullet': true, 'team': 1, 'lifetime': 60, "        \
    "'destroyOnContact': true,"                                                                              \
    "'shapes': [{'circle': {'radius': 0.1}}]}, 'spark': {'lifetime': 1, 'properties': {'heat': 9}, " BALL    \
    "}}, 'bodies': ["                                                                                        \
    "{'name': 'hero', 'seat': true, 'properties': {'health': 100, 'hat': 'cone', 'ready': true}, " BALL "}," \
    "{'name': 'far', 'position': {'x': 50}, 'properties': {'loot': 3}, " BALL "}]}"

enum { HERO = 1, FAR, FIRST_SPAWNED };

// Two viewers: a plain one, and a compact one that takes instances.
static int setup(void **state) {
    mirrored_world *mirrored = *state = alloc(sizeof *mirrored);
    mirrored_world_open(mirrored, test_world_create(GAME));
    mirrored_world_enter(mirrored, (encoding){0}, PB_ROLE_BACKEND, 0);
    mirrored_world_enter(mirrored, (encoding){COMPACT_NEWEST, true}, PB_ROLE_BACKEND, 0);
    mirrored_world_play(mirrored, 20); // All are asleep by then.
    return 0;
}

static int teardown(void **state) {
    mirrored_world_close(*state);
    free(*state);
    return 0;
}

#define EACH_VIEWER(each, mirrored) for (viewer *each = (mirrored)->viewers; each->present; each++)

static void only_changes_are_sent(void **state) {
    mirrored_world *mirrored = *state;
    size_t idle = mirrored->last.size;
    EACH_VIEWER(each, mirrored) {
        assert_string_equal(viewer_properties(each, HERO), "hat=cone health=100 ready=true");
        assert_string_equal(viewer_properties(each, 0), "round=1");
    }
    test_world_do(
        mirrored->world,
        "{'setProperties': {'body': 'hero', 'values': {'health': 90, 'hat': 'cone', 'ready': null}}}");
    mirrored_world_play(mirrored, 1);
    arena memory = {0};
    const pb_snapshot *last =
        message_decode(&pb_snapshot_descriptor, mirrored->last.data, mirrored->last.size, &memory);
    assert_true(last->n_properties == 1 && last->properties[0]->n_values == 1 &&
                last->properties[0]->n_removed == 1);
    arena_free(&memory);
    EACH_VIEWER(each, mirrored)
    assert_string_equal(viewer_properties(each, HERO), "hat=cone health=90");
    mirrored_world_play(mirrored, 1);
    assert_int_equal(mirrored->last.size, idle);
}

static void a_paused_world_sends_a_change_of_property(void **state) {
    mirrored_world *mirrored = *state;
    mirrored_world_publish(mirrored, false);
    test_world_do(mirrored->world, "{'setProperties': {'values': {'round': 2}}}");
    mirrored_world_publish(mirrored, false);
    EACH_VIEWER(each, mirrored)
    assert_string_equal(viewer_properties(each, 0), "round=2");
}

static void late_joiners_slow_readers_and_newly_seen_bodies_get_current_values(void **state) {
    mirrored_world *mirrored = *state;
    viewer *near =
        mirrored_world_join(mirrored, true, 0, "{'area': {'width': 9, 'height': 9, 'center': {}}}");
    mirrored_world_play(mirrored, 1);
    mirrored->viewers[0].stalled = true;
    mirrored_world_join(mirrored, false, 0, "{}"); // which keeps that one's feed going
    for (int i = 0; i < 3; i++) {
        test_world_do(mirrored->world,
                      "{'setProperties': {'body': 'far', 'values': {'loot': null, 'gold': %d}}}", i);
        mirrored_world_play(mirrored, 1);
    }
    assert_string_equal(viewer_properties(near, FAR), "");
    mirrored->viewers[0].stalled = false;
    mirrored_world_join(mirrored, true, 0, "{}");
    test_world_do(mirrored->world, "{'teleport': {'body': 'far', 'position': {'x': 3}}}");
    mirrored_world_play(mirrored, 1);
    EACH_VIEWER(each, mirrored)
    assert_string_equal(viewer_properties(each, FAR), "gold=2");
}

// Spawns moving bodies, and joins with a budget that cannot keep up with them.
static viewer *join_beyond_budget(mirrored_world *mirrored, int count) {
    for (int i = 0; i < count; i++)
        test_world_do(mirrored->world,
                      "{'spawn': {'position': {'x': %d, 'y': 5}, 'velocity': {'y': 1}, " BALL "}}", 2 * i);
    return mirrored_world_join(mirrored, false, 0, "{'byteBudget': 2000}");
}

static void under_a_budget_a_property_comes_with_its_pose(void **state) {
    mirrored_world *mirrored = *state;
    enum { COUNT = 20 };
    const viewer *each = join_beyond_budget(mirrored, COUNT);
    size_t waited = 0;
    for (int beat = 0; beat < 30; beat++) {
        test_world_step(mirrored->world, 3);
        for (uint32_t id = FIRST_SPAWNED; id < FIRST_SPAWNED + COUNT; id++)
            test_world_do(mirrored->world, "{'setProperties': {'body': %u, 'values': {'tick': %ju}}}", id,
                          (uintmax_t)sim_tick(mirrored->world));
        mirrored_world_publish(mirrored, true);
        for (uint32_t id = FIRST_SPAWNED; each->fresh && id < FIRST_SPAWNED + COUNT; id++) {
            assert_int_equal(property_table_get(&each->mirror.properties, id, "tick").number,
                             viewer_body(each, id)->updated);
            waited += viewer_body(each, id)->updated < each->mirror.view.tick;
        }
    }
    assert_true(waited > COUNT);
}

static void a_full_snapshot_under_a_budget_leaves_no_property_behind(void **state) {
    mirrored_world *mirrored = *state;
    enum { COUNT = 20 };
    viewer *each = join_beyond_budget(mirrored, COUNT);
    mirrored_world_play(mirrored, 5);
    for (uint32_t id = FIRST_SPAWNED; id < FIRST_SPAWNED + COUNT; id++)
        test_world_do(mirrored->world, "{'setProperties': {'body': %u, 'values': {'stunned': true}}}", id);
    each->reader.version = 0; // as when it starts to predict
    for (int beat = 0; beat < 20 && each->full_snapshots < 2; beat++)
        mirrored_world_play(mirrored, 1);
    assert_int_equal(each->full_snapshots, 2);
    for (uint32_t id = FIRST_SPAWNED; id < FIRST_SPAWNED + COUNT; id++) {
        assert_string_equal(viewer_properties(each, id), "stunned=true");
        test_world_do(mirrored->world, "{'setProperties': {'body': %u, 'remove': ['stunned']}}", id);
    }
    mirrored_world_publish(mirrored, false);
    for (uint32_t id = FIRST_SPAWNED; id < FIRST_SPAWNED + COUNT; id++)
        assert_string_equal(viewer_properties(each, id), "");
}

static void a_teleport_is_flagged_once_and_a_push_is_not(void **state) {
    mirrored_world *mirrored = *state;
    test_world_do(mirrored->world, "{'teleport': {'body': 'hero', 'position': {'y': 0.1}}}");
    test_world_do(mirrored->world, "{'teleport': {'body': 'far', 'velocity': {'y': 1}}}");
    assert_true(sim_rebuild(mirrored->world, &(fault){0}));
    mirrored_world_play(mirrored, 1);
    EACH_VIEWER(each, mirrored)
    assert_true(each->mirror.teleported.count == 1 && each->mirror.teleported.items[0] == HERO);
    mirrored_world_play(mirrored, 1);
    EACH_VIEWER(each, mirrored)
    assert_int_equal(each->mirror.teleported.count, 0);
}

static void spawning_a_prefab_costs_at_most_24_bytes(void **state) {
    mirrored_world *mirrored = *state;
    for (int i = 0; i < 200; i++) { // So that its id takes two bytes.
        test_world_do(mirrored->world, "{'spawn': {'name': 'x', 'type': 'static'}}");
        test_world_do(mirrored->world, "{'destroyBody': {'body': 'x'}}");
        mirrored_world_play(mirrored, 1);
    }
    size_t idle = mirrored->last.size;
    test_world_do(mirrored->world,
                  "{'spawnPrefab': {'prefab': 'bullet', 'position': {'x': -19.3, 'y': 12.7}, 'angle': 2.5,"
                  "'velocity': {'x': -24, 'y': 18}, 'team': 2}}");
    mirrored_world_play(mirrored, 1);
    print_message("An instance took %zu bytes.\n", mirrored->last.size - idle);
    assert_in_range(mirrored->last.size - idle, 1, 24);
    EACH_VIEWER(each, mirrored) {
        const detent_body *bullet = viewer_body(each, FIRST_SPAWNED + 200);
        assert_true(bullet->shape_count == 1 &&
                    bullet->mass == viewer_body(mirrored->viewers, bullet->id)->mass);
        assert_string_equal(mirror_find_extras(&each->mirror, bullet->id)->prefab, "bullet");
    }
}

static void an_instance_has_its_own_name_and_team_and_is_spelled_out_once_updated(void **state) {
    mirrored_world *mirrored = *state;
    test_world_do(mirrored->world,
                  "{'spawnPrefab': {'prefab': 'bullet', 'name': 'b', 'team': 0, 'position': {'y': 5}}}");
    test_world_do(mirrored->world, "{'spawnPrefab': {'prefab': 'bullet', 'position': {'y': 9}}}");
    test_world_do(mirrored->world, "{'updateBody': {'body': %d, 'opaque': true}}", FIRST_SPAWNED + 1);
    mirrored_world_play(mirrored, 1);
    mirrored_world_enter(mirrored, (encoding){COMPACT_NEWEST, true}, PB_ROLE_BACKEND, 0);
    mirrored_world_play(mirrored, 1);
    EACH_VIEWER(each, mirrored) {
        assert_string_equal(viewer_body(each, FIRST_SPAWNED)->name, "b");
        assert_int_equal(mirror_find_extras(&each->mirror, FIRST_SPAWNED)->team, 0);
        assert_int_equal(mirror_find_extras(&each->mirror, FIRST_SPAWNED + 1)->shape_flags.count, 1);
    }
}

static void a_body_that_lives_between_two_snapshots_is_shown_once(void **state) {
    mirrored_world *mirrored = *state;
    const viewer *elsewhere =
        mirrored_world_join(mirrored, true, 0, "{'area': {'width': 9, 'height': 9, 'center': {'x': 50}}}");
    mirrored_world_play(mirrored, 1);
    test_world_do(mirrored->world,
                  "{'spawnPrefab': {'prefab': 'spark', 'position': {'y': 5}, 'velocity': {'x': 30}}}");
    test_world_do(mirrored->world, "{'spawn': {'name': 'mistake', 'position': {'y': 9}, " BALL "}}");
    test_world_do(mirrored->world, "{'destroyBody': {'body': 'mistake'}}");
    mirrored_world_play(mirrored, 1);
    assert_null(sim_body_with_id(mirrored->world, FIRST_SPAWNED));
    assert_int_equal(elsewhere->mirror.view.body_count, 1);
    for (const viewer *each = mirrored->viewers; each != elsewhere; each++) {
        assert_int_equal(each->mirror.view.body_count, 3);
        assert_near(viewer_body(each, FIRST_SPAWNED)->position.x, 0.5, 0.01);
        assert_string_equal(viewer_properties(each, FIRST_SPAWNED), "heat=9");
    }
    mirrored_world_play(mirrored, 1);
    for (const viewer *each = mirrored->viewers; each != elsewhere; each++)
        assert_true(ids_contain(each->mirror.view.destroyed, FIRST_SPAWNED) &&
                    each->mirror.view.body_count == 2);
    mirrored_world_play(mirrored, 1);
    assert_int_equal(mirrored->viewers->mirror.view.body_count, 2);
}

static void a_body_that_was_sent_in_life_is_not_shown_again(void **state) {
    mirrored_world *mirrored = *state;
    test_world_do(mirrored->world, "{'spawnPrefab': {'prefab': 'bullet', 'position': {'y': 5}}}");
    mirrored_world_play(mirrored, 1);
    test_world_do(mirrored->world, "{'destroyBody': {'body': %d}}", FIRST_SPAWNED);
    for (int i = 0; i < 2; i++) {
        mirrored_world_play(mirrored, 1);
        EACH_VIEWER(each, mirrored)
        assert_null(viewer_body(each, FIRST_SPAWNED));
    }
}

static void a_flood_of_short_lives_is_cut_down_to_the_latest(void **state) {
    mirrored_world *mirrored = *state;
    sim_set_paused(mirrored->world, true);
    enum { COUNT = 3000 };
    for (int i = 0; i < COUNT; i++) {
        test_world_do(mirrored->world,
                      "{'spawnPrefab': {'prefab': 'spark', 'name': 'x', 'position': {'y': 5}}}");
        test_world_do(mirrored->world, "{'destroyBody': {'body': 'x'}}");
    }
    mirrored_world_publish(mirrored, false);
    assert_in_range(mirrored->viewers->mirror.view.body_count - 2, 512, 1024);
    assert_non_null(viewer_body(mirrored->viewers, FAR + COUNT));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(only_changes_are_sent, setup, teardown),
        cmocka_unit_test_setup_teardown(a_paused_world_sends_a_change_of_property, setup, teardown),
        cmocka_unit_test_setup_teardown(late_joiners_slow_readers_and_newly_seen_bodies_get_current_values,
                                        setup, teardown),
        cmocka_unit_test_setup_teardown(under_a_budget_a_property_comes_with_its_pose, setup, teardown),
        cmocka_unit_test_setup_teardown(a_full_snapshot_under_a_budget_leaves_no_property_behind, setup,
                                        teardown),
        cmocka_unit_test_setup_teardown(a_teleport_is_flagged_once_and_a_push_is_not, setup, teardown),
        cmocka_unit_test_setup_teardown(spawning_a_prefab_costs_at_most_24_bytes, setup, teardown),
        cmocka_unit_test_setup_teardown(an_instance_has_its_own_name_and_team_and_is_spelled_out_once_updated,
                                        setup, teardown),
        cmocka_unit_test_setup_teardown(a_body_that_lives_between_two_snapshots_is_shown_once, setup,
                                        teardown),
        cmocka_unit_test_setup_teardown(a_body_that_was_sent_in_life_is_not_shown_again, setup, teardown),
        cmocka_unit_test_setup_teardown(a_flood_of_short_lives_is_cut_down_to_the_latest, setup, teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
