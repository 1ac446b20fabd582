// libdetent-predict, against a real server through the relay. A test that must tell prediction from news
// stops what goes to the server, so none depends on how long anything takes.

#include "detent_predict.h"
#include "message.h"
#include "mock_server.h"
#include "test_client.h"
#include "test_relay.h"

#include <string.h>

enum { FRAME_MS = 5, MOST_FRAMES = PATIENCE_MS / FRAME_MS };

typedef struct {
    relay *network;
    detent_client *client;
    double tick; // of the last frame
    int frames, reconnections;
} player;

// The loop of a game that has asked for nothing: it must hear only of snapshots and its connection.
static void draw_frame(player *self) {
    require(self->frames++ < MOST_FRAMES, "it never happened");
    for (const detent_message *message = detent_poll(self->client, FRAME_MS); message;
         message = detent_poll(self->client, 0)) {
        self->reconnections += message->kind == DETENT_MESSAGE_RECONNECTED;
        require(message->kind != DETENT_MESSAGE_REPLY && message->kind != DETENT_MESSAGE_REFUSAL,
                "it heard %s", detent_message_json(self->client));
    }
    self->tick = detent_render_tick(self->client);
}

static void await_prediction(player *self) {
    const detent_prediction_stats *stats;
    do
        draw_frame(self);
    while (!(stats = detent_read_prediction(self->client)) || stats->errors == 0);
}

static void join(const player *self, uint32_t seat) {
    reply_to(self->client, detent_join(self->client, "yard", &(detent_join_options){.seat.id = seat}));
}

static player start_player(const test_client *test, uint32_t seat) {
    player self = {.network = test_relay_start(test->server.address, (network_conditions){.delay = 0.06})};
    self.client = detent_connect(
        &(detent_options){.address = relay_address(self.network), .interpolate = true, .reconnect = true});
    reply_to(self.client, DETENT_HELLO);
    reply_to(test->client, detent_resume(test->client, NULL));
    join(&self, seat);
    assert_true(detent_predict(self.client));
    assert_null(detent_read_prediction(self.client));
    await_prediction(&self);
    return self;
}

static void stop_player(const player *self) {
    detent_close(self->client);
    relay_stop(self->network);
}

static const detent_body *find_shown(const player *self, uint32_t id) {
    detent_bodies shown = detent_shown_bodies(self->client, self->tick);
    const detent_body *found = NULL;
    for (size_t i = 0; i < shown.count; i++) {
        assert_true(i == 0 || shown.items[i - 1]->id < shown.items[i]->id);
        found = shown.items[i]->id == id ? shown.items[i] : found;
    }
    return found;
}

static double shown_x(const player *self, uint32_t id) {
    const detent_body *body = find_shown(self, id);
    assert_non_null(body);
    return detent_pose_at(self->client, body, self->tick).position.x;
}

static void run(const player *self, double speed) {
    detent_target_velocity velocity = {.velocity = {speed, 0}};
    assert_true(detent_send_input(self->client, &(detent_input){.velocity = &velocity}, NULL));
}

static void expect_motion_that_the_server_never_hears_of(player *self, uint32_t seat) {
    relay_stall(self->network, RELAY_TO_SERVER, INFINITY);
    while (shown_x(self, seat) < 0.05) {
        run(self, 4);
        draw_frame(self);
    }
    const detent_body *body = detent_body_by_id(self->client, seat);
    assert_near(body->position.x, 0, 0);
    assert_near(detent_pose_at(self->client, body, self->tick - 5).position.x, 0, 0);
}

static void the_seat_moves_before_the_server_has_the_input(void **state) {
    player self = start_player(*state, RED);
    assert_true(detent_predict(self.client));
    assert_non_null(detent_read_prediction(self.client));
    expect_motion_that_the_server_never_hears_of(&self, RED);
    assert_true(detent_read_prediction(self.client)->tick > self.tick);
    stop_player(&self);
}

static void inputs_are_stamped_and_the_picture_ends_where_the_server_does(void **state) {
    player self = start_player(*state, RED);
    run(&self, 4);
    while (detent_body_by_id(self.client, RED)->position.x < 0.5)
        draw_frame(&self);
    run(&self, 0);
    const detent_body *red;
    do {
        draw_frame(&self);
        red = detent_body_by_id(self.client, RED);
    } while (red->velocity.x != 0 || fabs(shown_x(&self, RED) - red->position.x) > 0.003 ||
             detent_read_prediction(self.client)->inputs < 2);
    const detent_prediction_stats *stats = detent_read_prediction(self.client);
    assert_int_equal(stats->size, sizeof *stats);
    assert_int_equal(stats->inputs, 2);
    assert_true(stats->round_trip > 0.04 && stats->lead > 0);
    stop_player(&self);
}

static void an_input_keeps_a_tick_of_its_own(void **state) {
    player self = start_player(*state, RED);
    uint64_t due = detent_world_of(self.client)->tick + 30;
    detent_target_velocity velocity = {.velocity = {4, 0}};
    detent_send_input(self.client, &(detent_input){.velocity = &velocity}, &(detent_route){.at_tick = due});
    while (detent_body_by_id(self.client, RED)->position.x == 0)
        draw_frame(&self);
    assert_true(detent_world_of(self.client)->tick >= due);
    stop_player(&self);
}

static void a_cars_wheels_are_predicted(void **state) {
    player self = start_player(*state, CAR);
    relay_stall(self.network, RELAY_TO_SERVER, INFINITY);
    while (detent_wheel_at(self.client, find_shown(&self, CAR), DETENT_WHEEL_FRONT_LEFT, self.tick).steer <
           0.02) {
        detent_send_input(self.client, &(detent_input){.drive = &(detent_controls){.steer = 1}}, NULL);
        draw_frame(&self);
    }
    assert_near(find_shown(&self, CAR)->vehicle->wheels[DETENT_WHEEL_FRONT_LEFT].steer, 0, 0);
    stop_player(&self);
}

static void it_starts_again_after_a_reconnection(void **state) {
    player self = start_player(*state, RED);
    relay_cut(self.network);
    while (self.reconnections == 0)
        draw_frame(&self);
    await_prediction(&self);
    expect_motion_that_the_server_never_hears_of(&self, RED);
    stop_player(&self);
}

static void it_starts_again_after_each_join_as_a_player(void **state) {
    player self = start_player(*state, RED);
    reply_to(self.client, detent_leave(self.client));
    assert_null(detent_read_prediction(self.client));
    reply_to(self.client, detent_join(self.client, "yard", NULL));
    reply_to(self.client, detent_leave(self.client));
    join(&self, BLUE);
    await_prediction(&self);
    expect_motion_that_the_server_never_hears_of(&self, BLUE);
    stop_player(&self);
}

static void once_stopped_the_seat_is_drawn_behind_the_server_until_it_starts_again(void **state) {
    player self = start_player(*state, RED);
    detent_stop_predicting(self.client);
    assert_null(detent_read_prediction(self.client));
    run(&self, -1);
    do {
        draw_frame(&self);
        assert_true(shown_x(&self, RED) >= detent_body_by_id(self.client, RED)->position.x);
    } while (shown_x(&self, RED) > -0.1);

    assert_true(detent_predict(self.client));
    await_prediction(&self);
    while (shown_x(&self, RED) > detent_body_by_id(self.client, RED)->position.x - 0.02)
        draw_frame(&self);
    stop_player(&self);
}

static uint32_t predict_shot(const player *self, const char *prefab) {
    detent_instance shot = {sizeof shot, prefab, .relative_to.id = GAME_RED, .position = &(detent_vec2){1, 0},
                            .velocity = &(detent_vec2){3, 0}};
    return detent_predict_spawn(self->client, &shot);
}

// A machine that is slow enough can miss the whole of a bullet's life, so this fires until one is seen.
static uint32_t fire_until_shown(player *self) {
    for (;;) {
        uint32_t id = predict_shot(self, "bullet");
        require(id != 0, "%s", detent_last_error(self->client)->text);
        for (int frame = 0; frame < 20; frame++) {
            draw_frame(self);
            if (find_shown(self, id))
                return id;
        }
    }
}

static void a_predicted_spawn_is_an_ordinary_body_until_it_goes_unconfirmed(void **state) {
    player self = start_player(*state, GAME_RED);
    uint32_t id = fire_until_shown(&self);
    assert_near(find_shown(&self, id)->shapes[0].radius, 0.1, 1e-6);
    assert_near(shown_x(&self, id), 1.3, 0.35);
    assert_int_equal(detent_team_of(self.client, id), 3);
    assert_string_equal(detent_prefab_of(self.client, id), "bullet");
    assert_null(detent_body_by_id(self.client, id));
    while (find_shown(&self, id) || detent_team_of(self.client, id))
        draw_frame(&self);

    assert_int_equal(predict_shot(&self, "rocket"), 0);
    assert_non_null(strstr(detent_last_error(self.client)->text, "rocket"));
    stop_player(&self);
}

static void the_servers_bullet_takes_over_and_is_not_shown_a_second_time(void **state) {
    const test_client *test = *state;
    const char *rules =
        "function on.buttonPressed(event) world.spawnPrefab {"
        " prefab = 'bullet', relativeTo = event.body, position = {x = 1}, velocity = {x = 3}} end";
    reply_to(test->client, detent_set_rules(test->client, "yard", rules, NULL));
    player self = start_player(test, GAME_RED);
    for (bool replaced = false; !replaced;) {
        detent_send_buttons(self.client, 1, NULL);
        uint32_t stand_in = predict_shot(&self, "bullet");
        detent_send_buttons(self.client, 0, NULL);
        bool has_ended = false;
        for (double end = self.tick + 45; self.tick < end;) {
            draw_frame(&self);
            detent_bodies shown = detent_shown_bodies(self.client, self.tick);
            uint32_t last = shown.items[shown.count - 1]->id;
            replaced |= detent_replaced_spawn(self.client, last) == stand_in;
            if (!replaced)
                continue;
            assert_true(last == GAME_WALL || (!has_ended && shown.items[shown.count - 2]->id == GAME_WALL));
            has_ended = last == GAME_WALL;
        }
    }
    stop_player(&self);
}

static void expect_failure(detent_client *client, detent_error_code code, const char *words) {
    assert_false(detent_predict(client));
    assert_non_null(strstr(failure_of(client, NULL, code)->text, words));
    assert_null(detent_read_prediction(client));
}

static void only_a_player_that_interpolates_can_predict(void **state) {
    const test_client *test = *state;
    expect_failure(test->client, DETENT_ERROR_WRONG_STATE, "interpolate");
    detent_client *client =
        detent_connect(&(detent_options){.address = test->server.address, .interpolate = true});
    expect_failure(client, DETENT_ERROR_WRONG_STATE, "player");
    reply_to(client, detent_join(client, "yard", NULL));
    expect_failure(client, DETENT_ERROR_WRONG_STATE, "player");
    assert_int_equal(predict_shot(&(player){.client = client}, "bullet"), 0);
    failure_of(client, NULL, DETENT_ERROR_WRONG_STATE);
    detent_stop_predicting(client);
    detent_close(client);
}

static void answer(const mock_server *mock, detent_client *client, detent_request request, pb_reply *reply) {
    mock_server_send(mock, PB_NEW(server_message, .seq = request, .kind_case = PB_SERVER_MESSAGE_KIND_REPLY,
                                  .reply = reply));
    reply_to(client, request);
}

// Returns the number of the join.
static detent_request join_mock(mock_server *mock, detent_client **client, char *capability) {
    *mock = mock_server_reserve();
    mock_server_listen(mock);
    *client = detent_connect(&(detent_options){.address = mock->address, .interpolate = true});
    mock_server_accept(mock);
    pb_welcome *welcome = PB_NEW(welcome, .capabilities = &capability, .n_capabilities = 1);
    answer(mock, *client, DETENT_HELLO,
           PB_NEW(reply, .result_case = PB_REPLY_RESULT_WELCOME, .welcome = welcome));
    detent_request request = detent_join(*client, "yard", NULL);
    pb_joined *joined =
        PB_NEW(joined, .world = PB_NEW(world_info, .name = "yard"), .player = PB_NEW(player, .id = 1));
    answer(mock, *client, request, PB_NEW(reply, .result_case = PB_REPLY_RESULT_JOINED, .joined = joined));
    return request;
}

static void an_older_server_is_named_as_the_cause(void **state) {
    (void)state;
    mock_server mock;
    detent_client *client;
    join_mock(&mock, &client, "join");
    expect_failure(client, DETENT_ERROR_UNSUPPORTED, "too old");
    detent_close(client);
    mock_server_close(&mock);
}

static void a_refusal_reaches_the_poll_loop(void **state) {
    (void)state;
    mock_server mock;
    detent_client *client;
    detent_request next = join_mock(&mock, &client, "predict") + 1;
    assert_true(detent_predict(client));
    pb_error *error = PB_NEW(error, .code = PB_ERROR_CODE_RATE_LIMITED, .message = "not now");
    mock_server_send(&mock, PB_NEW(server_message, .seq = next, .kind_case = PB_SERVER_MESSAGE_KIND_ERROR,
                                   .error = error));
    assert_string_equal(next_of_kind(client, DETENT_MESSAGE_REFUSAL)->error->message, "not now");
    assert_null(detent_attached_predictor(client));
    detent_close(client);
    mock_server_close(&mock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(the_seat_moves_before_the_server_has_the_input),
        CLIENT_TEST(inputs_are_stamped_and_the_picture_ends_where_the_server_does),
        CLIENT_TEST(an_input_keeps_a_tick_of_its_own),
        CAR_TEST(a_cars_wheels_are_predicted),
        CLIENT_TEST(it_starts_again_after_a_reconnection),
        CLIENT_TEST(it_starts_again_after_each_join_as_a_player),
        CLIENT_TEST(once_stopped_the_seat_is_drawn_behind_the_server_until_it_starts_again),
        GAME_TEST(a_predicted_spawn_is_an_ordinary_body_until_it_goes_unconfirmed),
        GAME_TEST(the_servers_bullet_takes_over_and_is_not_shown_a_second_time),
        CLIENT_TEST(only_a_player_that_interpolates_can_predict),
        cmocka_unit_test(an_older_server_is_named_as_the_cause),
        cmocka_unit_test(a_refusal_reaches_the_poll_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
