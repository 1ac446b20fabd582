// Lockstep, and steps of many worlds, from libdetent and from `detent`.

#include "cli.h"
#include "test_client.h"

#include <string.h>

enum { PATIENT = 3600 }; // s

static void create_paused(detent_client *client, const char *world) {
    reply_to(client, detent_create_world(client, world,
                                         &(detent_create_options){.builtin_scene = "empty", .paused = true}));
}

static void a_backend_steps_its_own_world_with_a_mirror_of_each_tick(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    reply_to(client, detent_lockstep(client, NULL, NULL, PATIENT));
    failure_of(client, detent_wait(client, detent_step(client, NULL, 1), -1), DETENT_ERROR_WRONG_STATE);
    detent_request step;
    assert_true(detent_step_worlds(client, (const char *[]){"yard"}, 1, 4, &step));
    for (uint64_t tick = 0; tick <= 4; tick++) {
        assert_int_equal(next_of_kind(client, DETENT_MESSAGE_TURN)->tick, tick);
        detent_turn turn = *detent_message_turn(client);
        assert_int_equal(detent_world_of(client)->tick, tick);
        assert_false(turn.repeat);
        assert_int_equal(reply_to(client, detent_ping(client, NULL))->tick, tick);
        assert_null(detent_message_turn(client));
        assert_true(detent_end_turn(client, NULL, turn.id, NULL));
    }
    assert_int_equal(next_of_kind(client, DETENT_MESSAGE_REPLY)->request, step);
    detent_request ping = detent_ping(client, NULL);
    assert_int_equal(next_of_kind(client, DETENT_MESSAGE_REPLY)->request, ping);
}

static void each_of_many_worlds_has_its_own_result(void **state) {
    detent_client *client = ((test_client *)*state)->client;
    create_paused(client, "pit");
    reply_to(client, detent_lockstep(client, "pit", NULL, PATIENT));
    detent_request steps[3];
    assert_true(detent_step_worlds(client, (const char *[]){"pit", "none", "yard"}, 3, 6, steps));
    assert_int_equal(reply_to(client, steps[2])->tick, 6);
    failure_of(client, detent_wait(client, steps[1], -1), DETENT_ERROR_UNKNOWN_WORLD);
    const detent_message *turn = next_of_kind(client, DETENT_MESSAGE_TURN);
    assert_true(detent_end_turn(client, turn->world, detent_message_turn(client)->id, "no \xff ball"));
    const detent_error *error =
        failure_of(client, detent_wait(client, steps[0], -1), DETENT_ERROR_BACKEND_FAILED);
    assert_non_null(strstr(error->message, "no ? ball"));
}

static void the_cli_steps_many_worlds_and_names_a_backend_that_hangs(void **state) {
    test_client *test = *state;
    create_paused(test->client, "pit");
    EXPECT(0, "\npit: tick 5, state hash ", "step", "yard", "5", "--with", "pit");
    reply_to(test->client, detent_lockstep(test->client, "pit", NULL, 0.01));
    EXPECT(1, "did not end its turn at tick 5 within 0.01 s", "step", "pit", "--with", "yard");
    assert_int_equal(reply_to(test->client, detent_ping(test->client, "yard"))->tick, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CLIENT_TEST(a_backend_steps_its_own_world_with_a_mirror_of_each_tick),
        CLIENT_TEST(each_of_many_worlds_has_its_own_result),
        CLIENT_TEST(the_cli_steps_many_worlds_and_names_a_backend_that_hangs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
