// Poses between snapshots, and the clock, against a real server's known motion.

#include "test_client.h"

static int watch_with_history(void **state) {
    test_client_setup(state);
    test_client *test = *state;
    detent_close(test->client);
    test->client = detent_connect(&(detent_options){.address = test->server.address, .interpolate = true});
    reply_to(test->client, detent_join(test->client, "yard", &(detent_join_options){.plain = true}));
    return 0;
}

static void place(const test_client *test, detent_placement placement, uint64_t at_tick) {
    reply_to(test->client, detent_teleport(test->client, &placement, &(detent_route){.at_tick = at_tick}));
}

static void take_snapshots(const test_client *test, int count) {
    for (int i = 0; i < count; i++)
        test_client_step(test, 3, BOX);
}

static detent_pose pose_at(const test_client *test, uint32_t body, double tick) {
    return detent_pose_at(test->client, test_client_body(test, body), tick);
}

static void a_body_is_found_between_snapshots_and_turns_the_short_way(void **state) {
    const test_client *test = *state;
    place(test,
          (detent_placement){.body.id = BOX,
                             .velocity = &(detent_vec2){6, 0},
                             .angle = &(double){3},
                             .angular_velocity = &(double){6}},
          0);
    take_snapshots(test, 4);
    for (int quarter = 0; quarter <= 48; quarter++) {
        detent_pose pose = pose_at(test, BOX, quarter / 4.0);
        assert_near(pose.position.x, quarter / 40.0, 1e-5);
        assert_near(pose.angle, remainder(3 + quarter / 40.0, 2 * M_PI), 1e-5);
    }
    assert_near(pose_at(test, BOX, 99).position.x, 1.2, 1e-5);
    assert_near(detent_render_tick(test->client), 12, 0);

    take_snapshots(test, 36); // Only the last second is kept.
    assert_near(pose_at(test, BOX, 60.5).position.x, 6.05, 1e-4);
    assert_near(pose_at(test, BOX, 0).position.x, 6, 1e-4);
}

static void a_lopsided_body_turns_about_its_centre_of_mass(void **state) {
    const test_client *test = *state;
    const char *mallet =
        "{\"position\": {\"x\": 20}, \"shapes\": [{\"circle\": {\"radius\": 0.5, \"center\": {\"x\": 2}}}]}";
    uint32_t id = reply_to(test->client, detent_spawn(test->client, mallet, NULL))->body;
    place(test,
          (detent_placement){.body.id = id, .velocity = &(detent_vec2){0}, .angular_velocity = &(double){20}},
          0);
    take_snapshots(test, 1);
    detent_pose pose = pose_at(test, id, 1.5);
    assert_near(pose.position.x, 22 - 2 * cos(0.5), 1e-4);
    assert_near(pose.position.y, -2 * sin(0.5), 1e-4);
}

static void a_teleported_body_does_not_slide(void **state) {
    const test_client *test = *state;
    place(test, (detent_placement){.body.id = BOX, .velocity = &(detent_vec2){6, 0}}, 0);
    place(test, (detent_placement){.body.id = BOX, .position = &(detent_vec2){-3, 0}}, 5);
    place(test, (detent_placement){.body.id = RED, .angle = &(double){2}}, 5);
    take_snapshots(test, 3);
    assert_near(pose_at(test, BOX, 5.9).position.x, 0.3, 1e-5);
    assert_near(pose_at(test, BOX, 7.5).position.x, -2.65, 1e-5);
    assert_near(pose_at(test, RED, 5.9).angle, 0, 0);
    assert_near(pose_at(test, RED, 6).angle, 2, 1e-6);
}

static void a_body_that_wakes_does_not_start_early(void **state) {
    const test_client *test = *state;
    take_snapshots(test, 20);
    assert_true(test_client_body(test, BOX)->asleep && test_client_body(test, BOX)->updated < 57);
    place(test, (detent_placement){.body.id = BOX, .velocity = &(detent_vec2){6, 0}}, 62);
    take_snapshots(test, 1);
    assert_near(pose_at(test, BOX, 59.5).position.x, 0, 0);
    assert_near(pose_at(test, BOX, 61.5).position.x, 0.1, 1e-5);
}

static void in_a_running_world_the_picture_trails_the_server_and_shows_true_poses(void **state) {
    const test_client *test = *state;
    detent_client *client = test->client;
    place(test, (detent_placement){.body.id = BOX, .velocity = &(detent_vec2){6, 0}}, 0);
    reply_to(client, detent_resume(client, NULL));
    const detent_world *world = detent_world_of(client);
    double shown = 0;
    for (int fractions = 0; fractions < 10;) {
        test_client_await_snapshot(test);
        double tick = detent_render_tick(client);
        assert_true(tick >= shown && tick <= (double)world->tick);
        if (tick > (double)world->tick - 60)
            assert_near(detent_pose_at(client, detent_body_by_id(client, BOX), tick).position.x, tick / 10,
                        0.01);
        fractions += tick != floor(tick);
        shown = tick;
    }

    // Two pings bracket the estimate, however slow the machine is.
    uint64_t before = reply_to(client, detent_ping(client, NULL))->server_time;
    const detent_clock *reading = detent_read_clock(client);
    require(reading, "no ping has come back");
    detent_clock clock = *reading;
    assert_true(clock.tick >= (double)world->tick && clock.render_delay > 0);
    const detent_message *after = reply_to(client, detent_ping(client, NULL));
    uint64_t doubt = (uint64_t)(clock.round_trip * 1e6) / 2 + 2;
    assert_in_range(clock.server_time, before - doubt, after->server_time + doubt);
}

static void without_the_option_there_is_only_the_mirror(void **state) {
    const test_client *test = *state;
    place(test, (detent_placement){.body.id = BOX, .velocity = &(detent_vec2){6, 0}}, 0);
    take_snapshots(test, 2);
    assert_near(pose_at(test, BOX, 1).position.x, 0.6, 1e-5);
    assert_null(detent_read_clock(test->client));
}

#define HISTORY_TEST(name) cmocka_unit_test_setup_teardown(name, watch_with_history, test_client_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        HISTORY_TEST(a_body_is_found_between_snapshots_and_turns_the_short_way),
        HISTORY_TEST(a_lopsided_body_turns_about_its_centre_of_mass),
        HISTORY_TEST(a_teleported_body_does_not_slide),
        HISTORY_TEST(a_body_that_wakes_does_not_start_early),
        HISTORY_TEST(in_a_running_world_the_picture_trails_the_server_and_shows_true_poses),
        CLIENT_TEST(without_the_option_there_is_only_the_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
