// How the versions of the compact format are chosen, and what the second does that the first does not.

#include "message.h"
#include "mirrored_world.h"

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"
#define LURKER "'team': 2, 'visibility': 'lineOfSight', " BALL

static void a_join_gets_the_newest_version_that_both_ends_have(void **state) {
    (void)state;
    pb_join *join = PB_NEW(join, .compact = true);
    assert_int_equal(encoding_of(join).compact, 1);
    const uint32_t asked[] = {0, 1, 2, UINT32_MAX}, given[] = {1, 1, 2, COMPACT_NEWEST};
    for (size_t i = 0; i < COUNT_OF(asked); i++) {
        PB_SET(join, compact_version, asked[i]);
        assert_int_equal(encoding_of(join).compact, given[i]);
    }
    join->compact = false;
    assert_int_equal(encoding_of(join).compact, 0);
}

static void assert_same_bodies(const viewer *a, const viewer *b) {
    assert_int_equal(a->mirror.view.tick, b->mirror.view.tick);
    assert_int_equal(a->mirror.view.body_count, b->mirror.view.body_count);
    const decoded_body *first = a->mirror.compact.bodies.items, *second = b->mirror.compact.bodies.items;
    for (size_t i = 0; i < a->mirror.view.body_count; i++) {
        assert_int_equal(first[i].id, second[i].id);
        assert_memory_equal(first[i].body.pose, second[i].body.pose, sizeof first[i].body.pose);
        assert_memory_equal(first[i].body.rate, second[i].body.rate, sizeof first[i].body.rate);
        assert_int_equal(first[i].body.asleep, second[i].body.asleep);
    }
}

// Each of the first four seats has a view of its own, and all see everything.
static sim *yard(void) {
    sim *world = test_world_create(
        "{'prefabs': {'shot': {'lifetime': 20, 'team': 1, 'visibility': 'lineOfSight', " BALL "}}}");
    for (int i = 0; i < 36; i++)
        test_world_do(world,
                      "{'spawn': {'seat': %s, 'position': {'x': %d, 'y': %d}, 'linearDamping': 0.5, "
                      "'angularDamping': 2, " SQUARE "}}",
                      i < 4 ? "true" : "false", i % 6 * 4, i / 6 * 4);
    return world;
}

static void version_2_gives_the_same_integers_in_fewer_bytes(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, yard());
    viewer *first = mirrored_world_enter(&mirrored, (encoding){1, true}, PB_ROLE_PLAYER, 1),
           *second = mirrored_world_enter(&mirrored, (encoding){2, true}, PB_ROLE_PLAYER, 2);
    mirrored_world_enter(&mirrored, (encoding){2, true}, PB_ROLE_SPECTATOR, 0);
    mirrored_world_play(&mirrored, 1);
    first->bytes = second->bytes = 0;
    for (int beat = 0; beat < 200; beat++) {
        test_world_do(mirrored.world,
                      "{'teleport': {'body': %d, 'velocity': {'x': %d, 'y': %d}, 'angularVelocity': %d}}",
                      1 + beat * 7 % 36, beat % 5 - 2, beat % 7 - 3, beat % 9 - 4);
        if (beat % 4 == 0)
            test_world_do(mirrored.world,
                          "{'spawnPrefab': {'prefab': 'shot', 'team': %d, 'position': {'y': -9}}}", beat % 3);
        if (beat == 50) // to a feed of its own
            mirrored_world_enter(&mirrored, (encoding){2, true}, PB_ROLE_PLAYER, 3);
        if (beat == 70) // to a shared one, by a keyframe
            mirrored_world_enter(&mirrored, (encoding){2, true}, PB_ROLE_SPECTATOR, 0);
        mirrored_world_play(&mirrored, 1);
        for (const viewer *each = second; each->present; each++)
            assert_same_bodies(first, each);
    }
    assert_true(second->bytes < first->bytes * 2 / 3);
    mirrored_world_close(&mirrored);
}

// Nothing touches, so the course is the same on any machine. The bytes are from a server that had no other
// version.
static void version_1_keeps_its_bytes(void **state) {
    (void)state;
    static const char *const expected[] = {"08034204c12fd7f8", "08064204c9f5fd80", "08094208d7d488f8949f2b04",
                                           "080c3201024204c9fbdd80", "080f4203effaf0"};
    mirrored_world mirrored;
    mirrored_world_open(
        &mirrored,
        test_world_create(
            "{'bodies': [{'velocity': {'x': 3}, 'linearDamping': 2, " BALL "},"
            "{'type': 'static', 'position': {'y': -9}}, {'position': {'y': 9}, 'angularVelocity': 1, " BALL
            "}]}"));
    mirrored_world_enter(&mirrored, (encoding){.compact = 1}, PB_ROLE_BACKEND, 0);
    mirrored_world_publish(&mirrored, false);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        if (i == 2)
            test_world_do(mirrored.world, "{'teleport': {'body': 3, 'velocity': {'x': 2, 'y': 1}}}");
        if (i == 3)
            test_world_do(mirrored.world, "{'destroyBody': {'body': 2}}");
        test_world_step(mirrored.world, 3);
        mirrored_world_publish(&mirrored, false);
        buffer hex = {0};
        for (size_t k = 0; k < mirrored.last.size; k++)
            buffer_print(&hex, "%02x", mirrored.last.data[k]);
        assert_string_equal(hex.data, expected[i]);
        buffer_free(&hex);
    }
    mirrored_world_close(&mirrored);
}

enum { EYE = 1, WALL, FIRST_LURKER };

static int setup(void **state) {
    mirrored_world *mirrored = *state = alloc(sizeof *mirrored);
    mirrored_world_open(mirrored,
                        test_world_create("{'bodies': [{'seat': true, 'team': 1, " BALL "},"
                                          "{'type': 'static', 'shapes': [{'box': {'width': 1, 'height': 99, "
                                          "'center': {'x': 5}}, 'opaque': true}]},"
                                          "{'name': 'lurker', 'position': {'x': 20}, " LURKER "}]}"));
    mirrored_world_enter(mirrored, (encoding){.compact = 2}, PB_ROLE_PLAYER, EYE);
    mirrored_world_publish(mirrored, false);
    return 0;
}

static int teardown(void **state) {
    mirrored_world_close(*state);
    free(*state);
    return 0;
}

static void place(mirrored_world *mirrored, uint32_t id, bool in_sight) {
    test_world_do(mirrored->world, "{'teleport': {'body': %u, 'position': {'x': %d}}}", id,
                  in_sight ? -20 : 20);
}

// Takes a body out of sight and back. Returns how many definitions that took.
static size_t peek(mirrored_world *mirrored, uint32_t id) {
    for (int in_sight = 0; in_sight < 2; in_sight++) {
        place(mirrored, id, in_sight);
        mirrored_world_publish(mirrored, false);
        assert_int_equal(viewer_body(mirrored->viewers, id) != NULL, in_sight);
    }
    arena memory = {0};
    const pb_snapshot *sent =
        message_decode(&pb_snapshot_descriptor, mirrored->last.data, mirrored->last.size, &memory);
    size_t count = sent->n_prefabs + sent->n_added_bodies;
    arena_free(&memory);
    return count;
}

static void a_body_that_comes_back_into_sight_is_not_defined_again_unless_it_has_changed(void **state) {
    mirrored_world *mirrored = *state;
    const viewer *eye = mirrored->viewers;
    assert_int_equal(peek(mirrored, FIRST_LURKER), 1);
    assert_int_equal(peek(mirrored, FIRST_LURKER), 0);
    assert_string_equal(viewer_body(eye, FIRST_LURKER)->name, "lurker");
    assert_int_equal(mirror_find_extras(&eye->mirror, FIRST_LURKER)->team, 2);
    assert_null(mirror_find_extras(&eye->mirror, FIRST_LURKER)->prefab);

    test_world_do(mirrored->world, "{'updateBody': {'body': 'lurker', 'team': 3}}");
    assert_int_equal(peek(mirrored, FIRST_LURKER), 1);
    assert_int_equal(mirror_find_extras(&eye->mirror, FIRST_LURKER)->team, 3);
    assert_int_equal(peek(mirrored, FIRST_LURKER), 0);
}

static void a_definition_is_sent_again_after_a_keyframe(void **state) {
    mirrored_world *mirrored = *state;
    assert_int_equal(peek(mirrored, FIRST_LURKER), 1);
    mirrored->viewers->reader.version = 0; // as if it had missed a snapshot
    mirrored_world_publish(mirrored, false);
    assert_int_equal(mirrored->viewers->full_snapshots, 2);
    assert_int_equal(peek(mirrored, FIRST_LURKER), 1);
}

static void more_bodies_than_spare_numbers_each_keep_their_own_definition(void **state) {
    enum { COUNT = 150 };
    mirrored_world *mirrored = *state;
    for (uint32_t id = FIRST_LURKER + 1; id <= COUNT; id++)
        test_world_do(mirrored->world, "{'spawn': {'name': 'n%u', 'position': {'x': 20}, " LURKER "}}", id);
    for (uint32_t round = 0; round < 6; round++) {
        for (uint32_t id = FIRST_LURKER + 1; id <= COUNT; id++)
            place(mirrored, id, round == 0 || (id + round) % 3 == 0);
        mirrored_world_publish(mirrored, false);
        for (uint32_t id = FIRST_LURKER + 1; id <= COUNT; id++) {
            if (round == 0 || (id + round) % 3 == 0)
                assert_int_equal(strtoul(viewer_body(mirrored->viewers, id)->name + 1, NULL, 10), id);
        }
    }
}

// To sort the table anew for each of these would hang a client.
static void a_mirror_takes_a_great_many_prefabs_in_any_order(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    pb_body_info *infos = alloc(COUNT * sizeof *infos);
    pb_body_info **list = (pb_body_info **)alloc(COUNT * sizeof(pb_body_info *));
    pb_body *common = PB_NEW(body), *rare = PB_NEW(body, .name = "rare");
    for (uint32_t i = 0; i < COUNT; i++) {
        infos[i] = *PB_NEW(body_info, .id = COUNT - i, .body = COUNT - i == 7 ? rare : common);
        list[i] = &infos[i];
    }
    pb_instance *instance = PB_NEW(instance, .id = 1, .prefab = 7, .name = "");
    pb_snapshot *snapshot = PB_NEW(snapshot, .prefabs = list, .n_prefabs = COUNT,
                                   .added_instances = &instance, .n_added_instances = 1);
    prefab_table table;
    prefab_table_init(&table);
    assert_true(prefab_table_expand(&table, snapshot));
    assert_string_equal(snapshot->added_bodies[0]->body->name, "rare");
    prefab_table_free(&table);
    free((void *)list);
    free(infos);
}

#define SIGHT_TEST(name) cmocka_unit_test_setup_teardown(name, setup, teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_join_gets_the_newest_version_that_both_ends_have),
        cmocka_unit_test(version_1_keeps_its_bytes),
        cmocka_unit_test(version_2_gives_the_same_integers_in_fewer_bytes),
        cmocka_unit_test(a_mirror_takes_a_great_many_prefabs_in_any_order),
        SIGHT_TEST(a_body_that_comes_back_into_sight_is_not_defined_again_unless_it_has_changed),
        SIGHT_TEST(a_definition_is_sent_again_after_a_keyframe),
        SIGHT_TEST(more_bodies_than_spare_numbers_each_keep_their_own_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
