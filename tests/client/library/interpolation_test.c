// Poses between snapshots, and the clock, against a real server's known motion.

#include "test_client.h"

#include <stdio.h>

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

static void a_body_turns_as_its_speed_says_even_by_more_than_half_a_turn(void **state) {
    const test_client *test = *state;
    place(test, (detent_placement){.body.id = BOX, .angular_velocity = &(double){80}}, 0);
    take_snapshots(test, 1);
    assert_near(pose_at(test, BOX, 1.5).angle, 2, 1e-4);
}

static void wheels_steer_smoothly_and_roll_forwards_at_any_speed(void **state) {
    const test_client *test = *state;
    const char *json = "{\"position\": {\"y\": 90}, \"velocity\": {\"x\": 30}}";
    uint32_t id = reply_to(test->client, detent_spawn_vehicle(test->client, json, NULL))->body;
    take_snapshots(test, 10);
    detent_drive(test->client, &(detent_controls){.body.id = id, .steer = 1}, NULL);
    detent_wheel_pose before = test_client_step(test, 3, id)->vehicle->wheels[DETENT_WHEEL_FRONT_LEFT];
    const detent_body *car = test_client_step(test, 3, id);
    detent_wheel_pose after = car->vehicle->wheels[DETENT_WHEEL_FRONT_LEFT];
    detent_wheel_pose between = detent_wheel_at(test->client, car, DETENT_WHEEL_FRONT_LEFT, 34);

    assert_true(after.steer > before.steer);
    assert_near(between.steer, (2 * before.steer + after.steer) / 3, 1e-9);
    double roll = car->velocity.x / car->vehicle->wheel_radius / 60; // in a tick
    assert_true(3 * roll > M_PI);
    assert_near(remainder(between.roll - before.roll - roll, 2 * M_PI), 0, 0.2);
    assert_near(detent_wheel_at(test->client, car, DETENT_WHEEL_COUNT, 34).steer, 0, 0);
    assert_near(detent_wheel_at(test->client, test_client_body(test, BOX), 0, 34).steer, 0, 0);
}

static uint32_t spawn(const test_client *test, const char *rest, double x) {
    char json[256];
    snprintf(json, sizeof json, "{\"position\": {\"x\": %g, \"y\": 90}, %s}", x, rest);
    return reply_to(test->client, detent_spawn(test->client, json, NULL))->body;
}

static bool is_shown(detent_client *client, uint32_t id, double tick) {
    detent_bodies shown = detent_shown_bodies(client, tick);
    return shown.items[shown.count - 1]->id == id;
}

static void a_bullet_flies_until_it_hits_and_no_further(void **state) {
    const test_client *test = *state;
    detent_client *client = test->client;
    const char *targets[] = {"\"type\": \"static\", \"shapes\": [{\"circle\": {\"radius\": 0.5}}]",
                             "\"type\": \"static\", \"angle\": 1.5707963, "
                             "\"shapes\": [{\"box\": {\"width\": 3, \"height\": 1}}]"};
    const double ranges[] = {1.7, 2.4}; // m. The snapshot before has it at 1.5.
    for (int i = 0; i < 2; i++) {
        double muzzle = 20.0 * i, fired = 6.0 * i, hit = fired + 2 * ranges[i];
        spawn(test, targets[i], muzzle + ranges[i] + 0.5);
        uint32_t shot = spawn(test,
                              "\"bullet\": true, \"destroyOnContact\": true, \"velocity\": {\"x\": 30}, "
                              "\"shapes\": [{\"circle\": {\"radius\": 0.01}}]",
                              muzzle);
        take_snapshots(test, 2);
        assert_true(is_shown(client, shot, hit - 0.01));
        assert_false(is_shown(client, shot, hit + 0.01));
        double tick = detent_render_tick(client);
        detent_bodies ended = detent_shown_destroyed(client);
        assert_true(ended.count == 1 && ended.items[0]->id == shot);
        assert_near(detent_pose_at(client, ended.items[0], tick).position.x, muzzle + ranges[i], 1e-4);
    }
}

static void set_health(const test_client *test, double health, uint64_t at_tick) {
    detent_property property = {"health", {DETENT_VALUE_NUMBER, .number = health}};
    detent_property_update update = {sizeof update, .body.id = BOX, .values = {&property, 1}};
    reply_to(test->client, detent_set_properties(test->client, &update, &(detent_route){.at_tick = at_tick}));
}

// It brings an event at that tick.
static void schedule_failure(const test_client *test, uint64_t at_tick) {
    place(test, (detent_placement){.body.name = "nobody", .angle = &(double){1}}, at_tick);
}

static void properties_and_events_are_shown_when_the_picture_reaches_them(void **state) {
    const test_client *test = *state;
    detent_client *client = test->client;
    set_health(test, 75, 30);
    schedule_failure(test, 20);
    reply_to(client, detent_resume(client, NULL));
    double tick = 0;
    while (tick < 33) {
        double before = tick;
        test_client_await_snapshot(test);
        tick = detent_render_tick(client);
        assert_near(detent_shown_property(client, BOX, "health").number, tick < 30 ? 0 : 75, 0);
        assert_int_equal(detent_shown_properties(client, BOX).count, tick >= 30);
        assert_int_equal(detent_shown_changes(client).count, before < 30 && tick >= 30);
        const detent_message *event = detent_poll_shown(client);
        assert_int_equal(event && event->kind == DETENT_MESSAGE_COMMAND_FAILED, before < 20 && tick >= 20);
    }
}

static void with_no_frames_old_changes_take_effect_unreported(void **state) {
    const test_client *test = *state;
    detent_client *client = test->client;
    schedule_failure(test, 20);
    schedule_failure(test, 290);
    for (int health = 1; health <= 10; health++) {
        set_health(test, health, 0);
        test_client_step(test, 30, BOX);
    }
    assert_near(detent_property_of(client, BOX, "health").number, 10, 0);
    assert_in_range((int)detent_shown_property(client, BOX, "health").number, 6, 9);
    assert_null(detent_poll_shown(client));

    detent_render_tick(client);
    assert_near(detent_shown_property(client, BOX, "health").number, 10, 0);
    assert_in_range(detent_shown_changes(client).count, 1, 4);
    assert_int_equal(detent_poll_shown(client)->tick, 290);
    assert_null(detent_poll_shown(client));
    assert_int_equal(next_of_kind(client, DETENT_MESSAGE_COMMAND_FAILED)->tick, 20);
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
    set_health(test, 75, 0);
    take_snapshots(test, 1);
    assert_near(detent_shown_property(test->client, BOX, "health").number, 75, 0);
}

#define HISTORY_TEST(name) cmocka_unit_test_setup_teardown(name, watch_with_history, test_client_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        HISTORY_TEST(a_body_is_found_between_snapshots_and_turns_the_short_way),
        HISTORY_TEST(a_lopsided_body_turns_about_its_centre_of_mass),
        HISTORY_TEST(a_teleported_body_does_not_slide),
        HISTORY_TEST(a_body_that_wakes_does_not_start_early),
        HISTORY_TEST(a_body_turns_as_its_speed_says_even_by_more_than_half_a_turn),
        HISTORY_TEST(wheels_steer_smoothly_and_roll_forwards_at_any_speed),
        HISTORY_TEST(a_bullet_flies_until_it_hits_and_no_further),
        HISTORY_TEST(properties_and_events_are_shown_when_the_picture_reaches_them),
        HISTORY_TEST(with_no_frames_old_changes_take_effect_unreported),
        HISTORY_TEST(in_a_running_world_the_picture_trails_the_server_and_shows_true_poses),
        CLIENT_TEST(without_the_option_there_is_only_the_mirror),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
