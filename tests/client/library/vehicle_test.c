// libdetent's vehicles, telemetry and explanations, against a real server.

#include "test_client.h"

#define DRIVE(...) detent_drive(test->client, &(detent_controls){.body.id = CAR, __VA_ARGS__}, NULL)
#define SHIFT(...) detent_shift_gear(test->client, &(detent_shift){.body.id = CAR, __VA_ARGS__}, NULL)

static const detent_ref car_ref = {.id = CAR};

static const char *refused_path(const test_client *test, detent_request request, detent_error_code code) {
    return failure_of(test->client, detent_wait(test->client, request, PATIENCE_MS), code)->path;
}

static bool has_cause(const detent_message *message, detent_cause cause) {
    require(message && message->explanation, "there is no explanation");
    for (size_t i = 0; i < message->explanation->cause_count; i++) {
        if (message->explanation->causes[i] == cause)
            return true;
    }
    return false;
}

static void the_mirror_has_a_vehicles_view_and_wheels(void **state) {
    test_client *test = *state;
    assert_null(test_client_body(test, BOX)->vehicle);
    const detent_vehicle *car = test_client_body(test, CAR)->vehicle;
    assert_int_equal(car->view, DETENT_VIEW_TOP_DOWN);
    assert_true(car->automatic && car->wheels[DETENT_WHEEL_REAR_LEFT].grounded);
    detent_vec2 hub = car->wheels[DETENT_WHEEL_FRONT_RIGHT].position;
    assert_true(hub.x > 0 && hub.y < 0);

    const char *json = "{\"view\": \"side\", \"position\": {\"y\": 90}, \"wheels\": {\"radius\": 0.375}}";
    uint32_t id = reply_to(test->client, detent_spawn_vehicle(test->client, json, NULL))->body;
    const detent_vehicle *flier = test_client_step(test, 1, id)->vehicle;
    assert_int_equal(flier->view, DETENT_VIEW_SIDE);
    assert_near(flier->wheel_radius, 0.375, 0);
    assert_false(flier->wheels[DETENT_WHEEL_REAR_LEFT].grounded);
}

static void a_vehicle_drives_steers_and_is_reset(void **state) {
    test_client *test = *state;
    DRIVE(.throttle = 1, .steer = 0.5);
    const detent_body *car = test_client_step(test, 60, CAR);
    assert_true(car->position.x > 0 && car->angle > 0);
    assert_int_equal(car->vehicle->gear, 1);
    assert_true(car->vehicle->engine_speed > 0);
    assert_true(car->vehicle->wheels[DETENT_WHEEL_FRONT_LEFT].steer > 0);
    assert_true(car->vehicle->wheels[DETENT_WHEEL_REAR_LEFT].roll != 0);

    detent_reset_vehicle(test->client, car_ref, NULL);
    car = test_client_step(test, 10, CAR);
    assert_near(car->velocity.x, 0, 0);
    assert_int_equal(car->vehicle->gear, DETENT_GEAR_NEUTRAL);
}

static void a_shift_takes_time_unless_it_is_immediate(void **state) {
    test_client *test = *state;
    detent_set_automatic(test->client, car_ref, false, NULL);
    SHIFT(.gear = 2, .immediate = true);
    SHIFT(.gear = 3);
    const detent_vehicle *car = test_client_step(test, 1, CAR)->vehicle;
    assert_false(car->automatic);
    assert_int_equal(car->gear, 2);
    assert_int_equal(car->target_gear, 3);
    assert_int_equal(test_client_step(test, 120, CAR)->vehicle->gear, 3);
    SHIFT(.gear = DETENT_GEAR_NEUTRAL, .immediate = true);
    assert_int_equal(test_client_body(test, CAR)->vehicle->gear, DETENT_GEAR_NEUTRAL);
}

static void a_player_shifts_and_drives_by_input(void **state) {
    test_client *test = *state;
    detent_leave(test->client);
    reply_to(test->client, detent_join(test->client, "yard", &(detent_join_options){.seat = car_ref}));
    detent_input input = {.drive = &(detent_controls){.throttle = 1},
                          .shift = &(detent_shift){.gear = DETENT_GEAR_REVERSE}};
    detent_request sent = detent_send_input(test->client, &input, NULL);
    const detent_body *car = test_client_step(test, 120, CAR);
    assert_int_equal(car->vehicle->gear, DETENT_GEAR_REVERSE);
    assert_true(car->velocity.x < 0);
    assert_int_equal(detent_world_of(test->client)->last_input, sent);
}

static void bad_requests_about_vehicles_name_their_field(void **state) {
    test_client *test = *state;
    assert_string_equal(refused_path(test, DRIVE(.brake = 2), DETENT_ERROR_INVALID_ARGUMENT), "drive.brake");
    assert_string_equal(refused_path(test, SHIFT(.gear = 40), DETENT_ERROR_INVALID_ARGUMENT),
                        "shiftGear.gear");
    detent_request plain = detent_subscribe_telemetry(test->client, (detent_ref){.id = BOX});
    assert_string_equal(refused_path(test, plain, DETENT_ERROR_UNSUITABLE_BODY), "subscribeTelemetry.body");
    detent_request misspelt = detent_spawn_vehicle(test->client, "{\"preset\": \"bus\"}", NULL);
    assert_string_equal(refused_path(test, misspelt, DETENT_ERROR_INVALID_ARGUMENT), "spawnVehicle.preset");
}

static void telemetry_comes_as_messages_until_it_is_cancelled(void **state) {
    test_client *test = *state;
    DRIVE(.throttle = 1, .steer = -1);
    assert_null(test_client_step(test, 60, CAR)->vehicle->telemetry);
    detent_subscribe_telemetry(test->client, car_ref);
    const detent_message *message = next_of_kind(test->client, DETENT_MESSAGE_TELEMETRY);
    assert_int_equal(message->body, CAR);
    const detent_telemetry *now = message->telemetry;
    assert_int_equal(now->tick, 60);
    assert_near(now->throttle, 1, 0);
    assert_true(now->speed > 0 && now->steer < 0 && now->clutch_torque > 0);
    assert_true(now->wheels[DETENT_WHEEL_REAR_RIGHT].load > 0 &&
                now->wheels[DETENT_WHEEL_REAR_RIGHT].speed > 0);

    detent_unsubscribe_telemetry(test->client, car_ref);
    assert_int_equal(test_client_step(test, 60, CAR)->vehicle->telemetry->tick, 60);
}

static void a_wait_keeps_only_the_latest_telemetry(void **state) {
    test_client *test = *state;
    reply_to(test->client, detent_subscribe_telemetry(test->client, car_ref));
    assert_int_equal(test_client_step(test, 60, CAR)->vehicle->telemetry->tick, 60);
    for (const detent_message *kept; (kept = detent_poll(test->client, 0));)
        assert_int_equal(kept->kind, DETENT_MESSAGE_REPLY);
}

static void an_explanation_comes_as_a_reply_or_if_scheduled_as_an_event(void **state) {
    test_client *test = *state;
    detent_client *client = test->client;
    const detent_message *reply =
        detent_wait_explanation(client, detent_explain(client, car_ref, NULL), PATIENCE_MS);
    assert_true(has_cause(reply, DETENT_CAUSE_WORLD_PAUSED));
    assert_int_equal(reply->kind, DETENT_MESSAGE_REPLY);
    assert_contains(reply->explanation->text, "paused");

    DRIVE(.throttle = 0.1, .handbrake = 1);
    detent_request later = detent_explain(client, car_ref, &(detent_route){.at_tick = 30});
    detent_request doomed = detent_explain(client, (detent_ref){.id = 99}, &(detent_route){.at_tick = 30});
    test_client_step(test, 60, CAR);
    const detent_message *event = detent_wait_explanation(client, later, PATIENCE_MS);
    assert_true(has_cause(event, DETENT_CAUSE_HANDBRAKE));
    assert_int_equal(event->kind, DETENT_MESSAGE_EXPLANATION);
    assert_int_equal(event->body, CAR);
    failure_of(client, detent_wait_explanation(client, doomed, PATIENCE_MS), DETENT_ERROR_UNKNOWN_BODY);
}

static void an_explanation_names_the_obstacle(void **state) {
    test_client *test = *state;
    const char *wall = "{\"type\": \"static\", \"position\": {\"x\": 4, \"y\": 50},"
                       " \"shapes\": [{\"box\": {\"width\": 1, \"height\": 20}}]}";
    uint32_t id = reply_to(test->client, detent_spawn(test->client, wall, NULL))->body;
    DRIVE(.throttle = 0.3);
    test_client_step(test, 600, CAR);
    const detent_message *reply = reply_to(test->client, detent_explain(test->client, car_ref, NULL));
    assert_true(has_cause(reply, DETENT_CAUSE_OBSTACLE));
    assert_int_equal(reply->explanation->obstacle, id);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CAR_TEST(the_mirror_has_a_vehicles_view_and_wheels),
        CAR_TEST(a_vehicle_drives_steers_and_is_reset),
        CAR_TEST(a_shift_takes_time_unless_it_is_immediate),
        CAR_TEST(a_player_shifts_and_drives_by_input),
        CAR_TEST(bad_requests_about_vehicles_name_their_field),
        CAR_TEST(telemetry_comes_as_messages_until_it_is_cancelled),
        CAR_TEST(a_wait_keeps_only_the_latest_telemetry),
        CAR_TEST(an_explanation_comes_as_a_reply_or_if_scheduled_as_an_event),
        CAR_TEST(an_explanation_names_the_obstacle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
