// Areas, rates and budgets.

#include "mirrored_world.h"

#include <stdio.h>

#define BALL "'shapes': [{'circle': {'radius': 0.5}}]"
#define AROUND_ORIGIN "'area': {'width': 20, 'height': 10, 'center': {}}"

static void move_to(mirrored_world *mirrored, uint32_t id, double x) {
    test_world_do(mirrored->world, "{'teleport': {'body': %u, 'position': {'x': %g}}}", id, x);
    mirrored_world_play(mirrored, 1);
}

static void entering_brings_all_and_leaving_differs_from_being_destroyed(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(
        &mirrored, test_world_create(
                       "{'bodies': [{'name': 'ball', 'userData': 'hi', 'position': {'x': 50}, " BALL "}]}"));
    const viewer *each = mirrored_world_join(&mirrored, true, 0, "{" AROUND_ORIGIN "}");
    const detent_world *seen = &each->mirror.view;
    mirrored_world_play(&mirrored, 1);
    assert_int_equal(seen->body_count, 0);
    move_to(&mirrored, 1, 3);
    assert_true(ids_contain(seen->appeared, 1));
    assert_string_equal(viewer_body(each, 1)->user_data, "hi");
    move_to(&mirrored, 1, 50);
    assert_true(ids_contain(seen->left, 1) && seen->destroyed.count == 0 && seen->body_count == 0);
    move_to(&mirrored, 1, 3);
    test_world_do(mirrored.world, "{'destroyBody': {'body': 1}}");
    mirrored_world_play(&mirrored, 1);
    assert_true(ids_contain(seen->destroyed, 1) && seen->left.count == 0);
    mirrored_world_close(&mirrored);
}

static void nothing_flickers_at_the_edge(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, test_world_create("{'bodies': [{'position': {'x': 11}, " BALL "}]}"));
    const viewer *each = mirrored_world_join(&mirrored, true, 0, "{" AROUND_ORIGIN "}");
    const struct {
        double x;
        bool seen;
    } path[] = {{10.6, false}, {10.4, true},  {10.6, true}, {12.4, true},
                {10.4, true},  {12.6, false}, {10.6, false}};
    for (size_t i = 0; i < COUNT_OF(path); i++) {
        move_to(&mirrored, 1, path[i].x);
        assert_int_equal(each->mirror.view.body_count, path[i].seen);
    }
    mirrored_world_close(&mirrored);
}

static void a_long_wall_is_seen_from_anywhere_along_it(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(&mirrored,
                        test_world_create("{'bodies': [{'type': 'static', 'shapes': [{'chain': {'vertices': "
                                          "[{}, {'x': 500}, {'x': 500, 'y': 500}]}}]}]}"));
    for (int y = 0; y <= 100; y += 100) {
        const viewer *each = mirrored_world_join(
            &mirrored, true, 0, "{'area': {'width': 9, 'height': 9, 'center': {'x': 400, 'y': %d}}}", y);
        mirrored_world_play(&mirrored, 1);
        assert_int_equal(each->mirror.view.body_count, y == 0);
    }
    mirrored_world_close(&mirrored);
}

static void a_scene_imposes_its_area_on_players_who_can_only_narrow_it(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(
        &mirrored,
        test_world_create("{'playerArea': {'width': 20, 'height': 20}, 'bodies': [{'seat': true, " BALL "},"
                          "{'position': {'x': 8}, " BALL "}, {'position': {'x': 30}, " BALL "}]}"));
    const viewer *watcher = mirrored_world_join(&mirrored, true, 0, "{}");
    viewer *player = mirrored_world_join(&mirrored, true, 1, "{}");
    const struct {
        const char *interest;
        size_t seen;
    } asks[] = {
        {"{}", 2},
        {"{'area': {'width': 999, 'height': 999, 'margin': 999}}", 2},
        {"{'area': {'width': 5, 'height': 5, 'follow': 3}}", 1},
        {"{'area': {'width': 5, 'height': 5}}", 1},
        {"{}", 2},
    };
    for (size_t i = 0; i < COUNT_OF(asks); i++) {
        mirrored_world_set_interest(&mirrored, player, "%s", asks[i].interest);
        mirrored_world_play(&mirrored, 1);
        assert_int_equal(player->mirror.view.body_count, asks[i].seen);
        assert_non_null(viewer_body(player, 1));
        assert_null(viewer_body(player, 3));
    }
    assert_int_equal(watcher->mirror.view.body_count, 3);
    move_to(&mirrored, 1, 27);
    assert_true(viewer_body(player, 3) && !viewer_body(player, 2));

    test_world_do(mirrored.world, "{'destroyBody': {'body': 1}}");
    mirrored_world_set_interest(&mirrored, player, "{}");
    mirrored_world_play(&mirrored, 1);
    assert_true(viewer_body(player, 3) && !viewer_body(player, 2));
    mirrored_world_close(&mirrored);
}

static void a_lower_rate_gives_that_many_snapshots(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, test_world_create("{'bodies': [{'velocity': {'x': 0.1}, " BALL "}]}"));
    viewer *shared = mirrored_world_join(&mirrored, true, 0, "{'snapshotRate': 7}");
    viewer *own = mirrored_world_join(&mirrored, false, 0, "{'snapshotRate': 1, " AROUND_ORIGIN "}");
    mirrored_world_play(&mirrored, 1);
    shared->snapshots = own->snapshots = 0;
    mirrored_world_play(&mirrored, 10 * 20);
    assert_int_equal(shared->snapshots, 70);
    assert_int_equal(own->snapshots, 10);
    mirrored_world_close(&mirrored);
}

enum { CROWD = 200, SEAT = 1, NEAR_SLOW = 2, FAR_FAST = CROWD + 2, FAR_SLOW = CROWD + 1 };

// A line of spinning balls that leads away from a seat, and one that flies on beyond its end.
static sim *busy_world(const char *precision) {
    sim *world = test_world_create(
        "{'precision': {%s}, 'bodies': [{'seat': true, 'angularVelocity': 1, " BALL "}]}", precision);
    for (int i = 1; i <= CROWD; i++)
        test_world_do(world, "{'spawn': {'position': {'x': %d}, 'angularVelocity': 3, " BALL "}}", 2 * i);
    test_world_do(world, "{'spawn': {'position': {'x': %d}, 'velocity': {'x': 30}, " BALL "}}", 3 * CROWD);
    return world;
}

static void check_budget(encoding how, const char *precision, unsigned budget) {
    enum { SECONDS = 40 };
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, busy_world(precision));
    char json[32];
    snprintf(json, sizeof json, "{'byteBudget': %u}", budget);
    interest wanted;
    assert_true(mirrored_world_read_interest(&mirrored, SEAT, json, &wanted, &(fault){0}));
    viewer *each = mirrored.viewers;
    mirrored_world_add(&mirrored, each, (reader_profile){.encoding = how}, &wanted);
    mirrored_world_play(&mirrored, 1);
    assert_int_equal(each->mirror.view.body_count, CROWD + 2);
    each->bytes = each->snapshots = 0;
    size_t updates[FAR_FAST + 1] = {0};
    for (int beat = 0; beat < SECONDS * 20; beat++) {
        mirrored_world_play(&mirrored, 1);
        for (uint32_t id = 1; id <= FAR_FAST; id++)
            updates[id] += viewer_body(each, id)->updated + 3 > sim_tick(mirrored.world);
    }
    assert_in_range(each->bytes, 0.9 * budget * SECONDS, 1.005 * budget * SECONDS);
    assert_int_equal(updates[SEAT], each->snapshots);
    assert_true(updates[NEAR_SLOW] > 5 * updates[FAR_SLOW] && updates[FAR_FAST] > 2 * updates[FAR_SLOW]);
    for (uint32_t id = 1; id <= FAR_FAST; id++)
        assert_true(updates[id] >= 5);
    mirrored_world_publish(&mirrored, false); // which checks every body
    assert_true(each->fresh);
    mirrored_world_close(&mirrored);
}

static void under_a_budget_near_and_fast_bodies_go_first_and_none_starves(void **state) {
    (void)state;
    // At the usual precision, version 2 fits the whole world into the smallest budget.
    check_budget((encoding){.compact = 2}, "'angleSteps': 65536, 'angularVelocitySteps': 65536", 1000);
    check_budget((encoding){.compact = 1}, "", 1000);
    check_budget((encoding){0}, "", 4000);
}

static void a_body_larger_than_the_budget_still_arrives(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, busy_world(""));
    const viewer *each = mirrored_world_join(&mirrored, true, SEAT, "{'byteBudget': 1000}");
    mirrored_world_play(&mirrored, 1);
    test_world_do(mirrored.world, "{'spawn': {'position': {'y': 3}, 'userData': '%04000d', " BALL "}}", 0);
    mirrored_world_play(&mirrored, 40);
    assert_non_null(viewer_body(each, FAR_FAST + 1));
    assert_true(each->mirror.view.tick > 110);
    mirrored_world_close(&mirrored);
}

static void an_absurd_area_rate_or_budget_is_refused_by_name(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'area': {'center': {}}}", "area.width: must be 0.1 to 100000, got 0"},
        {"{'area': {'width': 1, 'height': 1e300, 'center': {}}}", "area.height: must be"},
        {"{'area': {'width': 1, 'height': 1, 'margin': -1, 'center': {}}}", "area.margin: must be"},
        {"{'area': {'width': 1, 'height': 1, 'center': {'x': 1e30}}}", "area.center.x: must be"},
        {"{'area': {'width': 1, 'height': 1, 'follow': 'ghost'}}", "area.follow: there is no body"},
        {"{'area': {'width': 1, 'height': 1}}", "area: needs a center or a body to follow"},
        {"{'snapshotRate': 0}", "snapshotRate: must be 1 to the world's 20, got 0"},
        {"{'snapshotRate': 21}", "snapshotRate: must be"},
        {"{'byteBudget': 0}", "byteBudget: must be 1000 to"},
        {"{'byteBudget': 4000000000}", "byteBudget: must be"},
    };
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, test_world_create("{}"));
    fault why;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        interest unused;
        assert_false(mirrored_world_read_interest(&mirrored, 0, cases[i][0], &unused, &why));
        assert_contains(fault_describe(&why).text, cases[i][1]);
    }
    mirrored_world_close(&mirrored);

    assert_null(test_world_try_create(&why, "{'playerArea': {'width': 5}}"));
    assert_string_equal(why.path, "playerArea.height");
    assert_null(test_world_try_create(&why, "{'precision': {'angleSteps': 3}}"));
    assert_string_equal(why.path, "precision.angleSteps");
    assert_null(test_world_try_create(&why, "{'precision': {'velocitySteps': 0}}"));
    assert_string_equal(why.path, "precision.velocitySteps");
}

static void clients_with_areas_take_turns_over_the_ticks(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(&mirrored, test_world_create("{}"));
    for (int i = 0; i < MAX_VIEWERS; i++)
        mirrored_world_join(&mirrored, true, 0, "{" AROUND_ORIGIN "}");
    for (int tick = 0; tick < 6; tick++) {
        test_world_step(mirrored.world, 1);
        assert_true(publisher_is_due(&mirrored.publisher));
        mirrored_world_publish(&mirrored, true);
        int served = 0;
        for (int i = 0; i < MAX_VIEWERS; i++)
            served += mirrored.viewers[i].fresh;
        assert_int_equal(served, MAX_VIEWERS / 3);
    }
    mirrored_world_close(&mirrored);
}

// A driven bob is kinematic for the while, so a joint may be left with no dynamic body.
static void a_joint_is_seen_once_whatever_the_types_of_its_bodies(void **state) {
    (void)state;
    mirrored_world mirrored;
    mirrored_world_open(
        &mirrored, test_world_create("{'bodies': [{'type': 'static'}, {'position': {'y': -1}, " SQUARE "},"
                                     " {'position': {'x': 2}, " SQUARE "}],"
                                     " 'pendulums': [{'body': 2, 'mode': 'driven', 'g': 9}],"
                                     " 'joints': [{'bodyA': 1, 'bodyB': 2, 'distance': {}},"
                                     " {'bodyA': 2, 'bodyB': 1, 'distance': {}},"
                                     " {'bodyA': 2, 'bodyB': 3, 'distance': {}},"
                                     " {'bodyA': 1, 'bodyB': 3, 'distance': {}}]}"));
    const viewer *watcher = mirrored_world_join(&mirrored, true, 0, "{" AROUND_ORIGIN "}");
    mirrored_world_publish(&mirrored, false);
    assert_int_equal(watcher->mirror.view.joint_count, 4);
    mirrored_world_close(&mirrored);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(entering_brings_all_and_leaving_differs_from_being_destroyed),
        cmocka_unit_test(nothing_flickers_at_the_edge),
        cmocka_unit_test(a_long_wall_is_seen_from_anywhere_along_it),
        cmocka_unit_test(a_scene_imposes_its_area_on_players_who_can_only_narrow_it),
        cmocka_unit_test(a_lower_rate_gives_that_many_snapshots),
        cmocka_unit_test(under_a_budget_near_and_fast_bodies_go_first_and_none_starves),
        cmocka_unit_test(a_body_larger_than_the_budget_still_arrives),
        cmocka_unit_test(an_absurd_area_rate_or_budget_is_refused_by_name),
        cmocka_unit_test(clients_with_areas_take_turns_over_the_ticks),
        cmocka_unit_test(a_joint_is_seen_once_whatever_the_types_of_its_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
