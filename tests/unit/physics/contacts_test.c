// The ends of contacts, the shapes that they name, and the speed below which nothing bounces.

#include "test_world.h"

// A sledge whose runner is its shape 1, over two slabs that are the floor's shapes 1 and 2. The first is
// concave, so it is in several pieces.
static sim *drop_sledge(void) {
    sim *world = test_world_create(
        "{" EARTH
        ", 'bodies': [{'type': 'static', 'shapes': [{'polygon': {'vertices': [{'y': -9}, {'x': 3, 'y': -9},"
        " {'x': 1, 'y': -8}, {'y': -6}]}}, {'box': {'width': 4, 'height': 1, 'center': {'y': -0.5}}},"
        " {'box': {'width': 4, 'height': 1, 'center': {'x': 3, 'y': -0.501}}}]},"
        " {'position': {'y': 1}, 'fixedRotation': true, 'shapes': [{'circle': {'radius': 0.1, 'center': "
        "{'y': 1}}},"
        " {'circle': {'radius': 0.5}, 'friction': 0}]}]}");
    sim_report_contacts(world, 0);
    test_world_step(world, 90);
    return world;
}

static void a_contact_ends_once_however_the_bodies_part(void **state) {
    (void)state;
    static const struct {
        const char *command;
        uint32_t last_slab;
    } rows[] = {{"'teleport': {'body': 2, 'velocity': {'y': 20}}", 1},
                {"'teleport': {'body': 2, 'velocity': {'x': 4}}", 2},
                {"'teleport': {'body': 2, 'position': {'y': 50}}", 1},
                {"'teleport': {'body': 1, 'position': {'x': 50}}", 1},
                {"'updateBody': {'body': 2, 'filter': {'mask': 0}}", 1},
                {"'destroyBody': {'body': 1}", 1},
                {"'destroyBody': {'body': 2}", 1}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        sim *world = drop_sledge();
        assert_int_equal(sim_event_count(world), 1); // Falling asleep is no parting.
        pb_contact began = *test_world_only_event(world, PB_EVENT_KIND_CONTACT)->contact;
        assert_true(PB_GET(&began, shape_a, 99) == 1 && PB_GET(&began, shape_b, 99) == 1 &&
                    began.impulse > 1);

        test_world_do(world, "{%s}", rows[i].command);
        test_world_step(world, 100);
        require(sim_event_count(world) == 2, "row %zu has %zu events", i, sim_event_count(world));
        const pb_contact_ended *ended =
            test_world_only_event(world, PB_EVENT_KIND_CONTACT_ENDED)->contact_ended;
        assert_true(ended->body_a == 1 && ended->body_b == 2 && ended->impulse == began.impulse);
        assert_int_equal(PB_GET(ended, shape_a, 99), rows[i].last_slab);
        assert_int_equal(PB_GET(ended, shape_b, 99), 1);
        sim_destroy(world);
    }
}

static void a_contact_from_before_a_restart_ends_but_does_not_begin_again(void **state) {
    (void)state;
    sim *world = test_world_restart(drop_sledge());
    sim_report_contacts(world, 0);
    test_world_step(world, 30);
    assert_int_equal(sim_event_count(world), 0);
    test_world_do(world, "{'teleport': {'body': 2, 'velocity': {'y': 20}}}");
    test_world_step(world, 5);
    assert_int_equal(sim_event_count(world), 1);
    assert_near(test_world_only_event(world, PB_EVENT_KIND_CONTACT_ENDED)->contact_ended->impulse, 0, 0);
    sim_destroy(world);
}

static void beginnings_and_ends_alternate_in_a_box_of_bouncing_bodies(void **state) {
    (void)state;
    enum { BODIES = 24 };
    sim *world = test_world_create(
        "{" EARTH ", 'bodies': [{'type': 'static', 'shapes': [{'chain': {'loop': true, 'vertices': "
        "[{'x': -5, 'y': -5}, {'x': 5, 'y': -5}, {'x': 5, 'y': 5}, {'x': -5, 'y': 5}]}}]}]}");
    sim_report_contacts(world, 0);
    uint64_t random = 14;
    for (int i = 0; i < BODIES - 1; i++)
        test_world_do(
            world,
            "{'spawn': {'position': {'x': %d, 'y': %d}, 'velocity': {'x': %u}, 'bullet': %s, 'shapes':"
            " [{'circle': {'radius': 0.3}, 'restitution': 0.8}, {'box': {'width': 0.9, 'height': 0.2}}]}}",
            i % 6 - 3, i / 6, prng_below(&random, 60), i % 2 ? "true" : "false");
    test_world_step(world, 300);
    for (int id = 2; id <= BODIES; id++)
        test_world_do(world, "{'destroyBody': {'body': %d}}", id);
    test_world_step(world, 1);

    bool touching[BODIES + 1][BODIES + 1] = {0};
    for (size_t i = 0; i < sim_event_count(world); i++) {
        const pb_event *event = sim_event_at(world, i);
        bool began = event->kind_case == PB_EVENT_KIND_CONTACT;
        assert_true(began || event->kind_case == PB_EVENT_KIND_CONTACT_ENDED);
        bool *pair = began ? &touching[event->contact->body_a][event->contact->body_b]
                           : &touching[event->contact_ended->body_a][event->contact_ended->body_b];
        assert_int_not_equal(*pair, began);
        *pair = began;
    }
    assert_true(sim_event_count(world) > 500);
    assert_int_equal(2 * test_world_count_events(world, PB_EVENT_KIND_CONTACT), sim_event_count(world));
    sim_destroy(world);
}

static void a_ball_bounces_only_above_the_scenes_threshold_which_a_restart_keeps(void **state) {
    (void)state;
    static const struct {
        const char *setting;
        double speed, rebound;
    } rows[] = {{"", 0.8, 0},
                {"", 1.1, 1.1},
                {"'restitutionThreshold': 0.1,", 0.8, 0.8},
                {"'restitutionThreshold': 0,", 0.1, 0.1},
                {"'restitutionThreshold': 5,", 4, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(rows); i++) {
        sim *world = test_world_create("{%s 'bodies': [{'name': 'ball', 'velocity': {'x': %g}, 'shapes': "
                                       "[{'circle': {'radius': 0.1}, 'restitution': 1}]},"
                                       " {'type': 'static', 'position': {'x': 0.8}, " SQUARE "}]}",
                                       rows[i / 2].setting, rows[i / 2].speed);
        world = i % 2 ? test_world_restart(world) : world;
        test_world_step(world, 180);
        assert_near(-test_world_velocity(world, "ball").x, rows[i / 2].rebound, 1e-3);
        sim_destroy(world);
    }
    fault why;
    assert_null(test_world_try_create(&why, "{'restitutionThreshold': -1}"));
    assert_string_equal(why.path, "restitutionThreshold");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_ends_once_however_the_bodies_part),
        cmocka_unit_test(a_contact_from_before_a_restart_ends_but_does_not_begin_again),
        cmocka_unit_test(beginnings_and_ends_alternate_in_a_box_of_bouncing_bodies),
        cmocka_unit_test(a_ball_bounces_only_above_the_scenes_threshold_which_a_restart_keeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
